//! The files that a scene reads beside its own.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::error::Error;
use std::io::{self, Cursor};
use std::path::PathBuf;
use std::sync::Arc;

use image::codecs::png::PngDecoder;
use image::{DynamicImage, ImageDecoder, ImageReader};

use crate::api::{Bytes, Image, Size};
use crate::scene::diagnostic::Flaw;
use crate::scene::source::{Location, Source};

/// Decoded images are kept for a scene's later cases up to this many bytes.
const KEPT_BYTES: usize = 64 << 20;

/// What decides the calls and expectations of a scene's cases.
#[derive(Debug, Default)]
pub struct Inputs {
    /// Of the scene's text, its images and masks, and its `_suite.toml` with the images of that.
    pub digest: u32,
    /// The images and masks on disk that each of those two files names.
    pub images: Vec<Arc<[PathBuf]>>,
}

impl Inputs {
    pub(super) fn new(source: &Source, pngs: Pngs, suite: &Self) -> Self {
        let mut digest = crc32fast::Hasher::new_with_initial(suite.digest);
        digest.update(source.text().as_bytes());
        let mut images = Vec::new();
        for ((path, _), checksum) in pngs.checksums.take() {
            digest.update(&checksum.to_le_bytes());
            if let Location::Disk(path) = source.location.sibling(&path) {
                images.push(path);
            }
        }
        Self {
            digest: digest.finalize(),
            images: suite
                .images
                .iter()
                .cloned()
                .chain([images.into()])
                .collect(),
        }
    }
}

/// A scene's PNG files, by the path that it writes.
#[derive(Default)]
pub struct Pngs {
    /// Each with the length of its file.
    kept: RefCell<BTreeMap<String, (Arc<Image>, usize)>>,
    kept_bytes: Cell<usize>,
    checksums: RefCell<BTreeMap<(String, Use), u32>>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Use {
    Pixels,
    File,
}

impl Pngs {
    /// The file at `path` from `source`, whatever it holds, and its size if it is a PNG.
    pub fn undecoded(&self, source: &Source, path: &str) -> io::Result<(Bytes, Option<Size>)> {
        let file = source.location.sibling(path).read()?;
        let size = image::guess_format(&file)
            .and_then(|format| {
                ImageReader::with_format(Cursor::new(&file), format).into_dimensions()
            })
            .map(Size::from);
        // Backwards, so that a PNG's own checksums do not cancel out.
        let checksum = crc32fast::hash(&Vec::from_iter(file.iter().rev().copied()));
        self.checksums
            .borrow_mut()
            .insert((path.into(), Use::File), checksum);
        Ok((file[..].into(), size.ok()))
    }

    /// The image at `path` from `source`. `admit` sees its size and its file's before it is decoded.
    pub fn get(
        &self,
        source: &Source,
        path: &str,
        admit: impl FnOnce(Size, usize) -> Result<(), Flaw>,
    ) -> Result<Arc<Image>, Box<dyn Error>> {
        let mut kept = self.kept.borrow_mut();
        if let Some((image, length)) = kept.get(path) {
            admit(image.size(), *length)?;
            return Ok(Arc::clone(image));
        }
        let file = source.location.sibling(path).read()?;
        let decoder = PngDecoder::new(Cursor::new(&file))?;
        let size = decoder.dimensions().into();
        admit(size, file.len())?;
        let rgba = DynamicImage::from_decoder(decoder)?.into_rgba8();
        let image = Arc::new(Image::from_rgba(size, &rgba)?);

        // The file's own checksums would cancel out of a CRC of the whole file.
        let mut checksum = crc32fast::Hasher::new_with_initial(size[0]);
        checksum.update(image.rgba());
        self.checksums
            .borrow_mut()
            .insert((path.into(), Use::Pixels), checksum.finalize());
        if self.kept_bytes.get() > KEPT_BYTES {
            kept.clear();
            self.kept_bytes.set(0);
        }
        self.kept_bytes.update(|bytes| bytes + rgba.len());
        kept.insert(path.into(), (Arc::clone(&image), file.len()));
        Ok(image)
    }
}
