// values[0]: roughness, metalness, wrap and glow.
@fragment
fn solid(in: Fragment) -> @location(0) vec4f {
    let finish = draw.values[0];
    let albedo = in.colour.rgb * textureSample(first_texture, first_sampler, in.uv_exposure.xy, 0).rgb;
    let normal = normalize(in.normal) * select(-1.0, 1.0, in.front);
    let view = normalize(in.to_eye);
    let exposure = in.uv_exposure.zw;
    let light = diffuse(normal, vec3f(finish.z), vec3f(exposure.x), vec3f(exposure.y), in_room(in.local));
    let rough = max(finish.x * finish.x, 0.06);
    let sharpness = 2.0 / (rough * rough);
    let shine = KEY * exposure.y * gloss(normal, view, frame.key.xyz, sharpness) + FILL * exposure.x * gloss(normal, view, frame.fill.xyz, sharpness);
    let tint = mix(vec3f(0.6), albedo * 10.0, finish.y);
    return opaque(toned(albedo * (light * (1.0 - 0.5 * finish.y) + finish.w) + frame.key.w * shine * tint), in);
}

// Clear things. The colour's alpha is the opacity head on; values[0]: the opacity added at the rim,
// the strength of reflections, and their roughness.
@fragment
fn glass(in: Fragment) -> @location(0) vec4f {
    let normal = normalize(in.normal) * select(-1.0, 1.0, in.front);
    let view = normalize(in.to_eye);
    let grazing = 1.0 - abs(dot(normal, view));
    let opacity = saturate(in.colour.a + draw.values[0].x * grazing * grazing);
    let body = in.colour.rgb * (0.7 + 0.3 * dot(normal, frame.key.xyz));
    let reflection = draw.values[0].y * wet(normal, view, draw.values[0].z, in_room(in.local)) * in.uv_exposure.w;
    return vec4f(body * opacity + min(reflection, vec3f(0.8)), opacity);
}

// A cut face. values[0]: the centre along z, the two radii and the contrast of its layers.
@fragment
fn cap(in: Fragment) -> @location(0) vec4f {
    let layers = draw.values[0];
    let shell = 9.0 * length(vec2f(length(in.local.xy), in.local.z - layers.x) / max(layers.yz, vec2f(1e-3)));
    let lines = cos(TAU * shell) * saturate(1.0 - 2.5 * fwidth(shell));
    let light = (0.8 + 0.2 * abs(dot(normalize(in.normal), frame.key.xyz))) * sqrt(frame.key.w);
    return blended(toned(in.colour.rgb * light * (1.0 + layers.w * lines)), in.colour.a);
}
