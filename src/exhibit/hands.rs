//! Pressing, taking hold, passing from hand to hand, and letting go.

use glam::{Affine3A, Vec3};

use super::hold::Hold;
use super::panels::Action;
use super::{Exhibit, Pointer, Target, Thing};
use crate::input::{Device, Hand};
use crate::rig::Blink;

/// A hand that loses tracking keeps its hold for this long.
const DROPOUT_S: f32 = 0.5;
const TOOL_EASE_S: f32 = 0.06;
/// In the room: a hand this fast towards the eyes, and this near, is a threat; this near, a touch.
const THREAT_M_S: f32 = 1.2;
const THREAT_M: f32 = 1.0;
const TOUCH_M: f32 = 0.22;

#[derive(Clone, Copy, Debug, Default)]
pub struct HandState {
    hold: Option<Hold>,
    /// A slider that it is dragging, and that slider's panel.
    sliding: Option<(usize, Action)>,
    was_pressed: bool,
    missing_s: f32,
    /// Its distance from the eyes a frame ago, and whether it was then menacing them.
    menace: Option<(f32, bool)>,
}

impl Exhibit {
    /// Returns the strength of a haptic tick, if one is due.
    pub(super) fn use_hand(&mut self, index: usize, hand: Option<&Hand>, seconds: f32) -> Option<f32> {
        let Some(hand) = hand else {
            self.hands[index].missing_s += seconds;
            if self.hands[index].missing_s > DROPOUT_S || self.hands[index].hold.is_none() {
                (self.hands[index], self.snapshot.pointers[index]) = (HandState::default(), None);
            }
            return None;
        };
        let state = &mut self.hands[index];
        let just_pressed = hand.pressed && !std::mem::replace(&mut state.was_pressed, hand.pressed);
        (state.was_pressed, state.missing_s) = (hand.pressed, 0.0);
        let before = self.snapshot.pointers[index];
        let mut pointer = Pointer {
            room_from_tool: before.map_or(Affine3A::IDENTITY, |before| before.room_from_tool),
            ..Pointer::idle(*hand)
        };

        if state.hold.is_none() && state.sliding.is_none() {
            if let Some(found) = self.snapshot.find(hand) {
                (pointer.target, pointer.end, pointer.part) = (Some(found.target), found.point, found.part);
            }
            if just_pressed {
                self.press(index, &mut pointer);
            }
        }
        // The last movement counts even if the button came up in the same frame.
        self.drag(index, &mut pointer, seconds);
        if !hand.pressed {
            (self.hands[index].hold, self.hands[index].sliding, pointer.holding) = (None, None, false);
        }
        self.snapshot.pointers[index] = Some(pointer);
        self.watch_for_threat(index, hand, seconds);

        let takeable = |target| {
            matches!(
                target,
                Some(
                    Target::Thing(Thing::Object | Thing::Tool(_) | Thing::CutHandle)
                        | Target::Panel(_, Some(_))
                        | Target::Person(_)
                )
            )
        };
        let arrived = takeable(pointer.target) && before.is_none_or(|before| before.target != pointer.target);
        (just_pressed && pointer.target.is_some()).then_some(0.6).or(arrived.then_some(0.2))
    }

