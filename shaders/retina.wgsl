// The inside of an eye, in its own millimetres: the picture on its retina, its cells, its tissues and its light.

struct Projection {
    landscape_turn: vec4f,
    object_turn: vec4f,
    landscape_blur: vec4f,
    object_blur: vec4f,
    blind_spot: vec4f,
    node_z: f32,
    depth_scale: f32,
    object_field: f32,
    taps: f32,
}

struct Mosaic {
    knots: array<vec4f, 7>,
    projection: Projection,
}

struct Tissue {
    grain: vec2f,
    glow: f32,
    wetness: f32,
}

struct Lens {
    middle_z: f32,
    half_thickness: f32,
    radius: f32,
    iris_z: f32,
    pupil_radius: f32,
}

@group(0) @binding(2) var<uniform> projection: Projection;
@group(0) @binding(2) var<uniform> mosaic: Mosaic;
@group(0) @binding(2) var<uniform> tissue: Tissue;
@group(0) @binding(2) var<uniform> lens: Lens;

const RETINA_RADIUS = 10.8;
// Curcio 1990.
const ROD_FREE_RADIUS = 0.175;
const ROD_RADIUS = 0.00115;
// The landscape fades in between these cosines of a source's angle from the axis.
const LANDSCAPE_EDGE = vec2f(0.35, 0.75);

fn quaternion_turned(turn: vec4f, direction: vec3f) -> vec3f {
    return direction + 2.0 * cross(turn.xyz, cross(turn.xyz, direction) + turn.w * direction);
}

// Light reaches a point from the far side of the node, which is what inverts the picture.
fn towards_source(point: vec3f, optics: Projection) -> vec3f {
    return normalize(vec3f(-point.xy, (optics.node_z - point.z) * optics.depth_scale));
}

// The mipmap whose texels fill a pixel, and the gaps between taps.
fn tap_level(spread: mat2x2f, pixel: f32, texels: f32, taps: f32) -> f32 {
    return log2(max(texels * max(1.7 * inverseSqrt(taps) * max(length(spread[0]), length(spread[1])), pixel), 1.0));
}

struct Pictures {
    landscape: vec3f,
    // Premultiplied.
    object: vec4f,
}

fn pictures_from(direction: vec3f, optics: Projection) -> Pictures {
    let pixel = 0.5 * length(fwidth(direction));
    let far_uv = 0.5 - 0.5 * quaternion_turned(optics.landscape_turn, direction).xy;
    let far_patch = 0.5 * mat2x2f(optics.landscape_blur.xy, optics.landscape_blur.zw);
    let far_level = tap_level(far_patch, 0.5 * pixel, f32(textureDimensions(albedo_texture).x), optics.taps);
    let to_object = quaternion_turned(optics.object_turn, direction);
    let per_tangent = 0.5 / max(optics.object_field, 1e-6);
    let near_uv = 0.5 - per_tangent * to_object.xy / max(to_object.z, 1e-3);
    let near_patch = per_tangent * mat2x2f(optics.object_blur.xy, optics.object_blur.zw);
    let near_level = tap_level(near_patch, per_tangent * pixel, f32(textureDimensions(object_texture).y), optics.taps);

    // Most of a retina has no landscape on it, and nearly all has no object.
    let far_taps = select(0.0, optics.taps, direction.z > LANDSCAPE_EDGE.x);
    let near_reach = 0.5 + abs(near_patch[0]) + abs(near_patch[1]);
    let near_taps = select(0.0, optics.taps, all(abs(near_uv - 0.5) <= near_reach));

    var far = vec3f(0.0);
    var way = vec2f(1.0, 0.0);
    for (var tap = 0.5; tap < far_taps; tap += 1.0) {
        let uv = far_uv + far_patch * way * sqrt(tap / optics.taps);
        way = GOLDEN_TURN * way;
        far += textureSampleLevel(albedo_texture, first_sampler, uv, 0, far_level).rgb;
    }
    var near = vec4f(0.0);
    way = vec2f(1.0, 0.0);
    for (var tap = 0.5; tap < near_taps; tap += 1.0) {
        let uv = near_uv + near_patch * way * sqrt(tap / optics.taps);
        way = GOLDEN_TURN * way;
        near += step(max(abs(uv.x - 0.5), abs(uv.y - 0.5)), 0.5) * textureSampleLevel(object_texture, second_sampler, uv, 0, near_level);
    }
    // The brain fills the blind spot in from what is round it.
    let is_seen = smoothstep(0.9, 1.1, distance(direction, optics.blind_spot.xyz) / max(optics.blind_spot.w, 1e-6));
    near *= is_seen * step(1e-6, optics.object_field) / optics.taps;
    return Pictures(far / optics.taps, near);
}

