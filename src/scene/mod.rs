//! From TOML files to cases: a script of calls for the backend, and expectations for the judge.
//!
//! `discover` finds the files, `syntax` reads each once for every combination of its parameters, and
//! `lower` turns what was read into a `Plan`. Every invalid file is reported before anything runs.

mod authority;
mod case;
mod contract;
mod diagnostic;
mod discover;
mod limits;
mod lower;
mod naming;
mod paths;
mod plan;
mod scope;
mod source;
mod suite;
mod syntax;

pub use authority::Authority;
pub use case::Case;
pub use diagnostic::{Diagnostic, LoadError};
pub use suite::Suite;
pub(crate) use {
    contract::{Catalog, Contract, Freedom},
    diagnostic::Flaw,
    limits::FILE_BYTES,
    lower::BASELINE_KEY,
    paths::path_text,
    plan::*,
    scope::{Part, Root, area_of, split_id},
    source::{Location, Source, write_builtin_suite},
    syntax::schema,
};
