//! Small plain data that determines the picture.

use glam::{Affine3A, Vec3};
use serde::{Deserialize, Serialize};

use super::layout::Placement;
use super::panels::{Action, Panel};
use super::quiz::Quiz;
use super::tools::Tool;
use crate::anatomy::eye::interior::{Interior, SEGMENTS, lens_profile};
use crate::anatomy::eye::part::Part;
use crate::controls::{Parameter, Settings};
use crate::input::{Hand, Pose};
use crate::language::Language;
#[cfg(feature = "cluster")]
use crate::parcel::Hash;
use crate::parcel::{Parcel, Picture};
use crate::rig::optics::Optics;
use crate::rig::{Condition, STEP_S, Side, State};
use crate::tavern::Tableau;
use crate::tavern::avatar::Avatar;

pub const EXAGGERATION: f64 = 3.0;
pub const PLOT_SAMPLES: usize = 160;
pub const PLOT_STEP_S: f64 = 0.05;

/// Something that a hand can take hold of.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Thing {
    Object,
    Tool(Tool),
    CutHandle,
    LargeEye,
    Head,
}

/// What a hand is on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Target {
    Thing(Thing),
    /// A panel, by its place in the list, and any control under the pointer.
    Panel(usize, Option<Action>),
    /// In the pub.
    Person(crate::tavern::Id),
    Floor,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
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

impl Pointer {
    /// One that is on nothing.
    pub fn idle(hand: Hand) -> Pointer {
        const RAY_M: f32 = 0.35;
        let end = hand.aim.position + hand.aim.forward() * RAY_M;
        Pointer { hand, target: None, holding: false, end, room_from_tool: Affine3A::IDENTITY, part: None }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Keypad {
    /// From 0 to 3.
    pub mode: usize,
    /// A value that is being typed, and the text so far.
    pub entry: Option<(&'static Parameter, String)>,
    /// The control that the keyboard is on, counted through all panels.
    pub focus: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    pub settings: Settings,
    pub state: State,
    pub placement: Placement,
    /// The visitor's head, or a screen's camera.
    pub viewer: Pose,
    pub pointers: [Option<Pointer>; 2],
    /// Vergence, pupil and accommodation, oldest first.
    pub plot: Vec<[f32; 3]>,
    /// How long the ghost hand has been showing the grab.
    pub ghost_s: Option<f32>,
    /// The one that the clinic's sliders set.
    pub condition: Condition,
    pub quiz: Option<Quiz>,
    pub keypad: Keypad,
    pub panels: Vec<Panel>,
    pub words: Parcel<Language>,
    pub large_text: bool,
    pub title: String,
    pub logo: Option<Parcel<Picture>>,
    /// Hangs over the head.
    pub banner: String,
    /// Stays in view wherever the visitor looks.
    pub alert: String,
    /// A lesson's step, and whether it is done.
    pub lesson: Option<(usize, bool)>,
    /// In the creator.
    pub draft: Option<Avatar>,
    /// In the pub.
    pub tableau: Option<Tableau>,
    /// Shown in the exhibit's place.
    pub pattern: Option<Pattern>,
}

/// For lining up a projection room.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, clap::ValueEnum)]
pub enum Pattern {
    /// Lines every 25 cm of the room, which must run on across seams
    Grid,
    /// A mark for each eye
    Eyes,
    /// Steps of grey, for gamma, blends and black levels
    Ramp,
}

impl Snapshot {
    pub fn new(settings: Settings, state: State, site: &crate::site::Site) -> Snapshot {
        let placement = Placement::default();
        Snapshot {
            viewer: placement.camera(settings.viewing.camera).0,
            plot: vec![plotted(&state); PLOT_SAMPLES],
            settings,
            state,
            placement,
            pointers: [None; 2],
            ghost_s: None,
            condition: Condition::SixthNervePalsy,
            quiz: None,
            keypad: Keypad { mode: 0, entry: None, focus: None },
            panels: Vec::new(),
            words: site.languages[0].clone(),
            large_text: site.large_text,
            title: site.title.clone(),
            logo: site.logo.clone(),
            banner: String::new(),
            alert: String::new(),
            lesson: None,
            draft: None,
            tableau: None,
            pattern: None,
        }
    }

    /// What text's usual size is multiplied by.
    pub fn text_scale(&self) -> f32 {
        if self.large_text { 1.25 } else { 1.0 }
    }

    /// The large things that it names.
    #[cfg(feature = "cluster")]
    pub fn parcels(&self) -> impl Iterator<Item = (Hash, &[u8])> {
        self.pictures().map(Parcel::packed).chain([self.words.packed()])
    }

    #[cfg(feature = "cluster")]
    fn pictures(&self) -> impl Iterator<Item = &Parcel<Picture>> {
        let avatars = self
            .draft
            .iter()
            .chain(self.tableau.iter().flat_map(|tableau| &tableau.figures).map(|figure| &figure.avatar));
        avatars.filter_map(|avatar| Some(&avatar.photo.as_ref()?.picture)).chain(&self.logo)
    }

    /// Gives those names their contents again after a journey, from the last snapshot or from new parcels.
    #[cfg(feature = "cluster")]
    pub fn unpack(
        &mut self,
        last: Option<&Snapshot>,
        new: &std::collections::HashMap<Hash, Vec<u8>>,
    ) -> anyhow::Result<()> {
        self.words.unpack(last.map(|last| &last.words), new)?;
        let figures = self.tableau.iter_mut().flat_map(|tableau| &mut tableau.figures);
        let avatars = self.draft.iter_mut().chain(figures.map(|figure| &mut figure.avatar));
        avatars
            .filter_map(|avatar| Some(&mut avatar.photo.as_mut()?.picture))
            .chain(&mut self.logo)
            .try_for_each(|picture| picture.unpack(last.into_iter().flat_map(Snapshot::pictures), new))
    }

    /// Takes in some eyes' state after a step. The clock is the exhibit's own, whoever's eyes they are.
    pub fn record(&mut self, state: &State) {
        let steps = (self.state.time_s / STEP_S).round() + 1.0;
        if steps % (PLOT_STEP_S / STEP_S).round() == 0.0 {
            self.plot.rotate_left(1);
        }
        (self.plot[PLOT_SAMPLES - 1], self.state) = (plotted(state), State { time_s: steps * STEP_S, ..*state });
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
        let shape_d = gain * eye.accommodation_d;
        let optics = Optics::live(&self.settings.subject, Side::Right, eye.accommodation_d, shape_d, eye.pupil_mm);
        Interior {
            optics,
            lens: lens_profile(&optics, shape_d as f32),
            segments: SEGMENTS,
            shape_d: shape_d as f32,
            // An old lens does not narrow, and the ring must not be drawn through it.
            effort_d: (gain * eye.ciliary_effort_d).min(gain * eye.accommodation_d + 18.0) as f32,
            slack: crate::lids::ramp(0.5, 7.0, eye.ciliary_effort_d as f32),
        }
    }
}

fn plotted(state: &State) -> [f32; 3] {
    [state.vergence_deg, state.eyes.right.pupil_mm, state.eyes.right.accommodation_d].map(|value| value as f32)
}
