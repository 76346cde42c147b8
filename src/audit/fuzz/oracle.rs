//! What the reference says a draft must do, and where a backend departs from that.

use std::ops::ControlFlow;
use std::sync::Arc;

use serde_json::{Map, Value, json};

use super::draft::Draft;
use super::scope::Scope;
use crate::api::{Call, Color, Image, Reply, Script, wire_value};
use crate::audit::variation::{loose_variations, plain_reference, variations};
use crate::backend::{Abort, Backend, run_catching_panics};
use crate::judge::values;
use crate::reference::Reference;
use crate::scene::Plan;

/// A pixel that the variations move further than this is left open.
pub const OPEN_SPREAD: u8 = 2;
/// Drivers' filters and blends differ by up to this much where the variations agree.
const NOISE: u8 = 5;

pub struct Oracle {
    pub reference: Reference,
    variations: Vec<Reference>,
    scope: Scope,
}

#[derive(Default)]
pub struct Comparison {
    pub difference: Option<Difference>,
    pub is_cut_short: bool,
    /// Whether it got as far as a frame with something drawn, or a call on the pool, and agreed.
    pub is_telling: bool,
}

pub struct Difference {
    /// What differs, in words that stay the same while the draft shrinks.
    pub symptom: String,
    pub is_in_pixels: bool,
    /// Whether it shows while the objects are made, before any step.
    pub is_in_making: bool,
    /// Why the backend cannot be used again, if it cannot.
    pub abort: Option<Abort>,
}

/// The part of a draft that is in scope, with the reference's replies.
struct Expected {
    plan: Arc<Plan>,
    script: Script,
    replies: Vec<Reply>,
}

fn replies(backend: &mut dyn Backend, script: &Script) -> (Vec<Reply>, Result<(), Abort>) {
    let mut replies = Vec::with_capacity(script.len());
    let ran = run_catching_panics(backend, script, &mut |reply| {
        replies.push(reply);
        ControlFlow::Continue(())
    });
    (replies, ran)
}

impl Oracle {
    pub fn new(scope: Scope) -> Self {
        Self {
            reference: plain_reference(),
            variations: variations()
                .into_iter()
                .map(|variation| variation.backend)
                .chain(loose_variations())
                .collect(),
            scope,
        }
    }

    pub fn scope(&self) -> &Scope {
        &self.scope
    }

    fn expect(&mut self, draft: &Draft) -> Option<Expected> {
        let plan = draft.plan()?;
        let replies = self.scope.replies(&plan.script, &mut self.reference);
        Some(Expected {
            script: plan.script.prefix(replies.len()),
            plan,
            replies,
        })
    }

    fn varied(&mut self, script: &Script) -> Vec<Vec<Reply>> {
        self.variations
            .iter_mut()
            .map(|variation| replies(variation, script).0)
            .collect()
    }

    pub fn compare(&mut self, draft: &Draft, backend: &mut dyn Backend) -> Comparison {
        let Some(expected) = self.expect(draft) else {
            return Comparison::default();
        };
        let (actual, ran) = replies(backend, &expected.script);
        // Most cases agree outright, so the variations run only when one does not.
        let mut varied = None;
        for (index, (call, wanted)) in expected.script.calls().zip(&expected.replies).enumerate() {
            let symptom = match (actual.get(index), &ran) {
                (Some(Reply::Unsupported(_)), _) if ran.is_ok() => {
                    return Comparison {
                        is_cut_short: true,
                        ..Comparison::default()
                    };
                }
                (Some(reply), _) if disagreement(wanted, reply, &[]).is_none() => continue,
                (Some(reply), _) => {
                    let varied = varied.get_or_insert_with(|| self.varied(&expected.script));
                    let Some(symptom) = disagreement(wanted, reply, &alternatives(varied, index))
                    else {
                        continue;
                    };
                    symptom
                }
                (None, Err(Abort::TimedOut)) => "hangs".to_owned(),
                (None, _) => "crashes".to_owned(),
            };
            let is_in_pixels = matches!(
                (wanted, actual.get(index)),
                (Reply::Pixels(_), Some(Reply::Pixels(_)))
            );
            let symptom = if is_in_pixels {
                symptom
            } else {
                format!("{} {symptom}", call_name(call))
            };
            return Comparison {
                difference: Some(Difference {
                    symptom,
                    is_in_pixels,
                    is_in_making: matches!(call, Call::Create(_)),
                    abort: ran.err(),
                }),
                ..Comparison::default()
            };
        }
        let mut after_drawing = expected.script.calls().skip_while(|call| !call.draws());
        Comparison {
            is_telling: after_drawing.any(|call| matches!(call, Call::ReadPixels(_)))
                || (expected.script.calls()).any(|call| matches!(call, Call::Pool(_))),
            ..Comparison::default()
        }
    }

