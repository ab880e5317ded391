//! Subdivides a coarse eye region, whose few vertices could not follow the curve of the globe.

use std::collections::{HashMap, HashSet};

use glam::{IVec3, Vec3, Vec4};

use super::roles::EyeSize;
use crate::formats::gltf::Part;
use crate::maths::smoothstep;
use crate::scene::mesh::Vertex;

/// Edges are halved until none is longer than this on the lids. Further out they may be longer, by this share of the
/// distance, as far as a blink pulls the skin.
const LONGEST_M: f32 = 0.0016;
const GRADING: f32 = 0.25;
const LIDS_M: f32 = 0.017;
const REACH_M: f32 = 0.034;
/// A mesh is left alone if it has this many vertices on the four lids, which lie within that distance.
const ENOUGH_VERTICES: usize = 220;
const ON_LIDS_M: f32 = 0.0195;
const MOST_ROUNDS: usize = 5;

/// `parts` are the skin's, in the head frame.
pub fn is_coarse(parts: &[&mut Part], size: EyeSize) -> bool {
    let vertices = parts.iter().flat_map(|part| &part.mesh.vertices);
    let on_lids =
        vertices.filter(|vertex| vertex.position.z > 0.004 && size.usual_distance_m(vertex.position) < ON_LIDS_M);
    on_lids.map(|vertex| place(vertex.position)).collect::<HashSet<_>>().len() < ENOUGH_VERTICES
}

pub fn eye_regions(parts: &mut [&mut Part], size: EyeSize) {
    for _ in 0..MOST_ROUNDS {
        let normals = normals_by_place(parts);
        for part in parts.iter_mut() {
            split_long_edges(part, &normals, size);
        }
    }
}

fn place(position: Vec3) -> IVec3 {
    (position * 1e6).round().as_ivec3()
}

/// Both sides of a seam must agree, or it would open.
fn normals_by_place(parts: &[&mut Part]) -> HashMap<IVec3, Vec3> {
    let mut normals = HashMap::new();
    for part in parts {
        for triangle in &part.mesh.triangles {
            let [a, b, c] = triangle.map(|index| part.mesh.vertices[index as usize].position);
            for corner in [a, b, c] {
                *normals.entry(place(corner)).or_default() += (b - a).cross(c - a).normalize_or_zero();
            }
        }
    }
    normals
}

fn split_long_edges(part: &mut Part, normals: &HashMap<IVec3, Vec3>, size: EyeSize) {
    let mut middles = HashMap::new();
    for corners in std::mem::take(&mut part.mesh.triangles) {
        let mut halves = [None; 3];
        for (edge, half) in halves.iter_mut().enumerate() {
            let (one, other) = (corners[edge], corners[(edge + 1) % 3]);
            let [start, end] = [one, other].map(|index| part.mesh.vertices[index as usize].position);
            let from_globe_m = size.usual_distance_m(start.midpoint(end));
            if from_globe_m < REACH_M && start.distance(end) > LONGEST_M + GRADING * (from_globe_m - LIDS_M).max(0.0) {
                let ends = [one.min(other), one.max(other)];
                *half = Some(*middles.entry(ends).or_insert_with(|| add_middle(part, ends, normals)));
            }
        }
        let pieces = pieces(corners, halves, &part.mesh.vertices);
        part.mesh.triangles.extend(pieces);
    }
}

/// `halves` has any vertex in the middle of the edge that follows each corner.
fn pieces([a, b, c]: [u32; 3], halves: [Option<u32>; 3], vertices: &[Vertex]) -> Vec<[u32; 3]> {
    let length = |from: u32, to: u32| vertices[from as usize].position.distance(vertices[to as usize].position);
    match halves {
        [None, None, None] => vec![[a, b, c]],
        [Some(ab), None, None] => vec![[a, ab, c], [ab, b, c]],
        [Some(ab), Some(bc), None] if length(a, bc) < length(ab, c) => vec![[a, ab, bc], [ab, b, bc], [a, bc, c]],
        [Some(ab), Some(bc), None] => vec![[a, ab, c], [ab, b, bc], [ab, bc, c]],
        [Some(ab), Some(bc), Some(ca)] => vec![[a, ab, ca], [ab, b, bc], [bc, c, ca], [ab, bc, ca]],
        [ab, bc, ca] => pieces([b, c, a], [bc, ca, ab], vertices),
    }
}

fn add_middle(part: &mut Part, ends: [u32; 2], normals: &HashMap<IVec3, Vec3>) -> u32 {
    let [one, other] = ends.map(|index| index as usize);
    let [start, end] = [one, other].map(|index| part.mesh.vertices[index]);
    // The middle of the cubic that leaves each end square to its normal (Vlachos 2001), unless it crosses a crease.
    let [start_normal, end_normal] = [start, end].map(|vertex| normals[&place(vertex.position)].normalize_or_zero());
    let along = end.position - start.position;
    let bulges = along.project_onto_normalized(end_normal) - along.project_onto_normalized(start_normal);
    let smoothness = smoothstep(0.4, 0.8, start_normal.dot(end_normal));
    part.mesh.vertices.push(Vertex {
        position: start.position.midpoint(end.position) + smoothness * bulges / 8.0,
        normal: (start.normal + end.normal).normalize_or(start.normal),
        uv: start.uv.midpoint(end.uv),
        colour: Vec4::from(start.colour).midpoint(end.colour.into()).into(),
        ..start
    });
    for moves in part.morphs.values_mut() {
        moves.push(moves[one].midpoint(moves[other]));
    }
    for values in part.attributes.values_mut() {
        values.push(values[one].midpoint(values[other]));
    }
    part.mesh.vertices.len() as u32 - 1
}
