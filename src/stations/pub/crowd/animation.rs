//! Moves a body as its person walks, talks, drinks and dances.

use std::f32::consts::{PI, TAU};

use glam::{FloatExt, Vec2, Vec3, vec2, vec3};

use super::behaviour::{Activity, Mind, SIP_S};
use crate::exhibit::figure::posture::{MoodPose, Posture, mirrored};
use crate::maths::smoothstep;

/// The length of two steps.
const STRIDE_M: f32 = 1.15;
pub const BEATS_PER_S: f32 = 1.6;
const CAN_HELD_M: Vec3 = vec3(-0.13, 1.17, 0.33);
/// In the head frame: the can's middle in the moment before it touches the lips, and as it is tipped.
const CAN_RAISED_M: Vec3 = vec3(-0.005, -0.115, 0.13);
const CAN_TIPPED_M: Vec3 = vec3(0.0, -0.078, 0.088);

/// How far the can is raised and how far it is tipped, each from 0 to 1.
pub struct Sip {
    pub raised: f32,
    pub tipped: f32,
}

pub fn sip(drinking_s: f32) -> Sip {
    let time_s = drinking_s % SIP_S;
    Sip {
        raised: smoothstep(1.0, 3.0, time_s) * smoothstep(6.6, 5.6, time_s),
        tipped: smoothstep(3.6, 4.2, time_s) * smoothstep(5.8, 5.3, time_s),
    }
}

impl Posture {
    /// Moves everything but the head part of the way to where it should be.
    pub(super) fn ease(&mut self, position: Vec2, facing: Option<Vec2>, mind: &Mind, seconds: f32) {
        let share = |time_constant_s: f32| 1.0 - (-seconds / time_constant_s).exp();
        let moved = (position - self.position) * share(0.18);
        self.position += moved;
        let to_turn = facing.map_or(0.0, |way| (way.x.atan2(way.y) - self.heading + PI).rem_euclid(TAU) - PI);
        let turn = to_turn * share(0.28);
        self.heading = (self.heading + turn).rem_euclid(TAU);
        // Turning on the spot takes a few small steps too.
        let travel_m = moved.length() + 0.15 * turn.abs();
        self.stride.x = (self.stride.x + TAU * travel_m / STRIDE_M) % TAU;
        self.stride.y = self.stride.y.lerp((travel_m / seconds).min(1.0), share(0.12));

        let time_s = mind.task_s;
        let MoodPose { mut mouth, lean_forwards, left_wrist_m: resting } = MoodPose::of(mind.mood);
        let swing = Vec3::Z * 0.13 * self.stride.y * self.stride.x.sin();
        let wave = |hertz: f32| (TAU * hertz * time_s).sin();
        let mut lean = vec2(lean_forwards + 0.04 * self.stride.y, 0.012 * wave(0.11));
        let mut wrists = [resting - swing, mirrored(resting) + swing];
        let mut can_m = CAN_HELD_M;
        let mut can_tilt = 0.0;
        match mind.activity() {
            Activity::Talk => {
                // About four syllables a second, in phrases.
                let voice = smoothstep(-0.8, -0.4, wave(0.37));
                mouth = vec3(
                    voice * (0.32 + 0.2 * wave(3.9) + 0.12 * wave(1.7)),
                    0.6 * mouth.y,
                    voice * 0.5 * wave(1.3).max(0.0),
                );
                wrists[0] = vec3(0.24 + 0.06 * wave(0.31), 1.12 + 0.06 * wave(0.83), 0.26);
            }
            Activity::Music => {
                lean.y = 0.07 * wave(BEATS_PER_S / 2.0);
                let bounce = vec3(0.0, 0.05, 0.03) * wave(BEATS_PER_S / 2.0);
                wrists = [vec3(0.22, 1.14, 0.24) + bounce, vec3(-0.22, 1.14, 0.24) - bounce];
            }
            Activity::Drink => {
                let Sip { raised, tipped } = sip(time_s);
                let at_mouth = self.torso_from_head().transform_point3(CAN_RAISED_M.lerp(CAN_TIPPED_M, tipped));
                can_m = CAN_HELD_M.lerp(at_mouth, raised);
                can_tilt = 0.25 * raised + 1.45 * tipped;
                mouth = mouth.lerp(vec3(0.3, 0.0, 0.8), smoothstep(0.7, 1.0, raised));
            }
            Activity::Television => wrists = [vec3(0.0, 1.16, 0.19), vec3(0.0, 1.1, 0.18)],
            Activity::Serve => wrists[1] = vec3(-0.15, 1.2, 0.45),
            Activity::Visit if time_s < 2.5 => wrists[0] = vec3(0.36 + 0.06 * wave(1.8), 1.47, 0.17),
            _ => {}
        }
        self.can = match self.can {
            _ if !mind.has_can => None,
            Some((middle_m, tilt)) => Some((middle_m.lerp(can_m, share(0.08)), tilt.lerp(can_tilt, share(0.08)))),
            None => Some((can_m, can_tilt)),
        };
        for (wrist, goal) in self.wrists_m.iter_mut().zip(wrists) {
            *wrist = wrist.lerp(goal, share(0.16));
        }
        self.lean = self.lean.lerp(lean, share(0.2));
        self.mouth = self.mouth.lerp(mouth, share(0.05));
    }
}