    fn press(&mut self, index: usize, pointer: &mut Pointer) {
        let half_spacing_m = self.snapshot.settings.subject.half_spacing_m() as f32;
        let pokes_an_eye = |on_face_m: Vec3| (on_face_m.x.abs() - half_spacing_m).hypot(on_face_m.y) < 0.014;
        match pointer.target {
            Some(Target::Panel(panel, Some(action @ (Action::Slide(_) | Action::Mark(_))))) => {
                self.hands[index].sliding = Some((panel, action))
            }
            Some(Target::Panel(_, Some(action))) => self.act(action),
            Some(Target::Person(id)) => self.point_at_person(id),
            Some(Target::Floor) => self.point_at_floor(pointer.end),
            Some(Target::Thing(thing)) => {
                // The other hand gives it up.
                if self.hands[1 - index].hold.take_if(|hold| hold.thing == thing).is_some() {
                    self.snapshot.pointers[1 - index].iter_mut().for_each(|other| other.holding = false);
                }
                match thing {
                    Thing::Object => (self.flight, self.unheld_s) = (None, Some(0.0)),
                    Thing::Tool(tool) => {
                        let lying = self.snapshot.tools().into_iter().find(|(other, _)| *other == tool);
                        pointer.room_from_tool = lying.map_or(pointer.room_from_tool, |(_, pose)| pose);
                    }
                    Thing::Head if self.snapshot.on_face_m(&pointer.hand).is_some_and(pokes_an_eye) => {
                        self.blink(Blink::Reflex)
                    }
                    _ => {}
                }
                self.hands[index].hold = Some(Hold::new(thing, &pointer.hand, pointer.end, &self.snapshot.settings));
            }
            _ => {}
        }
    }

    fn drag(&mut self, index: usize, pointer: &mut Pointer, seconds: f32) {
        if let Some((number, action)) = self.hands[index].sliding {
            pointer.target = Some(Target::Panel(number, Some(action)));
            let panel = self.snapshot.panels.get(number);
            if let Some((point, shares)) = panel.and_then(|panel| panel.dragged(action, pointer.hand.aim)) {
                pointer.end = point;
                self.slide(action, shares);
            }
        }
        if let Some(hold) = &mut self.hands[index].hold {
            (pointer.target, pointer.holding) = (Some(Target::Thing(hold.thing)), true);
            pointer.end = hold.follow(&pointer.hand, seconds, &mut self.snapshot);
            if let Thing::Tool(tool) = hold.thing {
                let [from, to] = [pointer.room_from_tool, self.snapshot.carried_pose(tool, &pointer.hand)]
                    .map(|pose| pose.to_scale_rotation_translation());
                let share = 1.0 - (-seconds / TOOL_EASE_S).exp();
                pointer.room_from_tool = Affine3A::from_scale_rotation_translation(
                    from.0.lerp(to.0, share),
                    from.1.slerp(to.1, share),
                    from.2.lerp(to.2, share),
                );
                pointer.end = pointer.room_from_tool.transform_point3(tool.handle_m());
            }
        }
    }

    /// Takes things out of the hands, which must press again to hold anything.
    pub(super) fn drop_everything(&mut self) {
        self.hands.iter_mut().for_each(|hand| (hand.hold, hand.sliding) = (None, None));
        self.snapshot.pointers.iter_mut().flatten().for_each(|pointer| pointer.holding = false);
    }

    /// Takes hold of the object afresh, after something other than the hand has moved it.
    pub(super) fn regrip_object(&mut self) {
        for (state, pointer) in self.hands.iter_mut().zip(&self.snapshot.pointers) {
            if let Some((hold, pointer)) = state.hold.as_mut().filter(|hold| hold.thing == Thing::Object).zip(*pointer)
            {
                *hold =
                    Hold::new(Thing::Object, &pointer.hand, self.snapshot.object_in_room(), &self.snapshot.settings);
            }
        }
    }

    fn watch_for_threat(&mut self, index: usize, hand: &Hand, seconds: f32) {
        let (state, distance_m) = (&mut self.hands[index], hand.grip.position.distance(self.snapshot.eyes_in_room()));
        let (before_m, was_menacing) = state.menace.unwrap_or((distance_m, false));
        let thrust = state.hold.is_none() && distance_m < THREAT_M && before_m - distance_m > THREAT_M_S * seconds;
        let menacing = hand.device != Device::Mouse
            && self.snapshot.settings.viewing.shows_head()
            && (thrust || distance_m < TOUCH_M);
        state.menace = Some((distance_m, menacing));
        if menacing && !was_menacing {
            self.blink(Blink::Reflex);
        }
    }
}
