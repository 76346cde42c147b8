//! Faults that nobody chose one by one: every [`Flaw`] in every [`Field`].
//!
//! A case is first run on the sound reference, which gives a `trace` of each draw and the values
//! that govern it. A flaw turns one field's values into wrong ones, and `replay` draws the trace
//! again with those. So a fault changes pixels alone, and lives within one case.

mod field;
mod flaw;
mod replay;
mod resources;
mod survey;
#[cfg(test)]
mod tests;
mod trace;
mod tracer;

use std::sync::{Arc, LazyLock};

use serde::Serialize;

use self::field::{Field, Group};
use self::flaw::Flaw;
use self::replay::{Changes, replay};
pub use self::survey::Survey;
use self::trace::Trace;
use self::tracer::Tracer;
use crate::api::{BackendInfo, Call, Reply, Script, form};
use crate::backend::{Abort, Backend, Launcher};

/// One flaw in one field.
#[derive(Debug, Serialize)]
pub struct Fault {
    /// Its name, such as `blend.blend_factor:lost-after-clear`.
    pub id: String,
    /// What goes wrong.
    pub summary: String,
    /// Why it cannot change a pixel, if that is so.
    #[serde(skip)]
    pub harmless: Option<&'static str>,
    #[serde(skip)]
    field: &'static Field,
    #[serde(skip)]
    flaw: Flaw,
}

/// Every fault, harmless or not, by field.
pub fn all() -> &'static [Fault] {
    static ALL: LazyLock<Vec<Fault>> = LazyLock::new(|| {
        let fields = Group::ALL.into_iter().flat_map(Group::fields);
        let faults = fields.flat_map(|field| {
            Flaw::all(field)
                .into_iter()
                .map(move |flaw| Fault::new(field, flaw))
        });
        faults.collect()
    });
    &ALL
}

/// The fault of this id. The error offers the nearest one.
pub fn find(id: &str) -> Result<&'static Fault, String> {
    let found = all().iter().find(|fault| fault.id == id);
    found.ok_or_else(|| form::unknown("fault", id, all().iter().map(|fault| &*fault.id)))
}

impl Fault {
    fn new(field: &'static Field, flaw: Flaw) -> Self {
        let (name, (id, words)) = (field.group.name(), flaw.names());
        Self {
            id: format!("{name}.{}:{id}", field.key),
            summary: format!("{name}.{} {words}.", field.key),
            harmless: flaw.is_harmless_to(field),
            field,
            flaw,
        }
    }

    /// Starts software references with this fault in them.
    pub fn launcher(&'static self) -> Arc<dyn Launcher> {
        Arc::new(move || Flawed(self, Tracer::default()))
    }

    /// The values that it gets wrong in a trace, unless there is none.
    fn changes<'a>(&self, trace: &'a Trace) -> Option<Changes<'a>> {
        let changes = self.flaw.changes(self.field, trace);
        (!changes.is_empty()).then_some((self.field, changes))
    }
}

/// Longer cases are runs of one sprite, which cost much and change no state.
const MOST_CALLS: usize = 400;

/// A script that has been traced once, so that many faults can be tried on it quickly.
pub(super) struct Rehearsal(Trace);

impl Rehearsal {
    /// Nothing if no fault can show in this script.
    pub fn new(script: &Script) -> Option<Self> {
        let mut tracer = Tracer::default();
        let is_traced =
            script.len() <= MOST_CALLS && script.calls().all(|call| tracer.call(call).is_ok());
        let trace = tracer.trace;
        let mut answers = script.calls().zip(&trace.replies);
        let is_usable = is_traced
            && answers.any(|(call, reply)| shows_texels(call, reply))
            && replays_as_it_ran(&trace);
        is_usable.then_some(Self(trace))
    }

    /// The replies with this fault, if they differ from the sound ones.
    pub fn with(&self, fault: &Fault) -> Option<Vec<Reply>> {
        let replies = replay(&self.0, Some(&fault.changes(&self.0)?))?;
        (replies != self.0.replies).then_some(replies)
    }
}

/// Whether this is a reply that a fault can change.
fn shows_texels(call: &Call, reply: &Reply) -> bool {
    matches!(
        (call, reply),
        (_, Reply::Pixels(_)) | (Call::ReadData(_), Reply::Value(_))
    )
}

/// Whether a replay with no changes gives the pixels that the reference gave. It does not for the
/// few cases that turn on something besides the fields, such as a pass applied by hand.
fn replays_as_it_ran(trace: &Trace) -> bool {
    replay(trace, None).is_some_and(|replies| replies == trace.replies)
}

struct Flawed(&'static Fault, Tracer);

impl Backend for Flawed {
    fn info(&self) -> BackendInfo {
        let info = self.1.reference().info();
        BackendInfo {
            name: format!("{} with {}", info.name, self.0.id),
            ..info
        }
    }

    fn reset(&mut self) -> Result<(), Abort> {
        self.1 = Tracer::default();
        Ok(())
    }

    fn call(&mut self, call: &Call) -> Result<Reply, Abort> {
        let sound = self.1.call(call)?;
        let trace = &self.1.trace;
        let flawed = || {
            let changes = self.0.changes(trace)?;
            replays_as_it_ran(trace).then(|| replay(trace, Some(&changes))?.pop())?
        };
        Ok(match shows_texels(call, &sound) {
            true => flawed().unwrap_or(sound),
            false => sound,
        })
    }
}
