//! The paddle that covers one eye.

use std::sync::LazyLock;

use glam::{Affine3A, Quat, Vec3, vec3};

use super::Tool;
use super::behaviour::{Behaviour, Spec, before_eye, eye_under, next_side};
use crate::exhibit::prop::{Prop, built_in_model};
use crate::formats::language::Language;
use crate::rig::Subject;
use crate::settings::Settings;

/// In front of the eyes' centres, clear of the nose.
const COVERING_M: f32 = 0.05;

static MODEL: LazyLock<Prop> = LazyLock::new(|| Prop::new(built_in_model!("props/occluder")));

pub struct Occluder;

impl Behaviour for Occluder {
    fn spec(&self) -> &'static Spec {
        &const {
            Spec {
                id: "cover",
                key_action: "move cover",
                handle_m: vec3(0.0, -0.01, 0.0),
                in_hand_m: vec3(0.0, 0.13, -0.05),
                works_from_afar: false,
                tray_turn: vec3(0.0, 0.0, 1.57),
                tray_scale: 0.75,
                tray_offset_cm: vec3(-5.0, 0.0, -1.0),
            }
        }
    }

    fn model(&self) -> &'static Prop {
        &MODEL
    }

    fn name(&self, language: &Language) -> String {
        language.text("tool-cover").into()
    }

    fn forms(&self) -> Vec<Tool> {
        vec![Tool::Occluder]
    }

    fn apply(&self, on_face_m: Option<Vec3>, settings: &mut Settings) {
        settings.set_cover(on_face_m.and_then(|point| eye_under(point, &settings.subject)));
    }

    fn at_face(&self, settings: &Settings) -> Option<(Tool, Vec3)> {
        Some((Tool::Occluder, before_eye(settings.cover()?, &settings.subject)))
    }

    fn head_from_tool(&self, on_face_m: Vec3, _: &Subject) -> Affine3A {
        // Its handle swings out, away from the nose.
        Affine3A::from_rotation_translation(Quat::from_rotation_z(14.0 * on_face_m.x), on_face_m.with_z(COVERING_M))
    }

    fn cycle(&self, settings: &mut Settings) {
        settings.set_cover(next_side(settings.cover()));
    }
}