// The choroid's vessels, which show faintly through the retina.
fn choroid_at(point: vec3f) -> f32 {
    let bent = 2.6 * point + 1.3 * sin(1.1 * point.yzx) + 0.5 * sin(3.7 * point.zxy);
    return fade_out(0.0, 0.9, abs(dot(sin(bent), cos(bent.yzx))));
}

// A vertex's first exposure is how far the picture has its own colours there, and not the surface's. Its second is how
// far the choroid shows.
fn projected(in: Fragment, optics: Projection) -> vec3f {
    let direction = towards_source(in.local, optics);
    let pictures = pictures_from(direction, optics);
    let landscape = mix(vec3f(0.25), pictures.landscape, smoothstep(LANDSCAPE_EDGE.x, LANDSCAPE_EDGE.y, direction.z));
    let ground = in.colour.rgb * (1.0 + in.uv_exposure.w * vec3f(0.07, 0.2, 0.2) * (0.5 - choroid_at(in.local)));
    let stained = ground * (0.55 + dot(landscape, vec3f(0.4, 0.7, 0.5)));
    let behind = mix(stained, landscape * draw.colour.rgb, in.uv_exposure.z);
    return behind * (1.0 - pictures.object.a) + pictures.object.rgb * draw.colour.rgb;
}

@fragment
fn shade_projection(in: Fragment) -> @location(0) vec4f {
    return blended(projected(in, projection), in.colour.a);
}

fn cell_hash(ring: f32, place: f32, seed: u32) -> vec3f {
    var bits = (u32(ring + 9.0) * 0x8da6b343u) ^ (u32(place + 65536.0) * 0xd8163841u) ^ seed;
    bits = (bits ^ (bits >> 15u)) * 0x2c1b3c6du;
    bits = (bits ^ (bits >> 12u)) * 0x297a2d39u;
    return vec3f(vec3u(bits >> 22u, bits >> 12u, bits >> 2u) & vec3u(1023u)) / 1023.0;
}

struct Cell {
    // From its centre, outwards and round.
    offset: vec2f,
    // How much further the next cell's centre is.
    clearance: f32,
    random: f32,
}

// Cells lie in rings round the fovea, as far apart as a hexagonal grid of the local density has them.
// `kind` is 1 for cones and 2 for rods.
fn nearest_cell(radius: f32, turns: f32, kind: u32) -> Cell {
    const PITCH = 0.866;
    // Between two knots the spacing changes evenly, so the count of rings goes as its logarithm.
    var first_ring = 0.0;
    var knot = 0u;
    for (; knot < 5u && radius > mosaic.knots[knot + 1u].x; knot++) {
        let rise = mosaic.knots[knot + 1u] - mosaic.knots[knot];
        first_ring += log(1.0 + rise[kind] / mosaic.knots[knot][kind]) * rise.x / rise[kind] / PITCH;
    }
    let start = mosaic.knots[knot];
    let rise = mosaic.knots[knot + 1u] - start;
    let slope = rise[kind] / rise.x;
    let here = first_ring + log(1.0 + slope * (radius - start.x) / start[kind]) / slope / PITCH;

    var cell = Cell(vec2f(1.0), 1.0, 0.0);
    var second = 1.0;
    for (var candidate = 0; candidate < 6; candidate++) {
        let ring = floor(here) + f32(candidate / 2 - 1);
        let spacing = start[kind] * exp(slope * PITCH * (ring + 0.5 - first_ring));
        let count = max(round(TAU * (start.x + (spacing - start[kind]) / slope) / spacing), 1.0);
        let along = turns * count + cell_hash(ring, -9000.0, kind).x;
        let place = floor(along) + f32(candidate % 2);
        let random = cell_hash(ring, place, kind);
        let offset = (vec2f(PITCH * (here - ring - 0.5), along - place) + 0.26 * (random.xy - 0.5)) * spacing;
        second = min(second, max(length(offset), length(cell.offset)));
        if length(offset) < length(cell.offset) {
            cell = Cell(offset, 0.0, random.z);
        }
    }
    cell.clearance = second - length(cell.offset);
    return cell;
}

