//! The plots of the three responses, the Hess chart, and what is lost of a field.

use std::f32::consts::FRAC_PI_2;

use glam::{DVec2, Vec2, Vec4, vec2};

use crate::exhibit::state::PLOT_SAMPLES;
use crate::rig::field::Field;
use crate::rig::{Conditions, Pair, Side, hess};
use crate::scene::Rect;
use crate::scene::canvas::Canvas;
use crate::scene::colour::rgb;
use crate::ui::paint::CORNER_RADIUS;
use crate::ui::theme::{ACCENT, CONTROL, HOVERED, RECESS, Tone};

const LOST: u32 = 0x4c5058;

type Curve = smallvec::SmallVec<[Vec2; PLOT_SAMPLES]>;

/// The last few seconds, with the present at the right.
pub fn plot(
    canvas: &mut Canvas,
    rect: Rect,
    samples: impl ExactSizeIterator<Item = f32>,
    [low, high]: [f32; 2],
    colour: Vec4,
) {
    canvas.rounded(rect, CORNER_RADIUS, rgb(RECESS));
    let area = rect.grown(-1.4);
    for third in 0..=3 {
        canvas.line([0.0, 1.0].map(|across| area.at(across, third as f32 / 3.0)), 0.2, rgb(CONTROL));
    }
    let last = (samples.len() - 1) as f32;
    let point = |(index, sample): (usize, f32)| {
        area.at(index as f32 / last, 1.0 - ((sample - low) / (high - low)).clamp(0.0, 1.0))
    };
    let points = simplified(samples.enumerate().map(point));
    let floor = area.at(0.0, 1.0).y;
    canvas.band(points.iter().map(|&point| [point, point.with_y(floor)]), colour.with_w(0.07));
    canvas.line(points.iter().copied(), 0.55, colour);
    canvas.disc(points[points.len() - 1], 0.85, colour);
}

/// Leaves out the points of a curve that lie on a straight run, which is most of a steady one.
pub fn simplified(points: impl Iterator<Item = Vec2>) -> Curve {
    const TOLERANCE_CM: f32 = 0.03;
    let mut kept = Curve::new();
    let mut heading = Vec2::ZERO;
    for point in points {
        match &mut kept[..] {
            [.., start, end] if heading.perp_dot(point - *start).abs() < TOLERANCE_CM => *end = point,
            _ => {
                heading = kept.last().map_or(Vec2::ZERO, |last| (point - *last).normalize());
                kept.push(point);
            }
        }
    }
    kept
}

/// Greys out what is lost, as the patient sees it. `middle` is the radius of the field's middle, and `reach` gives the
/// distance to its edge in any direction.
pub fn lost_field(canvas: &mut Canvas, field: &Field, centre: Vec2, middle: f32, reach: impl Fn(Vec2) -> f32) {
    const STEPS: u8 = 32;
    // Clockwise from the right, with y down. The second of a half's quarters is its lower.
    for (first, (half, lower)) in (0u8..).zip([(Side::Right, 1), (Side::Left, 1), (Side::Left, 0), (Side::Right, 0)]) {
        let way = |step: u8| Vec2::from_angle(FRAC_PI_2 * (f32::from(first) + f32::from(step) / f32::from(STEPS)));
        let ways = || (0..=STEPS).map(way);
        let lost = |seen: f64| rgb(LOST).with_w(1.0 - seen as f32);
        let inner = |way: Vec2| centre + way * middle.min(reach(way));
        canvas.band(ways().map(|way| [inner(way), centre]), lost(field.middle[half][lower]));
        canvas.band(ways().map(|way| [centre + way * reach(way), inner(way)]), lost(field.quarters[half][lower]));
    }
}

/// The Hess chart's two fields, solved only when the conditions change.
#[derive(Clone)]
pub struct HessFields {
    conditions: Pair<Conditions>,
    fields: Pair<[[[f64; 2]; 3]; 3]>,
}

impl Default for HessFields {
    fn default() -> Self {
        HessFields::solve(&Pair::default())
    }
}

impl HessFields {
    fn solve(conditions: &Pair<Conditions>) -> HessFields {
        HessFields { conditions: *conditions, fields: Pair::from_fn(|side| hess::field(side, conditions)) }
    }

    /// One eye's inner field while the other fixes, as the patient sees the screen.
    pub fn draw(&mut self, canvas: &mut Canvas, rect: Rect, side: Side, conditions: &Pair<Conditions>) {
        const HALF_RANGE_DEG: f32 = 47.0;
        const SPACING_DEG: f32 = hess::SPACING_DEG as f32;
        if self.conditions != *conditions {
            *self = HessFields::solve(conditions);
        }
        canvas.rounded(rect, CORNER_RADIUS, rgb(RECESS));
        let place = |degrees: Vec2| rect.centre() - degrees * rect.size / (2.0 * HALF_RANGE_DEG);
        for line in -3..=3 {
            let at = line as f32 * SPACING_DEG;
            let colour = rgb(if line == 0 { HOVERED } else { CONTROL });
            canvas.line([-45.0, 45.0].map(|end| place(vec2(at, end))), 0.22, colour);
            canvas.line([-45.0, 45.0].map(|end| place(vec2(end, at))), 0.22, colour);
        }
        let normal = [(1.0, 1.0), (1.0, -1.0), (-1.0, -1.0), (-1.0, 1.0), (1.0, 1.0)];
        canvas.line(normal.map(|corner| place(Vec2::from(corner) * SPACING_DEG)), 0.3, Tone::Quiet.colour());

        let field = self.fields[side].map(|row| row.map(|angles| place(DVec2::from(angles).as_vec2())));
        for line in 0..3 {
            canvas.line(field[line], 0.5, rgb(ACCENT));
            canvas.line(field.map(|row| row[line]), 0.5, rgb(ACCENT));
            for point in field[line] {
                canvas.disc(point, 0.75, rgb(ACCENT));
            }
        }
    }
}
