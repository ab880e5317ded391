//! All that the exhibit needs to know of a tool.

use glam::{Affine3A, Vec2, Vec3, vec3};

use super::Tool;
use crate::exhibit::prop::Prop;
use crate::formats::language::Language;
use crate::rig::{Side, Subject};
use crate::scene::Scene;
use crate::settings::Settings;

/// How far in front of the eyes' centres tools act, at life size.
pub const FACE_PLANE_M: f32 = 0.013;
/// A tool acts on an eye from within this radius of it.
pub const EYE_REACH_M: f32 = 0.021;

pub struct Spec {
    /// Its name in a lesson's `controls`.
    pub id: &'static str,
    /// The name of its action in a key map.
    pub key_action: &'static str,
    /// The point that a hand takes, in the tool's own frame.
    pub handle_m: Vec3,
    /// Where that point is carried, in the frame of the hand's aim.
    pub in_hand_m: Vec3,
    /// Whether it stays in the hand while it acts, and does not go to the face.
    pub works_from_afar: bool,
    /// How it lies on its tray: a rotation vector, a scale, and a shift in the panel's frame.
    pub tray_turn: Vec3,
    pub tray_scale: f32,
    pub tray_offset_cm: Vec3,
}

/// How a tool is to be drawn in this frame.
pub struct Look {
    pub room_from_tool: Affine3A,
    pub glow: f32,
    /// Whether it is in a hand or at the face.
    pub is_in_use: bool,
    pub eyes_in_room: Vec3,
    pub head_scale: f32,
}

pub trait Behaviour {
    fn spec(&self) -> &'static Spec;

    fn model(&self) -> &'static Prop;

    fn name(&self, language: &Language) -> String;

    /// Each has a tray of its own.
    fn forms(&self) -> Vec<Tool>;

    /// Makes it act at a point of the face, or nowhere.
    fn apply(&self, on_face_m: Option<Vec3>, settings: &mut Settings);

    /// Which of its forms the settings have at the face, and at what point.
    fn at_face(&self, settings: &Settings) -> Option<(Tool, Vec3)>;

    /// Its pose in the head frame when it acts at a point of the face.
    fn head_from_tool(&self, on_face_m: Vec3, subject: &Subject) -> Affine3A;

    /// What its key does: puts it on, moves on to its next place or form, or takes it away.
    fn cycle(&self, settings: &mut Settings);

    fn press_tray(&self, settings: &mut Settings) {
        self.cycle(settings);
    }

    fn preload(&self, scene: &mut Scene) {
        self.model().preload(scene);
    }

    fn draw(&self, look: &Look, scene: &mut Scene) {
        scene.draws.extend(self.model().draws(look.room_from_tool, look.glow));
    }
}

/// The point of the face in front of an eye.
pub fn before_eye(side: Side, subject: &Subject) -> Vec3 {
    vec3((side.sign() * subject.half_spacing_m()) as f32, 0.0, FACE_PLANE_M)
}

pub fn eye_under(on_face_m: Vec3, subject: &Subject) -> Option<Side> {
    let distance_m = |side| Vec2::distance(on_face_m.truncate(), before_eye(side, subject).truncate());
    Side::BOTH.into_iter().find(|&side| distance_m(side) < EYE_REACH_M)
}

/// The right eye, then the left, then neither.
pub fn next_side(side: Option<Side>) -> Option<Side> {
    match side {
        None => Some(Side::Right),
        Some(Side::Right) => Some(Side::Left),
        Some(Side::Left) => None,
    }
}
