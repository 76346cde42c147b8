//! Vertex and index buffers.

use super::calls::optional;
use super::literal::member;
use super::memory;
use super::method::{Code, Method, Role};
use super::syntax::{self, list};
use crate::api::{
    BufferTransfer, Bytes, DrawBuffers, DrawRange, IndexBufferSpec, Name, VertexBufferSpec,
    VertexElement,
};
use crate::scene::Expected;

impl Method<'_> {
    pub fn vertex_buffer(&mut self, name: &Name, spec: &VertexBufferSpec) -> Code {
        let VertexBufferSpec {
            device,
            count,
            r#type,
            elements,
            stride,
            dynamic,
            write_only,
            data,
        } = spec;
        let layout = match r#type {
            Some(named) => format!("typeof({named})"),
            None => {
                let elements = syntax::column(elements.iter().map(element));
                format!("new VertexDeclaration({stride},{elements})")
            }
        };
        let device = self.named_or_null(device.0.as_ref())?;
        let arguments = format!("{device}, {layout}, {count}, {}", usage(*write_only));
        self.buffer(name, "VertexBuffer", *dynamic, &arguments, data)
    }

    pub fn index_buffer(&mut self, name: &Name, spec: &IndexBufferSpec) -> Code {
        let IndexBufferSpec {
            device,
            count,
            wide,
            dynamic,
            write_only,
            data,
        } = spec;
        let (device, size) = (self.named_or_null(device.0.as_ref())?, index_size(*wide));
        let arguments = format!("{device}, {size}, {count}, {}", usage(*write_only));
        self.buffer(name, "IndexBuffer", *dynamic, &arguments, data)
    }

    fn buffer(
        &mut self,
        name: &Name,
        class: &str,
        is_dynamic: bool,
        arguments: &str,
        data: &Option<Bytes>,
    ) -> Code {
        let class = format!("{}{class}", if is_dynamic { "Dynamic" } else { "" });
        let (value, mut lines) = (format!("new {class}({arguments})"), Vec::new());
        let buffer = self.assign(&mut lines, (name, Role::Itself), &class, &value);
        if let Some(data) = data {
            lines.push(format!("{buffer}.SetData({});", memory::array(data, 1)?));
        }
        Ok(lines)
    }

    /// `method` is `SetData` or `GetData`.
    pub fn buffer_transfer(
        &mut self,
        method: &str,
        transfer: &BufferTransfer,
        expected: &Expected,
    ) -> Code {
        let BufferTransfer {
            buffer,
            overload: _,
            data,
            element,
            offset,
            start,
            count,
            stride,
            options,
        } = transfer;
        let buffer = self.named(buffer)?;
        self.with_array(data, *element, expected, |array| {
            let rest = [start, count, stride].map(optional);
            let arguments = [optional(offset), Some(array)].into_iter().chain(rest);
            let arguments = list(arguments.chain([options.map(member)]).flatten());
            format!("{buffer}.{method}({arguments});")
        })
    }

    /// The call on a device that sets these vertex buffers.
    pub fn vertex_bindings(&self, buffers: &[Name], offsets: &[i32]) -> Code<String> {
        let binding = |(index, buffer)| {
            let arguments = [
                Some(self.named(buffer)?),
                optional(&offsets.get(index).copied()),
            ];
            Ok(list(arguments.into_iter().flatten()))
        };
        Ok(
            match &(0usize..).zip(buffers).map(binding).collect::<Code>()?[..] {
                [] => "SetVertexBuffer(null)".into(),
                [only] => format!("SetVertexBuffer({only})"),
                all => {
                    let new = |arguments| format!("new VertexBufferBinding({arguments})");
                    format!("SetVertexBuffers({})", list(all.iter().map(new)))
                }
            },
        )
    }

    pub fn draw_buffers(&self, draw: &DrawBuffers) -> Code {
        let DrawBuffers {
            device,
            primitive,
            indexed,
            range:
                DrawRange {
                    first_vertex,
                    vertex_count,
                    first_index,
                    primitive_count,
                },
        } = draw;
        let (device, primitive) = (self.named(device)?, member(*primitive));
        Ok(vec![match vertex_count.filter(|_| *indexed) {
            Some(reached) => format!(
                "{device}.DrawIndexedPrimitives({primitive}, {first_vertex}, 0, {reached}, {first_index}, {primitive_count});"
            ),
            None => {
                format!("{device}.DrawPrimitives({primitive}, {first_vertex}, {primitive_count});")
            }
        }])
    }
}

pub fn index_size(is_wide: bool) -> &'static str {
    match is_wide {
        true => "IndexElementSize.ThirtyTwoBits",
        false => "IndexElementSize.SixteenBits",
    }
}

fn usage(is_write_only: bool) -> &'static str {
    match is_write_only {
        true => "BufferUsage.WriteOnly",
        false => "BufferUsage.None",
    }
}

fn element(element: &VertexElement) -> String {
    let VertexElement {
        usage,
        index,
        format,
        offset,
    } = *element;
    let (offset, format, usage) = (offset.unwrap_or(0), member(format), member(usage));
    format!("new VertexElement({offset}, {format}, {usage}, {index})")
}
