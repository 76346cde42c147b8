//! The alpha, depth and stencil tests, blending, and several targets.

use fastrand::Rng;
use rstest::rstest;

use super::canvas::*;
use super::random::{random_blending, random_color};
use crate::api::*;
use crate::render::software::{Rounding, SoftwareRenderer};
use crate::render::*;

fn depth_test(function: CompareFunction) -> Option<DepthTest> {
    Some(DepthTest {
        function,
        write: true,
    })
}

fn stencil_test(function: CompareFunction, reference: u8, pass: StencilOperation) -> StencilTest {
    let face = StencilFace {
        function,
        fail: StencilOperation::Keep,
        depth_fail: StencilOperation::Keep,
        pass,
    };
    StencilTest {
        clockwise: face,
        counter_clockwise: face,
        reference,
        read_mask: 255,
        write_mask: 255,
    }
}

/// Finds the first pixel's stencil value by drawing against each in turn.
fn stored_stencil(canvas: &mut Canvas) -> u8 {
    (canvas.state.depth, canvas.state.shader.alpha_test) = (None, None);
    for value in 0..=255 {
        let test = stencil_test(CompareFunction::Equal, value, StencilOperation::Keep);
        canvas.state.stencil = Some(test);
        canvas.draw(&[canvas.cover(Color([value; 4]), 0.0)]);
    }
    canvas.first_pixel().0[0]
}

#[test]
fn comparisons_put_the_incoming_value_on_the_left() {
    let mut canvas = Canvas::new([1, 1]);
    for &function in CompareFunction::ALL {
        for incoming in [1, 2, 3] {
            let quad = canvas.cover(RED, f32::from(incoming) / 4.0);
            let stencil = stencil_test(function, incoming, StencilOperation::Keep);
            for tests in [(depth_test(function), None), (None, Some(stencil))] {
                canvas.clear(CLEAR, 0.5, 2);
                (canvas.state.depth, canvas.state.stencil) = tests;
                let drawn = canvas.draw(&[quad]).first_pixel() == RED;
                assert_eq!(drawn, function.passes(incoming, 2), "{tests:?}");
            }
        }
    }
}

#[rstest]
fn flat_depth_equals_a_clear_of_the_same_value(
    #[values(DepthFormat::Depth16, DepthFormat::Depth24)] depth_format: DepthFormat,
) {
    let spec = SurfaceSpec {
        depth_format,
        ..target_spec([3, 2])
    };
    let mut canvas = Canvas::on(SoftwareRenderer::default(), spec);
    canvas.state.depth = depth_test(CompareFunction::Equal);
    for depth in (0..=100).map(|percent| percent as f32 / 100.0) {
        canvas.clear(CLEAR, depth, 0);
        let mut slanted = canvas.cover(RED, depth);
        slanted[2].position[..2].copy_from_slice(&[1e9, -7.3]);
        assert_eq!(canvas.draw(&[slanted]).art(), "RRR RRR", "at {depth}");
    }
}

#[rstest]
#[case(DepthFormat::Depth24, 24, "R")]
#[case(DepthFormat::Depth24, 16, ".")]
#[case(DepthFormat::Depth16, 24, ".")]
fn depth_has_the_fewer_bits(
    #[case] depth_format: DepthFormat,
    #[case] bits: u32,
    #[case] expected: &str,
) {
    let renderer = SoftwareRenderer::with_precision(precision(|p| p.depth_bits = bits));
    let mut canvas = Canvas::on(
        renderer,
        SurfaceSpec {
            depth_format,
            ..target_spec([1, 1])
        },
    );
    canvas.state.depth = depth_test(CompareFunction::Less);
    assert_eq!(canvas.draw(&[canvas.cover(RED, 0.999_999)]).art(), expected);
}

