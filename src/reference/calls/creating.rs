//! The `create` call.

use std::cell::RefCell;
use std::rc::Rc;

use super::objects::{Object, Objects};
use crate::api::{
    self, BatchSpec, BlendState, Create, DepthStencilState, EffectSpec, ErrorKind, GraphicsProfile,
    Name, RasterizerState, SamplerState, SavedSpec, State, StateSpec, StreamSpec, SurfaceFormat,
};
use crate::reference::device::Device;
use crate::reference::effect::{Effect, Parameters, Source};
use crate::reference::error::{Result, non_null, throw};
use crate::reference::font::{Font, Layout};
use crate::reference::profile::Limits;
use crate::reference::shader_value::ShaderValue;
use crate::reference::sort::Sorter;
use crate::reference::sprite_batch::SpriteBatch;
use crate::reference::state_object::StateObject;
use crate::reference::stream;
use crate::reference::texture::{Shape, Texture};

impl Objects {
    pub fn create(&mut self, create: &Create, sorter: Sorter) -> Result {
        let object = match &create.object {
            api::Object::Device(spec) => {
                Object::Device(Rc::new(RefCell::new(Device::new(&self.graphics, spec)?)))
            }
            api::Object::Batch(spec) => Object::Batch(self.new_batch(spec, sorter)?),
            api::Object::Texture(spec) => {
                let size = non_null(spec.levels.first(), "data")?.size();
                let shape = Shape::texture(size, SurfaceFormat::Color, spec.mipmap);
                let levels: Vec<_> = spec.levels.iter().map(|level| level.rgba()).collect();
                Object::Texture(self.new_texture(spec.device.0.as_ref(), shape, &levels)?)
            }
            api::Object::RawTexture(spec) => {
                let device = non_null(spec.device.0.as_ref(), "graphicsDevice")?;
                let shape = Shape::texture(spec.size, spec.format, spec.mipmap);
                let levels: Vec<_> = spec.levels.iter().map(|level| &**level).collect();
                Object::Texture(self.new_texture(Some(device), shape, &levels)?)
            }
            api::Object::Stream(spec) => Object::Texture(self.load_stream(spec)?),
            api::Object::Target(spec) => {
                Object::Texture(self.device(&spec.device)?.borrow().new_target(spec)?)
            }
            api::Object::VertexBuffer(spec) => Object::Buffer(self.new_vertex_buffer(spec)?),
            api::Object::IndexBuffer(spec) => Object::Buffer(self.new_index_buffer(spec)?),
            api::Object::Font(spec) => Object::Font(Font {
                texture: Rc::clone(self.texture(&spec.texture)?),
                layout: Layout::new(spec),
            }),
            api::Object::Effect(spec) => Object::Effect(self.new_effect(spec)?.into()),
            api::Object::Saved(spec) => Object::Texture(self.save_and_load(spec)?),
            api::Object::State(spec) => Object::State(match spec {
                StateSpec::Blend(patch) => StateObject::<BlendState>::from_patch(patch),
                StateSpec::DepthStencil(patch) => {
                    StateObject::<DepthStencilState>::from_patch(patch)
                }
                StateSpec::Rasterizer(patch) => StateObject::<RasterizerState>::from_patch(patch),
                StateSpec::Sampler(patch) => StateObject::<SamplerState>::from_patch(patch),
            }),
        };
        self.by_name.insert(create.name.clone(), object);
        Ok(())
    }

    fn new_batch(&self, spec: &BatchSpec, sorter: Sorter) -> Result<SpriteBatch> {
        let device = match spec.deviceless {
            true => None,
            false => Some(self.device(non_null(spec.device.0.as_ref(), "graphicsDevice")?)?),
        };
        Ok(SpriteBatch::new(device.cloned(), sorter))
    }

    fn new_effect(&self, spec: &EffectSpec) -> Result<Effect> {
        let effect = match &spec.clone_of {
            Some(original) => self.effect(original)?.duplicate()?,
            None => {
                let source = Source {
                    kind: spec.kind,
                    slot: spec.slot as i32,
                    sampler: (spec.sampler.as_ref())
                        .map(|patch| SamplerState::default().patched(patch)),
                    blend: (spec.blend.as_ref()).map(|patch| BlendState::default().patched(patch)),
                };
                let parameters = Parameters {
                    value: spec.value.map(ShaderValue::new),
                    ..Parameters::default()
                };
                Effect::new(Rc::clone(self.device(&spec.device)?), source, parameters)
            }
        };
        self.assign_parameters(&mut effect.parameters.borrow_mut(), &spec.parameters)?;
        Ok(effect)
    }

    fn save_and_load(&self, spec: &SavedSpec) -> Result<Rc<Texture>> {
        let original = self.texture(&spec.texture)?;
        self.require_unbound(original)?;
        let format = SurfaceFormat::Color;
        Limits::of(GraphicsProfile::HiDef).check_texture(spec.size, format, false)?;
        let rgba = stream::saved(&original.texels()?, original.spec.size, spec);
        let shape = Shape::texture(spec.size, format, false);
        Texture::new(&self.graphics, original.owner, shape, &[&rgba])
    }

    fn new_texture(
        &self,
        device: Option<&Name>,
        shape: Shape,
        levels: &[&[u8]],
    ) -> Result<Rc<Texture>> {
        let device = device.map(|name| self.device(name)).transpose()?;
        let device = device.map(|device| device.borrow());
        let widest = Limits::of(GraphicsProfile::HiDef);
        let limits = device.as_ref().map_or(&widest, |device| &device.limits);
        limits.check_texture(shape.size, shape.format, shape.mipmap)?;
        Texture::new(
            &self.graphics,
            device.map(|device| device.serial),
            shape,
            levels,
        )
    }

    fn load_stream(&self, spec: &StreamSpec) -> Result<Rc<Texture>> {
        // XNA has no check here, and throws NullReferenceException.
        let device = spec
            .device
            .0
            .as_ref()
            .ok_or_else(|| throw(ErrorKind::Other, "graphicsDevice is null"))?;
        let (size, rgba) = stream::decode(&spec.file, &self.device(device)?.borrow().limits)?;
        let shape = Shape::texture(size, SurfaceFormat::Color, false);
        self.new_texture(Some(device), shape, &[&rgba])
    }
}
