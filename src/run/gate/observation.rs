//! What was observed at a failing step, without what changes from one run or driver to the next.

use std::fmt;

use serde::Deserialize;

use crate::api::describe::{Inline, cut};
use crate::api::{Color, ErrorKind, Rect};
use crate::judge::{Failure, PixelMismatch, Problem};

const MOST_SAMPLES: usize = 6;
/// What was seen is cut to this many characters, and a digest stands for the rest.
const LONGEST_TEXT: usize = 240;
const WRONG_PIXELS: &str = "wrong pixels";
const NO_SUPPORT: &str = "no support";

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Observation {
    step: u32,
    /// The name of the step's call. Format 1 did not record it.
    #[serde(skip)]
    call: Option<String>,
    saw: String,
    /// How many pixels differ.
    count: Option<u64>,
    /// How many of those are so near the tolerance that they may come and go.
    marginal: Option<u64>,
    within: Option<Rect>,
    /// Some of them.
    #[serde(default)]
    such_as: Vec<Sample>,
}

/// A pixel's place and actual colour, written `x,y #rrggbbaa`.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "String")]
struct Sample {
    at: [i32; 2],
    color: Color,
}

impl Observation {
    pub fn of(failure: &Failure) -> Self {
        // Messages are left out: they hold addresses, and change with the locale and the version.
        let saw = match &failure.problem {
            Problem::UnexpectedError { actual } | Problem::WrongError { actual, .. } => {
                match actual.kind {
                    ErrorKind::Other if !actual.native.is_empty() => {
                        without_addresses(&actual.native)
                    }
                    kind => kind.to_string(),
                }
            }
            Problem::MissingError { .. } => "no exception".into(),
            Problem::WrongValue { differences } => {
                let parts = differences
                    .iter()
                    .map(|part| format!("{} = {}", part.path, Inline(&part.actual)));
                without_addresses(&parts.collect::<Vec<_>>().join(", "))
            }
            Problem::WrongPixels(_) => WRONG_PIXELS.into(),
            Problem::Unsupported { .. } => NO_SUPPORT.into(),
            Problem::Crash { .. } => "a crash".into(),
            Problem::Timeout => "no answer".into(),
        };
        let plain = Self {
            step: failure.step.number,
            call: failure
                .call
                .split(' ')
                .next()
                .filter(|name| !name.is_empty())
                .map(str::to_owned),
            saw,
            ..Self::default()
        }
        .shortened();
        let Problem::WrongPixels(mismatch) = &failure.problem else {
            return plain;
        };
        Self {
            count: Some(mismatch.differing),
            marginal: Some(mismatch.marginal).filter(|count| *count > 0),
            within: Some(mismatch.bounds),
            such_as: samples(mismatch),
            ..plain
        }
    }

    pub fn shortened(mut self) -> Self {
        if let Some(start) = cut(&self.saw, LONGEST_TEXT) {
            self.saw = format!("{start}... ({:08x})", crc32fast::hash(self.saw.as_bytes()));
        }
        self
    }

    /// The same observation, at the step where `failure` is.
    pub fn moved_to(&self, failure: &Failure) -> Self {
        let Self { step, call, .. } = Self::of(failure);
        Self {
            step,
            call,
            ..self.clone()
        }
    }

    /// What was seen, without the values.
    pub fn cause(&self) -> String {
        self.saw.split(" = ").next().unwrap_or_default().to_owned()
    }

    pub fn is_unsupported(&self) -> bool {
        self.saw == NO_SUPPORT
    }

    /// Only the parts that noise within the tolerance leaves alone, for comparing as text.
    pub fn without_noise(failure: &Failure) -> Self {
        let whole = Self::of(failure);
        match &failure.problem {
            Problem::WrongPixels(mismatch) if mismatch.marginal > 0 => Self {
                step: whole.step,
                saw: whole.saw,
                ..Self::default()
            },
            Problem::WrongPixels(mismatch) if mismatch.tolerance > 0 => Self {
                such_as: Vec::new(),
                ..whole
            },
            _ => whole,
        }
    }