// A cell's rounded end, and how much of a pixel it covers.
fn cell_shade(cell: Cell, radius: f32, colour: vec3f, pixel: f32) -> vec4f {
    let across = cell.offset / radius;
    let height = sqrt(saturate(1.0 - dot(across, across)));
    let inside = min(radius - length(cell.offset), 0.5 * cell.clearance - 0.04 * radius);
    let glint = fade_out(0.0, 0.45, distance(across, vec2f(-0.25, 0.3)));
    let rounding = (0.2 + 0.8 * height) * (0.55 + 0.45 * smoothstep(0.0, 0.4 * radius, inside));
    return vec4f(colour * rounding + 0.3 * glint * glint, saturate(inside / pixel + 0.5));
}

// The retina from so near that its rods and cones can be told apart.
@fragment
fn shade_mosaic(in: Fragment) -> @location(0) vec4f {
    let pixel = 0.6 * length(fwidth(in.local));
    let from_axis = length(in.local.xy);
    let place = in.local.xy / max(from_axis, 1e-7) * RETINA_RADIUS * atan2(from_axis, -in.local.z);
    // Shears bend the rings, and change no area.
    let bent = place + 0.0022 * sin(place.yx * vec2f(71.0, 59.0)) + 0.0004 * sin(place.yx * vec2f(257.0, 293.0));
    let radius = length(bent);
    let turns = atan2(bent.y, -bent.x) / TAU;
    var cone_radius = mosaic.knots[0].w;
    for (var knot = 1u; knot < 7u; knot++) {
        let rise = mosaic.knots[knot] - mosaic.knots[knot - 1u];
        cone_radius += rise.w * saturate((radius - mosaic.knots[knot - 1u].x) / rise.x);
    }
    let wall = projected(in, mosaic.projection);
    // They are gone well before the plane at which the plain retina takes over.
    let nearness = dot(draw.clip, vec4f(in.local, 1.0));
    let shown = fade_out(0.7, 1.5, pixel / cone_radius) * smoothstep(0.3, 0.8, nearness);
    // No derivative may follow this.
    if shown == 0.0 {
        return vec4f(wall, 1.0);
    }
    let cone = nearest_cell(radius, turns, 1u);
    let rod = nearest_cell(radius, turns, 2u);
    let has_rod = step(ROD_FREE_RADIUS, radius) * step(cone_radius, distance(cone.offset, rod.offset));

    // About one cone in fourteen is for short waves, but none in the very centre, and two of three others are for
    // long (recalled).
    let is_short = cone.random < 0.07 && radius > 0.05;
    let dye = select(select(vec3f(0.2, 0.72, 0.2), vec3f(0.95, 0.2, 0.13), cone.random > 0.38), vec3f(0.12, 0.3, 1.0), is_short);
    let light = 0.45 * draw.colour.g + dot(wall, vec3f(0.5));
    let rods = cell_shade(rod, ROD_RADIUS, vec3f(0.62, 0.6, 0.78) * (0.8 + 0.3 * rod.random), pixel);
    let cones = cell_shade(cone, cone_radius, dye, pixel);
    let cells = light * mix(mix(vec3f(0.05, 0.018, 0.012), rods.rgb, rods.a * has_rod), cones.rgb, cones.a);
    return vec4f(mix(wall, cells, shown), 1.0);
}

