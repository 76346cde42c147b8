//! Steps that are calls: choosing overloads, and refusing calls that make no sense.

use std::fmt::Display;

use serde_json::Map;

use super::buffers::check_offsets;
use super::steps::Steps;
use crate::api::{
    BatcherCall, Call, Clear, ClearOverload, Edit, Get, Handle, Name, Object, PoolCall, Property,
    wire_value,
};
use crate::scene::diagnostic::Flaw;
use crate::scene::plan::{Expectation, StepRef};
use crate::scene::syntax::{Kind, Node};

const RESOURCES: &[Kind] = &[
    Kind::Batch,
    Kind::Blend,
    Kind::DepthStencil,
    Kind::Rasterizer,
    Kind::Sampler,
];
const DISPOSABLE: &[Kind] = &[
    Kind::Batch,
    Kind::Texture,
    Kind::Target,
    Kind::VertexBuffer,
    Kind::IndexBuffer,
    Kind::Effect,
    Kind::Blend,
    Kind::DepthStencil,
    Kind::Rasterizer,
    Kind::Sampler,
];

pub fn require(holds: bool, message: impl Display) -> Result<(), Flaw> {
    if holds {
        Ok(())
    } else {
        Err(Flaw::new(message))
    }
}

impl Steps<'_, '_> {
    pub fn call(
        &mut self,
        mut call: Call,
        body: Node,
        at: StepRef,
        expectation: Expectation,
    ) -> Result<(), Flaw> {
        self.complete(&mut call)
            .map_err(|flaw| flaw.or_at(body.span()))?;
        match (&call, &expectation) {
            (Call::Edit(edit), Expectation::Success) => self.note_edit(edit),
            (Call::ResetDevice(reset), Expectation::Success) => self
                .resized
                .extend(reset.size.map(|size| (reset.device.clone(), size))),
            (_, Expectation::Value(_)) => {
                require(call.returns_a_value(), "this call returns nothing")?
            }
            _ => {}
        }
        self.push(call, at, expectation)
    }

    pub fn create(&self, name: &Name, body: Node) -> Result<Call, Flaw> {
        let declared = self.objects.get(name);
        (declared.ok_or_else(|| body.flaw("a preset exists already"))?).create(self.context)
    }

    /// Brings a call into the form that backends receive.
    fn complete(&mut self, call: &mut Call) -> Result<(), Flaw> {
        match call {
            Call::Begin(begin) => begin.resolve().map_err(Flaw::new),
            Call::Draw(draw) => draw.resolve().map_err(Flaw::new),
            Call::DrawString(draw) => draw.resolve().map_err(Flaw::new),
            Call::Clear(clear) => complete_clear(clear),
            Call::DrawPrimitives(draw) => self.complete_primitives(draw),
            Call::DrawBuffers(draw) => self.check_buffer_draw(draw),
            Call::Set(set) => check_offsets(set),
            Call::Present(present) => self.require_back_buffer(&present.device, "present"),
            Call::ResetDevice(reset) => {
                self.require_back_buffer(&reset.device, "reset_device")?;
                reset
                    .size
                    .map_or(Ok(()), |size| self.painter.reserve(size, 1))
            }
            Call::Parameter(parameter) => self.complete_parameter(parameter),
            Call::Technique(technique) => self.check_technique(technique),
            Call::ReadBackBuffer(read) => self.require_back_buffer(&read.texture, "get_data"),
            Call::Edit(edit) => self.check_edit(edit),
            Call::Get(get) => self.check_get(get),
            Call::Dispose(name) => self.require_kind(name, DISPOSABLE, "dispose"),
            Call::Batcher(call) => {
                self.has_batcher |= matches!(**call, BatcherCall::Create { .. });
                require(self.has_batcher, "the batcher's `create` must come first")
            }
            Call::Pool(call) => self.check_handles(call),
            Call::Create(_)
            | Call::MeasureString(_)
            | Call::End(_)
            | Call::Apply(_)
            | Call::SetData(_)
            | Call::ReadPixels(_)
            | Call::Release(_)
            | Call::Refuse(_)
            | Call::WriteData(_)
            | Call::ReadData(_)
            | Call::WriteBuffer(_)
            | Call::ReadBuffer(_)
            | Call::ReadLevel(_) => Ok(()),
        }
    }

    fn require_kind(&self, name: &Name, kinds: &[Kind], what: impl Display) -> Result<(), Flaw> {
        let fits = self
            .context
            .names
            .kind_of(name)
            .is_some_and(|kind| kinds.contains(&kind));
        require(fits, format_args!("`{what}` does not apply to `{name}`"))
    }

