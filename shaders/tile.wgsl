// A finished picture, laid on a window.

struct TileLayout {
    tangents: vec4f,
    corner: vec2f,
    size: vec2f,
    map_gamma: f32,
    rows: i32,
    layer: i32,
    dims_encoded: f32,
}

@group(0) @binding(2) var<uniform> tile: TileLayout;
@group(1) @binding(0) var picture_texture: texture_2d_array<f32>;
@group(2) @binding(0) var map_texture: texture_2d_array<f32>;

// `REACH` in src/desktop/cave/cube.rs.
const FACE_REACH = 1.002;

fn on_target(vertex: Vertex) -> Placed {
    var out = placed(vertex, vertex.position, 0u);
    out.clip = vec4f(2.0 * tile.corner + tile.size * (vertex.position.xy + 1.0) - 1.0, 0.5, 1.0);
    return out;
}

@vertex
fn place_tile(vertex: Vertex, @builtin(view_index) view: u32) -> Placed {
    var out = on_target(vertex);
    out.cut[0] = select(-1.0, 1.0, tile.layer < 0 || u32(tile.layer) == view);
    return out;
}

@vertex
fn place_encoded(vertex: Vertex) -> Placed {
    return on_target(vertex);
}

// Samplers repeat, so this keeps clear of the opposite edge.
fn inset(uv: vec2f, size: vec2u) -> vec2f {
    return clamp(uv, 0.5 / vec2f(size), 1.0 - 0.5 / vec2f(size));
}

fn picture_at(uv: vec2f, layer: i32) -> vec4f {
    return textureSampleLevel(picture_texture, first_sampler, inset(uv, textureDimensions(picture_texture)), layer, 0.0);
}

fn srgb_encoded(light: vec3f) -> vec3f {
    return select(1.055 * pow(light, vec3f(1.0 / 2.4)) - 0.055, 12.92 * light, light <= vec3f(0.0031308));
}

fn srgb_decoded(value: vec3f) -> vec3f {
    return select(pow((value + 0.055) / 1.055, vec3f(2.4)), value / 12.92, value <= vec3f(0.04045));
}

// By the mesh's colour and the map.
fn masked(light: vec3f, in: Fragment) -> vec3f {
    let map = textureSampleLevel(map_texture, second_sampler, inset(0.5 + 0.5 * in.local.xy, textureDimensions(map_texture)), 0, 0.0).rgb;
    let by_mesh = mix(light * in.colour.rgb, srgb_decoded(srgb_encoded(light) * in.colour.rgb), tile.dims_encoded);
    return by_mesh * pow(map, vec3f(tile.map_gamma));
}

fn is_on_tile(in: Fragment) -> bool {
    let on_row = (tile.rows < 0) | (u32(in.pixel.y) % 2u == u32(tile.rows));
    return on_row & all(abs(in.local.xy) <= vec2f(1.0));
}

@fragment
fn shade_tile(in: Fragment) -> @location(0) vec4f {
    var light = picture_at(in.uv_exposure.xy, 0).rgb;
    // An anaglyph's red comes from green and blue, or red things would be bright to one eye only.
    light.r = mix(dot(light, vec3f(0.25, 0.6, 0.15)), light.r, draw.colour.g);
    return vec4f(masked(light, in) * f32(is_on_tile(in)), 1.0);
}

@fragment
fn shade_cube_face(in: Fragment) -> @location(0) vec4f {
    let tangents = in.normal.xy / max(-in.normal.z, 1e-3);
    let uv = (tangents - tile.tangents.xz) / (tile.tangents.yw - tile.tangents.xz);
    // Towards its corners a face has up to three texels to a pixel, and one sample would shimmer.
    let across = dpdx(uv) / 5.0;
    let down = dpdy(uv) / 5.0;
    let sum = picture_at(uv + across + down, 0) + picture_at(uv + across - down, 0)
        + picture_at(uv - across + down, 0) + picture_at(uv - across - down, 0);
    let radius = length(in.uv_exposure.zw);
    let in_circle = saturate(0.5 + (1.0 - radius) / max(fwidth(radius), 1e-6));
    if !is_on_tile(in) || any(abs(tangents) > vec2f(FACE_REACH)) || in_circle == 0.0 {
        discard;
    }
    return vec4f(masked(sum.rgb / 4.0, in) * in_circle, 1.0);
}

@fragment
fn shade_stretched(in: Fragment) -> @location(0) vec4f {
    return picture_at(in.uv_exposure.xy, 0);
}

// The same, for a picture whose sampler leaves it in sRGB.
@fragment
fn shade_undecoded(in: Fragment) -> @location(0) vec4f {
    let texel = picture_at(in.uv_exposure.xy, 0);
    // This is within a twentieth of a level, and a software driver is slow at powers.
    let value = texel.rgb;
    let curved = 0.0010462 + value * (0.0284062 + value * (0.5603611 + value * (0.5265299 - 0.1168009 * value)));
    return vec4f(select(curved, value / 12.92, value <= vec3f(0.04045)), texel.a);
}

// A browser's canvas does not turn light into sRGB itself. Here the tile's layer is the one that is read.
@fragment
fn shade_encoded(in: Fragment) -> @location(0) vec4f {
    return vec4f(srgb_encoded(picture_at(in.uv_exposure.xy, tile.layer).rgb), 1.0);
}
