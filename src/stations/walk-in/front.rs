//! The front of the eye from behind: its dark lining, the iris, the day in the pupil, and the lens.

use glam::{Vec2, Vec4, vec2};

use super::View;
use crate::anatomy::eye::interior::{Interior, ORA_SERRATA};
use crate::exhibit::draw::suspension::{self, SEGMENTS, Staging, add_swept};
use crate::exhibit::draw::{Painter, projection};
use crate::maths::smoothstep;
use crate::scene::colour::rgb;
use crate::scene::material::Tissue;
use crate::scene::mesh::{Mesh, Vertex};
use crate::scene::{Draw, Material};

pub fn draw(view: &View, interior: &Interior, painter: &mut Painter) {
    let staging = Staging { room_from_eye: view.room_from_eye, tint: view.tint(), clip: Vec4::W, has_pupil: true };
    let pigment = |grain| Tissue { grain, glow: 0.02, wetness: 0.0 };
    staging.add_tissue(painter, SEGMENTS, pigment(vec2(7.0, 0.02)), |mesh| add_lining(mesh, interior));
    staging.add_tissue(painter, SEGMENTS, pigment(vec2(5.0, 0.03)), |mesh| add_iris(mesh, interior));
    draw_view_through_pupil(view, painter);
    suspension::draw(painter, interior, staging);
}

/// From under the retina's edge to the iris.
fn add_lining(mesh: &mut Mesh, interior: &Interior) {
    let ring = suspension::ring_mm(interior);
    let under_retina = [0.1, 0.0, -0.12].map(|further| interior.on_coat(3, ORA_SERRATA + further) * 1.005);
    let behind_ring = [ring + vec2(0.55, 0.0), ring + vec2(-0.3, 0.75), interior.in_iris(1.0, 0.0)];
    add_swept(mesh, [under_retina, behind_ring].as_flattened(), |row| {
        (rgb(0x6a3020), [0.9, 0.9, 0.7, 0.15, 0.4, 0.3][row])
    })
}

/// Its back is lined with dark pigment, whatever the colour of its front.
fn add_iris(mesh: &mut Mesh, interior: &Interior) {
    let profile: [Vec2; 9] = std::array::from_fn(|step| interior.in_iris((1.0 - step as f32 / 8.0).powi(2), 0.0));
    add_swept(mesh, &profile, |row| (rgb(0x4a2a20), 0.5 + 0.06 * row as f32))
}

/// The world outside, which only the pupil lets in.
fn draw_view_through_pupil(view: &View, painter: &mut Painter) {
    let profile = [vec2(7.0, 9.0), vec2(4.5, 10.2), vec2(0.0, 10.4)];
    let dome = painter.assets.kept.get((), |mesh| {
        mesh.add_lathe(&profile, 16, |_, vertex| Vertex { uv: 0.5 - vertex.position.truncate() / 16.0, ..vertex });
    });
    let material = Material::Picture { albedo: Some(projection::LANDSCAPE.clone()) };
    let colour = rgb(0xc01810).lerp(Vec4::ONE, smoothstep(0.3, 0.9, view.light));
    painter.scene.add(Draw::new(material, dome, view.room_from_eye).coloured(colour));
}
