//! The buffers that are set on a device, and drawing from them.

use std::rc::Rc;

use super::{Coloring, Device, Topology};
use crate::api::{Color, DrawBuffers, ErrorKind, VertexElement, VertexElementUsage};
use crate::reference::buffer::Buffer;
use crate::reference::error::{Result, require, throw};
use crate::reference::primitives::{check_counts, corners};
use crate::render::ClipVertex;

const MOST_STREAMS: usize = 16;

#[derive(Default)]
pub struct Streams {
    /// Each vertex buffer, and the vertex at which it starts.
    pub vertices: Vec<(Rc<Buffer>, i32)>,
    pub indices: Option<Rc<Buffer>>,
}

/// Where one of the vertex stage's inputs comes from.
struct Input<'a>(&'a Buffer, usize, VertexElement);

impl Streams {
    /// Sprites and the caller's own arrays take the place of whatever was set.
    pub fn displace(&mut self, is_indexed: bool) {
        self.vertices.clear();
        self.indices.take_if(|_| is_indexed);
    }

    fn input(&self, usage: VertexElementUsage, index: u8) -> Result<Input<'_>> {
        let found = self.vertices.iter().find_map(|(buffer, first)| {
            Some(Input(
                buffer,
                *first as usize,
                buffer.element(usage, index)?,
            ))
        });
        let message = || format!("the effect reads {usage}{index}, which no vertex buffer has");
        found.ok_or_else(|| throw(ErrorKind::InvalidOperation, &message()))
    }
}

impl Input<'_> {
    fn at(&self, vertex: u32) -> Option<[f32; 4]> {
        self.0.numbers(self.2, self.1 + vertex as usize)
    }
}

impl Device {
    pub fn set_vertex_buffers(&mut self, buffers: Vec<(Rc<Buffer>, i32)>) -> Result {
        require(
            buffers.len() <= MOST_STREAMS,
            ErrorKind::NotSupported,
            "too many vertex buffers for the profile",
        )?;
        for (buffer, first) in &buffers {
            require(
                (0..buffer.layout.count).contains(first),
                ErrorKind::ArgumentOutOfRange,
                "the offset is not inside the vertex buffer",
            )?;
            buffer.resource.require_alive()?;
            require(
                buffer.owner == self.serial,
                ErrorKind::InvalidOperation,
                "the buffer belongs to another device",
            )?;
        }
        self.streams.vertices = buffers;
        Ok(())
    }

    pub fn set_index_buffer(&mut self, buffer: Option<&Rc<Buffer>>) -> Result {
        buffer.map_or(Ok(()), |buffer| buffer.resource.require_alive())?;
        self.streams.indices = buffer.cloned();
        Ok(())
    }

    pub fn draw_buffers(&mut self, draw: &DrawBuffers) -> Result {
        let mut vertices = self.fetch(draw)?;
        let indices = Vec::from_iter(0..vertices.len() as u32);
        self.draw(&mut vertices, &indices, Topology::of(draw.primitive))
    }

    /// The corners of each triangle or line in turn.
    fn fetch(&self, draw: &DrawBuffers) -> Result<Vec<ClipVertex>> {
        use VertexElementUsage as Usage;
        let (streams, stage) = (&self.streams, self.vertex_stage);
        let vertex_count = draw.range.vertex_count.filter(|_| draw.indexed);
        check_counts(vertex_count, draw.range.primitive_count, &self.limits)?;
        let indices = streams.indices.as_ref().filter(|_| draw.indexed);
        let ready = |holds, message| require(holds, ErrorKind::InvalidOperation, message);
        ready(stage.is_applied, "no effect has been applied")?;
        ready(
            !streams.vertices.is_empty() && indices.is_some() == draw.indexed,
            "a buffer is not set",
        )?;
        let position = streams.input(Usage::Position, 0)?;
        let color = (stage.coloring == Coloring::Own).then(|| streams.input(Usage::Color, 0));
        let color = color.transpose()?;
        let uvs =
            (0..stage.coordinates).map(|index| streams.input(Usage::TextureCoordinate, index));
        let uvs = uvs.collect::<Result<Vec<_>>>()?;

        let vertex = |number: u32| {
            let mut uv = [[0.0; 2]; 2];
            for (uv, input) in uv.iter_mut().zip(&uvs) {
                *uv = *input.at(number)?.first_chunk()?;
            }
            let color = color.as_ref().map(|input| input.at(number));
            Some(ClipVertex {
                position: position.at(number)?,
                uv,
                color: Color::nearest(color.unwrap_or(Some([1.0; 4]))?),
            })
        };
        let index_at = indices.map(|buffer| |place| buffer.index(place));
        Ok(corners(draw.primitive, draw.range, index_at, vertex))
    }
}
