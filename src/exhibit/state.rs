//! The exhibit's state, and where that puts its pieces in the room.

use std::sync::Arc;

use glam::{Affine3A, DVec3, Vec3, dvec3, vec3};
use serde::{Deserialize, Serialize};
use smallvec::{SmallVec, smallvec};

use super::arrangement::{Arrangement, LargeEye, Room};
use super::kit::KitPanel;
use super::placement::{Placement, Viewpoint};
use super::pointer::{Pointer, Target, Thing};
use super::screen::Screen;
use super::tool_poses::ToolPoses;
use crate::formats::avatar::Avatar;
use crate::formats::hashed::Hashed;
use crate::formats::language::{Language, Phrase};
use crate::formats::site::Site;
use crate::input::Pose;
use crate::rig::{Condition, Pair, STEP_S, Side, State, Stimulus};
use crate::settings::{FaceId, IrisColour, Parameter, Settings};
use crate::speech::Mouth;

/// Where the object starts: within an arm's length of the visitor, and a little under their line to the face.
pub const HOME_M: DVec3 = dvec3(0.0, -0.024, 0.2);
/// Dim enough to leave the pupil room to narrow.
const GALLERY_CD_M2: f64 = 3.0;
pub const PLOT_SAMPLES: usize = 160;
pub const PLOT_STEP_S: f64 = 0.05;
/// Short enough to show a beat of nystagmus.
pub const POSITION_STEP_S: f64 = 0.025;
/// In the head frame.
const NECK_M: Vec3 = vec3(0.0, -0.11, -0.085);
/// A head that is turned further than this faces away from the object.
const FACING_COSINE: f32 = 0.8;
/// A dome has few pixels to the degree, and a movement on it fills the whole view.
const SEATED_TEXT: f32 = 1.6;
const SEATED_PACE: f32 = 0.5;

