//! Random arguments for Begin, Draw and DrawString.

use std::f64::consts::{FRAC_PI_2, PI};

use serde_json::{Value, json};

use super::states::STATE_KEYS;
use super::{Generator, Theme};
use crate::api::{Feature, SpriteSortMode, SurfaceFormat};

/// An angle as a 32-bit float prints it.
fn angle(radians: f64) -> f64 {
    (radians * 1e7).round() / 1e7
}

impl Generator<'_> {
    pub(super) fn begin_arguments(&mut self) -> Value {
        let mut begin = json!({});
        if self.has(Theme::Sort) || self.one_in(4) {
            begin["sort"] = json!(self.member::<SpriteSortMode>());
        }
        if self.wants(Theme::Interruptions, 2) {
            begin["sort"] = json!("Immediate");
        }
        for key in STATE_KEYS {
            // Point sampling leaves fewer pixels open.
            let times = if key == "sampler" { 2 } else { 6 };
            let is_needed = (key == "sampler" && self.has_floats())
                || (key == "rasterizer" && self.has(Theme::TwoSided));
            if is_needed || (self.dwells_on(key) && !self.one_in(5)) || self.one_in(times) {
                begin[key] = self.state(key);
            }
        }
        if self.wants(Theme::Transform, 1) && !self.one_in(4) {
            let shift = [self.coordinate(4), self.coordinate(3)];
            begin["transform"] = self.pick(&[
                json!({ "translate": shift }),
                json!({ "scale": 2 }),
                json!({ "scale": [0.5, 2], "translate": shift }),
                json!({ "scale": [-1, 1], "translate": [8, 0] }),
                json!({ "rotate": angle(FRAC_PI_2), "translate": [8, 0] }),
                json!({ "translate": [0, 0, 0.25] }),
            ]);
        }
        if self.wants(Theme::TwoSided, 2) {
            begin["transform"] = json!({ "scale": [-1, 1], "translate": [self.viewport[0], 0] });
        }
        // Where a wireframe is clipped by depth, it may get new edges.
        if self.has(Theme::Raster) && !self.has(Theme::Wireframe) && self.wants(Theme::Depth, 2) {
            let sloping = [
                1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.03125, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0,
            ];
            begin["transform"] = json!(sloping);
        }
        self.choose_effect(&mut begin);
        begin
    }

    pub(super) fn choose_effect(&mut self, begin: &mut Value) {
        if self.has(Theme::Slots) && !self.one_in(4) {
            begin["effect"] = json!(self.pick(&["slotted", "slotted_too"]));
        } else if self.has(Theme::Effects) && !self.one_in(3) {
            let effects = [
                "basic",
                "basic_too",
                "cutout",
                "custom",
                "overlay",
                "overlay",
            ];
            let count = if self.scope.has(Feature::CustomEffects) {
                effects.len()
            } else {
                3
            };
            begin["effect"] = json!(self.pick(&effects[..count]));
        }
    }

    /// Gives Begin what the bound targets need, if their pixels are to be determined.
    pub(super) fn fit_to_the_target(&mut self, begin: &mut Value) {
        if self.is_on_target && self.has(Theme::SeveralTargets) {
            begin["effect"] = json!(self.pick(&["spread", "spread_too"]));
        }
        if self.is_on_target && self.target_format != SurfaceFormat::Color {
            begin["blend"] = json!("Opaque");
        }
    }

    pub(super) fn texture(&mut self) -> &'static str {
        if self.is_canvas_defined && !self.is_on_target && self.one_in(3) {
            return "canvas";
        }
        let special = [
            (Theme::Formats, "packed"),
            (Theme::Streams, "loaded"),
            (Theme::Mips, "levels_too"),
        ];
        match special.into_iter().find(|(theme, _)| self.wants(*theme, 3)) {
            Some((_, texture)) => texture,
            None => self.pick(&["white", "white", "tile", "tile", "veil", "odd"]),
        }
    }

    fn position(&mut self) -> Value {
        json!([
            self.coordinate(self.viewport[0] - 1),
            self.coordinate(self.viewport[1] - 1)
        ])
    }

    pub(super) fn sprite(&mut self) -> Value {
        if self.wants(Theme::Text, 2) {
            let mut text = json!({ "font": self.pick(&["font", "font", "font_too"]), "text": self.text(), "position": self.position() });
            self.pose(&mut text, true);
            return json!({ "draw_string": text });
        }
        if self.wants(Theme::Mips, 2) {
            let [x, y] = self.viewport.map(|edge| self.random.i32(0..edge));
            let edge = self.pick(&[1, 2, 2, 4, 8]);
            let texture = if self.one_in(3) {
                self.texture()
            } else {
                "levels"
            };
            return json!({ "draw": { "texture": texture, "dest": [x, y, edge, edge] } });
        }
        let mut draw = json!({ "texture": self.texture() });
        let is_stretched = draw["texture"] == "white" || self.one_in(2);
        if is_stretched {
            draw["dest"] = json!(self.rect_in(self.viewport));
        } else {
            draw["position"] = self.position();
        }
        if self.has(Theme::Source) || self.has(Theme::Sampler) || self.one_in(8) {
            draw["source"] = json!(self.pick(&[
                [1, 0, 2, 2],
                [0, 1, 2, 1],
                [0, 0, 8, 4],
                [-2, -1, 4, 2],
                [2, 0, -2, 2],
                [0, 2, 4, -2]
            ]));
        }
        self.pose(&mut draw, !is_stretched);
        if self.wants(Theme::Misuse, 25) && !is_stretched {
            // The position is the one argument that certainly leaves nothing on the surface.
            draw["position"] = json!([self.pick(&["NaN", "Infinity"]), 0]);
            draw["color"] = json!("Transparent");
        }
        json!({ "draw": draw })
    }

    pub(super) fn text(&mut self) -> &'static str {
        // What is drawn before a missing character is unspecified, so that comes first.
        self.pick(&[
            "A", "AB", "BA Z", "AB\nZA", "B\r\nA", "ZB\n", "", "YA", "aB",
        ])
    }

    fn pose(&mut self, draw: &mut Value, can_scale: bool) {
        if !self.one_in(4) {
            draw["color"] = self.color();
        }
        if self.wants(Theme::Pose, 2) {
            draw["rotation"] = json!(angle(self.pick(&[FRAC_PI_2, PI, -FRAC_PI_2, 0.4, 2.0])));
        }
        if self.wants(Theme::Pose, 2) {
            draw["origin"] = json!([self.random.i32(-1..3), self.random.i32(-1..3)]);
        }
        if can_scale && (self.wants(Theme::Pose, 2) || self.wants(Theme::Stencil, 4)) {
            draw["scale"] = self.pick(&[
                json!(2),
                json!(1.5),
                json!([2, 1]),
                json!([-2, 2]),
                json!([-1, -2]),
            ]);
        }
        if self.wants(Theme::Pose, 2) || self.one_in(10) {
            draw["effects"] = self.pick(&[
                json!(["FlipHorizontally"]),
                json!(["FlipVertically"]),
                json!(["FlipHorizontally", "FlipVertically"]),
            ]);
        }
        if self.has(Theme::Depth) || self.has(Theme::Sort) {
            draw["layer_depth"] = json!(if self.one_in(12) {
                self.pick(&[-0.5, 1.5])
            } else {
                self.depth()
            });
        }
    }
}
