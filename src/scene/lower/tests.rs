//! What steps become on the wire, and which capabilities keep them from older backends.

use std::path::Path;

use rstest::rstest;
use serde_json::{Value, json};

use crate::api::{Call, Feature, Named, wire_value};
use crate::scene::{Expectation, LoadError, Plan, Suite};

const OBJECTS: &str = "
[device]
back_buffer = true
[textures]
plain = { fill = 'Red', size = [2, 1], mips = [{ fill = 'Red' }] }
packed = { format = 'Bgr565', size = [2, 1], bytes = '00F8 e007' }
blocks = { format = 'Dxt1', size = [4, 4] }
again = { saved = 'plain', size = [1, 1] }
[targets]
eight = { size = [2, 1], samples = 8 }
target = { size = [2, 1] }
halves = { size = [2, 1], format = 'HalfVector4' }
chain = { size = [2, 1], mipmap = true }
[vertex_buffers]
corners = { type = 'VertexPositionColor', count = 3 }
[index_buffers]
ring = { count = 4, dynamic = true }
[effects]
basic = { kind = 'BasicEffect' }
copy = { kind = 'BasicEffect', clone_of = 'basic' }
shown = { kind = 'ShowValue', value = { type = 'int' } }
last = { kind = 'SampleSlot', slot = 15 }
";

fn load(step: &str) -> Result<Plan, LoadError> {
    let text = format!("steps = [{step}, {{ end = {{}}, throws = 'Argument' }}]{OBJECTS}");
    let suite = Suite::parse(Path::new("a.toml"), &text)?;
    Ok(Plan::clone(&*suite.cases[0].plan()?))
}

#[rstest]
#[case::as_released(
    "set_data = { texture = 'plain', level = 1, fill = 'Lime' }",
    json!({ "set_data": { "texture": "plain", "level": 1, "image": { "size": [1, 1], "rgba": "AP8A/w==" } } }),
)]
#[case::target(
    "set_data = { texture = 'target', fill = 'Lime' }",
    json!({ "write_data": { "texture": "target", "overload": "whole", "data": "00ff00ff00ff00ff", "element": 4 } }),
)]
#[case::rect(
    "set_data = { texture = 'plain', rect = [1, 0, 1, 1], fill = 'Lime' }",
    json!({ "write_data": {
        "texture": "plain", "overload": "region", "data": "00ff00ff", "element": 4,
        "level": 0, "rect": [1, 0, 1, 1], "start": 0, "count": 1,
    } }),
)]
#[case::range(
    "set_data = { texture = 'packed', start = 1, bytes = '0000 1111 2222' }",
    json!({ "write_data": {
        "texture": "packed", "overload": "range", "data": "000011112222", "element": 2, "start": 1, "count": 2,
    } }),
)]
#[case::wrong_on_purpose(
    "set_data = { texture = 'packed', level = -1, bytes = '$null' }, throws = 'ArgumentNull'",
    json!({ "write_data": {
        "texture": "packed", "overload": "region", "data": null, "element": 2,
        "level": -1, "rect": null, "start": 0, "count": 0,
    } }),
)]
#[case::read(
    "get_data = { texture = 'blocks', start = 1 }",
    json!({ "read_data": {
        "texture": "blocks", "overload": "range", "data": "cd".repeat(9), "element": 1, "start": 1, "count": 8,
    } }),
)]
#[case::level(
    "expect_pixels = { of = 'chain', level = 1, art = '.' }",
    json!({ "read_level": { "texture": "chain", "level": 1 } }),
)]
#[case::vertices(
    "write_buffer = { buffer = 'corners', vertices = [{ position = [1, 0, -2], color = 'Blue' }], offset = 16 }",
    json!({ "write_buffer": {
        "buffer": "corners", "overload": "region", "data": "0000803f00000000000000c00000ffff", "element": 16,
        "offset": 16, "start": 0, "count": 1, "stride": 16,
    } }),
)]
#[case::indices(
    "write_buffer = { buffer = 'ring', indices = [1, 258], options = 'Discard' }",
    json!({ "write_buffer": {
        "buffer": "ring", "overload": "range", "data": "01000201", "element": 2,
        "start": 0, "count": 2, "options": "Discard",
    } }),
)]
fn a_step_becomes(#[case] step: &str, #[case] wire: Value) {
    let plan = load(&format!("{{ {step} }}")).unwrap();
    let call = plan.script.calls().nth(plan.script.len() - 2).unwrap();
    assert_eq!(wire_value(call), wire);
    assert_eq!(&serde_json::from_value::<Call>(wire).unwrap(), call);
}

