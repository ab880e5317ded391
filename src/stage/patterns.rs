//! Test patterns, painted on a projection room's walls.

use glam::{Affine3A, Vec2, Vec3, Vec4, vec2};

use super::Stage;
use super::pen::{ACCENT, Pen};
use crate::cave::Wall;
use crate::exhibit::Pattern;
use crate::exhibit::panels::Rect;
use crate::mesh::rgb;
use crate::render::{Draw, Material, Scene};
use crate::rig::Side;

const SPACING_M: f32 = 0.25;
const MOST_LINES: f32 = 400.0;
const GREYS: usize = 16;

impl Stage {
    pub(super) fn pattern(&self, pattern: Pattern, room_scale: f32, scene: &mut Scene) {
        for wall in &self.walls {
            // In metres from its top left.
            let (axes, size) = (wall.axes(), wall.size_m());
            let surface = Affine3A::from_scale(Vec3::splat(room_scale.recip()))
                * Affine3A::from_cols(
                    axes.x_axis.into(),
                    (-axes.y_axis).into(),
                    (-axes.z_axis).into(),
                    wall.at(0.0, 1.0).into(),
                );
            let (whole, text_m) = (Rect { corner: Vec2::ZERO, size }, size.min_element() / 12.0);
            let mut paint = |eye, sketch: &dyn Fn(&mut Pen)| {
                let draw = self.font.sketch(scene, Material::Overlay, surface, sketch);
                scene.add(Draw { eye, ..draw });
            };
            match pattern {
                Pattern::Grid => paint(None, &|pen| {
                    grid(pen, wall);
                    pen.tag(&wall.name, whole.at(0.5, 0.5), text_m, rgb(ACCENT));
                }),
                Pattern::Ramp => paint(None, &|pen| {
                    for step in 0..GREYS {
                        let [from, to] = [step, step + 1].map(|edge| edge as f32 / GREYS as f32);
                        let grey = Vec3::splat((step as f32 / (GREYS - 1) as f32).powf(2.2)).extend(1.0);
                        pen.rounded(Rect { size: size * vec2(1.0, 0.5), ..whole }.columns(from, to), 0.0, grey);
                    }
                    // Even greys show up a blend, and black a black level.
                    pen.rounded(Rect { corner: whole.at(0.0, 0.5), size: size * vec2(1.0, 0.25) }, 0.0, rgb(0x808080));
                }),
                Pattern::Eyes => {
                    paint(None, &|pen| pen.line([whole.at(0.5, 0.2), whole.at(0.5, 0.8)], text_m / 8.0, Vec4::ONE));
                    for (side, letter, across) in [(Side::Left, "L", 0.3), (Side::Right, "R", 0.7)] {
                        paint(Some(side), &|pen| pen.text(letter, whole.at(across, 0.5), 5.0 * text_m, 0.5, Vec4::ONE));
                    }
                }
            }
        }
    }
}

/// Where the room's own planes cut the wall, so that every wall's lines meet its neighbours'.
fn grid(pen: &mut Pen, wall: &Wall) {
    let (corners, size) = (wall.corners(), wall.size_m());
    let on_surface = [vec2(0.0, size.y), size, vec2(size.x, 0.0), Vec2::ZERO];
    for axis in (0..3).filter(|&axis| wall.axes().z_axis[axis].abs() < 0.9) {
        let heights = Vec4::from(corners.map(|corner| corner[axis] / SPACING_M));
        for line in (heights.min_element().ceil() as i32
            ..=heights.max_element().min(heights.min_element() + MOST_LINES) as i32)
            .map(|line| line as f32)
        {
            let crossing = |edge: usize| {
                let share = (line - heights[edge]) / (heights[(edge + 1) % 4] - heights[edge]);
                (0.0..=1.0).contains(&share).then(|| on_surface[edge].lerp(on_surface[(edge + 1) % 4], share))
            };
            let is_metre = line % 4.0 == 0.0;
            pen.line(
                (0..4).filter_map(crossing),
                size.max_element() / if is_metre { 300.0 } else { 700.0 },
                rgb(if is_metre { 0xffffff } else { 0x62d6ff }),
            );
        }
    }
}
