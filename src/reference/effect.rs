//! The named effects, as the stages that each pass makes active.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use glam::{Vec2, Vec3, Vec4};

use super::device::{Coloring, Device, PixelStage, Sampling, SharedDevice, VertexStage};
use super::error::{Result, require};
use super::resource::Resource;
use super::shader_value::ShaderValue;
use super::state_object::StateObject;
use super::texture::Texture;
use crate::api::{BlendState, CompareFunction, EffectKind, ErrorKind, Matrix, SamplerState};

pub struct Effect {
    pub resource: Resource,
    pub device: SharedDevice,
    pub parameters: RefCell<Parameters>,
    pub source: Source,
    /// The position of the current technique.
    pub technique: Cell<usize>,
    applies: Cell<u64>,
}

/// What is compiled into an effect, and so is the same in its clones.
#[derive(Clone, Copy)]
pub struct Source {
    pub kind: EffectKind,
    /// The slot that it reads or the part that it shows, if it is of a kind that is told.
    pub slot: i32,
    pub sampler: Option<SamplerState>,
    pub blend: Option<BlendState>,
}

#[derive(Clone)]
pub struct Parameters {
    pub world: Matrix,
    pub view: Matrix,
    pub projection: Matrix,
    pub textures: [Option<Rc<Texture>>; 2],
    pub texture_enabled: bool,
    pub vertex_color_enabled: bool,
    pub diffuse_color: Vec3,
    pub alpha: f32,
    pub alpha_function: CompareFunction,
    pub reference_alpha: u8,
    pub value: Option<ShaderValue>,
    /// What the shader was last given. Applying the effect works out anew those that an edit has emptied.
    pub shader_color: Option<Vec4>,
    pub shader_transform: Option<Matrix>,
}

impl Default for Parameters {
    fn default() -> Self {
        Self {
            world: Matrix::IDENTITY,
            view: Matrix::IDENTITY,
            projection: Matrix::IDENTITY,
            textures: [None, None],
            texture_enabled: false,
            vertex_color_enabled: false,
            diffuse_color: Vec3::ONE,
            alpha: 1.0,
            alpha_function: CompareFunction::Greater,
            reference_alpha: 0,
            value: None,
            shader_color: None,
            shader_transform: None,
        }
    }
}

impl From<EffectKind> for Source {
    fn from(kind: EffectKind) -> Self {
        Self {
            kind,
            slot: 0,
            sampler: None,
            blend: None,
        }
    }
}

impl Effect {
    pub fn new(device: SharedDevice, source: Source, parameters: Parameters) -> Self {
        Self {
            resource: Resource::default(),
            device,
            parameters: parameters.into(),
            source,
            technique: Cell::new(0),
            applies: Cell::new(0),
        }
    }

    pub fn duplicate(&self) -> Result<Self> {
        self.resource.require_alive()?;
        let mut parameters = self.parameters.borrow().clone();
        (parameters.shader_color, parameters.shader_transform) = (None, None);
        Ok(Self::new(Rc::clone(&self.device), self.source, parameters))
    }

    pub fn pass_count(&self) -> u32 {
        if self.source.kind == EffectKind::InvertThenTint {
            2
        } else {
            1
        }
    }

    pub fn applies(&self) -> u64 {
        self.applies.get()
    }

    /// Makes one pass active, with the parameters as they are now.
    pub fn apply(&self, pass: u32, device: &mut Device) -> Result {
        self.resource.require_alive()?;
        require(
            pass < self.pass_count(),
            ErrorKind::ArgumentOutOfRange,
            "there is no such pass",
        )?;
        self.applies.update(|count| count + 1);
        let parameters = &mut *self.parameters.borrow_mut();
        device.pixel_stage = self.pixel_stage(pass, parameters);
        if self.source.kind == EffectKind::OwnStates {
            self.apply_states(device, parameters.textures[0].as_ref())?;
        }
        if !self.source.kind.has_vertex_stage() {
            return Ok(());
        }
        let slots = match device.pixel_stage.sampling {
            Sampling::None => 0,
            Sampling::Plain(_) | Sampling::Inverted => 1,
            Sampling::Dual => 2,
        };
        device.vertex_stage = VertexStage {
            is_applied: true,
            transform: *parameters.shader_transform.get_or_insert_with(|| {
                parameters
                    .world
                    .then(parameters.view)
                    .then(parameters.projection)
            }),
            correction: Vec2::ZERO,
            coloring: match (self.source.kind, parameters.vertex_color_enabled) {
                (EffectKind::VertexTexture, _) => Coloring::Texture(self.source.slot),
                (_, true) => Coloring::Own,
                (_, false) => Coloring::White,
            },
            coordinates: slots.max((self.source.kind == EffectKind::VertexTexture).into()),
        };
        let mut textures = (0..slots.into()).zip(&parameters.textures);
        textures.try_for_each(|(slot, texture)| device.load_texture(slot, texture.as_ref()))
    }

    fn apply_states(&self, device: &mut Device, texture: Option<&Rc<Texture>>) -> Result {
        let Source {
            slot,
            sampler,
            blend,
            ..
        } = self.source;
        blend.map_or(Ok(()), |blend| device.set_blend(&StateObject::new(blend)))?;
        sampler.map_or(Ok(()), |sampler| {
            device.set_sampler(slot, &StateObject::new(sampler))
        })?;
        device.load_texture(slot, texture)
    }

    fn pixel_stage(&self, pass: u32, parameters: &mut Parameters) -> PixelStage {
        let plain = PixelStage::default();
        let color = parameters.diffuse_color.extend(1.0) * parameters.alpha;
        let factor = *parameters.shader_color.get_or_insert(color);
        let tinted = PixelStage { factor, ..plain };
        // Only one kind has a second technique, and it has no second pass.
        match (self.source.kind, pass as usize + self.technique.get()) {
            (EffectKind::BasicEffect, _) if !parameters.texture_enabled => PixelStage {
                sampling: Sampling::None,
                ..tinted
            },
            (EffectKind::AlphaTestEffect, _) => PixelStage {
                alpha_test: Some((parameters.alpha_function, parameters.reference_alpha)),
                ..tinted
            },
            (EffectKind::DualTextureEffect, _) => PixelStage {
                sampling: Sampling::Dual,
                ..tinted
            },
            (EffectKind::Invert, _)
            | (EffectKind::InvertThenTint | EffectKind::InvertOrTint, 0) => PixelStage {
                sampling: Sampling::Inverted,
                ..plain
            },
            (
                EffectKind::BasicEffect
                | EffectKind::Tint
                | EffectKind::InvertThenTint
                | EffectKind::InvertOrTint,
                _,
            ) => tinted,
            (EffectKind::ShowValue, _) => PixelStage {
                factor: parameters.value.as_ref().map_or(factor, |value| {
                    factor * value.part(self.source.slot as usize)
                }),
                ..plain
            },
            (EffectKind::SampleSlot | EffectKind::OwnStates, _) => PixelStage {
                sampling: Sampling::Plain(self.source.slot),
                ..plain
            },
            (EffectKind::VertexTexture, _) => PixelStage {
                sampling: Sampling::None,
                ..plain
            },
            (EffectKind::Overlay, _) => PixelStage {
                sampling: Sampling::Dual,
                ..plain
            },
            (EffectKind::AllTargets, _) => PixelStage {
                writes_all_targets: true,
                ..plain
            },
        }
    }
}
