//! Where the exhibit stands. Its own frame has its origin on the floor under the visitor, who faces -Z.

use glam::{Affine3A, Quat, Vec3, vec3};
use serde::{Deserialize, Serialize};

use super::arrangement::Room;
use crate::input::Pose;
use crate::settings::{Orbit, orbit_turn};

/// In the hall, room metres for each metre of life.
const HEAD_SCALE: f32 = 4.0;
/// From the visitor's eyes to the face.
pub const VIEWING_M: f32 = 1.36;
/// The face is this much lower, so that the object passes under its eyes and at the height of a hand.
const DROP_M: f32 = 0.22;
/// The object's way out then passes beside the visitor's right shoulder.
const HEAD_TURN_DEG: f32 = 16.0;
/// An audience sees its way more from the side.
const SEATED_TURN_DEG: f32 = 28.0;
/// Inside the eye, the head that it belongs to stands small at the visitor's left hand, and looks across them. At this
/// scale the object keeps pace with the hand. Walls cannot show what is so near, so there it is further and larger,
/// and no lower than their console allows.
const ASIDE_M: Vec3 = vec3(-0.42, -0.29, -0.68);
const ASIDE_SCALE: f32 = 1.2;
const ASIDE_TURN_DEG: f32 = 71.0;
const ASIDE_ON_WALLS: f32 = 1.8;
const SEATED_ASIDE_M: Vec3 = vec3(-0.78, -0.14, -0.2);
const SEATED_ASIDE_DEG: f32 = 108.0;
/// The large eye's centre, from the visitor's eyes.
pub const EYE_M: Vec3 = vec3(-1.66, 0.08, -1.3);
pub const USUAL_EYE_HEIGHT_M: f32 = 1.6;
/// From the visitor's eyes: the outer corners of the labels and panels, and the object at 25 cm.
pub const OUTLINE_M: [Vec3; 10] = [
    vec3(-2.4, 0.86, -1.0),
    vec3(-2.4, -0.98, -1.0),
    vec3(1.83, 0.72, -1.1),
    vec3(1.83, -0.98, -1.1),
    vec3(-0.68, -1.06, -0.87),
    vec3(0.68, -1.06, -0.87),
    vec3(0.0, 0.95, -1.4),
    vec3(-0.8, 0.0, -1.4),
    vec3(0.8, 0.0, -1.5),
    vec3(0.28, -0.34, -0.4),
];

/// The same for a seated audience, who have captions and no console.
pub const SEATED_OUTLINE_M: [Vec3; 8] = [
    vec3(-2.4, 1.3, -0.7),
    vec3(-2.4, -0.8, -0.7),
    vec3(2.45, 0.9, -1.0),
    vec3(2.45, -0.7, -1.0),
    vec3(-0.9, -0.85, -1.2),
    vec3(0.9, -0.85, -1.2),
    vec3(0.0, -0.85, -1.4),
    vec3(0.0, 0.95, -1.4),
];
/// What must be seen: its name, its place from the visitor's eyes, and the height of its words in metres.
pub const PARTS: [(&str, Vec3, f32); 4] = [
    ("the face", vec3(0.0, -DROP_M, -VIEWING_M), 0.035),
    ("the console", vec3(0.0, -0.82, -1.02), 0.035),
    ("the large eye", EYE_M, 0.054),
    ("the side panel", vec3(1.35, -0.28, -1.35), 0.05),
];
pub const SEATED_PARTS: [(&str, Vec3, f32); 4] = [
    ("the face", vec3(0.0, -DROP_M, -VIEWING_M), 0.07),
    ("the caption", vec3(0.0, -0.7, -VIEWING_M), 0.11),
    ("the large eye", EYE_M, 0.085),
    ("the side panel", vec3(1.8, 0.0, -1.45), 0.075),
];

/// Where the visitor stood when the exhibit was set up.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Placement {
    pub eyes: Vec3,
    pub yaw: f32,
    pub eye_height_m: f32,
    /// Real metres for each of the exhibit's: under 1 where it has been shrunk to fit some walls.
    pub room_scale: f32,
    /// How far those walls reach to either side of it.
    pub walls_deg: Option<f32>,
    pub seating: Option<Seating>,
    /// These two are as the station's [`Arrangement`](super::Arrangement) asks.
    pub closeness: f32,
    pub room: Room,
}

/// An audience, who watch from one place while a presenter has the controls.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Seating {
    pub viewer: Vec3,
    /// How far above their level the exhibit's straight ahead is shown, in radians.
    pub pitch: f32,
    /// Whether a place with a horizon stays level all the same.
    pub raises_horizon: bool,
}

