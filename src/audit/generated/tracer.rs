//! Following a case on the sound reference, to make its [`Trace`].

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::{Value, json};

use super::field::{Act, Group};
use super::flaw::{Condition, Event, Owner};
use super::resources;
use super::trace::{Occasion, Setting, Step, Trace, table};
use crate::api::{
    Begin, Call, EffectKind, EffectSpec, Get, Name, Object, Property, Rect, Reply, Size,
    SpriteSortMode, SurfaceFormat, wire_value,
};
use crate::backend::{Abort, Backend};
use crate::reference::Reference;
use crate::render::software::SoftwareRenderer;

/// Makes a [`Trace`], call by call.
pub struct Tracer {
    pub trace: Trace,
    reference: Reference,
    /// Each object as it was made, but with an effect's latest parameters.
    objects: BTreeMap<Name, Object>,
    pairs: BTreeMap<Name, (Begin, Vec<Call>)>,
    events: [u32; Event::ALL.len()],
    placements: u32,
}

impl Default for Tracer {
    fn default() -> Self {
        Self {
            trace: Trace::default(),
            reference: Reference::new(SoftwareRenderer::default()),
            objects: BTreeMap::new(),
            pairs: BTreeMap::new(),
            events: Default::default(),
            placements: 0,
        }
    }
}

impl Tracer {
    pub fn reference(&self) -> &Reference {
        &self.reference
    }

    pub fn call(&mut self, call: &Call) -> Result<Reply, Abort> {
        let reply = self.reference.call(call)?;
        if reply == Reply::Done || super::shows_texels(call, &reply) {
            self.follow(call);
        }
        self.trace.replies.push(reply.clone());
        Ok(reply)
    }

    fn follow(&mut self, call: &Call) {
        match call {
            Call::Begin(begin) => {
                let pair = (begin.clone(), Vec::new());
                self.pairs.insert(begin.batch.clone(), pair);
            }
            Call::Draw(draw) => self.queue(&draw.batch, call),
            Call::DrawString(draw) => self.queue(&draw.batch, call),
            Call::End(end) => {
                if let Some((begin, calls)) = self.pairs.remove(&end.batch) {
                    self.flush_pair(&begin, &calls);
                }
            }
            Call::DrawPrimitives(draw) => {
                self.flush(&draw.device, None, std::slice::from_ref(call));
            }
            Call::Clear(clear) => {
                self.flush(&clear.device, None, std::slice::from_ref(call));
            }
            // A replay holds on to its textures, and its renderer never refuses.
            Call::Release(_) | Call::Refuse(_) => {}
            _ => {
                self.take_note(call);
                let step = Step::Other {
                    number: self.trace.replies.len(),
                    call: call.clone(),
                    setting: self.note_arguments(call),
                };
                self.trace.steps.push(step);
            }
        }
    }

    fn take_note(&mut self, call: &Call) {
        match call {
            Call::Create(create) => {
                let object = create.object.clone();
                self.objects.insert(create.name.clone(), object);
            }
            Call::Edit(edit) => {
                if let Some(Object::Effect(effect)) = self.objects.get_mut(&edit.of) {
                    let mut all = table(wire_value(&effect.parameters));
                    all.extend(table(wire_value(&edit.parameters)));
                    effect.parameters = serde_json::from_value(all.into()).unwrap_or_default();
                }
            }
            Call::Set(set) => {
                self.events[Event::Switch as usize] += u32::from(set.render_targets.is_some());
                self.placements +=
                    u32::from(set.viewport.is_some() || set.scissor_rectangle.is_some());
            }
            Call::ResetDevice(reset) => {
                self.events[Event::Reset as usize] += 1;
                if let Some(Object::Device(device)) = self.objects.get_mut(&reset.device) {
                    device.size = reset.size.unwrap_or(device.size);
                }
            }
            Call::Present(_) => self.events[Event::Present as usize] += 1,
            _ => {}
        }
    }

    /// Takes down the arguments of a constructor or a transfer, and gives that setting's number.
    fn note_arguments(&mut self, call: &Call) -> Option<usize> {
        let size_of = |name: &Name| serde_json::from_value(self.get(name, Property::Size, 0)).ok();
        let (group, arguments) = resources::arguments(call, size_of)?;
        let mut occasion = self.occasion(Act::Create);
        if let Some(texture) = arguments["texture"].as_str().map(Name::from) {
            let format = serde_json::from_value(self.get(&texture, Property::Format, 0));
            let is_target = matches!(self.objects.get(&texture), Some(Object::Target(_)));
            occasion.act = Act::Transfer;
            occasion.conditions = those_on([
                (Condition::TargetData, is_target),
                (
                    Condition::CompressedData,
                    format.is_ok_and(SurfaceFormat::is_compressed),
                ),
            ]);
            occasion.owners[Owner::Texture as usize] = Some(texture);
        }
        let settings = &mut self.trace.settings;
        settings.push(Setting::new(group, arguments, Arc::new(occasion)));
        Some(settings.len() - 1)
    }