// Wet tissue, lit by the lens and by what the retina throws back.
@fragment
fn shade_tissue(in: Fragment) -> @location(0) vec4f {
    let view = to_local(in.to_eye);
    let grain = textureSample(pores_texture, third_sampler, in.uv_exposure.xy * tissue.grain, 0);
    let smooth_normal = to_local(in.normal) * select(-1.0, 1.0, in.front);
    let normal = normalize(smooth_normal + 0.12 * vec3f(grain.xy - 0.5, 0.0));
    let to_lens = vec3f(0.0, 0.0, 5.5) - in.local;
    let from_lens = vec3f(0.9, 0.97, 1.0) * wrapped(dot(normal, normalize(to_lens)), vec3f(0.5)) * 60.0 / (25.0 + dot(to_lens, to_lens));
    let from_retina = vec3f(0.62, 0.4, 0.28) * (0.5 - 0.5 * normal.z);
    let albedo = in.colour.rgb * max(1.6 * (grain.z + grain.w) - 0.6, 0.2);
    let shine = tissue.wetness * draw.colour.rgb * gloss(normal, view, normalize(view + normalize(to_lens)), 160.0);
    return vec4f(toned(albedo * ((from_lens + from_retina) * in.uv_exposure.z + tissue.glow) + shine * in.uv_exposure.z), 1.0);
}

// The whole lens: clear, with shells of fibres that meet in a Y, and aglow round the pupil.
@fragment
fn shade_lens(in: Fragment) -> @location(0) vec4f {
    let view = to_local(in.to_eye);
    let normal = to_local(in.normal);
    let grazing = 1.0 - abs(dot(normal, view));
    let across = in.local.xy / lens.radius;
    let ahead = min(view.z, -0.05);
    // How near the view passes to the middle, as a share of the way out.
    let radii = vec3f(lens.radius, lens.radius, lens.half_thickness);
    let shell = saturate(length(cross((in.local - vec3f(0.0, 0.0, lens.middle_z)) / radii, normalize(view / radii))));
    let at_iris = length(in.local.xy + view.xy * (lens.iris_z - in.local.z) / ahead);

    let beyond_pupil = at_iris - lens.pupil_radius;
    let halo = mix(0.5, exp(-max(beyond_pupil, 0.0) / 0.55), smoothstep(-0.3, 0.0, beyond_pupil));
    let shells = smoothstep(0.55, 1.0, cos(TAU * 7.0 * shell * shell)) * fade_out(0.7, 1.0, shell);
    let arm = abs(fract(3.0 * atan2(across.x, -across.y) / TAU + 0.5) - 0.5) * length(across);
    let suture = fade_out(0.0, 0.035, arm) * fade_out(0.1, 0.75, length(across)) * view.z * view.z;
    let mirrored = reflect(-view, normal);
    let glint = smoothstep(0.965, 0.985, dot(mirrored, normalize(view + vec3f(0.0, 1.2, -0.4))));
    let thickness = sqrt(saturate(1.0 - shell * shell));
    let body = vec3f(0.2, 0.55, 0.8) * (0.06 + 0.2 * thickness + 0.05 * shells + 0.12 * suture);
    let rim = vec3f(0.6, 0.85, 1.0) * (0.5 * pow(grazing, 3.0) + 0.25 * smoothstep(0.8, 1.0, shell));
    // In an eye, its surface mirrors the glowing retina.
    let warmth = vec3f(0.3, 0.11, 0.04) * step(0.0, lens.pupil_radius) * smoothstep(0.6, 1.0, -mirrored.z);
    let light = body + rim + warmth + vec3f(0.5, 0.5, 0.44) * halo + 0.3 * glint;
    return vec4f(in.colour.rgb * light, in.colour.a + 0.4 * grazing * grazing);
}

// A shaft of light, which is brightest where a view passes through the most of it.
@fragment
fn shade_beam(in: Fragment) -> @location(0) vec4f {
    let facing = abs(dot(normalize(in.normal), normalize(in.to_eye)));
    return vec4f(in.colour.rgb * in.colour.a * facing, 0.0);
}
