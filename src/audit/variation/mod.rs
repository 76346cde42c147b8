//! The ways in which a correct implementation may differ from the reference.

mod drivers;
mod loose;

pub use self::loose::loose_variations;
use super::hooked;
use crate::api::SpriteSortMode;
use crate::reference::{Reference, SortEntry, Sorter};
use crate::render::Renderer;
use crate::render::software::{
    EdgeTies, LevelTies, Precision, Rounding, SoftwareRenderer, TexelTies,
};
use crate::scene::Freedom::{
    self, DepthBias, DepthPrecision, FilterWeights, SamplePattern, SamplerRange, SortTies, Subpixel,
};

/// One set of choices that correct hardware and frameworks are allowed.
pub struct Variation {
    pub description: &'static str,
    /// The freedoms that it uses.
    pub freedoms: &'static [Freedom],
    pub backend: Reference,
}

/// The reference with its own choices.
pub fn plain_reference() -> Reference {
    Reference::new(SoftwareRenderer::default())
}

/// Every variation, each on a backend of its own.
pub fn variations() -> Vec<Variation> {
    let variation = |description, freedoms, backend| Variation {
        description,
        freedoms,
        backend,
    };
    let precisions = PRECISIONS.iter().map(|(description, freedoms, change)| {
        let mut precision = Precision::default();
        change(&mut precision);
        let renderer = SoftwareRenderer::with_precision(precision);
        variation(description, freedoms, Reference::new(renderer))
    });
    let drivers = DRIVERS.iter().map(|(description, freedoms, draw)| {
        variation(description, freedoms, hooked::reference(draw))
    });
    let mixes = BORDER_SETS.map(|borders| {
        let description = "texel ties going up at some borders and down at others";
        variation(description, &[Freedom::TexelTies], with_mixed_ties(borders))
    });
    let sorters = SORTERS.iter().map(|(description, freedoms, sorter)| {
        variation(
            description,
            freedoms,
            plain_reference().with_sorter(*sorter),
        )
    });
    precisions
        .chain(mixes)
        .chain(drivers)
        .chain(sorters)
        .collect()
}

/// Descriptions, the freedoms used, and the choices themselves.
type Choices<T> = &'static [(&'static str, &'static [Freedom], T)];

const PRECISIONS: Choices<fn(&mut Precision)> = &[
    ("4 bits of sub-pixel precision", &[Subpixel], |to| {
        to.subpixel_bits = 4
    }),
    ("5 bits of sub-pixel precision", &[Subpixel], |to| {
        to.subpixel_bits = 5
    }),
    ("6 bits of sub-pixel precision", &[Subpixel], |to| {
        to.subpixel_bits = 6
    }),
    ("7 bits of sub-pixel precision", &[Subpixel], |to| {
        to.subpixel_bits = 7
    }),
    (
        "4 bits of sub-pixel precision after clipping at the viewport",
        &[Subpixel],
        |to| (to.subpixel_bits, to.clips_at_viewport) = (4, true),
    ),
    (
        "bottom edges owning their ties",
        &[Freedom::EdgeTies],
        |to| to.edge_ties = EdgeTies::BottomLeft,
    ),
    (
        "right edges owning their ties",
        &[Freedom::EdgeTies],
        |to| to.edge_ties = EdgeTies::TopRight,
    ),
    ("texel ties going down", &[Freedom::TexelTies], |to| {
        to.texel_ties = TexelTies::Down
    }),
    ("texel ties going down in u", &[Freedom::TexelTies], |to| {
        to.texel_ties = TexelTies::DownInU
    }),
    ("texel ties going down in v", &[Freedom::TexelTies], |to| {
        to.texel_ties = TexelTies::DownInV
    }),
    (
        "4 bits of sub-pixel precision with every tie reversed",
        &[Subpixel, Freedom::EdgeTies, Freedom::TexelTies],
        |to| {
            to.subpixel_bits = 4;
            to.edge_ties = EdgeTies::BottomRight;
            to.texel_ties = TexelTies::Down;
        },
    ),
    (
        "a slightly higher level of detail",
        &[Freedom::LevelTies],
        |to| to.level_ties = LevelTies::Up,
    ),
    (
        "a slightly lower level of detail",
        &[Freedom::LevelTies],
        |to| to.level_ties = LevelTies::Down,
    ),
    (
        "filters and blends rounding down",
        &[Freedom::Rounding],
        |to| (to.filter_rounding, to.blend_rounding) = (Rounding::Down, Rounding::Down),
    ),
    (
        "filters and blends rounding up",
        &[Freedom::Rounding],
        |to| (to.filter_rounding, to.blend_rounding) = (Rounding::Up, Rounding::Up),
    ),
    ("4 bits in filter weights", &[FilterWeights], |to| {
        to.filter_bits = 4
    }),
    ("6 bits in filter weights", &[FilterWeights], |to| {
        to.filter_bits = 6
    }),
    ("20 bits of depth", &[DepthPrecision], |to| {
        to.depth_bits = 20
    }),
    ("16 bits of depth", &[DepthPrecision], |to| {
        to.depth_bits = 16
    }),
    ("the sample pattern upside down", &[SamplePattern], |to| {
        to.mirrored_samples = true
    }),
];

