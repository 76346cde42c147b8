//! One call, and the script of them that a backend runs.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    Apply, BatcherCall, Begin, BufferTransfer, Clear, Create, Draw, DrawBuffers, DrawPrimitives,
    DrawString, Edit, End, Get, Keyed, MeasureString, Name, Parameter, PoolCall, Present,
    ReadLevel, Refusal, ResetDevice, Set, SetData, Technique, Transfer,
};

keyed_enum! {
    /// Everything that a backend can be asked to do.
    ///
    /// Later releases add calls. Answer any that you do not know with `Reply::Unsupported`.
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
    #[non_exhaustive]
    pub enum Call {
        /// Makes an object.
        Create(Box<Create>) = "create",
        /// `SpriteBatch.Begin`.
        Begin(Begin) = "begin",
        /// `SpriteBatch.Draw`.
        Draw(Draw) = "draw",
        /// `SpriteBatch.DrawString`.
        DrawString(DrawString) = "draw_string",
        /// `SpriteFont.MeasureString`.
        MeasureString(MeasureString) = "measure_string",
        /// `SpriteBatch.End`.
        End(End) = "end",
        /// Assigns device properties.
        Set(Box<Set>) = "set",
        /// `GraphicsDevice.Clear`.
        Clear(Clear) = "clear",
        /// Draws triangles under the device's current states.
        DrawPrimitives(Box<DrawPrimitives>) = "draw_primitives",
        /// `EffectPass.Apply`.
        Apply(Apply) = "apply",
        /// `GraphicsDevice.Present`.
        Present(Present) = "present",
        /// `Texture2D.SetData`.
        SetData(SetData) = "set_data",
        /// Sets properties of an object.
        Edit(Box<Edit>) = "edit",
        /// Reads a property, for `returns` or `throws`.
        Get(Get) = "get",
        /// Returns the pixels of a device's own surface, a render target or a texture.
        ReadPixels(Name) = "read_pixels",
        /// Disposes of an object.
        Dispose(Name) = "dispose",
        /// Drops the caller's reference to a texture, without disposing of it.
        Release(Name) = "release",
        /// Makes the renderer fail the next sprite Begin or End that reaches it.
        Refuse(Refusal) = "refuse",
        /// A call on the quad batcher.
        Batcher(Box<BatcherCall>) = "batcher",
        /// A call on the sprite pool.
        Pool(PoolCall) = "pool",
        /// `SetData<T>` on a texture or target.
        WriteData(Box<Transfer>) = "write_data",
        /// `GetData<T>` on a texture or target. Returns the whole array afterwards, as `Bytes`.
        ReadData(Box<Transfer>) = "read_data",
        /// Returns the pixels of a mip level below the first.
        ReadLevel(ReadLevel) = "read_level",
        /// `GraphicsDevice.Reset`.
        ResetDevice(ResetDevice) = "reset_device",
        /// Looks up an effect's parameter by name or index, and may set it. Returns its name, or null.
        Parameter(Box<Parameter>) = "parameter",
        /// `SetData<T>` on a vertex or index buffer.
        WriteBuffer(Box<BufferTransfer>) = "write_buffer",
        /// `GetData<T>` on a vertex or index buffer. Returns the whole array afterwards, as `Bytes`.
        ReadBuffer(Box<BufferTransfer>) = "read_buffer",
        /// `DrawPrimitives` or `DrawIndexedPrimitives`, from the buffers that are set.
        DrawBuffers(DrawBuffers) = "draw_buffers",
        /// Looks up an effect's technique by name or index, and makes it current. Returns its name, or null.
        Technique(Box<Technique>) = "technique",
        /// `GetBackBufferData<T>` on the device that is named as the `texture`. Returns the whole array afterwards.
        ReadBackBuffer(Box<Transfer>) = "read_back_buffer",
    }
}

