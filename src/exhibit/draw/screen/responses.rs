//! The three responses, in words and marks on the parts that make them.

use glam::{DQuat, Vec2, Vec3, Vec4, vec2, vec3};

use super::tag_in;
use crate::exhibit::draw::{Painter, plaque, suspension};
use crate::exhibit::readouts::{Change, Response};
use crate::exhibit::screen::Frame;
use crate::exhibit::{EXAGGERATION, Exhibit};
use crate::formats::language::{Phrase, phrase};
use crate::maths::smoothstep;
use crate::rig::{Pair, Side};
use crate::scene::Rect;
use crate::scene::canvas::Canvas;
use crate::scene::colour::rgb;
use crate::ui::paint::{laid_out_pill, tag_size};
use crate::ui::theme::{RECESS, Tone};

/// From an eye's centre to where its pupil seems to be, at life size.
const PUPIL_M: f32 = 0.01;
/// The arrow of an eye's turn lies beside the nose, between these distances from the eye's centre.
const ARROW_M: [f32; 2] = [0.019, 0.029];
const SIDE_BY_SIDE: f32 = 105.0;
const LARGER: f32 = 1.45;

/// The lens needs its name more than the other two, which anyone can find.
fn is_tagged_at_rest(response: Response, exhibit: &Exhibit) -> bool {
    exhibit.shows_details || response == Response::Lens
}

/// While a response changes, a tag in its colour says what it does. Readings at rest, and dioptres, wait for the
/// details. `at` is in shares of the frame. Returns the tag's rectangle.
fn tag(canvas: &mut Canvas, response: Response, exhibit: &Exhibit, frame: Rect, at: Vec2, scale: f32) -> Rect {
    let change = response.change(exhibit);
    let language = &exhibit.language;
    let at_rest = if exhibit.shows_details { response.name() } else { "part-lens" };
    let words = response.words(exhibit).unwrap_or(language.text(at_rest));
    let reading = || response.reading(exhibit, false);
    let text = match (change, response) {
        _ if exhibit.shows_details => phrase(format_args!("{words}: {}", reading())),
        // It explains the ring. Only the right eye's past is kept, and a patient's two may differ.
        (Some(Change { from, .. }), Response::Pupil) if exhibit.settings.subject.conditions == Pair::default() => {
            let from = language.measure(from.into(), 1, "");
            language.format("change-from-to", &[("change", &words), ("from", &from), ("reading", &reading())])
        }
        (Some(_), Response::Vergence | Response::Pupil) => {
            language.format("change-to", &[("change", &words), ("reading", &reading())])
        }
        _ => words.into(),
    };
    let inside = frame.grown(-super::MARGIN);
    let layout = canvas.typesetter.layout(&text, None);
    let usual = scale * super::TEXT_SIZE * exhibit.text_scale();
    let size = (0.48 * inside.size.x / tag_size(&layout, 1.0).x).clamp(usual, LARGER * usual);
    let whole = tag_size(&layout, size);
    let rect = Rect { corner: inside.corner + (inside.size - whole) * at, size: whole };
    let colour = response.tone().colour();
    let lit = change.map_or(f32::from(response.is_held_flat(exhibit)), |change| change.strength);
    let (ink, fill) = match is_tagged_at_rest(response, exhibit) {
        true if lit < 0.5 => (colour, rgb(RECESS).with_w(0.82)),
        true => (rgb(RECESS), colour),
        false => (rgb(RECESS).with_w(lit), colour.with_w(lit)),
    };
    laid_out_pill(canvas, &layout, rect.centre(), size, ink, fill);
    rect
}

pub fn on_eyes(painter: &mut Painter, frame: &Frame) {
    let exhibit = painter.exhibit;
    let framing = frame.framing(exhibit);
    let seen = |point: Vec3| framing.project(exhibit.room_from_head().transform_point3(point));
    painter.add_overlay(|canvas| mark_eyes(canvas, exhibit, seen, frame.rect, 1.0));
}

