//! From a draw's vertices to primitives: clipping, snapping, culling, wireframe and depth bias.

use super::coverage::{PIXEL, Point, SUBPIXEL_BITS, Shape, signed_area};
use super::gradient::{Basis, Gradient, Interpolator};
use super::lanes::pack;
use super::pipeline::Pipeline;
use super::primitive::{Primitive, Tint};
use crate::api::{Color, CullMode, FillMode, Rect};
use crate::render::clip::{Vertex, Volume};
use crate::render::{BATCHER_INDICES, ClipVertex, QUAD_INDICES, RenderError};

/// Pixels from the viewport's centre to the guard band.
const GUARD_BAND: f64 = (1 << 20) as f64;

/// A vertex and its place on the target.
#[derive(Clone, Copy)]
struct Corner<'a> {
    point: Point,
    vertex: &'a Vertex,
}

struct Assembler<'a> {
    pipeline: &'a Pipeline<'a>,
    volume: Volume,
    scissor: Rect,
    primitives: &'a mut Vec<Primitive>,
}

/// Appends the primitives that these of the draw's indices make, in order.
pub fn assemble(
    pipeline: &Pipeline,
    indices: &[u32],
    primitives: &mut Vec<Primitive>,
) -> Result<(), RenderError> {
    let draw = pipeline.draw;
    let target = Rect::of_size(pipeline.spec.size);

    let mut assembler = Assembler {
        pipeline,
        volume: match pipeline.precision.clips_at_viewport {
            true => Volume::VIEWPORT,
            false => Volume::new(draw.viewport.rect, GUARD_BAND),
        },
        scissor: draw.scissor.intersect(target),
        primitives,
    };
    let vertex = |index: u32| match draw.vertices.get(index as usize) {
        Some(vertex) => Ok(Vertex::from(vertex)),
        None => Err(RenderError::Failed(format!("there is no vertex {index}"))),
    };
    for pair in indices.chunks(QUAD_INDICES.len()) {
        if quad(pair, draw.vertices).is_some_and(|quad| assembler.rectangle(quad)) {
            continue;
        }
        for &[a, b, c] in pair.as_chunks().0 {
            assembler.triangle(&[vertex(a)?, vertex(b)?, vertex(c)?]);
        }
    }
    Ok(())
}

/// The four vertices, if these indices split them along either diagonal.
fn quad<'a>(indices: &[u32], vertices: &'a [ClipVertex]) -> Option<&'a [ClipVertex; 4]> {
    let first = *indices.first()?;
    let is_quad = [QUAD_INDICES, BATCHER_INDICES]
        .iter()
        .any(|split| *indices == split.map(|index| index.wrapping_add(first)));
    vertices
        .get(first as usize..)
        .filter(|_| is_quad)?
        .first_chunk()
}

/// Whether a quad is upright, with one depth, one colour and upright texture coordinates.
fn is_plain_rectangle(quad @ [a, b, c, d]: &[ClipVertex; 4]) -> bool {
    let upright = |of: fn(&ClipVertex) -> [f32; 2]| {
        of(b) == [of(c)[0], of(a)[1]] && of(d) == [of(a)[0], of(c)[1]]
    };
    let flat = |vertex: &ClipVertex| (vertex.position[2], vertex.position[3], vertex.color);
    upright(|vertex| [vertex.position[0], vertex.position[1]])
        && upright(|vertex| vertex.uv[0])
        && upright(|vertex| vertex.uv[1])
        && quad.iter().all(|vertex| flat(vertex) == flat(a))
}

