//! In a room, both eyes again above the head: live, in depth, and large enough to watch while the object is moved.

use std::f32::consts::TAU;

use glam::{Affine3A, Vec2, Vec3, vec2, vec3};

use super::head;
use super::looks::Looks;
use super::painter::Painter;
use super::screen::responses;
use crate::anatomy::face::SPACING_MM;
use crate::anatomy::face::eye_band::{self, FRONT_M, RIM_M};
use crate::exhibit::arrangement::Room;
use crate::exhibit::placement::USUAL_EYE_HEIGHT_M;
use crate::exhibit::state::Exhibit;
use crate::input::Pose;
use crate::scene::colour::rgb;
use crate::scene::{Material, Rect};
use crate::ui::theme::{ACCENT, BOARD, BOARD_RIM, CONTROL};

/// From the visitor's eyes.
const PLACE_M: Vec3 = vec3(0.0, 0.92, -2.5);
/// An iris then spans over 6°.
const SCALE: f32 = 24.4;
/// In the pub they must leave the people in view, and are this much smaller.
const IN_PUB: f32 = 0.72;
/// At life size, how far the marks stand before the eyes' centres.
const MARKS_M: f32 = 0.01;
/// And the frame before the skin's rim.
const FRAME_M: f32 = FRONT_M - RIM_M + 0.0005;
/// The radius of what hides a covered eye.
const COVER_MM: f32 = 18.0;

/// They come with the object. Through faded skin, the large eye shows the muscles better.
pub fn is_shown(exhibit: &Exhibit) -> bool {
    let is_in_hall = exhibit.screen.is_none() && exhibit.arrangement.room == Room::Hall;
    is_in_hall && exhibit.shows_object() && exhibit.settings.viewing.skin_fade == 0.0
}

fn magnification(exhibit: &Exhibit) -> f32 {
    if exhibit.arrangement.room == Room::Pub { IN_PUB * SCALE } else { SCALE }
}

/// From the head frame, for a head with the usual spacing of the eyes. It faces the visitor's place.
fn room_from_eyes(exhibit: &Exhibit) -> Affine3A {
    let placement = exhibit.placement;
    // For a child, and on walls, the exhibit stands low. In the pub these must still clear people's heads.
    let shortfall_m = (USUAL_EYE_HEIGHT_M - placement.eye_height_m).max(0.0);
    let lift_m = if exhibit.arrangement.room == Room::Pub { 0.45 * shortfall_m / placement.closeness } else { 0.0 };
    placement.room_from_visitor()
        * Pose::looking(PLACE_M + Vec3::Y * lift_m, PLACE_M).affine()
        * Affine3A::from_scale(Vec3::splat(magnification(exhibit)))
}

/// A wedge from their frame to a point of the room, which says whose they are.
pub fn draw_leader(painter: &mut Painter, to: Vec3) {
    let room_from_eyes = room_from_eyes(painter.exhibit);
    let from = room_from_eyes.transform_point3(vec3(0.0, -0.019, RIM_M + FRAME_M - 0.002));
    painter.add_lines(Affine3A::IDENTITY, |mesh| {
        mesh.add_ribbon(&[from, to], |share| (0.003 + 0.012 * (1.0 - share), rgb(ACCENT).with_w(0.85)));
    });
}

pub fn draw(painter: &mut Painter, looks: &Looks) {
    let exhibit = painter.exhibit;
    let room_from_eyes = room_from_eyes(exhibit);
    // In millimetres, with y down.
    let surface = |z_m: f32| {
        room_from_eyes * Affine3A::from_translation(Vec3::Z * z_m) * Affine3A::from_scale(vec3(0.001, -0.001, -0.001))
    };
    // The frame stands clear of the nose, and is shrunk to hide the rim all the same.
    let distance_m = painter.viewer.distance(room_from_eyes.translation.into()).max(PLACE_M.length());
    let shrinking = 1.0 - FRAME_M / (distance_m / magnification(exhibit) - RIM_M);
    let rim_mm = |step: f32| 1000.0 * eye_band::rim(-step / 96.0 * TAU) * vec2(1.0, -1.0);
    let rim = if exhibit.arrangement.room == Room::Pub { ACCENT } else { BOARD_RIM };
    let edges = |step: u8, widths_mm: [f32; 2]| {
        let [before, on_rim, after] = [-0.5, 0.0, 0.5].map(|further| rim_mm(f32::from(step) + further));
        let outwards = (before - after).perp().normalize();
        [widths_mm[1], widths_mm[0]].map(|width_mm| on_rim + outwards * width_mm)
    };
    let placed = surface(RIM_M + FRAME_M) * Affine3A::from_scale(Vec3::splat(shrinking));
    let frame = painter.kept_canvas(rim, Material::Board, placed, |canvas| {
        for (widths_mm, colour) in [([-0.6, 2.6], BOARD), ([2.6, 3.0], rim)] {
            canvas.band((0..=96).map(|step| edges(step, widths_mm)), rgb(colour));
        }
    });
    painter.scene.add(frame);
    head::eyes_alone(painter, looks, room_from_eyes);

    let scale = (1000.0 * SPACING_MM / exhibit.settings.subject.pupil_distance_mm) as f32;
    let tags = Rect::around(Vec2::ZERO, vec2(46.0, 20.5));
    painter.add_canvas(Material::Overlay, surface(MARKS_M), |canvas| {
        if let Some(side) = exhibit.settings.cover() {
            canvas.disc(Vec2::X * (side.sign() * SPACING_MM / 2.0) as f32, COVER_MM, rgb(CONTROL));
        }
        responses::mark_eyes(
            canvas,
            exhibit,
            |point_m| point_m.truncate() * vec2(scale, -scale),
            tags,
            0.72 * SCALE / magnification(exhibit),
        );
    });
}
