//! When the lids blink, and how fast.

use fastrand::Rng;

use super::signal::ease;
use super::{Blink, Pair, STEP_S, Side, Stimulus};

/// Durations from VanderWerf 2003 (recalled).
const SPONTANEOUS: Timing = Timing { down_s: 0.090, up_s: 0.240 };
const VOLUNTARY: Timing = Timing { down_s: 0.085, up_s: 0.190 };
const REFLEX: Timing = Timing { down_s: 0.070, up_s: 0.140 };
/// The muscle answers a tap in 21 to 40 ms (Kugelberg), and a flash in 50 to 80 ms (docs/validation.md).
const TOUCH_LATENCY_S: f64 = 0.040;
const FLASH_LATENCY_S: f64 = 0.065;
/// Between spontaneous blinks (tuned).
const SHORTEST_INTERVAL_S: f64 = 1.0;
/// Tuned: a flash is this much brighter than the moment before, so that a pen torch is not one.
const FLASH_RISE_CD_M2: f64 = 3000.0;
const FLASH_RATIO: f64 = 20.0;

/// How long a lid takes to close and to open.
#[derive(Clone, Copy, Debug)]
struct Timing {
    down_s: f64,
    up_s: f64,
}

/// One lid's way down and up.
#[derive(Clone, Copy, Debug, Default)]
struct Sweep {
    /// Negative during the latency.
    elapsed_s: f64,
    down_s: f64,
    up_s: f64,
}

impl Sweep {
    fn closure(&self) -> f64 {
        if self.elapsed_s < self.down_s {
            return ease(self.elapsed_s / self.down_s);
        }
        // The lid comes up quickly and then creeps the last of the way.
        let progress = (self.elapsed_s - self.down_s) / self.up_s;
        1.0 - ease(progress * (1.4 - 0.4 * progress))
    }
}

#[derive(Clone, Debug, Default)]
pub struct Blinks {
    /// A reflex can fall on top of another blink, so each eye has one of each.
    sweeps: Pair<[Option<Sweep>; 2]>,
    pub until_next_s: Option<f64>,
    last_light_cd_m2: Option<f64>,
    /// Requested blinks. They start in the next step, because the latency comes with the stimulus.
    voluntary: Pair<bool>,
}

impl Blinks {
    pub fn request(&mut self, blink: Blink) {
        match blink {
            Blink::Voluntary => self.voluntary = Pair::from_fn(|_| true),
            Blink::LeftWink => self.voluntary.left = true,
            Blink::RightWink => self.voluntary.right = true,
            Blink::Reflex => self.start(&Side::BOTH, TOUCH_LATENCY_S, REFLEX),
        }
    }

    pub fn start_unprompted(&mut self) {
        self.start(&Side::BOTH, 0.0, SPONTANEOUS);
    }

    fn start(&mut self, sides: &[Side], latency_s: f64, Timing { down_s, up_s }: Timing) {
        for &side in sides {
            if let Some(free) = self.sweeps[side].iter_mut().find(|sweep| sweep.is_none()) {
                *free = Some(Sweep { elapsed_s: -latency_s, down_s, up_s });
            }
        }
        self.until_next_s = None;
    }

    /// Each eye's closure, from 0 to 1.
    pub fn step(&mut self, light_cd_m2: Pair<f64>, stimulus: &Stimulus, rng: &mut Rng) -> Pair<f64> {
        for side in Side::BOTH {
            if std::mem::take(&mut self.voluntary[side]) {
                self.start(&[side], stimulus.blink_latency_s, VOLUNTARY);
            }
        }
        let light = light_cd_m2.left.max(light_cd_m2.right);
        let before = self.last_light_cd_m2.replace(light).unwrap_or(light);
        if light > before + FLASH_RISE_CD_M2 && light > before * FLASH_RATIO {
            self.start(&Side::BOTH, FLASH_LATENCY_S, REFLEX);
        }
        if stimulus.spontaneous {
            // Two exponential waits in a row give the skewed intervals of real blinking.
            let until_next_s = self.until_next_s.get_or_insert_with(|| {
                let wait = -((1.0 - rng.f64()) * (1.0 - rng.f64())).ln() / 2.0;
                SHORTEST_INTERVAL_S + (60.0 / stimulus.blinks_per_minute - SHORTEST_INTERVAL_S) * wait
            });
            *until_next_s -= STEP_S;
            if *until_next_s <= 0.0 {
                self.start_unprompted();
            }
        }
        Pair::from_fn(|side| {
            let mut closure: f64 = 0.0;
            for slot in &mut self.sweeps[side] {
                if slot.is_some_and(|sweep| sweep.elapsed_s >= sweep.down_s + sweep.up_s) {
                    *slot = None;
                }
                if let Some(sweep) = slot {
                    closure = closure.max(sweep.closure());
                    sweep.elapsed_s += STEP_S;
                }
            }
            closure
        })
    }
}
