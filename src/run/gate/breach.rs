//! How results stand against a baseline.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

named_enums! {
    /// How results depart from a baseline.
    #[non_exhaustive]
    BreachKind {
        /// The baseline is another backend's.
        OtherBackend = "other backend",
        /// The run stopped early, or the backend ended badly.
        BrokenRun = "broken run",
        /// A case with no entry does not pass.
        NewFailure = "new failure",
        /// A case fails, but not as its entry says.
        ChangedFailure = "changed failure",
        /// A case is unsupported, and was not before.
        NewlyUnsupported = "newly unsupported",
        /// A case that the baseline has never seen does not pass.
        NewToSuite = "new to the suite",
        /// A case with an entry passes.
        SurprisePass = "surprise pass",
        /// The backend declares a capability that is listed as lacking.
        NewCapability = "new capability",
        /// An entry names no case.
        StaleEntry = "stale entry",
    }
}

impl BreachKind {
    /// Whether a breach of this kind has the id of a case that was run.
    pub(crate) fn is_of_a_case(self) -> bool {
        (Self::NewFailure..=Self::SurprisePass).contains(&self)
    }

    /// What to do now.
    pub(crate) fn action(self) -> &'static str {
        match self {
            Self::OtherBackend | Self::BrokenRun => "",
            Self::NewFailure => "Fix it, or record it as known with --update-baseline.",
            Self::ChangedFailure => {
                "It fails in a new way. Fix it, or record the change with --update-baseline. \
                 If it comes and goes, give its entry the value \"unstable\"."
            }
            Self::NewlyUnsupported => {
                "Make the backend support it, or record it with --update-baseline."
            }
            Self::NewToSuite => {
                "The baseline has never seen this case, so nothing has regressed. Fix it, or record it with --update-baseline."
            }
            Self::SurprisePass => {
                "It passes now. Keep it so: remove its entry with --prune-baseline."
            }
            Self::NewCapability => {
                "The backend has it now. Keep it so: remove its line with --prune-baseline."
            }
            Self::StaleEntry => {
                "No case has this id. Correct it, or remove its entry with --update-baseline, in a run without --shard."
            }
        }
    }
}

/// One departure from a baseline.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Breach {
    /// The case, the entry that names none, or the capability or backend.
    pub id: String,
    /// How it departs.
    pub kind: BreachKind,
    /// The reason of its entry, or of its forerunner's.
    pub reason: Option<String>,
    /// The entry that a case seems to have had, before it was renamed or given a parameter.
    pub forerunner: Option<String>,
    /// The entry's file and line, if there is an entry.
    pub place: Option<(String, u32)>,
    /// What the entry says, and what happened instead, as lines of text.
    pub contrast: String,
}

impl Breach {
    pub(crate) fn new(id: &str, kind: BreachKind) -> Self {
        Self {
            id: id.to_owned(),
            kind,
            reason: None,
            forerunner: None,
            place: None,
            contrast: String::new(),
        }
    }

    /// What was expected, and what to do now.
    pub fn advice(&self) -> String {
        format!("{}{}", self.contrast, self.kind.action())
    }
}

/// Results held to a baseline. Tentative cases take no part, unless they are all that was selected.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Gate {
    /// A digest of the baseline. A run that updated it has none, since each shard sees another.
    pub(crate) baseline: Option<String>,
    /// The driver that the baseline was made on, if this run's is another.
    pub recorded_driver: Option<String>,
    /// The departures, in order of id.
    pub breaches: Vec<Breach>,
    /// The cases that do as recorded, each with its reason if it has one.
    pub known: BTreeMap<String, Option<String>>,
    /// Those of them that are recorded as unstable, and so may do anything.
    pub unstable: BTreeSet<String>,
}

impl Gate {
    /// Whether nothing departs from the baseline.
    pub fn holds(&self) -> bool {
        self.breaches.is_empty()
    }

    /// Takes in the gate of another shard.
    pub(crate) fn extend(&mut self, other: Self) {
        self.breaches.extend(other.breaches);
        self.known.extend(other.known);
        self.unstable.extend(other.unstable);
        self.sort();
    }

    pub(super) fn sort(&mut self) {
        self.breaches
            .sort_by(|a, b| (&a.id, a.kind).cmp(&(&b.id, b.kind)));
        self.breaches
            .dedup_by(|a, b| (&a.id, a.kind) == (&b.id, b.kind));
    }
}
