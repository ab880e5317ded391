//! Puts one adult's hair on another's head.

use glam::{Mat4, Vec3, Vec4};

use super::skeleton::Measurements;
use crate::scene::mesh::Mesh;
use crate::settings::Person;

/// About the distance between the scalp's points, over which their moves are blended.
const BLEND_M: f32 = 0.02;
/// It stands this much further off another scalp, which it follows less closely.
const CLEARANCE_M: f32 = 0.0012;
const SKULL_CENTRE_M: Vec3 = Vec3::new(0.0, 0.01, -0.075);

pub fn fitted_hair(mut hair: Mesh, owner: Person, wearer: Person) -> Mesh {
    if owner == wearer {
        return hair;
    }
    let [from, to] = [owner, wearer].map(|face| &Measurements::of(face).scalp_m);
    // Four at a time, since a pub fits several people's hair in the frame that it opens in.
    for vertices in hair.vertices.chunks_mut(4) {
        let lanes =
            |axis: usize| Vec4::from_array([0, 1, 2, 3].map(|lane| vertices[lane % vertices.len()].position[axis]));
        let [x, y, z] = [0, 1, 2].map(lanes);
        let mut sums = Mat4::ZERO;
        for (&from, &to) in from.iter().zip(to) {
            let [across, up, ahead] = [x - from.x, y - from.y, z - from.z];
            let nearness = BLEND_M * BLEND_M / (across * across + up * up + ahead * ahead + BLEND_M * BLEND_M);
            let weights = nearness * nearness * nearness;
            let by = to - from;
            sums += Mat4::from_cols(weights * by.x, weights * by.y, weights * by.z, weights);
        }
        for (lane, vertex) in vertices.iter_mut().enumerate() {
            let sum = sums.row(lane);
            vertex.position +=
                sum.truncate() / sum.w + CLEARANCE_M * (vertex.position - SKULL_CENTRE_M).normalize_or_zero();
        }
    }
    hair
}
