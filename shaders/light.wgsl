// A portrait's lights: a warm soft box, a cool fill, a rim from behind, the room, and the torch.

const KEY = vec3f(1.0, 0.95, 0.89) * 1.0;
const FILL = vec3f(0.72, 0.84, 1.0) * 0.2;
const RIM = vec3f(0.55, 0.75, 1.0) * 0.7;
const PUB_RIM = vec3f(1.0, 0.9, 0.75) * 1.1;
const TORCH = vec3f(1.0, 0.95, 0.8) * 1.5;

fn rim_direction() -> vec3f {
    return normalize(vec3f(-frame.key.x, 0.35, -frame.key.z));
}

// A pub has lamps on every side.
fn ambient(normal: vec3f) -> vec3f {
    let lamps = frame.warmth * (0.13 + 0.13 * normal.y);
    return mix(vec3f(0.07, 0.06, 0.055), vec3f(0.14, 0.16, 0.2), 0.5 + 0.5 * normal.y) + lamps;
}

// Light wraps past the terminator by `wrap`, as it does where it scatters under a surface.
fn wrapped(cosine: f32, wrap: vec3f) -> vec3f {
    let lit = saturate((cosine + wrap) / (1.0 + wrap));
    return lit * mix(lit, vec3f(1.0), smoothstep(vec3f(0.0), 2.0 * wrap + 1e-3, cosine + wrap));
}

// A highlight's shape. It is close to pow(1 - miss, sharpness), and much cheaper on a software driver.
fn lobe(miss: f32, sharpness: f32) -> f32 {
    var value = saturate(1.0 - miss * sharpness / 16.0);
    value *= value;
    value *= value;
    value *= value;
    return value * value;
}

// How reflection grows towards a grazing angle, from 0 to 1 (Schlick 1994).
fn schlick(cosine: f32) -> f32 {
    let grazing = 1.0 - saturate(cosine);
    let squared = grazing * grazing;
    return squared * squared * grazing;
}

// A normalised Blinn lobe with Schlick's Fresnel term, for a dielectric.
fn gloss(normal: vec3f, view: vec3f, light: vec3f, sharpness: f32) -> f32 {
    let halfway = normalize(view + light);
    let fresnel = 0.035 + 0.965 * schlick(dot(halfway, view));
    return fresnel * (sharpness + 8.0) / 8.0 * lobe(1.0 - dot(normal, halfway), sharpness) * saturate(dot(normal, light));
}

// The offset from the axis of the torch's beam, in its radii, and the distance along it. That is negative with the torch
// off. Both are linear, so a vertex can find them for its fragments.
fn place_in_beam(room: vec3f) -> vec4f {
    let offset = room - frame.torch_position;
    let along = dot(offset, frame.torch_direction);
    let off_axis = (offset - along * frame.torch_direction) / max(frame.torch_radius_m, 1e-6);
    return select(vec4f(-1.0), vec4f(off_axis, along), frame.torch_radius_m >= 1e-5);
}

// The share of the torch's light that falls here.
fn torch_at(in: Fragment) -> f32 {
    return step(0.0, in.in_beam.w) * fade_out(0.55, 1.0, length(in.in_beam.xyz));
}

// `sky` and `key` are the shares of each that reach the point.
fn lamplight(normal: vec3f, wrap: vec3f, sky: vec3f, key: vec3f) -> vec3f {
    let others = ambient(normal) + FILL * wrapped(dot(normal, frame.fill), wrap) + mix(RIM, PUB_RIM, frame.warmth) * saturate(dot(normal, rim_direction())) * sky;
    let lamps = frame.brightness * mix(vec3f(1.0), vec3f(1.06, 0.92, 0.76), frame.warmth);
    return lamps * (KEY * key * wrapped(dot(normal, frame.key), wrap) + sky * others);
}

fn diffuse(normal: vec3f, wrap: vec3f, sky: vec3f, key: vec3f, torch: f32) -> vec3f {
    return lamplight(normal, wrap, sky, key) + TORCH * torch * wrapped(-dot(normal, frame.torch_direction), wrap);
}

// What a wet surface mirrors: the soft box, the fill and the torch, with edges `blur` radians soft.
fn surroundings(direction: vec3f, blur: f32, torch: f32) -> vec3f {
    let across = normalize(cross(vec3f(0.0, 1.0, 0.0), frame.key));
    let in_box = abs(vec2f(dot(direction, across), dot(direction, cross(frame.key, across))));
    let edge = length(max(in_box - vec2f(0.03, 0.01), vec2f(0.0))) - 0.115;
    let soft_box = step(0.0, dot(direction, frame.key)) * fade_out(-blur - 0.03, blur, edge - 0.015) / (1.0 + 4.0 * blur);
    let fill = fade_out(0.1 - blur, 0.1 + blur, length(direction - frame.fill)) / (1.0 + 12.0 * blur);
    let bulb = fade_out(0.06 - blur, 0.06 + blur, length(direction + frame.torch_direction)) * torch;
    return frame.brightness * (75.0 * KEY * soft_box + 22.0 * FILL * fill + 1.6 * ambient(direction) * smoothstep(-0.3, 0.6, direction.y)) + 60.0 * TORCH * bulb;
}

// The tear film's reflection; its index of 1.337 gives 2.1% head on.
fn wet(normal: vec3f, view: vec3f, roughness: f32, torch: f32) -> vec3f {
    let mirrored = reflect(-view, normal);
    let blur = min(roughness + length(fwidth(mirrored)) * 0.6, 0.6);
    return (0.021 + 0.3 * schlick(dot(normal, view))) * surroundings(mirrored, blur, torch);
}

// Leaves middle tones alone and rolls highlights off towards white.
fn toned(colour: vec3f) -> vec3f {
    let peak = max(colour.r, max(colour.g, colour.b));
    let over = max(peak - 0.6, 0.0);
    let squeezed = min(peak, 0.6) + 0.4 * over / (over + 0.4);
    return mix(colour * (squeezed / max(peak, 1e-6)), vec3f(squeezed), over / (over + 5.0));
}
