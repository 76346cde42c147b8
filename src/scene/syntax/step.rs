//! One step: a call or a directive, and the keys that may stand beside it.
//!
//! Every [`Call`] is a step under its own key, so a new call needs nothing here.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;
use serde::de::Error;

use super::buffers::{ReadBufferKeys, WriteBufferKeys};
use super::file::{Capture, DrawQuad, ExpectPixels, GetDataKeys, Later, SetDataKeys};
use super::node::Node;
use crate::api::form::Form;
use crate::api::{Arg, Call, ErrorKind, Keyed, Name, Named, Set};
use crate::scene::diagnostic::Flaw;

keyed_enum! {
    /// A step that is not simply a call's arguments. It takes the place of a call with the same key.
    #[derive(Deserialize)]
    pub enum Directive {
        /// Draws a rectangle of pixels as two 3D triangles.
        DrawQuad(Box<DrawQuad>) = "draw_quad",
        /// Writes texels of a texture or target.
        SetData(Box<SetDataKeys>) = "set_data",
        /// Reads the memory of a texture or target.
        GetData(Box<GetDataKeys>) = "get_data",
        /// Writes to a vertex or index buffer.
        WriteBuffer(Box<WriteBufferKeys>) = "write_buffer",
        /// Reads the memory of a vertex or index buffer.
        ReadBuffer(Box<ReadBufferKeys>) = "read_buffer",
        /// Makes a declared object now, instead of before the first step.
        Create(Name) = "create",
        /// Checks device properties.
        ExpectState(Box<Set>) = "expect_state",
        /// Checks pixels.
        ExpectPixels(Box<ExpectPixels>) = "expect_pixels",
        /// Keeps pixels for `same_as` or `differs_from`.
        Capture(Capture) = "capture",
        /// Steps to repeat together.
        Steps(Later<Vec<Step<'static, 'static>>>) = "steps",
    }
}

/// The calls that only directives make.
const IMPLIED_CALLS: [&str; 5] = [
    "read_pixels",
    "read_level",
    "write_data",
    "read_data",
    "read_back_buffer",
];

/// Whether a scene writes this call as itself.
fn is_written_call(key: &str) -> bool {
    Call::KEYS.contains(&key) && !Directive::KEYS.contains(&key) && !IMPLIED_CALLS.contains(&key)
}

pub enum Operation {
    Call(Call),
    Directive(Directive),
}

/// The keys that may stand beside a step's operation.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Modifiers {
    /// How many times to run the step.
    pub repeat: Option<u64>,
    /// The exception that the call must throw, or a list of which any will do.
    pub throws: Option<ErrorKinds>,
    /// An exception that the call may throw in place of the next step that `throws` it.
    pub may_throw: Option<ErrorKinds>,
    /// The value that the call must return.
    #[serde(default)]
    pub returns: Arg<serde_json::Value>,
}

impl Modifiers {
    const KEYS: [&str; 4] = ["repeat", "throws", "may_throw", "returns"];
}

pub struct Step<'c, 'a> {
    pub operation: Operation,
    /// The value under the operation's key.
    pub body: Node<'c, 'a>,
    pub modifiers: Modifiers,
}

impl<'c, 'a> Step<'c, 'a> {
    pub fn read(node: Node<'c, 'a>) -> Result<Self, Flaw> {
        let (mut found, mut modifiers) = (None::<(Operation, Node)>, Vec::new());
        for entry in node.walk()? {
            let entry = entry?;
            let (key, is_call) = (entry.key, is_written_call(entry.key));
            let at_key = |flaw: Flaw| Err(flaw.or_at(entry.key_span()));
            if Modifiers::KEYS.contains(&key) {
                modifiers.push(entry);
            } else if !is_call && !Directive::KEYS.contains(&key) {
                let calls = Call::KEYS.iter().filter(|key| is_written_call(key));
                let known = calls.chain(Directive::KEYS).chain(&Modifiers::KEYS);
                return at_key(Flaw::new(crate::api::form::unknown(
                    "key",
                    key,
                    known.copied(),
                )));
            } else if entry.is_null() {
                continue;
            } else if let Some((operation, _)) = &found {
                return at_key(match operation.key() {
                    first if first == key => Flaw::duplicate_field(first),
                    first => Flaw::new(format!("`{first}` and `{key}` need a step each")),
                });
            } else if is_call {
                found = Some((Operation::Call(entry.parse_keyed()?), entry));
            } else {
                found = Some((Operation::Directive(entry.parse_keyed()?), entry));
            }
        }
        let modifiers = Node::parse_entries(modifiers)?;
        let (operation, body) =
            found.ok_or_else(|| node.flaw("the step has no call or expectation"))?;
        Ok(Self {
            operation,
            body,
            modifiers,
        })
    }
}

impl Operation {
    fn key(&self) -> &'static str {
        match self {
            Self::Call(call) => call.key(),
            Self::Directive(directive) => directive.key(),
        }
    }
}

impl JsonSchema for Step<'_, '_> {
    fn schema_name() -> Cow<'static, str> {
        "Step".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let mut schema = Modifiers::json_schema(generator);
        schema.insert("description".into(), "One call or expectation.".into());
        let calls = Call::schemas(generator, is_written_call);
        let operations = [calls, Directive::schemas(generator, |_| true)].concat();
        if let Some(serde_json::Value::Object(keys)) = schema.get_mut("properties") {
            keys.extend(
                operations
                    .into_iter()
                    .map(|(key, schema)| (key.into(), schema.into())),
            );
        }
        schema
    }
}

#[derive(Deserialize)]
#[serde(try_from = "Form<Vec<String>>")]
pub struct ErrorKinds(pub Box<[ErrorKind]>);

impl TryFrom<Form<Vec<String>>> for ErrorKinds {
    type Error = String;

    fn try_from(form: Form<Vec<String>>) -> Result<Self, String> {
        let names = match form {
            Form::Text(name) => vec![name],
            Form::List(names) if !names.is_empty() => names,
            _ => return Err("expected the name of an exception, or a list of them".into()),
        };
        names
            .iter()
            .map(|name| ErrorKind::parse_type_name(name))
            .collect::<Result<_, _>>()
            .map(Self)
    }
}

impl JsonSchema for ErrorKinds {
    fn schema_name() -> Cow<'static, str> {
        "Exceptions".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        let kinds = ErrorKind::ALL
            .iter()
            .filter(|kind| **kind != ErrorKind::Other);
        let kind = json_schema!({ "enum": kinds.collect::<Vec<_>>() });
        json_schema!({ "anyOf": [kind, { "type": "array", "items": kind }] })
    }
}
