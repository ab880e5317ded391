//! A curved screen, whose picture is a map of directions.

use glam::{Quat, Vec2, Vec3, Vec3Swizzles, vec2, vec3};
use serde::{Deserialize, Serialize};

use crate::formats::error::whole_list;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Dome {
    pub name: String,
    #[serde(default)]
    pub projection: Projection,
    /// Across a fisheye's circle, or round a panorama.
    pub fov_deg: Option<f64>,
    /// Its top leans this far towards its front.
    #[serde(default)]
    pub tilt_deg: f64,
    /// Its front is this far to the right of the room's.
    #[serde(default)]
    pub turn_deg: f64,
    /// Of a panorama's lower and upper edge.
    #[serde(default, deserialize_with = "whole_list")]
    pub elevations_deg: Option<[f64; 2]>,
    /// The shares of its picture that are cut from the left, the right, the top and the bottom.
    #[serde(default, deserialize_with = "whole_list")]
    pub crop: [f64; 4],
    /// Whether a fisheye fills its viewport, though its circle is then not round.
    #[serde(default)]
    pub stretch: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Projection {
    /// Equidistant, as a dome master is.
    #[default]
    Fisheye,
    Equisolid,
    Cylindrical,
    Equirectangular,
}

impl Dome {
    pub fn is_fisheye(&self) -> bool {
        matches!(self.projection, Projection::Fisheye | Projection::Equisolid)
    }

    pub fn field_deg(&self) -> f64 {
        self.fov_deg.unwrap_or(if self.is_fisheye() { 180.0 } else { 360.0 })
    }

    fn edges_deg(&self) -> [f64; 2] {
        let usual = if self.projection == Projection::Cylindrical { [-30.0, 30.0] } else { [-90.0, 90.0] };
        self.elevations_deg.unwrap_or(usual)
    }

    /// What is wrong with it, if anything is. A comparison with NaN does not hold.
    pub fn fault(&self) -> Option<&'static str> {
        let [left, right, top, bottom] = self.crop;
        let [low_deg, high_deg] = self.edges_deg();
        let steepest_deg = if self.projection == Projection::Cylindrical { 80.0 } else { 90.0 };
        let rules = [
            ((10.0..=360.0).contains(&self.field_deg()), "needs a `fov_deg` from 10 to 360"),
            (self.tilt_deg.abs() <= 180.0, "needs a `tilt_deg` from -180 to 180"),
            (self.turn_deg.abs() <= 360.0, "needs a `turn_deg` from -360 to 360"),
            (
                self.crop.iter().all(|&share| share >= 0.0) && left + right < 0.95 && top + bottom < 0.95,
                "has a `crop` that leaves no picture; give the shares to cut from its left, right, top and bottom",
            ),
            (
                self.elevations_deg.is_none() || !self.is_fisheye(),
                "is a fisheye, and has no `elevations_deg`; give its `fov_deg`",
            ),
            (
                -steepest_deg <= low_deg && low_deg + 1.0 <= high_deg && high_deg <= steepest_deg,
                "needs `elevations_deg` from low to high, within 90 of level, or 80 on a cylinder",
            ),
        ];
        rules.into_iter().find_map(|(holds, fault)| (!holds).then_some(fault))
    }

    /// Its own frame has its top at +Y and its front at -Z.
    pub fn room_from_dome(&self) -> Quat {
        Quat::from_rotation_y(-self.turn_deg.to_radians() as f32)
            * Quat::from_rotation_x(-self.tilt_deg.to_radians() as f32)
    }

    /// The corner and the size of what the crop leaves, as shares of the whole picture.
    fn kept(&self) -> [Vec2; 2] {
        let [left, right, top, bottom] = self.crop.map(|share| share as f32);
        [vec2(left, top), 1.0 - vec2(left + right, top + bottom)]
    }

    /// The width over the height that its picture must keep, if there is one.
    pub fn aspect(&self) -> Option<f32> {
        let [_, size] = self.kept();
        (self.is_fisheye() && !self.stretch).then_some(size.x / size.y)
    }

    /// From 0 to 1 over what the crop leaves, to -1 to 1 over the whole picture. Both have y down.
    pub fn uncropped(&self, place: Vec2) -> Vec2 {
        let [corner, size] = self.kept();
        2.0 * (corner + place * size) - 1.0
    }

    fn half_field(&self) -> f32 {
        self.field_deg().to_radians() as f32 / 2.0
    }

    /// What grows evenly up a panorama.
    fn height_of(&self, elevation: f32) -> f32 {
        if self.projection == Projection::Cylindrical { elevation.tan() } else { elevation }
    }

    fn edge_heights(&self) -> [f32; 2] {
        self.edges_deg().map(|degrees| self.height_of(degrees.to_radians() as f32))
    }

    /// The direction in the room that a point of the whole picture shows. A fisheye has its front at the bottom.
    pub fn direction(&self, point: Vec2) -> Vec3 {
        let (way, radius) = point.normalize_and_length();
        let [low, high] = self.edge_heights();
        let height = low.midpoint(high) - point.y * (high - low) / 2.0;
        let (bearing, (across, up)) = match self.projection {
            Projection::Fisheye => (way, (radius * self.half_field()).sin_cos()),
            Projection::Equisolid => {
                (way, (2.0 * (radius * (self.half_field() / 2.0).sin()).min(1.0).asin()).sin_cos())
            }
            Projection::Cylindrical => ((point.x * self.half_field()).sin_cos().into(), (1.0, height)),
            Projection::Equirectangular => {
                ((point.x * self.half_field()).sin_cos().into(), (height.cos(), height.sin()))
            }
        };
        self.room_from_dome() * vec3(across * bearing.x, up, -across * bearing.y).normalize()
    }

    /// Where a direction of the room is in what the crop leaves, from 0 to 1, if it is there at all.
    pub fn place(&self, direction: Vec3) -> Option<Vec2> {
        let own = self.room_from_dome().inverse() * direction;
        let bearing = own.xz() * vec2(1.0, -1.0);
        let from_top = bearing.length().atan2(own.y);
        let [low, high] = self.edge_heights();
        let point = match self.projection {
            Projection::Fisheye => bearing.normalize_or_zero() * from_top / self.half_field(),
            Projection::Equisolid => {
                bearing.normalize_or_zero() * (from_top / 2.0).sin() / (self.half_field() / 2.0).sin()
            }
            Projection::Cylindrical | Projection::Equirectangular => {
                let height = self.height_of(own.y.atan2(bearing.length()));
                vec2(bearing.x.atan2(bearing.y) / self.half_field(), (low + high - 2.0 * height) / (high - low))
            }
        };
        let [corner, size] = self.kept();
        let place = ((point + 1.0) / 2.0 - corner) / size;
        let is_lit = (place - 0.5).abs().max_element() <= 0.5 && (!self.is_fisheye() || point.length() <= 1.0);
        is_lit.then_some(place)
    }
}
