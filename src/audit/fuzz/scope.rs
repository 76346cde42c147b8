//! How far into a script the chosen contracts still say what must happen.

use std::collections::BTreeSet;

use crate::api::{
    Call, ClearOverload, DrawPrimitives, DrawString, ErrorKind, Feature, Name, PrimitiveType,
    Property, Reply, Script,
};
use crate::backend::{Backend, catching_panics};
use crate::reference::Reference;
use crate::scene::Authority;

/// What a backend can do and is held to.
pub struct Scope {
    capabilities: BTreeSet<Feature>,
    authorities: Vec<Authority>,
    is_clean_room: bool,
}

impl Scope {
    pub fn new(capabilities: BTreeSet<Feature>, authorities: &[Authority]) -> Self {
        Self {
            capabilities,
            authorities: authorities.to_vec(),
            is_clean_room: false,
        }
    }

    /// Leaves out whatever may rest on decompiled XNA alone.
    pub fn in_clean_room(self, is_clean_room: bool) -> Self {
        Self {
            is_clean_room,
            ..self
        }
    }

    pub fn has(&self, feature: Feature) -> bool {
        self.capabilities.contains(&feature)
    }

    pub fn holds_to(&self, authority: Authority) -> bool {
        self.authorities.is_empty() || self.authorities.contains(&authority)
    }

    /// The reference's replies, up to the first call that cannot be compared.
    ///
    /// It looks at the calls themselves, so that shrinking cannot wander into unspecified behaviour.
    pub fn replies(&self, script: &Script, reference: &mut Reference) -> Vec<Reply> {
        let mut replies = Vec::with_capacity(script.len());
        // A reference that breaks leaves nothing more to compare.
        _ = catching_panics(|| {
            reference.reset()?;
            let mut follows_reset = false;
            for call in script.calls() {
                if !self.admits(call, reference) {
                    break;
                }
                let reply = reference.call(call)?;
                follows_reset |= matches!(call, Call::ResetDevice(_));
                if is_unchecked(call, &reply, reference, follows_reset)
                    || (self.is_clean_room && may_rest_on_decompiled(call, &reply, reference))
                {
                    break;
                }
                let is_spoilt =
                    matches!(&reply, Reply::Error(error) if spoils(call, error.kind, reference));
                replies.push(reply);
                if is_spoilt {
                    break;
                }
            }
            Ok(())
        });
        replies
    }

    fn admits(&self, call: &Call, state: &Reference) -> bool {
        call.needs().is_subset(&self.capabilities)
            && match standing(call, state) {
                Standing::Specified => true,
                Standing::OnlyByCna => self.holds_to(Authority::Cna),
                Standing::Open => false,
            }
    }
}

/// Whose contracts say what a call does.
enum Standing {
    Specified,
    OnlyByCna,
    Open,
}

fn standing(call: &Call, state: &Reference) -> Standing {
    let is_undefined = |name: Option<&Name>| name.is_some_and(|name| state.is_undefined(name));
    // Whether no contract decides it, and whether only CNA's do.
    let (is_open, rests_on_cna) = match call {
        Call::Create(_) => return Standing::Specified,
        Call::Clear(clear) if clear.overload == Some(ClearOverload::Color) => {
            return Standing::Specified;
        }
        Call::Begin(begin) => (false, state.is_disposed(&begin.batch)),
        Call::End(end) => (false, state.is_disposed(&end.batch)),
        Call::Draw(draw) => {
            let texture = draw.texture.0.as_ref();
            // No contract says which of two mistakes in one call is reported.
            let errs_twice = texture.is_none() && !state.is_open(&draw.batch);
            let is_amiss = |name| state.is_disposed(name) || state.is_foreign(name, &draw.batch);
            (
                errs_twice || is_undefined(texture),
                state.is_disposed(&draw.batch) || texture.is_some_and(is_amiss),
            )
        }
        Call::DrawString(draw) => {
            // XNA finds that no pair is open only once it has a glyph to draw.
            let is_blank =
                (draw.text.0.iter()).any(|text| text.trim_matches(['\r', '\n']).is_empty());
            let is_unopened = is_blank && !state.is_open(&draw.batch);
            (false, is_unopened || state.is_disposed(&draw.batch))
        }
        // These replace the shader that an Immediate batch set up in Begin.
        Call::DrawPrimitives(draw) => (
            state.has_immediate_batch() || is_undefined(draw.texture.as_ref()),
            false,
        ),
        Call::Batcher(_) | Call::Apply(_) | Call::DrawBuffers(_) => {
            (state.has_immediate_batch(), false)
        }
        // `texture.contents` is tentative.
        Call::SetData(_) | Call::WriteData(_) => (state.has_open_batch(), false),
        Call::ResetDevice(_) => (
            state.has_open_batch() || state.has_more_than_states(),
            false,
        ),
        Call::ReadData(data) | Call::ReadBackBuffer(data) => {
            (state.is_undefined(&data.texture), false)
        }
        Call::ReadLevel(read) => (state.is_undefined(&read.texture), false),
        Call::ReadPixels(name) => (state.is_undefined(name) || state.has_bound_target(), false),
        Call::Get(get) => (
            false,
            get.property == Property::Texture && state.has_disposed_texture(),
        ),
        Call::Release(_) | Call::Refuse(_) => (false, true),
        Call::Set(_)
        | Call::Clear(_)
        | Call::MeasureString(_)
        | Call::Present(_)
        | Call::Edit(_)
        | Call::Dispose(_)
        | Call::WriteBuffer(_)
        | Call::ReadBuffer(_)
        | Call::Parameter(_)
        | Call::Technique(_)
        | Call::Pool(_) => (false, false),
    };
    match (is_open || state.draws_to_undefined(), rests_on_cna) {
        (true, _) => Standing::Open,
        (false, true) => Standing::OnlyByCna,
        (false, false) => Standing::Specified,
    }
}

