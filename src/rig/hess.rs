//! The Hess chart: where one eye points while the other fixes each point of a grid.

use glam::{DVec3, dvec2};

use super::angles::{self, Aim};
use super::orbit::Orbit;
use super::{Conditions, Pair, Side, eye, gaze};

/// The inner field's spacing on a Hess screen.
pub const SPACING_DEG: f64 = 15.0;

/// The `side` eye's Fick angles, in rows from the top and from the subject's left.
pub fn field(side: Side, conditions: &Pair<Conditions>) -> [[[f64; 2]; 3]; 3] {
    let at_rest = |side: Side, command: Aim| {
        let aim = dvec2(eye::past_lesion(side, command.x, &conditions[side]), command.y);
        let orientation = angles::orientation(side, angles::direction_of(aim), 0.0);
        angles::fick_of(Orbit::at_rest(side, orientation, &conditions[side]) * DVec3::Z)
    };
    [1.0, 0.0, -1.0].map(|up| {
        [1.0, 0.0, -1.0].map(|left| {
            let point = dvec2(left, up) * SPACING_DEG;
            // Hering's law: whatever effort brings the fixing eye there goes to both.
            let mut command = point;
            for _ in 0..20 {
                command = gaze::reachable(command + point - at_rest(side.other(), command));
            }
            angles::within_range(at_rest(side, command), Some(side)).to_array()
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rig::{Condition, Subject};

    #[test]
    fn a_hess_chart_shrinks_the_weak_eyes_field_and_swells_the_others() {
        let mut conditions = Subject::default().conditions;
        let width = |side, conditions: &_| field(side, conditions)[1][0][0] - field(side, conditions)[1][2][0];
        assert!((width(Side::Left, &conditions) - 30.0).abs() < 1e-3);
        conditions.right.set(Condition::SixthNervePalsy, 0.5);
        assert!(width(Side::Right, &conditions) < 25.0 && width(Side::Left, &conditions) > 35.0);
        // Both are shifted towards the nose.
        assert!(field(Side::Right, &conditions)[1][1][0] > 5.0 && field(Side::Left, &conditions)[1][1][0] < -5.0);
    }
}
