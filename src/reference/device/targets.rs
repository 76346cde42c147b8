//! Where a device draws: targets, viewport, scissor, Clear and Present.

use std::rc::Rc;

use super::{Device, lowering};
use crate::api::{
    Color, DeviceSpec, ErrorKind, Image, Rect, RenderTargetUsage, Size, SurfaceFormat, TargetSpec,
    Viewport,
};
use crate::reference::error::{Result, require};
use crate::reference::graphics::Graphics;
use crate::reference::texture::{Shape, Texture};
use crate::render::{ClearValues, Role};

pub(super) fn own_surface(
    graphics: &Rc<Graphics>,
    owner: u32,
    spec: &DeviceSpec,
) -> Result<Rc<Texture>> {
    let (role, usage) = match spec.back_buffer {
        true => (Role::BackBuffer, RenderTargetUsage::DiscardContents),
        false => (Role::Target, RenderTargetUsage::PreserveContents),
    };
    let shape = Shape {
        role,
        usage,
        depth_format: spec.depth_format,
        samples: spec.samples,
        ..Shape::texture(spec.size, SurfaceFormat::Color, false)
    };
    Texture::target(graphics, owner, shape, spec.clear)
}

impl Device {
    pub fn new_target(&self, spec: &TargetSpec) -> Result<Rc<Texture>> {
        let format = self.limits.target_format(spec.format);
        self.limits.check_texture(spec.size, format, spec.mipmap)?;
        let shape = Shape {
            role: Role::Target,
            usage: spec.usage,
            depth_format: spec.depth_format,
            samples: if spec.samples > 1 { 4 } else { 1 },
            ..Shape::texture(spec.size, format, spec.mipmap)
        };
        let target = Texture::target(&self.graphics, self.serial, shape, Color::default())?;
        target.is_undefined.set(true);
        Ok(target)
    }

    /// Unbinds targets and loses the back buffer's contents. States and slots are kept, and so are
    /// the viewport and the scissor rectangle if they still apply to the same surface.
    pub fn reset(&mut self, size: Option<Size>) -> Result {
        let shape = self.own_surface.shape;
        let size = size.unwrap_or(shape.size);
        self.limits.check_size(size)?;
        self.set_render_targets(Vec::new())?;
        if size != shape.size {
            let shape = Shape { size, ..shape };
            self.own_surface =
                Texture::target(&self.graphics, self.serial, shape, Color::default())?;
            self.span_surface();
        }
        self.own_surface.lose()
    }

    fn span_surface(&mut self) {
        self.scissor_rectangle = Rect::of_size(self.first_surface().spec.size);
        self.viewport = self.scissor_rectangle.into();
    }

    pub fn render_targets(&self) -> &[Rc<Texture>] {
        &self.targets
    }

    /// The surfaces drawn to: the bound targets, or else the device's own.
    pub fn surfaces(&self) -> &[Rc<Texture>] {
        if self.targets.is_empty() {
            std::slice::from_ref(&self.own_surface)
        } else {
            &self.targets
        }
    }

    /// The surface that supplies size, depth and stencil.
    pub(super) fn first_surface(&self) -> &Texture {
        self.targets.first().unwrap_or(&self.own_surface)
    }

    pub fn set_render_targets(&mut self, targets: Vec<Rc<Texture>>) -> Result {
        if targets
            .iter()
            .map(Rc::as_ptr)
            .eq(self.targets.iter().map(Rc::as_ptr))
        {
            return Ok(());
        }
        self.limits.check_targets(targets.len())?;
        for (index, target) in targets.iter().enumerate() {
            self.require_usable(target)?;
            require(
                target.spec.role == Role::Target,
                ErrorKind::Argument,
                "that is not a render target",
            )?;
            for earlier in &targets[..index] {
                require(
                    !Rc::ptr_eq(earlier, target),
                    ErrorKind::Argument,
                    "a target is bound twice",
                )?;
                let layout = |target: &Texture| {
                    (
                        target.spec.size,
                        target.spec.samples,
                        target.shape.format.block(),
                    )
                };
                let alike = layout(earlier) == layout(target);
                require(
                    alike,
                    ErrorKind::Argument,
                    "the targets differ in size, samples or bits per pixel",
                )?;
            }
        }
        for unbound in std::mem::replace(&mut self.targets, targets) {
            unbound.finish_drawing()?;
        }
        self.span_surface();
        self.surfaces()
            .iter()
            .try_for_each(|surface| surface.discard())
    }

    pub fn is_bound(&self, texture: &Rc<Texture>) -> bool {
        (self.targets.iter()).any(|target| Rc::ptr_eq(target, texture))
    }

    pub fn require_unbound(&self, texture: &Rc<Texture>) -> Result {
        require(
            !self.is_bound(texture),
            ErrorKind::InvalidOperation,
            "the texture is bound as a render target",
        )
    }

    pub fn viewport(&self) -> Viewport {
        self.viewport
    }

    pub fn set_viewport(&mut self, viewport: Viewport) -> Result {
        let inside =
            viewport.rect.fits(self.first_surface().spec.size) && !viewport.rect.is_empty();
        require(
            inside,
            ErrorKind::Argument,
            "the viewport is not inside the surface",
        )?;
        // XNA looks for what is out of order, so NaN gets through.
        let (near, far) = (viewport.min_depth, viewport.max_depth);
        let is_outside = |depth: f32| !depth.is_nan() && !(0.0..=1.0).contains(&depth);
        require(
            !(is_outside(near) || is_outside(far) || far < near),
            ErrorKind::Argument,
            "the viewport's depths are not in order within 0 to 1",
        )?;
        self.viewport = viewport;
        Ok(())
    }

    pub fn scissor_rectangle(&self) -> Rect {
        self.scissor_rectangle
    }

    pub fn set_scissor_rectangle(&mut self, rect: Rect) -> Result {
        let inside = rect.fits(self.first_surface().spec.size);
        require(
            inside,
            ErrorKind::Argument,
            "the scissor rectangle is not inside the surface",
        )?;
        self.scissor_rectangle = rect;
        Ok(())
    }

    /// `Clear(Color)`.
    pub fn clear_all(&self, color: Color) -> Result {
        self.clear(self.first_surface().all_planes(color))
    }

    /// Clears the planes named, whatever the viewport, scissor and write masks.
    pub fn clear(&self, planes: ClearValues) -> Result {
        let first = self.first_surface();
        let missing = (planes.depth.is_some() && !first.has_depth())
            || (planes.stencil.is_some() && !first.has_stencil());
        require(
            !missing,
            ErrorKind::InvalidOperation,
            "the surface lacks a plane that Clear names",
        )?;
        first.clear(ClearValues {
            depth: planes.depth.map(lowering::depth_value),
            ..planes
        })?;
        let color_only = ClearValues {
            color: planes.color,
            ..ClearValues::default()
        };
        self.targets
            .iter()
            .skip(1)
            .try_for_each(|target| target.clear(color_only))
    }

    pub fn require_no_target(&self) -> Result {
        require(
            self.targets.is_empty(),
            ErrorKind::InvalidOperation,
            "a render target is bound",
        )
    }

    pub fn present(&self) -> Result {
        self.require_no_target()?;
        self.own_surface.discard()
    }

    pub fn read_own_surface(&self) -> Result<Image> {
        self.own_surface.image(0)
    }
}
