//! Calls that write and read texels.

use std::ops::Range;
use std::rc::Rc;

use super::objects::{Object, Objects};
use crate::api::{Bytes, ErrorKind, Name, Nullable, Reply, SetData, Transfer};
use crate::reference::error::{Result, non_null, require};
use crate::reference::texture::Texture;

impl Objects {
    pub fn set_data(&self, data: &SetData) -> Result {
        let texture = self.live_texture(&data.texture)?;
        self.require_writable(texture)?;
        texture.write(data.level, None, data.image.rgba())
    }

    pub fn write_data(&self, transfer: &Transfer) -> Result {
        let (texture, array) = self.texture_and_array(transfer)?;
        self.require_writable(texture)?;
        let (level, part) = level_and_part(transfer, texture, array)?;
        texture.write(level, transfer.rect.given().copied(), &array[part])
    }

    pub fn read_data(&self, transfer: &Transfer) -> Result<Reply> {
        let (texture, array) = self.texture_and_array(transfer)?;
        self.require_unbound(texture)?;
        read(transfer, texture, array)
    }

    pub fn read_back_buffer(&self, transfer: &Transfer) -> Result<Reply> {
        let device = self.device(&transfer.texture)?.borrow();
        device.require_no_target()?;
        read(transfer, &device.own_surface, non_empty(&transfer.data)?)
    }

    pub fn read_pixels(&self, name: &Name, level: u32) -> Result<Reply> {
        let image = match self.by_name.get(name) {
            Some(Object::Device(device)) => device.borrow().read_own_surface()?,
            _ => {
                let texture = self.texture(name)?;
                self.require_unbound(texture)?;
                texture.image(level)?
            }
        };
        Ok(Reply::Pixels(image.into()))
    }

    fn live_texture(&self, name: &Name) -> Result<&Rc<Texture>> {
        let texture = self.texture(name)?;
        texture.resource.require_alive()?;
        Ok(texture)
    }

    fn texture_and_array<'a>(
        &'a self,
        transfer: &'a Transfer,
    ) -> Result<(&'a Rc<Texture>, &'a [u8])> {
        let texture = self.live_texture(&transfer.texture)?;
        Ok((texture, non_empty(&transfer.data)?))
    }

    fn require_writable(&self, texture: &Rc<Texture>) -> Result {
        self.require_unbound(texture)?;
        require(
            !self.devices().any(|device| device.borrow().holds(texture)),
            ErrorKind::InvalidOperation,
            "the texture is in one of the device's slots",
        )
    }
}

fn read(transfer: &Transfer, texture: &Texture, array: &[u8]) -> Result<Reply> {
    let (level, part) = level_and_part(transfer, texture, array)?;
    let mut array = array.to_vec();
    texture.read(level, transfer.rect.given().copied(), &mut array[part])?;
    Ok(Reply::value(Bytes::from(array)))
}

/// The mip level, and the bytes of the array that take part.
fn level_and_part(
    transfer: &Transfer,
    texture: &Texture,
    array: &[u8],
) -> Result<(u32, Range<usize>)> {
    let level = transfer.level.unwrap_or(0) as u32;
    texture.level_size(level)?;
    let element = transfer.element.max(1);
    let part = part_of_array(array, element, transfer.start, transfer.count)?;
    let format = texture.shape.format;
    let texel = if format.is_compressed() {
        1
    } else {
        format.block().1
    };
    require(
        texel.is_multiple_of(element),
        ErrorKind::Argument,
        "a texel is not a whole number of elements",
    )?;
    Ok((level, part))
}

/// XNA takes an empty array for null.
pub fn non_empty(data: &Nullable<Bytes>) -> Result<&[u8]> {
    non_null(data.0.as_deref().filter(|array| !array.is_empty()), "data")
}

/// The bytes of `count` elements from `start`, or of all.
pub fn part_of_array(
    array: &[u8],
    element: u32,
    start: Option<i32>,
    count: Option<i32>,
) -> Result<Range<usize>> {
    let element = i64::from(element);
    let length = array.len() as i64 / element;
    let start = start.map_or(0, i64::from);
    let count = count.map_or(length, i64::from);
    require(
        start >= 0 && count > 0 && start + count <= length,
        ErrorKind::ArgumentOutOfRange,
        "the elements are not inside the array",
    )?;
    Ok((start * element) as usize..((start + count) * element) as usize)
}
