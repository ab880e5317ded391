//! Gives controls their places, by flexbox. Lengths are centimetres of a panel; a flat overlay scales them.

use std::collections::VecDeque;
use std::hash::{Hash, Hasher};
use std::mem::discriminant;

use glam::{Vec2, vec2};
use serde::{Deserialize, Serialize};
use taffy::prelude::{AvailableSpace, FlexDirection, FlexWrap, NodeId, Size, Style, TaffyTree, auto, length};

use super::{Control, Flow, Kind, Width};
use crate::scene::Rect;

/// The part of a slider's width that its knob does not travel, at each end.
pub(super) const SLIDER_INSET: f32 = 2.0;
const HANDLE_RADIUS: f32 = 4.1;
const CACHED_LAYOUTS: usize = 8;

/// What a surface decides.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Metrics {
    pub width: f32,
    pub text_size: f32,
    /// An ordinary button's.
    pub line_height: f32,
    pub gap: f32,
    pub padding: Vec2,
}

/// A control in its place.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Widget<Action, Figure> {
    pub kind: Kind<Figure>,
    pub text: String,
    pub action: Option<Action>,
    pub rect: Rect,
    /// What it is dragged along or over, if it is dragged.
    pub track: Option<Rect>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Layout<Action, Figure> {
    pub size: Vec2,
    pub text_size: f32,
    /// In the order that the keyboard comes to them.
    pub widgets: Vec<Widget<Action, Figure>>,
}

/// All that layout needs to know of a control. A tree of them is listed parents first.
#[derive(Clone, Copy, PartialEq)]
struct Node {
    flow: Option<Flow>,
    width: Width,
    lines: f32,
    children: usize,
}

struct Solution {
    metrics: Metrics,
    nodes: Vec<Node>,
    rects: Vec<Rect>,
}

/// Readings change often but places seldom do, so it remembers its last few solutions.
#[derive(Default)]
pub struct Layouter {
    solutions: VecDeque<Solution>,
}

impl Layouter {
    /// The surface is as high as the controls need.
    pub fn lay_out<A, F>(&mut self, root: Control<A, F>, metrics: Metrics) -> Layout<A, F> {
        let mut nodes = Vec::new();
        list_nodes(&root, &mut nodes);
        let known = self.solutions.iter().position(|solved| solved.metrics == metrics && solved.nodes == nodes);
        let solution = match known.and_then(|index| self.solutions.remove(index)) {
            Some(solution) => solution,
            None => Solution { rects: solve(&nodes, metrics), metrics, nodes },
        };

        let mut widgets = Vec::with_capacity(solution.rects.len());
        add_widgets(root, &mut solution.rects.iter().copied(), &mut widgets);
        let size = solution.rects[0].size + 2.0 * metrics.padding;
        self.solutions.push_front(solution);
        self.solutions.truncate(CACHED_LAYOUTS);
        Layout { size, text_size: metrics.text_size, widgets }
    }
}

impl<A, F> Widget<A, F> {
    /// Hashes all that [`paint::widget`](super::paint::widget) reads.
    pub fn hash_appearance(&self, state: &mut impl Hasher) {
        (self.rect, &self.text, discriminant(&self.kind)).hash(state);
        match self.kind {
            Kind::Text { scale, align, tone } => (scale.to_bits(), align as u8, tone as u8).hash(state),
            Kind::Button { selected } | Kind::Tab { selected } | Kind::Handle { selected, .. } => selected.hash(state),
            Kind::Switch { on } => on.hash(state),
            Kind::Slider { share, ref value } => (share.to_bits(), value).hash(state),
            Kind::Progress { ref marks, current } => (marks, current).hash(state),
            Kind::Arrow(way) => way.hash(state),
            Kind::Loudspeaker { waves } => waves.hash(state),
            Kind::Swatch { colour, selected } => (colour, selected).hash(state),
            Kind::Group(_) | Kind::Figure { .. } => {}
        }
    }
}

impl<A: Copy, F> Layout<A, F> {
    /// The index of the control that can be pressed at a place. Each reaches a little into the gaps round it.
    pub fn control_at(&self, place: Vec2) -> Option<usize> {
        self.widgets.iter().position(|widget| widget.action.is_some() && widget.rect.grown(0.4).contains(place))
    }

    pub fn actions(&self) -> impl Iterator<Item = A> {
        self.widgets.iter().filter_map(|widget| widget.action)
    }
}

