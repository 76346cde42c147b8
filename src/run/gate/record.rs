//! How a case is known to fail: the value on its line of a baseline.

use std::fmt;

use toml::Value;

use super::observation::Observation;
use crate::judge::{Outcome, Status};
use crate::scene::{Case, Expectation};

const UNSTABLE: &str = "unstable";

#[derive(Clone, Debug, PartialEq)]
pub enum Record {
    /// It may do anything.
    Unstable,
    Fails {
        observations: Vec<Observation>,
        /// The case's [`outline`] when they were made.
        outline: Option<u16>,
    },
}

/// A digest of which call each step of a case makes and what it checks.
///
/// While it holds, a failure must stay at its step. Once the scene is edited, steps have other numbers.
pub fn outline(case: &Case) -> Option<u16> {
    let plan = case.plan().ok()?;
    let mut digest = crc32fast::Hasher::new();
    let steps = plan.script.distinct().iter().zip(&plan.expected);
    for (call, expected) in steps.filter(|(_, expected)| expected.step.number > 0) {
        digest.update(&expected.step.number.to_le_bytes());
        digest.update(call.name().as_bytes());
        match &expected.expectation {
            Expectation::Success => {}
            Expectation::Throws(_) => digest.update(b"!"),
            Expectation::MayThrow(_) => digest.update(b"?"),
            Expectation::Value(value) => digest.update(value.value.to_string().as_bytes()),
            Expectation::Pixels(reading) => {
                for check in &reading.checks {
                    digest.update(format!("{}{}", check.step.number, check.rect).as_bytes());
                }
            }
        }
    }
    Some(digest.finalize() as u16)
}

impl Record {
    pub fn of(outcome: &Outcome, outline: Option<u16>) -> Self {
        if outcome.status == Status::Flaky || outcome.varies {
            return Self::Unstable;
        }
        Self::Fails {
            observations: outcome.failures.iter().map(Observation::of).collect(),
            outline,
        }
    }

    /// Whether it describes `outcome`, from a case that now has this outline.
    pub fn describes(&self, outcome: &Outcome, now: Option<u16>) -> bool {
        let Self::Fails {
            observations,
            outline,
        } = self
        else {
            return true;
        };
        let was_edited = outline.zip(now).is_some_and(|(then, now)| then != now);
        let mut pairs = observations.iter().zip(&outcome.failures);
        outcome.status != Status::Flaky
            && observations.len() == outcome.failures.len()
            && pairs.all(|(observation, failure)| observation.describes(failure, was_edited))
    }

    /// The same observations, at the steps where `outcome` has them now.
    pub fn moved_to(&self, outcome: &Outcome, outline: Option<u16>) -> Self {
        let Self::Fails { observations, .. } = self else {
            return Self::Unstable;
        };
        let pairs = observations.iter().zip(&outcome.failures);
        Self::Fails {
            observations: pairs
                .map(|(observation, failure)| observation.moved_to(failure))
                .collect(),
            outline,
        }
    }

    /// What went wrong first, without where or how much.
    pub fn cause(&self) -> String {
        match self {
            Self::Unstable => UNSTABLE.to_owned(),
            Self::Fails { observations, .. } => observations
                .first()
                .map(Observation::cause)
                .unwrap_or_default(),
        }
    }

    pub fn is_unsupported(&self) -> bool {
        matches!(self, Self::Fails { observations, .. } if observations.iter().all(Observation::is_unsupported))
    }

    /// One text for each observation. The outline follows the last, as ` ~9f3a`.
    pub fn value(&self) -> Value {
        let Self::Fails {
            observations,
            outline,
        } = self
        else {
            return UNSTABLE.into();
        };
        let mut texts: Vec<_> = observations.iter().map(Observation::line).collect();
        if let (Some(last), Some(outline)) = (texts.last_mut(), outline) {
            *last += &format!(" ~{outline:04x}");
        }
        match <[String; 1]>::try_from(texts) {
            Ok([text]) => text.into(),
            Err(texts) => texts.into(),
        }
    }

    pub fn parse(value: &Value) -> Option<Self> {
        let mut texts: Vec<&str> = match value {
            Value::String(text) if text.trim().eq_ignore_ascii_case(UNSTABLE) => {
                return Some(Self::Unstable);
            }
            Value::Array(items) => items.iter().map(Value::as_str).collect::<Option<_>>()?,
            other => vec![other.as_str()?],
        };
        let last = texts.last_mut()?;
        let tagged = last.rsplit_once(" ~").filter(|(_, tag)| tag.len() == 4);
        let tagged =
            tagged.and_then(|(text, tag)| Some((text, u16::from_str_radix(tag, 16).ok()?)));
        *last = tagged.map_or(*last, |(text, _)| text);
        Some(Self::Fails {
            observations: texts
                .into_iter()
                .map(Observation::parse)
                .collect::<Option<_>>()?,
            outline: tagged.map(|(_, outline)| outline),
        })
    }
}

/// A line for each observation.
impl fmt::Display for Record {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Unstable => writeln!(formatter, "  {UNSTABLE}"),
            Self::Fails { observations, .. } => (observations.iter())
                .try_for_each(|observation| writeln!(formatter, "  {}", observation.line())),
        }
    }
}