#[rstest]
#[case::plain(0.0, 0.0, 1.0, "RRRR....")]
#[case::constant(0.25, 0.0, 1.0, "RR......")]
#[case::by_slope(0.0, -3.0, 1.0, "RRRRRRR.")]
#[case::viewport_range(0.0, 0.0, 0.7, "RRRRRR..")]
fn bias_and_range_move_a_ramp(
    #[case] constant: f32,
    #[case] slope: f32,
    #[case] far: f32,
    #[case] expected: &str,
) {
    let mut canvas = Canvas::new([8, 1]);
    canvas.clear(CLEAR, 0.5, 0);
    canvas.state.depth = depth_test(CompareFunction::Less);
    (
        canvas.state.raster.depth_bias,
        canvas.state.raster.slope_bias,
    ) = (constant, slope);
    canvas.state.viewport.max_depth = far;
    let mut ramp = canvas.cover(RED, 0.0);
    (ramp[1].position[2], ramp[2].position[2]) = (1.0, 1.0);
    assert_eq!(canvas.draw(&[ramp]).art(), expected);
}

#[rstest]
#[case(StencilOperation::Keep, [0, 7, 255])]
#[case(StencilOperation::Zero, [0, 0, 0])]
#[case(StencilOperation::Replace, [9, 9, 9])]
#[case(StencilOperation::Increment, [1, 8, 0])]
#[case(StencilOperation::Decrement, [255, 6, 254])]
#[case(StencilOperation::IncrementSaturation, [1, 8, 255])]
#[case(StencilOperation::DecrementSaturation, [0, 6, 254])]
#[case(StencilOperation::Invert, [255, 248, 0])]
fn stencil_operations_wrap_or_saturate(
    #[case] operation: StencilOperation,
    #[case] expected: [u8; 3],
) {
    let mut canvas = Canvas::new([1, 1]);
    let results = [0, 7, 255].map(|before| {
        canvas.clear(CLEAR, 1.0, before);
        canvas.state.stencil = Some(stencil_test(CompareFunction::Always, 9, operation));
        stored_stencil(canvas.draw(&[canvas.cover(RED, 0.0)]))
    });
    assert_eq!(results, expected);
}

#[rstest]
#[case::stencil_fails(0x03, 0.0, RED, 0x5d)]
#[case::depth_fails(0x02, 0.9, RED, 0x51)]
#[case::both_pass(0x02, 0.0, RED, 0x53)]
#[case::alpha_fails(0x02, 0.0, CLEAR, 0x52)]
fn each_outcome_runs_its_own_masked_operation(
    #[case] reference: u8,
    #[case] depth: f32,
    #[case] color: Color,
    #[case] expected: u8,
) {
    let mut canvas = Canvas::new([1, 1]);
    canvas.clear(CLEAR, 0.5, 0x52);
    let mut test = stencil_test(
        CompareFunction::Equal,
        reference,
        StencilOperation::Increment,
    );
    test.clockwise.fail = StencilOperation::Invert;
    test.clockwise.depth_fail = StencilOperation::Decrement;
    test.counter_clockwise.function = CompareFunction::Never;
    (test.read_mask, test.write_mask) = (0x0f, 0x0f);
    (canvas.state.stencil, canvas.state.depth) = (Some(test), depth_test(CompareFunction::Less));
    canvas.state.shader.alpha_test = Some((CompareFunction::Greater, 0));
    assert_eq!(
        stored_stencil(canvas.draw(&[canvas.cover(color, depth)])),
        expected
    );
}

/// One channel of the blend equation, in 255ths of a byte.
fn blended(blend: Blending, source: Color, destination: Color, channel: usize) -> i32 {
    let equation = if channel == 3 {
        blend.alpha
    } else {
        blend.color
    };
    let [s, d, k] = [source, destination, blend.constant].map(|color| color.0.map(i32::from));
    let saturation = if channel == 3 {
        255
    } else {
        s[3].min(255 - d[3])
    };
    // `Blend` lists each of these and then its inverse.
    let pairs = [
        255, s[channel], s[3], d[channel], d[3], k[channel], saturation,
    ];
    let factor = |factor: Blend| match (pairs[factor as usize / 2], factor as usize % 2) {
        (value, 0) => value,
        (value, _) => 255 - value,
    };
    let (s, d) = (
        s[channel] * factor(equation.source),
        d[channel] * factor(equation.destination),
    );
    [s + d, s - d, d - s, s.min(d), s.max(d)][equation.function as usize].clamp(0, 255 * 255)
}

