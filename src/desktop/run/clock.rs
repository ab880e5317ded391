//! The time that a frame is stepped to.

use std::time::{Duration, Instant};

/// It follows a headset's predicted display times, so that motion is even however unevenly frames start. Screens
/// predict nothing, and neither does a sleeping headset, so it then follows the wall clock.
#[derive(Default)]
pub struct FrameClock {
    time: Duration,
    last_start: Option<Instant>,
    last_predicted: Option<Duration>,
}

impl FrameClock {
    /// For a frame that starts `now`.
    pub fn advance(&mut self, now: Instant, predicted: Option<Duration>) -> Duration {
        self.time += match (self.last_predicted, predicted) {
            (Some(last), Some(next)) => next.saturating_sub(last),
            _ => now - self.last_start.unwrap_or(now),
        };
        self.last_start = Some(now);
        self.last_predicted = predicted;
        self.time
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_follows_predictions_while_there_are_any_and_never_jumps_between_clocks() {
        let start = Instant::now();
        let mut clock = FrameClock::default();
        let mut time_ms = |start_ms, predicted_ms: Option<u64>| {
            clock.advance(start + Duration::from_millis(start_ms), predicted_ms.map(Duration::from_millis)).as_millis()
        };
        assert_eq!(time_ms(0, Some(5000)), 0);
        assert_eq!(time_ms(14, Some(5011)), 11);
        assert_eq!(time_ms(19, Some(5022)), 22);
        // The headset sleeps, and wakes with another epoch.
        assert_eq!(time_ms(119, None), 122);
        assert_eq!(time_ms(129, Some(40)), 132);
        assert_eq!(time_ms(150, Some(51)), 143);
    }
}
