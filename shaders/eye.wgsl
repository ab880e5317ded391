// The globe, in millimetres from its centre with +z forward.

struct Eye {
    rotation: vec4f,
    // Eight values for the upper lid, and then eight for the lower.
    margins: array<vec4f, 4>,
    streak: vec4f,
    fixation_light: vec4f,
    reflex_mm: vec2f,
    corners: vec2f,
    lid_shade: f32,
    pupil_radius_mm: f32,
    iris_plane_mm: f32,
    iris_turn: f32,
    iris_shade: f32,
    pupillary_zone: f32,
    arcus: f32,
    cataract: f32,
    pupil_irregularity: f32,
    reflex_brightness: f32,
}

@group(0) @binding(2) var<uniform> eye: Eye;
// By angle and by share of the iris's width: its colour, and its height in alpha.
@group(1) @binding(0) var iris_texture: texture_2d_array<f32>;
// By angle and by polar angle.
@group(2) @binding(0) var sclera_texture: texture_2d_array<f32>;

const UPPER_LID = 0u;
const LOWER_LID = 2u;
const IRIS_RADIUS = 5.75;
const LIMBUS_RADIUS = 5.9;

fn iris_tissue(turn: f32, share: f32, level: f32) -> vec4f {
    let outwards = share / mix(eye.pupillary_zone, 1.0, saturate(share));
    return textureSampleLevel(iris_texture, first_sampler, vec2f(turn + eye.iris_turn, clamp(outwards, 0.02, 0.98)), 0, level);
}

fn margin(first: u32, along: f32) -> f32 {
    let place = saturate(along) * 6.999;
    let index = u32(place);
    return mix(eye.margins[first + index / 4u][index % 4u], eye.margins[first + (index + 1u) / 4u][(index + 1u) % 4u], fract(place));
}

// The shares of the sky and of the key light that get past the lids.
fn past_lids(local: vec3f) -> vec2f {
    let turn = eye.rotation;
    let point = normalize(local + 2.0 * cross(turn.xyz, cross(turn.xyz, local) + turn.w * local));
    let along = (point.x - eye.corners.x) / (eye.corners.y - eye.corners.x);
    let girth = length(point.yz);
    let below_upper = (margin(UPPER_LID, along) - point.y / girth) * girth;
    let above_lower = (point.y / girth - margin(LOWER_LID, along)) * girth;
    let corners = 0.48 + 0.52 * smoothstep(0.0, 0.32, min(along, 1.0 - along));
    let sky = (0.25 + 0.75 * smoothstep(-0.03, 0.3, below_upper)) * (0.6 + 0.4 * smoothstep(-0.02, 0.1, above_lower)) * corners;
    let key = smoothstep(0.0, 0.22, below_upper) * (0.75 + 0.25 * smoothstep(0.0, 0.08, above_lower)) * corners;
    return mix(vec2f(1.0), vec2f(sky, key), eye.lid_shade);
}

// How far a point is inside a band of a retinoscope's light, which is given by its middle and its half width.
fn in_band(local: vec3f, band: vec2f) -> f32 {
    return fade_out(-0.2, 0.2, abs(dot(local.xy, eye.streak.xy) - band.x) - band.y) * step(1e-3, band.y);
}

