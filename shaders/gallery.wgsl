// The hall, in the exhibit's frame.

struct Hall {
    head_shadow: vec3f,
    dimmed_from: f32,
    eye_shadow: vec3f,
    dimmed_to: f32,
}

@group(0) @binding(2) var<uniform> hall: Hall;

// Its picture is of one of these bays, from this point, and from the zenith down through this many radians.
const BAYS = 20.0;
const PICTURED_FROM = vec3f(0.0, 1.6, 0.0);
const PICTURED_SPAN = 1.6406;
const HALL_RADIUS = 26.5;

// The hall dims behind the exhibit, whose pieces lie between two bearings from the visitor's place.
fn dimmed(colour: vec3f, bearing: f32, elevation: f32) -> vec3f {
    let beside = max(max(hall.dimmed_from - bearing, bearing - hall.dimmed_to), 0.0);
    let beyond = max(abs(elevation - 0.05) - 0.4, 0.0);
    return mix(0.22 * colour + vec3f(0.002, 0.007, 0.014), colour, smoothstep(0.0, 0.45, length(vec2f(beside, beyond))));
}

// `blur` is in radians.
fn walls_at(point: vec3f, blur: f32) -> vec3f {
    let way = point - PICTURED_FROM;
    let bearing = atan2(way.x, -way.z);
    let from_zenith = atan2(length(way.xz), way.y);
    let uv = vec2f(bearing * BAYS / TAU + 0.5, clamp(from_zenith / PICTURED_SPAN, 0.003, 0.997));
    let level = quick_level(blur * f32(textureDimensions(albedo_texture).y) / PICTURED_SPAN);
    return dimmed(textureSampleLevel(albedo_texture, first_sampler, uv, 0, level).rgb, bearing, TAU / 4.0 - from_zenith);
}

fn stand_shadow(point: vec2f, shadow: vec3f) -> f32 {
    return 0.25 + 0.75 * smoothstep(0.8, 2.0, length(point - shadow.xy) / shadow.z);
}

// Polished stone in rings and spokes, which give the feet and the eyes something to judge distance by.
fn floor_colour(point: vec2f, to_eye: vec3f) -> vec3f {
    let radius = length(point);
    let grid = vec2f(radius / 1.5 + 0.35, atan2(point.x, -point.y) * BAYS / TAU);
    let pixel = length(fwidth(point));
    let from_joint = abs(fract(grid + 0.5) - 0.5) * vec2f(1.5, radius * TAU / BAYS) + vec2f(0.0, step(grid.x, 1.0));
    let brass = (1.0 - smoothstep(0.005, 0.005 + pixel, min(from_joint.x, from_joint.y))) * 0.014 / (0.014 + pixel);
    let slab = fract(dot(floor(grid), vec2f(0.5, 0.5))) * step(1.0, grid.x) * fade_out(0.1, 0.5, pixel);
    let pool = 0.3 + 1.0 / (1.0 + pow(distance(point, vec2f(0.0, -1.0)) / 2.6, 3.0));
    let stone = mix(vec3f(0.018, 0.024, 0.032) * (1.0 + 0.7 * slab), vec3f(0.16, 0.11, 0.045), brass) * pool;

    let way = normalize(to_eye) * vec3f(-1.0, 1.0, -1.0);
    let ahead = dot(point, way.xz) / max(dot(way.xz, way.xz), 1e-4);
    let reach = sqrt(max(ahead * ahead + (HALL_RADIUS * HALL_RADIUS - radius * radius) / max(dot(way.xz, way.xz), 1e-4), 0.0)) - ahead;
    let mirrored = vec3f(point.x, 0.0, point.y) + way * reach;
    let sheen = (0.06 + 0.7 * pow(1.0 - saturate(way.y), 4.0)) * walls_at(mirrored, 0.012);
    return (stone + sheen) * stand_shadow(point, hall.head_shadow) * stand_shadow(point, hall.eye_shadow);
}

fn backdrop_colour(point: vec3f) -> vec3f {
    let halo = vec2f(point.x / 2.6, (point.y - 1.45) / 1.5);
    let wash = exp(-dot(halo, halo));
    return vec3f(0.004, 0.008, 0.016) + vec3f(0.012, 0.036, 0.058) * wash + vec3f(0.02, 0.035, 0.05) * exp(-point.y * 3.5);
}

fn in_hall_light(own: vec3f, in: Fragment) -> vec4f {
    // The subject has adapted to the dim hall, and sees it brighter than a visitor does.
    let colour = own * frame.brightness * select(1.0, 1.4, frame.life_scale > 0.0);
    // Half a step of noise hides the bands in dark gradients.
    let noise = fract(dot(in.pixel.xy, vec2f(0.7548777, 0.5698403))) - 0.5;
    return opaque(colour + noise * 0.008 * sqrt(colour), in);
}

@fragment
fn shade_floor(in: Fragment) -> @location(0) vec4f {
    return in_hall_light(floor_colour(in.local.xz, to_local(in.to_eye)), in);
}

@fragment
fn shade_backdrop(in: Fragment) -> @location(0) vec4f {
    return in_hall_light(backdrop_colour(in.local), in);
}

@fragment
fn shade_wall(in: Fragment) -> @location(0) vec4f {
    let pixel = 0.6 * length(fwidth(normalize(in.local - PICTURED_FROM)));
    return in_hall_light(walls_at(in.local, pixel), in);
}
