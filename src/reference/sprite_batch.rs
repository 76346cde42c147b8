//! `SpriteBatch`.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::LazyLock;

use glam::Vec2;

use super::device::{Device, PixelStage, SharedDevice, Topology, VertexStage};
use super::effect::Effect;
use super::error::{Result, non_null, require, throw};
use super::font::Font;
use super::geometry::size_of;
use super::primitives::quad_indices;
use super::resource::Resource;
use super::sort::{SortEntry, Sorter};
use super::sprite::{Extent, Pose, Sprite};
use super::state_object::StateObject;
use super::texture::Texture;
use crate::api::{
    BlendState, DepthStencilState, ErrorKind, Matrix, OrRaw, RasterizerState, Rect, SamplerState,
    SpriteSortMode,
};
use crate::render::QUAD_INDICES;

/// How many sprites a batch's vertex buffer holds.
const BUFFER_SPRITES: usize = 2048;
/// With less room than this, a run that does not fit starts the buffer again.
const LEAST_ROOM: usize = 256;

/// Begin's arguments. Each `None` stands for its default.
pub struct Settings {
    pub sort: OrRaw<SpriteSortMode>,
    pub blend: Option<Rc<StateObject<BlendState>>>,
    pub sampler: Option<Rc<StateObject<SamplerState>>>,
    pub depth_stencil: Option<Rc<StateObject<DepthStencilState>>>,
    pub rasterizer: Option<Rc<StateObject<RasterizerState>>>,
    pub effect: Option<Rc<Effect>>,
    pub transform: Matrix,
}

/// An open Begin and End pair.
struct Pair {
    settings: Settings,
    queue: Vec<Sprite>,
}

pub struct SpriteBatch {
    pub resource: Resource,
    /// A batch with no device keeps the order of calls, and draws nothing.
    device: Option<SharedDevice>,
    sorter: Sorter,
    pair: RefCell<Option<Pair>>,
    /// How many sprites the vertex buffer has taken since it was last started again.
    buffered: Cell<usize>,
}

impl SpriteBatch {
    pub fn new(device: Option<SharedDevice>, sorter: Sorter) -> Self {
        Self {
            resource: Resource::default(),
            device,
            sorter,
            pair: RefCell::default(),
            buffered: Cell::new(0),
        }
    }

    pub fn is_open(&self) -> bool {
        self.pair.borrow().is_some()
    }

    /// The serial of its device, if it has one.
    pub fn owner(&self) -> Option<u32> {
        Some(self.device.as_ref()?.borrow().serial)
    }

    pub fn begin(&self, settings: Settings) -> Result {
        self.resource.require_alive()?;
        let mut pair = self.pair.borrow_mut();
        require(
            pair.is_none(),
            ErrorKind::InvalidOperation,
            "Begin was called again before End",
        )?;
        if let Some(device) = &self.device {
            let device = &mut device.borrow_mut();
            let open = &device.open_batches;
            let clashes = open.immediate || (settings.is_immediate() && open.count > 0);
            require(
                !clashes,
                ErrorKind::InvalidOperation,
                "an Immediate batch cannot be open beside another",
            )?;
            device.graphics.renderer.borrow_mut().begin_sprites()?;
            if settings.is_immediate() {
                settings.apply(device)?;
            }
            device.open_batches.count += 1;
            device.open_batches.immediate = settings.is_immediate();
        }
        *pair = Some(Pair {
            settings,
            queue: Vec::new(),
        });
        Ok(())
    }

    pub fn draw(
        &self,
        texture: Option<&Rc<Texture>>,
        source: Option<Rect>,
        extent: Extent,
        pose: Pose,
    ) -> Result {
        self.resource.require_alive()?;
        let sprite = Sprite::new(non_null(texture, "texture")?, source, extent, pose);
        self.with_pair(|pair| self.submit(pair, sprite))
    }

    pub fn draw_string(
        &self,
        font: Option<&Font>,
        text: Option<&str>,
        scale: Vec2,
        pose: Pose,
    ) -> Result {
        self.resource.require_alive()?;
        let (font, text) = (non_null(font, "font")?, non_null(text, "text")?);
        font.layout.arrange(text, pose, scale, |source, pose| {
            self.draw(
                Some(&font.texture),
                Some(source),
                Extent::Scale(scale),
                pose,
            )
        })?;
        // CNA's `misuse.draw-unopened-empty`.
        self.with_pair(|_| Ok(()))
    }

    /// If applying states or drawing fails the pair stays open, and another End tries again.
    pub fn end(&self) -> Result {
        self.resource.require_alive()?;
        let verdict = self.with_pair(|pair| {
            let Some(device) = &self.device else {
                return Ok(Ok(()));
            };
            let device = &mut device.borrow_mut();
            if !pair.settings.is_immediate() {
                pair.settings.apply(device)?;
            }
            let verdict = device.graphics.renderer.borrow_mut().end_sprites();
            if verdict.is_ok() && !pair.queue.is_empty() {
                self.render(&pair.settings, device, &self.in_drawing_order(pair)?)?;
            }
            device.open_batches.count -= 1;
            device.open_batches.immediate = false;
            Ok(verdict)
        })?;
        self.pair.take();
        Ok(verdict?)
    }

