//! The results of a run: what `--json` writes and every report reads.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::gate::outline;
use super::{Difference, Gap, Gate, Selection, Shard};
use crate::api::BackendInfo;
use crate::api::describe::cut;
use crate::judge::{Outcome, Status};
use crate::scene::{Authority, Case, Contract, Suite, area_of, split_id};

/// Reports repeat a title for each of a scene's cases, so they keep only this many characters of it.
const LONGEST_TITLE: usize = 1000;

/// The results of one backend. They hold no times, so equal runs give equal files.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Results {
    /// The version of this format.
    pub(crate) format: u32,
    /// The version of spritespec that ran the cases.
    pub tool_version: String,
    /// A digest of the scenes that were loaded.
    pub suite_version: String,
    /// A digest of the cases that were selected, over all shards, and of how each counts.
    #[serde(default)]
    pub(crate) selection_version: String,
    /// What was tested.
    pub backend: BackendInfo,
    /// Whether the run was made from Rust, so that no command repeats it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) in_library: bool,
    /// The paths and ids on the command line.
    #[serde(default)]
    pub(crate) paths: Vec<String>,
    /// What was chosen from them.
    #[serde(default)]
    pub(crate) selection: Selection,
    /// The other command-line arguments that can change a verdict.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) run_arguments: Vec<String>,
    /// The command-line arguments that choose this backend again.
    #[serde(default)]
    pub(crate) backend_arguments: Vec<String>,
    /// The part that was run, if not the whole.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    /// Whether every selected case is tentative, so that those decide the status.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) tentative_gates: bool,
    /// Why the run stopped early, if it did. The cases that it did not reach are absent.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) incomplete: Option<Incomplete>,
    /// How a backend failed after its last case, if one did.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) bad_exit: Option<BadExit>,
    /// The causes of the failures, the most harmful first.
    #[serde(default)]
    pub(crate) differences: Vec<Difference>,
    /// What the unsupported cases wait for, the most wanted first.
    #[serde(default)]
    pub(crate) gaps: Vec<Gap>,
    /// How the cases stand against the run's baseline, if it had one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub gate: Option<Gate>,
    /// One for each case, in order of id.
    pub results: Vec<CaseResult>,
    /// The contracts that the cases cite.
    pub(crate) contracts: BTreeMap<String, Arc<Contract>>,
    /// The text of each scene that has a case that did not pass, by path.
    pub(crate) scenes: BTreeMap<String, Arc<str>>,
}

/// How one case went.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CaseResult {
    /// The case's id.
    pub id: String,
    /// The verdict and its grounds.
    #[serde(flatten)]
    pub(crate) outcome: Outcome,
    /// The ids of the contracts that it cites.
    pub contracts: Vec<String>,
    /// Whether it cites a tentative contract.
    pub tentative: bool,
    /// Who owes it.
    pub authority: Option<Authority>,
    /// What the scene shows.
    pub title: Arc<str>,
    /// The scene's file.
    pub path: String,
    /// Whether that file is embedded in the binary.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) builtin: bool,
    /// The tail of the backend's log, if the case did not pass.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub log: String,
    /// A digest of the steps of a case that did not pass, by which a baseline knows an edited scene.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) outline: Option<u16>,
}

impl CaseResult {
    pub(super) fn new(case: &Case, outcome: Outcome, log: String) -> Self {
        Self {
            id: case.id.clone(),
            outline: (outcome.status != Status::Pass)
                .then(|| outline(case))
                .flatten(),
            outcome,
            contracts: case.contracts.iter().map(|(id, _)| id.clone()).collect(),
            tentative: case.is_tentative(),
            authority: Some(case.authority()),
            title: cut(&case.title, LONGEST_TITLE)
                .map_or_else(|| Arc::clone(&case.title), Arc::from),
            path: case.source.path(),
            builtin: case.source.is_builtin(),
            log,
        }
    }

    /// Its verdict.
    pub fn status(&self) -> Status {
        self.outcome.status
    }

    /// Whether the case passed.
    pub fn passed(&self) -> bool {
        self.outcome.status == Status::Pass
    }

