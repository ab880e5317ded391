//! Controllers, hands, mouse, keys and gamepads, all turned into one plain struct.

pub mod pinch;

use glam::{Affine3A, Quat, Vec2, Vec3};
use serde::{Deserialize, Serialize};

/// Among a hand's joints, which are in OpenXR's order.
pub const INDEX_TIP: usize = 10;

/// A place and a direction in the room. It points along its -Z.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pose {
    pub position: Vec3,
    pub orientation: Quat,
}

impl Pose {
    /// Upright, at `position`.
    pub fn looking(position: Vec3, direction: Vec3) -> Pose {
        let level = direction.x.hypot(direction.z);
        Pose {
            position,
            orientation: Quat::from_rotation_y((-direction.x).atan2(-direction.z))
                * Quat::from_rotation_x(direction.y.atan2(level)),
        }
    }

    /// A bare hand at `position` points away from the shoulders under `head`.
    pub fn from_shoulder(head: Pose, position: Vec3) -> Pose {
        Pose::looking(position, position - (head.position - Vec3::Y * 0.2))
    }

    pub fn forward(&self) -> Vec3 {
        self.orientation * Vec3::NEG_Z
    }

    pub fn affine(&self) -> Affine3A {
        Affine3A::from_rotation_translation(self.orientation, self.position)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Device {
    Controller,
    /// One that the visitor can see for real.
    Wand,
    BareHand,
    Mouse,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hand {
    pub device: Device,
    /// Where it takes hold.
    pub grip: Pose,
    /// Where it points from.
    pub aim: Pose,
    pub pressed: bool,
    /// From -1, pulling along the ray, to 1.
    pub push: f32,
    /// A bare hand's joints and their radii, in OpenXR's order.
    pub joints: Option<[(Vec3, f32); 26]>,
}

impl Hand {
    /// One that takes hold where it points from, and is doing nothing.
    pub fn pointing(device: Device, aim: Pose) -> Hand {
        Hand { device, grip: aim, aim, pressed: false, push: 0.0, joints: None }
    }
}

/// A key or a gamepad's button, by its name in the key map.
#[derive(Clone, Debug, PartialEq)]
pub struct Key {
    pub name: String,
    pub down: bool,
}

/// The mouse or a finger, on a flat screen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cursor {
    /// From 0 to 1, from the top left.
    pub place: Vec2,
    pub is_pressed: bool,
}

/// One frame's input.
#[derive(Clone, Debug, Default)]
pub struct Input {
    /// The visitor's head, where it is tracked.
    pub head: Option<Pose>,
    /// Left and right. A hand that has lost tracking is missing.
    pub hands: [Option<Hand>; 2],
    /// The size in pixels of a flat screen, if that is what the visit is seen on.
    pub screen: Option<Vec2>,
    pub cursor: Option<Cursor>,
    pub keys: Vec<Key>,
    /// Clicks of the wheel; positive brings the object nearer to the eyes.
    pub wheel: f32,
    /// A change to the screen's camera: degrees up, degrees round and metres back.
    pub orbit: Vec3,
    /// Asks for the object to come back within reach.
    pub recall: bool,
    /// Asks for the exhibit to be set up afresh in front of the head.
    pub recentre: bool,
    /// Whether `head` is easing to or from its resting place, and not measured.
    pub head_is_guessed: bool,
    /// Whether the headset is being worn, where it can tell.
    pub present: Option<bool>,
    /// Whether the visitor has used a page's own controls.
    pub has_used_page: bool,
    /// A file that has been dropped on the window.
    pub dropped: Option<std::path::PathBuf>,
}

impl Input {
    /// Whether any hand's button is down.
    pub fn is_pressing(&self) -> bool {
        self.hands.iter().flatten().any(|hand| hand.pressed)
    }
}

/// A stick's deflection, from -1 to 1, rescaled so that a stick near its centre gives zero.
pub fn without_dead_zone(value: f32) -> f32 {
    const DEAD_ZONE: f32 = 0.2;
    value.signum() * (value.abs().min(1.0) - DEAD_ZONE).max(0.0) / (1.0 - DEAD_ZONE)
}
