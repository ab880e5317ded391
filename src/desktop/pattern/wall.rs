//! The patterns on a flat wall.

use glam::{Affine3A, Vec2, Vec4, vec2};

use super::{EYE_MARKS, GREYS, LINES, Pattern};
use crate::desktop::cave::Wall;
use crate::exhibit::draw::Painter;
use crate::scene::canvas::{Align, Canvas};
use crate::scene::colour::rgb;
use crate::scene::{Draw, Material, Rect};
use crate::ui::paint::tag;
use crate::ui::theme::ACCENT;

const SPACING_M: f32 = 0.25;
const MOST_LINES: f32 = 400.0;

/// The grid has any `note` under the wall's name.
pub fn draw(pattern: Pattern, wall: &Wall, note: Option<&str>, exhibit_from_room: Affine3A, painter: &mut Painter) {
    let surface = exhibit_from_room * room_from_wall(wall);
    let whole = Rect::of_size(wall.size_m());
    let text_m = whole.size.min_element() / 12.0;
    let mut paint = |eye, paint: &dyn Fn(&mut Canvas)| {
        let draw = painter.canvas(Material::Overlay, surface, paint);
        painter.scene.add(Draw { eye, ..draw });
    };
    match pattern {
        Pattern::Grid => paint(None, &|canvas| {
            grid(canvas, wall);
            tag(canvas, &wall.name, whole.centre(), text_m, rgb(ACCENT));
            if let Some(note) = note {
                tag(canvas, note, whole.centre() + Vec2::Y * 1.5 * text_m, 0.6 * text_m, rgb(ACCENT));
            }
        }),
        Pattern::Ramp => paint(None, &|canvas| ramp(canvas, whole)),
        Pattern::Eyes => {
            paint(None, &|canvas| canvas.line([whole.at(0.5, 0.2), whole.at(0.5, 0.8)], text_m / 8.0, Vec4::ONE));
            for (side, letter, way) in EYE_MARKS {
                let place = whole.at(0.5 + 0.2 * way, 0.5);
                paint(Some(side), &|canvas| canvas.text(letter, place, 5.0 * text_m, Align::Centre, Vec4::ONE));
            }
        }
    }
}

/// From metres from its top left.
fn room_from_wall(wall: &Wall) -> Affine3A {
    let axes = wall.axes();
    Affine3A::from_cols(axes.x_axis.into(), (-axes.y_axis).into(), (-axes.z_axis).into(), wall.at(0.0, 1.0).into())
}

fn ramp(canvas: &mut Canvas, whole: Rect) {
    for step in 0..GREYS {
        let [from, to] = [step, step + 1].map(|edge| edge as f32 / GREYS as f32);
        canvas.rounded(whole.rows(0.0, 0.5).columns(from, to), 0.0, rgb(0x111111 * step));
    }
    // An even grey shows up a blend, and the black under it a black level.
    canvas.rounded(whole.rows(0.5, 0.75), 0.0, rgb(0x808080));
}

/// Where the room's own planes cut the wall, so that every wall's lines meet its neighbours'.
fn grid(canvas: &mut Canvas, wall: &Wall) {
    let size = wall.size_m();
    let on_surface = [vec2(0.0, size.y), size, vec2(size.x, 0.0), Vec2::ZERO];
    for axis in (0..3).filter(|&axis| wall.axes().z_axis[axis].abs() < 0.9) {
        let heights = Vec4::from(wall.corners().map(|corner| corner[axis] / SPACING_M));
        let lowest = heights.min_element();
        let highest = heights.max_element().min(lowest + MOST_LINES);
        for line in lowest.ceil() as i32..=highest as i32 {
            let crossing = |edge: usize| {
                let share = (line as f32 - heights[edge]) / (heights[(edge + 1) % 4] - heights[edge]);
                (0.0..=1.0).contains(&share).then(|| on_surface[edge].lerp(on_surface[(edge + 1) % 4], share))
            };
            let is_metre = line % 4 == 0;
            let width = size.max_element() / if is_metre { 300.0 } else { 700.0 };
            canvas.line((0..4).filter_map(crossing), width, rgb(LINES[usize::from(is_metre)]));
        }
    }
}