/// What a room's screens need to know of a frame.
#[derive(Clone, Copy, Debug, Default)]
pub struct Viewpoint {
    pub head: Pose,
    pub has_horizon: bool,
}

impl Default for Placement {
    fn default() -> Self {
        Placement {
            eyes: Vec3::Y * USUAL_EYE_HEIGHT_M,
            yaw: 0.0,
            eye_height_m: USUAL_EYE_HEIGHT_M,
            room_scale: 1.0,
            walls_deg: None,
            seating: None,
            closeness: 1.0,
            room: Room::Hall,
        }
    }
}

impl Placement {
    pub fn in_front_of(head: Pose) -> Placement {
        // The ears' line still gives the heading when the visitor looks straight up or down.
        let right = head.orientation * Vec3::X;
        // A headset put down on the floor must not sink the exhibit into it.
        let eye_height_m = head.position.y.max(1.0);
        Placement { eyes: head.position, yaw: (-right.z).atan2(right.x), eye_height_m, ..Placement::default() }
    }

    /// Whether a room's screens fix it, a dome among them.
    pub fn is_on_walls(&self) -> bool {
        self.walls_deg.is_some()
    }

    pub fn floor_m(&self) -> f32 {
        self.eyes.y - self.eye_height_m
    }

    /// From the frame whose origin is at the visitor's eyes.
    pub fn room_from_visitor(&self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(
            Vec3::splat(self.closeness),
            Quat::from_rotation_y(self.yaw),
            self.eyes,
        )
    }

    /// From the frame whose origin is at any audience, or else at the visitor's eyes.
    pub fn room_from_seats(&self) -> Affine3A {
        let origin = self.seating.map_or(self.eyes, |seating| seating.viewer);
        Affine3A::from_rotation_translation(Quat::from_rotation_y(self.yaw), origin)
    }

    pub fn room_from_floor(&self) -> Affine3A {
        Affine3A::from_rotation_translation(Quat::from_rotation_y(self.yaw), self.eyes.with_y(self.floor_m()))
    }

    /// Room metres for each metre of the head and the object.
    pub fn head_scale(&self) -> f32 {
        match (self.room, self.walls_deg) {
            (Room::InsideEye, Some(_)) if self.seating.is_none() => ASIDE_SCALE * ASIDE_ON_WALLS,
            (Room::InsideEye, _) => ASIDE_SCALE,
            _ => HEAD_SCALE,
        }
    }

    /// From the head frame, for a head that is not turned.
    pub fn room_from_mount(&self) -> Affine3A {
        let scale = self.head_scale();
        let (turn_deg, place_m) = match self.room {
            Room::InsideEye if self.seating.is_some() => (SEATED_ASIDE_DEG, SEATED_ASIDE_M),
            Room::InsideEye => {
                (ASIDE_TURN_DEG, ASIDE_M * vec3(scale, scale.min(1.3 * ASIDE_SCALE), scale) / ASIDE_SCALE)
            }
            _ if self.seating.is_some() => (SEATED_TURN_DEG, vec3(0.0, -DROP_M, -VIEWING_M)),
            _ => (HEAD_TURN_DEG, vec3(0.0, -DROP_M, -VIEWING_M)),
        };
        let turn = Quat::from_rotation_y(turn_deg.to_radians());
        self.room_from_visitor() * Affine3A::from_scale_rotation_translation(Vec3::splat(scale), turn, place_m)
    }

    /// Upright at the large eye's centre, facing the visitor, in metres.
    pub fn room_from_eye_stand(&self) -> Affine3A {
        let turn = Quat::from_rotation_y((-EYE_M.x).atan2(-EYE_M.z) * 0.85);
        self.room_from_visitor() * Affine3A::from_rotation_translation(turn, EYE_M)
    }

    /// A camera that takes in the whole exhibit, and stays above the floor.
    pub fn camera(&self, orbit: Orbit) -> Pose {
        const PIVOT_M: Vec3 = vec3(-0.08, -0.19, -1.3);
        let turn = orbit_turn(orbit, 3.0);
        let position = self.room_from_visitor().transform_point3(PIVOT_M + turn * Vec3::Z * (2.6 + orbit.z as f32));
        Pose {
            position: position.with_y(position.y.max(self.floor_m() + 0.1)),
            orientation: Quat::from_rotation_y(self.yaw) * turn,
        }
    }
}