/// Plain data that every station can read and change.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Exhibit {
    pub settings: Settings,
    pub state: State,
    /// While the face speaks.
    pub mouth: Option<Mouth>,
    /// Vergence, pupil and accommodation over the last few seconds, oldest first.
    pub plot: SmallVec<[[f32; 3]; PLOT_SAMPLES]>,
    /// Each eye's yaw and pitch over the last few seconds, oldest first, in hundredths of a degree.
    pub positions: SmallVec<[Pair<[i16; 2]>; PLOT_SAMPLES]>,
    pub arrangement: Arrangement,
    pub placement: Placement,
    /// The visitor's head, or where an unseen one is taken to be.
    pub viewer: Pose,
    /// Where the visit is seen on a flat screen.
    pub screen: Option<Screen>,
    /// Whether a screen has only the shots, since a web page has the controls.
    pub is_on_page: bool,
    pub pointers: [Option<Pointer>; 2],
    /// Where the object is flying to, in the head frame.
    pub object_goal_m: Option<DVec3>,
    /// While that is the same as this, it flutters there at its leisure.
    pub flutter_goal_m: Option<DVec3>,
    /// From 0, where the large eye is still the face's own, to 1.
    pub large_eye_growth: f32,
    /// A station may turn and enlarge the head for show. Tools go with it, and the object stays.
    pub head_from_face: Option<Affine3A>,
    /// From 0, where a change of place has just blacked the room out, to 1.
    pub fade_in: f32,
    /// A station or a lesson sets it to have the visitor praised in this frame.
    pub has_succeeded: bool,
    /// Which of the three are named and marked as they change. A lesson may leave some out.
    pub named_responses: [bool; 3],
    /// While a patient is being examined, nothing is drawn that would give the answer away.
    pub hides_findings: bool,
    /// A lesson may draw a finger in the object's place, to show what to try at home.
    pub object_is_finger: bool,
    /// The tools that the panels have trays for, as they lie there.
    pub trays: ToolPoses,
    /// The one whose degree the sliders set.
    pub condition: Condition,
    pub kit_panel: KitPanel,
    pub keypad: Keypad,
    pub language: Hashed<Language>,
    pub large_text: bool,
    /// Whether the visitor has asked for the plots, the figures and each station's full controls.
    pub shows_details: bool,
    /// Whether shots and the large eye cut to their places, and the butterfly's wings keep still.
    pub reduced_motion: bool,
    /// The names of the site's own heads, and the face that it shows until another is chosen.
    pub own_heads: Arc<[String]>,
    pub usual_face: Option<FaceId>,
    /// Drawn in place of the subject's face, in a still.
    #[serde(skip)]
    pub avatar: Option<Avatar>,
    /// The outcome of the last thing that was saved, opened or sent.
    pub status: Phrase,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Keypad {
    /// From 0 to 3.
    pub mode: usize,
    /// A value that is being typed, and the text so far.
    pub entry: Option<(&'static Parameter, String)>,
}

impl Keypad {
    pub fn set_mode(&mut self, mode: usize) {
        *self = Keypad { mode: mode % crate::settings::parameter::MODES.len(), entry: None };
    }
}

pub fn opening_settings() -> Settings {
    let mut settings = Settings { object_m: HOME_M, ..Settings::default() };
    settings.asked.luminance_cd_m2 = GALLERY_CD_M2;
    settings
}

impl Exhibit {
    pub fn new(settings: Settings, state: State, site: &Site) -> Exhibit {
        let placement = Placement::default();
        Exhibit {
            settings,
            state,
            mouth: None,
            plot: smallvec![plotted(&state); PLOT_SAMPLES],
            positions: smallvec![positions(&state); PLOT_SAMPLES],
            arrangement: Arrangement::USUAL,
            placement,
            viewer: placement.camera(settings.viewing.camera),
            screen: None,
            is_on_page: false,
            pointers: [None; 2],
            object_goal_m: None,
            flutter_goal_m: None,
            large_eye_growth: 1.0,
            head_from_face: None,
            fade_in: 1.0,
            has_succeeded: false,
            named_responses: [true; 3],
            hides_findings: false,
            object_is_finger: false,
            trays: ToolPoses::new(),
            condition: Condition::SixthNervePalsy,
            kit_panel: KitPanel::default(),
            keypad: Keypad::default(),
            language: site.languages[0].clone(),
            large_text: site.large_text,
            shows_details: false,
            reduced_motion: site.reduced_motion,
            own_heads: site.heads.iter().map(|head| head.name.clone()).collect(),
            usual_face: site.face,
            avatar: None,
            status: Phrase::new(),
        }
    }

    pub fn arrange(&mut self, arrangement: Arrangement) {
        self.placement.room = arrangement.room;
        self.arrangement = arrangement;
        self.head_from_face = None;
        self.placement.closeness = arrangement.closeness;
    }

    /// The object stays where it is in the room.
    pub fn turn_head_about_neck(&mut self, change: impl FnOnce(&mut Stimulus)) {
        self.settings.object_m -= NECK_M.as_dvec3();
        self.settings.turn_head(change);
        self.settings.object_m += NECK_M.as_dvec3();
    }

    /// Puts the kit away, washes out any drops, frees the gaze, and sets the head straight.
    pub fn clear_face(&mut self) {
        self.kit_panel = KitPanel::default();
        let settings = &mut self.settings;
        settings.put_kit_away();
        settings.subject.drops = Pair::default();
        settings.holds_gaze = false;
        settings.turn_head(|head| {
            head.head_yaw_deg = 0.0;
            head.head_pitch_deg = 0.0;
            head.head_tilt_deg = 0.0;
        });
    }

    /// Takes in some eyes' state after a step. The clock is the exhibit's own, whoever's eyes they are.
    pub fn record(&mut self, state: &State) {
        let steps = (self.state.time_s / STEP_S).round() + 1.0;
        if steps % (PLOT_STEP_S / STEP_S).round() == 0.0 {
            self.plot.rotate_left(1);
        }
        self.plot[PLOT_SAMPLES - 1] = plotted(state);
        if steps % (POSITION_STEP_S / STEP_S).round() == 0.0 {
            self.positions.rotate_left(1);
            self.positions[PLOT_SAMPLES - 1] = positions(state);
        }
        self.state = State { time_s: steps * STEP_S, ..*state };
    }

    /// For other eyes, whose difference from the last would be read as a change.
    pub fn restart_plots(&mut self) {
        self.plot.fill(plotted(&self.state));
        self.positions.fill(positions(&self.state));
    }

    /// What text's usual size is multiplied by.
    pub fn text_scale(&self) -> f32 {
        match self.large_text {
            _ if self.is_audiences_view() => SEATED_TEXT,
            true => 1.25,
            false => 1.0,
        }
    }

    /// Whether it is shown to an audience. Any screen is then their presenter's.
    pub fn is_seated(&self) -> bool {
        self.placement.seating.is_some()
    }

    /// Whether it is what they see, and not their presenter's screen.
    pub fn is_audiences_view(&self) -> bool {
        self.is_seated() && self.screen.is_none()
    }

    /// Whether a station should arrange itself for a room, and not for a screen's shots.
    pub fn is_staged_in_room(&self) -> bool {
        self.screen.is_none() || self.is_seated()
    }

    /// What the speed of any large movement is multiplied by.
    pub fn motion_pace(&self) -> f32 {
        if self.is_seated() { SEATED_PACE } else { 1.0 }
    }

    pub fn face(&self) -> FaceId {
        self.settings.face(self.usual_face)
    }

    pub fn iris(&self) -> IrisColour {
        let of_avatar = self.avatar.as_ref().map(|avatar| avatar.iris);
        of_avatar.or(self.settings.viewing.iris).unwrap_or(self.face().traits().iris)
    }

    /// See [`Viewing::laugh_note`](crate::settings::Viewing::laugh_note).
    pub fn laugh_note(&self) -> f32 {
        if self.reduced_motion { 0.0 } else { self.settings.viewing.laugh_note(self.state.time_s) }
    }

    /// In a room. An inset has no names, so it waits for the details.
    pub fn shows_large_eye(&self) -> bool {
        self.arrangement.has_large_eye() && (self.arrangement.large_eye != LargeEye::Inset || self.shows_details)
    }

    pub fn shows_object(&self) -> bool {
        self.settings.object_shown && self.arrangement.head_and_object
    }

    /// It is left out of a room while the head is shown turned away from it.
    pub fn object_can_be_taken(&self) -> bool {
        let is_turned_away = |head_from_face: Affine3A| head_from_face.x_axis.normalize().x < FACING_COSINE;
        self.shows_object() && !self.head_from_face.is_some_and(is_turned_away)
    }

    pub fn is_anything_held(&self) -> bool {
        self.pointers.iter().flatten().any(|pointer| pointer.holding)
    }

    /// A site's own object counts as the butterfly. The examiner's finger, which can take its place, does not.
    pub fn shows_butterfly(&self) -> bool {
        self.settings.object_shown && !self.object_is_finger
    }

    /// Whether an eye has the chosen condition at all.
    pub fn has_condition(&self, side: Side) -> bool {
        self.settings.subject.conditions[side].degree(self.condition) > 0.0
    }

    pub fn is_held(&self, thing: Thing) -> bool {
        self.pointers.iter().flatten().any(|pointer| pointer.held_thing() == Some(thing))
    }

    /// Whether a hand holds it or could take it.
    pub fn is_pointed_at(&self, thing: Thing) -> bool {
        self.pointers.iter().flatten().any(|pointer| pointer.target == Some(Target::Thing(thing)))
    }

    pub fn viewpoint(&self) -> Viewpoint {
        Viewpoint { head: self.viewer, has_horizon: self.arrangement.room != Room::InsideEye }
    }

    /// From the head frame, at life size.
    pub fn room_from_head(&self) -> Affine3A {
        let turn = Affine3A::from_translation(NECK_M)
            * Affine3A::from_quat(self.settings.head_turn().as_quat())
            * Affine3A::from_translation(-NECK_M);
        self.placement.room_from_mount() * turn
    }

    /// The same, for the head as it is shown.
    pub fn room_from_face(&self) -> Affine3A {
        self.room_from_head() * self.head_from_face.unwrap_or_default()
    }

    pub fn eyes_in_room(&self) -> Vec3 {
        self.room_from_face().translation.into()
    }

    pub fn object_in_room(&self) -> Vec3 {
        self.room_from_head().transform_point3(self.settings.object_m.as_vec3())
    }
}

fn plotted(state: &State) -> [f32; 3] {
    [state.vergence_deg, state.eyes.right.pupil_mm, state.eyes.right.accommodation_d].map(|value| value as f32)
}

fn positions(state: &State) -> Pair<[i16; 2]> {
    Pair::from_fn(|side| [state.eyes[side].yaw_deg, state.eyes[side].pitch_deg].map(|degrees| (100.0 * degrees) as i16))
}
