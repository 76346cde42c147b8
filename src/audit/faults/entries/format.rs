//! Surface formats and picture files.

use crate::api::{Call, Color, Image, Object, Reply, SetData, SurfaceFormat};
use crate::audit::faults::Fault;
use crate::audit::faults::seeding::Seed::{Around, Calls, Drawings, PixelsOnly};
use crate::audit::faults::seeding::{Answer, Rig};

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
    Fault {
        id: "stream-saved-reads-given-height",
        summary: "Saving reads as many rows as the new height, so a smaller picture loses its lower part.",
        source: "FNA 6b322298, f390628e",
        link: "https://github.com/FNA-XNA/FNA/commit/6b3222985711111adb21a5f29074564cf263e529",
        contract: "stream.saved",
        seed: Around(save_too_few_rows),
    },
    Fault {
        id: "format-multisampled-as-color",
        summary: "A multisampled target's samples are always Color, so one in another format cannot be resolved and stays empty.",
        source: "KNI PR 2063",
        link: "https://github.com/kniEngine/kni/commit/a48b89b540ed9501396855f37ed6cb68bbf5017c",
        contract: "format.target",
        seed: Drawings(|drawing, rig| {
            let bound = rig.bound(&drawing.device);
            if let Some(Object::Target(target)) = rig.notes.objects.get(&bound)
                && target.samples > 1
                && target.format != SurfaceFormat::Color
            {
                drawing.lose();
            }
        }),
    },
];

/// The rows that were not read are white here, and whatever the memory held there.
fn save_too_few_rows(call: &Call, rig: &mut Rig) -> Answer {
    if let Call::Create(create) = call
        && let Object::Saved(saved) = &create.object
        && let Reply::Pixels(whole) = rig.forward(&Call::ReadPixels(saved.texture.clone()))?
        && saved.size[1] < whole.size()[1]
    {
        let mut part = Image::clone(&whole);
        part.pixels_mut()[(saved.size[1] * whole.size()[0]) as usize..].fill(Color::WHITE);
        let write = |image| {
            Call::SetData(SetData {
                texture: saved.texture.clone(),
                level: 0,
                image,
            })
        };
        rig.forward(&write(part.into()))?;
        // A read hands the write to the renderer.
        rig.forward(&Call::ReadPixels(saved.texture.clone()))?;
        let reply = rig.forward(call)?;
        rig.forward(&write(whole))?;
        return Ok(reply);
    }
    rig.forward(call)
}
