//! What the ciliary muscles and lenses make of the command to accommodate.

use fastrand::Rng;

use super::drops::Drug;
use super::signal::{ManualOverride, SmoothNoise, lag};
use super::{Condition, Pair, STEP_S, Side, Stimulus, Subject, limits};

/// Hertz and dioptres of the slow and fast microfluctuations: 0.1 D rms together (Charman & Heron
/// 1988, recalled).
const FLUCTUATIONS: [(f64, f64); 2] = [(0.5, 0.2), (1.8, 0.08)];
/// They are smallest in a relaxed eye, and full from 2 D (tuned).
const RELAXED_FLUCTUATION_SHARE: f64 = 0.4;
const FLUCTUATION_SHARE_PER_D: f64 = 0.3;
/// A tonic ciliary muscle takes seconds (Loewenfeld 1993, recalled).
const TONIC_LAG_S: f64 = 1.5;
/// 1 to 5 D in the young (recalled).
const PILOCARPINE_D: f64 = 3.0;

#[derive(Clone, Debug, Default)]
pub struct Ciliary {
    manual: ManualOverride,
    fluctuations: [SmoothNoise; 2],
    /// The muscle contracts at any age; an old lens merely fails to follow.
    pub effort_d: Pair<f64>,
}

impl Ciliary {
    pub fn step(&mut self, command_d: f64, subject: &Subject, stimulus: &Stimulus, rng: &mut Rng) {
        let waves = self.fluctuations.iter_mut().zip(FLUCTUATIONS);
        let noise: f64 = waves.map(|(wave, (hertz, size))| size * wave.step(hertz, stimulus.spontaneous, rng)).sum();
        let noise_share = (RELAXED_FLUCTUATION_SHARE + FLUCTUATION_SHARE_PER_D * command_d).clamp(0.0, 1.0);
        let live_d = limits::ACCOMMODATION_D.hold(command_d + noise * noise_share);
        let shown_d = self.manual.step(live_d, stimulus.auto_accommodation, stimulus.accommodation_d);
        for side in Side::BOTH {
            let lag_s = STEP_S + TONIC_LAG_S * subject.conditions[side].degree(Condition::Adie);
            let spasm_d = PILOCARPINE_D * subject.drops[side].effect(Drug::Pilocarpine) * subject.unblocked(side);
            let goal_d = limits::ACCOMMODATION_D.hold((subject.ciliary_strength(side) * shown_d).max(spasm_d));
            lag(&mut self.effort_d[side], goal_d, lag_s);
        }
    }
}
