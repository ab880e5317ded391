//! Dragging the card along the axis, and the retina to look round.

use glam::{FloatExt, Vec3, vec2};

use super::{Place, WalkIn, card_range_mm, wall};
use crate::exhibit::{Exhibit, Target};
use crate::input::Pose;
use crate::maths::easing;

const CARD_EASE_S: f32 = 0.08;
/// Up or down, in radians.
const HIGHEST_LOOK: f32 = 1.1;

impl WalkIn {
    /// The card, or else the wall. A headset's visitor turns their own head instead.
    pub(super) fn met_by(&self, aim: Pose, exhibit: &Exhibit) -> Option<(Target, Vec3)> {
        let (origin, way) = self.ray_in_eye(aim);
        let at = |along_mm: f32| self.view.room_from_eye.transform_point3(origin + way * along_mm);
        if self.view.place == Place::Card {
            let centre = Vec3::Z * self.view.card_mm;
            let along_mm = (centre - origin).dot(way);
            if along_mm > 0.0 && centre.distance(origin + way * along_mm) < wall::CARD_MM.length() {
                return Some((wall::CARD, at(along_mm)));
            }
        }
        let middle_mm = -origin.dot(way);
        let half_chord_mm =
            (exhibit.interior().depth_mm().powi(2) - (origin + way * middle_mm).length_squared()).max(0.0).sqrt();
        let can_turn = exhibit.screen.is_some() || exhibit.placement.is_on_walls();
        can_turn.then(|| (Target::Floor, at(middle_mm + half_chord_mm)))
    }

    pub(super) fn follow_hand(&mut self, seconds: f32, exhibit: &Exhibit) {
        let Some((index, target, last_aim)) = self.hold.take() else { return };
        let Some(pointer) = exhibit.pointers[index].filter(|pointer| pointer.hand.pressed) else { return };
        // A cursor that has left the shot keeps its hold.
        let is_in_shot = matches!(pointer.target, Some(Target::Floor | wall::CARD));
        let aim = if is_in_shot || exhibit.screen.is_none() { pointer.hand.aim } else { last_aim };
        self.hold = Some((index, target, aim));
        if target == wall::CARD {
            let [back_mm, front_mm] = card_range_mm(exhibit);
            let goal_mm = self.along_axis(aim).clamp(back_mm, front_mm);
            self.view.card_mm = self.view.card_mm.lerp(goal_mm, easing(seconds, CARD_EASE_S));
        } else {
            let angles = |aim: Pose| {
                let way = exhibit.placement.room_from_visitor().inverse().transform_vector3(aim.forward()).normalize();
                vec2((-way.x).atan2(-way.z), way.y.asin())
            };
            self.look += angles(last_aim) - angles(aim);
            self.look.y = self.look.y.clamp(-HIGHEST_LOOK, HIGHEST_LOOK);
        }
    }

    fn ray_in_eye(&self, aim: Pose) -> (Vec3, Vec3) {
        let eye_from_room = self.view.room_from_eye.inverse();
        (eye_from_room.transform_point3(aim.position), eye_from_room.transform_vector3(aim.forward()).normalize())
    }

    /// The place on the axis that a ray passes nearest to. A ray that leads away from it goes on for ever.
    fn along_axis(&self, aim: Pose) -> f32 {
        let (origin, way) = self.ray_in_eye(aim);
        let approach = -origin.truncate().normalize_or_zero().dot(way.truncate());
        origin.z + way.z * origin.truncate().length() / approach.max(1e-3)
    }
}
