//! The objects that a random scene can name.

use serde_json::{Map, Value, json};

use super::{Generator, TARGET_SIZE, Theme};
use crate::api::{CompareFunction, SurfaceFormat};

impl Generator<'_> {
    pub(super) fn objects(&mut self) -> Map<String, Value> {
        if self.has(Theme::Formats) {
            self.choose_formats();
        }
        let mut device = json!({ "size": self.size, "clear": self.color() });
        if self.has(Theme::BackBuffer) {
            device["back_buffer"] = json!(true);
        }
        if self.has(Theme::Reach) {
            device["profile"] = json!("Reach");
        }
        if self.has(Theme::Multisampling) && !self.wants(Theme::Targets, 2) {
            device["samples"] = json!(4);
        }
        if self.wants(Theme::Depth, 6) {
            device["depth_format"] = json!(self.pick(&["None", "Depth16", "Depth24"]));
        }
        let mut tables = json!({
            "device": device,
            "palette": { "R": "Red", "G": "Lime", "B": "Blue", "Y": "Yellow", "C": "Cyan", "M": "Magenta", "W": "White", "H": [100, 50, 0, 128], "T": "Transparent" },
            "textures": {
                "white": { "fill": "White", "size": [1, 1] },
                "tile": { "art": "RGBY\nCMWR" },
                "tile_too": { "art": "WCMB\nYRGH" },
                "veil": { "art": "HT\nWH" },
                "odd": { "art": "RGB\nYCM" },
            },
        });
        if self.has(Theme::Mips) {
            tables["textures"]["levels"] = json!({ "fill": "Red", "size": [4, 4], "mips": [{ "fill": "Lime" }, { "fill": "Blue" }] });
            tables["textures"]["levels_too"] = json!({ "art": "YYCC\nYYCC\nMMWW\nMMWW", "mips": [{ "art": "RG\nBY" }, { "fill": "Cyan" }] });
        }
        if self.has(Theme::Formats) {
            tables["textures"]["packed"] = self.packed_texture();
        }
        if self.has(Theme::Streams) {
            tables["textures"]["loaded"] = self.streamed_texture();
        }
        tables["batches"] = json!({ "second": {} });
        if self.has(Theme::Misuse) {
            tables["devices"] = json!({ "other": {} });
            tables["textures"]["foreign"] =
                json!({ "fill": "Red", "size": [1, 1], "device": "other" });
        }
        if self.has(Theme::Targets) {
            tables["targets"] = self.target_tables();
        }
        if self.has(Theme::Text) {
            tables["fonts"] =
                json!({ "font": self.font("tile"), "font_too": self.font("tile_too") });
        }
        if self.has(Theme::Effects) {
            tables["effects"] = self.effects();
        }
        if self.has(Theme::SeveralTargets) {
            tables["effects"]["spread"] = json!({ "kind": "AllTargets" });
            tables["effects"]["spread_too"] = json!({ "kind": "AllTargets" });
        }
        for suffix in ["", "_too"] {
            if self.has(Theme::Slots) {
                tables["effects"][format!("slotted{suffix}")] =
                    json!({ "kind": "SampleSlot", "slot": self.slot });
            }
            if self.has(Theme::VertexTextures) {
                tables["effects"][format!("fetch{suffix}")] =
                    json!({ "kind": "VertexTexture", "slot": self.slot % 4 });
                let bytes = self.texels(SurfaceFormat::Vector4, [2, 2]);
                tables["textures"][format!("heights{suffix}")] =
                    json!({ "format": "Vector4", "size": [2, 2], "bytes": bytes });
            }
        }
        if self.has(Theme::StateObjects) {
            tables["states"] = json!({
                "my_blend": { "blend": self.blend_properties() },
                "my_depth_stencil": { "depth_stencil": self.depth_stencil_properties() },
                "my_rasterizer": { "rasterizer": self.rasterizer_properties() },
                "my_sampler": { "sampler": self.sampler_properties() },
            });
        }
        tables
            .as_object_mut()
            .map(std::mem::take)
            .unwrap_or_default()
    }

    fn choose_formats(&mut self) {
        use SurfaceFormat::{Bgr565, Bgra4444, Bgra5551, Rgba1010102};
        self.format = self.any_format();
        let format = self.any_format();
        // No contract says how a target with so few bits rounds.
        let is_coarse = matches!(format, Bgr565 | Bgra5551 | Bgra4444 | Rgba1010102);
        let is_special =
            [Theme::SeveralTargets, Theme::Multisampling, Theme::Mips].map(|theme| self.has(theme));
        if self.has(Theme::Targets) && !is_coarse && !is_special.contains(&true) {
            self.target_format = format;
        }
    }

    fn target_tables(&mut self) -> Value {
        self.is_canvas_preserved = self.one_in(2);
        let usage = if self.is_canvas_preserved {
            "PreserveContents"
        } else {
            "DiscardContents"
        };
        let mut plain = json!({ "size": TARGET_SIZE });
        if self.has_target_mips() {
            plain["mipmap"] = json!(true);
        }
        let mut targets = json!({ "sheet": plain });
        plain["usage"] = json!(usage);
        if self.has(Theme::Multisampling) {
            plain["samples"] = json!(4);
        }
        if self.target_format != SurfaceFormat::Color {
            plain["format"] = json!(self.target_format);
        }
        for name in self.targets() {
            targets[name] = plain.clone();
        }
        let has_planes = self.dwells_on("depth_stencil") && !self.one_in(4) || self.one_in(2);
        targets["canvas"]["depth_format"] = json!(if has_planes {
            "Depth24Stencil8"
        } else {
            "None"
        });
        targets
    }

    fn font(&mut self, texture: &str) -> Value {
        let glyphs = [
            (' ', [3, 0, 1, 1]),
            ('A', [0, 0, 2, 2]),
            ('B', [2, 0, 1, 2]),
            ('Z', [1, 1, 2, 1]),
        ]
        .map(|(char, bounds)| {
            let cropping = [
                self.random.i32(0..2),
                self.random.i32(0..2),
                bounds[2] + self.random.i32(0..3),
                self.random.i32(2..5),
            ];
            let kerning = [self.random.i32(-2..2), bounds[2], self.random.i32(-1..2)];
            json!({ "char": char, "bounds": bounds, "cropping": cropping, "kerning": kerning })
        });
        let mut font = json!({ "texture": texture, "line_spacing": 3, "spacing": self.pick(&[0, 0, 1]), "glyphs": glyphs });
        if self.one_in(2) {
            font["default_character"] = json!("A");
        }
        font
    }

    fn effects(&mut self) -> Value {
        // A quarter of a pixel keeps whole edges clear of both conventions for pixel centres.
        let projection = json!({ "translate": [-0.25, -0.25], "ortho": [0, self.size[0], self.size[1], 0, 0, -1] });
        let mut effects = json!({
            "basic": { "kind": "BasicEffect", "parameters": {
                "projection": projection, "texture": "odd", "texture_enabled": self.samples(4),
                "vertex_color_enabled": !self.one_in(4), "alpha": self.pick(&[1.0, 0.5]),
            } },
            "cutout": { "kind": "AlphaTestEffect", "parameters": {
                "projection": projection, "alpha_function": self.member::<CompareFunction>(), "reference_alpha": 64,
            } },
            "dual": { "kind": "DualTextureEffect", "parameters": { "texture": "white", "texture2": "tile", "diffuse_color": [0.5, 0.5, 0.5] } },
            "dual_too": { "kind": "DualTextureEffect", "parameters": { "texture": self.pick(&["white", "tile"]), "texture2": self.pick(&["tile", "veil"]) } },
            "custom": { "kind": self.pick(&["Tint", "Invert", "InvertThenTint"]), "parameters": { "diffuse_color": [1, 0.5, 0.25] } },
            "overlay": { "kind": "Overlay" },
        });
        effects["basic_too"] = effects["basic"].clone();
        let change = self.parameter("basic");
        if let (Some(parameters), Value::Object(change)) =
            (effects["basic_too"]["parameters"].as_object_mut(), change)
        {
            parameters.extend(change);
        }
        effects
    }

    /// A new value for one parameter of a stock effect.
    pub(super) fn parameter(&mut self, effect: &str) -> Value {
        let shift = json!({ "translate": [self.random.i32(0..3), self.random.i32(0..2)] });
        let own = match effect {
            // It draws in clip space, so it can only move by whole pixels of this viewport.
            "dual" if self.one_in(2) => {
                let across = f64::from(self.random.i32(0..3) * 2) / f64::from(self.viewport[0]);
                let matrix = self.pick(&["world", "view", "projection"]);
                return json!({ matrix: { "translate": [(across * 1e6).round() / 1e6, 0] } });
            }
            "dual" => {
                return json!({ self.pick(&["texture", "texture2"]): self.pick(&["white", "tile", "veil"]) });
            }
            "cutout" => [
                json!({ "alpha_function": self.member::<CompareFunction>() }),
                json!({ "reference_alpha": self.pick(&[0, 64, 160]) }),
            ],
            _ => [
                json!({ "texture_enabled": self.samples(2) }),
                json!({ "vertex_color_enabled": self.random.bool() }),
            ],
        };
        let shared = [
            json!({ "diffuse_color": self.pick(&[[0.0, 1.0, 0.5], [1.0; 3]]) }),
            json!({ "alpha": self.pick(&[0.5, 1.0]) }),
            json!({ "world": shift }),
            json!({ "view": shift }),
        ];
        self.pick(&[&own[..], &shared].concat())
    }
}
