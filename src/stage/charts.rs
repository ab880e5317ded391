use glam::{Vec2, Vec4, vec2};

use super::pen::{ACCENT, CONTROL, HOVERED, Pen, RECESS, ink};
use crate::exhibit::panels::{Rect, Tone};
use crate::mesh::rgb;
use crate::rig::{Conditions, Pair, Side, hess};

/// The last few seconds, with the present at the right.
pub fn plot(pen: &mut Pen, rect: Rect, samples: &[f32], [low, high]: [f32; 2], colour: Vec4) {
    pen.rounded(rect, 1.5, rgb(RECESS));
    let area = rect.grown(-1.4);
    for third in 0..=3 {
        pen.line([0.0, 1.0].map(|across| area.at(across, third as f32 / 3.0)), 0.2, rgb(CONTROL));
    }
    let point = |(index, sample): (usize, &f32)| {
        area.at(index as f32 / (samples.len() - 1) as f32, 1.0 - ((sample - low) / (high - low)).clamp(0.0, 1.0))
    };
    let (points, floor) = (corners(samples.iter().enumerate().map(point)), area.at(0.0, 1.0).y);
    pen.band(points.iter().map(|&point| [point, point.with_y(floor)]), colour.with_w(0.07));
    pen.line(points.iter().copied(), 0.55, colour);
    pen.disc(points[points.len() - 1], 0.85, colour);
}

/// Leaves out the points of a curve that nobody would miss, which is most of a steady one.
fn corners(points: impl Iterator<Item = Vec2>) -> Vec<Vec2> {
    const UNSEEN_CM: f32 = 0.03;
    let (mut kept, mut heading) = (Vec::<Vec2>::with_capacity(points.size_hint().0), Vec2::ZERO);
    for point in points {
        match &mut kept[..] {
            [.., start, end] if heading.perp_dot(point - *start).abs() < UNSEEN_CM => *end = point,
            _ => {
                heading = kept.last().map_or(Vec2::ZERO, |last| (point - *last).normalize());
                kept.push(point);
            }
        }
    }
    kept
}

/// The Hess chart's two fields, solved only when the conditions change.
#[derive(Clone)]
pub struct Hess {
    conditions: Pair<Conditions>,
    fields: Pair<[[[f64; 2]; 3]; 3]>,
}

impl Default for Hess {
    fn default() -> Self {
        Hess::of(&Pair::default())
    }
}

impl Hess {
    fn of(conditions: &Pair<Conditions>) -> Hess {
        Hess { conditions: *conditions, fields: Pair::from_fn(|side| hess::field(side, conditions)) }
    }

    pub fn keep_up_with(&mut self, conditions: &Pair<Conditions>) {
        if self.conditions != *conditions {
            *self = Hess::of(conditions);
        }
    }

    /// One eye's inner field while the other fixes, as the patient sees the screen.
    pub fn draw(&self, pen: &mut Pen, rect: Rect, side: Side, title: &str, size: f32) {
        const HALF_RANGE_DEG: f32 = 47.0;
        pen.rounded(rect, 1.5, rgb(RECESS));
        let place = |degrees: Vec2| rect.at(0.5, 0.5) - degrees * rect.size / (2.0 * HALF_RANGE_DEG);
        for line in -3..=3 {
            let (at, colour) = (line as f32 * hess::SPACING_DEG as f32, rgb(if line == 0 { HOVERED } else { CONTROL }));
            pen.line([-45.0, 45.0].map(|end| place(vec2(at, end))), 0.22, colour);
            pen.line([-45.0, 45.0].map(|end| place(vec2(end, at))), 0.22, colour);
        }
        let normal = [(1.0, 1.0), (1.0, -1.0), (-1.0, -1.0), (-1.0, 1.0), (1.0, 1.0)];
        pen.line(normal.map(|corner| place(Vec2::from(corner) * hess::SPACING_DEG as f32)), 0.3, ink(Tone::Quiet));

        let field = self.fields[side].map(|row| row.map(|angles| place(glam::DVec2::from(angles).as_vec2())));
        for line in 0..3 {
            pen.line(field[line], 0.5, rgb(ACCENT));
            pen.line(field.map(|row| row[line]), 0.5, rgb(ACCENT));
            field[line].into_iter().for_each(|point| pen.disc(point, 0.75, rgb(ACCENT)));
        }
        pen.tag(title, rect.at(0.5, 0.09), size, ink(Tone::Plain));
    }
}
