//! Pressing, taking hold, passing from hand to hand, and letting go.

use glam::{Affine3A, Vec2, Vec3};
use smallvec::SmallVec;

use super::action::Action;
use super::grab_hint::GrabHint;
use super::hold::Hold;
use super::picking::Hit;
use super::touch::Touch;
use crate::exhibit::panels::{Figure, Panel};
use crate::exhibit::screen::is_on_overlay;
use crate::exhibit::tools::Tool;
use crate::exhibit::{Command, Exhibit, Pointer, Target, Thing, tool_poses};
use crate::input::{Device, Hand, Pose};
use crate::maths::easing;
use crate::ui::Kind;

/// A hand that loses tracking keeps its hold for this long.
const DROPOUT_S: f32 = 0.5;
const TOOL_EASE_S: f32 = 0.06;
/// In the room: a hand this fast towards the eyes, and this near, is a threat; this near, a touch.
const THREAT_M_S: f32 = 1.2;
const THREAT_M: f32 = 1.0;
const TOUCH_M: f32 = 0.22;
/// At life size: a press this near to an eye's centre pokes it.
const POKE_M: f32 = 0.014;
/// A hand that moves less than this between a press and its release has clicked.
const CLICK_M: f32 = 0.03;
const CLICK_DEG: f32 = 3.0;
const PRESS_STRENGTH: f32 = 0.6;
const HOVER_STRENGTH: f32 = 0.2;

/// What a hand has done that is not for the hands themselves to carry out.
pub enum Gesture {
    Press(Action),
    /// To these shares of the control's track.
    Drag(Action, Vec2),
    PressInStation(Target, Vec3),
    /// The eyes should blink.
    Threat,
    /// It has come onto something or pressed it, and should feel that.
    Touch {
        strength: f32,
    },
}

#[derive(Default)]
pub struct Hands {
    states: [HandState; 2],
    pub hint: GrabHint,
    /// What the next press takes hold of, wherever it is.
    handed_over: Option<Tool>,
}

#[derive(Clone, Copy, Default)]
struct HandState {
    hold: Option<Hold>,
    /// The index of a panel, and the action of the control that is being dragged on it.
    drag: Option<(usize, Action)>,
    /// A tool that it has taken from its tray, and has not yet moved away.
    lifted: Option<(Tool, Pose)>,
    touch: Touch,
    was_pressed: bool,
    missing_s: f32,
    last_distance_to_eyes_m: Option<f32>,
    was_threatening: bool,
}

impl Hands {
    /// `hit` is what it is on.
    pub fn update(
        &mut self,
        index: usize,
        hand: Option<&Hand>,
        hit: Option<Hit>,
        seconds: f32,
        exhibit: &mut Exhibit,
        panels: &[Panel<Action>],
    ) -> SmallVec<[Gesture; 4]> {
        let mut gestures = SmallVec::new();
        let state = &mut self.states[index];
        let Some(hand) = hand else {
            state.missing_s += seconds;
            if state.missing_s > DROPOUT_S {
                *state = HandState::default();
            }
            if state.hold.is_none() {
                exhibit.pointers[index] = None;
            }
            return gestures;
        };
        let just_pressed = hand.pressed && !state.was_pressed;
        state.was_pressed = hand.pressed;
        state.missing_s = 0.0;

        let before = exhibit.pointers[index];
        let mut pointer = Pointer::idle(*hand);
        if let Some(before) = before {
            pointer.room_from_tool = before.room_from_tool;
        }
        if state.hold.is_none() && state.drag.is_none() {
            if let Some(hit) = hit {
                pointer.target = Some(hit.target);
                pointer.end = hit.point;
                pointer.part = hit.part;
            }
            if just_pressed {
                gestures.extend(self.press(index, &mut pointer, exhibit, panels));
            }
        }

        // The last movement counts even if the button came up in the same frame.
        let state = &mut self.states[index];
        if let Some((panel, action)) = state.drag {
            gestures.extend(drag(&mut pointer, panels, panel, action));
        }
        if let Some(hold) = &mut state.hold {
            carry(&mut pointer, hold, seconds, exhibit);
        }
        state.lifted.take_if(|(_, aim)| has_moved(*aim, hand.aim));
        if !hand.pressed {
            // A click on a tool's picture does what one on its name does.
            gestures.extend(state.lifted.take().map(|(tool, _)| Gesture::Press(Command::UseTool(tool).into())));
            state.hold = None;
            state.drag = None;
            pointer.holding = false;
        }
        exhibit.pointers[index] = Some(pointer);

        if state.begins_threat(hand, seconds, exhibit) {
            gestures.push(Gesture::Threat);
        }
        let has_arrived = before.is_none_or(|before| before.target != pointer.target);
        if just_pressed && pointer.target.is_some() {
            gestures.push(Gesture::Touch { strength: PRESS_STRENGTH });
        } else if has_arrived && pointer.target.is_some_and(is_felt) {
            gestures.push(Gesture::Touch { strength: HOVER_STRENGTH });
        }
        gestures
    }

