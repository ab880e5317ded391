//! What is drawn on a flat screen's overlay, over each shot.

pub mod hint;
mod iris;
mod names;
pub mod responses;
mod tracks;

use glam::{Affine3A, Vec2, Vec4, vec2};

use super::labels::Label;
use super::painter::Painter;
use super::{charts, vision};
use crate::exhibit::arrangement::{LargeEye, Room};
use crate::exhibit::panels::side_aspect;
use crate::exhibit::readouts;
use crate::exhibit::screen::{Frame, Shot, TEXT_SIZE, room_from_overlay};
use crate::formats::language::phrase;
use crate::rig::Side;
use crate::scene::canvas::Canvas;
use crate::scene::colour::rgb;
use crate::scene::{Material, Rect};
use crate::ui::paint::tag_size;
use crate::ui::theme::{BOARD, Tone};

pub use names::callouts;
pub use tracks::object_place;

/// Half the gap between two frames.
const BORDER: f32 = 0.45;
const CORNER_RADIUS: f32 = 2.0;
/// From a frame to the words in its corners.
const MARGIN: f32 = 1.8;
const NOTICED_ENLARGEMENT: f32 = 1.1;

/// `labels` are those of any large eye in the shot.
pub fn draw(painter: &mut Painter, frame: &Frame, labels: &[Label]) {
    match frame.shot {
        Shot::Eyes => responses::on_eyes(painter, frame),
        Shot::Rays if painter.exhibit.large_eye_growth < 1.0 => {}
        Shot::Rays => {
            names::on_rays(painter, frame, labels);
            responses::on_lens(painter, frame);
        }
        Shot::Lens => {
            names::on_lens(painter, frame, labels);
            names::on_end_view(painter, frame);
            responses::on_ring(painter, frame);
        }
        Shot::LargeEye if painter.exhibit.arrangement.large_eye == LargeEye::Inset => {
            responses::on_inset(painter, frame)
        }
        Shot::LargeEye => names::in_rows(painter, frame, labels),
        Shot::Retina => {
            let (text, size) = (painter.exhibit.language.text("retina-picture"), painter.words_size());
            painter.add_overlay(|canvas| {
                _ = tag_in(canvas, text, beside_button(frame.rect), Vec2::ZERO, size, Tone::Plain.colour())
            });
        }
        Shot::Focus => names::on_focus(painter, frame),
        Shot::Iris => iris::draw(painter, frame),
        Shot::Vision if painter.exhibit.settings.viewing.hess_chart => hess_charts(painter, frame.rect),
        Shot::Vision => what_the_eyes_see(painter, frame.rect),
        Shot::Face | Shot::Profile | Shot::Distance | Shot::Gaze | Shot::Room => {}
    }
    tracks::draw(painter, frame);
}

/// It goes over the shot's marks and controls, which fade in with it.
pub fn draw_border(painter: &mut Painter, frame: &Frame) {
    painter.add_overlay(|canvas| {
        canvas.frame(frame.rect.grown(-BORDER), CORNER_RADIUS, frame.rect.grown(0.2), 0.0, rgb(BOARD));
        if frame.opacity < 1.0 {
            canvas.rounded(frame.rect, 0.0, rgb(BOARD).with_w(1.0 - frame.opacity.powi(2)));
        }
    });
}

impl Painter<'_> {
    /// Text and shapes on a screen's overlay, which nothing hides.
    pub fn add_overlay(&mut self, paint: impl FnOnce(&mut Canvas)) {
        self.add_canvas(Material::Overlay, room_from_overlay(), paint);
    }

    /// The size of words that lie on a shot.
    pub fn words_size(&self) -> f32 {
        TEXT_SIZE * self.exhibit.text_scale()
    }
}

