//! Seeded states and draws.

use fastrand::Rng;

use super::canvas::*;
use crate::api::*;
use crate::render::software::*;
use crate::render::*;

const WILD: [f32; 12] = [
    f32::NAN,
    f32::INFINITY,
    f32::NEG_INFINITY,
    f32::MAX,
    f32::MIN,
    2_147_483_648.0,
    -1e9,
    1e5,
    1e-20,
    1e-44,
    0.0,
    -1.0,
];

fn pick<T: Copy>(random: &mut Rng, options: &[T]) -> T {
    options[random.usize(..options.len())]
}

pub fn member<T: Named>(random: &mut Rng) -> T {
    pick(random, T::ALL)
}

pub fn random_color(random: &mut Rng) -> Color {
    Color(random.u32(..).to_le_bytes())
}

pub fn noise(size: Size, random: &mut Rng) -> Image {
    let pixels = (0..size[0] * size[1]).map(|_| random_color(random));
    Image::new(size, pixels.collect()).unwrap()
}

fn between(random: &mut Rng, low: f32, high: f32) -> f32 {
    low + random.f32() * (high - low)
}

pub fn random_precision(random: &mut Rng) -> Precision {
    use EdgeTies::*;
    let roundings = [Rounding::Nearest, Rounding::Down, Rounding::Up];
    Precision {
        clips_at_viewport: false,
        subpixel_bits: random.u32(4..=8),
        edge_ties: pick(random, &[TopLeft, TopRight, BottomLeft, BottomRight]),
        texel_ties: pick(random, &[TexelTies::Up, TexelTies::Down]),
        level_ties: pick(random, &[LevelTies::Exact, LevelTies::Up, LevelTies::Down]),
        filter_bits: random.u32(4..=8),
        mirrored_samples: random.bool(),
        filter_rounding: pick(random, &roundings),
        blend_rounding: pick(random, &roundings),
        depth_bits: random.u32(16..=24),
    }
}

pub fn random_blending(random: &mut Rng) -> Blending {
    let [color, alpha] = [(); 2].map(|()| match member(random) {
        function @ (BlendFunction::Min | BlendFunction::Max) => {
            blending(Blend::One, Blend::One, function).color
        }
        function => blending(member(random), member(random), function).color,
    });
    Blending {
        color,
        alpha,
        constant: random_color(random),
    }
}

fn random_texture(canvas: &mut Canvas<impl Renderer>, random: &mut Rng) -> Sampled {
    let size = [random.u32(1..40), random.u32(1..20)];
    let levels = 0..pick(random, &[1, mip_count(size)]);
    let images: Vec<_> = levels
        .clone()
        .map(|level| noise(mip_size(size, level), random))
        .collect();
    let [min, mag, mip] = [(); 3].map(|()| pick(random, &[Filter::Point, Filter::Linear]));
    Sampled {
        min,
        mag,
        mip,
        address: [member(random), member(random)],
        first_level: random.u32(levels) / 2,
        lod_bias: between(random, -1.0, 2.0),
        ..canvas.texture(min, &images)
    }
}

