//! Random scenes.
//!
//! Each case turns on a few [`Theme`]s and leans on them, which reaches their interactions far sooner
//! than mixing everything. Numbers are small multiples of a power of two, so that depths which should
//! be equal are, and levels of detail are whole.

mod episodes;
mod history;
mod objects;
mod primitives;
mod sprites;
mod states;
mod surfaces;
mod texels;

use fastrand::Rng;
use serde_json::{Map, Value, json};

use super::draft::Draft;
use super::scope::Scope;
use crate::api::{Feature, Named, SurfaceFormat};
use crate::scene::Authority;

#[derive(Clone, Copy, PartialEq)]
enum Theme {
    Pose,
    Source,
    Transform,
    Sort,
    Blend,
    Depth,
    Stencil,
    Raster,
    Sampler,
    Mips,
    Viewport,
    Targets,
    BackBuffer,
    Text,
    Primitives,
    Effects,
    Interruptions,
    Misuse,
    StateObjects,
    Probes,
    Crowds,
    History,
    Reach,
    Batcher,
    Pool,
    Multisampling,
    Wireframe,
    SeveralTargets,
    Formats,
    Transfers,
    Streams,
    Reset,
    Slots,
    VertexTextures,
    Lines,
    TwoSided,
}

/// Each theme, what it needs of the backend, and the themes that it brings with it.
#[rustfmt::skip]
const THEMES: &[(Theme, &[Feature], &[Theme])] = &[
    (Theme::Pose, &[], &[]),
    (Theme::Source, &[], &[]),
    (Theme::Transform, &[], &[]),
    (Theme::Sort, &[], &[]),
    (Theme::Blend, &[], &[]),
    (Theme::Depth, &[], &[]),
    (Theme::Stencil, &[], &[]),
    (Theme::TwoSided, &[], &[Theme::Stencil, Theme::Depth]),
    (Theme::Raster, &[], &[]),
    (Theme::Sampler, &[], &[]),
    (Theme::Mips, &[Feature::Mipmaps], &[]),
    (Theme::Viewport, &[], &[]),
    (Theme::Targets, &[Feature::RenderTargets], &[]),
    (Theme::BackBuffer, &[Feature::BackBuffer], &[]),
    (Theme::Text, &[Feature::Text], &[]),
    (Theme::Primitives, &[Feature::Primitives], &[]),
    (Theme::Effects, &[Feature::StockEffects], &[]),
    (Theme::Interruptions, &[], &[]),
    (Theme::Misuse, &[], &[]),
    (Theme::StateObjects, &[], &[]),
    (Theme::Probes, &[], &[]),
    (Theme::Crowds, &[], &[]),
    (Theme::History, &[], &[]),
    (Theme::Reach, &[Feature::Reach], &[]),
    (Theme::Batcher, &[Feature::Batcher], &[]),
    (Theme::Pool, &[Feature::Pool], &[]),
    (Theme::Multisampling, &[Feature::Msaa], &[]),
    (Theme::Wireframe, &[], &[Theme::Raster]),
    (Theme::SeveralTargets, &[Feature::RenderTargets, Feature::MultipleTargets, Feature::CustomEffects], &[Theme::Targets, Theme::Blend]),
    (Theme::Formats, &[Feature::Formats], &[]),
    (Theme::Transfers, &[Feature::DataRegions], &[]),
    (Theme::Streams, &[Feature::Streams], &[]),
    (Theme::Reset, &[Feature::BackBuffer, Feature::DeviceReset], &[Theme::BackBuffer]),
    (Theme::Slots, &[Feature::SlotEffects], &[Theme::Sampler]),
    (Theme::VertexTextures, &[Feature::Primitives, Feature::VertexTextures, Feature::Formats, Feature::FloatFormats], &[Theme::Primitives]),
    (Theme::Lines, &[Feature::Primitives, Feature::Lines], &[Theme::Primitives]),
];

/// The size of the default device, which is not square.
const SIZE: [i32; 2] = [10, 7];
/// The pixels near a wireframe's lines are open, so it needs more room.
const WIREFRAME_SIZE: [i32; 2] = [24, 17];
const TARGET_SIZE: [i32; 2] = [8, 4];

struct Generator<'a> {
    random: Rng,
    scope: &'a Scope,
    themes: Vec<Theme>,
    steps: Vec<Value>,
    is_on_target: bool,
    is_canvas_defined: bool,
    is_canvas_preserved: bool,
    /// The size of the device's own surface.
    size: [i32; 2],
    viewport: [i32; 2],
    /// The formats of the texture `packed` and of the targets.
    format: SurfaceFormat,
    target_format: SurfaceFormat,
    /// The slot that the effects `slotted` read. Modulo 4, it is the vertex slot of the effects `fetch`.
    slot: u32,
    /// The latest table of properties for each kind of state.
    last_states: Map<String, Value>,
}

