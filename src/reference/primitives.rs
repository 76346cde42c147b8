//! Which vertices a draw joins: primitive types, and the draw calls' offsets and counts.

use std::ops::Range;

use super::error::{Result, require};
use super::profile::Limits;
use crate::api::{DrawPrimitives, DrawRange, ErrorKind, PrimitiveType};

/// The indices of the quads with these numbers, each cut into triangles by `split`.
pub fn quad_indices(quads: Range<usize>, split: [u32; 6]) -> impl Iterator<Item = [u32; 6]> {
    quads.map(move |quad| split.map(|corner| 4 * quad as u32 + corner))
}

/// How many corners each primitive has, and how many further on the next one starts.
pub fn corners_and_step(primitive: PrimitiveType) -> (usize, usize) {
    match primitive {
        PrimitiveType::TriangleList => (3, 3),
        PrimitiveType::TriangleStrip => (3, 1),
        PrimitiveType::LineList => (2, 2),
        PrimitiveType::LineStrip => (2, 1),
    }
}

/// The corners of each triangle or line in turn. One that lacks an index or a vertex is left out.
pub fn corners<T>(
    primitive: PrimitiveType,
    range: DrawRange,
    index_at: Option<impl Fn(usize) -> Option<u32>>,
    vertex: impl Fn(u32) -> Option<T>,
) -> Vec<T> {
    let (corners, step) = corners_and_step(primitive);
    let corner_at = |place: usize| {
        let index = match &index_at {
            Some(index_at) => index_at(place.checked_add_signed(range.first_index as isize)?)?,
            None => place as u32,
        };
        vertex(index.checked_add_signed(range.first_vertex)?)
    };
    let count = range.primitive_count as usize;
    let mut all = Vec::with_capacity(count * corners);
    for number in 0..count {
        let start = all.len();
        all.extend((0..corners).map_while(|corner| corner_at(number * step + corner)));
        if all.len() < start + corners {
            all.truncate(start);
        } else if primitive == PrimitiveType::TriangleStrip && number % 2 == 1 {
            // Every other triangle of a strip is turned over, so that all wind alike.
            all.swap(start, start + 1);
        }
    }
    all
}

/// Which of a draw's own vertices are its corners.
pub fn corner_indices(draw: &DrawPrimitives, limits: &Limits) -> Result<Vec<u32>> {
    let (each, step) = corners_and_step(draw.primitive);
    let listed = draw.indices.as_ref().map_or(draw.vertices.len(), Vec::len);
    let range = draw.range.unwrap_or(DrawRange {
        first_vertex: 0,
        vertex_count: None,
        first_index: 0,
        primitive_count: ((listed + step).saturating_sub(each) / step) as i32,
    });
    check(draw, range, limits)?;
    let index_at = (draw.indices.as_ref()).map(|all| |place: usize| all.get(place).copied());
    let vertex = |index| ((index as usize) < draw.vertices.len()).then_some(index);
    Ok(corners(draw.primitive, range, index_at, vertex))
}

/// Only an indexed draw has a count of vertices.
pub fn check_counts(vertices: Option<i32>, primitives: i32, limits: &Limits) -> Result {
    let in_range = |holds, message| require(holds, ErrorKind::ArgumentOutOfRange, message);
    let has_vertices = vertices.is_none_or(|count| count > 0);
    in_range(has_vertices, "there are no vertices to draw")?;
    in_range(primitives > 0, "there are no primitives to draw")?;
    limits.check_geometry(primitives as usize, false)
}

/// XNA checks that a draw stays within the caller's arrays, but not within buffers.
fn check(draw: &DrawPrimitives, range: DrawRange, limits: &Limits) -> Result {
    limits.check_geometry(0, draw.wide_indices)?;
    if let Some(indices) = draw.indices.as_ref().filter(|_| !draw.buffered) {
        let has_both = !indices.is_empty() && !draw.vertices.is_empty();
        require(has_both, ErrorKind::ArgumentNull, "an array is empty")?;
    }
    let vertex_count = range.vertex_count.unwrap_or(draw.vertices.len() as i32);
    let counted = draw.indices.is_some().then_some(vertex_count);
    check_counts(counted, range.primitive_count, limits)?;
    if draw.buffered {
        return Ok(());
    }
    let (corners, step) = corners_and_step(draw.primitive);
    let used = ((range.primitive_count as usize - 1) * step + corners) as i64;
    let fits = |first: i32, count: i64, length: usize| {
        first >= 0 && i64::from(first) + count <= length as i64
    };
    let inside = match &draw.indices {
        Some(indices) => {
            fits(range.first_index, used, indices.len())
                && fits(range.first_vertex, vertex_count.into(), draw.vertices.len())
        }
        None => fits(range.first_vertex, used, draw.vertices.len()),
    };
    require(
        inside,
        ErrorKind::ArgumentOutOfRange,
        "the draw reaches outside its arrays",
    )
}
