//! The caller's array in `SetData` and `GetData`, on textures and buffers alike.

use super::calls::require;
use super::steps::Steps;
use crate::api::{Arg, Bytes, TransferOverload};
use crate::scene::diagnostic::Flaw;
use crate::scene::plan::Expectation;

/// What an array holds before `GetData`, so that a byte which is not written shows.
const UNWRITTEN: u8 = 0xcd;
/// In hex, this still fits the longest line that an adapter may send.
pub const LONGEST_ARRAY: u64 = 32 << 20;
/// The sizes for which XNA has a type.
pub const ELEMENT_SIZES: [u32; 9] = [1, 2, 4, 8, 12, 16, 20, 24, 32];

/// The overload, and the `start` and `count` that it takes.
pub struct Part {
    pub overload: TransferOverload,
    pub start: Option<i32>,
    pub count: Option<i32>,
}

pub fn element_size(size: u32) -> Result<u32, Flaw> {
    let message = "`element` is 1, 2, 4, 8, 12, 16, 20, 24 or 32 bytes";
    require(ELEMENT_SIZES.contains(&size), message).map(|()| size)
}

impl Part {
    /// `shortest` is the shortest overload that takes the step's other keys.
    pub fn resolve(
        overload: Option<TransferOverload>,
        [start, count]: [Option<i32>; 2],
        shortest: TransferOverload,
        data: Option<&Bytes>,
        element: u32,
    ) -> Result<Self, Flaw> {
        use TransferOverload::Range;
        let bytes = data.map_or(0, |data| data.len());
        require(
            bytes.is_multiple_of(element as usize),
            format_args!("{bytes} bytes are no whole number of {element}-byte elements"),
        )?;
        let shortest = start.or(count).map_or(shortest, |_| shortest.max(Range));
        let overload = overload.unwrap_or(shortest);
        require(
            overload >= shortest,
            format_args!("the `{overload}` overload does not take these keys"),
        )?;
        let start = start.unwrap_or(0);
        let rest = (bytes as i32 / element as i32).saturating_sub(start.max(0));
        Ok(Self {
            overload,
            start: (overload >= Range).then_some(start),
            count: (overload >= Range).then(|| count.unwrap_or(rest)),
        })
    }
}

impl Steps<'_, '_> {
    /// The array to read into, by default with room for `needed` elements after `start`.
    /// Also brings the expected bytes into their wire form.
    pub fn blank_array(
        &self,
        length: &Arg<u32>,
        start: Option<i32>,
        needed: u64,
        element: u32,
        expectation: &mut Expectation,
    ) -> Result<Option<Bytes>, Flaw> {
        let elements = match length {
            Arg::Null => None,
            Arg::Given(length) => Some(u64::from(*length)),
            Arg::Omitted => Some(needed.saturating_add(start.unwrap_or(0).max(0) as u64)),
        };
        let bytes = elements.map(|elements| elements.saturating_mul(element.into()));
        self.context.bytes_copied.spend(bytes.unwrap_or(0))?;
        require(
            bytes <= Some(LONGEST_ARRAY),
            "this passes the limit of 32 MiB for an array",
        )?;
        if let Expectation::Value(expected) = expectation {
            let text = expected.value.as_str();
            let text = text.ok_or_else(|| Flaw::new("this call returns hex bytes, as text"))?;
            let returned: Bytes = text.parse().map_err(Flaw::new)?;
            let (found, wanted) = (returned.len() as u64, bytes.unwrap_or(0));
            require(
                found == wanted,
                format_args!("the array has {wanted} bytes, but `returns` has {found}"),
            )?;
            expected.value = returned.to_string().into();
        }
        Ok(bytes.map(|bytes| vec![UNWRITTEN; bytes as usize].into()))
    }
}
