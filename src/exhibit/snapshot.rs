//! Small plain data that determines the picture.

use glam::{Affine3A, Vec3};

use super::layout::Placement;
use super::panels::Action;
use super::quiz::Quiz;
use super::tools::Tool;
use crate::anatomy::eye::interior::Interior;
use crate::anatomy::eye::part::Part;
use crate::controls::{Parameter, Settings};
use crate::input::{Hand, Pose};
use crate::rig::optics::Optics;
use crate::rig::{Condition, Side, State};

pub const EXAGGERATION: f64 = 3.0;
pub const PLOT_SAMPLES: usize = 160;
pub const PLOT_STEP_S: f64 = 0.05;

/// Something that a hand can take hold of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Thing {
    Object,
    Tool(Tool),
    CutHandle,
    LargeEye,
    Head,
}

/// What a hand is on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Target {
    Thing(Thing),
    /// A panel, by its place in the list, and any control under the pointer.
    Panel(usize, Option<Action>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pointer {
    pub hand: Hand,
    pub target: Option<Target>,
    pub holding: bool,
    /// Where its ray or its tether ends.
    pub end: Vec3,
    /// The pose of a tool that it holds.
    pub room_from_tool: Affine3A,
    /// A part of the large eye, and the point on it in the eye's own frame.
    pub part: Option<(Part, Vec3)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Keypad {
    /// From 0 to 3.
    pub mode: usize,
    /// A speed that is being typed, and the text so far.
    pub entry: Option<(&'static Parameter, String)>,
    /// The control that the keyboard is on, counted through all panels.
    pub focus: Option<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Snapshot {
    pub settings: Settings,
    pub state: State,
    pub placement: Placement,
    /// The visitor's head, or a screen's camera.
    pub viewer: Pose,
    pub pointers: [Option<Pointer>; 2],
    /// Vergence, pupil and accommodation, oldest first.
    pub plot: [[f32; 3]; PLOT_SAMPLES],
    /// How long the ghost hand has been showing the grab.
    pub ghost_s: Option<f32>,
    /// The one that the clinic's sliders set.
    pub condition: Condition,
    pub quiz: Option<Quiz>,
    pub keypad: Keypad,
}

impl Snapshot {
    pub fn new(settings: Settings, state: State) -> Snapshot {
        let placement = Placement::default();
        Snapshot {
            viewer: placement.camera(settings.viewing.camera).0,
            plot: [plotted(&state); PLOT_SAMPLES],
            settings,
            state,
            placement,
            pointers: [None; 2],
            ghost_s: None,
            condition: Condition::SixthNervePalsy,
            quiz: None,
            keypad: Keypad { mode: 0, entry: None, focus: None },
        }
    }

    /// Takes in the rig's state after a step.
    pub fn record(&mut self, state: &State) {
        if (state.time_s / PLOT_STEP_S + 1e-6) as u64 != (self.state.time_s / PLOT_STEP_S + 1e-6) as u64 {
            self.plot.rotate_left(1);
        }
        (self.plot[PLOT_SAMPLES - 1], self.state) = (plotted(state), *state);
    }

    pub fn holder_of(&self, thing: Thing) -> Option<&Pointer> {
        self.pointers.iter().flatten().find(|pointer| pointer.holding && pointer.target == Some(Target::Thing(thing)))
    }

    /// Whether a hand holds it or could take it.
    pub fn is_lit(&self, thing: Thing) -> bool {
        self.pointers.iter().flatten().any(|pointer| pointer.target == Some(Target::Thing(thing)))
    }

    /// The right eye, as the large eye shows it.
    pub fn interior(&self) -> Interior {
        let (eye, gain) = (&self.state.eyes.right, if self.settings.viewing.exaggerate { EXAGGERATION } else { 1.0 });
        Interior {
            optics: Optics::live(
                &self.settings.subject,
                Side::Right,
                eye.accommodation_d,
                gain * eye.accommodation_d,
                eye.pupil_mm,
            ),
            shape_d: (gain * eye.accommodation_d) as f32,
            // An old lens does not narrow, and the ring must not be drawn through it.
            effort_d: (gain * eye.ciliary_effort_d).min(gain * eye.accommodation_d + 18.0) as f32,
            slack: crate::lids::ramp(0.5, 7.0, eye.ciliary_effort_d as f32),
        }
    }
}

fn plotted(state: &State) -> [f32; 3] {
    [state.vergence_deg, state.eyes.right.pupil_mm, state.eyes.right.accommodation_d].map(|value| value as f32)
}
