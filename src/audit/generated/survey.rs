//! Running a suite against generated faults.
//!
//! Each case is traced once. A fault is then replayed only on the cases in which it changes a value,
//! shortest first, until one fails.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;
use serde::Serialize;

use super::{Fault, Rehearsal};
use crate::api::{BackendInfo, Call, Reply};
use crate::backend::{Abort, Backend};
use crate::judge::{Status, judge};
use crate::reference::Reference;
use crate::render::software::SoftwareRenderer;
use crate::scene::{Case, LoadError, Plan, Suite};

/// Which case catches each fault.
#[derive(Serialize)]
pub struct Survey<'a> {
    /// One finding for each fault, in the order given.
    pub faults: Vec<Finding<'a>>,
    /// How many cases could catch a fault: those that gate, draw, and replay as they ran.
    pub cases: usize,
}

/// What became of one fault.
#[derive(Serialize)]
pub struct Finding<'a> {
    #[serde(flatten)]
    pub fault: &'a Fault,
    /// The shortest case that passes without it and not with it.
    pub caught_by: Option<&'a str>,
}

impl<'a> Survey<'a> {
    /// Runs `suite` against `faults` on every core, telling `progress` how many faults are done.
    pub fn run(
        suite: &'a Suite,
        faults: &[&'a Fault],
        progress: &(dyn Fn(usize, usize) + Sync),
    ) -> Result<Self, LoadError> {
        let traced = suite.cases.par_iter().filter(|case| !case.is_tentative());
        let traced = traced.filter_map(|case| Traced::new(case).transpose());
        let mut cases: Vec<_> = traced.collect::<Result<_, _>>()?;
        cases.sort_by_key(|case| case.plan.script.len());
        let done = AtomicUsize::new(0);
        let findings = faults.par_iter().map(|fault| {
            let catching = cases.iter().find(|case| case.catches(fault));
            progress(done.fetch_add(1, Relaxed) + 1, faults.len());
            Finding {
                fault,
                caught_by: catching.map(|case| case.id),
            }
        });
        Ok(Self {
            faults: findings.collect(),
            cases: cases.len(),
        })
    }

    /// The faults that no case catches.
    pub fn survivors(&self) -> impl Iterator<Item = &Fault> {
        let findings = self.faults.iter();
        findings.filter_map(|finding| finding.caught_by.is_none().then_some(finding.fault))
    }
}

struct Traced<'a> {
    id: &'a str,
    plan: Arc<Plan>,
    rehearsal: Rehearsal,
}

impl<'a> Traced<'a> {
    fn new(case: &'a Case) -> Result<Option<Self>, LoadError> {
        let (id, plan) = (&case.id, case.plan()?);
        let rehearsal = Rehearsal::new(&plan.script)
            .filter(|rehearsal| passes(&plan, rehearsal.0.replies.clone()));
        Ok(rehearsal.map(|rehearsal| Self {
            id,
            plan,
            rehearsal,
        }))
    }

    fn catches(&self, fault: &Fault) -> bool {
        (self.rehearsal.with(fault)).is_some_and(|replies| !passes(&self.plan, replies))
    }
}

fn passes(plan: &Plan, replies: Vec<Reply>) -> bool {
    let mut recorded = Recorded(replies.into_iter());
    judge(plan, &mut recorded, &mut |_| ControlFlow::Continue(())).status == Status::Pass
}

/// A backend that gives these replies in turn.
struct Recorded(std::vec::IntoIter<Reply>);

impl Backend for Recorded {
    fn info(&self) -> BackendInfo {
        Reference::new(SoftwareRenderer::default()).info()
    }

    fn reset(&mut self) -> Result<(), Abort> {
        Ok(())
    }

    fn call(&mut self, _: &Call) -> Result<Reply, Abort> {
        let missing = || Abort::Crashed("the trace has ended".into());
        self.0.next().ok_or_else(missing)
    }
}
