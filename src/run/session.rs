//! Getting each case's verdict with few fresh backends.
//!
//! A case's verdict is what it does alone, but starting a backend costs as much as dozens of cases.
//! So all cases first share warm backends, and only what is unexpected is confirmed:
//!
//! 1. The suspects run again on a few fresh backends. Each starts with an example of one cause, and
//!    goes on in reverse order, so that no case follows one that it followed before. It ends with its
//!    example again, which shows whether a failure can hide those after it.
//! 2. A suspect whose two results disagree runs alone. If its first or second result proves false,
//!    state leaks, and every other result of that kind is checked too. If it has failed in more than one
//!    way, it runs alone twice, to tell a leak from a failure that varies.
//! 3. The passing cases run once more in order, with no failure among them, if a leak has shown or if
//!    they are few. One that fails there is run alone, and is flaky if it then passes.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::mem::{Discriminant, discriminant};
use std::ops::ControlFlow;
use std::sync::Arc;

use super::gate::{Baseline, Record};
use super::lane::{Attempt, Company, Lane};
use super::workers::{Brake, Harvest, Pool};
use super::{BadExit, CaseResult, Results, RunError};
use crate::judge::{Failure, Outcome, Problem, Status};
use crate::scene::Case;

/// How many fresh backends the suspects are spread over.
const CONFIRMING_LANES: usize = 12;
/// Running this many passing cases again costs about as much as starting those backends.
const FEW_PASSES: usize = 500;

/// How a run is going.
pub(crate) enum Event<'a> {
    /// So many cases of a round are done.
    Progress {
        is_confirming: bool,
        done: usize,
        total: usize,
        /// How many have failed the run in the first pass.
        failed: usize,
    },
    /// A case has just failed. It has not been confirmed yet.
    Failed(&'a Case, &'a Outcome),
}

/// What each case should do.
#[derive(Clone)]
pub(super) struct Expectations {
    cases: Arc<[Case]>,
    baseline: Option<Arc<Baseline>>,
    tentative_gates: bool,
}

impl Expectations {
    fn gates(&self, case: usize) -> bool {
        self.tentative_gates || !self.cases[case].is_tentative()
    }

    fn is_unstable(&self, case: usize) -> bool {
        let id = &self.cases[case].id;
        (self.baseline.as_ref()).is_some_and(|baseline| baseline.is_unstable(id))
    }

    fn are_met_by(&self, attempt: &Attempt) -> bool {
        let case = &self.cases[attempt.case];
        match self.baseline.as_ref().filter(|_| self.gates(attempt.case)) {
            Some(baseline) => baseline.expects(case, &attempt.outcome),
            None => attempt.passed(),
        }
    }

    /// Unsupported cases are left out: a new backend has thousands, and they are no news.
    pub fn fails_the_run(&self, attempt: &Attempt) -> bool {
        !matches!(attempt.outcome.status, Status::Pass | Status::Unsupported)
            && self.gates(attempt.case)
            && !self.are_met_by(attempt)
    }
}

type Kind = Option<Discriminant<Problem>>;

fn kind(attempt: &Attempt) -> Kind {
    (attempt.outcome.failures.first()).map(|failure| discriminant(&failure.problem))
}

fn agree(a: &Attempt, b: &Attempt) -> bool {
    Record::of(&a.outcome, None).describes(&b.outcome, None)
}

/// Whether two attempts go wrong at the same steps in the same way, even if with other pixels or values.
fn are_alike(a: &Attempt, b: &Attempt) -> bool {
    let shape = |failure: &Failure| (failure.step, discriminant(&failure.problem));
    let [a, b] = [a, b].map(|attempt| attempt.outcome.failures.iter().map(shape));
    a.eq(b)
}

pub(super) struct Session<'a> {
    pub pool: Arc<Pool>,
    pub expectations: Expectations,
    /// For each case, the attempt that is believed so far.
    verdicts: Vec<Option<Attempt>>,
    /// For each case that passes, an attempt in which it did not.
    lapses: BTreeMap<usize, Attempt>,
    /// Whether a case has passed in company, though it fails alone.
    hides_failures: bool,
    bad_exit: Option<BadExit>,
    watch: &'a mut dyn FnMut(Event),
}

