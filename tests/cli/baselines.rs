//! Updating a baseline loses nothing.

use std::fs;
use std::process::{Command, Stdio};

use rstest::rstest;

use crate::mock::mock;
use crate::support::{Folder, coloured, failing, painting, passing};

const GATE: &str = "run scenes --baseline known.toml";
const UPDATE: &str = "run scenes --baseline known.toml --update-baseline";

/// An entry of format 1 for a [`failing`] scene.
fn released(id: &str, reason: &str) -> String {
    format!(
        "\n[\"{id}\"]\nstatus = \"fail\"\nobserved = [{{ step = 4, saw = \"wrong pixels\", count = 2, \
         within = [1, 1, 2, 1], such_as = [\"1,1 #0000ffff\"] }}]\nreason = \"{reason}\"\n"
    )
}

/// The scenes of [`coloured`], with a baseline that gives each failure a reason of its own.
fn explained(letters: &str) -> Folder {
    let folder = coloured(letters);
    let entries = letters
        .match_indices('B')
        .map(|(number, _)| released(&format!("{number:03}"), &format!("Cause {number}.")));
    folder.write(
        "known.toml",
        "baseline_format = 1\n".to_owned() + &entries.collect::<String>(),
    );
    folder.run(GATE).exits(0);
    folder.run(UPDATE).exits(0).says("format 2");
    folder
}

/// The reason above a case's line.
fn reason_of(folder: &Folder, id: &str) -> Option<String> {
    let file: toml::Table = folder.read("known.toml").parse().unwrap();
    let mut reasons = file.get("reason")?.as_table().unwrap().iter();
    reasons
        .find(|(_, cases)| cases.get(id).is_some())
        .map(|(reason, _)| reason.clone())
}

#[test]
fn a_released_baseline_migrates_with_every_reason_and_comment() {
    let folder = coloured("BBRR");
    let text = format!(
        "# top\nbaseline_format = 1 # beside the format\n\n# apart\n\n# above{}{}# above the fixed one{}\n\
         [003] # beside a heading\nstatus = 'flaky' # beside a status\nobserved = [\n  # inside a list\n]\n# the end\n",
        released("000", "It says \\\"no\\\"."),
        released("001", "It says \\\"no\\\"."),
        released("002", "Fixed.")
    );
    folder.write(
        "known.toml",
        format!("\u{feff}{text}").replace('\n', "\r\n"),
    );
    folder
        .run(UPDATE)
        .exits(0)
        .says("0 added, 1 removed")
        .says("Fixed.");
    let migrated = folder.read("known.toml");
    for comment in text
        .lines()
        .filter_map(|line| Some(line.split_once("# ")?.1))
    {
        assert!(
            migrated.contains(&format!("# {comment}\r\n")),
            "{comment} in {migrated}"
        );
    }
    assert!(migrated.starts_with('\u{feff}') && !migrated.replace("\r\n", "").contains('\n'));
    assert_eq!(migrated.matches("It says").count(), 1);
    assert_eq!(reason_of(&folder, "001").unwrap(), "It says \"no\".");
    folder.run(GATE).exits(0).says("1 unstable case");
    folder.run(UPDATE).exits(0);
    assert_eq!(folder.read("known.toml"), migrated);
}

#[test]
fn an_update_changes_only_the_lines_that_it_must() {
    let folder = explained("BB");
    let edited = folder
        .read("known.toml")
        .replace("\"\n\n[reason", "\" # beside\n\n# apart\n\n[reason");
    folder
        .write("known.toml", &edited)
        .write("scenes/000.toml", painting("'Lime'", "color = 'Red'"));
    folder
        .run(UPDATE)
        .exits(0)
        .says("0 added, 0 removed, 1 changed")
        .never_says("gate holds");
    let text = folder.read("known.toml");
    let changed: Vec<_> = text
        .lines()
        .zip(edited.lines())
        .filter(|(new, old)| new != old)
        .collect();
    assert!(
        matches!(changed[..], [(line, _)] if line.contains("#00ff00ff") && line.ends_with(" # beside")),
        "{text}"
    );
}

