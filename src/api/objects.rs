//! The objects that a case creates, and the calls that edit and read them.

use std::sync::Arc;

use super::{
    Arg, BlendPatch, Bytes, Color, DepthFormat, DepthStencilPatch, EffectParameters, EffectSpec,
    GraphicsProfile, Image, IndexBufferSpec, Name, Nullable, RasterizerPatch, Real, Rect,
    RenderTargetUsage, SamplerPatch, Size, SurfaceFormat, VertexBufferSpec, is_default,
};

arguments! {
    /// Makes an object and names it.
    pub struct Create {
        /// What later calls know it by.
        pub name: Name,
        /// What to make.
        pub object: Object,
    }

    /// What [`Create`] makes.
    #[expect(clippy::large_enum_variant, reason = "a call holds it in a box")]
    pub enum Object {
        /// A `GraphicsDevice`.
        Device(DeviceSpec),
        /// A `SpriteBatch`.
        Batch(BatchSpec),
        /// A `Texture2D`.
        Texture(TextureSpec),
        /// A `RenderTarget2D`.
        Target(TargetSpec),
        /// A `SpriteFont`.
        Font(FontSpec),
        /// An `Effect`.
        Effect(EffectSpec),
        /// A state object.
        State(StateSpec),
        /// A `Texture2D` in any format.
        RawTexture(RawTextureSpec),
        /// A `Texture2D` from `FromStream`.
        Stream(StreamSpec),
        /// A `VertexBuffer`.
        VertexBuffer(VertexBufferSpec),
        /// An `IndexBuffer`.
        IndexBuffer(IndexBufferSpec),
        /// A `Texture2D` that was saved to a stream and loaded from it again.
        Saved(SavedSpec),
    }

    /// A device, and the surface that it draws to.
    #[serde(default)]
    pub struct DeviceSpec {
        /// The surface's width and height.
        pub size: Size,
        /// The colour it starts with. Depth starts at 1 and stencil at 0.
        pub clear: Color,
        /// The limits that the device enforces.
        pub profile: GraphicsProfile,
        /// The surface's depth and stencil planes.
        pub depth_format: DepthFormat,
        /// 1, or 4 for multisampling.
        pub samples: u32,
        /// Draws to the real back buffer instead of an offscreen target that preserves its contents.
        pub back_buffer: bool,
    }

    /// A sprite batch.
    pub struct BatchSpec {
        /// The constructor's argument.
        #[serde(default = "default_device")]
        pub device: Nullable<Name>,
        /// Uses CNA's constructor that takes no device.
        #[serde(default)]
        pub deviceless: bool,
    }

    /// A texture in the `Color` format.
    pub struct TextureSpec {
        /// Its device, or null for CNA's textures that have none.
        pub device: Nullable<Name>,
        /// Whether it has a full mip chain.
        pub mipmap: bool,
        /// Level 0 alone, or every level of the chain.
        pub levels: Vec<Arc<Image>>,
    }

    /// A texture in any format. Its constructor's arguments are unchecked.
    pub struct RawTextureSpec {
        /// The constructor's argument.
        pub device: Nullable<Name>,
        /// Width and height, which may be 0.
        pub size: Size,
        /// The format.
        pub format: SurfaceFormat,
        /// Whether it has a full mip chain.
        pub mipmap: bool,
        /// The memory of every level, to set in turn; or none, which leaves it undefined.
        pub levels: Vec<Bytes>,
    }

    /// `Texture2D.FromStream`.
    pub struct StreamSpec {
        /// Its device.
        pub device: Nullable<Name>,
        /// What the stream holds.
        pub file: Bytes,
    }

    /// `SaveAsPng` or `SaveAsJpeg` into memory, and then `Texture2D.FromStream` on that.
    pub struct SavedSpec {
        /// The texture or target to save.
        pub texture: Name,
        /// Saves it as a JPEG instead of a PNG.
        pub jpeg: bool,
        /// The width and height to save it at.
        pub size: Size,
    }

    /// A render target. Its contents start undefined.
    pub struct TargetSpec {
        /// Its device.
        #[serde(default = "Name::device")]
        pub device: Name,
        /// Width and height.
        pub size: Size,
        /// Its depth and stencil planes.
        #[serde(default = "no_depth")]
        pub depth_format: DepthFormat,
        /// 1, or the count that it prefers for multisampling. Only 4 says where the samples lie.
        #[serde(default = "one_sample")]
        pub samples: u32,
        /// Whether binding it keeps its contents.
        #[serde(default = "discard_contents")]
        pub usage: RenderTargetUsage,
        /// The format that it prefers.
        #[serde(default, skip_serializing_if = "is_default")]
        pub format: SurfaceFormat,
        /// Whether it has a mip chain, which is made anew when it is unbound.
        #[serde(default, skip_serializing_if = "is_default")]
        pub mipmap: bool,
    }

    /// A font.
    pub struct FontSpec {
        /// The atlas.
        pub texture: Name,
        /// The distance from one line to the next.
        pub line_spacing: i32,
        /// Added between glyphs.
        #[serde(default)]
        pub spacing: Real,
        /// Stands in for characters that have no glyph.
        pub default_character: Option<char>,
        /// The glyphs. Adapters receive them sorted by character.
        pub glyphs: Vec<Glyph>,
    }

    /// One character of a font.
    #[derive(Copy)]
    pub struct Glyph {
        /// The character.
        pub char: char,
        /// Its rectangle in the atlas.
        pub bounds: Rect,
        /// Its offset from the pen, and the size that it measures.
        pub cropping: Rect,
        /// Left bearing, width and right bearing.
        pub kerning: [Real; 3],
    }

    /// A state's type, and its properties over that type's defaults.
    pub enum StateSpec {
        /// A `BlendState`.
        Blend(BlendPatch),
        /// A `DepthStencilState`.
        DepthStencil(DepthStencilPatch),
        /// A `RasterizerState`.
        Rasterizer(RasterizerPatch),
        /// A `SamplerState`.
        Sampler(SamplerPatch),
    }

    /// Sets properties of an object. On a device, it edits the state that the getter returns.
    pub struct Edit {
        /// The object, preset or device.
        #[serde(default = "Name::device")]
        pub of: Name,
        /// Properties of a `BlendState`.
        pub blend: Option<BlendPatch>,
        /// Properties of a `DepthStencilState`.
        pub depth_stencil: Option<DepthStencilPatch>,
        /// Properties of a `RasterizerState`.
        pub rasterizer: Option<RasterizerPatch>,
        /// Properties of a `SamplerState`; on a device, the one in slot 0.
        pub sampler: Option<SamplerPatch>,
        /// Parameters of an effect.
        pub parameters: Option<EffectParameters>,
        /// A font's `DefaultCharacter`.
        pub default_character: Arg<char>,
        /// The `Name` of a state or batch.
        pub name: Option<String>,
        /// The `Tag` of a state or batch.
        pub tag: Option<String>,
    }

    /// Reads one property.
    pub struct Get {
        /// The object, preset or device.
        #[serde(default = "Name::device")]
        pub of: Name,
        /// What to read.
        pub property: Property,
        /// The slot of `sampler`, `vertex_sampler`, `texture` or `vertex_texture`.
        #[serde(default)]
        pub slot: i32,
    }
}

