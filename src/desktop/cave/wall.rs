//! A flat wall, and the off-axis view of it from an eye.

use glam::{Mat3, Quat, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::formats::error::whole_list;
use crate::scene::View;

/// An eye that comes nearer to a wall's plane than this, or passes it, is held here.
const NEAREST_M: f32 = 0.03;
/// A point may fall this far into the bezel or seam between two walls.
const SEAM_M: f32 = 0.015;

/// A wall's three corners, named as its picture is seen from inside the room.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Wall {
    pub name: String,
    #[serde(deserialize_with = "whole_list")]
    pub lower_left: glam::DVec3,
    #[serde(deserialize_with = "whole_list")]
    pub lower_right: glam::DVec3,
    #[serde(deserialize_with = "whole_list")]
    pub upper_left: glam::DVec3,
}

impl Wall {
    /// The lower and the left edge, as vectors from the lower left corner.
    pub fn edges(&self) -> [Vec3; 2] {
        [self.lower_right, self.upper_left].map(|corner| (corner - self.lower_left).as_vec3())
    }

    /// The point at these shares of the wall's width and height.
    pub fn at(&self, across: f32, up: f32) -> Vec3 {
        self.lower_left.as_vec3() + self.edges()[0] * across + self.edges()[1] * up
    }

    /// Anticlockwise from the lower left.
    pub fn corners(&self) -> [Vec3; 4] {
        [(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)].map(|(across, up)| self.at(across, up))
    }

    /// Right, up and into the room; square even if the measured corners are not quite.
    pub fn axes(&self) -> Mat3 {
        let [right, up] = self.edges();
        let normal = right.cross(up).normalize();
        let right = right.normalize();
        Mat3::from_cols(right, normal.cross(right), normal)
    }

    pub fn size_m(&self) -> Vec2 {
        self.edges().map(Vec3::length).into()
    }

    /// The distance from the wall's plane, negative behind the wall.
    pub fn distance_m(&self, point: Vec3) -> f32 {
        (point - self.at(0.0, 0.0)).dot(self.axes().z_axis)
    }

    /// How far a ray goes to its plane, in lengths of `direction`, if it gets there from in front.
    pub fn depth(&self, eye: Vec3, direction: Vec3) -> Option<f32> {
        let [distance_m, approach] = [self.distance_m(eye), -direction.dot(self.axes().z_axis)];
        (distance_m > 0.0 && approach > 0.0).then(|| distance_m / approach)
    }

    /// Where a ray meets its picture, from 0 to 1 from the top left. It may be just outside, in a seam.
    pub fn place(&self, eye: Vec3, direction: Vec3) -> Option<Vec2> {
        let point = eye + direction * self.depth(eye, direction)?;
        let from_middle_m = (self.axes().transpose() * (point - self.at(0.5, 0.5))).truncate();
        let is_on = from_middle_m.abs().cmplt(self.size_m() / 2.0 + SEAM_M).all();
        is_on.then(|| 0.5 + from_middle_m * Vec2::new(1.0, -1.0) / self.size_m())
    }

    /// Whether it is a floor or a ceiling.
    pub fn is_level(&self) -> bool {
        self.axes().z_axis.y.abs() > 0.9
    }

    /// The off-axis view. It turns with the wall, never with the head.
    pub fn view(&self, eye: Vec3) -> View {
        let axes = self.axes();
        let distance_m = self.distance_m(eye);
        let eye = eye + axes.z_axis * (NEAREST_M - distance_m).max(0.0);
        let angle = |axis: Vec3, corner: Vec3| axis.dot(corner - eye).atan2(distance_m.max(NEAREST_M));
        let [lower_left, lower_right, _, upper_left] = self.corners();
        View {
            position: eye,
            orientation: Quat::from_mat3(&axes),
            angles: [
                angle(axes.x_axis, lower_left),
                angle(axes.x_axis, lower_right),
                angle(axes.y_axis, upper_left),
                angle(axes.y_axis, lower_left),
            ],
        }
    }
}
