//! The pen torch.

use std::sync::LazyLock;

use glam::{Affine3A, Vec3, vec3};

use super::Tool;
use super::behaviour::{Behaviour, EYE_REACH_M, Look, Spec, before_eye, eye_under, next_side};
use crate::exhibit::prop::{Prop, built_in_model};
use crate::formats::language::Language;
use crate::input::Pose;
use crate::rig::Subject;
use crate::scene::colour::rgb;
use crate::scene::material::Ribbon;
use crate::scene::{Draw, Material, Scene};
use crate::settings::Settings;

static MODEL: LazyLock<Prop> = LazyLock::new(|| Prop::new(built_in_model!("props/torch")));

pub struct Torch;

impl Behaviour for Torch {
    fn spec(&self) -> &'static Spec {
        &const {
            Spec {
                id: "torch",
                key_action: "move torch",
                handle_m: vec3(0.0, 0.0, 0.06),
                in_hand_m: vec3(0.0, 0.0, -0.16),
                works_from_afar: true,
                tray_turn: vec3(0.0, 1.57, 0.0),
                tray_scale: 1.0,
                tray_offset_cm: vec3(0.0, 0.0, -2.0),
            }
        }
    }

    fn model(&self) -> &'static Prop {
        &MODEL
    }

    fn name(&self, language: &Language) -> String {
        language.text("tool-torch").into()
    }

    fn forms(&self) -> Vec<Tool> {
        vec![Tool::Torch]
    }

    fn apply(&self, on_face_m: Option<Vec3>, settings: &mut Settings) {
        settings.torch = on_face_m.and_then(|point| eye_under(point, &settings.subject));
    }

    fn at_face(&self, settings: &Settings) -> Option<(Tool, Vec3)> {
        Some((Tool::Torch, before_eye(settings.torch?, &settings.subject)))
    }

    fn head_from_tool(&self, on_face_m: Vec3, subject: &Subject) -> Affine3A {
        // From below and outside, as an examiner holds it, so that it does not hide the eye.
        let back = vec3(0.55 * on_face_m.x / subject.half_spacing_m() as f32, -0.5, 0.75).normalize();
        Pose::looking(on_face_m + back * 0.075, -back).affine() * Affine3A::from_scale(Vec3::splat(0.6))
    }

    fn cycle(&self, settings: &mut Settings) {
        settings.torch = next_side(settings.torch);
    }

    fn draw(&self, look: &Look, scene: &mut Scene) {
        scene.draws.extend(MODEL.draws(look.room_from_tool, look.glow));
        if look.is_in_use {
            shine(look, scene);
        }
    }
}

/// Lights the scene, and draws the beam through the air.
fn shine(look: &Look, scene: &mut Scene) {
    let position = Vec3::from(look.room_from_tool.translation);
    let direction = -Vec3::from(look.room_from_tool.z_axis).normalize();
    scene.lighting.torch_position = position;
    scene.lighting.torch_direction = direction;
    scene.lighting.torch_radius_m = EYE_REACH_M * look.head_scale;

    let end = position + direction * (position.distance(look.eyes_in_room) - 0.1).clamp(0.1, 2.0);
    let widening = |share: f32| (0.008 + 0.055 * share, rgb(0xfff0c8).with_w(0.2 * (1.0 - share)));
    let beam = scene.dynamic(|mesh| mesh.add_ribbon(&[position, position.midpoint(end), end], widening));
    scene.add(Draw::new(Material::Ribbon(Ribbon::LINE), beam, Affine3A::IDENTITY));
}
