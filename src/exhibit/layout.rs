//! Where things stand. The exhibit's frame has its origin on the floor under the visitor, who faces -Z.

use glam::{Affine3A, Quat, Vec3, Vec4, vec2, vec3};
use serde::{Deserialize, Serialize};

use super::Snapshot;
use crate::controls::Orbit;
use crate::input::{Outlook, Pose};

/// Room metres for each metre of life.
pub const HEAD_SCALE: f32 = 4.0;
const EYE_SCALE: f32 = 30.0;
/// With its muscles the eye is twice as long, and must fit in the same place.
const ORBIT_SCALE: f32 = 21.0;
/// In the pub it is smaller and higher, to leave the room in view. The shift is along its own axes.
const PUB_EYE_SCALE: f32 = 20.0;
const PUB_EYE_SHIFT_M: Vec3 = vec3(0.0, 0.3, -0.08);
/// From the visitor's eyes.
const HEAD_M: Vec3 = vec3(0.0, 0.0, -VIEWING_M);
pub const VIEWING_M: f32 = 1.36;
/// The object's way out then passes beside the visitor's right shoulder.
const HEAD_TURN_DEG: f32 = 16.0;
/// In the head frame.
const NECK_M: Vec3 = vec3(0.0, -0.11, -0.085);
const EYE_M: Vec3 = vec3(-1.33, 0.1, -1.52);
/// The large eye faces the head, and a little towards the visitor so that its retina shows.
const EYE_TURN_DEG: f32 = 104.0;
pub const USUAL_EYE_HEIGHT_M: f32 = 1.6;
/// From the visitor's eyes: the outer corners of the labels and panels, and the object at 25 cm.
pub const OUTLINE_M: [Vec3; 10] = [
    vec3(-1.85, 0.68, -1.17),
    vec3(-1.85, -0.74, -1.17),
    vec3(1.62, 0.72, -1.1),
    vec3(1.62, -0.66, -1.1),
    vec3(-0.68, -0.98, -0.87),
    vec3(0.68, -0.98, -0.87),
    vec3(0.0, 0.85, -1.4),
    vec3(-0.8, 0.0, -1.4),
    vec3(0.8, 0.0, -1.5),
    vec3(0.28, -0.12, -0.4),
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
    /// Draws the large eye and the panels in towards the visitor, at the same angles, to clear the floor.
    pub closeness: f32,
}

impl Default for Placement {
    fn default() -> Self {
        Placement {
            eyes: Vec3::Y * USUAL_EYE_HEIGHT_M,
            yaw: 0.0,
            eye_height_m: USUAL_EYE_HEIGHT_M,
            room_scale: 1.0,
            walls_deg: None,
            closeness: 1.0,
        }
    }
}

impl Placement {
    pub fn before(head: Pose) -> Placement {
        // The ears' line still gives the heading when the visitor looks straight up or down.
        let right = head.orientation * Vec3::X;
        // A headset put down on the floor must not sink the exhibit into it.
        let eye_height_m = head.position.y.max(1.0);
        Placement { eyes: head.position, yaw: (-right.z).atan2(right.x), eye_height_m, ..Placement::default() }
    }

    pub fn room_from_eyes(&self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(
            Vec3::splat(self.closeness),
            Quat::from_rotation_y(self.yaw),
            self.eyes,
        )
    }

    pub fn room_from_floor(&self) -> Affine3A {
        Affine3A::from_rotation_translation(Quat::from_rotation_y(self.yaw), self.eyes - Vec3::Y * self.eye_height_m)
    }

    /// For a head that is not turned.
    pub fn room_from_mount(&self) -> Affine3A {
        self.room_from_eyes()
            * Affine3A::from_scale_rotation_translation(
                Vec3::splat(HEAD_SCALE),
                Quat::from_rotation_y(HEAD_TURN_DEG.to_radians()),
                HEAD_M,
            )
    }

    /// Upright at the large eye's centre, facing the visitor, in metres.
    pub fn room_from_eye_stand(&self) -> Affine3A {
        self.room_from_eyes()
            * Affine3A::from_rotation_translation(Quat::from_rotation_y((-EYE_M.x).atan2(-EYE_M.z) * 0.85), EYE_M)
    }

    /// A screen's camera, and the tangents of the half field that it must take in.
    pub fn camera(&self, orbit: Orbit) -> (Pose, glam::Vec2) {
        const PIVOT_M: Vec3 = vec3(-0.08, -0.19, -1.3);
        let orbit = orbit.as_vec3();
        let turn = Quat::from_rotation_y(orbit.y.to_radians()) * Quat::from_rotation_x(-(orbit.x + 3.0).to_radians());
        let position = self.room_from_eyes().transform_point3(PIVOT_M + turn * Vec3::Z * (2.6 + orbit.z));
        (
            Pose {
                position: position.max(vec3(f32::MIN, self.eyes.y - self.eye_height_m + 0.1, f32::MIN)),
                orientation: Quat::from_rotation_y(self.yaw) * turn,
            },
            vec2(0.725, 0.395),
        )
    }
}

impl Snapshot {
    pub fn outlook(&self) -> Outlook {
        let (camera, half_field) = self.placement.camera(self.settings.viewing.camera);
        // Enlarged panels reach further out.
        let half_field = half_field * self.text_scale().cbrt();
        Outlook { camera, half_field, head: self.viewer, room_scale: self.placement.room_scale }
    }

    /// From the head frame, at life size.
    pub fn room_from_head(&self) -> Affine3A {
        let turn = Affine3A::from_translation(NECK_M)
            * Affine3A::from_quat(self.settings.head_turn().as_quat())
            * Affine3A::from_translation(-NECK_M);
        self.placement.room_from_mount() * turn
    }

    pub fn eyes_in_room(&self) -> Vec3 {
        self.room_from_head().translation.into()
    }

    pub fn object_in_room(&self) -> Vec3 {
        self.room_from_head().transform_point3(self.settings.object_m.as_vec3())
    }

    /// From the large eye's millimetres, before the visitor has turned it.
    pub fn room_from_unturned_eye(&self) -> Affine3A {
        let (scale, turn, shift) = match self.settings.viewing.shows_orbit() {
            true => (ORBIT_SCALE, Quat::from_rotation_y(1.58) * Quat::from_rotation_z(0.45), vec3(0.0, 0.0, 0.17)),
            false if self.tableau.is_some() => {
                (PUB_EYE_SCALE, Quat::from_rotation_y(EYE_TURN_DEG.to_radians()), PUB_EYE_SHIFT_M)
            }
            false => (EYE_SCALE, Quat::from_rotation_y(EYE_TURN_DEG.to_radians()), Vec3::ZERO),
        };
        self.placement.room_from_eyes()
            * Affine3A::from_scale_rotation_translation(Vec3::splat(scale / 1000.0), turn, EYE_M + turn * shift)
    }

    pub fn room_from_eye(&self) -> Affine3A {
        self.room_from_unturned_eye() * Affine3A::from_quat(self.settings.viewing.eye_turn)
    }

    /// The cut's frame in the large eye: its +Z points to the part that is taken away.
    pub fn eye_from_cut(&self) -> Affine3A {
        let viewing = &self.settings.viewing;
        Affine3A::from_quat(viewing.cut_turn()) * Affine3A::from_translation(Vec3::Z * viewing.section_mm as f32)
    }

    /// Positive on what is left of the large eye.
    pub fn clip(&self) -> Vec4 {
        let viewing = &self.settings.viewing;
        if viewing.section {
            (-Vec3::from(self.eye_from_cut().z_axis)).extend(viewing.section_mm as f32)
        } else {
            Vec4::W
        }
    }
}
