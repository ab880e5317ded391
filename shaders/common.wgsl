// What every shader shares. `build.rs` joins all the files into one module.
//
// A material's values are at group 0, binding 2, and its textures are in groups 1 to 3. Each uniform struct has a
// twin of the same name in src/scene/material.rs or src/scene/uniforms.rs, which says what its fields mean.

enable clip_distances;

const TAU = 6.2831853;

struct ViewerEye {
    position: vec3f,
    pixel_m: f32,
}

struct PassUniforms {
    clip_from_room: array<mat4x4f, 2>,
    eyes: array<ViewerEye, 2>,
    key: vec3f,
    brightness: f32,
    fill: vec3f,
    warmth: f32,
    torch_position: vec3f,
    torch_radius_m: f32,
    torch_direction: vec3f,
    life_scale: f32,
    defers_text: f32,
}

struct DrawUniforms {
    room_from_mesh: mat4x4f,
    torso: mat4x4f,
    colour: vec4f,
    clip: vec4f,
    copies: f32,
    radians_per_copy: f32,
    first_copy: f32,
}

@group(0) @binding(0) var<uniform> frame: PassUniforms;
@group(0) @binding(1) var<uniform> draw: DrawUniforms;
@group(1) @binding(0) var albedo_texture: texture_2d_array<f32>;
@group(1) @binding(1) var first_sampler: sampler;
@group(2) @binding(1) var second_sampler: sampler;
@group(3) @binding(1) var third_sampler: sampler;

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) colour: vec4f,
    @location(4) exposure: vec2f,
}

struct Instance {
    @location(5) first_row: vec4f,
    @location(6) second_row: vec4f,
    @location(7) third_row: vec4f,
    @location(8) colour: vec4f,
}

// A surface must fall at the very depth that its depth pass has left.
struct Placed {
    @invariant @builtin(position) clip: vec4f,
    @builtin(clip_distances) cut: array<f32, 1>,
    @location(0) local: vec3f,
    @location(1) to_eye: vec3f,
    @location(2) normal: vec3f,
    @location(3) uv_exposure: vec4f,
    @location(4) colour: vec4f,
    @location(5) in_beam: vec4f,
}

struct Fragment {
    @builtin(position) pixel: vec4f,
    @builtin(front_facing) front: bool,
    // In the mesh's own frame.
    @location(0) local: vec3f,
    // Each view has its own, which is what gives the iris its depth in stereo.
    @location(1) to_eye: vec3f,
    @location(2) normal: vec3f,
    @location(3) uv_exposure: vec4f,
    @location(4) colour: vec4f,
    // See `place_in_beam`.
    @location(5) in_beam: vec4f,
}

fn to_room(direction: vec3f) -> vec3f {
    return (draw.room_from_mesh * vec4f(direction, 0.0)).xyz;
}

fn to_local(direction: vec3f) -> vec3f {
    return normalize((vec4f(direction, 0.0) * draw.room_from_mesh).xyz);
}

fn in_room(local: vec3f) -> vec3f {
    return (draw.room_from_mesh * vec4f(local, 1.0)).xyz;
}

fn placed(vertex: Vertex, room: vec3f, view: u32) -> Placed {
    return Placed(
        frame.clip_from_room[view] * vec4f(room, 1.0),
        array<f32, 1>(dot(draw.clip, vec4f(vertex.position, 1.0))),
        vertex.position,
        frame.eyes[view].position - room,
        normalize(to_room(vertex.normal)),
        vec4f(vertex.uv, vertex.exposure),
        vertex.colour * draw.colour,
        place_in_beam(room),
    );
}

fn instanced(vertex: Vertex, instance: Instance) -> Vertex {
    let rows = mat3x4f(instance.first_row, instance.second_row, instance.third_row);
    return Vertex(vec4f(vertex.position, 1.0) * rows, vec4f(vertex.normal, 0.0) * rows, vertex.uv, vertex.colour * instance.colour, vertex.exposure);
}

// A draw's instances are copies round its Z axis, which may go on past the last to the first.
fn copy_of(instance: u32) -> f32 {
    let copy = draw.first_copy + f32(instance);
    return select(copy, copy - draw.copies, copy >= draw.copies);
}

