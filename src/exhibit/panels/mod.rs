//! The panels, as lists of widgets worked out afresh from the snapshot. Places on a panel are
//! centimetres from its top left corner.

mod action;
mod console;
mod lesson;
mod people;
mod readout;
mod slider;
mod stations;
mod teacher;

pub use action::Action;
pub use lesson::text as lesson_text;
pub use slider::Slider;

use glam::{Affine3A, IVec2, Quat, Vec2, Vec3, vec2};
use serde::{Deserialize, Serialize};

use super::Snapshot;
use super::menus::Menus;
use super::tools::{HAND_SCALE, Tool};
use crate::controls::{Parameter, Station};
use crate::input::Pose;
use crate::site::Site;

/// What the panels show besides the snapshot.
pub struct Context<'a> {
    pub site: &'a Site,
    pub menus: &'a Menus,
    pub people: &'a super::people::People,
    pub kiosk: bool,
    /// Whether the teacher's panel has the console's place.
    pub teaching: bool,
    pub pace: f64,
    pub recording: bool,
    pub replaying: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rect {
    pub corner: Vec2,
    pub size: Vec2,
}

impl Rect {
    pub const fn new(x: f32, y: f32, width: f32, height: f32) -> Rect {
        Rect { corner: vec2(x, y), size: vec2(width, height) }
    }

    /// The point at these shares of its width and height.
    pub fn at(&self, across: f32, down: f32) -> Vec2 {
        self.corner + self.size * vec2(across, down)
    }

    pub fn grown(&self, by: f32) -> Rect {
        Rect { corner: self.corner - by, size: self.size + 2.0 * by }
    }

    /// The part between two shares of its width.
    pub fn columns(&self, from: f32, to: f32) -> Rect {
        Rect { corner: self.at(from, 0.0), size: self.size * vec2(to - from, 1.0) }
    }

    fn contains(&self, place: Vec2) -> bool {
        place.cmpge(self.corner).all() && place.cmple(self.corner + self.size).all()
    }
}

