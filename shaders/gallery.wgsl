// The room, in the exhibit's frame.

struct Floor {
    head_shadow: vec3f,
    eye_shadow: vec3f,
}

@group(0) @binding(2) var<uniform> shadows: Floor;

fn stand_shadow(point: vec2f, shadow: vec3f) -> f32 {
    return 0.25 + 0.75 * smoothstep(0.8, 2.0, length(point - shadow.xy) / shadow.z);
}

fn floor_colour(point: vec2f) -> vec3f {
    let from_centre = length(point - vec2f(0.0, -1.0));
    let pool = 1.0 / (1.0 + pow(from_centre / 2.3, 3.0));
    // Inlaid rings give the feet and the eyes something to judge distance by.
    let ring_width = fwidth(from_centre);
    let ring = (1.0 - smoothstep(0.008, 0.008 + ring_width, abs(fract(from_centre / 1.5) - 0.5) * 1.5)) * 0.016 / (0.016 + ring_width);
    let shade = stand_shadow(point, shadows.head_shadow) * stand_shadow(point, shadows.eye_shadow);
    let by_wall = smoothstep(17.0, 27.0, length(point));
    return (vec3f(0.007, 0.012, 0.02) + vec3f(0.02, 0.028, 0.038) * pool + vec3f(0.04, 0.033, 0.026) * by_wall) * shade * (1.0 + 1.3 * ring);
}

fn backdrop_colour(point: vec3f) -> vec3f {
    let halo = vec2f(point.x / 2.6, (point.y - 1.45) / 1.5);
    let wash = exp(-dot(halo, halo));
    return vec3f(0.004, 0.008, 0.016) + vec3f(0.012, 0.036, 0.058) * wash + vec3f(0.02, 0.035, 0.05) * exp(-point.y * 3.5);
}

fn wall_colour(point: vec3f) -> vec3f {
    let bay = atan2(point.x, point.z) * 56.0 / TAU;
    let across = (fract(bay) - 0.5) * 2.9;
    let niche = length(vec2f(across, max(point.y - 3.4, 0.0))) - 0.8;
    let edge = 0.0015 * length(point);
    let lit = smoothstep(edge, -edge, niche);
    let plaster = vec3f(0.012, 0.018, 0.028) * (1.0 + 2.0 * exp(-point.y * 0.35)) * smoothstep(16.0, 5.0, point.y);
    return plaster + vec3f(0.15, 0.10, 0.055) * (lit * (0.25 + exp(-point.y * 0.6)) + 0.12 * exp(-abs(niche) * 2.5));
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
    return in_hall_light(floor_colour(in.local.xz), in);
}

@fragment
fn shade_backdrop(in: Fragment) -> @location(0) vec4f {
    return in_hall_light(backdrop_colour(in.local), in);
}

@fragment
fn shade_wall(in: Fragment) -> @location(0) vec4f {
    return in_hall_light(wall_colour(in.local), in);
}