    /// Drops queued sprites. A pair that was open stays counted on the device.
    pub fn dispose(&self) {
        self.resource.dispose();
        self.pair.take();
    }

    fn with_pair<T>(&self, work: impl FnOnce(&mut Pair) -> Result<T>) -> Result<T> {
        match &mut *self.pair.borrow_mut() {
            Some(pair) => work(pair),
            None => Err(throw(
                ErrorKind::InvalidOperation,
                "Begin has not been called",
            )),
        }
    }

    fn submit(&self, pair: &mut Pair, sprite: Sprite) -> Result {
        sprite.texture.resource.require_alive()?;
        let Some(device) = &self.device else {
            return Ok(());
        };
        let device = &mut device.borrow_mut();
        device.require_usable(&sprite.texture)?;
        if pair.settings.is_immediate() {
            self.render(&pair.settings, device, &[&sprite])?;
        } else {
            pair.queue.push(sprite);
        }
        device.sprite_count += 1;
        Ok(())
    }

    fn in_drawing_order<'a>(&self, pair: &'a Pair) -> Result<Vec<&'a Sprite>> {
        let OrRaw::Known(mode) = pair.settings.sort else {
            return Err(throw(ErrorKind::NotSupported, "the sort mode is unknown"));
        };
        let key: fn(&Sprite) -> f32 = match mode {
            SpriteSortMode::Deferred | SpriteSortMode::Immediate => {
                return Ok(pair.queue.iter().collect());
            }
            SpriteSortMode::Texture => |sprite| sprite.texture.serial as f32,
            SpriteSortMode::BackToFront => |sprite| -sprite.pose.layer_depth,
            SpriteSortMode::FrontToBack => |sprite| sprite.pose.layer_depth,
        };
        let entries = (0..).zip(&pair.queue).map(|(index, sprite)| SortEntry {
            key: key(sprite),
            index,
        });
        let mut entries: Vec<_> = entries.collect();
        (self.sorter)(mode, &mut entries);
        Ok(entries
            .iter()
            .filter_map(|entry| pair.queue.get(entry.index as usize))
            .collect())
    }

    /// Draws each run of one texture, once for each pass of the effect.
    fn render(&self, settings: &Settings, device: &mut Device, sprites: &[&Sprite]) -> Result {
        for run in sprites.chunk_by(|a, b| Rc::ptr_eq(&a.texture, &b.texture)) {
            let Some(effect) = &settings.effect else {
                self.render_run(device, run)?;
                continue;
            };
            for pass in 0..effect.pass_count() {
                effect.apply(pass, device)?;
                self.render_run(device, run)?;
            }
        }
        Ok(())
    }

    fn render_run(&self, device: &mut Device, mut run: &[&Sprite]) -> Result {
        static INDICES: LazyLock<Vec<[u32; 6]>> =
            LazyLock::new(|| quad_indices(0..BUFFER_SPRITES, QUAD_INDICES).collect());
        device.set_texture(0, run.first().map(|sprite| &sprite.texture))?;
        device.streams.displace(true);
        while !run.is_empty() {
            let chunk;
            (chunk, run) = run.split_at(self.reserve(run.len()));
            let mut quads: Vec<_> = chunk.iter().map(|sprite| sprite.quad()).collect();
            let indices = INDICES[..chunk.len()].as_flattened();
            device.draw(quads.as_flattened_mut(), indices, Topology::Triangles)?;
        }
        Ok(())
    }

    /// Takes room in the vertex buffer, and says for how many of the sprites.
    fn reserve(&self, sprites: usize) -> usize {
        let room = BUFFER_SPRITES - self.buffered.get();
        if room < sprites.min(LEAST_ROOM) {
            self.buffered.set(0);
        }
        let taken = sprites.min(BUFFER_SPRITES - self.buffered.get());
        self.buffered.update(|buffered| buffered + taken);
        taken
    }
}

impl Settings {
    fn is_immediate(&self) -> bool {
        self.sort == SpriteSortMode::Immediate.into()
    }

    /// Puts the four states and the sprite shader on the device, where they stay.
    fn apply(&self, device: &mut Device) -> Result {
        let presets = Rc::clone(&device.graphics);
        device.set_blend(&presets.blend.or(&self.blend, BlendState::ALPHA_BLEND))?;
        device.set_depth_stencil(
            &presets
                .depth_stencil
                .or(&self.depth_stencil, DepthStencilState::NONE),
        )?;
        device.set_rasterizer(
            &presets
                .rasterizer
                .or(&self.rasterizer, RasterizerState::CULL_COUNTER_CLOCKWISE),
        )?;
        device.set_sampler(
            0,
            &presets
                .sampler
                .or(&self.sampler, SamplerState::LINEAR_CLAMP),
        )?;

        // A far plane of -1 passes layer depth through unchanged.
        let size = size_of(device.viewport().rect);
        let projection = Matrix::ortho([0.0, size.x, size.y, 0.0, 0.0, -1.0]);
        device.vertex_stage =
            VertexStage::for_sprites(self.transform.then(projection), device.half_pixel());
        device.pixel_stage = PixelStage::default();
        Ok(())
    }
}
