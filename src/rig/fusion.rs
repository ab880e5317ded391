//! Where a person's eyes settle without fusion, and how much of that error fusion can take up.
//!
//! It takes up all of an error as far as its break, and then none until the error has fallen to its recovery.

use glam::FloatExt;

use super::near::{BLUR_GAIN, DARK_FOCUS_D, DARK_VERGENCE_MA, Demand};
use super::signal::ease;
use super::{Condition, Side, Subject};

/// AC/A in metre angles a dioptre, and the share of a target's nearness that converges the eyes by itself. They are
/// tuned to Morgan's phorias, and to the usual angles of the two kinds of accommodative esotropia.
const USUAL_ACA_MA_PER_D: f64 = 0.75;
const LONG_SIGHTED_ACA_MA_PER_D: f64 = 0.95;
const HIGH_ACA_MA_PER_D: f64 = 1.1;
const USUAL_NEARNESS_SHARE: f64 = 0.2;
const HIGH_NEARNESS_SHARE: f64 = 0.85;
/// The share of AC/A that a convergence insufficiency takes (tuned).
const INSUFFICIENT_ACA_LOSS: f64 = 0.5;
/// Over this much long sight, AC/A becomes that of a child who squints from it.
const LONG_SIGHT_D: [f64; 2] = [3.0, 5.0];
/// A phoria in full, in prism dioptres, and the share of it for which the reserves have long since grown (both tuned).
const PHORIA_PD: f64 = 12.0;
const COMPENSATED_SHARE: f64 = 0.8;
/// Morgan's prisms at break and recovery, less his phorias of 1 Δ exo far and 3 Δ near, which they add to.
const FAR_DIVERGING: Reserve = Reserve { break_pd: 6.0, recovery_pd: 3.0 };
const NEAR_DIVERGING: Reserve = Reserve { break_pd: 18.0, recovery_pd: 10.0 };
const FAR_CONVERGING: Reserve = Reserve { break_pd: 20.0, recovery_pd: 11.0 };
const NEAR_CONVERGING: Reserve = Reserve { break_pd: 24.0, recovery_pd: 14.0 };
/// His near test is at 40 cm.
const NEAR_TEST_MA: f64 = 2.5;
/// Tuned: nearer still, effort adds to the converging reserve.
const EFFORT_PD_PER_MA: f64 = 3.8;
/// Tuned: adaptation, which is not modelled, widens the reserve against what this much extra focusing drags.
const ADAPTED_DIVERGING: Reserve = Reserve { break_pd: 18.0, recovery_pd: 14.0 };
const ADAPTED_D: f64 = 3.0;
/// Tuned: it widens the converging reserve likewise, over this much less focusing.
const SPARED_D: f64 = 8.0;
/// It breaks at 2.5 to 3 Δ (Arch Ophthalmol 1953, 49:313). The recovery is tuned.
const VERTICAL: Reserve = Reserve { break_pd: 2.9, recovery_pd: 2.0 };
/// Under 6 cm is normal (the convergence insufficiency trials' criterion).
const NEAR_POINT_M: f64 = 0.05;
/// Tuned: well past that limit, so that a student cannot miss it.
const INSUFFICIENT_NEAR_POINT_M: f64 = 0.18;
/// Tuned: fusion returns only this far inside the near point's nearness.
const NEAR_RECOVERY_SHARE: f64 = 0.85;

struct Reserve {
    break_pd: f64,
    recovery_pd: f64,
}

/// How one person's focusing and converging are linked.
#[derive(Clone, Copy, Debug)]
pub struct Alignment {
    pub link_ma_per_d: f64,
    pub nearness_share: f64,
    /// Converging is positive.
    pub phoria_ma: f64,
    /// The degree of a high AC/A, with which the diverging reserve neither grows nor adapts.
    excess: f64,
    pub near_point_m: f64,
    pd_per_ma: f64,
}