pub fn randomize_state(canvas: &mut Canvas<impl Renderer>, random: &mut Rng) {
    let [first, second] = [(); 2].map(|()| random_texture(canvas, random));
    let state = &mut canvas.state;
    let plain = Texels::Plain(first);
    let texels = [
        Texels::None,
        plain,
        plain,
        Texels::Inverted(first),
        Texels::Dual(first, second),
    ];
    state.shader.texels = pick(random, &texels);
    state.shader.alpha_test = (random.u8(..4) == 0).then(|| (member(random), random.u8(..)));
    state.raster.fill = if random.u8(..8) == 0 {
        FillMode::WireFrame
    } else {
        FillMode::Solid
    };
    (state.viewport.min_depth, state.viewport.max_depth) = (0.0, 1.0);
    state.raster.slope_bias = between(random, -1.0, 1.0);
    state.depth = random.bool().then(|| DepthTest {
        function: member(random),
        write: random.bool(),
    });
    let [clockwise, counter_clockwise] = [(); 2].map(|()| StencilFace {
        function: member(random),
        fail: member(random),
        depth_fail: member(random),
        pass: member(random),
    });
    let Color([reference, read_mask, write_mask, chance]) = random_color(random);
    state.stencil = (chance < 80).then_some(StencilTest {
        clockwise,
        counter_clockwise,
        reference,
        read_mask,
        write_mask,
    });
    let over = |source| blending(source, Blend::InverseSourceAlpha, BlendFunction::Add);
    let opaque = blending(Blend::One, Blend::Zero, BlendFunction::Add);
    let blends = [
        opaque,
        over(Blend::One),
        over(Blend::SourceAlpha),
        random_blending(random),
    ];
    state.blend = pick(random, &blends);
}

/// An upright sprite, or one whose corners each have their own place, depth, w and colour.
pub fn random_quad(canvas: &Canvas<impl Renderer>, random: &mut Rng) -> Quad {
    let Rect { width, height, .. } = canvas.state.viewport.rect;
    let place = [width, height, width, height].map(|side| between(random, -0.3, 1.0) * side as f32);
    let mut quad = canvas.quad(place, random_color(random));
    let (depth, repeats, is_warped) = (random.f32(), between(random, -3.0, 3.0), random.bool());
    for vertex in &mut quad {
        vertex.position[2] = depth;
        vertex.uv[0] = vertex.uv[0].map(|uv| uv * repeats);
        if is_warped {
            vertex.position = vertex
                .position
                .map(|exact| exact + between(random, -0.3, 0.3));
            vertex.color = random_color(random);
        }
    }
    quad
}

/// Puts huge, tiny and non-finite numbers among the vertices, the state and the depth plane.
pub fn make_wild(canvas: &mut Canvas<impl Renderer>, quads: &mut [Quad], random: &mut Rng) {
    let mut disturb = |number: &mut f32| {
        if random.u8(..6) == 0 {
            *number = pick(random, &WILD);
        }
    };
    for vertex in quads.as_flattened_mut() {
        vertex
            .position
            .iter_mut()
            .chain(vertex.uv.as_flattened_mut())
            .for_each(&mut disturb);
    }
    disturb(&mut canvas.state.raster.depth_bias);
    disturb(&mut canvas.state.raster.slope_bias);
    disturb(&mut canvas.state.viewport.min_depth);
    disturb(&mut canvas.state.viewport.max_depth);
    if let Texels::Plain(texture) | Texels::Dual(_, texture) = &mut canvas.state.shader.texels {
        disturb(&mut texture.lod_bias);
    }
    let planes = ClearValues {
        depth: (random.u8(..4) == 0).then(|| pick(random, &WILD)),
        ..ClearValues::default()
    };
    canvas.renderer.clear(canvas.target, planes).unwrap();
}

pub fn random_canvas<R: Renderer>(renderer: R, size: Size, random: &mut Rng) -> Canvas<R> {
    let samples = pick(random, &[1, 1, 4]);
    let mut canvas = Canvas::on(
        renderer,
        SurfaceSpec {
            samples,
            ..target_spec(size)
        },
    );
    canvas.clear(CLEAR, 0.6, 3);
    canvas
}

/// Makes four draws of `quads` quads, each under its own state. Every other one is wild.
pub fn scribble(canvas: &mut Canvas<impl Renderer>, quads: usize, random: &mut Rng) -> Image {
    for is_wild in [false, true, false, true] {
        randomize_state(canvas, random);
        let mut quads: Vec<_> = (0..quads).map(|_| random_quad(canvas, random)).collect();
        if is_wild {
            make_wild(canvas, &mut quads, random);
        }
        canvas.draw(&quads);
    }
    canvas.read()
}
