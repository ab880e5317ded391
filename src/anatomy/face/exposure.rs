//! Soft shadows, baked: how much of the sky and of the key light each vertex sees. The cast come with
//! theirs, from `scripts/cast/light.py`.

use glam::{Mat3A, Vec2, Vec3, Vec3A, Vec4, vec2, vec3};

use super::moving_region::Welded;
use super::{Face, Role, UnitWeights, with_lids_at};
use crate::formats::gltf::Alpha;
use crate::maths::smoothstep;
use crate::scene::mesh::Mesh;

/// Towards the key light, in the head frame at rest.
pub const KEY: Vec3 = vec3(-0.52, 0.44, 0.732);
const KEY_RADIUS: f32 = 0.2;
const SKY_SAMPLES: usize = 40;
const KEY_SAMPLES: usize = 12;
/// The depth maps cover a bust.
const CENTRE_M: Vec3 = vec3(0.0, -0.1, -0.07);
const SIDE_M: f32 = 0.6;
const PIXELS: usize = 720;
const GOLDEN_ANGLE: f32 = 2.399_963;

/// Each vertex's exposure with the eyes open (xy) and shut (zw), since a shut lid is lit quite unlike an open one.
pub fn bake(face: &mut Face, welded: &Welded) -> Vec<Vec4> {
    let solid =
        face.surfaces.iter().filter(|surface| surface.role == Role::Skin || surface.material.alpha == Alpha::Opaque);
    let triangles: Vec<[u32; 3]> =
        solid.flat_map(|surface| &welded.triangles[surface.triangles.clone()]).copied().collect();
    let [shut, open] = [1.0, 0.0].map(|closure| Mesh {
        triangles: triangles.clone(),
        ..face.posed_mesh(&with_lids_at(closure), UnitWeights::default())
    });
    let (shut, open) = rayon::join(|| of_mesh(&shut), || of_mesh(&open));
    let both = |&index: &u32| Vec4::from((open[index as usize], shut[index as usize]));
    let mut exposures: Vec<Vec4> = welded.firsts.iter().map(both).collect();

    // Shut lips hide the teeth, so those are lit by how far forward they are.
    for surface in face.surfaces.iter().filter(|surface| surface.role == Role::Mouth) {
        for &index in face.mesh.triangles[surface.triangles.clone()].as_flattened() {
            let depth_m = face.mesh.vertices[index as usize].position.z;
            exposures[index as usize] = Vec4::splat(0.03 + 0.5 * smoothstep(-0.015, 0.02, depth_m));
        }
    }
    exposures
}

fn of_mesh(mesh: &Mesh) -> Vec<Vec2> {
    let sky = (0..SKY_SAMPLES).map(|index| {
        let up = 1.0 - 2.0 * (index as f32 + 0.5) / SKY_SAMPLES as f32;
        let round = Vec2::from_angle(index as f32 * GOLDEN_ANGLE) * (1.0 - up * up).sqrt();
        (vec3(round.x, up, round.y), Vec2::X)
    });
    let (across, up) = KEY.normalize().any_orthonormal_pair();
    let key = (0..KEY_SAMPLES).map(|index| {
        let in_box = Vec2::from_angle(index as f32 * GOLDEN_ANGLE)
            * KEY_RADIUS
            * ((index as f32 + 0.5) / KEY_SAMPLES as f32).sqrt();
        ((KEY + across * in_box.x + up * in_box.y).normalize(), Vec2::Y)
    });

    let mut sums = vec![(Vec2::splat(1e-4), Vec2::splat(1e-4)); mesh.vertices.len()];
    for (towards, channel) in sky.chain(key) {
        let map = DepthMap::new(mesh, towards);
        for (vertex, (seen, whole)) in mesh.vertices.iter().zip(&mut sums) {
            let share = channel * vec2(vertex.normal.dot(towards).max(0.0), 1.0);
            if share != Vec2::ZERO {
                *seen += share * map.light_at(vertex.position + vertex.normal * 1.3 * SIDE_M / PIXELS as f32);
                *whole += share;
            }
        }
    }
    let exposures = sums.iter().map(|(seen, whole)| *seen / *whole).collect();
    let blurred_once = blurred(mesh, exposures);
    blurred(mesh, blurred_once)
}

fn blurred(mesh: &Mesh, values: Vec<Vec2>) -> Vec<Vec2> {
    let mut sums: Vec<Vec3> = values.iter().map(|value| value.extend(1.0)).collect();
    for triangle in &mesh.triangles {
        let total: Vec2 = triangle.iter().map(|&index| values[index as usize]).sum();
        for &index in triangle {
            sums[index as usize] += total.extend(3.0);
        }
    }
    sums.iter().map(|sum| sum.truncate() / sum.z).collect()
}

/// The mesh as a distant light sees it, in pixels.
struct DepthMap {
    turn: Mat3A,
    nearest: Vec<f32>,
}

impl DepthMap {
    fn new(mesh: &Mesh, towards: Vec3) -> DepthMap {
        let across = towards.any_orthonormal_vector();
        let mut map = DepthMap {
            turn: Mat3A::from_cols(across.into(), towards.cross(across).into(), towards.into()).transpose()
                * (PIXELS as f32 / SIDE_M),
            nearest: vec![f32::MIN; PIXELS * PIXELS],
        };
        let points: Vec<Vec3A> = mesh.vertices.iter().map(|vertex| map.project(vertex.position)).collect();
        for triangle in &mesh.triangles {
            let [a, b, c] = triangle.map(|index| points[index as usize]);
            let ab = b - a;
            let ac = c - a;
            let area = ab.x * ac.y - ab.y * ac.x;
            if area <= 0.0 {
                continue;
            }
            let next_pixel = |point: Vec3A| (point + 1.0).clamp(Vec3A::ZERO, Vec3A::splat(PIXELS as f32)).as_ivec3();
            let low = next_pixel(a.min(b).min(c));
            let high = next_pixel(a.max(b).max(c));
            let for_u = vec2(ac.y, -ac.x) / area;
            let for_v = vec2(-ab.y, ab.x) / area;
            for y in low.y..high.y {
                for x in low.x..high.x {
                    let offset = vec2(x as f32 - a.x, y as f32 - a.y);
                    let u = offset.dot(for_u);
                    let v = offset.dot(for_v);
                    // Written without branches, because an unpredictable branch here is slower.
                    let depth =
                        if (u >= 0.0) & (v >= 0.0) & (u + v <= 1.0) { a.z + u * ab.z + v * ac.z } else { f32::MIN };
                    let nearest = &mut map.nearest[y as usize * PIXELS + x as usize];
                    *nearest = if depth > *nearest { depth } else { *nearest };
                }
            }
        }
        map
    }

    fn project(&self, point: Vec3) -> Vec3A {
        self.turn * Vec3A::from(point - CENTRE_M) + PIXELS as f32 / 2.0
    }

    fn light_at(&self, point: Vec3) -> f32 {
        let point = self.project(point);
        let pixel = (point + 0.5).clamp(Vec3A::ZERO, Vec3A::splat(PIXELS as f32 - 1.0)).as_ivec3();
        smoothstep(1.5, 0.0, self.nearest[pixel.y as usize * PIXELS + pixel.x as usize].max(point.z) - point.z)
    }
}
