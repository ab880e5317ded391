// What the two eyes see. The first texture is the room, with its nearness in alpha, and the second
// is the object; each has a layer for each eye.
// values[0], values[1], left and right: the defocus at infinity and at the object (D), the pupil
// (m), and the eye's share of the picture.
// values[2]: half the uncorrected astigmatism (D), its axis as a unit vector, and the number of taps.
// values[3]: the field of view across and up (radians), and each eye's cataract.

const GOLDEN_TURN = mat2x2f(-0.7373689, 0.6754903, -0.6754903, -0.7373689);

// From the unit disc to the blur patch on the picture, whose width in radians is pupil times defocus.
fn blur_patch(defocus: f32, pupil: f32) -> mat2x2f {
    let axis = draw.values[2].yz;
    let radii = 0.5 * pupil * vec2f(defocus - draw.values[2].x, defocus + draw.values[2].x);
    return mat2x2f(axis * radii.x / draw.values[3].xy, vec2f(-axis.y, axis.x) * radii.y / draw.values[3].xy);
}

// The mipmap whose texels fill the gaps between taps.
fn blur_level(spread: mat2x2f) -> f32 {
    let size = vec2f(textureDimensions(first_texture));
    return log2(max(1.34 * inverseSqrt(draw.values[2].w) * max(length(spread[0] * size), length(spread[1] * size)), 1.0));
}

fn one_eye(uv: vec2f, side: u32, least_level: f32) -> vec3f {
    let optics = draw.values[side];
    let taps = draw.values[2].w;
    let nearness = 4.0 * textureSampleLevel(first_texture, first_sampler, uv, side, 1.0).a;
    let room_patch = blur_patch(optics.x - nearness, optics.z);
    let object_patch = blur_patch(optics.y, optics.z);
    let levels = max(vec2f(blur_level(room_patch), blur_level(object_patch)), vec2f(least_level));
    let inset = exp2(max(levels.x, levels.y)) / vec2f(textureDimensions(first_texture));

    var room = vec3f(0.0);
    var object = vec4f(0.0);
    var direction = vec2f(1.0, 0.0);
    for (var tap = 0.5; tap < taps; tap += 1.0) {
        let in_disc = direction * sqrt(tap / taps);
        direction = GOLDEN_TURN * direction;
        room += textureSampleLevel(first_texture, first_sampler, clamp(uv + room_patch * in_disc, inset, 1.0 - inset), side, levels.x).rgb;
        object += textureSampleLevel(second_texture, second_sampler, clamp(uv + object_patch * in_disc, inset, 1.0 - inset), side, levels.y);
    }
    let seen = (object.rgb + room * (1.0 - object.a / taps)) / taps;

    // A cloudy lens yellows the light and scatters it into a veil.
    let cataract = draw.values[3][2u + side];
    let veil = textureSampleLevel(first_texture, first_sampler, clamp(uv, vec2f(0.15), vec2f(0.85)), side, blur_level(mat2x2f(0.5, 0.0, 0.0, 0.5))).rgb;
    return mix(seen, 0.7 * veil + 0.12, 0.65 * cataract) * mix(vec3f(1.0), vec3f(1.0, 0.88, 0.55), cataract);
}

@fragment
fn vision(in: Fragment) -> @location(0) vec4f {
    let uv = in.uv_exposure.xy;
    let least_level = max(log2(length(fwidth(uv) * vec2f(textureDimensions(first_texture)))) - 1.0, 0.0);
    var colour = vec3f(0.0);
    for (var side = 0u; side < 2u; side++) {
        if draw.values[side].w > 0.0 {
            colour += draw.values[side].w * one_eye(uv, side, least_level);
        }
    }
    return vec4f(colour, 1.0);
}
