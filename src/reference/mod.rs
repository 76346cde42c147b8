//! The contracts in executable form: XNA's device, state objects, `SpriteBatch` and `SpriteFont`,
//! with the custom quad batcher and sprite pool.
//!
//! It is an ordinary typed API, written once over a [`Renderer`](crate::render::Renderer), and knows
//! nothing of scenes. [`Reference`] maps calls onto it. It follows XNA, except where a
//! contract of the `cna` authority demands something else.

mod buffer;
mod calls;
mod device;
mod effect;
mod error;
mod font;
pub(crate) mod geometry;
mod graphics;
mod primitives;
mod profile;
mod quad_batcher;
mod resource;
mod shader_value;
mod sort;
mod sprite;
mod sprite_batch;
mod sprite_pool;
mod state_object;
mod stream;
mod texture;

pub use calls::Reference;
pub(crate) use calls::{sprite_pose, text_pose};
pub(crate) use font::Layout;
pub(crate) use sort::{SortEntry, Sorter};
