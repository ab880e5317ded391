//! The description of some controls.

use glam::{IVec2, Vec2};
use serde::{Deserialize, Serialize};

use super::theme::Tone;
use crate::scene::canvas::Align;

/// `Action` is what a control does, and `Figure` is a picture that the control's owner draws.
#[derive(Clone, Debug)]
pub struct Control<Action, Figure> {
    pub kind: Kind<Figure>,
    pub text: String,
    pub action: Option<Action>,
    pub width: Width,
    /// Its least height, where an ordinary button's is 1.
    pub lines: f32,
    /// Whether the keyboard comes to it after all else.
    pub is_focused_last: bool,
    pub children: Vec<Control<Action, Figure>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Kind<Figure> {
    Group(Flow),
    /// `scale` multiplies the surface's text size.
    Text {
        scale: f32,
        align: Align,
        tone: Tone,
    },
    Button {
        selected: bool,
    },
    Tab {
        selected: bool,
    },
    Switch {
        on: bool,
    },
    /// `share` is from 0 to 1.
    Slider {
        share: f32,
        value: String,
    },
    /// A title over a mark for each step of something. `current` is the one under way.
    Progress {
        marks: Vec<Mark>,
        current: Option<usize>,
    },
    /// A button that points this way, with y down.
    Arrow(IVec2),
    /// A button that shows a loudspeaker with so many waves, or crossed out with none. Its text is not drawn.
    Loudspeaker {
        waves: u8,
    },
    Swatch {
        colour: u32,
        selected: bool,
    },
    /// With an `aspect`, it keeps that width over height. Its children are handles.
    Figure {
        figure: Figure,
        aspect: Option<f32>,
    },
    /// A ring that is dragged over a figure. `at` is from 0 to 1, from the figure's top left.
    Handle {
        at: Vec2,
        selected: bool,
    },
}

/// How a step went.
#[derive(Clone, Copy, Debug, Hash, PartialEq, Serialize, Deserialize)]
pub enum Mark {
    Open,
    Done,
    Missed,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Flow {
    /// Side by side, and on more lines where the surface is too narrow.
    Row,
    /// Side by side as one piece, with no gaps.
    Joined,
    Column,
    /// One above the other as one piece, with no gaps.
    Stacked,
    /// A column of rows whose cells are all alike, so that a page may put fewer in each.
    Grid,
}

impl Flow {
    pub(super) fn is_vertical(self) -> bool {
        matches!(self, Flow::Column | Flow::Stacked | Flow::Grid)
    }
}

/// Within a row.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Width {
    /// Controls share what is left in proportion to these.
    Weight(f32),
    /// A multiple of a button's height.
    Fixed(f32),
}

impl<A, F> Control<A, F> {
    pub fn new(kind: Kind<F>, text: impl AsRef<str>, action: Option<A>) -> Self {
        Control {
            kind,
            text: text.as_ref().into(),
            action,
            width: Width::Weight(1.0),
            lines: 1.0,
            is_focused_last: false,
            children: Vec::new(),
        }
    }

    pub fn weight(self, weight: f32) -> Self {
        Control { width: Width::Weight(weight), ..self }
    }

    pub fn fixed_width(self, heights: f32) -> Self {
        Control { width: Width::Fixed(heights), ..self }
    }

    pub fn lines(self, lines: f32) -> Self {
        Control { lines, ..self }
    }

    pub fn focused_last(self) -> Self {
        Control { is_focused_last: true, ..self }
    }

    pub fn with_children(self, children: impl IntoIterator<Item = Self>) -> Self {
        Control { children: children.into_iter().collect(), ..self }
    }

