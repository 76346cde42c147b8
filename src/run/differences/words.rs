//! Small operations on the text of calls and messages.

use crate::api::describe::{cut, plain};

const LONGEST_QUOTE: usize = 90;

/// The first word of a call as a failure shows it, such as `draw_string`.
pub fn call_name(call: &str) -> &str {
    call.split(' ').next().unwrap_or_default()
}

/// A backend's or author's words, short and safe enough for one line.
pub fn clipped(text: &str) -> String {
    let line = text.trim().lines().next().unwrap_or_default();
    let line = line.trim_end_matches('.');
    match cut(line, LONGEST_QUOTE) {
        Some(start) => plain(start.rsplit_once(' ').map_or(start, |(words, _)| words)) + "…",
        None => plain(line),
    }
}

/// A message without its numbers, and without the quoted names that `call` gave it.
pub fn without_particulars(message: &str, call: &str) -> String {
    // An overload is named for an argument, which is no particular.
    let is_name = |word: &str| {
        call.contains(&format!("\"{word}\"")) && !call.contains(&format!(" {word} = "))
    };
    let is_particular = |word: &str| {
        let bare = word.trim_matches(|letter: char| !letter.is_alphanumeric());
        let is_quoted = word.starts_with(['`', '\'', '"']);
        bare.starts_with(|letter: char| letter.is_ascii_digit()) || (is_quoted && is_name(bare))
    };
    let words = message.split_whitespace();
    let mut words: Vec<_> = words
        .map(|word| if is_particular(word) { "…" } else { word })
        .collect();
    words.dedup();
    words.join(" ")
}

/// The call's name, and for `set` its first property too, such as `set.viewport`.
pub fn action(call: &str) -> String {
    let properties = call.strip_prefix("set { ").into_iter();
    let keys = properties.flat_map(|properties| properties.split(", "));
    let mut keys = keys.filter_map(|entry| Some(entry.split_once(" = ")?.0));
    match keys.find(|key| *key != "device") {
        Some(key) => format!("set.{key}"),
        None => call_name(call).into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_and_numbers_are_particular_but_arguments_are_not() {
        let call = r#"begin { overload = "effect", effect = "glow" }"#;
        let general = without_particulars("this `effect`, `glow`, has 3 passes", call);
        assert_eq!(general, "this `effect`, … has … passes");
    }
}