// It has no `if`, because Mesa 22's software driver would then compile it again for every draw.
fn turned(vertex: Vertex, copy: f32) -> Vertex {
    // The last copy must meet the first exactly, or a cut face would leak.
    let angle = select(copy * draw.radians_per_copy, 0.0, copy == draw.copies);
    let turn = mat2x2f(cos(angle), sin(angle), -sin(angle), cos(angle));
    var out = vertex;
    out.position = vec3f(turn * vertex.position.xy, vertex.position.z);
    out.normal = vec3f(turn * vertex.normal.xy, vertex.normal.z);
    return out;
}

// In a wedge, `uv.x` is 1 on the edge that the next copy begins at.
@vertex
fn place(given: Vertex, @builtin(view_index) view: u32, @builtin(instance_index) instance: u32) -> Placed {
    var vertex = turned(given, copy_of(instance) + given.uv.x);
    vertex.uv.x = (copy_of(instance) + given.uv.x) / draw.copies;
    return placed(vertex, in_room(vertex.position), view);
}

// A ribbon faces each view. One thinner than a pixel is widened and faded instead, so it cannot shimmer.
fn facing(vertex: Vertex, view: u32) -> Placed {
    let centre = in_room(vertex.position);
    let to_eye = frame.eyes[view].position - centre;
    let true_width = vertex.uv.y * length(draw.room_from_mesh[0].xyz);
    let width = true_width + 0.6 * frame.eyes[view].pixel_m * length(to_eye);
    let across = cross(to_room(vertex.normal), to_eye);
    var out = placed(vertex, centre + across * (vertex.uv.x * width / max(length(across), 1e-18)), view);
    out.uv_exposure.y = true_width / width;
    return out;
}

@vertex
fn place_ribbon(vertex: Vertex, @builtin(view_index) view: u32, @builtin(instance_index) instance: u32) -> Placed {
    return facing(turned(vertex, copy_of(instance)), view);
}

// The strand is a parabola in the XY plane, so the instance's Z axis is free to carry its width.
@vertex
fn place_hair(strand: Vertex, hair: Instance, @builtin(view_index) view: u32) -> Placed {
    var vertex = instanced(strand, hair);
    vertex.uv.y *= hair.first_row.z;
    return facing(vertex, view);
}

struct LensMask {
    tangents: array<vec4f, 2>,
}

@group(0) @binding(2) var<uniform> lens_mask: LensMask;

@vertex
fn place_lens_mask(vertex: Vertex, @builtin(view_index) view: u32) -> Placed {
    let field = lens_mask.tangents[view];
    var out = placed(vertex, vertex.position, view);
    out.clip = vec4f(2.0 * (vertex.position.xy - field.xz) / (field.yw - field.xz) - 1.0, 0.5, 1.0);
    out.cut[0] = select(-1.0, 1.0, u32(vertex.position.z) == view);
    return out;
}

fn blended(colour: vec3f, opacity: f32) -> vec4f {
    return vec4f(colour * opacity, opacity);
}

// In the subject's own view, alpha carries the nearness: 0 to 4 dioptres.
fn opaque(colour: vec3f, in: Fragment) -> vec4f {
    return vec4f(colour, select(1.0, frame.life_scale / (4.0 * length(in.to_eye)), frame.life_scale > 0.0));
}

// From 1 at `low` to 0 at `high`. The built-in is undefined with its edges the other way round.
fn fade_out(low: f32, high: f32, value: f32) -> f32 {
    return 1.0 - smoothstep(low, high, value);
}

// The mipmap for a pixel this many texels wide. Two are blended only in the middle third between them, so most pixels
// read only one.
fn quick_level(texels: f32) -> f32 {
    let level = log2(max(texels, 1.0));
    return floor(level) + saturate(3.0 * fract(level) - 1.0);
}

// How far a point moves from one pixel to the next, at the most.
fn footprint(point: vec2f) -> f32 {
    let across = dpdx(point);
    let down = dpdy(point);
    return sqrt(max(dot(across, across), dot(down, down)));
}
