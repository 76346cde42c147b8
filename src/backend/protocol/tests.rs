use std::path::Path;
use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use rstest::rstest;

use super::*;
use crate::api::{Feature, Image, Real, Script};
use crate::backend::serve::{Pace, serve};
use crate::backend::{Abort, Backend};
use crate::scene::Suite;

static BUILTIN: LazyLock<Suite> = LazyLock::new(|| Suite::builtin().unwrap());

/// Keeps each call as text, in which NaN equals itself and -0 differs from 0.
#[derive(Default)]
struct Recorder(Vec<String>);

impl Backend for Recorder {
    fn info(&self) -> BackendInfo {
        unreachable!("no test says hello")
    }

    fn reset(&mut self) -> Result<(), Abort> {
        Ok(())
    }

    fn call(&mut self, call: &Call) -> Result<Reply, Abort> {
        self.0.push(format!("{call:?}"));
        Ok(Reply::Done)
    }
}

fn lines(script: &Script, shorthands: Shorthands) -> String {
    let mut lines = Vec::new();
    let next = write_case(&mut lines, script, shorthands, 7).unwrap();
    assert_eq!(next, 8 + script.len() as u64);
    String::from_utf8(lines).unwrap()
}

fn assert_arrives(script: &Script, shorthands: Shorthands) {
    let (mut recorder, mut replies) = (Recorder::default(), Vec::new());
    let requests = lines(script, shorthands);
    serve(
        &mut recorder,
        requests.as_bytes(),
        &mut replies,
        Pace::Batched,
    )
    .unwrap();
    let sent: Vec<_> = script.calls().map(|call| format!("{call:?}")).collect();
    assert_eq!(recorder.0, sent);
    let expected: String = (7..8 + script.len())
        .map(|seq| format!("{{\"seq\":{seq},\"reply\":\"done\"}}\n"))
        .collect();
    assert_eq!(String::from_utf8(replies).unwrap(), expected);
}

fn script_of(steps: &str) -> Script {
    let scene = format!("steps = [{steps}, {{ expect_pixels = {{ color = 'Red' }} }}]");
    let suite = Suite::parse(Path::new("a.toml"), &scene).unwrap();
    suite.cases[0].plan().unwrap().script.clone()
}

fn nested_steps() -> impl Strategy<Value = String> {
    let call = (0..3).prop_map(|depth| format!("{{ clear = {{ depth = {depth} }} }}"));
    call.prop_recursive(3, 12, 3, |inner| {
        (1..6, prop::collection::vec(inner, 1..4)).prop_map(|(times, steps)| {
            format!("{{ repeat = {times}, steps = [{}] }}", steps.join(", "))
        })
    })
}

proptest! {
    #![proptest_config(Config { cases: 200, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_case_survives_the_wire(case: prop::sample::Index, repeat: bool, copies: bool) {
        let plan = case.get(&BUILTIN.cases).plan().unwrap();
        prop_assume!(!plan.script.needs().contains(&Feature::Reach) && plan.script.len() < 5000);
        assert_arrives(&plan.script, Shorthands { repeat, copies });
    }

    #[test]
    fn nested_repeats_arrive_in_order(steps in nested_steps(), repeat: bool) {
        assert_arrives(&script_of(&steps), Shorthands { repeat, copies: false });
    }

    #[test]
    fn a_float_survives_the_wire(number in prop::num::f32::ANY) {
        let received: Real = serde_json::from_str(&serde_json::to_string(&Real(number)).unwrap()).unwrap();
        prop_assert!(received.0.to_bits() == number.to_bits() || (received.0.is_nan() && number.is_nan()));
    }

    #[test]
    fn noise_before_a_frame_is_log(noise in prop::collection::vec(any::<u8>(), 0..40), seq: u64, rgba: [u8; 8]) {
        prop_assert!(OutputLine::parse(&noise).response.is_none());
        let reply = Reply::Pixels(Image::from_rgba([2, 1], &rgba).unwrap().into());
        let mut line = noise.clone();
        Response { seq, reply: reply.clone() }.write(&mut line).unwrap();
        let parsed = OutputLine::parse(&line);
        let response = parsed.response.unwrap().unwrap();
        prop_assert_eq!((parsed.log, response.seq, response.reply), (&noise[..], seq, reply));
    }
}

