//! What the right eye's muscles pull against, in millimetres from the globe's centre along the head's axes.

use std::f32::consts::{PI, TAU};

use glam::{Affine3A, FloatExt, Quat, Vec2, Vec3, vec2, vec3};

use crate::maths::smoothstep;
use crate::rig::Side;
use crate::rig::muscle::{Muscle, in_head_axes};
use crate::scene::colour::rgb;
use crate::scene::mesh::{Mesh, Vertex};

/// Where the optic nerve leaves, amid the origins of the recti.
pub const APEX_MM: Vec3 = vec3(15.6, 0.7, -32.5);
/// From the apex to the rim: each section's middle, and its half width and height. An orbit's opening is about 40 mm
/// wide and 35 high (recalled). These are set by eye, to pass through the rig's origins and its trochlea.
const SECTIONS_MM: [(Vec3, Vec2); 7] = [
    (vec3(17.0, 0.7, -37.0), vec2(2.4, 2.4)),
    (vec3(15.6, 0.9, -34.5), vec2(5.0, 5.2)),
    (vec3(13.0, 1.4, -29.0), vec2(8.6, 9.0)),
    (vec3(7.8, 2.0, -20.0), vec2(14.0, 15.0)),
    (vec3(2.8, 2.0, -10.0), vec2(18.6, 19.6)),
    (vec3(0.0, 1.5, 1.0), vec2(20.8, 20.8)),
    (vec3(-1.0, 1.0, 13.0), vec2(20.4, 19.4)),
];
/// The exponent of a section's superellipse.
const SQUARENESS: f32 = 2.3;
/// The rim lies this much further back at the temple than by the nose.
const RIM_SETBACK_MM: f32 = 9.0;
const WALL_MM: f32 = 1.6;
const RIM_MM: f32 = 3.6;
const BONE: u32 = 0xd8c8a8;
const CUT_BONE: u32 = 0xece0c4;
const ALONG: usize = 20;
const AROUND: usize = 26;

/// The bone, with whatever would hide the eye from `viewer` cut away.
pub fn bone(viewer: Vec3) -> Mesh {
    let axis = (SECTIONS_MM[5].0 - APEX_MM).normalize();
    let across = viewer.reject_from_normalized(axis);
    let half_gap = (0.2 * viewer.dot(axis) / across.length().max(1e-3) - 0.3).clamp(-1.0, 1.0).acos();
    let start = across.truncate().to_angle() + half_gap;
    let angle = |column: usize| start + 2.0 * (PI - half_gap) * column as f32 / AROUND as f32;
    // The rows run up the inside, over the rim and down the outside.
    let mut mesh = Mesh::grid(AROUND + 1, 2 * ALONG + 3, |column, row| {
        let from_rim = row.abs_diff(ALONG + 1);
        let share = 1.0 - from_rim.saturating_sub(1) as f32 / ALONG as f32;
        let depth = if from_rim == 0 { 0.5 } else { f32::from(row > ALONG) };
        let point = in_wall(share, angle(column), depth) + 1.2 * Vec3::Z * f32::from(from_rim == 0);
        let light = if row > ALONG { 1.0 } else { light_inside(point, share) };
        Vertex::new(point, Vec2::ZERO, (rgb(BONE) * light * mottling(point)).with_w(1.0))
    });
    for column in [0, AROUND] {
        mesh.append(&Mesh::grid(2, ALONG + 1, |side, row| {
            Vertex::new(in_wall(row as f32 / ALONG as f32, angle(column), side as f32), Vec2::ZERO, rgb(CUT_BONE))
        }));
    }
    mesh
}

/// Little reaches the back of the hollow, or the places where something is fixed to it.
fn light_inside(point: Vec3, share: f32) -> f32 {
    let fixed = [Muscle::SuperiorOblique, Muscle::InferiorOblique]
        .map(|muscle| in_head_axes(muscle.anatomy().pulley, Side::Right).as_vec3());
    let shadows = fixed.map(|place| 0.25 + 0.75 * smoothstep(1.5, 7.0, point.distance(place)));
    (0.14 + 0.7 * share.powi(3)) * shadows[0] * shadows[1]
}

/// Slow swells, from about 0.9 to 1.1.
fn mottling(point: Vec3) -> f32 {
    1.0 + 0.06 * (0.41 * point.y + 0.3 * point.z).sin() + 0.05 * (0.37 * point.x - 0.55 * point.z + 0.2 * point.y).sin()
}

/// `share` runs from the apex to the rim, `angle` from the nose's side upwards, and `depth` from inside to outside.
fn in_wall(share: f32, angle: f32, depth: f32) -> Vec3 {
    let way = Vec2::from_angle(angle);
    let (middle, half_size) = section(share);
    let outline = way / way.abs().powf(SQUARENESS).element_sum().powf(SQUARENESS.recip());
    let thickness_mm = WALL_MM.lerp(RIM_MM, smoothstep(0.7, 1.0, share));
    let setback_mm = RIM_SETBACK_MM * way.x.min(0.0).powi(2) * smoothstep(0.6, 1.0, share);
    middle + (outline * (half_size + depth * thickness_mm)).extend(-setback_mm - depth * (1.0 - share))
}

/// The middle and the half size, on a quadratic B-spline over the sections.
fn section(share: f32) -> (Vec3, Vec2) {
    let last = SECTIONS_MM.len() - 1;
    let place = share * last as f32;
    let index = (place.round() as usize).clamp(1, last - 1);
    let along = place - index as f32;
    let bend = along.clamp(-0.5, 0.5);
    // Beyond the first and the last middle it runs straight.
    let before = 0.5 * (0.5 - bend).powi(2) + (bend - along).max(0.0);
    let after = 0.5 * (0.5 + bend).powi(2) + (along - bend).max(0.0);
    let weighted = SECTIONS_MM[index - 1..].iter().zip([before, 1.0 - before - after, after]);
    weighted.fold((Vec3::ZERO, Vec2::ZERO), |sum, (&(middle, size), weight)| {
        (sum.0 + middle * weight, sum.1 + size * weight)
    })
}

/// The ring of tendon round the nerve, from which the recti spring.
pub fn tendinous_ring() -> Mesh {
    let profile: Vec<Vec2> =
        (0..=8).map(|step| Vec2::X * 3.7 + Vec2::from_angle(TAU * step as f32 / 8.0) * vec2(1.3, 2.2)).collect();
    Mesh::lathe(&profile, 16, |_, vertex| Vertex { colour: rgb(0xefe3d6).into(), ..vertex })
        .transformed(Affine3A::from_rotation_translation(Quat::from_rotation_y(-0.42), APEX_MM))
}
