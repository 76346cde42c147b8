//! Facts about calls: their arguments, the objects that they name, and their order.
//!
//! Calls are read in their wire form, so a new call or argument needs nothing here.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;

use serde_json::{Value, json};

use super::{Book, Fact, Notes, Origin, called, is_large};
use crate::api::{Call, Create, Name, Object, SpriteSortMode};

const STOCK_EFFECT: &str = "a stock effect";

/// What a call says, whichever case makes it.
#[derive(Default)]
struct Reading {
    /// The call's name, or for `set` each property, such as `set.viewport`.
    actions: Vec<Action>,
    facts: Vec<Fact>,
    /// The arguments that are words, by path. Some name objects.
    words: Vec<(String, String)>,
}

struct Action {
    name: String,
    /// For each argument, the fact that it changes, and a hash of its value.
    arguments: Vec<(Fact, u64)>,
    /// The facts that it is done: again, after a draw, before one, in a queued batch, in an Immediate one.
    order: [Fact; 5],
}

#[derive(Default)]
pub(super) struct CallReader {
    /// Suites make the same calls over and over.
    readings: HashMap<Vec<u8>, Rc<Reading>>,
    wire: Vec<u8>,
    case: CaseSoFar,
}

#[derive(Default)]
struct CaseSoFar {
    objects: HashMap<Name, Known>,
    /// The last reading with each action, by the fact that it is done again.
    done: HashMap<Fact, Rc<Reading>>,
    awaiting_draw: Vec<Fact>,
    has_drawn: bool,
    /// Each open batch, and whether it is Immediate.
    open: Vec<(Name, bool)>,
    last_disposed: Option<&'static str>,
}

/// An object that the case has made.
struct Known {
    kind: &'static str,
    /// What can be said of it, such as `a render target`.
    is: Vec<String>,
}

impl CallReader {
    pub fn start_case(&mut self) {
        self.case = CaseSoFar::default();
    }

    /// What kind of object was last disposed of.
    pub fn last_disposed(&self) -> Option<&'static str> {
        self.case.last_disposed
    }

    /// Whether it is a Begin whose effect has a vertex stage of its own.
    pub fn places_sprites(&self, call: &Call) -> bool {
        let Call::Begin(begin) = call else {
            return false;
        };
        let effect = begin
            .effect
            .given()
            .and_then(|name| self.case.objects.get(name));
        effect.is_some_and(|effect| effect.is == [STOCK_EFFECT])
    }

    pub fn read(&mut self, call: &Call, notes: &mut Notes) {
        self.wire.clear();
        match outline(call) {
            Some(outline) => serde_json::to_writer(&mut self.wire, &outline).ok(),
            None => serde_json::to_writer(&mut self.wire, call).ok(),
        };
        let reading = self.readings.get(&self.wire).cloned().unwrap_or_else(|| {
            let wire = serde_json::from_slice(&self.wire).unwrap_or_default();
            let reading = Rc::new(Reading::of(&wire, &mut notes.book));
            self.readings.insert(self.wire.clone(), Rc::clone(&reading));
            reading
        });
        notes.facts.extend(&reading.facts);
        self.case.note_words(&reading, notes);
        self.case.note_order(call, &reading, notes);
        self.case.follow(call);
    }
}

