//! The named effects, as the stages that each pass makes active.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use glam::{Vec2, Vec3, Vec4};

use super::device::{Coloring, Device, PixelStage, Sampling, SharedDevice, VertexStage};
use super::error::{Result, require};
use super::resource::Resource;
use super::texture::Texture;
use crate::api::{CompareFunction, EffectKind, ErrorKind, Matrix};

pub struct Effect {
    pub resource: Resource,
    pub device: SharedDevice,
    pub parameters: RefCell<Parameters>,
    pub kind: EffectKind,
    /// The slot that it reads, if it is of a kind that is told.
    slot: i32,
    applies: Cell<u64>,
}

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
            shader_color: None,
            shader_transform: None,
        }
    }
}

impl Effect {
    pub fn new(device: SharedDevice, kind: EffectKind, slot: i32, parameters: Parameters) -> Self {
        Self {
            resource: Resource::default(),
            device,
            parameters: parameters.into(),
            kind,
            slot,
            applies: Cell::new(0),
        }
    }

    pub fn pass_count(&self) -> u32 {
        if self.kind == EffectKind::InvertThenTint {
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
        if !self.kind.has_vertex_stage() {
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
            coloring: match (self.kind, parameters.vertex_color_enabled) {
                (EffectKind::VertexTexture, _) => Coloring::Texture(self.slot),
                (_, true) => Coloring::Own,
                (_, false) => Coloring::White,
            },
            coordinates: slots.max((self.kind == EffectKind::VertexTexture).into()),
        };
        let mut textures = (0..slots.into()).zip(&parameters.textures);
        textures.try_for_each(|(slot, texture)| device.load_texture(slot, texture.as_ref()))
    }

    fn pixel_stage(&self, pass: u32, parameters: &mut Parameters) -> PixelStage {
        let plain = PixelStage::default();
        let color = parameters.diffuse_color.extend(1.0) * parameters.alpha;
        let factor = *parameters.shader_color.get_or_insert(color);
        let tinted = PixelStage { factor, ..plain };
        match (self.kind, pass) {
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
            (EffectKind::Invert, _) | (EffectKind::InvertThenTint, 0) => PixelStage {
                sampling: Sampling::Inverted,
                ..plain
            },
            (EffectKind::BasicEffect | EffectKind::Tint | EffectKind::InvertThenTint, _) => tinted,
            (EffectKind::SampleSlot, _) => PixelStage {
                sampling: Sampling::Plain(self.slot),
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
