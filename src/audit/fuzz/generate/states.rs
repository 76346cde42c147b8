//! Random states.

use serde_json::{Value, json};

use super::{Generator, Theme};
use crate::api::{
    Blend, BlendFunction, CompareFunction, CullMode, StencilOperation, TextureAddressMode,
    TextureFilter,
};

pub const STATE_KEYS: [&str; 4] = ["blend", "depth_stencil", "rasterizer", "sampler"];

impl Generator<'_> {
    /// Whether this case dwells on the state under `key`.
    pub(super) fn dwells_on(&self, key: &str) -> bool {
        match key {
            "blend" => self.has(Theme::Blend) || self.has(Theme::Multisampling),
            "depth_stencil" => self.has(Theme::Depth) || self.has(Theme::Stencil),
            "rasterizer" => self.has(Theme::Raster),
            _ => self.has(Theme::Sampler) || self.has(Theme::Mips),
        }
    }

    /// A preset, a declared state or a table, for the state under `key`.
    pub(super) fn state(&mut self, key: &str) -> Value {
        // Otherwise hardly any counter-clockwise face would be drawn.
        if key == "rasterizer" && self.has(Theme::TwoSided) && !self.wants(Theme::Raster, 2) {
            return json!("CullNone");
        }
        if self.wants(Theme::StateObjects, 2) {
            return json!(format!("my_{key}"));
        }
        if self.dwells_on(key) && !self.one_in(4) {
            let properties = self.properties(key);
            return self.near_the_last(key, properties);
        }
        json!(self.preset(key))
    }

    /// These properties, or sometimes the last state's with just one of them, which a cache may
    /// mistake for that state.
    fn near_the_last(&mut self, key: &str, mut properties: Value) -> Value {
        if let Some(mut last) = self.last_states.get(key).cloned()
            && self.one_in(3)
            && let Some((name, value)) = properties
                .as_object()
                .and_then(|table| self.random.choice(table))
        {
            last[name] = value.clone();
            properties = last;
        }
        self.last_states.insert(key.to_owned(), properties.clone());
        properties
    }

    pub(super) fn preset(&mut self, key: &str) -> &'static str {
        self.pick(match key {
            "blend" => &["Opaque", "AlphaBlend", "NonPremultiplied", "Additive"],
            "depth_stencil" => &["Default", "DepthRead", "None"],
            "rasterizer" => &[
                "CullNone",
                "CullNone",
                "CullCounterClockwise",
                "CullClockwise",
            ],
            _ if self.has_floats() => &["PointClamp", "PointWrap"],
            _ => &["PointClamp", "PointWrap", "LinearClamp", "LinearWrap"],
        })
    }

    pub(super) fn properties(&mut self, key: &str) -> Value {
        match key {
            "blend" => self.blend_properties(),
            "depth_stencil" => self.depth_stencil_properties(),
            "rasterizer" => self.rasterizer_properties(),
            _ => self.sampler_properties(),
        }
    }

    pub(super) fn blend_properties(&mut self) -> Value {
        let mut state = json!({});
        let mut equation = self.equation();
        for channel in ["color", "alpha"] {
            for (key, value) in ["source_blend", "destination_blend", "blend_function"]
                .into_iter()
                .zip(equation)
            {
                state[format!("{channel}_{key}")] = json!(value);
            }
            if self.one_in(3) {
                equation = self.equation();
            }
        }
        if self.one_in(2) {
            state["blend_factor"] = self.color();
        }
        if self.one_in(4) {
            state["color_write_channels"] = json!(self.random.u8(0..15));
        }
        for target in 1..=3 {
            if self.wants(Theme::SeveralTargets, 2) {
                state[format!("color_write_channels{target}")] = json!(self.random.u8(0..15));
            }
        }
        if self.wants(Theme::Multisampling, 2) {
            state["multi_sample_mask"] = json!(self.sample_mask());
        }
        state
    }

    pub(super) fn sample_mask(&mut self) -> i32 {
        self.pick(&[0, 1, 3, 5, 14, -1])
    }

    fn equation(&mut self) -> [&'static str; 3] {
        match if self.one_in(3) {
            self.member::<BlendFunction>()
        } else {
            "Add"
        } {
            function @ ("Min" | "Max") if !self.wants(Theme::Misuse, 3) => ["One", "One", function],
            function => [self.member::<Blend>(), self.member::<Blend>(), function],
        }
    }

    pub(super) fn depth_stencil_properties(&mut self) -> Value {
        let mut state = json!({});
        if self.wants(Theme::Depth, 2) {
            state["depth_buffer_function"] = json!(self.member::<CompareFunction>());
        }
        for key in ["depth_buffer_enable", "depth_buffer_write_enable"] {
            if self.one_in(5) {
                state[key] = json!(false);
            }
        }
        if !self.has(Theme::Stencil) {
            return state;
        }
        state["stencil_enable"] = json!(!self.one_in(8));
        state["reference_stencil"] = json!(self.pick(&[0, 1, 1, 2, 255]));
        let is_two_faced = self.has(Theme::TwoSided) || self.one_in(8);
        for face in ["", "counter_clockwise_"]
            .into_iter()
            .take(if is_two_faced { 2 } else { 1 })
        {
            if self.one_in(2) {
                state[format!("{face}stencil_function")] = json!(self.member::<CompareFunction>());
            }
            for (key, times) in [("pass", 1), ("fail", 2), ("depth_buffer_fail", 2)] {
                if self.one_in(times) {
                    state[format!("{face}stencil_{key}")] =
                        json!(self.member::<StencilOperation>());
                }
            }
        }
        if is_two_faced {
            state["two_sided_stencil_mode"] = json!(!self.one_in(4));
        }
        for key in ["stencil_mask", "stencil_write_mask"] {
            if self.one_in(5) {
                state[key] = json!(self.pick(&[0, 1, 2, 254]));
            }
        }
        state
    }

    pub(super) fn rasterizer_properties(&mut self) -> Value {
        let mut state = json!({ "scissor_test_enable": !self.one_in(3) });
        if self.one_in(2) {
            state["cull_mode"] = json!(self.member::<CullMode>());
        }
        if self.wants(Theme::Depth, 2) {
            state["depth_bias"] = json!(self.pick(&[-0.015625, 0.015625]));
        }
        if self.wants(Theme::Depth, 2) {
            state["slope_scale_depth_bias"] = json!(self.pick(&[-8, 8]));
        }
        if self.wants(Theme::Wireframe, 2) {
            state["fill_mode"] = json!("WireFrame");
        }
        state
    }

    pub(super) fn sampler_properties(&mut self) -> Value {
        let filter = match self.member::<TextureFilter>() {
            // No contract decides the pixels of anisotropic filtering.
            filter if filter == "Anisotropic" || self.has_floats() || self.one_in(4) => "Point",
            filter => filter,
        };
        let mut state = json!({
            "filter": filter,
            "address_u": self.member::<TextureAddressMode>(),
            "address_v": self.member::<TextureAddressMode>(),
        });
        if self.wants(Theme::Mips, 3) {
            state["max_mip_level"] = json!(self.pick(&[1, 2, 9]));
        }
        if self.wants(Theme::Mips, 3) {
            state["mip_map_level_of_detail_bias"] = json!(self.pick(&[-1, 1, 2]));
        }
        state
    }
}