#[rstest]
fn copies_are_folded_only_on_request_and_exactly(
    #[values("", "indices = [0, 1, 2],")] indices: &str,
    #[values("-0.0", "nan")] odd: &str,
) {
    let script = script_of(&format!(
        "{{ draw_primitives = {{ {indices} copies = 100, vertices = [
            {{ position = [0, 0, 0] }}, {{ position = [0, 0, {odd}] }}, {{ position = [0, 0, 0] }},
        ] }} }}"
    ));
    assert!(!lines(&script, Shorthands::default()).contains("copies"));
    assert!(lines(&script, Shorthands::ALL).contains(r#""copies":100"#));
    assert_arrives(&script, Shorthands::ALL);
}

#[test]
fn the_built_in_suite_is_under_4_kb_a_case_in_shorthand() {
    let size =
        |case: &crate::scene::Case| lines(&case.plan().unwrap().script, Shorthands::ALL).len();
    assert!(BUILTIN.cases.iter().map(size).sum::<usize>() < 4000 * BUILTIN.cases.len());
}

#[rstest]
#[case(r#"{"event":"reply"}"#)]
#[case(r#"{"event":"reply""#)]
#[case(r#"{"level":"info","reply":"done"}"#)]
#[case(r#"{"reply":"sent"}"#)]
#[case(r#"{"seq":3,"event":"reply"}"#)]
#[case(r#"{"message":"wrote {\"seq\":3,\"reply\":\"done\"}"}"#)]
#[case(r#"{"sent":{"seq":3,"reply":"done"}}"#)]
#[case(r#"INFO {"sent":{"seq":3,"reply":"done"}} ok"#)]
#[case(r#"{not JSON} waiting to "reply""#)]
#[case(r#"[3,"done"]"#)]
fn a_log_line_is_no_response(#[case] log: &str) {
    let parsed = OutputLine::parse(log.as_bytes());
    assert!(parsed.response.is_none() && parsed.log == log.as_bytes());
    let line = format!(r#"{log}{{ "seq": 4, "reply": "done" }}"#);
    let parsed = OutputLine::parse(line.as_bytes());
    let seq = parsed.response.unwrap().unwrap().seq;
    assert_eq!((parsed.log, seq), (log.as_bytes(), 4));
}

#[rstest]
#[case(r#"{"seq":3,"reply":"finished"}"#)]
#[case(r#"{"seq":"3","reply":"done"}"#)]
#[case(r#"{"seq":3,"reply":null}"#)]
#[case(r#"{"seq":3,"reply":{"value":NaN}}"#)]
#[case(r#"{"id":1,"seq":3,"reply":{"value":NaN}}"#)]
#[case(r#"banner{ "seq": 3, "reply": {"pix"#)]
#[case(r#"{"reply":{"pix"#)]
#[case(r#"{"reply":"done"}"#)]
#[case(r#"{"seq":3,"reply":"done"}{"seq":4,"reply":"done"}"#)]
fn a_malformed_response_is_an_error(#[case] line: &str) {
    let response = OutputLine::parse(line.as_bytes()).response;
    std::assert_matches!(response, Some(Err(_)));
}

#[test]
fn a_hello_may_name_what_this_runner_does_not_know() {
    let hello: Hello = serde_json::from_str(
        r#"{"protocol":1,"name":"a","version":"1","driver":"b","capabilities":["holograms","text"],
            "shorthands":{"repeat":true,"telepathy":true}}"#,
    )
    .unwrap();
    assert_eq!(hello.info.capabilities, [Feature::Text].into());
    assert!(hello.shorthands.repeat && !hello.shorthands.copies);
}
