//! `lint`.

use rstest::rstest;

use crate::support::{Folder, painting, passing, scene};

fn batch(begin: &str, draws: &[&str], check: &str) -> String {
    let draws: String = draws
        .iter()
        .map(|draw| format!("{{ draw = {{ {draw} }} }}, "))
        .collect();
    scene(&format!(
        "{{ begin = {{ {begin} }} }}, {draws}{{ end = {{}} }},\n{{ expect_pixels = {{ {check} }} }}"
    ))
}

/// Point-samples a texture on two borders, 2 texels apart, and averages the results. If both ties go
/// the same way, whichever it is, one gives red and the other black.
fn mixing_two_ties(address: &str, art: &str, left: u32) -> String {
    scene(&format!(
        "{{ set = {{ render_targets = ['two'] }} }}, {{ clear = {{ color = 'Black' }} }}, \
         {{ begin = {{ sampler = {{ filter = 'Point', address_u = '{address}' }} }} }}, \
         {{ draw = {{ texture = 'four', dest = [0, 0, 2, 1], source = [{left}, 0, 4, 1] }} }}, {{ end = {{}} }}, \
         {{ set = {{ render_targets = [] }} }}, {{ begin = {{}} }}, {{ draw = {{ texture = 'two', dest = [0, 0, 1, 1] }} }}, {{ end = {{}} }},\n\
         {{ expect_pixels = {{ rect = [0, 0, 1, 1], color = [128, 0, 0], tolerance = 1 }} }}"
    )) + &format!("four = {{ art = '{art}' }}\n[targets]\ntwo.size = [2, 1]\n")
}

const RED: &str = "texture = 'white', position = [0, 0], color = 'Red', layer_depth = 0.5";
const FIRST_IS_RED: &str = "rect = [0, 0, 1, 1], color = 'Red'";

#[test]
fn the_shipped_suite_is_clean() {
    Folder::new().run("lint").exits(0);
}

#[rstest]
#[case::edge_tie(batch("", &["texture = 'white', position = [0.5, 0], color = 'Red'"], "rect = [0, 0, 3, 1], art = 'R..'"), "ignore = [[0, 0, 2, 1]]")]
#[case::subpixel(batch("", &["texture = 'white', position = [0.52, 0], color = 'Red'"], "rect = [0, 0, 3, 1], art = '.R.'"), "4 bits")]
#[case::snapping_tie(batch("", &["texture = 'white', position = [0.53125, 0], color = 'Red'"], "rect = [0, 0, 3, 1], art = '.R.'"), "going left")]
#[case::clipped_then_snapped(
    batch("", &["texture = 'white', dest = [6, 0, 2, 7], rotation = 0.4, color = 'Red'"], "rect = [7, 1, 1, 1], color = 'Red'").replace("[4, 3]", "[8, 6]"),
    "after clipping"
)]
#[case::texel_tie(
    batch("sampler = 'PointClamp'", &["texture = 'pair', dest = [0, 0, 1, 1]"], FIRST_IS_RED) + "pair = { art = '.R' }\n",
    "texel ties"
)]
#[case::texel_ties_across_a_mirror(mixing_two_ties("Mirror", "...R", 2), "up at some borders")]
#[case::texel_ties_side_by_side(mixing_two_ties("Clamp", ".RR.", 0), "up at some borders")]
#[case::rounding(
    batch("blend = 'NonPremultiplied'", &["texture = 'white', position = [0, 0], color = [100, 0, 0, 128]"], "rect = [0, 0, 1, 1], color = [50, 0, 0, 191]"),
    "rounding up"
)]
#[case::depth(
    batch("depth_stencil = 'Default'", &[RED, "texture = 'white', position = [0, 0], layer_depth = 0.500001"], FIRST_IS_RED),
    "16 bits of depth"
)]
#[case::depth_bias(
    batch("depth_stencil = 'Default', rasterizer = { depth_bias = 0.3 }", &[RED], FIRST_IS_RED).replace("steps = [", "steps = [{ clear = { depth = 0.9 } }, "),
    "twice the depth bias"
)]
#[case::depth_slope(
    batch(
        "depth_stencil = 'Default', rasterizer = { slope_scale_depth_bias = 4 }, transform = [1,0,0.05,0, 0,1,0.05,0, 0,0,1,0, 0,0,0,1]",
        &[RED], FIRST_IS_RED,
    ).replace("steps = [", "steps = [{ clear = { depth = 0.79 } }, "),
    "the gradient's length"
)]
#[case::filter_weights(
    batch("", &["texture = 'pair', dest = [0, 0, 5, 1]"], "rect = [1, 0, 1, 1], color = [25, 0, 0], tolerance = 2") + "pair = { art = '.R' }\n",
    "4 bits in filter weights"
)]
#[case::huge_coordinates(
    batch("sampler = 'PointClamp'", &["texture = 'pair', position = [0, 0], source = [40000, 0, 1, 1]"], FIRST_IS_RED) + "pair = { art = '.R' }\n",
    "overflowing"
)]
#[case::lod_bias(
    batch("sampler = { filter = 'Point', mip_map_level_of_detail_bias = 3 }", &["texture = 'chain', position = [0, 0]"], FIRST_IS_RED)
        + "chain = { fill = 'Blue', size = [8, 1], mips = [{ fill = 'Blue' }, { fill = 'Blue' }, { fill = 'Red' }] }\n",
    "bias of at most 2"
)]
#[case::sort_tie(batch("sort = 'BackToFront'", &[RED, "texture = 'white', position = [0, 0], layer_depth = 0.5"], FIRST_IS_RED), "sort ties")]
#[case::vacuous(batch("", &[RED], "rect = [2, 2, 1, 1], color = 'Black'"), "holds with the draws removed")]
#[case::loose(batch("", &[RED], &format!("{FIRST_IS_RED}, tolerance = 9")), "wider than needed")]
#[case::wrong(batch("", &[RED], "color = 'Red'"), "does not pass on the reference")]
fn a_weak_check_is_named(#[case] text: String, #[case] words: &str) {
    Folder::with("a.toml", text)
        .run("lint a.toml")
        .exits(1)
        .says("a.toml:3: ")
        .says(words);
}