// What shows through the cornea, lit.
fn behind_cornea(in: Fragment, exposure: vec2f, torch: f32) -> vec3f {
    let ray = refract(to_local(-in.to_eye), to_local(in.normal), 1.0 / 1.336);
    let point = in.local.xy + ray.xy * (eye.iris_plane_mm - in.local.z) / min(ray.z, -0.05);
    let radius = length(point);
    let angle = atan2(point.y, point.x);
    let pupil = eye.pupil_radius_mm * (1.0 + eye.pupil_irregularity * (0.1 * sin(2.0 * angle + 1.0) + 0.07 * sin(3.0 * angle)));
    // The tissue keeps its angle and its share of the iris's width as the pupil moves.
    let share = (radius - pupil) / (IRIS_RADIUS - pupil);
    let pixel = length(fwidth(point)) * 0.5;
    let level = log2(max(pixel * 30.0, 1.0));
    let tissue = iris_tissue(angle / TAU, share, level);

    // The cornea gathers side light onto the far side of the iris, where it rakes across the relief.
    let key = to_local(frame.key);
    let outward = point / max(radius, 1e-4);
    let caustic = 0.7 + 1.1 * smoothstep(-0.15, 0.75, -dot(outward, key.xy)) * smoothstep(0.0, 0.55, share) * length(key.xy);
    let towards = 0.09 * vec2f(dot(key.xy, vec2f(-outward.y, outward.x)) / (TAU * max(radius, 0.5)), dot(key.xy, outward) / 4.0);
    let relief = clamp(1.0 + 4.0 * (tissue.a - iris_tissue(angle / TAU + towards.x, share + towards.y, level).a), 0.45, 1.5);
    let light = diffuse(normalize(to_room(vec3f(0.0, 0.0, 1.0))), vec3f(0.4), vec3f(exposure.x), vec3f(exposure.y * caustic * relief), torch);

    let hole = vec3f(0.002) + eye.cataract * vec3f(0.3, 0.3, 0.25);
    let iris = mix(hole, eye.iris_shade * tissue.rgb, smoothstep(-pixel - 0.02, pixel + 0.02, radius - pupil));
    // An arcus is thickest above and below, and leaves a clear band inside the limbus.
    let on_cornea = length(in.local.xy);
    let arcus = eye.arcus * (0.05 + 0.13 * abs(outward.y)) * smoothstep(4.2, 5.2, on_cornea) * fade_out(5.35, 5.8, on_cornea);
    let red_reflex = eye.reflex_brightness * in_band(in.local, eye.reflex_mm) * fade_out(-pixel - 0.02, pixel + 0.02, radius - pupil);
    return light * mix(iris, vec3f(0.34, 0.37, 0.4), arcus) + red_reflex * vec3f(0.8, 0.17, 0.03);
}

@fragment
fn shade_eye(in: Fragment) -> @location(0) vec4f {
    let torch = torch_at(in);
    let normal = normalize(in.normal);
    let exposure = max(past_lids(in.local), vec2f(1e-4));
    let from_axis = select(12.0, length(in.local.xy), in.local.z > 0.0);

    let sclera = textureSample(sclera_texture, second_sampler, in.uv_exposure.xy, 0);
    let limbus = mix(vec3f(0.42, 0.48, 0.56), vec3f(1.0), smoothstep(LIMBUS_RADIUS - 0.2, LIMBUS_RADIUS + 0.9, from_axis));
    let sky = pow(vec3f(exposure.x), vec3f(0.72, 1.05, 1.12));
    let white = in.colour.rgb * sclera.rgb * limbus * diffuse(normal, vec3f(0.7, 0.55, 0.5), 1.75 * sky, 0.8 * pow(vec3f(exposure.y), vec3f(0.85, 1.03, 1.08)), torch);

    let on_sclera = smoothstep(LIMBUS_RADIUS - 0.45, LIMBUS_RADIUS + 0.3, from_axis);
    let colour = mix(behind_cornea(in, exposure, torch), white, on_sclera) * (1.0 + 1.4 * in_band(in.local, eye.streak.zw) * smoothstep(0.0, 0.3, from_axis - 1.13 * eye.pupil_radius_mm));
    // The conjunctiva ripples the film; the cornea is smooth.
    let ripple = on_sclera * 0.1 * (sclera.a - 0.5) * vec3f(1.0, -1.0, 0.5);
    let film = wet(normalize(normal + ripple), normalize(in.to_eye), 0.012 + 0.05 * on_sclera, torch);
    let halfway = normalize(eye.fixation_light.xyz + normalize(to_local(in.to_eye)));
    let glint = 4.0 * length(eye.fixation_light.xyz) * fade_out(0.03, 0.06, length(normalize(to_local(normal)) - halfway));
    return opaque(toned(colour + (glint + eye.fixation_light.w * film) * smoothstep(0.0, 0.25, exposure.y) * (1.0 - 0.5 * on_sclera)), in);
}

// The iris of a cut eye, which has no cornea's refraction to fake. `uv` is its angle and share.
@fragment
fn shade_iris(in: Fragment) -> @location(0) vec4f {
    // The dark rim is mostly the limbus's shadow, so it stops short of that.
    let uv = vec2f(in.uv_exposure.x, 0.85 * clamp(in.uv_exposure.y, 0.02, 0.98));
    let albedo = in.colour.rgb * textureSample(iris_texture, first_sampler, uv, 0).rgb;
    return opaque(toned(albedo * diffuse(normalize(in.normal), vec3f(0.6), vec3f(2.0), vec3f(1.0), torch_at(in))), in);
}
