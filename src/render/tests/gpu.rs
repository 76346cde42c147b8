//! What scenes cannot reach on a GPU, or reach only by chance: errors, pooling, and drivers' weak spots.

use fastrand::Rng;
use rstest::rstest;

use super::canvas::*;
use super::random::*;
use crate::api::*;
use crate::render::wgpu::{Gpu, WgpuRenderer};
use crate::render::*;

const WHOLE: [f32; 4] = [0.0, 0.0, 4.0, 2.0];

fn open(api: &str) -> Gpu {
    Gpu::open(Some(api)).unwrap()
}

/// Four pixels by two.
fn canvas_on(gpu: &Gpu, samples: u32) -> Canvas<WgpuRenderer> {
    let spec = SurfaceSpec {
        samples,
        ..target_spec([4, 2])
    };
    Canvas::on(gpu.renderer(), spec)
}

impl Canvas<WgpuRenderer> {
    /// Draws a white sprite.
    fn fill(&mut self, place: [f32; 4]) -> &mut Self {
        self.draw(&[self.quad(place, Color::WHITE)])
    }

    /// Gives the next draws a texture of one row.
    fn bind(&mut self, colors: &[Color]) -> SurfaceId {
        let texture = self.texture(Filter::Point, &[row(colors)]);
        self.state.shader.texels = Texels::Plain(texture);
        texture.surface
    }
}

#[rstest]
#[case::edges_on_centres([0.5, 0.5, 2.0, 1.0], "WW.. ....")]
#[case::huge_both_ways([-2e9, 1.0, 4e9, 1.0], ".... WWWW")]
#[case::enormous([-1e30, -1e30, 2e30, 2e30], "WWWW WWWW")]
#[case::not_a_number([f32::NAN, 0.0, 4.0, 2.0], ".... ....")]
#[case::infinite([0.0, 0.0, f32::INFINITY, 2.0], ".... ....")]
#[ignore = "needs Vulkan and OpenGL drivers"]
fn awkward_quads_cover_the_right_pixels(
    #[values("vulkan", "gl")] api: &str,
    #[case] rect: [f32; 4],
    #[case] expected: &str,
) {
    let mut canvas = canvas_on(&open(api), 1);
    canvas.fill(rect);
    assert_eq!(canvas.art(), expected);
}

#[rstest]
#[ignore = "needs Vulkan and OpenGL drivers"]
fn huge_coordinates_clamp_to_the_edge(#[values("vulkan", "gl")] api: &str) {
    let mut canvas = canvas_on(&open(api), 1);
    canvas.bind(&[RED, GREEN]);
    for (x, u) in [2_147_483_648.0, -3e9, f32::INFINITY, f32::NAN]
        .into_iter()
        .enumerate()
    {
        let uv = [[u, 0.0]; 2];
        let column = canvas.quad([x as f32, 0.0, 1.0, 2.0], Color::WHITE);
        canvas.draw(&[column.map(|vertex| ClipVertex { uv, ..vertex })]);
    }
    assert_eq!(canvas.art(), "GRGR GRGR");
}

#[rstest]
#[ignore = "needs Vulkan and OpenGL drivers"]
fn flat_depth_equals_a_clear(#[values("vulkan", "gl")] api: &str, #[values(1, 4)] samples: u32) {
    let mut canvas = canvas_on(&open(api), samples);
    canvas.clear(CLEAR, 0.1, 0);
    canvas.state.depth = Some(DepthTest {
        function: CompareFunction::Equal,
        write: false,
    });
    canvas.draw(&[canvas.cover(Color::WHITE, 0.1)]);
    assert_eq!(canvas.art(), "WWWW WWWW");

    let turned = canvas.cover(RED, 0.1).map(|vertex| {
        let [x, y, z, w] = vertex.position;
        let position = [2.3 * x - 0.7 * y, 0.7 * x + 2.9 * y, z, w];
        ClipVertex { position, ..vertex }
    });
    canvas.draw(&[turned]);
    assert_eq!(canvas.art(), "RRRR RRRR");
}

#[rstest]
#[ignore = "needs Vulkan and OpenGL drivers"]
fn the_scissor_clips_every_sample(#[values("vulkan", "gl")] api: &str) {
    let mut canvas = canvas_on(&open(api), 4);
    canvas.state.scissor = [1, 1, 2, 1].into();
    canvas.fill(WHOLE);
    assert_eq!(canvas.art(), ".... .WW.");
}

#[rstest]
#[ignore = "needs Vulkan and OpenGL drivers"]
fn every_sample_shows_the_texel_at_its_pixels_centre(#[values("vulkan", "gl")] api: &str) {
    let mut canvas = canvas_on(&open(api), 4);
    let texture = canvas.texture(Filter::Linear, &[row(&[RED, GREEN, RED, GREEN])]);
    canvas.state.shader.texels = Texels::Plain(texture);
    for mask in [0b0011, 0b1100] {
        canvas.state.raster.sample_mask = mask;
        canvas.fill(WHOLE);
    }
    assert_eq!(canvas.art(), "RGRG RGRG");
}

