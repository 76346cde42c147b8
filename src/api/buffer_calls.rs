//! Vertex and index buffers, and the calls that fill them and draw from them.

use super::device_calls::triangle_list;
use super::{
    Bytes, DrawRange, Name, Nullable, PrimitiveType, TransferOverload, VertexElement, VertexType,
};

arguments! {
    /// A vertex buffer. Its constructor's arguments are unchecked.
    pub struct VertexBufferSpec {
        /// The constructor's argument.
        pub device: Nullable<Name>,
        /// How many vertices it holds.
        pub count: i32,
        /// The type to give the constructor in place of a declaration, if it is one of XNA's own.
        pub r#type: Option<VertexType>,
        /// The parts of a vertex, each with its offset.
        pub elements: Vec<VertexElement>,
        /// The bytes from one vertex to the next.
        pub stride: u32,
        /// Makes a `DynamicVertexBuffer`.
        pub dynamic: bool,
        /// Passes `BufferUsage.WriteOnly`.
        pub write_only: bool,
        /// Its whole memory, to set at once. Without it, the contents are undefined.
        pub data: Option<Bytes>,
    }

    /// An index buffer. Its constructor's arguments are unchecked.
    pub struct IndexBufferSpec {
        /// The constructor's argument.
        pub device: Nullable<Name>,
        /// How many indices it holds.
        pub count: i32,
        /// Holds 32-bit indices instead of 16-bit ones.
        pub wide: bool,
        /// Makes a `DynamicIndexBuffer`.
        pub dynamic: bool,
        /// Passes `BufferUsage.WriteOnly`.
        pub write_only: bool,
        /// Its whole memory, to set at once. Without it, the contents are undefined.
        pub data: Option<Bytes>,
    }

    /// The arguments of a buffer's `SetData<T>` or `GetData<T>`, unchecked. Exactly the overload's are present.
    pub struct BufferTransfer {
        /// The vertex or index buffer.
        pub buffer: Name,
        /// The overload.
        pub overload: TransferOverload,
        /// The caller's whole array.
        pub data: Nullable<Bytes>,
        /// The size of `T` in bytes.
        pub element: u32,
        /// Where in the buffer to start, in bytes.
        pub offset: Option<i32>,
        /// The first element of the array to use.
        pub start: Option<i32>,
        /// How many elements.
        pub count: Option<i32>,
        /// The bytes from one element to the next in a vertex buffer. 0 means no gap.
        pub stride: Option<i32>,
        /// The last argument of a dynamic buffer's own `SetData`.
        pub options: Option<SetDataOptions>,
    }

    /// Draws from the buffers that are set on the device, with the effect that was last applied.
    pub struct DrawBuffers {
        /// The device.
        #[serde(default = "Name::device")]
        pub device: Name,
        /// How the vertices form triangles or lines.
        #[serde(default = "triangle_list")]
        pub primitive: PrimitiveType,
        /// Calls `DrawIndexedPrimitives` instead of `DrawPrimitives`. Its range needs a `vertex_count`.
        #[serde(default)]
        pub indexed: bool,
        /// The call's offsets and counts.
        pub range: DrawRange,
    }
}

named_enums! {
    /// What a write to a dynamic buffer promises about the rest of it.
    SetDataOptions { None, Discard, NoOverwrite }
}

impl IndexBufferSpec {
    /// The bytes in one index.
    pub fn stride(&self) -> u32 {
        if self.wide { 4 } else { 2 }
    }
}
