// What the two eyes see.

struct EyeFocus {
    defocus_at_infinity_d: f32,
    defocus_at_object_d: f32,
    pupil_m: f32,
    share: f32,
}

struct Vision {
    eyes: array<EyeFocus, 2>,
    field_rad: vec2f,
    cataracts: vec2f,
    astigmatism_axis: vec2f,
    half_astigmatism_d: f32,
    taps: f32,
    paling: f32,
}

@group(0) @binding(2) var<uniform> vision: Vision;
// Each has a layer for each eye. The room has its nearness in alpha.
@group(1) @binding(0) var room_texture: texture_2d_array<f32>;
@group(2) @binding(0) var object_texture: texture_2d_array<f32>;

const GOLDEN_TURN = mat2x2f(-0.7373689, 0.6754903, -0.6754903, -0.7373689);

// From the unit disc to the blur patch on the picture, whose width in radians is pupil times defocus.
fn blur_patch(defocus: f32, pupil: f32) -> mat2x2f {
    let axis = vision.astigmatism_axis;
    let radii = 0.5 * pupil * vec2f(defocus - vision.half_astigmatism_d, defocus + vision.half_astigmatism_d);
    return mat2x2f(axis * radii.x / vision.field_rad, vec2f(-axis.y, axis.x) * radii.y / vision.field_rad);
}

fn radius_in_texels(spread: mat2x2f) -> f32 {
    let size = vec2f(textureDimensions(room_texture));
    return max(length(spread[0] * size), length(spread[1] * size));
}

// The mipmap whose texels fill the gaps between taps.
fn blur_level(spread: mat2x2f) -> f32 {
    return log2(max(1.34 * inverseSqrt(vision.taps) * radius_in_texels(spread), 1.0));
}

// The mean over a patch. A small one takes fewer taps, since those within half a texel of each other would add nothing.
fn blurred(picture: texture_2d_array<f32>, filtering: sampler, uv: vec2f, side: u32, spread: mat2x2f, level: f32, inset: vec2f) -> vec4f {
    let taps_across = 2.68 * radius_in_texels(spread);
    let taps = clamp(ceil(taps_across * taps_across), 1.0, vision.taps);
    var sum = vec4f(0.0);
    var direction = vec2f(1.0, 0.0);
    for (var tap = 0.5; tap < taps; tap += 1.0) {
        let in_disc = direction * sqrt(tap / taps);
        direction = GOLDEN_TURN * direction;
        sum += textureSampleLevel(picture, filtering, clamp(uv + spread * in_disc, inset, 1.0 - inset), side, level);
    }
    return sum / taps;
}

struct Seen {
    room: vec3f,
    // Premultiplied.
    object: vec4f,
}

fn one_eye(uv: vec2f, side: u32, least_level: f32) -> Seen {
    let optics = vision.eyes[side];
    let nearness = 4.0 * textureSampleLevel(room_texture, first_sampler, uv, side, 1.0).a;
    let room_patch = blur_patch(optics.defocus_at_infinity_d - nearness, optics.pupil_m);
    let object_patch = blur_patch(optics.defocus_at_object_d, optics.pupil_m);
    let levels = max(vec2f(blur_level(room_patch), blur_level(object_patch)), vec2f(least_level));
    let inset = exp2(max(levels.x, levels.y)) / vec2f(textureDimensions(room_texture));

    let clear_room = blurred(room_texture, first_sampler, uv, side, room_patch, levels.x, inset).rgb;
    let room = mix(clear_room, vec3f(0.62, 0.7, 0.76), vision.paling);
    let object = blurred(object_texture, second_sampler, uv, side, object_patch, levels.y, inset);

    // A cloudy lens yellows the light and scatters it into a veil.
    let cataract = vision.cataracts[side];
    let veil = textureSampleLevel(room_texture, first_sampler, clamp(uv, vec2f(0.15), vec2f(0.85)), side, blur_level(mat2x2f(0.5, 0.0, 0.0, 0.5))).rgb;
    let haze = 0.7 * veil + 0.12;
    let tint = mix(vec3f(1.0), vec3f(1.0, 0.88, 0.55), cataract);
    return Seen(tint * mix(room, haze, 0.65 * cataract), vec4f(tint * mix(object.rgb, haze * object.a, 0.65 * cataract), object.a));
}

@fragment
fn shade_vision(in: Fragment) -> @location(0) vec4f {
    let uv = in.uv_exposure.xy;
    let least_level = max(log2(length(fwidth(uv) * vec2f(textureDimensions(room_texture)))) - 1.0, 0.0);
    var room = vec3f(0.0);
    var object = vec4f(0.0);
    var strongest = 0.0;
    for (var side = 0u; side < 2u; side++) {
        let share = vision.eyes[side].share;
        if share > 0.0 {
            let seen = one_eye(uv, side, least_level);
            room += share * seen.room;
            object += share * seen.object;
            strongest = max(strongest, min(2.0 * share, 1.0) * seen.object.a);
        }
    }
    // In double vision, what one eye attends to outweighs the background that the other has there.
    let open = vision.eyes[0].share + vision.eyes[1].share;
    object *= mix(1.0, open * strongest / max(object.a, 1e-4), 0.85);
    return vec4f(object.rgb + room * (1.0 - object.a / max(open, 1e-4)), 1.0);
}
