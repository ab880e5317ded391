// In a picture that is lettered later, an alpha of zero marks where nothing hides a board.
@fragment
fn board(in: Fragment) -> @location(0) vec4f {
    return opaque(in.colour.rgb, in) * vec4f(1.0, 1.0, 1.0, f32(frame.fill.w >= 0.0));
}

fn is_letter(uv: vec2f) -> bool {
    return any(uv > vec2f(0.04));
}

// Text from a distance field, which stays sharp at any size. Shapes use a solid part of the same texture.
fn inked(in: Fragment) -> f32 {
    let field = textureSampleBias(first_texture, first_sampler, in.uv_exposure.xy, 0, -1.0).r;
    let texels = fwidth(in.uv_exposure.xy) * vec2f(textureDimensions(first_texture));
    // The field spans twelve texels.
    let pixel = clamp(0.5 * (texels.x + texels.y) / 12.0, 1e-3, 0.55);
    // Blending in linear light thins dark letters, so they are made a little bolder.
    let bias = mix(0.85, 0.55, saturate(4.0 * in.colour.g));
    return in.colour.a * saturate((field - 0.5) / pixel + bias);
}

@fragment
fn lettering(in: Fragment) -> @location(0) vec4f {
    let left_out = (frame.fill.w < 0.0) & is_letter(in.uv_exposure.xy);
    return blended(in.colour.rgb, f32(!left_out) * inked(in));
}

// Over a stretched picture, which is the second texture. values[0].x: 1 on a board, whose shapes are drawn too.
@vertex
fn place_letters(vertex: Vertex) -> Placed {
    var out = placed(vertex, in_room(vertex.position), 0u);
    out.cut[0] = select(2.0 * draw.values[0].x - 1.0, 1.0, is_letter(vertex.uv));
    out.local = out.clip.xyw;
    return out;
}

@fragment
fn letters(in: Fragment) -> @location(0) vec4f {
    let hidden = textureSampleLevel(second_texture, second_sampler, 0.5 + 0.5 * in.local.xy / in.local.z, 0, 0.0).a;
    // It gives way early, so that thin things in front keep their strength.
    return blended(in.colour.rgb, inked(in) * saturate(1.0 - 2.0 * draw.values[0].x * hidden));
}

// values[0].x: how far it follows the room's light, as hair does and a diagram's lines do not.
// values[0].y: 1 for light, which adds to what is behind it.
@fragment
fn ribbon(in: Fragment) -> @location(0) vec4f {
    let core = in.uv_exposure.y;
    let coverage = saturate((1.0 - abs(in.uv_exposure.x)) / max(1.0 - core, 1e-3)) * 2.0 * core / (1.0 + core);
    let colour = blended(in.colour.rgb * mix(1.0, frame.key.w, draw.values[0].x), in.colour.a * coverage);
    return vec4f(colour.rgb, colour.a * (1.0 - draw.values[0].y));
}

@fragment
fn picture(in: Fragment) -> @location(0) vec4f {
    let colour = in.colour * textureSample(first_texture, first_sampler, in.uv_exposure.xy, 0);
    return blended(colour.rgb, colour.a);
}

// What `bench` measures the cost of shading against.
@fragment
fn one_colour() -> @location(0) vec4f {
    return vec4f(0.5, 0.5, 0.5, 1.0);
}
