//! `list` and `contracts`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::error::CliError;
use super::scenes::SelectionArgs;
use super::{Scenes, output};
use crate::api::form;
use crate::report::text::{count, plain};
use crate::run::Glob;
use crate::scene::{Authority, Part};

#[derive(clap::Args)]
pub struct List {
    #[command(flatten)]
    scenes: Scenes,
    #[command(flatten)]
    selection: SelectionArgs,
    /// Add each case's contracts and title, after tabs.
    #[arg(long, short)]
    long: bool,
}

impl List {
    pub fn execute(self) -> Result<(), CliError> {
        let suite = self.scenes.load()?;
        let mut text = String::new();
        for case in self.selection.selection().choose(&suite)? {
            text += &plain(&case.id);
            if self.long {
                let contracts: Vec<_> = case.contracts.iter().map(|(id, _)| plain(id)).collect();
                text += &format!("\t{}\t{}", contracts.join(","), plain(&case.title));
            }
            text.push('\n');
        }
        output::print(&text)
    }
}

#[derive(clap::Args)]
pub struct Contracts {
    /// Ids of contracts, as globs, to show in full; or scenes, to show what they cite. By default, all.
    #[arg(value_name = "ID|PATH")]
    names: Vec<PathBuf>,
    /// Only contracts of this authority. May be repeated.
    #[arg(long = "authority", value_name = "A", value_delimiter = ',')]
    authorities: Vec<Authority>,
    /// Leave out what rests on decompiled XNA.
    #[arg(long)]
    clean_room: bool,
    /// Add each contract's statement, source, links and what is left unchecked.
    #[arg(long, short)]
    long: bool,
}

impl Contracts {
    pub fn execute(self) -> Result<(), CliError> {
        // A contract's id has a dot in it, as in `scissor.empty`, or is a glob. A scene's has a slash.
        let is_contract = |name: &PathBuf| {
            let text = name.to_string_lossy();
            !name.exists()
                && text.contains(['.', '*'])
                && !text.contains(['/', '@'])
                && !text.ends_with(".toml")
        };
        let (ids, paths): (Vec<_>, Vec<_>) = self.names.into_iter().partition(is_contract);
        let ids: Vec<String> = ids.iter().map(|id| id.to_string_lossy().into()).collect();
        let suite = Scenes { paths }.load_some()?;
        for authority in &self.authorities {
            authority
                .check(&suite.own_authorities)
                .map_err(CliError::Usage)?;
        }
        let mut citations: BTreeMap<&str, _> = suite
            .catalog
            .own()
            .map(|(id, contract)| (id, (contract, 0)))
            .collect();
        for (id, contract) in suite.cases.iter().flat_map(|case| &case.contracts) {
            if let Some(contract) = contract {
                citations.entry(id).or_insert((contract, 0)).1 += 1;
            }
        }
        let globs = Glob::all(&ids);
        if let Some(glob) = (globs.iter()).find(|glob| !citations.keys().any(|id| glob.matches(id)))
        {
            let known = citations.keys().copied();
            return Err(CliError::Usage(form::unknown("contract", glob.0, known)));
        }
        citations.retain(|id, _| globs.is_empty() || globs.iter().any(|glob| glob.matches(id)));
        // Of a part of a suite, it is not known which contracts have no scene.
        let is_whole = suite.scopes.iter().any(|scope| scope.part == Part::whole());
        citations.retain(|_, (contract, cases)| {
            (is_whole || *cases > 0)
                && (self.authorities.is_empty() || self.authorities.contains(&contract.authority))
                && (!self.clean_room || contract.is_clean_room())
        });

        if citations.is_empty() {
            return Err(CliError::Usage("no contract is selected".into()));
        }

        let mut text = String::new();
        for (id, (contract, cases)) in &citations {
            let coverage = match (cases, &contract.no_scene) {
                (0, Some(reason)) => format!("no scene: {}", plain(reason)),
                (0, None) => "NO SCENE".to_owned(),
                (cases, _) => {
                    count(*cases, "case")
                        + if contract.tentative {
                            ", tentative"
                        } else {
                            ""
                        }
                }
            };
            text += &format!(
                "{:28} {:8} {:11} {coverage}\n",
                plain(id),
                contract.authority,
                contract.evidence
            );
            let notes = [
                ("", Some(&contract.statement)),
                ("source: ", Some(&contract.source)),
                ("differs: ", contract.differs.as_ref()),
                ("unchecked: ", contract.unchecked.as_ref()),
            ];
            let links = contract.links.iter().map(|link| ("link: ", Some(link)));
            for (label, note) in notes
                .into_iter()
                .chain(links)
                .filter(|_| self.long || !ids.is_empty())
            {
                text.extend(note.map(|note| format!("    {label}{}\n", plain(note))));
            }
        }
        let cited = citations.values().filter(|(_, cases)| *cases > 0).count();
        let excused = citations
            .values()
            .filter(|(contract, cases)| *cases == 0 && contract.no_scene.is_some())
            .count();
        let bare = citations.len() - cited - excused;
        let total = count(citations.len(), "contract");
        output::print(&format!(
            "{text}\n{total}: {cited} with scenes, {excused} with a reason for none, {bare} with neither\n"
        ))
    }
}
