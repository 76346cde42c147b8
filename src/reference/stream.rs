//! `Texture2D.FromStream`, `SaveAsPng` and `SaveAsJpeg`.

use std::io::Cursor;

use image::{DynamicImage, ImageDecoder, ImageReader};

use super::error::{Result, throw, unsupported};
use super::profile::Limits;
use crate::api::{Color, ErrorKind, SavedSpec, Size};

/// A picture's size and RGBA bytes. They are not premultiplied, but where alpha is 0 they are black.
pub fn decode(file: &[u8], limits: &Limits) -> Result<(Size, Vec<u8>)> {
    let undecodable = |_| throw(ErrorKind::InvalidOperation, "the stream holds no picture");
    let format = image::guess_format(file).map_err(undecodable)?;
    let decoder = ImageReader::with_format(Cursor::new(file), format)
        .into_decoder()
        .map_err(undecodable)?;
    let size = decoder.dimensions().into();
    if limits
        .check_texture(size, Default::default(), false)
        .is_err()
    {
        return Err(unsupported(
            "way to shrink a picture to the profile's limits",
        ));
    }
    let mut picture = DynamicImage::from_decoder(decoder)
        .map_err(undecodable)?
        .into_rgba8();
    for pixel in picture.pixels_mut().filter(|pixel| pixel[3] == 0) {
        pixel.0 = [0; 4];
    }
    Ok((size, picture.into_raw()))
}

/// The RGBA bytes that come back from a saved picture. It is scaled by the nearest texel, and a JPEG
/// loses only its alpha: what another filter or encoder makes of detail is left open.
pub fn saved(texels: &[[f32; 4]], [width, height]: Size, spec: &SavedSpec) -> Vec<u8> {
    let nearest = |at: u32, from: u32, to: u32| ((2 * at + 1) * from / (2 * to)) as usize;
    let pixel = |(x, y)| {
        let row = nearest(y, height, spec.size[1]) * width as usize;
        match Color::nearest(texels[row + nearest(x, width, spec.size[0])]).0 {
            [red, green, blue, _] if spec.jpeg => [red, green, blue, 255],
            [.., 0] => [0; 4],
            rgba => rgba,
        }
    };
    let places = (0..spec.size[1]).flat_map(|y| (0..spec.size[0]).map(move |x| (x, y)));
    places.flat_map(pixel).collect()
}
