// A template: shader.rs fills in a `Variant`, and explains why each part is here.

struct Lookup {
    size: vec2f,
    // 1 for an axis that clamps, and 0 for one that repeats.
    clamps: vec2f,
    lod_bias: f32,
    first_level: f32,
    // 1 for a linear filter between levels, and 0 for the nearest level.
    mixes_levels: f32,
    padding: f32,
}

struct Parameters {
    // Whether alpha passes when it is below, at and above the reference.
    alpha_passes: vec3f,
    alpha_reference: f32,
    // Left, top, right and bottom.
    scissor: vec4f,
    lookup0: Lookup,
    lookup1: Lookup,
    min_depth: f32,
    depth_range: f32,
    depth_bias: f32,
    slope_bias: f32,
    depth_steps: f32,
    depth_step: f32,
    sample_mask: u32,
    // The width in the low half, and the height in the high one.
    viewport_size: u32,
}

var<immediate> parameters: Parameters;

{% set interpolation = "@interpolate(perspective, sample)" if per_sample else "" %}
struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) {{ interpolation }} color: vec4f,
{% for slot in range(textures) %}
    @location({{ 1 + slot }}) {{ interpolation }} uv{{ slot }}: vec2f,
{% endfor %}
{% if depth or per_sample %}
    @location(3) {{ interpolation }} clip: vec4f,
{% endif %}
{% if depth %}
    @location(4) @interpolate(flat, either) corner_z: f32,
{% endif %}
}

struct Output {
{% for slot in range(targets) %}
    @location({{ slot }}) color{{ slot }}: vec4f,
{% endfor %}
{% if depth %}
    @builtin(frag_depth) depth: f32,
{% endif %}
}

{% for slot in range(textures) %}
@group({{ slot }}) @binding(0) var texture{{ slot }}: texture_2d<f32>;
@group({{ slot }}) @binding(1) var sampler{{ slot }}: sampler;

fn texel{{ slot }}(uv: vec2f) -> vec4f {
{% if explicit_lookup %}
    let lookup = parameters.lookup{{ slot }};
    let at = reduced(uv, lookup);
    let levels = choose_levels(uv, lookup);
    let larger = textureSampleLevel(texture{{ slot }}, sampler{{ slot }}, at, levels.larger);
    let smaller = textureSampleLevel(texture{{ slot }}, sampler{{ slot }}, at, levels.larger + 1.0);
    return select(larger, larger + (smaller - larger) * levels.smaller_share, levels.smaller_share > 0.0);
{% else %}
    return textureSample(texture{{ slot }}, sampler{{ slot }}, uv);
{% endif %}
}
{% endfor %}

// A coordinate from 0 to 2 that shows the same texels. Both Wrap and Mirror repeat after 2.
fn reduced(uv: vec2f, lookup: Lookup) -> vec2f {
    return select(uv - 2.0 * floor(uv * 0.5), saturate(uv), lookup.clamps > vec2f());
}

struct Levels {
    // For a sampler that takes the nearest level, in a view that starts at the first level allowed.
    larger: f32,
    smaller_share: f32,
}

fn choose_levels(uv: vec2f, lookup: Lookup) -> Levels {
    let texels_per_pixel = max(length(dpdx(uv) * lookup.size), length(dpdy(uv) * lookup.size));
    let lod = log2(clamp(texels_per_pixel, 1e-18, 1e18)) + lookup.lod_bias;
    let exact = clamp(lod - lookup.first_level, 0.0, 16.0);
    let level = select(floor(exact + 0.5), exact, lookup.mixes_levels > 0.0);
    // A sampler minifies at any level above 0, and a quarter is within every sampler's precision.
    // The threshold forgives rounding in a one-to-one draw.
    return Levels(floor(level) + select(0.0, 0.25, lod > 1e-4), fract(level));
}

fn stored_depth(zw: vec2f, corner_z: f32) -> f32 {
    // Interpolating three equal depths may not give quite that depth.
    let z = select(zw.x / zw.y, corner_z, (abs(zw.x / zw.y - corner_z) < 1e-6));
    let depth = parameters.min_depth + z * parameters.depth_range;
    let slope = max(abs(dpdx(depth)), abs(dpdy(depth)));
    let biased = saturate(depth + parameters.depth_bias + slope * parameters.slope_bias);
    return round(biased * parameters.depth_steps) * parameters.depth_step;
}

// From this sample to the centre of its pixel, in the steps of `dpdx` and `dpdy`.
fn way_to_centre(clip: vec4f) -> vec2f {
    let size = vec2f(vec2u(parameters.viewport_size & 0xffffu, parameters.viewport_size >> 16u));
    let pixels = (clip.xy / clip.w + 1.0) * 0.5 * size;
    return (0.5 - fract(pixels)) * sign(vec2f(dpdx(pixels.x), dpdy(pixels.y)));
}

fn passes_alpha_test(alpha: f32) -> bool {
    let excess = round(alpha * 255.0) - parameters.alpha_reference;
    let passes = parameters.alpha_passes;
    return select(select(passes.y, passes.x, (excess < 0.0)), passes.z, (excess > 0.0)) > 0.0;
}

@vertex
fn vertex(
    @location(0) position: vec4f,
    @location(1) uv0: vec2f,
    @location(2) uv1: vec2f,
    @location(3) color: vec4f,
) -> Varyings {
    var out: Varyings;
    out.position = position;
    out.color = color;
{% for slot in range(textures) %}
    out.uv{{ slot }} = uv{{ slot }};
{% endfor %}
{% if depth or per_sample %}
    out.clip = position;
{% endif %}
{% if depth %}
    out.corner_z = position.z / position.w;
{% endif %}
    return out;
}

@fragment
fn fragment(
    in: Varyings,
{% if sample_mask %}
    @builtin(sample_index) sample_index: u32,
{% endif %}
) -> Output {
    var out: Output;
{% if per_sample %}
    let way = way_to_centre(in.clip);
{% endif %}
{% for name in ["color", "uv0", "uv1"][:1 + textures] %}
    var {{ name }} = in.{{ name }};
{% if per_sample %}
    {{ name }} += dpdx({{ name }}) * way.x + dpdy({{ name }}) * way.y;
{% endif %}
{% endfor %}
{% if textures > 0 %}
    let texel = texel0(uv0);
    color *= {{ "vec4f(1.0 - texel.rgb, texel.a)" if inverted else "texel" }};
{% endif %}
{% if textures > 1 %}
    color *= texel1(uv1) * vec4f(2.0, 2.0, 2.0, 1.0);
{% endif %}
{% if depth %}
    out.depth = stored_depth(in.clip.zw, in.corner_z);
{% endif %}
{% if sample_mask %}
    if (parameters.sample_mask & (1u << sample_index)) == 0u {
        discard;
    }
{% endif %}
{% if scissor %}
    if any(in.position.xy < parameters.scissor.xy) || any(in.position.xy >= parameters.scissor.zw) {
        discard;
    }
{% endif %}
{% if alpha_test %}
    if !passes_alpha_test(saturate(color.a)) {
        discard;
    }
{% endif %}
{% for slot in range(targets) %}
    out.color{{ slot }} = color;
{% endfor %}
    return out;
}