    /// The draft as a real scene, expecting what the reference and all its variations agree on.
    pub fn with_expectations(&mut self, draft: &Draft) -> Option<Draft> {
        let expected = self.expect(draft)?;
        let varied = self.varied(&expected.script);
        let mut scene = Draft {
            steps: Vec::new(),
            tables: draft.tables.clone(),
        };
        let mut last_number = 0;
        for (index, (distinct, reply)) in expected
            .script
            .order()
            .iter()
            .zip(&expected.replies)
            .enumerate()
        {
            let number = expected.plan.expected[*distinct as usize].step.number;
            if std::mem::replace(&mut last_number, number) == number {
                continue;
            }
            let mut step = draft.steps.get(number as usize - 1)?.clone();
            let others = alternatives(&varied, index);
            match reply {
                Reply::Error(error) => step["throws"] = json!(error.kind),
                Reply::Value(value) if others.iter().all(|other| *other == reply) => {
                    step["returns"] = (**value).clone()
                }
                Reply::Pixels(frame) => {
                    let palette = scene
                        .tables
                        .entry("palette")
                        .or_insert_with(|| json!({}))
                        .as_object_mut()?;
                    describe_frame(
                        step["expect_pixels"].as_object_mut()?,
                        frame,
                        &spreads(frame, &others),
                        palette,
                    );
                }
                _ => {}
            }
            scene.steps.push(step);
        }
        if scene.plan().is_none() {
            // A crash or an exception out of turn needs no expectation, but every scene must have one.
            scene
                .steps
                .push(json!({ "get": { "of": "batch", "property": "tag" }, "returns": null }));
        }
        scene.prune();
        Some(scene)
    }
}

fn alternatives(varied: &[Vec<Reply>], index: usize) -> Vec<&Reply> {
    varied
        .iter()
        .filter_map(|replies| replies.get(index))
        .collect()
}

fn call_name(call: &Call) -> String {
    match call {
        Call::Get(get) => format!("get {}", get.property),
        other => wire_value(other)
            .as_object()
            .and_then(|call| call.keys().next().cloned())
            .unwrap_or_default(),
    }
}

/// For each pixel, how far the variations move it.
fn spreads(frame: &Image, others: &[&Reply]) -> Vec<u8> {
    let mut spreads = vec![0; frame.pixels().len()];
    for other in others {
        let Reply::Pixels(other) = other else {
            continue;
        };
        for (spread, (ours, theirs)) in spreads
            .iter_mut()
            .zip(frame.pixels().iter().zip(other.pixels()))
        {
            *spread = ours.distance(*theirs).max(*spread);
        }
    }
    spreads
}

/// How `actual` departs from `wanted`, in what `others` do not leave open.
fn disagreement(wanted: &Reply, actual: &Reply, others: &[&Reply]) -> Option<String> {
    match (wanted, actual) {
        (Reply::Pixels(wanted), Reply::Pixels(actual)) => {
            let mut pixels = wanted
                .pixels()
                .iter()
                .zip(actual.pixels())
                .zip(spreads(wanted, others));
            let differs = pixels.any(|((wanted, actual), spread)| {
                spread <= OPEN_SPREAD && wanted.distance(*actual) > NOISE
            });
            (differs || wanted.size() != actual.size()).then(|| "wrong pixels".to_owned())
        }
        _ if others.iter().any(|other| {
            *other != wanted && matches!(other, Reply::Value(_) | Reply::Error(_))
        }) =>
        {
            None
        }
        (Reply::Error(wanted), Reply::Error(actual)) => (wanted.kind != actual.kind)
            .then(|| format!("throws {} instead of {}", actual.kind, wanted.kind)),
        (Reply::Error(wanted), _) => Some(format!("does not throw {}", wanted.kind)),
        (_, Reply::Error(actual)) => Some(format!("throws {}", actual.kind)),
        (Reply::Value(wanted), Reply::Value(actual)) => (!values::compare("", wanted, actual)
            .is_empty())
        .then(|| "returns another value".to_owned()),
        (Reply::Done, _) => None,
        _ => Some("gives another kind of reply".to_owned()),
    }
}

/// Turns a placeholder check into pixel art of the frame, with the open pixels unchecked.
fn describe_frame(
    check: &mut Map<String, Value>,
    frame: &Image,
    spreads: &[u8],
    palette: &mut Map<String, Value>,
) {
    let mut key_of = |color: Color| {
        let written = color.name().map_or(json!(color), Value::from);
        let known = palette
            .iter()
            .find(|(_, value)| **value == written)
            .map(|(key, _)| key.clone());
        known.unwrap_or_else(|| {
            let mut keys = ['.']
                .into_iter()
                .chain('a'..='z')
                .chain('0'..='9')
                .chain('À'..)
                .map(String::from);
            let key = keys
                .find(|key| !palette.contains_key(key))
                .unwrap_or_default();
            palette.insert(key.clone(), written);
            key
        })
    };
    let cells = frame.pixels().iter().zip(spreads).map(|(color, spread)| {
        if *spread > OPEN_SPREAD {
            "?".to_owned()
        } else {
            key_of(*color)
        }
    });
    let cells: Vec<_> = cells.collect();
    let rows: String = cells
        .chunks(frame.size()[0] as usize)
        .map(|row| format!("    {}\n", row.concat()))
        .collect();
    check.shift_remove("color");
    let widest = spreads
        .iter()
        .copied()
        .filter(|spread| *spread <= OPEN_SPREAD)
        .max()
        .unwrap_or(0);
    if widest > 0 {
        check.insert("tolerance".into(), json!(widest + 1));
    }
    check.insert("art".into(), json!(rows + "  "));
}
