//! The wet parts between lids and globe, in millimetres from the globe's centre.

use std::f32::consts::PI;

use glam::{Affine3A, Quat, Vec2, Vec3, Vec4, vec3};

use crate::lids::{MARGIN_POINTS, Margin, SCLERA_RADIUS_MM};
use crate::maths::smoothstep;
use crate::rig::Side;
use crate::scene::colour::rgb;
use crate::scene::mesh::{Mesh, Vertex};

/// The meniscus's radius (Yokoi 1999).
const MENISCUS_MM: f32 = 0.37;

/// A concave strip in the angle between each margin and the globe.
pub fn add_tear_line(mesh: &mut Mesh, margins: &[Margin; 2]) {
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

/// The pink mound in the inner corner, 3 to 5 mm long (recalled), and the fold beside it.
pub fn caruncle(side: Side, corner: Vec3) -> Mesh {
    // A modeller's corner that ends near the iris has its own flesh, and leaves little to fill.
    let size = 0.55 + 0.45 * smoothstep(0.65, 0.85, corner.normalize().x.abs());
    let inwards = Vec3::X * side.sign() as f32;
    let mound = corner + (inwards * 2.1 - Vec3::Z * 1.55) * size * size - Vec3::Z * 3.0 * (1.0 - size);
    let fold = (corner.normalize() * SCLERA_RADIUS_MM + inwards * (9.0 * size - 8.7)).normalize() * 11.55;

    let mut mesh = Mesh::default();
    for (centre, radii, turn, colour) in [
        (mound, vec3(2.5, 2.3, 1.45) * size, 0.15, rgb(0xdb9890)),
        (fold, vec3(2.0, 4.2, 0.95) * size, -1.0, rgb(0xe0aca4)),
    ] {
        let placement = Affine3A::from_rotation_translation(Quat::from_rotation_y(turn * inwards.x), centre);
        let mut part = Mesh::ball(radii, 16).transformed(placement);
        for vertex in &mut part.vertices {
            vertex.colour = colour.into();
            vertex.exposure = Vec2::new(0.75, 0.5);
        }
        mesh.append(&part);
    }
    mesh
}
