//! The mouse, a touch screen and the keyboard.

use std::collections::{HashMap, VecDeque};

use glam::{Vec2, Vec3, vec2};
use winit::event::{KeyEvent, MouseButton, MouseScrollDelta, TouchPhase, WindowEvent};
use winit::keyboard::{self, PhysicalKey};

use crate::input::{Cursor, Input, Key};

const ORBIT_DEG_PER_PIXEL: f32 = 0.2;
const PIXELS_PER_CLICK: f32 = 40.0;
const ZOOM_M_PER_CLICK: f32 = 0.12;

#[derive(Default)]
pub struct WindowInput {
    cursor: Option<Vec2>,
    pressed: bool,
    /// Presses and releases not yet passed on. One goes each frame, so that a quick click is not lost.
    clicks: VecDeque<Click>,
    /// The id of the finger that is the cursor. Any other is ignored until it lifts.
    finger: Option<u64>,
    orbiting: bool,
    modifiers: keyboard::ModifiersState,
    /// The name that each held key went down under.
    held: HashMap<PhysicalKey, String>,
    pending: Input,
}

/// A press or a release, and where the cursor was.
struct Click {
    pressed: bool,
    cursor: Option<Vec2>,
}

impl WindowInput {
    pub fn handle_event(&mut self, event: &WindowEvent) {
        match event {
            WindowEvent::CursorMoved { position, .. } => self.move_to(vec2(position.x as f32, position.y as f32)),
            WindowEvent::CursorLeft { .. } if !self.pressed => self.cursor = None,
            WindowEvent::MouseInput { button: MouseButton::Left, state, .. } => {
                self.clicks.push_back(Click { pressed: state.is_pressed(), cursor: self.cursor });
            }
            WindowEvent::MouseInput { state, .. } => self.orbiting = state.is_pressed(),
            WindowEvent::Touch(touch) => {
                self.touch(touch.id, touch.phase, vec2(touch.location.x as f32, touch.location.y as f32));
            }
            WindowEvent::MouseWheel { delta, .. } => {
                let clicks = match delta {
                    MouseScrollDelta::LineDelta(_, lines) => *lines,
                    MouseScrollDelta::PixelDelta(pixels) => pixels.y as f32 / PIXELS_PER_CLICK,
                };
                if self.modifiers.control_key() {
                    self.pending.orbit.z -= clicks * ZOOM_M_PER_CLICK;
                } else {
                    self.pending.wheel += clicks;
                }
            }
            WindowEvent::DroppedFile(path) => self.pending.dropped = Some(path.clone()),
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
            // A window that gains the focus is also told of keys that are already down, which would count twice.
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } if !event.repeat => self.handle_key(event),
            WindowEvent::Focused(false) => {
                for (_, name) in self.held.drain() {
                    self.pending.keys.push(Key { name, down: false });
                }
            }
            _ => {}
        }
    }

    fn touch(&mut self, finger: u64, phase: TouchPhase, place: Vec2) {
        if phase == TouchPhase::Started {
            self.finger.get_or_insert(finger);
        }
        if self.finger != Some(finger) {
            return;
        }
        self.move_to(place);
        if phase != TouchPhase::Moved {
            self.clicks.push_back(Click { pressed: phase == TouchPhase::Started, cursor: self.cursor });
        }
        if matches!(phase, TouchPhase::Ended | TouchPhase::Cancelled) {
            self.finger = None;
        }
    }

    fn move_to(&mut self, cursor: Vec2) {
        if self.orbiting
            && let Some(before) = self.cursor
        {
            self.pending.orbit += Vec3::new(cursor.y - before.y, before.x - cursor.x, 0.0) * ORBIT_DEG_PER_PIXEL;
        }
        self.cursor = Some(cursor);
    }

    fn handle_key(&mut self, event: &KeyEvent) {
        if !event.state.is_pressed() {
            if let Some(name) = self.held.remove(&event.physical_key) {
                self.pending.keys.push(Key { name, down: false });
            }
            return;
        }
        let name = match &event.logical_key {
            keyboard::Key::Character(text) => text.to_lowercase(),
            keyboard::Key::Named(named) if self.modifiers.shift_key() => format!("Shift+{named:?}"),
            keyboard::Key::Named(named) => format!("{named:?}"),
            _ => return,
        };
        self.held.insert(event.physical_key, name.clone());
        self.pending.keys.push(Key { name, down: true });
    }

    /// What has happened since the last call, in a window of this size.
    pub fn take(&mut self, size: Vec2) -> Input {
        let current = Click { pressed: self.pressed, cursor: self.cursor };
        let Click { pressed, cursor } = self.clicks.pop_front().unwrap_or(current);
        self.pressed = pressed;
        let cursor = cursor.map(|pixel| Cursor { place: pixel / size, is_pressed: pressed });
        Input { cursor, ..std::mem::take(&mut self.pending) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_second_finger_neither_moves_nor_drops_what_the_first_holds() {
        let mut window = WindowInput::default();
        let mut touch = |finger, phase, x| {
            window.touch(finger, phase, vec2(x, 0.0));
            window.take(Vec2::ONE).cursor.map(|cursor| (cursor.is_pressed, cursor.place.x))
        };
        assert_eq!(touch(1, TouchPhase::Started, 10.0), Some((true, 10.0)));
        assert_eq!(touch(2, TouchPhase::Started, 90.0), Some((true, 10.0)));
        assert_eq!(touch(2, TouchPhase::Ended, 90.0), Some((true, 10.0)));
        assert_eq!(touch(1, TouchPhase::Ended, 20.0), Some((false, 20.0)));
        assert_eq!(touch(2, TouchPhase::Started, 90.0), Some((true, 90.0)));
    }
}
