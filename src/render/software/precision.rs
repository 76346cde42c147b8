//! The choices that correct hardware may make differently.

/// What correct hardware may vary. A scene that is right holds under every value.
///
/// Numbers outside their range are clamped to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Precision {
    /// Vertices snap to this many bits of a pixel, from 4 to 8.
    pub subpixel_bits: u32,
    /// Which edges own a sample that lies exactly on them.
    pub edge_ties: EdgeTies,
    /// Which texel a point sample on the border between two takes.
    pub texel_ties: TexelTies,
    /// Which way the level of detail errs.
    pub level_ties: LevelTies,
    /// Bilinear weights snap to the nearest value with this many bits, from 4 to 8.
    pub filter_bits: u32,
    /// How mixed texels become bytes.
    pub filter_rounding: Rounding,
    /// How vertex colours, tints, blends and the average of samples become bytes.
    pub blend_rounding: Rounding,
    /// Bits of stored depth, from 16 to 24. `Depth16` never has more than 16.
    pub depth_bits: u32,
    /// Whether the pattern of four samples is mirrored top to bottom, as OpenGL often has it.
    pub mirrored_samples: bool,
    /// Whether triangles are cut at the viewport, so that the new corners snap and tilt their edges.
    pub clips_at_viewport: bool,
}

impl Default for Precision {
    fn default() -> Self {
        Self {
            subpixel_bits: 8,
            edge_ties: EdgeTies::TopLeft,
            texel_ties: TexelTies::Up,
            level_ties: LevelTies::Exact,
            filter_bits: 8,
            filter_rounding: Rounding::Nearest,
            blend_rounding: Rounding::Nearest,
            depth_bits: 24,
            mirrored_samples: false,
            clips_at_viewport: false,
        }
    }
}

impl Precision {
    pub(super) fn clamped(self) -> Self {
        Self {
            subpixel_bits: self.subpixel_bits.clamp(4, 8),
            filter_bits: self.filter_bits.clamp(4, 8),
            depth_bits: self.depth_bits.clamp(16, 24),
            ..self
        }
    }
}

/// The fill rule: which horizontal edges, and which of the others, own the samples on them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum EdgeTies {
    /// Direct3D's rule.
    TopLeft,
    /// Mirrored across.
    TopRight,
    /// Mirrored down, as OpenGL often is.
    BottomLeft,
    /// Mirrored both ways.
    BottomRight,
}

impl EdgeTies {
    /// Whether the low edge, rather than the high one, owns its samples in x and in y.
    pub(super) fn low_edge_owns(self) -> [bool; 2] {
        match self {
            Self::TopLeft => [true, true],
            Self::TopRight => [false, true],
            Self::BottomLeft => [true, false],
            Self::BottomRight => [false, false],
        }
    }
}

/// Where a point sample within about 1/256 texel of a border goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TexelTies {
    /// To the texel with the higher index.
    Up,
    /// To the texel with the lower index.
    Down,
    /// To the lower index in u, and the higher in v.
    DownInU,
    /// To the higher index in u, and the lower in v.
    DownInV,
    /// To the lower index at some borders only: those whose number, modulo 32, is a bit of these
    /// masks for u and v. Borders are numbered before the address mode applies.
    DownAt([u32; 2]),
}

/// A nudge of 1/8 to the level of detail, since GPUs approximate the logarithm and weigh levels coarsely.
///
/// It decides a choice between two levels, or between the min and mag filters, and shifts a mix
/// of two levels. A whole level of detail still shows one level alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LevelTies {
    /// No nudge.
    Exact,
    /// Towards smaller levels and the min filter.
    Up,
    /// Towards larger levels and the mag filter.
    Down,
}

/// How a result between two bytes is stored. One that is exactly a byte is always kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rounding {
    /// As the nearer byte, and the higher when halfway.
    Nearest,
    /// As the lower byte.
    Down,
    /// As the higher byte.
    Up,
}

impl Rounding {
    /// What to add before a truncating division.
    pub(super) fn bias(self, divisor: u32) -> u32 {
        match self {
            Self::Nearest => divisor / 2,
            Self::Down => 0,
            Self::Up => divisor - 1,
        }
    }

    /// What to add to a float before it is truncated. Within a 64th of a whole number counts as that
    /// number, which absorbs float error.
    pub(super) fn float_bias(self) -> f32 {
        self.bias(64).max(1) as f32 / 64.0
    }

    pub(super) fn divide(self, dividend: u32, divisor: u32) -> u32 {
        (dividend + self.bias(divisor)) / divisor
    }
}