impl<'a> Session<'a> {
    pub fn new(
        pool: Arc<Pool>,
        cases: Arc<[Case]>,
        tentative_gates: bool,
        watch: &'a mut dyn FnMut(Event),
    ) -> Self {
        Self {
            verdicts: vec![None; cases.len()],
            expectations: Expectations {
                cases,
                baseline: pool.runner.baseline.clone(),
                tentative_gates,
            },
            pool,
            lapses: BTreeMap::new(),
            hides_failures: false,
            bad_exit: None,
            watch,
        }
    }

    /// The cases that have not run yet.
    pub fn pending(&self) -> Vec<usize> {
        (0..self.verdicts.len())
            .filter(|case| self.verdicts[*case].is_none())
            .collect()
    }

    pub fn failures(&self) -> usize {
        let verdicts = self.verdicts.iter().flatten();
        verdicts
            .filter(|attempt| self.expectations.fails_the_run(attempt))
            .count()
    }

    /// Runs cases for the first time, and gives the attempts that need confirming, in order of case.
    pub fn first_pass(&mut self, lanes: Vec<Lane>, brake: Brake) -> Result<Vec<Attempt>, RunError> {
        let (total, earlier) = (self.verdicts.len(), self.verdicts.iter().flatten().count());
        let (mut seen, mut failed) = (0, self.failures());
        let Self {
            pool,
            expectations,
            watch,
            ..
        } = self;
        let harvest = pool.run(&expectations.cases, lanes, brake, &mut |attempts| {
            for attempt in attempts[seen..]
                .iter()
                .filter(|attempt| expectations.fails_the_run(attempt))
            {
                failed += 1;
                watch(Event::Failed(
                    &expectations.cases[attempt.case],
                    &attempt.outcome,
                ));
            }
            seen = attempts.len();
            watch(Event::Progress {
                is_confirming: false,
                done: earlier + seen,
                total,
                failed,
            });
        })?;
        let worn_lanes = harvest.worn_lanes.clone();
        let mut suspects = Vec::new();
        for attempt in self.reap(harvest) {
            if self.is_suspect(&attempt, worn_lanes.contains(&attempt.lane)) {
                suspects.push(attempt.clone());
            }
            self.believe(attempt);
        }
        suspects.sort_by_key(|attempt| attempt.case);
        Ok(suspects)
    }

    fn is_suspect(&self, attempt: &Attempt, is_lane_worn: bool) -> bool {
        let was_supported = || {
            let baseline = self.expectations.baseline.as_ref();
            baseline.is_some_and(|baseline| !baseline.is_new())
                && self.expectations.gates(attempt.case)
        };
        let needs_confirming = match (attempt.outcome.status, attempt.company) {
            (Status::Unsupported | Status::Timeout, Company::Alone) => false,
            (Status::Unsupported, Company::Passes | Company::Refusals) => {
                is_lane_worn || was_supported()
            }
            _ => true,
        };
        needs_confirming && !self.expectations.are_met_by(attempt)
    }

    /// Steps 1 and 2 above.
    pub fn confirm(&mut self, suspects: Vec<Attempt>) -> Result<(), RunError> {
        let lanes = self.confirming_lanes(&suspects);
        let mut again: BTreeMap<usize, Attempt> = BTreeMap::new();
        for attempt in self.round(lanes, suspects.len())? {
            match again.get(&attempt.case) {
                Some(example) => self.hides_failures |= attempt.passed() && !example.passed(),
                None => _ = again.insert(attempt.case, attempt),
            }
        }
        let pairs = suspects
            .into_iter()
            .filter_map(|first| Some((again.remove(&first.case)?, first)));
        let pairs: Vec<_> = pairs.collect();

        let mut disputed = Vec::new();
        for (second, first) in &pairs {
            let was_spoilt = second.passed() && first.company != Company::Alone;
            let is_settled = second.company == Company::Alone
                || (agree(first, second) && !second.outcome.status.is_fatal())
                || was_spoilt;
            if !is_settled {
                disputed.push(first);
            }
            self.believe(second.clone());
        }
        self.settle(&disputed)?;

        // Wrong pixels that change from run to run, as from uninitialised memory, are no sign of a leak.
        let is_false = |attempt: &&Attempt| {
            (self.verdicts[attempt.case].as_ref()).is_some_and(|truth| !are_alike(attempt, truth))
        };
        let all = pairs.iter().flat_map(|(second, first)| [first, second]);
        let false_ones: Vec<_> = all.clone().filter(is_false).collect();
        let false_kinds: HashSet<Kind> = false_ones.iter().map(|attempt| kind(attempt)).collect();
        self.hides_failures |= false_ones.iter().any(|attempt| attempt.passed());
        let leaks_widely = false_ones.len() > CONFIRMING_LANES;
        let doubted = pairs.iter().filter(|(second, first)| {
            let is_only_agreed = second.company != Company::Alone
                && agree(first, second)
                && !second.outcome.status.is_fatal();
            is_only_agreed && (leaks_widely || false_kinds.contains(&kind(second)))
        });
        self.settle(&doubted.map(|(_, first)| first).collect::<Vec<_>>())?;
        self.mark_varying(all)
    }

