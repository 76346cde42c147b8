//! Clipping in homogeneous coordinates.
//!
//! Depth is clipped to 0..w. The sides are clipped only at a guard band far outside any target,
//! which keeps fixed-point edges from overflowing and leaves ordinary vertices untouched.

use std::array::from_fn;

use crate::api::Rect;
use crate::render::ClipVertex;

/// Infinite texture coordinates become this, so that they can be subtracted.
const LARGEST_UV: f32 = 1e30;

/// A vertex in clip space.
#[derive(Clone, Copy)]
pub struct Vertex {
    pub position: [f64; 4],
    pub uv: [[f64; 2]; 2],
    pub color: [f64; 4],
}

impl From<&ClipVertex> for Vertex {
    #[inline]
    fn from(vertex: &ClipVertex) -> Self {
        let tame = |uv: f32| {
            let number = if uv.is_nan() { 0.0 } else { uv };
            f64::from(number.clamp(-LARGEST_UV, LARGEST_UV))
        };
        let [[u0, v0], [u1, v1]] = vertex.uv;
        Self {
            position: vertex.position.map(f64::from),
            uv: [[tame(u0), tame(v0)], [tame(u1), tame(v1)]],
            color: vertex.color.0.map(f64::from),
        }
    }
}

impl Vertex {
    fn towards(&self, other: &Self, share: f64) -> Self {
        let mix = |from: f64, to: f64| from + (to - from) * share;
        Self {
            position: from_fn(|i| mix(self.position[i], other.position[i])),
            uv: from_fn(|set| from_fn(|i| mix(self.uv[set][i], other.uv[set][i]))),
            color: from_fn(|i| mix(self.color[i], other.color[i])),
        }
    }
}

/// The half-space where `side * (position[axis] - limit * w) >= 0`.
#[derive(Clone, Copy)]
struct Boundary {
    axis: usize,
    limit: f64,
    side: f64,
}

impl Boundary {
    #[inline]
    fn distance(self, vertex: &Vertex) -> f64 {
        self.side * (vertex.position[self.axis] - self.limit * vertex.position[3])
    }

    /// The order of the ends is fixed, so triangles that share an edge get the same point.
    fn crossing(self, inside: &Vertex, outside: &Vertex) -> Vertex {
        // Starting from the nearer end keeps its digits when the other is huge.
        let (mut near, mut far) = (inside, outside);
        if self.distance(inside) > -self.distance(outside) {
            (near, far) = (far, near);
        }
        let share = self.distance(near) / (self.distance(near) - self.distance(far));
        let mut crossing = near.towards(far, share);
        crossing.position[self.axis] = self.limit * crossing.position[3];
        crossing
    }

    fn cut(self, polygon: &[Vertex]) -> Vec<Vertex> {
        let mut kept = Vec::with_capacity(polygon.len() + 1);
        for (from, to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
            match (self.distance(from) >= 0.0, self.distance(to) >= 0.0) {
                (true, true) => kept.push(*from),
                (true, false) => kept.extend([*from, self.crossing(from, to)]),
                (false, true) => kept.push(self.crossing(to, from)),
                (false, false) => {}
            }
        }
        kept
    }
}

/// The part of clip space that is drawn.
pub struct Volume {
    /// The largest |x/w| and |y/w|.
    reach: [f64; 2],
}

impl Volume {
    /// With no guard band.
    pub const VIEWPORT: Self = Self { reach: [1.0; 2] };

    /// `guard_band` is in pixels from the viewport's centre.
    pub fn new(viewport: Rect, guard_band: f64) -> Self {
        let reach = |side: i32| 2.0 * guard_band / f64::from(side.max(1));
        Self {
            reach: [reach(viewport.width), reach(viewport.height)],
        }
    }

    /// Whether the vertex is finite, in front of the eye and inside.
    #[inline]
    pub fn contains(&self, vertex: &Vertex) -> bool {
        let [_, _, z, w] = vertex.position;
        self.is_within_sides(vertex.position) && 0.0 <= z && z <= w && 0.0 < w && w.is_finite()
    }

    /// Whether the position is inside the guard band, at any depth.
    #[inline]
    pub fn is_within_sides(&self, [x, y, _, w]: [f64; 4]) -> bool {
        x.abs() <= self.reach[0] * w && y.abs() <= self.reach[1] * w
    }

    /// The part of a triangle that is inside. One with a position that is not finite has none.
    pub fn clip(&self, triangle: &[Vertex; 3]) -> Vec<Vertex> {
        let mut numbers = triangle.iter().flat_map(|vertex| vertex.position);
        if !numbers.all(f64::is_finite) {
            return Vec::new();
        }
        let [across, down] = self.reach;
        let ranges = [(2, 0.0, 1.0), (0, -across, across), (1, -down, down)];
        let mut polygon = triangle.to_vec();
        for (axis, low, high) in ranges {
            for (limit, side) in [(low, 1.0), (high, -1.0)] {
                polygon = Boundary { axis, limit, side }.cut(&polygon);
            }
        }
        // Only the eye itself is inside with w = 0, and it has no place on the screen.
        polygon.retain(|vertex| vertex.position[3] > 0.0);
        // Rounding in a later cut may have carried a point back over an earlier boundary.
        for Vertex { position, .. } in &mut polygon {
            for (axis, low, high) in ranges {
                position[axis] = position[axis].clamp(low * position[3], high * position[3]);
            }
        }
        polygon
    }
}
