//! Shader variants, and the numbers that they read.
//!
//! Each variant holds only what its draws need, so an ordinary sprite is one sample and a product.
//! Four jobs move from fixed hardware into the shader, because APIs and drivers disagree on them:
//!
//! - **Depth.** Bias has different units everywhere, and a flat sprite may not equal a clear to the
//!   same value. The shader works depth out and rounds it as [`DepthScale`] rounds a clear.
//! - **Unusual lookups.** wgpu's samplers have no bias, a lower limit on the level also switches to
//!   the minifying filter, so may rounding in a one-to-one draw, and huge coordinates overflow. The
//!   shader then picks the level itself.
//! - **The sample mask.** wgpu drops a pipeline's mask on OpenGL and Metal, and cannot compile a
//!   shader's own mask for OpenGL. So the shader runs for each sample, and discards those masked.
//! - **The scissor on a multisampled target.** Mesa 22.3 lets some samples past its edges.
//!
//! Depth and the sample mask make the shader run for each sample. Some drivers then interpolate every
//! input at the sample, so the shader asks all to, and steps back to the pixel's centre itself.

use bytemuck::{Pod, Zeroable};
use serde::Serialize;

use crate::api::{DepthFormat, Rect, Size, TextureAddressMode};
use crate::render::{DrawCall, Filter, Sampled, Texels};

/// Half of the 32,768 texels either way that Direct3D 11 makes a sampler address, which leaves room
/// for the filter.
const FARTHEST_PLAIN_TEXEL: f32 = 16_384.0;

/// Which parts of `shader.wgsl` a draw needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub(super) struct Variant {
    pub textures: usize,
    pub explicit_lookup: bool,
    inverted: bool,
    alpha_test: bool,
    depth: bool,
    per_sample: bool,
    scissor: bool,
    sample_mask: bool,
    targets: usize,
}

impl Variant {
    pub fn of(draw: &DrawCall, tests_depth: bool, samples: u32, texture_sizes: [Size; 2]) -> Self {
        let is_unusual = |(slot, sampled): (usize, Sampled)| {
            let [across, down] = texture_sizes[slot].map(|side| FARTHEST_PLAIN_TEXEL / side as f32);
            let is_near = |[u, v]: [f32; 2]| u.abs() <= across && v.abs() <= down;
            sampled.lod_bias != 0.0
                || sampled.first_level > 0
                || sampled.min != sampled.mag
                || !draw.vertices.iter().all(|vertex| is_near(vertex.uv[slot]))
        };
        let sample_mask = !draw.raster.sample_mask & every_sample(samples) != 0;
        Self {
            textures: textures(draw).count(),
            explicit_lookup: textures(draw).enumerate().any(is_unusual),
            inverted: matches!(draw.shader.texels, Texels::Inverted(_)),
            alpha_test: draw.shader.alpha_test.is_some(),
            depth: tests_depth,
            per_sample: sample_mask || (tests_depth && samples > 1),
            scissor: samples > 1 && draw.scissor != draw.viewport.rect,
            sample_mask,
            targets: draw.targets.len(),
        }
    }

    pub fn has_parameters(self) -> bool {
        self.explicit_lookup
            || self.alpha_test
            || self.depth
            || self.scissor
            || self.sample_mask
            || self.per_sample
    }

    /// The variant's WGSL.
    pub fn source(self) -> Result<String, minijinja::Error> {
        let context = minijinja::Value::from(minijinja::value::Serde(self));
        minijinja::Environment::new().render_str(include_str!("shader.wgsl"), context)
    }
}

/// The mask of a target's samples.
pub(super) fn every_sample(samples: u32) -> u32 {
    (1 << samples) - 1
}

/// The textures that a draw samples, by slot.
pub(super) fn textures(draw: &DrawCall) -> impl Iterator<Item = Sampled> + use<> {
    draw.shader.texels.textures().into_iter().flatten()
}

/// Rounds depth to the bits of an XNA format, with arithmetic that every GPU repeats exactly.
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(super) struct DepthScale {
    steps: f32,
    step: f32,
}

impl DepthScale {
    pub fn of(format: DepthFormat) -> Self {
        let values: f32 = match format {
            DepthFormat::Depth16 => 65_536.0,
            _ => 16_777_216.0,
        };
        Self {
            steps: values - 1.0,
            step: values.recip(),
        }
    }

