// Skin, in the head frame. The built-in head's `uv` is its x and y at rest.

struct ExpressionLines {
    inner_forehead: f32,
    outer_forehead: f32,
    frown: f32,
    crows_feet: f32,
}

struct Skin {
    left_lines: ExpressionLines,
    right_lines: ExpressionLines,
    mouth: vec3f,
    has_photo: f32,
    photo_x_axis: vec2f,
    photo_y_axis: vec2f,
    photo_origin: vec2f,
}

@group(0) @binding(2) var<uniform> skin: Skin;
// The slopes of pores in rg, and mottling in ba.
@group(2) @binding(0) var pores_texture: texture_2d_array<f32>;

const LIP_LINE = -0.072;
const LIP_HALF_WIDTH = 0.0235;
// The strengths of the key light's two highlights, set by eye.
const BROAD_GLOSS = 0.5;
const TIGHT_GLOSS = 0.13;

// Moves the jaw and lips. The colour's alpha then says how far across the mouth's opening a point is.
@vertex
fn place_skin(vertex: Vertex, @builtin(view_index) view: u32) -> Placed {
    let mouth = skin.mouth;
    let rest = vertex.position;
    let front = smoothstep(-0.06, -0.01, rest.z);
    let across = rest.x / LIP_HALF_WIDTH;
    let lips = sqrt(saturate(1.0 - across * across)) * front;
    let below = step(rest.y, LIP_LINE + 0.0005);
    let jaw = mix(smoothstep(-0.05, -0.1, rest.y), below, lips) * smoothstep(-0.1, -0.02, rest.z) * smoothstep(-0.165, -0.125, rest.y);
    let from_corner = vec2f(abs(rest.x) - 0.026, rest.y - LIP_LINE - 0.002) / vec2f(0.019, 0.021);
    let corners = exp(-dot(from_corner, from_corner)) * front * smoothstep(0.0, 0.02, abs(rest.x));
    let from_middle = vec2f(rest.x, rest.y - LIP_LINE) / vec2f(0.03, 0.016);
    let middle = exp(-dot(from_middle, from_middle)) * front;

    var moved = vertex;
    moved.position += mouth.x * jaw * vec3f(0.0, -0.015, -0.004);
    moved.position += corners * (mouth.y * vec3f(0.0, 0.0065, -0.002) + max(mouth.y, 0.0) * vec3f(0.004 * sign(rest.x), 0.0, 0.0));
    moved.position += mouth.z * middle * vec3f(-0.42 * rest.x, 0.0, 0.004);
    var out = placed(moved, in_room(moved.position), view);
    out.colour.a = below;
    return out;
}

// A photograph covers the front of the face, less the openings of our own eyes.
fn photographed(rest: vec2f, depth: f32) -> f32 {
    let oval = smoothstep(1.0, 0.72, length((rest - vec2f(0.0, -0.026)) / vec2f(0.07, 0.102)));
    let eyes = smoothstep(0.7, 1.35, length(vec2f(abs(rest.x) - 0.0315, rest.y) / vec2f(0.017, 0.0085)));
    return skin.has_photo * oval * eyes * smoothstep(-0.05, -0.025, depth);
}

fn depths(lines: ExpressionLines) -> vec4f {
    return vec4f(lines.inner_forehead, lines.outer_forehead, lines.frown, lines.crows_feet);
}

// The slope of the lines that an expression cuts, across and up the face, and their depth.
fn expression_lines(point_mm: vec3f, waver: f32) -> vec3f {
    let units = mix(depths(skin.right_lines), depths(skin.left_lines), smoothstep(-8.0, 8.0, point_mm.x));
    let aside = abs(point_mm.x);
    let front = smoothstep(-25.0, -5.0, point_mm.z);

    let raised = mix(units.x, units.y, smoothstep(12.0, 34.0, aside));
    let forehead = raised * smoothstep(28.0, 38.0, point_mm.y) * smoothstep(72.0, 52.0, point_mm.y) * smoothstep(56.0, 38.0, aside);
    let furrow = (point_mm.y + 1.6 * cos(aside * 0.11) + 0.0016 * aside * aside + 2.5 * waver) / 8.5;

    let frown = units.z * smoothstep(3.0, 11.0, point_mm.y) * smoothstep(32.0, 17.0, point_mm.y) * smoothstep(9.0, 6.5, aside);
    let pleat = (aside - 0.002 * (point_mm.y - 16.0) * (point_mm.y - 16.0) + waver) / 9.0;

    let from_corner = vec2f(aside - 41.0, point_mm.y);
    let reach = length(from_corner);
    let fan = atan2(from_corner.y, max(from_corner.x, 1e-3));
    let feet = units.w * smoothstep(5.0, 8.0, reach) * smoothstep(19.0, 10.0, reach) * smoothstep(1.1, 0.6, abs(fan));

    // Narrow grooves between broad ridges.
    let phase = fract(vec3f(furrow, pleat, fan * 2.3 + 0.4 * waver)) - 0.5;
    let groove = exp(-phase * phase * 45.0) * vec3f(forehead, frown, 0.7 * feet) * front;
    let slope = groove * phase * 6.0;
    return vec3f(slope.y * sign(point_mm.x), slope.x + slope.z, groove.x + groove.y + groove.z);
}

