//! Where each tool is: in a hand, at the face or on its tray.

use glam::{Affine3A, Quat, Vec2, Vec3};
use smallvec::SmallVec;
use strum::IntoEnumIterator;

use super::pointer::Thing;
use super::screen;
use super::state::Exhibit;
use super::tools::{FACE_PLANE_M, HAND_SCALE, TRAY_CM, Tool};
use crate::input::{Device, Hand};
use crate::scene::Rect;

/// At life size, in the head frame.
const FACE_HALF_SIZE_M: f32 = 0.085;
/// A hand this close in front of the face is on it, wherever it points.
const CLOSE_M: f32 = 0.09;
/// How far over a screen's overlay a tool is carried.
const LIFT_CM: f32 = 12.0;

pub type ToolPoses = SmallVec<[(Tool, Affine3A); 10]>;

/// The point of the face that a hand points at, or is close in front of.
pub fn point_on_face(exhibit: &Exhibit, hand: &Hand) -> Option<Vec3> {
    let head_from_room = exhibit.room_from_face().inverse();
    let origin = head_from_room.transform_point3(hand.aim.position);
    let direction = head_from_room.transform_vector3(hand.aim.forward());
    let travel = (FACE_PLANE_M - origin.z) / direction.z;
    let is_on_face = |point: &Vec3| point.truncate().abs().max_element() < FACE_HALF_SIZE_M;
    let pointed = (travel > 0.0).then(|| origin + direction * travel).filter(is_on_face);
    let touched = (0.0..CLOSE_M).contains(&origin.z).then(|| origin.with_z(FACE_PLANE_M)).filter(is_on_face);
    pointed.or(touched)
}

/// Where a held tool should be.
pub fn carried(exhibit: &Exhibit, tool: Tool, hand: &Hand) -> Affine3A {
    let spec = tool.spec();
    let is_mouse = hand.device == Device::Mouse;
    if let Some(point) = point_on_face(exhibit, hand)
        && (is_mouse || !spec.works_from_afar)
    {
        return exhibit.room_from_face() * tool.behaviour().head_from_tool(point, &exhibit.settings);
    }
    if let Some(place) = screen::place_of(hand.aim) {
        let lifted = screen::room_from_overlay() * Affine3A::from_translation(Vec3::NEG_Z * LIFT_CM);
        return lifted * tool.panel_from_tool(Rect::around(place, Vec2::X * TRAY_CM / 2.0));
    }
    let ahead_m = if is_mouse { Vec3::NEG_Z } else { spec.in_hand_m };
    hand.aim.affine()
        * Affine3A::from_scale_rotation_translation(Vec3::splat(HAND_SCALE), Quat::IDENTITY, ahead_m - spec.handle_m)
}

/// Tools that have been left at the face.
pub fn at_face(exhibit: &Exhibit) -> ToolPoses {
    if !exhibit.arrangement.head_and_object {
        return ToolPoses::new();
    }
    let settings = &exhibit.settings;
    let posed = |(tool, point): (Tool, Vec3)| {
        (tool, exhibit.room_from_face() * tool.behaviour().head_from_tool(point, settings))
    };
    Tool::iter().filter_map(|tool| tool.behaviour().at_face(settings)).map(posed).collect()
}

/// Every tool that can be seen: in a hand, or else at the face, or else on its tray.
pub fn all(exhibit: &Exhibit) -> ToolPoses {
    let held = exhibit.pointers.iter().flatten().filter_map(|pointer| match pointer.held_thing() {
        Some(Thing::Tool(tool)) => Some((tool, pointer.room_from_tool)),
        _ => None,
    });
    let mut tools = ToolPoses::new();
    for (tool, pose) in held.chain(at_face(exhibit)).chain(exhibit.trays.iter().copied()) {
        if tools.iter().all(|(other, _)| *other != tool) {
            tools.push((tool, pose));
        }
    }
    tools
}

pub fn is_on_tray(exhibit: &Exhibit, tool: Tool) -> bool {
    all(exhibit).iter().any(|placed| placed.0 == tool && exhibit.trays.contains(placed))
}