#[rstest]
#[case("set_data = { texture = 'plain', fill = 'Lime' }", &[])]
#[case("set = { render_targets = ['target'] }", &[])]
#[case("set = { texture = 'packed' }", &["formats"])]
#[case("set = { texture = 'blocks' }", &["formats", "compressed_formats"])]
#[case("set = { texture = 'halves' }", &["formats", "float_formats"])]
#[case("set = { texture = 'chain' }", &["target_mipmaps"])]
#[case("get = { of = 'plain', property = 'level_count' }", &["formats"])]
#[case("get_data = { texture = 'plain' }", &["data_regions"])]
#[case("capture = { name = 'a', of = 'plain', level = 1 }", &["data_regions"])]
#[case("reset_device = {}", &["device_reset"])]
#[case("set = { vertex_texture = '$null' }", &["vertex_textures"])]
#[case("expect_state = { vertex_texture = '$null' }", &["vertex_textures"])]
#[case("apply = { effect = 'last' }", &["slot_effects"])]
#[case("parameter = { effect = 'basic', index = -1 }", &["effect_parameters"])]
#[case("draw_primitives = { primitive = 'LineStrip', vertices = [{ position = [0, 0, 0] }], copies = 2 }", &["lines"])]
#[case("draw_primitives = { vertices = [], range = { primitive_count = 0 } }", &["draw_ranges"])]
#[case("set = { vertex_buffers = [] }", &["buffers"])]
#[case("set = { index_buffer = '$null' }", &["buffers"])]
#[case("expect_state = { index_buffer = '$null' }", &["buffers"])]
#[case("dispose = 'ring'", &["buffers"])]
#[case("draw_buffers = { primitive = 'LineList', range = { primitive_count = 1 } }", &["lines", "buffers"])]
#[case("apply = { effect = 'copy' }", &["effect_clones"])]
#[case("apply = { effect = 'shown' }", &["effect_details"])]
#[case("technique = { effect = 'last', index = 0 }", &["slot_effects", "effect_details"])]
#[case("set = { texture = 'again' }", &["saved_textures"])]
#[case("set = { texture = 'eight' }", &["sample_counts"])]
#[case("get_data = { device = 'device' }", &["back_buffer_regions"])]
fn what_is_new_since_the_first_release_needs_a_new_capability(
    #[case] step: &str,
    #[case] new: &[&str],
) {
    let needs = load(&format!("{{ {step} }}")).unwrap().script.needs();
    assert_eq!(
        Vec::from_iter((&needs - &Feature::all()).iter().map(|need| need.name())),
        new
    );
}

#[test]
fn expected_bytes_are_compared_in_their_wire_form() {
    let plan = load("{ get_data = { texture = 'packed' }, returns = '00F8 e007' }").unwrap();
    let expectation = &plan.expected[plan.expected.len() - 2].expectation;
    assert!(matches!(expectation, Expectation::Value(expected) if expected.value == "00f8e007"));
}

#[test]
fn a_reset_gives_later_checks_the_new_size() {
    load("{ reset_device = { size = [3, 1] } }, { expect_pixels = { art = '...' } }").unwrap();
}

#[rstest]
#[case(
    "{ set_data = { texture = 'plain', level = 2, fill = 'Red' } }",
    "no such level"
)]
#[case(
    "{ set_data = { texture = 'plain', rect = [1, 0, 2, 1], fill = 'Red' } }",
    "not inside"
)]
#[case("{ set_data = { texture = 'plain', art = '...' } }", "must be 2x1")]
#[case("{ set_data = { texture = 'packed', fill = 'Red' } }", "as `bytes`")]
#[case(
    "{ set_data = { texture = 'packed', bytes = '00 11 22' } }",
    "2-byte elements"
)]
#[case("{ set_data = { texture = 'packed', bytes = '0g' } }", "no hex digit")]
#[case(
    "{ get_data = { texture = 'packed', level = 0, overload = 'range' } }",
    "does not take"
)]
#[case("{ get_data = { texture = 'packed', element = 0 } }", "1, 2, 4, 8, 12")]
#[case("{ get_data = { texture = 'packed', length = 4000000000 } }", "limit")]
#[case(
    "{ get_data = { texture = 'packed' }, returns = '00f8' }",
    "has 4 bytes"
)]
#[case("{ expect_pixels = { of = 'packed', color = 'Red' } }", "not colours")]
#[case("{ expect_pixels = { level = 1, color = 'Red' } }", "no such level")]
#[case("{ parameter = { effect = 'basic' } }", "either `name` or `index`")]
#[case(
    "{ write_buffer = { buffer = 'ring', vertices = [] } }",
    "either `indices`"
)]
#[case("{ write_buffer = { buffer = 'ring', indices = [65536] } }", "`wide`")]
#[case(
    "{ write_buffer = { buffer = 'corners', bytes = '', options = 'None' } }",
    "`dynamic`"
)]
#[case(
    "{ read_buffer = { buffer = 'ring', stride = 4 } }",
    "only a vertex buffer"
)]
#[case("{ read_buffer = { buffer = 'ring', count = 2000000000 } }", "limit")]
#[case("{ read_buffer = { buffer = 'plain' } }", "not a buffer")]
#[case("{ set = { vertex_buffers = ['ring'] } }", "not a vertex buffer")]
#[case("{ set = { vertex_offsets = [1] } }", "for each of")]
#[case(
    "{ draw_buffers = { indexed = true, range = { primitive_count = 1 } } }",
    "`vertex_count`"
)]
#[case(
    "{ draw_buffers = { range = { primitive_count = 2000000000 } } }",
    "limit"
)]
#[case(
    "{ parameter = { effect = 'shown', index = 2, value = [1, 2], count = 3 } }",
    "for each of"
)]
#[case(
    "{ parameter = { effect = 'shown', index = 2, value = [0.5], type = 'Int32' } }",
    "whole number"
)]
#[case(
    "{ parameter = { effect = 'shown', index = 2, read = true } }",
    "needs a `type`"
)]
#[case(
    "{ parameter = { effect = 'basic', index = 2, read = true } }",
    "need a custom effect"
)]
#[case("{ technique = { effect = 'basic', index = 0 } }", "stock effects")]
#[case("{ get = { of = 'copy', property = 'applies' } }", "cannot count")]
#[case("{ get_data = { device = 'device', level = 0 } }", "no `level`")]
fn a_mistake_is_named(#[case] step: &str, #[case] words: &str) {
    let error = load(step).unwrap_err().to_string();
    assert!(error.contains(words), "{error}");
}

