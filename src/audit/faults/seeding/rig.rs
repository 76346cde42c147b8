//! A fault's handle on the reference.

use std::mem;

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::cue::Cue;
use super::drawing::Drawing;
use super::notes::{Notes, reads_pixels};
use super::tape::{Command, drawings};
use crate::api::{
    Arg, BackendInfo, Call, Get, Name, Property, RasterizerState, Rect, Reply, Set, State, StateRef,
};
use crate::backend::{Abort, Backend};
use crate::reference::Sorter;
use crate::render::{SurfaceId, SurfaceSpec};

/// A backend's answer to one call.
pub type Answer = Result<Reply, Abort>;

/// The reference, and what it has asked of the renderer.
pub struct Rig {
    /// What the renderer has yet to be told.
    pub pending: Vec<Command>,
    pub notes: Box<Notes>,
    /// In a rehearsal, what answers in place of the reference and the renderer.
    pub(super) cue: Option<Cue>,
}

impl Rig {
    pub(super) fn new(sorter: Option<Sorter>) -> Self {
        Self {
            pending: Vec::new(),
            notes: Box::new(Notes::new(sorter)),
            cue: None,
        }
    }

    pub(super) fn info(&self) -> BackendInfo {
        self.notes.reference.info()
    }

    /// Makes a call on the reference. What it draws is left in [`Self::pending`].
    pub fn forward(&mut self, call: &Call) -> Answer {
        if reads_pixels(call) {
            self.play()?;
        }
        match &mut self.cue {
            Some(cue) => cue.call(call, &mut self.notes, &mut self.pending),
            None => self.notes.call(call, &mut self.pending),
        }
    }

    /// Makes a call on the reference, and rewrites each drawing that is then pending.
    pub fn forward_rewriting(
        &mut self,
        call: &Call,
        mut rewrite: impl FnMut(&mut Drawing, &mut Self),
    ) -> Answer {
        let reply = self.forward(call)?;
        let mut commands = mem::take(&mut self.pending);
        drawings(&mut commands).for_each(|drawing| rewrite(drawing, self));
        self.pending = commands;
        Ok(reply)
    }

    /// Hands what is pending to the renderer.
    pub(super) fn play(&mut self) -> Result<(), Abort> {
        if self.pending.is_empty() {
            return Ok(());
        }
        match &mut self.cue {
            Some(cue) => cue.play(&mut self.pending),
            None => self.notes.play(self.pending.drain(..)),
        }
    }

    /// Assigns the device properties that `fill` gives.
    pub fn set(&mut self, device: &Name, fill: impl FnOnce(&mut Set)) -> Answer {
        let mut set = Set {
            device: device.clone(),
            render_targets: None,
            viewport: None,
            scissor_rectangle: None,
            blend: Arg::Omitted,
            depth_stencil: Arg::Omitted,
            rasterizer: Arg::Omitted,
            sampler: Arg::Omitted,
            vertex_sampler: Arg::Omitted,
            texture: Arg::Omitted,
            vertex_texture: Arg::Omitted,
            slot: 0,
            blend_factor: None,
            multi_sample_mask: None,
            reference_stencil: None,
            vertex_buffers: None,
            vertex_offsets: None,
            index_buffer: Arg::Omitted,
        };
        fill(&mut set);
        self.forward(&Call::Set(Box::new(set)))
    }

    /// Reads a property, unless it is null or the object has none such.
    pub fn get<T: DeserializeOwned>(&mut self, of: &Name, property: Property) -> Option<T> {
        self.get_slot(of, property, 0)
    }

    /// The same, for one of a device's samplers or textures.
    pub fn get_slot<T: DeserializeOwned>(
        &mut self,
        of: &Name,
        property: Property,
        slot: i32,
    ) -> Option<T> {
        let get = Get {
            of: of.clone(),
            property,
            slot,
        };
        match self.notes.reference.call(&Call::Get(get)) {
            Ok(Reply::Value(value)) => serde_json::from_value(*value).ok(),
            _ => None,
        }
    }

    pub fn is_disposed(&self, name: &Name) -> bool {
        self.notes.reference.is_disposed(name)
    }

    /// An argument that stands for a state as it is now: the same preset, or else a copy.
    pub fn state<S: State>(&mut self, of: &Name, property: Property) -> Option<StateRef<S::Patch>> {
        let mut properties: serde_json::Map<String, Value> = self.get(of, property)?;
        let name = properties.remove("name")?;
        Some(match S::PRESETS.iter().find(|preset| name == preset.0) {
            Some((preset, _)) => StateRef::Named((*preset).into()),
            None => StateRef::New(serde_json::from_value(properties.into()).ok()?),
        })
    }

    /// A device's scissor rectangle, if its scissor test is on.
    pub fn scissor(&mut self, device: &Name) -> Option<Rect> {
        self.get::<RasterizerState>(device, Property::Rasterizer)
            .filter(|state| state.scissor_test_enable)?;
        self.get(device, Property::ScissorRectangle)
    }

    /// The name of what a device draws to: its first render target, or else itself.
    pub fn bound(&mut self, device: &Name) -> Name {
        let targets: Option<Vec<Name>> = self.get(device, Property::RenderTargets);
        let first = targets.into_iter().flatten().next();
        first.unwrap_or_else(|| device.clone())
    }

    /// Whether a drawing goes to a render target, and not to its device's own surface.
    pub fn is_on_render_target(&self, drawing: &Drawing) -> bool {
        self.notes.surface(&drawing.device) != Some(drawing.target())
    }

    pub fn spec(&self, surface: SurfaceId) -> Option<SurfaceSpec> {
        self.notes.tape.borrow().specs.get(&surface).copied()
    }
}
