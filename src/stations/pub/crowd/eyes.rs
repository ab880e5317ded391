//! Where people look, and the rig that takes their eyes there.

use std::f32::consts::TAU;
use std::sync::LazyLock;

use fastrand::Rng;
use glam::{Affine3A, FloatExt, Vec2, Vec3, Vec3Swizzles, vec2, vec3};

use super::behaviour::SIP_S;
use super::mind::Activity;
use super::person::{Person, sip};
use super::plan::TELEVISION_SIZE_M;
use super::{Crowd, plan};
use crate::exhibit::figure::animation::BEATS_PER_S;
use crate::exhibit::figure::{EYES_ALONE_DEG, held};
use crate::formats::avatar::Avatar;
use crate::maths::{easing, smoothstep};
use crate::rig::{Rig, State, Stimulus, Subject};
use crate::settings::{Mood, Stepper};

/// A dim bar, and a television's white (both tuned).
const ROOM_CD_M2: f32 = 4.0;
const TELEVISION_CD_M2: f32 = 300.0;
/// The rig's luminance is the mean over a field 60° across.
const FIELD_SR: f32 = 0.84;
/// Lee, Badler & Badler 2002, recalled.
const ATTENDING: GazeTimes = GazeTimes { on_s: 7.9, away_s: 0.43 };
/// Tuned.
const IDLE: GazeTimes = GazeTimes { on_s: 2.0, away_s: 2.0 };
/// Between the 17 a minute of rest and the 4.5 of reading (Bentivoglio 1997); tuned.
const WATCHING_BLINKS: f64 = 8.0;
const HEAD_S: f32 = 0.25;
/// The head follows only part of a quick nod, which must also show across a room.
const NOD_GAIN: f32 = 4.0;
const HEAD_DRIFT_S: f32 = 2.5;
const NECK_DEG: Vec2 = vec2(55.0, 28.0);
/// A visitor this near is glanced at, for part of each period (tuned).
const NOTICED_M: f32 = 3.2;
const GLANCE_S: f64 = 2.2;
const GLANCE_PERIOD_S: f64 = 7.0;
/// A reader's eyes rest for about a quarter of a second at a time (Rayner 1998, recalled).
const READING_FIXATION_S: f32 = 0.27;
const RAISING_MENU_S: f32 = 1.0;
/// Eyes that are far off take this many of the rig's steps at a time, or more in a long frame.
const COARSE_STEPS: u32 = 30;

/// How long the gaze stays on a partner's face or other point of interest, and how long away from it.
struct GazeTimes {
    on_s: f32,
    away_s: f32,
}

#[derive(Clone)]
pub struct Eyes {
    rig: Rig,
    stepper: Stepper,
    /// In the pub's frame.
    target: Vec3,
    /// A look away from the point of interest, in radians.
    aside: Option<Vec2>,
    /// The time until `aside` changes.
    remaining_s: f32,
    head_goal: Vec2,
    activity: Activity,
    /// Steps that are yet to be taken, while they are far off.
    steps_owed: u32,
    pub is_on_visitor: bool,
}

impl Eyes {
    pub fn new(avatar: &Avatar, seed: u64) -> Eyes {
        // Everyone starts from eyes that have settled in the pub's light, on something across the room.
        static SETTLED: LazyLock<Rig> = LazyLock::new(|| {
            let across_room =
                Stimulus { luminance_cd_m2: ROOM_CD_M2.into(), target_m: Some([0.0, 0.0, 2.5]), ..Stimulus::default() };
            Rig::new(&Subject::default(), &across_room, 0)
        });
        let mut rig = SETTLED.reseeded(seed);
        rig.set_subject(&avatar.subject());
        Eyes {
            rig,
            stepper: Stepper::default(),
            target: Vec3::ZERO,
            aside: None,
            remaining_s: 0.0,
            head_goal: Vec2::ZERO,
            activity: Activity::Rest,
            steps_owed: 0,
            is_on_visitor: false,
        }
    }

    pub fn state(&self) -> &State {
        self.rig.state()
    }

