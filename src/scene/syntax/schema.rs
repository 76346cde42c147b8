//! The JSON Schema that lets editors complete and check scenes.
//!
//! Any value may be a `$` reference, and any table may take keys from one through `with`. When no
//! branch of an `anyOf` fits, an editor marks everything inside it. So the forms of a value that can
//! hold a table are merged into one schema of several types, and a typo marks only its own table.
//!
//! `taplo check` prints that one error several times. Only an error on a single value escapes that,
//! and such an error cannot name the key.

use schemars::Schema;
use schemars::generate::SchemaSettings;
use serde_json::{Map, Value, json};

use super::SceneFile;

const REFERENCE: &str = "^\\$";

/// The JSON Schema of a scene file.
pub fn schema() -> Schema {
    let generator = SchemaSettings::draft07().into_generator();
    let mut schema = generator.into_root_schema_for::<SceneFile>();
    let derived = Definitions(schema.remove("definitions").unwrap_or_default());
    let widened = (derived.0.as_object().into_iter().flatten())
        .map(|(name, definition)| (name.clone(), derived.widen(definition)));
    schema.insert("definitions".into(), Map::from_iter(widened).into());
    derived.widen_inside(schema.ensure_object());
    schema.insert("title".into(), "spritespec scene".into());
    schema
}

fn allows_anything(form: &Value) -> bool {
    ["type", "enum", "$ref"]
        .iter()
        .all(|keyword| form.get(keyword).is_none())
}

/// The schemas that `$ref` names, as derived from the types.
struct Definitions(Value);

impl Definitions {
    /// The schema of a value that may also be a reference.
    fn widen(&self, schema: &Value) -> Value {
        let forms = self.forms(schema, false);
        let mut widened = match &forms[..] {
            [only] if only.get("$ref").is_some() => json!({ "allOf": [only] }),
            _ if forms.iter().any(allows_anything) => {
                json!({ "additionalProperties": true })
            }
            _ if self.holds_tables(schema) => self.merge(self.forms(schema, true)),
            _ => {
                let mut forms = forms;
                (forms.iter_mut().filter_map(Value::as_object_mut))
                    .for_each(|form| self.widen_inside(form));
                forms.push(json!({ "type": "string", "pattern": REFERENCE }));
                json!({ "anyOf": forms })
            }
        };
        for note in ["description", "default"] {
            if let Some(text) = schema.get(note).filter(|text| !text.is_null()) {
                widened[note] = text.clone();
            }
        }
        widened
    }

    fn widen_inside(&self, form: &mut Map<String, Value>) {
        for key in ["items", "additionalProperties"] {
            if let Some(inner) = form.get_mut(key).filter(|inner| inner.is_object()) {
                *inner = self.widen(inner);
            }
        }
        let required = form.remove("required");
        let Some(Value::Object(keys)) = form.get_mut("properties") else {
            return;
        };
        keys.values_mut()
            .for_each(|value| *value = self.widen(value));
        let known = Vec::from_iter(keys.keys().cloned());
        let with = json!({ "description": "Adds the keys of a \"$reference\".", "type": "string" });
        keys.insert("with".into(), with);
        // A missing key is no mistake beside `with`, and no second mistake beside a typo. tombi
        // takes every subschema to forbid other keys, unless it says otherwise.
        if let Some(required) = required {
            let all_known =
                json!({ "propertyNames": { "enum": known }, "additionalProperties": true });
            form.insert("if".into(), all_known);
            form.insert(
                "then".into(),
                json!({ "required": required, "additionalProperties": true }),
            );
        }
    }

    /// The alternatives that a schema offers, without null, which TOML does not have.
    fn forms(&self, schema: &Value, follow_refs: bool) -> Vec<Value> {
        let branches = ["anyOf", "oneOf", "allOf"].map(|key| schema[key].as_array());
        if let Some(branches) = branches.into_iter().flatten().next() {
            let forms = branches
                .iter()
                .map(|branch| self.forms(branch, follow_refs));
            return forms.flatten().collect();
        }
        if let Some((_, name)) = schema["$ref"]
            .as_str()
            .and_then(|path| path.rsplit_once('/'))
        {
            return match follow_refs {
                true => self.forms(&self.0[name], true),
                false => vec![json!({ "$ref": schema["$ref"] })],
            };
        }
        let mut form = schema.clone();
        if let Some(keywords) = form.as_object_mut() {
            keywords.remove("default");
            match keywords.get("type") {
                // Taplo takes `nan` for null.
                Some(Value::Array(types)) if types[0] == "number" => {}
                Some(Value::Array(types)) => _ = keywords.insert("type".into(), types[0].clone()),
                Some(only) if only == "null" => return Vec::new(),
                _ => {}
            }
        }
        vec![form]
    }

