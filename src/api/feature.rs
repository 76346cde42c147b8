//! What a backend is and can do, and what a script needs of it.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};

use super::{
    Call, DeviceSpec, DrawOverload, EffectKind, GraphicsProfile, Named, Object, PrimitiveType,
    Property, RawTextureSpec, Script, SetData, SurfaceFormat, TargetSpec, TextureSpec,
};

/// A backend's identity and capabilities.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct BackendInfo {
    /// The implementation, such as `FNA`.
    pub name: String,
    /// Its version or commit.
    pub version: String,
    /// What it draws with.
    pub driver: String,
    /// The families of calls that it can make. A case that needs another is not run.
    #[serde(deserialize_with = "known_features")]
    pub capabilities: BTreeSet<Feature>,
}

/// A newer adapter or result file may list features that no case of this build needs.
fn known_features<'de, D: Deserializer<'de>>(names: D) -> Result<BTreeSet<Feature>, D::Error> {
    let names = Vec::<String>::deserialize(names)?;
    Ok(names.iter().flat_map(|name| Feature::parse(name)).collect())
}

named_enums! {
    /// A family of calls, beyond drawing sprites on one offscreen device.
    #[non_exhaustive]
    Feature {
        /// Fonts.
        Text = "text",
        /// `draw_primitives`.
        Primitives = "primitives",
        /// Render targets.
        RenderTargets = "render_targets",
        /// Two or more targets bound at once.
        MultipleTargets = "multiple_targets",
        /// Multisampled surfaces.
        Msaa = "msaa",
        /// Textures with mip levels.
        Mipmaps = "mipmaps",
        /// The real back buffer.
        BackBuffer = "back_buffer",
        /// Devices with the Reach profile.
        Reach = "reach",
        /// Two or more devices.
        MultipleDevices = "multiple_devices",
        /// The effects that XNA ships.
        StockEffects = "stock_effects",
        /// The effects that need custom shaders.
        CustomEffects = "custom_effects",
        /// The `draw_calls` property.
        DrawCalls = "draw_calls",
        /// The `sprite_count` property.
        SpriteCount = "sprite_count",
        /// Batches and textures with no device.
        Deviceless = "deviceless",
        /// CNA's extra overloads of `Draw`.
        CnaOverloads = "cna_overloads",
        /// `release` and `is_freed`.
        Release = "release",
        /// `refuse`.
        Refuse = "refuse",
        /// The quad batcher.
        Batcher = "batcher",
        /// The sprite pool.
        Pool = "pool",
        /// Raw textures, targets in other formats or of no size, and their `format`, `size` and `level_count`.
        Formats = "formats",
        /// The Dxt formats.
        CompressedFormats = "compressed_formats",
        /// The float and half formats.
        FloatFormats = "float_formats",
        /// `write_data`, `read_data` and `read_level`.
        DataRegions = "data_regions",
        /// Targets with mip levels.
        TargetMipmaps = "target_mipmaps",
        /// `Texture2D.FromStream`.
        Streams = "streams",
        /// `reset_device`.
        DeviceReset = "device_reset",
        /// A device's vertex textures, and the `VertexTexture` effect.
        VertexTextures = "vertex_textures",
        /// The `SampleSlot` effect.
        SlotEffects = "slot_effects",
        /// Line lists and strips.
        Lines = "lines",
        /// The `range` of `draw_primitives`.
        DrawRanges = "draw_ranges",
        /// `parameter`.
        EffectParameters = "effect_parameters",
        /// Vertex and index buffers as objects, and `draw_buffers`.
        Buffers = "buffers",
        /// `technique`, and the effects `InvertOrTint`, `ShowValue` and `OwnStates`.
        EffectDetails = "effect_details",
        /// `Effect.Clone`.
        EffectClones = "effect_clones",
        /// `SaveAsPng` and `SaveAsJpeg`.
        SavedTextures = "saved_textures",
        /// `read_back_buffer`.
        BackBufferRegions = "back_buffer_regions",
        /// Targets that prefer a count of samples other than 1 or 4.
        SampleCounts = "sample_counts",
    }
}

impl Feature {
    /// Every feature of version 0.1, which ends with [`Self::Pool`].
    ///
    /// The set never grows, so a backend that lists it does not claim what is added later.
    pub fn all() -> BTreeSet<Self> {
        let features = Self::ALL.iter().copied();
        features.filter(|feature| *feature <= Self::Pool).collect()
    }
}

impl Script {
    /// The features that these calls use.
    pub fn needs(&self) -> BTreeSet<Feature> {
        needs(self.distinct())
    }
}

impl Call {
    /// The features that this call uses.
    pub fn needs(&self) -> BTreeSet<Feature> {
        needs(std::slice::from_ref(self))
    }
}

fn needs(calls: &[Call]) -> BTreeSet<Feature> {
    let mut needs = BTreeSet::new();
    for call in calls {
        note_call(call, &mut |feature, is_used| {
            needs.extend(is_used.then_some(feature))
        });
    }
    needs
}

// A backend that was written before an addition must never be sent it, or it could misread the
// call and fail. So these name every call, object and property, and every key of those that hold
// pixels: an addition does not compile until it is given a feature here.

