//! Entries that name no case: which are stale, and which new cases have taken their place.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use super::baseline::{Baseline, Entry};
use super::record::Record;
use crate::run::{CaseResult, Results};
use crate::scene::{Root, Suite, split_id};

/// Of the entries that failed in the same way, this many are compared with a new case.
const MOST_CANDIDATES: usize = 256;

type Named<'a> = (&'a str, &'a Entry);

pub struct Orphans<'a> {
    baseline: &'a Baseline,
    /// Those that this run would have selected, if their cases existed.
    pub stale: Vec<Named<'a>>,
    /// Those of format 1 that may be another suite's. An update keeps them, even if they look stale.
    pub foreign: BTreeSet<&'a str>,
    /// All of them, by cause and then by the end of the id, which moving a scene leaves alone.
    by_cause: BTreeMap<(String, &'a str), Vec<Named<'a>>>,
}

fn split(id: &str) -> (&str, &str) {
    let (scene, labels) = split_id(id);
    (scene, labels.unwrap_or_default())
}

fn without_folders(id: &str) -> &str {
    &id[split(id).0.rfind('/').map_or(0, |slash| slash + 1)..]
}

impl<'a> Orphans<'a> {
    pub fn find(baseline: &'a Baseline, suite: &Suite, results: &Results) -> Self {
        let mut orphans = Self {
            baseline,
            stale: Vec::new(),
            foreign: BTreeSet::new(),
            by_cause: BTreeMap::new(),
        };
        let names = LazyLock::new(|| baseline.seen.names(suite, &baseline.folder()));
        let builtin = LazyLock::new(|| Suite::builtin().unwrap_or_default());
        // Format 1 does not say which suite an entry is from. One that shares no scene with this is another.
        let shares_a_scene = LazyLock::new(|| {
            baseline
                .entries
                .keys()
                .any(|id| suite.scene(split(id).0).is_some())
        });
        for (id, entry) in baseline
            .entries
            .iter()
            .filter(|(id, _)| suite.case(id).is_none())
        {
            let key = (entry.record.cause(), without_folders(id));
            orphans.by_cause.entry(key).or_default().push((id, entry));

            let holders = suite.scopes.iter().filter(|scope| scope.part.holds(id));
            let roots: Vec<&Root> = holders.map(|scope| &scope.root).collect();
            let mut claimants = baseline.seen.suites_of(id).peekable();
            let is_ours = if claimants.peek().is_some() {
                claimants.all(|name| {
                    roots
                        .iter()
                        .any(|root| names.get(root).is_some_and(|ours| ours == name))
                })
            } else if baseline.is_outdated && (!*shares_a_scene || builtin.case(id).is_some()) {
                orphans.foreign.insert(id);
                !roots.is_empty() && builtin.case(id).is_none()
            } else {
                !roots.is_empty()
            };
            if is_ours && results.selection.would_choose(suite, id) {
                orphans.stale.push((id, entry));
            }
        }
        orphans
    }

    /// The entry that `case` most likely had before a parameter was added or its scene was renamed.
    pub fn forerunner(&self, case: &CaseResult) -> Option<Named<'a>> {
        let cause = Record::of(&case.outcome, None).cause();
        let (scene, labels) = split(&case.id);
        let entries = &self.baseline.entries;
        let variants = entries.range(format!("{scene}@")..format!("{scene}A"));
        let siblings = entries.get_key_value(scene).into_iter().chain(variants);
        let siblings = siblings.map(|(id, entry)| (id.as_str(), entry));
        let moved = self
            .by_cause
            .get(&(cause.clone(), without_folders(&case.id)));
        let renamed = self
            .by_cause
            .range((cause.clone(), "")..)
            .take_while(|(key, _)| key.0 == cause);
        let elsewhere = moved
            .into_iter()
            .chain(renamed.map(|(_, named)| named))
            .flatten()
            .copied();

        let describes = |entry: &Entry| entry.record.describes(&case.outcome, case.outline);
        let likeness = |&(id, entry): &Named| {
            let (its_scene, its_labels) = split(id);
            let shared = its_labels
                .split(',')
                .filter(|label| labels.split(',').any(|ours| ours == *label));
            let spelling = (strsim::jaro(scene, its_scene) * 1000.0) as u32;
            (
                its_scene == scene,
                shared.count(),
                describes(entry),
                spelling,
            )
        };
        let siblings = siblings
            .filter(|(_, entry)| entry.record.cause() == cause)
            .take(MOST_CANDIDATES);
        let elsewhere = elsewhere
            .take(MOST_CANDIDATES)
            .filter(|(_, entry)| describes(entry));
        siblings.chain(elsewhere).max_by_key(likeness)
    }
}
