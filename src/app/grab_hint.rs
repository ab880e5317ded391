//! When the ghost hand shows the grab, for someone who has not found it.

use crate::input::Input;

/// It comes back when nobody has held the object or touched a control for this long.
const RETURNS_AFTER_S: f32 = 90.0;

#[derive(Default)]
pub struct GrabHint {
    /// How long it has been showing.
    pub shown_s: Option<f32>,
    /// Nothing until the object has first been moved.
    idle_s: Option<f32>,
}

impl GrabHint {
    pub fn dismiss(&mut self) {
        self.idle_s = Some(0.0);
    }

    /// `is_wanted` is whether the station and any lesson allow it.
    pub fn update(&mut self, input: &Input, is_wanted: bool, seconds: f32) {
        let is_busy = !input.keys.is_empty() || input.is_pressing();
        if input.wheel != 0.0 {
            self.dismiss();
        } else if let Some(idle_s) = &mut self.idle_s {
            *idle_s = if is_busy { 0.0 } else { *idle_s + seconds };
        }
        let shows = is_wanted && self.idle_s.is_none_or(|idle_s| idle_s > RETURNS_AFTER_S);
        // It wraps round before it would lose precision.
        self.shown_s = shows.then(|| self.shown_s.map_or(0.0, |shown_s| (shown_s + seconds) % 3600.0));
    }
}