    /// Alternates between looking at the point of interest and looking away from it.
    fn update_aside(&mut self, activity: Activity, seconds: f32, rng: &mut Rng) {
        self.remaining_s -= seconds;
        if self.activity != activity {
            self.activity = activity;
            // An activity begins with a look at its object. This sets the opposite, which the switch below reverses.
            self.aside = Some(Vec2::ZERO);
            self.remaining_s = 0.0;
            self.rig.reschedule_blink();
        }
        if self.remaining_s <= 0.0 {
            let is_idle = matches!(activity, Activity::Rest | Activity::Music);
            let times = if is_idle { IDLE } else { ATTENDING };
            let size = if is_idle { 0.15 + 0.45 * rng.f32() } else { 0.12 + 0.14 * rng.f32() };
            self.aside = match self.aside {
                Some(_) => None,
                None => Some(Vec2::from_angle(TAU * rng.f32()) * vec2(size, 0.4 * size)),
            };
            let mean_s = if self.aside.is_some() { times.away_s } else { times.on_s };
            self.remaining_s = mean_s * (0.6 + 0.8 * rng.f32());
        }
    }
}

impl Person {
    pub fn turn_head(&mut self, interest: Vec3, music_s: f32, seconds: f32, rng: &mut Rng) {
        let (eyes_m, activity) = (self.eyes_m(), self.mind.activity());
        let Person { eyes, talk, mind, body, .. } = self;
        let tilt = if activity == Activity::Drink { 0.0 } else { body.head_tilt() };
        let posture = &mut body.posture;
        eyes.update_aside(activity, seconds, rng);
        let floor_from_eyes = Affine3A { translation: eyes_m.into(), ..posture.floor_from_figure() };
        let seen = floor_from_eyes.inverse().transform_point3(interest);
        let aside = match (activity, &talk) {
            _ if eyes.is_on_visitor => Vec2::ZERO,
            (_, Some(talk)) => talk.plan.gaze_deg(talk.turn.time_s).as_vec2() * 1f32.to_radians(),
            (Activity::Drink | Activity::Television | Activity::Read, _) => Vec2::ZERO,
            _ => eyes.aside.unwrap_or_default(),
        };
        let angles = vec2(seen.x.atan2(seen.z), seen.y.atan2(seen.xz().length())) + aside;
        let direction = vec3(angles.x.sin() * angles.y.cos(), angles.y.sin(), angles.x.cos() * angles.y.cos());
        eyes.target = floor_from_eyes.transform_point3(direction * seen.length());

        // The eyes get there first, and the reflex holds them on the target while the head catches up.
        let is_large = (angles - eyes.head_goal).length() > EYES_ALONE_DEG.to_radians();
        eyes.head_goal = eyes.head_goal.lerp(angles, if is_large { 1.0 } else { seconds / HEAD_DRIFT_S });
        let nod = match &talk {
            Some(talk) => NOD_GAIN * talk.plan.nod_deg(talk.turn.time_s).to_radians() as f32,
            None if activity == Activity::Music => 0.1 * (TAU * BEATS_PER_S * music_s).sin(),
            None => 0.0,
        };
        let droop = if mind.mood == Mood::Sadness { 0.15 } else { 0.0 };
        let goal = match activity {
            Activity::Drink => vec2(0.0, (0.62 * angles.y).lerp(0.12, sip(mind.task_s)[1])),
            _ => eyes.head_goal * vec2(0.9, 0.7) + Vec2::Y * (nod - droop),
        };
        let limit = NECK_DEG * 1f32.to_radians();
        // It goes half way with the chest, as that leans.
        let turn = (goal.clamp(-limit, limit) * vec2(1.0, -1.0)).extend(tilt) + 0.5 * posture.chest_turn.with_x(0.0);
        posture.head_turn = posture.head_turn.lerp(turn, easing(seconds, HEAD_S));
    }

