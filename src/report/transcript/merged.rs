//! The cases of one scene as one listing, in which what they share is printed once.
//!
//! Each call has a row. Where the cases differ, each form of the call, and of its answer, follows
//! the parameters that lead to it, such as `[sort=Deferred|Texture flip=true]`. Reading only the
//! lines that apply to a case gives that case's whole transcript.

use crate::scene::split_id;
use std::collections::BTreeMap;

/// A call of one case, as text.
pub struct Line {
    /// Calls of different cases share a row if they agree in this.
    pub place: String,
    pub call: String,
    /// Indented lines, or nothing.
    pub answer: String,
}

/// A case's parameters, each with its label.
pub type Labels<'a> = Vec<(&'a str, &'a str)>;

/// The labels in a case's id.
pub fn labels(id: &str) -> Labels<'_> {
    let (mut rest, mut labels) = (split_id(id).1.unwrap_or_default(), Vec::new());
    while let Some((before, label)) = rest.rsplit_once('=') {
        let name;
        (rest, name) = before.rsplit_once(',').unwrap_or(("", before));
        labels.insert(0, (name, label));
    }
    labels
}

/// One case's part in a row.
type Cell<'a> = (&'a Labels<'a>, &'a Line);

/// Lists `cases`, which are every combination of the scene's parameters.
pub fn listing(cases: &[(Labels, Vec<Line>)]) -> String {
    let all: Vec<&[_]> = cases.iter().map(|case| &case.0[..]).collect();
    let mut text = String::new();
    for (index, (name, _)) in all[0].iter().enumerate() {
        let choices = grouped(&all, |labels| labels[index].1);
        let choices: Vec<_> = choices.iter().map(|choice| choice.0).collect();
        text += &format!("# {name}={}\n", choices.join("|"));
    }
    let mut frames = Frames::default();
    for row in rows(cases) {
        let present: Vec<_> = row.iter().map(|cell| &cell.0[..]).collect();
        for (call, cells) in grouped(&row, |cell| &cell.1.call) {
            text += &format!("{}{call}\n", condition(&cells, &all));
        }
        for (answer, cells) in grouped(&row, |cell| &cell.1.answer) {
            if !answer.is_empty() {
                text += &frames.once(answer, &condition(&cells, &present));
            }
        }
    }
    text
}

/// Lines the cases' calls up, keeping each case's order.
fn rows<'a>(cases: &'a [(Labels, Vec<Line>)]) -> Vec<Vec<Cell<'a>>> {
    let mut rows: Vec<Vec<Cell>> = Vec::new();
    for (labels, lines) in cases {
        let mut next = 0;
        for line in lines {
            let is_its_row = |row: &Vec<Cell>| row[0].1.place == line.place;
            match rows[next..].iter().position(is_its_row) {
                Some(skipped) => next += skipped,
                None => rows.insert(next, Vec::new()),
            }
            rows[next].push((labels, line));
            next += 1;
        }
    }
    rows
}

/// The items under each key, in order of first appearance.
fn grouped<T: Clone, K: PartialEq>(items: &[T], key: impl Fn(&T) -> K) -> Vec<(K, Vec<T>)> {
    let mut groups: Vec<(K, Vec<T>)> = Vec::new();
    for item in items {
        let key = key(item);
        match groups.iter_mut().find(|group| group.0 == key) {
            Some(group) => group.1.push(item.clone()),
            None => groups.push((key, vec![item.clone()])),
        }
    }
    groups
}

type Tail<'a> = &'a [(&'a str, &'a str)];

/// What picks these cells out from `among`, in brackets, or nothing if they are all of them.
fn condition(cells: &[Cell], among: &[Tail]) -> String {
    let chosen: Vec<_> = cells.iter().map(|cell| &cell.0[..]).collect();
    match alternatives(&chosen, among).join(", or") {
        always if always.is_empty() => always,
        condition => format!("[{}] ", condition.trim_start()),
    }
}

/// Conditions, of which a case in `among` meets one just if it is `chosen`.
fn alternatives(chosen: &[Tail], among: &[Tail]) -> Vec<String> {
    if chosen.len() == among.len() {
        return vec![String::new()];
    }
    if chosen.is_empty() {
        return Vec::new();
    }
    fn after<'a>(cases: &[Tail<'a>], label: &str) -> Vec<Tail<'a>> {
        let matching = cases.iter().filter(|case| case[0].1 == label);
        matching.map(|case| &case[1..]).collect()
    }
    let labels: Vec<_> = (grouped(among, |case| case[0].1).iter())
        .map(|group| group.0)
        .collect();
    let rest_for = |label: &&str| alternatives(&after(chosen, label), &after(among, label));
    let mut found = Vec::new();
    for (rests, group) in grouped(&labels, rest_for) {
        let first = match group.len() == labels.len() {
            true => String::new(),
            false => format!(" {}={}", among[0][0].0, group.join("|")),
        };
        found.extend(rests.iter().map(|rest| format!("{first}{rest}")));
    }
    found
}

/// The numbers of the pictures printed so far.
#[derive(Default)]
struct Frames<'a>(BTreeMap<&'a str, usize>);

impl<'a> Frames<'a> {
    /// An answer under its condition. One of several lines is numbered, and printed only once.
    fn once(&mut self, answer: &'a str, condition: &str) -> String {
        if answer.lines().count() == 1 {
            return format!("  {condition}{}", answer.trim_start());
        }
        let next = self.0.len() + 1;
        match *self.0.entry(answer).or_insert(next) {
            number if number == next => format!("  {condition}frame {number}:\n{answer}"),
            number => format!("  {condition}frame {number} again\n"),
        }
    }
}

#[test]
fn shared_lines_come_once_and_the_rest_say_when_they_apply() {
    let case = |id, calls: &[(&str, &str)]| {
        let line = |(call, answer): &(&str, &str)| Line {
            place: call[..1].into(),
            call: (*call).into(),
            answer: (*answer).into(),
        };
        (labels(id), calls.iter().map(line).collect())
    };
    let (art, five) = ("  R.\n  .R\n", "  -> 5\n");
    let cases = [
        case("s@x=1,y=a,b", &[("new", ""), ("d1", five), ("read", art)]),
        case("s@x=1,y=c", &[("new", ""), ("d1", ""), ("read", art)]),
        case("s@x=2,y=a,b", &[("new", ""), ("d2", ""), ("read", art)]),
        case(
            "s@x=2,y=c",
            &[("new", ""), ("more", art), ("d2", five), ("read", art)],
        ),
    ];
    let expected = "\
# x=1|2
# y=a,b|c
new
[x=2 y=c] more
  frame 1:
  R.
  .R
[x=1] d1
[x=2] d2
  [x=1 y=a,b, or x=2 y=c] -> 5
read
  frame 1 again
";
    assert_eq!(listing(&cases), expected);
}
