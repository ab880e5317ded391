//! Everything that can be set, whether from a scenario, a panel or a key.

mod cast;
mod column;
mod expression;
mod kit;
pub mod parameter;
mod shot;
mod stepper;
mod viewing;

pub use cast::{FaceId, Person, Traits};
pub use column::Column;
pub use expression::Mood;
pub use kit::{EyeTool, Kit};
pub use parameter::Parameter;
pub use shot::{Response, Shot};
pub use stepper::Stepper;
pub use viewing::{IrisColour, Orbit, Pathway, Viewing, orbit_turn};

use glam::{DQuat, DVec2, DVec3, EulerRot, Vec3};
use serde::{Deserialize, Serialize};

use crate::rig::angles::{aim_of, direction_of};
use crate::rig::{Pair, Side, Stimulus, Subject};

/// The object goes no further.
pub const FARTHEST_M: f64 = 6.0;
/// The torch from further off, as a uniform field (tuned).
const FIXATION_LIGHT_CD_M2: f64 = 30.0;
/// A glide or a jump ends this far from straight ahead, where both eyes can still follow.
const FIELD_DEG: f64 = 27.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    pub subject: Subject,
    /// Its target and torch are not used: [`Settings::stimulus`] takes those from the fields below.
    pub asked: Stimulus,
    pub viewing: Viewing,
    /// In the head frame.
    pub object_m: DVec3,
    pub object_shown: bool,
    /// Whether the eyes look straight ahead, at the object's distance, wherever that goes.
    pub holds_gaze: bool,
    /// Whether speech may move more than the mouth.
    pub eye_sync: bool,
    pub torch: Option<Side>,
    pub torch_cd_m2: f64,
    pub kit: Kit,
    /// Directions are as an examiner sees them: 0 is to the subject's left and 90 is up.
    pub pursuit_direction_deg: f64,
    pub pursuit_speed_deg_s: f64,
    /// How much longer the object glides.
    pub glide_s: f64,
    pub saccade_direction_deg: f64,
    pub saccade_amplitude_deg: f64,
}

impl Default for Settings {
    fn default() -> Self {
        Settings {
            subject: Subject::default(),
            asked: Stimulus::default(),
            viewing: Viewing::default(),
            object_m: DVec3::Z * 6.0,
            object_shown: true,
            holds_gaze: false,
            eye_sync: true,
            torch: None,
            torch_cd_m2: 1000.0,
            kit: Kit::default(),
            pursuit_direction_deg: 0.0,
            pursuit_speed_deg_s: 15.0,
            glide_s: 0.0,
            saccade_direction_deg: 0.0,
            saccade_amplitude_deg: 10.0,
        }
    }
}

impl Settings {
    pub fn stimulus(&self) -> Stimulus {
        let target_m = if self.holds_gaze { DVec3::Z * self.object_m.length() } else { self.object_m };
        let on_both_cd_m2 = if self.kit.fixation_light { FIXATION_LIGHT_CD_M2 } else { 0.0 };
        Stimulus {
            is_target_lit: self.kit.fixation_light || self.kit.retinoscope.is_some(),
            target_m: self.object_shown.then_some(target_m.to_array()),
            torch_cd_m2: Pair::from_fn(|side| if self.torch == Some(side) { self.torch_cd_m2 } else { on_both_cd_m2 }),
            ..self.asked
        }
    }

    /// The face that was chosen, or else a site's `usual` one, or else one of the subject's age.
    pub fn face(&self, usual: Option<FaceId>) -> FaceId {
        self.viewing.face.or(usual).unwrap_or(FaceId::Cast(Person::of_age(self.subject.age_years)))
    }

    pub fn set_mood(&mut self, mood: Mood) {
        mood.apply(&mut self.asked);
        self.viewing.mood = mood;
    }

    /// In the head frame.
    pub fn eye_centre_m(&self, side: Side) -> Vec3 {
        Vec3::X * (side.sign() * self.subject.half_spacing_m()) as f32
    }

    /// `tolerance` is a share of that distance.
    pub fn is_object_at(&self, distance_m: f64, tolerance: f64) -> bool {
        (self.object_m.length() / distance_m - 1.0).abs() < tolerance
    }

    pub fn cover(&self) -> Option<Side> {
        EyeTool::Cover.side(self)
    }

    /// Whether anything is being done to the eyes, or is wrong with them, that someone would be watching for.
    pub fn is_examined(&self) -> bool {
        let asked = &self.asked;
        let is_automatic = asked.auto_convergence && asked.auto_accommodation && asked.auto_pupil;
        let is_steered = self.holds_gaze || asked.own_weight != Pair::default() || !is_automatic;
        self.is_kit_in_use() || is_steered || self.subject.conditions != Pair::default()
    }

    /// Moves a screen's camera at once, within its limits.
    pub fn orbit_camera(&mut self, by: Orbit) {
        if by == Orbit::ZERO {
            return;
        }
        let goal = self.viewing.camera + by;
        Parameter::named("camera_rx_deg").set(self, goal.x);
        Parameter::named("camera_ry_deg").set(self, goal.y);
        Parameter::named("camera_tz_m").set(self, goal.z);
        self.viewing.camera = self.viewing.camera_goal;
    }

    /// Advances the object's glide, the drops, the camera and the mouth.
    pub fn advance(&mut self, seconds: f64) {
        if self.glide_s > 0.0 {
            self.shift_object(self.pursuit_direction_deg, self.pursuit_speed_deg_s * seconds.min(self.glide_s));
            self.glide_s -= seconds;
        }
        self.advance_drops(seconds);
        self.viewing.advance(seconds);
    }

    fn shift_object(&mut self, direction_deg: f64, by_deg: f64) {
        let from = aim_of(self.object_m);
        let to = from + DVec2::from_angle(direction_deg.to_radians()) * by_deg;
        self.object_m = direction_of(to.clamp_length_max(FIELD_DEG.max(from.length()))) * self.object_m.length();
    }

    /// From the head frame to that of the head at rest.
    pub fn head_turn(&self) -> DQuat {
        let Stimulus { head_yaw_deg, head_pitch_deg, head_tilt_deg, .. } = self.asked;
        DQuat::from_euler(
            EulerRot::YXZ,
            head_yaw_deg.to_radians(),
            -head_pitch_deg.to_radians(),
            head_tilt_deg.to_radians(),
        )
    }

    /// Changes the head's angles while the object keeps its distance, and its direction in the room.
    pub fn turn_head(&mut self, change: impl FnOnce(&mut Stimulus)) {
        let at_rest = self.head_turn() * self.object_m;
        change(&mut self.asked);
        self.object_m = self.head_turn().inverse() * at_rest;
    }
}
