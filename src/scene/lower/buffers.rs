//! Vertex and index buffers: their declarations, `write_buffer`, `read_buffer` and `draw_buffers`.

use super::arrays::{ELEMENT_SIZES, LONGEST_ARRAY, Part, element_size};
use super::calls::require;
use super::steps::Steps;
use crate::api::{
    BufferTransfer, Bytes, Call, DrawBuffers, IndexBufferSpec, Name, Nullable, Object, Set,
    TransferOverload, Vertex, VertexBufferSpec, VertexElement, VertexElementUsage, VertexType,
};
use crate::scene::diagnostic::Flaw;
use crate::scene::plan::Expectation;
use crate::scene::syntax::{
    Context, IndexBufferKeys, Node, ReadBufferKeys, VertexBufferKeys, WriteBufferKeys,
};

pub fn read_vertex_buffer(node: Node, context: &Context) -> Result<VertexBufferSpec, Flaw> {
    let keys: VertexBufferKeys = node.parse()?;
    let (r#type, mut elements) = match (keys.r#type, keys.elements) {
        (None, Some(elements)) => (None, elements),
        (named, None) if keys.stride.is_none() => {
            let named = named.unwrap_or(VertexType::VertexPositionColorTexture);
            (Some(named), named.elements())
        }
        _ => return Err(node.flaw("give either `type`, or `elements` and their `stride`")),
    };
    let stride = lay_out(&mut elements, keys.stride)
        .map_err(|flaw| flaw.or_at(node.at("elements").span()))?;
    let data = match (keys.vertices, keys.bytes) {
        (Some(_), Some(_)) => return Err(node.flaw("give either `vertices` or `bytes`")),
        (Some(vertices), None) => Some(pack_vertices(&vertices, &elements, stride, context)?),
        (None, bytes) => bytes,
    };
    Ok(VertexBufferSpec {
        device: keys.device,
        count: count(keys.count, &data, stride, context).map_err(|flaw| flaw.or_at(node.span()))?,
        r#type,
        elements,
        stride,
        dynamic: keys.dynamic,
        write_only: keys.write_only,
        data,
    })
}

pub fn read_index_buffer(node: Node, context: &Context) -> Result<IndexBufferSpec, Flaw> {
    let keys: IndexBufferKeys = node.parse()?;
    let mut spec = IndexBufferSpec {
        device: keys.device,
        count: 0,
        wide: keys.wide,
        dynamic: keys.dynamic,
        write_only: keys.write_only,
        data: None,
    };
    let data = keys.indices.map(|all| pack_indices(&all, &spec));
    spec.data = (data.transpose()).map_err(|flaw| flaw.or_at(node.at("indices").span()))?;
    spec.count = count(keys.count, &spec.data, spec.stride(), context)
        .map_err(|flaw| flaw.or_at(node.span()))?;
    Ok(spec)
}

/// Gives each element its offset, and returns the stride. XNA refuses the same layouts.
fn lay_out(elements: &mut [VertexElement], stride: Option<u8>) -> Result<u32, Flaw> {
    let (mut next, mut taken) = (0, [false; 256]);
    for place in 0..elements.len() {
        let VertexElement { usage, index, .. } = elements[place];
        let is_repeat = |other: &VertexElement| (other.usage, other.index) == (usage, index);
        require(
            index < 16 && !elements[..place].iter().any(is_repeat),
            format_args!("{usage}{index} is repeated, or its index is above 15"),
        )?;
        let offset = *elements[place].offset.get_or_insert(next);
        next = offset.saturating_add(elements[place].format.size());
        let bytes = taken.get_mut(offset as usize..next as usize);
        let bytes = bytes.filter(|bytes| offset.is_multiple_of(4) && !bytes.contains(&true));
        let message = "elements start at multiples of 4, lie apart, and end within 252 bytes";
        bytes.ok_or_else(|| Flaw::new(message))?.fill(true);
    }
    let last = taken.iter().rposition(|is_taken| *is_taken);
    let end = last.ok_or_else(|| Flaw::new("a vertex needs an element"))? as u32 + 1;
    let stride = stride.map_or(end, u32::from);
    require(
        stride.is_multiple_of(4) && (end..256).contains(&stride),
        format_args!("the stride is a multiple of 4 below 256, and the elements take {end} bytes"),
    )?;
    Ok(stride)
}

