//! The vocabulary that scenes, backends and reports share.
//!
//! Each call's arguments are defined once, here. Deserializing accepts the forms that people write
//! in scenes; serializing gives the one resolved form that adapters receive.
//!
//! Calls, objects, features and their arguments are `#[non_exhaustive]`, because later releases add
//! to them. Each addition comes with a new [`Feature`], and a backend that does not list it is never
//! sent one.

/// Declares argument structs: unknown keys are refused, and omitted arguments stay off the wire.
macro_rules! arguments {
    ($($item:item)*) => {$(
        #[serde_with::apply(
            Option => #[serde(default, skip_serializing_if = "Option::is_none")],
            Arg => #[serde(default, skip_serializing_if = "Arg::is_omitted")],
        )]
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        #[serde(deny_unknown_fields, rename_all = "snake_case")]
        #[non_exhaustive]
        $item
    )*};
}

/// Gives a type one JSON Schema for scenes and another for the wire.
macro_rules! two_schemas {
    ($type:ident, $generator:ident, scene: $scene:tt, wire: $wire:tt) => {
        impl schemars::JsonSchema for $type {
            fn schema_name() -> std::borrow::Cow<'static, str> {
                stringify!($type).into()
            }

            fn json_schema($generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
                if $generator.contract().is_serialize() {
                    schemars::json_schema!($wire)
                } else {
                    schemars::json_schema!($scene)
                }
            }
        }
    };
}

#[macro_use]
mod enums;
#[macro_use]
mod keyed;

mod argument;
mod batcher_call;
mod buffer_calls;
mod bytes;
mod call;
mod color;
mod color_names;
pub(crate) mod describe;
mod device_calls;
mod effects;
mod feature;
pub(crate) mod form;
mod geometry;
mod image;
mod matrix;
mod objects;
mod pool_call;
mod reply;
mod sprite_calls;
mod states;
mod surface_format;
mod texture_calls;
mod vertex_layout;

pub use argument::{Arg, Name, Nullable};
pub use batcher_call::BatcherCall;
pub use buffer_calls::{
    BufferTransfer, DrawBuffers, IndexBufferSpec, SetDataOptions, VertexBufferSpec,
};
pub use bytes::Bytes;
pub use call::{Call, Script};
pub use color::Color;
pub use device_calls::{
    Apply, Clear, ClearOverload, DrawPrimitives, DrawRange, Present, Refusal, ResetDevice, Set,
    Vertex,
};
pub use effects::{
    EffectKind, EffectParameters, EffectSpec, Parameter, ShaderType, Technique, ValueSpec,
    ValueType,
};
pub use enums::{
    Blend, BlendFunction, CompareFunction, CullMode, DepthFormat, FillMode, Flips, GraphicsProfile,
    OrRaw, PrimitiveType, RenderTargetUsage, SpriteSortMode, StencilOperation, TextureAddressMode,
    TextureFilter, WriteMask,
};
pub use feature::{BackendInfo, Feature};
pub use geometry::{OneOrTwo, Real, Rect, Size, Vector2, Viewport};
pub use image::{Image, ImageSizeError};
pub use matrix::Matrix;
pub use objects::{
    BatchSpec, Create, DeviceSpec, Edit, FontSpec, Get, Glyph, Object, Property, RawTextureSpec,
    SavedSpec, StateSpec, StreamSpec, TargetSpec, TextureSpec,
};
pub use pool_call::{Handle, PoolCall, SizeQuery};
pub use reply::{ErrorKind, Exception, Reply};
pub use sprite_calls::{
    Begin, BeginOverload, Draw, DrawOverload, DrawString, DrawStringOverload, End, MeasureString,
};
pub use states::{
    BlendPatch, BlendState, DepthStencilPatch, DepthStencilState, RasterizerPatch, RasterizerState,
    SamplerPatch, SamplerState, State, StateRef,
};
pub use surface_format::SurfaceFormat;
pub use texture_calls::{ReadLevel, SetData, Transfer, TransferOverload};
pub use vertex_layout::{VertexElement, VertexElementFormat, VertexElementUsage, VertexType};
pub(crate) use {
    argument::is_default,
    device_calls::MOST_CORNERS,
    enums::Named,
    image::{mip_count, mip_size},
    keyed::Keyed,
    objects::default_device,
    reply::wire_value,
};
