//! Walking a scene's steps, and putting the script together.

use std::collections::{BTreeMap, BTreeSet};

use super::objects::Objects;
use super::pictures::Painter;
use super::textures::Surface;
use crate::api::{Arg, Call, ErrorKind, Name, Named, Object, Rect, Script, Size};
use crate::scene::diagnostic::Flaw;
use crate::scene::limits::{self, Budget};
use crate::scene::plan::{Blank, Expectation, Expected, ExpectedValue, Place, Plan, StepRef};
use crate::scene::syntax::{Context, Directive, Modifiers, Node, Operation, Step};

/// Past this many mistakes in one scene, more would only bury the first.
const MOST_FLAWS: usize = 10;

pub struct Steps<'s, 'a> {
    pub context: &'s Context<'a>,
    pub objects: &'s Objects<'s>,
    pub painter: &'s Painter<'s>,
    pub calls: Vec<Call>,
    pub expected: Vec<Expected>,
    /// Calls from this index on belong to the current group, and may take further checks.
    pub group_start: usize,
    /// Each capture's number and size.
    pub captures: BTreeMap<String, (usize, Size)>,
    /// For each declared state, the properties set by edits that are expected to succeed.
    pub state_edits: BTreeMap<Name, serde_json::Map<String, serde_json::Value>>,
    /// The back buffers that `reset_device` has given a new size.
    pub resized: BTreeMap<Name, Size>,
    pub has_batcher: bool,
    pub saved_handles: BTreeSet<String>,
    pub vertices: Budget,
    pub pixels_read: Budget,
    order: Vec<u32>,
    is_draft: bool,
    blanks: Vec<Blank>,
    step_count: u32,
    has_expectation: bool,
    used: BTreeSet<Name>,
    made_by_steps: BTreeSet<Name>,
    released: BTreeSet<Name>,
    call_count: Budget,
}

impl<'s, 'a> Steps<'s, 'a> {
    pub fn new(
        context: &'s Context<'a>,
        objects: &'s Objects<'s>,
        painter: &'s Painter<'s>,
        is_draft: bool,
    ) -> Self {
        Self {
            context,
            objects,
            painter,
            calls: Vec::new(),
            expected: Vec::new(),
            group_start: 0,
            captures: BTreeMap::new(),
            state_edits: BTreeMap::new(),
            resized: BTreeMap::new(),
            has_batcher: false,
            saved_handles: BTreeSet::new(),
            vertices: Budget::vertices(),
            pixels_read: Budget::pixels_read(),
            order: Vec::new(),
            is_draft,
            blanks: Vec::new(),
            step_count: 0,
            has_expectation: false,
            used: BTreeSet::from([Name::device(), Name::batch()]),
            made_by_steps: BTreeSet::new(),
            released: BTreeSet::new(),
            call_count: Budget::calls(),
        }
    }

    pub fn lower(mut self, list: Node, flaws: &mut Vec<Flaw>) -> Result<Plan, Flaw> {
        self.list(list, 0, flaws)?;
        if let Some(place) = list
            .list_place()
            .filter(|_| self.is_draft && !self.has_expectation)
        {
            let at = StepRef {
                number: self.step_count + 1,
                line: list.line(),
            };
            self.blank_read(Name::device(), 0, None, list, at, place)?;
        } else if flaws.is_empty() && !self.has_expectation {
            return Err(Flaw::new(
                "the scene has no expectation, so it could not fail; add `expect_pixels`, `expect_state`, `throws` or `returns`, or let `spritespec record` write one",
            )
            .or_at(list.key_span()));
        }
        self.finish().map_err(|flaw| flaw.or_at(list.key_span()))
    }

    pub fn push(
        &mut self,
        call: Call,
        step: StepRef,
        expectation: Expectation,
    ) -> Result<(), Flaw> {
        self.call_count.spend(1)?;
        self.order.push(self.calls.len() as u32);
        self.calls.push(call);
        self.expected.push(Expected { step, expectation });
        Ok(())
    }

    /// Notes that the last call's reply is not checked.
    pub fn note_blank(&mut self, at: StepRef, place: Place, rect: Option<Rect>) {
        let (call, line) = (self.calls.len() - 1, at.line);
        self.blanks.push(Blank {
            call,
            line,
            place,
            rect,
        });
    }

    /// The texels of a device, target or texture at this point of the scene.
    pub fn known_surface(&self, name: &Name) -> Option<Surface> {
        let resized = self.resized.get(name).copied().map(Surface::plain);
        resized.or(self.objects.get(name)?.surface)
    }

    pub fn surface(&self, name: &Name, node: Node) -> Result<Surface, Flaw> {
        self.known_surface(name)
            .ok_or_else(|| match self.objects.object(name) {
                Some(Object::Stream(_)) => node.flaw(format!(
                    "`{name}` is no PNG, JPEG or GIF, so give it a `size`"
                )),
                _ => node.flaw(format!("`{name}` has no pixels")),
            })
    }

