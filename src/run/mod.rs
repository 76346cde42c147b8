//! Choosing cases, running them on workers, and holding the results to a gate.

mod differences;
mod gate;
mod harness;
mod lane;
mod merge;
#[cfg(test)]
mod properties;
mod results;
mod runner;
mod selection;
mod self_check;
mod session;
pub(crate) mod transcript;
mod workers;

pub use crate::judge::Status;
pub(crate) use differences::{Difference, Gap, KnownDefect};
pub use gate::{Baseline, Breach, BreachKind, Gate, OtherBackend, Update, UpdateError};
pub(crate) use results::{BadExit, Incomplete};
pub use results::{CaseResult, Results};
pub use runner::{RunError, Runner};
pub(crate) use selection::Glob;
pub use selection::{NothingSelected, Selection, Shard};
pub(crate) use {merge::MergeError, self_check::self_check_suite, session::Event};
