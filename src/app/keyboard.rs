//! Keys: repeating while they are held, typing a value, and going to the key map.

use glam::Vec2;

use super::action::Action;
use super::keymap::Keymap;
use super::menus::Page;
use super::perform::perform;
use super::visit::Visit;
use crate::exhibit::Command;
use crate::input::Key;

/// The rate of Adamo-Villani, Beni & White 2005.
const REPEAT_S: f64 = 0.1;
const FIRST_REPEAT_S: f64 = 0.3;
const LONGEST_ENTRY: usize = 6;

pub struct Keyboard {
    keymap: Keymap,
    /// Keys that are down and repeat, and the time until each does.
    held: Vec<(String, f64)>,
}

impl Keyboard {
    pub fn new(keymap: Keymap) -> Keyboard {
        Keyboard { keymap, held: Vec::new() }
    }

    pub fn update(&mut self, events: &[Key], seconds: f64, visit: &mut Visit) {
        for key in self.strokes(events, visit.exhibit.keypad.mode, seconds) {
            self.press(&key, visit);
        }
    }

    /// This frame's new presses, and its repeats of keys that step a value.
    fn strokes(&mut self, events: &[Key], mode: usize, seconds: f64) -> Vec<String> {
        // A key that came up in this frame, which may have been long, is given no repeats.
        self.held.retain(|(name, _)| events.iter().all(|key| key.name != *name));
        let mut strokes = Vec::new();
        for (name, wait_s) in &mut self.held {
            *wait_s -= seconds;
            while *wait_s <= 0.0 {
                *wait_s += REPEAT_S;
                strokes.push(name.clone());
            }
        }
        for key in events {
            self.held.retain(|(name, _)| *name != key.name);
            if key.down {
                strokes.push(key.name.clone());
                if let Some(wait_s) = self.keymap.action(mode, &key.name).and_then(first_repeat_s) {
                    self.held.push((key.name.clone(), wait_s));
                }
            }
        }
        strokes
    }

    /// A key goes to the value being typed, if it can, and else to the key map.
    pub fn press(&self, key: &str, visit: &mut Visit) {
        let keypad = &mut visit.exhibit.keypad;
        let is_numeric = key.chars().all(|letter| letter.is_ascii_digit() || ".,-".contains(letter));
        match (&mut keypad.entry, key) {
            (Some((_, text)), _) if is_numeric => {
                text.push_str(&key.replace(',', "."));
                text.truncate(LONGEST_ENTRY);
            }
            (Some((_, text)), "Backspace") => {
                text.pop();
            }
            (Some((parameter, text)), "Enter") => {
                if let Ok(value) = text.parse() {
                    parameter.set_by_hand(&mut visit.exhibit.settings, value);
                }
                keypad.entry = None;
            }
            (_, "Escape") => {
                keypad.entry = None;
                visit.panels.focus = None;
                visit.menus.page = Page::Station;
            }
            _ => {
                keypad.entry = None;
                if let Some(action) = self.keymap.action(keypad.mode, key)
                    && (!visit.is_kiosk || suits_visitors(action))
                {
                    perform(
                        visit,
                        if visit.exhibit.arrangement.head_and_object { action } else { without_head(action) },
                    );
                }
            }
        }
    }
}

/// Nothing for an action that does not repeat.
fn first_repeat_s(action: Action) -> Option<f64> {
    match action {
        Action::Exhibit(command) if command.pursuit_direction_deg().is_some() => Some(REPEAT_S),
        Action::Exhibit(Command::Step(..) | Command::BringNearer(_))
        | Action::AdjustFocused(_)
        | Action::MoveFocus(_) => Some(FIRST_REPEAT_S),
        _ => None,
    }
}

/// Whether a key may do it in a kiosk.
fn suits_visitors(action: Action) -> bool {
    match action {
        Action::Exhibit(command @ Command::Set(..)) => command.pursuit_direction_deg().is_some(),
        Action::Exhibit(Command::Toggle(_) | Command::Step(..) | Command::Type(_)) => false,
        Action::KeypadMode(_) | Action::NextKeypadMode | Action::ToggleTeacherPanel => false,
        _ => true,
    }
}

/// At a station with no object, the arrows that would move it go to the station.
fn without_head(action: Action) -> Action {
    let Action::Exhibit(command) = action else { return action };
    match command.pursuit_direction_deg() {
        Some(degrees) => Action::Nudge(Vec2::from_angle(-degrees.to_radians() as f32).round().as_ivec2()),
        None if command.needs_head() => Action::Nothing,
        None => action,
    }
}
