//! A custom batcher: textured quads in one growing buffer, drawn in one call.

use std::rc::Rc;

use bytemuck::{Pod, Zeroable};
use glam::Vec2;

use super::device::{PixelStage, SharedDevice, Topology, VertexStage};
use super::error::Result;
use super::geometry::{corner_of, size_of};
use super::primitives::quad_indices;
use super::sprite::CORNERS;
use super::state_object::StateObject;
use super::texture::Texture;
use crate::api::{
    BlendState, Color, DepthStencilState, Matrix, RasterizerState, Rect, SamplerState,
};
use crate::render::{BATCHER_INDICES, ClipVertex};

const FIRST_CAPACITY: usize = 2048;

#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct BatcherVertex {
    pub position: [f32; 3],
    pub uv: [f32; 2],
    pub color: Color,
}

/// Begin's arguments. Each `None` stands for its default.
#[derive(Default)]
pub struct BatcherSettings {
    pub texture: Option<Rc<Texture>>,
    pub view: Option<Matrix>,
    pub projection: Option<Matrix>,
    pub sampler: Option<Rc<StateObject<SamplerState>>>,
}

/// It checks no order of calls: quads are drawn with whatever the latest Begin chose.
pub struct QuadBatcher {
    device: SharedDevice,
    built_in_image: Rc<Texture>,
    texture: Rc<Texture>,
    transform: Matrix,
    sampler: Option<Rc<StateObject<SamplerState>>>,
    quads: Vec<[BatcherVertex; 4]>,
    indices: Vec<[u32; 6]>,
    capacity: usize,
    rebuilds: u32,
}

impl QuadBatcher {
    pub fn new(device: SharedDevice, built_in_image: Rc<Texture>) -> Self {
        Self {
            device,
            texture: Rc::clone(&built_in_image),
            built_in_image,
            transform: Matrix::IDENTITY,
            sampler: None,
            quads: Vec::new(),
            indices: quad_indices(0..FIRST_CAPACITY, BATCHER_INDICES).collect(),
            capacity: FIRST_CAPACITY,
            rebuilds: 0,
        }
    }

    pub fn begin(&mut self, settings: BatcherSettings) {
        // The size stands in for the right and bottom edges, so an offset viewport distorts.
        let viewport = self.device.borrow().viewport().rect;
        let (corner, size) = (corner_of(viewport), size_of(viewport));
        let ortho = Matrix::ortho([corner.x, size.x, size.y, corner.y, 0.0, 1.0]);
        self.transform = settings
            .view
            .unwrap_or(Matrix::IDENTITY)
            .then(settings.projection.unwrap_or(ortho));
        self.texture = settings
            .texture
            .unwrap_or_else(|| Rc::clone(&self.built_in_image));
        self.sampler = settings.sampler;
    }

    pub fn draw(&mut self, position: Vec2, color: Color) {
        if self.quads.len() == self.capacity {
            self.capacity *= 2;
        }
        let size = size_of(Rect::of_size(self.texture.spec.size));
        self.quads.push(CORNERS.map(|corner| BatcherVertex {
            position: (position + corner * size).extend(0.0).into(),
            uv: corner.into(),
            color,
        }));
    }

    pub fn end(&mut self) -> Result {
        if self.quads.is_empty() {
            return Ok(());
        }
        if self.indices.len() < self.capacity {
            self.indices.extend(quad_indices(
                self.indices.len()..self.capacity,
                BATCHER_INDICES,
            ));
            self.rebuilds += 1;
        }
        let mut device = self.device.borrow_mut();
        let presets = Rc::clone(&device.graphics);
        device.set_rasterizer(
            &presets
                .rasterizer
                .of(RasterizerState::CULL_COUNTER_CLOCKWISE),
        )?;
        device.set_depth_stencil(&presets.depth_stencil.of(DepthStencilState::NONE))?;
        device.set_blend(&presets.blend.of(BlendState::ALPHA_BLEND))?;
        device.set_sampler(
            0,
            &presets
                .sampler
                .or(&self.sampler, SamplerState::LINEAR_CLAMP),
        )?;
        device.set_texture(0, Some(&self.texture))?;
        device.vertex_stage = VertexStage::for_sprites(self.transform, device.half_pixel());
        device.streams.displace(true);
        device.pixel_stage = PixelStage::default();

        let vertices = self.vertices().iter().map(|vertex| {
            let [x, y, z] = vertex.position;
            ClipVertex {
                position: [x, y, z, 1.0],
                uv: [vertex.uv; 2],
                color: vertex.color,
            }
        });
        device.limits.check_geometry(2 * self.quads.len(), true)?;
        device.draw(
            &mut vertices.collect::<Vec<_>>(),
            self.pending_indices(),
            Topology::Triangles,
        )?;
        self.quads.clear();
        Ok(())
    }

    pub fn vertices(&self) -> &[BatcherVertex] {
        self.quads.as_flattened()
    }

    /// The index buffer, by quad. It lags behind the capacity until the next End.
    pub fn indices(&self) -> &[[u32; 6]] {
        &self.indices
    }

    pub fn pending_quads(&self) -> usize {
        self.quads.len()
    }

    pub fn capacity(&self) -> usize {
        self.capacity
    }

    pub fn rebuilds(&self) -> u32 {
        self.rebuilds
    }

    fn pending_indices(&self) -> &[u32] {
        self.indices[..self.quads.len()].as_flattened()
    }
}
