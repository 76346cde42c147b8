//! The values that govern a draw, listed from the API's schemas.

use std::ops::Range;
use std::sync::LazyLock;

use schemars::{JsonSchema, schema_for};
use serde_json::{Map, Value, json};

use crate::api::{
    Begin, BlendState, Clear, DepthStencilState, Draw, DrawPrimitives, DrawString,
    EffectParameters, RasterizerState, SamplerState, State, wire_value,
};

/// A kind of call that changes pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Act {
    Sprite,
    Text,
    Primitives,
    Clear,
    /// A texture's or target's constructor.
    Create,
    /// `SetData` or `GetData`.
    Transfer,
}

pub const BATCHED: &[Act] = &[Act::Sprite, Act::Text];
pub const DRAWN: &[Act] = &[Act::Sprite, Act::Text, Act::Primitives];
pub const ANY: &[Act] = &[Act::Sprite, Act::Text, Act::Primitives, Act::Clear];

/// Values that are given together: one state's, one effect's or one call's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    Blend,
    DepthStencil,
    Rasterizer,
    Sampler,
    SecondSampler,
    Device,
    Effect,
    Begin,
    Draw,
    DrawString,
    DrawPrimitives,
    Clear,
    /// The slot above 1 that the effect reads.
    HighSlot,
    /// The vertex slot that the effect of a 3D draw reads.
    VertexSlot,
    NewTarget,
    NewTexture,
    SetData,
    GetData,
}

/// One state property, effect parameter or call argument.
#[derive(Debug)]
pub struct Field {
    pub group: Group,
    /// Its place among its group's fields.
    pub index: usize,
    pub key: String,
    /// What it is when nobody gives it, if that is not null.
    pub default: Option<Value>,
}

/// Keys that hold no value of their own. They pick the receiver or the overload, or are expanded
/// before a backend sees them.
const NOT_VALUES: [&str; 7] = [
    "device",
    "batch",
    "overload",
    "builder",
    "buffered",
    "wide_indices",
    "copies",
];

/// Begin's arguments that are groups themselves.
pub const STATES: [Group; 4] = [
    Group::Blend,
    Group::DepthStencil,
    Group::Rasterizer,
    Group::Sampler,
];

fn keys<T: JsonSchema>() -> Vec<String> {
    let schema = schema_for!(T);
    let properties = schema.get("properties").and_then(Value::as_object);
    let keys = properties.into_iter().flatten().map(|(key, _)| key.clone());
    keys.collect()
}

fn state<S: State>() -> (Vec<String>, Value) {
    (keys::<S::Patch>(), wire_value(S::default()))
}

/// The keys of this table of defaults.
fn listed(defaults: Value) -> (Vec<String>, Value) {
    let keys = defaults.as_object().into_iter().flat_map(Map::keys);
    (keys.cloned().collect(), defaults)
}

impl Group {
    pub const ALL: [Self; 18] = [
        Self::Blend,
        Self::DepthStencil,
        Self::Rasterizer,
        Self::Sampler,
        Self::SecondSampler,
        Self::Device,
        Self::Effect,
        Self::Begin,
        Self::Draw,
        Self::DrawString,
        Self::DrawPrimitives,
        Self::Clear,
        Self::HighSlot,
        Self::VertexSlot,
        Self::NewTarget,
        Self::NewTexture,
        Self::SetData,
        Self::GetData,
    ];

