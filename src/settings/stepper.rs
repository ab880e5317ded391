//! Fits the rig's fixed steps to frames of any length.

use glam::{DVec3, FloatExt};

use crate::rig::{STEP_S, Stimulus};

#[derive(Clone, Default)]
pub struct Stepper {
    /// Time that is still to be simulated: less than one step.
    remainder_s: f64,
    last: Stimulus,
}

impl Stepper {
    pub fn new(last: Stimulus) -> Stepper {
        Stepper { remainder_s: 0.0, last }
    }

    /// How many steps this much more time brings.
    pub fn due(&mut self, seconds: f64) -> u32 {
        self.remainder_s += seconds;
        let steps = (self.remainder_s / STEP_S + 1e-6) as u32;
        self.remainder_s -= f64::from(steps) * STEP_S;
        steps
    }

    /// The next glide starts from here.
    pub fn jump_to(&mut self, stimulus: Stimulus) {
        self.last = stimulus;
    }

    /// A stimulus for each step that is due. If it `glides`, what the eyes' reflexes take the speed of moves
    /// evenly to `goal`: the target, and the head's yaw and pitch.
    pub fn towards(&mut self, goal: Stimulus, seconds: f64, glides: bool) -> impl Iterator<Item = Stimulus> + use<> {
        let from = self.last;
        let steps = self.due(seconds);
        if steps > 0 {
            self.last = goal;
        }
        (1..=steps).map(move |step| {
            let share = if glides { f64::from(step) / f64::from(steps) } else { 1.0 };
            Stimulus {
                target_m: goal
                    .target_m
                    .map(|to| DVec3::from(from.target_m.unwrap_or(to)).lerp(to.into(), share).into()),
                head_yaw_deg: from.head_yaw_deg.lerp(goal.head_yaw_deg, share),
                head_pitch_deg: from.head_pitch_deg.lerp(goal.head_pitch_deg, share),
                ..goal
            }
        })
    }
}
