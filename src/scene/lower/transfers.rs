//! `set_data` and `get_data`.

use super::arrays::{Part, element_size};
use super::calls::require;
use super::pictures::PictureSource;
use super::steps::Steps;
use super::textures::Surface;
use crate::api::{
    Arg, Bytes, Call, Name, Nullable, Object, Rect, SetData, Size, SurfaceFormat, Transfer,
    TransferOverload, mip_size,
};
use crate::scene::diagnostic::Flaw;
use crate::scene::plan::Expectation;
use crate::scene::syntax::{GetDataKeys, Node, SetDataKeys};

/// The keys that both steps have.
struct Arguments {
    texture: Name,
    overload: Option<TransferOverload>,
    element: Option<u32>,
    level: Option<i32>,
    rect: Arg<Rect>,
    start: Option<i32>,
    count: Option<i32>,
}

macro_rules! arguments_of {
    ($keys:ident, $texture:expr) => {
        Arguments {
            texture: $texture.clone(),
            overload: $keys.overload,
            element: $keys.element,
            level: $keys.level,
            rect: $keys.rect.clone(),
            start: $keys.start,
            count: $keys.count,
        }
    };
}

impl Arguments {
    /// The size of the texels meant. Only a call that is meant to throw may name some that are not there.
    fn size(&self, surface: Surface, may_be_wrong: bool, body: Node) -> Result<Size, Flaw> {
        let level = self.level.unwrap_or(0);
        let whole = match surface.level_size(&self.texture, level.into()) {
            Err(_) if may_be_wrong => mip_size(surface.size, level.max(0) as u32),
            size => size.map_err(|flaw| flaw.or_at(body.at("level").span()))?,
        };
        // A level of a compressed texture may be smaller than the one block that holds it.
        let padded = whole.map(|edge| edge.next_multiple_of(surface.format.block().0));
        match self.rect.given() {
            Some(rect) if !may_be_wrong && (rect.is_empty() || !rect.fits(padded)) => Err(body
                .at("rect")
                .flaw(format!("{rect} is empty or not inside the level"))),
            Some(rect) => Ok([rect.width, rect.height].map(|edge| edge.max(1) as u32)),
            None => Ok(whole),
        }
    }

    fn element(&self, format: SurfaceFormat) -> Result<u32, Flaw> {
        let texel = if format.is_compressed() {
            1
        } else {
            format.block().1
        };
        element_size(self.element.unwrap_or(texel))
    }

    /// Picks the overload, and fills in exactly the arguments that it takes.
    fn resolve(self, data: Option<Bytes>, element: u32) -> Result<Box<Transfer>, Flaw> {
        use TransferOverload::*;
        let is_region = self.level.is_some() || !self.rect.is_omitted();
        let (range, shortest) = (
            [self.start, self.count],
            if is_region { Region } else { Whole },
        );
        let Part {
            overload,
            start,
            count,
        } = Part::resolve(self.overload, range, shortest, data.as_ref(), element)?;
        Ok(Box::new(Transfer {
            texture: self.texture,
            overload,
            data: Nullable(data),
            element,
            level: (overload == Region).then(|| self.level.unwrap_or(0)),
            rect: match self.rect {
                Arg::Omitted if overload == Region => Arg::Null,
                rect => rect,
            },
            start,
            count,
        }))
    }
}

impl Steps<'_, '_> {
    pub fn set_data(
        &self,
        keys: SetDataKeys,
        body: Node,
        expectation: &Expectation,
    ) -> Result<Call, Flaw> {
        let (arguments, may_be_wrong) = (
            arguments_of!(keys, keys.texture),
            expectation.allows_an_error(),
        );
        let surface = self.surface(&keys.texture, body.at("texture"))?;
        let size = arguments.size(surface, may_be_wrong, body)?;
        let source = PictureSource {
            solid: keys.fill,
            art: keys.art.as_deref(),
            image: keys.image.as_deref(),
        };
        let data = match keys.bytes.present() {
            Some(_) if source.is_given() => {
                return Err(body.flaw("give either a picture or `bytes`"));
            }
            Some(bytes) => bytes.cloned(),
            None => {
                let is_color = surface.format == SurfaceFormat::Color;
                require(
                    is_color,
                    format_args!("write texels of {} as `bytes`", surface.format),
                )?;
                let is_ranged = keys.start.or(keys.count).is_some();
                let is_any_size = source.solid.is_none() && (is_ranged || may_be_wrong);
                let image = self
                    .painter
                    .level(body, source, (!is_any_size).then_some(size))?;
                let level = keys.level.unwrap_or(0);
                // Every adapter of protocol 1 knows this form, so it is used wherever it will do.
                if let Some(Object::Texture(texture)) = self.objects.object(&keys.texture)
                    && let Some(whole) = texture.levels.get(level as usize)
                    && whole.size() == image.size()
                    && keys.rect.is_omitted()
                    && !(is_ranged || keys.overload.is_some() || keys.element.is_some())
                {
                    let (texture, level) = (keys.texture, level as u32);
                    return Ok(Call::SetData(SetData {
                        texture,
                        level,
                        image,
                    }));
                }
                Some(image.rgba().into())
            }
        };
        let element = arguments.element(surface.format)?;
        arguments.resolve(data, element).map(Call::WriteData)
    }

    pub fn get_data(
        &self,
        keys: GetDataKeys,
        body: Node,
        expectation: &mut Expectation,
    ) -> Result<Call, Flaw> {
        let name = match (&keys.texture, &keys.device, keys.level) {
            (Some(name), None, _) | (None, Some(name), None) => name,
            _ => return Err(body.flaw("give either a `texture`, or a `device` and no `level`")),
        };
        let arguments = arguments_of!(keys, name);
        let surface = self.surface(name, body.at("texture"))?;
        let size = arguments.size(surface, expectation.allows_an_error(), body)?;
        let element = arguments.element(surface.format)?;
        let needed = surface.format.byte_count(size).div_ceil(element.into());
        let data = self.blank_array(&keys.length, keys.start, needed, element, expectation)?;
        let mut transfer = arguments.resolve(data, element)?;
        if keys.device.is_none() {
            return Ok(Call::ReadData(transfer));
        }
        transfer.level = None;
        Ok(Call::ReadBackBuffer(transfer))
    }
}
