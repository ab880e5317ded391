//! Draws controls that have been laid out.

use glam::{Vec2, Vec4, vec2};

use super::layout::SLIDER_INSET;
use super::theme::{ACCENT, CONTROL, HOVERED, RECESS, Tone};
use super::{Kind, Mark, Widget};
use crate::scene::Rect;
use crate::scene::canvas::{Align, Canvas};
use crate::scene::colour::rgb;
use crate::scene::text::{LINE_EM, TextLayout};

pub const CORNER_RADIUS: f32 = 1.5;

#[derive(Clone, Copy, Default, Hash)]
pub struct Highlight {
    /// By a hand or the mouse.
    pub hovered: bool,
    /// By the keyboard.
    pub focused: bool,
}

impl Highlight {
    pub fn button_colour(self) -> Vec4 {
        rgb(if self.hovered { HOVERED } else { CONTROL })
    }
}

/// A figure gets only its highlight: its owner draws the rest.
pub fn widget<A, F>(canvas: &mut Canvas, widget: &Widget<A, F>, text_size: f32, highlight: Highlight) {
    let Widget { rect, ref text, .. } = *widget;
    let plain = Tone::Plain.colour();
    if highlight.focused {
        canvas.frame(rect, CORNER_RADIUS, rect.grown(0.45), 1.9, plain);
    }
    if highlight.hovered && !matches!(widget.kind, Kind::Handle { .. } | Kind::Figure { .. }) {
        canvas.rounded(rect, CORNER_RADIUS, rgb(CONTROL));
    }
    match widget.kind {
        Kind::Text { scale, align, tone } => canvas.text_in(text, rect, text_size * scale, align, tone.colour()),
        Kind::Button { selected } => {
            canvas.rounded(rect, CORNER_RADIUS, if selected { rgb(ACCENT) } else { highlight.button_colour() });
            let colour = if selected { rgb(RECESS) } else { plain };
            canvas.text_in(text, rect.columns(0.02, 0.98), text_size, Align::Centre, colour);
        }
        Kind::Tab { selected } => tab(canvas, rect, text, text_size, selected),
        Kind::Switch { on } => switch(canvas, rect, text, text_size, on),
        Kind::Slider { share, ref value } => slider(canvas, rect, text, value, text_size, share),
        Kind::Progress { ref marks, current } => progress(canvas, rect, text, text_size, marks, current),
        Kind::Arrow(way) => {
            let tip = way.as_vec2() * 0.55 * text_size;
            let base = rect.centre() - 0.7 * tip;
            canvas.rounded(rect, CORNER_RADIUS, highlight.button_colour());
            canvas.polygon([rect.centre() + tip, base + tip.perp(), base - tip.perp()], plain);
        }
        Kind::Loudspeaker { waves } => {
            canvas.rounded(rect, CORNER_RADIUS, highlight.button_colour());
            loudspeaker(canvas, rect.centre(), text_size.min(0.6 * rect.size.x), waves);
        }
        Kind::Swatch { colour, selected } => {
            canvas.rounded(rect, CORNER_RADIUS, if selected { plain } else { highlight.button_colour() });
            canvas.rounded(rect.grown(if selected { -1.0 } else { -0.3 }), 1.2, rgb(colour));
        }
        Kind::Handle { selected, .. } => {
            let colour = if selected || highlight.hovered { rgb(ACCENT) } else { plain };
            // A dark edge keeps it visible on any picture.
            handle(canvas, rect, 1.1, rgb(RECESS));
            handle(canvas, rect, if selected { 0.7 } else { 0.35 }, colour);
        }
        Kind::Group(_) | Kind::Figure { .. } => {}
    }
}

fn loudspeaker(canvas: &mut Canvas, centre: Vec2, size: f32, waves: u8) {
    let plain = Tone::Plain.colour();
    let at = |(x, y): (f32, f32)| centre + size * vec2(x, y);
    canvas.polygon([(-0.62, -0.18), (-0.3, -0.18), (-0.3, 0.18), (-0.62, 0.18)].map(at), plain);
    canvas.polygon([(-0.36, -0.18), (-0.02, -0.47), (-0.02, 0.47), (-0.36, 0.18)].map(at), plain);
    for radius in [0.32, 0.6].into_iter().take(waves.into()) {
        let arc = (-4..=4).map(|step| centre + size * radius * Vec2::from_angle(0.2 * step as f32));
        canvas.line(arc, 0.11 * size, plain);
    }
    if waves == 0 {
        for way in [-0.22, 0.22] {
            canvas.line([(0.18, way), (0.62, -way)].map(at), 0.11 * size, plain);
        }
    }
}

