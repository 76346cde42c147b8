//! The HTML report: its text here, and its behaviour in browsers through html/drive.mjs.

#![cfg(test)]

use std::fs;
use std::path::Path;
use std::process::Command;

use assert_cmd::cargo::cargo_bin_cmd;
use rstest::rstest;
use serde_json::{Value, json};
use tempfile::tempdir;

/// All but one of these are wrong on purpose.
const SCENES: &str = "tests/html/scenes";

/// drive.mjs holds the same text, as the page must show it.
const HOSTILE: &str =
    "</script><script>window.ran=1</script><!--<img src=x>]]>/* script */\u{1b}[2J\0\u{202e}&amp;";

/// What a run with these arguments writes for `--json` and `--html`.
fn run(arguments: &[&str]) -> (Value, String) {
    let folder = tempdir().unwrap();
    let [json, html] = ["r.json", "r.html"].map(|name| folder.path().join(name));
    let mut run = cargo_bin_cmd!("spritespec");
    run.arg("run").args(arguments).arg("--json").arg(&json);
    run.arg("--html").arg(&html).output().unwrap();
    let results = serde_json::from_slice(&fs::read(json).unwrap()).unwrap();
    (results, fs::read_to_string(html).unwrap())
}

/// Results to edit. `report` works out their differences afresh.
fn results() -> Value {
    let mut results = run(&[SCENES]).0;
    (results["differences"], results["gaps"]) = (json!([]), json!([]));
    results
}

/// The page that `report` makes of these result files.
fn report(runs: &[Value]) -> String {
    let folder = tempdir().unwrap();
    let html = folder.path().join("r.html");
    let mut report = cargo_bin_cmd!("spritespec");
    report.arg("report").arg("--html").arg(&html);
    for (index, results) in runs.iter().enumerate() {
        let file = folder.path().join(format!("{index}.json"));
        fs::write(&file, results.to_string()).unwrap();
        report.arg(file);
    }
    report.assert().success();
    fs::read_to_string(html).unwrap()
}

fn cases(results: &mut Value) -> &mut Vec<Value> {
    results["results"].as_array_mut().unwrap()
}

fn case<'a>(results: &'a mut Value, id: &str) -> &'a mut Value {
    let mut cases = cases(results).iter_mut();
    cases.find(|case| case["id"] == id).unwrap()
}

fn problem<'a>(results: &'a mut Value, id: &str) -> &'a mut Value {
    &mut case(results, id)["failures"][0]["problem"]
}

fn crash(case: &mut Value, message: &str, log: &str) {
    (case["status"], case["log"]) = ("crash".into(), log.into());
    case["failures"][0]["problem"] = json!({ "kind": "crash", "message": message });
}

/// One crash, with the hostile text wherever a user or an adapter can put text.
fn hostile() -> Value {
    let mut results = results();
    let mut case = case(&mut results, "order/end").take();
    let mut contract = results["contracts"]["sample.order"].take();
    for key in ["statement", "source", "differs", "unchecked"] {
        contract[key] = HOSTILE.into();
    }
    for key in ["name", "version", "driver"] {
        results["backend"][key] = HOSTILE.into();
    }
    for key in ["id", "title", "path"] {
        case[key] = HOSTILE.into();
    }
    crash(&mut case, HOSTILE, HOSTILE);
    case["contracts"] = json!([HOSTILE]);
    case["failures"][0]["call"] = HOSTILE.into();
    results["suite_version"] = HOSTILE.into();
    results["contracts"] = json!({ HOSTILE: contract });
    results["scenes"] = json!({ HOSTILE: HOSTILE });
    results["results"] = json!([case]);
    results["differences"] = json!([{
        "title": HOSTILE, "harm": "crash", "contracts": [HOSTILE], "cases": [HOSTILE], "example": HOSTILE,
        "known_defect": { "id": HOSTILE, "summary": HOSTILE, "origin": "javascript:window.ran=1" },
    }]);
    results["bad_exit"] = json!({ "message": HOSTILE, "log": HOSTILE });
    results["gate"] = json!({ "known": { HOSTILE: HOSTILE }, "unstable": [], "breaches": [] });
    results
}

/// Results that parse, but that no run would write.
fn edited() -> Value {
    let mut results = results();
    let translucent = problem(&mut results, "color/translucent");
    translucent["window"] = json!([i32::MAX, i32::MIN, -1, i32::MAX]);
    translucent["unchecked"] = json!([u32::MAX, 0, 0, 7, 8, 9]);
    let nothing = json!({ "size": [0, 9], "rgba": "" });
    problem(&mut results, "color/few")["expected"] = nothing.clone();
    let large = problem(&mut results, "color/large");
    large["clusters"][0]["crop"]["actual"] = nothing;
    large["overview"]["rect"] = json!([0, 0, 0, -1]);
    large["overview"]["marked"] = json!([u32::MAX]);
    case(&mut results, "order/end")["failures"][0]["step"]["line"] = u32::MAX.into();
    case(&mut results, "order/end")["contracts"] = json!(["constructor"]);
    case(&mut results, "color/right")["status"] = "timeout".into();
    results["scenes"] = json!({});
    results
}

/// A backend that passes one case more, and did not run another.
fn rival(name: &str) -> Value {
    let mut results = results();
    results["backend"]["name"] = name.into();
    let fixed = case(&mut results, "order/end");
    (fixed["status"], fixed["failures"]) = ("pass".into(), json!([]));
    cases(&mut results).retain(|case| case["tentative"] == false);
    results
}

