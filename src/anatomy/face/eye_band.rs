//! The skin round both eyes as a relief, which can be framed and drawn alone.

use glam::{FloatExt, Vec2, Vec3Swizzles, vec2};

use crate::maths::smoothstep;
use crate::scene::mesh::{Mesh, Vertex};

/// Half the band's width and height.
const HALF_SIZE_M: Vec2 = vec2(0.056, 0.0175);
/// The plane of its rim, in front of the eyes' centres.
pub const RIM_M: f32 = 0.009;
/// Beyond this share of the way out, which is clear of the globes, it is bent into that plane.
const TRUE_SHARE: f32 = 0.82;
/// The nose and the brows are pressed back to here, which is just clear of a shut lid.
pub const FRONT_M: f32 = 0.0165;
/// Skin further back is not the face.
const BACK_M: f32 = -0.035;

#[derive(Clone)]
pub struct EyeBand {
    /// The face's vertices that it uses.
    sources: Vec<u32>,
    triangles: Vec<[u32; 3]>,
}

/// 1 on the rim, which is a rectangle with well rounded corners.
fn outwards(point: Vec2) -> f32 {
    let shares = point / HALF_SIZE_M;
    (shares * shares).length().sqrt()
}

impl EyeBand {
    pub fn new(mesh: &Mesh, triangles: &[[u32; 3]]) -> EyeBand {
        let is_inside = |&index: &u32| {
            let point = mesh.vertices[index as usize].position;
            // A smile draws skin in from below the rim.
            outwards(vec2(point.x, point.y.max(0.78 * point.y))) < 1.03 && point.z > BACK_M
        };
        let inside: Vec<[u32; 3]> =
            triangles.iter().copied().filter(|triangle| triangle.iter().any(is_inside)).collect();
        let (band, sources) = mesh.extract(&inside);
        EyeBand { sources, triangles: band.triangles }
    }

    /// The point of the rim in a direction.
    pub fn rim(radians: f32) -> Vec2 {
        let point = Vec2::from_angle(radians) * HALF_SIZE_M;
        point / outwards(point)
    }

    /// Its normals stay the `posed` face's, so that it is lit as that is.
    pub fn add(&self, posed: &Mesh, mesh: &mut Mesh) {
        let first = mesh.vertices.len() as u32;
        mesh.vertices.extend(self.sources.iter().map(|&index| {
            let vertex = posed.vertices[index as usize];
            let share = outwards(vertex.position.xy());
            let depth = vertex.position.z.min(FRONT_M).lerp(RIM_M, smoothstep(TRUE_SHARE, 0.96, share));
            Vertex { position: (vertex.position.xy() / share.max(1.0)).extend(depth), ..vertex }
        }));
        mesh.triangles.extend(self.triangles.iter().map(|triangle| triangle.map(|index| first + index)));
    }
}
