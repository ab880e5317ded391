//! Spectacles and pinholes.

use std::sync::{Arc, LazyLock};

use glam::{Affine3A, Vec2, Vec3, vec3};
use serde::{Deserialize, Serialize};

use super::Tool;
use super::behaviour::{Behaviour, Look, Spec};
use crate::anatomy::face::SPACING_MM;
use crate::exhibit::prop::{Prop, built_in_model};
use crate::formats::language::Language;
use crate::rig::{Side, Subject};
use crate::scene::colour::rgb;
use crate::scene::material::{Glass, Solid};
use crate::scene::mesh::Mesh;
use crate::scene::{Draw, Material, Scene};
use crate::settings::Settings;

/// Of the model's left rim.
const RIM_M: f32 = 0.021;
const RIM_CENTRE_M: Vec3 = vec3(0.0315, 0.0, 0.0253);
const NONE: Glasses = Glasses { sphere_d: 0.0, cylinder_d: 0.0, pinhole: false };
const ON_TRAYS: [Glasses; 5] = [
    Glasses { sphere_d: -6.0, ..NONE },
    Glasses { sphere_d: -3.0, ..NONE },
    Glasses { sphere_d: 3.0, ..NONE },
    Glasses { cylinder_d: 2.0, ..NONE },
    Glasses { pinhole: true, ..NONE },
];

static MODEL: LazyLock<Prop> = LazyLock::new(|| Prop::new(built_in_model!("props/spectacles")));
static LENSES: LazyLock<Arc<Mesh>> = LazyLock::new(|| panes(0.0));
static PINHOLES: LazyLock<Arc<Mesh>> = LazyLock::new(|| panes(0.0011));

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Glasses {
    sphere_d: f64,
    cylinder_d: f64,
    pinhole: bool,
}

impl Glasses {
    /// Stands for the tool as a whole.
    pub const ANY: Tool = Tool::Glasses(NONE);

    pub fn worn_by(subject: &Subject) -> Option<Glasses> {
        let glasses =
            Glasses { sphere_d: subject.glasses_d, cylinder_d: subject.glasses_cylinder_d, pinhole: subject.pinhole };
        (glasses != NONE).then_some(glasses)
    }

    pub fn taken_off(mut subject: Subject) -> Subject {
        NONE.put_on(&mut subject);
        subject
    }

    fn put_on(self, subject: &mut Subject) {
        subject.glasses_d = self.sphere_d;
        subject.glasses_cylinder_d = self.cylinder_d;
        subject.pinhole = self.pinhole;
    }

    fn frame_colour(self) -> u32 {
        if self.pinhole {
            0x8890a0
        } else if self.cylinder_d > 0.0 {
            0x58b878
        } else if self.sphere_d < 0.0 {
            0xd04848
        } else {
            0x4880d8
        }
    }
}

/// Both lenses, each with a hole of this radius.
fn panes(hole_m: f32) -> Arc<Mesh> {
    let bulge = |radius: f32| Vec2::new(radius, 0.002 * (1.0 - (radius / RIM_M).powi(2)));
    let profile = [RIM_M, 0.66 * RIM_M, 0.33 * RIM_M, hole_m].map(bulge);
    let mut mesh = Mesh::default();
    for side in Side::BOTH {
        let centre = RIM_CENTRE_M * vec3(side.sign() as f32, 1.0, 1.0);
        mesh.append(&Mesh::lathe(&profile, 28, |_, vertex| vertex).transformed(Affine3A::from_translation(centre)));
    }
    mesh.into()
}

pub const SPEC: Spec = Spec {
    tool: Glasses::ANY,
    before_eye: None,
    id: "glasses",
    key_action: "change glasses",
    handle_m: vec3(0.0, 0.0, 0.025),
    in_hand_m: vec3(0.0, 0.0, -0.16),
    works_from_afar: false,
    tray_turn: Vec3::ZERO,
    tray_scale: 1.0,
    tray_offset_cm: vec3(0.0, 0.0, -2.0),
};

impl Behaviour for Glasses {
    fn spec(&self) -> &'static Spec {
        &SPEC
    }

    fn model(&self) -> &'static Prop {
        &MODEL
    }

    fn name(&self, language: &Language) -> String {
        if self.pinhole {
            language.text("tool-pinholes").into()
        } else if self.cylinder_d > 0.0 {
            language.format("tool-cylinder", &[("power", &language.measure(self.cylinder_d, 0, "D"))]).into_string()
        } else {
            format!("{:+} D", self.sphere_d)
        }
    }

    fn forms(&self) -> Vec<Tool> {
        ON_TRAYS.map(Tool::Glasses).into()
    }

    fn apply(&self, on_face_m: Option<Vec3>, settings: &mut Settings) {
        if on_face_m.is_some() {
            self.put_on(&mut settings.subject);
        } else if Glasses::worn_by(&settings.subject) == Some(*self) {
            NONE.put_on(&mut settings.subject);
        }
    }

    fn at_face(&self, settings: &Settings) -> Option<(Tool, Vec3)> {
        Some((Tool::Glasses(Glasses::worn_by(&settings.subject)?), Vec3::ZERO))
    }

    fn head_from_tool(&self, _: Vec3, settings: &Settings) -> Affine3A {
        Affine3A::from_scale(Vec3::splat((settings.subject.pupil_distance_mm / SPACING_MM) as f32))
    }

    fn cycle(&self, settings: &mut Settings) {
        let worn = Glasses::worn_by(&settings.subject);
        let next = ON_TRAYS.iter().position(|&glasses| Some(glasses) == worn).map_or(0, |index| index + 1);
        ON_TRAYS.get(next).unwrap_or(&NONE).put_on(&mut settings.subject);
    }

    fn press_tray(&self, settings: &mut Settings) {
        let is_worn = Glasses::worn_by(&settings.subject) == Some(*self);
        let glasses = if is_worn { NONE } else { *self };
        glasses.put_on(&mut settings.subject);
    }

    fn preload(&self, scene: &mut Scene) {
        MODEL.preload(scene);
        scene.preloaded_meshes.extend([LENSES.clone(), PINHOLES.clone()]);
    }

    fn draw(&self, look: &Look, scene: &mut Scene) {
        draw_pair(self.frame_colour(), self.pinhole, look, scene);
    }
}

pub fn draw_pair(frame_colour: u32, has_pinholes: bool, look: &Look, scene: &mut Scene) {
    let frame = MODEL.draws(look.room_from_tool, look.glow);
    scene.draws.extend(frame.map(|draw| draw.coloured(rgb(frame_colour))));
    let panes: &Arc<Mesh> = if has_pinholes { &PINHOLES } else { &LENSES };
    let (material, colour) = if has_pinholes {
        (Solid::dielectric(0.6, 0.0).into(), rgb(0x14161a))
    } else {
        (Material::Glass(Glass { rim_opacity: 0.3, reflection: 0.12, roughness: 0.12 }), rgb(0xc0e4f4).with_w(0.025))
    };
    scene.add(Draw::new(material, panes, look.room_from_tool).coloured(colour));
}
