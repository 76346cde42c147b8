//! Random call sequences, run on a backend and on the reference.
//!
//! `generate` writes a random scene with no expectations. `scope` cuts it where the contracts stop
//! saying what happens, and `oracle` compares the replies, apart from what the variations leave open.
//! A difference is shrunk, given the reference's replies as expectations, and kept only if the scene
//! then passes on the reference and fails alone on a fresh backend.

mod draft;
mod generate;
mod hunter;
mod oracle;
mod scope;
mod shrink;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::thread;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

pub(super) use self::draft::inline;
use self::hunter::Hunter;
pub(super) use self::oracle::OPEN_SPREAD;
use crate::backend::{Launcher, StartError};
use crate::scene::Authority;

/// Each hang costs a whole timeout, so a run stops at this many.
pub const MOST_HANGS: usize = 3;

/// How to fuzz. The same settings give the same findings, unless the run is cut off.
#[derive(Clone, Debug)]
pub struct Fuzzer {
    /// Chooses the cases.
    pub seed: u64,
    /// How many to run.
    pub cases: usize,
    /// Stops sooner, after this long.
    pub time: Option<Duration>,
    /// Stops sooner, once this many cases have drawn differently. Each has to be shrunk to be grouped.
    pub most_wrong_frames: usize,
    /// Stops at once when this is set. What the backend does afterwards is ignored.
    pub stop: Arc<AtomicBool>,
    /// The authorities that the backend is held to; none means all.
    pub authorities: Vec<Authority>,
    /// Judges nothing that may rest on decompiled XNA alone.
    pub clean_room: bool,
    /// How many backends run at once.
    pub jobs: NonZeroUsize,
}

/// What fuzzing found.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FuzzReport {
    /// How many cases ran.
    pub cases: usize,
    /// How many of them the backend ended early with `unsupported`.
    pub cut_short: usize,
    /// Whether any case agreed as far as a frame with something drawn, or a call on the pool.
    pub has_compared: bool,
    /// Whether the run stopped at [`MOST_HANGS`].
    pub kept_hanging: bool,
    /// One for each group of like differences, in the order found.
    pub findings: Vec<FuzzFinding>,
    /// How a backend ended badly after its last case, and its log.
    pub bad_ending: Option<(String, String)>,
    /// Why the run could not go on. What it had found by then still holds.
    pub failed_start: Option<StartError>,
}

/// A group of like differences.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FuzzFinding {
    /// The first case that showed it.
    pub case: usize,
    /// How many cases showed it.
    pub count: usize,
    /// What differs.
    pub summary: String,
    /// A small scene, unless the difference does not show alone on a fresh backend.
    pub scene: Option<String>,
    /// How many steps that scene has.
    pub steps: usize,
}

/// What the workers have seen, by case.
#[derive(Default)]
struct Tally {
    ran: BTreeSet<usize>,
    /// Each differing case's group, and its finding if it was shrunk.
    differences: BTreeMap<usize, (String, Option<FuzzFinding>)>,
    wrong_frames: BTreeSet<usize>,
    hangs: BTreeSet<usize>,
    cut_short: BTreeSet<usize>,
    has_compared: bool,
    bad_ending: Option<(String, String)>,
    failed_start: Option<StartError>,
}

impl Fuzzer {
    /// Fuzzes the launcher's backend, telling `progress` how many of how many cases have been started.
    pub fn run(
        &self,
        launcher: &dyn Launcher,
        progress: &(dyn Fn(usize, usize) + Sync),
    ) -> FuzzReport {
        let (started, next) = (Instant::now(), AtomicUsize::new(0));
        let tally = Mutex::new(Tally::default());
        let take_case = || {
            let is_over = self.is_stopped()
                || self.time.is_some_and(|time| started.elapsed() >= time)
                || self.has_had_enough(&tally.lock());
            let case = next
                .try_update(Relaxed, Relaxed, |case| {
                    (!is_over && case < self.cases).then_some(case + 1)
                })
                .ok()?;
            progress(case, self.cases);
            Some(case)
        };
        let fail = |error| {
            if !self.is_stopped() {
                tally.lock().failed_start.get_or_insert(error);
            }
        };
        let work = || {
            let hunted = Hunter::new(self, launcher, &tally).and_then(|mut hunter| {
                std::iter::from_fn(take_case).try_for_each(|case| hunter.hunt(case))?;
                hunter.retire_backend();
                Ok(())
            });
            hunted.unwrap_or_else(fail);
        };
        thread::scope(|scope| {
            let workers: Vec<_> = (0..self.jobs.get()).map(|_| scope.spawn(work)).collect();
            for worker in workers {
                (worker.join()).unwrap_or_else(|_| fail(StartError("the backend panicked".into())));
            }
        });
        self.report(tally.into_inner())
    }

    fn is_stopped(&self) -> bool {
        self.stop.load(SeqCst)
    }

    fn has_had_enough(&self, tally: &Tally) -> bool {
        tally.wrong_frames.len() >= self.most_wrong_frames
            || tally.hangs.len() >= MOST_HANGS
            || tally.failed_start.is_some()
    }

    fn report(&self, tally: Tally) -> FuzzReport {
        // Workers may have gone a little past the case that ended the run, by an amount that varies.
        let end_at = |cases: &BTreeSet<usize>, most: usize| {
            let last = cases.iter().nth(most.saturating_sub(1));
            last.map_or(usize::MAX, |last| last + 1)
        };
        let end = end_at(&tally.wrong_frames, self.most_wrong_frames)
            .min(end_at(&tally.hangs, MOST_HANGS));
        let mut groups: BTreeMap<&str, FuzzFinding> = BTreeMap::new();
        for (_, (group, finding)) in tally.differences.range(..end) {
            match (groups.get_mut(group.as_str()), finding) {
                (Some(first), _) => first.count += 1,
                (None, Some(finding)) => drop(groups.insert(group, finding.clone())),
                (None, None) => {}
            }
        }
        let mut findings: Vec<_> = groups.into_values().collect();
        findings.sort_by_key(|finding| finding.case);
        FuzzReport {
            cases: tally.ran.range(..end).count(),
            cut_short: tally.cut_short.range(..end).count(),
            has_compared: tally.has_compared,
            kept_hanging: tally.hangs.range(..end).count() >= MOST_HANGS,
            findings,
            bad_ending: tally.bad_ending,
            failed_start: tally.failed_start,
        }
    }
}
