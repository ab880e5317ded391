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

/// `atan2` in degrees. `atan` is used where possible: it is twice as fast over the angles that eyes use.
fn angle_deg(opposite: f64, adjacent: f64) -> f64 {
    let radians = if adjacent > 0.0 { (opposite / adjacent).atan() } else { opposite.atan2(adjacent) };
    radians.to_degrees()
}

pub fn aim_of(direction: DVec3) -> Aim {
    let DVec3 { x, y, z } = direction;
    dvec2(angle_deg(x, (y * y + z * z).sqrt()), angle_deg(y, z))
}

pub fn direction_of(aim: Aim) -> DVec3 {
    let (left, ahead) = aim.x.to_radians().sin_cos();
    let (up, forward) = aim.y.to_radians().sin_cos();
    dvec3(left, ahead * up, ahead * forward)
}

/// Fick's yaw and pitch, in degrees.
pub fn fick_of(direction: DVec3) -> DVec2 {
    dvec2(angle_deg(direction.x, direction.z), pitch_deg(direction))
}

pub fn pitch_deg(DVec3 { x, y, z }: DVec3) -> f64 {
    angle_deg(y, (x * x + z * z).sqrt())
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

/// The nearest point at the same distance that both eyes can turn to.
pub fn reachable(point: DVec3) -> DVec3 {
    // The upward limit is the tightest, so a point within that cone needs no angles worked out.
    if point.truncate().length() < point.z * UP_DEG.to_radians().tan() {
        return point;
    }
    direction_of_fick(within_range(fick_of(point), None)) * point.length()
}

/// Listing's orientation for a direction, then a twist about the line of sight.
pub fn orientation(side: Side, direction: DVec3, intorsion_deg: f64) -> DQuat {
    DQuat::from_rotation_arc(DVec3::Z, direction) * turn(DVec3::Z * side.sign() * intorsion_deg)
}

/// From a rotation vector of up to half a turn. The series need neither a root nor a division.
pub fn turn(rotation_deg: DVec3) -> DQuat {
    let half = rotation_deg * 0.5f64.to_radians();
    let square = half.length_squared();
    let mut sine_over_angle = 1.0;
    let mut cosine = 1.0;
    for term in [14.0, 12.0, 10.0, 8.0, 6.0, 4.0, 2.0] {
        sine_over_angle = 1.0 - square * (1.0 / (term * (term + 1.0))) * sine_over_angle;
        cosine = 1.0 - square * (1.0 / (term * (term - 1.0))) * cosine;
    }
    DQuat::from_vec4((half * sine_over_angle).extend(cosine))
}

/// The inverse of [`turn`].
pub fn rotation_deg(turn: DQuat) -> DVec3 {
    let sine = turn.xyz().length().max(f64::MIN_POSITIVE);
    turn.xyz() * (2.0 * angle_deg(sine, turn.w) / sine)
}

/// The twist that [`orientation`] was given.
pub fn intorsion_deg(side: Side, orientation: DQuat) -> f64 {
    side.sign() * 2.0 * (orientation.z / orientation.w).atan().to_degrees()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rig::signal::random_signed;

    #[test]
    fn the_fast_formulas_agree_with_the_standard_ones() {
        let rng = &mut fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let point = DVec3::from([0; 3].map(|_| random_signed(rng))) * rng.f64();
            let standard = DQuat::from_scaled_axis(point * 100f64.to_radians());
            assert!(turn(100.0 * point).abs_diff_eq(standard, 1e-9), "{point}");
            assert!(rotation_deg(standard).abs_diff_eq(100.0 * point, 1e-9), "{point}");
            assert!((fick_of(point).x - point.x.atan2(point.z).to_degrees()).abs() < 1e-9, "{point}");
            let held = direction_of_fick(within_range(fick_of(point), None)) * point.length();
            assert!(reachable(point).abs_diff_eq(held, 1e-9), "{point}");
        }
        assert_eq!(rotation_deg(DQuat::IDENTITY), DVec3::ZERO);
    }
}
