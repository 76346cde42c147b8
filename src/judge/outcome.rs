//! How a case went, as data. Every report is a view of this.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::api::{Color, ErrorKind, Exception, Image, Rect};
use crate::scene::{Rule, StepRef};

named_enums! {
    /// A case's verdict. Only `pass` is a pass.
    #[non_exhaustive]
    Status {
        /// Every expectation held.
        Pass = "pass",
        /// An expectation did not hold.
        Fail = "fail",
        /// The backend cannot make one of the calls.
        Unsupported = "unsupported",
        /// It did not pass at first, and passed alone on a fresh backend.
        Flaky = "flaky",
        /// The backend died, or broke the protocol.
        Crash = "crash",
        /// The backend took too long.
        Timeout = "timeout",
    }
}

/// A verdict and its grounds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Outcome {
    /// The verdict.
    pub status: Status,
    /// What went wrong, in order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub failures: Vec<Failure>,
    /// Whether it went another way on another fresh backend, as when memory is read out of bounds.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub varies: bool,
}

impl Outcome {
    pub(crate) fn of(failures: Vec<Failure>) -> Self {
        let status = match failures.last().map(|failure| &failure.problem) {
            None => Status::Pass,
            Some(Problem::Crash { .. }) => Status::Crash,
            Some(Problem::Timeout) => Status::Timeout,
            Some(Problem::Unsupported { .. }) if failures.len() == 1 => Status::Unsupported,
            Some(_) => Status::Fail,
        };
        Self {
            status,
            failures,
            varies: false,
        }
    }
}

/// One thing that went wrong.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Failure {
    /// Where in the scene.
    pub step: StepRef,
    /// The call, as the backend received it.
    pub call: String,
    /// What went wrong.
    pub problem: Problem,
}

/// What went wrong.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Problem {
    /// The call threw, and should not have.
    UnexpectedError {
        /// What it threw.
        actual: Exception,
    },
    /// The call should have thrown.
    MissingError {
        /// Any of these would do.
        expected: Vec<ErrorKind>,
    },
    /// The call threw another kind.
    WrongError {
        /// Any of these would do.
        expected: Vec<ErrorKind>,
        /// What it threw.
        actual: Exception,
    },
    /// A value or state differs.
    WrongValue {
        /// Each part that differs.
        differences: Vec<ValueDifference>,
    },
    /// Pixels differ.
    WrongPixels(Box<PixelMismatch>),
    /// The backend cannot make the call.
    Unsupported {
        /// Why not.
        reason: String,
    },
    /// The backend died, or broke the protocol.
    Crash {
        /// How.
        message: String,
    },
    /// The call was not answered in time.
    Timeout,
}

/// One part of a value that differs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ValueDifference {
    /// Which part, such as `blend.color_source_blend`.
    pub path: String,
    /// What it should be.
    pub expected: Value,
    /// What it is.
    pub actual: Value,
}

/// How a frame differs from what a check expects.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PixelMismatch {
    /// What the check asked.
    pub rule: Rule,
    /// The difference that it allows in a channel.
    pub tolerance: u8,
    /// How many pixels it looks at.
    pub checked: u64,
    /// How many of them differ by more than the tolerance.
    pub differing: u64,
    /// How many of those are so close to the tolerance that driver noise could move them inside it.
    pub marginal: u64,
    /// The largest difference in any channel.
    pub largest_difference: u8,
    /// The smallest rectangle around the differing pixels, or the check's own if there are none.
    pub bounds: Rect,
    /// The part of the surface that the images below show.
    pub window: Rect,
    /// What should be there. Unchecked pixels repeat the actual ones.
    pub expected: Image,
    /// What is there.
    pub actual: Image,
    /// The indices of the pixels in the images that are unchecked.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unchecked: Vec<u32>,
    /// How many other patterns `any_of` allows. `expected` is the closest.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub alternatives: usize,
    /// The largest clusters of marked pixels, largest first. Marked pixels are those that differ,
    /// or under `at_least` those that match.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub clusters: Vec<Cluster>,
    /// All that the check looks at, if `window` is only a part of it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub overview: Option<Overview>,
}

fn is_zero(number: &usize) -> bool {
    *number == 0
}

/// Marked pixels that lie close together.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Cluster {
    /// The smallest rectangle around them.
    pub bounds: Rect,
    /// How many there are.
    pub count: u64,
    /// The start of the cluster, unless the mismatch's own window shows that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub crop: Option<Crop>,
}

/// A part of a frame, beside what the check compares it with.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Crop {
    /// Its place on the surface.
    pub window: Rect,
    /// The check's pattern. Unchecked pixels repeat the actual ones.
    pub expected: Image,
    /// What is there.
    pub actual: Image,
    /// The indices of the pixels in the images that are unchecked.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unchecked: Vec<u32>,
}

/// A check's whole rectangle, shrunk to a grid of cells.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Overview {
    /// The rectangle.
    pub rect: Rect,
    /// A cell's width and height in pixels. The last column and row may be cut short.
    pub cell: [i32; 2],
    /// One actual pixel from each cell.
    pub actual: Image,
    /// The indices of the cells that hold a marked pixel.
    pub marked: Vec<u32>,
}

/// A pixel that differs by more than the tolerance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DifferingPixel {
    /// Its place on the surface.
    pub at: [i32; 2],
    /// What should be there.
    pub expected: Color,
    /// What is there.
    pub actual: Color,
}

impl Rule {
    /// Whether a report should point at a checked pixel that is this far from the pattern.
    pub(crate) fn marks(self, distance: u8, tolerance: u8) -> bool {
        match self {
            Self::All => distance > tolerance,
            Self::AtLeast(_) => distance <= tolerance,
            Self::Differs => false,
        }
    }
}

impl PixelMismatch {
    /// How many pixels are marked, in the whole check.
    pub(crate) fn marked(&self) -> u64 {
        match self.rule {
            Rule::All | Rule::Differs => self.differing,
            Rule::AtLeast(_) => self.checked.saturating_sub(self.differing),
        }
    }

    /// The mismatch's own window and images.
    pub(crate) fn crop(&self) -> Crop {
        Crop {
            window: self.window,
            expected: self.expected.clone(),
            actual: self.actual.clone(),
            unchecked: self.unchecked.clone(),
        }
    }

    /// The differing pixels inside the window, row by row.
    pub fn differing_pixels(&self) -> impl Iterator<Item = DifferingPixel> {
        let colors = self.expected.pixels().iter().zip(self.actual.pixels());
        let pixels = self.window.points().zip(colors);
        let pixels = pixels.map(|(at, (expected, actual))| DifferingPixel {
            at,
            expected: *expected,
            actual: *actual,
        });
        pixels.filter(|pixel| pixel.expected.distance(pixel.actual) > self.tolerance)
    }
}
