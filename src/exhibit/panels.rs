//! Where the panels hang, and the figures that they can show.

use std::f32::consts::PI;

use glam::{Affine3A, Quat, Vec2, Vec3, vec2, vec3};
use serde::{Deserialize, Serialize};

use super::object::Track;
use super::placement::Placement;
use super::state::Exhibit;
use super::tool_poses::ToolPoses;
use super::tools::Tool;
use crate::formats::hashed::Hashed;
use crate::formats::picture::Picture;
use crate::rig::Side;
use crate::ui::theme::Tone;
use crate::ui::{self, Layouter, Metrics};

pub type Control<Action> = ui::Control<Action, Figure>;
pub type Panel<Action> = ui::Panel<Action, Figure>;

/// The text on both is at least 1.4° high from the visitor's place.
const CONSOLE: Metrics = Metrics { width: 132.0, text_size: 3.5, line_height: 7.8, gap: 1.0, padding: vec2(2.5, 2.0) };
const SIDE: Metrics = Metrics { width: 100.0, text_size: 5.0, line_height: 6.85, gap: 2.3, padding: vec2(3.5, 2.8) };

/// In a headset: the middle of the console's far edge, from the visitor's eyes, and its size against that on walls.
const IN_REACH_M: Vec3 = vec3(0.0, -0.42, -0.5);
const IN_REACH_SCALE: f32 = 0.53;

/// What the exhibit draws on a panel itself.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Figure {
    /// A column of [`Exhibit::plot`], between two values.
    Plot {
        column: usize,
        range: [f32; 2],
        tone: Tone,
    },
    /// What these eyes see.
    Vision,
    HessChart(Side),
    /// The kit's four charts.
    EyePositions,
    NineGazes,
    Pupils,
    Reflex,
    /// A hand takes the tool, and its caption is a button.
    Tray(Tool),
    Photo(Hashed<Picture>),
    /// A button with a picture over its name.
    Illustrated(Hashed<Picture>),
    /// On a screen's shot: where the object is dragged, and the button that makes the shot fill the screen.
    Track(Track),
    Fill {
        is_filled: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Slot {
    /// The lectern in front of the visitor.
    Console,
    /// On the visitor's right, above and below eye level, or in place of both.
    UpperSide,
    LowerSide,
    WholeSide,
}

impl Slot {
    pub fn panel<A>(self, content: Control<A>, exhibit: &Exhibit, layouter: &mut Layouter) -> Panel<A> {
        // Walls cannot show anything that is so near and low.
        let is_in_reach = self == Slot::Console && !exhibit.placement.is_on_walls();
        // There the console is wider, and the side panels make room for it.
        let side_m = if exhibit.placement.is_on_walls() { 1.8 } else { 1.62 };
        // A panel grows from its anchor, which is given as shares of its size and from the visitor's eyes. Side panels
        // grow away from the face, unless walls end there.
        let side = |down: f32| {
            let turn = Quat::from_rotation_y(-0.52);
            let across = if exhibit.placement.is_on_walls() { 1.0 } else { 0.0 };
            let outer_m = vec3(side_m, -0.28 + 0.02 * down, -1.112);
            if exhibit.is_seated() {
                return (SIDE, vec2(0.0, down), vec3(1.17, 0.1 + 0.02 * down, -1.9), Quat::from_rotation_y(-0.62));
            }
            (SIDE, vec2(across, down), outer_m + turn * Vec3::X * (across - 1.0) * SIDE.width / 100.0, turn)
        };
        let (metrics, anchor, anchor_m, turn): (Metrics, Vec2, Vec3, Quat) = match self {
            Slot::Console if is_in_reach => (CONSOLE, vec2(0.5, 0.0), IN_REACH_M, Quat::from_rotation_x(-0.85)),
            Slot::Console => (CONSOLE, vec2(0.5, 0.0), vec3(0.0, -0.64, -1.15), Quat::from_rotation_x(-0.62)),
            Slot::UpperSide => side(1.0),
            Slot::LowerSide => side(0.0),
            Slot::WholeSide => side(0.52),
        };
        let layout = layouter.lay_out(content, metrics);
        let scale = Vec3::splat(0.01 * exhibit.text_scale() * if is_in_reach { IN_REACH_SCALE } else { 1.0 });
        let placement = if is_in_reach { Placement { closeness: 1.0, ..exhibit.placement } } else { exhibit.placement };
        let room_from_panel = placement.room_from_visitor()
            * Affine3A::from_scale_rotation_translation(scale, turn * Quat::from_rotation_x(PI), anchor_m)
            * Affine3A::from_translation((-layout.size * anchor).extend(0.0));
        Panel { room_from_panel, layout }
    }
}

/// The width over the height of a figure that spans a side panel.
pub fn side_aspect(lines: f32) -> f32 {
    (SIDE.width - 2.0 * SIDE.padding.x) / (lines * (SIDE.line_height + SIDE.gap) - SIDE.gap)
}

/// The tools that the panels have trays for, as they lie there.
pub fn trays<A>(panels: &[Panel<A>]) -> ToolPoses {
    let mut trays = ToolPoses::new();
    for panel in panels {
        for widget in &panel.layout.widgets {
            if let ui::Kind::Figure { figure: Figure::Tray(tool), .. } = widget.kind {
                trays.push((tool, panel.room_from_panel * tool.panel_from_tool(widget.rect)));
            }
        }
    }
    trays
}
