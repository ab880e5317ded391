//! Makes room for globes in a cartoon's face, whose irises are flat discs that slide in shallow dishes. The
//! proportions are set by eye, on an avatar from VRoid Studio.

use glam::{Affine3A, Mat2, Vec2, Vec3, Vec3Swizzles, vec2, vec3};

use super::HALF_SPACING_M;
use super::eyeballs::Sphere;
use crate::maths::smoothstep;
use crate::scene::mesh::Mesh;

/// The globe's radius for each of the disc's. A true globe's is 2, but a cartoon's lids hide more of its iris.
const GLOBE_PER_IRIS: f32 = 1.6;
/// A cartoon's iris is drawn this many of its radii towards the nose from the middle of its opening.
const IRIS_INSET: f32 = 0.2;
/// In globe radii: the skin lies on the globe up to the first distance from the disc's middle, and is left as it was
/// beyond the second.
const ACROSS: [f32; 2] = [0.7, 1.9];
/// An opening is wider than it is tall, so distances up and down count for this much more.
const UPRIGHT: f32 = 1.7;
/// A round corner cannot shut, so between these distances to each side the opening is drawn to a point.
const CORNERS: [f32; 2] = [0.3, 0.96];
/// As [`ACROSS`], for distance from the disc's plane, which spares the back of the head.
const DEPTH: [f32; 2] = [0.8, 1.6];
/// In globe radii: how far the lids, and the globe's front, stand before the disc. With no bulge the corners would sink
/// deep into the face.
const LIDS: f32 = 0.15;
const BULGE: f32 = 0.3;

/// The globe that suits a disc, but with its centre still level with that.
pub fn globe(disc: Sphere, other_disc: Sphere) -> Sphere {
    let outwards = (disc.centre - other_disc.centre).normalize_or_zero();
    Sphere { centre: disc.centre + IRIS_INSET * disc.radius * outwards, radius: GLOBE_PER_IRIS * disc.radius }
}

/// The plane of the left disc. The right is its mirror image.
pub struct FlatEyes {
    radius_m: f32,
    /// A point of it, from the globe's axis, and its rise outwards and upwards.
    middle: Vec3,
    slope: Vec2,
}

impl FlatEyes {
    /// `discs` has the points of both, about an origin midway between them.
    pub fn new(discs: impl Iterator<Item = Vec3>, globe_radius_m: f32) -> FlatEyes {
        let points: Vec<Vec3> = discs.map(from_left_middle).collect();
        let middle = points.iter().sum::<Vec3>() / points.len() as f32;
        let offsets = || points.iter().map(|point| point - middle);
        let spread: Mat2 = offsets().map(|point| Mat2::from_cols(point.xy() * point.x, point.xy() * point.y)).sum();
        let rise: Vec2 = offsets().map(|point| point.xy() * point.z).sum();
        FlatEyes { radius_m: globe_radius_m, middle, slope: spread.inverse() * rise }
    }

    /// The head frame's origin is further back, between the globes.
    pub fn head_from_discs(&self) -> Affine3A {
        Affine3A::from_translation(Vec3::Z * self.radius_m * (1.0 - BULGE))
    }

    /// A point of the head frame, across and up from its disc's middle and then above its plane, in globe radii.
    fn over_disc(&self, point: Vec3) -> Vec3 {
        let from_disc = from_left_middle(point) - Vec3::from(self.head_from_discs().translation);
        from_disc.with_z((from_disc - self.middle).dot((-self.slope).extend(1.0))) / self.radius_m
    }

    /// The globes take the place of the whites, which are the pieces that lie behind the discs.
    pub fn remove_dishes(&self, skin: &mut Mesh) {
        let is_dish = |piece: &Vec<[u32; 3]>| {
            let corners = piece.as_flattened().iter();
            let points = corners.map(|&index| self.over_disc(skin.vertices[index as usize].position));
            points.clone().all(|point| point.length() < ACROSS[1]) && points.sum::<Vec3>().z < 0.0
        };
        skin.triangles = skin.loose_pieces().into_iter().filter(|piece| !is_dish(piece)).flatten().collect();
    }

    /// Bends each disc's plane, and all that is near it, round its globe.
    pub fn bend(&self, mesh: &mut Mesh) {
        for vertex in &mut mesh.vertices {
            let point = vertex.position;
            let over = self.over_disc(point);
            let pinched = over.xy() * vec2(1.0, smoothstep(CORNERS[1], CORNERS[0], over.x.abs()));
            let angle = pinched.length();
            let direction = (pinched.normalize_or_zero() * angle.sin()).extend(angle.cos());
            let shift = direction * self.radius_m * (1.0 + over.z - LIDS) - from_left_middle(point);
            let share = smoothstep(ACROSS[1], ACROSS[0], (over.xy() * vec2(1.0, UPRIGHT)).length())
                * smoothstep(DEPTH[1], DEPTH[0], over.z.abs())
                * smoothstep(0.0, 0.4 * HALF_SPACING_M, point.x.abs());
            vertex.position += share * shift * vec3(point.x.signum(), 1.0, 1.0);
        }
    }
}

/// The right side is mirrored onto the left.
fn from_left_middle(point: Vec3) -> Vec3 {
    point.with_x(point.x.abs() - HALF_SPACING_M)
}