    fn check_edit(&self, edit: &Edit) -> Result<(), Flaw> {
        let Edit {
            of,
            blend,
            depth_stencil,
            rasterizer,
            sampler,
            parameters,
            default_character,
            name,
            tag,
        } = edit;
        let keys: [(&str, bool, &[Kind]); _] = [
            ("blend", blend.is_some(), &[Kind::Device, Kind::Blend]),
            (
                "depth_stencil",
                depth_stencil.is_some(),
                &[Kind::Device, Kind::DepthStencil],
            ),
            (
                "rasterizer",
                rasterizer.is_some(),
                &[Kind::Device, Kind::Rasterizer],
            ),
            ("sampler", sampler.is_some(), &[Kind::Device, Kind::Sampler]),
            ("parameters", parameters.is_some(), &[Kind::Effect]),
            (
                "default_character",
                !default_character.is_omitted(),
                &[Kind::Font],
            ),
            ("name", name.is_some(), RESOURCES),
            ("tag", tag.is_some(), RESOURCES),
        ];
        // An empty table calls no setter, so even a frozen state would not throw.
        let has_empty_table = wire_value(edit).as_object().is_some_and(|edit| {
            edit.values()
                .any(|value| value.as_object().is_some_and(Map::is_empty))
        });
        require(
            keys.iter().any(|key| key.1) && !has_empty_table,
            "`edit` sets no property",
        )?;
        let mut given = keys.iter().filter(|key| key.1);
        given.try_for_each(|(key, _, kinds)| self.require_kind(of, kinds, key))
    }

    fn check_get(&self, get: &Get) -> Result<(), Flaw> {
        let kinds = match get.property {
            Property::Properties => Kind::STATES,
            Property::Name | Property::Tag | Property::DisposingEvents => RESOURCES,
            Property::IsDisposed => DISPOSABLE,
            Property::Size => &[Kind::Device, Kind::Texture, Kind::Target],
            Property::IsFreed | Property::Format | Property::LevelCount => {
                &[Kind::Texture, Kind::Target]
            }
            Property::DefaultCharacter => &[Kind::Font],
            Property::Applies => &[Kind::Effect],
            Property::Blend
            | Property::DepthStencil
            | Property::Rasterizer
            | Property::Sampler
            | Property::VertexSampler
            | Property::Texture
            | Property::VertexTexture
            | Property::VertexBuffers
            | Property::IndexBuffer
            | Property::RenderTargets
            | Property::Viewport
            | Property::ScissorRectangle
            | Property::BlendFactor
            | Property::MultiSampleMask
            | Property::ReferenceStencil
            | Property::DrawCalls
            | Property::SpriteCount => &[Kind::Device],
        };
        let is_clone = matches!(self.objects.object(&get.of), Some(Object::Effect(it)) if it.clone_of.is_some());
        require(
            !(is_clone && get.property == Property::Applies),
            "an adapter cannot count the passes that a clone applies",
        )?;
        self.require_kind(&get.of, kinds, get.property)
    }

    fn check_handles(&mut self, call: &PoolCall) -> Result<(), Flaw> {
        let handle = match call {
            PoolCall::Release(handle)
            | PoolCall::Resolve(handle)
            | PoolCall::Show(handle)
            | PoolCall::Texture { handle, .. } => handle,
            PoolCall::Width(query) | PoolCall::Height(query) => &query.handle,
            PoolCall::Acquire { save, .. } => {
                self.saved_handles.extend(save.clone());
                return Ok(());
            }
            PoolCall::Register { .. } | PoolCall::UpdateAll {} | PoolCall::Clear {} => {
                return Ok(());
            }
        };
        match handle {
            Handle::Saved(name) => require(
                self.saved_handles.contains(name),
                format_args!("no `acquire` has saved `{name}`"),
            ),
            Handle::Number(_) => Ok(()),
        }
    }

    fn require_back_buffer(&self, device: &Name, call: &str) -> Result<(), Flaw> {
        require(
            matches!(self.objects.object(device), Some(Object::Device(device)) if device.back_buffer),
            format_args!("`{call}` needs `back_buffer = true`"),
        )
    }
}

fn complete_clear(clear: &mut Clear) -> Result<(), Flaw> {
    let only_color = clear.depth.is_none() && clear.stencil.is_none();
    require(
        clear.color.is_some() || !only_color,
        "`clear` needs a `color`, `depth` or `stencil`",
    )?;
    let shortest = if only_color {
        ClearOverload::Color
    } else {
        ClearOverload::Options
    };
    require(
        *clear.overload.get_or_insert(shortest) >= shortest,
        "the `color` overload takes only a colour",
    )
}
