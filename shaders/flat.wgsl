// Unlit things: boards, text, shapes, lines and pictures.

struct Flat {
    on_board: f32,
}

struct Ribbon {
    room_light: f32,
    additive: f32,
}

@group(0) @binding(2) var<uniform> canvas: Flat;
@group(0) @binding(2) var<uniform> ribbon: Ribbon;
@group(1) @binding(0) var glyph_texture: texture_2d_array<f32>;
// The picture that deferred text is drawn over.
@group(2) @binding(0) var underlay_texture: texture_2d_array<f32>;

// The width of a glyph's distance field, from 0 to 1.
const FIELD_TEXELS = 14.0;

// In a picture whose text is deferred, an alpha of zero marks where nothing hides a board.
@fragment
fn shade_board(in: Fragment) -> @location(0) vec4f {
    return opaque(in.colour.rgb, in) * vec4f(1.0, 1.0, 1.0, 1.0 - frame.defers_text);
}

// A glyph's `uv` is in texels, and a shape's is far below zero.
fn is_glyph(uv: vec2f) -> bool {
    return uv.y > -1000.0;
}

fn flat_opacity(in: Fragment) -> f32 {
    let uv = in.uv_exposure.xy;
    let field = textureSampleBias(glyph_texture, first_sampler, uv / vec2f(textureDimensions(glyph_texture)), 0, -1.0).r;
    let texels = fwidth(uv);
    // The edge is one pixel wide at any distance.
    let pixel = clamp(0.5 * (texels.x + texels.y) / FIELD_TEXELS, 1e-3, 0.55);
    // Blending in linear light thins dark letters, so they are made a little bolder.
    let bias = mix(0.85, 0.55, saturate(4.0 * in.colour.g));
    return in.colour.a * select(1.0, saturate((field - 0.5) / pixel + bias), is_glyph(uv));
}

@fragment
fn shade_flat(in: Fragment) -> @location(0) vec4f {
    let left_out = (frame.defers_text > 0.0) & is_glyph(in.uv_exposure.xy);
    return blended(in.colour.rgb, f32(!left_out) * flat_opacity(in));
}

// Shapes are drawn again only on a board.
@vertex
fn place_deferred_flat(vertex: Vertex) -> Placed {
    var out = placed(vertex, in_room(vertex.position), 0u);
    out.cut[0] = select(2.0 * canvas.on_board - 1.0, 1.0, is_glyph(vertex.uv));
    out.local = out.clip.xyw;
    return out;
}

@fragment
fn shade_deferred_flat(in: Fragment) -> @location(0) vec4f {
    let hidden = textureSampleLevel(underlay_texture, second_sampler, 0.5 + 0.5 * in.local.xy / in.local.z, 0, 0.0).a;
    // It gives way early, so that thin things in front keep their strength.
    return blended(in.colour.rgb, flat_opacity(in) * saturate(1.0 - 2.0 * canvas.on_board * hidden));
}

@fragment
fn shade_ribbon(in: Fragment) -> @location(0) vec4f {
    let core = in.uv_exposure.y;
    let coverage = saturate((1.0 - abs(in.uv_exposure.x)) / max(1.0 - core, 1e-3)) * 2.0 * core / (1.0 + core);
    let colour = blended(in.colour.rgb * mix(1.0, frame.brightness, ribbon.room_light), in.colour.a * coverage);
    return vec4f(colour.rgb, colour.a * (1.0 - ribbon.additive));
}

@fragment
fn shade_picture(in: Fragment) -> @location(0) vec4f {
    let colour = in.colour * textureSample(albedo_texture, first_sampler, in.uv_exposure.xy, 0);
    return blended(colour.rgb, colour.a);
}

// What `bench` measures the cost of shading against.
@fragment
fn shade_grey() -> @location(0) vec4f {
    return vec4f(0.5, 0.5, 0.5, 1.0);
}
