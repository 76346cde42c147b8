//! Surface formats and picture files.

use crate::api::{Call, Object, SurfaceFormat};
use crate::audit::faults::Fault;
use crate::audit::faults::seeding::Seed::{Calls, PixelsOnly};

pub const FAULTS: &[Fault] = &[
    Fault {
        id: "format-packed-alpha-low",
        summary: "Bgra5551 and Bgra4444 texels are decoded with alpha in the low bits.",
        source: "MonoGame #5237",
        link: "https://github.com/MonoGame/MonoGame/issues/5237",
        contract: "format.channels",
        seed: PixelsOnly(&Calls(|call, _| {
            if let Call::Create(create) = call
                && let Object::RawTexture(texture) = &mut create.object
            {
                let alpha_bits = match texture.format {
                    SurfaceFormat::Bgra5551 => 1,
                    SurfaceFormat::Bgra4444 => 4,
                    _ => return,
                };
                let misread = |texel: &[u8; 2]| {
                    u16::from_le_bytes(*texel)
                        .rotate_right(alpha_bits)
                        .to_le_bytes()
                };
                for level in &mut texture.levels {
                    *level = Vec::from_iter(level.as_chunks().0.iter().flat_map(misread)).into();
                }
            }
        })),
    },
    Fault {
        id: "stream-growth-corrupts",
        summary: "A decoder's buffer is corrupted when it grows, so a PNG of several chunks and over 4 KB does not load.",
        source: "FNA3D 9f50437",
        link: "https://github.com/FNA-XNA/FNA3D/commit/9f5043748271a4352f224fdfa1e3c02c69e4d0a3",
        contract: "stream.pixels",
        seed: Calls(|call, _| {
            if let Call::Create(create) = call
                && let Object::Stream(stream) = &mut create.object
                && stream.file.len() > 4096
                && stream.file.windows(4).filter(|tag| tag == b"IDAT").count() > 1
            {
                stream.file = stream.file[..4096].into();
            }
        }),
    },
];