    fn holds_tables(&self, schema: &Value) -> bool {
        let holds = |form: &Value| {
            form["type"] == "object"
                || form
                    .get("items")
                    .is_some_and(|item| self.holds_tables(item))
        };
        self.forms(schema, true).iter().any(holds)
    }

    /// One schema for forms of different types, or for tables that have one key each.
    fn merge(&self, forms: Vec<Value>) -> Value {
        let (mut merged, mut keys, mut types) = (Map::new(), Map::new(), vec![json!("string")]);
        let count = |kind: &str| forms.iter().filter(|form| form["type"] == kind).count();
        for (keyword, value) in forms.iter().filter_map(Value::as_object).flatten() {
            match (keyword.as_str(), value) {
                ("type", _) if !types.contains(value) => types.push(value.clone()),
                ("properties", Value::Object(more)) => keys.extend(more.clone()),
                _ => _ = merged.insert(keyword.clone(), value.clone()),
            }
        }
        merged.insert("type".into(), types.into());
        merged.remove("description");
        if !keys.is_empty() {
            merged.insert("properties".into(), keys.into());
        }
        if count("object") > 1 {
            merged.remove("required");
            merged.extend(["minProperties", "maxProperties"].map(|bound| (bound.into(), json!(1))));
        }
        if count("string") == 0 {
            merged.insert("pattern".into(), REFERENCE.into());
        }
        self.widen_inside(&mut merged);
        merged.into()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;
    use std::sync::LazyLock;

    use jsonschema::error::ValidationErrorKind;

    use super::*;
    use crate::scene::Suite;

    static SCHEMA: LazyLock<Value> = LazyLock::new(|| schema().into());

    /// What lies under these keys is data, of any shape.
    const FREE: [&str; 4] = ["palette", "parameters", "values", "returns"];

    /// The JSON pointer of each table with the keys in it, once for each `place` that a key can have.
    fn unseen_keys(
        value: &Value,
        (pointer, place): (&str, &str),
        seen: &mut BTreeSet<String>,
    ) -> Vec<(String, String)> {
        let mut found = Vec::new();
        for (index, item) in value.as_array().into_iter().flatten().enumerate() {
            found.extend(unseen_keys(
                item,
                (&format!("{pointer}/{index}"), place),
                seen,
            ));
        }
        for (key, inner) in value.as_object().into_iter().flatten() {
            // In a top-level table of objects, the author chooses the keys.
            let table = &SCHEMA["properties"][place.trim_start_matches('.')];
            let is_name = table["additionalProperties"].is_object();
            let place = format!("{place}.{}", if is_name { "*" } else { key });
            if !is_name && seen.insert(place.clone()) {
                found.push((pointer.to_owned(), key.clone()));
            }
            if !FREE.contains(&key.as_str()) {
                found.extend(unseen_keys(
                    inner,
                    (&format!("{pointer}/{key}"), &place),
                    seen,
                ));
            }
        }
        found
    }

    #[test]
    fn any_mistyped_key_is_one_error_that_names_it() {
        let validator = jsonschema::validator_for(&SCHEMA).unwrap();
        let (suite, mut seen) = (Suite::builtin().unwrap(), BTreeSet::new());
        let mut wrong = Vec::new();
        for cases in suite.cases.chunk_by(|a, b| a.scene_id() == b.scene_id()) {
            let scene: Value = toml::from_str(cases[0].source.text()).unwrap();
            for (pointer, key) in unseen_keys(&scene, ("", ""), &mut seen) {
                let (mut scene, typo) = (scene.clone(), format!("{key}_"));
                let table = scene
                    .pointer_mut(&pointer)
                    .unwrap()
                    .as_object_mut()
                    .unwrap();
                let value = table.remove(&key).unwrap();
                table.insert(typo.clone(), value);
                let errors = Vec::from_iter(validator.iter_errors(&scene));
                let is_named = matches!(&errors[..], [only] if matches!(
                    only.kind(),
                    ValidationErrorKind::AdditionalProperties { unexpected } if *unexpected == [&*typo]
                ));
                if !is_named {
                    let errors = Vec::from_iter(errors.iter().map(ToString::to_string));
                    wrong.push(format!("{} {pointer}/{typo}: {errors:?}", cases[0].id));
                }
            }
        }
        assert!(wrong.is_empty(), "{wrong:#?}");
        for depth in [
            ".title",
            ".steps.draw.dest",
            ".steps.begin.rasterizer.scissor_test_enable",
            ".textures.*.size",
        ] {
            assert!(seen.contains(depth), "no scene has {depth}");
        }
    }
}
