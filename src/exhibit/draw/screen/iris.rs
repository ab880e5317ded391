//! The iris's two muscles, drawn over a close shot of it. Each lights up as it shortens.

use std::f32::consts::TAU;

use glam::{DQuat, Vec2, vec2};

use super::names::leader;
use super::tag_in;
use crate::exhibit::draw::Painter;
use crate::exhibit::screen::Frame;
use crate::maths::smoothstep;
use crate::rig::Side;
use crate::scene::colour::rgb;
use crate::ui::theme::{ACCENT, Tone};

/// As the iris is seen through the cornea. The sphincter is a band about 1 mm wide round the pupil (recalled).
const IRIS_RADIUS_MM: f32 = 5.6;
const SPHINCTER_MM: f32 = 0.9;
const IRIS_PLANE_MM: f32 = 10.0;
const SPOKES: u8 = 40;
const RINGS: u8 = 3;
const RESTING: u32 = 0xb0443c;
/// The sphincter is shown at full pull at the first pupil, and the dilator at the second.
const PUPILS_MM: [f32; 2] = [2.8, 6.2];
/// The lids hide the iris beyond these shares of its radius, down and up.
const OPENING: [f32; 2] = [-0.82, 0.62];

pub fn draw(painter: &mut Painter, frame: &Frame) {
    let exhibit = painter.exhibit;
    let eye = &exhibit.state.eyes.right;
    let framing = frame.framing(exhibit);
    let centre = exhibit.settings.eye_centre_m(Side::Right);
    let rotation = DQuat::from_array(eye.rotation).as_quat();
    let seen = |turn: f32, radius_mm: f32| {
        let flat = Vec2::from_angle(TAU * turn) * radius_mm;
        let on_iris =
            flat.with_y(flat.y.clamp(OPENING[0] * IRIS_RADIUS_MM, OPENING[1] * IRIS_RADIUS_MM)).extend(IRIS_PLANE_MM)
                / 1000.0;
        framing.project(exhibit.room_from_head().transform_point3(centre + rotation * on_iris))
    };
    let pupil_mm = eye.pupil_mm as f32 / 2.0;
    let widening = smoothstep(PUPILS_MM[0], PUPILS_MM[1], 2.0 * pupil_mm);
    let opacity = smoothstep(0.3, 0.1, eye.lid_closure as f32) * f32::from(!exhibit.settings.asked.covered.right);
    let colour = |pull: f32| rgb(RESTING).lerp(rgb(ACCENT), smoothstep(0.4, 0.9, pull)).with_w(opacity);
    let width = |pull: f32| seen(0.0, 0.0).distance(seen(0.0, 0.07 + 0.09 * pull));
    let band_mm = SPHINCTER_MM.min(0.4 * (IRIS_RADIUS_MM - pupil_mm));
    let size = painter.words_size();

    painter.add_overlay(|canvas| {
        for spoke in 0..SPOKES {
            let turn = f32::from(spoke) / f32::from(SPOKES);
            let rise = (TAU * turn).sin();
            let rim_mm = IRIS_RADIUS_MM * (OPENING[usize::from(rise > 0.0)] / rise).abs().min(1.0);
            if rim_mm > pupil_mm + band_mm + 0.2 {
                canvas.line(
                    [seen(turn, pupil_mm + band_mm + 0.1), seen(turn, rim_mm)],
                    width(widening),
                    colour(widening),
                );
            }
        }
        for ring in 0..RINGS {
            let radius_mm = pupil_mm + band_mm * (f32::from(ring) + 0.5) / f32::from(RINGS);
            let points = (0..=48u8).map(|step| seen(f32::from(step) / 48.0, radius_mm));
            canvas.line(points, width(1.0 - widening), colour(1.0 - widening));
        }
        let names = [
            ("iris-ring", 0.0, seen(0.5, pupil_mm + band_mm / 2.0), 1.0 - widening),
            ("iris-spokes", 1.0, seen(0.95, IRIS_RADIUS_MM - 0.4), widening),
        ];
        for (message, side, anchor, pull) in names {
            let ink = if pull > 0.6 { rgb(ACCENT) } else { Tone::Plain.colour() };
            let area = frame.rect.columns(0.66 * side, 0.34 + 0.66 * side);
            let words = tag_in(canvas, exhibit.language.text(message), area, vec2(side, 0.9), size, ink);
            leader(canvas, words.at(1.0 - side, 0.3), anchor, ink);
        }
    });
}
