//! One eye's share of the gaze command, and the orientation that its muscles give it.

use glam::{DVec2, DVec3, FloatExt, dvec2};

use super::angles::{self, Aim};
use super::muscle::Muscle;
use super::nystagmus::{Jerk, dissociated_drift_deg_s};
use super::orbit::Orbit;
use super::signal::lag;
use super::{Condition, Conditions, EyeState, Pair, STEP_S, Side, Stimulus, Subject};

/// Listing's planes turn outwards by this share of the vergence (Mok 1992; the size is recalled).
const L2_SHARE: f64 = 0.25;
/// A share of the head's tilt. People average 0.15 at 30° (Otero-Millan 2017).
const COUNTER_ROLL_GAIN: f64 = 0.19;
/// It grows after a palsy of the superior oblique (Kommerell & Klein 1986). The size is tuned to the head-tilt test.
const ADAPTED_COUNTER_ROLL_GAIN: f64 = 0.5;
/// What the usual gain gives with the head on its side.
const MOST_COUNTER_ROLL_DEG: f64 = 90.0 * COUNTER_ROLL_GAIN;
/// Its time constant (tuned).
const COUNTER_ROLL_S: f64 = 0.06;
/// 1 to 5° down and a little in (Collewijn 1985).
const BLINK_IN_DEG: f64 = 0.5;
const BLINK_DOWN_DEG: f64 = 1.5;
/// What a complete internuclear ophthalmoplegia takes from adduction: its reach and its speed. They
/// give a ratio of peak speeds within the usual 1.3 to 3 (recalled).
const INO_REACH_LOSS: f64 = 0.35;
const INO_PULSE_LOSS: f64 = 0.4;
/// The time constant of the slow end to its saccades (tuned).
const INO_GLISSADE_S: f64 = 0.15;
/// Not physiology: it smooths an aim that is set by hand.
const OWN_AIM_S: f64 = 0.05;

/// The gaze command that both eyes share.
#[derive(Clone, Copy, Debug)]
pub struct Command {
    pub version: Aim,
    pub vergence_deg: f64,
    /// The left eye's over the right's.
    pub height_deg: f64,
}

#[derive(Clone, Debug)]
pub struct Eye {
    side: Side,
    orbit: Orbit,
    jerk: Jerk,
    /// The horizontal version as it reaches this eye, and how far adduction still trails it.
    version_deg: f64,
    glissade_deg: f64,
    own_aim: Aim,
    own_weight: f64,
    counter_roll_deg: f64,
    /// How far weak muscles leave the eye from where it is sent.
    pub shortfall: Aim,
    /// How much of the version to the left is lost on its way there. Fusion does not make that up.
    pub lost_version_deg: f64,
    /// The eye's Helmholtz azimuth.
    pub azimuth_deg: f64,
}

impl Eye {
    pub fn new(side: Side) -> Self {
        Eye {
            side,
            orbit: Orbit::new(side),
            jerk: Jerk::default(),
            version_deg: 0.0,
            glissade_deg: 0.0,
            own_aim: Aim::ZERO,
            own_weight: 0.0,
            counter_roll_deg: 0.0,
            shortfall: Aim::ZERO,
            lost_version_deg: 0.0,
            azimuth_deg: 0.0,
        }
    }

    /// Its muscles could not cover several steps' travel in the next one.
    pub fn skip_travel(&mut self) {
        self.orbit.skips_travel = true;
    }

