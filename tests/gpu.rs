//! The wgpu renderer on Mesa's Vulkan and OpenGL drivers: `cargo test --test gpu -- --ignored`.

#![cfg(feature = "wgpu")]
#![allow(clippy::unwrap_used, reason = "a panic is how a test fails")]

use assert_cmd::Command;
use assert_cmd::cargo::cargo_bin_cmd;
use rstest::rstest;
use serde::Deserialize;

/// The parts of `run --json` that matter here.
#[derive(Deserialize)]
struct Report {
    results: Vec<Case>,
}

#[derive(Deserialize)]
struct Case {
    id: String,
    status: String,
    tentative: bool,
}

fn run_on(gpu: &str) -> Command {
    let mut command = cargo_bin_cmd!("spritespec");
    command.current_dir(env!("CARGO_MANIFEST_DIR"));
    command.args(["run", "specs", "--backend", "wgpu", "--gpu", gpu]);
    command
}

/// Runs the suite, in which nothing may go wrong, and returns the unsupported cases.
fn unsupported_on(gpu: &str, api_name: &str) -> Vec<Case> {
    let folder = tempfile::tempdir().unwrap();
    let json = folder.path().join("results.json");
    let output = run_on(gpu).arg("--json").arg(&json).output().unwrap();
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
    assert!(
        stdout.contains(&format!("on {api_name}")),
        "{stdout}{stderr}"
    );
    assert!(!stderr.contains("error"), "{stderr}");

    let report: Report = serde_json::from_slice(&std::fs::read(json).unwrap()).unwrap();
    let cases = report.results.into_iter();
    let (passed, others): (Vec<_>, Vec<_>) = cases.partition(|case| case.status == "pass");
    assert!(passed.len() >= 1000, "{stdout}");
    for case in &others {
        assert_eq!(case.status, "unsupported", "{}\n{stdout}", case.id);
    }
    others
}

#[rstest]
#[case("vulkan", "Vulkan")]
#[case("GL", "OpenGL")]
#[ignore = "needs Vulkan and OpenGL drivers"]
fn the_suite_passes(#[case] gpu: &str, #[case] api_name: &str) {
    for case in unsupported_on(gpu, api_name) {
        assert!(case.tentative, "{} is unsupported", case.id);
    }
}

#[test]
#[ignore = "needs Mesa's OpenGL drivers"]
fn a_read_waits_for_a_clear_that_follows_a_sampling() {
    let folder = tempfile::tempdir().unwrap();
    let scene = "
        steps = [{ repeat = 200, steps = [
          '$bind', { clear = { color = 'Lime' } }, '$unbind',
          { begin = {} }, { draw = { texture = 'canvas', dest = [0, 0, 256, 256] } }, { end = {} },
          '$bind', { clear = { color = 'Red' } }, '$unbind',
          { expect_pixels = { of = 'canvas', color = 'Red' } },
        ] }]
        values = { bind.set.render_targets = ['canvas'], unbind.set.render_targets = [] }
        device.size = [256, 256]
        targets.canvas.size = [8, 4]";
    std::fs::write(folder.path().join("a.toml"), scene).unwrap();
    let mut command = cargo_bin_cmd!("spritespec");
    command.arg("run").arg(folder.path());
    command
        .args(["--backend", "wgpu", "--gpu", "gl"])
        .assert()
        .success();
}

#[test]
#[ignore = "needs Mesa's OpenGL drivers"]
fn an_old_opengl_refuses_two_textures_rather_than_confuse_them() {
    let mut command = run_on("gl");
    command
        .env("LIBGL_ALWAYS_SOFTWARE", "1")
        .env("GALLIUM_DRIVER", "softpipe");
    let output = command
        .args(["--filter", "sampler/two-slots"])
        .output()
        .unwrap();
    let stdout = String::from_utf8_lossy(&output.stdout);
    assert!(
        stdout.contains("cannot sample two textures at once"),
        "{stdout}"
    );
}

#[test]
#[cfg(target_os = "linux")]
fn a_missing_api_is_not_offered_again() {
    let refusal = run_on("metal").assert().code(2).stdout("");
    let stderr = String::from_utf8_lossy(&refusal.get_output().stderr);
    // Which advice depends on whether this machine has any adapter.
    let lists_others = stderr.contains("there is no Metal adapter; leave out `--gpu`");
    assert!(
        lists_others || stderr.contains("or use `--backend software`"),
        "{stderr}"
    );
}

#[test]
fn an_unknown_gpu_is_refused_with_advice() {
    let refusal = run_on("abacus").assert().code(2).stdout("");
    let stderr = String::from_utf8_lossy(&refusal.get_output().stderr);
    // Which advice depends on whether this machine has any adapter.
    let lists_adapters = stderr.contains(r#"no graphics adapter matches "abacus"; give `--gpu`"#);
    let offers_software = stderr.contains("or use `--backend software`");
    assert!(lists_adapters || offers_software, "{stderr}");
}
