//! What a held thing does as the hand moves.

use glam::{Affine3A, EulerRot, Quat, Vec3};

use super::picking::SKULL_M;
use crate::exhibit::{Exhibit, Thing, object, tool_poses};
use crate::input::{Device, Hand};
use crate::settings::{Parameter, Settings};

/// How fast the stick pushes: metres a second, for each metre that the object is from the eyes.
const PUSH_PER_S: f32 = 1.6;
/// How far the head turns in yaw, pitch and tilt.
const NECK_DEG: Vec3 = Vec3::new(40.0, 25.0, 30.0);
/// For each metre that the mouse drags the cut's handle.
const MOUSE_CUT_MM: f32 = 40.0;
const MOUSE_CUT_DEG: f32 = 200.0;

/// Everything is measured from the moment of taking hold, so nothing jumps.
#[derive(Clone, Copy, Debug)]
pub struct Hold {
    pub thing: Thing,
    /// The point that was taken, in the room and in the frame of the hand's aim.
    first_anchor: Vec3,
    anchor_in_hand: Vec3,
    first_hand: Hand,
    first_settings: Settings,
}

impl Hold {
    pub fn new(thing: Thing, hand: &Hand, point: Vec3, settings: &Settings) -> Hold {
        Hold {
            thing,
            first_anchor: point,
            anchor_in_hand: hand.aim.affine().inverse().transform_point3(point),
            first_hand: *hand,
            first_settings: *settings,
        }
    }

    /// Returns the point at which the hand now holds the thing.
    pub fn follow(&mut self, hand: &Hand, seconds: f32, exhibit: &mut Exhibit) -> Vec3 {
        let anchor = hand.aim.affine().transform_point3(self.anchor_in_hand);
        let hand_turn = hand.aim.orientation * self.first_hand.aim.orientation.inverse();
        match self.thing {
            Thing::Object => {
                let eyes = object::resting_eyes(exhibit);
                let drawn_back_m = hand.grip.position.distance(eyes) - self.first_hand.grip.position.distance(eyes);
                object::carry(exhibit, anchor, drawn_back_m);
                if hand.push != 0.0 {
                    self.push(hand, seconds, exhibit);
                }
                return exhibit.object_in_room();
            }
            Thing::Tool(tool) => {
                tool.behaviour().apply(tool_poses::point_on_face(exhibit, hand), &mut exhibit.settings)
            }
            Thing::CutHandle => self.move_cut(anchor, hand_turn, hand.device, exhibit),
            Thing::LargeEye => {
                let turn = self.trackball(exhibit.room_from_unturned_eye(), Vec3::ZERO, anchor, hand_turn);
                exhibit.settings.viewing.eye_turn = (turn * self.first_settings.viewing.eye_turn).normalize();
            }
            Thing::Head => self.turn_head(anchor, hand_turn, exhibit),
        }
        anchor
    }

    /// Slides the object along the hand's ray, no nearer than the hand, and takes hold of it afresh.
    fn push(&mut self, hand: &Hand, seconds: f32, exhibit: &mut Exhibit) {
        let position = exhibit.object_in_room();
        let from_hand_m = (position - hand.aim.position).dot(hand.aim.forward()).max(0.0);
        let travel_m = hand.push * PUSH_PER_S * position.distance(exhibit.eyes_in_room()) * seconds.min(0.2);
        object::carry(exhibit, position + hand.aim.forward() * travel_m.max(-from_hand_m), 0.0);
        *self = Hold::new(Thing::Object, hand, exhibit.object_in_room(), &exhibit.settings);
    }

    fn turn_head(&self, anchor: Vec3, hand_turn: Quat, exhibit: &mut Exhibit) {
        let since_taken = self.trackball(exhibit.placement.room_from_mount(), SKULL_M, anchor, hand_turn);
        let turn = since_taken * self.first_settings.head_turn().as_quat();
        let degrees =
            (Vec3::from(turn.to_euler(EulerRot::YXZ)) * 1f32.to_degrees()).clamp(-NECK_DEG, NECK_DEG).as_dvec3();
        exhibit.turn_head_about_neck(|head| {
            head.head_yaw_deg = degrees.x;
            head.head_pitch_deg = -degrees.y;
            head.head_tilt_deg = degrees.z;
        });
    }

    /// The turn, in `frame`, that rolls a ball about `centre` under the anchor and twists it with the wrist.
    fn trackball(&self, frame: Affine3A, centre: Vec3, anchor: Vec3, hand_turn: Quat) -> Quat {
        let toward_hand = -self.first_hand.aim.forward();
        // The lever is lengthened, or a point taken deep inside a cut eye would spin it at a touch.
        let lever = self.first_anchor - frame.transform_point3(centre) + toward_hand * 0.15;
        let moved_lever = lever + anchor - self.first_anchor;
        let roll = Quat::from_rotation_arc(lever.normalize_or(toward_hand), moved_lever.normalize_or(toward_hand));
        let twist = Quat::from_axis_angle(toward_hand, hand_turn.to_scaled_axis().dot(toward_hand));
        let (_, frame_turn, _) = frame.to_scale_rotation_translation();
        frame_turn.inverse() * roll * twist * frame_turn
    }

    fn move_cut(&self, anchor: Vec3, hand_turn: Quat, device: Device, exhibit: &mut Exhibit) {
        let first = &self.first_settings.viewing;
        let moved = anchor - self.first_anchor;
        let room_from_eye = exhibit.room_from_eye();
        let mut set = |key, value: f64| Parameter::named(key).set(&mut exhibit.settings, value);
        if device == Device::Mouse {
            // A mouse cannot push into the screen: up and down moves the cut, and sideways turns it.
            let on_screen = self.first_hand.aim.orientation.inverse() * moved;
            set("section_mm", first.section_mm - f64::from(MOUSE_CUT_MM * on_screen.y));
            set("section_yaw_deg", first.section_yaw_deg + f64::from(MOUSE_CUT_DEG * on_screen.x));
        } else {
            let eye_from_room = room_from_eye.inverse();
            let normal = first.cut_turn() * Vec3::Z;
            let turned =
                eye_from_room.transform_vector3(hand_turn * room_from_eye.transform_vector3(normal)).normalize();
            set("section_mm", first.section_mm + f64::from(eye_from_room.transform_vector3(moved).dot(normal)));
            set("section_yaw_deg", turned.z.atan2(-turned.x).to_degrees().into());
            set("section_tilt_deg", turned.y.clamp(-1.0, 1.0).asin().to_degrees().into());
        }
    }
}