fn tab(canvas: &mut Canvas, rect: Rect, text: &str, size: f32, selected: bool) {
    if selected {
        let underline = Rect { corner: rect.at(0.08, 0.94), size: vec2(0.84 * rect.size.x, 0.6) };
        canvas.rounded(underline, 0.3, rgb(ACCENT));
    }
    canvas.text_in(text, rect, size, Align::Centre, if selected { rgb(ACCENT) } else { Tone::Quiet.colour() });
}

fn switch(canvas: &mut Canvas, rect: Rect, text: &str, size: f32, on: bool) {
    let plain = Tone::Plain.colour();
    let track = Rect { corner: rect.at(0.0, 0.5) + vec2(1.0, -0.6 * size), size: vec2(2.1, 1.2) * size };
    canvas.rounded(track, size, rgb(if on { ACCENT } else { HOVERED }));
    let knob = track.at(if on { 0.715 } else { 0.285 }, 0.5);
    canvas.disc(knob, 0.46 * size, if on { rgb(RECESS) } else { plain });
    canvas.text_in(text, rect.columns((track.size.x + 2.0) / rect.size.x, 1.0), size, Align::Left, plain);
}

fn slider(canvas: &mut Canvas, rect: Rect, label: &str, value: &str, size: f32, share: f32) {
    let inset = SLIDER_INSET / rect.size.x;
    let inner = rect.columns(inset, 1.0 - inset);
    let words = inner.rows(0.0, 0.6);
    let label_share = 1.0 - (size * canvas.typesetter.width(value) + 1.0) / words.size.x;
    canvas.text_in(label, words.columns(0.0, label_share), size, Align::Left, Tone::Quiet.colour());
    canvas.text_in(value, words, size, Align::Right, Tone::Plain.colour());

    let track = Rect::around(inner.at(0.5, 0.78), vec2(inner.size.x / 2.0, 0.13 * size));
    canvas.rounded(track, size, rgb(HOVERED));
    canvas.rounded(track.columns(0.0, share), size, rgb(ACCENT));
    canvas.disc(track.at(share, 0.5), 0.42 * size, Tone::Plain.colour());
}

/// A step that was missed is hollow, so that colour is not the only sign.
fn progress(canvas: &mut Canvas, rect: Rect, title: &str, size: f32, marks: &[Mark], current: Option<usize>) {
    canvas.text_in(title, rect.rows(0.0, 0.66), size, Align::Centre, Tone::Quiet.colour());
    let step = (rect.size.x / marks.len() as f32).min(3.0 * size);
    for (index, mark) in marks.iter().enumerate() {
        let middle = rect.at(0.5, 0.82) + Vec2::X * step * (index as f32 - (marks.len() - 1) as f32 / 2.0);
        let half_height = if current == Some(index) { 0.27 } else { 0.19 } * size;
        let bar = Rect::around(middle, vec2(0.43 * step, half_height));
        let colour = match mark {
            Mark::Open if current == Some(index) => Tone::Plain.colour(),
            Mark::Open => rgb(HOVERED),
            Mark::Done | Mark::Missed => rgb(ACCENT),
        };
        canvas.rounded(bar, size, colour);
        if *mark == Mark::Missed {
            canvas.rounded(bar.grown(-0.08 * size), size, rgb(RECESS));
        }
    }
}

fn handle(canvas: &mut Canvas, rect: Rect, width: f32, colour: Vec4) {
    canvas.ring(rect.centre(), rect.size.x / 2.0, width, colour);
    canvas.disc(rect.centre(), 0.6 * width, colour);
}

/// Text on a dark pill, readable against anything.
pub fn tag(canvas: &mut Canvas, text: &str, centre: Vec2, size: f32, colour: Vec4) {
    let layout = canvas.typesetter.layout(text, None);
    laid_out_tag(canvas, &layout, centre, size, colour);
}

pub fn laid_out_tag(canvas: &mut Canvas, layout: &TextLayout, centre: Vec2, size: f32, colour: Vec4) {
    laid_out_pill(canvas, layout, centre, size, colour, rgb(RECESS).with_w(0.82));
}

pub fn laid_out_pill(canvas: &mut Canvas, layout: &TextLayout, centre: Vec2, size: f32, ink: Vec4, fill: Vec4) {
    canvas.rounded(Rect::around(centre, tag_size(layout, size) / 2.0), 0.7 * size, fill);
    canvas.glyphs(layout, centre, size, Align::Centre, ink);
}

pub fn tag_size(layout: &TextLayout, size: f32) -> Vec2 {
    size * vec2(layout.width + 0.9, 0.4 + LINE_EM * layout.lines.len() as f32)
}
