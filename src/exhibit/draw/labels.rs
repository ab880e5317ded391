//! The names round the large eye. Places are centimetres from the eye's
//! centre, on an upright surface that faces the visitor, with y down.

use glam::{Affine3A, Vec2, Vec3, Vec4, vec2, vec3};
use smallvec::SmallVec;

use super::painter::Painter;
use super::plaque;
use crate::anatomy::eye::part::Part;
use crate::formats::language::Phrase;
use crate::scene::canvas::Align;
use crate::scene::material::Ribbon;
use crate::scene::{Draw, Material};
use crate::ui::theme::Tone;

pub const TEXT_CM: f32 = 5.4;
/// Longer names take two lines.
pub const LABEL_EM: f32 = 6.0;
const ROWS_CM: Rows = Rows { heights: [-71.0, 71.0], ends: [-62.0, 125.0], gap: 4.0 };
/// An audience's large words keep clear of the magnified eyes.
const AUDIENCES_SHIFT_CM: Vec2 = vec2(-12.0, 0.0);

/// Where the two rows of labels are: their middles' heights, and how far to the left and right they may reach.
#[derive(Clone, Copy)]
pub struct Rows {
    pub heights: [f32; 2],
    pub ends: [f32; 2],
    pub gap: f32,
}

/// One for each label round an eye.
pub type PerLabel<T> = SmallVec<[T; 8]>;
pub type Labels = PerLabel<Label>;

pub struct Label {
    pub part: Option<Part>,
    pub text: Phrase,
    /// In the room.
    pub anchor: Vec3,
    pub colour: Vec4,
}

pub fn draw(painter: &mut Painter, labels: &[Label]) {
    let surface = painter.exhibit.placement.room_from_eye_stand() * Affine3A::from_scale(vec3(0.01, -0.01, -0.01));
    if painter.exhibit.settings.viewing.labels {
        names(painter, labels, surface);
    }
    plaque::draw(painter, surface);
}

fn names(painter: &mut Painter, labels: &[Label], surface: Affine3A) {
    let layouts: PerLabel<_> =
        labels.iter().map(|label| painter.typesetter.layout(&label.text, Some(LABEL_EM))).collect();
    let surface_from_room = surface.inverse();
    let shift = if painter.exhibit.is_audiences_view() { AUDIENCES_SHIFT_CM } else { Vec2::ZERO };
    let anchors: PerLabel<Vec2> =
        labels.iter().map(|label| surface_from_room.transform_point3(label.anchor).truncate() + shift).collect();
    let arranged = |scale: f32| {
        let widths_cm: PerLabel<f32> = layouts.iter().map(|layout| scale * TEXT_CM * layout.width).collect();
        let rows =
            Rows { ends: [scale * ROWS_CM.ends[0], ROWS_CM.ends[1]], gap: scale * scale * ROWS_CM.gap, ..ROWS_CM };
        Some((scale * TEXT_CM, arrange(&anchors, &widths_cm, rows)?))
    };
    // Large words give way to the usual size where they do not fit.
    let large = painter.exhibit.text_scale();
    let Some((size_cm, middles)) = [large, large.sqrt(), 1.0].into_iter().find_map(arranged) else { return };

    let viewer = painter.viewer;
    // A line in the lens's own pink would be lost where it crosses the muscle.
    let colour = Tone::Plain.colour();
    let leaders = painter.scene.dynamic(|mesh| {
        for ((label, layout), middle) in labels.iter().zip(&layouts).zip(&middles) {
            let half_height_cm = (0.2 + 0.55 * layout.lines.len() as f32) * size_cm;
            let start = *middle - Vec2::Y * middle.y.signum() * half_height_cm;
            // It stands clear of the tissue that it crosses, and thickens where it ends.
            let ends = [surface.transform_point3(start.extend(0.0)), label.anchor.lerp(viewer, 0.03)];
            mesh.add_ribbon(&[ends[1].move_towards(ends[0], 0.018), ends[1]], |_| (0.008, colour));
            mesh.add_ribbon(&ends, |_| (0.0013, colour.with_w(0.85)));
        }
    });
    painter.scene.add(Draw::new(Material::Leader(Ribbon::LINE), leaders, Affine3A::IDENTITY));
    painter.add_flat(surface, |canvas| {
        for ((label, layout), middle) in labels.iter().zip(&layouts).zip(&middles) {
            canvas.glyphs(layout, *middle, size_cm, Align::Centre, label.colour);
        }
    });
}

/// The middle of each label: half go in a row above and half below, each as near to its anchor as
/// its neighbours allow. Nothing, if a row is too long.
pub fn arrange(anchors: &[Vec2], widths: &[f32], rows: Rows) -> Option<PerLabel<Vec2>> {
    let mut order: PerLabel<usize> = (0..anchors.len()).collect();
    order.sort_by(|&a, &b| anchors[a].y.total_cmp(&anchors[b].y));
    let (above, below) = order.split_at_mut(anchors.len().div_ceil(2));
    let mut middles = PerLabel::from_elem(Vec2::ZERO, anchors.len());
    let half_width = |index: usize| (widths[index] + rows.gap) / 2.0;
    let [left, right] = [rows.ends[0] - rows.gap / 2.0, rows.ends[1] + rows.gap / 2.0];
    for (row, y) in [above, below].into_iter().zip(rows.heights) {
        row.sort_by(|&a, &b| anchors[a].x.total_cmp(&anchors[b].x));
        let mut edge = f32::MIN;
        for &index in &*row {
            middles[index] = vec2(anchors[index].x.max(edge + half_width(index)), y);
            edge = middles[index].x + half_width(index);
        }
        // Labels have only been pushed to the right, so the row is moved back by their mean push.
        let push = row.iter().map(|&index| middles[index].x - anchors[index].x).sum::<f32>() / row.len() as f32;
        let mut needed: f32 = row.iter().map(|&index| 2.0 * half_width(index)).sum();
        if !row.is_empty() && needed > right - left {
            return None;
        }
        let mut edge = left;
        for &index in &*row {
            let start = (middles[index].x - push - half_width(index)).max(edge).min(right - needed);
            middles[index].x = start + half_width(index);
            edge = start + 2.0 * half_width(index);
            needed -= 2.0 * half_width(index);
        }
    }
    Some(middles)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_never_overlap_or_pass_their_rows_ends() {
        let rng = &mut fastrand::Rng::with_seed(2);
        for _ in 0..200 {
            let spread_cm = rng.choice([0.0, 5.0, 60.0]).unwrap();
            let anchors = [0; 8].map(|_| spread_cm * vec2(rng.f32() - 0.5, rng.f32() - 0.5));
            let widths_cm = [0; 8].map(|_| 8.0 + 35.0 * rng.f32());
            let middles = arrange(&anchors, &widths_cm, Rows { ends: [-100.0, 100.0], ..ROWS_CM }).unwrap();
            for one in 0..anchors.len() {
                assert!(middles[one].x.abs() + widths_cm[one] / 2.0 < 100.01);
                for other in 0..one {
                    let apart = (middles[one] - middles[other]).abs();
                    assert!(apart.y > TEXT_CM || apart.x > (widths_cm[one] + widths_cm[other]) / 2.0);
                }
            }
        }
    }
}