    /// Its name in ids, which for a state or a call is also its key on the wire.
    pub fn name(self) -> &'static str {
        match self {
            Self::Blend => "blend",
            Self::DepthStencil => "depth_stencil",
            Self::Rasterizer => "rasterizer",
            Self::Sampler => "sampler",
            Self::SecondSampler => "sampler1",
            Self::Device => "device",
            Self::Effect => "effect",
            Self::Begin => "begin",
            Self::Draw => "draw",
            Self::DrawString => "draw_string",
            Self::DrawPrimitives => "draw_primitives",
            Self::Clear => "clear",
            Self::HighSlot => "high_slot",
            Self::VertexSlot => "vertex_slot",
            Self::NewTarget => "new_target",
            Self::NewTexture => "new_texture",
            Self::SetData => "set_data",
            Self::GetData => "get_data",
        }
    }

    /// The slots that it stands for, if there are several.
    pub fn slots(self) -> Range<u32> {
        match self {
            Self::HighSlot => 2..16,
            Self::VertexSlot => 0..4,
            _ => 0..0,
        }
    }

    pub fn fields(self) -> &'static [Field] {
        static FIELDS: LazyLock<[Vec<Field>; Group::ALL.len()]> =
            LazyLock::new(|| Group::ALL.map(Group::list));
        &FIELDS[self as usize]
    }

    fn list(self) -> Vec<Field> {
        let (keys, defaults) = match self {
            Self::Blend => state::<BlendState>(),
            Self::DepthStencil => state::<DepthStencilState>(),
            Self::Rasterizer => state::<RasterizerState>(),
            Self::Sampler | Self::SecondSampler => state::<SamplerState>(),
            Self::Device => listed(json!({
                "viewport": null, "depth_range": null, "scissor_rectangle": null, "texture1": null,
            })),
            Self::Effect => (keys::<EffectParameters>(), Value::Null),
            Self::Begin => (keys::<Begin>(), json!({ "sort": "Deferred" })),
            Self::Draw => (keys::<Draw>(), Value::Null),
            Self::DrawString => (keys::<DrawString>(), Value::Null),
            Self::DrawPrimitives => (
                keys::<DrawPrimitives>(),
                json!({ "primitive": "TriangleList" }),
            ),
            Self::Clear => (keys::<Clear>(), Value::Null),
            Self::HighSlot => {
                let (keys, defaults) = state::<SamplerState>();
                ([keys, vec!["texture".into()]].concat(), defaults)
            }
            // A vertex texture can only be point-sampled, and no named effect picks its level.
            Self::VertexSlot => {
                listed(json!({ "address_u": "Wrap", "address_v": "Wrap", "texture": null }))
            }
            Self::NewTarget => listed(json!({
                "depth_format": "None", "samples": 1, "usage": "DiscardContents",
                "format": "Color", "mipmap": false,
            })),
            Self::NewTexture => listed(json!({ "format": "Color", "mipmap": false })),
            // A wrong count, or a rectangle of a wrong size, can only throw.
            Self::SetData => listed(json!({
                "texture": null, "level": 0, "origin": [0, 0], "start": 0, "data": null,
            })),
            Self::GetData => {
                listed(json!({ "texture": null, "level": 0, "origin": [0, 0], "start": 0 }))
            }
        };
        let is_value = |key: &String| {
            !NOT_VALUES.contains(&key.as_str()) && STATES.iter().all(|state| state.name() != key)
        };
        let fields = keys.into_iter().filter(is_value).enumerate();
        fields
            .map(|(index, key)| Field {
                group: self,
                index,
                default: defaults.get(&key).filter(|value| !value.is_null()).cloned(),
                key,
            })
            .collect()
    }
}

impl Field {
    /// Whether a call that lacks it takes another form, rather than its default. Such a call says
    /// nothing about it.
    pub fn picks_the_form(&self) -> bool {
        self.group == Group::Clear || matches!(&*self.key, "position" | "dest" | "indices")
    }

    /// Whether it governs only the second, third or fourth of several targets.
    pub fn needs_several_targets(&self) -> bool {
        let number = self.key.strip_prefix("color_write_channels");
        number.is_some_and(|number| !number.is_empty())
    }

    /// Whether it goes back to its default when the device gets another surface to draw to.
    pub fn follows_the_surface(&self) -> bool {
        self.group == Group::Device && self.key != "texture1"
    }

    /// The calls whose pixels it can change.
    pub fn acts(&self) -> &'static [Act] {
        match (self.group, &*self.key) {
            // Only a pixel-only effect writes several targets, or reads slot 1 without filling it.
            (Group::Device, "texture1") => BATCHED,
            _ if self.needs_several_targets() => BATCHED,
            // A sprite brings its own texture, and has no coordinates for a second.
            (Group::Effect, "texture" | "texture2") => &[Act::Primitives],
            (Group::Begin | Group::HighSlot, _) => BATCHED,
            (Group::NewTarget | Group::NewTexture, _) => &[Act::Create],
            (Group::SetData | Group::GetData, _) => &[Act::Transfer],
            (Group::Draw, _) => &[Act::Sprite],
            (Group::DrawString, _) => &[Act::Text],
            (Group::DrawPrimitives | Group::VertexSlot, _) => &[Act::Primitives],
            (Group::Clear, _) => &[Act::Clear],
            _ => DRAWN,
        }
    }
}
