//! The examination kit's charts. All are as the examiner sees the patient, whose left is to the right.

use std::f32::consts::TAU;

use glam::{Vec2, Vec4, vec2};

use super::charts::simplified;
use crate::exhibit::state::{Exhibit, POSITION_STEP_S};
use crate::exhibit::tools::retinoscope::{Reflex, STREAK_COLOUR, STREAK_HALF_WIDTH_MM};
use crate::formats::language::phrase;
use crate::rig::Side;
use crate::scene::Rect;
use crate::scene::canvas::{Align, Canvas};
use crate::scene::colour::rgb;
use crate::settings::IrisColour;
use crate::ui::paint::CORNER_RADIUS;
use crate::ui::theme::{ACCENT, CONTROL, RECESS, Tone};

/// The heights that a plot may have, from its middle.
const RANGES_DEG: [f32; 5] = [2.0, 5.0, 10.0, 20.0, 50.0];
/// A pupil cannot be seen once its lid is this far closed.
const SHUT: f64 = 0.5;
const IRIS_MM: f32 = 6.0;
const RED_REFLEX: u32 = 0xff7a2e;

/// Both eyes have one scale, and each line is centred on the middle of its own swing.
pub fn positions(canvas: &mut Canvas, rect: Rect, text_size: f32, exhibit: &Exhibit) {
    let language = &exhibit.language;
    let degrees =
        |side: Side, axis: usize| exhibit.positions.iter().map(move |pair| f32::from(pair[side][axis]) / 100.0);
    let ends = |side, axis| [f32::min, f32::max].map(|pick| degrees(side, axis).reduce(pick).unwrap_or(0.0));
    let lines = Side::BOTH.into_iter().flat_map(|side| [ends(side, 0), ends(side, 1)]);
    let swing_deg = lines.map(|[low, high]| (high - low) / 2.0).fold(0.0, f32::max);
    let range_deg = RANGES_DEG.into_iter().find(|&range_deg| range_deg >= swing_deg).unwrap_or(swing_deg);
    let seconds = (exhibit.positions.len() as f64 * POSITION_STEP_S) as u8;

    for (side, lane) in [(Side::Right, rect.rows(0.0, 0.49)), (Side::Left, rect.rows(0.51, 1.0))] {
        canvas.rounded(lane, CORNER_RADIUS, rgb(RECESS));
        let inside = lane.grown(-1.2);
        let area = inside.rows(text_size / inside.size.y, 1.0);
        for second in 1..seconds {
            let across = f32::from(second) / f32::from(seconds);
            canvas.line([0.0, 1.0].map(|down| area.at(across, down)), 0.2, rgb(CONTROL));
        }
        // By convention, a movement to the patient's right goes up.
        for (axis, sign, tone) in [(1, -1.0, Tone::Pupil), (0, 1.0, Tone::Vergence)] {
            let [low, high] = ends(side, axis);
            let point = |(index, value): (usize, f32)| {
                let down = 0.5 + 0.5 * sign * (value - low.midpoint(high)) / range_deg;
                area.at(index as f32 / (exhibit.positions.len() - 1) as f32, down)
            };
            canvas.line(simplified(degrees(side, axis).enumerate().map(point)), 0.45, tone.colour());
        }
        let top = |across| inside.at(across, 0.0) + Vec2::Y * 0.35 * text_size;
        canvas.text(language.name("eye", side.id()), top(0.0), text_size, Align::Left, Tone::Plain.colour());
        let scale = phrase(format_args!("±{}", language.measure(range_deg.into(), 0, "°")));
        canvas.text(&scale, top(1.0), text_size, Align::Right, Tone::Quiet.colour());
    }
}

