//! Finding where a case depends on contents that XNA leaves undefined.
//!
//! The case is run twice, the second time with other values in every undefined surface. So a target
//! that is never cleared, but wholly drawn over, raises no warning.

mod sift;

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::Arc;

use rayon::prelude::*;

use self::sift::may_use_undefined;
use super::variation::plain_reference;
use crate::api::{BackendInfo, Call, Reply};
use crate::backend::{Abort, Backend};
use crate::judge::{Failure, judge};
use crate::reference::Reference;
use crate::scene::{Case, Plan};

/// What to tell the author about the line that [`first_undefined_read`] gives.
pub const UNDEFINED: &str = "this depends on an undefined surface, where a correct backend may show anything. \
    Clear a target after binding it, and the back buffer after `present` or another target";

/// The line of the first expectation, or blank, whose result depends on an undefined surface.
pub fn first_undefined_read(plan: &Plan) -> Option<u32> {
    may_use_undefined(plan).then(|| first_changed_line(plan))?
}

/// A warning for each scene that has such a line, in the first of these cases that shows one.
pub fn warnings(cases: &[&Case]) -> Vec<String> {
    let scenes = cases.par_chunk_by(|one, other| Arc::ptr_eq(&one.source, &other.source));
    let warn = |case: &&Case| {
        // Whoever runs the case reports a plan that cannot be made.
        let line = first_undefined_read(&*case.plan().ok()?)?;
        Some(format!("{}:{line}: {UNDEFINED}", case.source.path()))
    };
    scenes
        .filter_map(|cases| cases.iter().find_map(warn))
        .collect()
}

fn first_changed_line(plan: &Plan) -> Option<u32> {
    let (usual_failures, usual) = results(plan, &mut plain_reference());
    let (failures, spoilt) = results(plan, &mut Spoiling(plain_reference()));
    let failed = failures
        .iter()
        .filter(|failure| !usual_failures.contains(failure));
    let changed = spoilt
        .iter()
        .filter(|(line, seen)| usual.get(line) != Some(seen));
    (failed.map(|failure| failure.step.line))
        .chain(changed.map(|(line, _)| *line))
        .min()
}

/// The failures, and a digest of what was seen at each line's blanks.
fn results(plan: &Plan, backend: &mut dyn Backend) -> (Vec<Failure>, BTreeMap<u32, u32>) {
    let (mut calls, mut seen) = (plan.script.order().iter(), BTreeMap::new());
    let outcome = judge(plan, backend, &mut |reply| {
        for blank in calls
            .next()
            .into_iter()
            .flat_map(|call| plan.blanks_at(*call as usize))
        {
            let digest: &mut u32 = seen.entry(blank.line).or_default();
            let mut hasher = crc32fast::Hasher::new_with_initial(*digest);
            match (reply, blank.rect) {
                (Reply::Pixels(frame), Some(rect)) => hasher.update(frame.crop(rect).rgba()),
                (Reply::Value(value), _) => hasher.update(value.to_string().as_bytes()),
                _ => {}
            }
            *digest = hasher.finalize();
        }
        ControlFlow::Continue(())
    });
    (outcome.failures, seen)
}

struct Spoiling(Reference);

impl Backend for Spoiling {
    fn info(&self) -> BackendInfo {
        self.0.info()
    }

    fn reset(&mut self) -> Result<(), Abort> {
        self.0.reset()
    }

    fn call(&mut self, call: &Call) -> Result<Reply, Abort> {
        if call.draws() {
            return self.0.call(call);
        }
        // A run of draws may have left something undefined too.
        self.0.spoil_undefined();
        let reply = self.0.call(call);
        self.0.spoil_undefined();
        reply
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::api::Script;
    use crate::scene::Suite;

    fn plans() -> Vec<Arc<Plan>> {
        let suite = Suite::builtin().unwrap();
        let plans = suite.cases.iter().map(|case| case.plan().unwrap());
        plans.collect()
    }

    #[test]
    fn few_sound_cases_have_to_be_run() {
        let plans = plans();
        let suspects = plans.iter().filter(|plan| may_use_undefined(plan)).count();
        assert!(suspects * 20 < plans.len(), "{suspects}");
    }

    #[test]
    fn no_case_that_forgets_a_clear_is_ruled_out() {
        let forgetful = |plan: &Plan, forgotten: u32| {
            let (calls, mut order) = (plan.script.distinct(), plan.script.order().to_vec());
            order.retain(|index| *index != forgotten);
            Plan {
                script: Script::from_parts(calls.to_vec(), order),
                ..plan.clone()
            }
        };
        let mut found = 0;
        for plan in plans().iter().step_by(3) {
            let calls = (0..).zip(plan.script.distinct());
            for (index, _) in calls.filter(|(_, call)| matches!(call, Call::Clear(_))) {
                let plan = forgetful(plan, index);
                if plan.script.len() < 100 && first_changed_line(&plan).is_some() {
                    assert!(may_use_undefined(&plan), "{:#?}", plan.script);
                    found += 1;
                }
            }
        }
        assert!(found > 100, "{found}");
    }
}
