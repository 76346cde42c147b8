//! Random 3D draws: quads, strips, indexed ranges and lines.

use serde_json::{Value, json};

use super::{Generator, Theme};
use crate::api::Feature;

impl Generator<'_> {
    pub(super) fn primitives(&mut self) -> Value {
        if self.wants(Theme::Lines, 2) {
            return self.lines();
        }
        let is_fetched = self.has(Theme::VertexTextures) && !self.one_in(4);
        let is_mesh = !is_fetched && self.one_in(3);
        let mut draw = if is_mesh { self.mesh() } else { self.quad() };
        if is_fetched {
            // One texel's centre at every corner, so that nothing is interpolated or tied.
            let [u, v] = [(); 2].map(|()| self.pick(&[0.25, -0.25, 1.25, 1.75]));
            (draw["effect"], draw["uv"]) = (
                json!(self.pick(&["fetch", "fetch_too"])),
                json!([u, v, u, v]),
            );
        } else if self.wants(Theme::Effects, 2) {
            draw["effect"] = json!(self.pick(&["dual", "dual_too"]));
        } else if self.samples(2) {
            draw["texture"] = json!(self.texture());
        }
        json!({ if is_mesh { "draw_primitives" } else { "draw_quad" }: draw })
    }

    fn quad(&mut self) -> Value {
        let mut quad = json!({ "rect": self.rect_in(self.viewport), "space": self.viewport, "color": self.color() });
        if self.has(Theme::Depth) {
            quad["depth"] = json!(if self.one_in(8) { -0.5 } else { self.depth() });
        }
        if self.one_in(2) {
            quad["uv"] = json!([-0.5, 0, 1.5, 2]);
        }
        let sides = if self.has(Theme::TwoSided) { 2 } else { 5 };
        for (key, times) in [("counter_clockwise", sides), ("buffered", 5)] {
            if self.one_in(times) {
                quad[key] = json!(true);
            }
        }
        quad
    }

    /// The corners of two rectangles, of which one is drawn.
    fn mesh(&mut self) -> Value {
        let mut vertices = Vec::new();
        for _ in 0..2 {
            let ([x, y, width, height], color) = (self.rect_in(self.viewport), self.color());
            vertices.extend([[0, 0], [1, 0], [0, 1], [1, 1]].map(|uv @ [right, down]| {
                let position = self.in_clip_space([x + right * width, y + down * height], -0.25);
                json!({ "position": position, "color": color, "uv": uv, "uv2": uv })
            }));
        }
        let first = self.pick(&[0, 4]);
        let is_ranged = self.scope.has(Feature::DrawRanges) && self.one_in(2);
        let mut mesh = match self.one_in(2) {
            true if is_ranged => json!({ "primitive": "TriangleStrip", "vertices": vertices }),
            true => json!({ "primitive": "TriangleStrip", "vertices": vertices[..4] }),
            false => {
                let indices =
                    [0, 1, 2, 2, 1, 3].map(|index| if is_ranged { index } else { index + first });
                json!({ "vertices": vertices, "indices": indices, "wide_indices": self.one_in(4) })
            }
        };
        if is_ranged {
            mesh["range"] = json!({ "first_vertex": first, "primitive_count": 2 });
        }
        mesh
    }

    /// Two lines right across the viewport, since no contract decides end pixels or slanted lines.
    fn lines(&mut self) -> Value {
        let (along, color) = (self.random.usize(..2), self.color());
        let [one, other] = [(); 2].map(|()| self.random.i32(0..self.viewport[1 - along]));
        let beyond = self.viewport[along] + 2;
        let vertices = [[-3, one], [beyond, one], [beyond, other], [-3, other]].map(|mut point| {
            point.rotate_left(along);
            json!({ "position": self.in_clip_space(point, 0.25), "color": color })
        });
        let mut lines =
            json!({ "primitive": self.pick(&["LineList", "LineStrip"]), "vertices": vertices });
        if self.samples(1) {
            lines["texture"] = json!("white");
        }
        json!({ "draw_primitives": lines })
    }

    /// A quarter of a pixel either way gives the same pixels under both conventions for their centres.
    fn in_clip_space(&self, point: [i32; 2], offset: f64) -> [f64; 3] {
        let [x, y] = [0, 1].map(|axis| {
            let share = (f64::from(point[axis]) + offset) / f64::from(self.viewport[axis]);
            ((2.0 * share - 1.0) * 1e6).round() / 1e6
        });
        [x, -y, 0.0]
    }
}
