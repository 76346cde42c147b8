//! `draw_primitives`.

use super::buffers::index_size;
use super::calls::apply;
use super::literal::{Literal, member};
use super::method::{Code, Method, Role};
use super::syntax::{self, list};
use crate::api::{DrawPrimitives, DrawRange, EffectKind, Object, PrimitiveType, Real, Vertex};
use crate::backend::protocol::fold_copies;

impl Method<'_> {
    pub fn draw_primitives(&mut self, draw: &DrawPrimitives) -> Code {
        let folded = fold_copies(draw);
        let draw = folded.as_ref().unwrap_or(draw);
        let DrawPrimitives {
            device: device_name,
            primitive,
            texture,
            effect,
            vertices,
            indices,
            wide_indices,
            buffered,
            copies,
            range,
        } = draw;
        let (device, mut lines) = (self.named(device_name)?, Vec::new());
        let is_dual = matches!(
            effect.as_ref().and_then(|name| self.object(name)),
            Some(Object::Effect(effect)) if effect.kind == EffectKind::DualTextureEffect
        );
        let effect = match effect {
            Some(name) => self.named(name)?,
            None => {
                let effect = self.variable(device_name, Role::ImpliedEffect)?;
                if self.draws_with_implied_effect(device_name, Option::is_some) {
                    let (is_on, texture) =
                        (texture.is_some(), self.named_or_null(texture.as_ref())?);
                    lines.push(format!("{effect}.TextureEnabled = {is_on};"));
                    lines.push(format!("{effect}.Texture = {texture};"));
                }
                effect
            }
        };
        // A stock effect has one pass.
        lines.push(apply(&effect, 0));

        let copied = |array: String| match copies {
            Some(copies) => format!("Copies({copies}, {array})"),
            None => array,
        };
        let (vertex_type, array) = vertex_array(vertices, is_dual);
        let corners = draw.corner_count();

        let index_type = if *wide_indices { "int" } else { "short" };
        let index_size = index_size(*wide_indices);
        let index = |index: &u32| match i16::try_from(*index) {
            Err(_) if !wide_indices => format!("unchecked((short){index})"),
            _ => index.to_string(),
        };
        let indices = (indices.as_ref()).map(|all| list(all.iter().map(index)));
        let indices = indices.map(|all| copied(format!("new {index_type}[] {{ {all} }}")));
        let (array, count) = match indices {
            Some(_) => (array, vertices.len() as u64),
            None => (copied(array), corners),
        };

        let DrawRange {
            first_vertex,
            vertex_count,
            first_index,
            primitive_count,
        } = range.unwrap_or_else(|| whole(*primitive, corners));
        let reached = vertex_count.unwrap_or(count as i32);

        if *buffered {
            let buffer = format!(
                "new VertexBuffer({device}, typeof({vertex_type}), {count}, BufferUsage.WriteOnly)"
            );
            let buffer = self.local(&mut lines, "vertex buffer", &buffer);
            lines.push(format!("{buffer}.SetData({array});"));
            lines.push(format!("{device}.SetVertexBuffer({buffer});"));
        }
        let (method, arguments) = match (buffered, indices) {
            (false, None) => ("DrawUserPrimitives", format!("{array}, {first_vertex}")),
            (false, Some(indices)) => (
                "DrawUserIndexedPrimitives",
                format!("{array}, {first_vertex}, {reached}, {indices}, {first_index}"),
            ),
            (true, None) => ("DrawPrimitives", first_vertex.to_string()),
            (true, Some(indices)) => {
                let buffer = format!(
                    "new IndexBuffer({device}, {index_size}, {corners}, BufferUsage.WriteOnly)"
                );
                let buffer = self.local(&mut lines, "index buffer", &buffer);
                lines.push(format!("{buffer}.SetData({indices});"));
                lines.push(format!("{device}.Indices = {buffer};"));
                (
                    "DrawIndexedPrimitives",
                    format!("{first_vertex}, 0, {reached}, {first_index}"),
                )
            }
        };
        let primitive = member(*primitive);
        lines.push(format!(
            "{device}.{method}({primitive}, {arguments}, {primitive_count});"
        ));
        Ok(lines)
    }
}

/// The range that draws all of this many corners, which the loader has limited.
fn whole(primitive: PrimitiveType, corners: u64) -> DrawRange {
    let corners = corners as i32;
    DrawRange {
        first_vertex: 0,
        vertex_count: None,
        first_index: 0,
        primitive_count: match primitive {
            PrimitiveType::TriangleList => corners / 3,
            PrimitiveType::TriangleStrip => corners - 2,
            PrimitiveType::LineList => corners / 2,
            PrimitiveType::LineStrip => corners - 1,
        },
    }
}

/// The vertices' type, and an array of them.
fn vertex_array(vertices: &[Vertex], is_dual: bool) -> (&'static str, String) {
    let type_name = match is_dual {
        true => "DualTextureVertex",
        false => "VertexPositionColorTexture",
    };
    let new = |vertex: &Vertex| {
        let Vertex {
            position,
            color,
            uv,
            uv2,
        } = vertex;
        let parts = [position.csharp(), color.csharp(), uv.csharp()];
        let parts = parts.into_iter().chain(is_dual.then(|| uv2.csharp()));
        format!("new {type_name}({})", list(parts))
    };
    let array = quad(vertices)
        .filter(|_| !is_dual)
        .unwrap_or_else(|| format!("new[] {{{} }}", syntax::column(vertices.iter().map(new))));
    (type_name, array)
}

/// A call of the helper `Quad`, if that gives exactly these vertices.
fn quad(vertices: &[Vertex]) -> Option<String> {
    const CORNERS: [[usize; 2]; 6] = [[0, 0], [1, 0], [0, 1], [1, 0], [1, 1], [0, 1]];
    let [first, _, _, _, opposite, _] = vertices else {
        return None;
    };
    let ([left, top, z], [right, bottom, _]) = (first.position, opposite.position);
    let fits = |(vertex, [column, row]): (&Vertex, [usize; 2])| {
        vertex.position == [[left, right][column], [top, bottom][row], z]
            && vertex.uv == [column, row].map(|side| Real(side as f32))
            && vertex.color == first.color
    };
    let numbers = list([left, top, right, bottom, z].map(|number| number.csharp()));
    let call = format!("Quad({numbers}, {})", first.color.csharp());
    vertices.iter().zip(CORNERS).all(fits).then_some(call)
}
