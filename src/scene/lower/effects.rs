//! Effects: their declarations, `parameter` and `technique`.

use super::calls::require;
use super::objects::Declared;
use super::steps::Steps;
use crate::api::{
    EffectKind, EffectSpec, Name, Named, Object, Parameter, Technique, ValueType, wire_value,
};
use crate::scene::diagnostic::Flaw;
use crate::scene::syntax::Node;

/// A pixel shader has 32 constant registers, and the effect's other parameters take two.
const MOST_PARTS: usize = 30;

pub fn read_effect(node: Node) -> Result<EffectSpec, Flaw> {
    let effect: EffectSpec = node.parse()?;
    let at = |key: &str, checked: Result<(), Flaw>| {
        checked.map_err(|flaw| flaw.or_at(node.at(key).span()))
    };
    let is_new = |kind| effect.kind == kind && effect.clone_of.is_none();
    let fits = effect.value.is_some() == is_new(EffectKind::ShowValue);
    at(
        "value",
        require(
            fits,
            "a new `ShowValue` needs a `value`, and no other effect has one",
        ),
    )?;
    for (key, patch) in [
        ("sampler", wire_value(&effect.sampler)),
        ("blend", wire_value(&effect.blend)),
    ] {
        let Some(patch) = patch.as_object() else {
            continue;
        };
        let is_effect_state = |(name, value): (&String, &serde_json::Value)| match name.as_str() {
            "max_mip_level" | "mip_map_level_of_detail_bias" => true,
            // The enumerations, given as members.
            _ => value.is_string(),
        };
        at(
            key,
            require(
                is_new(EffectKind::OwnStates),
                format_args!("only a new `OwnStates` has a `{key}`"),
            ),
        )?;
        let message =
            "a pass sets only a filter, addressing and levels, and blend factors and functions";
        at(key, require(patch.iter().all(is_effect_state), message))?;
    }
    let slots = match effect.kind {
        _ if effect.clone_of.is_some() => 1,
        EffectKind::SampleSlot | EffectKind::OwnStates => 16,
        EffectKind::VertexTexture => 4,
        _ => (effect.value).map_or(1, |value| {
            value.r#type.parts() * usize::from(value.length.unwrap_or(1))
        }),
    };
    let is_array = effect
        .value
        .is_none_or(|value| value.length.is_none_or(|length| length > 1));
    let message =
        format_args!("an array has 2 to {MOST_PARTS} items, counting each column of a matrix");
    at("value", require(is_array && slots <= MOST_PARTS, message))?;
    let message = format_args!("the last `slot` of this {} is {}", effect.kind, slots - 1);
    at("slot", require((effect.slot as usize) < slots, message))?;
    Ok(effect)
}

pub fn check_clone(object: &Object, earlier: &[Declared]) -> Result<(), Flaw> {
    let Object::Effect(EffectSpec {
        kind,
        clone_of: Some(name),
        ..
    }) = object
    else {
        return Ok(());
    };
    let original = earlier.iter().find(|declared| declared.name == *name);
    require(
        original.is_some_and(|it| matches!(&it.object, Object::Effect(it) if it.kind == *kind)),
        format_args!("`{name}` must be a {kind} that is declared before its clone"),
    )
}

impl Steps<'_, '_> {
    fn is_stock(&self, effect: &Name) -> bool {
        matches!(self.objects.object(effect), Some(Object::Effect(it)) if it.kind.is_stock())
    }

    pub fn check_technique(&self, call: &Technique) -> Result<(), Flaw> {
        require(
            call.name.is_some() != call.index.is_some(),
            "give either `name` or `index`",
        )?;
        require(
            !self.is_stock(&call.effect),
            "frameworks name the techniques of stock effects differently",
        )
    }

    pub fn complete_parameter(&self, call: &mut Parameter) -> Result<(), Flaw> {
        require(
            call.name.is_some() != call.index.is_some(),
            "give either `name` or `index`",
        )?;
        let tasks = [call.value.is_some(), !call.texture.is_omitted(), call.read];
        require(
            tasks.iter().filter(|is_given| **is_given).count() <= 1,
            "give only one of `value`, `texture` and `read`",
        )?;
        let is_detailed = call.read || call.r#type.is_some() || call.item.or(call.count).is_some();
        require(
            !(is_detailed && self.is_stock(&call.effect)),
            "`type`, `item`, `count` and `read` need a custom effect",
        )?;
        let Some(numbers) = &call.value else {
            let message =
                "`read` needs a `type`, and `type`, `item` and `count` need `value` or `read`";
            return require(
                !is_detailed || (call.read && call.r#type.is_some()),
                message,
            );
        };
        let fits =
            |it: &ValueType| it.size() * usize::from(call.count.unwrap_or(1)) == numbers.len();
        let mut floats = ValueType::ALL
            .iter()
            .copied()
            .filter(|it| *it >= ValueType::Single);
        call.r#type = call.r#type.or_else(|| floats.find(fits)).filter(fits);
        require(
            call.r#type.is_some(),
            "`value` has 1, 2, 3, 4 or 16 numbers, as its `type` needs, for each of its `count`",
        )?;
        let is_exact = |number: f32| match call.r#type {
            Some(ValueType::Boolean) => number == 0.0 || number == 1.0,
            Some(ValueType::Int32) => number == number as i32 as f32,
            _ => true,
        };
        require(
            numbers.iter().all(|number| is_exact(number.0)),
            "an Int32 is a whole number, and a Boolean is 0 or 1",
        )
    }
}
