//! Coarser variations, for the fuzzer alone.
//!
//! An author keeps away from what a contract leaves unchecked, and a random scene does not. These
//! disturb every pixel that such a thing could reach, so that the fuzzer leaves it open.

use glam::{Mat2, Vec2, Vec4};

use super::drivers::each_triangle;
use super::with_mixed_ties;
use crate::api::{
    Blend, BlendFunction, Color, CompareFunction, CullMode, FillMode, Rect, StencilOperation,
};
use crate::audit::hooked::{self, Drawn, Sizes, sampled_by};
use crate::reference::Reference;
use crate::reference::geometry::size_of;
use crate::render::software::SoftwareRenderer;
use crate::render::{
    ClipVertex, DrawCall, Equation, Filter, QUAD_INDICES, Renderer, StencilFace, Texels,
};

/// A colour, a depth and a stencil value.
type Blot = ([u8; 4], f32, u8);

/// Whatever is drawn later tells some of these apart, if it can tell any values apart.
const BLOTS: [Blot; 5] = [
    ([0; 4], 0.0, 0),
    ([255; 4], 1.0, 1),
    ([255, 0, 255, 0], 0.25, 2),
    ([0, 255, 0, 255], 0.5, 254),
    ([128; 4], 0.75, 255),
];

pub fn loose_variations() -> Vec<Reference> {
    let ties = (0..40).map(|seed| with_mixed_ties(fastrand::Rng::with_seed(seed).u32(..)));
    let levels = [(-0.5, Filter::Point), (0.5, Filter::Linear)].map(|(error, filter)| {
        hooked::reference(move |to, draw, sizes| estimating_levels(to, draw, sizes, error, filter))
    });
    let depths = [(0, -1.0), (0, 1.0), (1, -1.0), (1, 1.0)].map(|(seed, sign)| {
        hooked::reference(move |to, draw, _| jittering_slopes(to, draw, seed, sign))
    });
    let lines = BLOTS.map(|blot| hooked::reference(move |to, draw, _| blotting(to, draw, blot)));
    ties.chain(levels).chain(depths).chain(lines).collect()
}

/// Hardware finds a level of detail exactly only for an upright texture at a power of two. No contract
/// says whether a bias or a first level also moves the choice between the min and mag filters.
fn estimating_levels(
    renderer: &mut SoftwareRenderer,
    draw: &DrawCall,
    sizes: &Sizes,
    error: f32,
    either_filter: Filter,
) -> Drawn {
    let to_pixels = size_of(draw.viewport.rect) / 2.0;
    each_triangle(renderer, draw, |triangle, corners| {
        let sides = |[a, b, c]: [Vec2; 3]| Mat2::from_cols(b - a, c - a);
        let on_screen =
            sides(corners.map(|at| Vec4::from(at.position).project().truncate() * to_pixels));
        for (slot, sampled) in sampled_by(&mut triangle.shader.texels).enumerate() {
            let size = sizes.get(&sampled.surface).unwrap_or(&[1, 1]);
            let to_texels = Vec2::from(size.map(|edge| edge as f32));
            let steps =
                sides(corners.map(|at| Vec2::from(at.uv[slot]) * to_texels)) * on_screen.inverse();
            let [across, down] = [steps.x_axis.abs(), steps.y_axis.abs()];
            let level = across.length().max(down.length()).log2();
            let is_upright = across.min_element().max(down.min_element()) < 1e-3;
            if sampled.min != sampled.mag && (sampled.lod_bias != 0.0 || sampled.first_level > 0) {
                (sampled.min, sampled.mag) = (either_filter, either_filter);
            }
            if !is_upright || (level - level.round()).abs() > 1e-3 {
                sampled.lod_bias += error;
            }
        }
    })
}

/// Two triangles in one sloping plane do not give exactly the same depths.
fn jittering_slopes(
    renderer: &mut SoftwareRenderer,
    draw: &DrawCall,
    seed: u64,
    sign: f32,
) -> Drawn {
    each_triangle(renderer, draw, |triangle, corners| {
        let [a, b, c] = corners.map(|corner| corner.position[2]);
        if a != b || a != c {
            let geometry = crc32fast::hash(bytemuck::cast_slice(&corners));
            let mut random = fastrand::Rng::with_seed(seed << 32 | u64::from(geometry));
            triangle.raster.depth_bias += sign * random.f32() / 1024.0;
        }
    })
}

/// Paints over every pixel that a wireframe could touch: those near an edge, near either diagonal of a
/// quad, or along the viewport's border, where clipping may make new edges.
fn blotting(renderer: &mut SoftwareRenderer, draw: &DrawCall, blot: Blot) -> Drawn {
    if draw.raster.fill != FillMode::WireFrame {
        return renderer.draw(draw);
    }
    let (quads, _) = draw.indices.as_chunks();
    let other_halves = quads.iter().flat_map(|quad: &[u32; 6]| {
        let is_sprite = quad.map(|index| index.wrapping_sub(quad[0])) == QUAD_INDICES;
        is_sprite.then(|| [quad[0], quad[1], quad[5]])
    });
    let indices: Vec<_> = draw
        .indices
        .iter()
        .copied()
        .chain(other_halves.flatten())
        .collect();
    let mut paint = DrawCall {
        indices: &indices,
        ..overwriting(draw, blot.2)
    };
    let pixel = 2.0 / size_of(draw.viewport.rect);
    let moved = |by: Vec2| -> Vec<_> {
        let moved = |vertex: &ClipVertex| {
            let [x, y, _, w] = vertex.position;
            ClipVertex {
                position: [x + by.x * w, y + by.y * w, blot.1 * w, w],
                color: Color(blot.0),
                ..*vertex
            }
        };
        draw.vertices.iter().map(moved).collect()
    };
    const NEAR: [f32; 3] = [-0.75, 0.0, 0.75];
    for by in NEAR.iter().flat_map(|x| NEAR.map(|y| Vec2::new(*x, y))) {
        let vertices = &moved(by * pixel);
        renderer.draw(&DrawCall { vertices, ..paint })?;
    }
    paint.raster.fill = FillMode::Solid;
    let (vertices, view) = (&moved(Vec2::ZERO), draw.viewport.rect);
    let (right, bottom) = (view.x + view.width - 1, view.y + view.height - 1);
    let columns = [view.x, right].map(|x| Rect {
        x,
        width: 1,
        ..view
    });
    let rows = [view.y, bottom].map(|y| Rect {
        y,
        height: 1,
        ..view
    });
    columns.into_iter().chain(rows).try_for_each(|border| {
        let scissor = draw.scissor.intersect(border);
        renderer.draw(&DrawCall {
            vertices,
            scissor,
            ..paint
        })
    })
}

/// A draw that replaces whatever this one can write, with no test and no texture.
fn overwriting<'a>(draw: &DrawCall<'a>, stencil_value: u8) -> DrawCall<'a> {
    let mut draw = *draw;
    let replace = Equation {
        source: Blend::One,
        destination: Blend::Zero,
        function: BlendFunction::Add,
    };
    (draw.blend.color, draw.blend.alpha) = (replace, replace);
    (draw.shader.texels, draw.shader.alpha_test) = (Texels::None, None);
    draw.raster.cull = CullMode::None;
    if let Some(depth) = &mut draw.depth {
        depth.function = CompareFunction::Always;
    }
    if let Some(stencil) = &mut draw.stencil {
        let face = StencilFace {
            function: CompareFunction::Always,
            pass: StencilOperation::Replace,
            ..stencil.clockwise
        };
        (stencil.clockwise, stencil.counter_clockwise) = (face, face);
        stencil.reference = stencil_value;
    }
    draw
}