/// How many vertices or indices a new buffer holds.
fn count(
    given: Option<i32>,
    data: &Option<Bytes>,
    stride: u32,
    context: &Context,
) -> Result<i32, Flaw> {
    let filled = data.as_ref().map(|data| data.len() as u64);
    let count = given.or(filled.map(|bytes| (bytes / u64::from(stride)) as i32));
    let count = count.ok_or_else(|| Flaw::new("give a `count`, or the buffer's contents"))?;
    let bytes = count.max(0) as u64 * u64::from(stride);
    require(
        bytes <= LONGEST_ARRAY,
        "this passes the limit of 32 MiB for a buffer",
    )?;
    context.bytes_copied.spend(bytes)?;
    match filled {
        Some(filled) if filled != bytes => Err(Flaw::new(format!(
            "the buffer holds {count} times {stride} bytes, but its contents have {filled}"
        ))),
        _ => Ok(count),
    }
}

fn pack_vertices(
    vertices: &[Vertex],
    elements: &[VertexElement],
    stride: u32,
    context: &Context,
) -> Result<Bytes, Flaw> {
    let length = vertices.len() * stride as usize;
    context.bytes_copied.spend(length as u64)?;
    let mut memory = vec![0; length];
    for (vertex, memory) in vertices.iter().zip(memory.chunks_mut(stride as usize)) {
        for element in elements {
            let [x, y, z] = vertex.position.map(|number| number.0);
            let [u, v] = [vertex.uv, vertex.uv2][usize::from(element.index > 0)];
            let bytes = element.format.pack(match element.usage {
                VertexElementUsage::Position => [x, y, z, 1.0],
                VertexElementUsage::Color => vertex.color.0.map(|byte| f32::from(byte) / 255.0),
                VertexElementUsage::TextureCoordinate => [u.0, v.0, 0.0, 1.0],
                VertexElementUsage::Normal => [0.0, 0.0, 1.0, 0.0],
            });
            memory[element.offset.unwrap_or(0) as usize..][..bytes.len()].copy_from_slice(&bytes);
        }
    }
    Ok(memory.into())
}

fn pack_indices(indices: &[u32], buffer: &IndexBufferSpec) -> Result<Bytes, Flaw> {
    let fits = buffer.wide || indices.iter().all(|index| *index < 1 << 16);
    require(fits, "an index above 65535 needs a `wide` buffer")?;
    let bytes = |index: &u32| {
        index
            .to_le_bytes()
            .into_iter()
            .take(buffer.stride() as usize)
    };
    Ok(Vec::from_iter(indices.iter().flat_map(bytes)).into())
}

pub fn check_offsets(set: &Set) -> Result<(), Flaw> {
    let buffers = set.vertex_buffers.as_ref().map(Vec::len);
    require(
        (set.vertex_offsets.as_ref()).is_none_or(|offsets| Some(offsets.len()) == buffers),
        "give one of `vertex_offsets` for each of `vertex_buffers`",
    )
}

/// What a transfer's defaults and checks need to know of its buffer.
struct Shape {
    has_vertices: bool,
    is_dynamic: bool,
    count: i32,
    stride: u32,
}

impl Shape {
    /// By default a vertex or an index, or else a byte, for a vertex whose size XNA has no type for.
    fn element(&self, given: Option<u32>) -> Result<u32, Flaw> {
        let own = Some(self.stride).filter(|size| ELEMENT_SIZES.contains(size));
        element_size(given.or(own).unwrap_or(1))
    }

