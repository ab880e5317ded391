// The pub and its people.

struct Outline {
    width_m: f32,
}

@group(0) @binding(2) var<uniform> outline: Outline;

@vertex
fn place_instance(vertex: Vertex, instance: Instance, @builtin(view_index) view: u32) -> Placed {
    let moved = instanced(vertex, instance);
    return placed(moved, in_room(moved.position), view);
}

@vertex
fn place_outline(vertex: Vertex, instance: Instance, @builtin(view_index) view: u32) -> Placed {
    var moved = instanced(vertex, instance);
    moved.position += moved.normal * outline.width_m;
    // An outline stands well back, so that none of it shows round the nose or in the eyes.
    let room = in_room(moved.position);
    let back = 14.0 * length(to_room(vec3f(outline.width_m, 0.0, 0.0)));
    return placed(moved, room + back * normalize(room - frame.eyes[view].position), view);
}

@fragment
fn shade_cloth(in: Fragment) -> @location(0) vec4f {
    let normal = normalize(in.normal);
    let sheen = 0.12 * pow(1.0 - saturate(dot(normal, normalize(in.to_eye))), 3.0);
    let light = diffuse(normal, vec3f(0.45), vec3f(1.3), vec3f(0.9), in_room(in.local));
    return opaque(toned(in.colour.rgb * (light + sheen)), in);
}

// The back of a swollen copy shows only round the edge.
@fragment
fn shade_outline(in: Fragment) -> @location(0) vec4f {
    if in.front {
        discard;
    }
    return vec4f(draw.colour.rgb, 1.0);
}

// Its light is in its vertices.
@fragment
fn shade_baked(in: Fragment) -> @location(0) vec4f {
    return opaque(in.colour.rgb * textureSample(albedo_texture, first_sampler, in.uv_exposure.xy, 0).rgb, in);
}
