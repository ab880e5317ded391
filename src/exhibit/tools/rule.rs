//! The near-point rule, along which the object is slid.

use std::f32::consts::FRAC_PI_2;
use std::sync::LazyLock;

use glam::{Affine3A, Vec3, vec2, vec3};

use super::Tool;
use super::behaviour::{Behaviour, Look, Spec, from_lettering};
use crate::exhibit::draw::Painter;
use crate::exhibit::prop::{Prop, built_in_model};
use crate::formats::language::phrase;
use crate::scene::canvas::Align;
use crate::scene::colour::rgb;
use crate::settings::Settings;
use crate::ui::theme::RECESS;

/// In the head frame.
const TOP_M: f32 = -0.0288;

static MODEL: LazyLock<Prop> = LazyLock::new(|| Prop::new(built_in_model!("props/rule")));

pub struct Rule;

impl Behaviour for Rule {
    fn spec(&self) -> &'static Spec {
        &const {
            Spec {
                tool: Tool::Rule,
                before_eye: None,
                id: "rule",
                key_action: "use rule",
                handle_m: vec3(0.0, -0.03, 0.145),
                in_hand_m: vec3(0.0, 0.0, -0.16),
                works_from_afar: false,
                tray_turn: vec3(1.2, 1.2, 1.2),
                tray_scale: 0.7,
                tray_offset_cm: vec3(0.0, 0.0, -2.0),
            }
        }
    }

    fn model(&self) -> &'static Prop {
        &MODEL
    }

    fn apply(&self, on_face_m: Option<Vec3>, settings: &mut Settings) {
        settings.kit.rule = on_face_m.is_some();
    }

    fn at_face(&self, settings: &Settings) -> Option<(Tool, Vec3)> {
        settings.kit.rule.then_some((Tool::Rule, Vec3::ZERO))
    }

    fn head_from_tool(&self, _: Vec3, _: &Settings) -> Affine3A {
        Affine3A::IDENTITY
    }

    fn cycle(&self, settings: &mut Settings) {
        settings.kit.rule ^= true;
    }

    /// Every second centimetre, on its top.
    fn draw_lettering(&self, look: &Look, painter: &mut Painter) {
        let top = Affine3A::from_translation(Vec3::Y * TOP_M) * Affine3A::from_rotation_x(-FRAC_PI_2);
        painter.add_flat(look.room_from_tool * top * from_lettering(), |canvas| {
            for centimetres in (6..=24u8).step_by(2) {
                let place = vec2(2.5, 10.0 * f32::from(centimetres));
                canvas.text(&phrase(centimetres), place, 8.5, Align::Centre, rgb(RECESS));
            }
        });
    }
}
