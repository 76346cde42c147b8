//! The `get` and `edit` calls.

use std::rc::Rc;

use super::objects::{Object, Objects, misaddressed};
use crate::api::{Edit, EffectParameters, Get, Name, Property, Reply, State};
use crate::reference::device::Device;
use crate::reference::effect::Parameters;
use crate::reference::error::Result;
use crate::reference::state_object::{AnyState, StateObject};

impl Objects {
    pub fn get(&self, get: &Get) -> Result<Reply> {
        let of = &get.of;
        let device = || self.device(of).map(|device| device.borrow_mut());
        Ok(match get.property {
            Property::Blend => Reply::value(device()?.blend().properties()),
            Property::DepthStencil => Reply::value(device()?.depth_stencil().properties()),
            Property::Rasterizer => Reply::value(device()?.rasterizer().properties()),
            Property::Sampler => Reply::value(device()?.sampler(get.slot)?.properties()),
            Property::VertexSampler => {
                Reply::value(device()?.vertex_sampler(get.slot)?.properties())
            }
            Property::Texture => Reply::value(
                device()?
                    .texture(get.slot)?
                    .and_then(|texture| self.name_of(&texture.resource)),
            ),
            Property::RenderTargets => {
                let device = device()?;
                let names = device
                    .render_targets()
                    .iter()
                    .map(|target| self.name_of(&target.resource));
                Reply::value(names.collect::<Vec<_>>())
            }
            Property::Viewport => Reply::value(device()?.viewport()),
            Property::ScissorRectangle => Reply::value(device()?.scissor_rectangle()),
            Property::BlendFactor => Reply::value(device()?.blend_factor()),
            Property::MultiSampleMask => Reply::value(device()?.multi_sample_mask()),
            Property::ReferenceStencil => Reply::value(device()?.reference_stencil()),
            Property::DrawCalls => Reply::value(device()?.draw_calls()),
            Property::SpriteCount => Reply::value(device()?.sprite_count),
            Property::Properties => Reply::value(self.any_state(of)?.properties()),
            Property::Name => self.with_resource(of, |resource| Reply::value(&resource.name))?,
            Property::Tag => self.with_resource(of, |resource| Reply::value(&resource.tag))?,
            Property::IsDisposed => {
                self.with_resource(of, |resource| Reply::value(resource.is_disposed()))?
            }
            Property::DisposingEvents => {
                self.with_resource(of, |resource| Reply::value(resource.disposing_events()))?
            }
            Property::IsFreed => Reply::value(match self.by_name.get(of) {
                Some(Object::Released(texture)) => texture.upgrade().is_none(),
                Some(Object::Texture(_)) => false,
                _ => return Err(misaddressed(of)),
            }),
            Property::DefaultCharacter => Reply::value(self.font(of)?.layout.default_character()),
            Property::Format => Reply::value(self.texture(of)?.shape.format),
            Property::LevelCount => Reply::value(self.texture(of)?.spec.levels),
            Property::Size => Reply::value(match device() {
                Ok(device) => device.own_surface.spec.size,
                Err(_) => self.texture(of)?.spec.size,
            }),
            Property::VertexTexture => Reply::value(
                device()?
                    .vertex_texture(get.slot)?
                    .and_then(|texture| self.name_of(&texture.resource)),
            ),
            Property::VertexBuffers => {
                let device = device()?;
                let buffers = device.streams.vertices.iter();
                let names = buffers.map(|(buffer, _)| self.name_of(&buffer.resource));
                Reply::value(names.collect::<Vec<_>>())
            }
            Property::IndexBuffer => {
                let buffer = device()?.streams.indices.clone();
                Reply::value(buffer.and_then(|buffer| self.name_of(&buffer.resource)))
            }
            Property::Applies => Reply::value(self.effect(of)?.applies()),
        })
    }

    pub fn edit(&self, edit: &Edit) -> Result {
        let of = &edit.of;
        self.edit_state(of, &edit.blend, |device| Ok(device.blend().clone()))?;
        self.edit_state(of, &edit.depth_stencil, |device| {
            Ok(device.depth_stencil().clone())
        })?;
        self.edit_state(of, &edit.rasterizer, |device| {
            Ok(device.rasterizer().clone())
        })?;
        self.edit_state(of, &edit.sampler, |device| device.sampler(0).cloned())?;
        if let Some(values) = &edit.parameters {
            self.assign_parameters(&mut self.effect(of)?.parameters.borrow_mut(), values)?;
        }
        if let Some(character) = edit.default_character.present() {
            self.font(of)?
                .layout
                .set_default_character(character.copied())?;
        }
        if edit.name.is_some() {
            self.with_resource(of, |resource| resource.name.replace(edit.name.clone()))?;
        }
        if edit.tag.is_some() {
            self.with_resource(of, |resource| resource.tag.replace(edit.tag.clone()))?;
        }
        Ok(())
    }

    fn edit_state<S: State>(
        &self,
        of: &Name,
        patch: &Option<S::Patch>,
        getter: fn(&mut Device) -> Result<Rc<StateObject<S>>>,
    ) -> Result {
        let Some(patch) = patch else { return Ok(()) };
        let state = match self.device(of) {
            Ok(device) => getter(&mut device.borrow_mut())?,
            Err(_) => self.named_state(of)?,
        };
        state.edit(patch)
    }

    pub fn assign_parameters(
        &self,
        parameters: &mut Parameters,
        values: &EffectParameters,
    ) -> Result {
        fn assign<T>(parameter: &mut T, value: Option<T>) {
            if let Some(value) = value {
                *parameter = value;
            }
        }
        for (parameter, name) in parameters
            .textures
            .iter_mut()
            .zip([&values.texture, &values.texture2])
        {
            assign(parameter, self.texture_parameter(name.as_ref())?.map(Some));
        }
        assign(&mut parameters.world, values.world);
        assign(&mut parameters.view, values.view);
        assign(&mut parameters.projection, values.projection);
        assign(&mut parameters.texture_enabled, values.texture_enabled);
        assign(
            &mut parameters.vertex_color_enabled,
            values.vertex_color_enabled,
        );
        assign(
            &mut parameters.diffuse_color,
            values
                .diffuse_color
                .map(|rgb| rgb.map(|factor| factor.0).into()),
        );
        assign(&mut parameters.alpha, values.alpha.map(|alpha| alpha.0));
        assign(&mut parameters.alpha_function, values.alpha_function);
        assign(&mut parameters.reference_alpha, values.reference_alpha);
        if values.diffuse_color.is_some() || values.alpha.is_some() {
            parameters.shader_color = None;
        }
        if values.world.or(values.view).or(values.projection).is_some() {
            parameters.shader_transform = None;
        }
        Ok(())
    }
}
