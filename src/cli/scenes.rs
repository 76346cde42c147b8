//! The arguments that choose cases.

use std::path::PathBuf;

use super::error::CliError;
use super::output;
use crate::audit::undefined;
use crate::report::text::indented;
use crate::run::{Selection, Shard};
use crate::scene::{Authority, Case, Suite};

/// These paths with their globs expanded, which Windows' shells leave to the program.
pub fn expanded(paths: &[PathBuf]) -> Vec<PathBuf> {
    let expand = |path: &PathBuf| {
        let pattern = path
            .to_str()
            .filter(|text| text.contains(['*', '?']) && !path.exists());
        let found = pattern.and_then(|pattern| {
            glob::glob(pattern)
                .ok()?
                .collect::<Result<Vec<_>, _>>()
                .ok()
        });
        found
            .filter(|found| !found.is_empty())
            .unwrap_or_else(|| vec![path.clone()])
    };
    paths.iter().flat_map(expand).collect()
}

/// Warns, once for each scene on disk, of a verdict that would depend on luck.
pub fn warn_of_undefined_reads(cases: &[&Case]) {
    let mut on_disk = cases.to_vec();
    on_disk.retain(|case| !case.source.is_builtin());
    for warning in undefined::warnings(&on_disk) {
        output::complain(&indented("warning: ", &warning));
    }
}

#[derive(clap::Args)]
pub struct Scenes {
    /// Scene files or folders, or ids of cases, scenes or areas. By default the built-in suite, whose id is `builtin`.
    #[arg(value_name = "PATH|ID")]
    pub paths: Vec<PathBuf>,
}

impl Scenes {
    pub fn load(&self) -> Result<Suite, CliError> {
        let suite = Suite::named(&expanded(&self.paths))?;
        output::complain(&indented("note: ", &suite.notes.join("\n")));
        Ok(suite)
    }

    /// Loads them for a command that takes all their cases. Each path must hold one.
    pub fn load_some(&self) -> Result<Suite, CliError> {
        self.load_selected(&SelectionArgs::default())
    }

    /// Loads only the selected cases.
    pub fn load_selected(&self, selection: &SelectionArgs) -> Result<Suite, CliError> {
        let suite = self.load()?;
        let cases = selection
            .selection()
            .choose(&suite)?
            .into_iter()
            .cloned()
            .collect();
        Ok(Suite { cases, ..suite })
    }
}

#[derive(Default, clap::Args)]
pub struct SelectionArgs {
    /// Only cases whose id, scene or folder matches this glob. May be repeated.
    #[arg(long = "filter", value_name = "GLOB")]
    filters: Vec<String>,
    /// Only cases that cite a contract whose id matches this glob. May be repeated.
    #[arg(long = "contract", value_name = "GLOB")]
    contracts: Vec<String>,
    /// Only cases owed under this authority: xna, cna, batcher, pool or a suite's own. May be repeated.
    #[arg(long = "authority", value_name = "A", value_delimiter = ',')]
    authorities: Vec<Authority>,
    /// Leave out what rests on decompiled XNA.
    #[arg(long)]
    clean_room: bool,
    /// Only the Ith of N equal parts, counted from 1.
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
}

impl SelectionArgs {
    pub fn selection(&self) -> Selection {
        Selection {
            filters: self.filters.clone(),
            contracts: self.contracts.clone(),
            authorities: self.authorities.clone(),
            clean_room: self.clean_room,
            ids: None,
            shard: self.shard,
        }
    }
}