    /// The hand as it touches a panel, if it does and holds nothing.
    pub fn touching(&mut self, index: usize, hand: &Hand, panels: &[Panel<Action>]) -> Option<Hand> {
        let state = &mut self.states[index];
        let is_lifting = state.lifted.is_some() && state.touch != Touch::Away;
        state.touch.follow(hand, if state.hold.is_none() || is_lifting { panels } else { &[] })
    }

    fn press(
        &mut self,
        index: usize,
        pointer: &mut Pointer,
        exhibit: &mut Exhibit,
        panels: &[Panel<Action>],
    ) -> Option<Gesture> {
        if let Some(tool) = self.handed_over.take() {
            self.take_hold(index, Thing::Tool(tool), pointer, exhibit);
            pointer.room_from_tool = tool_poses::carried(exhibit, tool, &pointer.hand);
            return None;
        }
        match pointer.target? {
            Target::Panel { panel, widget } => {
                let widget = &panels[panel].layout.widgets[widget?];
                // A cursor takes a tool from anywhere on its tray.
                if let Kind::Figure { figure: Figure::Tray(tool), .. } = widget.kind
                    && pointer.hand.device == Device::Mouse
                    && tool_poses::is_on_tray(exhibit, tool)
                {
                    self.take_hold(index, Thing::Tool(tool), pointer, exhibit);
                    return None;
                }
                if widget.track.is_none() {
                    return widget.action.map(Gesture::Press);
                }
                self.states[index].drag = Some((panel, widget.action?));
                if is_object(widget.action?) {
                    self.hint.dismiss();
                }
                None
            }
            target @ (Target::Item(_) | Target::Floor) => Some(Gesture::PressInStation(target, pointer.end)),
            Target::Thing(thing) => {
                self.take_hold(index, thing, pointer, exhibit);
                (thing == Thing::Head && pokes_an_eye(&pointer.hand, exhibit)).then_some(Gesture::Threat)
            }
        }
    }

    fn take_hold(&mut self, index: usize, thing: Thing, pointer: &mut Pointer, exhibit: &mut Exhibit) {
        let other = 1 - index;
        if self.states[other].hold.is_some_and(|hold| hold.thing == thing) {
            self.release(other, exhibit);
        }
        if let Thing::Tool(tool) = thing {
            exhibit.kit_panel.take_up(tool);
        }
        if thing == Thing::Object {
            exhibit.object_goal_m = None;
            self.hint.dismiss();
        }
        if let Some((tool, pose)) = tool_poses::all(exhibit).into_iter().find(|&(tool, _)| thing == Thing::Tool(tool)) {
            pointer.room_from_tool = pose;
            self.states[index].lifted = tool_poses::is_on_tray(exhibit, tool).then_some((tool, pointer.hand.aim));
        }
        self.states[index].hold = Some(Hold::new(thing, &pointer.hand, pointer.end, &exhibit.settings));
    }

    fn release(&mut self, index: usize, exhibit: &mut Exhibit) {
        self.states[index].hold = None;
        self.states[index].drag = None;
        self.states[index].lifted = None;
        if let Some(pointer) = &mut exhibit.pointers[index] {
            pointer.holding = false;
        }
    }

    /// Takes things out of both hands, which must press again to hold anything.
    pub fn let_go(&mut self, exhibit: &mut Exhibit) {
        self.release(0, exhibit);
        self.release(1, exhibit);
    }

    /// A web page's trays are not in the picture, so the page says when a tool has been dragged into it.
    pub fn hand_over(&mut self, tool: Tool) {
        self.handed_over = Some(tool);
    }

    /// Any button that is down now must come up before it counts.
    pub fn ignore_presses(&mut self) {
        self.states.iter_mut().for_each(|state| state.was_pressed = true);
    }

    /// As [`Hands::let_go`], except for the object.
    pub fn let_go_of_others(&mut self, exhibit: &mut Exhibit) {
        for index in 0..2 {
            if exhibit.pointers[index].and_then(|pointer| pointer.held_thing()) != Some(Thing::Object) {
                self.release(index, exhibit);
            }
        }
    }