impl Call {
    /// Its key in scenes and on the wire, such as `draw_string`.
    pub fn name(&self) -> &'static str {
        self.key()
    }

    /// Whether the call can put geometry on a surface.
    pub(crate) fn draws(&self) -> bool {
        self.role() == Role::Draws
    }

    /// Whether its answer is a `Reply::Value`.
    pub(crate) fn returns_a_value(&self) -> bool {
        self.role() == Role::Returns
    }

    fn role(&self) -> Role {
        match self {
            Self::Draw(_)
            | Self::DrawString(_)
            | Self::DrawPrimitives(_)
            | Self::DrawBuffers(_) => Role::Draws,
            Self::Get(_)
            | Self::MeasureString(_)
            | Self::ReadData(_)
            | Self::ReadBuffer(_)
            | Self::ReadBackBuffer(_)
            | Self::Technique(_)
            | Self::Parameter(_) => Role::Returns,
            Self::Batcher(call) => match **call {
                BatcherCall::Draw { .. } => Role::Draws,
                BatcherCall::Counts {}
                | BatcherCall::Vertex(_)
                | BatcherCall::VerticesEqual(_)
                | BatcherCall::QuadIndices(_) => Role::Returns,
                BatcherCall::Create { .. } | BatcherCall::Begin { .. } | BatcherCall::End {} => {
                    Role::Other
                }
            },
            Self::Pool(call) => match call {
                PoolCall::Clear {} => Role::Other,
                PoolCall::Register { .. }
                | PoolCall::Acquire { .. }
                | PoolCall::Release(_)
                | PoolCall::Resolve(_)
                | PoolCall::Show(_)
                | PoolCall::Texture { .. }
                | PoolCall::Width(_)
                | PoolCall::Height(_)
                | PoolCall::UpdateAll {} => Role::Returns,
            },
            Self::Create(_)
            | Self::Begin(_)
            | Self::End(_)
            | Self::Set(_)
            | Self::Clear(_)
            | Self::Apply(_)
            | Self::Present(_)
            | Self::SetData(_)
            | Self::Edit(_)
            | Self::ReadPixels(_)
            | Self::Dispose(_)
            | Self::Release(_)
            | Self::Refuse(_)
            | Self::WriteData(_)
            | Self::WriteBuffer(_)
            | Self::ReadLevel(_)
            | Self::ResetDevice(_) => Role::Other,
        }
    }
}

#[derive(PartialEq)]
enum Role {
    Draws,
    Returns,
    Other,
}

/// The calls of one case, without its expectations. A repeated call is stored once, and a clone
/// shares them all.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Script {
    distinct: Arc<Vec<Call>>,
    order: Arc<Vec<u32>>,
}

impl Script {
    /// A script that makes `distinct[i]` for each `i` in `order`.
    pub(crate) fn from_parts(distinct: Vec<Call>, order: Vec<u32>) -> Self {
        Self {
            distinct: distinct.into(),
            order: order.into(),
        }
    }

    /// The first `length` calls.
    pub(crate) fn prefix(&self, length: usize) -> Self {
        Self {
            distinct: self.distinct.clone(),
            order: Arc::new(self.order.iter().copied().take(length).collect()),
        }
    }

    /// How many calls are made, counting repeats.
    pub fn len(&self) -> usize {
        self.order.len()
    }

    /// Whether no call is made.
    pub fn is_empty(&self) -> bool {
        self.order.is_empty()
    }

    /// Every call, in the order made.
    pub fn calls(&self) -> impl ExactSizeIterator<Item = &Call> {
        self.order
            .iter()
            .map(|index| &self.distinct[*index as usize])
    }

    /// Each call once, however often it is repeated.
    pub(crate) fn distinct(&self) -> &[Call] {
        &self.distinct
    }

    /// For each call made, its index in `distinct`.
    pub(crate) fn order(&self) -> &[u32] {
        &self.order
    }
}

impl FromIterator<Call> for Script {
    fn from_iter<I: IntoIterator<Item = Call>>(calls: I) -> Self {
        let distinct: Vec<Call> = calls.into_iter().collect();
        let order = (0..distinct.len() as u32).collect();
        Self::from_parts(distinct, order)
    }
}