fn note_call(call: &Call, note: &mut impl FnMut(Feature, bool)) {
    match call {
        Call::Create(create) => note_object(&create.name, &create.object, note),
        Call::Draw(draw) => note(
            Feature::CnaOverloads,
            draw.overload >= Some(DrawOverload::CnaXy),
        ),
        Call::DrawString(_) | Call::MeasureString(_) => note(Feature::Text, true),
        Call::DrawPrimitives(draw) => {
            note(Feature::DrawRanges, draw.range.is_some());
            note_primitive(draw.primitive, note);
        }
        Call::WriteData(_) | Call::ReadData(_) | Call::ReadLevel(_) => {
            note(Feature::DataRegions, true)
        }
        Call::ResetDevice(_) => note(Feature::DeviceReset, true),
        Call::Parameter(_) => note(Feature::EffectParameters, true),
        Call::Technique(_) => note(Feature::EffectDetails, true),
        Call::ReadBackBuffer(_) => note(Feature::BackBufferRegions, true),
        Call::WriteBuffer(_) | Call::ReadBuffer(_) => note(Feature::Buffers, true),
        Call::DrawBuffers(draw) => {
            note(Feature::Buffers, true);
            note_primitive(draw.primitive, note);
        }
        Call::Set(set) => {
            let sets_buffer = set.vertex_buffers.is_some() || !set.index_buffer.is_omitted();
            note(Feature::Buffers, sets_buffer);
            let targets = set.render_targets.as_ref().map_or(0, Vec::len);
            note(Feature::MultipleTargets, targets > 1);
            note(Feature::VertexTextures, !set.vertex_texture.is_omitted());
        }
        Call::Get(get) => note_property(get.property, note),
        Call::Release(_) => note(Feature::Release, true),
        Call::Refuse(_) => note(Feature::Refuse, true),
        Call::Batcher(_) => note(Feature::Batcher, true),
        Call::Pool(_) => note(Feature::Pool, true),
        Call::SetData(SetData {
            texture: _,
            level: _,
            image: _,
        })
        | Call::Begin(_)
        | Call::End(_)
        | Call::Clear(_)
        | Call::Apply(_)
        | Call::Present(_)
        | Call::Edit(_)
        | Call::ReadPixels(_)
        | Call::Dispose(_) => {}
    }
}

fn note_primitive(primitive: PrimitiveType, note: &mut impl FnMut(Feature, bool)) {
    note(Feature::Primitives, true);
    match primitive {
        PrimitiveType::TriangleList | PrimitiveType::TriangleStrip => {}
        PrimitiveType::LineList | PrimitiveType::LineStrip => note(Feature::Lines, true),
    }
}

fn note_object(name: &str, object: &Object, note: &mut impl FnMut(Feature, bool)) {
    match object {
        Object::Device(DeviceSpec {
            size: _,
            clear: _,
            profile,
            depth_format: _,
            samples,
            back_buffer,
        }) => {
            note(Feature::MultipleDevices, name != "device");
            note(Feature::Reach, *profile == GraphicsProfile::Reach);
            note(Feature::BackBuffer, *back_buffer);
            note(Feature::Msaa, *samples > 1);
        }
        Object::Batch(batch) => note(Feature::Deviceless, batch.deviceless),
        Object::Texture(TextureSpec {
            device,
            mipmap,
            levels: _,
        }) => {
            note(Feature::Deviceless, device.0.is_none());
            note(Feature::Mipmaps, *mipmap);
        }
        Object::RawTexture(RawTextureSpec {
            device: _,
            size: _,
            format,
            mipmap,
            levels: _,
        }) => {
            note(Feature::Formats, true);
            note(Feature::Mipmaps, *mipmap);
            note_format(*format, note);
        }
        Object::Stream(_) => note(Feature::Streams, true),
        Object::Saved(_) => note(Feature::SavedTextures, true),
        Object::Target(TargetSpec {
            device: _,
            size,
            depth_format: _,
            samples,
            usage: _,
            format,
            mipmap,
        }) => {
            note(Feature::RenderTargets, true);
            note(Feature::Msaa, *samples > 1);
            note(Feature::SampleCounts, !matches!(samples, 1 | 4));
            note(Feature::TargetMipmaps, *mipmap);
            note(Feature::Formats, size.contains(&0));
            note_format(*format, note);
        }
        Object::Font(_) => note(Feature::Text, true),
        Object::Effect(effect) => {
            use EffectKind::*;
            let feature = match effect.kind {
                BasicEffect | AlphaTestEffect | DualTextureEffect => Feature::StockEffects,
                Tint | Invert | Overlay | AllTargets | InvertThenTint => Feature::CustomEffects,
                SampleSlot => Feature::SlotEffects,
                VertexTexture => Feature::VertexTextures,
                InvertOrTint | ShowValue | OwnStates => Feature::EffectDetails,
            };
            note(Feature::EffectClones, effect.clone_of.is_some());
            note(feature, true);
        }
        Object::VertexBuffer(_) | Object::IndexBuffer(_) => note(Feature::Buffers, true),
        Object::State(_) => {}
    }
}

fn note_format(format: SurfaceFormat, note: &mut impl FnMut(Feature, bool)) {
    note(Feature::Formats, format != SurfaceFormat::Color);
    note(Feature::CompressedFormats, format.is_compressed());
    note(Feature::FloatFormats, format.is_float());
}

fn note_property(property: Property, note: &mut impl FnMut(Feature, bool)) {
    use Property::*;
    match property {
        DrawCalls => note(Feature::DrawCalls, true),
        SpriteCount => note(Feature::SpriteCount, true),
        Format | LevelCount | Size => note(Feature::Formats, true),
        VertexTexture => note(Feature::VertexTextures, true),
        VertexBuffers | IndexBuffer => note(Feature::Buffers, true),
        IsFreed => note(Feature::Release, true),
        Blend | DepthStencil | Rasterizer | Sampler | VertexSampler | Texture | RenderTargets
        | Viewport | ScissorRectangle | BlendFactor | MultiSampleMask | ReferenceStencil
        | Properties | Name | Tag | IsDisposed | DisposingEvents | DefaultCharacter | Applies => {}
    }
}
