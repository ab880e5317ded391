//! The bar of prisms that measures a squint.

use std::f32::consts::PI;
use std::sync::LazyLock;

use glam::{Affine3A, DVec2, Quat, Vec3, vec2, vec3};

use super::Tool;
use super::behaviour::{Behaviour, Look, Spec, before_eye, from_lettering};
use crate::exhibit::draw::Painter;
use crate::exhibit::prop::{Prop, built_in_model};
use crate::exhibit::state::Exhibit;
use crate::formats::language::phrase;
use crate::rig::Side;
use crate::scene::colour::rgb;
use crate::scene::material::Glass;
use crate::scene::{Draw, Material, Scene};
use crate::settings::{EyeTool, Settings};
use crate::ui::paint::tag;
use crate::ui::theme::Tone;

/// In front of the eyes' centres, between a trial lens and the cover.
const HELD_M: f32 = 0.036;
/// From its middle to either face.
const FACE_M: f32 = 0.0034;
const CLEAR: Material = Material::Glass(Glass { rim_opacity: 0.35, reflection: 0.1, roughness: 0.1 });

static MODEL: LazyLock<Prop> = LazyLock::new(|| Prop::new(built_in_model!("props/prism-bar")));

pub struct PrismBar;

impl Behaviour for PrismBar {
    fn spec(&self) -> &'static Spec {
        &const {
            Spec {
                tool: Tool::PrismBar,
                before_eye: Some(EyeTool::PrismBar),
                id: "prism",
                key_action: "move prism",
                handle_m: vec3(0.0, -0.044, 0.0),
                in_hand_m: vec3(0.0, 0.0, -0.16),
                works_from_afar: false,
                tray_turn: vec3(0.0, 0.0, 1.57),
                tray_scale: 0.85,
                tray_offset_cm: vec3(0.0, 0.0, -2.0),
            }
        }
    }

    fn model(&self) -> &'static Prop {
        &MODEL
    }

    /// It also stands for a scenario's own prism.
    fn at_face(&self, settings: &Settings) -> Option<(Tool, Vec3)> {
        let with_prism = Side::BOTH.into_iter().find(|&side| settings.subject.prism_pd[side] != DVec2::ZERO);
        Some((Tool::PrismBar, before_eye(EyeTool::PrismBar.side(settings).or(with_prism)?, &settings.subject)))
    }

    fn head_from_tool(&self, on_face_m: Vec3, settings: &Settings) -> Affine3A {
        // Its prisms' bases are towards +X, and turning it over puts them the other way.
        let is_turned = (settings.kit.prism_pd.x < 0.0) == (on_face_m.x > 0.0);
        let turn = Quat::from_rotation_y(PI * f32::from(is_turned));
        Affine3A::from_rotation_translation(turn, on_face_m.with_z(HELD_M))
    }

    fn draw(&self, look: &Look, scene: &mut Scene) {
        // The model's first piece is its glass.
        scene.draws.extend(MODEL.draws(look.room_from_tool, look.glow).skip(1));
        scene.add(Draw::new(CLEAR, &MODEL.pieces[0].mesh, look.room_from_tool).coloured(rgb(0xc0e4f4).with_w(0.03)));
    }

    /// The prism that is before the eye has its power on the nearer face.
    fn draw_lettering(&self, look: &Look, painter: &mut Painter) {
        let Exhibit { settings, language, .. } = look.exhibit;
        let Some(side) = EyeTool::PrismBar.side(settings) else { return };
        let power = |axis: usize, bases: [&str; 2]| {
            let power_pd = settings.subject.prism_pd[side][axis];
            let base = language.text(bases[usize::from(power_pd >= 0.0)]);
            (power_pd != 0.0).then(|| phrase(format_args!("{base} {}", language.measure(power_pd.abs(), 0, "Δ"))))
        };
        let powers = [power(0, ["base-in", "base-out"]), power(1, ["base-down", "base-up"])];
        let is_from_behind = look.room_from_tool.inverse().transform_point3(painter.viewer).z < 0.0;
        let face =
            Affine3A::from_rotation_y(PI * f32::from(is_from_behind)) * Affine3A::from_translation(Vec3::Z * FACE_M);
        painter.add_flat(look.room_from_tool * face * from_lettering(), |canvas| {
            for (text, y_mm) in powers.iter().flatten().zip([-14.5, 14.5]) {
                tag(canvas, text, vec2(0.0, y_mm), 3.8, Tone::Plain.colour());
            }
        });
    }
}
