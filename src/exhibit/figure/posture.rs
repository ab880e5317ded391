//! How a body stands and moves. A figure's own frame has its origin between its feet, with +X its
//! left and +Z forward.

use glam::{Affine3A, EulerRot, Quat, Vec2, Vec3, vec3};
use serde::{Deserialize, Serialize};

use crate::settings::Mood;

/// In the figure's frame, as `assets/people` is modelled.
pub const WAIST_M: Vec3 = vec3(0.0, 1.02, 0.0);
pub const NECK_M: Vec3 = vec3(0.0, 1.49, -0.01);
pub const EYES_M: Vec3 = vec3(0.0, 1.6, 0.075);
/// The eyes alone cover this much to either side, and the head joins in beyond it (Stahl 1999, recalled).
pub const EYES_ALONE_DEG: f32 = 18.0;
/// Where the left wrist hangs, with the torso upright.
const HANGING_M: Vec3 = vec3(0.25, 0.865, 0.02);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Posture {
    /// The floor's x and z.
    pub position: Vec2,
    /// The turn to the left from +Z, in radians.
    pub heading: f32,
    /// The walk's phase, and how much of it shows.
    pub stride: Vec2,
    /// Forwards and to the right, in radians.
    pub lean: Vec2,
    /// To the left and up, in radians.
    pub head: Vec2,
    /// Left and right, in the torso's frame.
    pub wrists_m: [Vec3; 2],
    /// A held can's middle in the torso's frame, and its tilt towards the mouth.
    pub can: Option<(Vec3, f32)>,
    /// The jaw's opening, the smile (negative for a frown), and the lips' pursing.
    pub mouth: Vec3,
}

impl Default for Posture {
    fn default() -> Self {
        Posture {
            position: Vec2::ZERO,
            heading: 0.0,
            stride: Vec2::ZERO,
            lean: Vec2::ZERO,
            head: Vec2::ZERO,
            wrists_m: [HANGING_M, mirrored(HANGING_M)],
            can: None,
            mouth: Vec3::ZERO,
        }
    }
}

pub fn mirrored(point: Vec3) -> Vec3 {
    point.with_x(-point.x)
}

/// A rotation about `pivot`.
pub fn rotation_about(pivot: Vec3, turn: Quat) -> Affine3A {
    Affine3A::from_rotation_translation(turn, pivot - turn * pivot)
}

/// How a mood shows in the body.
pub struct MoodPose {
    /// As [`Posture::mouth`].
    pub mouth: Vec3,
    /// In radians.
    pub lean_forwards: f32,
    pub left_wrist_m: Vec3,
}

impl MoodPose {
    pub fn of(mood: Mood) -> MoodPose {
        let pose = |mouth, lean_forwards, left_wrist_m| MoodPose { mouth, lean_forwards, left_wrist_m };
        match mood {
            Mood::Neutral => pose(Vec3::ZERO, 0.0, HANGING_M),
            Mood::Joy => pose(Vec3::Y, -0.04, HANGING_M),
            Mood::Laughter => pose(vec3(0.5, 1.0, 0.0), -0.1, vec3(0.1, 1.04, 0.18)),
            Mood::Sadness => pose(vec3(0.0, -0.9, 0.0), 0.14, vec3(0.2, 0.88, 0.12)),
            Mood::Anger => pose(vec3(0.0, -0.6, 0.35), 0.06, vec3(0.23, 1.03, 0.05)),
            Mood::Surprise => pose(vec3(0.7, 0.0, 0.6), -0.08, vec3(0.2, 1.22, 0.22)),
            Mood::Fear => pose(vec3(0.35, -0.5, 0.0), -0.1, vec3(0.12, 1.25, 0.2)),
            Mood::Concentration => pose(vec3(0.0, -0.15, 0.3), 0.05, vec3(0.1, 1.04, 0.18)),
        }
    }
}

impl Posture {
    pub fn floor_from_figure(&self) -> Affine3A {
        // The hips drop as the legs part.
        let drop_m = 0.025 * self.stride.y * self.stride.x.sin().powi(2);
        Affine3A::from_rotation_translation(
            Quat::from_rotation_y(self.heading),
            vec3(self.position.x, -drop_m, self.position.y),
        )
    }

    pub fn figure_from_torso(&self) -> Affine3A {
        rotation_about(WAIST_M, Quat::from_rotation_x(self.lean.x) * Quat::from_rotation_z(self.lean.y))
    }

    pub fn torso_from_head(&self) -> Affine3A {
        rotation_about(NECK_M, Quat::from_euler(EulerRot::YXZ, self.head.x, -self.head.y, 0.0))
            * Affine3A::from_translation(EYES_M)
    }

    pub fn floor_from_torso(&self) -> Affine3A {
        self.floor_from_figure() * self.figure_from_torso()
    }

    pub fn floor_from_head(&self) -> Affine3A {
        self.floor_from_torso() * self.torso_from_head()
    }
}
