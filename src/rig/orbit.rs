//! The globe in its orbit, and the innervation that moves it.
//!
//! The plant is a viscous spring on the globe's rotation vector. The horizontal recti's pulleys turn
//! their pull by half the eye's angle, which keeps their axes constant in that space; the other four
//! pull about axes fixed in the head. The brain sends the pulse and step that would move a *healthy* eye as
//! commanded, so every palsy's pattern is what the remaining muscles make of those signals.

use glam::{DMat3, DQuat, DVec3};
use strum::VariantArray;

use super::muscle::Muscle;
use super::{Conditions, EyeState, STEP_S, Side, angles};

/// The plant's dominant time constant (Harris & Wolpert 1998).
const PLANT_S: f64 = 0.224;
/// Pulls are in degrees: the angle at which each would hold the eye alone. These resting pulls of
/// the three pairs are tuned to the usual size of complete sixth and fourth nerve palsies.
const TONE_DEG: DVec3 = DVec3::new(14.0, 12.0, 10.0);
/// At an activation of 1 (tuned).
const GREATEST_PULL_DEG: f64 = 250.0;

#[derive(Clone, Debug)]
pub struct Orbit {
    axes: [DVec3; 6],
    /// Rotation vectors, in degrees.
    commanded: DVec3,
    actual: DVec3,
    /// Each pair's first pull less its second.
    drive: DVec3,
    pulls_deg: [f64; 6],
    /// Whether the next step takes the globe to its command at once, however far off that is.
    pub skips_travel: bool,
}

impl Orbit {
    pub fn new(side: Side) -> Self {
        let axes = std::array::from_fn(|index| Muscle::VARIANTS[index].axis(side));
        Orbit {
            axes,
            commanded: DVec3::ZERO,
            actual: DVec3::ZERO,
            drive: DVec3::ZERO,
            pulls_deg: [0.0; 6],
            skips_travel: false,
        }
    }

    pub fn step(&mut self, command: DQuat, conditions: &Conditions) {
        let next = angles::rotation_deg(command);
        if std::mem::take(&mut self.skips_travel) {
            self.commanded = next;
            self.actual = next;
            return;
        }
        let pulse = (next - self.commanded) * PLANT_S / STEP_S;
        self.innervate(self.commanded + pulse, conditions);
        self.commanded = next;
        self.actual += (self.torque() - self.actual) * STEP_S / PLANT_S;
    }

    /// Where the eye would come to rest under a steady command.
    pub fn at_rest(side: Side, command: DQuat, conditions: &Conditions) -> DQuat {
        let mut orbit = Orbit::new(side);
        orbit.commanded = angles::rotation_deg(command);
        orbit.innervate(orbit.commanded, conditions);
        for _ in 0..12 {
            orbit.actual = orbit.torque();
        }
        orbit.orientation()
    }

    pub fn orientation(&self) -> DQuat {
        angles::turn(self.actual)
    }

    pub fn activations(&self) -> [f64; 6] {
        self.pulls_deg.map(|pull| pull / GREATEST_PULL_DEG)
    }

    fn axes_at(&self, rotation_deg: DVec3) -> [DVec3; 6] {
        let half_back = angles::turn(-0.5 * rotation_deg);
        let mut axes = self.axes;
        for axis in &mut axes[Muscle::SuperiorRectus as usize..] {
            *axis = half_back * *axis;
        }
        axes
    }

    fn torque(&self) -> DVec3 {
        self.axes_at(self.actual).iter().zip(self.pulls_deg).map(|(axis, pull)| *axis * pull).sum()
    }

    /// Finds by Newton's method the three drives whose healthy pulls add up to `torque`.
    fn innervate(&mut self, torque: DVec3, conditions: &Conditions) {
        let axes = self.axes_at(self.commanded);
        let mut pulls_deg = [DVec3::ZERO; 2];
        // Each pair's first muscle, and each pair's second.
        let [firsts, seconds] = [0, 1].map(|first| DMat3::from_cols(axes[first], axes[first + 2], axes[first + 4]));
        for _ in 0..6 {
            let (first, first_slope) = recruit(self.drive);
            let (second, second_slope) = recruit(-self.drive);
            pulls_deg = [first, second];
            let missing = torque - firsts * first - seconds * second;
            if missing.length_squared() < 1e-10 {
                break;
            }
            let slopes = firsts.mul_diagonal_scale(first_slope) - seconds.mul_diagonal_scale(second_slope);
            self.drive += slopes.inverse() * missing;
        }
        for (index, &muscle) in Muscle::VARIANTS.iter().enumerate() {
            self.pulls_deg[index] =
                pulls_deg[index % 2][index / 2].min(GREATEST_PULL_DEG) * conditions.strength(muscle);
        }
    }
}

impl EyeState {
    /// A muscle's pull, as a multiple of its pull at rest.
    pub(crate) fn exertion(&self, muscle: Muscle) -> f64 {
        self.activations[muscle as usize] * GREATEST_PULL_DEG / TONE_DEG[muscle as usize / 2]
    }
}

/// Reciprocal innervation: the pulls and their slopes, of one muscle in each pair, as the drive favours
/// it. A pull fades smoothly to nothing while its antagonist takes over.
fn recruit(drive: DVec3) -> (DVec3, DVec3) {
    let share = (0.5 + drive * (8.0 * TONE_DEG).recip()).clamp(DVec3::ZERO, DVec3::ONE);
    (drive.max(4.0 * TONE_DEG * share * share), share)
}
