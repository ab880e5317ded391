// Plain surfaces: solid, clear and cut.

struct Solid {
    roughness: f32,
    metalness: f32,
    wrap: f32,
    glow: f32,
}

@group(0) @binding(2) var<uniform> solid: Solid;

fn lit(albedo: vec3f, normal: vec3f, finish: Solid, in: Fragment) -> vec3f {
    let view = normalize(in.to_eye);
    let exposure = in.uv_exposure.zw;
    let light = diffuse(normal, vec3f(finish.wrap), vec3f(exposure.x), vec3f(exposure.y), torch_at(in));
    let rough = max(finish.roughness * finish.roughness, 0.06);
    let sharpness = 2.0 / (rough * rough);
    let shine = KEY * exposure.y * gloss(normal, view, frame.key, sharpness) + FILL * exposure.x * gloss(normal, view, frame.fill, sharpness);
    let tint = mix(vec3f(0.6), albedo * 10.0, finish.metalness);
    return toned(albedo * (light * (1.0 - 0.5 * finish.metalness) + finish.glow) + frame.brightness * shine * tint);
}

@fragment
fn shade_solid(in: Fragment) -> @location(0) vec4f {
    let albedo = in.colour.rgb * textureSample(albedo_texture, first_sampler, in.uv_exposure.xy, 0).rgb;
    return opaque(lit(albedo, normalize(in.normal) * select(-1.0, 1.0, in.front), solid, in), in);
}

struct Glass {
    rim_opacity: f32,
    reflection: f32,
    roughness: f32,
}

@group(0) @binding(2) var<uniform> glass: Glass;

@fragment
fn shade_glass(in: Fragment) -> @location(0) vec4f {
    let normal = normalize(in.normal) * select(-1.0, 1.0, in.front);
    let view = normalize(in.to_eye);
    let grazing = 1.0 - abs(dot(normal, view));
    let opacity = saturate(in.colour.a + glass.rim_opacity * grazing * grazing);
    let body = in.colour.rgb * (0.7 + 0.3 * dot(normal, frame.key));
    let reflection = glass.reflection * wet(normal, view, glass.roughness, torch_at(in)) * in.uv_exposure.w;
    return vec4f(body * opacity + min(reflection, vec3f(0.8)), opacity);
}

fn cap_light(in: Fragment) -> f32 {
    return (0.8 + 0.2 * abs(dot(normalize(in.normal), frame.key))) * sqrt(frame.brightness);
}

@fragment
fn shade_cap(in: Fragment) -> @location(0) vec4f {
    return blended(toned(in.colour.rgb * cap_light(in)), in.colour.a);
}

struct LensCap {
    nucleus: vec4f,
    equator_z: f32,
    radius: f32,
    front: f32,
    back: f32,
}

@group(0) @binding(2) var<uniform> lens_cap: LensCap;

// Clear shells of fibres round a denser nucleus, inside a capsule that catches the light.
@fragment
fn shade_lens_cap(in: Fragment) -> @location(0) vec4f {
    let ahead = in.local.z - lens_cap.equator_z;
    let place = vec2f(length(in.local.xy) / lens_cap.radius, ahead / select(lens_cap.back, lens_cap.front, ahead > 0.0));
    // A lens is more pointed at its equator than an ellipse.
    let depth = pow(pow(place.x + 1e-4, 1.7) + pow(abs(place.y) + 1e-4, 1.7), 1.0 / 1.7);
    let shell = 11.0 * depth * depth;
    let fibres = smoothstep(0.5, 1.0, cos(TAU * shell)) * saturate(1.2 - 2.5 * fwidth(shell));
    let nucleus = fade_out(0.4, 0.72, depth);
    let capsule = smoothstep(0.84, 1.02, depth);
    // Light from above pools at the foot of a clear body, and glints at its top.
    let up = in.local.y / lens_cap.radius;
    let pool = fade_out(-0.9, 0.1, up) * smoothstep(0.3, 0.9, depth);
    let glint = fade_out(0.0, 0.1, abs(depth - 0.8)) * fade_out(0.0, 0.3, abs(up - 0.45)) * smoothstep(0.0, 0.2, place.y);

    let tissue = mix(in.colour, lens_cap.nucleus, nucleus);
    let white = saturate(0.6 * capsule + 0.1 * fibres + 0.22 * pool + 0.8 * glint);
    let lit = mix(blended(tissue.rgb, tissue.a), vec4f(1.0), white);
    return vec4f(toned(lit.rgb * cap_light(in)), lit.a);
}
