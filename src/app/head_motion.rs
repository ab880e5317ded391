//! The subject's head follows large shifts of gaze, goes with an expression, and drifts a little, as a living one does.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3, dvec2, dvec3};

use crate::exhibit::Exhibit;
use crate::exhibit::figure::EYES_ALONE_DEG;
use crate::maths::easing;
use crate::rig::angles::aim_of;
use crate::settings::Mood;

/// The head's share of what the eyes do not cover alone, its limits to the side and up, and its time constant (all
/// tuned).
const HEAD_SHARE: f64 = 0.7;
const FURTHEST_DEG: DVec2 = dvec2(25.0, 12.0);
const TIME_CONSTANT_S: f32 = 0.35;
const BOW_DEG: f64 = 16.0;
/// The head follows only a tenth of this, since a laugh is so quick.
const LAUGH_NOD_DEG: f64 = 12.0;
/// Slow sways to the side and up (tuned).
const DRIFT_DEG: DVec2 = dvec2(1.0, 0.6);
const DRIFT_PERIODS_S: DVec2 = dvec2(13.0, 8.3);

/// What it has added to the head's yaw, pitch and tilt, which keys and sliders may also set.
#[derive(Default)]
pub struct HeadMotion {
    turn_deg: DVec3,
    nod_deg: f64,
}

impl HeadMotion {
    /// Bows the head, from where it then looks up.
    pub fn bow(&mut self, exhibit: &mut Exhibit) {
        self.turn_deg.y -= BOW_DEG;
        exhibit.turn_head_about_neck(|head| head.head_pitch_deg -= BOW_DEG);
    }

    /// A nod that goes with speech is too quick to be eased.
    pub fn nod(&mut self, nod_deg: f64, exhibit: &mut Exhibit) {
        let step_deg = nod_deg - std::mem::replace(&mut self.nod_deg, nod_deg);
        if step_deg != 0.0 {
            exhibit.turn_head_about_neck(|head| head.head_pitch_deg += step_deg);
        }
    }

    /// The rig sees the turn, so its reflex keeps the eyes on the object.
    pub fn update(&mut self, seconds: f64, exhibit: &mut Exhibit) {
        let settings = &exhibit.settings;
        let mut goal_deg = DVec2::ZERO;
        // An object in flight is bound for a place before the face, so the face comes back to the front.
        if settings.object_shown && exhibit.object_goal_m.is_none() {
            let aim_deg = aim_of(settings.object_m) + self.turn_deg.truncate();
            let beyond_deg = aim_deg - aim_deg.clamp_length_max(EYES_ALONE_DEG.into());
            goal_deg = (HEAD_SHARE * beyond_deg).clamp(-FURTHEST_DEG, FURTHEST_DEG);
        }
        goal_deg += DRIFT_DEG * (TAU * exhibit.state.time_s / DRIFT_PERIODS_S).map(f64::sin);
        goal_deg.y += LAUGH_NOD_DEG * f64::from(exhibit.laugh_note());
        let goal_deg = goal_deg.extend(0.0) + carriage_deg(settings.viewing.mood);
        let step_deg = (goal_deg - self.turn_deg) * f64::from(easing(seconds as f32, TIME_CONSTANT_S));
        self.turn_deg += step_deg;
        exhibit.turn_head_about_neck(|head| {
            head.head_yaw_deg += step_deg.x;
            head.head_pitch_deg += step_deg.y;
            head.head_tilt_deg += step_deg.z;
        });
    }
}

/// How the head is held in each mood (set by eye).
fn carriage_deg(mood: Mood) -> DVec3 {
    match mood {
        Mood::Neutral => DVec3::ZERO,
        Mood::Surprise => dvec3(0.0, 3.0, 0.0),
        Mood::Fear => dvec3(-6.0, -2.0, 0.0),
        Mood::Anger => dvec3(0.0, -5.0, 0.0),
        Mood::Sadness => dvec3(0.0, -7.0, -4.0),
        Mood::Joy => dvec3(3.0, 1.0, -5.0),
        Mood::Concentration => dvec3(6.0, -7.0, 7.0),
        Mood::Laughter => dvec3(0.0, 1.0, -6.0),
    }
}
