//! The names of the large eye's parts.

use glam::{Vec2, Vec3, Vec4, vec2};

use super::{MARGIN, beside_button, round_lens, tag_in};
use crate::anatomy::eye::part::Part;
use crate::exhibit::draw::callouts::{self, Callout, PerCallout};
use crate::exhibit::draw::labels::{self, LABEL_EM, Label, PerLabel, Rows};
use crate::exhibit::draw::{Painter, rays};
use crate::exhibit::screen::Frame;
use crate::exhibit::state::Exhibit;
use crate::scene::Rect;
use crate::scene::canvas::Canvas;
use crate::scene::colour::rgb;
use crate::scene::text::LINE_EM;
use crate::ui::paint::{laid_out_pill, laid_out_tag, tag_size};
use crate::ui::theme::{ACCENT, RECESS, Tone};

const GAP: f32 = 2.0;
/// A shot this high has room for larger callouts.
const ROOMY_HEIGHT: f32 = 72.0;
const ABOVE_GLASSES_MM: Vec3 = Vec3::new(0.0, 7.5, 27.5);

pub fn leader(canvas: &mut Canvas, from: Vec2, to: Vec2, colour: Vec4) {
    canvas.line([from, to], 0.5, rgb(RECESS).with_w(0.35 * colour.w));
    canvas.line([from, to], 0.24, colour);
    canvas.disc(to, 0.55, colour);
}

/// As many as fit, in a row above the eye and a row below. A part that is pointed at is explained in their place.
pub fn in_rows(painter: &mut Painter, frame: &Frame, labels: &[Label]) {
    let exhibit = painter.exhibit;
    let size = painter.words_size();
    let framing = frame.framing(exhibit);
    let inside = beside_button(frame.rect).grown(-MARGIN);
    painter.add_overlay(|canvas| {
        if let Some(part) = exhibit.pointers.iter().flatten().find_map(|pointer| pointer.part) {
            let (name, about) = exhibit.language.name_and_about("part", part);
            tag_in(canvas, name, frame.rect, vec2(0.5, 0.0), 1.25 * size, rgb(ACCENT));
            tag_in(canvas, about, frame.rect, vec2(0.5, 1.0), size, Tone::Plain.colour());
            return;
        }
        let shown = labels.iter().filter(|_| exhibit.settings.viewing.labels);
        let mut shown: PerLabel<_> = shown
            .map(|label| {
                (canvas.typesetter.layout(&label.text, Some(LABEL_EM)), framing.project(label.anchor), label.colour)
            })
            .filter(|(_, anchor, _)| frame.rect.contains(*anchor))
            .collect();
        let from_edge = size * LINE_EM + 0.4;
        let rows = Rows {
            heights: [inside.corner.y + from_edge - 0.8, inside.at(0.0, 1.0).y - from_edge + 0.8],
            ends: [inside.corner.x, inside.at(1.0, 0.0).x],
            gap: GAP,
        };
        let middles = loop {
            let (widths, anchors): (PerLabel<f32>, PerLabel<Vec2>) =
                shown.iter().map(|(layout, anchor, _)| (tag_size(layout, size).x - 1.4, *anchor)).unzip();
            match labels::arrange(&anchors, &widths, rows) {
                Some(middles) => break middles,
                None => shown.pop(),
            };
        };
        for ((layout, anchor, colour), middle) in shown.iter().zip(middles) {
            let half_height = (0.1 + LINE_EM / 2.0 * layout.lines.len() as f32) * size;
            let start = middle + Vec2::Y * half_height.copysign(anchor.y - middle.y);
            leader(canvas, start, *anchor, colour.with_w(0.8));
            laid_out_tag(canvas, layout, middle, size, *colour);
        }
    });
}

/// Beside the response's own words, only the retina, any glasses and a missed focus are named.
pub fn on_rays(painter: &mut Painter, frame: &Frame, labels: &[Label]) {
    let exhibit = painter.exhibit;
    let size = painter.words_size();
    let framing = frame.framing(exhibit);
    painter.add_overlay(|canvas| {
        let colour = Tone::Plain.colour();
        let eye_top = framing.project(exhibit.room_from_eye().transform_point3(Vec3::Y * 13.5)).y;
        let top = eye_top.max(frame.rect.corner.y);
        let height = 2.0 * (frame.rect.centre().y - top);
        let area = Rect::new(frame.rect.corner.x, top, frame.rect.size.x, height);
        if let Some(retina) = labels.iter().find(|label| label.part == Some(Part::Retina)) {
            let words = tag_in(canvas, &retina.text, area, Vec2::ZERO, size, colour);
            leader(canvas, words.at(0.6, 1.0), framing.project(retina.anchor), colour);
        }
        let below = (area.size + Vec2::Y * 2.0 * size).min(frame.rect.at(1.0, 1.0) - area.corner);
        missed_focus(canvas, exhibit, frame, Rect { size: below, ..area }, size);
        let glasses_d = exhibit.settings.subject.spectacles_d(crate::rig::Side::Right);
        if glasses_d != 0.0 {
            let text = exhibit.language.text(if glasses_d < 0.0 { "glasses-spread" } else { "glasses-gather" });
            let top = framing.project(exhibit.room_from_eye().transform_point3(ABOVE_GLASSES_MM));
            let corner = top - Vec2::Y * 1.5 * size;
            let right = beside_button(frame.rect).at(1.0, 1.0);
            tag_in(canvas, text, Rect { corner, size: right - corner }, Vec2::ZERO, size, colour);
        }
    });
}