/// `seen` says where a point of the head frame is on the canvas. The tags go in the lower corners of `rect`, at this
/// share of their usual size.
pub fn mark_eyes(canvas: &mut Canvas, exhibit: &Exhibit, seen: impl Fn(Vec3) -> Vec2, rect: Rect, scale: f32) {
    // A patient may turn only one eye, and an arrow by each, or the words, would be false.
    let is_healthy = exhibit.settings.subject.conditions == Pair::default();
    let turning = Response::Vergence.change(exhibit).filter(|_| is_healthy);
    let narrowing = Response::Pupil.change(exhibit);
    for side in Side::BOTH {
        let eye = &exhibit.state.eyes[side];
        let centre = exhibit.settings.eye_centre_m(side);
        let rotation = DQuat::from_array(eye.rotation).as_quat();
        if let Some(Change { is_rising, strength, .. }) = turning {
            let mut ends = ARROW_M.map(|inwards_m| seen(centre + vec3(-side.sign() as f32 * inwards_m, 0.0, PUPIL_M)));
            ends.rotate_left(usize::from(!is_rising));
            arrow(canvas, ends, Response::Vergence.tone().colour(), strength);
        }
        let is_seen = eye.lid_closure < 0.3 && !exhibit.settings.asked.covered[side];
        if let Some(change) = narrowing.filter(|_| is_seen) {
            // The ring is the right pupil's, so the left's is scaled to suit.
            let was_mm = change.from * (eye.pupil_mm / exhibit.state.eyes.right.pupil_mm) as f32;
            let on_ring = |turn: f32| (Vec2::from_angle(turn) * was_mm / 2000.0).extend(PUPIL_M);
            let colour = Response::Pupil.tone().colour().with_w(change.strength);
            dashed_ring(canvas, |turn| seen(centre + rotation * on_ring(turn)), colour);
        }
    }
    if turning.is_some() || is_tagged_at_rest(Response::Vergence, exhibit) {
        tag(canvas, Response::Vergence, exhibit, rect, Vec2::Y, scale);
    }
    // A narrow shot has no room for two tags side by side.
    let is_narrow = rect.size.x < SIDE_BY_SIDE * scale * exhibit.text_scale() && !exhibit.shows_details;
    let above = if exhibit.screen.is_some() { super::beside_button(rect) } else { rect };
    let (area, at) = if is_narrow { (above, Vec2::X * 0.5) } else { (rect, Vec2::ONE) };
    if narrowing.is_some() || is_tagged_at_rest(Response::Pupil, exhibit) {
        tag(canvas, Response::Pupil, exhibit, area, at, scale);
    }
}

fn dashed_ring(canvas: &mut Canvas, at: impl Fn(f32) -> Vec2, colour: Vec4) {
    const DASHES: u8 = 12;
    let width = 0.25 + 0.03 * at(0.0).distance(at(std::f32::consts::PI));
    for dash in 0..DASHES {
        let ends =
            [0.0, 0.25, 0.5].map(|along| at((f32::from(dash) + along) / f32::from(DASHES) * std::f32::consts::TAU));
        canvas.line(ends, width + 0.3, rgb(RECESS).with_w(0.7 * colour.w));
        canvas.line(ends, width, colour);
    }
}

/// With a dark edge, so that it shows on any skin.
pub fn arrow(canvas: &mut Canvas, [tail, tip]: [Vec2; 2], colour: Vec4, opacity: f32) {
    let along = (tip - tail).normalize_or(Vec2::X);
    for (width, colour) in [(1.3, rgb(RECESS).with_w(0.55 * opacity)), (0.8, colour.with_w(opacity))] {
        let edge = (width - 0.8) * along;
        let base = tip - 2.6 * along - edge / 2.0;
        let across = along.perp() * (0.9 + width);
        canvas.line([tail, base], width, colour);
        canvas.polygon([tip + edge, base + across, base - across], colour);
    }
}

