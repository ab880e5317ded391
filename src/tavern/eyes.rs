//! Where people look, and the rig that takes their eyes there.

use fastrand::Rng;
use glam::{FloatExt, Vec2, Vec3, Vec3Swizzles, vec2, vec3};

use super::avatar::Avatar;
use super::life::{Doing, Mind};
use super::plan::TELEVISION_SIZE_M;
use super::posture::{BEATS_PER_S, EYES_M, Posture, sip};
use super::{Tavern, plan};
use crate::controls::{Mood, Stepper};
use crate::rig::{Rig, State, Stimulus};

/// A dim bar, and a television's white (both tuned).
const ROOM_CD_M2: f32 = 4.0;
const TELEVISION_CD_M2: f32 = 300.0;
/// The rig's luminance is the mean over a field 60° across.
const FIELD_SR: f32 = 0.84;
/// Seconds on the partner's face and away from it (Lee, Badler & Badler 2002, recalled).
const TALKING_S: (f32, f32) = (3.1, 0.93);
const LISTENING_S: (f32, f32) = (7.9, 0.43);
/// Tuned.
const IDLE_S: (f32, f32) = (2.0, 2.0);
/// 26 a minute in conversation and 4.5 when reading (Bentivoglio 1997). Listeners blink less than
/// speakers, and viewers less again; those two rates are tuned.
const TALKING_BLINKS: f64 = 26.0;
const LISTENING_BLINKS: f64 = 12.0;
const WATCHING_BLINKS: f64 = 8.0;
/// The head joins in gaze shifts of more than about this (Stahl 1999, recalled).
const EYES_ALONE_DEG: f32 = 15.0;
const HEAD_S: f32 = 0.25;
const HEAD_DRIFT_S: f32 = 2.5;
const NECK_DEG: Vec2 = vec2(50.0, 22.0);
/// A visitor this near is glanced at, for part of each period (tuned).
const NOTICED_M: f32 = 2.0;
const GLANCE_S: (f64, f64) = (2.2, 7.0);
const CAN_TOP_M: f32 = 0.055;

#[derive(Clone)]
pub struct Eyes {
    rig: Rig,
    stepper: Stepper,
    /// In the pub's frame.
    target: Vec3,
    /// A look away from what interests them, in radians, and the time until that changes.
    aside: Option<Vec2>,
    remaining_s: f32,
    head_goal: Vec2,
    doing: Doing,
}

impl Eyes {
    pub fn new(settled: &Rig, avatar: &Avatar, seed: u64) -> Eyes {
        let mut rig = settled.twin(seed);
        rig.set_subject(&avatar.subject());
        Eyes {
            rig,
            stepper: Stepper::default(),
            target: Vec3::ZERO,
            aside: None,
            remaining_s: 0.0,
            head_goal: Vec2::ZERO,
            doing: Doing::Rest,
        }
    }

    pub fn state(&self) -> &State {
        self.rig.state()
    }

    pub fn turn_head(&mut self, interest: Vec3, mind: &Mind, posture: &mut Posture, seconds: f32, rng: &mut Rng) {
        self.remaining_s -= seconds;
        if std::mem::replace(&mut self.doing, mind.doing()) != mind.doing() {
            // A turn to speak begins with a look away (Kendon 1967, recalled), and anything else with a look at it.
            (self.aside, self.remaining_s) = ((mind.doing() != Doing::Talk).then_some(Vec2::ZERO), 0.0);
            self.rig.reschedule_blink();
        }
        if self.remaining_s <= 0.0 {
            let (on_s, away_s) = match mind.doing() {
                Doing::Talk => TALKING_S,
                Doing::Rest | Doing::Music => IDLE_S,
                _ => LISTENING_S,
            };
            let size = if on_s == IDLE_S.0 { 0.15 + 0.45 * rng.f32() } else { 0.12 + 0.14 * rng.f32() };
            self.aside = self
                .aside
                .is_none()
                .then(|| Vec2::from_angle(std::f32::consts::TAU * rng.f32()) * vec2(size, 0.4 * size));
            self.remaining_s = if self.aside.is_some() { away_s } else { on_s } * (0.6 + 0.8 * rng.f32());
        }
        let pub_from_torso = posture.pub_from_torso();
        let seen = pub_from_torso.inverse().transform_point3(interest) - EYES_M;
        let aside =
            self.aside.filter(|_| !matches!(mind.doing(), Doing::Drink | Doing::Television)).unwrap_or_default();
        let angles = vec2(seen.x.atan2(seen.z), seen.y.atan2(seen.xz().length())) + aside;
        let direction = vec3(angles.x.sin() * angles.y.cos(), angles.y.sin(), angles.x.cos() * angles.y.cos());
        self.target = pub_from_torso.transform_point3(EYES_M + direction * seen.length());

        // The eyes get there first, and the reflex holds them on the target while the head catches up.
        let is_large = (angles - self.head_goal).length() > EYES_ALONE_DEG.to_radians();
        self.head_goal = self.head_goal.lerp(angles, if is_large { 1.0 } else { seconds / HEAD_DRIFT_S });
        let nod = match mind.doing() {
            Doing::Music => 0.1 * (std::f32::consts::TAU * BEATS_PER_S * mind.task_s).sin(),
            Doing::Listen => 0.07 * (9.0 * mind.task_s).sin() * f32::from(mind.task_s % 4.0 < 1.4),
            _ => 0.0,
        } - if mind.mood == Mood::Sadness { 0.15 } else { 0.0 };
        let goal = match mind.doing() {
            Doing::Drink => vec2(0.0, (-0.24).lerp(0.3, sip(mind.task_s).1)),
            _ => self.head_goal * vec2(0.9, 0.7) + Vec2::Y * nod,
        };
        let limit = NECK_DEG * 1f32.to_radians();
        posture.head = posture.head.lerp(goal.clamp(-limit, limit), 1.0 - (-seconds / HEAD_S).exp());
    }