    pub fn round(self, depth: f32) -> f32 {
        (unit(depth) * self.steps).round_ties_even() * self.step
    }
}

/// `Parameters` in `shader.wgsl`.
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Parameters {
    alpha_passes: [f32; 3],
    alpha_reference: f32,
    scissor: [f32; 4],
    pub lookups: [Lookup; 2],
    min_depth: f32,
    depth_range: f32,
    depth_bias: f32,
    slope_bias: f32,
    depth_scale: DepthScale,
    sample_mask: u32,
    viewport_size: u32,
}

impl Parameters {
    pub const SIZE: u32 = size_of::<Self>() as u32;

    /// Everything but the lookups.
    pub fn of(draw: &DrawCall, depth_format: DepthFormat) -> Self {
        let Rect {
            x,
            y,
            width,
            height,
        } = draw.scissor;
        let mut parameters = Self {
            scissor: [x, y, x + width, y + height].map(|edge| edge as f32),
            min_depth: unit(draw.viewport.min_depth),
            depth_range: unit(draw.viewport.max_depth) - unit(draw.viewport.min_depth),
            depth_bias: finite(draw.raster.depth_bias),
            slope_bias: finite(draw.raster.slope_bias),
            depth_scale: DepthScale::of(depth_format),
            sample_mask: draw.raster.sample_mask,
            viewport_size: (draw.viewport.rect.height << 16 | draw.viewport.rect.width) as u32,
            ..Self::zeroed()
        };
        if let Some((function, reference)) = draw.shader.alpha_test {
            parameters.alpha_passes = [-1, 0, 1].map(|excess| function.passes(excess, 0).into());
            parameters.alpha_reference = reference.into();
        }
        parameters
    }
}

/// `Lookup` in `shader.wgsl`.
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Lookup {
    size: [f32; 2],
    clamps: [f32; 2],
    lod_bias: f32,
    first_level: f32,
    mixes_levels: f32,
    padding: f32,
}

impl Lookup {
    pub fn of(sampled: &Sampled, size: Size) -> Self {
        let clamps = |mode| f32::from(mode == TextureAddressMode::Clamp);
        Self {
            size: size.map(|edge| edge as f32),
            clamps: sampled.address.map(clamps),
            lod_bias: finite(sampled.lod_bias),
            first_level: sampled.first_level as f32,
            mixes_levels: f32::from(sampled.mip == Filter::Linear),
            padding: 0.0,
        }
    }
}

/// The nearest number that leaves room for arithmetic. WGSL gives NaN and infinity no meaning.
pub(super) fn finite(number: f32) -> f32 {
    if number.is_nan() {
        0.0
    } else {
        number.clamp(-1e30, 1e30)
    }
}

/// The nearest depth that a plane can hold.
fn unit(depth: f32) -> f32 {
    finite(depth).clamp(0.0, 1.0)
}

#[cfg(test)]
mod tests {
    use wgpu::naga;

    use super::*;

    #[test]
    fn every_variant_is_valid_wgsl_and_reads_parameters_only_if_it_says_so() {
        for (textures, flags) in (0..3).flat_map(|count| (0..256).map(move |bits| (count, bits))) {
            let flag = |bit: u32| flags >> bit & 1 == 1;
            let variant = Variant {
                textures,
                explicit_lookup: flag(0) && textures > 0,
                inverted: flag(1),
                alpha_test: flag(2),
                depth: flag(3),
                per_sample: flag(4),
                scissor: flag(5),
                sample_mask: flag(7),
                targets: if flag(6) { 4 } else { 1 },
            };
            let source = variant.source().unwrap();
            let module = naga::front::wgsl::parse_str(&source)
                .unwrap_or_else(|error| panic!("{}", error.emit_to_string(&source)));
            let mut validator =
                naga::valid::Validator::new(Default::default(), naga::valid::Capabilities::all());
            let info = validator.validate(&module).unwrap();

            let mut globals = module.global_variables.iter();
            let is_immediate = |space| space == naga::AddressSpace::Immediate;
            let (handle, parameters) = globals.find(|(_, it)| is_immediate(it.space)).unwrap();
            let size = module.types[parameters.ty].inner.size(module.to_ctx());
            assert_eq!(size, Parameters::SIZE);
            let is_read = !info.get_entry_point(1)[handle].is_empty();
            assert_eq!(is_read, variant.has_parameters(), "{variant:?}");
        }
    }
}
