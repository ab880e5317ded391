//! Boxes round draws, by which a view passes over those that it cannot see.

use glam::{Affine3A, Mat4, Vec3, Vec4, Vec4Swizzles, vec4};

use super::Draw;
use super::mesh::Vertex;

/// A box along its frame's axes.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    pub low: Vec3,
    pub high: Vec3,
}

impl Bounds {
    pub fn round(points: impl IntoIterator<Item = Vec3>) -> Bounds {
        let nothing = Bounds { low: Vec3::INFINITY, high: Vec3::NEG_INFINITY };
        points.into_iter().fold(nothing, |bounds, point| bounds.with(Bounds { low: point, high: point }))
    }

    pub fn of(vertices: &[Vertex]) -> Bounds {
        Bounds::round(vertices.iter().map(|vertex| vertex.position))
    }

    pub fn grown(self, by: f32) -> Bounds {
        Bounds { low: self.low - by, high: self.high + by }
    }

    pub fn middle(self) -> Vec3 {
        self.low.midpoint(self.high)
    }

    pub fn half_size(self) -> Vec3 {
        (self.high - self.low) / 2.0
    }

    /// The box round this one, in another frame.
    pub fn transformed(self, transform: Affine3A) -> Bounds {
        let middle = transform.transform_point3(self.middle());
        let half_size = transform.matrix3.abs() * self.half_size();
        Bounds { low: middle - half_size, high: middle + half_size }
    }

    fn with(self, other: Bounds) -> Bounds {
        Bounds { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    /// Whether all of it is beyond one of a view's four sides.
    fn is_beside(self, clip_from_box: Mat4) -> bool {
        let within_sides = |clip: Vec4| clip.w + clip.xxyy() * vec4(1.0, -1.0, 1.0, -1.0);
        let reach = |axis: Vec4, half_size: f32| within_sides(axis).abs() * half_size;
        let half_size = self.half_size();
        let furthest_in = within_sides(clip_from_box * self.middle().extend(1.0))
            + reach(clip_from_box.x_axis, half_size.x)
            + reach(clip_from_box.y_axis, half_size.y)
            + reach(clip_from_box.z_axis, half_size.z);
        furthest_in.min_element() < 0.0
    }
}

impl Draw {
    /// Whether it is surely outside all of these views. `of_mesh` are the bounds of any static mesh that it has.
    pub fn is_outside(&self, clips_from_room: &[Mat4], of_mesh: Option<Bounds>) -> bool {
        let of_mesh = of_mesh.filter(|_| self.material.kind().pipeline().keeps_shape && self.copies == 1);
        // A bust's vertices lie between their places at rest and on its torso.
        let Some(bounds) = self.bounds.or_else(|| of_mesh.map(|rest| rest.with(rest.transformed(self.torso)))) else {
            return false;
        };
        clips_from_room.iter().all(|&clip_from_room| bounds.is_beside(clip_from_room * self.room_from_mesh))
    }
}

#[cfg(test)]
mod tests {
    use glam::{Quat, Vec2};

    use super::*;
    use crate::scene::View;

    #[test]
    fn a_box_is_beside_a_view_just_when_its_corners_are_all_beyond_one_side() {
        let rng = &mut fastrand::Rng::with_seed(3);
        let mut point = || 2.0 * Vec3::new(rng.f32(), rng.f32(), rng.f32()) - 1.0;
        let mut beside = 0;
        for _ in 0..1000 {
            let view = View::fitting(point(), Quat::from_scaled_axis(2.0 * point()), Vec2::ONE, 1.5);
            let room_from_box = Affine3A::from_rotation_translation(Quat::from_scaled_axis(point()), 3.0 * point());
            let clip_from_box = view.clip_from_room() * room_from_box;
            let bounds = Bounds::round([point(), point()]);
            let corner = |bits: u32| Vec3::select([1, 2, 4].map(|bit| bits & bit > 0).into(), bounds.low, bounds.high);
            let corners = || (0..8).map(|bits| clip_from_box * corner(bits).extend(1.0));
            let sides = [Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y];
            let expected = sides.into_iter().any(|side| corners().all(|clip| clip.xy().dot(side) > clip.w));
            assert_eq!(bounds.is_beside(clip_from_box), expected);
            beside += u32::from(expected);
        }
        assert!((300..900).contains(&beside), "{beside}");
    }
}
