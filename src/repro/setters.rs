//! Assigning properties: `set`, `edit`, and the initializers of states and effects.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::Inexpressible;
use super::calls::optional;
use super::literal::Literal;
use super::method::{Code, Method, Role};
use super::objects::character_or_null;
use super::syntax::{self, list, pascal_case};
use crate::api::{
    Arg, Blend, BlendFunction, Color, CompareFunction, CullMode, Edit, EffectKind,
    EffectParameters, FillMode, Name, Object, OrRaw, Real, Set, StateRef, StencilOperation,
    TextureAddressMode, TextureFilter, WriteMask, wire_value,
};
use crate::judge::values::compare;

/// `value` as a `T`, if it is in the form that a backend answers with.
pub fn parsed<T: DeserializeOwned + Serialize>(value: &Value) -> Code<T> {
    let parsed = T::deserialize(value).ok();
    let exact = parsed.filter(|parsed| compare("", value, &wire_value(parsed)).is_empty());
    exact.ok_or(Inexpressible::ImpossibleValue)
}

pub fn literal<T: DeserializeOwned + Serialize + Literal>(value: &Value) -> Code<String> {
    parsed::<T>(value).map(|value| value.csharp())
}

/// A value for the property of a state that has this key.
pub fn state_value(key: &str, value: &Value) -> Code<String> {
    let literal = match key.trim_start_matches("counter_clockwise_") {
        "color_source_blend" | "color_destination_blend" => literal::<OrRaw<Blend>>,
        "alpha_source_blend" | "alpha_destination_blend" => literal::<OrRaw<Blend>>,
        "color_blend_function" | "alpha_blend_function" => literal::<OrRaw<BlendFunction>>,
        key if key.starts_with("color_write_channels") => literal::<WriteMask>,
        "blend_factor" => literal::<Color>,
        "depth_buffer_function" | "stencil_function" => literal::<OrRaw<CompareFunction>>,
        "stencil_pass" | "stencil_fail" => literal::<OrRaw<StencilOperation>>,
        "stencil_depth_buffer_fail" => literal::<OrRaw<StencilOperation>>,
        "cull_mode" => literal::<OrRaw<CullMode>>,
        "fill_mode" => literal::<OrRaw<FillMode>>,
        "filter" => literal::<OrRaw<TextureFilter>>,
        "address_u" | "address_v" | "address_w" => literal::<OrRaw<TextureAddressMode>>,
        key if key.ends_with("_bias") => literal::<Real>,
        key if key.ends_with("_enable") => literal::<bool>,
        "two_sided_stencil_mode" | "multi_sample_anti_alias" => literal::<bool>,
        _ => literal::<i32>,
    };
    literal(value)
}

/// `Property = value` for each property of a state that `patch` gives.
fn assignments(patch: &impl Serialize) -> Code {
    let table = wire_value(patch);
    let entries = table.as_object().into_iter().flatten();
    entries
        .map(|(key, value)| {
            Ok(format!(
                "{} = {}",
                pascal_case(key),
                state_value(key, value)?
            ))
        })
        .collect()
}

/// The same for those of `properties` that have a value.
fn given<S: AsRef<str>, const N: usize>(properties: [(S, Option<String>); N]) -> Vec<String> {
    let assignment =
        |(name, value): (S, Option<String>)| Some(format!("{} = {}", name.as_ref(), value?));
    properties.into_iter().filter_map(assignment).collect()
}

/// A device, for the two properties that XNA has and MonoGame lacks. The program must still build there.
pub fn late_bound(device: &str) -> String {
    format!("((dynamic){device})")
}

