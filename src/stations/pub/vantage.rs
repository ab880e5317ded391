//! Seeing through someone's eyes: the pub is moved, so that those are where the visitor's are.

use std::f32::consts::PI;

use glam::{Affine3A, FloatExt, Quat, Vec3};

use super::crowd::{Activity, Guest, Id};
use crate::exhibit::Exhibit;
use crate::input::Pose;
use crate::maths::easing;

/// A screen follows the gaze this slowly, so that its jumps show as the mark's.
const FOLLOWING_S: f32 = 0.7;
/// It closes in to this share of its field on a menu, whose print it could not show otherwise.
const READING_FIELD: f32 = 0.42;
/// In a room the pub must keep still, or it would make the visitor ill. Once the person has gone or turned this far,
/// and has then stopped for this long, it moves in one jump behind a fade.
const JUMP_M: f32 = 0.45;
const JUMP_RADIANS: f32 = 0.9;
const STOPPED_S: f32 = 1.5;

#[derive(Clone)]
pub struct Vantage {
    id: Id,
    pub eyes_m: Vec3,
    heading: Quat,
    gaze: Vec3,
    /// The share of a screen's usual field.
    pub field: f32,
    /// In a room: where the visitor's head was at the last jump.
    visitor_m: Option<Vec3>,
    /// How long they have been somewhere else, without walking.
    away_s: f32,
}

/// The visitor's eyes over their floor, which on a screen are its camera.
pub fn visitor_m(exhibit: &Exhibit) -> Vec3 {
    let floor_from_room = exhibit.placement.room_from_floor().inverse();
    match (exhibit.placement.seating, &exhibit.screen) {
        (Some(seating), _) => floor_from_room.transform_point3(seating.viewer),
        (None, Some(_)) => exhibit.arrangement.room_shot.camera_m + Vec3::Y * exhibit.placement.eye_height_m,
        (None, None) => floor_from_room.transform_point3(exhibit.viewer.position),
    }
}

impl Vantage {
    pub fn new(guest: &Guest) -> Vantage {
        let eyes_m = guest.posture.eyes_m();
        let gaze = (guest.fixation_m - eyes_m).normalize_or(Vec3::Z);
        Vantage {
            field: if guest.activity == Activity::Read { READING_FIELD } else { 1.0 },
            id: guest.id,
            eyes_m,
            heading: Quat::from_rotation_y(guest.posture.heading),
            gaze,
            visitor_m: None,
            away_s: 0.0,
        }
    }

    /// Returns the transform from the pub to the visitor's floor.
    pub fn follow(&mut self, guest: &Guest, seconds: f32, exhibit: &mut Exhibit) -> Affine3A {
        let now = Vantage::new(guest);
        let visitor_m = visitor_m(exhibit);
        if !exhibit.is_staged_in_room() {
            let share = if now.id == self.id { easing(seconds, FOLLOWING_S) } else { 1.0 };
            let gaze = self.gaze.lerp(now.gaze, share).normalize_or(now.gaze);
            *self = Vantage { gaze, field: self.field.lerp(now.field, share), ..now };
            let shot = exhibit.arrangement.room_shot;
            let camera = Pose::looking(visitor_m, shot.middle_m - shot.camera_m);
            return camera.affine() * Pose::looking(self.eyes_m, self.gaze).affine().inverse();
        }
        let is_away =
            now.eyes_m.distance(self.eyes_m) > JUMP_M || now.heading.angle_between(self.heading) > JUMP_RADIANS;
        self.away_s = if is_away && guest.activity != Activity::Walk { self.away_s + seconds } else { 0.0 };
        if self.away_s > STOPPED_S || now.id != self.id {
            *self = now;
            exhibit.fade_in = 0.0;
        }
        // The visitor faces -Z, and a figure +Z.
        let visitor =
            Affine3A::from_rotation_translation(Quat::from_rotation_y(PI), *self.visitor_m.get_or_insert(visitor_m));
        visitor * Affine3A::from_rotation_translation(self.heading, self.eyes_m).inverse()
    }
}
