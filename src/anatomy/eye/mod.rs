//! The eye itself, in millimetres from the globe's centre, with +Z out through the pupil and +Y up.

pub mod interior;
pub mod muscles;
pub mod part;
pub mod retina;
pub mod socket;

use std::f32::consts::PI;

use glam::{DVec3, FloatExt, Vec2, Vec3, vec2, vec3};

use super::textures;
use crate::lids::{CORNEA_APEX_MM, LIMBUS_RADIUS_MM, SCLERA_RADIUS_MM};
use crate::rig::optics::{self, Surface};
use crate::scene::mesh::{Mesh, Vertex};

/// Navarro's iris lies 3.6 mm behind the apex.
pub const IRIS_PLANE_MM: f32 = CORNEA_APEX_MM - 3.6;

/// The optics' frame has its origin at the corneal vertex, and faces inwards.
pub fn from_optics(point: DVec3) -> Vec3 {
    vec3(-point.x as f32, point.y as f32, CORNEA_APEX_MM - point.z as f32)
}

pub fn to_optics(point: Vec3) -> DVec3 {
    from_optics(point.as_dvec3()).as_dvec3()
}

/// A point of (radius, z) on an optical surface.
fn on_surface(surface: &Surface, radius_mm: f32) -> Vec2 {
    vec2(radius_mm, CORNEA_APEX_MM - surface.depth_mm(radius_mm.into()) as f32)
}

fn along_surface(surface: &Surface, from_mm: f32, to_mm: f32, steps: usize) -> impl DoubleEndedIterator<Item = Vec2> {
    (0..=steps).map(move |step| on_surface(surface, from_mm.lerp(to_mm, step as f32 / steps as f32)))
}

fn limbus_angle() -> f32 {
    (LIMBUS_RADIUS_MM / SCLERA_RADIUS_MM).asin()
}

/// The outside of sclera and cornea as one smooth surface.
pub fn globe() -> Mesh {
    globe_of(20, 14, 56)
}

pub fn coarse_globe() -> Mesh {
    globe_of(9, 5, 20)
}

fn globe_of(rings: usize, cornea_rings: usize, segments: usize) -> Mesh {
    // Rings are closest towards the front, where the lids touch.
    let sclera = (0..rings).map(|ring| {
        let (aside, ahead) = limbus_angle().lerp(PI, (1.0 - ring as f32 / rings as f32).powf(1.7)).sin_cos();
        vec2(if ring == 0 { 0.0 } else { aside }, ahead) * SCLERA_RADIUS_MM
    });
    let profile: Vec<Vec2> =
        sclera.chain(along_surface(&optics::cornea()[0], LIMBUS_RADIUS_MM, 0.0, cornea_rings)).collect();
    Mesh::lathe(&profile, segments, |_, vertex| Vertex { uv: textures::chart(vertex.position), ..vertex })
}
