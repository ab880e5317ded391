//! Jerk nystagmus: a slow drift, and a saccade that undoes it. docs/validation.md has the sources.

use glam::{DVec2, FloatExt};

use super::angles::Aim;
use super::near::Demand;
use super::saccade::Saccade;
use super::signal::lag;
use super::{Condition, Conditions, Pair, STEP_S, Side};

/// About three beats a second. A slow drift goes on for longer, until there is something to undo (tuned).
const SLOW_PHASE_S: [f64; 2] = [0.31, 0.7];
const SMALLEST_BEAT_DEG: f64 = 1.2;
/// The slow phase of a full vestibular loss, in the dark (tuned).
const VESTIBULAR_DEG_S: f64 = 10.0;
/// Alexander's law: it is faster looking towards the fast phase (Bockisch 2013).
const ALEXANDER_PER_S: f64 = 0.35;
/// What fixation leaves of it (recalled). In neuritis it leaves about 0.2 (doi 10.3109/00016480902725247).
const FIXATED_SHARE: f64 = 0.3;
/// The time constant of a leaky gaze-holding integrator: 1 to 5 s (recalled).
const LEAK_S: f64 = 2.0;
/// An infantile slow phase speeds up: its first speed, and the time constant of its growth (tuned).
const INFANTILE_START_DEG_S: f64 = 3.0;
const INFANTILE_GROWTH_S: f64 = 0.12;
/// The null is usually within 10° of the centre (recalled). The other four are tuned.
const NULL_DEG: f64 = 10.0;
const AT_NULL_SHARE: f64 = 0.3;
const NULL_WIDTH_DEG: f64 = 30.0;
const CONVERGED_SHARE: f64 = 0.6;
const UNFIXATED_SHARE: f64 = 0.5;
/// Convergence has done all that it can by 33 cm.
const CONVERGED_MA: f64 = 3.0;
/// The slow phase of the abducting eye in an internuclear ophthalmoplegia (tuned).
const DISSOCIATED_DEG_S: f64 = 7.0;
/// The optokinetic gain is 0.8 to 0.9 up to 40°/s, and then falls (recalled). Vertically the speed levels off at 40°/s
/// (J Vestib Res 1992, 2:99).
const OPTOKINETIC_GAIN: [f64; 2] = [0.85, 0.3];
const OPTOKINETIC_KNEE_DEG_S: f64 = 40.0;
/// How soon the eyes take up the stripes' speed (tuned).
const OPTOKINETIC_LAG_S: f64 = 0.12;

#[derive(Clone, Debug, Default)]
pub struct Jerk {
    pub offset_deg: Aim,
    drifted_s: f64,
    fast_phase: Option<Saccade>,
}

impl Jerk {
    pub fn step(&mut self, drift_deg_s: DVec2) {
        if let Some(movement) = self.fast_phase.as_mut().and_then(Saccade::step) {
            self.offset_deg += movement;
            return;
        }
        self.offset_deg += drift_deg_s * STEP_S;
        self.drifted_s += STEP_S;
        self.fast_phase = None;
        let is_small = self.offset_deg.length_squared() < SMALLEST_BEAT_DEG.powi(2);
        if self.drifted_s >= SLOW_PHASE_S[usize::from(is_small)] {
            self.drifted_s = 0.0;
            self.fast_phase = Some(Saccade::new(-self.offset_deg, 1.0));
        }
    }
}

/// The kinds that both eyes share.
#[derive(Clone, Debug, Default)]
pub struct Nystagmus {
    pub jerk: Jerk,
    following_deg_s: DVec2,
}

impl Nystagmus {
    /// The gaze is sent `gaze_deg` to the left.
    pub fn step(&mut self, gaze_deg: f64, stripes_deg_s: DVec2, demand: &Demand, conditions: &Pair<Conditions>) {
        let goal_deg_s = if demand.eyes_seeing > 0 { optokinetic_deg_s(stripes_deg_s) } else { DVec2::ZERO };
        lag(&mut self.following_deg_s.x, goal_deg_s.x, OPTOKINETIC_LAG_S);
        lag(&mut self.following_deg_s.y, goal_deg_s.y, OPTOKINETIC_LAG_S);
        let leftward_deg_s = |side: Side| {
            let [gaze_deg, offset_deg] = [gaze_deg, self.jerk.offset_deg.x].map(|degrees| side.sign() * degrees);
            -side.sign() * drift_deg_s(gaze_deg, offset_deg, demand, &conditions[side])
        };
        self.jerk.step(self.following_deg_s + DVec2::X * (leftward_deg_s(Side::Left) + leftward_deg_s(Side::Right)));
    }
}

/// Away from the side that has these conditions. The angles are towards it.
fn drift_deg_s(gaze_deg: f64, offset_deg: f64, demand: &Demand, conditions: &Conditions) -> f64 {
    let is_fixating = demand.eyes_seeing > 0;
    let suppression = if is_fixating { FIXATED_SHARE } else { 1.0 };
    let vestibular = suppression * (VESTIBULAR_DEG_S + ALEXANDER_PER_S * gaze_deg).max(0.0);
    let gaze_evoked = (gaze_deg + offset_deg).max(0.0) / LEAK_S;

    // It drifts towards its null, and so the beat reverses just beyond that.
    let from_null_deg = gaze_deg + NULL_DEG;
    let way = (from_null_deg + 2.0).signum();
    let damping = 1.0.lerp(CONVERGED_SHARE, (demand.nearness_ma / CONVERGED_MA).min(1.0));
    let share = (AT_NULL_SHARE + from_null_deg.abs() / NULL_WIDTH_DEG).min(1.0)
        * if is_fixating { damping } else { UNFIXATED_SHARE };
    let slipped_deg = (-way * offset_deg).clamp(0.0, 10.0);
    let infantile = way * share * (INFANTILE_START_DEG_S + slipped_deg / INFANTILE_GROWTH_S);

    conditions.degree(Condition::VestibularNystagmus) * vestibular
        + conditions.degree(Condition::GazeEvokedNystagmus) * gaze_evoked
        + conditions.degree(Condition::InfantileNystagmus) * infantile
}

fn optokinetic_deg_s(stripes_deg_s: DVec2) -> DVec2 {
    let knee = DVec2::splat(OPTOKINETIC_KNEE_DEG_S);
    let slow = stripes_deg_s.clamp(-knee, knee);
    let following = OPTOKINETIC_GAIN[0] * slow + OPTOKINETIC_GAIN[1] * (stripes_deg_s - slow);
    following.with_y(following.y.clamp(-knee.y, knee.y))
}

/// In internuclear ophthalmoplegia the *other* eye drifts back whenever it is turned out.
pub fn dissociated_drift_deg_s(side: Side, gaze_deg: f64, conditions: &Pair<Conditions>) -> f64 {
    let turned_out = ((side.sign() * gaze_deg - 5.0) / 15.0).clamp(0.0, 1.0);
    -side.sign() * DISSOCIATED_DEG_S * turned_out * conditions[side.other()].degree(Condition::Ino)
}
