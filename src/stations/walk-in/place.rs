//! Where in the eye the visitor stands.

use std::f32::consts::FRAC_PI_2;

use glam::{Affine3A, EulerRot, Quat, Vec2, Vec3, vec2, vec3};
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use crate::anatomy::eye::retina::{self, RECEPTORS, Receptors};
use crate::exhibit::Exhibit;
use crate::maths::easing;

/// The room's metres for each of the eye's millimetres, at which it is 6.5 m across.
const ROOM_SCALE: f32 = 0.3;
/// Among its cells the eye grows, so that its wall stays this far off.
const NEAREST_M: f32 = 1.7;
/// From the retina, on a screen and in a room, whose field is wider.
const AMONG_CELLS_MM: [f32; 2] = [0.07, 0.12];
const GLIDE_S: f32 = 0.35;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, VariantArray)]
pub enum Place {
    #[serde(rename = "whole")]
    Whole,
    #[serde(rename = "lens")]
    Lens,
    #[serde(rename = "retina")]
    Retina,
    #[serde(rename = "cones")]
    Cones,
    #[serde(rename = "rods")]
    Rods,
    /// Beside the cone of light, with a card in it.
    #[serde(rename = "card")]
    Card,
}

impl Place {
    /// The cells that fill the view, if any do.
    pub fn receptors(self) -> Option<Receptors> {
        match self {
            Place::Cones => Some(RECEPTORS[0]),
            Place::Rods => Some(RECEPTORS[5]),
            _ => None,
        }
    }

    pub fn stance(self, exhibit: &Exhibit) -> Stance {
        let (interior, is_on_screen) = (exhibit.interior(), !exhibit.is_staged_in_room());
        let stretched = |point: Vec3| interior.retina_stretch().transform_point3(point);
        if let Some(receptors) = self.receptors() {
            let target = stretched(retina::in_eye(receptors.place()));
            return Stance::facing(target, target, AMONG_CELLS_MM[usize::from(!is_on_screen)]);
        }
        let (position, target) = match (self, is_on_screen) {
            // An audience sits under the axis, with the retina or the front of the eye for their dome.
            (Place::Whole, _) if exhibit.is_seated() => (vec3(0.0, -1.6, -3.5), vec3(0.0, -1.6, -10.7)),
            (Place::Retina, _) if exhibit.is_seated() => {
                (stretched(vec3(1.6, -0.7, -5.6)), stretched(vec3(1.6, -0.7, -10.7)))
            }
            (Place::Lens, _) if exhibit.is_seated() => (vec3(0.0, -1.4, -0.6), vec3(0.0, -1.4, 7.0)),
            (Place::Whole, true) => (vec3(-10.3, 0.0, -2.2), vec3(0.0, 0.0, -1.3)),
            (Place::Whole, false) => (vec3(-7.5, -0.8, -4.8), vec3(0.0, -0.8, 1.2)),
            (Place::Lens, true) => (vec3(-9.0, 0.0, -0.6), vec3(-1.0, 0.0, 7.0)),
            (Place::Lens, false) => (vec3(-7.0, -0.6, -2.8), vec3(0.0, -0.6, 6.4)),
            (Place::Card, true) => (vec3(-4.2, 0.0, -4.6), stretched(vec3(0.0, 0.0, -8.2))),
            (Place::Card, false) => (vec3(-5.0, -0.4, -3.8), stretched(vec3(0.0, -0.4, -8.8))),
            (_, true) => (stretched(vec3(2.6, 0.0, -4.6)), stretched(vec3(1.5, 0.0, -10.7))),
            (_, false) => (stretched(vec3(1.8, -1.0, -2.6)), stretched(vec3(2.4, -1.0, -10.5))),
        };
        Stance::facing(target, target - position, target.distance(position))
    }
}

/// A level look at a point of the eye.
#[derive(Clone, Copy)]
pub struct Stance {
    target_mm: Vec3,
    yaw: f32,
    distance_mm: f32,
}

impl Stance {
    fn facing(target_mm: Vec3, way: Vec3, distance_mm: f32) -> Stance {
        // Measured from the nasal side, no glide passes through the angle's jump.
        Stance { target_mm, yaw: -FRAC_PI_2 - way.z.atan2(way.x), distance_mm }
    }

    /// It draws back until its goal is in sight, so that a visitor can tell where they went.
    pub fn glide_to(&mut self, goal: Stance, seconds: f32) {
        let share = easing(seconds, GLIDE_S);
        let reach = (self.distance_mm / self.target_mm.distance(goal.target_mm).max(1e-6) * 2.0).min(1.0);
        self.target_mm = self.target_mm.lerp(goal.target_mm, (1.5 * share * reach).min(1.0));
        self.yaw += (goal.yaw - self.yaw) * share;
        let goal_mm = goal.distance_mm.max(self.target_mm.distance(goal.target_mm).min(5.0));
        self.distance_mm *= (goal_mm / self.distance_mm).powf(share);
    }

    /// From the eye's millimetres to metres from the visitor's eyes. `look` turns them further, left and up.
    pub fn visitor_from_eye(&self, look: Vec2) -> Affine3A {
        let position = self.target_mm + Quat::from_rotation_y(self.yaw) * Vec3::Z * self.distance_mm;
        let angles = vec2(self.yaw, 0.0) + look;
        let turn = Quat::from_euler(EulerRot::YXZ, angles.x, angles.y, 0.0);
        let scale = ROOM_SCALE.max(NEAREST_M / self.distance_mm);
        Affine3A::from_scale_rotation_translation(Vec3::splat(scale), turn.inverse(), Vec3::ZERO)
            * Affine3A::from_translation(-position)
    }
}
