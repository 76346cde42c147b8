//! How a vertex lies in a buffer's memory.

use half::f16;

arguments! {
    /// One part of a vertex.
    #[derive(Copy)]
    pub struct VertexElement {
        /// What it means.
        pub usage: VertexElementUsage,
        /// Which of several with that usage it is.
        #[serde(default)]
        pub index: u8,
        /// How its numbers are stored.
        pub format: VertexElementFormat,
        /// Its first byte; by default, just after the element before. Backends always receive it.
        pub offset: Option<u32>,
    }
}

named_enums! {
    /// The vertex types that XNA ships.
    VertexType {
        VertexPositionColor, VertexPositionTexture, VertexPositionColorTexture, VertexPositionNormalTexture,
    }

    /// What an element means. No effect here reads a normal.
    #[non_exhaustive]
    VertexElementUsage { Position, Color, TextureCoordinate, Normal }

    /// How an element's numbers are stored.
    VertexElementFormat {
        Single, Vector2, Vector3, Vector4, Color, Byte4, Short2, Short4,
        NormalizedShort2, NormalizedShort4, HalfVector2, HalfVector4,
    }
}

impl VertexType {
    /// Its elements, which follow one another without gaps.
    pub(crate) fn elements(self) -> Vec<VertexElement> {
        use {VertexElementFormat as Format, VertexElementUsage as Usage};
        let position = (Usage::Position, Format::Vector3);
        let color = (Usage::Color, Format::Color);
        let uv = (Usage::TextureCoordinate, Format::Vector2);
        let parts: &[_] = match self {
            Self::VertexPositionColor => &[position, color],
            Self::VertexPositionTexture => &[position, uv],
            Self::VertexPositionColorTexture => &[position, color, uv],
            Self::VertexPositionNormalTexture => &[position, (Usage::Normal, Format::Vector3), uv],
        };
        let element = |&(usage, format)| VertexElement {
            usage,
            index: 0,
            format,
            offset: None,
        };
        parts.iter().map(element).collect()
    }
}

/// How one number of an element is stored.
#[derive(Clone, Copy)]
enum Number {
    Float,
    Half,
    /// A byte, of which this many make 1.
    Byte(f32),
    /// A signed short, likewise.
    Short(f32),
}

impl Number {
    fn size(self) -> usize {
        match self {
            Self::Float => 4,
            Self::Half | Self::Short(_) => 2,
            Self::Byte(_) => 1,
        }
    }
}

impl VertexElementFormat {
    fn numbers(self) -> (usize, Number) {
        match self {
            Self::Single => (1, Number::Float),
            Self::Vector2 => (2, Number::Float),
            Self::Vector3 => (3, Number::Float),
            Self::Vector4 => (4, Number::Float),
            Self::Color => (4, Number::Byte(255.0)),
            Self::Byte4 => (4, Number::Byte(1.0)),
            Self::Short2 => (2, Number::Short(1.0)),
            Self::Short4 => (4, Number::Short(1.0)),
            Self::NormalizedShort2 => (2, Number::Short(32_767.0)),
            Self::NormalizedShort4 => (4, Number::Short(32_767.0)),
            Self::HalfVector2 => (2, Number::Half),
            Self::HalfVector4 => (4, Number::Half),
        }
    }

    /// Its size in bytes.
    pub(crate) fn size(self) -> u32 {
        let (count, number) = self.numbers();
        (count * number.size()) as u32
    }

    /// The bytes that come nearest to as many of these numbers as it holds.
    pub(crate) fn pack(self, values: [f32; 4]) -> Vec<u8> {
        let (count, number) = self.numbers();
        let pack = |value: &f32| match number {
            Number::Float => value.to_le_bytes().to_vec(),
            Number::Half => f16::from_f32(*value).to_le_bytes().to_vec(),
            Number::Byte(one) => vec![(value * one).round() as u8],
            Number::Short(one) => ((value * one).round() as i16).to_le_bytes().to_vec(),
        };
        values[..count].iter().flat_map(pack).collect()
    }

    /// What a shader reads from the start of `memory`. The numbers that the format lacks are 0, 0 and 1.
    pub(crate) fn unpack(self, memory: &[u8]) -> Option<[f32; 4]> {
        let (count, number) = self.numbers();
        let mut values = [0.0, 0.0, 0.0, 1.0];
        for (index, value) in values[..count].iter_mut().enumerate() {
            let bytes = memory.get(index * number.size()..)?;
            *value = match number {
                Number::Float => f32::from_le_bytes(*bytes.first_chunk()?),
                Number::Half => f16::from_le_bytes(*bytes.first_chunk()?).to_f32(),
                Number::Byte(one) => f32::from(*bytes.first()?) / one,
                Number::Short(one) => f32::from(i16::from_le_bytes(*bytes.first_chunk()?)) / one,
            };
        }
        Some(values)
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::VertexElementFormat::{self, *};
    use crate::api::Bytes;

    // A scene's vertices are packed and unpacked by this same file, so a mistake could cancel out.
    #[rstest]
    #[case(Single, "0000803f", [1.0, 0.0, 0.0, 1.0])]
    #[case(Vector3, "0000803f 000000c0 0000003f", [1.0, -2.0, 0.5, 1.0])]
    #[case(Color, "ff003300", [1.0, 0.0, 0.2, 0.0])]
    #[case(Byte4, "010203ff", [1.0, 2.0, 3.0, 255.0])]
    #[case(Short2, "feff 0001", [-2.0, 256.0, 0.0, 1.0])]
    #[case(NormalizedShort4, "ff7f 0180 0000 0000", [1.0, -1.0, 0.0, 0.0])]
    #[case(HalfVector2, "003c 00c0", [1.0, -2.0, 0.0, 1.0])]
    fn memory_is_as_direct3d_lays_it_out(
        #[case] format: VertexElementFormat,
        #[case] hex: Bytes,
        #[case] values: [f32; 4],
    ) {
        assert_eq!(format.unpack(&hex), Some(values));
        assert_eq!(format.pack(values), *hex);
        assert_eq!(format.unpack(&hex[1..]), None);
    }
}
