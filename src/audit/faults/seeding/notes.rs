//! The reference on a tape, with the arguments that made its objects and opened its pairs.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use super::drawing::Origin;
use super::tape::{Command, Recorder, Tape, drawings};
use crate::api::{Begin, Call, EffectSpec, Name, Object, Reply, Size, SpriteSortMode};
use crate::backend::{Abort, Backend};
use crate::reference::{Reference, Sorter};
use crate::render::SurfaceId;

/// What an implementation would know from its own fields.
pub struct Notes {
    /// Each object as it was made.
    pub objects: BTreeMap<Name, Object>,
    pairs: BTreeMap<Name, Rc<Begin>>,
    pub(super) reference: Reference,
    pub(super) tape: Rc<RefCell<Tape>>,
}

/// What a call is made on.
enum Subject<'a> {
    Batch(&'a Name),
    Device(&'a Name),
    /// A surface whose texels it may read.
    Surface(&'a Name),
    Other,
}

fn subject(call: &Call) -> Subject<'_> {
    match call {
        Call::Begin(begin) => Subject::Batch(&begin.batch),
        Call::Draw(draw) => Subject::Batch(&draw.batch),
        Call::DrawString(draw) => Subject::Batch(&draw.batch),
        Call::End(end) => Subject::Batch(&end.batch),
        Call::Set(set) => Subject::Device(&set.device),
        Call::Clear(clear) => Subject::Device(&clear.device),
        Call::DrawPrimitives(draw) => Subject::Device(&draw.device),
        Call::DrawBuffers(draw) => Subject::Device(&draw.device),
        Call::Present(present) => Subject::Device(&present.device),
        Call::ResetDevice(reset) => Subject::Device(&reset.device),
        Call::ReadPixels(name) => Subject::Surface(name),
        Call::ReadLevel(read) => Subject::Surface(&read.texture),
        Call::ReadData(data) | Call::WriteData(data) | Call::ReadBackBuffer(data) => {
            Subject::Surface(&data.texture)
        }
        Call::Create(_)
        | Call::WriteBuffer(_)
        | Call::ReadBuffer(_)
        | Call::Technique(_)
        | Call::Parameter(_)
        | Call::MeasureString(_)
        | Call::Apply(_)
        | Call::SetData(_)
        | Call::Edit(_)
        | Call::Get(_)
        | Call::Dispose(_)
        | Call::Release(_)
        | Call::Refuse(_)
        | Call::Batcher(_)
        | Call::Pool(_) => Subject::Other,
    }
}

/// Whether a call ends a frame: what was drawn is read or shown, or drawing moves elsewhere.
pub fn ends_frame(call: &Call) -> bool {
    reads_pixels(call)
        || matches!(call, Call::Present(_) | Call::ResetDevice(_))
        || matches!(call, Call::Set(set) if set.render_targets.is_some())
}

pub(super) fn reads_pixels(call: &Call) -> bool {
    matches!(subject(call), Subject::Surface(_))
}

impl Notes {
    pub(super) fn new(sorter: Option<Sorter>) -> Self {
        let tape = Rc::default();
        let reference = Reference::new(Recorder(Rc::clone(&tape)));
        Self {
            objects: BTreeMap::new(),
            pairs: BTreeMap::new(),
            reference: sorter.into_iter().fold(reference, Reference::with_sorter),
            tape,
        }
    }

    /// Makes a call on the reference, and adds what it asks of the renderer to `commands`.
    pub(super) fn call(
        &mut self,
        call: &Call,
        commands: &mut Vec<Command>,
    ) -> Result<Reply, Abort> {
        let reply = self.reference.call(call)?;
        let recorded = &mut self.tape.borrow_mut().recorded;
        for drawing in drawings(recorded) {
            (drawing.device, drawing.origin) = (self.device_of(call), self.origin_of(call));
        }
        commands.append(recorded);
        if let (Call::Create(create), Reply::Done) = (call, &reply) {
            self.objects
                .insert(create.name.clone(), create.object.clone());
        }
        if let (Call::Begin(begin), Reply::Done) = (call, &reply) {
            self.pairs
                .insert(begin.batch.clone(), Rc::new(begin.clone()));
        }
        if !call.draws() {
            self.pairs.retain(|batch, _| self.reference.is_open(batch));
        }
        Ok(reply)
    }

    pub(super) fn play(&self, mut commands: impl Iterator<Item = Command>) -> Result<(), Abort> {
        let mut tape = self.tape.borrow_mut();
        let played = commands.try_for_each(|next| tape.play(next));
        played.map_err(|error| Abort::Crashed(error.to_string()))
    }

    fn origin_of(&self, call: &Call) -> Origin {
        if let Call::DrawPrimitives(draw) = call {
            return Origin::Primitives {
                buffered: draw.buffered,
            };
        }
        self.pair_of(call)
            .map_or(Origin::Other, |begin| Origin::Sprites {
                projected: !self
                    .effect_of(begin)
                    .is_some_and(|effect| effect.kind.has_vertex_stage()),
                begin: Rc::clone(begin),
            })
    }

    /// The Begin of the open pair on the batch that a call names.
    pub fn pair_of(&self, call: &Call) -> Option<&Rc<Begin>> {
        let Subject::Batch(batch) = subject(call) else {
            return None;
        };
        self.pairs.get(batch)
    }

    /// Whether a call is on a batch whose Immediate pair is open.
    pub fn is_immediate(&self, call: &Call) -> bool {
        self.pair_of(call)
            .is_some_and(|begin| begin.sort == Some(SpriteSortMode::Immediate.into()))
    }

    /// The Begin whose states a call is about to put on the device.
    pub fn begin_applied_by<'a>(&'a self, call: &'a Call) -> Option<&'a Begin> {
        if let Call::Begin(begin) = call {
            return (begin.sort == Some(SpriteSortMode::Immediate.into())).then_some(begin);
        }
        let is_queued_end = matches!(call, Call::End(_)) && !self.is_immediate(call);
        is_queued_end
            .then(|| self.pair_of(call))?
            .map(|begin| &**begin)
    }

    pub fn effect_of(&self, begin: &Begin) -> Option<&EffectSpec> {
        match self.objects.get(begin.effect.given()?)? {
            Object::Effect(effect) => Some(effect),
            _ => None,
        }
    }

    /// The device that a call concerns, or else the default one.
    pub fn device_of(&self, call: &Call) -> Name {
        let device = match subject(call) {
            Subject::Device(device) => Some(device),
            Subject::Batch(name) | Subject::Surface(name) => self.owner(name),
            Subject::Other => None,
        };
        device.cloned().unwrap_or_else(Name::device)
    }

    /// The device that an object is, or belongs to.
    pub fn owner<'a>(&'a self, name: &'a Name) -> Option<&'a Name> {
        match self.objects.get(name)? {
            Object::Device(_) => Some(name),
            Object::Batch(batch) => batch.device.0.as_ref().filter(|_| !batch.deviceless),
            Object::Texture(texture) => texture.device.0.as_ref(),
            Object::RawTexture(texture) => texture.device.0.as_ref(),
            Object::Stream(stream) => stream.device.0.as_ref(),
            Object::Target(target) => Some(&target.device),
            Object::Effect(effect) => Some(&effect.device),
            Object::VertexBuffer(buffer) => buffer.device.0.as_ref(),
            Object::IndexBuffer(buffer) => buffer.device.0.as_ref(),
            Object::Saved(_) | Object::Font(_) | Object::State(_) => None,
        }
    }

    /// The size of a texture, a target or a device's own surface.
    pub fn size(&self, name: &Name) -> Option<Size> {
        match self.objects.get(name)? {
            Object::Device(device) => Some(device.size),
            Object::Texture(texture) => Some(texture.levels.first()?.size()),
            Object::RawTexture(texture) => Some(texture.size),
            Object::Target(target) => Some(target.size),
            _ => None,
        }
    }

    /// The renderer's surface for a texture, a target or a device.
    pub fn surface(&self, name: &Name) -> Option<SurfaceId> {
        self.reference.surface(name)
    }

    /// The surface of an effect's own first texture.
    pub fn effect_surface(&self, effect: &Name) -> Option<SurfaceId> {
        self.reference.effect_surface(effect)
    }
}
