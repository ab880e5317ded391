//! Directions and orientations of an eye in the head frame.

use glam::{DQuat, DVec2, DVec3, dvec2, dvec3};

use super::Side;

/// Helmholtz angles in degrees: x to the subject's left within the plane of regard, y the
/// elevation of that plane. Both eyes share y when they look at one point.
pub type Aim = DVec2;

/// How far an eye turns, in degrees (Lee et al. 2019).
const IN_DEG: f64 = 45.0;
const OUT_DEG: f64 = 44.0;
const UP_DEG: f64 = 28.0;
const DOWN_DEG: f64 = 47.0;

pub fn aim_of(direction: DVec3) -> Aim {
    let DVec3 { x, y, z } = direction;
    dvec2(x.atan2((y * y + z * z).sqrt()).to_degrees(), y.atan2(z).to_degrees())
}

pub fn direction_of(aim: Aim) -> DVec3 {
    let (left, ahead) = aim.x.to_radians().sin_cos();
    let (up, forward) = aim.y.to_radians().sin_cos();
    dvec3(left, ahead * up, ahead * forward)
}

/// Fick's yaw and pitch, in degrees.
pub fn fick_of(direction: DVec3) -> DVec2 {
    let DVec3 { x, y, z } = direction;
    dvec2(x.atan2(z).to_degrees(), y.atan2((x * x + z * z).sqrt()).to_degrees())
}

pub fn direction_of_fick(fick_deg: DVec2) -> DVec3 {
    let turned = direction_of(dvec2(fick_deg.y, fick_deg.x));
    dvec3(turned.y, turned.x, turned.z)
}

/// The nearest Fick angles that one eye can reach or, given no side, that both can.
pub fn within_range(fick_deg: DVec2, side: Option<Side>) -> DVec2 {
    let limit = |towards| if side == Some(towards) || side.is_none() { OUT_DEG } else { IN_DEG };
    fick_deg.clamp(dvec2(-limit(Side::Right), -DOWN_DEG), dvec2(limit(Side::Left), UP_DEG))
}

/// Listing's orientation for a direction, then a twist about the line of sight.
pub fn orientation(side: Side, direction: DVec3, intorsion_deg: f64) -> DQuat {
    DQuat::from_rotation_arc(DVec3::Z, direction) * DQuat::from_rotation_z(side.sign() * intorsion_deg.to_radians())
}

/// The twist that [`orientation`] was given.
pub fn intorsion_deg(side: Side, orientation: DQuat) -> f64 {
    side.sign() * 2.0 * (orientation.z / orientation.w).atan().to_degrees()
}
