//! `VertexBuffer` and `IndexBuffer`.

use std::cell::RefCell;
use std::ops::Range;

use super::error::{Result, require};
use super::resource::Resource;
use crate::api::{ErrorKind, VertexElement, VertexElementUsage};

/// What memory holds until it is written. As a float it is far outside any viewport.
const UNDEFINED: u8 = 0xee;
const MOST_BYTES: u64 = (1 << 26) - 1;

pub struct Buffer {
    pub resource: Resource,
    /// The serial of its device.
    pub owner: u32,
    pub layout: Layout,
    memory: RefCell<Vec<u8>>,
}

pub struct Layout {
    pub count: i32,
    pub stride: u32,
    /// None in an index buffer.
    pub elements: Vec<VertexElement>,
    pub dynamic: bool,
    pub write_only: bool,
}

/// The bytes of a buffer that a transfer moves: `count` runs of `element`, each `stride` after the last.
pub struct Runs {
    pub offset: i32,
    pub element: usize,
    pub count: usize,
    pub stride: i32,
}

impl Buffer {
    pub fn new(owner: u32, layout: Layout) -> Result<Self> {
        let is_empty = layout.count <= 0 || layout.stride == 0;
        require(
            !is_empty,
            ErrorKind::ArgumentOutOfRange,
            "the buffer is empty",
        )?;
        let bytes = layout.count as u64 * u64::from(layout.stride);
        require(
            bytes <= MOST_BYTES,
            ErrorKind::NotSupported,
            "the buffer is too large for the profile",
        )?;
        Ok(Self {
            resource: Resource::default(),
            owner,
            layout,
            memory: vec![UNDEFINED; bytes as usize].into(),
        })
    }

    pub fn discard(&self) {
        self.memory.borrow_mut().fill(UNDEFINED);
    }

    pub fn write(&self, runs: &Runs, elements: &[u8], discards: bool) -> Result {
        let places = self.places(runs)?;
        if discards {
            self.discard();
        }
        let memory = &mut self.memory.borrow_mut();
        for (place, element) in places.zip(elements.chunks(runs.element)) {
            memory[place].copy_from_slice(element);
        }
        Ok(())
    }

    pub fn read(&self, runs: &Runs, elements: &mut [u8]) -> Result {
        let places = self.places(runs)?;
        require(
            !self.layout.write_only,
            ErrorKind::NotSupported,
            "the buffer is write-only",
        )?;
        let memory = self.memory.borrow();
        for (place, element) in places.zip(elements.chunks_mut(runs.element)) {
            element.copy_from_slice(&memory[place]);
        }
        Ok(())
    }

    fn places(&self, runs: &Runs) -> Result<impl Iterator<Item = Range<usize>> + use<>> {
        let (offset, element) = (i64::from(runs.offset), runs.element as i64);
        let stride = match runs.stride {
            0 => element,
            stride => stride.into(),
        };
        require(
            offset >= 0 && element > 0 && stride >= element,
            ErrorKind::ArgumentOutOfRange,
            "the offset is negative, or the stride is less than an element",
        )?;
        let start = move |index: i64| offset + index * stride;
        require(
            start(runs.count as i64 - 1) + element <= self.memory.borrow().len() as i64,
            ErrorKind::InvalidOperation,
            "the elements do not fit the buffer",
        )?;
        let place = move |index| start(index) as usize..(start(index) + element) as usize;
        Ok((0..runs.count as i64).map(place))
    }

    pub fn element(&self, usage: VertexElementUsage, index: u8) -> Option<VertexElement> {
        let mut elements = self.layout.elements.iter().copied();
        elements.find(|element| (element.usage, element.index) == (usage, index))
    }

    /// One element of a vertex, unless the buffer ends before it.
    pub fn numbers(&self, element: VertexElement, vertex: usize) -> Option<[f32; 4]> {
        let start = vertex.checked_mul(self.layout.stride as usize)?;
        let start = start.checked_add(element.offset.unwrap_or(0) as usize)?;
        element.format.unpack(self.memory.borrow().get(start..)?)
    }

    /// The index at a place, unless the buffer ends before it.
    pub fn index(&self, place: usize) -> Option<u32> {
        let memory = self.memory.borrow();
        let bytes = memory.chunks(self.layout.stride as usize).nth(place)?;
        let append = |index, byte: &u8| index << 8 | u32::from(*byte);
        Some(bytes.iter().rfold(0, append))
    }
}