    /// The first folder of its id, or nothing for a scene at the root.
    pub fn area(&self) -> &str {
        area_of(&self.id)
    }

    pub(crate) fn scene(&self) -> &str {
        split_id(&self.id).0
    }
}

named_enums! {
    /// Why a run ended before every case had its verdict.
    #[non_exhaustive]
    Incomplete {
        /// The user stopped it.
        Interrupted = "interrupted",
        /// As many cases had failed as were allowed to.
        MaxFailures = "max_failures",
        /// The backend hangs on the plainest calls.
        Hangs = "hangs",
    }
}

/// A backend that answered every call, and then ended with an error.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct BadExit {
    /// How it ended.
    pub message: String,
    /// The tail of its log.
    pub log: String,
}

impl Results {
    /// The format that this build writes.
    pub(crate) const FORMAT: u32 = 1;

    /// No results yet, for a run that has selected `all_shards` of `suite`.
    pub(super) fn new(
        suite: &Suite,
        selection: &Selection,
        all_shards: &[&Case],
        backend: BackendInfo,
    ) -> Self {
        let mut digest = crc32fast::Hasher::new();
        for case in all_shards {
            digest.update(case.id.as_bytes());
            digest.update(case.authority().name().as_bytes());
            digest.update(&[u8::from(case.is_tentative())]);
        }
        Self {
            format: Self::FORMAT,
            tool_version: env!("CARGO_PKG_VERSION").to_owned(),
            suite_version: suite.version(),
            selection_version: format!("{:08x}", digest.finalize()),
            backend,
            in_library: true,
            paths: Vec::new(),
            selection: selection.clone(),
            run_arguments: Vec::new(),
            backend_arguments: Vec::new(),
            shard: selection.shard,
            tentative_gates: false,
            incomplete: None,
            bad_exit: None,
            differences: Vec::new(),
            gaps: Vec::new(),
            gate: None,
            results: Vec::new(),
            contracts: BTreeMap::new(),
            scenes: BTreeMap::new(),
        }
    }

    pub(super) fn add(&mut self, case: &Case, result: CaseResult) {
        for (id, contract) in &case.contracts {
            if let Some(contract) = contract
                .as_ref()
                .filter(|_| !self.contracts.contains_key(id))
            {
                self.contracts.insert(id.clone(), Arc::clone(contract));
            }
        }
        if !result.passed() {
            self.scenes
                .insert(result.path.clone(), Arc::clone(case.source.text()));
        }
        self.results.push(result);
    }

    /// Whether this case counts. Tentative ones do only if nothing else was selected.
    pub fn gates(&self, case: &CaseResult) -> bool {
        self.tentative_gates || !case.tentative
    }

    /// Whether the run went to its end, and every case that counts passed.
    pub fn passed(&self) -> bool {
        self.no_verdict().is_none()
            && self
                .results
                .iter()
                .all(|case| case.passed() || !self.gates(case))
    }

    /// Whether the gate holds: everything passed, or did what the run's baseline says.
    pub fn holds(&self) -> bool {
        self.gate
            .as_ref()
            .map_or_else(|| self.passed(), Gate::holds)
    }

    /// Why these results can neither pass a gate nor update a baseline, whatever their cases did.
    pub(crate) fn no_verdict(&self) -> Option<String> {
        let stopped = self.incomplete.map(|why| {
            let why = match why {
                Incomplete::Interrupted => "it was interrupted, and its failures may not have been confirmed",
                Incomplete::MaxFailures => "it stopped at --max-failures",
                Incomplete::Hangs => {
                    "it stopped early, because the backend timed out on case after case, and then on drawing one sprite. \
                     Check that the adapter flushes each reply, try `spritespec check-adapter`, or raise --timeout"
                }
            };
            format!("the run is incomplete: {why}")
        });
        stopped.or_else(|| Some(self.bad_exit.as_ref()?.message.clone()))
    }

    /// The result of the case with this id.
    pub fn case(&self, id: &str) -> Option<&CaseResult> {
        let found = self
            .results
            .binary_search_by(|case| case.id.as_str().cmp(id));
        self.results.get(found.ok()?)
    }
}
