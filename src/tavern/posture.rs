//! How a body stands and moves. A figure's own frame has its origin between its feet, with +X its
//! left and +Z forward.

use std::f32::consts::{PI, TAU};

use glam::{Affine3A, EulerRot, FloatExt, Quat, Vec2, Vec3, vec2, vec3};
use serde::{Deserialize, Serialize};

use super::life::{Doing, Mind, SIP_S};
use crate::controls::Mood;
use crate::lids::ramp;

/// As `assets/people` is modelled.
pub const WAIST_M: Vec3 = vec3(0.0, 1.02, 0.0);
pub const NECK_M: Vec3 = vec3(0.0, 1.49, -0.01);
pub const EYES_M: Vec3 = vec3(0.0, 1.6, 0.075);
/// Two steps.
const STRIDE_M: f32 = 1.15;
pub const BEATS_PER_S: f32 = 1.6;
/// Of a left wrist, with the torso upright.
const HANGING_M: Vec3 = vec3(0.25, 0.865, 0.02);
const CAN_HELD_M: Vec3 = vec3(-0.13, 1.17, 0.33);
/// In the head frame: the can's middle in the moment before it touches the lips, and as it is tipped.
const CAN_RAISED_M: Vec3 = vec3(-0.005, -0.115, 0.13);
const CAN_TIPPED_M: Vec3 = vec3(0.0, -0.078, 0.088);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Posture {
    /// On the floor, and turned to the left from +Z in radians.
    pub position: Vec2,
    pub heading: f32,
    /// The walk's phase, and how much of it shows.
    pub stride: Vec2,
    /// Forwards and to the right, in radians.
    pub lean: Vec2,
    /// To the left and up, in radians.
    pub head: Vec2,
    /// Left and right, in the torso's frame.
    pub wrists_m: [Vec3; 2],
    /// Its middle in the torso's frame, and its tilt towards the mouth.
    pub can: Option<(Vec3, f32)>,
    /// The jaw's opening, the smile (negative for a frown), and the lips' pursing.
    pub mouth: Vec3,
}

impl Default for Posture {
    fn default() -> Self {
        Posture {
            position: Vec2::ZERO,
            heading: 0.0,
            stride: Vec2::ZERO,
            lean: Vec2::ZERO,
            head: Vec2::ZERO,
            wrists_m: [HANGING_M, mirrored(HANGING_M)],
            can: None,
            mouth: Vec3::ZERO,
        }
    }
}

fn mirrored(point: Vec3) -> Vec3 {
    point.with_x(-point.x)
}

pub fn about(pivot: Vec3, turn: Quat) -> Affine3A {
    Affine3A::from_rotation_translation(turn, pivot - turn * pivot)
}

/// How a feeling shows: the mouth, the lean forwards, and where the left wrist goes.
pub fn bearing(mood: Mood) -> (Vec3, f32, Vec3) {
    match mood {
        Mood::Neutral => (vec3(0.0, 0.15, 0.0), 0.0, HANGING_M),
        Mood::Joy => (vec3(0.16, 1.0, 0.0), -0.04, HANGING_M),
        Mood::Sadness => (vec3(0.0, -0.9, 0.0), 0.14, vec3(0.2, 0.88, 0.12)),
        Mood::Anger => (vec3(0.0, -0.6, 0.35), 0.06, vec3(0.23, 1.03, 0.05)),
        Mood::Surprise => (vec3(0.7, 0.0, 0.6), -0.08, vec3(0.2, 1.22, 0.22)),
        Mood::Fear => (vec3(0.35, -0.5, 0.0), -0.1, vec3(0.12, 1.25, 0.2)),
        Mood::Concentration => (vec3(0.0, -0.15, 0.3), 0.05, vec3(0.1, 1.04, 0.18)),
    }
}

/// How far the can is raised and how far it is tipped, this long into drinking.
pub fn sip(drinking_s: f32) -> (f32, f32) {
    let time_s = drinking_s % SIP_S;
    (ramp(1.0, 3.0, time_s) * ramp(6.6, 5.6, time_s), ramp(3.6, 4.2, time_s) * ramp(5.8, 5.3, time_s))
}

impl Posture {
    pub fn pub_from_figure(&self) -> Affine3A {
        // The hips drop as the legs part.
        let drop_m = 0.025 * self.stride.y * self.stride.x.sin().powi(2);
        Affine3A::from_rotation_translation(
            Quat::from_rotation_y(self.heading),
            vec3(self.position.x, -drop_m, self.position.y),
        )
    }

