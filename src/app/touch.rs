//! A fingertip, or a controller's tip, that presses a panel by touching it.

use glam::Vec3;

use super::action::Action;
use crate::exhibit::panels::Panel;
use crate::input::{Device, Hand, INDEX_TIP, Pose};
use crate::scene::Rect;

/// A tip hovers this far before a panel, and may be pushed this far through it.
const HOVER_M: f32 = 0.05;
const THROUGH_M: f32 = 0.08;
/// It presses at the panel, and lets go this far before it, so that a trembling finger presses once.
const RELEASE_M: f32 = 0.012;
/// Where its ray starts, before the panel.
const RAY_M: f32 = 0.15;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Touch {
    #[default]
    Away,
    Hovering,
    Pressing,
}

impl Touch {
    /// The hand as it points square at the panel under its tip, if there is one. A tip that comes from behind does
    /// nothing.
    pub fn follow(&mut self, hand: &Hand, panels: &[Panel<Action>]) -> Option<Hand> {
        let before = std::mem::take(self);
        let tip = match (hand.device, hand.joints) {
            (Device::BareHand, Some(joints)) => joints[INDEX_TIP].0,
            (Device::Controller, _) => hand.aim.position,
            _ => return None,
        };
        let (on_panel, inwards, depth_m) = panels.iter().find_map(|panel| under(tip, panel))?;
        let limit_m = if before == Touch::Pressing { -RELEASE_M } else { 0.0 };
        *self = match (depth_m > limit_m, before) {
            (true, Touch::Away) => return None,
            (true, _) => Touch::Pressing,
            (false, _) => Touch::Hovering,
        };
        let aim = Pose::looking(on_panel - inwards * RAY_M, inwards);
        Some(Hand { aim, grip: aim, pressed: hand.pressed || *self == Touch::Pressing, ..*hand })
    }
}

/// The point of a panel that a tip is near, the way into the panel, and how far the tip is along that.
fn under(tip: Vec3, panel: &Panel<Action>) -> Option<(Vec3, Vec3, f32)> {
    let place = panel.room_from_panel.inverse().transform_point3(tip).truncate();
    let on_panel = panel.in_room(place);
    let inwards = Vec3::from(panel.room_from_panel.z_axis).normalize();
    let depth_m = (tip - on_panel).dot(inwards);
    let is_near = Rect::of_size(panel.layout.size).contains(place) && (-HOVER_M..THROUGH_M).contains(&depth_m);
    is_near.then_some((on_panel, inwards, depth_m))
}