    fn list(&mut self, list: Node, depth: u8, flaws: &mut Vec<Flaw>) -> Result<(), Flaw> {
        if depth > limits::NESTING {
            return Err(list.flaw(format!("steps pass the limit of {} deep", limits::NESTING)));
        }
        for node in list.items()? {
            let node = node?;
            let lowered = if node.is_null() {
                Ok(())
            } else if node.is_list() {
                self.list(node, depth + 1, flaws)
            } else {
                self.step(node, depth, flaws)
            };
            if let Err(flaw) = lowered.map_err(|flaw| flaw.or_at(node.span())) {
                let budgets = [
                    &self.call_count,
                    &self.vertices,
                    &self.pixels_read,
                    &self.context.values_read,
                    &self.context.bytes_copied,
                ];
                if flaws.len() >= MOST_FLAWS || budgets.iter().any(|budget| budget.is_exhausted()) {
                    return Err(flaw);
                }
                flaws.push(flaw);
            }
        }
        Ok(())
    }

    fn step(&mut self, node: Node, depth: u8, flaws: &mut Vec<Flaw>) -> Result<(), Flaw> {
        let Step {
            operation,
            body,
            modifiers,
        } = Step::read(node)?;
        self.note_uses(&operation)?;
        let times = modifiers.repeat.unwrap_or(1);
        if times == 0 {
            return Err(node.at("repeat").flaw("`repeat` is at least 1"));
        }
        let start = (self.order.len(), self.pixels_read.spent());
        self.fence(times);
        let mut expectation = self.stated_expectation(modifiers, &operation, node)?;
        let is_group = matches!(operation, Operation::Directive(Directive::Steps(_)));
        self.step_count += u32::from(!is_group);
        let at = StepRef {
            number: self.step_count,
            line: node.line(),
        };
        if let Some(call) = self.operate(operation, body, at, &mut expectation, depth, flaws)? {
            let is_blank = self.is_draft && matches!(expectation, Expectation::Success);
            self.call(call, body, at, expectation)?;
            if is_blank {
                self.note_blank(at, node.table_place(), None);
            }
        }
        self.fence(times);
        self.repeat_from(start, times)
            .map_err(|flaw| flaw.or_at(node.at("repeat").span()))
    }

    /// Gives the one call that the operation stands for, or else carries it out.
    fn operate(
        &mut self,
        operation: Operation,
        body: Node,
        at: StepRef,
        expectation: &mut Expectation,
        depth: u8,
        flaws: &mut Vec<Flaw>,
    ) -> Result<Option<Call>, Flaw> {
        let directive = match operation {
            Operation::Call(call) => return Ok(Some(call)),
            Operation::Directive(directive) => directive,
        };
        let plain = require_plain(expectation, body);
        self.has_expectation |= matches!(
            directive,
            Directive::ExpectState(_) | Directive::ExpectPixels(_)
        );
        match directive {
            Directive::DrawQuad(quad) => return Ok(Some(self.quad_primitives(*quad))),
            Directive::SetData(keys) => return self.set_data(*keys, body, expectation).map(Some),
            Directive::GetData(keys) => return self.get_data(*keys, body, expectation).map(Some),
            Directive::WriteBuffer(keys) => return self.write_buffer(*keys).map(Some),
            Directive::ReadBuffer(keys) => return self.read_buffer(*keys, expectation).map(Some),
            Directive::Create(name) => return self.create(&name, body).map(Some),
            Directive::ExpectState(keys) => plain.and_then(|()| self.expect_state(*keys, body, at)),
            Directive::ExpectPixels(keys) if self.is_draft && is_blank_check(body)? => plain
                .and_then(|()| {
                    self.blank_read(keys.of, keys.level, keys.rect, body, at, body.table_place())
                }),
            Directive::ExpectPixels(keys) => {
                plain.and_then(|()| self.expect_pixels(*keys, body, at))
            }
            Directive::Capture(capture) => plain.and_then(|()| self.capture(capture, body, at)),
            Directive::Steps(_) => plain.and_then(|()| self.list(body, depth + 1, flaws)),
        }
        .map(|()| None)
    }

