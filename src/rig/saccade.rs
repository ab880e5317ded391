use std::f64::consts::FRAC_PI_2;

use glam::{DVec2, FloatExt};

use super::STEP_S;

/// The main sequence, 14 ms + 2.8 ms a degree: a fit to the Lund 2013 recordings.
const BASE_S: f64 = 0.014;
const S_PER_DEG: f64 = 0.0028;

/// A saccade in flight. Its speed rises and falls as two quarter sines.
#[derive(Clone, Copy, Debug)]
pub struct Saccade {
    jump_deg: DVec2,
    duration_s: f64,
    rising_share: f64,
    elapsed_s: f64,
}

impl Saccade {
    /// `speed` is a multiple of the normal one.
    pub fn new(jump_deg: DVec2, speed: f64) -> Self {
        let amplitude_deg = jump_deg.length();
        // Acceleration takes 45% of the time up to 10°, and 20% from 50° (Collewijn 1988).
        let rising_share = 0.45.lerp(0.2, ((amplitude_deg - 10.0) / 40.0).clamp(0.0, 1.0));
        Saccade { jump_deg, duration_s: (BASE_S + S_PER_DEG * amplitude_deg) / speed, rising_share, elapsed_s: 0.0 }
    }

    /// This step's movement, or nothing once it has landed.
    pub fn step(&mut self) -> Option<DVec2> {
        if self.elapsed_s >= self.duration_s {
            return None;
        }
        let before = self.covered();
        self.elapsed_s += STEP_S;
        Some(self.jump_deg * (self.covered() - before))
    }

    fn covered(&self) -> f64 {
        let time = (self.elapsed_s / self.duration_s).min(1.0);
        let rise = self.rising_share;
        if time < rise {
            rise * (1.0 - (FRAC_PI_2 * time / rise).cos())
        } else {
            rise + (1.0 - rise) * (FRAC_PI_2 * (time - rise) / (1.0 - rise)).sin()
        }
    }
}
