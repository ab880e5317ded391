// Surfaces as a glTF file describes them: objects, and a person's hair, teeth and clothes.

struct Model {
    finish: Solid,
    bump: f32,
    cutoff: f32,
    is_translucent: f32,
}

@group(0) @binding(2) var<uniform> model: Model;
// A normal map's x and y, and then factors for the roughness and the metalness.
@group(2) @binding(0) var surface_texture: texture_2d_array<f32>;

// A bust bends at the neck, across a plane that slopes from the nape down to the throat.
fn on_bust(rest: Vertex, view: u32) -> Placed {
    let height = rest.position.y + 0.5 * rest.position.z - 0.35 * max(abs(rest.position.x) - 0.05, 0.0);
    let share = 1.0 - smoothstep(-0.205, -0.145, height);
    var vertex = rest;
    vertex.normal = mix(rest.normal, (draw.torso * vec4f(rest.normal, 0.0)).xyz, share);
    return placed(vertex, in_room(mix(rest.position, (draw.torso * vec4f(rest.position, 1.0)).xyz, share)), view);
}

@vertex
fn place_bust(rest: Vertex, @builtin(view_index) view: u32) -> Placed {
    return on_bust(rest, view);
}

fn square_to(normal: vec3f, way: vec3f) -> vec3f {
    let square = way - normal * dot(normal, way);
    return square * inverseSqrt(max(dot(square, square), 1e-36));
}

// The directions in the room in which u and v grow, square to `normal`.
fn texture_axes(normal: vec3f, in: Fragment) -> mat2x3f {
    let across = dpdx(in.uv_exposure.xy);
    let down = dpdy(in.uv_exposure.xy);
    let steps = mat2x3f(-dpdx(in.to_eye), -dpdy(in.to_eye));
    let axes = steps * mat2x2f(down.y, -across.y, -down.x, across.x) * sign(across.x * down.y - across.y * down.x);
    return mat2x3f(square_to(normal, axes[0]), square_to(normal, axes[1]));
}

// A normal map's y is up its picture, against v.
fn bumped(normal: vec3f, texel: vec2f, strength: f32, in: Fragment) -> vec3f {
    let lean = strength * (2.0 * texel - 1.0) * vec2f(1.0, -1.0);
    return normalize(normal * sqrt(max(1.0 - dot(lean, lean), 0.1)) + texture_axes(normal, in) * lean);
}

// Its opacity is 0 where it is cut out, and takes in the draw's own.
fn albedo_of(texel: vec4f, in: Fragment) -> vec4f {
    // Multisampling reads values from beyond a thin triangle.
    let albedo = clamp(in.colour, vec4f(0.0), draw.colour) * texel;
    let is_left = step(model.cutoff * draw.colour.a, albedo.a);
    return vec4f(albedo.rgb, is_left * mix(draw.colour.a, albedo.a, model.is_translucent));
}

fn model_albedo(in: Fragment) -> vec4f {
    return albedo_of(textureSample(albedo_texture, first_sampler, in.uv_exposure.xy, 0), in);
}

// Hair and its depth are drawn many layers deep, where anisotropic filtering would double their cost.
fn isotropic_texel(in: Fragment, level: f32) -> vec4f {
    return textureSampleLevel(albedo_texture, first_sampler, in.uv_exposure.xy, 0, level);
}

fn texels_in_pixel(in: Fragment) -> f32 {
    return footprint(in.uv_exposure.xy * vec2f(textureDimensions(albedo_texture)));
}

fn model_colour(albedo: vec3f, in: Fragment) -> vec3f {
    let surface = textureSample(surface_texture, second_sampler, in.uv_exposure.xy, 0);
    let normal = bumped(normalize(in.normal), surface.xy, model.bump, in) * select(-1.0, 1.0, in.front);
    var finish = model.finish;
    finish.roughness *= surface.z;
    finish.metalness *= surface.w;
    var clamped = in;
    clamped.uv_exposure = vec4f(in.uv_exposure.xy, saturate(in.uv_exposure.zw));
    return lit(albedo, normal, finish, clamped);
}

@fragment
fn shade_model(in: Fragment) -> @location(0) vec4f {
    let albedo = model_albedo(in);
    let colour = model_colour(albedo.rgb, in);
    if albedo.a == 0.0 {
        discard;
    }
    return opaque(colour, in);
}

@fragment
fn shade_blended_model(in: Fragment) -> @location(0) vec4f {
    let albedo = model_albedo(in);
    return blended(model_colour(albedo.rgb, in), albedo.a);
}

@fragment
fn shade_depth(in: Fragment) -> @location(0) vec4f {
    let nearest_level = round(log2(max(texels_in_pixel(in), 1.0)));
    if albedo_of(isotropic_texel(in, nearest_level), in).a == 0.0 {
        discard;
    }
    return vec4f(0.0);
}