    fn stated_expectation(
        &mut self,
        modifiers: Modifiers,
        operation: &Operation,
        node: Node,
    ) -> Result<Expectation, Flaw> {
        let returns = match modifiers.returns {
            Arg::Omitted => None,
            Arg::Null => Some(serde_json::Value::Null),
            Arg::Given(value) => Some(value),
        };
        self.has_expectation |= modifiers.throws.is_some() || returns.is_some();
        Ok(match (modifiers.throws, modifiers.may_throw, returns) {
            (None, None, None) => Expectation::Success,
            (Some(kinds), None, None) if kinds.0.contains(&ErrorKind::Other) => {
                let message = "`Other` stands for any wrong type, so it cannot be required";
                return Err(node.at("throws").flaw(message));
            }
            (Some(kinds), None, None) => Expectation::Throws(kinds.0),
            (None, Some(kinds), None) => Expectation::MayThrow(kinds.0),
            (None, None, Some(serde_json::Value::Object(table))) if table.is_empty() => {
                return Err(node.at("returns").flaw("an empty table checks nothing"));
            }
            (None, None, Some(value)) => {
                let label = match operation {
                    Operation::Call(Call::Get(get)) => get.property.name(),
                    _ => "the result",
                };
                Expectation::Value(Box::new(ExpectedValue { label, value }))
            }
            _ => return Err(node.flaw("give only one of `throws`, `may_throw` and `returns`")),
        })
    }

    /// Keeps checks inside a repeat from sharing a read with those outside it.
    fn fence(&mut self, times: u64) {
        if times > 1 {
            self.group_start = self.calls.len();
        }
    }

    fn repeat_from(&mut self, (start, pixels_read): (usize, u64), times: u64) -> Result<(), Flaw> {
        let once = start..self.order.len();
        if times > 1 && !once.is_empty() {
            self.call_count
                .spend((once.len() as u64).saturating_mul(times - 1))?;
            self.pixels_read
                .spend((self.pixels_read.spent() - pixels_read).saturating_mul(times - 1))?;
            (1..times).for_each(|_| self.order.extend_from_within(once.clone()));
        }
        Ok(())
    }

    fn note_uses(&mut self, operation: &Operation) -> Result<(), Flaw> {
        let named = self.context.names.take_used();
        if let Operation::Directive(Directive::Create(name)) = operation
            && self.made_by_steps.insert(name.clone())
            && self.used.contains(name)
            && &**name != "device"
            && &**name != "batch"
        {
            return Err(Flaw::new(format!(
                "an earlier step uses `{name}` before it is made"
            )));
        }
        if let Some(name) = named
            .intersection(&self.released)
            .next()
            .filter(|_| !matches!(operation, Operation::Call(Call::Get(_))))
        {
            return Err(Flaw::new(format!("`{name}` has been released")));
        }
        if let Operation::Call(Call::Release(name)) = operation {
            self.released.insert(name.clone());
        }
        self.used.extend(named);
        Ok(())
    }

    /// Puts the making of the objects that the case names before its steps.
    fn finish(mut self) -> Result<Plan, Flaw> {
        self.objects.add_needs(&mut self.used);
        let (mut calls, mut expected, mut unused) = (Vec::new(), Vec::new(), Vec::new());
        let mut made = BTreeSet::new();
        for declared in self
            .objects
            .in_order(&self.used)
            .into_iter()
            .filter(|declared| !self.made_by_steps.contains(&declared.name))
        {
            let name = &declared.name;
            if !self.used.contains(name) {
                unused.extend(declared.line.map(|line| (name.clone(), line)));
            } else if let Some(late) = declared.needs.intersection(&self.made_by_steps).next() {
                return Err(Flaw::new(format!(
                    "`{name}` is made from `{late}`, so it needs a `create` step too"
                )));
            } else if let Some(late) = declared.needs.difference(&made).next() {
                return Err(Flaw::new(format!(
                    "`{name}` is made from `{late}`, which is made after it, so it needs a `create` step"
                )));
            } else {
                made.insert(name.clone());
                calls.push(declared.create(self.context)?);
                let step = StepRef {
                    number: 0,
                    line: declared.line.unwrap_or(1),
                };
                expected.push(Expected {
                    step,
                    expectation: Expectation::Success,
                });
            }
        }
        let prelude = calls.len() as u32;
        let order = (0..prelude)
            .chain(self.order.iter().map(|index| index + prelude))
            .collect();
        self.blanks
            .iter_mut()
            .for_each(|blank| blank.call += prelude as usize);
        self.calls.splice(..0, calls);
        self.expected.splice(..0, expected);
        self.calls.shrink_to_fit();
        self.expected.shrink_to_fit();
        Ok(Plan {
            script: Script::from_parts(self.calls, order),
            expected: self.expected,
            unused,
            blanks: self.blanks,
        })
    }
}

/// Whether an `expect_pixels` says where to look, but not what to find.
fn is_blank_check(body: Node) -> Result<bool, Flaw> {
    let entries = body.entries()?;
    Ok(entries
        .iter()
        .all(|(key, _)| ["of", "level", "rect", "nothing_drawn"].contains(key)))
}

fn require_plain(expectation: &Expectation, node: Node) -> Result<(), Flaw> {
    match expectation {
        Expectation::Success => Ok(()),
        _ => Err(node.flaw("`throws`, `may_throw` and `returns` go beside a single call")),
    }
}
