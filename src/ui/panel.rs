//! Controls on a plane in the room.

use glam::{Affine3A, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::Layout;
use crate::input::Pose;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Panel<Action, Figure> {
    /// From centimetres from its top left, with y down and z into the panel.
    pub room_from_panel: Affine3A,
    pub layout: Layout<Action, Figure>,
}

impl<A, F> Panel<A, F> {
    pub fn in_room(&self, place: Vec2) -> Vec3 {
        self.room_from_panel.transform_point3(place.extend(0.0))
    }

    /// The place at which a ray from in front meets the panel's plane.
    pub fn intersect(&self, aim: Pose) -> Option<Vec2> {
        let panel_from_room = self.room_from_panel.inverse();
        let origin = panel_from_room.transform_point3(aim.position);
        let direction = panel_from_room.transform_vector3(aim.forward());
        let faces_ray = origin.z < 0.0 && direction.z > 0.0;
        faces_ray.then(|| (origin - direction * origin.z / direction.z).truncate())
    }
}