/// A stand-in for a call whose wire form may be huge.
fn outline(call: &Call) -> Option<Value> {
    match call {
        Call::Create(create) => match &create.object {
            Object::Texture(spec) => {
                let size = spec.levels.first().map(|level| level.size());
                Some(json!({ "create": { "object": { "texture": {
                    "mipmap": spec.mipmap, "size": size, "device": spec.device,
                }}}}))
            }
            Object::RawTexture(spec) => Some(json!({ "create": { "object": { "texture": {
                "mipmap": spec.mipmap, "size": spec.size, "device": spec.device, "format": spec.format,
            }}}})),
            Object::Stream(_) => Some(json!({ "create": { "object": { "stream": {} } } })),
            Object::VertexBuffer(spec) => Some(json!({ "create": { "object": { "vertex_buffer": {
                "device": spec.device, "count": spec.count, "type": spec.r#type, "elements": spec.elements,
                "dynamic": spec.dynamic, "write_only": spec.write_only,
            }}}})),
            Object::IndexBuffer(spec) => Some(json!({ "create": { "object": { "index_buffer": {
                "device": spec.device, "count": spec.count, "wide": spec.wide,
                "dynamic": spec.dynamic, "write_only": spec.write_only,
            }}}})),
            _ => None,
        },
        Call::WriteBuffer(data) | Call::ReadBuffer(data) => Some(json!({ call.name(): {
            "buffer": data.buffer, "overload": data.overload, "offset": data.offset, "start": data.start,
            "stride": data.stride, "element": data.element, "options": data.options,
        }})),
        Call::SetData(data) => {
            Some(json!({ "set_data": { "texture": data.texture, "level": data.level } }))
        }
        Call::WriteData(data) | Call::ReadData(data) | Call::ReadBackBuffer(data) => {
            Some(json!({ call.name(): {
                "texture": data.texture, "overload": data.overload, "level": data.level,
                "rect": data.rect.given(), "start": data.start, "element": data.element,
            }}))
        }
        _ if is_large(call) => Some(json!({ "draw_primitives": { "vertices": "many" } })),
        _ => None,
    }
}

impl CaseSoFar {
    fn note_words(&self, reading: &Reading, notes: &mut Notes) {
        for (path, word) in &reading.words {
            let mut note = |is: &str| notes.note(Origin::Call, format_args!("`{path}` is {is}"));
            match self.objects.get(word.as_str()) {
                Some(object) => object.is.iter().for_each(|is| note(is)),
                None => note(word),
            }
        }
    }

    fn note_order(&mut self, call: &Call, reading: &Rc<Reading>, notes: &mut Notes) {
        if call.draws() {
            notes.facts.append(&mut self.awaiting_draw);
        }
        for action in &reading.actions {
            let [again, after_draw, before_draw, in_queued, in_immediate] = action.order;
            let earlier = self.done.insert(again, Rc::clone(reading));
            let earlier = earlier.iter().flat_map(|reading| &reading.actions);
            for earlier in earlier.filter(|earlier| earlier.name == action.name) {
                notes.facts.push(again);
                for [these, those] in [[action, earlier], [earlier, action]] {
                    let arguments = these.arguments.iter();
                    let changed = arguments.filter(|argument| !those.arguments.contains(argument));
                    notes.facts.extend(changed.map(|(changes, _)| changes));
                }
            }
            notes.facts.extend(self.has_drawn.then_some(after_draw));
            self.awaiting_draw.push(before_draw);
            for (_, is_immediate) in &self.open {
                let inside = [in_queued, in_immediate][usize::from(*is_immediate)];
                notes.facts.push(inside);
            }
        }
        self.has_drawn |= call.draws();
    }

    fn follow(&mut self, call: &Call) {
        match call {
            Call::Create(create) => {
                self.objects.insert(create.name.clone(), Known::of(create));
            }
            Call::Begin(begin) if self.open.iter().all(|(open, _)| *open != begin.batch) => {
                let is_immediate = begin.sort == Some(SpriteSortMode::Immediate.into());
                self.open.push((begin.batch.clone(), is_immediate));
            }
            Call::End(end) => self.open.retain(|(open, _)| *open != end.batch),
            Call::Dispose(name) => {
                let object = self.objects.get_mut(name);
                // Only presets are not made by the case.
                self.last_disposed = Some(object.as_ref().map_or("state", |known| known.kind));
                if let Some(object) = object {
                    object.is = vec!["disposed".into()];
                }
            }
            _ => {}
        }
    }
}

