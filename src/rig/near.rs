//! Accommodation and vergence as two cross-linked loops.
//!
//! The links follow Schor 1999. Accommodation's constants are from Read et al. 2022, whose predictor
//! cancels the loop's delay, so only the demand is delayed. Vergence's constants and the link gains
//! are tuned to clinical norms. The product of the two links must stay below 1.

use glam::FloatExt;

use super::limits;
use super::signal::{History, lag};

const BLUR_DELAY_S: f64 = 0.30;
const BLUR_GAIN: f64 = 8.0;
const BLUR_LEAK_S: f64 = 2.5;
const LENS_LAG_S: f64 = 0.156;
const DARK_FOCUS_D: f64 = 1.0;
const DISPARITY_DELAY_S: f64 = 0.16;
const DISPARITY_GAIN: f64 = 60.0;
const DISPARITY_LEAK_S: f64 = 10.0;
/// Tuned, so that a covered eye shows its phoria within the few seconds of a cover test.
const UNFUSED_LEAK_S: f64 = 2.0;
const VERGENCE_LAG_S: f64 = 0.04;
const DARK_VERGENCE_MA: f64 = 0.6;
const VERGENCE_TO_LENS_D_PER_MA: f64 = 0.60;
const LENS_TO_VERGENCE_MA_PER_D: f64 = 0.75;
/// Fusion's reach at distance: 19 Δ converging and 7 Δ diverging (Morgan 1944, recalled). The second
/// is widened to 13 Δ, because a lasting demand is partly taken up by adaptation, which is not modelled.
const CONVERGING_RESERVE_MA: f64 = 3.0;
const DIVERGING_RESERVE_MA: f64 = 2.1;
/// Under 6 cm is normal (the convergence insufficiency trials' criterion).
const NEAR_POINT_M: f64 = 0.05;
const INSUFFICIENT_NEAR_POINT_M: f64 = 0.18;
/// Tuned: lost fusion returns only this far inside its reach.
const RECOVERY_SHARE: f64 = 0.85;

/// What the two loops are asked for.
#[derive(Clone, Copy, Debug, Default)]
pub struct Demand {
    /// From 0 to 12.
    pub accommodation_d: f64,
    pub vergence_ma: f64,
    /// How many eyes see the target.
    pub eyes_seeing: usize,
}

#[derive(Clone, Debug)]
pub struct NearResponse {
    demands: History<Demand>,
    blur_drive: f64,
    disparity_drive: f64,
    /// The neural commands, before the lens's and the muscles' limits.
    pub accommodation_d: f64,
    pub vergence_ma: f64,
    /// Whether both eyes are held on the target.
    pub fused: bool,
}

impl NearResponse {
    pub fn new() -> Self {
        NearResponse {
            demands: History::new(Demand::default()),
            blur_drive: 0.0,
            disparity_drive: 0.0,
            accommodation_d: DARK_FOCUS_D,
            vergence_ma: DARK_VERGENCE_MA,
            fused: false,
        }
    }

    /// `insufficiency` is the degree of convergence insufficiency.
    pub fn step(&mut self, demand: Demand, insufficiency: f64, vergence_speed: f64) {
        self.demands.push(demand);
        let blur = self.demands.ago(BLUR_DELAY_S);
        let disparity = self.demands.ago(DISPARITY_DELAY_S);
        let link = LENS_TO_VERGENCE_MA_PER_D * (1.0 - 0.5 * insufficiency);
        self.fused = disparity.eyes_seeing == 2 && self.can_fuse(disparity, link, insufficiency);

        let blur_error = if blur.eyes_seeing > 0 { blur.accommodation_d - self.accommodation_d } else { 0.0 };
        let (disparity_error, leak_s) = if self.fused {
            (disparity.vergence_ma - self.vergence_ma, DISPARITY_LEAK_S / vergence_speed)
        } else {
            (0.0, UNFUSED_LEAK_S)
        };
        let lens = self.blur_drive + VERGENCE_TO_LENS_D_PER_MA * self.disparity_drive + DARK_FOCUS_D;
        let vergence = self.disparity_drive + link * self.blur_drive + DARK_VERGENCE_MA;
        lag(&mut self.blur_drive, BLUR_GAIN * blur_error, BLUR_LEAK_S);
        lag(&mut self.disparity_drive, DISPARITY_GAIN * disparity_error, leak_s);
        lag(&mut self.accommodation_d, lens, LENS_LAG_S);
        lag(&mut self.vergence_ma, vergence, VERGENCE_LAG_S);
    }

    /// Fusion breaks inside the near point, or when focusing drags the eyes too far from the target.
    fn can_fuse(&self, demand: Demand, link: f64, insufficiency: f64) -> bool {
        let reach = if self.fused { 1.0 } else { RECOVERY_SHARE };
        let usual_d = limits::ACCOMMODATION_D.hold(demand.vergence_ma);
        let drag_ma = link * BLUR_GAIN / (BLUR_GAIN + 1.0) * (demand.accommodation_d - usual_d);
        let near_point_m = NEAR_POINT_M.lerp(INSUFFICIENT_NEAR_POINT_M, insufficiency);
        // The converging reserve grows at near.
        demand.vergence_ma * near_point_m <= reach
            && drag_ma < reach * DIVERGING_RESERVE_MA
            && -drag_ma < reach * (CONVERGING_RESERVE_MA + 0.6 * demand.vergence_ma)
    }

    /// Starts as if fusion had never been lost, so that a target just within reach is fused.
    pub fn assume_fused(&mut self, demand: Demand) {
        self.demands = History::new(demand);
        self.fused = true;
    }

    /// The effort that narrows the pupil: zero at distance and in the dark.
    pub fn effort_d(&self) -> f64 {
        const AT_DISTANCE_D: f64 = 0.25;
        let seeing = self.demands.ago(0.0).eyes_seeing > 0;
        let effort = (self.accommodation_d + self.vergence_ma) / 2.0 - AT_DISTANCE_D;
        if seeing { effort.max(0.0) } else { 0.0 }
    }
}