#[rstest]
fn an_update_leaves_other_suites_alone(
    #[values(false, true)] is_released: bool,
    #[values(
        "other",
        "scenes/sub",
        "other/x.toml",
        "--filter pixel/fraction-differs"
    )]
    other: &str,
) {
    let folder = explained("BR");
    if is_released {
        folder.write(
            "known.toml",
            released("000", "Cause 0.")
                + &released(
                    "scissor/via-begin@sort=BackToFront,back_buffer=false",
                    "Built in.",
                ),
        );
    }
    folder
        .write("other/x.toml", failing())
        .write("scenes/sub/y.toml", passing());
    for _ in 0..2 {
        folder
            .run(&format!(
                "run {other} --baseline known.toml --update-baseline"
            ))
            .exits(0)
            .says("0 removed");
    }
    folder
        .run(&format!("run {other} --baseline known.toml"))
        .exits(0);
    folder.run(UPDATE).exits(0).says("0 removed");
    assert_eq!(reason_of(&folder, "000").unwrap(), "Cause 0.");
    assert_eq!(folder.read("known.toml").contains("Built in."), is_released);
    assert_eq!(
        reason_of(&folder, "x").is_some(),
        other.starts_with("other")
    );
}

#[rstest]
fn a_stale_entry_goes_only_if_the_run_could_have_selected_it(
    #[values("--filter 001", "--shard 1/2", "--contract draw.quad")] selection: &str,
) {
    let folder = explained("BR");
    fs::remove_file(folder.path("scenes/000.toml")).unwrap();
    folder.write(
        "scenes/001.toml",
        format!("contracts = ['draw.quad']\n{}", passing()),
    );
    folder
        .run(&format!("{UPDATE} {selection}"))
        .exits(0)
        .says("0 removed");
    folder
        .run(&format!("{UPDATE} --authority xna"))
        .exits(0)
        .says("1 removed");
}

#[test]
fn a_released_entry_of_no_known_suite_is_reported_once_and_kept() {
    let folder = coloured("R");
    folder
        .write("known.toml", released("gone", "Ours."))
        .run(GATE)
        .exits(1)
        .says("STALE ENTRY gone");
    folder.run(UPDATE).exits(0).says("0 removed");
    folder.run(GATE).exits(0);
    assert_eq!(reason_of(&folder, "gone").unwrap(), "Ours.");
}

#[test]
fn another_backend_is_refused() {
    let folder = coloured("RR");
    folder
        .run(&format!("{UPDATE} -- {}", mock("address")))
        .exits(0);
    let before = folder.read("known.toml");
    for command in [GATE, UPDATE] {
        folder
            .run(command)
            .exits(2)
            .says("baseline of `mock`")
            .says("after `--`");
    }
    assert_eq!(folder.read("known.toml"), before);
}

#[rstest]
fn the_reference_does_not_erase_a_released_baseline(
    #[values("", "--filter 000", "--backend software")] options: &str,
) {
    let (folder, text) = (
        coloured("RR"),
        released("000", "Ours.") + &released("001", "Ours."),
    );
    folder
        .write("known.toml", &text)
        .run(&format!("{UPDATE} {options}"))
        .exits(2)
        .says("built-in reference");
    assert_eq!(folder.read("known.toml"), text);
    folder
        .run(&format!("{UPDATE} -- {}", mock("sound")))
        .exits(0)
        .says("2 removed");
}

#[rstest]
#[case::all_crash("die-always", "every case crashed")]
#[case::bad_exit("bad-exit", "ended badly")]
fn a_broken_run_updates_nothing(#[case] mode: &str, #[case] words: &str) {
    let folder = coloured("RB");
    folder
        .run(&format!("{UPDATE} -- {}", mock(mode)))
        .exits(2)
        .says(words);
    assert!(!folder.path("known.toml").exists());
}

#[test]
fn shards_may_update_at_once() {
    let folder = coloured(&"B".repeat(12));
    let start = |shard| {
        folder
            .command(&format!("{UPDATE} --shard {shard}/12"))
            .stdout(Stdio::null())
            .spawn()
            .unwrap()
    };
    for mut shard in (1..=12).map(start).collect::<Vec<_>>() {
        assert!(shard.wait().unwrap().success());
    }
    folder.run(GATE).exits(0).says("12 known failures");
    assert_eq!(
        fs::read_dir(folder.path("")).unwrap().count(),
        2,
        "a lock is left"
    );
}

#[test]
#[cfg(windows)]
fn an_update_waits_for_a_program_that_has_the_baseline_open() {
    let folder = coloured("B");
    folder.write("known.toml", "");
    let reader = fs::File::open(folder.path("known.toml")).unwrap();
    let mut update = (folder.command(UPDATE).stdout(Stdio::null()).spawn()).unwrap();
    let pause = |ms| std::thread::sleep(std::time::Duration::from_millis(ms));
    while !folder.path("known.toml.spritespec-lock").exists() {
        assert!(update.try_wait().unwrap().is_none(), "it did not wait");
        pause(5);
    }
    pause(200);
    drop(reader);
    assert!(update.wait().unwrap().success());
    folder.run(GATE).exits(0).says("1 known failure");
}

