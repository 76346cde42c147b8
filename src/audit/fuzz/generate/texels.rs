//! Random textures in other formats, and `SetData` and `GetData` on parts of textures.

use image::codecs::png::PngEncoder;
use image::{ColorType, ImageEncoder};
use serde_json::{Value, json};

use super::{Generator, TARGET_SIZE, Theme};
use crate::api::{Bytes, Feature, Named, Size, SurfaceFormat, mip_count, mip_size};

/// The size of the texture `packed`. It is whole blocks, and a power of two for Reach's sake.
const PACKED_SIZE: Size = [8, 4];

impl Generator<'_> {
    /// Any format that the backend and the profile have.
    pub(super) fn any_format(&mut self) -> SurfaceFormat {
        let is_possible = |format: &SurfaceFormat| match *format {
            format if format.is_compressed() => self.scope.has(Feature::CompressedFormats),
            format if self.has(Theme::Reach) => format <= SurfaceFormat::NormalizedByte4,
            format => !format.is_float() || self.scope.has(Feature::FloatFormats),
        };
        let formats: Vec<_> = SurfaceFormat::ALL
            .iter()
            .copied()
            .filter(is_possible)
            .collect();
        self.pick(&formats)
    }

    pub(super) fn packed_texture(&mut self) -> Value {
        let levels = (0..self.packed_levels()).map(|level| mip_size(PACKED_SIZE, level));
        let levels: Vec<_> = levels
            .map(|size| json!({ "bytes": self.texels(self.format, size) }))
            .collect();
        let mut texture =
            json!({ "format": self.format, "size": PACKED_SIZE, "bytes": levels[0]["bytes"] });
        if levels.len() > 1 {
            texture["mips"] = json!(levels[1..]);
        }
        texture
    }

    fn packed_levels(&self) -> u32 {
        if self.has(Theme::Mips) {
            mip_count(PACKED_SIZE)
        } else {
            1
        }
    }

    /// A PNG file of some colour type, for `FromStream`.
    pub(super) fn streamed_texture(&mut self) -> Value {
        let kind = self.pick(&[
            ColorType::Rgba8,
            ColorType::Rgb8,
            ColorType::La8,
            ColorType::L8,
        ]);
        let size @ [width, height] = self.pick(&[[4, 2], [1, 2], [2, 4]]);
        let channels = 0..width * height * u32::from(kind.channel_count());
        let pixels: Vec<u8> = channels.map(|_| self.pick(&[0, 96, 200, 255])).collect();
        let mut file = Vec::new();
        // Writing to memory does not fail.
        _ = PngEncoder::new(&mut file).write_image(&pixels, width, height, kind.into());
        json!({ "stream_bytes": Bytes::from(file), "size": size })
    }

    /// The memory of a rectangle, with no value that drivers may read in different ways.
    pub(super) fn texels(&mut self, format: SurfaceFormat, size: Size) -> Bytes {
        use SurfaceFormat::*;
        const FLOATS: [f32; 7] = [0.0, 0.25, 0.5, 1.0, 1.0, 2.0, -0.5];
        let mut bytes = Vec::new();
        while (bytes.len() as u64) < format.byte_count(size) {
            match format {
                Single | Vector2 | Vector4 => bytes.extend(self.pick(&FLOATS).to_le_bytes()),
                _ if format.is_float() => {
                    bytes.extend(half::f16::from_f32(self.pick(&FLOATS)).to_le_bytes());
                }
                Dxt1 | Dxt3 | Dxt5 => self.block(format, &mut bytes),
                // -128 and -127 are the same signed value, so one may come back as the other.
                _ => bytes.push(self.pick(&[0, 0x1f, 0x60, 0x7f, 0xc8, 0xff])),
            }
        }
        bytes.into()
    }

    /// A block whose texels all take an end value, since hardware rounds those between in several ways.
    fn block(&mut self, format: SurfaceFormat, bytes: &mut Vec<u8>) {
        const LOW_BIT_OF_THREE: u64 = 0x2492_4924_9249 << 16;
        match format {
            SurfaceFormat::Dxt3 => bytes.extend(self.random.u64(..).to_le_bytes()),
            SurfaceFormat::Dxt5 => {
                bytes.extend((self.random.u64(..) & (LOW_BIT_OF_THREE | 0xffff)).to_le_bytes());
            }
            _ => {}
        }
        bytes.extend((self.random.u64(..) & 0x5555_5555_ffff_ffff).to_le_bytes());
    }

    /// A few writes and reads, which often have a texture, a level or a rectangle in common.
    pub(super) fn transfers(&mut self) {
        let mut textures = vec![("tile", SurfaceFormat::Color, [4, 2], 1)];
        if self.has(Theme::Mips) {
            textures.push(("levels", SurfaceFormat::Color, [4, 4], 3));
        }
        if self.has(Theme::Formats) {
            textures.push(("packed", self.format, PACKED_SIZE, self.packed_levels()));
        }
        // Only a target that is cleared and not drawn on has bytes that are exact.
        if self.has(Theme::Targets) && !self.is_on_target {
            self.push(json!({ "set": { "render_targets": ["sheet"] } }));
            self.clear_all();
            self.bind(false);
            let levels = if self.has_target_mips() { 2 } else { 1 };
            textures.push((
                "sheet",
                SurfaceFormat::Color,
                TARGET_SIZE.map(|edge| edge as u32),
                levels,
            ));
        }
        self.push(json!({ "set": { "texture": null } }));
        for _ in 0..self.random.u8(1..=5) {
            let (texture, format, size, levels) = self.pick(&textures);
            let level = self.random.u32(..levels.min(2));
            let size = mip_size(size, level);
            if !self.one_in(4) {
                self.transfer("set_data", texture, format, level, size);
            }
            self.transfer("get_data", texture, format, level, size);
        }
    }

    fn transfer(
        &mut self,
        call: &str,
        texture: &str,
        format: SurfaceFormat,
        level: u32,
        mut size: Size,
    ) {
        let (edge, texel) = format.block();
        let mut step = json!({ "texture": texture });
        if level > 0 {
            step["level"] = json!(level);
        }
        if size.iter().all(|side| *side >= edge) && !self.one_in(4) {
            let [[x, width], [y, height]] = size.map(|side| {
                let start = self.random.u32(..(side / edge).min(2));
                [start, self.random.u32(1..=side / edge - start)].map(|blocks| blocks * edge)
            });
            (step["rect"], size) = (json!([x, y, width, height]), [width, height]);
        }
        let element = if edge > 1 || self.one_in(3) { 1 } else { texel };
        let count = format.byte_count(size) as u32 / element;
        let [start, spare] = [(); 2].map(|()| self.pick(&[0, 0, 1, 4]));
        step["element"] = json!(element);
        if start + spare > 0 {
            step["start"] = json!(start);
            step["count"] = json!(count + u32::from(spare > 0 && self.wants(Theme::Misuse, 3)));
        }
        if call == "set_data" {
            let padding = |elements: u32| vec![0x11; (elements * element) as usize];
            let array = [
                padding(start),
                self.texels(format, size).to_vec(),
                padding(spare),
            ];
            step["bytes"] = json!(Bytes::from(array.concat()));
        } else {
            step["length"] = json!(start + count + spare);
        }
        self.push(json!({ call: step }));
    }
}
