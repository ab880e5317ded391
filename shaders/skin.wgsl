// Skin, in the head frame.

struct ExpressionLines {
    inner_forehead: f32,
    outer_forehead: f32,
    frown: f32,
    crows_feet: f32,
}

struct Skin {
    left_lines: ExpressionLines,
    right_lines: ExpressionLines,
    lid_rolls: vec2f,
    uncovered: vec2f,
    roughness: f32,
    bump: f32,
    mottling: f32,
}

@group(0) @binding(2) var<uniform> skin: Skin;
// The slopes of pores in rg, and mottling in ba.
@group(3) @binding(0) var pores_texture: texture_2d_array<f32>;

// The strengths of the key light's two highlights, set by eye.
const BROAD_GLOSS = 0.62;
const TIGHT_GLOSS = 0.16;

// All of `Placed`, and then `line_depths`.
struct PlacedSkin {
    @invariant @builtin(position) clip: vec4f,
    @builtin(clip_distances) cut: array<f32, 1>,
    @location(0) local: vec3f,
    @location(1) to_eye: vec3f,
    @location(2) normal: vec3f,
    @location(3) uv_exposure: vec4f,
    @location(4) colour: vec4f,
    @location(5) in_beam: vec4f,
    @location(6) line_depths: vec4f,
}

fn as_skin(out: Placed) -> PlacedSkin {
    let point_mm = out.local * 1000.0;
    let uv_exposure = vec4f(out.uv_exposure.xy, max(out.uv_exposure.zw, uncovered_exposure(point_mm)));
    return PlacedSkin(out.clip, out.cut, out.local, out.to_eye, out.normal, uv_exposure, out.colour, out.in_beam, line_depths(point_mm));
}

@vertex
fn place_skin(rest: Vertex, @builtin(view_index) view: u32) -> PlacedSkin {
    return as_skin(on_bust(rest, view));
}

// The skin round the eyes, pressed into a relief with a flat rim. src/anatomy/face/eye_band.rs explains its figures.
// Normals stay the face's, so that it is lit as that is.
@vertex
fn place_eye_band(face: Vertex, @builtin(view_index) view: u32) -> PlacedSkin {
    const MIDDLE = vec2f(0.0, 0.0075);
    const HALF_SIZE = vec2f(0.056, 0.0235);
    const RIM_DEPTH = 0.009;
    const TRUE_SHARE = 0.86;
    const FRONT = 0.0165;
    const KEPT_DEPTH = 0.015;
    let from_middle = face.position.xy - MIDDLE;
    let shares = from_middle / HALF_SIZE;
    let outwards = pow(max(length(shares * shares * shares), 1e-6), 1.0 / 3.0);
    let depth = min(face.position.z, mix(FRONT, face.position.z, KEPT_DEPTH));
    let flattened = mix(depth, mix(RIM_DEPTH, face.position.z, KEPT_DEPTH), smoothstep(TRUE_SHARE, 0.96, outwards));
    var vertex = face;
    vertex.position = vec3f(MIDDLE + from_middle / max(outwards, 1.0), flattened);
    return as_skin(placed(vertex, in_room(vertex.position), view));
}

fn depths(lines: ExpressionLines) -> vec4f {
    return vec4f(lines.inner_forehead, lines.outer_forehead, lines.frown, lines.crows_feet);
}

// Close to a Gaussian curve.
fn bell(offset: f32, sharpness: f32) -> f32 {
    return lobe(offset * offset, sharpness);
}

// How deeply an expression cuts the forehead, the frown, the crow's feet and the lower lid here. These change slowly
// enough to be found at the vertices.
fn line_depths(point_mm: vec3f) -> vec4f {
    let units = mix(depths(skin.right_lines), depths(skin.left_lines), smoothstep(-8.0, 8.0, point_mm.x));
    let aside = abs(point_mm.x);
    let raised = mix(units.x, units.y, smoothstep(12.0, 34.0, aside));
    let forehead = raised * fade_out(52.0, 72.0, point_mm.y) * fade_out(30.0, 56.0, aside);
    let frown = units.z * fade_out(17.0, 32.0, point_mm.y);
    let roll = mix(skin.lid_rolls.y, skin.lid_rolls.x, step(0.0, point_mm.x)) * fade_out(5.0, 16.0, abs(aside - 33.5));
    return vec4f(forehead, frown, units.w, roll) * smoothstep(-25.0, -5.0, point_mm.z);
}

// The slope of the lines, across and up the face, and their depth.
fn expression_lines(point_mm: vec3f, line_depths: vec4f, waver: f32) -> vec3f {
    let aside = abs(point_mm.x);

    let forehead = line_depths.x * smoothstep(28.0, 38.0, point_mm.y) * saturate(0.8 + 2.5 * waver);
    let furrow = (point_mm.y + 1.6 * cos(aside * 0.11) + 0.0016 * aside * aside + 2.5 * waver) / 8.5;

    let frown = line_depths.y * smoothstep(3.0, 11.0, point_mm.y) * fade_out(6.5, 9.0, aside);
    let pleat = (aside - 0.002 * (point_mm.y - 16.0) * (point_mm.y - 16.0) + waver) / 9.0;

    let from_corner = vec2f(aside - 41.0, point_mm.y);
    let reach = length(from_corner);
    let fan = atan(from_corner.y / max(from_corner.x, 1e-3));
    let feet = line_depths.z * smoothstep(5.0, 8.0, reach) * fade_out(10.0, 19.0, reach) * fade_out(0.6, 1.1, abs(fan));

    // Narrow grooves between broad ridges.
    let phase = fract(vec3f(furrow, pleat, fan * 2.3 + 0.4 * waver)) - 0.5;
    let groove = vec3f(bell(phase.x, 32.0), bell(phase.y, 32.0), bell(phase.z, 32.0)) * vec3f(forehead, frown, 0.7 * feet);
    let slope = groove * phase * 6.0;
    return vec3f(slope.y * sign(point_mm.x), slope.x + slope.z, groove.x + groove.y + groove.z) + line_depths.w * lid_roll(point_mm, waver);
}