impl Known {
    fn of(create: &Create) -> Self {
        let (kind, is): (_, &[&str]) = match &create.object {
            Object::Device(_) if create.name == Name::device() => ("device", &[]),
            Object::Device(_) => ("device", &["a second device"]),
            Object::Batch(_) if create.name == Name::batch() => ("batch", &[]),
            Object::Batch(_) => ("batch", &["a second batch"]),
            Object::Texture(spec) if spec.mipmap => ("texture", &["a texture with mipmaps"]),
            Object::Stream(_) => ("texture", &["a texture from a stream"]),
            Object::Texture(_) | Object::RawTexture(_) => ("texture", &["a texture"]),
            Object::Target(_) => ("texture", &["a render target"]),
            Object::VertexBuffer(_) => ("buffer", &["a vertex buffer"]),
            Object::IndexBuffer(_) => ("buffer", &["an index buffer"]),
            Object::Saved(_) => ("texture", &["a texture that was saved"]),
            Object::Font(_) => ("texture", &[]),
            Object::State(_) => ("state", &["a state made earlier"]),
            Object::Effect(spec) if spec.kind.is_stock() => ("effect", &[STOCK_EFFECT]),
            Object::Effect(_) => ("effect", &["a custom effect"]),
        };
        let is = is.iter().map(|is| (*is).to_owned()).collect();
        Self { kind, is }
    }
}

impl Reading {
    fn of(call: &Value, book: &mut Book) -> Self {
        let mut reading = Self::default();
        for (name, arguments) in entries(call) {
            reading.note(book, format_args!("{}", called(name)));
            match name.as_str() {
                // An object's name is the author's choice, and when it is made means nothing.
                "create" => {
                    entries(&arguments["object"])
                        .for_each(|(kind, spec)| reading.read(kind, spec, book));
                    continue;
                }
                "set" => {
                    let properties = entries(arguments);
                    for (key, value) in properties.filter(|(key, _)| !is_address(key)) {
                        let action = Action::new(format!("set.{key}"), value, book);
                        reading.actions.push(action);
                    }
                }
                _ => (reading.actions).push(Action::new(name.clone(), arguments, book)),
            }
            reading.read_parts(name, arguments, book);
        }
        reading
    }

    fn note(&mut self, book: &mut Book, text: std::fmt::Arguments) {
        self.facts.push(book.fact(Origin::Call, text));
    }

    fn read(&mut self, path: &str, value: &Value, book: &mut Book) {
        if !value.is_null() {
            self.note(book, format_args!("`{path}` is given"));
        }
        self.read_parts(path, value, book);
    }

    fn read_parts(&mut self, path: &str, value: &Value, book: &mut Book) {
        let key = path.rsplit('.').next().unwrap_or_default();
        match value {
            Value::Object(table) => table
                .iter()
                .for_each(|(key, part)| self.read(&format!("{path}.{key}"), part, book)),
            Value::Bool(true) => self.note(book, format_args!("`{path}` is true")),
            Value::Null | Value::Bool(false) => {
                let text = format_args!("`{path}` is {value}");
                self.facts.push(book.fact(Origin::Usual, text));
            }
            Value::String(text) if key == "text" => {
                for (is_so, quality) in [
                    (text.is_empty(), "is empty"),
                    (text.contains('\n'), "has several lines"),
                    (text.contains(' '), "has a space"),
                    (text.chars().nth(1).is_some(), "has several characters"),
                    (!text.is_ascii(), "is not ASCII"),
                ] {
                    if is_so {
                        self.note(book, format_args!("`{path}` {quality}"));
                    }
                }
            }
            Value::String(_) if matches!(key, "tag" | "name" | "char" | "save") => {}
            Value::String(word) if !is_number(value) => {
                self.words.push((path.into(), word.clone()));
            }
            Value::Array(items) if items.iter().all(is_number) && !items.is_empty() => {
                self.read_numbers(path, key, items, book);
            }
            Value::Array(items) => {
                if !matches!(key, "glyphs" | "vertices") {
                    self.note(book, format_args!("`{path}` lists {}", items.len()));
                }
                (items.iter()).for_each(|item| self.read_parts(path, item, book));
            }
            number => {
                if let Some(small @ (-1 | 1..=16)) = number.as_i64() {
                    self.note(book, format_args!("`{path}` is {small}"));
                }
                self.read_number(&format!("`{path}`"), number, book);
            }
        }
    }

