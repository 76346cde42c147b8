//! What OpenGL, Vulkan and Direct3D let a driver do to a draw before it is rasterised.

use glam::{Vec2, Vec3, Vec4};

use crate::audit::hooked::{Drawn, Sizes, sampled_by};
use crate::reference::geometry::size_of;
use crate::render::software::SoftwareRenderer;
use crate::render::{ClipVertex, DrawCall, Renderer};

pub type Draw = fn(&mut SoftwareRenderer, &DrawCall, &Sizes) -> Drawn;

/// The unit of bias may be up to twice the depth plane's step, and llvmpipe's is.
pub fn doubling_bias(renderer: &mut SoftwareRenderer, draw: &DrawCall, _: &Sizes) -> Drawn {
    let mut draw = *draw;
    draw.raster.depth_bias *= 2.0;
    renderer.draw(&draw)
}

/// The slope may be the length of the depth gradient, instead of its larger component.
pub fn measuring_slopes(renderer: &mut SoftwareRenderer, draw: &DrawCall, _: &Sizes) -> Drawn {
    if draw.raster.slope_bias == 0.0 {
        return renderer.draw(draw);
    }
    let to_pixels = size_of(draw.viewport.rect).extend(1.0);
    each_triangle(renderer, draw, |triangle, corners| {
        let [a, b, c] = corners.map(|corner| Vec4::from(corner.position).project() * to_pixels);
        let gradient = Vec3::cross(b - a, c - a).truncate().abs();
        let excess = gradient.length() / gradient.max_element();
        if excess.is_finite() {
            triangle.raster.slope_bias *= excess;
        }
    })
}

/// Draws the triangles one by one, each as `change` leaves it after a look at its corners.
pub fn each_triangle(
    renderer: &mut SoftwareRenderer,
    draw: &DrawCall,
    change: impl Fn(&mut DrawCall, [ClipVertex; 3]),
) -> Drawn {
    draw.indices
        .as_chunks::<3>()
        .0
        .iter()
        .try_for_each(|indices| {
            let mut triangle = DrawCall { indices, ..*draw };
            change(
                &mut triangle,
                indices.map(|index| draw.vertices[index as usize]),
            );
            renderer.draw(&triangle)
        })
}

/// Texel addresses may have as few as 16 whole bits. Past them, this one takes the wrong sign.
pub fn overflowing_coordinates(
    renderer: &mut SoftwareRenderer,
    draw: &DrawCall,
    sizes: &Sizes,
) -> Drawn {
    const MOST_TEXELS: Vec2 = Vec2::splat(32_768.0);
    let mut vertices = draw.vertices.to_vec();
    for (slot, sampled) in draw.shader.texels.textures().into_iter().enumerate() {
        let Some(size) = sampled.and_then(|sampled| sizes.get(&sampled.surface)) else {
            continue;
        };
        let limit = MOST_TEXELS / Vec2::from(size.map(|edge| edge as f32));
        for vertex in &mut vertices {
            let uv = Vec2::from(vertex.uv[slot]);
            vertex.uv[slot] = Vec2::select(uv.abs().cmpgt(limit), -uv, uv).into();
        }
    }
    renderer.draw(&DrawCall {
        vertices: &vertices,
        ..*draw
    })
}

/// The bias may be clamped to as little as 2 either way.
pub fn limiting_lod_bias(renderer: &mut SoftwareRenderer, draw: &DrawCall, _: &Sizes) -> Drawn {
    let mut draw = *draw;
    for sampled in sampled_by(&mut draw.shader.texels) {
        sampled.lod_bias = sampled.lod_bias.clamp(-2.0, 2.0);
    }
    renderer.draw(&draw)
}

/// Which sample each bit of the mask stands for is the hardware's choice.
pub fn renumbering_samples(renderer: &mut SoftwareRenderer, draw: &DrawCall, _: &Sizes) -> Drawn {
    let mut draw = *draw;
    let four = draw.raster.sample_mask & 0b1111;
    draw.raster.sample_mask = (four * 0x1111_1111).rotate_right(1);
    renderer.draw(&draw)
}

/// With 4 bits of sub-pixel precision, a vertex half way between two steps may go to either.
/// `WAY` is -1 for the lower in clip space, and 1 for the higher.
pub fn snapping_ties<const WAY: i8>(
    renderer: &mut SoftwareRenderer,
    draw: &DrawCall,
    _: &Sizes,
) -> Drawn {
    let steps_in_a_unit = size_of(draw.viewport.rect) * 8.0;
    let mut vertices = draw.vertices.to_vec();
    for vertex in &mut vertices {
        let [x, y, z, w] = vertex.position;
        let steps = (Vec2::new(x, y) / w + 1.0) * steps_in_a_unit;
        let is_tied = (steps.fract_gl() - 0.5)
            .abs()
            .cmplt(Vec2::splat(1.0 / 32.0));
        let shift = Vec2::select(
            is_tied,
            f32::from(WAY) * 0.5 * w / steps_in_a_unit,
            Vec2::ZERO,
        );
        vertex.position = [x + shift.x, y + shift.y, z, w];
    }
    renderer.draw(&DrawCall {
        vertices: &vertices,
        ..*draw
    })
}
