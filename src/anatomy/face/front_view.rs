//! Some of a face's triangles as they are seen from straight in front.

use glam::{Mat2, Mat3, Vec2, Vec3, vec3};

use crate::scene::mesh::Mesh;

pub struct FrontView(Vec<Triangle>);

struct Triangle {
    corners: [u32; 3],
    first_corner: Vec2,
    depths: Vec3,
    /// Turns an offset from the first corner into the barycentric shares of the other two.
    to_shares: Mat2,
}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "web", derive(serde::Serialize, serde::Deserialize))]
pub struct Hit {
    pub corners: [u32; 3],
    pub shares: Vec3,
    pub depth: f32,
}

impl FrontView {
    /// Of the triangles with a corner that `is_wanted`.
    pub fn new(mesh: &Mesh, triangles: &[[u32; 3]], is_wanted: impl Fn(Vec3) -> bool) -> FrontView {
        let mut kept = Vec::new();
        for &corners in triangles {
            let [a, b, c] = corners.map(|index| mesh.vertices[index as usize].position);
            if [a, b, c].into_iter().any(&is_wanted) {
                let to_shares = Mat2::from_cols((b - a).truncate(), (c - a).truncate()).inverse();
                kept.push(Triangle { corners, first_corner: a.truncate(), depths: vec3(a.z, b.z, c.z), to_shares });
            }
        }
        FrontView(kept)
    }

    pub fn frontmost(&self, point: Vec2) -> Option<Hit> {
        let hit = |triangle: &Triangle| {
            let Vec2 { x: u, y: v } = triangle.to_shares * (point - triangle.first_corner);
            let shares = vec3(1.0 - u - v, u, v);
            let is_inside = (u >= 0.0) & (v >= 0.0) & (u + v <= 1.0);
            is_inside.then(|| Hit { corners: triangle.corners, shares, depth: triangle.depths.dot(shares) })
        };
        self.0.iter().filter_map(hit).max_by(|a, b| a.depth.total_cmp(&b.depth))
    }
}

impl Hit {
    /// The value here, from one for each corner.
    pub fn mix(&self, [a, b, c]: [Vec3; 3]) -> Vec3 {
        Mat3::from_cols(a, b, c) * self.shares
    }
}
