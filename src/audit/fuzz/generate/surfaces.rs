//! Changing and reading the surface that is drawn to, and filling the device's slots.

use serde_json::{Value, json};

use super::{Generator, TARGET_SIZE, Theme};
use crate::api::{Feature, SurfaceFormat, TextureAddressMode};

/// The targets that are bound together. Most cases have only the first.
const TARGETS: [&str; 4] = ["canvas", "canvas2", "canvas3", "canvas4"];

impl Generator<'_> {
    pub(super) fn surface(&self) -> [i32; 2] {
        if self.is_on_target {
            TARGET_SIZE
        } else {
            self.size
        }
    }

    pub(super) fn targets(&self) -> &'static [&'static str] {
        &TARGETS[..if self.has(Theme::SeveralTargets) {
            4
        } else {
            1
        }]
    }

    pub(super) fn has_target_mips(&self) -> bool {
        self.has(Theme::Mips) && self.scope.has(Feature::TargetMipmaps)
    }

    pub(super) fn read(&mut self, surface: &str) {
        self.push(json!({ "expect_pixels": { "of": surface, "color": "Black" } }));
    }

    pub(super) fn clear_all(&mut self) {
        let color = self.color();
        self.push(json!({ "clear": { "color": color } }));
    }

    pub(super) fn switch_target(&mut self) {
        if self.is_on_target && self.one_in(2) {
            self.reveal_planes();
        }
        if self.has(Theme::BackBuffer) && !self.is_on_target {
            self.read("device");
        }
        self.bind(!self.is_on_target);
        if self.is_on_target || self.target_format != SurfaceFormat::Color {
            return;
        }
        self.targets().iter().for_each(|target| self.read(target));
        if self.has_target_mips() && self.scope.has(Feature::DataRegions) {
            let level = self.random.u8(1..=3);
            self.push(
                json!({ "expect_pixels": { "of": "canvas", "level": level, "color": "Black" } }),
            );
        }
    }

    /// Binds the targets or the device's own surface, and clears it unless that is sure to be needless.
    pub(super) fn bind(&mut self, targets: bool) {
        self.is_on_target = targets;
        self.viewport = self.surface();
        self.push(
            json!({ "set": { "render_targets": if targets { self.targets() } else { &[] } } }),
        );
        let is_kept = match targets {
            true => self.is_canvas_defined && self.is_canvas_preserved && self.one_in(2),
            false => !self.has(Theme::BackBuffer),
        };
        if !is_kept {
            self.clear_all();
        }
        self.is_canvas_defined |= targets;
    }

    /// Ends a frame on the back buffer, with a Present or a Reset.
    pub(super) fn end_frame(&mut self) {
        if self.one_in(3) {
            self.reveal_planes();
        }
        self.read("device");
        if self.wants(Theme::Reset, 2) {
            self.reset();
        } else {
            self.push(json!({ "present": {} }));
        }
        self.clear_all();
    }

    fn reset(&mut self) {
        // No contract says whether a Reset keeps the textures in these slots.
        if self.has(Theme::Effects) {
            self.push(json!({ "set": { "slot": 1, "texture": null } }));
        }
        if self.has(Theme::Slots) {
            self.push(json!({ "set": { "slot": self.slot, "texture": null } }));
        }
        if self.has(Theme::VertexTextures) {
            self.push(json!({ "set": { "slot": self.slot % 4, "vertex_texture": null } }));
        }
        let mut reset = json!({});
        if self.one_in(2) {
            self.size[self.random.usize(..2)] += 2;
            (self.viewport, reset["size"]) = (self.size, json!(self.size));
        }
        self.push(json!({ "reset_device": reset }));
        self.is_canvas_defined = false;
    }

    pub(super) fn viewport(&mut self) -> Value {
        let [x, y, width, height] = self.rect_in(self.surface());
        self.viewport = [width, height];
        let viewport = if self.wants(Theme::Depth, 2) {
            let [near, far] = self.pick(&[[0.25, 0.75], [0.5, 1.0]]);
            json!([x, y, width, height, near, far])
        } else {
            json!([x, y, width, height])
        };
        json!({ "set": { "viewport": viewport } })
    }

    pub(super) fn scissor(&mut self) -> Value {
        json!({ "set": { "scissor_rectangle": self.rect_in(self.surface()) } })
    }

    /// A texture and a sampler for a pixel slot.
    pub(super) fn filled_slot(&mut self, slot: u32) -> Value {
        let texture = match self.wants(Theme::Mips, 1) && !self.one_in(4) {
            true => self.pick(&["levels", "levels_too"]),
            false => self.pick(&["tile", "veil"]),
        };
        json!({ "set": { "slot": slot, "texture": texture, "sampler": self.state("sampler") } })
    }

    pub(super) fn filled_vertex_slot(&mut self) -> Value {
        let [u, v] = [(); 2].map(|()| self.member::<TextureAddressMode>());
        json!({ "set": {
            "slot": self.slot % 4,
            "vertex_texture": self.pick(&["heights", "heights_too"]),
            "vertex_sampler": { "filter": "Point", "address_u": u, "address_v": v },
        } })
    }
}
