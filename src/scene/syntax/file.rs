//! The keys of a scene file that are not simply the arguments of a call.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::marker::PhantomData;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::de::IgnoredAny;
use serde::{Deserialize, Deserializer};

use super::buffers::{IndexBufferKeys, VertexBufferKeys};
use super::step::Step;
use crate::api::form::Form;
use crate::api::{
    Arg, BatchSpec, Bytes, Color, DeviceSpec, EffectSpec, FontSpec, Name, Nullable, OneOrTwo, Real,
    Rect, Size, StateSpec, SurfaceFormat, TargetSpec, TransferOverload, default_device,
};
use crate::scene::Authority;

/// A value that is read later, piece by piece. Here it only says that the key is allowed.
pub struct Later<T>(PhantomData<T>);

impl<'de, T> Deserialize<'de> for Later<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        IgnoredAny::deserialize(deserializer).map(|_| Self(PhantomData))
    }
}

impl<T: JsonSchema> JsonSchema for Later<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        T::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        generator.subschema_for::<T>()
    }
}

type Table<T> = Option<Later<BTreeMap<String, T>>>;

/// A spritespec scene: objects, then calls in order, with the pixels, states and errors expected.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[expect(dead_code, reason = "the tables are read entry by entry")]
pub struct SceneFile {
    /// What the scene shows, in a sentence.
    title: Option<Later<String>>,
    /// The ids of the contracts that it tests.
    #[serde(default)]
    pub contracts: Vec<String>,
    /// The backend whose output `record` wrote as the expectations.
    recorded_from: Option<Later<String>>,
    /// The calls and expectations, in order.
    steps: Later<Vec<Step<'static, 'static>>>,
    /// The default device.
    device: Option<Later<DeviceSpec>>,
    /// Further devices.
    devices: Table<DeviceSpec>,
    /// Further sprite batches.
    batches: Table<BatchSpec>,
    /// Textures.
    textures: Table<TextureKeys>,
    /// Render targets.
    targets: Table<TargetSpec>,
    /// Vertex buffers.
    vertex_buffers: Table<VertexBufferKeys>,
    /// Index buffers.
    index_buffers: Table<IndexBufferKeys>,
    /// Fonts.
    fonts: Table<FontSpec>,
    /// Effects.
    effects: Table<EffectSpec>,
    /// State objects.
    states: Table<StateSpec>,
    /// The colour of each character in pixel art.
    palette: Table<Color>,
    /// Lists of values, or tables of labelled ones. Each combination is a case.
    parameters: Table<serde_json::Value>,
    /// Constants, for "$name".
    values: Table<serde_json::Value>,
}

/// A `_suite.toml`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[expect(dead_code, reason = "the tables are read entry by entry")]
pub struct SuiteFile {
    #[serde(default)]
    pub require_contracts: bool,
    pub authority: Option<Authority>,
    palette: Table<Color>,
    textures: Table<TextureKeys>,
    fonts: Table<FontSpec>,
    values: Table<serde_json::Value>,
}

/// A texture: `fill` and `size`, `art`, `image`, `bytes` and `size`, `stream`, or `saved` and `size`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TextureKeys {
    /// One colour everywhere.
    pub fill: Option<Color>,
    /// Width and height.
    pub size: Option<Size>,
    /// Pixel art.
    pub art: Option<String>,
    /// A PNG, from the scene's folder.
    pub image: Option<String>,
    /// The format of its `bytes`. With no texels at all, it is only constructed.
    pub format: Option<SurfaceFormat>,
    /// Its memory, in hex.
    pub bytes: Option<Bytes>,
    /// A file from the scene's folder, for the backend's own `Texture2D.FromStream`.
    pub stream: Option<String>,
    /// Instead of `stream`, the file itself, in hex.
    pub stream_bytes: Option<Bytes>,
    /// Another texture or target, to save as a PNG at `size` and load again.
    pub saved: Option<Name>,
    /// Saves that as a JPEG instead.
    #[serde(default)]
    pub jpeg: bool,
    /// Gives a texture with no texels a mip chain.
    #[serde(default)]
    pub mipmap: bool,
    /// Its device, or null for none.
    #[serde(default = "default_device")]
    pub device: Nullable<Name>,
    /// Every level below the first.
    pub mips: Option<Vec<PictureKeys>>,
}

/// One of `fill` (or `color`), `art` and `image`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PictureKeys {
    /// One colour everywhere.
    pub fill: Option<Color>,
    /// The same as `fill`.
    pub color: Option<Color>,
    /// Pixel art.
    pub art: Option<String>,
    /// A PNG, from the scene's folder.
    pub image: Option<String>,
    /// For a mip level of a texture that has `bytes`: its memory, in hex.
    pub bytes: Option<Bytes>,
}

