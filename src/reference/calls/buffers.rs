//! Calls that make, write and read buffers.

use std::rc::Rc;

use super::objects::Objects;
use super::transfers::{non_empty, part_of_array};
use crate::api::{
    BufferTransfer, Bytes, IndexBufferSpec, Name, Nullable, Reply, SetDataOptions, VertexBufferSpec,
};
use crate::reference::buffer::{Buffer, Layout, Runs};
use crate::reference::error::{Result, non_null};

impl Objects {
    pub fn new_vertex_buffer(&self, spec: &VertexBufferSpec) -> Result<Rc<Buffer>> {
        let layout = Layout {
            count: spec.count,
            stride: spec.stride,
            elements: spec.elements.clone(),
            dynamic: spec.dynamic,
            write_only: spec.write_only,
        };
        self.new_buffer(&spec.device, layout, false, &spec.data)
    }

    pub fn new_index_buffer(&self, spec: &IndexBufferSpec) -> Result<Rc<Buffer>> {
        let layout = Layout {
            count: spec.count,
            stride: spec.stride(),
            elements: Vec::new(),
            dynamic: spec.dynamic,
            write_only: spec.write_only,
        };
        self.new_buffer(&spec.device, layout, spec.wide, &spec.data)
    }

    fn new_buffer(
        &self,
        device: &Nullable<Name>,
        layout: Layout,
        wide_indices: bool,
        data: &Option<Bytes>,
    ) -> Result<Rc<Buffer>> {
        let device = self.device(non_null(device.0.as_ref(), "graphicsDevice")?)?;
        let device = device.borrow();
        device.limits.check_geometry(0, wide_indices)?;
        let buffer = Buffer::new(device.serial, layout)?;
        if let Some(data) = data {
            let whole = Runs {
                offset: 0,
                element: data.len(),
                count: 1,
                stride: 0,
            };
            buffer.write(&whole, data, false)?;
        }
        Ok(buffer.into())
    }

    pub fn write_buffer(&self, transfer: &BufferTransfer) -> Result {
        let discards = transfer.options == Some(SetDataOptions::Discard);
        let write =
            |buffer: &Buffer, runs: &Runs, part: &mut [u8]| buffer.write(runs, part, discards);
        self.transfer(transfer, write).map(drop)
    }

    pub fn read_buffer(&self, transfer: &BufferTransfer) -> Result<Reply> {
        self.transfer(transfer, Buffer::read).map(Reply::value)
    }

    /// Gives the caller's array as it is afterwards.
    fn transfer(
        &self,
        transfer: &BufferTransfer,
        work: impl FnOnce(&Buffer, &Runs, &mut [u8]) -> Result,
    ) -> Result<Bytes> {
        let buffer = self.buffer(&transfer.buffer)?;
        buffer.resource.require_alive()?;
        let mut array = non_empty(&transfer.data)?.to_vec();
        let element = transfer.element.max(1);
        let part = part_of_array(&array, element, transfer.start, transfer.count)?;
        let runs = Runs {
            offset: transfer.offset.unwrap_or(0),
            element: element as usize,
            count: part.len() / element as usize,
            stride: transfer.stride.unwrap_or(0),
        };
        work(buffer, &runs, &mut array[part])?;
        Ok(array.into())
    }
}