/// Any two texel borders that are under 16 apart fall on different sides of one of these.
const BORDER_SETS: [u32; 4] = [0xaaaa_aaaa, 0xcccc_cccc, 0xf0f0_f0f0, 0xff00_ff00];

const DRIVERS: Choices<drivers::Draw> = &[
    (
        "vertices half way between sixteenths of a pixel going left and down",
        &[Subpixel],
        drivers::snapping_ties::<-1>,
    ),
    (
        "vertices half way between sixteenths of a pixel going right and up",
        &[Subpixel],
        drivers::snapping_ties::<1>,
    ),
    ("twice the depth bias", &[DepthBias], drivers::doubling_bias),
    (
        "the gradient's length as the depth slope",
        &[DepthBias],
        drivers::measuring_slopes,
    ),
    (
        "the sample mask's bits standing for other samples",
        &[SamplePattern],
        drivers::renumbering_samples,
    ),
    (
        "texture coordinates overflowing at 32,768 texels",
        &[SamplerRange],
        drivers::overflowing_coordinates,
    ),
    (
        "a level-of-detail bias of at most 2",
        &[SamplerRange],
        drivers::limiting_lod_bias,
    ),
];

const SORTERS: Choices<Sorter> = &[
    ("sort ties in call order", &[SortTies], in_call_order),
    ("sort ties in reverse order", &[SortTies], in_reverse_order),
    (
        "texture groups in reverse order",
        &[SortTies],
        with_groups_reversed,
    ),
];

/// Each draw breaks its texel ties one way at these borders and the other way at the rest.
///
/// Float error does that, and so does a driver that mirrors a coordinate before it rounds it. When
/// two such samples are later mixed, a change of every tie at once can leave the mix as it was.
fn with_mixed_ties(borders: u32) -> Reference {
    hooked::reference(move |renderer, draw, _| {
        let geometry = crc32fast::hash(bytemuck::cast_slice(draw.vertices));
        let mut random = fastrand::Rng::with_seed(u64::from(borders) << 32 | u64::from(geometry));
        let masks = [(); 2].map(|()| if random.bool() { borders } else { !borders });
        renderer.set_texel_ties(TexelTies::DownAt(masks));
        renderer.draw(draw)
    })
}

fn in_call_order(_: SpriteSortMode, entries: &mut [SortEntry]) {
    // Adding zero makes -0 and 0 one key.
    entries.sort_by(|a, b| (a.key + 0.0).total_cmp(&(b.key + 0.0)));
}

fn in_reverse_order(mode: SpriteSortMode, entries: &mut [SortEntry]) {
    entries.reverse();
    in_call_order(mode, entries);
}

fn with_groups_reversed(mode: SpriteSortMode, entries: &mut [SortEntry]) {
    in_call_order(mode, entries);
    if mode == SpriteSortMode::Texture {
        entries.reverse();
    }
}