#[rstest]
#[case(CompareFunction::Never, ".... ....")]
#[case(CompareFunction::NotEqual, ".... ....")]
#[case(CompareFunction::Equal, "WWWW WWWW")]
#[ignore = "needs Vulkan and OpenGL drivers"]
fn stencil_is_tested_with_both_masks_empty(
    #[values("vulkan", "gl")] api: &str,
    #[case] function: CompareFunction,
    #[case] expected: &str,
) {
    let face = StencilFace {
        function,
        fail: StencilOperation::Keep,
        depth_fail: StencilOperation::Keep,
        pass: StencilOperation::Keep,
    };
    let mut canvas = canvas_on(&open(api), 1);
    canvas.state.stencil = Some(StencilTest {
        clockwise: face,
        counter_clockwise: face,
        reference: 7,
        read_mask: 0,
        write_mask: 0,
    });
    canvas.fill(WHOLE);
    assert_eq!(canvas.art(), expected);
}

#[rstest]
#[ignore = "needs Vulkan and OpenGL drivers"]
fn a_draw_sees_its_texture_as_it_then_was(#[values("vulkan", "gl")] api: &str) {
    let gpu = open(api);
    let mut canvas = canvas_on(&gpu, 1);
    let texture = canvas.bind(&[RED]);
    canvas.fill([0.0, 0.0, 1.0, 2.0]);
    let green = Image::filled([1, 1], GREEN);
    canvas.renderer.write(texture, 0, &green).unwrap();
    assert_eq!(canvas.art(), "R... R...");
    canvas.fill([1.0, 0.0, 1.0, 2.0]);
    canvas.renderer.destroy(texture);

    // This would overwrite the texture, had it gone back to the pool before the draw was submitted.
    let mut other = canvas_on(&gpu, 1);
    other.bind(&[Color::WHITE]);
    other.fill(WHOLE);
    assert_eq!(other.art(), "WWWW WWWW");
    assert_eq!(canvas.art(), "RG.. RG..");
}

#[rstest]
#[ignore = "needs Vulkan and OpenGL drivers"]
fn a_pooled_texture_is_written_unless_it_really_holds_the_same(
    #[values("vulkan", "gl")] api: &str,
) {
    let gpu = open(api);
    let show = |color: Color| {
        let mut canvas = canvas_on(&gpu, 1);
        canvas.bind(&[color]);
        assert_eq!(canvas.fill(WHOLE).first_pixel(), color);
    };
    [RED, RED, GREEN, RED].into_iter().for_each(show);

    // A write that is never submitted.
    canvas_on(&gpu, 1).bind(&[BLUE]);
    show(BLUE);

    // One whose submission fails.
    let mut canvas = canvas_on(&gpu, 1);
    canvas.bind(&[GREEN]);
    canvas.state.scissor.width = 99;
    let target = canvas.fill(WHOLE).target;
    assert!(canvas.renderer.read(target).is_err());
    drop(canvas);
    show(GREEN);
}

#[rstest]
#[ignore = "needs Vulkan and OpenGL drivers"]
fn work_submitted_early_is_kept(#[values("vulkan", "gl")] api: &str) {
    let mut canvas = canvas_on(&open(api), 1);
    canvas.fill([0.0, 0.0, 1.0, 1.0]);
    // About 8 MB of vertices, which is several submissions.
    for _ in 0..50_000 {
        canvas.fill([2.0, 1.0, 1.0, 1.0]);
    }
    assert_eq!(canvas.art(), "W... ..W.");
}

#[rstest]
#[ignore = "needs Vulkan and OpenGL drivers"]
fn an_error_fails_only_the_renderer_that_caused_it(#[values("vulkan", "gl")] api: &str) {
    let gpu = open(api);
    std::thread::scope(|scope| {
        scope.spawn(|| {
            for _ in 0..100 {
                let mut canvas = canvas_on(&gpu, 1);
                canvas.state.scissor.width = 99;
                canvas.fill(WHOLE);
                for _ in 0..2 {
                    let frame = canvas.renderer.read(canvas.target);
                    std::assert_matches!(frame, Err(RenderError::Failed(_)));
                }
            }
        });
        for _ in 0..100 {
            let mut canvas = canvas_on(&gpu, 1);
            canvas.fill([1.0, 0.0, 2.0, 1.0]);
            assert_eq!(canvas.art(), ".WW. ....");
        }
    });
}

#[rstest]
#[ignore = "needs Vulkan and OpenGL drivers"]
fn the_sample_mask_picks_samples(#[values("vulkan", "gl")] api: &str) {
    let mut canvas = canvas_on(&open(api), 4);
    for (mask, color) in [(0b0001, [252, 0, 0, 0]), (0b1110, [0, 252, 0, 0])] {
        canvas.state.raster.sample_mask = mask;
        canvas.draw(&[canvas.cover(Color(color), 0.0)]);
    }
    assert_eq!(canvas.first_pixel(), Color([63, 189, 0, 0]));
}

#[rstest]
#[ignore = "needs Vulkan and OpenGL drivers"]
fn wild_numbers_break_nothing(#[values("vulkan", "gl")] api: &str) {
    let gpu = open(api);
    for seed in 0..8 {
        let mut random = Rng::with_seed(seed);
        let mut canvas = random_canvas(gpu.renderer(), [19, 11], &mut random);
        randomize_state(&mut canvas, &mut random);
        // New states take long to compile, and new numbers do not.
        let state = canvas.state;
        for _ in 0..100 {
            canvas.state = state;
            let mut quads = [(); 3].map(|()| random_quad(&canvas, &mut random));
            make_wild(&mut canvas, &mut quads, &mut random);
            canvas.draw(&quads).read();
        }
        assert_eq!(
            canvas_on(&gpu, 1).fill(WHOLE).art(),
            "WWWW WWWW",
            "seed {seed}"
        );
    }
}