    /// Picks the overload, and fills in exactly the arguments that it takes.
    fn complete(
        &self,
        mut transfer: BufferTransfer,
        overload: Option<TransferOverload>,
    ) -> Result<Box<BufferTransfer>, Flaw> {
        use TransferOverload::*;
        let (has_stride, has_options) = (transfer.stride.is_some(), transfer.options.is_some());
        require(
            self.has_vertices || !has_stride,
            "only a vertex buffer takes a `stride`",
        )?;
        require(
            self.is_dynamic || !has_options,
            "only a `dynamic` buffer takes `options`",
        )?;
        let shortest = match (transfer.offset.is_some() || has_stride, has_options) {
            (true, _) => Region,
            (false, true) => Range,
            (false, false) => Whole,
        };
        let (range, data) = ([transfer.start, transfer.count], transfer.data.0.as_ref());
        let part = Part::resolve(overload, range, shortest, data, transfer.element)?;
        (transfer.overload, transfer.start, transfer.count) =
            (part.overload, part.start, part.count);
        if part.overload == Region {
            let stride = transfer.stride.unwrap_or(transfer.element as i32);
            transfer.offset.get_or_insert(0);
            transfer.stride = self.has_vertices.then_some(stride);
        }
        Ok(Box::new(transfer))
    }
}

impl Steps<'_, '_> {
    fn shape(&self, buffer: &Name) -> Result<Shape, Flaw> {
        let (has_vertices, is_dynamic, count, stride) = match self.objects.object(buffer) {
            Some(Object::VertexBuffer(spec)) => (true, spec.dynamic, spec.count, spec.stride),
            Some(Object::IndexBuffer(spec)) => (false, spec.dynamic, spec.count, spec.stride()),
            _ => return Err(Flaw::new(format!("`{buffer}` is not a buffer"))),
        };
        Ok(Shape {
            has_vertices,
            is_dynamic,
            count,
            stride,
        })
    }

    pub fn write_buffer(&self, keys: WriteBufferKeys) -> Result<Call, Flaw> {
        let shape = self.shape(&keys.buffer)?;
        let given = (keys.vertices, keys.indices, keys.bytes.present());
        let data = match (given, self.objects.object(&keys.buffer)) {
            ((None, None, Some(bytes)), _) => bytes.cloned(),
            ((Some(all), None, None), Some(Object::VertexBuffer(spec))) => Some(pack_vertices(
                &all,
                &spec.elements,
                spec.stride,
                self.context,
            )?),
            ((None, Some(all), None), Some(Object::IndexBuffer(spec))) => {
                Some(pack_indices(&all, spec)?)
            }
            _ if shape.has_vertices => return Err(Flaw::new("give either `vertices` or `bytes`")),
            _ => return Err(Flaw::new("give either `indices` or `bytes`")),
        };
        let transfer = BufferTransfer {
            buffer: keys.buffer,
            overload: TransferOverload::Whole,
            data: Nullable(data),
            element: shape.element(keys.element)?,
            offset: keys.offset,
            start: keys.start,
            count: keys.count,
            stride: keys.stride,
            options: keys.options,
        };
        shape
            .complete(transfer, keys.overload)
            .map(Call::WriteBuffer)
    }

    pub fn read_buffer(
        &self,
        keys: ReadBufferKeys,
        expectation: &mut Expectation,
    ) -> Result<Call, Flaw> {
        let shape = self.shape(&keys.buffer)?;
        let element = shape.element(keys.element)?;
        let step = i64::from(keys.stride.unwrap_or(0)).max(element.into());
        let room = i64::from(shape.count) * i64::from(shape.stride);
        let room = room - i64::from(keys.offset.unwrap_or(0)) - i64::from(element);
        let needed = keys.count.map_or(room / step + 1, i64::from).max(1) as u64;
        let data = self.blank_array(&keys.length, keys.start, needed, element, expectation)?;
        let transfer = BufferTransfer {
            buffer: keys.buffer,
            overload: TransferOverload::Whole,
            data: Nullable(data),
            element,
            offset: keys.offset,
            start: keys.start,
            count: keys.count,
            stride: keys.stride,
            options: None,
        };
        shape
            .complete(transfer, keys.overload)
            .map(Call::ReadBuffer)
    }

    pub fn check_buffer_draw(&self, draw: &DrawBuffers) -> Result<(), Flaw> {
        let range = draw.range;
        match draw.indexed {
            true => require(
                range.vertex_count.is_some(),
                "an indexed draw's `range` needs a `vertex_count`",
            ),
            false => require(
                range.vertex_count.is_none() && range.first_index == 0,
                "`vertex_count` and `first_index` need `indexed = true`",
            ),
        }?;
        self.vertices.spend(range.primitive_count.max(0) as u64)
    }
}