/// Both pupils, enlarged, each on a scale of millimetres that starts at its edge.
pub fn pupils(canvas: &mut Canvas, rect: Rect, text_size: f32, exhibit: &Exhibit) {
    const SCALE_MM: u8 = 9;
    for (side, half) in [(Side::Right, rect.columns(0.0, 0.49)), (Side::Left, rect.columns(0.51, 1.0))] {
        canvas.rounded(half, CORNER_RADIUS, rgb(RECESS));
        let name = exhibit.language.name("eye", side.id());
        canvas.text(
            name,
            half.at(0.5, 0.0) + Vec2::Y * 0.8 * text_size,
            text_size,
            Align::Centre,
            Tone::Plain.colour(),
        );
        let eye = &exhibit.state.eyes[side];
        let millimetre = (half.size.x / 16.0).min((half.size.y - 3.0 * text_size) / (2.0 * IRIS_MM));
        let radius = millimetre * eye.pupil_mm as f32 / 2.0;
        let zero = half.centre() - Vec2::X * millimetre * 2.5;
        let scale_y = half.at(0.0, 1.0).y - 1.5 * text_size;
        if eye.lid_closure < SHUT && !exhibit.settings.asked.covered[side] {
            draw_iris(canvas, zero + Vec2::X * radius, millimetre, eye.pupil_mm, exhibit);
            for across in [0.0, 2.0 * radius] {
                let edge = zero + Vec2::X * across;
                canvas.line([edge, edge.with_y(scale_y)], 0.25, rgb(ACCENT));
            }
        }
        for mark in 0..=SCALE_MM {
            let foot = vec2(zero.x + millimetre * f32::from(mark), scale_y);
            canvas.line([foot, foot + Vec2::Y * 0.3 * text_size], 0.25, Tone::Plain.colour());
            if mark % 2 == 0 {
                canvas.text(
                    &phrase(mark),
                    foot + Vec2::Y * 0.85 * text_size,
                    text_size,
                    Align::Centre,
                    Tone::Plain.colour(),
                );
            }
        }
    }
}

fn iris_colour(exhibit: &Exhibit) -> Vec4 {
    rgb(match exhibit.iris() {
        IrisColour::Blue => 0x5b88ad,
        IrisColour::Grey => 0x7f8c94,
        IrisColour::Green => 0x6c8a56,
        IrisColour::Hazel => 0x8f7440,
        IrisColour::Brown => 0x7a4e2c,
    })
}

/// In the colour of the patient's own, with a dark rim.
pub fn draw_iris(canvas: &mut Canvas, centre: Vec2, millimetre: f32, pupil_mm: f64, exhibit: &Exhibit) {
    let colour = iris_colour(exhibit);
    let circle = |radius_mm: f32| {
        (0..40u8).map(move |step| centre + millimetre * radius_mm * Vec2::from_angle(TAU * f32::from(step) / 40.0))
    };
    canvas.polygon(circle(IRIS_MM), (0.25 * colour).with_w(1.0));
    canvas.polygon(circle(IRIS_MM - 0.5), (0.6 * colour).with_w(1.0));
    canvas.soft_disc(centre, millimetre * IRIS_MM, (1.6 * colour).with_w(0.9));
    canvas.polygon(circle(pupil_mm as f32 / 2.0), Vec4::W);
}

/// The eye, enlarged.
pub fn reflex(canvas: &mut Canvas, rect: Rect, text_size: f32, exhibit: &Exhibit) {
    canvas.rounded(rect, CORNER_RADIUS, rgb(RECESS));
    let Some(reflex) = Reflex::of(exhibit) else { return };
    let eye = &exhibit.state.eyes[reflex.side];
    let name = exhibit.language.name("eye", reflex.side.id());
    canvas.text(name, rect.corner + vec2(1.2, 0.9 * text_size), text_size, Align::Left, Tone::Plain.colour());
    let scale = 0.47 * rect.size.min_element() / IRIS_MM;
    let way = reflex.way * vec2(1.0, -1.0);
    let pupil_mm = eye.pupil_mm as f32 / 2.0;
    let mut band = |radius_mm: f32, middle_mm: f32, half_width_mm: f32, colour: Vec4| {
        let [from, to] =
            [-1.0, 1.0].map(|sign| ((middle_mm + sign * half_width_mm) / radius_mm).clamp(-1.0, 1.0).asin());
        let chord = |step: u8| {
            let (along, across) = (from + (to - from) * f32::from(step) / 24.0).sin_cos();
            [-1.0, 1.0].map(|sign| rect.centre() + scale * radius_mm * (along * way + sign * across * way.perp()))
        };
        canvas.band((0..=24).map(chord), colour);
    };
    let seen = 1.0 - eye.lid_closure as f32;
    band(IRIS_MM, 0.0, IRIS_MM, iris_colour(exhibit).with_w(0.3 * seen));
    band(IRIS_MM, reflex.streak_mm, STREAK_HALF_WIDTH_MM, rgb(STREAK_COLOUR).with_w(0.5));
    band(pupil_mm, 0.0, pupil_mm, Vec4::W * seen);
    band(pupil_mm, reflex.middle_mm, reflex.half_width_mm, rgb(RED_REFLEX).with_w(reflex.brightness * seen));
}
