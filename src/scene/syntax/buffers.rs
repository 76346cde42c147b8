//! The keys of buffers, and of the steps that write and read them.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::api::{
    Arg, Bytes, Name, Nullable, SetDataOptions, TransferOverload, Vertex, VertexElement,
    VertexType, default_device,
};

/// A vertex buffer, filled from `vertices` or `bytes`, or left undefined.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct VertexBufferKeys {
    /// Its device, or null.
    #[serde(default = "default_device")]
    pub device: Nullable<Name>,
    /// How many vertices it holds; by default, as many as are given.
    pub count: Option<i32>,
    /// One of XNA's vertex types; by default `VertexPositionColorTexture`.
    pub r#type: Option<VertexType>,
    /// The parts of a vertex, in place of `type`.
    pub elements: Option<Vec<VertexElement>>,
    /// The bytes from one vertex to the next; by default, where `elements` end.
    pub stride: Option<u8>,
    /// Makes a `DynamicVertexBuffer`.
    #[serde(default)]
    pub dynamic: bool,
    /// Passes `BufferUsage.WriteOnly`.
    #[serde(default)]
    pub write_only: bool,
    /// Its vertices.
    pub vertices: Option<Vec<Vertex>>,
    /// Its memory, in hex.
    pub bytes: Option<Bytes>,
}

/// An index buffer, filled from `indices`, or left undefined.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct IndexBufferKeys {
    /// Its device, or null.
    #[serde(default = "default_device")]
    pub device: Nullable<Name>,
    /// How many indices it holds; by default, as many as are given.
    pub count: Option<i32>,
    /// Holds 32-bit indices instead of 16-bit ones.
    #[serde(default)]
    pub wide: bool,
    /// Makes a `DynamicIndexBuffer`.
    #[serde(default)]
    pub dynamic: bool,
    /// Passes `BufferUsage.WriteOnly`.
    #[serde(default)]
    pub write_only: bool,
    /// Its indices.
    pub indices: Option<Vec<u32>>,
}

/// A buffer's `SetData`, from one of `vertices`, `indices` and `bytes`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct WriteBufferKeys {
    /// The vertex or index buffer.
    pub buffer: Name,
    /// The overload; by default the shortest that takes the keys given.
    pub overload: Option<TransferOverload>,
    /// Where in the buffer to start, in bytes.
    pub offset: Option<i32>,
    /// The first element of the array to use.
    pub start: Option<i32>,
    /// How many elements; by default, the rest.
    pub count: Option<i32>,
    /// The bytes from one element to the next in a vertex buffer; by default an element's.
    pub stride: Option<i32>,
    /// The size of an element in bytes; by default a vertex's or an index's.
    pub element: Option<u32>,
    /// For a dynamic buffer, what the write promises about the rest of it.
    pub options: Option<SetDataOptions>,
    /// The array, as vertices.
    pub vertices: Option<Vec<Vertex>>,
    /// The array, as indices.
    pub indices: Option<Vec<u32>>,
    /// The array's memory in hex, or null.
    #[serde(default)]
    pub bytes: Arg<Bytes>,
}

/// A buffer's `GetData`. Returns the whole array in hex, with `cd` for bytes left alone.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ReadBufferKeys {
    /// The vertex or index buffer.
    pub buffer: Name,
    /// The overload; by default the shortest that takes the keys given.
    pub overload: Option<TransferOverload>,
    /// Where in the buffer to start, in bytes.
    pub offset: Option<i32>,
    /// The first element of the array to use.
    pub start: Option<i32>,
    /// How many elements; by default, the rest.
    pub count: Option<i32>,
    /// The bytes from one element to the next in a vertex buffer; by default an element's.
    pub stride: Option<i32>,
    /// The size of an element in bytes; by default a vertex's or an index's.
    pub element: Option<u32>,
    /// How many elements the array has, or null for no array; by default, just enough.
    #[serde(default)]
    pub length: Arg<u32>,
}