    /// Marks the failures that no record could describe, because they differ even between fresh backends.
    fn mark_varying<'b>(
        &mut self,
        earlier: impl Iterator<Item = &'b Attempt>,
    ) -> Result<(), RunError> {
        let is_dissent = |attempt: &&Attempt| {
            (self.verdicts[attempt.case].as_ref()).is_some_and(|truth| {
                !truth.passed() && !agree(attempt, truth) && !self.expectations.are_met_by(truth)
            })
        };
        let (alone, in_company): (Vec<_>, Vec<_>) = earlier
            .filter(is_dissent)
            .partition(|attempt| attempt.company == Company::Alone);
        let mut undecided: BTreeSet<_> = in_company.iter().map(|attempt| attempt.case).collect();
        for attempt in &alone {
            undecided.remove(&attempt.case);
        }
        let lanes = undecided.iter().enumerate();
        let lanes = lanes.map(|(number, case)| Lane::warm(number, [*case]));
        let again = self.round(lanes.collect(), undecided.len())?;
        for attempt in alone.into_iter().chain(&again) {
            if let Some(truth) = &mut self.verdicts[attempt.case] {
                truth.outcome.varies |= !agree(attempt, truth);
            }
        }
        Ok(())
    }

    fn confirming_lanes(&self, suspects: &[Attempt]) -> Vec<Lane> {
        // A crash or a hang costs a backend anyway, so it may as well have one to itself.
        let (apart, shared): (Vec<_>, Vec<_>) = (suspects.iter())
            .partition(|attempt| self.pool.runner.isolate || attempt.outcome.status.is_fatal());
        // Tentative cases change no exit status, so they are not worth more than one backend.
        let gating = shared
            .iter()
            .filter(|attempt| self.expectations.gates(attempt.case));
        let examples = examples(&shared, gating.count().clamp(1, CONFIRMING_LANES));
        let mut lanes: Vec<_> = examples.iter().map(|case| vec![*case]).collect();
        for case in shared.iter().rev().map(|attempt| attempt.case) {
            let after_it = lanes.iter_mut().filter(|lane| lane[0] > case);
            if let Some(lane) = after_it
                .min_by_key(|lane| lane.len())
                .filter(|_| !examples.contains(&case))
            {
                lane.push(case);
            }
        }
        lanes.iter_mut().for_each(|lane| lane.push(lane[0]));
        let lanes = lanes
            .into_iter()
            .chain(apart.iter().map(|attempt| vec![attempt.case]));
        lanes
            .enumerate()
            .map(|(number, cases)| Lane::warm(number, cases))
            .collect()
    }

    /// Finds out for certain what the cases of these first attempts do.
    fn settle(&mut self, firsts: &[&Attempt]) -> Result<(), RunError> {
        // A failure that leaks may be a pass in truth, and passes may share a backend. Anything else may not.
        let (spoilt, apart): (Vec<&Attempt>, Vec<_>) = firsts
            .iter()
            .partition(|first| !first.passed() && first.company != Company::Alone);
        let shares = spoilt.chunks(spoilt.len().div_ceil(CONFIRMING_LANES).max(1));
        let lanes = shares.chain(apart.chunks(1)).enumerate();
        let lanes = lanes
            .map(|(number, share)| Lane::careful(number, share.iter().map(|first| first.case)));
        for attempt in self.round(lanes.collect(), firsts.len())? {
            self.believe(attempt);
        }
        Ok(())
    }

    /// Step 3 above.
    pub fn recheck_passes(&mut self) -> Result<(), RunError> {
        self.forget_lapses_of_failures();
        let passes = self
            .verdicts
            .iter()
            .flatten()
            .filter(|attempt| attempt.passed());
        let passes = passes.filter(|attempt| !self.expectations.is_unstable(attempt.case));
        let passes: Vec<_> = passes.map(|attempt| attempt.case).collect();
        let is_cheap_doubt = self.failures() > 0 && (1..=FEW_PASSES).contains(&passes.len());
        if self.lapses.is_empty() && !self.hides_failures && !is_cheap_doubt {
            return Ok(());
        }
        let earlier = std::mem::take(&mut self.lapses);
        if !self.pool.runner.isolate {
            let total = passes.len();
            for attempt in self.round(vec![Lane::careful(0, passes)], total)? {
                self.believe(attempt);
            }
            self.forget_lapses_of_failures();
        }
        // That round does not depend on the number of jobs, so its answer is preferred. If it
        // found nothing, a case that failed with no failure to blame did so by chance.
        if self.lapses.is_empty() {
            self.lapses = earlier;
            self.lapses
                .retain(|_, lapse| lapse.company <= Company::Passes);
            self.forget_lapses_of_failures();
        }
        for (case, mut lapse) in std::mem::take(&mut self.lapses) {
            lapse.outcome.status = Status::Flaky;
            self.verdicts[case] = Some(lapse);
        }
        Ok(())
    }

    fn forget_lapses_of_failures(&mut self) {
        let verdicts = &self.verdicts;
        self.lapses
            .retain(|case, _| verdicts[*case].as_ref().is_some_and(Attempt::passed));
    }

    fn believe(&mut self, attempt: Attempt) {
        let case = attempt.case;
        if let Some(lapse) = self.verdicts[case]
            .replace(attempt)
            .filter(|old| !old.passed())
            && self
                .lapses
                .get(&case)
                .is_none_or(|other| lapse.company < other.company)
        {
            self.lapses.insert(case, lapse);
        }
    }

    fn round(&mut self, lanes: Vec<Lane>, total: usize) -> Result<Vec<Attempt>, RunError> {
        let failed = self.failures();
        let Self {
            pool,
            expectations,
            watch,
            ..
        } = self;
        let go_on = Box::new(|_: &Attempt| ControlFlow::Continue(()));
        let harvest = pool.run(&expectations.cases, lanes, go_on, &mut |attempts| {
            watch(Event::Progress {
                is_confirming: true,
                done: attempts.len().min(total),
                total,
                failed,
            });
        })?;
        Ok(self.reap(harvest))
    }

    fn reap(&mut self, harvest: Harvest) -> Vec<Attempt> {
        let first = harvest.bad_exits.into_iter().min_by_key(|(case, _)| *case);
        self.bad_exit = self.bad_exit.take().or(first.map(|(_, exit)| exit));
        harvest.attempts
    }

    pub fn fill(self, results: &mut Results) {
        results.bad_exit = self.bad_exit;
        for attempt in self.verdicts.into_iter().flatten() {
            let case = &self.expectations.cases[attempt.case];
            results.add(case, CaseResult::new(case, attempt.outcome, attempt.log));
        }
    }
}

/// At most `count` cases to run alone: the last suspect, the last of each of the commonest causes, then a spread.
fn examples(suspects: &[&Attempt], count: usize) -> Vec<usize> {
    let mut causes: BTreeMap<String, (usize, usize)> = BTreeMap::new();
    for attempt in suspects {
        let cause = causes
            .entry(Record::of(&attempt.outcome, None).cause())
            .or_default();
        *cause = (cause.0 + 1, attempt.case);
    }
    let mut causes: Vec<_> = causes.into_values().collect();
    causes.sort_by(|a, b| b.cmp(a));
    let backwards = || suspects.iter().rev().map(|attempt| attempt.case);
    let spread = backwards().step_by((suspects.len() / count).max(1));
    let candidates = backwards()
        .take(1)
        .chain(causes.into_iter().map(|(_, case)| case));
    let mut chosen = HashSet::new();
    candidates
        .chain(spread)
        .filter(|case| chosen.insert(*case))
        .take(count)
        .collect()
}
