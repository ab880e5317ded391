//! What is drawn over the pub: the selected person's ring, and where people are looking.

use std::f32::consts::FRAC_PI_2;

use glam::{Affine3A, Vec2, Vec3};

use super::crowd::plan;
use super::crowd::{Activity, Guest};
use super::{PubView, shadows};
use crate::exhibit::Target;
use crate::exhibit::draw::{Painter, billboard};
use crate::maths::smoothstep;
use crate::rig::Side;
use crate::scene::colour::rgb;
use crate::scene::mesh::Mesh;
use crate::scene::{Material, Rect};
use crate::ui::theme::{ACCENT, RECESS, Tone};

pub const PIN_ABOVE_EYES_M: f32 = 0.19;
const NEAR_M: f32 = 0.7;
/// Of a line, in radians.
const HALF_WIDTH: f32 = 0.0014;
/// Those of people who are further off would only make a tangle.
const MOST_GAZES: usize = 24;
/// The fovea's radius: it spans about 5° (recalled).
const FOVEA_DEG: f32 = 2.5;

pub fn draw_floor(view: &PubView, room_from_pub: Affine3A, painter: &mut Painter) {
    let pointers = painter.exhibit.pointers.iter().flatten();
    // Just above the rug, with the pub's x and z as its own x and y.
    let floor = room_from_pub * Affine3A::from_translation(Vec3::Y * 0.012) * Affine3A::from_rotation_x(FRAC_PI_2);
    painter.add_flat(floor, |canvas| {
        shadows::draw(canvas, &view.crowd);
        if view.vantage.is_none() {
            let posture = &view.selected().posture;
            let hips_m = posture.floor_from_figure().transform_point3(0.6 * posture.hips_m);
            canvas.ring(Vec2::new(hips_m.x, hips_m.z), 0.38, 0.018, rgb(ACCENT));
        }
        for pointer in pointers.filter(|pointer| pointer.target == Some(Target::Floor)) {
            let cell = plan::cell_at(floor.inverse().transform_point3(pointer.end).truncate());
            let square = Rect::around(plan::centre(cell), Vec2::splat(0.45 * plan::CELL_M));
            canvas.rounded(square, 0.08, rgb(ACCENT).with_w(0.3));
        }
    });
}

/// The selected person also has a pin over their head, or a ring where they look.
pub fn draw_gazes(view: &PubView, room_from_pub: Affine3A, painter: &mut Painter) {
    let selected = view.selected();
    let viewer = room_from_pub.inverse().transform_point3(painter.viewer);
    painter.add_lines(room_from_pub, |mesh| {
        for guest in view.crowd.guests.iter().take(MOST_GAZES).filter(|guest| view.shows_gazes && guest.looks_at_face) {
            add_look_at_face(mesh, guest, viewer);
        }
        if view.vantage.is_none() {
            add_lines_of_sight(mesh, selected, viewer);
        }
    });
    // The ring would cover the print.
    if view.vantage.is_some() && selected.activity != Activity::Read {
        let place = billboard(room_from_pub.transform_point3(selected.fixation_m), painter.viewer);
        painter.add_canvas(Material::Overlay, place, |canvas| {
            for (width_deg, colour) in [(0.3, RECESS), (0.15, ACCENT)] {
                canvas.ring(Vec2::ZERO, FOVEA_DEG, width_deg, rgb(colour));
            }
        });
    } else if view.vantage.is_none() {
        let crown_m = selected.posture.eyes_m() + Vec3::Y * PIN_ABOVE_EYES_M;
        let pin = [Vec2::ZERO, Vec2::new(-0.7, -1.2), Vec2::new(0.7, -1.2)];
        let place = billboard(room_from_pub.transform_point3(crown_m), painter.viewer);
        painter.add_canvas(Material::Overlay, place, |canvas| canvas.polygon(pin, rgb(ACCENT)));
    }
}

/// An arrow.
fn add_look_at_face(mesh: &mut Mesh, guest: &Guest, viewer: Vec3) {
    let from = guest.posture.eyes_m();
    let (way, distance_m) = (guest.fixation_m - from).normalize_and_length();
    // One that came at the visitor would be only a blot on a face.
    if guest.fixation_m.distance(viewer) < 0.6 {
        return;
    }
    let tip_m = distance_m - 0.17;
    let half_width_m = HALF_WIDTH * from.distance(viewer);
    // Two who look at each other keep to their own sides.
    let along = |length_m: f32| from + way * length_m - Vec3::Y * 0.025 * way.x.signum();
    mesh.add_ribbon(&[along(0.1), along(tip_m - 0.12)], |_| (1.5 * half_width_m, rgb(ACCENT)));
    mesh.add_ribbon(&[along(tip_m - 0.12), along(tip_m)], |share| (6.0 * half_width_m * (1.0 - share), rgb(ACCENT)));
}

/// They meet on whatever is near enough for that to show.
fn add_lines_of_sight(mesh: &mut Mesh, guest: &Guest, viewer: Vec3) {
    for side in Side::BOTH {
        let from = guest.posture.floor_from_head().transform_point3(Vec3::X * side.sign() as f32 * 0.0315);
        if from.distance(guest.fixation_m) < NEAR_M {
            let look = |share| {
                (0.6 * HALF_WIDTH * from.distance(viewer), Tone::Pupil.colour().with_w(smoothstep(0.0, 0.6, share)))
            };
            mesh.add_ribbon(&[0.0, 0.3, 0.6, 1.0].map(|share| from.lerp(guest.fixation_m, share)), look);
        }
    }
}
