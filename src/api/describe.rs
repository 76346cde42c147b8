//! Calls, values and users' words on one line.

use std::fmt::{self, Display, Formatter};

use serde_json::Value;

use super::{Call, wire_value};

const LONGEST_LIST: usize = 24;
const LONGEST_HEX: usize = 128;

/// `text` on one line, with control characters spelt out so that they cannot steer a terminal.
pub fn plain(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        let is_noncharacter = matches!(character, '\u{fffe}' | '\u{ffff}');
        let reorders_text = matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if character.is_control() || is_noncharacter || reorders_text {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    // GitHub Actions takes this for a command wherever it stands.
    shown.replace("##[", "##\\[")
}

/// The first `most` characters, if `text` has more.
pub fn cut(text: &str, most: usize) -> Option<&str> {
    text.char_indices().nth(most).map(|(end, _)| &text[..end])
}

/// Shows a wire value in TOML's inline style, without the arguments that have their usual value.
pub struct Inline<'a>(pub &'a Value);

/// Whether a scene would leave this argument out.
fn is_usual(key: &str, value: &Value) -> bool {
    match key {
        "batch" | "device" => value == key,
        "of" => value == "device",
        "slot" | "level" | "pass" | "first_vertex" | "first_index" => value == 0,
        "builder" | "buffered" | "wide_indices" | "deviceless" | "mipmap" | "back_buffer"
        | "indexed" | "dynamic" | "write_only" | "wide" | "jpeg" => value == false,
        _ => false,
    }
}

fn is_long_hex(text: &str) -> bool {
    text.len() > LONGEST_HEX
        && text
            .bytes()
            .all(|digit| matches!(digit, b'0'..=b'9' | b'a'..=b'f'))
}

/// Whether [`Inline`] leaves out pixels or the items of a long list.
#[cfg(test)]
pub fn is_abridged(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.len() > LONGEST_LIST || items.iter().any(is_abridged),
        Value::Object(table) => table.contains_key("rgba") || table.values().any(is_abridged),
        Value::String(text) => is_long_hex(text),
        _ => false,
    }
}

impl Display for Inline<'_> {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        match self.0 {
            // Passing through `Value` widened these from 32 bits.
            Value::Number(number) if number.is_f64() => {
                write!(formatter, "{}", number.as_f64().unwrap_or_default() as f32)
            }
            Value::String(text) if is_long_hex(text) => {
                write!(
                    formatter,
                    "\"{}...\" ({} digits)",
                    &text[..LONGEST_HEX],
                    text.len()
                )
            }
            Value::Array(items) if items.len() > LONGEST_LIST => {
                write!(formatter, "[{} items]", items.len())
            }
            Value::Array(items) => {
                let items: Vec<_> = items.iter().map(|item| Inline(item).to_string()).collect();
                write!(formatter, "[{}]", items.join(", "))
            }
            Value::Object(table) => {
                // One of XNA's vertex types says its own layout.
                let is_implied =
                    |key: &str| table.contains_key("type") && ["elements", "stride"].contains(&key);
                let shown = table.iter().filter(|(key, value)| {
                    !is_usual(key, value) && !is_implied(key) && *key != "rgba"
                });
                let entries: Vec<_> = shown
                    .map(|(key, value)| format!("{key} = {}", Inline(value)))
                    .collect();
                if entries.is_empty() {
                    formatter.write_str("{}")
                } else {
                    write!(formatter, "{{ {} }}", entries.join(", "))
                }
            }
            plain => plain.fmt(formatter),
        }
    }
}

impl Display for Call {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        let call = wire_value(self);
        let mut only_entry = call.as_object().into_iter().flatten();
        only_entry
            .try_for_each(|(name, arguments)| write!(formatter, "{name} {}", Inline(arguments)))
    }
}
