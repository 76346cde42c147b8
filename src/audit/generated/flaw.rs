//! The ways in which a backend can get one value wrong.

use std::collections::BTreeMap;

use serde_json::Value;

use super::field::{ANY, Act, BATCHED, DRAWN, Field, Group};
use super::trace::{Occasion, Trace};

macro_rules! listed {
    ($(#[$meta:meta])* $type:ident { $($variant:ident $id:literal $words:literal,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $type { $($variant,)* }

        impl $type {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            /// Its name in ids, and in sentences.
            fn names(self) -> (&'static str, &'static str) {
                match self { $(Self::$variant => ($id, $words),)* }
            }
        }
    };
}

listed! {
    /// An object that a value may be tied to by mistake.
    Owner {
        Texture "texture" "texture",
        Effect "effect" "effect",
        Target "target" "render target",
        Batch "batch" "sprite batch",
    }
}

listed! {
    /// Something that may disturb a value behind the cache's back.
    Event {
        Switch "switch" "a change of render target",
        Clear "clear" "a Clear",
        Present "present" "a Present",
        Flush "flush" "a flush",
        Reset "reset" "a Reset",
    }
}

listed! {
    /// Something that may send a draw down another path.
    Condition {
        Blending "blending" "blending is on",
        DepthTest "depth-test" "the depth test is on",
        StencilTest "stencil-test" "the stencil test is on",
        Scissor "scissor" "the scissor test is on",
        Viewport "viewport" "the viewport is part of the surface",
        Target "target" "a render target is bound",
        BackBuffer "back-buffer" "drawing to the back buffer",
        Multisampled "multisampled" "the surface is multisampled",
        Immediate "immediate" "the batch is Immediate",
        Sorted "sorted" "the batch is sorted",
        Effect "effect" "drawing with an effect",
        Transform "transform" "the batch has a matrix",
        Text "text" "drawing text",
        Primitives "primitives" "drawing 3D primitives",
        TargetData "target-data" "the texture is a render target",
        CompressedData "compressed-data" "the texture is compressed",
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    Ignored,
    Stuck,
    Late,
    CachedOn(Owner),
    StoredOn(Owner),
    LostAfter(Event),
    KeptAcross(Event),
    IgnoredWith(Condition),
    IgnoredInSlot(u32),
}

impl Flaw {
    /// The distinct flaws that a field can have.
    pub fn all(field: &Field) -> Vec<Self> {
        let mut flaws = vec![Self::Ignored, Self::Stuck, Self::Late];
        let owners = match field.acts() {
            [Act::Create] => return flaws,
            [Act::Transfer] => &[Owner::Texture],
            _ => Owner::ALL,
        };
        flaws.extend(owners.iter().copied().map(Self::CachedOn));
        flaws.extend(owners.iter().copied().map(Self::StoredOn));
        let is_transfer = |acts: &[Act]| acts == [Act::Transfer];
        if !is_transfer(field.acts()) {
            flaws.extend(Event::ALL.iter().copied().map(Self::LostAfter));
        }
        if field.follows_the_surface() {
            flaws.extend([Event::Switch, Event::Reset].map(Self::KeptAcross));
        }
        let applies = |condition: &Condition| match condition {
            // What holds in every call that uses the field would only repeat `Ignored`.
            Condition::Text | Condition::Primitives if condition.acts() == field.acts() => false,
            Condition::Effect if !field.group.slots().is_empty() => false,
            _ => is_transfer(condition.acts()) == is_transfer(field.acts()),
        };
        let conditions = Condition::ALL.iter().copied().filter(applies);
        flaws.extend(conditions.map(Self::IgnoredWith));
        flaws.extend(field.group.slots().map(Self::IgnoredInSlot));
        flaws
    }

    /// Its part of an id, and what it does to a value.
    pub fn names(self) -> (String, String) {
        let join = |id: &str, before: &str, names: (&str, &str), after: &str| {
            (
                format!("{id}{}", names.0),
                format!("is {before}{}{after}", names.1),
            )
        };
        let nothing = ("", "");
        match self {
            Self::Ignored => join("ignored", "ignored", nothing, ""),
            Self::Stuck => join("stuck", "stuck at its first value", nothing, ""),
            Self::Late => join("late", "one change late", nothing, ""),
            Self::CachedOn(owner) => join(
                "cached-on-",
                "sent only if it differs from when this ",
                owner.names(),
                " was last used",
            ),
            Self::StoredOn(owner) => join(
                "stored-on-",
                "kept on the ",
                owner.names(),
                ", but sent only when it changes",
            ),
            Self::LostAfter(event) => join(
                "lost-after-",
                "lost after ",
                event.names(),
                ", until it changes",
            ),
            Self::KeptAcross(event) => join(
                "kept-across-",
                "kept across ",
                event.names(),
                " that should reset it",
            ),
            Self::IgnoredInSlot(slot) => (
                format!("ignored-in-slot-{slot}"),
                format!("is ignored in slot {slot}"),
            ),
            Self::IgnoredWith(condition) => {
                join("ignored-with-", "ignored while ", condition.names(), "")
            }
        }
    }

    /// Why this flaw in this field cannot change a pixel, if that is so.
    pub fn is_harmless_to(self, field: &Field) -> Option<&'static str> {
        let apart = |acts: &[Act]| !field.acts().iter().any(|act| acts.contains(act));
        let key = field.key.as_str();
        let is_texture = matches!(key, "texture" | "font");
        Some(match self {
            _ if matches!(
                key,
                "address_w" | "multi_sample_anti_alias" | "max_anisotropy"
            ) =>
            {
                "the software reference never reads the property"
            }
            Self::CachedOn(owner) | Self::StoredOn(owner) if apart(owner.acts()) => {
                "the calls that use the value have no such object"
            }
            Self::StoredOn(Owner::Texture) if is_texture => "the value is that object",
            Self::StoredOn(Owner::Effect) if key == "effect" => "the value is that object",
            Self::IgnoredWith(condition) if apart(condition.acts()) => {
                "the value and the feature belong to different calls"
            }
            Self::StoredOn(Owner::Effect) | Self::IgnoredWith(Condition::Effect)
                if field.group == Group::DrawPrimitives && is_texture =>
            {
                "the value and the feature belong to different calls"
            }
            Self::IgnoredWith(Condition::BackBuffer) if field.needs_several_targets() => {
                "the back buffer is never one of several targets"
            }
            Self::IgnoredWith(Condition::DepthTest) if key == "depth_buffer_enable" => {
                "the feature is the value's default"
            }
            Self::IgnoredWith(Condition::Immediate) if key == "sort" => {
                "an Immediate sprite is drawn alone, so it has no order"
            }
            _ => return None,
        })
    }

    /// The settings in which `field` comes out wrong, each with its wrong value.
    pub fn changes<'a>(self, field: &Field, trace: &'a Trace) -> BTreeMap<usize, &'a Value> {
        let mut by_slot = BTreeMap::<_, Memory>::new();
        let changes = trace.uses(field).filter_map(|(number, value, occasion)| {
            let memory = by_slot.entry(occasion.slot).or_default();
            let used = memory.recall(self, value, occasion);
            memory.last = Some((value, occasion));
            (used != value).then_some((number, used))
        });
        changes.collect()
    }
}