@fragment
fn shade_skin(in: Fragment) -> @location(0) vec4f {
    let point_mm = in.local * 1000.0;
    let around = vec2f(point_mm.x - 0.8 * point_mm.z * clamp(point_mm.x / 45.0, -1.0, 1.0), point_mm.y);
    let pores = textureSample(pores_texture, second_sampler, around / 21.0, 0);
    let mottle = textureSample(pores_texture, second_sampler, around / 170.0, 0).ba - 0.5;
    var lines = vec3f(0.0);
    if any(depths(skin.left_lines) + depths(skin.right_lines) > vec4f(0.0)) {
        lines = expression_lines(point_mm, mottle.x);
    }

    let smooth_normal = normalize(in.normal);
    let across = normalize(to_room(vec3f(1.0, 0.0, 0.0)));
    let up = normalize(to_room(vec3f(0.0, 1.0, 0.0)));
    let broad = normalize(smooth_normal - across * lines.x - up * lines.y);
    let fine = normalize(broad + 0.5 * (across * (pores.r - 0.5) + up * (pores.g - 0.5)));

    let rest = in.uv_exposure.xy;
    let in_photo = saturate(mat2x2f(skin.photo_x_axis, skin.photo_y_axis) * rest + skin.photo_origin);
    let painted = textureSample(albedo_texture, first_sampler, select(rest, in_photo, skin.has_photo > 0.0), 0).rgb;
    var albedo = mix(in.colour.rgb * mix(painted, vec3f(1.0), skin.has_photo), painted, photographed(rest, in.local.z));
    let within_lips = smoothstep(LIP_HALF_WIDTH, 0.8 * LIP_HALF_WIDTH, abs(rest.x)) * step(-0.01, in.local.z);
    let opening = step(0.02, in.colour.a) * step(in.colour.a, 0.98) * within_lips * smoothstep(0.03, 0.12, skin.mouth.x);
    let teeth = smoothstep(0.0035, 0.0028, in.colour.a * 0.015 * skin.mouth.x) * smoothstep(0.02, 0.012, abs(rest.x));
    albedo = mix(albedo, mix(vec3f(0.035, 0.006, 0.007), vec3f(0.62, 0.58, 0.5), teeth), opening);
    albedo *= 1.0 + mottle.x * vec3f(0.06, 0.26, 0.24) + mottle.y * vec3f(0.16, 0.22, 0.28) + (pores.a - 0.5) * 0.2;
    albedo *= 1.0 - lines.z * vec3f(0.1, 0.2, 0.22);

    // Red light travels furthest under the skin, so it fills shadows and softens the terminator most.
    let exposure = saturate(in.uv_exposure.zw);
    let sky = pow(vec3f(exposure.x), vec3f(0.75, 1.05, 1.15));
    let key = pow(vec3f(exposure.y), vec3f(0.7, 1.05, 1.2));
    let light = diffuse(normalize(mix(broad, fine, 0.3)), vec3f(0.42, 0.22, 0.17), sky, key, in_room(in.local));

    let view = normalize(in.to_eye);
    let oil = BROAD_GLOSS * gloss(fine, view, frame.key, 12.0) + TIGHT_GLOSS * gloss(fine, view, frame.key, 70.0);
    let sheen = pow(1.0 - saturate(dot(broad, view)), 4.0) * vec3f(0.05, 0.065, 0.085);
    let shine = KEY * exposure.y * oil + exposure.x * (FILL * gloss(fine, view, frame.fill, 20.0) + sheen);
    // A fading head keeps its outline.
    let opacity = mix(draw.colour.a, 1.0, 0.55 * pow(1.0 - saturate(dot(smooth_normal, view)), 3.0));
    return blended(toned(albedo * light + frame.brightness * shine * (1.0 - opening)), opacity);
}