    /// Takes hold of the object afresh, after something other than the hand has moved it.
    pub fn regrip_object(&mut self, exhibit: &Exhibit) {
        for (state, pointer) in self.states.iter_mut().zip(&exhibit.pointers) {
            if let (Some(hold), Some(pointer)) = (&mut state.hold, pointer)
                && hold.thing == Thing::Object
            {
                *hold = Hold::new(Thing::Object, &pointer.hand, exhibit.object_in_room(), &exhibit.settings);
            }
        }
    }
}

impl HandState {
    /// Whether the hand has just begun to rush at the face, or to touch it.
    fn begins_threat(&mut self, hand: &Hand, seconds: f32, exhibit: &Exhibit) -> bool {
        let distance_m = hand.grip.position.distance(exhibit.eyes_in_room());
        let approach_m = self.last_distance_to_eyes_m.map_or(0.0, |last_m| last_m - distance_m);
        let is_thrust = self.hold.is_none() && distance_m < THREAT_M && approach_m > THREAT_M_S * seconds;
        let is_threat =
            hand.device != Device::Mouse && exhibit.arrangement.head_and_object && (is_thrust || distance_m < TOUCH_M);
        let begins = is_threat && !self.was_threatening;
        self.last_distance_to_eyes_m = Some(distance_m);
        self.was_threatening = is_threat;
        begins
    }
}

/// Whether a hand feels itself come onto it. Large things would buzz all the time.
fn is_felt(target: Target) -> bool {
    match target {
        Target::Thing(thing) => !matches!(thing, Thing::LargeEye | Thing::Head),
        Target::Panel { widget, .. } => widget.is_some(),
        Target::Item(_) => true,
        Target::Floor => false,
    }
}

fn has_moved(from: Pose, to: Pose) -> bool {
    from.position.distance(to.position) > CLICK_M
        || from.orientation.angle_between(to.orientation) > CLICK_DEG.to_radians()
}

/// On a screen the object is dragged as a control is.
fn is_object(action: Action) -> bool {
    matches!(action, Action::Exhibit(Command::DragObject(_)))
}

fn pokes_an_eye(hand: &Hand, exhibit: &Exhibit) -> bool {
    let half_spacing_m = exhibit.settings.subject.half_spacing_m() as f32;
    tool_poses::point_on_face(exhibit, hand)
        .is_some_and(|point| (point.x.abs() - half_spacing_m).hypot(point.y) < POKE_M)
}

fn drag(pointer: &mut Pointer, panels: &[Panel<Action>], panel_index: usize, action: Action) -> Option<Gesture> {
    let panel = panels.get(panel_index)?;
    let widget = panel.layout.widgets.iter().position(|widget| widget.action == Some(action))?;
    let on_panel = Target::Panel { panel: panel_index, widget: Some(widget) };
    pointer.holding = is_object(action);
    pointer.target = Some(if pointer.holding { Target::Thing(Thing::Object) } else { on_panel });
    let track = panel.layout.widgets[widget].track?;
    let place = panel.intersect(pointer.hand.aim)?;
    pointer.end = panel.in_room(place);
    Some(Gesture::Drag(action, (place - track.corner) / track.size))
}

fn carry(pointer: &mut Pointer, hold: &mut Hold, seconds: f32, exhibit: &mut Exhibit) {
    pointer.target = Some(Target::Thing(hold.thing));
    pointer.holding = true;
    pointer.end = hold.follow(&pointer.hand, seconds, exhibit);
    if let Thing::Tool(tool) = hold.thing {
        ease_tool(pointer, tool, seconds, exhibit);
    }
}

fn ease_tool(pointer: &mut Pointer, tool: Tool, seconds: f32, exhibit: &Exhibit) {
    let (scale, turn, position) = pointer.room_from_tool.to_scale_rotation_translation();
    let (goal_scale, goal_turn, goal_position) =
        tool_poses::carried(exhibit, tool, &pointer.hand).to_scale_rotation_translation();
    // There is no way to glide between a screen's overlay and a shot.
    let changes_space = is_on_overlay(position) != is_on_overlay(goal_position);
    let share = if changes_space { 1.0 } else { easing(seconds, TOOL_EASE_S) };
    pointer.room_from_tool = Affine3A::from_scale_rotation_translation(
        scale.lerp(goal_scale, share),
        turn.slerp(goal_turn, share),
        position.lerp(goal_position, share),
    );
    pointer.end = pointer.room_from_tool.transform_point3(tool.spec().handle_m);
}
