//! Where the focus object may go, and how it follows a hand.

use glam::{DVec3, Vec3, dvec3};

use super::Snapshot;
use super::layout::HEAD_SCALE;

pub const NEAREST_M: f64 = 0.04;
pub const FARTHEST_M: f64 = 6.0;
/// Within an arm's length of the visitor, and a little under the line from their eyes to the face.
pub const HOME_M: DVec3 = dvec3(0.0, -0.024, 0.2);
/// Half a metre of arm covers 8 to 50 cm of life.
const DEPTH_GAIN: f32 = HEAD_SCALE * (0.50 - 0.08) / 0.5;
/// Where the gaze buttons send it.
pub const GAZE_DEG: f64 = 25.0;
const WIDEST_DEG: f64 = 60.0;
const LOWEST_M: f32 = 0.15;
const HIGHEST_M: f32 = 8.0;

impl Snapshot {
    pub fn shows_object(&self) -> bool {
        self.settings.object_shown && self.settings.viewing.shows_head()
    }

    /// Puts the object as near to a point of the head frame as it may go.
    pub fn place_object(&mut self, wanted_m: DVec3) {
        let direction = DVec3::Z.rotate_towards(wanted_m.normalize_or(DVec3::Z), WIDEST_DEG.to_radians());
        // Brow, nose and cheeks stand in front of the eyes, and the nose furthest.
        let clear_m = NEAREST_M + 0.026 * f64::from(crate::lids::ramp(0.0, -0.4, direction.y as f32));
        let in_head = direction * wanted_m.length().clamp(clear_m / direction.z, FARTHEST_M);
        let room_from_head = self.room_from_head();
        let in_room = room_from_head.transform_point3(in_head.as_vec3());
        let floor_m = self.placement.room_from_floor().translation.y;
        let lift_m = in_room.y.clamp(floor_m + LOWEST_M, floor_m + HIGHEST_M) - in_room.y;
        self.settings.object_m = (in_head + room_from_head.inverse().transform_vector3(Vec3::Y * lift_m).as_dvec3())
            .clamp_length_max(FARTHEST_M);
        self.settings.object_shown = true;
    }

    /// `anchor` is where the object would be if it were fixed to the hand, and `drawn_back_m` is how
    /// much further from the eyes the hand is than when it took hold.
    pub fn carry_object(&mut self, anchor: Vec3, drawn_back_m: f32) {
        let anchor_m = self.room_from_head().inverse().transform_point3(anchor);
        let distance_m = anchor_m.length() + (DEPTH_GAIN - 1.0) * drawn_back_m / HEAD_SCALE;
        // An anchor that has been pushed through the face leaves the object in front of it.
        let in_front = anchor_m.with_z(anchor_m.z.max(NEAREST_M as f32));
        let distance_m = if anchor_m.z > 0.0 { distance_m.max(0.001) } else { 0.001 };
        self.place_object((in_front.normalize() * distance_m).as_dvec3());
        self.settings.glide_s = 0.0;
    }
}

/// One step of a flight to `goal_m`, even in the logarithm of the distance.
pub fn fly(from_m: DVec3, goal_m: DVec3, seconds: f64) -> DVec3 {
    let share = 1.0 - (-seconds / 0.12).exp();
    // A scenario may have left it at the very origin, which has no direction.
    let [from_m, goal_m] =
        [from_m, goal_m].map(|point| if point.length() > 1e-6 { point } else { DVec3::Z * NEAREST_M });
    from_m.normalize().lerp(goal_m.normalize(), share).normalize_or(DVec3::Z)
        * from_m.length()
        * (goal_m.length() / from_m.length()).powf(share)
}
