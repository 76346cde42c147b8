//! A scene as data, which can be generated, shrunk and written out.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use serde_json::{Map, Value};
use toml_writer::ToTomlKey;

use crate::scene::{Plan, Suite};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Draft {
    /// One call each, with `repeat` at most beside it. A read is an `expect_pixels` that is not judged.
    pub steps: Vec<Value>,
    /// `device`, `textures` and the other top-level tables.
    pub tables: Map<String, Value>,
}

/// The plan of a scene's text, if that is valid.
pub fn plan_of(text: &str) -> Option<Arc<Plan>> {
    Suite::parse(Path::new("fuzz.toml"), text)
        .ok()?
        .cases
        .first()?
        .plan()
        .ok()
}

pub fn inline(value: &Value) -> String {
    fn to_toml(value: &Value) -> toml::Value {
        match value {
            Value::Null => "$null".into(),
            Value::Bool(flag) => (*flag).into(),
            Value::Number(number) => match number.as_f64().unwrap_or_default() {
                whole if whole.fract() == 0.0 && whole.abs() < 1e15 => (whole as i64).into(),
                fraction => fraction.into(),
            },
            Value::String(text) => text.as_str().into(),
            Value::Array(items) => items.iter().map(to_toml).collect::<Vec<_>>().into(),
            Value::Object(table) => toml::Table::from_iter(
                table
                    .iter()
                    .map(|(key, value)| (key.clone(), to_toml(value))),
            )
            .into(),
        }
    }
    to_toml(value).to_string()
}

impl Draft {
    pub fn text(&self, title: &str) -> String {
        let mut text = format!("title = {}\n\nsteps = [\n", inline(&title.into()));
        text.extend(
            self.steps
                .iter()
                .map(|step| format!("  {},\n", inline(step))),
        );
        text += "]\n";
        for (name, entries) in &self.tables {
            let Some(entries) = entries.as_object().filter(|entries| !entries.is_empty()) else {
                continue;
            };
            text += &format!("\n[{name}]\n");
            text.extend(
                entries
                    .iter()
                    .map(|(key, value)| format!("{} = {}\n", key.to_toml_key(), inline(value))),
            );
        }
        text
    }

    pub fn plan(&self) -> Option<Arc<Plan>> {
        plan_of(&self.text(""))
    }

    /// Drops the objects that no step names, and the palette entries that no art uses.
    pub fn prune(&mut self) {
        let Some(plan) = self.plan() else { return };
        for (name, table) in &mut self.tables {
            if let Some(table) = table
                .as_object_mut()
                .filter(|_| name != "device" && name != "palette")
            {
                table.retain(|key, _| plan.unused.iter().all(|(unused, _)| **unused != **key));
            }
        }
        let textures = self
            .tables
            .get("textures")
            .and_then(Value::as_object)
            .into_iter()
            .flat_map(Map::values);
        let mips = textures
            .clone()
            .filter_map(|texture| texture["mips"].as_array());
        let pictures = textures
            .chain(mips.flatten())
            .chain(self.steps.iter().map(|step| &step["expect_pixels"]));
        let art: String = pictures
            .filter_map(|picture| picture["art"].as_str())
            .collect();
        if let Some(Value::Object(palette)) = self.tables.get_mut("palette") {
            palette.retain(|key, _| art.contains(key.as_str()));
        }
    }

    /// The keys that set a minimal draft apart, by which like ones are grouped.
    pub fn gist(&self) -> String {
        const COMMON: [&str; 9] = [
            "begin", "draw", "end", "texture", "position", "dest", "rect", "font", "text",
        ];
        fn collect<'a>(value: &'a Value, keys: &mut BTreeSet<&'a str>) {
            for (key, inner) in value
                .as_object()
                .into_iter()
                .flatten()
                .filter(|(key, _)| *key != "expect_pixels")
            {
                keys.insert(key);
                collect(inner, keys);
            }
        }
        let mut keys = BTreeSet::new();
        self.steps.iter().for_each(|step| collect(step, &mut keys));
        let keys: Vec<_> = keys
            .into_iter()
            .filter(|key| !COMMON.contains(key))
            .collect();
        if keys.is_empty() {
            "a plain sprite".to_owned()
        } else {
            keys.join(", ")
        }
    }
}