    /// Writes the eye's orientation and activations into `state`.
    pub fn step(&mut self, command: Command, blink: f64, subject: &Subject, stimulus: &Stimulus, state: &mut EyeState) {
        let side = self.side;
        let outward = self.side.sign();
        let conditions = &subject.conditions[side];
        self.jerk.step(DVec2::X * dissociated_drift_deg_s(side, command.version.x, &subject.conditions));
        let version_deg = self.through_brainstem(command.version.x, conditions);
        let shared = command.version.with_x(version_deg)
            + self.jerk.offset_deg
            + outward * dvec2(-command.vergence_deg, command.height_deg) / 2.0;
        let aim = self.with_own_aim(shared, subject, stimulus) - blink * dvec2(outward * BLINK_IN_DEG, BLINK_DOWN_DEG);

        let roll_gain = ADAPTED_COUNTER_ROLL_GAIN.lerp(COUNTER_ROLL_GAIN, conditions.strength(Muscle::SuperiorOblique));
        let roll_deg = (roll_gain * stimulus.head_tilt_deg).clamp(-MOST_COUNTER_ROLL_DEG, MOST_COUNTER_ROLL_DEG);
        lag(&mut self.counter_roll_deg, -outward * roll_deg, COUNTER_ROLL_S);
        let intorsion_deg = self.counter_roll_deg + L2_SHARE * command.vergence_deg.to_radians() * aim.y;
        let sent = angles::direction_of(aim);
        self.orbit.step(angles::orientation(side, sent, intorsion_deg), conditions);

        let mut orientation = self.orbit.orientation();
        let mut direction = orientation * DVec3::Z;
        let pulled = angles::aim_of(direction);
        // A sound eye that is flung about also lags for a moment, which must not break fusion.
        self.shortfall = if conditions.motor_loss() > 0.0 { aim - pulled } else { Aim::ZERO };
        self.lost_version_deg = command.version.x - version_deg;
        self.azimuth_deg = pulled.x;
        state.torsion_deg = angles::intorsion_deg(side, orientation);
        // The check ligaments stop the globe at the end of its range.
        let fick = angles::fick_of(direction);
        let stopped = angles::within_range(fick, Some(side));
        if stopped != fick {
            direction = angles::direction_of_fick(stopped);
            orientation = angles::orientation(side, direction, state.torsion_deg);
            self.azimuth_deg = angles::aim_of(direction).x;
        }
        state.yaw_deg = stopped.x;
        state.pitch_deg = stopped.y;
        // The lids follow the commanded pitch, even if weak muscles keep the eye from reaching it.
        let commanded_pitch_deg = angles::within_range(dvec2(0.0, angles::pitch_deg(sent)), None).y;
        state.lid_follow_deg = super::lids::follow_deg(commanded_pitch_deg);
        state.rotation = orientation.to_array();
        state.activations = self.orbit.activations();
    }

    /// The version reaches the medial rectus by the tract that an internuclear lesion cuts.
    /// Vergence goes another way, and is spared.
    fn through_brainstem(&mut self, version_deg: f64, conditions: &Conditions) -> f64 {
        let outward = self.side.sign();
        let lesion = conditions.degree(Condition::Ino);
        let arrives_deg = past_lesion(self.side, version_deg, conditions);
        let inwards_deg = (outward * (self.version_deg - arrives_deg)).max(0.0);
        self.version_deg = arrives_deg;
        self.glissade_deg += inwards_deg * INO_PULSE_LOSS * lesion;
        lag(&mut self.glissade_deg, 0.0, INO_GLISSADE_S);
        arrives_deg + outward * self.glissade_deg
    }

    fn with_own_aim(&mut self, shared: Aim, subject: &Subject, stimulus: &Stimulus) -> Aim {
        lag(&mut self.own_weight, stimulus.own_weight[self.side], OWN_AIM_S);
        if self.own_weight < 1e-9 {
            self.own_aim = shared;
            self.own_weight = 0.0;
            return shared;
        }
        let centre = DVec3::X * self.side.sign() * subject.half_spacing_m();
        let fick = angles::fick_of(DVec3::from(stimulus.own_target_m[self.side]) - centre);
        let goal = angles::aim_of(angles::direction_of_fick(angles::within_range(fick, Some(self.side))));
        self.own_aim += (goal - self.own_aim) * STEP_S / OWN_AIM_S;
        shared.lerp(self.own_aim, self.own_weight)
    }
}

/// The steady horizontal version that gets past an internuclear lesion on this side.
pub fn past_lesion(side: Side, version_deg: f64, conditions: &Conditions) -> f64 {
    let adducting = side.sign() * version_deg < 0.0;
    version_deg * if adducting { 1.0 - INO_REACH_LOSS * conditions.degree(Condition::Ino) } else { 1.0 }
}

/// The same for a lesion of the pons, which stops both eyes.
pub fn past_gaze_palsy(version_deg: f64, conditions: &Pair<Conditions>) -> f64 {
    let towards = if version_deg > 0.0 { Side::Left } else { Side::Right };
    version_deg * (1.0 - conditions[towards].degree(Condition::GazePalsy))
}