// A tightened lower lid bunches into a roll, with a crease where the cheek meets it.
fn lid_roll(point_mm: vec3f, waver: f32) -> vec3f {
    let along = abs(point_mm.x) - 32.5;
    let above = point_mm.y + 7.6 - 0.02 * along * along - 0.06 * along + 0.8 * waver;
    let crease = bell(above, 1.6);
    let underside = bell(above - 1.0, 0.7);
    let cheek_top = bell(above + 1.6, 0.4);
    return vec3f(0.0, 0.6 * underside - 0.15 * cheek_top, 1.8 * crease);
}

// The least light on skin that has lost the hair or the collar whose shadows were baked into it.
fn uncovered_exposure(point_mm: vec3f) -> vec2f {
    let under_hair = max(smoothstep(42.0, 56.0, abs(point_mm.x)), smoothstep(12.0, 26.0, point_mm.y));
    let on_neck = fade_out(-70.0, -45.0, point_mm.z);
    let under_collar = fade_out(-185.0, -160.0, point_mm.y + 0.5 * point_mm.z);
    return vec2f(0.75, 0.85) * max(skin.uncovered.x * max(under_hair, on_neck), skin.uncovered.y * under_collar);
}

@fragment
fn shade_skin(in: Fragment, @location(6) line_depths: vec4f) -> @location(0) vec4f {
    let point_mm = in.local * 1000.0;
    let around = vec2f(point_mm.x - 0.8 * point_mm.z * clamp(point_mm.x / 45.0, -1.0, 1.0), point_mm.y);
    let pores = textureSample(pores_texture, third_sampler, around / 21.0, 0);
    // Mottling is too soft to need anisotropic filtering.
    let mottle_level = quick_level(footprint(around) * f32(textureDimensions(pores_texture).x) / 170.0);
    let mottle = textureSampleLevel(pores_texture, third_sampler, around / 170.0, 0, mottle_level).ba - 0.5;
    var lines = vec3f(0.0);
    if any(line_depths > vec4f(0.0)) {
        lines = expression_lines(point_mm, max(line_depths, vec4f(0.0)), mottle.x);
    }

    let smooth_normal = normalize(in.normal);
    let across = normalize(to_room(vec3f(1.0, 0.0, 0.0)));
    let up = normalize(to_room(vec3f(0.0, 1.0, 0.0)));
    let surface = textureSample(surface_texture, second_sampler, in.uv_exposure.xy, 0);
    let broad = normalize(bumped(smooth_normal, surface.xy, skin.bump, in) - across * lines.x - up * lines.y);
    let roughness = clamp(skin.roughness * surface.z, 0.25, 0.65);
    // Lips and the lids' margins are smooth, and have no pores.
    let porous = 0.62 * smoothstep(0.25, 0.42, roughness);
    let fine = normalize(broad + porous * (across * (pores.r - 0.5) + up * (pores.g - 0.5)));

    var albedo = in.colour.rgb * textureSample(albedo_texture, first_sampler, in.uv_exposure.xy, 0).rgb;
    albedo *= 1.0 + skin.mottling * (mottle.x * vec3f(0.06, 0.26, 0.24) + mottle.y * vec3f(0.16, 0.22, 0.28)) + (pores.a - 0.5) * 0.2;
    albedo *= 1.0 - lines.z * vec3f(0.07, 0.11, 0.12);

    // Red light travels furthest under the skin, so it fills shadows and softens the terminator most.
    let exposure = saturate(in.uv_exposure.zw);
    let sky = pow(vec3f(exposure.x), vec3f(0.75, 1.05, 1.15));
    let key = pow(vec3f(exposure.y), vec3f(0.7, 1.05, 1.2));
    let view = normalize(in.to_eye);
    // Less light gets out at a slant, and it has crossed more blood and pigment.
    let slant = 1.0 - saturate(dot(broad, view));
    let escaping = 1.0 - slant * vec3f(0.24, 0.36, 0.38);
    let light = escaping * diffuse(normalize(mix(broad, fine, 0.5)), vec3f(0.42, 0.22, 0.17), sky, key, torch_at(in));

    let polish = 0.25 / (roughness * roughness);
    let oil = BROAD_GLOSS * gloss(fine, view, frame.key, 12.0 * polish) + TIGHT_GLOSS * gloss(fine, view, frame.key, 70.0 * polish);
    let sheen = pow(slant, 4.0) * smoothstep(0.35, 0.7, exposure.x) * vec3f(0.05, 0.06, 0.072);
    let shine = KEY * exposure.y * oil + exposure.x * exposure.x * (FILL * gloss(fine, view, frame.fill, 20.0) + sheen);
    // A fading head keeps its outline, but not that of the dark inside of its mouth.
    let outline = pow(1.0 - saturate(dot(smooth_normal, view)), 3.0) * smoothstep(0.24, 0.4, exposure.x);
    let opacity = in.colour.a + (1.0 - draw.colour.a) * 0.55 * outline;
    return blended(toned(albedo * light + frame.brightness * shine), opacity);
}
