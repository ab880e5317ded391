//! The front of the eye from behind: the ciliary body, the ligaments, the lens, the iris and the pupil. Profiles are
//! of (radius, z), and are set by eye round the cutaway's own.

use std::f32::consts::{PI, TAU};

use glam::{Affine3A, FloatExt, Quat, Vec2, Vec3, Vec4, vec2, vec3};

use super::View;
use crate::anatomy::eye::interior::{Interior, LENS_EQUATOR, ORA_SERRATA, PROCESSES};
use crate::exhibit::draw::{Painter, projection};
use crate::maths::smoothstep;
use crate::rig::Condition;
use crate::scene::colour::rgb;
use crate::scene::material::{Lens, Ribbon, Tissue};
use crate::scene::mesh::{Mesh, Vertex};
use crate::scene::{Draw, Material};

/// The middle of the ring of muscle, and its thickness.
const RING_MM: Vec2 = vec2(7.55, 6.75);
const RING_RADIUS_MM: f32 = 0.5;
const IRIS_ROOT_MM: Vec2 = vec2(6.3, 8.85);
/// Round the axis.
const SEGMENTS: u32 = 96;

pub fn ring_mm(interior: &Interior) -> Vec2 {
    RING_MM + 0.85 * interior.ring_shift_mm()
}

/// All but the lens and its ligaments.
pub fn draw(view: &View, interior: &Interior, painter: &mut Painter) {
    let effort = smoothstep(0.5, 9.0, painter.exhibit.state.eyes.right.ciliary_effort_d as f32);
    let parts = [
        (lining(interior), SEGMENTS, Tissue { grain: vec2(7.0, 0.02), glow: 0.02, wetness: 0.0 }),
        (iris(interior), SEGMENTS, Tissue { grain: vec2(5.0, 0.03), glow: 0.02, wetness: 0.05 }),
        (ring(interior, effort), SEGMENTS, Tissue { grain: vec2(1.0, 0.9), glow: 0.25 * effort, wetness: 0.35 }),
        (process(interior), PROCESSES, Tissue { grain: vec2(1.0, 0.2), glow: 0.03, wetness: 0.4 }),
    ];
    for (mesh, copies, values) in parts {
        let material = Material::Tissue { values, grain: painter.assets.textures.pores.clone() };
        let geometry = painter.scene.dynamic_copy(&mesh);
        painter
            .scene
            .add(Draw::new(material, geometry, view.room_from_eye).repeated_round_z(copies).coloured(view.tint()));
    }
    day(view, painter);
}

/// The world outside, which only the pupil lets in.
fn day(view: &View, painter: &mut Painter) {
    let profile = [vec2(7.0, 9.0), vec2(4.5, 10.2), vec2(0.0, 10.4)];
    let dome = Mesh::lathe(&profile, 16, |_, vertex| Vertex { uv: 0.5 - vertex.position.truncate() / 16.0, ..vertex });
    let dome = painter.scene.dynamic_copy(&dome);
    let material = Material::Picture { albedo: Some(projection::LANDSCAPE.clone()) };
    let colour = rgb(0xc01810).lerp(Vec4::ONE, smoothstep(0.3, 0.9, view.light));
    painter.scene.add(Draw::new(material, dome, view.room_from_eye).coloured(colour));
}

/// The ligaments and the lens, which are seen through.
pub fn draw_clear(view: &View, interior: &Interior, painter: &mut Painter) {
    let fibres = painter.scene.dynamic_copy(&ligament(interior));
    let fibres = Draw::new(Material::Ribbon(Ribbon::LINE), fibres, view.room_from_eye);
    painter.scene.add(fibres.repeated_round_z(PROCESSES).coloured(view.tint()));

    let equator = interior.lens[LENS_EQUATOR];
    let pupil = interior.in_iris(0.0, 0.0);
    let values = Lens { equator_z: equator.y, radius: equator.x, iris_z: pupil.y, pupil_radius: pupil.x };
    let cataract = painter.exhibit.settings.subject.conditions.right.degree(Condition::Cataract) as f32;
    let colour = Vec4::ONE.with_w(0.12).lerp(rgb(0xffd890).with_w(0.6), cataract);
    let body = painter.scene.dynamic_copy(&Mesh::wedge(&interior.lens, |_, vertex| vertex));
    let lens = Draw::new(Material::Lens(values), body, view.room_from_eye).repeated_round_z(64);
    painter.scene.add(lens.coloured(colour * view.tint()).one_sided());
}