impl Method<'_> {
    pub fn new_state(&self, type_name: &str, patch: &impl Serialize) -> Code<String> {
        Ok(match assignments(patch)? {
            none if none.is_empty() => format!("new {type_name}()"),
            some => format!("new {type_name} {{ {} }}", list(some)),
        })
    }

    /// A state argument, unless it is left out.
    pub fn state(
        &self,
        type_name: &str,
        state: &Arg<StateRef<impl Serialize>>,
    ) -> Code<Option<String>> {
        let written = state.present().map(|state| match state {
            None => Ok("null".into()),
            Some(StateRef::Named(name)) => self.named(name),
            Some(StateRef::New(patch)) => self.new_state(type_name, patch),
        });
        written.transpose()
    }

    pub fn parameters(&self, kind: EffectKind, parameters: &EffectParameters) -> Code {
        let EffectParameters {
            world,
            view,
            projection,
            texture,
            texture2,
            texture_enabled,
            vertex_color_enabled,
            diffuse_color,
            alpha,
            alpha_function,
            reference_alpha,
        } = parameters;
        let tests_alpha = alpha_function.is_some() || reference_alpha.is_some();
        let owners = [
            (EffectKind::BasicEffect, texture_enabled.is_some()),
            (EffectKind::DualTextureEffect, texture2.is_some()),
            (EffectKind::AlphaTestEffect, tests_alpha),
        ];
        if (owners.iter()).any(|(owner, is_given)| *is_given && *owner != kind) {
            return Err(Inexpressible::ImpossibleValue);
        }
        let named = |name: &Option<Name>| name.as_ref().map(|name| self.named(name)).transpose();
        Ok(given([
            ("World", optional(world)),
            ("View", optional(view)),
            ("Projection", optional(projection)),
            ("Texture", named(texture)?),
            ("Texture2", named(texture2)?),
            ("TextureEnabled", optional(texture_enabled)),
            ("VertexColorEnabled", optional(vertex_color_enabled)),
            ("DiffuseColor", optional(diffuse_color)),
            ("Alpha", optional(alpha)),
            ("AlphaFunction", optional(&alpha_function.map(OrRaw::Known))),
            ("ReferenceAlpha", optional(&reference_alpha.map(i32::from))),
        ]))
    }

    pub fn set(&self, set: &Set) -> Code {
        let Set {
            device: name,
            render_targets,
            viewport,
            scissor_rectangle,
            blend,
            depth_stencil,
            rasterizer,
            sampler,
            vertex_sampler,
            texture,
            vertex_texture,
            slot,
            blend_factor,
            multi_sample_mask,
            reference_stencil,
            vertex_buffers,
            vertex_offsets,
            index_buffer,
        } = set;
        let device = self.named(name)?;
        let binding = render_targets.as_ref().map(|all| self.binding(name, all));
        let state = |type_name: &str, value| (type_name.to_owned(), value);
        let in_slot = |collection: &str, value| (format!("{collection}[{slot}]"), value);
        let mut members = Vec::from_iter(binding.transpose()?);
        members.extend(given([
            ("Viewport".into(), optional(viewport)),
            ("ScissorRectangle".into(), optional(scissor_rectangle)),
            state("BlendState", self.state("BlendState", blend)?),
            state(
                "DepthStencilState",
                self.state("DepthStencilState", depth_stencil)?,
            ),
            state(
                "RasterizerState",
                self.state("RasterizerState", rasterizer)?,
            ),
            in_slot("SamplerStates", self.state("SamplerState", sampler)?),
            in_slot(
                "VertexSamplerStates",
                self.state("SamplerState", vertex_sampler)?,
            ),
            in_slot("Textures", self.nullable(texture)?),
            in_slot("VertexTextures", self.nullable(vertex_texture)?),
            ("BlendFactor".into(), optional(blend_factor)),
        ]));
        let mut lines = statements(&device, members);
        let rare = given([
            ("MultiSampleMask", optional(multi_sample_mask)),
            ("ReferenceStencil", optional(reference_stencil)),
        ]);
        lines.extend(statements(&late_bound(&device), rare));
        let offsets = vertex_offsets.as_deref().unwrap_or_default();
        let bindings = (vertex_buffers.as_ref()).map(|all| self.vertex_bindings(all, offsets));
        let mut buffers = Vec::from_iter(bindings.transpose()?);
        buffers.extend(given([("Indices", self.nullable(index_buffer)?)]));
        lines.extend(statements(&device, buffers));
        Ok(lines)
    }

    fn binding(&self, device: &Name, targets: &[Name]) -> Code<String> {
        let named = targets.iter().map(|target| self.named(target));
        Ok(match &named.collect::<Code>()?[..] {
            [] => {
                let screen = self.variable(device, Role::Screen);
                format!("SetRenderTarget({})", screen.unwrap_or("null".into()))
            }
            [only] => format!("SetRenderTarget({only})"),
            several => format!("SetRenderTargets({})", several.join(", ")),
        })
    }

    pub fn edit(&mut self, edit: &Edit) -> Code {
        let Edit {
            of,
            blend,
            depth_stencil,
            rasterizer,
            sampler,
            parameters,
            default_character,
            name,
            tag,
        } = edit;
        self.note_change(of);
        let (object, mut lines) = (self.named(of)?, Vec::new());
        for (getter, assignments) in [
            ("BlendState", assignments(blend)?),
            ("DepthStencilState", assignments(depth_stencil)?),
            ("RasterizerState", assignments(rasterizer)?),
            ("SamplerStates[0]", assignments(sampler)?),
        ] {
            lines.extend(match self.object(of) {
                Some(Object::Device(_)) => statements(&format!("{object}.{getter}"), assignments),
                _ => statements(&object, assignments),
            });
        }
        if let (Some(parameters), Some(Object::Effect(effect))) = (parameters, self.object(of)) {
            let assignments = self.parameters(effect.kind, parameters)?;
            lines.extend(statements(&object, assignments));
        }
        let letter = default_character.present().map(character_or_null);
        let rest = given([
            ("DefaultCharacter", letter.transpose()?),
            ("Name", name.as_deref().map(syntax::string)),
            ("Tag", tag.as_deref().map(syntax::string)),
        ]);
        lines.extend(statements(&object, rest));
        Ok(lines)
    }
}

fn statements(object: &str, members: Vec<String>) -> Vec<String> {
    let statement = |member| format!("{object}.{member};");
    members.into_iter().map(statement).collect()
}
