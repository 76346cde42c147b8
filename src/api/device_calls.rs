//! `GraphicsDevice` calls.

use super::{
    Arg, BlendPatch, Color, DepthStencilPatch, Name, PrimitiveType, RasterizerPatch, Real, Rect,
    SamplerPatch, Size, StateRef, Vector2, Viewport,
};

arguments! {
    /// Device properties. They are assigned in the order of these keys.
    pub struct Set {
        /// The device.
        #[serde(default = "Name::device")]
        pub device: Name,
        /// The targets to bind; none means the device's own surface.
        pub render_targets: Option<Vec<Name>>,
        /// `Viewport`.
        pub viewport: Option<Viewport>,
        /// `ScissorRectangle`.
        pub scissor_rectangle: Option<Rect>,
        /// `BlendState`.
        pub blend: Arg<StateRef<BlendPatch>>,
        /// `DepthStencilState`.
        pub depth_stencil: Arg<StateRef<DepthStencilPatch>>,
        /// `RasterizerState`.
        pub rasterizer: Arg<StateRef<RasterizerPatch>>,
        /// `SamplerStates[slot]`.
        pub sampler: Arg<StateRef<SamplerPatch>>,
        /// `VertexSamplerStates[slot]`.
        pub vertex_sampler: Arg<StateRef<SamplerPatch>>,
        /// `Textures[slot]`.
        pub texture: Arg<Name>,
        /// `VertexTextures[slot]`.
        pub vertex_texture: Arg<Name>,
        /// The slot of the samplers and textures.
        #[serde(default)]
        pub slot: i32,
        /// `BlendFactor`.
        pub blend_factor: Option<Color>,
        /// `MultiSampleMask`.
        pub multi_sample_mask: Option<i32>,
        /// `ReferenceStencil`.
        pub reference_stencil: Option<i32>,
        /// `SetVertexBuffer` for none or one, and `SetVertexBuffers` for more.
        pub vertex_buffers: Option<Vec<Name>>,
        /// The vertex at which each of those starts.
        pub vertex_offsets: Option<Vec<i32>>,
        /// `Indices`.
        pub index_buffer: Arg<Name>,
    }

    /// `GraphicsDevice.Clear`.
    pub struct Clear {
        /// The device.
        #[serde(default = "Name::device")]
        pub device: Name,
        /// The overload; by default `color` when only a colour is given.
        pub overload: Option<ClearOverload>,
        /// The colour.
        pub color: Option<Color>,
        /// The depth.
        pub depth: Option<Real>,
        /// The stencil value.
        pub stencil: Option<i32>,
    }

    /// Draws triangles under the device's current states.
    pub struct DrawPrimitives {
        /// The device.
        #[serde(default = "Name::device")]
        pub device: Name,
        /// How the vertices form triangles or lines.
        #[serde(default = "triangle_list")]
        pub primitive: PrimitiveType,
        /// The texture of the implied `BasicEffect`, which has identity matrices and vertex colours.
        pub texture: Option<Name>,
        /// An effect to draw with instead, once for each pass.
        pub effect: Option<Name>,
        /// The vertices.
        pub vertices: Vec<Vertex>,
        /// Indices into the vertices.
        pub indices: Option<Vec<u32>>,
        /// Passes 32-bit indices instead of 16-bit ones.
        #[serde(default)]
        pub wide_indices: bool,
        /// Draws from vertex and index buffers instead of user arrays.
        #[serde(default)]
        pub buffered: bool,
        /// Repeats the indices, or else the vertices, within the one call. A backend receives
        /// them expanded, unless it is an adapter that asks for this shorthand.
        pub copies: Option<u32>,
        /// The draw call's offsets and counts, if it is not to draw everything.
        pub range: Option<DrawRange>,
    }

    /// The part of its vertices and indices that a draw uses. The numbers are unchecked.
    #[derive(Copy)]
    pub struct DrawRange {
        /// The first vertex, or the number added to each index.
        #[serde(default)]
        pub first_vertex: i32,
        /// How many vertices the indices reach; by default, the rest. Backends always receive it.
        pub vertex_count: Option<i32>,
        /// The first index.
        #[serde(default)]
        pub first_index: i32,
        /// How many triangles or lines.
        pub primitive_count: i32,
    }

    /// A vertex of [`DrawPrimitives`].
    #[derive(Copy)]
    pub struct Vertex {
        /// `[x, y, z]`; clip space, unless an effect transforms it.
        pub position: [Real; 3],
        /// Its colour.
        #[serde(default = "Color::white")]
        pub color: Color,
        /// Coordinates for slot 0.
        #[serde(default)]
        pub uv: Vector2,
        /// Coordinates for slot 1.
        #[serde(default)]
        pub uv2: Vector2,
    }

    /// `EffectPass.Apply`.
    pub struct Apply {
        /// The effect.
        pub effect: Name,
        /// The pass, counted from 0.
        #[serde(default)]
        pub pass: u32,
    }

    /// `GraphicsDevice.Reset`.
    pub struct ResetDevice {
        /// The device.
        #[serde(default = "Name::device")]
        pub device: Name,
        /// A new size for its back buffer.
        pub size: Option<Size>,
    }

    /// `GraphicsDevice.Present`.
    pub struct Present {
        /// The device.
        #[serde(default = "Name::device")]
        pub device: Name,
    }
}

named_enums! {
    /// An overload of `Clear`.
    #[non_exhaustive]
    ClearOverload {
        /// `(color)`
        Color = "color",
        /// `(options, color, depth, stencil)`, naming the planes whose values are given.
        Options = "options",
    }

    /// A point at which the renderer under a sprite batch can fail.
    #[non_exhaustive]
    Refusal { Begin = "begin", End = "end" }
}

/// The most vertices and indices in one case.
pub(crate) const MOST_CORNERS: u64 = 2_000_000;

impl DrawPrimitives {
    /// How many indices, or else vertices, it draws.
    pub(crate) fn corner_count(&self) -> u64 {
        let once = self.indices.as_ref().map_or(self.vertices.len(), Vec::len);
        (once as u64).saturating_mul(self.copies.unwrap_or(1).into())
    }

    /// Writes `copies` out in full.
    pub(crate) fn expand_copies(&mut self) {
        match (self.copies.take(), &mut self.indices) {
            (Some(copies), Some(indices)) => *indices = indices.repeat(copies as usize),
            (Some(copies), None) => self.vertices = self.vertices.repeat(copies as usize),
            (None, _) => {}
        }
    }
}

pub(super) fn triangle_list() -> PrimitiveType {
    PrimitiveType::TriangleList
}