/// A wedge whose `uv.y` is the distance along its profile. `look` gives a point's colour and its share of the light.
fn swept(profile: &[Vec2], look: impl Fn(usize) -> (Vec4, f32)) -> Mesh {
    Mesh::wedge(profile, |row, vertex| {
        let along_mm = profile[..=row].windows(2).map(|pair| pair[0].distance(pair[1])).sum();
        let (colour, exposure) = look(row);
        Vertex { exposure: Vec2::splat(exposure), ..Vertex::new(vertex.position, vertex.uv.with_y(along_mm), colour) }
    })
}

/// The dark coat from under the retina's edge to the iris.
fn lining(interior: &Interior) -> Mesh {
    let ring = ring_mm(interior);
    let under_retina = [0.1, 0.0, -0.12].map(|further| interior.on_coat(3, ORA_SERRATA + further) * 1.005);
    let profile = [&under_retina[..], &[ring + vec2(0.55, 0.0), ring + vec2(-0.3, 0.75), IRIS_ROOT_MM]].concat();
    swept(&profile, |row| (rgb(0x6a3020), [0.9, 0.9, 0.7, 0.15, 0.4, 0.3][row]))
}

/// Its back is lined with dark pigment, whatever the colour of its front.
fn iris(interior: &Interior) -> Mesh {
    let profile: Vec<Vec2> = (0..=8).rev().map(|step| interior.in_iris((step as f32 / 8.0).powi(2), 0.0)).collect();
    swept(&profile, |row| (rgb(0x4a2a20), 0.5 + 0.06 * row as f32))
}

/// Pigment hides it in life. It is drawn bare, in bundles, and thickens as it pulls.
fn ring(interior: &Interior, effort: f32) -> Mesh {
    let radius_mm = RING_RADIUS_MM * (1.0 + 0.35 * effort);
    let bulge = |step: usize| [0.0, 0.9, 1.0, 0.7][step % 4];
    let on_ring = |step: usize| {
        ring_mm(interior) + Vec2::from_angle(TAU * step as f32 / 40.0 + 0.8) * radius_mm * (0.9 + 0.12 * bulge(step))
    };
    let profile: Vec<Vec2> = (0..=40).map(on_ring).collect();
    swept(&profile, |row| (rgb(0xb83038), 0.4 + 0.5 * bulge(row)))
}

/// One fold, from the ring towards the lens.
fn process(interior: &Interior) -> Mesh {
    let centre = vec2(6.65, 7.5) + 0.95 * interior.ring_shift_mm();
    let placement = Affine3A::from_rotation_translation(Quat::from_rotation_y(0.5), vec3(centre.x, 0.0, centre.y));
    let mut fold = Mesh::ball(vec3(0.42, 0.22, 0.9), 10).transformed(placement * Affine3A::from_rotation_y(PI / 2.0));
    for vertex in &mut fold.vertices {
        vertex.uv = vec2(0.0, vertex.position.x + vertex.position.y);
        vertex.colour = rgb(0xd89888).into();
        vertex.exposure = Vec2::splat(0.3 + 0.6 * smoothstep(0.2, -0.9, vertex.normal.z));
    }
    fold
}

/// Where the fibres leave the ring.
pub fn ligament_root_mm(interior: &Interior) -> Vec2 {
    vec2(6.55, 7.3) + 0.95 * interior.ring_shift_mm()
}

/// One bundle, from between two folds to the lens's back and its equator. It waves as one when it is slack.
fn ligament(interior: &Interior) -> Mesh {
    let root = ligament_root_mm(interior);
    let round = Vec2::from_angle(PI / PROCESSES as f32);
    let mut mesh = Mesh::default();
    for (end, aside_mm) in [(12, 0.0), (16, -0.1), (16, 0.1)] {
        let points: [Vec3; 13] = std::array::from_fn(|step| {
            let t = step as f32 / 12.0;
            let point = root.lerp(interior.lens[end], t);
            let wave_mm = interior.slack * 0.16 * (PI * t).sin().abs().sqrt() * (3.0 * PI * t).sin();
            (round * point.x + round.perp() * (wave_mm + aside_mm * t * t)).extend(point.y)
        });
        mesh.add_ribbon(&points, |along| (0.014.lerp(0.007, along), rgb(0xfff6dc).with_w(0.8)));
    }
    mesh
}