impl Assembler<'_> {
    /// Takes a quad as one shape if that draws what its two triangles would.
    fn rectangle(&mut self, quad: &[ClipVertex; 4]) -> bool {
        if self.pipeline.draw.raster.fill != FillMode::Solid || !is_plain_rectangle(quad) {
            return false;
        }
        let [a, b, _, d] = quad;
        let (a, b, d) = (Vertex::from(a), Vertex::from(b), Vertex::from(d));
        if !(self.volume.contains(&b) && self.volume.contains(&d)) {
            return false;
        }
        let corners @ [a, b, d] = [self.project(&a), self.project(&b), self.project(&d)];
        if let Some(clockwise) = self.facing(signed_area([a.point, b.point, d.point])) {
            let shape = Shape::rectangle(b.point, d.point, self.pipeline.precision.edge_ties);
            self.push(shape, corners, clockwise);
        }
        true
    }

    fn triangle(&mut self, triangle @ [a, b, c]: &[Vertex; 3]) {
        if triangle.iter().all(|vertex| self.volume.contains(vertex)) {
            self.polygon(&[self.project(a), self.project(b), self.project(c)]);
        } else {
            let clipped = self.volume.clip(triangle);
            let corners: Vec<_> = clipped.iter().map(|vertex| self.project(vertex)).collect();
            self.polygon(&corners);
        }
    }

    fn polygon(&mut self, corners: &[Corner]) {
        let area = fan(corners).map(|triangle| signed_area(points(triangle)));
        let Some(clockwise) = self.facing(area.sum()) else {
            return;
        };
        match self.pipeline.draw.raster.fill {
            FillMode::Solid => self.fill(corners, clockwise),
            FillMode::WireFrame => {
                for (from, to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
                    self.fill(&line(*from, *to), clockwise);
                }
            }
        }
    }

    fn fill(&mut self, corners: &[Corner], clockwise: bool) {
        for triangle in fan(corners) {
            let points = points(triangle);
            if signed_area(points) != 0 {
                let shape = Shape::triangle(points, self.pipeline.precision.edge_ties);
                self.push(shape, triangle, clockwise);
            }
        }
    }

    /// Whether a shape of this signed area is clockwise, unless it is culled or empty.
    fn facing(&self, area: i64) -> Option<bool> {
        let kept = match self.pipeline.draw.raster.cull {
            CullMode::None => area != 0,
            CullMode::CullClockwiseFace => area < 0,
            CullMode::CullCounterClockwiseFace => area > 0,
        };
        kept.then_some(area > 0)
    }

    /// Places a vertex that lies inside the clip volume.
    #[inline]
    fn project<'v>(&self, vertex: &'v Vertex) -> Corner<'v> {
        // Makes every position positive, so that the cast rounds down.
        const LIFT: i64 = 1 << 30;
        let bits = self.pipeline.precision.subpixel_bits;
        let snap = |start: i32, length: i32, normalized: f64| {
            let pixels = f64::from(start) + (normalized + 1.0) * 0.5 * f64::from(length);
            let steps = (pixels * f64::from(1 << bits) + (LIFT as f64 + 0.5)) as i64 - LIFT;
            steps << (SUBPIXEL_BITS - bits)
        };
        let viewport = self.pipeline.draw.viewport.rect;
        let [x, y, _, w] = vertex.position;
        let point = [
            snap(viewport.x, viewport.width, x / w),
            snap(viewport.y, viewport.height, -y / w),
        ];
        Corner { point, vertex }
    }

    /// Adds a shape whose attributes follow from these three corners.
    fn push(&mut self, shape: Shape, corners: [Corner; 3], clockwise: bool) {
        // The origin ignores the scissor, so that scissoring changes no pixel that it keeps.
        let visible = shape.bounds().intersect(self.pipeline.draw.viewport.rect);
        let bounds = visible.intersect(self.scissor);
        if bounds.is_empty() {
            return;
        }
        let origin = [visible.x, visible.y];
        let basis = Basis::new(points(corners), origin);
        let [a, b, c] = [corners[0].vertex, corners[1].vertex, corners[2].vertex];

        let w = [a.position[3], b.position[3], c.position[3]];
        let has_perspective = w[0] != w[1] || w[0] != w[2];
        let weights = match has_perspective {
            true => w.map(|each| w[0].min(w[1]).min(w[2]) / each),
            false => [1.0; 3],
        };
        let attribute = |[a, b, c]: [f64; 3], scale: f64| {
            let values = [a * weights[0], b * weights[1], c * weights[2]];
            basis.fit(values.map(|value| value * scale)).narrowed()
        };

        let mut uv = [[Gradient::default(); 2]; 2];
        for (set, texture) in self.pipeline.textures.iter().flatten().enumerate() {
            for (axis, side) in texture.size().into_iter().enumerate() {
                let values = [a.uv[set][axis], b.uv[set][axis], c.uv[set][axis]];
                uv[set][axis] = attribute(values, side.into());
            }
        }
        let tint = if a.color == b.color && a.color == c.color {
            Tint::Flat(pack(Color(a.color.map(|channel| channel as u8))))
        } else {
            let channel = |i: usize| attribute([a.color[i], b.color[i], c.color[i]], 1.0);
            Tint::Varying(std::array::from_fn(channel))
        };
        self.primitives.push(Primitive {
            shape,
            bounds,
            clockwise,
            interpolator: Interpolator {
                origin,
                perspective: has_perspective.then(|| basis.fit(weights).narrowed()),
            },
            depth: self.depth(&basis, [a, b, c]),
            uv,
            tint,
        });
    }

    fn depth(&self, basis: &Basis, vertices: [&Vertex; 3]) -> Gradient<f64> {
        let draw = self.pipeline.draw;
        if draw.depth.is_none() {
            return Gradient::default();
        }
        let near = f64::from(draw.viewport.min_depth);
        let range = f64::from(draw.viewport.max_depth) - near;
        let at = |vertex: &Vertex| near + vertex.position[2] / vertex.position[3] * range;
        let mut depth = basis.fit(vertices.map(at));
        depth.at_origin += f64::from(draw.raster.depth_bias);
        // Even an infinite scale adds nothing to flat geometry.
        if depth.slope() > 0.0 {
            depth.at_origin += f64::from(draw.raster.slope_bias) * depth.slope();
        }
        depth
    }
}

#[inline]
fn points([a, b, c]: [Corner; 3]) -> [Point; 3] {
    [a.point, b.point, c.point]
}

/// The triangles of a convex polygon.
fn fan<'v>(corners: &[Corner<'v>]) -> impl Iterator<Item = [Corner<'v>; 3]> {
    (2..corners.len()).map(|last| [corners[0], corners[last - 1], corners[last]])
}

/// A parallelogram that covers one pixel for each step along the line's longer axis.
fn line<'v>(from: Corner<'v>, to: Corner<'v>) -> [Corner<'v>; 4] {
    let extent = |axis: usize| (to.point[axis] - from.point[axis]).abs();
    let shorter_axis = usize::from(extent(0) >= extent(1));
    [(from, -1), (to, -1), (to, 1), (from, 1)].map(|(mut corner, side)| {
        corner.point[shorter_axis] += side * PIXEL / 2;
        corner
    })
}