named_enums! {
    /// What [`Get`] can read.
    #[non_exhaustive]
    Property {
        /// A device's blend state, as its properties and `name`.
        Blend = "blend",
        /// A device's depth-stencil state, likewise.
        DepthStencil = "depth_stencil",
        /// A device's rasterizer state, likewise.
        Rasterizer = "rasterizer",
        /// The state in one of a device's sampler slots, likewise.
        Sampler = "sampler",
        /// The state in one of a device's vertex sampler slots, likewise.
        VertexSampler = "vertex_sampler",
        /// The scene's name for the texture in one of a device's slots, or null.
        Texture = "texture",
        /// The scene's names for a device's bound targets.
        RenderTargets = "render_targets",
        /// A device's viewport, as six numbers.
        Viewport = "viewport",
        /// A device's scissor rectangle.
        ScissorRectangle = "scissor_rectangle",
        /// A device's `BlendFactor`.
        BlendFactor = "blend_factor",
        /// A device's `MultiSampleMask`.
        MultiSampleMask = "multi_sample_mask",
        /// A device's `ReferenceStencil`.
        ReferenceStencil = "reference_stencil",
        /// How many native draws a device has issued in this case.
        DrawCalls = "draw_calls",
        /// How many sprites a device's batches have accepted in this case.
        SpriteCount = "sprite_count",
        /// A state's properties and `name`.
        Properties = "properties",
        /// The `Name` of a state or batch, or null.
        Name = "name",
        /// The `Tag` of a state or batch, or null.
        Tag = "tag",
        /// Whether a state, batch, texture, buffer or effect is disposed.
        IsDisposed = "is_disposed",
        /// How often a state or batch has raised `Disposing`.
        DisposingEvents = "disposing_events",
        /// Whether a released texture's memory is gone.
        IsFreed = "is_freed",
        /// A font's `DefaultCharacter`, or null.
        DefaultCharacter = "default_character",
        /// How often any pass of an effect has been applied.
        Applies = "applies",
        /// A texture's or target's `Format`.
        Format = "format",
        /// A texture's or target's `LevelCount`.
        LevelCount = "level_count",
        /// The width and height of a texture, a target or a device's back buffer.
        Size = "size",
        /// The scene's name for the texture in one of a device's vertex slots, or null.
        VertexTexture = "vertex_texture",
        /// The scene's names for the vertex buffers that are set on a device.
        VertexBuffers = "vertex_buffers",
        /// The scene's name for a device's `Indices`, or null.
        IndexBuffer = "index_buffer",
    }
}

impl Default for DeviceSpec {
    fn default() -> Self {
        Self {
            size: [8, 6],
            clear: Color::BLACK,
            profile: GraphicsProfile::HiDef,
            depth_format: DepthFormat::Depth24Stencil8,
            samples: 1,
            back_buffer: false,
        }
    }
}

impl Default for BatchSpec {
    fn default() -> Self {
        Self {
            device: default_device(),
            deviceless: false,
        }
    }
}

pub(crate) fn default_device() -> Nullable<Name> {
    Nullable(Some(Name::device()))
}

fn no_depth() -> DepthFormat {
    DepthFormat::None
}

fn one_sample() -> u32 {
    1
}

fn discard_contents() -> RenderTargetUsage {
    RenderTargetUsage::DiscardContents
}