/// In the rays' shot.
pub fn on_lens(painter: &mut Painter, frame: &Frame) {
    let exhibit = painter.exhibit;
    let framing = frame.framing(exhibit);
    let seen = |point_mm: Vec3| framing.project(exhibit.room_from_eye().transform_point3(point_mm));
    let lens = seen(vec3(0.0, 2.9, 7.6));
    let corner = seen(vec3(0.0, 14.0, 11.0)).clamp(frame.rect.corner, frame.rect.centre());
    let size = painter.words_size();
    let note = match (exhibit.settings.viewing.exaggerate, exhibit.shows_details) {
        (true, _) => Some((exaggeration(exhibit), Tone::Quiet.colour())),
        (false, true) => {
            Some((plaque::cornea_power(exhibit, exhibit.interior().optics.powers_d()), Tone::Plain.colour()))
        }
        (false, false) => None,
    };
    painter.add_overlay(|canvas| {
        let words = tag(canvas, Response::Lens, exhibit, Rect { corner, ..frame.rect }, Vec2::ZERO, 1.0);
        super::names::leader(canvas, words.at(0.04, 0.95), lens, Response::Lens.tone().colour());
        if let Some((note, colour)) = note {
            let corner = words.at(0.0, 1.0) + vec2(3.0, -1.4);
            tag_in(canvas, &note, Rect { corner, size: frame.rect.at(1.0, 1.0) - corner }, Vec2::ZERO, size, colour);
        }
    });
}

/// In the pub's shot of the cut eye.
pub fn on_inset(painter: &mut Painter, frame: &Frame) {
    let exhibit = painter.exhibit;
    let lens = frame.framing(exhibit).project(exhibit.room_from_eye().transform_point3(vec3(0.0, -2.5, 7.0)));
    let size = painter.words_size();
    painter.add_overlay(|canvas| {
        let distance = exhibit.language.round_distance(exhibit.state.target_distance_m);
        let title = exhibit.language.format("inside-their-eye", &[("distance", &distance)]);
        // Eyes that have just jumped to something else are out of focus for a moment, which is no fault.
        if Response::Lens.change(exhibit).is_none() && exhibit.state.target_distance_m < 1.0 {
            super::names::missed_focus(canvas, exhibit, frame, frame.rect.columns(0.0, 0.55), size);
        }
        tag_in(canvas, &title, super::beside_button(frame.rect), Vec2::ZERO, size, Tone::Plain.colour());
        let words = tag(canvas, Response::Lens, exhibit, frame.rect, Vec2::ONE, 1.0);
        super::names::leader(canvas, words.at(0.3, 0.0), lens, Response::Lens.tone().colour());
    });
}

fn exaggeration(exhibit: &Exhibit) -> Phrase {
    exhibit.language.format("exaggerated", &[("times", &EXAGGERATION)])
}

/// In the lens's close shot, arrows show the ring of muscle drawing in.
pub fn on_ring(painter: &mut Painter, frame: &Frame) {
    let exhibit = painter.exhibit;
    let framing = frame.framing(exhibit);
    let seen = |point_mm: Vec3| framing.project(exhibit.room_from_eye().transform_point3(point_mm));
    let area = super::round_lens(frame);
    let effort = suspension::effort(exhibit);
    let size = painter.words_size();
    painter.add_overlay(|canvas| {
        for sign in [1.0, -1.0] {
            let ends = [8.2, 7.4 - 1.3 * effort].map(|radius_mm| seen(vec3(0.0, sign * radius_mm, 4.0)));
            arrow(canvas, ends, Response::Lens.tone().colour(), smoothstep(0.0, 0.15, effort));
        }
        let words = tag(canvas, Response::Lens, exhibit, area, Vec2::ONE, 1.0);
        super::names::leader(canvas, words.at(0.0, 0.3), seen(vec3(0.0, -3.0, 7.6)), Response::Lens.tone().colour());
        if exhibit.settings.viewing.exaggerate {
            let top = super::beside_button(area);
            tag_in(canvas, &exaggeration(exhibit), top.columns(0.62, 1.0), Vec2::X, size, Tone::Quiet.colour());
        }
    });
}