/// Whether the call that has just been made is one that its contract leaves unchecked. A queued
/// batch's states are known only once its End has put them on the device.
fn is_unchecked(call: &Call, reply: &Reply, state: &Reference, follows_reset: bool) -> bool {
    let is_transfer = matches!(
        call,
        Call::SetData(_) | Call::WriteData(_) | Call::ReadData(_)
    );
    match (call, reply) {
        // `data.refused`.
        (_, Reply::Error(error)) if error.kind == ErrorKind::ArgumentOutOfRange => is_transfer,
        // Both show whether a Reset has emptied slot 0.
        (_, Reply::Error(_)) => is_transfer && follows_reset,
        (Call::Get(get), _) => get.property == Property::Texture && follows_reset,
        (Call::DrawPrimitives(draw), _) if is_lines(draw) && !state.draws_lines_plainly() => true,
        _ if call.draws() || matches!(call, Call::End(_) | Call::Batcher(_)) => {
            state.blends_into_another_format() || state.has_wireframe_in_a_viewport()
        }
        _ => false,
    }
}

fn is_lines(draw: &DrawPrimitives) -> bool {
    matches!(
        draw.primitive,
        PrimitiveType::LineList | PrimitiveType::LineStrip
    )
}

/// It errs towards yes: many of the rules for exceptions, and all the order among them, are decompiled.
fn may_rest_on_decompiled(call: &Call, reply: &Reply, state: &Reference) -> bool {
    let flips_across = |draw: &DrawString| draw.effects.is_some_and(|flips| flips.axes()[0]);
    matches!(reply, Reply::Error(_))
        // `state.disposed`, `text.measure-backward`, `effect.parameter-absent` and two of `reset`.
        || matches!(call, Call::Dispose(_) | Call::MeasureString(_) | Call::Parameter(_) | Call::ResetDevice(_))
        // `text.flip-crop`.
        || matches!(call, Call::DrawString(draw) if flips_across(draw))
        // `state.dirty`, `sampler.max-mip-range` and `clear.colour-form-depth`.
        || state.has_override_or_limit()
}

/// Whether a call that threw this may have failed half way, leaving something unspecified behind.
fn spoils(call: &Call, thrown: ErrorKind, state: &Reference) -> bool {
    match call {
        Call::End(_) => thrown != ErrorKind::InvalidOperation || state.has_bound_target(),
        Call::Begin(_) => !matches!(thrown, ErrorKind::InvalidOperation | ErrorKind::Refused),
        Call::Create(_) | Call::ResetDevice(_) => true,
        Call::Draw(_)
        | Call::DrawString(_)
        | Call::MeasureString(_)
        | Call::Set(_)
        | Call::Clear(_)
        | Call::DrawPrimitives(_)
        | Call::Apply(_)
        | Call::Present(_)
        | Call::SetData(_)
        | Call::Edit(_)
        | Call::Get(_)
        | Call::ReadPixels(_)
        | Call::Dispose(_)
        | Call::Release(_)
        | Call::Refuse(_)
        | Call::Batcher(_)
        | Call::WriteData(_)
        | Call::ReadData(_)
        | Call::WriteBuffer(_)
        | Call::ReadBuffer(_)
        | Call::DrawBuffers(_)
        | Call::ReadLevel(_)
        | Call::Parameter(_)
        | Call::Technique(_)
        | Call::ReadBackBuffer(_)
        | Call::Pool(_) => false,
    }
}