/// `Texture2D.SetData`, from one of `fill`, `art`, `image` and `bytes`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SetDataKeys {
    /// The texture or target.
    pub texture: Name,
    /// The overload; by default the shortest that takes the keys given.
    pub overload: Option<TransferOverload>,
    /// The mip level.
    pub level: Option<i32>,
    /// The texels; null means all.
    #[serde(default)]
    pub rect: Arg<Rect>,
    /// The first element of the array to use.
    pub start: Option<i32>,
    /// How many elements; by default, the rest.
    pub count: Option<i32>,
    /// The size of an element in bytes; by default a texel's, or 1 for a compressed format.
    pub element: Option<u32>,
    /// One colour everywhere.
    pub fill: Option<Color>,
    /// Pixel art.
    pub art: Option<String>,
    /// A PNG, from the scene's folder.
    pub image: Option<String>,
    /// The array's memory in hex, or null.
    #[serde(default)]
    pub bytes: Arg<Bytes>,
}

/// `Texture2D.GetData`. Returns the whole array in hex, with `cd` for bytes left alone.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GetDataKeys {
    /// The texture or target.
    pub texture: Option<Name>,
    /// In place of that, a device for `GetBackBufferData`.
    pub device: Option<Name>,
    /// The overload; by default the shortest that takes the keys given.
    pub overload: Option<TransferOverload>,
    /// The mip level.
    pub level: Option<i32>,
    /// The texels; null means all.
    #[serde(default)]
    pub rect: Arg<Rect>,
    /// The first element of the array to use.
    pub start: Option<i32>,
    /// How many elements; by default, the rest.
    pub count: Option<i32>,
    /// The size of an element in bytes; by default a texel's, or 1 for a compressed format.
    pub element: Option<u32>,
    /// How many elements the array has, or null for no array; by default, just enough.
    #[serde(default)]
    pub length: Arg<u32>,
}

/// A 3D rectangle that covers exactly the pixels of `rect`, under either convention for pixel centres.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DrawQuad {
    /// The device.
    #[serde(default = "Name::device")]
    pub device: Name,
    /// The pixels.
    pub rect: Rect,
    /// z, or z at the left and right edges.
    pub depth: Option<OneOrTwo>,
    /// The vertex colour; by default white.
    pub color: Option<Color>,
    /// The texture.
    pub texture: Option<Name>,
    /// A stock effect to draw with.
    pub effect: Option<Name>,
    /// `[u0, v0, u1, v1]`.
    pub uv: Option<[Real; 4]>,
    /// Reverses the winding.
    #[serde(default)]
    pub counter_clockwise: bool,
    /// Draws from a vertex buffer.
    #[serde(default)]
    pub buffered: bool,
    /// The viewport's size; by default the device's.
    pub space: Option<Size>,
}

/// Keeps a surface's pixels.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Capture {
    /// What `same_as` and `differs_from` know it by.
    pub name: String,
    /// The device, target or texture.
    #[serde(default = "Name::device")]
    pub of: Name,
    /// The mip level.
    #[serde(default)]
    pub level: u32,
}

/// What a surface must show, in all four channels.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ExpectPixels {
    /// The device, unbound target or texture to read.
    #[serde(default = "Name::device")]
    pub of: Name,
    /// The mip level.
    #[serde(default)]
    pub level: u32,
    /// One colour everywhere.
    pub color: Option<Color>,
    /// Pixel art, in which `?` is unchecked.
    pub art: Option<String>,
    /// A PNG, from the scene's folder.
    pub image: Option<String>,
    /// Pictures of which one must match.
    pub any_of: Option<Vec<PictureKeys>>,
    /// A capture that every pixel must match.
    pub same_as: Option<String>,
    /// A capture that at least one pixel must not match.
    pub differs_from: Option<String>,
    /// The part to check; by default, all.
    pub rect: Option<Rect>,
    /// The largest difference allowed in a channel.
    pub tolerance: Option<u8>,
    /// Pixels left unchecked: rectangles, or the white part of a mask image.
    #[schemars(with = "Option<IgnoreSchema>")]
    pub ignore: Option<Form<Vec<Rect>>>,
    /// How many pixels must match, instead of all.
    pub at_least: Option<u64>,
    /// Tells `lint` that the draws are meant to leave no trace here.
    pub nothing_drawn: Option<bool>,
}

#[derive(JsonSchema)]
#[serde(untagged, rename = "Ignore")]
#[expect(dead_code, reason = "it only describes the two forms")]
enum IgnoreSchema {
    Mask(String),
    Rectangles(Vec<Rect>),
}
