//! How long each PC takes to draw, so that the slow one can be found.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

/// They are logged soon after the start, and then seldom.
const FIRST_REPORT: Duration = Duration::from_secs(15);
const BETWEEN_REPORTS: Duration = Duration::from_secs(600);

pub struct FrameTimes {
    /// Each PC's seconds and frames since the last report.
    totals: BTreeMap<String, (f64, u32)>,
    due: Instant,
}

impl FrameTimes {
    pub fn new() -> FrameTimes {
        FrameTimes { totals: BTreeMap::new(), due: Instant::now() + FIRST_REPORT }
    }

    pub fn record(&mut self, name: &str, took: Duration) {
        let (seconds, frames) = self.totals.entry(name.into()).or_default();
        *seconds += took.as_secs_f64();
        *frames += 1;
        if Instant::now() > self.due {
            self.report();
        }
    }

    fn report(&mut self) {
        self.due = Instant::now() + BETWEEN_REPORTS;
        let mean = |(name, (seconds, frames))| format!("`{name}` {:.1} ms", 1000.0 * seconds / f64::from(frames));
        let means: Vec<String> = std::mem::take(&mut self.totals).into_iter().map(mean).collect();
        if !means.is_empty() {
            tracing::info!("each PC's mean frame time: {}", means.join(", "));
        }
    }
}

impl Drop for FrameTimes {
    fn drop(&mut self) {
        self.report();
    }
}