#[test]
fn an_unused_object_is_named() {
    Folder::with("a.toml", passing() + "spare = { art = 'R' }")
        .run("lint .")
        .exits(1)
        .says("a.toml:13: the object `spare` is unused");
}

#[rstest]
#[case::masked(batch("", &["texture = 'white', position = [0.5, 0], scale = [3, 1], color = 'Red'"], "rect = [0, 0, 4, 1], art = '?RR?'"))]
#[case::pinned(format!("contracts = ['sort.ties-exact']\n{}", batch("sort = 'BackToFront'", &[RED, "texture = 'white', position = [0, 0], layer_depth = 0.5"], FIRST_IS_RED)))]
#[case::nothing_is_the_point(batch("rasterizer = 'CullClockwise'", &[RED], "color = 'Black', nothing_drawn = true"))]
#[case::probe_beside(painting(
    "'Red'",
    "color = 'Red' } },\n{ expect_pixels = { rect = [0, 0, 1, 1], color = 'Black'"
))]
fn a_sound_scene_is_clean(#[case] text: String) {
    Folder::with("a.toml", text).run("lint a.toml").exits(0);
}

/// Two cases that draw `width` of a new target's two pixels, and expect `color` in both on line 4.
fn uncleared(width: u32, color: &str) -> String {
    scene(&format!(
        "{{ set = {{ render_targets = ['new'] }} }}, {{ begin = {{ sort = '$sort' }} }},\n\
         {{ draw = {{ texture = 'white', dest = [0, 0, {width}, 1] }} }}, {{ end = {{}} }}, {{ set = {{ render_targets = [] }} }},\n\
         {{ expect_pixels = {{ of = 'new', rect = [1, 0, 1, 1], color = {color} }} }}"
    )) + "[targets]\nnew.size = [2, 1]\n[parameters]\nsort = ['Deferred', 'Immediate']"
}

#[rstest]
#[case::passes_by_luck(uncleared(1, "[68, 34, 136]"), 0, 1)]
#[case::fails(uncleared(1, "'White'"), 1, 1)]
#[case::drawn_over(uncleared(2, "'White'"), 0, 0)]
fn run_warns_once_of_an_undefined_surface(
    #[case] text: String,
    #[case] code: i32,
    #[case] warnings: usize,
) {
    let folder = Folder::with("a.toml", text);
    let ran = folder
        .command("run a.toml --json out.json")
        .output()
        .unwrap();
    let [stdout, stderr] = [ran.stdout, ran.stderr].map(|text| String::from_utf8(text).unwrap());
    let warning = "warning: a.toml:4: this depends on an undefined surface";
    assert_eq!(stderr.matches(warning).count(), warnings, "{stderr}");
    assert_eq!(ran.status.code(), Some(code));
    assert!(!(stdout + &folder.read("out.json")).contains("undefined"));
}

#[test]
fn run_warns_of_a_second_target_that_the_effect_does_not_write() {
    let text = scene(
        "{ set = { render_targets = ['one', 'two'] } }, { clear = { color = 'Red' } },\n\
         { begin = {} }, { draw = { texture = 'white', position = [0, 0] } }, { end = {} }, { set = { render_targets = [] } },\n\
         { expect_pixels = { of = 'two', color = 'Red' } }",
    ) + "[targets]\none.size = [1, 1]\ntwo.size = [1, 1]";
    Folder::with("a.toml", text)
        .run("run a.toml")
        .exits(0)
        .says("warning: a.toml:4: this depends on an undefined surface");
}

#[test]
fn an_invalid_scene_is_not_a_mere_finding() {
    Folder::with("a.toml", scene("{ begn = {} }"))
        .run("lint .")
        .exits(2)
        .says("a.toml:2");
}