/// Its words go in the lower left corner of `area`.
pub fn missed_focus(canvas: &mut Canvas, exhibit: &Exhibit, frame: &Frame, area: Rect, size: f32) {
    let Some(focus_mm) = rays::missed_focus(exhibit).filter(|_| exhibit.settings.viewing.rays) else { return };
    let is_soon = -focus_mm.z < exhibit.interior().depth_mm();
    let text = exhibit.language.text(if is_soon { "focus-soon" } else { "focus-late" });
    let words = tag_in(canvas, text, area, Vec2::Y, size, rgb(ACCENT));
    let focus = frame.framing(exhibit).project(exhibit.room_from_eye().transform_point3(focus_mm - 1.4 * Vec3::Y));
    leader(canvas, words.at(0.15, 0.0), focus.max(frame.rect.corner + MARGIN), rgb(ACCENT));
}

/// Each name stands at one side.
pub fn on_lens(painter: &mut Painter, frame: &Frame, labels: &[Label]) {
    let exhibit = painter.exhibit;
    let size = painter.words_size();
    let framing = frame.framing(exhibit);
    painter.add_overlay(|canvas| {
        for label in labels.iter().filter(|_| exhibit.settings.viewing.labels) {
            let at = match label.part {
                Some(Part::CiliaryMuscle) => vec2(0.0, 0.0),
                Some(Part::Ligaments) => vec2(0.0, 1.0),
                _ => continue,
            };
            let half = round_lens(frame).columns(0.0, 0.3);
            let words = tag_in(canvas, &label.text, half, at, size, Tone::Plain.colour());
            let anchor = framing.project(label.anchor);
            if frame.rect.contains(anchor) {
                leader(canvas, words.at(1.0, 0.5), anchor, Tone::Plain.colour());
            }
        }
    });
}

/// Where the lens is shown twice, the second view says that it is the same one.
pub fn on_end_view(painter: &mut Painter, frame: &Frame) {
    let size = painter.words_size();
    let text = painter.exhibit.language.text("lens-from-behind");
    if frame.end_view_mm().is_some() {
        let left = frame.rect.columns(0.0, 0.14);
        painter.add_overlay(|canvas| _ = tag_in(canvas, text, left, Vec2::ZERO, size, Tone::Quiet.colour()));
    }
}

pub fn on_focus(painter: &mut Painter, frame: &Frame) {
    let exhibit = painter.exhibit;
    let size = painter.words_size();
    let on_retina = exhibit.interior().on_coat(3, std::f32::consts::PI - 0.02);
    let anchor = frame.framing(exhibit).project(exhibit.room_from_eye().transform_point3(Vec3::Z * on_retina.y));
    painter.add_overlay(|canvas| {
        let colour = Tone::Plain.colour();
        let words =
            tag_in(canvas, exhibit.language.name("part", Part::Retina), frame.rect, vec2(1.0, 0.5), size, colour);
        leader(canvas, words.at(0.0, 0.5), anchor, colour);
    });
}

/// Those whose parts are in the shot, with their words kept inside it.
pub fn callouts(painter: &mut Painter, frame: &Frame, all: &[Callout]) {
    let framing = frame.framing(painter.exhibit);
    let view = framing.view();
    let is_seen = |point: Vec3| {
        (point - view.position).dot(view.orientation * Vec3::NEG_Z) > 0.0 && frame.rect.contains(framing.project(point))
    };
    let size = painter.words_size() * if frame.goal.size.y > ROOMY_HEIGHT { 1.15 } else { 1.0 };
    let inside = frame.rect.grown(-MARGIN);
    let mut seen: PerCallout<_> = all.iter().filter(|callout| is_seen(callout.anchor)).collect();
    seen.sort_by(|a, b| framing.project(a.place).y.total_cmp(&framing.project(b.place).y));
    painter.add_overlay(|canvas| {
        let mut pills: PerCallout<(Rect, _, &Callout)> = PerCallout::new();
        for callout in seen {
            let layout = canvas.typesetter.layout(&callout.text, Some(callouts::WIDEST_EM));
            let half_size = tag_size(&layout, size) / 2.0;
            let middle =
                framing.project(callout.place).max(inside.corner + half_size).min(inside.at(1.0, 1.0) - half_size);
            // In a small shot, each gives way downwards to those above it, as far as it can.
            let mut rect = Rect::around(middle, half_size);
            while let Some((other, ..)) = pills.iter().find(|(other, ..)| other.overlaps(rect)) {
                rect.corner.y = other.at(0.0, 1.0).y + 0.2;
            }
            rect.corner.y = rect.corner.y.min(frame.rect.at(0.0, 1.0).y - rect.size.y);
            leader(canvas, rect.centre(), framing.project(callout.anchor), callout.tone.colour());
            pills.push((rect, layout, callout));
        }
        for (rect, layout, callout) in pills {
            let [ink, fill] = callout.colours();
            laid_out_pill(canvas, &layout, rect.centre(), size, ink, fill);
        }
    });
}