    /// The present moment, with nothing on and no object in use.
    fn occasion(&self, act: Act) -> Occasion {
        Occasion {
            act,
            is_on_default_device: true,
            slot: 0,
            conditions: Vec::new(),
            owners: Default::default(),
            events: self.events,
            placements: self.placements,
        }
    }

    fn queue(&mut self, batch: &Name, call: &Call) {
        match self.pairs.get_mut(batch) {
            Some((begin, _)) if begin.sort == Some(SpriteSortMode::Immediate.into()) => {
                let begin = begin.clone();
                self.flush_pair(&begin, std::slice::from_ref(call));
            }
            Some((_, calls)) => calls.push(call.clone()),
            None => {}
        }
    }

    fn flush_pair(&mut self, begin: &Begin, calls: &[Call]) {
        if let Some(Object::Batch(batch)) = self.objects.get(&begin.batch)
            && let Some(device) = batch.device.0.clone().filter(|_| !batch.deviceless)
        {
            self.flush(&device, Some(begin), calls);
        }
    }

    fn get(&mut self, of: &Name, property: Property, slot: i32) -> Value {
        let of = of.clone();
        match self.reference.call(&Call::Get(Get { of, property, slot })) {
            Ok(Reply::Value(value)) => *value,
            _ => Value::Null,
        }
    }

    /// Takes down `calls`, which have just been drawn under the device's present state.
    fn flush(&mut self, device: &Name, begin: Option<&Begin>, calls: &[Call]) -> Option<()> {
        let first = calls.first()?;
        let targets = self.get(device, Property::RenderTargets, 0);
        let surface = targets[0].as_str().map_or(device.clone(), Name::from);
        let (size, samples, is_back_buffer) = match self.objects.get(&surface)? {
            Object::Device(spec) => (spec.size, spec.samples, spec.back_buffer),
            Object::Target(spec) => (spec.size, spec.samples, false),
            _ => return None,
        };
        let effect = match first {
            Call::DrawPrimitives(draw) => draw.effect.as_ref(),
            _ => begin.and_then(|begin| begin.effect.given()),
        };
        let mut groups = self.device_state(device, size);
        let mut conditions = conditions(&groups, begin);
        conditions.extend(those_on([
            (Condition::Target, surface != *device),
            (Condition::BackBuffer, is_back_buffer),
            (Condition::Multisampled, samples > 1),
            (Condition::Effect, effect.is_some()),
        ]));

        let (mut effect_texture, mut slot) = (None, None);
        if let Some(Object::Effect(spec)) = effect.and_then(|name| self.objects.get(name)).cloned()
        {
            slot = self.slot_read_by(&spec, device, begin.is_some());
            let mut parameters = wire_value(&spec.parameters);
            parameters["create"] = json!({ "name": effect, "object": { "effect": spec } });
            groups.push((Group::Effect, parameters));
            effect_texture.clone_from(&spec.parameters.texture);
        }
        groups.extend(begin.map(|begin| (Group::Begin, wire_value(begin))));

        let occasion = |call: &Call| {
            let (act, group, texture) = match call {
                Call::Draw(draw) => (Act::Sprite, Group::Draw, draw.texture.0.clone()),
                Call::DrawString(draw) => (Act::Text, Group::DrawString, draw.font.0.clone()),
                Call::DrawPrimitives(draw) => {
                    let texture = draw.texture.clone().or(effect_texture.clone());
                    (Act::Primitives, Group::DrawPrimitives, texture)
                }
                _ => (Act::Clear, Group::Clear, None),
            };
            let mut conditions = conditions.clone();
            conditions.extend((act == Act::Text).then_some(Condition::Text));
            conditions.extend((act == Act::Primitives).then_some(Condition::Primitives));
            let batch = begin.map(|begin| begin.batch.clone());
            let occasion = Occasion {
                is_on_default_device: **device == *"device",
                conditions,
                owners: [texture, effect.cloned(), Some(surface.clone()), batch],
                ..self.occasion(act)
            };
            (group, Arc::new(occasion))
        };
        let (mut settings, shared) = (Vec::new(), occasion(first).1);
        if let Some((group, slot, values)) = slot {
            let mut occasion = Occasion {
                slot,
                ..Occasion::clone(&shared)
            };
            occasion.owners[Owner::Texture as usize] = values["texture"].as_str().map(Name::from);
            settings.push(Setting::new(group, values, Arc::new(occasion)));
        }
        if shared.act != Act::Clear {
            let set = |(group, values)| Setting::new(group, values, Arc::clone(&shared));
            settings.extend(groups.into_iter().map(set));
        }
        for call in calls {
            let (group, occasion) = occasion(call);
            let arguments = wire_value(call)[group.name()].take();
            settings.push(Setting::new(group, arguments, occasion));
        }
        let start = self.trace.settings.len();
        self.trace.settings.extend(settings);
        self.trace.steps.push(Step::Flush {
            device: device.clone(),
            size,
            settings: start..self.trace.settings.len(),
        });
        let event = match shared.act {
            Act::Clear => Event::Clear,
            _ => Event::Flush,
        };
        self.events[event as usize] += 1;
        Some(())
    }