    pub fn step(
        &mut self,
        mind: &Mind,
        posture: &Posture,
        light_cd_m2: f32,
        seconds: f32,
        mut hear: impl FnMut(&State),
    ) {
        let mut goal = Stimulus { luminance_cd_m2: light_cd_m2.into(), ..Stimulus::default() };
        mind.mood.apply(&mut goal);
        goal.blinks_per_minute = match mind.doing() {
            Doing::Talk => TALKING_BLINKS,
            Doing::Listen => LISTENING_BLINKS,
            Doing::Television => WATCHING_BLINKS,
            _ => goal.blinks_per_minute,
        };
        goal.target_m = Some(posture.pub_from_head().inverse().transform_point3(self.target).as_dvec3().into());
        (goal.head_yaw_deg, goal.head_pitch_deg) =
            ((posture.head - Vec2::Y * posture.lean.x).as_dvec2() * 1f64.to_degrees()).into();
        for stimulus in self.stepper.towards(goal, seconds.into(), true) {
            self.rig.step(&stimulus);
            hear(self.rig.state());
        }
    }
}

impl Tavern {
    /// What someone is looking at, and the light that it gives them.
    pub(super) fn interest(&self, index: usize, visitor: Vec3) -> (Vec3, f32) {
        let person = &self.people[index];
        let (mind, posture, pub_from_torso) = (&person.mind, &person.posture, person.posture.pub_from_torso());
        let (eyes, ahead) =
            (pub_from_torso.transform_point3(EYES_M), pub_from_torso.transform_point3(EYES_M + vec3(0.0, -0.2, 3.0)));
        let glances = eyes.distance(visitor) < NOTICED_M
            && (visitor - eyes).normalize_or_zero().dot((ahead - eyes).normalize()) > 0.1
            && (self.time_s + 2.3 * f64::from(person.id)) % GLANCE_S.1 < GLANCE_S.0;
        let (drinking_s, television) = (mind.task_s % super::life::SIP_S, self.plan.television_m());
        let point = match (mind.doing(), posture.can) {
            (Doing::Drink, Some((can, _))) if (0.3..3.9).contains(&drinking_s) => {
                pub_from_torso.transform_point3(can + Vec3::Y * CAN_TOP_M)
            }
            _ if glances => visitor,
            _ if person.walk.is_under_way() => person
                .walk
                .goal
                .map(plan::centre)
                .filter(|goal| goal.distance(eyes.xz()) > 1.5)
                .map_or(ahead, |goal| vec3(goal.x, 1.3, goal.y)),
            (Doing::Drink | Doing::Music, _) => ahead,
            _ => mind.facing.unwrap_or(ahead),
        };
        let to_screen = television - eyes;
        let in_view = crate::lids::ramp(0.7, 0.9, to_screen.normalize().dot((point - eyes).normalize_or_zero()));
        let share = (TELEVISION_SIZE_M.element_product() * to_screen.normalize().z.abs()
            / to_screen.length_squared()
            / FIELD_SR)
            .min(1.0);
        (point, ROOM_CD_M2 + TELEVISION_CD_M2 * self.television().1 * share * in_view)
    }
}
