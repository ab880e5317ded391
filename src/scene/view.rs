//! Cameras, and the rectangles that they fill.

use std::ops::Range;

use glam::{Mat4, Quat, UVec2, Vec2, Vec3, Vec4, vec4};

use super::{Lighting, Rect};

pub const NEAR_M: f32 = 0.02;
/// Among its cells, the eye is 580 m across.
pub const FAR_M: f32 = 600.0;

/// A pose that looks along its -Z, and the four angles of its field.
#[derive(Clone, Copy, Debug)]
pub struct View {
    pub position: Vec3,
    pub orientation: Quat,
    /// Left, right, up and down, in radians; left and down are usually negative.
    pub angles: [f32; 4],
}

/// A camera, what it sees, and the part of a target that its picture fills.
#[derive(Clone, Debug)]
pub struct Viewport {
    pub view: View,
    /// As shares of the target, from its top left.
    pub area: Rect,
    /// Of [`Scene::draws`](super::Scene::draws).
    pub draws: Range<usize>,
    pub lighting: Lighting,
}

impl Viewport {
    /// The corner and the size of what lies on a target, unless that is under a pixel.
    pub fn in_pixels(&self, extent: UVec2) -> Option<[UVec2; 2]> {
        let pixel = |point: Vec2| (point.clamp(Vec2::ZERO, Vec2::ONE) * extent.as_vec2()).round().as_uvec2();
        let corner = pixel(self.area.corner);
        let size = pixel(self.area.at(1.0, 1.0)).saturating_sub(corner);
        (size.min_element() > 0).then_some([corner, size])
    }
}

impl View {
    /// A symmetric view that takes in at least `half_field` (tangents across and up) at this aspect ratio.
    pub fn fitting(position: Vec3, orientation: Quat, half_field: Vec2, aspect: f32) -> View {
        let tangent_up = half_field.y.max(half_field.x / aspect);
        let across = (tangent_up * aspect).atan();
        let up = tangent_up.atan();
        View { position, orientation, angles: [-across, across, up, -up] }
    }

    /// A pixel's size at one metre, in a picture that is `rows` high.
    pub fn pixel_m(&self, rows: f32) -> f32 {
        let [_, _, up, down] = self.angles;
        (up.tan() - down.tan()) / rows
    }

    /// The direction through a point of the picture, from 0 to 1 from its top left.
    pub fn ray(&self, point: Vec2) -> Vec3 {
        let [left, right, up, down] = self.angles.map(f32::tan);
        (self.orientation * Vec3::new(left + (right - left) * point.x, up + (down - up) * point.y, -1.0)).normalize()
    }

    /// The point of the picture that shows a point of the room.
    pub fn project(&self, point: Vec3) -> Vec2 {
        0.5 + 0.5 * self.clip_from_room().project_point3(point).truncate()
    }

    /// Clip space has y down, and its depth is reversed for precision: 1 at `NEAR_M` and 0 at `FAR_M`.
    pub fn clip_from_room(&self) -> Mat4 {
        let [left, right, up, down] = self.angles.map(f32::tan);
        let depth = NEAR_M / (FAR_M - NEAR_M);
        let projection = Mat4::from_cols(
            Vec4::X * 2.0 / (right - left),
            Vec4::Y * -2.0 / (up - down),
            vec4((right + left) / (right - left), -(up + down) / (up - down), depth, -1.0),
            Vec4::Z * depth * FAR_M,
        );
        projection * Mat4::from_rotation_translation(self.orientation, self.position).inverse()
    }
}
