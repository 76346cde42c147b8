//! A baseline's text as sections of lines, so that an update changes only the lines that it must.
//!
//! Git reports a conflict when two branches change neighbouring lines. So the blank lines on both
//! sides of a removal are left standing, and two branches that fix different scenes merge cleanly.

use toml::{Table, Value};
use toml_parser::lexer::TokenKind;

use crate::scene::{Diagnostic, Source, split_id};

/// A heading, or a key and its value, with the comments and blank lines before it.
#[derive(Clone, Debug, Default)]
pub struct Line {
    pub above: Vec<String>,
    /// The comments beside and inside it.
    pub remarks: Vec<String>,
    /// As written, with its remarks. Empty once it is removed.
    text: String,
    /// The parts of a heading, or the one key.
    pub key: Vec<String>,
    pub value: Option<Value>,
    /// Where it was read. New lines have 0.
    pub number: u32,
}

#[derive(Clone, Debug, Default)]
pub struct Section {
    /// The first section has none, and so an empty key.
    pub heading: Line,
    pub lines: Vec<Line>,
}

#[derive(Clone, Debug)]
pub struct Layout {
    pub sections: Vec<Section>,
    pub trailing: Vec<String>,
}

impl Default for Layout {
    fn default() -> Self {
        Self {
            sections: vec![Section::default()],
            trailing: Vec::new(),
        }
    }
}

/// A TOML string on one line. JSON's escapes are TOML's, but for DEL.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text)
        .to_string()
        .replace('\u{7f}', "\\u007f")
}

fn key_text(key: &str) -> String {
    let is_bare = |byte: u8| byte.is_ascii_alphanumeric() || b"_-".contains(&byte);
    if !key.is_empty() && key.bytes().all(is_bare) {
        key.to_owned()
    } else {
        quoted(key)
    }
}

fn value_text(value: &Value) -> String {
    match value {
        Value::String(text) => quoted(text),
        Value::Array(items) => format!(
            "[{}]",
            items.iter().map(value_text).collect::<Vec<_>>().join(", ")
        ),
        other => other.to_string(),
    }
}

impl Line {
    pub fn heading(key: &[&str]) -> Self {
        let parts: Vec<_> = key.iter().map(|part| key_text(part)).collect();
        Self {
            above: vec![String::new()],
            text: format!("[{}]", parts.join(".")),
            key: key.iter().map(|part| part.to_string()).collect(),
            ..Self::default()
        }
    }

    pub fn new(key: &str, value: impl Into<Value>) -> Self {
        let mut line = Self {
            key: vec![key.to_owned()],
            ..Self::default()
        };
        line.set(value.into());
        line
    }

    pub fn name(&self) -> &str {
        self.key.first().map_or("", String::as_str)
    }

    pub fn set(&mut self, value: Value) {
        if self.value.as_ref() != Some(&value) {
            let beside = self.remarks.pop();
            self.above.append(&mut self.remarks);
            self.text = format!("{} = {}", key_text(self.name()), value_text(&value));
            self.text
                .extend(beside.iter().map(|remark| format!(" {remark}")));
            (self.remarks, self.value) = (Vec::from_iter(beside), Some(value));
        }
    }

    /// Removes the line, and leaves its comments.
    pub fn remove(&mut self) {
        self.above.append(&mut self.remarks);
        (self.text, self.value) = (String::new(), None);
    }

    pub fn comments(&self) -> impl Iterator<Item = &String> {
        self.above
            .iter()
            .chain(&self.remarks)
            .filter(|line| !is_blank(line))
    }
}

fn is_blank(line: &str) -> bool {
    line.trim().is_empty()
}

impl Section {
    pub fn is(&self, key: &[&str]) -> bool {
        self.heading.key == key
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        self.lines
            .iter()
            .filter(|line| line.name() == key)
            .find_map(|line| line.value.as_ref())
    }

    /// Gives a key this value, adding it at the end if it is new.
    pub fn set(&mut self, key: &str, value: impl Into<Value>) {
        match self.lines.iter_mut().find(|line| line.name() == key) {
            Some(line) => line.set(value.into()),
            None => self.lines.push(Line::new(key, value)),
        }
    }

    /// Puts its cases in order of id, with a blank line between scenes.
    pub fn arrange_cases(&mut self) {
        self.lines.sort_by(|a, b| a.key.cmp(&b.key));
        let mut last_scene = None;
        for line in &mut self.lines {
            line.above.retain(|line| !is_blank(line));
            let scene = Some(split_id(line.name()).0.to_owned());
            if line.value.is_some()
                && std::mem::replace(&mut last_scene, scene.clone())
                    .is_some_and(|last| Some(last) != scene)
            {
                line.above.insert(0, String::new());
            }
        }
    }
}

