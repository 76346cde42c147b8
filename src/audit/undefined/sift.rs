//! A look at the calls alone, which rules out nearly every case without running it.

use std::collections::{BTreeMap, BTreeSet};

use crate::api::{
    BatcherCall, Call, ClearOverload, EffectParameters, Name, Object, RenderTargetUsage,
};
use crate::scene::Plan;

/// False only if the case never reads, samples or draws over a surface that is undefined.
pub fn may_use_undefined(plan: &Plan) -> bool {
    let calls = plan.script.distinct();
    let sampled: BTreeSet<_> = calls.iter().flat_map(textures_given).flatten().collect();
    let mut surfaces = Surfaces::default();
    plan.script.order().iter().any(|index| {
        let call = &calls[*index as usize];
        let may_throw = plan.expected[*index as usize].expectation.allows_an_error();
        let is_undefined = |name| surfaces.undefined.contains(name);
        let may_use = match call {
            Call::ReadPixels(name) => is_undefined(name),
            Call::ReadLevel(read) => is_undefined(&read.texture),
            Call::ReadData(read) | Call::ReadBackBuffer(read) => is_undefined(&read.texture),
            Call::Create(create) => {
                matches!(&create.object, Object::Saved(saved) if is_undefined(&saved.texture))
            }
            // Most effects spoil every target but the first.
            Call::Set(set) => {
                (set.render_targets.as_ref()).is_some_and(|targets| may_throw || targets.len() > 1)
            }
            Call::Clear(_) | Call::ResetDevice(_) => may_throw,
            _ if call.draws() || matches!(call, Call::End(_) | Call::Batcher(_)) => {
                surfaces.bound.values().copied().any(is_undefined)
                    || !surfaces.undefined.is_disjoint(&sampled)
            }
            _ => false,
        };
        surfaces.follow(call);
        may_use
    })
}

#[derive(Default)]
struct Surfaces<'a> {
    /// The surface that each device draws to.
    bound: BTreeMap<&'a Name, &'a Name>,
    /// Those that lose their contents when they are bound.
    discarding: BTreeSet<&'a Name>,
    targets: Vec<&'a Name>,
    undefined: BTreeSet<&'a Name>,
}

impl<'a> Surfaces<'a> {
    fn follow(&mut self, call: &'a Call) {
        match call {
            Call::Create(create) => self.create(&create.name, &create.object),
            Call::Set(set) => {
                if let Some(targets) = &set.render_targets {
                    self.bind(&set.device, targets.first().unwrap_or(&set.device));
                }
            }
            Call::Present(present) => self.discard(&present.device),
            Call::ResetDevice(reset) => {
                self.bound.insert(&reset.device, &reset.device);
                self.undefined.insert(&reset.device);
                self.undefined.extend(&self.targets);
            }
            Call::Clear(clear) => {
                let is_whole = clear.overload == Some(ClearOverload::Color)
                    || clear.color.and(clear.depth).and(clear.stencil).is_some();
                if let Some(surface) = self.bound.get(&clear.device).filter(|_| is_whole) {
                    self.undefined.remove(surface);
                }
            }
            _ => {}
        }
    }

    fn create(&mut self, name: &'a Name, object: &Object) {
        match object {
            Object::Device(device) => {
                self.bound.insert(name, name);
                self.discarding.extend(device.back_buffer.then_some(name));
            }
            Object::Target(target) => {
                let discards = target.usage == RenderTargetUsage::DiscardContents;
                self.discarding.extend(discards.then_some(name));
                self.targets.push(name);
                self.undefined.insert(name);
            }
            Object::RawTexture(texture) if texture.levels.is_empty() => {
                self.undefined.insert(name);
            }
            _ => {}
        }
    }

    fn bind(&mut self, device: &'a Name, surface: &'a Name) {
        self.bound.insert(device, surface);
        self.discard(surface);
    }

    fn discard(&mut self, surface: &'a Name) {
        self.undefined.extend(self.discarding.get(surface));
    }
}

/// The textures that a call puts where a draw may sample them.
fn textures_given(call: &Call) -> [Option<&Name>; 2] {
    fn of(parameters: &EffectParameters) -> [Option<&Name>; 2] {
        [parameters.texture.as_ref(), parameters.texture2.as_ref()]
    }
    match call {
        Call::Draw(draw) => [draw.texture.0.as_ref(), None],
        Call::DrawPrimitives(draw) => [draw.texture.as_ref(), None],
        Call::Set(set) => [set.texture.given(), set.vertex_texture.given()],
        Call::Parameter(parameter) => [parameter.texture.given(), None],
        Call::Edit(edit) => edit.parameters.as_ref().map_or([None; 2], of),
        Call::Create(create) => match &create.object {
            Object::Font(font) => [Some(&font.texture), None],
            Object::Effect(effect) => of(&effect.parameters),
            _ => [None; 2],
        },
        Call::Batcher(call) => match &**call {
            BatcherCall::Create { texture } => [Some(texture), None],
            BatcherCall::Begin { texture, .. } => [texture.as_ref(), None],
            _ => [None; 2],
        },
        _ => [None; 2],
    }
}
