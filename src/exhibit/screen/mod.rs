//! A flat screen: framed shots of the scene, under a level overlay of words and controls.
//!
//! Lengths are a panel's centimetres, with y down. The screen's short side is as long as the console is wide, so at
//! 1280x720 one is 5.45 pixels.

pub mod camera;
mod composition;
pub mod controls;
pub mod layout;

pub use crate::settings::Shot;
pub use composition::{Composition, filled_by};

use std::f32::consts::PI;

use glam::{Affine3A, Quat, Vec2, Vec3, vec2};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::input::Pose;
use crate::maths::easing;
use crate::scene::{Rect, View};

/// Its short side and its long side are never less.
const LEAST_SIZE: Vec2 = vec2(132.0, 176.0);
/// 19 and 44 pixels at 1280x720.
pub const TEXT_SIZE: f32 = 3.5;
pub const TOUCH_SIZE: f32 = 8.1;
/// The overlay is a plane far under the floor, so that its panels and tools work as they do in the room, and a ray at
/// it meets nothing else.
const OVERLAY_M: Vec3 = Vec3::new(0.0, -40.0, 0.0);
const OVERLAY_CAMERA_M: f32 = 8.0;
const CURSOR_M: f32 = 1.0;
/// The time constant with which frames glide and fade in.
const EASE_S: f32 = 0.11;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Screen {
    pub size: Vec2,
    /// The main one is the first.
    pub frames: SmallVec<[Frame; 6]>,
    /// What is behind the console, and behind any side panel. Those are the first of the panels.
    pub boards: SmallVec<[Rect; 2]>,
}

/// A shot in its place.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    pub shot: Shot,
    pub is_main: bool,
    pub rect: Rect,
    /// Where it is gliding to.
    pub goal: Rect,
    pub opacity: f32,
}

/// The size of a screen with these proportions.
pub fn size_for(pixels: Vec2) -> Vec2 {
    let pixels = pixels.max(Vec2::ONE);
    pixels * (LEAST_SIZE / vec2(pixels.min_element(), pixels.max_element())).max_element()
}

/// The size of a web page's stage, which has only the shots. Its words are as large as in a window, and at least 13 of
/// the page's pixels high.
pub fn size_on_page(pixels: Vec2) -> Vec2 {
    const USUAL: Vec2 = vec2(235.0, 85.0);
    const LEAST_PIXELS: f32 = 13.0 / TEXT_SIZE;
    (pixels / (pixels / USUAL).min_element().max(LEAST_PIXELS)).max(Vec2::splat(40.0))
}

pub fn room_from_overlay() -> Affine3A {
    Affine3A::from_scale_rotation_translation(Vec3::splat(0.01), Quat::from_rotation_x(PI), OVERLAY_M)
}

/// A ray that meets the overlay square on.
pub fn aim_at(place: Vec2) -> Pose {
    Pose::looking(room_from_overlay().transform_point3(place.extend(0.0)) + Vec3::Z * CURSOR_M, Vec3::NEG_Z)
}

/// The place that a ray from [`aim_at`] points to, and nothing for a ray in the room.
pub fn place_of(aim: Pose) -> Option<Vec2> {
    is_on_overlay(aim.position).then(|| room_from_overlay().inverse().transform_point3(aim.position).truncate())
}

pub fn is_on_overlay(point: Vec3) -> bool {
    point.y < OVERLAY_M.y / 2.0
}

impl Screen {
    /// One that has yet to be laid out.
    pub fn empty(size: Vec2) -> Screen {
        Screen { size, frames: SmallVec::new(), boards: SmallVec::new() }
    }

    pub fn overlay_view(&self) -> View {
        let middle = room_from_overlay().transform_point3((self.size / 2.0).extend(0.0));
        let half_field = 0.01 * self.size / 2.0 / OVERLAY_CAMERA_M;
        View::fitting(middle + Vec3::Z * OVERLAY_CAMERA_M, Quat::IDENTITY, half_field, self.size.x / self.size.y)
    }

    /// The one on top.
    pub fn frame_at(&self, place: Vec2) -> Option<&Frame> {
        let is_covered = self.boards.iter().any(|board| board.contains(place));
        self.frames.iter().rev().find(|frame| frame.rect.contains(place) && !is_covered)
    }

    /// Lets shots that were on an earlier screen glide from there, and new ones fade in.
    pub fn continue_from(&mut self, earlier: &Screen) {
        for frame in self.frames.iter_mut().filter(|_| !earlier.frames.is_empty()) {
            match earlier.frames.iter().find(|other| other.shot == frame.shot) {
                Some(&Frame { rect, opacity, .. }) => *frame = Frame { rect, opacity, ..*frame },
                None => {
                    frame.opacity = 0.0;
                    // The cut eye comes out of the face's right one.
                    if let Some(face) = earlier.frames.iter().find(|other| other.shot.faces_subject())
                        && frame.is_main
                        && frame.shot.shows_large_eye()
                    {
                        frame.rect = Rect::around(face.rect.at(0.25, 0.5), 0.1 * frame.goal.size);
                    }
                }
            }
        }
    }

    pub fn advance(&mut self, seconds: f32) {
        let share = easing(seconds, EASE_S);
        for Frame { rect, goal, opacity, .. } in &mut self.frames {
            let eased = Rect { corner: rect.corner.lerp(goal.corner, share), size: rect.size.lerp(goal.size, share) };
            let has_arrived = eased.corner.distance(goal.corner) + eased.size.distance(goal.size) < 0.1;
            *rect = if has_arrived { *goal } else { eased };
            *opacity = (*opacity + seconds / (3.0 * EASE_S)).min(1.0);
        }
    }
}
