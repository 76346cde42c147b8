//! Making users' and adapters' words safe to show.

use std::borrow::Cow;

use crate::api::describe::cut;
pub use crate::api::describe::plain;

/// `text` made [`plain`], and cut to what a line or two can hold.
pub fn short(text: &str) -> String {
    const LONGEST: usize = 240;
    match cut(text, LONGEST) {
        Some(start) => plain(start) + "...",
        None => plain(text),
    }
}

/// Each line of `text` made [`plain`] and [`inert`], after `indent`, and ended with a line break.
pub fn indented(indent: &str, text: &str) -> String {
    let line = |line: &str| format!("{}\n", format!("{indent}{}", plain(line)).trim_end());
    inert(&text.lines().map(line).collect::<String>()).into_owned()
}

/// `text` with nothing left that GitHub Actions would take for a command. Colours do not hide one.
pub fn inert(text: &str) -> Cow<'_, str> {
    if !text.contains("::") && !text.contains("##[") {
        return text.into();
    }
    let guard = |line: &str| match anstream::adapter::strip_str(line)
        .to_string()
        .trim_start()
        .starts_with("::")
    {
        true => line.replacen("::", "\\::", 1),
        false => line.to_owned(),
    };
    text.split_inclusive('\n')
        .map(guard)
        .collect::<String>()
        .replace("##[", "##\\[")
        .into()
}

/// "1 case", "2 cases".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
