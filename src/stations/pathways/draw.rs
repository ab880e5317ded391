//! Draws the glass head, its brain, and the paths with their signals.

use std::sync::LazyLock;

use glam::{Affine3A, Quat, Vec2, Vec3, Vec4, vec4};

use super::paths::{FAINTEST, Path, Pathway};
use super::shapes::{self, BRAIN, CAROTIDS, Curve, GAZE_ARROW, LUNGS, STEM};
use super::stage::{CLEAR_AT, STAGE_M, item, room_from_flat};
use super::{Pathways, fields};
use crate::exhibit::draw::faces::Quality;
use crate::exhibit::draw::head;
use crate::exhibit::draw::looks::Looks;
use crate::exhibit::draw::{Painter, gallery, muscles};
use crate::lids::CORNEA_APEX_MM;
use crate::maths::smoothstep;
use crate::rig::Side;
use crate::rig::muscle::Muscle;
use crate::scene::colour::rgb;
use crate::scene::material::{Glass, Solid};
use crate::scene::mesh::Mesh;
use crate::scene::{Draw, Material, Rect};
use crate::ui::theme::{BOARD, Tone};

const BACKGROUND_M: f32 = 1.1;
/// Signals are beads, which are larger for a stronger one.
const BEAD_SPACING_MM: f32 = 11.0;
const BEAD_MM_S: f64 = 26.0;
/// Keeps what is above the base of the neck.
const NECK: Vec4 = vec4(0.0, 1.0, 0.25, 0.165);
const GLASS: Glass = Glass { rim_opacity: 0.3, reflection: 0.05, roughness: 0.3 };
/// Each one's colour and opacity. The brainstem is the clearest, since the nuclei lie in it.
const BRAIN_LOOK: (u32, f32) = (0x9a7c9c, 0.5);
const STEM_LOOK: (u32, f32) = (0xcfc8e6, 0.05);
const LUNG_LOOK: (u32, f32) = (0xe6a0a0, 0.12);
const ARTERY_LOOK: (u32, f32) = (0xd83838, 0.3);
/// Of a signal on its way in, of a path that carries none, and of a cut.
const INWARD: u32 = 0xffe040;
const SILENT: u32 = 0x9aa6bc;
const CUT: u32 = 0xe01818;
const SILENT_OPACITY: f32 = 0.22;
/// The ciliary muscle is drawn on the globe, round the cornea: its radius and its place along the axis.
const CILIARY_RING_MM: [f32; 2] = [7.6, 9.6];

static BEAD: LazyLock<Mesh> = LazyLock::new(|| Mesh::ball(Vec3::ONE, 8));

pub fn side_colour(side: Side) -> Vec4 {
    if side == Side::Right { Tone::Vergence.colour() } else { Tone::Pupil.colour() }
}

fn ball(centre: Vec3, radius_mm: f32) -> Affine3A {
    Affine3A::from_scale_rotation_translation(Vec3::splat(radius_mm), Quat::IDENTITY, centre)
}

fn glowing(glow: f32) -> Material {
    Material::Embedded(Solid::dielectric(0.4, 0.5).glowing(glow))
}

impl Path {
    /// What goes to each of the three responses has that response's colour.
    pub fn tone(self) -> Option<Tone> {
        use Path::*;
        match self {
            PupilNerve | CiliaryGanglion | ToSphincter | FirstNeuron | SecondNeuron | ThirdNeuron => Some(Tone::Pupil),
            FocusNerve | CiliaryNerves => Some(Tone::Lens),
            ConvergingNerve => Some(Tone::Vergence),
            _ => None,
        }
    }
}

