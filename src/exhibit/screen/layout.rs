//! Shares a screen out among the console, a side panel and the shots.

use glam::{Vec2, vec2};

use super::{Composition, Shot};
use crate::scene::Rect;

/// In this, with a little to spare for its frame, both eyes have irises of 64 pixels at 1280x720.
const EYES: Vec2 = vec2(112.0, 38.0);
/// The same, with no temples.
const NARROW_EYES_WIDTH: f32 = 99.0;
const DISTANCE_HEIGHT: f32 = 22.0;
const LOWEST_SHOT: f32 = 28.0;
/// A page's stage on a phone, or in a small frame, is both narrower and lower than this. A window never is.
const SMALL: Vec2 = vec2(170.0, 130.0);

/// What a screen has to hold.
#[derive(Clone, Copy)]
pub struct Contents<'a> {
    pub size: Vec2,
    pub composition: Composition<'a>,
    /// The size of any side panel.
    pub panel: Option<Vec2>,
    /// Where there is less than this beside the other shots, the console goes under them too.
    pub narrowest_console: f32,
}

pub struct Places {
    pub console: Rect,
    pub panel: Option<Rect>,
    /// The main one is the first.
    pub shots: Vec<(Shot, Rect)>,
}

impl Contents<'_> {
    fn is_upright(&self) -> bool {
        self.size.x < self.size.y || self.is_small() && self.composition.below.is_none()
    }

    /// There the main shot needs the whole width, and the others make one low row.
    fn is_small(&self) -> bool {
        self.size.cmplt(SMALL).all()
    }

    /// Whether the lower shot runs under the side ones.
    fn has_wide_ruler(&self) -> bool {
        self.panel.is_none() && matches!(self.composition.below, Some(Shot::Rays | Shot::Profile))
    }

    /// A room with one person's eyes beside it, which leave it all the width that they can.
    fn is_crowd(&self) -> bool {
        self.composition.main == Shot::Room && self.composition.beside == [Shot::Eyes, Shot::LargeEye]
    }

    fn side_width(&self) -> f32 {
        match self.panel {
            Some(panel) => panel.x,
            None if self.composition.beside.is_empty() => 0.0,
            None if self.is_crowd() => NARROW_EYES_WIDTH.min(0.42 * self.size.x),
            None if self.composition.beside[0] == Shot::Eyes => EYES.x.min(0.56 * self.size.x),
            None if self.has_wide_ruler() || matches!(self.composition.main, Shot::Rays | Shot::Room) => {
                0.3 * self.size.x
            }
            None => (self.size.x - EYES.x).clamp(0.3 * self.size.x, 0.4 * self.size.x),
        }
    }

    pub fn console_width(&self) -> f32 {
        let remaining = self.size.x - self.side_width();
        let is_beside = remaining >= self.narrowest_console && !self.is_upright() && !self.has_wide_ruler();
        if is_beside { remaining } else { self.size.x }
    }

    pub fn arrange(&self, console_height: f32) -> Places {
        let (stage, console) = cut_bottom(Rect::of_size(self.size), console_height);
        let mut places = Places { console, panel: None, shots: Vec::new() };
        if self.is_upright() {
            self.stack(stage, &mut places);
        } else {
            self.side_by_side(stage, &mut places);
        }
        places
    }

    fn side_by_side(&self, stage: Rect, places: &mut Places) {
        let (column, side) = cut_right(stage, self.side_width());
        places.console.size.x = self.console_width();
        let mut side = Rect { size: side.size.with_y(self.size.y), ..side };
        if places.console.size.x == self.size.x {
            side.size.y = stage.size.y;
        }
        self.fill_column(column, places);
        if self.has_wide_ruler() {
            places.shots[1].1.size.x = stage.size.x;
            side.size.y = places.shots[0].1.size.y;
        }
        self.fill_side(side, places);
        // The large eye is the face's right one, and lessons say that it is on that side.
        if self.composition.beside.first() == Some(&Shot::LargeEye) {
            let rects = places.shots.iter_mut().map(|(_, rect)| rect);
            for rect in rects.chain(&mut places.panel).chain([&mut places.console]) {
                rect.corner.x = self.size.x - rect.corner.x - rect.size.x;
            }
        }
    }

    fn fill_side(&self, mut side: Rect, places: &mut Places) {
        let mut beside = self.composition.beside;
        if let Some(panel) = self.panel {
            let has_room = side.size.y - panel.y >= LOWEST_SHOT;
            beside = &beside[..beside.len().min(has_room.into())];
            let (above, below) = cut_bottom(side, if beside.is_empty() { side.size.y } else { panel.y });
            places.panel = Some(below);
            side = above;
        }
        match *beside {
            [upper, lower] => {
                let share = match (upper, lower) {
                    (_, Shot::Distance) => 1.0 - DISTANCE_HEIGHT / side.size.y,
                    (Shot::LargeEye, _) => 0.62,
                    _ => 0.5,
                };
                places.shots.extend([(upper, side.rows(0.0, share)), (lower, side.rows(share, 1.0))]);
            }
            _ => places.shots.extend(equal_shares(beside).map(|(shot, from, to)| (shot, side.rows(from, to)))),
        }
    }

    /// The side shots and any panel make a row under the others.
    fn stack(&self, stage: Rect, places: &mut Places) {
        let beside = self.composition.beside;
        let share = if self.composition.below.is_some() || self.is_small() { 0.34 } else { 0.5 };
        let usual = if beside.is_empty() { 0.0 } else { share * stage.size.y };
        let (column, row) = cut_bottom(stage, self.panel.map_or(usual, |panel| panel.y));
        self.fill_column(column, places);
        match (self.panel, beside) {
            (Some(_), []) => places.panel = Some(row),
            (Some(panel), &[first, ..]) => {
                let (left, right) = cut_right(row, panel.x);
                places.shots.push((first, left));
                places.panel = Some(right);
            }
            (None, &[left, right]) if self.is_small() && right.is_control() => {
                let share = if right == Shot::Gaze { 0.36 } else { 0.48 };
                places.shots.extend([(left, row.columns(0.0, share)), (right, row.columns(share, 1.0))]);
            }
            (None, &[upper, Shot::Distance]) => {
                let (above, below) = cut_bottom(row, DISTANCE_HEIGHT);
                places.shots.extend([(upper, above), (Shot::Distance, below)]);
            }
            (None, &[Shot::Eyes, lower]) if !self.is_small() => {
                places.shots.extend([(Shot::Eyes, row.rows(0.0, 0.5)), (lower, row.rows(0.5, 1.0))]);
            }
            (None, &[left, right]) => {
                let share = if left == Shot::LargeEye { 0.62 } else { 0.5 };
                places.shots.extend([(left, row.columns(0.0, share)), (right, row.columns(share, 1.0))]);
            }
            (None, _) => {
                places.shots.extend(equal_shares(beside).map(|(shot, from, to)| (shot, row.columns(from, to))))
            }
        }
    }

    fn fill_column(&self, column: Rect, places: &mut Places) {
        let Composition { main, below, .. } = self.composition;
        let height = match below {
            None => 0.0,
            Some(Shot::Distance) => DISTANCE_HEIGHT,
            Some(Shot::Gaze) => (0.42 * column.size.y).min(column.size.y - EYES.y).min(48.0),
            Some(_) => (0.58 * column.size.y).min(column.size.y - EYES.y).min(0.62 * column.size.x),
        };
        let (upper, lower) = cut_bottom(column, height.max(1.0) * f32::from(below.is_some()));
        places.shots.push((main, upper));
        places.shots.extend(below.map(|shot| (shot, lower)));
    }
}

/// Each shot, and where it starts and ends, from 0 to 1.
fn equal_shares(shots: &[Shot]) -> impl Iterator<Item = (Shot, f32, f32)> {
    let at = |index: usize| index as f32 / shots.len() as f32;
    shots.iter().enumerate().map(move |(index, &shot)| (shot, at(index), at(index + 1)))
}

/// The rest, and the piece.
fn cut_bottom(rect: Rect, height: f32) -> (Rect, Rect) {
    let share = (1.0 - height / rect.size.y).max(0.0);
    (rect.rows(0.0, share), rect.rows(share, 1.0))
}

fn cut_right(rect: Rect, width: f32) -> (Rect, Rect) {
    let share = 1.0 - width / rect.size.x;
    (rect.columns(0.0, share), rect.columns(share, 1.0))
}