/// Case number `case` of this seed.
pub fn draft(seed: u64, case: usize, scope: &Scope) -> Draft {
    let mut random =
        Rng::with_seed(Rng::with_seed(seed).u64(..) ^ Rng::with_seed(!(case as u64)).u64(..));
    let themes = themes(&mut random, scope);
    let size = if themes.contains(&Theme::Wireframe) {
        WIREFRAME_SIZE
    } else {
        SIZE
    };
    let mut generator = Generator {
        slot: random.u32(..16),
        random,
        scope,
        themes,
        steps: Vec::new(),
        is_on_target: false,
        is_canvas_defined: false,
        is_canvas_preserved: false,
        size,
        viewport: size,
        format: SurfaceFormat::Color,
        target_format: SurfaceFormat::Color,
        last_states: Map::new(),
    };
    let tables = generator.objects();
    generator.episodes();
    Draft {
        steps: generator.steps,
        tables,
    }
}

fn themes(random: &mut Rng, scope: &Scope) -> Vec<Theme> {
    let is_owed = |theme: Theme| match theme {
        Theme::Batcher => scope.holds_to(Authority::Batcher),
        Theme::Pool => scope.holds_to(Authority::Pool),
        _ => scope.holds_to(Authority::Xna) || scope.holds_to(Authority::Cna),
    };
    let is_possible = |(theme, needs, _): &&(Theme, &[Feature], _)| {
        is_owed(*theme) && needs.iter().all(|feature| scope.has(*feature))
    };
    let possible: Vec<_> = THEMES.iter().filter(is_possible).map(|row| row.0).collect();
    let count = random.usize(2..=8);
    let mut themes = random.choose_multiple(possible.iter().copied(), count);
    // A history needs things to happen in it, and is wanted more often than other themes.
    if possible.contains(&Theme::History) && random.u8(..3) == 0 {
        let setting = [
            Theme::Targets,
            Theme::Reset,
            Theme::BackBuffer,
            Theme::Effects,
        ][random.usize(..4)];
        themes.push(Theme::History);
        themes.extend(possible.contains(&setting).then_some(setting));
    }
    for (theme, _, brought) in THEMES {
        themes.extend(
            brought
                .iter()
                .filter(|_| themes.contains(theme))
                .collect::<Vec<_>>(),
        );
    }
    // Reach lacks these, and has no way to read the back buffer.
    let needs_hidef = [
        Theme::BackBuffer,
        Theme::SeveralTargets,
        Theme::VertexTextures,
    ];
    if needs_hidef.iter().any(|theme| themes.contains(theme)) {
        themes.retain(|theme| *theme != Theme::Reach);
    }
    themes
}

impl Generator<'_> {
    fn has(&self, theme: Theme) -> bool {
        self.themes.contains(&theme)
    }

    fn one_in(&mut self, times: u32) -> bool {
        self.random.u32(..times) == 0
    }

    /// Whether to use a theme here, which happens once in `times` if the case has it.
    fn wants(&mut self, theme: Theme, times: u32) -> bool {
        self.has(theme) && self.one_in(times)
    }

    /// Whether a draw uses its texture, which it fails to do once in `times`. Under Reach or beside floats
    /// it always does, since no contract says whether a texture that is in a slot and not sampled is refused.
    fn samples(&mut self, times: u32) -> bool {
        self.has(Theme::Reach) || self.has_floats() || !self.one_in(times)
    }

    fn has_floats(&self) -> bool {
        self.format.is_float() || self.target_format.is_float()
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())].clone()
    }

    fn member<T: Named>(&mut self) -> &'static str {
        self.pick(T::ALL).name()
    }

    /// A multiple of a quarter, which is mostly whole and never on a pixel centre.
    fn coordinate(&mut self, end: i32) -> f64 {
        f64::from(self.random.i32(-1..end)) + self.pick(&[0.0, 0.0, 0.0, 0.0, 0.25, 0.75])
    }

    fn depth(&mut self) -> f64 {
        self.pick(&[0.0, 0.25, 0.25, 0.5, 0.5, 0.75, 0.75, 1.0])
    }

    fn color(&mut self) -> Value {
        if self.one_in(2) {
            return json!(self.pick(&["Red", "Lime", "Blue", "Yellow", "Cyan", "White"]));
        }
        json!([(); 4].map(|()| self.pick(&[0, 48, 96, 128, 200, 255])))
    }

    /// A rectangle of at least two pixels each way, inside an area of this size.
    fn rect_in(&mut self, size: [i32; 2]) -> [i32; 4] {
        let [width, height] = size.map(|edge| self.random.i32(edge.min(2)..=edge));
        [
            self.random.i32(0..=size[0] - width),
            self.random.i32(0..=size[1] - height),
            width,
            height,
        ]
    }

    fn push(&mut self, step: Value) {
        self.steps.push(step);
    }
}
