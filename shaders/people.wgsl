// The pub and its people.

struct Body {
    bones: array<mat3x4f, 27>,
    capsules: array<mat2x4f, 6>,
    colours: array<vec4f, 9>,
    gazes: vec4f,
    iris: vec3f,
    pupil_radius_mm: f32,
    lids_open: f32,
    mouth_open: f32,
    lips_y_mm: f32,
    mouth_half_width_mm: f32,
    cutoff: f32,
}

@group(0) @binding(2) var<uniform> body: Body;

// The share of white that stands for a plain surface in a body's picture: `PLAIN_SHADE` in scripts/cast.
const PLAIN_SHADE = 0.72;
// A light map holds this share of the light.
const LIGHT_MAP_SHARE = 0.4;

fn nearest_on(capsule: mat2x4f, point: vec3f) -> vec3f {
    let along = capsule[1].xyz - capsule[0].xyz;
    return capsule[0].xyz + along * saturate(dot(point - capsule[0].xyz, along) / dot(along, along));
}

// The share of the light that the body's own trunk, head and arms leave to a point of the figure.
fn unshaded(point: vec3f, normal: vec3f) -> f32 {
    let key = to_local(frame.key);
    // The pub's lamps hang high, and less of their light reaches the legs.
    var share = 1.0 - 0.5 * frame.warmth * fade_out(0.0, 1.35, point.y);
    for (var index = 0; index < 6; index++) {
        let capsule = body.capsules[index];
        let radius = capsule[0].w;
        let way = nearest_on(capsule, point + 0.04 * key) - point;
        let distance = length(way) + 1e-4;
        let facing = dot(normal, way) / distance;
        let occlusion = saturate(facing) * min(1.6 * radius * radius / (distance * distance), 0.8);
        let off_ray = length(way - key * max(dot(way, key), 0.0));
        let shadow = smoothstep(-0.1, 0.3, facing) * fade_out(0.5 * radius, 1.3 * radius + 0.15 * distance, off_ray);
        share *= (1.0 - 0.8 * occlusion) * (1.0 - 0.4 * shadow);
    }
    return share;
}

@vertex
fn place_skinned(rest: Vertex, @builtin(view_index) view: u32) -> Placed {
    let bones = (vec4u(u32(rest.exposure.x)) >> vec4u(0u, 5u, 10u, 15u)) & vec4u(31u);
    let weights = vec3f((vec3u(u32(rest.exposure.y)) >> vec3u(0u, 8u, 16u)) & vec3u(255u)) / 255.0;
    let rows = body.bones[bones.x] * (1.0 - weights.x - weights.y - weights.z)
        + body.bones[bones.y] * weights.x + body.bones[bones.z] * weights.y + body.bones[bones.w] * weights.z;
    var vertex = rest;
    vertex.normal = vec4f(rest.normal, 0.0) * rows;
    let point = vec4f(rest.position, 1.0) * rows;
    // How far it faces forwards at rest chooses the half of its picture.
    vertex.exposure = vec2f(rest.normal.z, unshaded(point, normalize(vertex.normal)));
    return placed(vertex, in_room(point), view);
}

// Its alpha is 1 for skin.
fn wearers_colour(in: Fragment) -> vec4f {
    return body.colours[u32(clamp(in.colour.a + 0.5, 0.0, 8.0))];
}

// The picture's alpha says where it takes the wearer's colour. That wins at an edge, which would have a pale fringe.
fn body_albedo(in: Fragment) -> vec3f {
    let front = textureSample(albedo_texture, first_sampler, in.uv_exposure.xy, 0);
    let back = textureSample(albedo_texture, first_sampler, in.uv_exposure.xy + vec2f(0.5, 0.0), 0);
    let texel = mix(back, front, smoothstep(-0.25, 0.0, in.uv_exposure.z));
    return texel.rgb / PLAIN_SHADE * mix(vec3f(1.0), wearers_colour(in).rgb, saturate(2.5 * texel.a));
}