impl Alignment {
    pub fn of(subject: &Subject) -> Alignment {
        let degree = |condition| subject.degree_on_either_side(condition);
        let insufficiency = degree(Condition::ConvergenceInsufficiency);
        let excess = degree(Condition::HighAca);
        let long_sight_d = subject.eye_refraction_d(Side::Left).min(subject.eye_refraction_d(Side::Right));
        let long_sight = ease(f64::inverse_lerp(LONG_SIGHT_D[0], LONG_SIGHT_D[1], long_sight_d));
        let link_ma_per_d =
            USUAL_ACA_MA_PER_D.lerp(LONG_SIGHTED_ACA_MA_PER_D, long_sight).lerp(HIGH_ACA_MA_PER_D, excess);
        let pd_per_ma = subject.pupil_distance_mm / 10.0;
        Alignment {
            link_ma_per_d: link_ma_per_d * (1.0 - INSUFFICIENT_ACA_LOSS * insufficiency),
            nearness_share: USUAL_NEARNESS_SHARE.lerp(HIGH_NEARNESS_SHARE, excess) * (1.0 - insufficiency),
            phoria_ma: PHORIA_PD * (degree(Condition::Esophoria) - degree(Condition::Exophoria)) / pd_per_ma,
            excess,
            near_point_m: NEAR_POINT_M.lerp(INSUFFICIENT_NEAR_POINT_M, insufficiency),
            pd_per_ma,
        }
    }

    /// The vergence that each dioptre of demand brings, once the lens has settled.
    pub fn steady_link_ma_per_d(&self) -> f64 {
        self.link_ma_per_d * BLUR_GAIN / (BLUR_GAIN + 1.0)
    }

    /// Where the vergence settles with one eye covered.
    pub fn unfused_ma(&self, demand: &Demand) -> f64 {
        let from_focus_ma = self.steady_link_ma_per_d() * (demand.accommodation_d - DARK_FOCUS_D);
        DARK_VERGENCE_MA + self.phoria_ma + from_focus_ma + self.nearness_share * demand.nearness_ma
    }

    pub fn can_fuse(&self, demand: &Demand, was_fused: bool) -> bool {
        let pd = |reserve: Reserve| if was_fused { reserve.break_pd } else { reserve.recovery_pd };
        let nearness = (demand.nearness_ma / NEAR_TEST_MA).clamp(0.0, 1.0);
        let adaptation = ((demand.accommodation_d - demand.nearness_ma) / ADAPTED_D).clamp(0.0, 1.0);
        let widened_pd = |reserve, share: f64| pd(FAR_DIVERGING).lerp(pd(reserve), share * (1.0 - self.excess));
        let diverging_pd = widened_pd(NEAR_DIVERGING, nearness).max(widened_pd(ADAPTED_DIVERGING, adaptation));
        let effort_pd = EFFORT_PD_PER_MA * (demand.nearness_ma - NEAR_TEST_MA).max(0.0);
        // Short sight and reading glasses take away focusing's share of convergence, and that is adapted to as well.
        let spared_ma =
            self.steady_link_ma_per_d() * (demand.nearness_ma - demand.accommodation_d).clamp(0.0, SPARED_D);
        let adapted_pd = COMPENSATED_SHARE * spared_ma * self.pd_per_ma;
        let converging_pd = pd(FAR_CONVERGING).lerp(pd(NEAR_CONVERGING), nearness) + effort_pd + adapted_pd;

        let inward_ma = self.unfused_ma(demand) - COMPENSATED_SHARE * self.phoria_ma - demand.vergence_ma;
        let height_pd = 100.0 * demand.height_deg.abs().to_radians();
        demand.nearness_ma * self.near_point_m <= if was_fused { 1.0 } else { NEAR_RECOVERY_SHARE }
            && (-converging_pd..diverging_pd).contains(&(inward_ma * self.pd_per_ma))
            && height_pd < pd(VERTICAL)
    }
}
