//! Where the glass head stands, and what a ray meets of it.

use glam::{Affine3A, Quat, Vec2, Vec3, vec2, vec3};

use super::Pathways;
use super::paths::{Path, Pathway};
use super::shapes::Curve;
use crate::exhibit::{Exhibit, Target};
use crate::input::Pose;
use crate::maths::smoothstep;
use crate::rig::Side;

/// From the visitor's eyes.
pub const PLACE_M: Vec3 = vec3(0.0, -0.36, -1.5);
/// What a screen's shot takes in.
pub const STAGE_M: Vec2 = vec2(2.0, 1.46);
/// In a room the stage is smaller, and no frame crops the head, so that is enlarged no more than this.
const IN_ROOM: f32 = 0.86;
const LARGEST_IN_ROOM: f32 = 6.9;
/// The share of its entrance by which the skin has cleared. Then the head moves.
pub const CLEAR_AT: f32 = 0.3;
/// A ray cuts a path that it passes within this of.
const REACH_MM: f32 = 5.0;

impl Pathway {
    /// Its left and right are then the visitor's own, as in a textbook's diagram.
    pub fn is_seen_from_behind(self) -> bool {
        matches!(self, Pathway::Gaze | Pathway::Sight)
    }

    /// The point of the head that is in the middle, then its turn to its left and its bow in degrees, and then the
    /// stage's millimetres for each of its own.
    pub fn pose(self) -> [Vec3; 2] {
        match self {
            Pathway::Light => [vec3(0.0, 4.0, -40.0), vec3(0.0, 50.0, 8.8)],
            Pathway::Near => [vec3(0.0, 8.0, -52.0), vec3(8.0, 38.0, 8.0)],
            Pathway::Sympathetic => [vec3(0.0, -28.0, -66.0), vec3(70.0, 4.0, 4.6)],
            Pathway::Gaze => [vec3(0.0, 4.0, -38.0), vec3(180.0, 52.0, 8.8)],
            Pathway::Sight => [vec3(0.0, 16.0, -60.0), vec3(180.0, 84.0, 6.0)],
        }
    }
}

/// It faces the visitor, or a screen's camera.
pub fn room_from_stage(exhibit: &Exhibit) -> Affine3A {
    let (scale, tilt) = if exhibit.is_staged_in_room() { (IN_ROOM, PLACE_M.y / -PLACE_M.z) } else { (1.0, 0.0) };
    exhibit.placement.room_from_visitor()
        * Affine3A::from_scale_rotation_translation(Vec3::splat(scale), Quat::from_rotation_x(tilt), PLACE_M)
}

/// A flat on the stage, in centimetres with y down.
pub fn room_from_flat(behind_m: f32, exhibit: &Exhibit) -> Affine3A {
    room_from_stage(exhibit)
        * Affine3A::from_translation(Vec3::NEG_Z * behind_m)
        * Affine3A::from_scale(vec3(0.01, -0.01, -0.01))
}

/// The number by which a pointer knows one side's path.
pub fn item(path: Path, side: Side) -> Target {
    Target::Item(2 * path as u32 + side as u32)
}

impl Pathways {
    /// From the head frame's metres. In a room it is the face's own head, and starts from that one's place.
    pub fn room_from_face(&self, exhibit: &Exhibit) -> Affine3A {
        let [middle_mm, Vec3 { x: turn_deg, y: bow_deg, z: scale }] = self.pose;
        let scale = if exhibit.is_staged_in_room() { scale.min(LARGEST_IN_ROOM) } else { scale };
        let turn = Quat::from_rotation_x(bow_deg.to_radians()) * Quat::from_rotation_y(turn_deg.to_radians());
        let staged =
            room_from_stage(exhibit) * Affine3A::from_scale_rotation_translation(Vec3::splat(scale), turn, Vec3::ZERO);
        let usual = exhibit.room_from_head() * Affine3A::from_translation(middle_mm / 1000.0);
        let [from, to] = [usual, staged].map(|pose| pose.to_scale_rotation_translation());
        let share = smoothstep(CLEAR_AT, 1.0, self.entrance);
        Affine3A::from_scale_rotation_translation(
            from.0.lerp(to.0, share),
            from.1.slerp(to.1, share),
            from.2.lerp(to.2, share),
        ) * Affine3A::from_translation(-middle_mm / 1000.0)
    }

    /// From the head frame's millimetres.
    pub fn room_from_model(&self, exhibit: &Exhibit) -> Affine3A {
        self.room_from_face(exhibit) * Affine3A::from_scale(Vec3::splat(0.001))
    }

    /// The fourth nerve carries no signal, and would only be in the way until it is wanted.
    pub fn shown(&self, exhibit: &Exhibit) -> impl Iterator<Item = Path> {
        let is_cut = self.cut_side(Path::FourthNerve, exhibit).is_some();
        let is_wanted = is_cut || self.site == Path::FourthNerve;
        self.pathway.paths().iter().copied().filter(move |&path| path != Path::FourthNerve || is_wanted)
    }

    fn sites(&self) -> impl Iterator<Item = (Path, Side)> {
        self.pathway.sites().flat_map(|path| Side::BOTH.map(|side| (path, side)))
    }

    pub fn site_of(&self, target: Target) -> Option<(Path, Side)> {
        self.sites().find(|&(path, side)| item(path, side) == target)
    }

    pub fn pick_path(&self, aim: Pose, exhibit: &Exhibit) -> Option<(Target, Vec3)> {
        let room_from_model = self.room_from_model(exhibit);
        let model_from_room = room_from_model.inverse();
        let origin = model_from_room.transform_point3(aim.position);
        let direction = model_from_room.transform_vector3(aim.forward()).normalize();
        let miss_mm = |point: Vec3| point.distance(origin + direction * (point - origin).dot(direction).max(0.0));
        let is_shown = |&(path, _): &(Path, Side)| self.shown(exhibit).any(|shown| shown == path);
        let points = self.sites().filter(is_shown).flat_map(|(path, side)| {
            // A path's ends are its neighbours' too.
            let points = &Curve::of(path, side).points;
            points[2..points.len() - 2].iter().map(move |&point| (item(path, side), point))
        });
        let nearest = points.min_by(|a, b| miss_mm(a.1).total_cmp(&miss_mm(b.1)));
        let (target, point) = nearest.filter(|&(_, point)| miss_mm(point) < REACH_MM)?;
        Some((target, room_from_model.transform_point3(point)))
    }
}
