//! Effects, and the calls on their parameters and techniques.

use super::{Arg, BlendPatch, CompareFunction, Matrix, Name, Real, SamplerPatch, is_default};

arguments! {
    /// An effect.
    pub struct EffectSpec {
        /// Its device.
        #[serde(default = "Name::device")]
        pub device: Name,
        /// Which effect.
        pub kind: EffectKind,
        /// Values over its defaults.
        #[serde(default)]
        pub parameters: EffectParameters,
        /// The slot that it reads, or the part of its value that `ShowValue` shows.
        #[serde(default, skip_serializing_if = "is_default")]
        pub slot: u32,
        /// An effect of the same kind to `Clone`. Only `parameters` then apply, to the clone.
        pub clone_of: Option<Name>,
        /// The declaration of `ShowValue`'s parameter `Value`.
        pub value: Option<ValueSpec>,
        /// The filter, addressing and levels that `OwnStates` gives its slot.
        pub sampler: Option<SamplerPatch>,
        /// The factors and functions that `OwnStates` blends with.
        pub blend: Option<BlendPatch>,
    }

    /// Some of an effect's parameters.
    #[derive(Default)]
    pub struct EffectParameters {
        /// The first transform of a stock effect.
        pub world: Option<Matrix>,
        /// The second.
        pub view: Option<Matrix>,
        /// The third.
        pub projection: Option<Matrix>,
        /// The texture for slot 0.
        pub texture: Option<Name>,
        /// The texture for slot 1.
        pub texture2: Option<Name>,
        /// Whether `BasicEffect` samples slot 0.
        pub texture_enabled: Option<bool>,
        /// Whether a stock effect uses vertex colours.
        pub vertex_color_enabled: Option<bool>,
        /// Red, green and blue factors from 0 to 1.
        pub diffuse_color: Option<[Real; 3]>,
        /// A factor from 0 to 1 for all four channels.
        pub alpha: Option<Real>,
        /// `AlphaTestEffect`'s test.
        pub alpha_function: Option<CompareFunction>,
        /// `AlphaTestEffect`'s reference.
        pub reference_alpha: Option<u8>,
    }

    /// A shader's parameter, as HLSL declares it.
    #[derive(Copy)]
    pub struct ValueSpec {
        /// Its type, or that of its items.
        pub r#type: ShaderType,
        /// How many items it has, if it is an array.
        pub length: Option<u8>,
    }

    /// Looks up one of an effect's `Parameters`, and may set it. Returns its `Name`, or null if there is none.
    pub struct Parameter {
        /// The effect.
        pub effect: Name,
        /// The parameter's name. Give this or `index`.
        pub name: Option<String>,
        /// Its position.
        pub index: Option<i32>,
        /// Which of an array's `Elements` to set or read.
        pub item: Option<u8>,
        /// The overload of `SetValue` or `GetValue`; by default, the one for as many floats as `value` has.
        pub r#type: Option<ValueType>,
        /// Passes or asks for an array of this many.
        pub count: Option<u8>,
        /// The numbers for `SetValue`. A matrix is 16, row by row, and a Boolean is 0 or 1.
        pub value: Option<Vec<Real>>,
        /// A texture, for `SetValue`.
        pub texture: Arg<Name>,
        /// Calls `GetValue`, and returns the numbers in place of the name.
        #[serde(default, skip_serializing_if = "is_default")]
        pub read: bool,
    }

    /// Looks up one of an effect's `Techniques`, and makes it current. Returns its `Name`, or null if there is none.
    pub struct Technique {
        /// The effect.
        pub effect: Name,
        /// The technique's name. Give this or `index`.
        pub name: Option<String>,
        /// Its position.
        pub index: Option<i32>,
        /// Also looks up one of its `Passes` by name, and returns that one's `Name`, or null.
        pub pass_name: Option<String>,
    }
}

named_enums! {
    /// An effect whose maths SPEC_FORMAT.md defines.
    #[non_exhaustive]
    EffectKind {
        /// XNA's, without lighting or fog.
        BasicEffect,
        /// XNA's, without fog.
        AlphaTestEffect,
        /// XNA's, without fog.
        DualTextureEffect,
        /// Pixel stage only: multiplies by its diffuse colour and alpha.
        Tint,
        /// Pixel stage only: inverts the texel's colour.
        Invert,
        /// Pixel stage only: `DualTextureEffect`'s product, with one set of coordinates.
        Overlay,
        /// Pixel stage only: writes its colour to every bound target.
        AllTargets,
        /// Pixel stage only: a pass of `Invert`, then a pass of `Tint`.
        InvertThenTint,
        /// Pixel stage only: the texel from its `slot`, times the vertex colour.
        SampleSlot,
        /// Places vertices as a stock effect does, and colours each from vertex texture `slot`.
        VertexTexture,
        /// Pixel stage only: two techniques, `Invert` and `Tint`.
        InvertOrTint,
        /// Pixel stage only: `Tint`, times one part of the parameter `Value`.
        ShowValue,
        /// Pixel stage only: `SampleSlot`, whose pass puts its own texture and states on the device.
        OwnStates,
    }

    /// A type in HLSL.
    #[non_exhaustive]
    ShaderType {
        Bool = "bool", Int = "int", Float = "float", Float2 = "float2", Float3 = "float3", Float4 = "float4",
        Float3x3 = "float3x3", Float4x3 = "float4x3", Float4x4 = "float4x4",
    }

    /// What `SetValue` takes or `GetValue` gives. `MatrixTranspose` is a matrix in the methods that transpose it.
    #[non_exhaustive]
    ValueType { Boolean, Int32, Single, Vector2, Vector3, Vector4, Matrix, MatrixTranspose }
}

impl EffectKind {
    /// Whether it places vertices itself, and so can draw primitives.
    pub fn has_vertex_stage(self) -> bool {
        self.is_stock() || self == Self::VertexTexture
    }

    /// Whether XNA ships it. The others need custom shaders.
    pub fn is_stock(self) -> bool {
        match self {
            Self::BasicEffect | Self::AlphaTestEffect | Self::DualTextureEffect => true,
            Self::Tint
            | Self::Invert
            | Self::Overlay
            | Self::AllTargets
            | Self::InvertThenTint
            | Self::SampleSlot
            | Self::VertexTexture
            | Self::InvertOrTint
            | Self::ShowValue
            | Self::OwnStates => false,
        }
    }
}

impl ShaderType {
    /// Its rows and columns. A vector is one row.
    pub(crate) fn shape(self) -> [usize; 2] {
        match self {
            Self::Bool | Self::Int | Self::Float => [1, 1],
            Self::Float2 => [1, 2],
            Self::Float3 => [1, 3],
            Self::Float4 => [1, 4],
            Self::Float3x3 => [3, 3],
            Self::Float4x3 => [4, 3],
            Self::Float4x4 => [4, 4],
        }
    }

    /// How many parts `ShowValue` can show of it: a matrix's columns, or else the whole.
    pub(crate) fn parts(self) -> usize {
        match self.shape() {
            [1, _] => 1,
            [_, columns] => columns,
        }
    }
}

impl ValueType {
    /// How many numbers make one.
    pub(crate) fn size(self) -> usize {
        match self {
            Self::Boolean | Self::Int32 | Self::Single => 1,
            Self::Vector2 => 2,
            Self::Vector3 => 3,
            Self::Vector4 => 4,
            Self::Matrix | Self::MatrixTranspose => 16,
        }
    }
}
