//! Random steps: batches, and what happens between and inside them.

use serde_json::{Value, json};

use super::states::STATE_KEYS;
use super::{Generator, Theme};
use crate::api::Feature;
use crate::scene::Authority;

impl Generator<'_> {
    pub(super) fn episodes(&mut self) {
        if self.wants(Theme::Pool, 1) {
            self.pool();
        }
        if self.wants(Theme::Batcher, 1) {
            self.push(json!({ "batcher": { "create": { "texture": "tile" } } }));
        }
        for _ in 0..self.random.u8(1..=4) {
            (0..self.random.u8(0..=3)).for_each(|_| self.aside());
            if self.wants(Theme::Targets, 2) {
                self.switch_target();
            }
            if self.wants(Theme::Transfers, 2) {
                self.transfers();
            }
            self.fill_slots();
            if self.wants(Theme::Primitives, 2) {
                let draw = self.primitives();
                self.push(draw);
            }
            if self.wants(Theme::Batcher, 2) {
                self.batcher();
            } else if self.wants(Theme::History, 2) {
                self.history();
            } else if self.scope.holds_to(Authority::Xna) || self.scope.holds_to(Authority::Cna) {
                self.batch();
            }
            if (self.wants(Theme::BackBuffer, 4) || self.wants(Theme::Reset, 2))
                && !self.is_on_target
            {
                self.end_frame();
            }
        }
        (0..self.random.u8(0..=2)).for_each(|_| self.aside());
        if self.is_on_target {
            self.switch_target();
        }
        self.read("device");
        if self.reveal_planes() {
            self.read("device");
        }
    }

    /// Paints where depth or stencil passes a test, since neither plane can be read. Says whether it has.
    pub(super) fn reveal_planes(&mut self) -> bool {
        let mut tests = Vec::new();
        if self.has(Theme::Depth) {
            tests.push((json!("DepthRead"), "Red"));
        }
        if self.has(Theme::Stencil) {
            for (reference, color) in [(0, "Lime"), (self.pick(&[1, 1, 2, 255]), "Blue")] {
                let test = json!({ "depth_buffer_enable": false, "stencil_enable": true, "stencil_function": "Equal", "reference_stencil": reference });
                tests.push((test, color));
            }
        }
        let [width, height] = self.surface();
        for (test, channel) in &tests {
            // Each test inverts a channel of its own, so that none hides another.
            let invert = json!({ "color_source_blend": "InverseDestinationColor", "color_destination_blend": "InverseSourceColor", "alpha_source_blend": "InverseDestinationColor", "alpha_destination_blend": "InverseSourceColor" });
            let mut begin = json!({ "depth_stencil": test, "blend": invert });
            self.fit_to_the_target(&mut begin);
            let between_depths = self.pick(&[0.125, 0.375, 0.625, 0.875]);
            self.push(json!({ "begin": begin }));
            self.push(json!({ "draw": { "texture": "white", "dest": [0, 0, width, height], "color": channel, "layer_depth": between_depths } }));
            self.push(json!({ "end": {} }));
        }
        !tests.is_empty()
    }

    fn fill_slots(&mut self) {
        let steps = [
            self.wants(Theme::Effects, 2).then(|| self.filled_slot(1)),
            self.has(Theme::Slots).then(|| self.filled_slot(self.slot)),
            self.has(Theme::VertexTextures)
                .then(|| self.filled_vertex_slot()),
        ];
        self.steps.extend(steps.into_iter().flatten());
    }

    fn batch(&mut self) {
        let mut begin = self.begin_arguments();
        self.fit_to_the_target(&mut begin);
        self.push(json!({ "begin": begin }));
        for _ in 0..if self.one_in(12) {
            0
        } else {
            self.random.u8(1..=4)
        } {
            if self.wants(Theme::Interruptions, 2)
                || self.wants(Theme::Misuse, 4)
                || self.wants(Theme::Probes, 4)
            {
                self.aside();
            }
            let sprite = self.sprite();
            if self.wants(Theme::Crowds, 6) {
                self.crowd(&sprite);
            }
            self.push(sprite);
        }
        if self.wants(Theme::Interruptions, 2) {
            self.aside();
        }
        self.push(json!({ "end": {} }));
    }

    /// A long run out of sight, which `sprite` will end or follow.
    fn crowd(&mut self, sprite: &Value) {
        let count = match self.random.u8(..8) {
            0 => 16_400,
            1 | 2 => 2048,
            3 | 4 => self.random.u32(1..3000),
            _ => (1 << self.random.u8(5..=11)) - self.random.u32(0..=2),
        };
        let same = sprite["draw"]["texture"].as_str();
        let texture = same.filter(|_| !self.one_in(3)).unwrap_or("white");
        self.push(json!({ "draw": { "texture": texture, "position": [-99, -99], "layer_depth": 0.5 }, "repeat": count }));
    }

    /// One step from a theme of the case, if the theme chosen has any.
    pub(super) fn aside(&mut self) {
        let Some(theme) = self.random.choice(self.themes.iter().copied()) else {
            return;
        };
        let step = match theme {
            Theme::Raster => self.scissor(),
            Theme::Viewport => self.viewport(),
            Theme::Primitives | Theme::Lines | Theme::VertexTextures => self.primitives(),
            Theme::Slots => self.filled_slot(self.slot),
            Theme::Multisampling => json!({ "set": { "multi_sample_mask": self.sample_mask() } }),
            Theme::Blend if self.one_in(3) => json!({ "set": { "blend_factor": self.color() } }),
            Theme::Stencil if self.one_in(4) => {
                json!({ "set": { "reference_stencil": self.random.u8(0..3) } })
            }
            Theme::Stencil if self.one_in(2) => {
                json!({ "clear": { "stencil": self.random.u8(0..3) } })
            }
            Theme::Depth if self.one_in(2) => json!({ "clear": { "depth": self.depth() } }),
            Theme::Sampler if self.has(Theme::Effects) => {
                json!({ "set": { "sampler": self.state("sampler"), "slot": 1 } })
            }
            Theme::Interruptions if self.one_in(2) => return self.clear_all(),
            Theme::Blend
            | Theme::Depth
            | Theme::Stencil
            | Theme::Sampler
            | Theme::Interruptions
            | Theme::Reach => {
                let key = self.pick(&STATE_KEYS);
                json!({ "set": { key: self.state(key) } })
            }
            Theme::Text => json!({ "measure_string": { "font": "font", "text": self.text() } }),
            Theme::Effects if self.one_in(4) => self.filled_slot(1),
            Theme::Effects => {
                let of = self.pick(&["basic", "basic_too", "cutout", "dual"]);
                json!({ "edit": { "of": of, "parameters": self.parameter(of) } })
            }
            Theme::StateObjects => self.edit(),
            Theme::Probes => {
                let property = self.pick(&[
                    "blend",
                    "depth_stencil",
                    "rasterizer",
                    "sampler",
                    "texture",
                    "viewport",
                    "scissor_rectangle",
                ]);
                json!({ "get": { "property": property } })
            }
            Theme::Misuse => return self.misuse(),
            _ => return,
        };
        self.push(step);
    }

    fn edit(&mut self) -> Value {
        let key = self.pick(&STATE_KEYS);
        let of = if self.wants(Theme::Misuse, 3) {
            self.preset(key).to_owned()
        } else {
            format!("my_{key}")
        };
        let properties = Some(self.properties(key)).filter(|table| *table != json!({}));
        let properties = properties.unwrap_or(json!({ "depth_buffer_enable": false }));
        json!({ "edit": { "of": of, key: properties } })
    }

    fn misuse(&mut self) {
        let key = self.pick(&STATE_KEYS);
        let draw = |texture: Value| json!({ "draw": { "texture": texture, "position": [1, 1] } });
        let mut choices = vec![
            vec![json!({ "begin": {} })],
            vec![json!({ "end": {} })],
            vec![draw(json!("tile"))],
            vec![draw(Value::Null)],
            vec![json!({ "set": { key: null } })],
            vec![json!({ "set": { "viewport": [4, 4, 12, 2] } })],
            vec![json!({ "set": { "scissor_rectangle": [-1, 0, 4, 4] } })],
            vec![json!({ "set": { "sampler": "PointClamp", "slot": 16 } })],
            vec![json!({ "dispose": "odd" })],
            vec![json!({ "set_data": { "texture": "tile", "fill": "Cyan" } })],
            vec![
                json!({ "begin": { "batch": "second", "sort": self.pick(&["Deferred", "Immediate"]) } }),
                json!({ "draw": { "batch": "second", "texture": "tile", "position": [2, 1] } }),
                json!({ "end": { "batch": "second" } }),
            ],
        ];
        if self.has(Theme::StateObjects) {
            choices.push(vec![json!({ "dispose": format!("my_{key}") })]);
        }
        if self.scope.holds_to(Authority::Cna) {
            choices.push(vec![
                json!({ "dispose": "second" }),
                json!({ "begin": { "batch": "second" } }),
            ]);
            choices.extend(
                self.scope
                    .has(Feature::MultipleDevices)
                    .then(|| vec![draw(json!("foreign"))]),
            );
            choices.extend(
                self.scope
                    .has(Feature::Refuse)
                    .then(|| vec![json!({ "refuse": "begin" }), json!({ "begin": {} })]),
            );
        }
        let steps = self.pick(&choices);
        self.steps.extend(steps);
    }

    fn batcher(&mut self) {
        let texture = self.pick(&["tile", "veil"]);
        self.push(
            json!({ "batcher": { "begin": { "texture": texture, "sampler": "PointClamp" } } }),
        );
        for _ in 0..self.random.u8(0..=3) {
            let draw = json!({ "position": [self.coordinate(8), self.coordinate(6)], "color": self.color() });
            self.push(json!({ "batcher": { "draw": draw } }));
        }
        self.push(json!({ "batcher": { "counts": {} } }));
        self.push(json!({ "batcher": { "end": {} } }));
    }

    fn pool(&mut self) {
        let capacity = self.random.u8(1..=2);
        self.push(json!({ "pool": { "register": { "tag": "bat", "capacity": capacity } } }));
        self.push(json!({ "pool": { "acquire": { "tag": "bat", "save": "bat" } } }));
        for _ in 0..self.random.u8(2..12) {
            let size = json!({ "handle": "bat", "sequence": self.random.u8(0..2), "value": self.random.u8(0..100) });
            let call = self.pick(&[
                json!({ "acquire": { "tag": "bat", "save": "bat" } }),
                json!({ "release": "bat" }),
                json!({ "resolve": "bat" }),
                json!({ "show": "bat" }),
                json!({ "width": size }),
                json!({ "height": size }),
                json!({ "update_all": {} }),
                json!({ "clear": {} }),
            ]);
            self.push(json!({ "pool": call }));
        }
    }
}