impl Pathways {
    /// In seeing and in looking aside, all that serves one side of the world has one colour, however it crosses.
    fn colour(&self, path: Path, side: Side) -> Vec4 {
        use Path::*;
        match (self.pathway, path) {
            (Pathway::Sight, OpticNerve | Chiasm) | (_, Fasciculus | AdductingNerve) => side_colour(side.other()),
            (_, FrontalEyeField) => rgb(INWARD),
            (Pathway::Sight | Pathway::Gaze, _) => side_colour(side),
            _ => path.tone().map_or(rgb(INWARD), Tone::colour),
        }
    }

    pub fn draw_model(&self, painter: &mut Painter) {
        let exhibit = painter.exhibit;
        let clearness = smoothstep(0.0, CLEAR_AT, self.entrance);
        if exhibit.screen.is_some() {
            painter.add_board(room_from_flat(BACKGROUND_M, exhibit), Rect::around(Vec2::ZERO, 150.0 * STAGE_M));
        } else {
            gallery::draw_sinking_plinth(painter, smoothstep(CLEAR_AT, 1.0, self.entrance));
            // Glass is lost against a busy wall.
            painter.add_flat(room_from_flat(BACKGROUND_M, exhibit), |canvas| {
                for radius_cm in [230.0, 190.0, 150.0] {
                    canvas.soft_disc(Vec2::ZERO, radius_cm, rgb(BOARD).with_w(clearness));
                }
            });
        }

        let room_from_model = self.room_from_model(exhibit);
        let organs = [(&*BRAIN, BRAIN_LOOK), (&*STEM, STEM_LOOK), (&*LUNGS, LUNG_LOOK), (&*CAROTIDS, ARTERY_LOOK)];
        let count = if self.pathway == Pathway::Sympathetic { 4 } else { 2 };
        for (mesh, (colour, opacity)) in organs.into_iter().take(count) {
            let glass = Draw::new(Material::Glass(GLASS), mesh, room_from_model);
            painter.scene.add(glass.coloured(rgb(colour).with_w(opacity)).one_sided());
        }
        let room_from_face = self.room_from_face(exhibit);
        let skin = Looks { solidity: 1.0 - clearness, ..Looks::of_subject(painter) };
        let glass = Looks {
            quality: Quality::Coarse,
            solidity: 0.0,
            is_glass: true,
            torso: Affine3A::IDENTITY,
            cut: NECK,
            has_shoulders: false,
            ..skin
        };
        head::face(painter, &glass, room_from_face);
        for side in Side::BOTH {
            for path in self.shown(exhibit) {
                self.draw_path(path, side, room_from_model, painter);
            }
            self.draw_muscles(side, room_from_face, painter);
        }
        if clearness < 1.0 {
            head::face(painter, &skin, room_from_face);
        }
        if self.entrance >= 1.0 && self.pathway == Pathway::Sight {
            fields::draw(room_from_model, painter);
        }
    }

