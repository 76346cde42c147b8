//! `GraphicsDevice`: its states and slots here, its targets and drawing beside.

mod drawing;
mod lowering;
mod streams;
mod targets;
mod vertices;

use std::cell::RefCell;
use std::rc::{Rc, Weak};

pub use drawing::{PixelStage, Sampling, Topology};
pub use vertices::{Coloring, VertexStage};

use super::error::{Result, require, throw};
use super::graphics::Graphics;
use super::profile::Limits;
use super::state_object::StateObject;
use super::texture::Texture;
use crate::api::{
    BlendState, Color, DepthStencilState, DeviceSpec, ErrorKind, RasterizerState, Rect,
    SamplerState, Viewport,
};

const SLOTS: usize = 16;

pub type SharedDevice = Rc<RefCell<Device>>;

/// The sprite batches that are open on a device.
#[derive(Default)]
pub struct OpenBatches {
    pub count: u32,
    pub immediate: bool,
}

/// Values set on the device in place of a state's own, until a state of that type is assigned.
#[derive(Default, PartialEq)]
pub struct Overrides {
    pub blend_factor: Option<Color>,
    pub multi_sample_mask: Option<i32>,
    pub reference_stencil: Option<i32>,
}

pub struct Device {
    pub graphics: Rc<Graphics>,
    pub serial: u32,
    pub limits: Limits,

    pub overrides: Overrides,
    pub vertex_stage: VertexStage,
    pub pixel_stage: PixelStage,
    pub streams: streams::Streams,

    pub open_batches: OpenBatches,
    pub sprite_count: u64,
    draw_calls: u64,

    blend: Rc<StateObject<BlendState>>,
    depth_stencil: Rc<StateObject<DepthStencilState>>,
    rasterizer: Rc<StateObject<RasterizerState>>,
    samplers: [Rc<StateObject<SamplerState>>; SLOTS],
    vertex_samplers: Vec<Rc<StateObject<SamplerState>>>,
    /// A slot does not keep its texture alive.
    textures: [Weak<Texture>; SLOTS],
    vertex_textures: Vec<Weak<Texture>>,

    pub own_surface: Rc<Texture>,
    targets: Vec<Rc<Texture>>,
    viewport: Viewport,
    scissor_rectangle: Rect,
}

impl Device {
    pub fn new(graphics: &Rc<Graphics>, spec: &DeviceSpec) -> Result<Self> {
        let limits = Limits::of(spec.profile);
        limits.check_size(spec.size)?;
        let serial = graphics.next_serial();
        let sampler = graphics.sampler.of(SamplerState::LINEAR_WRAP);
        Ok(Self {
            graphics: Rc::clone(graphics),
            serial,
            overrides: Overrides::default(),
            vertex_stage: VertexStage::default(),
            pixel_stage: PixelStage::default(),
            streams: Default::default(),
            open_batches: OpenBatches::default(),
            sprite_count: 0,
            draw_calls: 0,
            blend: graphics.blend.of(BlendState::OPAQUE),
            depth_stencil: graphics.depth_stencil.of(DepthStencilState::DEFAULT),
            rasterizer: graphics
                .rasterizer
                .of(RasterizerState::CULL_COUNTER_CLOCKWISE),
            samplers: std::array::from_fn(|_| Rc::clone(&sampler)),
            vertex_samplers: vec![sampler; limits.vertex_samplers],
            textures: Default::default(),
            vertex_textures: (0..limits.vertex_samplers).map(|_| Weak::new()).collect(),
            own_surface: targets::own_surface(graphics, serial, spec)?,
            targets: Vec::new(),
            viewport: Rect::of_size(spec.size).into(),
            scissor_rectangle: Rect::of_size(spec.size),
            limits,
        })
    }

    pub fn blend(&self) -> &Rc<StateObject<BlendState>> {
        &self.blend
    }

    pub fn set_blend(&mut self, state: &Rc<StateObject<BlendState>>) -> Result {
        // After an override even the active state is loaded again.
        if self.overrides.blend_factor.is_some() || self.overrides.multi_sample_mask.is_some() {
            state.resource.require_alive()?;
        }
        state.bind(&mut self.blend, |values| self.limits.check_blend(values))?;
        self.overrides.blend_factor = None;
        self.overrides.multi_sample_mask = None;
        Ok(())
    }

    pub fn blend_factor(&self) -> Color {
        (self.overrides.blend_factor).unwrap_or(self.blend.values().blend_factor)
    }

    pub fn multi_sample_mask(&self) -> i32 {
        (self.overrides.multi_sample_mask).unwrap_or(self.blend.values().multi_sample_mask)
    }

