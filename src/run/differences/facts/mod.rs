//! What each case does, as a set of facts that can be compared between cases.
//!
//! `calls` reads a script's arguments, and `checks` its expectations. `draws` sees what the calls come
//! to, by playing them on the reference over a renderer that only takes notes.
//! Each fact is a clause that can follow "when".

mod calls;
mod checks;
mod draws;

use std::cell::RefCell;
use std::collections::HashMap;
use std::fmt::{self, Write};
use std::rc::Rc;

use self::calls::CallReader;
use self::draws::Onlooker;
use crate::api::{Call, ErrorKind, Reply};
use crate::backend::Backend;
use crate::reference::Reference;
use crate::scene::{Expectation, Plan};

/// A call that is repeated says nothing new after this many times.
const MOST_REPEATS: u8 = 3;
/// Draws and scripts beyond this size are only noted as large.
const LARGE: usize = 1000;

/// Something that is true of some cases. It is a number in a [`Book`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Fact(u32);

impl Fact {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Where a fact comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// The case cites a contract. The fact's text is its id.
    Contract,
    /// The case is in a folder, or has a label. These stand in when the scenes are not at hand.
    Id,
    /// What a draw is made under.
    Draw,
    /// A call or its arguments.
    Call,
    /// An argument that is null, false or 0, as it is in most cases.
    Usual,
    /// The order of calls or a fine point of a number, where chance likenesses abound.
    Detail,
}

/// Every fact met so far.
#[derive(Default)]
pub struct Book {
    numbers: HashMap<Box<str>, Fact>,
    entries: Vec<(Box<str>, Origin)>,
    buffer: String,
}

impl Book {
    pub fn fact(&mut self, origin: Origin, text: fmt::Arguments) -> Fact {
        self.buffer.clear();
        self.buffer.write_fmt(text).ok();
        self.find(&self.buffer).unwrap_or_else(|| {
            let fact = Fact(self.entries.len() as u32);
            self.numbers.insert(self.buffer.as_str().into(), fact);
            self.entries.push((self.buffer.as_str().into(), origin));
            fact
        })
    }

    /// Adds another book's facts. Gives the number here of each.
    pub fn take_in(&mut self, other: &Self) -> Vec<Fact> {
        let entries = other.entries.iter();
        entries
            .map(|(text, origin)| self.fact(*origin, format_args!("{text}")))
            .collect()
    }

    pub fn find(&self, text: &str) -> Option<Fact> {
        self.numbers.get(text).copied()
    }

    pub fn text(&self, fact: Fact) -> &str {
        &self.entries[fact.index()].0
    }

    pub fn origin(&self, fact: Fact) -> Origin {
        self.entries[fact.index()].1
    }

    pub fn facts(&self) -> impl Iterator<Item = Fact> {
        (0..self.entries.len() as u32).map(Fact)
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }
}

/// What one case does, up to some step.
#[derive(Default)]
pub struct Profile {
    pub facts: Vec<Fact>,
    /// Why the reference last threw, where the scene asks for an exception.
    pub refusal: Option<String>,
    /// How many calls are made.
    pub calls: usize,
}

/// The facts of the case in hand.
#[derive(Default)]
struct Notes {
    book: Book,
    facts: Vec<Fact>,
    /// Whether the call in hand draws 3D primitives, and not sprites.
    is_primitives: bool,
    /// Whether the case has given a batch an effect that places its sprites.
    is_placed_by_effect: bool,
}

impl Notes {
    fn note(&mut self, origin: Origin, text: fmt::Arguments) {
        let fact = self.book.fact(origin, text);
        self.facts.push(fact);
    }
}

/// Makes the profiles of many cases, with one book.
#[derive(Default)]
pub struct Profiler {
    notes: Rc<RefCell<Notes>>,
    calls: CallReader,
}

impl Profiler {
    /// What `plan` does up to and including the step `last`.
    pub fn profile(&mut self, plan: &Plan, last: u32) -> Profile {
        let mut profile = Profile::default();
        let mut reference = Reference::new(Onlooker::new(Rc::clone(&self.notes)));
        let mut repeats = vec![0; plan.expected.len()];
        self.calls.start_case();
        self.notes.borrow_mut().is_placed_by_effect = false;
        for index in plan.script.order().iter().map(|index| *index as usize) {
            let (call, expected) = (&plan.script.distinct()[index], &plan.expected[index]);
            if expected.step.number > last {
                break;
            }
            profile.calls += 1;
            if repeats[index] == MOST_REPEATS {
                continue;
            }
            repeats[index] += 1;
            let must_throw = matches!(
                expected.expectation,
                Expectation::Throws(_) | Expectation::MayThrow(_)
            );
            self.note(call, &expected.expectation, last);
            let is_costly =
                matches!(call, Call::ReadPixels(_) | Call::ReadLevel(_)) || is_large(call);
            if (must_throw || !is_costly)
                && let Ok(Reply::Error(error)) = reference.call(call)
                && must_throw
            {
                profile.refusal = Some(match (error.kind, self.calls.last_disposed()) {
                    (ErrorKind::ObjectDisposed, Some(kind)) => format!("the {kind} is disposed"),
                    _ => error.message,
                });
            }
        }
        let mut notes = self.notes.borrow_mut();
        if profile.calls > LARGE {
            notes.note(Origin::Call, format_args!("there are over {LARGE} calls"));
        }
        profile.facts = std::mem::take(&mut notes.facts);
        profile
    }

    fn note(&mut self, call: &Call, expectation: &Expectation, last: u32) {
        let notes = &mut *self.notes.borrow_mut();
        notes.is_primitives = matches!(call, Call::DrawPrimitives(_) | Call::DrawBuffers(_));
        notes.is_placed_by_effect |= self.calls.places_sprites(call);
        self.calls.read(call, notes);
        if let Expectation::Pixels(reading) = expectation {
            let checks = reading.checks.iter();
            let made = checks.filter(|check| check.step.number <= last);
            made.for_each(|check| checks::note(check, notes));
        }
    }

    pub fn fact(&mut self, origin: Origin, text: fmt::Arguments) -> Fact {
        self.notes.borrow_mut().book.fact(origin, text)
    }

    pub fn into_book(self) -> Book {
        std::mem::take(&mut self.notes.borrow_mut().book)
    }
}

fn is_large(call: &Call) -> bool {
    matches!(call, Call::DrawPrimitives(draw) if draw.corner_count() > LARGE as u64)
}

/// The fact that a call of this name is made.
pub fn called(name: &str) -> String {
    format!("`{name}` is called")
}
