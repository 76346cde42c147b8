//! Drawing a trace again on a fresh reference, with some values changed.
//!
//! Each flush is replayed with every value spelled out, so a change to one reaches no other.

use std::collections::BTreeMap;

use serde_json::{Map, Value, json};

use super::field::{Field, Group, STATES};
use super::resources;
use super::trace::{Setting, Step, Trace};
use crate::api::{Call, Name, Reply, Size};
use crate::backend::Backend;
use crate::reference::Reference;
use crate::render::software::SoftwareRenderer;

/// A field, and its wrong value in each setting that has one.
pub type Changes<'a> = (&'a Field, BTreeMap<usize, &'a Value>);

/// The trace's replies, but with the pixels that these changes give.
///
/// Nothing if the reference refuses a changed call, such as a stale viewport on a smaller target.
/// Nobody can say what a flawed backend would draw then.
pub fn replay(trace: &Trace, changes: Option<&Changes>) -> Option<Vec<Reply>> {
    let mut reference = Reference::new(SoftwareRenderer::default());
    let mut make = |call: &Call| {
        let reply = reference.call(call).ok()?;
        (reply == Reply::Done || super::shows_texels(call, &reply)).then_some(reply)
    };
    let change_in = |number: usize| {
        changes.and_then(|(field, values)| Some((field.index, *values.get(&number)?)))
    };
    let mut replies = trace.replies.clone();
    for step in &trace.steps {
        match step {
            Step::Other {
                number,
                call,
                setting,
            } => {
                replies[*number] = match setting.filter(|setting| change_in(*setting).is_some()) {
                    Some(setting) => changed(call, &trace.settings[setting], change_in(setting))
                        .map_or(Some(Reply::Done), |call| make(&call))?,
                    None => make(call)?,
                };
            }
            Step::Flush {
                device,
                size,
                settings,
            } => {
                let settings = settings.clone().map(|number| {
                    let setting = &trace.settings[number];
                    (setting, given(setting, change_in(number)))
                });
                for call in calls(device, *size, settings) {
                    // A draw that has lost an argument that it cannot do without draws nothing.
                    if let Ok(call) = serde_json::from_value(call) {
                        make(&call)?;
                    }
                }
            }
        }
    }
    Some(replies)
}

/// A constructor or a transfer with one argument changed, unless it has lost one that it cannot do without.
fn changed(call: &Call, setting: &Setting, change: Option<(usize, &Value)>) -> Option<Call> {
    let mut arguments = given(setting, change);
    for field in setting.group.fields() {
        if !arguments.contains_key(&field.key) {
            arguments.insert(field.key.clone(), field.default.clone()?);
        }
    }
    arguments.extend(setting.rest.clone());
    serde_json::from_value(resources::with_arguments(call, arguments)).ok()
}

/// The values of a setting that are not defaults, by key.
fn given(setting: &Setting, change: Option<(usize, &Value)>) -> Map<String, Value> {
    let fields = setting.group.fields().iter().zip(&setting.values);
    let entries = fields.filter_map(|(field, value)| {
        let changed = change.filter(|change| change.0 == field.index);
        let value = changed.map(|change| change.1).or(value.as_ref())?;
        (!value.is_null()).then(|| (field.key.clone(), value.clone()))
    });
    entries.collect()
}

/// The calls, in their wire form, that make one flush.
fn calls<'a>(
    device: &Name,
    [width, height]: Size,
    settings: impl Iterator<Item = (&'a Setting, Map<String, Value>)>,
) -> Vec<Value> {
    let (mut calls, mut states, mut end) = (Vec::new(), Map::new(), None);
    for (setting, mut values) in settings {
        let name = setting.group.name();
        match setting.group {
            group if STATES.contains(&group) => drop(states.insert(name.into(), values.into())),
            Group::SecondSampler => {
                calls.push(json!({ "set": { "device": device, "slot": 1, "sampler": values } }));
            }
            group @ (Group::HighSlot | Group::VertexSlot) => {
                let prefix = if group == Group::VertexSlot {
                    "vertex_"
                } else {
                    ""
                };
                let texture = values.swap_remove("texture");
                values.extend(setting.rest.clone());
                calls.push(json!({ "set": {
                    "device": device,
                    "slot": setting.occasion.slot,
                    format!("{prefix}sampler"): values,
                    format!("{prefix}texture"): texture,
                } }));
            }
            Group::Device => {
                let whole = json!([0, 0, width, height]);
                let rect = |key| values.get(key).unwrap_or(&whole);
                let parts = [Some(rect("viewport")), values.get("depth_range")];
                let parts = parts.into_iter().flatten().filter_map(Value::as_array);
                calls.push(json!({ "set": {
                    "device": device,
                    "viewport": parts.flatten().collect::<Vec<_>>(),
                    "scissor_rectangle": rect("scissor_rectangle"),
                    "slot": 1,
                    "texture": values.get("texture1"),
                } }));
            }
            Group::Effect => {
                let mut create = setting.rest.get("create").cloned().unwrap_or_default();
                create["object"]["effect"]["parameters"] = values.into();
                calls.push(json!({ "create": create }));
            }
            Group::Begin => {
                let batch = setting.rest.get("batch");
                values.insert("batch".into(), json!(batch));
                values.append(&mut states);
                // Other queued pairs have been put off until their End, so none is open.
                calls.push(json!({ name: values }));
                end = Some(json!({ "end": { "batch": batch } }));
            }
            _ => {
                if !states.is_empty() {
                    states.insert("device".into(), json!(device));
                    calls.push(json!({ "set": std::mem::take(&mut states) }));
                }
                values.extend(setting.rest.clone());
                calls.push(json!({ name: values }));
            }
        }
    }
    calls.extend(end);
    calls
}