impl Owner {
    fn acts(self) -> &'static [Act] {
        match self {
            Self::Texture => &[Act::Sprite, Act::Text, Act::Primitives, Act::Transfer],
            Self::Effect => DRAWN,
            Self::Target => ANY,
            Self::Batch => BATCHED,
        }
    }
}

impl Condition {
    fn acts(self) -> &'static [Act] {
        match self {
            Self::Immediate | Self::Sorted | Self::Transform => BATCHED,
            Self::Effect => DRAWN,
            Self::Text => &[Act::Text],
            Self::Primitives => &[Act::Primitives],
            Self::TargetData | Self::CompressedData => &[Act::Transfer],
            _ => ANY,
        }
    }
}

/// Null stands for a field's default.
static DEFAULT: Value = Value::Null;

/// What a flawed backend holds of one field.
#[derive(Default)]
struct Memory<'a> {
    /// The value asked for last, and when.
    last: Option<(&'a Value, &'a Occasion)>,
    /// The value in force.
    held: Option<&'a Value>,
    by_owner: BTreeMap<Option<&'a str>, &'a Value>,
}

impl<'a> Memory<'a> {
    /// The value that is used when `value` is asked for. The first one asked for is taken correctly
    /// wherever that is a possible reading, since the narrower fault is harder to catch.
    fn recall(&mut self, flaw: Flaw, value: &'a Value, now: &'a Occasion) -> &'a Value {
        let unchanged = self.last.filter(|last| last.0 == value);
        let key = |owner: Owner| now.owners[owner as usize].as_deref();
        let held = self.held.unwrap_or(value);
        self.held.insert(match flaw {
            Flaw::Ignored => &DEFAULT,
            Flaw::IgnoredWith(condition) if now.conditions.contains(&condition) => &DEFAULT,
            Flaw::IgnoredInSlot(slot) if now.slot == slot => &DEFAULT,
            Flaw::IgnoredWith(_) | Flaw::IgnoredInSlot(_) => value,
            Flaw::Stuck => held,
            Flaw::Late if unchanged.is_some() => held,
            Flaw::Late => self.last.map_or(value, |last| last.0),
            Flaw::CachedOn(owner) => match self.by_owner.insert(key(owner), value) {
                Some(cached) if cached == value => held,
                _ => value,
            },
            Flaw::StoredOn(owner) => {
                let stored = self.by_owner.entry(key(owner)).or_insert(&DEFAULT);
                if unchanged.is_none() {
                    *stored = value;
                }
                stored
            }
            Flaw::LostAfter(event) => match unchanged {
                Some((_, then)) if then.count(event) != now.count(event) => &DEFAULT,
                Some(_) => held,
                None => value,
            },
            Flaw::KeptAcross(event) => match self.last {
                Some((_, then)) if value.is_null() && then.placements == now.placements => {
                    let is_kept = unchanged.is_some() || then.count(event) != now.count(event);
                    if is_kept { held } else { value }
                }
                _ => value,
            },
        })
    }
}