    pub fn figure_from_torso(&self) -> Affine3A {
        about(WAIST_M, Quat::from_rotation_x(self.lean.x) * Quat::from_rotation_z(self.lean.y))
    }

    pub fn torso_from_head(&self) -> Affine3A {
        about(NECK_M, Quat::from_euler(EulerRot::YXZ, self.head.x, -self.head.y, 0.0))
            * Affine3A::from_translation(EYES_M)
    }

    pub fn pub_from_torso(&self) -> Affine3A {
        self.pub_from_figure() * self.figure_from_torso()
    }

    pub fn pub_from_head(&self) -> Affine3A {
        self.pub_from_torso() * self.torso_from_head()
    }

    /// Moves everything but the head part of the way to where it should be.
    pub(super) fn ease(&mut self, position: Vec2, facing: Option<Vec2>, mind: &Mind, seconds: f32) {
        let share = |time_constant_s: f32| 1.0 - (-seconds / time_constant_s).exp();
        let moved = (position - self.position) * share(0.18);
        self.position += moved;
        let turn =
            facing.map_or(0.0, |way| (way.x.atan2(way.y) - self.heading + PI).rem_euclid(TAU) - PI) * share(0.28);
        self.heading = (self.heading + turn).rem_euclid(TAU);
        // Turning on the spot takes a few small steps too.
        let travel_m = moved.length() + 0.15 * turn.abs();
        self.stride = vec2(
            (self.stride.x + TAU * travel_m / STRIDE_M) % TAU,
            self.stride.y.lerp((travel_m / seconds).min(1.0), share(0.12)),
        );

        let (time_s, (mut mouth, forwards, resting)) = (mind.task_s, bearing(mind.mood));
        let swing = Vec3::Z * 0.13 * self.stride.y * self.stride.x.sin();
        let wave = |hertz: f32| (TAU * hertz * time_s).sin();
        let (mut lean, mut wrists) =
            (vec2(forwards + 0.04 * self.stride.y, 0.012 * wave(0.11)), [resting - swing, mirrored(resting) + swing]);
        let mut can = (CAN_HELD_M, 0.0);
        match mind.doing() {
            Doing::Talk => {
                // About four syllables a second, in phrases.
                let voice = ramp(-0.8, -0.4, wave(0.37));
                mouth = vec3(
                    voice * (0.32 + 0.2 * wave(3.9) + 0.12 * wave(1.7)),
                    0.6 * mouth.y,
                    voice * 0.5 * wave(1.3).max(0.0),
                );
                wrists[0] = vec3(0.24 + 0.06 * wave(0.31), 1.12 + 0.06 * wave(0.83), 0.26);
            }
            Doing::Music => {
                lean.y = 0.07 * wave(BEATS_PER_S / 2.0);
                let bounce = vec3(0.0, 0.05, 0.03) * wave(BEATS_PER_S / 2.0);
                wrists = [vec3(0.22, 1.14, 0.24) + bounce, vec3(-0.22, 1.14, 0.24) - bounce];
            }
            Doing::Drink => {
                let ((raised, tipped), torso_from_head) = (sip(time_s), self.torso_from_head());
                let at_mouth = torso_from_head.transform_point3(CAN_RAISED_M.lerp(CAN_TIPPED_M, tipped));
                can = (CAN_HELD_M.lerp(at_mouth, raised), 0.25 * raised + 1.45 * tipped);
                mouth = mouth.lerp(vec3(0.3, 0.0, 0.8), ramp(0.7, 1.0, raised));
            }
            Doing::Television => wrists = [vec3(0.0, 1.16, 0.19), vec3(0.0, 1.1, 0.18)],
            Doing::Serve => wrists[1] = vec3(-0.15, 1.2, 0.45),
            Doing::Visit if time_s < 2.5 => wrists[0] = vec3(0.36 + 0.06 * wave(1.8), 1.47, 0.17),
            _ => {}
        }
        self.can = mind
            .has_can
            .then(|| self.can.map_or(can, |(at, tilt)| (at.lerp(can.0, share(0.08)), tilt.lerp(can.1, share(0.08)))));
        self.wrists_m = [0, 1].map(|hand| self.wrists_m[hand].lerp(wrists[hand], share(0.16)));
        (self.lean, self.mouth) = (self.lean.lerp(lean, share(0.2)), self.mouth.lerp(mouth, share(0.05)));
    }
}
