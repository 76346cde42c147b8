//! A case as the sound reference runs it: every draw, with all the values that govern it.

use std::ops::Range;
use std::sync::Arc;

use serde_json::{Map, Value};

use super::field::{Act, Field, Group};
use super::flaw::{Condition, Event, Owner};
use crate::api::{Call, Name, Reply, Size};

#[derive(Default)]
pub struct Trace {
    /// The reference's reply to each call.
    pub replies: Vec<Reply>,
    pub steps: Vec<Step>,
    pub settings: Vec<Setting>,
}

pub enum Step {
    /// A call that draws nothing, with its number, and its setting if its arguments are fields.
    Other {
        number: usize,
        call: Call,
        setting: Option<usize>,
    },
    /// A queued pair, one Immediate sprite, a 3D draw or a Clear.
    Flush {
        device: Name,
        size: Size,
        settings: Range<usize>,
    },
}

/// One group's values on one occasion.
pub struct Setting {
    pub group: Group,
    /// For each field, its value, which is null for the default; or nothing if it plays no part.
    pub values: Vec<Option<Value>>,
    /// The keys beside its fields, such as a call's overload.
    pub rest: Map<String, Value>,
    pub occasion: Arc<Occasion>,
}

/// The circumstances of a call.
#[derive(Clone)]
pub struct Occasion {
    pub act: Act,
    pub is_on_default_device: bool,
    /// Which of the group's slots is meant.
    pub slot: u32,
    pub conditions: Vec<Condition>,
    pub owners: [Option<Name>; Owner::ALL.len()],
    pub events: [u32; Event::ALL.len()],
    /// How often a viewport or a scissor rectangle has been assigned before.
    pub placements: u32,
}

impl Occasion {
    /// How often the event has happened before.
    pub fn count(&self, event: Event) -> u32 {
        self.events[event as usize]
    }
}

impl Trace {
    /// Each setting in which the default device uses the field, by number.
    pub fn uses(&self, field: &Field) -> impl Iterator<Item = (usize, &Value, &Occasion)> {
        let settings = self.settings.iter().enumerate();
        settings
            .filter(|(_, setting)| setting.group == field.group)
            .filter(|(_, setting)| setting.occasion.is_on_default_device)
            .filter_map(|(number, setting)| {
                let value = setting.values[field.index].as_ref()?;
                Some((number, value, &*setting.occasion))
            })
    }
}

pub fn table(value: Value) -> Map<String, Value> {
    match value {
        Value::Object(table) => table,
        _ => Map::new(),
    }
}

impl Setting {
    pub fn new(group: Group, all: Value, occasion: Arc<Occasion>) -> Self {
        let mut rest = table(all);
        let take = |field: &Field| match rest.swap_remove(&field.key) {
            _ if field.group == Group::Effect && !field.acts().contains(&occasion.act) => None,
            None if field.picks_the_form() => None,
            value if value == field.default => Some(Value::Null),
            value => Some(value.unwrap_or_default()),
        };
        Self {
            group,
            values: group.fields().iter().map(take).collect(),
            rest,
            occasion,
        }
    }
}