// The cone of light that a strand reflects (Kajiya and Kay 1989).
fn strand_gloss(strand: vec3f, halfway: vec3f, sharpness: f32) -> f32 {
    let along = dot(normalize(strand), halfway);
    return lobe(along * along, sharpness);
}

// The cuticle's scales tilt a white highlight one way, and a coloured one from inside the hair the other
// (Marschner 2003). The strengths are set by eye. `light` is from `hair_light`.
fn hair_gloss(albedo: vec3f, strand: vec3f, normal: vec3f, light: vec4f) -> vec3f {
    let polish = 0.16 / max(model.finish.roughness * model.finish.roughness, 0.09);
    let white = (0.075 + 0.12 * albedo) * polish * strand_gloss(strand + 0.06 * normal, light.xyz, 60.0 * polish);
    let coloured = 0.9 * albedo * strand_gloss(strand - 0.12 * normal, light.xyz, 16.0 * polish);
    return (white + coloured) * smoothstep(-0.1, 0.5, light.w);
}

// The direction halfway between a light and the viewer, and how squarely the hair faces that light.
fn hair_light(vertex: Placed, light: vec3f) -> vec4f {
    return vec4f(normalize(normalize(vertex.to_eye) + light), dot(vertex.normal, light));
}

const HAIR_WRAP = vec3f(0.6);

// All of `Placed`, and then of `HairLights`.
struct PlacedHair {
    @invariant @builtin(position) clip: vec4f,
    @builtin(clip_distances) cut: array<f32, 1>,
    @location(0) local: vec3f,
    @location(1) to_eye: vec3f,
    @location(2) normal: vec3f,
    @location(3) uv_exposure: vec4f,
    @location(4) colour: vec4f,
    @location(5) in_beam: vec4f,
    @location(6) diffuse: vec4f,
    @location(7) key: vec4f,
    @location(8) fill: vec4f,
    @location(9) rim: vec4f,
}

// These change little across a card, so they are not found again for each of a pixel's layers.
struct HairLights {
    // The lamps' light, and in alpha the share of the torch's.
    @location(6) diffuse: vec4f,
    @location(7) key: vec4f,
    @location(8) fill: vec4f,
    @location(9) rim: vec4f,
}

@vertex
fn place_hair_cards(rest: Vertex, @builtin(view_index) view: u32) -> PlacedHair {
    let out = on_bust(rest, view);
    let exposure = saturate(rest.exposure);
    let lamps = lamplight(out.normal, HAIR_WRAP, vec3f(sqrt(exposure.x)), vec3f(0.75 * exposure.y));
    let torch = wrapped(-dot(out.normal, frame.torch_direction), HAIR_WRAP).x;
    return PlacedHair(
        out.clip, out.cut, out.local, out.to_eye, out.normal, out.uv_exposure, out.colour, out.in_beam,
        vec4f(lamps, torch), hair_light(out, frame.key), hair_light(out, frame.fill), hair_light(out, rim_direction()),
    );
}

@fragment
fn shade_hair_cards(in: Fragment, lights: HairLights) -> @location(0) vec4f {
    // A finer level than usual keeps the strands apart.
    let texel = isotropic_texel(in, quick_level(0.62 * texels_in_pixel(in)));
    let albedo = saturate(albedo_of(texel, in));
    let exposure = saturate(in.uv_exposure.zw);
    let shade = texel.g;
    let normal = normalize(in.normal);
    let view = normalize(in.to_eye);
    // Each strand and each wisp lies a little differently, which breaks the highlights up.
    let wisps = in.uv_exposure.x * vec2f(30.24, 69.55);
    let across = 1.0 - 2.0 * fract(wisps);
    let waves = 4.0 * across * (1.0 - abs(across));
    let tilt = dot(waves, 0.085 * (1.0 - smoothstep(vec2f(0.16), vec2f(0.48), fwidth(wisps))));
    let strand = texture_axes(normal, in)[1] + (0.6 * (shade - 0.75) + tilt + 1e-4) * normal;
    // Much of a card is clear. No derivative may follow this.
    if albedo.a < 0.01 {
        discard;
    }
    // Multisampling reads values from beyond a thin triangle.
    let light = clamp(lights.diffuse.rgb, vec3f(0.0), 2.0 * KEY * frame.brightness) + TORCH * torch_at(in) * saturate(lights.diffuse.a);
    let shine = KEY * exposure.y * hair_gloss(albedo.rgb, strand, normal, lights.key)
        + exposure.x * (1.5 * FILL * hair_gloss(albedo.rgb, strand, normal, lights.fill) + 0.25 * RIM * hair_gloss(albedo.rgb, strand, normal, lights.rim));
    // Cards that are seen edge on would glint as a mesh.
    let glint = 1.3 * shade * shade * smoothstep(0.05, 0.5, dot(normal, view));
    return blended(toned(albedo.rgb * light + frame.brightness * glint * shine), albedo.a);
}
