//! The vertex stage: placing and colouring vertices, and widening lines into triangles.

use glam::{Mat4, Vec2, Vec4, Vec4Swizzles};

use super::Device;
use crate::api::{Color, Matrix, TextureAddressMode};
use crate::reference::error::Result;
use crate::reference::geometry::size_of;
use crate::render::ClipVertex;

#[derive(Clone, Copy)]
pub struct VertexStage {
    /// False on a new device, which cannot draw.
    pub is_applied: bool,
    pub transform: Matrix,
    /// How far it then moves geometry up and left, in clip space. Sprites move by the half pixel
    /// of the viewport that their projection was made for.
    pub correction: Vec2,
    pub coloring: Coloring,
    /// How many sets of texture coordinates it reads.
    pub coordinates: u8,
}

/// Where a vertex's colour comes from.
#[derive(Clone, Copy, PartialEq)]
pub enum Coloring {
    Own,
    White,
    /// The vertex texture in this slot.
    Texture(i32),
}

impl Default for VertexStage {
    fn default() -> Self {
        Self {
            is_applied: false,
            transform: Matrix::IDENTITY,
            correction: Vec2::ZERO,
            coloring: Coloring::Own,
            coordinates: 0,
        }
    }
}

impl VertexStage {
    pub fn for_sprites(transform: Matrix, correction: Vec2) -> Self {
        Self {
            is_applied: true,
            transform,
            correction,
            coloring: Coloring::Own,
            coordinates: 1,
        }
    }
}

impl Device {
    /// Half a pixel of the viewport, right and down, in clip space.
    pub fn half_pixel(&self) -> Vec2 {
        Vec2::new(1.0, -1.0) / size_of(self.viewport.rect)
    }

    pub(super) fn place(&self, vertices: &mut [ClipVertex]) {
        let transform = Mat4::from(self.vertex_stage.transform);
        // Direct3D 9 samples at i and renderers at i + 0.5, which is moving by half a pixel.
        let shift = self.half_pixel() - self.vertex_stage.correction;
        let shift = shift.extend(0.0).extend(0.0);
        for vertex in vertices {
            let position = transform * Vec4::from(vertex.position);
            vertex.position = (position + shift * position.w).into();
        }
    }

    pub(super) fn color(&mut self, vertices: &mut [ClipVertex]) -> Result {
        match self.vertex_stage.coloring {
            Coloring::Own => {}
            Coloring::White => vertices
                .iter_mut()
                .for_each(|vertex| vertex.color = Color::WHITE),
            Coloring::Texture(slot) => self.fetch_colors(slot, vertices)?,
        }
        let factor = self.pixel_stage.factor;
        if factor != Vec4::ONE {
            for vertex in vertices {
                let product = Vec4::from(vertex.color.0.map(f32::from)) * factor;
                vertex.color = Color(product.round().to_array().map(|channel| channel as u8));
            }
        }
        Ok(())
    }

    fn fetch_colors(&mut self, slot: i32, vertices: &mut [ClipVertex]) -> Result {
        let sampler = self.vertex_sampler(slot)?.values();
        let Some(texture) = self
            .vertex_texture(slot)?
            .filter(|texture| !self.is_bound(texture))
        else {
            vertices
                .iter_mut()
                .for_each(|vertex| vertex.color = Color::BLACK);
            return Ok(());
        };
        let size @ [width, height] = texture.spec.size;
        self.limits
            .check_sampling(size, texture.shape.format, sampler)?;
        let texels = texture.texels()?;
        for vertex in vertices {
            let [u, v] = vertex.uv[0];
            let x = nearest_texel(u, width, sampler.address_u.or(TextureAddressMode::Wrap));
            let y = nearest_texel(v, height, sampler.address_v.or(TextureAddressMode::Wrap));
            vertex.color = Color::nearest(texels[y * width as usize + x]);
        }
        Ok(())
    }

    /// Two triangles for each line: a band that is one pixel thick along its shorter axis.
    pub(super) fn widen(&self, vertices: &[ClipVertex], ends: &[u32]) -> Vec<ClipVertex> {
        let half_pixel = self.half_pixel();
        let band = |ends: &[u32; 2]| {
            let [from, to] = ends.map(|index| vertices[index as usize]);
            let (a, b) = (Vec4::from(from.position), Vec4::from(to.position));
            let run = ((b.xy() * a.w - a.xy() * b.w) / half_pixel).abs();
            let across = half_pixel * if run.x >= run.y { Vec2::Y } else { Vec2::X };
            [(from, -1.0), (to, -1.0), (to, 1.0), (from, 1.0)].map(|(end, side)| {
                let at = Vec4::from(end.position);
                let position = at + (across * side * at.w).extend(0.0).extend(0.0);
                ClipVertex {
                    position: position.into(),
                    ..end
                }
            })
        };
        ends.as_chunks().0.iter().flat_map(band).collect()
    }
}

fn nearest_texel(coordinate: f32, texels: u32, mode: TextureAddressMode) -> usize {
    let (index, count) = (
        (coordinate * texels as f32).floor() as i64,
        i64::from(texels),
    );
    let in_two_periods = index.rem_euclid(2 * count);
    (match mode {
        TextureAddressMode::Wrap => index.rem_euclid(count),
        TextureAddressMode::Clamp => index.clamp(0, count - 1),
        TextureAddressMode::Mirror => in_two_periods.min(2 * count - 1 - in_two_periods),
    }) as usize
}