/// The part that a text plays, which decides its colour.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Tone {
    Plain,
    Quiet,
    Vergence,
    Pupil,
    Lens,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Look {
    /// `size` is a multiple of the panel's text size; `align` is 0 for left, 0.5 and 1.
    Text {
        size: f32,
        align: f32,
        tone: Tone,
    },
    Button {
        lit: bool,
    },
    Tab {
        lit: bool,
    },
    Switch {
        on: bool,
    },
    Slider {
        share: f32,
        value: String,
    },
    /// A column of the snapshot's plot, between these values.
    Plot {
        column: usize,
        range: [f32; 2],
        tone: Tone,
    },
    Vision,
    HessChart(crate::rig::Side),
    Tray(Tool),
    /// A button that points this way, with y down.
    Arrow(IVec2),
    Swatch {
        colour: u32,
        lit: bool,
    },
    /// The creator's photograph.
    Photo,
    /// One of its marks.
    Mark {
        lit: bool,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Widget {
    pub rect: Rect,
    pub look: Look,
    pub text: String,
    pub action: Option<Action>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Panel {
    /// From centimetres, with y down and z into the panel.
    pub room_from_panel: Affine3A,
    pub size: Vec2,
    /// At least 1.4° from the visitor's place.
    pub text_cm: f32,
    pub widgets: Vec<Widget>,
}

/// The part of a slider's width that its knob does not travel, at each end.
pub const SLIDER_INSET_CM: f32 = 2.0;

/// The console is always the first.
pub fn panels(snapshot: &Snapshot, context: &Context) -> Vec<Panel> {
    let mut panels = vec![console::console(snapshot, context)];
    match snapshot.settings.viewing.station {
        Station::Welcome => {}
        Station::Avatar => panels.push(people::photograph(snapshot, context)),
        Station::Pub => panels.push(readout::readout(snapshot, false)),
        _ => panels.extend([readout::readout(snapshot, context.menus.course.is_none()), readout::view(snapshot)]),
    }
    panels
}

impl Panel {
    /// The point at `anchor`, as shares of its width and height, is `anchor_m` from the visitor's eyes.
    fn new(snapshot: &Snapshot, anchor_m: Vec3, anchor: Vec2, turn: Quat, size: Vec2, text_cm: f32) -> Panel {
        let scale = Vec3::splat(0.01 * snapshot.text_scale());
        let placed = Affine3A::from_scale_rotation_translation(
            scale,
            turn * Quat::from_rotation_x(std::f32::consts::PI),
            anchor_m,
        );
        let room_from_panel =
            snapshot.placement.room_from_eyes() * placed * Affine3A::from_translation((-size * anchor).extend(0.0));
        Panel { room_from_panel, size, text_cm, widgets: Vec::with_capacity(48) }
    }

    fn add(&mut self, rect: Rect, look: Look, text: impl Into<String>, action: impl Into<Option<Action>>) {
        self.widgets.push(Widget { rect, look, text: text.into(), action: action.into() });
    }

    fn text(&mut self, rect: Rect, text: impl Into<String>, align: f32, tone: Tone) {
        self.add(rect, Look::Text { size: 1.0, align, tone }, text, None);
    }

    fn button(&mut self, rect: Rect, text: impl Into<String>, lit: bool, action: Action) {
        self.add(rect, Look::Button { lit }, text, action);
    }

    fn switch(&mut self, rect: Rect, text: Option<&str>, key: &str, snapshot: &Snapshot) {
        let parameter = Parameter::named(key);
        let on = parameter.get(&snapshot.settings, &snapshot.state) > 0.5;
        self.add(
            rect,
            Look::Switch { on },
            text.unwrap_or(parameter.label(&snapshot.words)),
            Action::Toggle(parameter),
        );
    }

    fn slider(&mut self, rect: Rect, slider: Slider, snapshot: &Snapshot) {
        let (label, value) = slider.words(snapshot);
        self.add(rect, Look::Slider { share: slider.share(snapshot) as f32, value }, label, Action::Slide(slider));
    }

    /// A name between two arrows, which step back and on.
    fn chooser(&mut self, rect: Rect, text: &str, [back, on]: [Action; 2]) {
        let end = 1.15 * rect.size.y / rect.size.x;
        self.add(rect.columns(0.0, end), Look::Arrow(IVec2::NEG_X), "", back);
        self.text(rect.columns(end, 1.0 - end), text, 0.5, Tone::Plain);
        self.add(rect.columns(1.0 - end, 1.0), Look::Arrow(IVec2::X), "", on);
    }

    /// Where a ray from in front meets the panel's plane: in the room, and on the panel.
    pub fn meet(&self, aim: Pose) -> Option<(Vec3, Vec2)> {
        let panel_from_room = self.room_from_panel.inverse();
        let (from, along) =
            (panel_from_room.transform_point3(aim.position), panel_from_room.transform_vector3(aim.forward()));
        let travel_m = -from.z / along.z;
        (from.z < 0.0 && along.z > 0.0)
            .then(|| (aim.position + aim.forward() * travel_m, (from + along * travel_m).truncate()))
    }

    pub fn covers(&self, place: Vec2) -> bool {
        Rect { corner: Vec2::ZERO, size: self.size }.contains(place)
    }

    pub fn action_at(&self, place: Vec2) -> Option<Action> {
        self.widgets.iter().filter(|widget| widget.rect.grown(0.4).contains(place)).find_map(|widget| widget.action)
    }

    pub fn actions(&self) -> impl Iterator<Item = Action> {
        self.widgets.iter().filter_map(|widget| widget.action)
    }

    /// Where a ray drags a slider or a mark to: in the room, and as shares of its track or its photograph.
    pub fn dragged(&self, action: Action, aim: Pose) -> Option<(Vec3, Vec2)> {
        let (point, place) = self.meet(aim)?;
        let track = match action {
            Action::Mark(_) => self.widgets.iter().find(|widget| widget.look == Look::Photo)?.rect,
            _ => self.widgets.iter().find(|widget| widget.action == Some(action))?.rect.grown(-SLIDER_INSET_CM),
        };
        Some((point, (place - track.corner) / track.size))
    }

    /// The tools that belong on its trays.
    pub fn tools(&self) -> impl Iterator<Item = (Tool, Affine3A)> {
        self.widgets.iter().filter_map(|widget| {
            let Look::Tray(tool) = widget.look else { return None };
            let (turn, scale, lift_cm) = match tool {
                Tool::Glasses(_) => (Quat::IDENTITY, 1.0, 2.0),
                Tool::Torch => (Quat::from_rotation_y(1.57), 1.0, 2.0),
                Tool::Occluder => (Quat::from_rotation_z(1.57), 0.75, 1.0),
            };
            let middle =
                (widget.rect.at(0.5, 0.36) - Vec2::X * if tool == Tool::Occluder { 5.0 } else { 0.0 }).extend(-lift_cm);
            let lying = Affine3A::from_scale_rotation_translation(
                Vec3::splat(100.0 * HAND_SCALE * scale),
                Quat::from_rotation_x(std::f32::consts::PI) * turn,
                middle,
            );
            Some((tool, self.room_from_panel * lying * Affine3A::from_translation(-tool.handle_m())))
        })
    }
}
