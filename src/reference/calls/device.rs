//! Calls on devices.

use std::rc::Rc;

use super::objects::{Object, Objects};
use crate::api::{
    Apply, Arg, Clear, ClearOverload, DrawPrimitives, EffectKind, ResetDevice, Set, State, StateRef,
};
use crate::reference::device::Topology;
use crate::reference::effect::{Effect, Parameters};
use crate::reference::error::{Result, non_null};
use crate::reference::primitives::corner_indices;
use crate::reference::state_object::StateObject;
use crate::render::{ClearValues, ClipVertex, Role};

impl Objects {
    pub fn set(&self, set: &Set) -> Result {
        let mut device = self.device(&set.device)?.borrow_mut();
        if let Some(names) = &set.render_targets {
            let targets = names.iter().map(|name| self.texture(name).cloned());
            device.set_render_targets(targets.collect::<Result<_>>()?)?;
        }
        set.viewport
            .map_or(Ok(()), |viewport| device.set_viewport(viewport))?;
        set.scissor_rectangle
            .map_or(Ok(()), |rect| device.set_scissor_rectangle(rect))?;
        self.assign(&set.blend, |state| device.set_blend(state))?;
        self.assign(&set.depth_stencil, |state| device.set_depth_stencil(state))?;
        self.assign(&set.rasterizer, |state| device.set_rasterizer(state))?;
        self.assign(&set.sampler, |state| device.set_sampler(set.slot, state))?;
        self.assign(&set.vertex_sampler, |state| {
            device.set_vertex_sampler(set.slot, state)
        })?;
        if let Some(name) = set.texture.present() {
            device.set_texture(set.slot, self.optional_texture(name)?)?;
        }
        if let Some(name) = set.vertex_texture.present() {
            device.set_vertex_texture(set.slot, self.optional_texture(name)?)?;
        }
        let overrides = &mut device.overrides;
        overrides.blend_factor = set.blend_factor.or(overrides.blend_factor);
        overrides.multi_sample_mask = set.multi_sample_mask.or(overrides.multi_sample_mask);
        overrides.reference_stencil = set.reference_stencil.or(overrides.reference_stencil);
        if let Some(names) = &set.vertex_buffers {
            let offsets = set.vertex_offsets.iter().flatten().copied();
            let buffers = (names.iter().zip(offsets.chain(std::iter::repeat(0))))
                .map(|(name, first)| Ok((Rc::clone(self.buffer(name)?), first)));
            device.set_vertex_buffers(buffers.collect::<Result<_>>()?)?;
        }
        if let Some(name) = set.index_buffer.present() {
            device.set_index_buffer(name.map(|name| self.buffer(name)).transpose()?)?;
        }
        Ok(())
    }

    fn assign<S: State>(
        &self,
        argument: &Arg<StateRef<S::Patch>>,
        setter: impl FnOnce(&Rc<StateObject<S>>) -> Result,
    ) -> Result {
        let Some(state) = argument.present() else {
            return Ok(());
        };
        setter(&non_null(self.state(state)?, "value")?)
    }

    pub fn clear(&self, clear: &Clear) -> Result {
        let device = self.device(&clear.device)?.borrow();
        match (clear.overload, clear.color) {
            (Some(ClearOverload::Color), Some(color)) => device.clear_all(color),
            _ => device.clear(ClearValues {
                color: clear.color,
                depth: clear.depth.map(|depth| depth.0),
                stencil: clear.stencil.map(|stencil| stencil as u8),
            }),
        }
    }

    pub fn apply(&self, apply: &Apply) -> Result {
        let effect = self.effect(&apply.effect)?;
        effect.apply(apply.pass, &mut effect.device.borrow_mut())
    }

    pub fn draw_primitives(&self, draw: &DrawPrimitives) -> Result {
        let device = self.device(&draw.device)?;
        let effect = match &draw.effect {
            Some(name) => Rc::clone(self.effect(name)?),
            None => {
                let parameters = Parameters {
                    textures: [self.texture_parameter(draw.texture.as_ref())?, None],
                    texture_enabled: draw.texture.is_some(),
                    vertex_color_enabled: true,
                    ..Parameters::default()
                };
                Rc::new(Effect::new(
                    Rc::clone(device),
                    EffectKind::BasicEffect.into(),
                    parameters,
                ))
            }
        };
        let device = &mut device.borrow_mut();
        let topology = Topology::of(draw.primitive);
        for pass in 0..effect.pass_count() {
            effect.apply(pass, device)?;
            let indices = corner_indices(draw, &device.limits)?;
            device.streams.displace(draw.indices.is_some());
            let vertices = draw.vertices.iter().map(|vertex| {
                let [x, y, z] = vertex.position.map(|number| number.0);
                let uv = [vertex.uv, vertex.uv2].map(|uv| uv.map(|number| number.0));
                ClipVertex {
                    position: [x, y, z, 1.0],
                    uv,
                    color: vertex.color,
                }
            });
            device.draw(&mut vertices.collect::<Vec<_>>(), &indices, topology)?;
        }
        Ok(())
    }

    pub fn reset_device(&self, reset: &ResetDevice) -> Result {
        let mut device = self.device(&reset.device)?.borrow_mut();
        device.reset(reset.size)?;
        for object in self.by_name.values() {
            match object {
                Object::Texture(target)
                    if target.spec.role == Role::Target
                        && device.require_usable(target).is_ok() =>
                {
                    target.lose()?
                }
                Object::Buffer(buffer)
                    if buffer.layout.dynamic && buffer.owner == device.serial =>
                {
                    buffer.discard()
                }
                _ => {}
            }
        }
        Ok(())
    }
}
