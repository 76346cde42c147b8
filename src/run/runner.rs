//! A run from start to end: the first pass over the cases, and when it stops early.

use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use super::lane::{Attempt, Lane};
use super::session::{Event, Session};
use super::workers::{Brake, Pool};
use super::{Baseline, Incomplete, NothingSelected, OtherBackend, Results, Selection, self_check};
use crate::backend::{Launcher, StartError};
use crate::judge::Status;
use crate::scene::{Case, LoadError, Suite};

/// After this many timeouts in a row, the backend is asked whether it can do anything at all.
const SUSPICIOUS_TIMEOUTS: usize = 3;

/// How to run cases.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Runner {
    /// Which cases.
    pub selection: Selection,
    /// How many backends run at once.
    pub jobs: NonZeroUsize,
    /// How long one case may take in this process. An [`Adapter`](crate::backend::Adapter) has its own.
    pub timeout: Duration,
    /// Whether every case gets a fresh backend.
    pub isolate: bool,
    /// The run stops once this many cases have failed it.
    pub max_failures: Option<NonZeroUsize>,
    /// The known failures. The results are held to them, and they are not run again to be confirmed.
    pub baseline: Option<Arc<Baseline>>,
}

impl Default for Runner {
    fn default() -> Self {
        Self {
            selection: Selection::default(),
            jobs: std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN),
            timeout: Self::DEFAULT_TIMEOUT,
            isolate: false,
            max_failures: None,
            baseline: None,
        }
    }
}

/// Why a run gave no results.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RunError {
    /// There is nothing to run.
    #[error(transparent)]
    NothingSelected(#[from] NothingSelected),
    /// The backend cannot start.
    #[error(transparent)]
    Start(#[from] StartError),
    /// The baseline is another backend's.
    #[error(transparent)]
    OtherBackend(#[from] OtherBackend),
    /// A scene's image changed while the run was under way.
    #[error(transparent)]
    Load(#[from] LoadError),
    /// The system gave no thread.
    #[error("cannot start a worker: {0}")]
    Thread(#[from] std::io::Error),
}

impl Runner {
    pub(crate) const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);

    /// Runs the selected cases of `suite`.
    pub fn run(&self, suite: &Suite, launcher: Arc<dyn Launcher>) -> Result<Results, RunError> {
        self.run_watched(suite, launcher, Arc::default(), &mut |_| {})
    }

    /// Runs them until `interrupt` is set, and tells `watch` how it goes.
    pub(crate) fn run_watched(
        &self,
        suite: &Suite,
        launcher: Arc<dyn Launcher>,
        interrupt: Arc<AtomicBool>,
        watch: &mut dyn FnMut(Event),
    ) -> Result<Results, RunError> {
        let all_shards = self.selection.before_sharding(suite)?;
        let pool = Arc::new(Pool {
            runner: self.clone(),
            launcher,
            info: OnceLock::new(),
            interrupt,
        });
        let cases: Arc<[Case]> = self.selection.shard_of(&all_shards)?.cloned().collect();
        let tentative_gates = all_shards.iter().all(|case| case.is_tentative());
        let mut session = Session::new(Arc::clone(&pool), cases, tentative_gates, watch);
        let stopped = self.drive(&mut session)?;
        let backend = pool.info.get().cloned();
        let backend = backend.ok_or_else(|| StartError("no backend had started yet".into()))?;

        let mut results = Results::new(suite, &self.selection, &all_shards, backend);
        (results.tentative_gates, results.incomplete) = (tentative_gates, stopped);
        session.fill(&mut results);
        if let Some(baseline) = &self.baseline {
            baseline.hold(suite, &mut results);
        }
        results.diagnose(Some(suite));
        Ok(results)
    }

    /// Gives the reason if it stopped early.
    fn drive(&self, session: &mut Session) -> Result<Option<Incomplete>, RunError> {
        let (mut may_hang, mut stopped) = (true, None);
        let mut pending = session.pending();
        while !pending.is_empty() && stopped.is_none() && !session.pool.is_interrupted() {
            let most_failures = self.max_failures.map_or(usize::MAX, NonZeroUsize::get);
            let timeouts = Arc::new(AtomicUsize::new(0));
            may_hang &= pending.len() > 3 * SUSPICIOUS_TIMEOUTS;
            let allowed = most_failures - session.failures();
            let brake = brake(session, allowed, may_hang.then(|| Arc::clone(&timeouts)));
            let suspects = session.first_pass(self.lanes(&pending), brake)?;
            pending = session.pending();
            if timeouts.load(Relaxed) >= SUSPICIOUS_TIMEOUTS && !pending.is_empty() {
                if hangs_on_anything(&session.pool)? {
                    return Ok(Some(Incomplete::Hangs));
                }
                may_hang = false;
            }
            session.confirm(suspects)?;
            if session.failures() >= most_failures && !pending.is_empty() {
                stopped = Some(Incomplete::MaxFailures);
            }
        }
        session.recheck_passes()?;
        Ok(session
            .pool
            .is_interrupted()
            .then_some(Incomplete::Interrupted)
            .or(stopped))
    }

    /// Deals out short stretches of cases, so that neighbours stay together and slow areas are shared.
    ///
    /// Nothing here depends on timing, so the same command gives each backend the same cases.
    fn lanes(&self, cases: &[usize]) -> Vec<Lane> {
        let count = if self.isolate {
            cases.len()
        } else {
            self.jobs.get().min(cases.len())
        };
        let stretch = (cases.len() / (16 * count)).clamp(1, 8);
        let stretches: Vec<_> = cases.chunks(stretch).collect();
        let lane = |number| {
            let own = stretches[number..].iter().step_by(count);
            Lane::warm(number, own.flat_map(|stretch| stretch.iter().copied()))
        };
        (0..count).map(lane).collect()
    }
}

/// Stops the first pass after `allowed` failures, or once `timeouts` in a row are suspicious.
fn brake(session: &Session, allowed: usize, timeouts: Option<Arc<AtomicUsize>>) -> Brake {
    let (expectations, failures) = (session.expectations.clone(), AtomicUsize::new(0));
    Box::new(move |attempt: &Attempt| {
        let fails = expectations.fails_the_run(attempt);
        let is_enough = fails && failures.fetch_add(1, Relaxed) + 1 >= allowed;
        let hangs = timeouts
            .as_ref()
            .filter(|_| attempt.was_sent)
            .is_some_and(|in_a_row| {
                let timed_out = attempt.outcome.status == Status::Timeout;
                let count = |so_far| match so_far {
                    SUSPICIOUS_TIMEOUTS => None,
                    _ if timed_out => Some(so_far + 1),
                    _ => Some(0),
                };
                in_a_row.try_update(Relaxed, Relaxed, count).ok();
                in_a_row.load(Relaxed) == SUSPICIOUS_TIMEOUTS
            });
        if is_enough || hangs {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    })
}

/// Whether a fresh backend hangs even on drawing one sprite.
fn hangs_on_anything(pool: &Arc<Pool>) -> Result<bool, RunError> {
    let probe: Arc<[Case]> = self_check::one_sprite()?.into();
    let lanes = vec![Lane::warm(0, 0..probe.len())];
    let harvest = pool.run(
        &probe,
        lanes,
        Box::new(|_| ControlFlow::Continue(())),
        &mut |_| {},
    )?;
    let mut attempts = harvest.attempts.iter();
    Ok(attempts.any(|attempt| attempt.outcome.status == Status::Timeout))
}