    /// `on_step` is given each step of eyes that are near.
    pub fn move_eyes(&mut self, light_cd_m2: f32, is_near: bool, seconds: f32, mut on_step: impl FnMut(&State)) {
        let Person { eyes, talk, mind, body, floor_from_head, .. } = self;
        if !is_near {
            eyes.steps_owed += eyes.stepper.due(seconds.into());
            if eyes.steps_owed < COARSE_STEPS {
                return;
            }
        }
        let mut goal = Stimulus { luminance_cd_m2: light_cd_m2.into(), ..Stimulus::default() };
        mind.mood.apply(&mut goal);
        if mind.activity() == Activity::Television {
            goal.blinks_per_minute = WATCHING_BLINKS;
        }
        if let Some(talk) = talk {
            talk.plan.blink(talk.turn.time_s, &mut eyes.rig);
        }
        goal.target_m = Some(floor_from_head.inverse().transform_point3(eyes.target).as_dvec3().into());
        goal.head_yaw_deg = body.posture.head_turn.x.to_degrees().into();
        goal.head_pitch_deg = (-body.posture.head_turn.y).to_degrees().into();
        if eyes.steps_owed > 0 {
            eyes.rig.step_coarsely(&goal, std::mem::take(&mut eyes.steps_owed));
        }
        if is_near {
            for stimulus in eyes.stepper.towards(goal, seconds.into(), true) {
                eyes.rig.step(&stimulus);
                on_step(eyes.rig.state());
            }
        } else {
            eyes.stepper.jump_to(goal);
        }
    }

    /// A point of the menu, as the eyes step along its lines.
    fn word_read(&self) -> Vec3 {
        let fixations = (self.mind.task_s / READING_FIXATION_S) as u32;
        let [along, down] = [fixations % 4, fixations / 4 % 5].map(|count| count as f32);
        let place_m = held::MENU_SIZE_M * vec2(0.12 - 0.08 * along, 0.08 - 0.06 * down);
        held::floor_from_menu(&self.body.posture).transform_point3(place_m.extend(0.0))
    }
}

impl Crowd {
    /// What someone is looking at, in the pub's frame.
    pub(super) fn point_of_interest(&self, index: usize, visitor: Vec3) -> Vec3 {
        let person = &self.people[index];
        let Person { id, mind, body, walk, talk, .. } = person;
        let eyes = person.eyes_m();
        let ahead = eyes + body.posture.floor_from_figure().transform_vector3(vec3(0.0, -0.2, 3.0));
        // The look that ends a turn is for the partner.
        let is_handing_over = talk.as_ref().is_some_and(|talk| talk.turn.length_s - talk.turn.time_s < GLANCE_S);
        let glances_at_visitor = eyes.distance(visitor) < NOTICED_M
            && (visitor - eyes).normalize_or_zero().dot((ahead - eyes).normalize()) > 0.1
            && (self.time_s + 2.3 * f64::from(*id)) % GLANCE_PERIOD_S < GLANCE_S;
        match person.activity() {
            Activity::Drink if (1.2..3.9).contains(&(mind.task_s % SIP_S)) => {
                held::floor_from_glass(&body.posture).transform_point3(Vec3::Y * held::RIM_M.y)
            }
            Activity::Read if mind.task_s > RAISING_MENU_S => person.word_read(),
            Activity::Read => ahead,
            _ if glances_at_visitor && !is_handing_over => visitor,
            Activity::Walk => match walk.goal.map(plan::centre) {
                Some(goal) if goal.distance(eyes.xz()) > 1.5 => vec3(goal.x, 1.3, goal.y),
                _ => ahead,
            },
            Activity::Drink | Activity::Music => ahead,
            _ => mind.facing.unwrap_or(ahead),
        }
    }

    /// The mean luminance of someone's field of view while they look at `point`.
    pub(super) fn luminance_cd_m2(&self, index: usize, point: Vec3) -> f32 {
        let eyes = self.people[index].eyes_m();
        let to_screen = self.plan.television_m() - eyes;
        let in_view = smoothstep(0.7, 0.9, to_screen.normalize().dot((point - eyes).normalize_or_zero()));
        let screen_sr =
            TELEVISION_SIZE_M.element_product() * to_screen.normalize().z.abs() / to_screen.length_squared();
        let share = (screen_sr / FIELD_SR).min(1.0);
        let (_, brightness) = self.television();
        ROOM_CD_M2 + TELEVISION_CD_M2 * brightness * share * in_view
    }
}
