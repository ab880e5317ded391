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
    let light = diffuse(normal, vec3f(finish.wrap), vec3f(exposure.x), vec3f(exposure.y), in_room(in.local));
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
    let reflection = glass.reflection * wet(normal, view, glass.roughness, in_room(in.local)) * in.uv_exposure.w;
    return vec4f(body * opacity + min(reflection, vec3f(0.8)), opacity);
}

struct Cap {
    shell_radii: vec2f,
    shell_centre_z: f32,
    shell_contrast: f32,
}

@group(0) @binding(2) var<uniform> cap: Cap;

@fragment
fn shade_cap(in: Fragment) -> @location(0) vec4f {
    let shell = 9.0 * length(vec2f(length(in.local.xy), in.local.z - cap.shell_centre_z) / max(cap.shell_radii, vec2f(1e-3)));
    let lines = cos(TAU * shell) * saturate(1.0 - 2.5 * fwidth(shell));
    let light = (0.8 + 0.2 * abs(dot(normalize(in.normal), frame.key))) * sqrt(frame.brightness);
    return blended(toned(in.colour.rgb * light * (1.0 + cap.shell_contrast * lines)), in.colour.a);
}