    pub fn depth_stencil(&self) -> &Rc<StateObject<DepthStencilState>> {
        &self.depth_stencil
    }

    pub fn set_depth_stencil(&mut self, state: &Rc<StateObject<DepthStencilState>>) -> Result {
        if self.overrides.reference_stencil.is_some() {
            state.resource.require_alive()?;
        }
        state.bind(&mut self.depth_stencil, |_| Ok(()))?;
        self.overrides.reference_stencil = None;
        Ok(())
    }

    pub fn reference_stencil(&self) -> i32 {
        (self.overrides.reference_stencil).unwrap_or(self.depth_stencil.values().reference_stencil)
    }

    pub fn rasterizer(&self) -> &Rc<StateObject<RasterizerState>> {
        &self.rasterizer
    }

    pub fn set_rasterizer(&mut self, state: &Rc<StateObject<RasterizerState>>) -> Result {
        state.bind(&mut self.rasterizer, |_| Ok(()))
    }

    pub fn sampler(&mut self, slot: i32) -> Result<&mut Rc<StateObject<SamplerState>>> {
        slot_of(&mut self.samplers, slot)
    }

    pub fn set_sampler(&mut self, slot: i32, state: &Rc<StateObject<SamplerState>>) -> Result {
        state.bind(self.sampler(slot)?, |_| Ok(()))
    }

    pub fn vertex_sampler(&mut self, slot: i32) -> Result<&mut Rc<StateObject<SamplerState>>> {
        slot_of(&mut self.vertex_samplers, slot)
    }

    pub fn set_vertex_sampler(
        &mut self,
        slot: i32,
        state: &Rc<StateObject<SamplerState>>,
    ) -> Result {
        state.bind(self.vertex_sampler(slot)?, |_| Ok(()))
    }

    pub fn texture(&mut self, slot: i32) -> Result<Option<Rc<Texture>>> {
        occupant(&mut self.textures, slot)
    }

    pub fn vertex_texture(&mut self, slot: i32) -> Result<Option<Rc<Texture>>> {
        occupant(&mut self.vertex_textures, slot)
    }

    pub fn set_vertex_texture(&mut self, slot: i32, texture: Option<&Rc<Texture>>) -> Result {
        if let Some(texture) = texture {
            self.require_usable(texture)?;
            self.require_unbound(texture)?;
            let message = "a vertex texture holds floats or halves";
            require(
                texture.shape.format.is_float(),
                ErrorKind::NotSupported,
                message,
            )?;
        }
        *slot_of(&mut self.vertex_textures, slot)? = texture.map(Rc::downgrade).unwrap_or_default();
        Ok(())
    }

    /// Whether any slot holds the texture.
    pub fn holds(&self, texture: &Rc<Texture>) -> bool {
        (self.textures.iter().chain(&self.vertex_textures))
            .any(|slot| slot.as_ptr() == Rc::as_ptr(texture))
    }

    pub fn set_texture(&mut self, slot: i32, texture: Option<&Rc<Texture>>) -> Result {
        if let Some(texture) = texture {
            self.require_usable(texture)?;
            self.require_unbound(texture)?;
        }
        self.load_texture(slot, texture)
    }

    /// Fills a slot with no check, as an effect does.
    pub fn load_texture(&mut self, slot: i32, texture: Option<&Rc<Texture>>) -> Result {
        *slot_of(&mut self.textures, slot)? = texture.map(Rc::downgrade).unwrap_or_default();
        Ok(())
    }

    /// Refuses a texture that is disposed or belongs to another device.
    pub fn require_usable(&self, texture: &Texture) -> Result {
        texture.resource.require_alive()?;
        let is_ours = texture.owner.is_none_or(|owner| owner == self.serial);
        require(
            is_ours,
            ErrorKind::InvalidOperation,
            "the texture belongs to another device",
        )
    }
}

/// The texture in a slot. Disposing of a texture empties the slots that held it.
fn occupant(slots: &mut [Weak<Texture>], slot: i32) -> Result<Option<Rc<Texture>>> {
    let texture = slot_of(slots, slot)?.upgrade();
    Ok(texture.filter(|texture| !texture.resource.is_disposed()))
}

fn slot_of<T>(slots: &mut [T], slot: i32) -> Result<&mut T> {
    let found = usize::try_from(slot)
        .ok()
        .and_then(|slot| slots.get_mut(slot));
    found.ok_or_else(|| throw(ErrorKind::ArgumentOutOfRange, "there is no such slot"))
}
