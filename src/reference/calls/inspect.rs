//! What the audits ask about a case in progress, so that they need not follow its state themselves.

use std::rc::Rc;

use super::Reference;
use super::objects::Object;
use crate::api::{FillMode, Name, Rect, SurfaceFormat};
use crate::reference::device::Device;
use crate::reference::profile::is_opaque;
use crate::reference::texture::Texture;
use crate::render::SurfaceId;

impl Reference {
    /// Whether a batch is between Begin and End.
    pub(crate) fn is_open(&self, batch: &Name) -> bool {
        (self.case.objects.batch(batch)).is_ok_and(|batch| batch.is_open())
    }

    pub(crate) fn has_open_batch(&self) -> bool {
        (self.case.objects.devices()).any(|device| device.borrow().open_batches.count > 0)
    }

    pub(crate) fn has_immediate_batch(&self) -> bool {
        (self.case.objects.devices()).any(|device| device.borrow().open_batches.immediate)
    }

    pub(crate) fn has_bound_target(&self) -> bool {
        (self.case.objects.devices()).any(|device| !device.borrow().render_targets().is_empty())
    }

    /// Whether a device has a value set over a state's own, a MaxMipLevel, or a MaxDepth below 1.
    pub(crate) fn has_override_or_limit(&self) -> bool {
        self.case.objects.devices().any(|device| {
            let device = &mut device.borrow_mut();
            let mut limits_mips = |slot| {
                device
                    .sampler(slot)
                    .is_ok_and(|sampler| sampler.values().max_mip_level != 0)
            };
            (0..16).any(&mut limits_mips)
                || device.overrides != Default::default()
                || device.viewport().max_depth != 1.0
        })
    }

    /// Whether a device has a value set over a state's own, or a texture in any slot but the first.
    pub(crate) fn has_more_than_states(&self) -> bool {
        self.any_device(|device| {
            device.overrides != Default::default()
                || (1..16).any(|slot| matches!(device.texture(slot), Ok(Some(_))))
                || (0..4).any(|slot| matches!(device.vertex_texture(slot), Ok(Some(_))))
        })
    }

    /// Whether no line meets multisampling, a depth bias or a two-sided stencil test.
    pub(crate) fn draws_lines_plainly(&self) -> bool {
        !self.any_device(|device| {
            let rasterizer = device.rasterizer().values();
            device.surfaces()[0].spec.samples > 1
                || rasterizer.depth_bias.0 != 0.0
                || rasterizer.slope_scale_depth_bias.0 != 0.0
                || device.depth_stencil().values().two_sided_stencil_mode
        })
    }

    /// Hardware rounds such a target after each draw, and the reference only when it is unbound.
    pub(crate) fn blends_into_another_format(&self) -> bool {
        self.any_device(|device| {
            device.surfaces()[0].shape.format != SurfaceFormat::Color
                && !is_opaque(device.blend().values())
        })
    }

    /// OpenGL lets a line on the viewport's edge spill over it.
    pub(crate) fn has_wireframe_in_a_viewport(&self) -> bool {
        self.any_device(|device| {
            device.rasterizer().values().fill_mode == FillMode::WireFrame.into()
                && device.viewport().rect != Rect::of_size(device.surfaces()[0].spec.size)
        })
    }

    fn any_device(&self, holds: impl Fn(&mut Device) -> bool) -> bool {
        (self.case.objects.devices()).any(|device| holds(&mut device.borrow_mut()))
    }

    pub(crate) fn has_disposed_texture(&self) -> bool {
        let mut names = self.case.objects.by_name.keys();
        names.any(|name| self.texture(name).is_some() && self.is_disposed(name))
    }

    pub(crate) fn is_disposed(&self, name: &Name) -> bool {
        let answer = (self.case.objects).with_resource(name, |resource| resource.is_disposed());
        answer.unwrap_or(false)
    }

    /// Whether a texture and a batch each have a device, and not the same one.
    pub(crate) fn is_foreign(&self, texture: &Name, batch: &Name) -> bool {
        let owner = self.texture(texture).and_then(|texture| texture.owner);
        let user = self
            .case
            .objects
            .batch(batch)
            .ok()
            .and_then(|batch| batch.owner());
        owner.zip(user).is_some_and(|(owner, user)| owner != user)
    }

    /// Whether a target, or a device's own surface, has yet to be cleared after losing its contents.
    pub(crate) fn is_undefined(&self, name: &Name) -> bool {
        self.texture(name)
            .is_some_and(|texture| texture.is_undefined.get())
    }

    /// Whether that is so of a surface that some device draws to.
    pub(crate) fn draws_to_undefined(&self) -> bool {
        self.case.objects.devices().any(|device| {
            let device = device.borrow();
            device
                .surfaces()
                .iter()
                .any(|surface| surface.is_undefined.get())
        })
    }

    /// Fills every undefined surface with values unlike the usual ones, and takes it as defined.
    pub(crate) fn spoil_undefined(&self) {
        let textures = (self.case.objects.by_name.keys()).filter_map(|name| self.texture(name));
        for texture in textures.filter(|texture| texture.is_undefined.get()) {
            // A disposed surface cannot be read either.
            _ = texture.spoil();
        }
    }

    /// The renderer's surface for a texture, a target or a device.
    pub(crate) fn surface(&self, name: &Name) -> Option<SurfaceId> {
        Some(self.texture(name)?.surface)
    }

    /// The surface of an effect's own first texture.
    pub(crate) fn effect_surface(&self, effect: &Name) -> Option<SurfaceId> {
        let parameters = self.case.objects.effect(effect).ok()?.parameters.borrow();
        Some(parameters.textures[0].as_ref()?.surface)
    }

    fn texture(&self, name: &Name) -> Option<Rc<Texture>> {
        match self.case.objects.by_name.get(name)? {
            Object::Device(device) => Some(Rc::clone(&device.borrow().own_surface)),
            Object::Texture(texture) => Some(Rc::clone(texture)),
            Object::Released(texture) => texture.upgrade(),
            Object::Batch(_)
            | Object::Buffer(_)
            | Object::Font(_)
            | Object::Effect(_)
            | Object::State(_) => None,
        }
    }
}