fn list_nodes<A, F>(control: &Control<A, F>, nodes: &mut Vec<Node>) {
    let (flow, children) = match control.kind {
        Kind::Group(flow) => (Some(flow), &control.children[..]),
        _ => (None, &[][..]),
    };
    nodes.push(Node { flow, width: control.width, lines: control.lines, children: children.len() });
    for child in children {
        list_nodes(child, nodes);
    }
}

/// A rectangle for each node.
fn solve(nodes: &[Node], metrics: Metrics) -> Vec<Rect> {
    const SOUND: &str = "the nodes are this tree's own";
    let mut tree = TaffyTree::<()>::with_capacity(nodes.len());
    tree.disable_rounding();
    let mut ids: Vec<(NodeId, Option<usize>)> = Vec::with_capacity(nodes.len());
    // Each ancestor of the next node, once for each child that it still lacks.
    let mut open_parents: Vec<usize> = Vec::new();
    for (index, node) in nodes.iter().enumerate() {
        let parent = open_parents.pop();
        let id = tree.new_leaf(style(node, parent.and_then(|parent| nodes[parent].flow), metrics)).expect(SOUND);
        if let Some(parent) = parent {
            tree.add_child(ids[parent].0, id).expect(SOUND);
        }
        ids.push((id, parent));
        open_parents.extend(std::iter::repeat_n(index, node.children));
    }
    let unbounded = Size { width: AvailableSpace::MaxContent, height: AvailableSpace::MaxContent };
    tree.compute_layout(ids[0].0, unbounded).expect(SOUND);

    let mut rects: Vec<Rect> = Vec::with_capacity(nodes.len());
    for (id, parent) in ids {
        let taffy::Layout { location, size, .. } = tree.layout(id).expect(SOUND);
        let origin = parent.map_or(metrics.padding, |parent| rects[parent].corner);
        rects.push(Rect { corner: origin + vec2(location.x, location.y), size: vec2(size.width, size.height) });
    }
    rects
}

/// `html` gives a page the same rules.
fn style(node: &Node, parent: Option<Flow>, metrics: Metrics) -> Style {
    let gap = if matches!(node.flow, Some(Flow::Joined | Flow::Stacked)) { 0.0 } else { metrics.gap };
    let height = node.lines * (metrics.line_height + metrics.gap) - metrics.gap;
    let mut style = Style {
        flex_direction: if node.flow.is_some_and(Flow::is_vertical) {
            FlexDirection::Column
        } else {
            FlexDirection::Row
        },
        flex_wrap: if node.flow == Some(Flow::Row) { FlexWrap::Wrap } else { FlexWrap::NoWrap },
        gap: length(gap),
        min_size: Size { width: auto(), height: length(height) },
        ..Style::default()
    };
    match (parent, node.width) {
        (None, _) => style.size.width = length(metrics.width - 2.0 * metrics.padding.x),
        (Some(Flow::Column | Flow::Stacked | Flow::Grid), _) => {}
        (Some(_), Width::Fixed(heights)) => {
            style.size.width = length(heights * metrics.line_height);
            style.flex_shrink = 0.0;
        }
        (Some(_), Width::Weight(weight)) => {
            style.flex_basis = length(0.0f32);
            style.flex_grow = weight;
        }
    }
    style
}

fn add_widgets<A, F>(control: Control<A, F>, rects: &mut impl Iterator<Item = Rect>, widgets: &mut Vec<Widget<A, F>>) {
    let Control { kind, text, action, children, .. } = control;
    let cell = rects.next().expect("each control has a rectangle");
    if let Kind::Group(_) = kind {
        let mut last = Vec::new();
        for child in children {
            let list = if child.is_focused_last { &mut last } else { &mut *widgets };
            add_widgets(child, rects, list);
        }
        return widgets.append(&mut last);
    }
    let rect = match kind {
        Kind::Figure { aspect: Some(aspect), .. } => fitted(cell, aspect),
        _ => cell,
    };
    let track = matches!(kind, Kind::Slider { .. }).then(|| rect.grown(-SLIDER_INSET));
    widgets.push(Widget { kind, text, action, rect, track });
    for Control { kind, text, action, .. } in children {
        if let Kind::Handle { at, .. } = kind {
            let ring = Rect::around(rect.at(at.x, at.y), Vec2::splat(HANDLE_RADIUS));
            widgets.push(Widget { kind, text, action, rect: ring, track: Some(rect) });
        }
    }
}

/// The largest rectangle of this aspect, in the middle of a cell.
fn fitted(cell: Rect, aspect: f32) -> Rect {
    let height = cell.size.y.min(cell.size.x / aspect);
    Rect::around(cell.centre(), vec2(aspect, 1.0) * height / 2.0)
}