/// A backend with a long dying speech, and a call that it lacks.
fn unfinished() -> Value {
    let mut results = results();
    let log = String::from_iter((1..=80).map(|number| format!("line {number}\n")));
    crash(case(&mut results, "order/end"), "it died", &log);
    // With the crash's contract too, it would be taken for part of that difference.
    case(&mut results, "order/guess")["contracts"] = json!(["sample.guess"]);
    case(&mut results, "color/same")["status"] = "unsupported".into();
    *problem(&mut results, "color/same") = json!({ "kind": "unsupported", "reason": "not yet" });
    results
}

/// A run that stopped early, ended badly, and stands against its baseline in every way.
fn gated() -> Value {
    let mut results = results();
    let breach = |id, kind| json!({ "id": id, "kind": kind, "contrast": "" });
    results["incomplete"] = "max_failures".into();
    results["bad_exit"] = json!({ "message": "it exited with 3", "log": "a leak" });
    results["gate"] = json!({
        "known": { "color/few": "Kumquats are blue.", "color/same": null },
        "unstable": ["color/same"],
        "breaches": [
            breach("color/right", "surprise pass"),
            breach("gone", "stale entry"),
            breach("order/end", "new failure"),
            breach("software", "broken run"),
        ],
    });
    results
}

/// The page of a run that has just recorded its baseline.
fn as_recorded() -> String {
    let folder = tempdir().unwrap();
    let baseline = format!("--baseline={}", folder.path().join("b.toml").display());
    run(&[SCENES, &baseline, "--update-baseline"]).1
}

/// Two variants each of 2,500 scenes.
fn many_failures() -> Value {
    let mut results = results();
    let failure = case(&mut results, "order/end").take();
    let copies = (0..5000).map(|number| {
        let mut copy = failure.clone();
        copy["id"] = format!("order/{:04}@n={}", number / 2, number % 2).into();
        copy
    });
    results["results"] = copies.collect();
    results
}

/// The page without its data, and the data.
fn split(page: &str) -> (String, &str) {
    let (before, rest) = page.split_once(r#"id="results">"#).unwrap();
    let (json, after) = rest.split_once("</script>").unwrap();
    (format!("{before}{after}"), json)
}

fn data(page: &str) -> Value {
    serde_json::from_str(split(page).1).unwrap()
}

#[test]
fn results_change_nothing_outside_their_block_of_json() {
    let page = report(&[hostile()]);
    let (fixed, json) = split(&page);
    assert_eq!(fixed, split(&run(&[SCENES]).1).0);
    assert!(!json.contains('<'));
}

#[test]
fn markup_survives_as_text_and_control_characters_are_spelt_out() {
    let shown = r"</script><script>window.ran=1</script><!--<img src=x>]]>/* script */\u{1b}[2J\u{0}\u{202e}&amp;";
    let run = &data(&report(&[hostile()]))[0];
    let case = &run["cases"][0];
    for text in [
        &run["name"],
        &run["contracts"][shown]["statement"],
        &run["scenes"][shown][0],
        &run["differences"][0]["example"],
        &case["id"],
        &case["title"],
        &case["log"][0],
        &case["failures"][0]["problem"][0],
    ] {
        assert_eq!(text, shown);
    }
}

#[test]
fn the_page_refers_to_no_other_file_and_may_load_none() {
    let (page, _) = split(&run(&[SCENES]).1);
    for reference in [
        "://", "src=", "href=", "url(", "@import", "import ", "<link",
    ] {
        assert!(!page.contains(reference), "the page has `{reference}`");
    }
    let (head, _) = page.split_once("<style>").unwrap();
    assert!(head.contains(r#""Content-Security-Policy" content="default-src 'none';"#));
    assert!(!head.contains("<script"));
}

#[test]
fn images_that_cannot_be_compared_are_left_out() {
    let case = &data(&report(&[edited()]))[0]["cases"][0];
    assert_eq!(case["id"], "color/few");
    assert_eq!(case["failures"][0]["pixels"], Value::Null);
    assert!(case["failures"][0]["problem"][0].is_string());
}

#[test]
fn run_and_report_show_the_same_cases() {
    let (results, page) = run(&[SCENES]);
    let [ran, reported] = [page, report(&[results])].map(|page| data(&page)[0]["cases"].take());
    assert_eq!(ran.as_array().unwrap().len(), 12);
    assert_eq!(ran, reported);
}

fn write_pages(folder: &Path) {
    let (results, page) = run(&[SCENES]);
    fs::write(folder.join("one.json"), results.to_string()).unwrap();
    let bearings = ["absolute", "dropped"].map(|how| {
        let fault = format!("--fault=text-first-bearing-{how}");
        run(&["--filter=text/first-glyph*", &fault]).0
    });
    let released = serde_json::from_str(include_str!("html/released.json")).unwrap();
    let rivals = ["first", "second", "third", "fourth", "fifth"].map(rival);
    for (name, page) in [
        ("one", page),
        ("passing", run(&[SCENES, "--filter=color/right"]).1),
        ("two", report(&[results, rival("rival")])),
        ("five", report(&rivals)),
        ("bearings", report(&bearings)),
        ("unfinished", report(&[unfinished()])),
        ("gated", report(&[gated()])),
        ("recorded", as_recorded()),
        ("released", report(&[released])),
        ("hostile", report(&[hostile()])),
        ("edited", report(&[edited()])),
        ("many", report(&[many_failures()])),
    ] {
        fs::write(folder.join(format!("{name}.html")), page).unwrap();
    }
}

#[rstest]
#[ignore = "needs Node.js, Chromium and Firefox"]
fn the_page_works_in(#[values("chromium", "firefox")] browser: &str) {
    let folder = tempdir().unwrap();
    write_pages(folder.path());
    let driver = Command::new("node")
        .args(["tests/html/drive.mjs", browser])
        .arg(folder.path())
        .status();
    assert!(driver.expect("Node.js is not on PATH").success());
}