#[rstest]
#[case(Rounding::Nearest, f64::round)]
#[case(Rounding::Down, f64::floor)]
#[case(Rounding::Up, f64::ceil)]
fn every_blend_equation_is_rounded_once(#[case] rounding: Rounding, #[case] round: fn(f64) -> f64) {
    let mut canvas = Canvas::with_precision([1, 1], precision(|p| p.blend_rounding = rounding));
    let mut random = Rng::with_seed(3);
    for _ in 0..10_000 {
        let mut blend = random_blending(&mut random);
        if random.bool() {
            blend.alpha = blend.color;
        }
        let (source, destination) = (random_color(&mut random), random_color(&mut random));
        canvas.clear(destination, 1.0, 0);
        canvas.state.blend = blend;
        let expected = [0, 1, 2, 3]
            .map(|i| round(f64::from(blended(blend, source, destination, i)) / 255.0) as u8);
        let drawn = canvas.draw(&[canvas.cover(source, 0.0)]).first_pixel();
        assert_eq!(
            drawn,
            Color(expected),
            "{source} over {destination}: {blend:?}"
        );
    }
}

#[test]
fn each_target_has_its_own_write_mask() {
    let mut canvas = Canvas::new([1, 1]);
    let targets = [1, 6, 8, 0].map(|write_mask| {
        let surface = canvas.renderer.create(&target_spec([1, 1])).unwrap();
        let planes = ClearValues {
            color: Some(Color([9; 4])),
            ..ClearValues::default()
        };
        canvas.renderer.clear(surface, planes).unwrap();
        Attachment {
            surface,
            write_mask,
        }
    });
    let vertices = &canvas.cover(Color([1, 2, 3, 4]), 0.0);
    let draw = DrawCall {
        targets: &targets,
        vertices,
        indices: &QUAD_INDICES,
        ..canvas.state
    };
    canvas.renderer.draw(&draw).unwrap();
    let drawn = targets.map(|target| canvas.renderer.read(target.surface).unwrap().pixels()[0].0);
    assert_eq!(drawn, [[1, 9, 9, 9], [9, 2, 3, 9], [9, 9, 9, 4], [9; 4]]);
}

#[test]
fn sampling_the_target_is_an_error_that_spares_it() {
    let mut canvas = Canvas::new([1, 1]);
    let surface = canvas.target;
    let texture = canvas.texture(Filter::Point, &[row(&[RED])]);
    canvas.state.shader.texels = Texels::Plain(Sampled { surface, ..texture });
    let targets = &[Attachment {
        surface,
        write_mask: 15,
    }];
    let outcome = canvas.renderer.draw(&DrawCall {
        targets,
        ..canvas.state
    });
    std::assert_matches!(outcome, Err(RenderError::Failed(_)));
    assert_eq!(canvas.art(), ".");
}

#[test]
fn clears_of_one_plane_keep_the_other_before_and_after_any_test() {
    let mut canvas = Canvas::new([1, 1]);
    for stencil in [7, 9] {
        let planes = [(None, Some(stencil)), (Some(0.5), None)];
        for (depth, stencil) in planes {
            let planes = ClearValues {
                color: Some(CLEAR),
                depth,
                stencil,
            };
            canvas.renderer.clear(canvas.target, planes).unwrap();
        }
        canvas.state.depth = depth_test(CompareFunction::Equal);
        canvas.state.stencil = Some(stencil_test(
            CompareFunction::Equal,
            stencil,
            StencilOperation::Keep,
        ));
        assert_eq!(canvas.draw(&[canvas.cover(RED, 0.5)]).art(), "R");
    }
}
