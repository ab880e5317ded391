//! Where the focus object may go, and how it flies and follows a hand.

pub use super::state::HOME_M;
pub use crate::settings::FARTHEST_M;

use glam::{Affine3A, DVec2, DVec3, FloatExt, Vec2, Vec3, dvec2};
use serde::{Deserialize, Serialize};

use super::arrangement::Room;
use super::state::Exhibit;
use crate::input::Pose;
use crate::maths::smoothstep;
use crate::rig::angles::direction_of_fick;

pub const NEAREST_M: f64 = 0.04;
/// One click of the wheel, or one key, changes the distance by this factor.
const NEARER: f64 = 0.87;
/// Drawing a hand back by half a metre takes the object from 8 to 50 cm, at the face's own scale.
const OBJECT_PER_HAND: f32 = (0.50 - 0.08) / 0.5;
const WIDEST_DEG: f64 = 60.0;
/// Above the room's floor.
const LOWEST_M: f32 = 0.15;
const HIGHEST_M: f32 = 8.0;
const FLIGHT_TIME_CONSTANT_S: f64 = 0.12;
const FLUTTER_TIME_CONSTANT_S: f64 = 0.6;
/// See [`share_to_go`].
const LANDED_SHARE: f64 = 0.08;
/// The wings' beats a second in flight and at rest, and how far they fold (all set by eye).
const BEATS_HZ: [f64; 2] = [2.8, 0.35];
const FOLD_DEG: [f64; 2] = [55.0, 20.0];
/// A screen's field of gaze reaches this far to each side, and up and down.
pub const FIELD_DEG: DVec2 = dvec2(36.0, 30.0);
/// Dragged along a ruler from within this angle of straight ahead, it goes straight ahead.
const NEARLY_AHEAD_DEG: f64 = 10.0;

/// What dragging it on a screen changes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Track {
    Distance,
    Direction,
}

/// Where a distance is on a ruler, from 0 to 1.
pub fn ruler_share(distance_m: f64) -> f32 {
    (distance_m / NEAREST_M).log(FARTHEST_M / NEAREST_M).clamp(0.0, 1.0) as f32
}

/// Sends it to a place on a track, from 0 to 1 across and down.
pub fn drag(exhibit: &mut Exhibit, track: Track, place: Vec2) {
    let place = place.clamp(Vec2::ZERO, Vec2::ONE).as_dvec2();
    let object_m = exhibit.object_goal_m.unwrap_or(exhibit.settings.object_m);
    exhibit.object_goal_m = Some(match track {
        Track::Distance => {
            let direction = object_m.normalize_or(DVec3::Z);
            let is_ahead = direction.angle_between(DVec3::Z).to_degrees() < NEARLY_AHEAD_DEG;
            NEAREST_M * (FARTHEST_M / NEAREST_M).powf(place.x) * if is_ahead { DVec3::Z } else { direction }
        }
        Track::Direction => direction_of_fick((2.0 * place - 1.0) * dvec2(1.0, -1.0) * FIELD_DEG) * object_m.length(),
    });
}

/// The object stands upright and faces along the eyes' line to it.
pub fn room_from_object(exhibit: &Exhibit) -> Affine3A {
    let object = exhibit.object_in_room();
    Pose::looking(object, exhibit.eyes_in_room() - object).affine()
        * Affine3A::from_scale(Vec3::splat(exhibit.placement.head_scale()))
}

/// Puts the object as near to a point of the head frame as it may go.
pub fn place(exhibit: &mut Exhibit, wanted_m: DVec3) {
    let direction = DVec3::Z.rotate_towards(wanted_m.normalize_or(DVec3::Z), WIDEST_DEG.to_radians());
    // Brow, nose and cheeks stand in front of the eyes, and the nose furthest.
    let clearance_m = NEAREST_M + 0.026 * f64::from(smoothstep(0.0, -0.4, direction.y as f32));
    let in_head = direction * wanted_m.length().clamp(clearance_m / direction.z, FARTHEST_M);

    let room_from_head = exhibit.room_from_head();
    let height_m = room_from_head.transform_point3(in_head.as_vec3()).y;
    let floor_m = exhibit.placement.floor_m();
    let lift_m = height_m.clamp(floor_m + LOWEST_M, floor_m + HIGHEST_M) - height_m;
    let lift_in_head = room_from_head.inverse().transform_vector3(Vec3::Y * lift_m).as_dvec3();
    exhibit.settings.object_m = (in_head + lift_in_head).clamp_length_max(FARTHEST_M);
    exhibit.settings.object_shown = true;
}

/// Where the eyes of a level head are in the room. Were a carry measured from the eyes themselves, a head that moved
/// would swing the object in a still hand.
pub fn resting_eyes(exhibit: &Exhibit) -> Vec3 {
    exhibit.placement.room_from_mount().translation.into()
}