    fn draw_path(&self, path: Path, side: Side, room_from_model: Affine3A, painter: &mut Painter) {
        let exhibit = painter.exhibit;
        let curve = Curve::of(path, side);
        let radius_mm = path.anatomy().radius_mm;
        let signals = self.lesions(exhibit).signal(path, side, &exhibit.state);
        let is_cut = self.is_cut(path, side, exhibit);
        let is_pointed_at = exhibit.pointers.iter().flatten().any(|pointer| pointer.target == Some(item(path, side)));
        let first = self.pathway.paths()[0];
        let is_at_rest = Side::BOTH.into_iter().all(|side| !self.is_working(first, side, exhibit));
        for (half, (mesh, signal)) in curve.halves.iter().zip(signals).enumerate() {
            let colour = if is_pointed_at { Vec4::ONE } else { self.lit_colour(path, side, signal) };
            // A silent path is glass, so that any working ones stand out.
            let is_solid = signal > FAINTEST || is_pointed_at || is_at_rest;
            let material = if is_solid { glowing(0.15 + 0.3 * signal as f32) } else { Material::Glass(GLASS) };
            let tube = Draw::new(material, mesh, room_from_model).coloured(colour.with_w(SILENT_OPACITY)).one_sided();
            if half == 0 && path.has_nucleus() {
                let room_from_mesh = room_from_model * ball(curve.points[0], radius_mm + 1.8);
                painter.scene.add(Draw { geometry: (&painter.assets.ball).into(), room_from_mesh, ..tube.clone() });
            }
            painter.scene.add(tube);
        }
        if is_cut && path.is_named() {
            let mark = room_from_model * ball(curve.middle(), radius_mm + 3.4);
            painter.scene.add(Draw::new(glowing(0.35), &painter.assets.ball, mark).coloured(rgb(CUT)));
        }

        let moved_mm = if exhibit.reduced_motion { 0.0 } else { BEAD_MM_S * exhibit.state.time_s };
        let first_mm = (moved_mm % f64::from(BEAD_SPACING_MM)) as f32;
        let places_mm = (0u8..).map(|index| first_mm + BEAD_SPACING_MM * f32::from(index));
        let middle_mm = curve.middle_mm();
        let beads = painter.scene.dynamic(|mesh| {
            for along_mm in places_mm.take_while(|&along_mm| along_mm < curve.length_mm) {
                let signal = signals[usize::from(along_mm > middle_mm)];
                if signal > FAINTEST {
                    let radius_mm = radius_mm + 0.2 + 0.8 * signal as f32;
                    mesh.append_at(&BEAD, ball(curve.at(along_mm), radius_mm));
                }
            }
        });
        let colour = self.colour(path, side).lerp(Vec4::ONE, 0.15);
        painter.scene.add(Draw::new(glowing(0.8), beads, room_from_model).coloured(colour));
    }

    fn lit_colour(&self, path: Path, side: Side, signal: f64) -> Vec4 {
        let lit = (0.62 * self.colour(path, side)).with_w(1.0);
        rgb(SILENT).lerp(lit, 0.5 + 0.5 * smoothstep(0.0, 0.15, signal as f32))
    }

    /// Those in which the pathway ends, and from behind an arrow for the gaze.
    fn draw_muscles(&self, side: Side, room_from_face: Affine3A, painter: &mut Painter) {
        let exhibit = painter.exhibit;
        let face = painter.faces.get(exhibit.face(), Quality::Coarse);
        let room_from_socket = room_from_face * face.head_from_socket(side);
        let room_from_globe = room_from_face * face.head_from_globe(side, &exhibit.state);
        if self.pathway == Pathway::Gaze {
            painter.scene.add(Draw::new(glowing(0.5), &*GAZE_ARROW, room_from_globe));
        }
        let round_pupil_mm = [exhibit.state.eyes[side].pupil_mm as f32 / 2.0 + 0.6, CORNEA_APEX_MM];
        for path in self.shown(exhibit) {
            let signal = self.lesions(exhibit).signal(path, side, &exhibit.state)[1];
            let ring = |painter: &mut Painter, [radius_mm, z_mm]: [f32; 2]| {
                let mesh =
                    painter.scene.dynamic(|mesh| shapes::add_ring(mesh, radius_mm, z_mm, 0.9 + 0.6 * signal as f32));
                let ring = Draw::new(glowing(0.15 + 0.6 * signal as f32), mesh, room_from_globe);
                painter.scene.add(ring.coloured(self.lit_colour(path, side, signal)));
            };
            let band = |painter: &mut Painter, muscle| muscles::draw_one(painter, muscle, side, room_from_socket);
            match path {
                Path::CiliaryGanglion | Path::ToSphincter => ring(painter, round_pupil_mm),
                Path::CiliaryNerves => ring(painter, CILIARY_RING_MM),
                Path::ConvergingNerve | Path::AdductingNerve => band(painter, Muscle::MedialRectus),
                Path::SixthNerve => band(painter, Muscle::LateralRectus),
                Path::FourthNerve => band(painter, Muscle::SuperiorOblique),
                _ => {}
            }
        }
    }
}
