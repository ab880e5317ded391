//! Gamepads. Their buttons, and their sticks' four directions, are keys named `Pad…`.

use std::collections::HashMap;

use gilrs::{EventType, Gilrs};

use super::pinch::Latch;
use crate::input::Key;

pub struct Gamepads {
    gilrs: Option<Gilrs>,
    sticks: Sticks,
}

/// Whether each direction of each stick is held, by its key name.
#[derive(Default)]
struct Sticks(HashMap<String, Latch>);

impl Gamepads {
    pub fn new() -> Self {
        let gilrs = Gilrs::new().inspect_err(|error| tracing::warn!("gamepads are not available: {error}")).ok();
        Gamepads { gilrs, sticks: Sticks::default() }
    }

    pub fn add_keys(&mut self, keys: &mut Vec<Key>) {
        while let Some(event) = self.gilrs.as_mut().and_then(Gilrs::next_event) {
            match event.event {
                EventType::ButtonPressed(button, _) => keys.push(button_key(button, true)),
                EventType::ButtonReleased(button, _) => keys.push(button_key(button, false)),
                EventType::AxisChanged(axis, value, _) => self.sticks.add_keys(axis, value, keys),
                _ => {}
            }
        }
    }
}

fn button_key(button: gilrs::Button, down: bool) -> Key {
    Key { name: format!("Pad{button:?}"), down }
}

impl Sticks {
    fn add_keys(&mut self, axis: gilrs::Axis, value: f32, keys: &mut Vec<Key>) {
        for (sign, strength) in [('+', value), ('-', -value)] {
            let name = format!("Pad{axis:?}{sign}");
            let latch = self.0.entry(name.clone()).or_default();
            let before = *latch;
            let down = latch.update(strength);
            if *latch != before {
                keys.push(Key { name, down });
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn buttons_and_sticks_arrive_under_the_key_maps_names() {
        let mut keys = vec![button_key(gilrs::Button::DPadUp, true)];
        let mut sticks = Sticks::default();
        for value in [0.2, 0.9, 1.0, -0.9] {
            sticks.add_keys(gilrs::Axis::LeftStickX, value, &mut keys);
        }
        let received: Vec<_> = keys.iter().map(|key| (&*key.name, key.down)).collect();
        assert_eq!(
            received,
            [("PadDPadUp", true), ("PadLeftStickX+", true), ("PadLeftStickX+", false), ("PadLeftStickX-", true)]
        );
        assert!(keys.iter().all(|key| include_str!("../../../assets/keymap.toml").contains(&key.name)));
    }
}
