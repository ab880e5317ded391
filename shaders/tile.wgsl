// A finished picture, laid on a window. The first texture is the picture, and the second its blend map.
// values[0]: its area of the window. values[1]: the map's gamma; the only rows and layer, or -1 for all.

@vertex
fn place_tile(vertex: Vertex, @builtin(view_index) view: u32) -> Placed {
    let area = draw.values[0];
    var out = placed(vertex, vertex.position, 0u);
    out.clip = vec4f(2.0 * area.xy + area.zw * (vertex.position.xy + 1.0) - 1.0, 0.5, 1.0);
    out.cut[0] = select(-1.0, 1.0, draw.values[1].z < 0.0 || u32(draw.values[1].z) == view);
    return out;
}

// Samplers repeat, so this keeps clear of the opposite edge.
fn inset(uv: vec2f, size: vec2u) -> vec2f {
    return clamp(uv, 0.5 / vec2f(size), 1.0 - 0.5 / vec2f(size));
}

@fragment
fn tile(in: Fragment) -> @location(0) vec4f {
    var colour = textureSampleLevel(first_texture, first_sampler, inset(in.uv_exposure.xy, textureDimensions(first_texture)), 0, 0.0).rgb;
    let map = textureSampleLevel(second_texture, second_sampler, inset(0.5 + 0.5 * in.local.xy, textureDimensions(second_texture)), 0, 0.0).rgb;
    // An anaglyph's red comes from green and blue, or red things would be bright to one eye only.
    colour.r = mix(dot(colour, vec3f(0.25, 0.6, 0.15)), colour.r, draw.colour.g);
    let on_row = draw.values[1].y < 0.0 || u32(in.pixel.y) % 2u == u32(draw.values[1].y);
    let inside = all(abs(in.local.xy) <= vec2f(1.0));
    return vec4f(colour * in.colour.rgb * pow(map, vec3f(draw.values[1].x)) * f32(on_row && inside), 1.0);
}

@fragment
fn stretched(in: Fragment) -> @location(0) vec4f {
    return textureSampleLevel(first_texture, first_sampler, inset(in.uv_exposure.xy, textureDimensions(first_texture)), 0, 0.0);
}