/// `anchor` is where the object would be if it were fixed to the hand, and `drawn_back_m` is how
/// much further from [`resting_eyes`] the hand is than when it took hold.
pub fn carry(exhibit: &mut Exhibit, anchor: Vec3, drawn_back_m: f32) {
    let eyes = resting_eyes(exhibit);
    let head_from_room = exhibit.room_from_head().inverse();
    let anchor_m = head_from_room.transform_vector3(anchor - eyes);
    let distance_m = anchor_m.length() + (OBJECT_PER_HAND - exhibit.placement.head_scale().recip()) * drawn_back_m;
    // An anchor that has been pushed through the face leaves the object in front of it.
    let in_front = anchor_m.with_z(anchor_m.z.max(NEAREST_M as f32));
    let distance_m = if anchor_m.z > 0.0 { distance_m.max(0.001) } else { 0.001 };
    place(exhibit, (head_from_room.transform_point3(eyes) + in_front.normalize() * distance_m).as_dvec3());
    exhibit.settings.glide_s = 0.0;
}

/// Sends it nearer by some clicks of the wheel, from wherever it is already going.
pub fn bring_nearer(exhibit: &mut Exhibit, clicks: f64) {
    let from_m = exhibit.object_goal_m.unwrap_or(exhibit.settings.object_m);
    let distance_m = (from_m.length() * NEARER.powf(clicks)).clamp(NEAREST_M, FARTHEST_M);
    exhibit.object_goal_m = Some(from_m.normalize_or(DVec3::Z) * distance_m);
}

/// Sends it somewhere at its leisure. In the hall it comes back from beyond a hand's reach: the eyes relax for a moment,
/// and so have further to go when the visitor brings it near.
pub fn flutter_to(exhibit: &mut Exhibit, goal_m: DVec3) {
    exhibit.flutter_goal_m = Some(goal_m);
    exhibit.object_goal_m = exhibit.flutter_goal_m;
}

/// Whether it has yet to settle from a flutter.
pub fn is_in_flight(exhibit: &Exhibit) -> bool {
    is_fluttering(exhibit) && (must_return(exhibit) || share_to_go(exhibit) > LANDED_SHARE)
}

fn must_return(exhibit: &Exhibit) -> bool {
    let is_in_hall = exhibit.screen.is_none() && exhibit.arrangement.room == Room::Hall;
    is_in_hall
        && is_fluttering(exhibit)
        && exhibit.object_goal_m.is_some_and(|goal_m| goal_m.length() > HOME_M.length())
}

/// The way to its goal, as a share of its distance from the eyes.
fn share_to_go(exhibit: &Exhibit) -> f64 {
    let object_m = exhibit.settings.object_m;
    exhibit.object_goal_m.map_or(0.0, |goal_m| goal_m.distance(object_m) / object_m.length())
}

/// Any other flight takes over from a flutter.
fn is_fluttering(exhibit: &Exhibit) -> bool {
    exhibit.object_goal_m.is_some() && exhibit.object_goal_m == exhibit.flutter_goal_m
}

/// How far the butterfly's wings are folded, in radians.
pub fn wing_fold(exhibit: &Exhibit) -> f32 {
    if exhibit.reduced_motion || !exhibit.settings.asked.spontaneous {
        return 0.0;
    }
    let to_go = if is_fluttering(exhibit) { share_to_go(exhibit) } else { 0.0 };
    let [flying, resting] = [0, 1].map(|index| {
        FOLD_DEG[index].to_radians() * (std::f64::consts::PI * BEATS_HZ[index] * exhibit.state.time_s).sin().powi(2)
    });
    (resting as f32).lerp(flying as f32, smoothstep(0.005, 0.05, to_go as f32))
}

/// Moves on its glide or its flight, and returns whether it has moved.
pub fn advance(exhibit: &mut Exhibit, seconds: f64) -> bool {
    let before_m = exhibit.settings.object_m;
    exhibit.settings.advance(seconds);
    if let Some(goal_m) = exhibit.object_goal_m {
        let time_constant_s = if is_fluttering(exhibit) { FLUTTER_TIME_CONSTANT_S } else { FLIGHT_TIME_CONSTANT_S };
        place(exhibit, flown(before_m, goal_m, seconds / time_constant_s));
        // It has arrived, or come up against a limit.
        let has_stopped = exhibit.settings.object_m.distance(before_m) < 2e-3 * seconds * before_m.length();
        if must_return(exhibit) && (has_stopped || share_to_go(exhibit) < LANDED_SHARE) {
            flutter_to(exhibit, HOME_M);
        } else if has_stopped {
            exhibit.object_goal_m = None;
        }
    }
    let has_moved = exhibit.settings.object_m != before_m;
    if has_moved {
        place(exhibit, exhibit.settings.object_m);
    }
    has_moved
}

/// One step of a flight to `goal_m`, even in the logarithm of the distance.
fn flown(from_m: DVec3, goal_m: DVec3, time_constants: f64) -> DVec3 {
    let share = 1.0 - (-time_constants).exp();
    // A scenario may have left it at the very origin, which has no direction.
    let [from_m, goal_m] =
        [from_m, goal_m].map(|point| if point.length() > 1e-6 { point } else { DVec3::Z * NEAREST_M });
    let direction = from_m.normalize().lerp(goal_m.normalize(), share).normalize_or(DVec3::Z);
    direction * from_m.length() * (goal_m.length() / from_m.length()).powf(share)
}