/// A tag that keeps within a frame, at these shares of its width and height. Returns its rectangle.
fn tag_in(canvas: &mut Canvas, text: &str, frame: Rect, at: Vec2, size: f32, colour: Vec4) -> Rect {
    let inside = frame.grown(-MARGIN);
    let layout = canvas.typesetter.layout(text, Some((inside.size.x / size - 1.0).max(6.0)));
    let whole = tag_size(&layout, size);
    let rect = Rect { corner: inside.corner + (inside.size - whole) * at, size: whole };
    crate::ui::paint::laid_out_tag(canvas, &layout, rect.centre(), size, colour);
    rect
}

/// From the middle of a rectangle on the overlay, with y up.
fn room_from_middle(rect: Rect) -> Affine3A {
    room_from_overlay()
        * Affine3A::from_translation(rect.centre().extend(0.0))
        * Affine3A::from_rotation_x(std::f32::consts::PI)
}

/// The part of a frame's top that its button leaves free.
fn beside_button(rect: Rect) -> Rect {
    Rect { size: rect.size - Vec2::X * 9.0, ..rect }
}

/// The part of the lens's shot that its words keep to.
fn round_lens(frame: &Frame) -> Rect {
    let aside = frame.end_view_mm().map_or(0.0, |_| 0.5 * frame.rect.size.y);
    let width = (frame.rect.size.x - 2.0 * aside).min(1.7 * frame.rect.size.y);
    Rect::around(frame.rect.centre() + Vec2::X * aside, vec2(width, frame.rect.size.y) / 2.0)
}

fn what_the_eyes_see(painter: &mut Painter, rect: Rect) {
    let exhibit = painter.exhibit;
    let size = painter.words_size();
    // A presenter shares the audience's rendering, and so its shape.
    let shape = if exhibit.is_seated() { Vec2::new(side_aspect(readouts::PICTURE_LINES), 1.0) } else { rect.size };
    let picture = shape * (rect.size / shape).min_element();
    vision::draw(painter, room_from_middle(rect), picture, vision::field_deg(exhibit));
    let is_enlarged = exhibit.settings.object_shown && vision::enlargement(exhibit) > NOTICED_ENLARGEMENT;
    painter.add_overlay(|canvas| {
        if is_enlarged && exhibit.arrangement.room == Room::Hall {
            tag_in(canvas, exhibit.language.text("far-object"), rect, vec2(0.5, 0.76), size, Tone::Quiet.colour());
        }
        tag_in(canvas, readouts::view_title(exhibit), beside_button(rect), Vec2::ZERO, size, Tone::Plain.colour());
        if let Some(verdict) = readouts::verdict(exhibit) {
            tag_in(canvas, verdict, rect, Vec2::ONE, size, Tone::Plain.colour());
        }
    });
}

fn hess_charts(painter: &mut Painter, rect: Rect) {
    let exhibit = painter.exhibit;
    let language = &exhibit.language;
    let size = painter.words_size();
    let hess: &mut charts::HessFields = &mut painter.assets.hess;
    let draw = Canvas::draw(painter.scene, painter.typesetter, Material::Overlay, room_from_overlay(), |canvas| {
        canvas.rounded(rect, 0.0, rgb(BOARD));
        let title = phrase(format_args!("{}: {}", language.text("setting-hess-chart"), language.text("hess-scale")));
        let heading = tag_in(canvas, &title, beside_button(rect), Vec2::ZERO, size, Tone::Plain.colour());
        let area = rect.rows((heading.size.y + MARGIN) / rect.size.y, 1.0);
        let side_length = (area.size * vec2(0.5, 1.0)).min_element() - 1.5;
        // As the patient sees the screen, which is how such charts are drawn.
        for (side, across) in Side::BOTH.into_iter().zip([0.25, 0.75]) {
            let chart = Rect::around(area.at(across, 0.5), Vec2::splat(side_length / 2.0));
            hess.draw(canvas, chart, side, &exhibit.settings.subject.conditions);
            tag_in(
                canvas,
                language.name("eye", side.id()),
                chart.grown(MARGIN),
                vec2(0.5, 1.0),
                size,
                Tone::Plain.colour(),
            );
        }
    });
    painter.scene.add(draw);
}
