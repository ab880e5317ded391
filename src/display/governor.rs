//! Lowers resolution and detail before frames are missed, and raises them again.

/// The share of the resolution, and the detail.
const LEVELS: [(f32, f32); 6] = [(1.0, 1.0), (0.9, 1.0), (0.8, 0.5), (0.7, 0.5), (0.6, 0.0), (0.5, 0.0)];
/// Shares of the frame's time. The gap is wider than any one step, so that it cannot hunt.
const TOO_BUSY: f32 = 0.88;
const AT_EASE: f32 = 0.55;
/// A frame's timing arrives late, and a new size costs something once.
const SETTLING_FRAMES: u32 = 4;
const BUSY_FRAMES: u32 = 2;
const EASY_S: f32 = 2.0;

#[derive(Debug, Default)]
pub struct Governor {
    level: usize,
    frames_at_level: u32,
    busy_frames: u32,
    easy_s: f32,
}

impl Governor {
    /// Starts at the level that suits a frame which, in full, would take `load` of its time.
    pub fn expecting(load: f32) -> Governor {
        let fits = |&(resolution, _): &(f32, f32)| load * resolution.powi(2) < TOO_BUSY;
        Governor { level: LEVELS.iter().position(fits).unwrap_or(LEVELS.len() - 1), ..Governor::default() }
    }

    pub fn resolution(&self) -> f32 {
        LEVELS[self.level].0
    }

    pub fn detail(&self) -> f32 {
        LEVELS[self.level].1
    }

    /// Takes the GPU's time on a frame, and the time that a frame has.
    pub fn hear(&mut self, took_ms: f32, budget_ms: f32) {
        self.frames_at_level = self.frames_at_level.saturating_add(1);
        if self.frames_at_level <= SETTLING_FRAMES {
            return;
        }
        let load = took_ms / budget_ms;
        self.busy_frames = if load > TOO_BUSY { self.busy_frames.saturating_add(1) } else { 0 };
        self.easy_s = if load < AT_EASE { self.easy_s + budget_ms / 1000.0 } else { 0.0 };
        let level = if self.busy_frames >= BUSY_FRAMES {
            Governor::expecting(load / self.resolution().powi(2)).level
        } else {
            self.level.saturating_sub(usize::from(self.easy_s > EASY_S))
        };
        if level != self.level {
            *self = Governor { level, ..Governor::default() };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_gives_way_before_frames_are_missed_and_then_recovers_without_hunting() {
        let mut governor = Governor::default();
        let mut run = |full_ms: &dyn Fn(usize) -> f32| {
            let frame = |frame| {
                let took_ms = full_ms(frame) * governor.resolution().powi(2);
                governor.hear(took_ms, 11.1);
                (took_ms, governor.resolution())
            };
            (0..2000).map(frame).collect::<Vec<_>>()
        };
        let rising = run(&|frame| 5.0 + frame as f32 / 100.0);
        assert!(rising.iter().all(|&(took_ms, _)| took_ms < 11.1) && rising[1999].1 < 0.7);
        for full_ms in [9.9, 12.0, 16.0, 20.0, 30.0] {
            let steady = run(&|_| full_ms);
            assert!(steady[1000..].iter().all(|frame| *frame == steady[1999]) && steady[1999].0 < 11.1, "{full_ms}");
        }
        let one_hitch = run(&|frame| if frame == 1990 { 40.0 } else { 4.0 });
        assert_eq!(one_hitch[1999].1, 1.0);
    }
}
