//! From a texture coordinate to a texel and a weight, in one direction.
//!
//! Coordinates become fixed point with 8 bits of fraction, which are the bilinear weights. A point
//! sample is a linear one with no fraction.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8, u32x8};

use crate::api::TextureAddressMode;
use crate::render::Filter;
use crate::render::software::lanes::Packed;
use crate::render::software::precision::{Precision, TexelTies};

/// One texel in fixed point.
const TEXEL: i32 = 256;

/// Coordinates are limited to 2^21 texels, within which floats find exact remainders.
const FARTHEST: f32 = (TEXEL << 21) as f32;

/// How near a border a point sample counts as on it. This is a little under one step of the fixed
/// point, so that a snapped sprite's samples do not land on the threshold instead.
const TIE_WIDTH: f32 = 0.875;

/// Where each of eight coordinates falls.
#[derive(Clone, Copy)]
pub struct Taps<S: Simd> {
    /// A texel inside the level.
    pub texel: u32x8<S>,
    /// The share of the word after it, in 256ths.
    pub weight: u32x8<S>,
}

impl<S: Simd> Taps<S> {
    /// From coordinates that [`Axis::confine`] has been over.
    #[inline(always)]
    pub fn new(simd: S, fixed: Packed) -> Self {
        let fixed = u32x8::simd_from(simd, fixed);
        Self {
            texel: fixed >> 8,
            weight: fixed & 0xff,
        }
    }
}

/// How a filter rounds a coordinate in fixed point.
#[derive(Clone, Copy)]
pub struct Snap {
    shift: f32,
    kept_bits: i32,
    /// The mask of [`TexelTies::DownAt`].
    lowered_ties: u32,
}

impl Snap {
    #[inline(always)]
    pub fn new(filter: Filter, precision: &Precision, axis: usize) -> Self {
        let step = TEXEL >> precision.filter_bits;
        let (shift, step) = match (filter, precision.texel_ties, axis) {
            // Back to the texel centre before the sample, and half a step on to round the weight.
            (Filter::Linear, ..) => ((step - TEXEL) as f32 / 2.0, step),
            (_, TexelTies::Down, _) | (_, TexelTies::DownInU, 0) | (_, TexelTies::DownInV, 1) => {
                (-TIE_WIDTH, TEXEL)
            }
            (Filter::Point, ..) => (TIE_WIDTH, TEXEL),
        };
        Self {
            shift,
            kept_bits: -step,
            lowered_ties: match (filter, precision.texel_ties) {
                (Filter::Point, TexelTies::DownAt(masks)) => masks[axis],
                _ => 0,
            },
        }
    }
}

/// One of a level's two directions.
#[derive(Clone, Copy)]
pub struct Axis {
    /// From texels of level 0 to this level's fixed point.
    scale: f32,
    snap: Snap,
    address: TextureAddressMode,
    /// The last texel, in fixed point.
    last: i32,
    /// The length after which `Wrap` or `Mirror` repeats, in fixed point.
    period: i32,
    /// Periods in a texel.
    frequency: f32,
}

impl Axis {
    /// For a level of `texels`, in a texture of `full_texels`.
    #[inline(always)]
    pub fn new(texels: u32, full_texels: u32, address: TextureAddressMode, snap: Snap) -> Self {
        let period = (texels as i32) << u32::from(address == TextureAddressMode::Mirror);
        Self {
            scale: TEXEL as f32 * texels as f32 / full_texels as f32,
            snap,
            address,
            last: (texels as i32 - 1) * TEXEL,
            period: period * TEXEL,
            frequency: 1.0 / period as f32,
        }
    }

    /// Coordinates in signed fixed point. NaN counts as far below zero.
    #[inline(always)]
    pub fn fixed<S: Simd>(&self, coordinates: f32x8<S>) -> Packed {
        let exact = coordinates * self.scale + self.snap.shift;
        let lowest = f32x8::splat(exact.simd, -FARTHEST);
        let limited = exact.simd_gt(lowest).select(exact, lowest).min(FARTHEST);
        *limited.floor().to_int::<i32x8<S>>().bitcast::<u32x8<S>>()
    }

    /// Brings [`fixed`](Self::fixed) coordinates inside the level.
    #[inline(always)]
    pub fn confine<S: Simd>(self, simd: S, blocks: &mut [Packed]) {
        macro_rules! each_block {
            ($fixed:ident => $confined:expr) => {
                for block in blocks.iter_mut() {
                    let $fixed: i32x8<S> = u32x8::simd_from(simd, *block).bitcast();
                    *block = *($confined & self.snap.kept_bits).bitcast::<u32x8<S>>();
                }
            };
        }
        if self.snap.lowered_ties != 0 {
            lower_ties(blocks, self.snap.lowered_ties);
        }
        if self.address == TextureAddressMode::Clamp {
            // Past the centre of an edge texel, both taps would read that texel.
            each_block!(fixed => fixed.max(0).min(self.last));
        } else if self.period.count_ones() == 1 {
            each_block!(fixed => fixed & (self.period - 1));
        } else {
            each_block!(fixed => {
                let periods = (((fixed >> 8).to_float::<f32x8<S>>() + 0.5) * self.frequency).floor();
                fixed - periods.to_int::<i32x8<S>>() * self.period
            });
        }
        if self.address == TextureAddressMode::Mirror {
            // The mix is exact, so reflecting the coordinate equals reflecting both texels.
            let reflection = i32x8::splat(simd, self.period - TEXEL);
            each_block!(fixed => fixed.min(reflection - fixed).max(0).min(self.last));
        }
    }
}

/// Takes the ties that [`Axis::fixed`] has sent up at these borders, and sends them down.
#[cold]
fn lower_ties(blocks: &mut [Packed], borders: u32) {
    for fixed in blocks.as_flattened_mut() {
        if *fixed & 0xff <= 1 && borders.rotate_right(*fixed >> 8) & 1 == 1 {
            *fixed = fixed.wrapping_sub(2);
        }
    }
}
