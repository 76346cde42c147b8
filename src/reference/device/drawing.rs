//! The pixel stage, and drawing under the device's current state.

use std::rc::Rc;

use glam::Vec4;

use super::{Device, lowering};
use crate::api::{Color, CompareFunction, CullMode, FillMode, PrimitiveType, SurfaceFormat};
use crate::reference::error::Result;
use crate::reference::primitives::{corners_and_step, quad_indices};
use crate::reference::profile::check_drawing;
use crate::reference::texture::{Shape, Texture};
use crate::render::{
    Attachment, ClipVertex, DrawCall, QUAD_INDICES, Raster, Sampled, Shader, StencilTest, Texels,
};

/// What a draw's indices make.
#[derive(Clone, Copy, PartialEq)]
pub enum Topology {
    Triangles,
    Lines,
}

impl Topology {
    pub fn of(primitive: PrimitiveType) -> Self {
        match corners_and_step(primitive) {
            (2, _) => Self::Lines,
            _ => Self::Triangles,
        }
    }
}

/// Which slots a pixel stage reads, and how.
#[derive(Clone, Copy)]
pub enum Sampling {
    None,
    /// The texture in this slot.
    Plain(i32),
    Inverted,
    Dual,
}

/// By default, texel times vertex colour.
#[derive(Clone, Copy)]
pub struct PixelStage {
    pub sampling: Sampling,
    pub factor: Vec4,
    pub alpha_test: Option<(CompareFunction, u8)>,
    pub writes_all_targets: bool,
}

impl Default for PixelStage {
    fn default() -> Self {
        Self {
            sampling: Sampling::Plain(0),
            factor: Vec4::ONE,
            alpha_test: None,
            writes_all_targets: false,
        }
    }
}

impl Device {
    pub fn draw_calls(&self) -> u64 {
        self.draw_calls
    }

    /// One native draw. The vertices are shaded in place.
    pub fn draw(
        &mut self,
        vertices: &mut [ClipVertex],
        indices: &[u32],
        topology: Topology,
    ) -> Result {
        let stage = self.pixel_stage;
        // Holds what is sampled until the draw is made.
        let mut held = Vec::new();
        let texels = match stage.sampling {
            Sampling::None => Texels::None,
            Sampling::Plain(slot) => Texels::Plain(self.sample(slot, &mut held)?),
            Sampling::Inverted => Texels::Inverted(self.sample(0, &mut held)?),
            Sampling::Dual => Texels::Dual(self.sample(0, &mut held)?, self.sample(1, &mut held)?),
        };
        self.color(vertices)?;
        self.place(vertices);

        let surface = self.first_surface();
        let rasterizer = self.rasterizer.values();
        let depth_stencil = self.depth_stencil.values();
        let sample_mask = if surface.spec.samples > 1 {
            self.multi_sample_mask() as u32
        } else {
            u32::MAX
        };
        let draw = DrawCall {
            targets: &self.attachments()?,
            vertices,
            indices,
            viewport: lowering::viewport(self.viewport),
            scissor: match rasterizer.scissor_test_enable {
                true => self.viewport.rect.intersect(self.scissor_rectangle),
                false => self.viewport.rect,
            },
            raster: lowering::raster(rasterizer, sample_mask),
            shader: Shader {
                texels,
                alpha_test: stage.alpha_test,
            },
            depth: lowering::depth(depth_stencil).filter(|_| surface.has_depth()),
            stencil: lowering::stencil(depth_stencil, self.reference_stencil())
                .filter(|_| surface.has_stencil()),
            blend: lowering::blend(self.blend.values(), self.blend_factor()),
        };
        match topology {
            Topology::Triangles => self.graphics.renderer.borrow_mut().draw(&draw)?,
            Topology::Lines => self.draw_lines(draw)?,
        }
        self.draw_calls += 1;
        Ok(())
    }

    /// Lines have no winding, no interior and no bias.
    fn draw_lines(&self, lines: DrawCall) -> Result {
        let vertices = self.widen(lines.vertices, lines.indices);
        let indices: Vec<_> = quad_indices(0..vertices.len() / 4, QUAD_INDICES).collect();
        let draw = DrawCall {
            vertices: &vertices,
            indices: indices.as_flattened(),
            raster: Raster {
                cull: CullMode::None,
                fill: FillMode::Solid,
                depth_bias: 0.0,
                slope_bias: 0.0,
                ..lines.raster
            },
            stencil: lines.stencil.map(|test| StencilTest {
                counter_clockwise: test.clockwise,
                ..test
            }),
            ..lines
        };
        Ok(self.graphics.renderer.borrow_mut().draw(&draw)?)
    }

    fn sample(&mut self, slot: i32, held: &mut Vec<Rc<Texture>>) -> Result<Sampled> {
        // A target that was bound after it was put in the slot has no defined texels.
        let texture = match self
            .texture(slot)?
            .filter(|texture| !self.is_bound(texture))
        {
            Some(texture) => texture,
            // An empty slot samples as opaque black.
            None => {
                let shape = Shape::texture([1, 1], SurfaceFormat::Color, false);
                Texture::new(&self.graphics, None, shape, &[&Color::BLACK.0])?
            }
        };
        let sampler = self.sampler(slot)?.values();
        self.limits
            .check_sampling(texture.spec.size, texture.shape.format, sampler)?;
        let sampled = lowering::sampled(sampler, texture.live_surface()?, texture.spec.levels);
        held.push(texture);
        Ok(sampled)
    }

    fn attachments(&self) -> Result<Vec<Attachment>> {
        let written = if self.pixel_stage.writes_all_targets {
            self.surfaces().len()
        } else {
            1
        };
        let blend = self.blend.values();
        let targets = self.surfaces().iter().zip(lowering::write_masks(blend));
        for (target, write_mask) in targets.clone() {
            check_drawing(target.shape.format, blend, write_mask)?;
        }
        for (target, _) in targets.clone().skip(written).filter(|(_, mask)| *mask != 0) {
            target.is_undefined.set(true);
        }
        (targets.take(written))
            .map(|(target, write_mask)| {
                Ok(Attachment {
                    surface: target.surface_to_change()?,
                    write_mask: write_mask & target.shape.format.channels(),
                })
            })
            .collect()
    }
}