// Skin is shaded as `shade_skin` looks from afar.
fn lit_body(albedo: vec3f, is_skin: f32, in: Fragment) -> vec4f {
    let normal = normalize(in.normal);
    let view = normalize(in.to_eye);
    let slant = 1.0 - saturate(dot(normal, view));
    let escaping = 1.0 - slant * mix(vec3f(0.2), vec3f(0.24, 0.36, 0.38), is_skin);
    let wrap = mix(vec3f(0.25), vec3f(0.42, 0.22, 0.17), is_skin);
    let light = escaping * diffuse(normal, wrap, vec3f(0.85), vec3f(0.76), 0.0);
    let sheen = 0.012 * slant * slant * slant + (0.08 + 0.4 * is_skin) * gloss(normal, view, frame.key, 12.0);
    return opaque(toned(max(in.colour.rgb * in.uv_exposure.w, vec3f(0.0)) * (albedo * light + frame.brightness * sheen)), in);
}

@fragment
fn shade_body(in: Fragment) -> @location(0) vec4f {
    return lit_body(body_albedo(in), wearers_colour(in).a, in);
}

// The share of a pixel of this size that lies between two edges.
fn share_between(low: f32, high: f32, place: f32, size: f32) -> f32 {
    return saturate(saturate((high - place) / size + 0.5) - saturate((low - place) / size + 0.5));
}

// Paints the eyes and the open mouth over a head's own colour.
fn with_features(skin: vec3f, in: Fragment) -> vec3f {
    let point_mm = in.local * 1000.0;
    let pixel_mm = length(fwidth(point_mm.xy)) * 0.7 + 0.3;
    let is_in_front = step(-14.0, point_mm.z);
    let in_eye = point_mm.xy - vec2f(sign(point_mm.x) * 31.5, 0.0);
    let gaze = select(body.gazes.zw, body.gazes.xy, point_mm.x > 0.0);

    // The lids follow the gaze up and down.
    let arch = saturate(1.0 - in_eye.x * in_eye.x / 175.0) * is_in_front;
    let lower = (-4.8 + 4.0 * gaze.y) * arch;
    let upper = mix(lower, max((4.3 + 10.0 * gaze.y) * arch, lower), body.lids_open);
    let from_pupil = length(in_eye - 11.0 * gaze);
    var eye = mix(vec3f(0.5, 0.45, 0.41), body.iris, share_between(-6.2, 6.2, from_pupil, pixel_mm));
    eye = mix(eye, vec3f(0.005), share_between(-body.pupil_radius_mm, body.pupil_radius_mm, from_pupil, pixel_mm));
    var albedo = mix(skin, eye, share_between(lower, upper, in_eye.y, pixel_mm));
    albedo *= 1.0 - 0.85 * share_between(upper - 0.4 * arch, upper + 1.3 * sqrt(arch), in_eye.y, pixel_mm);

    let along_lips = point_mm.x / body.mouth_half_width_mm;
    let gap_mm = 11.0 * body.mouth_open * saturate(1.0 - along_lips * along_lips) * is_in_front;
    let in_mouth = share_between(-0.85 * gap_mm, 0.15 * gap_mm, point_mm.y - body.lips_y_mm, pixel_mm);
    return mix(albedo, vec3f(0.04, 0.01, 0.01), in_mouth);
}

@fragment
fn shade_far_head(in: Fragment) -> @location(0) vec4f {
    return lit_body(with_features(body_albedo(in), in), 1.0, in);
}

@fragment
fn shade_own_body(in: Fragment) -> @location(0) vec4f {
    let texel = textureSample(albedo_texture, first_sampler, in.uv_exposure.xy, 0);
    let colour = lit_body(with_features(texel.rgb, in), 0.3, in);
    if texel.a * in.colour.a < body.cutoff {
        discard;
    }
    return colour;
}

@fragment
fn shade_baked(in: Fragment) -> @location(0) vec4f {
    let light = textureSample(surface_texture, second_sampler, in.uv_exposure.zw, 0).rgb / LIGHT_MAP_SHARE;
    return opaque(toned(in.colour.rgb * light * textureSample(albedo_texture, first_sampler, in.uv_exposure.xy, 0).rgb), in);
}
