//! Calls that write and read a texture's memory.

use std::sync::Arc;

use super::{Arg, Bytes, Image, Name, Nullable, Rect};

arguments! {
    /// Rewrites one whole level of a texture in the `Color` format.
    pub struct SetData {
        /// The texture.
        pub texture: Name,
        /// The mip level.
        pub level: u32,
        /// The new pixels.
        pub image: Arc<Image>,
    }

    /// The arguments of `SetData<T>` or `GetData<T>`, unchecked. Exactly the overload's are present.
    pub struct Transfer {
        /// The texture or target.
        pub texture: Name,
        /// The overload.
        pub overload: TransferOverload,
        /// The caller's whole array.
        pub data: Nullable<Bytes>,
        /// The size of `T` in bytes.
        pub element: u32,
        /// The mip level.
        pub level: Option<i32>,
        /// The texels; null means all.
        pub rect: Arg<Rect>,
        /// The first element of the array to use.
        pub start: Option<i32>,
        /// How many elements.
        pub count: Option<i32>,
    }

    /// `GetData<Color>` for one whole mip level.
    pub struct ReadLevel {
        /// The texture or target.
        pub texture: Name,
        /// The mip level.
        pub level: u32,
    }
}

named_enums! {
    /// An overload of `SetData` and `GetData`.
    #[non_exhaustive]
    TransferOverload {
        /// `(data)`
        Whole = "whole",
        /// `(data, start, count)`
        Range = "range",
        /// `(level, rect, data, start, count)`. For a buffer, `(offset, data, start, count)`, and
        /// then a vertex buffer's `stride`.
        Region = "region",
    }
}
