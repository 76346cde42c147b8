//! Reading TOML into typed values, strictly, with every mistake traced to its place.
//!
//! `parser` makes a tree of the text. [`Node`] walks it, following `$` references, and is a serde
//! deserializer which, unlike the `toml` crate's, refuses extra array items and arrays for structs.

mod buffers;
mod context;
mod deserializer;
mod file;
mod names;
mod node;
mod parameters;
mod parser;
mod schema;
mod step;
mod tree;

pub(crate) use buffers::{IndexBufferKeys, ReadBufferKeys, VertexBufferKeys, WriteBufferKeys};
pub(crate) use context::{Context, Document};
pub(crate) use file::{
    Capture, DrawQuad, ExpectPixels, GetDataKeys, PictureKeys, SceneFile, SetDataKeys, SuiteFile,
    TextureKeys,
};
pub(crate) use names::{Kind, Kinds};
pub(crate) use node::Node;
pub(crate) use parameters::Parameters;
pub use schema::schema;
pub(crate) use step::{Directive, Modifiers, Operation, Step};
