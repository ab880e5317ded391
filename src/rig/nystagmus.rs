//! Jerk nystagmus: a slow drift, and a saccade that undoes it. Sizes are within the usual 1 to 5 Hz
//! and 1 to 10° (Leigh & Zee 2015, recalled).

use glam::dvec2;

use super::saccade::Saccade;
use super::{Condition, Conditions, Pair, STEP_S, Side};

const SLOW_PHASE_S: f64 = 0.33;
const VESTIBULAR_DEG_S: f64 = 10.0;
/// The time constant of a leaky gaze-holding integrator.
const LEAK_S: f64 = 1.5;
const INFANTILE_START_DEG_S: f64 = 3.0;
const INFANTILE_GROWTH_S: f64 = 0.12;
const DISSOCIATED_DEG_S: f64 = 7.0;

#[derive(Clone, Debug, Default)]
pub struct Jerk {
    /// To the subject's left.
    pub offset_deg: f64,
    drifted_s: f64,
    fast_phase: Option<Saccade>,
}

impl Jerk {
    pub fn step(&mut self, drift_deg_s: f64) {
        if let Some(movement) = self.fast_phase.as_mut().and_then(Saccade::step) {
            self.offset_deg += movement.x;
            return;
        }
        self.offset_deg += drift_deg_s * STEP_S;
        self.drifted_s += STEP_S;
        self.fast_phase = None;
        if self.drifted_s >= SLOW_PHASE_S {
            self.drifted_s = 0.0;
            self.fast_phase = Some(Saccade::new(dvec2(-self.offset_deg, 0.0), 1.0));
        }
    }

    /// The drift that both eyes share, while the gaze is sent `gaze_deg` to the left.
    pub fn conjugate_drift_deg_s(&self, gaze_deg: f64, conditions: &Pair<Conditions>) -> f64 {
        let away_from = |side: Side| {
            let degree = |condition| conditions[side].degree(condition);
            let eccentricity_deg = (side.sign() * (gaze_deg + self.offset_deg)).max(0.0);
            let slipped_deg = (-side.sign() * self.offset_deg).clamp(0.0, 10.0);
            -side.sign()
                * (degree(Condition::VestibularNystagmus) * VESTIBULAR_DEG_S
                    + degree(Condition::GazeEvokedNystagmus) * eccentricity_deg / LEAK_S
                    + degree(Condition::InfantileNystagmus)
                        * (INFANTILE_START_DEG_S + slipped_deg / INFANTILE_GROWTH_S))
        };
        away_from(Side::Left) + away_from(Side::Right)
    }
}

/// In internuclear ophthalmoplegia the *other* eye drifts back whenever it is turned out.
pub fn dissociated_drift_deg_s(side: Side, gaze_deg: f64, conditions: &Pair<Conditions>) -> f64 {
    let turned_out = ((side.sign() * gaze_deg - 5.0) / 15.0).clamp(0.0, 1.0);
    -side.sign() * DISSOCIATED_DEG_S * turned_out * conditions[side.other()].degree(Condition::Ino)
}
