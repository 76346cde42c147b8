//! Cases share warm processes, and each verdict is still what the case does alone.

use rstest::rstest;

use crate::mock::mock;
use crate::support::{Folder, coloured, failing};

/// Runs the scenes, and gives a letter for each verdict, `.` for a pass, and how many processes it took.
fn verdicts(folder: &Folder, options: &str, mode: &str) -> (String, usize) {
    folder.write("starts", "");
    folder.run(&format!(
        "run scenes {options} --json out.json -- {}",
        mock(mode)
    ));
    let letter = |line: &String| match line.split(' ').nth(1).unwrap() {
        "pass" => '.',
        "flaky" => '~',
        other => other.chars().next().unwrap(),
    };
    (
        folder.statuses("out.json").iter().map(letter).collect(),
        folder.read("starts").len(),
    )
}

/// Only the blue scenes fail.
fn truth(letters: &str) -> String {
    letters
        .chars()
        .map(|letter| if letter == 'B' { 'f' } else { '.' })
        .collect()
}

#[rstest]
fn a_case_spoilt_by_a_failure_passes_whatever_the_jobs(
    #[values("poison-all", "poison-yellow", "poison-crash")] mode: &str,
    #[values(
        format!("RB{}", "RY".repeat(20)),
        format!("RB{}BR", "RY".repeat(20)),
        format!("{}YB", "B".repeat(30)),
        "BRY".repeat(14)
    )]
    letters: String,
) {
    let folder = coloured(&letters);
    let reports = [1, 3].map(|jobs| {
        assert_eq!(
            verdicts(&folder, &format!("--jobs {jobs}"), mode).0,
            truth(&letters)
        );
        folder.read("out.json")
    });
    assert_eq!(reports[0], reports[1]);
}

#[test]
fn a_case_that_a_pass_spoils_is_flaky_even_among_failures() {
    let folder = coloured(&format!("BRRRLYRB{}", "R".repeat(20)));
    for jobs in [1, 2, 3] {
        let (found, _) = verdicts(&folder, &format!("--jobs {jobs}"), "poison-and-leak");
        assert_eq!(found, format!("f....~.f{}", ".".repeat(20)), "{jobs} jobs");
    }
    let output = folder.run("report --all out.json").text;
    let mut commands = output
        .lines()
        .filter_map(|line| line.strip_prefix("  rerun: spritespec "));
    let command = commands
        .next_back()
        .unwrap()
        .replace(std::path::MAIN_SEPARATOR, "/");
    folder.run(&command).exits(1).says("1 flaky");
}

#[test]
fn a_failure_by_chance_is_flaky() {
    assert_eq!(verdicts(&coloured("RRR"), "--jobs 1", "fail-once").0, "~..");
}

#[test]
fn a_refusal_that_spoils_later_cases_is_found_out() {
    assert_eq!(
        verdicts(&coloured("RLRRYR"), "--jobs 1", "refuse-after-lime").0,
        ".u...."
    );
}

#[test]
fn a_death_after_a_cases_verdict_is_not_the_next_cases() {
    let folder = coloured("R");
    folder.write(
        "scenes/001.toml",
        crate::support::scene("{ expect_state = { blend = 'Opaque' } }"),
    );
    assert_eq!(verdicts(&folder, "--jobs 1", "fail-then-die").0, "f.");
}

#[test]
fn a_pass_that_a_failure_lends_is_no_surprise_pass() {
    let folder = coloured("BL");
    verdicts(
        &folder,
        "--isolate --baseline known.toml --update-baseline",
        "lime-until-blue",
    );
    assert_eq!(
        verdicts(&folder, "--jobs 1 --baseline known.toml", "lime-until-blue").0,
        "ff"
    );
}

#[rstest]
#[case::by_another("BLRL".into(), "lime-until-blue")]
#[case::by_its_like(format!("LLL{}", "R".repeat(520)), "first-lime")]
fn a_failure_that_an_earlier_one_hides_is_found(#[case] letters: String, #[case] mode: &str) {
    let expected = letters.replace(['B', 'L'], "f").replace('R', ".");
    assert_eq!(verdicts(&coloured(&letters), "--jobs 1", mode).0, expected);
}

#[test]
fn a_log_belongs_to_its_case() {
    let folder = coloured(&"RB".repeat(30));
    verdicts(
        &folder,
        "--jobs 1 --baseline known.toml --update-baseline",
        "log-colours",
    );
    verdicts(&folder, "--jobs 2 --baseline known.toml", "log-colours");
    let results = folder.json("out.json");
    for case in results["results"]
        .as_array()
        .unwrap()
        .iter()
        .skip(1)
        .step_by(2)
    {
        assert_eq!(case["log"], "drew [0,0,255,255]");
    }
}

#[test]
fn failures_cost_few_processes_and_known_ones_none() {
    let folder = coloured(&"RB".repeat(200));
    folder.write(
        "scenes/guess.toml",
        format!("contracts = ['scissor.empty']\n{}", failing()),
    );
    let (found, starts) = verdicts(
        &folder,
        "--jobs 2 --baseline known.toml --update-baseline",
        "sound",
    );
    assert!(found == ".f".repeat(200) + "f" && starts <= 20, "{starts}");
    assert_eq!(
        verdicts(&folder, "--jobs 2 --baseline known.toml", "sound"),
        (found, 3)
    );
}

#[test]
fn a_failure_that_varies_is_not_taken_for_a_leak() {
    let (found, starts) = verdicts(
        &coloured(&format!("Y{}", "L".repeat(60))),
        "--jobs 2",
        "erratic-yellow",
    );
    assert!(found == "f".repeat(61) && starts <= 20, "{found} {starts}");
}

#[rstest]
#[case::by_chance("erratic-yellow", &["000", "002", "005"])]
#[case::by_a_leak("lime-shows-blue", &[])]
fn a_new_baseline_holds_though_a_failure_varies(
    #[case] mode: &str,
    #[case] unstable: &[&str],
    #[values("--jobs 1", "--jobs 3", "--isolate")] options: &str,
) {
    let folder = coloured("YBYLRYLB");
    let gate = format!("run scenes {options} --baseline known.toml");
    let adapter = mock(mode);
    folder.run(&format!("{gate} --update-baseline -- {adapter}"));
    let baseline = folder.read("known.toml");
    let lines = baseline.lines();
    let marked = lines.filter_map(|line| line.strip_suffix(r#" = "unstable""#));
    let marked: Vec<_> = marked.map(|id| id.trim_matches('"')).collect();
    assert_eq!(marked, unstable);
    folder.run(&format!("{gate} -- {adapter}")).exits(0);
}

#[test]
fn refusals_cost_no_process() {
    assert_eq!(
        verdicts(&coloured(&"RRL".repeat(9)), "--jobs 2", "refuse-lime"),
        ("..u".repeat(9), 2)
    );
}

#[test]
fn max_failures_counts_only_real_failures() {
    let folder = coloured("BRRRRBRRBRRB");
    assert_eq!(
        verdicts(&folder, "--jobs 1 --max-failures 2", "poison-all").0,
        "f....f"
    );
    assert_eq!(folder.json("out.json")["incomplete"], "max_failures");
    folder
        .run("run scenes --max-failures 1")
        .exits(1)
        .says("incomplete");
}
