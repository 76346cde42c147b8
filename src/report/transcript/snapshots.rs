//! One test for each scene: its cases pass on the software renderer, and their calls, answers and
//! exact pixels are those in `snapshots/`.

use std::path::{Path, PathBuf};

use rstest::rstest;

use super::merged::{Line, labels, listing};
use super::{answer_text, call_text};
use crate::api::describe::{Inline, is_abridged};
use crate::api::{Call, Image, wire_value};
use crate::judge::Status;
use crate::reference::Reference;
use crate::render::software::SoftwareRenderer;
use crate::report::art::Legend;
use crate::report::show::show;
use crate::report::text::indented;
use crate::run::transcript::{Answer, Entry, Transcript};
use crate::scene::{StepRef, Suite};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// What nearly every scene says, and what a listing says for it.
const ABBREVIATIONS: &[(&str, &str)] = &[
    ("[255, 255, 255, 255]", "White"),
    ("[0, 0, 0, 255]", "Black"),
    ("[255, 0, 0, 255]", "Red"),
    ("[0, 255, 0, 255]", "Lime"),
    ("[0, 0, 255, 255]", "Blue"),
    (
        r#", profile = "HiDef", depth_format = "Depth24Stencil8", samples = 1"#,
        "",
    ),
    (r#"= "BlendState."#, r#"= ""#),
    (r#"= "SamplerState."#, r#"= ""#),
    (r#"= "DepthStencilState."#, r#"= ""#),
    (r#"= "RasterizerState."#, r#"= ""#),
    (", clear = Black", ""),
    (": batch = {}", ""),
    ("device: device =", "device:"),
    (", uv = [0, 0], uv2 = [0, 0]", ""),
    ("[1, 0], uv2 = [1, 0]", "[1, 0]"),
    ("[0, 1], uv2 = [0, 1]", "[0, 1]"),
    ("[1, 1], uv2 = [1, 1]", "[1, 1]"),
    (r#"primitive = "TriangleList", "#, ""),
    (r#", depth_format = "None", samples = 1"#, ""),
    (r#", usage = "DiscardContents""#, ""),
    (r#"read_pixels "device""#, "read_pixels"),
    // The overload says that these arguments are there.
    (", rotation = 0,", ","),
    (", origin = [0, 0]", ""),
    (", effects = 0,", ","),
    (", layer_depth = 0 ", " "),
    (", source = null", ""),
    (r#", sort = "Deferred""#, ""),
];

#[rstest]
fn scene(
    #[base_dir = "specs"]
    #[files("**/[!_]*.toml")]
    path: PathBuf,
) {
    let suite = Suite::load([path]).unwrap();
    let mut backend = Reference::new(SoftwareRenderer::default());
    let mut cases = Vec::new();
    for case in &suite.cases {
        let transcript = Transcript::record(case, &mut backend).unwrap();
        // The scene decides the verdict, so accepting a snapshot cannot make a case pass.
        let passed = transcript.outcome.status == Status::Pass;
        assert!(passed, "{}", show(case, &transcript));
        let plan = case.plan().unwrap();
        let steps = plan.expected.iter().map(|expected| expected.step);
        let lines = transcript.entries().zip(steps).map(line);
        cases.push((labels(&case.id), lines.collect()));
    }
    let id = Path::new(suite.cases[0].scene_id());
    insta::with_settings!({
        snapshot_path => Path::new(ROOT).join("snapshots").join(id.parent().unwrap()),
        prepend_module_to_snapshot => false,
        omit_expression => true,
    }, {
        insta::assert_snapshot!(id.file_name().unwrap().to_str().unwrap(), listing(&cases));
    });
}

fn line((entry, step): (Entry, StepRef)) -> Line {
    let mut call = call_text(&entry);
    let mut place = format!("{} {}", step.line, entry.call.name());
    if let Call::Create(create) = entry.call {
        let object = Inline(&wire_value(&create.object)).to_string();
        call = format!("create {}: {}", create.name, &object[2..object.len() - 2]);
        place = create.name.to_string();
    }
    if let Call::Begin(_) = entry.call {
        for key in ["blend", "sampler", "depth_stencil", "rasterizer", "effect"] {
            call = call.replace(&format!(", {key} = null"), "");
        }
    }
    for (long, short) in ABBREVIATIONS {
        call = call.replace(long, short);
    }
    if entry.call.draws() {
        call = call.replace(", color = White", "");
    }
    if let Some((name, rest)) = call.split_once(r#" { overload = ""#)
        && let Some((overload, arguments)) = rest.split_once('"')
    {
        call = format!("{name}.{overload} {{{}", arguments.trim_start_matches(','));
    }
    if let Some((start, rest)) = call.split_once("{ levels = [{ size = ")
        && let Some(size) = rest.strip_suffix(" }] }")
        && !size.contains('{')
    {
        call = format!("{start}{size}");
    }
    call = call.replace(" = ", "=");
    // Texels and long lists are not spelt out, but a change in them must still show.
    if is_abridged(&wire_value(entry.call)) {
        let wire = serde_json::to_vec(entry.call).unwrap();
        call += &format!(" CRC-32 {:08x}", crc32fast::hash(&wire));
    }
    Line {
        place,
        call,
        answer: answer_text(entry.answer, art),
    }
}

/// Pixel art, or a digest of a frame that has too many colours for that.
fn art(frame: &Image) -> String {
    let mut legend = Legend::default();
    let rows: Option<Vec<String>> = (frame.rows())
        .map(|row| row.iter().map(|color| legend.key(*color)).collect())
        .collect();
    let Some(rows) = rows else {
        return answer_text(&Answer::digest(frame), art);
    };
    // These always stand for opaque black, the primaries, their mixes and white.
    legend.entries.retain(|(key, _)| !".RGBYCMW".contains(*key));
    match (&rows[..], legend.lines()) {
        ([row], lines) if lines.len() == 1 => format!("  {row}   {}\n", lines[0]),
        (_, lines) => indented("  ", &[rows, lines].concat().join("\n")),
    }
}

/// insta itself ignores a snapshot that no test asks for.
#[test]
fn every_snapshot_has_a_scene() {
    let (snapshots, specs) = (
        Path::new(ROOT).join("snapshots"),
        Path::new(ROOT).join("specs"),
    );
    let pattern = format!(
        "{}/[!_]*/**/*.snap",
        glob::Pattern::escape(snapshots.to_str().unwrap())
    );
    let all = glob::glob(&pattern).unwrap().map(Result::unwrap);
    let (kept, stale): (Vec<_>, Vec<_>) = all
        .map(|path| path.strip_prefix(&snapshots).unwrap().to_owned())
        .partition(|path| specs.join(path).with_extension("toml").exists());
    assert!(!kept.is_empty());
    assert!(stale.is_empty(), "delete these from snapshots/: {stale:?}");
}
