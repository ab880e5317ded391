//! Accommodation and vergence as two cross-linked loops, and the small vertical vergence.
//!
//! The links follow Schor 1999. Accommodation's constants are from Read et al. 2022, whose predictor
//! cancels the loop's delay, so only the demand is delayed. Vergence's constants and the link gains
//! are tuned to clinical norms. The product of the two links must stay below 1.

use super::fusion::Alignment;
use super::signal::{History, lag};

const BLUR_DELAY_S: f64 = 0.30;
pub const BLUR_GAIN: f64 = 8.0;
const BLUR_LEAK_S: f64 = 2.5;
const LENS_LAG_S: f64 = 0.156;
pub const DARK_FOCUS_D: f64 = 1.0;
const DISPARITY_DELAY_S: f64 = 0.16;
const DISPARITY_GAIN: f64 = 60.0;
const DISPARITY_LEAK_S: f64 = 10.0;
/// Tuned, so that a covered eye shows its phoria within the few seconds of a cover test.
const UNFUSED_LEAK_S: f64 = 2.0;
const VERGENCE_LAG_S: f64 = 0.04;
pub const DARK_VERGENCE_MA: f64 = 0.6;
const VERGENCE_TO_LENS_D_PER_MA: f64 = 0.60;
/// Tuned: vertical fusion is slower than horizontal.
const HEIGHT_LAG_S: f64 = 0.5;
/// What the depth of focus lets the lens leave undone. It is tuned to the usual lag of 0.25 to 0.75 D at 40 cm, and
/// fades as the loop's own lag grows.
const DEPTH_OF_FOCUS_D: f64 = 0.27;
/// The near commands at which it starts, is greatest and has gone.
const DEPTH_OF_FOCUS_FROM_D: [f64; 3] = [1.0, 2.4, 10.5];

/// What the loops are asked for.
#[derive(Clone, Copy, Debug, Default)]
pub struct Demand {
    /// From 0 to 12.
    pub accommodation_d: f64,
    /// The commands that would put both eyes on the target, through any prism and with any weak muscle. The height is
    /// the left eye's over the right's.
    pub vergence_ma: f64,
    pub height_deg: f64,
    /// The vergence that the target's distance alone calls for.
    pub nearness_ma: f64,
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
    pub height_deg: f64,
    /// Whether both eyes are held on the target.
    pub fused: bool,
}

impl NearResponse {
    pub fn new(demand: Demand) -> Self {
        NearResponse {
            demands: History::new(demand),
            blur_drive: 0.0,
            disparity_drive: 0.0,
            accommodation_d: DARK_FOCUS_D,
            vergence_ma: DARK_VERGENCE_MA,
            height_deg: 0.0,
            fused: false,
        }
    }

    pub fn step(&mut self, demand: Demand, alignment: &Alignment, vergence_speed: f64) {
        self.demands.push(demand);
        let blur = self.demands.ago(BLUR_DELAY_S);
        let disparity = self.demands.ago(DISPARITY_DELAY_S);
        self.fused = disparity.eyes_seeing == 2 && alignment.can_fuse(&disparity, self.fused);

        let blur_error = if blur.eyes_seeing > 0 { blur.accommodation_d - self.accommodation_d } else { 0.0 };
        let (disparity_error, leak_s) = if self.fused {
            (disparity.vergence_ma - self.vergence_ma, DISPARITY_LEAK_S / vergence_speed)
        } else {
            (0.0, UNFUSED_LEAK_S)
        };
        // Nearness is where the vergence drive rests. That also focuses the lens, which takes some of it back.
        let kept_share = 1.0 - VERGENCE_TO_LENS_D_PER_MA * alignment.steady_link_ma_per_d();
        let seen_nearness_ma = if disparity.eyes_seeing > 0 { disparity.nearness_ma } else { 0.0 };
        let resting_ma = alignment.nearness_share * seen_nearness_ma / kept_share;

        let lens = self.blur_drive + VERGENCE_TO_LENS_D_PER_MA * self.disparity_drive + DARK_FOCUS_D;
        let tonic_ma = DARK_VERGENCE_MA + alignment.phoria_ma;
        let vergence = self.disparity_drive + alignment.link_ma_per_d * self.blur_drive + tonic_ma;
        lag(&mut self.blur_drive, BLUR_GAIN * blur_error, BLUR_LEAK_S);
        lag(&mut self.disparity_drive, resting_ma + DISPARITY_GAIN * disparity_error, leak_s);
        lag(&mut self.accommodation_d, lens, LENS_LAG_S);
        lag(&mut self.vergence_ma, vergence, VERGENCE_LAG_S);
        if self.fused {
            lag(&mut self.height_deg, disparity.height_deg, HEIGHT_LAG_S);
        } else {
            lag(&mut self.height_deg, 0.0, UNFUSED_LEAK_S);
        }
    }

    /// What goes to the ciliary muscles.
    pub fn lens_command_d(&self) -> f64 {
        let [start_d, peak_d, end_d] = DEPTH_OF_FOCUS_FROM_D;
        let near_d = self.accommodation_d.min(self.vergence_ma);
        let share = ((near_d - start_d) / (peak_d - start_d)).min((end_d - near_d) / (end_d - peak_d));
        self.accommodation_d - DEPTH_OF_FOCUS_D * share.max(0.0)
    }

    /// The effort that narrows the pupil: zero at distance and in the dark.
    pub fn effort_d(&self) -> f64 {
        const AT_DISTANCE_D: f64 = 0.25;
        let seeing = self.demands.ago(0.0).eyes_seeing > 0;
        let effort = (self.accommodation_d + self.vergence_ma) / 2.0 - AT_DISTANCE_D;
        if seeing { effort.max(0.0) } else { 0.0 }
    }
}
