//! A glass in the right hand and a menu in the left: where each is, and the hand that puts it somewhere.

use glam::{Affine3A, Quat, Vec2, Vec3, vec2, vec3};

use crate::anatomy::body::{Hand, Posture};
use crate::rig::Side;

/// A glass's own frame has its origin where it is held. This is its radius at the rim, and the rim's height.
pub const RIM_M: Vec2 = vec2(0.04, 0.075);
/// The height of the froth in a full one.
pub const FULL_M: f32 = 0.058;
pub const GLASS_GRIP: f32 = 0.42;
/// From a left wrist.
const GLASS_IN_HAND_M: Vec3 = vec3(-0.052, 0.012, 0.088);
/// A menu's print faces -Z in its own frame.
pub const MENU_SIZE_M: Vec2 = vec2(0.15, 0.21);
/// From the wrist, along the menu's axes. The thumb is before it, and the fingers slant in behind it.
const MENU_IN_HAND_M: Vec3 = vec3(-0.115, 0.15, 0.066);
const MENU_GRIP: f32 = 0.12;

fn menu_from_hand() -> Quat {
    Quat::from_rotation_y(-0.6) * Quat::from_rotation_x(-0.45)
}

pub fn floor_from_glass(posture: &Posture) -> Affine3A {
    posture.floor_from_hand(Side::Right) * Affine3A::from_translation(GLASS_IN_HAND_M * vec3(-1.0, 1.0, 1.0))
}

pub fn floor_from_menu(posture: &Posture) -> Affine3A {
    posture.floor_from_hand(Side::Left)
        * Affine3A::from_quat(menu_from_hand().inverse())
        * Affine3A::from_translation(MENU_IN_HAND_M)
}

/// The radians of tilt that bring beer of this level to the rim.
pub fn pouring_tilt(beer_m: f32) -> f32 {
    ((RIM_M.y - beer_m) / RIM_M.x).atan()
}

/// The hand that puts the near side of the rim at a point, which is given as its wrist is. `tilt` is in radians.
pub fn with_rim_at(point_m: Vec3, tilt: f32) -> Hand {
    let tipping = Quat::from_rotation_x(-tilt);
    let turn = tipping * Quat::from_rotation_y(-0.8);
    let middle_m = point_m - tipping * vec3(0.0, RIM_M.y, -RIM_M.x);
    Hand { wrist_m: middle_m - turn * GLASS_IN_HAND_M, turn, grip: GLASS_GRIP }
}

/// The same for the middle of a menu, which leans back by `tilt`.
pub fn with_menu_at(point_m: Vec3, tilt: f32) -> Hand {
    let turn = Quat::from_rotation_x(tilt);
    Hand { wrist_m: point_m - turn * MENU_IN_HAND_M, turn: turn * menu_from_hand(), grip: MENU_GRIP }
}
