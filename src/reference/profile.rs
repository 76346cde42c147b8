//! What the Reach and HiDef profiles allow.

use super::error::{Result, require};
use crate::api::{
    Blend, BlendFunction, BlendState, ErrorKind, GraphicsProfile, OrRaw, SamplerState, Size,
    SurfaceFormat, TextureAddressMode, TextureFilter,
};

const WIDEST_ASPECT: u32 = 2048;

/// The limits of one profile.
pub struct Limits {
    pub vertex_samplers: usize,
    longest_edge: u32,
    most_targets: usize,
    most_primitives: usize,
    /// Reach lacks 32-bit indices, separate alpha and full use of non-power-of-two textures.
    is_reach: bool,
}

fn supported(holds: bool, message: &str) -> Result {
    require(holds, ErrorKind::NotSupported, message)
}

impl Limits {
    pub fn of(profile: GraphicsProfile) -> Self {
        match profile {
            GraphicsProfile::Reach => Self {
                vertex_samplers: 0,
                longest_edge: 2048,
                most_targets: 1,
                most_primitives: 65_535,
                is_reach: true,
            },
            GraphicsProfile::HiDef => Self {
                vertex_samplers: 4,
                longest_edge: 4096,
                most_targets: 4,
                most_primitives: 1_048_575,
                is_reach: false,
            },
        }
    }

    pub fn check_size(&self, size: Size) -> Result {
        require(
            !size.contains(&0),
            ErrorKind::ArgumentOutOfRange,
            "a surface has no pixels",
        )?;
        let fits = size.iter().all(|edge| *edge <= self.longest_edge);
        supported(fits, "the surface is too large for the profile")
    }

    /// The checks on a new texture or render target.
    pub fn check_texture(&self, size: Size, format: SurfaceFormat, mipmap: bool) -> Result {
        self.check_size(size)?;
        supported(self.has_format(format), "the profile lacks this format")?;
        let [width, height] = size;
        supported(
            width.max(height) <= width.min(height) * WIDEST_ASPECT,
            "one side of the surface is too many times the other",
        )?;
        supported(
            !((mipmap || format.is_compressed()) && self.restricts(size)),
            "Reach needs a power of two for mipmaps and compression",
        )?;
        require(
            size.iter()
                .all(|edge| edge.is_multiple_of(format.block().0)),
            ErrorKind::Argument,
            "a compressed texture's sides are multiples of 4",
        )
    }

    fn has_format(&self, format: SurfaceFormat) -> bool {
        !self.is_reach || format <= SurfaceFormat::NormalizedByte4
    }

    /// The format of a render target that prefers this one.
    pub fn target_format(&self, preferred: SurfaceFormat) -> SurfaceFormat {
        use SurfaceFormat::{Alpha8, Color, NormalizedByte2, NormalizedByte4};
        let is_drawable = !preferred.is_compressed()
            && !matches!(preferred, Alpha8 | NormalizedByte2 | NormalizedByte4);
        if is_drawable && self.has_format(preferred) {
            preferred
        } else {
            Color
        }
    }

    pub fn check_sampling(
        &self,
        size: Size,
        format: SurfaceFormat,
        sampler: SamplerState,
    ) -> Result {
        supported(
            !format.is_float() || sampler.filter == TextureFilter::Point.into(),
            "floats can only be sampled with the Point filter",
        )?;
        let clamps =
            [sampler.address_u, sampler.address_v] == [TextureAddressMode::Clamp.into(); 2];
        supported(
            clamps || !self.restricts(size),
            "Reach needs a power of two to wrap or mirror",
        )
    }

    pub fn check_targets(&self, count: usize) -> Result {
        supported(
            count <= self.most_targets,
            "too many render targets for the profile",
        )
    }

    pub fn check_geometry(&self, primitives: usize, wide_indices: bool) -> Result {
        supported(
            !(wide_indices && self.is_reach),
            "Reach has no 32-bit indices",
        )?;
        supported(
            primitives <= self.most_primitives,
            "too many primitives for the profile",
        )
    }

    pub fn check_blend(&self, state: BlendState) -> Result {
        let color = [state.color_source_blend, state.color_destination_blend];
        let alpha = [state.alpha_source_blend, state.alpha_destination_blend];
        for (function, factors) in [
            (state.color_blend_function, color),
            (state.alpha_blend_function, alpha),
        ] {
            let is_extreme = matches!(
                function,
                OrRaw::Known(BlendFunction::Min | BlendFunction::Max)
            );
            supported(
                !is_extreme || factors == [Blend::One.into(); 2],
                "Min and Max need the factors One and One",
            )?;
        }
        if self.is_reach {
            let alike = state.color_blend_function == state.alpha_blend_function
                && color.map(alpha_of) == alpha.map(alpha_of);
            supported(alike, "Reach cannot blend alpha separately")?;
            let saturates = state.color_destination_blend == Blend::SourceAlphaSaturation.into();
            supported(
                !saturates,
                "Reach cannot weigh the destination by saturation",
            )?;
        }
        Ok(())
    }

    fn restricts(&self, size: Size) -> bool {
        self.is_reach && !size.iter().all(|edge| edge.is_power_of_two())
    }
}

/// Refuses to blend, or to mask channels, into floats.
pub fn check_drawing(format: SurfaceFormat, state: BlendState, write_mask: u8) -> Result {
    let replaces = || is_opaque(state) && write_mask == 0b1111;
    supported(
        !format.is_float() || format == SurfaceFormat::HdrBlendable || replaces(),
        "only HdrBlendable floats can be blended into or masked",
    )
}

/// Whether a fragment replaces what was there.
pub fn is_opaque(state: BlendState) -> bool {
    let factors = [
        state.color_source_blend,
        state.color_destination_blend,
        state.alpha_source_blend,
        state.alpha_destination_blend,
    ];
    let functions = [state.color_blend_function, state.alpha_blend_function];
    factors == [Blend::One, Blend::Zero, Blend::One, Blend::Zero].map(OrRaw::from)
        && functions == [BlendFunction::Add.into(); 2]
}

/// What a factor means for the alpha channel.
fn alpha_of(factor: OrRaw<Blend>) -> Blend {
    match factor.or(Blend::Zero) {
        Blend::SourceColor => Blend::SourceAlpha,
        Blend::InverseSourceColor => Blend::InverseSourceAlpha,
        Blend::DestinationColor => Blend::DestinationAlpha,
        Blend::InverseDestinationColor => Blend::InverseDestinationAlpha,
        other => other,
    }
}
