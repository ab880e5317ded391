//! What a held thing does as the hand moves.

use glam::{Affine3A, EulerRot, Quat, Vec3};

use super::pointing::SKULL_M;
use super::{Snapshot, Thing};
use crate::controls::{Parameter, Settings};
use crate::input::{Device, Hand};

/// How fast the stick pushes: metres a second, for each metre that the object is from the eyes.
const PUSH_PER_S: f32 = 1.6;
/// Yaw, pitch and tilt.
const NECK_DEG: Vec3 = Vec3::new(40.0, 25.0, 30.0);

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

    /// Returns the point at which the hand now holds it.
    pub fn follow(&mut self, hand: &Hand, seconds: f32, snapshot: &mut Snapshot) -> Vec3 {
        let anchor = hand.aim.affine().transform_point3(self.anchor_in_hand);
        let hand_turn = hand.aim.orientation * self.first_hand.aim.orientation.inverse();
        match self.thing {
            Thing::Object => {
                let eyes = snapshot.eyes_in_room();
                snapshot.carry_object(
                    anchor,
                    hand.grip.position.distance(eyes) - self.first_hand.grip.position.distance(eyes),
                );
                if hand.push != 0.0 {
                    self.push(hand, seconds, snapshot);
                }
                return snapshot.object_in_room();
            }
            Thing::Tool(tool) => tool.apply(snapshot.on_face_m(hand), &mut snapshot.settings),
            Thing::CutHandle => self.move_cut(anchor, hand_turn, hand.device, snapshot),
            Thing::LargeEye => {
                let frame = snapshot.room_from_unturned_eye();
                snapshot.settings.viewing.eye_turn = (self.turn(frame, Vec3::ZERO, anchor, hand_turn)
                    * self.first_settings.viewing.eye_turn)
                    .normalize();
            }
            Thing::Head => {
                let turn = self.turn(snapshot.placement.room_from_mount(), SKULL_M, anchor, hand_turn)
                    * self.first_settings.head_turn().as_quat();
                let degrees = (Vec3::from(turn.to_euler(EulerRot::YXZ)) * 1f32.to_degrees())
                    .clamp(-NECK_DEG, NECK_DEG)
                    .as_dvec3();
                let object = snapshot.object_in_room();
                let asked = &mut snapshot.settings.asked;
                (asked.head_yaw_deg, asked.head_pitch_deg, asked.head_tilt_deg) = (degrees.x, -degrees.y, degrees.z);
                snapshot.settings.object_m = snapshot.room_from_head().inverse().transform_point3(object).as_dvec3();
            }
        }
        anchor
    }

    /// Slides the object along the hand's ray, no nearer than the hand, and takes hold of it afresh.
    fn push(&mut self, hand: &Hand, seconds: f32, snapshot: &mut Snapshot) {
        let object = snapshot.object_in_room();
        let from_hand = (object - hand.aim.position).dot(hand.aim.forward());
        let travel = (hand.push * PUSH_PER_S * object.distance(snapshot.eyes_in_room()) * seconds.min(0.2))
            .max(-from_hand.max(0.0));
        snapshot.carry_object(object + hand.aim.forward() * travel, 0.0);
        *self = Hold::new(Thing::Object, hand, snapshot.object_in_room(), &snapshot.settings);
    }

    /// The turn, in `frame`, that rolls a ball about `centre` under the anchor and twists it with the wrist.
    fn turn(&self, frame: Affine3A, centre: Vec3, anchor: Vec3, hand_turn: Quat) -> Quat {
        let (centre, toward_hand) = (frame.transform_point3(centre), -self.first_hand.aim.forward());
        // A point taken deep inside a cut eye would otherwise spin it at a touch.
        let lever = self.first_anchor - centre + toward_hand * 0.15;
        let roll = Quat::from_rotation_arc(
            lever.normalize_or(toward_hand),
            (lever + anchor - self.first_anchor).normalize_or(toward_hand),
        );
        let twist = Quat::from_axis_angle(toward_hand, hand_turn.to_scaled_axis().dot(toward_hand));
        let (_, frame_turn, _) = frame.to_scale_rotation_translation();
        frame_turn.inverse() * roll * twist * frame_turn
    }

    fn move_cut(&self, anchor: Vec3, hand_turn: Quat, device: Device, snapshot: &mut Snapshot) {
        let first = &self.first_settings.viewing;
        let (yaw, tilt) = (first.section_yaw_deg as f32, first.section_tilt_deg as f32);
        let eye_from_room = snapshot.room_from_eye().inverse();
        let moved_mm = eye_from_room.transform_vector3(anchor - self.first_anchor);
        let (shift_mm, yaw, tilt) = if device == Device::Mouse {
            // A mouse cannot push into the screen: up and down moves the cut, and sideways turns it.
            let on_screen = self.first_hand.aim.orientation.inverse() * (anchor - self.first_anchor);
            (-40.0 * on_screen.y, yaw + 200.0 * on_screen.x, tilt)
        } else {
            let normal = first.cut_turn() * Vec3::Z;
            let turned = eye_from_room
                .transform_vector3(hand_turn * snapshot.room_from_eye().transform_vector3(normal))
                .normalize();
            (
                moved_mm.dot(normal),
                turned.z.atan2(-turned.x).to_degrees(),
                turned.y.clamp(-1.0, 1.0).asin().to_degrees(),
            )
        };
        for (key, value) in [
            ("section_mm", first.section_mm + f64::from(shift_mm)),
            ("section_yaw_deg", yaw.into()),
            ("section_tilt_deg", tilt.into()),
        ] {
            Parameter::named(key).set(&mut snapshot.settings, value);
        }
    }
}