    fn read_numbers(&mut self, path: &str, key: &str, items: &[Value], book: &mut Book) {
        let parts: &[&str] = match (key, items.len()) {
            ("indices", _) => &[],
            ("color" | "clear" | "blend_factor", 4) => {
                if items[3] != 255 {
                    self.note(book, format_args!("`{path}` is not opaque"));
                }
                if items[..3].iter().any(|part| *part != 0 && *part != 255) {
                    self.note(book, format_args!("`{path}` has a channel within 1 to 254"));
                }
                &[]
            }
            (_, 16) => return self.read_matrix(path, items, book),
            ("kerning", _) => &["the left of ", "the width in ", "the right of "],
            (_, 4 | 6) => {
                let [corner, size, depth] = ["the corner of ", "the size of ", "a depth in "];
                &[corner, corner, size, size, depth, depth]
            }
            _ => &[""; 3],
        };
        for (part, number) in parts.iter().zip(items) {
            self.read_number(&format!("{part}`{path}`"), number, book);
        }
        if items.len() == 2 && items[0] != items[1] {
            self.note(book, format_args!("`{path}` differs in x and y"));
        }
    }

    fn read_matrix(&mut self, path: &str, items: &[Value], book: &mut Book) {
        for (index, item) in items.iter().enumerate() {
            let does = match (index / 4, index % 4) {
                (row, column) if item.as_f64() == Some(f64::from(row == column)) => continue,
                (_, 3) => "changes w",
                (_, 2) => "changes z",
                (2, _) => "moves by z",
                (3, _) => "moves",
                (row, column) if row == column => "scales",
                _ => "turns or shears",
            };
            self.note(book, format_args!("`{path}` {does}"));
            self.note(book, format_args!("`{path}` is not the identity"));
            if index % 4 >= 2 || index / 4 == 2 {
                self.note(book, format_args!("`{path}` involves z or w"));
            }
        }
    }

    fn read_number(&mut self, subject: &str, number: &Value, book: &mut Book) {
        let number = number.as_f64().unwrap_or(f64::NAN);
        match number == 0.0 {
            true => (self.facts).push(book.fact(Origin::Usual, format_args!("{subject} is 0"))),
            false => self.note(book, format_args!("{subject} is not 0")),
        }
        for (is_so, quality) in [
            (number != 0.0 && number != 1.0, "is neither 0 nor 1"),
            (number < 0.0, "is negative"),
            (number.fract().abs() > 0.0, "is fractional"),
            (number.abs() > 255.0, "is over 255"),
            (
                number.is_nan() || number.abs() > 1e6,
                "is huge or not finite",
            ),
        ] {
            if is_so {
                let text = format_args!("{subject} {quality}");
                self.facts.push(book.fact(Origin::Detail, text));
            }
        }
    }
}

impl Action {
    fn new(name: String, arguments: &Value, book: &mut Book) -> Self {
        let given = entries(arguments).filter(|(_, value)| !value.is_null());
        let arguments = given.map(|(key, value)| {
            let mut hasher = DefaultHasher::new();
            value.hash(&mut hasher);
            let changes = format_args!("`{name}.{key}` changes between calls");
            (book.fact(Origin::Detail, changes), hasher.finish())
        });
        Self {
            arguments: arguments.collect(),
            order: [
                "comes more than once",
                "follows a draw",
                "is followed by a draw",
                "comes inside a queued batch",
                "comes inside an Immediate batch",
            ]
            .map(|when| book.fact(Origin::Detail, format_args!("`{name}` {when}"))),
            name,
        }
    }
}

fn entries(table: &Value) -> impl Iterator<Item = (&String, &Value)> {
    table.as_object().into_iter().flatten()
}

/// Whether a key of `set` says where, and not what.
fn is_address(key: &str) -> bool {
    matches!(key, "device" | "slot")
}

fn is_number(value: &Value) -> bool {
    value.is_number() || matches!(value.as_str(), Some("NaN" | "Infinity" | "-Infinity"))
}