impl Layout {
    pub fn parse(source: &Source) -> Result<Self, Diagnostic> {
        let text: &str = source.text();
        let (mut layout, mut line) = (Self::default(), Line::default());
        let (mut start, mut depth, mut has_code) = (0, 0_usize, false);
        for token in toml_parser::Source::new(text).lex() {
            let span = token.span();
            match token.kind() {
                TokenKind::Comment => line.remarks.push(text[span.start()..span.end()].to_owned()),
                TokenKind::Whitespace => {}
                TokenKind::Newline if depth > 0 => {}
                TokenKind::Newline | TokenKind::Eof => {
                    let written = &text[start..span.start()];
                    if has_code {
                        (line.text, line.number) = (written.to_owned(), source.line_at(start).0);
                        layout.push(std::mem::take(&mut line), source)?;
                    } else if !written.is_empty() || token.kind() == TokenKind::Newline {
                        line.above.push(written.to_owned());
                        line.remarks.clear();
                    }
                    (start, has_code) = (span.end(), false);
                }
                TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket => {
                    (depth, has_code) = (depth + 1, true)
                }
                TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => {
                    (depth, has_code) = (depth.saturating_sub(1), true)
                }
                _ => has_code = true,
            }
        }
        layout.trailing = line.above;
        Ok(layout)
    }

    fn push(&mut self, mut line: Line, source: &Source) -> Result<(), Diagnostic> {
        let mut table: Table = line
            .text
            .parse()
            .map_err(|error| invalid(&line, &error, source))?;
        if line.text.trim_start().starts_with('[') {
            while let Some((key, inner)) = table.into_iter().next() {
                line.key.push(key);
                table = if let Value::Table(inner) = inner {
                    inner
                } else {
                    Table::new()
                };
            }
            self.sections.push(Section {
                heading: line,
                lines: Vec::new(),
            });
        } else if let (Some((key, value)), Some(section)) =
            (table.into_iter().next(), self.sections.last_mut())
        {
            section.lines.push(Line {
                key: vec![key],
                value: Some(value),
                ..line
            });
        }
        Ok(())
    }

    /// The section with this heading. A new one goes before the first that starts with a name in `before`.
    pub fn section(&mut self, key: &[&str], before: &[&str]) -> &mut Section {
        let place = self
            .sections
            .iter()
            .position(|section| section.is(key))
            .unwrap_or_else(|| {
                let next = self
                    .sections
                    .iter()
                    .position(|section| before.contains(&section.heading.name()));
                let place = next.unwrap_or(self.sections.len());
                self.sections.insert(
                    place,
                    Section {
                        heading: Line::heading(key),
                        lines: Vec::new(),
                    },
                );
                place
            });
        &mut self.sections[place]
    }

    /// Removes the headings that have nothing under them.
    pub fn remove_empty_sections(&mut self) {
        let is_empty =
            |section: &&mut Section| section.lines.iter().all(|line| line.value.is_none());
        self.sections
            .iter_mut()
            .skip(1)
            .filter(is_empty)
            .for_each(|section| section.heading.remove());
    }

    /// With `tidy`, the blank lines that earlier removals left are closed up.
    pub fn text(&self, tidy: bool) -> String {
        let lines = self
            .sections
            .iter()
            .flat_map(|section| [&section.heading].into_iter().chain(&section.lines));
        let (mut written, mut was_removed): (Vec<&str>, _) = (Vec::new(), false);
        for line in lines {
            let is_removed = line.text.is_empty() && !line.key.is_empty();
            let above = line
                .above
                .iter()
                .filter(|above| !(is_removed && was_removed && is_blank(above)));
            written.extend(
                above
                    .map(String::as_str)
                    .chain(Some(&*line.text).filter(|text| !text.is_empty())),
            );
            was_removed = is_removed;
        }
        written.extend(self.trailing.iter().map(String::as_str));
        written.dedup_by(|a, b| tidy && is_blank(a) && is_blank(b));
        written.iter().flat_map(|line| [line, "\n"]).collect()
    }
}

fn invalid(line: &Line, error: &toml::de::Error, source: &Source) -> Diagnostic {
    const MARKERS: [&str; 4] = ["<<<<<<<", "|||||||", "=======", ">>>>>>>"];
    let mut lines = (line.number..).zip(line.text.lines());
    if let Some((number, _)) =
        lines.find(|(_, text)| MARKERS.iter().any(|marker| text.starts_with(marker)))
    {
        let message = "this is a merge conflict. Keep either side of each, and run with --update-baseline: \
                       it removes what either branch fixed, and lists what it adds";
        return Diagnostic::of_file(source.path(), Some(number), message);
    }
    let before = line
        .text
        .get(..error.span().map_or(0, |span| span.start))
        .unwrap_or_default();
    let number = line.number + before.matches('\n').count() as u32;
    Diagnostic::of_file(
        source.path(),
        Some(number),
        format!("invalid TOML: {}", error.message()),
    )
}