    pub fn map_actions<B>(self, convert: &impl Fn(A) -> B) -> Control<B, F> {
        Control {
            kind: self.kind,
            text: self.text,
            action: self.action.map(convert),
            width: self.width,
            lines: self.lines,
            is_focused_last: self.is_focused_last,
            children: self.children.into_iter().map(|child| child.map_actions(convert)).collect(),
        }
    }
}

fn group<A, F>(flow: Flow, children: impl IntoIterator<Item = Control<A, F>>) -> Control<A, F> {
    Control::new(Kind::Group(flow), "", None).with_children(children)
}

pub fn row<A, F>(children: impl IntoIterator<Item = Control<A, F>>) -> Control<A, F> {
    group(Flow::Row, children)
}

pub fn joined<A, F>(children: impl IntoIterator<Item = Control<A, F>>) -> Control<A, F> {
    group(Flow::Joined, children)
}

pub fn column<A, F>(children: impl IntoIterator<Item = Control<A, F>>) -> Control<A, F> {
    group(Flow::Column, children)
}

pub fn stacked<A, F>(children: impl IntoIterator<Item = Control<A, F>>) -> Control<A, F> {
    group(Flow::Stacked, children)
}

pub fn space<A, F>() -> Control<A, F> {
    row([])
}

/// As many rows as it takes, with cells of one width.
pub fn grid<A, F>(columns: usize, cells: impl IntoIterator<Item = Control<A, F>>) -> Control<A, F> {
    let mut cells = cells.into_iter().peekable();
    let mut rows = Vec::new();
    while cells.peek().is_some() {
        rows.push(row((0..columns).map(|_| cells.next().unwrap_or_else(space))));
    }
    group(Flow::Grid, rows)
}

/// A row with one control in its middle, which takes this share of the width.
pub fn centred<A, F>(share: f32, control: Control<A, F>) -> Control<A, F> {
    let side = || space().weight((1.0 - share) / 2.0);
    joined([side(), control.weight(share), side()])
}

pub fn aligned_text<A, F>(text: impl AsRef<str>, align: Align, tone: Tone) -> Control<A, F> {
    Control::new(Kind::Text { scale: 1.0, align, tone }, text, None)
}

pub fn text<A, F>(text: impl AsRef<str>) -> Control<A, F> {
    aligned_text(text, Align::Centre, Tone::Plain)
}

/// Text of less importance.
pub fn note<A, F>(text: impl AsRef<str>) -> Control<A, F> {
    aligned_text(text, Align::Centre, Tone::Quiet)
}

pub fn button<A, F>(text: impl AsRef<str>, action: impl Into<A>) -> Control<A, F> {
    option(text, false, action)
}

/// A button that stands out while it is `selected`.
pub fn option<A, F>(text: impl AsRef<str>, selected: bool, action: impl Into<A>) -> Control<A, F> {
    Control::new(Kind::Button { selected }, text, Some(action.into()))
}

pub fn tab<A, F>(text: impl AsRef<str>, selected: bool, action: impl Into<A>) -> Control<A, F> {
    Control::new(Kind::Tab { selected }, text, Some(action.into()))
}

/// `share` is the knob's place, from 0 to 1, and `value` says what that means.
pub fn slider<A, F>(name: impl AsRef<str>, value: &str, share: f32, action: impl Into<A>) -> Control<A, F> {
    Control::new(Kind::Slider { share, value: value.into() }, name, Some(action.into()))
}

/// A name between two arrows. `step` is given -1 for back, and 1 for on.
pub fn chooser<A, F>(name: impl AsRef<str>, step: impl Fn(i8) -> A) -> Control<A, F> {
    joined([arrow(-1, step(-1)), text(name), arrow(1, step(1))])
}

/// A slider between two buttons, each `width` lines wide. `step` is given -1 for less, and 1 for more.
pub fn stepper<A, F>(slider: Control<A, F>, width: f32, step: impl Fn(i8) -> A) -> Control<A, F> {
    joined([button("−", step(-1)).fixed_width(width), slider, button("+", step(1)).fixed_width(width)])
}

/// Back for -1, and on for 1.
pub fn arrow<A, F>(way: i8, action: A) -> Control<A, F> {
    Control::new(Kind::Arrow(IVec2::X * i32::from(way)), "", Some(action)).fixed_width(1.15)
}

/// Left, up, down and right. `press` is given the way, with y down.
pub fn arrows<A, F>(press: impl Fn(IVec2) -> A) -> Control<A, F> {
    row([IVec2::NEG_X, IVec2::NEG_Y, IVec2::Y, IVec2::X]
        .map(|way| Control::new(Kind::Arrow(way), "", Some(press(way)))))
}

pub fn figure<A, F>(figure: F, aspect: Option<f32>, caption: impl AsRef<str>) -> Control<A, F> {
    Control::new(Kind::Figure { figure, aspect }, caption, None)
}

/// The item that a chooser comes to, `way` steps on from `current` in a list that wraps round.
pub fn next_in<T: PartialEq + Clone>(all: &[T], current: &T, way: i8) -> T {
    let index = all.iter().position(|other| other == current).unwrap_or(0);
    all[(index as isize + isize::from(way)).rem_euclid(all.len() as isize) as usize].clone()
}