    /// The high slot or vertex slot that an effect reads: its group, its number and its values.
    fn slot_read_by(
        &mut self,
        effect: &EffectSpec,
        device: &Name,
        is_batched: bool,
    ) -> Option<(Group, u32, Value)> {
        use Property::{Sampler, Texture, VertexSampler, VertexTexture};
        let (group, sampler, texture) = match (effect.kind, is_batched) {
            (EffectKind::SampleSlot, true) => (Group::HighSlot, Sampler, Texture),
            (EffectKind::VertexTexture, false) => (Group::VertexSlot, VertexSampler, VertexTexture),
            _ => return None,
        };
        let slot = Some(effect.slot).filter(|slot| group.slots().contains(slot))?;
        let mut values = table(self.get(device, sampler, slot as i32));
        values.swap_remove("name");
        values.insert("texture".into(), self.get(device, texture, slot as i32));
        Some((group, slot, values.into()))
    }

    /// The groups that a device holds, in the order of [`Group::ALL`]. A value that was set on the
    /// device itself stands in its state's place.
    fn device_state(&mut self, device: &Name, size: Size) -> Vec<(Group, Value)> {
        let mut get = |property, slot| self.get(device, property, slot);
        let (mut blend, mut depth_stencil) =
            (get(Property::Blend, 0), get(Property::DepthStencil, 0));
        blend["blend_factor"] = get(Property::BlendFactor, 0);
        blend["multi_sample_mask"] = get(Property::MultiSampleMask, 0);
        depth_stencil["reference_stencil"] = get(Property::ReferenceStencil, 0);

        let whole = wire_value(Rect::of_size(size));
        let unless_whole = |rect: Value| Some(rect).filter(|rect| *rect != whole);
        let view = get(Property::Viewport, 0);
        let is_full_range = (view[4].as_f64(), view[5].as_f64()) == (Some(0.0), Some(1.0));
        let own = json!({
            "viewport": unless_whole(json!([view[0], view[1], view[2], view[3]])),
            "depth_range": (!is_full_range).then(|| json!([view[4], view[5]])),
            "scissor_rectangle": unless_whole(get(Property::ScissorRectangle, 0)),
            "texture1": get(Property::Texture, 1),
        });
        vec![
            (Group::Blend, blend),
            (Group::DepthStencil, depth_stencil),
            (Group::Rasterizer, get(Property::Rasterizer, 0)),
            (Group::Sampler, get(Property::Sampler, 0)),
            (Group::SecondSampler, get(Property::Sampler, 1)),
            (Group::Device, own),
        ]
    }
}

/// What is on, of all that follows from the device's state and from Begin.
fn conditions(state: &[(Group, Value)], begin: Option<&Begin>) -> Vec<Condition> {
    use SpriteSortMode::{Deferred, Immediate};
    let of = |group: Group, key: &str| &state[group as usize].1[key];
    let is_opaque = ["color", "alpha"].iter().all(|part| {
        of(Group::Blend, &format!("{part}_source_blend")) == "One"
            && of(Group::Blend, &format!("{part}_destination_blend")) == "Zero"
    });
    let sort = begin.and_then(|begin| begin.sort);
    let sort = sort.map_or(Deferred, |sort| sort.or(Deferred));
    let matrix = begin.and_then(|begin| begin.transform.as_deref());
    those_on([
        (Condition::Blending, !is_opaque),
        (
            Condition::DepthTest,
            of(Group::DepthStencil, "depth_buffer_enable") == true,
        ),
        (
            Condition::StencilTest,
            of(Group::DepthStencil, "stencil_enable") == true,
        ),
        (
            Condition::Scissor,
            of(Group::Rasterizer, "scissor_test_enable") == true,
        ),
        (
            Condition::Viewport,
            !of(Group::Device, "viewport").is_null(),
        ),
        (Condition::Immediate, sort == Immediate),
        (Condition::Sorted, !matches!(sort, Deferred | Immediate)),
        (
            Condition::Transform,
            matrix.is_some_and(|matrix| *matrix != crate::api::Matrix::IDENTITY),
        ),
    ])
}

fn those_on<const N: usize>(all: [(Condition, bool); N]) -> Vec<Condition> {
    all.iter().filter(|on| on.1).map(|on| on.0).collect()
}
