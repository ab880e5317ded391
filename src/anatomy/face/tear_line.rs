//! The tear line between lids and globe, in millimetres from the globe's centre.

use std::f32::consts::PI;

use glam::{Vec2, Vec3, Vec4};

use crate::lids::{MARGIN_POINTS, Margin};
use crate::scene::mesh::{Mesh, Vertex};

/// The meniscus's radius (Yokoi 1999).
const MENISCUS_MM: f32 = 0.37;

/// A concave strip in the angle between each margin and the globe.
pub fn add(mesh: &mut Mesh, margins: &[Margin; 2]) {
    for (lid, margin) in margins.iter().enumerate() {
        let first = mesh.vertices.len() as u32;
        for (index, [inner, _]) in margin.iter().enumerate() {
            let outwards = inner.normalize();
            let into_opening = Vec3::X.cross(outwards).normalize() * [1.0, -1.0][lid];
            let size_mm = MENISCUS_MM * (PI * index as f32 / (MARGIN_POINTS - 1) as f32).sin().max(0.0).sqrt();
            for (out, along, normal) in
                [(1.0, 0.05, into_opening), (0.25, 0.3, (into_opening + outwards).normalize()), (-0.3, 1.0, outwards)]
            {
                let position = *inner + size_mm * (outwards * out + into_opening * along);
                mesh.vertices.push(Vertex {
                    normal,
                    exposure: Vec2::splat([0.1, 0.8][lid]),
                    ..Vertex::new(position, Vec2::ZERO, Vec4::ONE)
                });
            }
            if index > 0 {
                for corner in [0, 1].map(|row| first + 3 * index as u32 + row) {
                    let mut quad = [corner - 3, corner - 2, corner + 1, corner];
                    if lid == 1 {
                        quad.reverse();
                    }
                    mesh.add_quad(quad);
                }
            }
        }
    }
}