#[rstest]
#[case("", "give a `count`")]
#[case("count = 2, bytes = '00'", "2 times 24 bytes")]
#[case("count = 2000000000", "limit")]
#[case("count = 1, stride = 24", "either `type`")]
#[case("count = 1, elements = []", "needs an element")]
#[case("count = 1, elements = [P, P]", "repeated")]
#[case("count = 1, elements = [P], stride = 8", "take 12 bytes")]
#[case(
    "count = 1, elements = [P, { usage = 'Color', format = 'Color', offset = 8 }]",
    "lie apart"
)]
#[case(
    "count = 1, elements = [{ usage = 'Color', format = 'Color', offset = 4294967292 }]",
    "end within"
)]
fn a_mistake_in_a_vertex_buffer_is_named(#[case] keys: &str, #[case] words: &str) {
    let keys = keys.replace('P', "{ usage = 'Position', format = 'Vector3' }");
    refuses_object(&format!("vertex_buffers.wrong = {{ {keys} }}"), words);
}

#[rstest]
#[case("format = 'Dxt5', size = [5, 4], bytes = '00'", "take 32 bytes, not 1")]
#[case("format = 'Alpha8', bytes = '00'", "need a `size`")]
#[case(
    "format = 'Alpha8', size = [2, 1], bytes = '0000', mips = [{ fill = 'Red' }]",
    "needs `bytes`"
)]
#[case("format = 'Alpha8', art = '.'", "as `bytes` alone")]
#[case("size = [1, 1]", "exactly one of")]
#[case("art = '.', mipmap = true", "as `mips`")]
#[case("stream = 'absent.png'", "cannot read `absent.png`")]
#[case("stream = 'a.png', format = 'Color'", "goes only with")]
#[case("saved = 'wrong'", "needs a `size`")]
#[case("fill = 'Red', size = [1, 1], jpeg = true", "`saved` needs")]
fn a_mistake_in_a_texture_is_named(#[case] keys: &str, #[case] words: &str) {
    refuses_object(&format!("textures.wrong = {{ {keys} }}"), words);
}

#[rstest]
#[case("kind = 'ShowValue'", "needs a `value`")]
#[case("kind = 'ShowValue', value = { type = 'int', length = 0 }", "2 to 30")]
#[case(
    "kind = 'ShowValue', value = { type = 'float4x4', length = 8 }",
    "2 to 30"
)]
#[case("kind = 'ShowValue', value = { type = 'float4x3' }, slot = 3", "is 2")]
#[case("kind = 'Tint', blend = {}", "only a new `OwnStates`")]
#[case("kind = 'OwnStates', blend = { multi_sample_mask = 1 }", "sets only")]
#[case("kind = 'Tint', clone_of = 'wrong'", "declared before")]
fn a_mistake_in_an_effect_is_named(#[case] keys: &str, #[case] words: &str) {
    refuses_object(&format!("effects.wrong = {{ {keys} }}"), words);
}

#[test]
fn a_texture_is_not_saved_before_its_original_is_made() {
    let text = "steps = [{ expect_pixels = { of = 'a', color = 'Red' } }]
        textures.a = { saved = 'b', size = [1, 1] }
        targets.b = { size = [1, 1] }";
    let error = Suite::parse(Path::new("a.toml"), text).unwrap_err();
    assert!(
        error.to_string().contains("needs a `create` step"),
        "{error}"
    );
}

fn refuses_object(declaration: &str, words: &str) {
    let text = format!("steps = []\n{declaration}");
    let error = Suite::parse(Path::new("a.toml"), &text)
        .unwrap_err()
        .to_string();
    assert!(
        error.contains(words) && error.contains("a.toml:2"),
        "{error}"
    );
}
