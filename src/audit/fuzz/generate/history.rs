//! Two nearly equal ways to draw, used in turn while other things happen.
//!
//! A stale cache shows only when a value comes back, or stays while something else changes. Fresh
//! random values hardly ever do either.

use serde_json::{Value, json};

use super::states::STATE_KEYS;
use super::{Generator, Theme};

impl Generator<'_> {
    pub(super) fn history(&mut self) {
        let first = self.begin_arguments();
        let begins = [self.variant_of(&first), first];
        let sprites = [self.sprite(), self.sprite()];
        let solids = self
            .has(Theme::Primitives)
            .then(|| [self.primitives(), self.primitives()]);
        let settings = self.settings();
        let mut turn = 0;
        for _ in 0..self.random.u8(4..=8) {
            turn ^= self.random.usize(..2);
            for pair in &settings {
                self.set_again(&pair[turn]);
            }
            if let Some(solids) = solids.as_ref().filter(|_| self.one_in(2)) {
                let solid = if self.one_in(3) {
                    self.primitives()
                } else {
                    self.pick(solids)
                };
                self.push(solid);
            } else {
                self.pair(begins[turn].clone(), &sprites);
            }
            self.event();
        }
    }

    fn pair(&mut self, mut begin: Value, sprites: &[Value]) {
        let batch = self.pick(&["batch", "second"]);
        begin["batch"] = json!(batch);
        if self.one_in(3) {
            self.choose_effect(&mut begin);
        }
        self.fit_to_the_target(&mut begin);
        self.push(json!({ "begin": begin }));
        for _ in 0..self.pick(&[0, 1, 1, 1, 2, 2]) {
            let mut sprite = match self.one_in(2) {
                true => self.pick(sprites),
                false => self.sprite(),
            };
            // It may have been chosen before the target was bound or lost.
            if sprite["draw"]["texture"] == "canvas" || sprite["draw"]["texture"] == "tile" {
                sprite["draw"]["texture"] = json!(self.texture());
            }
            let calls = sprite.as_object_mut().into_iter().flatten();
            calls.for_each(|(_, arguments)| arguments["batch"] = json!(batch));
            self.push(sprite);
        }
        self.push(json!({ "end": { "batch": batch } }));
    }

    /// For each thing that the case sets on the device itself, two ways to set it.
    fn settings(&mut self) -> Vec<[Value; 2]> {
        let (all, slot, clears) = (self.themes.clone(), self.slot, self.one_in(4));
        let pairs = all.into_iter().filter_map(|theme| {
            let [one, other] = [(); 2].map(|()| match theme {
                Theme::Viewport => Some(self.viewport()),
                Theme::Raster => Some(self.scissor()),
                Theme::Depth if clears => Some(json!({ "clear": { "depth": self.depth() } })),
                Theme::Stencil if clears => {
                    Some(json!({ "clear": { "stencil": self.random.u8(0..3) } }))
                }
                Theme::Effects => Some(self.filled_slot(1)),
                Theme::Slots => Some(self.filled_slot(slot)),
                Theme::VertexTextures => Some(self.filled_vertex_slot()),
                _ => None,
            });
            Some([one?, other?])
        });
        pairs.collect()
    }

    /// Makes one of `settings`, unless its rectangle is outside the surface that is now bound.
    fn set_again(&mut self, step: &Value) {
        let rect = |key: &str| {
            let number =
                |index: usize| step["set"][key][index].as_i64().map(|number| number as i32);
            Some([number(0)?, number(1)?, number(2)?, number(3)?])
        };
        let [right, bottom] = self.surface();
        match rect("viewport").or(rect("scissor_rectangle")) {
            Some([x, y, width, height]) if x + width > right || y + height > bottom => return,
            Some([_, _, width, height]) if rect("viewport").is_some() => {
                self.viewport = [width, height]
            }
            _ => {}
        }
        self.push(step.clone());
    }

    /// Begin's arguments, with another effect of the same kind, another order and matrix, or one other state.
    fn variant_of(&mut self, begin: &Value) -> Value {
        let mut variant = begin.clone();
        if begin["effect"] == "basic" {
            variant["effect"] = json!("basic_too");
            return variant;
        }
        let other = self.begin_arguments();
        for key in ["sort", "transform"] {
            if let Some(value) = other.get(key).filter(|_| self.one_in(2)) {
                variant[key] = value.clone();
            }
        }
        let dwelt_on = STATE_KEYS.into_iter().filter(|key| self.dwells_on(key));
        let keys: Vec<_> = dwelt_on.collect();
        let key = self.pick(if keys.is_empty() { &STATE_KEYS } else { &keys });
        variant[key] = self.state(key);
        variant
    }

    fn event(&mut self) {
        match self.random.u8(..6) {
            0 | 1 if self.has(Theme::Targets) => {
                self.switch_target();
                if self.one_in(2) {
                    self.switch_target();
                }
            }
            0..=2 if self.has(Theme::BackBuffer) && !self.is_on_target => self.end_frame(),
            2 if !self.is_on_target => {
                self.read("device");
                self.clear_all();
            }
            3 => self.aside(),
            _ => {}
        }
    }
}
