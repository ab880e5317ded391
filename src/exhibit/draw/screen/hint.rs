//! The hand that shows how the object is dragged on a screen.

use glam::vec2;

use super::responses::arrow;
use super::tracks::object_place;
use crate::exhibit::draw::{Painter, pointing_hand};
use crate::exhibit::object::ruler_share;
use crate::exhibit::screen::{Frame, Shot};
use crate::maths::smoothstep;
use crate::scene::colour::rgb;
use crate::ui::theme::{ACCENT, Tone};

const LOOP_S: f32 = 3.6;

/// It presses the object and slides along its ruler: near, then nearer still, and from there away.
pub fn draw(painter: &mut Painter, frame: &Frame, shown_s: f32) {
    let from = object_place(frame, painter.exhibit);
    let [near, far] = frame.object_path(painter.exhibit);
    let goal_m = match painter.exhibit.settings.object_m.length() {
        ..0.07 => 1.0,
        ..0.135 => 0.05,
        _ => 0.1,
    };
    let to = from.with_x(near.lerp(far, ruler_share(goal_m)).x);
    let time_s = shown_s % LOOP_S;
    let opacity = smoothstep(0.0, 0.3, time_s) * smoothstep(3.4, 3.1, time_s);
    let press = smoothstep(0.5, 0.8, time_s) * smoothstep(3.1, 2.9, time_s);
    let tip = from.lerp(to, smoothstep(1.0, 2.7, time_s)) + vec2(1.0, 2.0) * (1.0 - press);
    let scale = if frame.shot == Shot::Distance { 0.85 } else { 1.3 };
    painter.add_overlay(|canvas| {
        let clear_of_wings = from.move_towards(to, 9.0 * scale);
        if clear_of_wings.distance(to) > 4.0 {
            arrow(canvas, [clear_of_wings, to], rgb(ACCENT), opacity);
        }
        canvas.ring(tip, 2.0 * scale, 0.45, Tone::Plain.colour().with_w(press));
        // Its pieces overlap, so it grows and shrinks and does not fade.
        pointing_hand::paint(canvas, tip, scale * opacity, Tone::Plain.colour());
    });
}
