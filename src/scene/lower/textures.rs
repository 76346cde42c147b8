//! The ways to declare a texture: from pictures, from bytes, from a stream, and by saving another.

use super::pictures::{Painter, PictureSource};
use crate::api::{
    Bytes, Name, Object, RawTextureSpec, SavedSpec, Size, StreamSpec, SurfaceFormat, TextureSpec,
    mip_count, mip_size,
};
use crate::scene::diagnostic::Flaw;
use crate::scene::syntax::{Node, PictureKeys, TextureKeys};

/// What the loader knows of an object that has texels.
#[derive(Clone, Copy, Debug)]
pub struct Surface {
    pub size: Size,
    pub format: SurfaceFormat,
    pub levels: u32,
}

impl Surface {
    pub fn new(size: Size, format: SurfaceFormat, mipmap: bool) -> Self {
        let levels = if mipmap { mip_count(size) } else { 1 };
        Self {
            size,
            format,
            levels,
        }
    }

    pub fn plain(size: Size) -> Self {
        Self::new(size, SurfaceFormat::Color, false)
    }

    pub fn level_size(self, name: &Name, level: i64) -> Result<Size, Flaw> {
        match u32::try_from(level) {
            Ok(level) if level < self.levels => Ok(mip_size(self.size, level)),
            _ => Err(Flaw::new(format!("`{name}` has no such level"))),
        }
    }
}

impl PictureKeys {
    pub fn source(&self) -> PictureSource<'_> {
        // Two colours, or bytes, make no picture, and are reported as such.
        let source = PictureSource {
            solid: self.fill.xor(self.color),
            art: self.art.as_deref(),
            image: self.image.as_deref(),
        };
        if self.bytes.is_some() {
            PictureSource::default()
        } else {
            source
        }
    }
}

/// The texture, and its surface unless that is left to the backend's decoder.
pub fn read_texture(node: Node, painter: &Painter) -> Result<(Object, Option<Surface>), Flaw> {
    let keys: TextureKeys = node.parse()?;
    let source = PictureSource {
        solid: keys.fill,
        art: keys.art.as_deref(),
        image: keys.image.as_deref(),
    };
    let format = keys.format.unwrap_or_default();
    let has_texels = source.is_given() || keys.bytes.is_some() || keys.mips.is_some();
    let is_alone = !has_texels && keys.format.is_none() && !keys.mipmap;
    let is_streamed = keys.stream.is_some() || keys.stream_bytes.is_some();
    if keys.saved.is_some() || keys.jpeg {
        let (Some(texture), Some(size), false, true) =
            (keys.saved, keys.size, is_streamed, is_alone)
        else {
            return Err(node.flaw("`saved` needs a `size`, and goes only with that and `jpeg`"));
        };
        (painter.reserve(size, 1)).map_err(|flaw| flaw.or_at(node.at("size").span()))?;
        let saved = SavedSpec {
            texture,
            jpeg: keys.jpeg,
            size,
        };
        return Ok((Object::Saved(saved), Some(Surface::plain(size))));
    }
    if is_streamed {
        if !is_alone {
            return Err(node.flaw("`stream` goes only with `device` and `size`"));
        }
        let (file, size) = match (&keys.stream, keys.stream_bytes, keys.size) {
            (Some(path), None, size) => painter.stream(path, size, node.at("stream"))?,
            (None, Some(file), Some(size)) => {
                (painter.reserve(size, 1)).map_err(|flaw| flaw.or_at(node.at("size").span()))?;
                (file, Some(size))
            }
            _ => return Err(node.flaw("`stream_bytes` needs a `size`, and no `stream`")),
        };
        let device = keys.device;
        return Ok((
            Object::Stream(StreamSpec { device, file }),
            size.map(Surface::plain),
        ));
    }
    if !source.is_given() && (keys.format.is_some() || keys.bytes.is_some()) {
        return raw_texture(&keys, node, painter);
    }
    if source.is_given() && (keys.bytes.is_some() || format != SurfaceFormat::Color) {
        return Err(
            node.flaw("a picture is in the `Color` format; write other texels as `bytes` alone")
        );
    }
    let mut levels = vec![painter.level(node, source, keys.size)?];
    let size = levels[0].size();
    for (mip, item, size) in mips(&keys, node, size)? {
        levels.push(painter.level(item, mip.source(), Some(size))?);
    }
    let mipmap = keys.mips.is_some();
    let texture = TextureSpec {
        device: keys.device.clone(),
        mipmap,
        levels,
    };
    Ok((
        Object::Texture(texture),
        Some(Surface::new(size, format, mipmap)),
    ))
}

fn raw_texture(
    keys: &TextureKeys,
    node: Node,
    painter: &Painter,
) -> Result<(Object, Option<Surface>), Flaw> {
    let format = keys.format.unwrap_or_default();
    let size = keys
        .size
        .ok_or_else(|| node.flaw("`format` and `bytes` need a `size`"))?;
    let surface = Surface::new(size, format, keys.mipmap || keys.mips.is_some());
    (painter.reserve_surface(surface, 1)).map_err(|flaw| flaw.or_at(node.at("size").span()))?;
    let level = |bytes: Option<&Bytes>, node: Node, size @ [width, height]: Size| {
        let bytes = bytes
            .ok_or_else(|| node.flaw("every level of this texture needs `bytes`, and only that"))?;
        match (bytes.len() as u64, format.byte_count(size)) {
            (found, wanted) if found == wanted => Ok(bytes.clone()),
            (found, wanted) => Err(node.at("bytes").flaw(format!(
                "{width}x{height} texels of {format} take {wanted} bytes, not {found}"
            ))),
        }
    };
    let mut levels = Vec::new();
    if keys.bytes.is_some() || keys.mips.is_some() {
        levels.push(level(keys.bytes.as_ref(), node, size)?);
        for (mip, item, size) in mips(keys, node, size)? {
            let is_alone =
                mip.fill.or(mip.color).is_none() && mip.art.is_none() && mip.image.is_none();
            levels.push(level(mip.bytes.as_ref().filter(|_| is_alone), item, size)?);
        }
    }
    let texture = RawTextureSpec {
        device: keys.device.clone(),
        size,
        format,
        mipmap: keys.mipmap || keys.mips.is_some(),
        levels,
    };
    Ok((Object::RawTexture(texture), Some(surface)))
}

/// Each level below the first, with its place and size.
fn mips<'k, 'c, 'a>(
    keys: &'k TextureKeys,
    node: Node<'c, 'a>,
    size: Size,
) -> Result<Vec<(&'k PictureKeys, Node<'c, 'a>, Size)>, Flaw> {
    let Some(mips) = &keys.mips else {
        return match keys.mipmap {
            true => Err(node
                .at("mipmap")
                .flaw("a texture with texels gives its other levels as `mips`")),
            false => Ok(Vec::new()),
        };
    };
    let (list, wanted) = (node.at("mips"), mip_count(size) as usize - 1);
    if mips.len() != wanted {
        return Err(list.flaw(format!(
            "this texture has {wanted} levels below the first, not {}",
            mips.len()
        )));
    }
    let levels = mips.iter().zip(list.items()?).zip(1..);
    levels
        .map(|((mip, item), level)| Ok((mip, item?, mip_size(size, level))))
        .collect()
}
