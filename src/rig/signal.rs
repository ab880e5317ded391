//! Small blocks that the models are built from.

use fastrand::Rng;
use glam::FloatExt;

use super::STEP_S;

/// The last half second of a signal.
#[derive(Clone, Debug)]
pub struct History<T> {
    samples: Box<[T; 512]>,
    newest: usize,
}

impl<T: Copy> History<T> {
    pub fn new(value: T) -> Self {
        History { samples: Box::new([value; 512]), newest: 0 }
    }

    pub fn push(&mut self, value: T) {
        self.newest = (self.newest + 1) % self.samples.len();
        self.samples[self.newest] = value;
    }

    pub fn ago(&self, seconds: f64) -> T {
        let steps = (seconds / STEP_S + 0.5) as usize;
        self.samples[(self.newest + self.samples.len() - steps) % self.samples.len()]
    }
}

/// One step of a first-order lag.
pub fn lag(value: &mut f64, goal: f64, time_constant_s: f64) {
    let gap = (goal - *value) * (1.0 - STEP_S / time_constant_s);
    // A gap left to decay would end among the subnormal numbers, which are slow.
    *value = if gap.abs() < 1e-12 { goal } else { goal - gap };
}

/// Eases from 0 to 1 as `progress` does.
pub fn ease(progress: f64) -> f64 {
    let t = progress.clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// A number between -1 and 1.
pub fn random_signed(rng: &mut Rng) -> f64 {
    2.0 * rng.f64() - 1.0
}

/// Smooth noise between -1 and 1 (0.5 rms), with its power below a given frequency.
#[derive(Clone, Debug, Default)]
pub struct SmoothNoise {
    from: f64,
    to: f64,
    progress: f64,
}

impl SmoothNoise {
    /// Glides to zero while not `running`.
    pub fn step(&mut self, hertz: f64, running: bool, rng: &mut Rng) -> f64 {
        self.progress += 2.0 * hertz * STEP_S;
        if self.progress >= 1.0 || running && self.from == self.to {
            let to = if running { random_signed(rng) } else { 0.0 };
            *self = SmoothNoise { from: self.to, to, progress: 0.0 };
        }
        self.from.lerp(self.to, ease(self.progress))
    }
}

/// Switches an output between its control loop and a manual setting, without a jump.
#[derive(Clone, Debug, Default)]
pub struct ManualOverride {
    output: f64,
    held: Option<f64>,
    offset: f64,
}

impl ManualOverride {
    const EASE_S: f64 = 0.08;

    /// While not `automatic`, gives the `manual` value, or else holds the last output.
    pub fn step(&mut self, from_loop: f64, automatic: bool, manual: Option<f64>) -> f64 {
        let held = if automatic { None } else { Some(manual.or(self.held).unwrap_or(self.output)) };
        let goal = held.unwrap_or(from_loop);
        if held != self.held {
            self.held = held;
            self.offset = self.output - goal;
        }
        lag(&mut self.offset, 0.0, Self::EASE_S);
        self.output = goal + self.offset;
        self.output
    }
}