    /// Whether this recorded observation describes `failure`, give or take driver noise.
    pub fn describes(&self, failure: &Failure, may_have_moved: bool) -> bool {
        let now = Self::of(failure);
        let is_same_step = (may_have_moved || self.step == now.step)
            && (self.call.is_none() || self.call == now.call);
        let Problem::WrongPixels(mismatch) = &failure.problem else {
            return is_same_step && self.text() == now.text();
        };
        let may_come_and_go = self.marginal.unwrap_or(0).saturating_add(mismatch.marginal);
        // Two drivers can each be a tolerance off, and a wrongly blended pixel rounds either way.
        let slack = mismatch.tolerance.saturating_mul(2).max(1);
        let is_still_there = |sample: &Sample| {
            let [x, y] = sample.at;
            let in_window = [
                x.saturating_sub(mismatch.window.x),
                y.saturating_sub(mismatch.window.y),
            ];
            mismatch
                .actual
                .get(in_window)
                .map_or(may_come_and_go > 0, |color| {
                    color.distance(sample.color) <= slack
                })
        };
        is_same_step
            && self.saw == now.saw
            && self
                .count
                .is_some_and(|count| count.abs_diff(mismatch.differing) <= may_come_and_go)
            && (self.within == now.within || may_come_and_go > 0)
            && self.such_as.iter().all(is_still_there)
    }
}

/// The first differing pixel of each colour, or a spread of those, and the last.
fn samples(mismatch: &PixelMismatch) -> Vec<Sample> {
    let all: Vec<_> = mismatch
        .differing_pixels()
        .map(|pixel| Sample {
            at: pixel.at,
            color: pixel.actual,
        })
        .collect();
    let mut seen = std::collections::BTreeSet::new();
    let firsts: Vec<_> = all
        .iter()
        .filter(|sample| seen.insert(sample.color))
        .collect();
    let stride = firsts.len().div_ceil(MOST_SAMPLES - 1).max(1);
    let mut samples: Vec<_> = firsts
        .into_iter()
        .step_by(stride)
        .chain(all.last())
        .copied()
        .collect();
    samples.dedup();
    samples
}

fn without_addresses(text: &str) -> String {
    let mut parts = text.split("0x");
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |text, part| {
        text + "0x" + part.trim_start_matches(|digit: char| digit.is_ascii_hexdigit())
    })
}

impl Observation {
    /// What was seen, as `wrong pixels, 4 (1 marginal) within [0, 0, 3, 2]; 0,0 #000000ff`.
    fn text(&self) -> String {
        let mut text = self.saw.clone();
        if let (Some(count), Some(within)) = (self.count, self.within) {
            let marginal = self
                .marginal
                .map_or(String::new(), |count| format!(" ({count} marginal)"));
            text += &format!(", {count}{marginal} within {within}");
        }
        text.extend(
            self.such_as
                .iter()
                .map(|Sample { at: [x, y], color }| format!("; {x},{y} {}", color.hex())),
        );
        text
    }

    /// As a baseline has it: `step 3 end: no exception`.
    pub fn line(&self) -> String {
        let call = self
            .call
            .as_ref()
            .map_or(String::new(), |call| format!(" {call}"));
        format!("step {}{call}: {}", self.step, self.text())
    }

    /// Reads a [`Self::line`].
    pub fn parse(line: &str) -> Option<Self> {
        let (place, text) = line.strip_prefix("step ")?.split_once(": ")?;
        let mut words = place.split(' ');
        let plain = Self {
            saw: text.to_owned(),
            ..Self::default()
        };
        Some(Self {
            step: words.next()?.parse().ok()?,
            call: words.next().map(str::to_owned),
            ..Self::parse_pixels(text).unwrap_or(plain)
        })
    }

    fn parse_pixels(text: &str) -> Option<Self> {
        let mut parts = text
            .strip_prefix(WRONG_PIXELS)?
            .strip_prefix(", ")?
            .split("; ");
        let (counts, within) = parts.next()?.split_once(" within ")?;
        let (count, marginal) = match counts.split_once(" (") {
            Some((count, marginal)) => (
                count,
                Some(marginal.strip_suffix(" marginal)")?.parse().ok()?),
            ),
            None => (counts, None),
        };
        Some(Self {
            saw: WRONG_PIXELS.to_owned(),
            count: Some(count.parse().ok()?),
            marginal,
            within: Some(serde_json::from_str(within).ok()?),
            such_as: parts
                .map(|part| part.to_owned().try_into().ok())
                .collect::<Option<_>>()?,
            ..Self::default()
        })
    }
}

/// As a snapshot has it.
impl fmt::Display for Observation {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "step {}: {}", self.step, self.text())
    }
}

impl TryFrom<String> for Sample {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let parse = || {
            let (at, color) = text.trim().split_once(' ')?;
            let (x, y) = at.split_once(',')?;
            Some(Self {
                at: [x.parse().ok()?, y.parse().ok()?],
                color: color.trim().parse().ok()?,
            })
        };
        parse().ok_or("expected a pixel such as \"3,1 #ff0000ff\"")
    }
}
