//! A failure in words. The terminal, JUnit and annotations all say it this way.

use std::fmt;

use super::text::{indented, short};
use crate::api::describe::Inline;
use crate::api::{ErrorKind, Named};
use crate::judge::{Failure, PixelMismatch, Problem, Status};
use crate::run::{CaseResult, Results};
use crate::scene::Rule;

const LONGEST_CALL: usize = 400;
const LOG_LINES: usize = 12;

fn any_of(kinds: &[ErrorKind]) -> String {
    kinds
        .iter()
        .map(|kind| kind.name())
        .collect::<Vec<_>>()
        .join(" or ")
}

/// One line that sets expected against actual.
impl fmt::Display for Problem {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::UnexpectedError { actual } => {
                write!(formatter, "expected success, but it threw {actual}")
            }
            Self::MissingError { expected } => {
                write!(formatter, "expected {}, but it succeeded", any_of(expected))
            }
            Self::WrongError { expected, actual } => write!(
                formatter,
                "expected {}, but it threw {actual}",
                any_of(expected)
            ),
            Self::WrongValue { differences } => {
                let parts = differences.iter().map(|part| {
                    format!(
                        "expected {} to be {}, but it is {}",
                        part.path,
                        Inline(&part.expected),
                        Inline(&part.actual)
                    )
                });
                formatter.write_str(&parts.collect::<Vec<_>>().join("; "))
            }
            Self::WrongPixels(mismatch) => mismatch.fmt(formatter),
            Self::Unsupported { reason } => write!(formatter, "unsupported: {reason}"),
            Self::Crash { message } => formatter.write_str(message),
            Self::Timeout => formatter.write_str("no answer within the timeout"),
        }
    }
}

impl fmt::Display for PixelMismatch {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self {
            checked,
            differing,
            largest_difference,
            tolerance,
            bounds,
            ..
        } = self;
        match self.rule {
            Rule::All => write!(
                formatter,
                "{differing} of {checked} pixels differ, within {bounds}; largest difference {largest_difference}, tolerance {tolerance}"
            ),
            Rule::AtLeast(count) => write!(
                formatter,
                "expected at least {count} pixels to match, but {} do",
                checked.saturating_sub(*differing)
            ),
            Rule::Differs => write!(
                formatter,
                "expected a difference from the capture, but all {checked} pixels match it"
            ),
        }
    }
}

impl Failure {
    /// The step in the scene at `path`, and what went wrong there, as indented lines.
    pub(super) fn explain(&self, path: &str) -> String {
        let (line, number) = (self.step.line, self.step.number);
        let mut text = indented(
            "  ",
            &format!("{path}:{line}: step {number}: {:.LONGEST_CALL$}", self.call),
        );
        text += &indented("    ", &self.problem.to_string());
        if let Problem::WrongPixels(mismatch) = &self.problem {
            text += &indented("    ", &mismatch.picture());
        }
        text
    }
}

impl Results {
    /// Everything known about a case that did not pass, as indented lines with no control characters.
    pub fn explain(&self, case: &CaseResult) -> String {
        self.explain_first(case, usize::MAX)
    }

    /// The same, with only the first few of its failures and of each contract's links.
    pub(super) fn explain_first(&self, case: &CaseResult, most: usize) -> String {
        let mut text = indented("  ", &short(&case.title));
        for id in &case.contracts {
            let Some(contract) = self.contracts.get(id) else {
                text += &indented("  ", &format!("contract {id}"));
                continue;
            };
            text += &indented("  ", &format!("contract {id}: {}", contract.statement));
            let links = contract.links.iter().take(most);
            text.extend(
                links.map(|link| indented("    ", &format!("{}: {link}", contract.evidence))),
            );
        }
        if case.outcome.status == Status::Flaky && !case.outcome.failures.is_empty() {
            text += "  It passed alone on a fresh backend, so state probably leaks from an earlier case; try --isolate.\n";
        }
        if case.outcome.varies {
            text += "  Its result varies, even on a fresh backend. This is one of them.\n";
        }
        text.extend(
            case.outcome
                .failures
                .iter()
                .take(most)
                .map(|failure| failure.explain(&case.path)),
        );
        let log: Vec<_> = case.log.lines().collect();
        text += &indented(
            "  log | ",
            &log[log.len().saturating_sub(LOG_LINES)..].join("\n"),
        );
        text += &indented("  rerun: ", &self.rerun_command(case));
        text + &indented("  as C#: ", &self.repro_command(case).unwrap_or_default())
    }
}
