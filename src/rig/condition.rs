use serde::{Deserialize, Serialize};

use super::muscle::Muscle;

/// Something wrong on one side. Errors of focus and age are numbers of the [`Subject`](super::Subject).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Condition {
    /// Weakens four of the six muscles, the levator, the pupil's sphincter and the ciliary muscle.
    ThirdNervePalsy,
    /// Weakens the superior oblique.
    FourthNervePalsy,
    /// Weakens the lateral rectus.
    SixthNervePalsy,
    /// Internuclear ophthalmoplegia, on the side that adducts poorly.
    Ino,
    /// Loss of the sympathetic supply to the dilator and to Müller's muscle.
    Horner,
    /// Relative afferent pupillary defect: this eye reports less light.
    Rapd,
    /// A tonic pupil.
    Adie,
    /// A small pupil that reacts to nearness and not to light.
    ArgyllRobertson,
    /// A remote near point of convergence, on the side that drifts out.
    ConvergenceInsufficiency,
    /// Constant drift, with fast phases towards this side.
    VestibularNystagmus,
    /// Drift back to the centre on looking towards this side.
    GazeEvokedNystagmus,
    /// Accelerating drift, with fast phases towards this side.
    InfantileNystagmus,
    /// A cloudy lens, with a shift towards short sight.
    Cataract,
    /// Drops that paralyse the sphincter and the ciliary muscle.
    CycloplegicDrops,
    /// Weakens that muscle alone.
    WeakLateralRectus,
    /// Weakens that muscle alone.
    WeakMedialRectus,
    /// Weakens that muscle alone.
    WeakSuperiorRectus,
    /// Weakens that muscle alone.
    WeakInferiorRectus,
    /// Weakens that muscle alone.
    WeakSuperiorOblique,
    /// Weakens that muscle alone.
    WeakInferiorOblique,
    /// Weakens the muscle that lifts the upper lid.
    WeakLevator,
}

impl Condition {
    pub(crate) const ALL: [Condition; 21] = {
        use Condition::*;
        [
            ThirdNervePalsy,
            FourthNervePalsy,
            SixthNervePalsy,
            Ino,
            Horner,
            Rapd,
            Adie,
            ArgyllRobertson,
            ConvergenceInsufficiency,
            VestibularNystagmus,
            GazeEvokedNystagmus,
            InfantileNystagmus,
            Cataract,
            CycloplegicDrops,
            WeakLateralRectus,
            WeakMedialRectus,
            WeakSuperiorRectus,
            WeakInferiorRectus,
            WeakSuperiorOblique,
            WeakInferiorOblique,
            WeakLevator,
        ]
    };
}

/// How far each [`Condition`] is present on one side. The default is a healthy eye.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Conditions([f64; Condition::ALL.len()]);

impl Conditions {
    /// Sets a condition's degree, from 0 (absent) to 1 (complete).
    pub fn set(&mut self, condition: Condition, degree: f64) {
        self.0[condition as usize] = super::limits::SHARE.hold(degree);
    }

    /// A condition's degree, from 0 (absent) to 1 (complete).
    pub fn degree(&self, condition: Condition) -> f64 {
        self.0[condition as usize]
    }

    /// The share of a function that two conditions leave.
    pub(crate) fn spared_by(&self, one: Condition, other: Condition) -> f64 {
        (1.0 - self.degree(one)) * (1.0 - self.degree(other))
    }

    pub(crate) fn strength(&self, muscle: Muscle) -> f64 {
        self.spared_by(muscle.anatomy().nerve, muscle.anatomy().weakness)
    }

    /// Zero for an eye that goes where it is sent; of two eyes, the lower one takes up fixation.
    pub(crate) fn motor_loss(&self) -> f64 {
        let muscles: f64 = Muscle::ALL.iter().map(|&muscle| 1.0 - self.strength(muscle)).sum();
        muscles + self.degree(Condition::Ino)
    }
}