#[test]
fn a_long_observation_takes_a_short_line_and_is_still_pinned() {
    let tagged = |last: char| {
        let tag = format!("{}{last}", "x".repeat(100_000));
        crate::support::scene(&format!(
            "{{ edit = {{ of = 'batch', name = '{tag}' }} }}, {{ get = {{ of = 'batch', property = 'name' }}, returns = 'y' }}"
        ))
    };
    let folder = Folder::with("scenes/a.toml", tagged('a'));
    folder.run(UPDATE).exits(0);
    assert!(folder.read("known.toml").len() < 2000);
    folder.run(GATE).exits(0);
    folder
        .write("scenes/a.toml", tagged('b'))
        .run(GATE)
        .exits(1);
}

#[test]
fn a_renamed_scene_and_a_new_parameter_keep_their_reasons() {
    let folder = explained("BB");
    fs::rename(
        folder.path("scenes/000.toml"),
        folder.path("scenes/000-renamed.toml"),
    )
    .unwrap();
    let varied = failing().replace("'Opaque'", "'$blend'")
        + "[parameters]\nblend = ['Opaque', 'AlphaBlend']";
    folder
        .write("scenes/001.toml", varied)
        .run(GATE)
        .exits(1)
        .never_says("NEW FAILURE");
    folder
        .run(&format!("{GATE} --prune-baseline"))
        .exits(1)
        .says("0 removed");
    folder.run(UPDATE).exits(0).says("3 added, 2 removed");
    let reasons = ["000-renamed", "001@blend=Opaque", "001@blend=AlphaBlend"]
        .map(|id| reason_of(&folder, id).unwrap());
    assert_eq!(reasons, ["Cause 0.", "Cause 1.", "Cause 1."]);
}

#[test]
fn pruning_absorbs_no_failure() {
    let folder = explained("BR");
    folder
        .write("scenes/000.toml", passing())
        .write("scenes/001.toml", failing());
    folder
        .run(&format!("{GATE} --prune-baseline"))
        .exits(1)
        .says("0 added, 1 removed")
        .says("NEW FAILURE 001");
    assert_eq!(
        [reason_of(&folder, "000"), reason_of(&folder, "001")],
        [None, None]
    );
}

#[rstest]
#[ignore = "needs git"]
fn two_branches_that_fix_neighbours_merge_cleanly(
    #[values(false, true)] share_a_reason: bool,
    #[values([0, 1], [1, 2], [0, 2])] fixed: [usize; 2],
) {
    let folder = explained("BBB");
    if share_a_reason {
        fs::remove_file(folder.path("known.toml")).unwrap();
        folder.run(UPDATE).exits(0);
    }
    let base = folder.read("known.toml");
    let scenes = fixed.map(|number| format!("scenes/{number:03}.toml"));
    for (branch, scene) in ["ours", "theirs"].iter().zip(&scenes) {
        folder
            .write("known.toml", &base)
            .write(scene, passing())
            .run(UPDATE)
            .exits(0);
        folder
            .write(branch, folder.read("known.toml"))
            .write(scene, failing());
    }
    let merge = Command::new("git")
        .args(["merge-file", "-p", "ours", "base", "theirs"])
        .current_dir(folder.write("base", &base).path(""))
        .output()
        .unwrap();
    assert!(
        merge.status.success(),
        "{}",
        String::from_utf8_lossy(&merge.stdout)
    );
    folder
        .write("known.toml", merge.stdout)
        .write(&scenes[0], passing())
        .write(&scenes[1], passing());
    folder.run(GATE).exits(0).says("1 known failure");
}

#[test]
fn conflict_markers_say_what_to_do() {
    let folder = explained("B");
    let text = folder.read("known.toml").replace(
        "\n000 = ",
        "\n<<<<<<< ours\n=======\n>>>>>>> theirs\n000 = ",
    );
    let line = text
        .lines()
        .position(|line| line.starts_with("<<<"))
        .unwrap()
        + 1;
    (folder.write("known.toml", text).run(GATE).exits(2))
        .says("merge conflict")
        .says("--update-baseline")
        .says(&format!("known.toml:{line}"));
}

#[test]
fn an_update_that_would_pass_the_size_limit_changes_nothing() {
    let folder = explained("B");
    let text = folder.read("known.toml");
    let text = format!("#{}\n{text}", " ".repeat((32 << 20) - text.len() - 2));
    folder.write("known.toml", &text).run(GATE).exits(0);
    (folder.write("scenes/new.toml", failing()).run(UPDATE))
        .exits(2)
        .says("limit of 32 MiB");
    assert!(folder.read("known.toml") == text);
}
