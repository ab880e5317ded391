//! The whole lens, hung on its ligaments in the ring of the ciliary muscle. Profiles are of (radius, z), and are set by
//! eye round the cutaway's own.

use std::f32::consts::{PI, TAU};
use std::sync::LazyLock;

use glam::{Affine3A, FloatExt, Quat, Vec2, Vec3, Vec4, vec2, vec3};

use super::labels::{Label, Labels};
use super::painter::Painter;
use crate::anatomy::eye::interior::{Interior, LENS_EQUATOR, PROCESSES};
use crate::anatomy::eye::part::Part;
use crate::exhibit::readouts::Response;
use crate::exhibit::state::Exhibit;
use crate::maths::smoothstep;
use crate::rig::Condition;
use crate::scene::colour::rgb;
use crate::scene::material::{Lens, Ribbon, Tissue};
use crate::scene::mesh::{Mesh, Vertex};
use crate::scene::{Draw, Geometry, Material};
use crate::ui::theme::Tone;

/// The middle of the ring of muscle, and its thickness.
const RING_MM: Vec2 = vec2(7.55, 6.75);
const RING_RADIUS_MM: f32 = 0.5;
/// Round the axis.
pub const SEGMENTS: u32 = 96;

/// How some parts of an eye are shown.
#[derive(Clone, Copy)]
pub struct Staging {
    pub room_from_eye: Affine3A,
    pub tint: Vec4,
    /// See [`Draw::clip`]. It spares the lens.
    pub clip: Vec4,
    /// Whether a lit pupil is behind the lens.
    pub has_pupil: bool,
}

impl Staging {
    fn draw(&self, material: Material, geometry: Geometry, copies: u32) -> Draw {
        Draw::new(material, geometry, self.room_from_eye)
            .repeated_round_z(copies)
            .coloured(self.tint)
            .clipped(self.clip)
    }

    pub fn add_tissue(&self, painter: &mut Painter, copies: u32, values: Tissue, build: impl FnOnce(&mut Mesh)) {
        let material = Material::Tissue { values, grain: painter.assets.textures.pores.clone() };
        let geometry = painter.scene.dynamic(build);
        painter.scene.add(self.draw(material, geometry, copies));
    }
}

pub fn ring_mm(interior: &Interior) -> Vec2 {
    RING_MM + 0.85 * interior.ring_shift_mm()
}

/// The middle of a ligament.
pub fn ligament_mm(interior: &Interior) -> Vec2 {
    ligament_root_mm(interior).lerp(interior.lens[12], 0.55)
}

pub fn ligaments_text<'a>(interior: &Interior, exhibit: &'a Exhibit) -> &'a str {
    let is_rounding = Response::Lens.change(exhibit).is_some_and(|change| change.is_rising);
    exhibit.language.text(match interior.slack > 0.4 {
        true => "ligaments-slack",
        false if is_rounding => "ligaments-loosen",
        false => "ligaments-taut",
    })
}

/// How hard the ring pulls, from 0 to 1.
pub fn effort(exhibit: &Exhibit) -> f32 {
    smoothstep(0.5, 9.0, exhibit.state.eyes.right.ciliary_effort_d as f32)
}

pub fn draw(painter: &mut Painter, interior: &Interior, staging: Staging) {
    let effort = effort(painter.exhibit);
    let muscle = Tissue { grain: vec2(1.0, 0.9), glow: 0.25 * effort, wetness: 0.35 };
    staging.add_tissue(painter, SEGMENTS, muscle, |mesh| {
        add_swept(mesh, &ring_profile(interior, effort), |row| (rgb(0xb83038), 0.4 + 0.5 * bulge(row)));
    });
    let folds = Tissue { grain: vec2(1.0, 0.2), glow: 0.03, wetness: 0.4 };
    staging.add_tissue(painter, PROCESSES, folds, |mesh| add_process(mesh, interior));
    let fibres = painter.scene.dynamic(|mesh| add_ligament(mesh, interior));
    painter.scene.add(staging.draw(Material::Ribbon(Ribbon::LINE), fibres, PROCESSES));

    let [back, equator, front] = [0, LENS_EQUATOR, interior.lens.len() - 1].map(|index| interior.lens[index]);
    let pupil = interior.in_iris(0.0, 0.0);
    let values = Lens {
        middle_z: back.y.midpoint(front.y),
        half_thickness: (front.y - back.y) / 2.0,
        radius: equator.x,
        iris_z: pupil.y,
        pupil_radius: if staging.has_pupil { pupil.x } else { -99.0 },
    };
    let body = painter.scene.dynamic(|mesh| _ = mesh.add_wedge(&interior.lens, |_, vertex| vertex));
    let colour = staging.tint * lens_colour(painter.exhibit, staging.has_pupil);
    painter.scene.add(staging.draw(Material::Lens(values), body, 64).coloured(colour).clipped(Vec4::W).one_sided());
}

/// It yellows with age, and a cataract browns and clouds it (both set by eye). Alone, it is brighter and less clear.
fn lens_colour(exhibit: &Exhibit, has_pupil: bool) -> Vec4 {
    let subject = &exhibit.settings.subject;
    let aged = smoothstep(25.0, 90.0, subject.age_years as f32);
    let cataract = subject.conditions.right.degree(Condition::Cataract) as f32;
    let colour = Vec3::ONE.lerp(vec3(2.2, 1.05, 0.45), (0.7 * aged).max(cataract));
    if has_pupil { colour.extend(0.12.lerp(0.6, cataract)) } else { (1.5 * colour).extend(0.72) }
}

/// From the side, with the near half of the ring taken away. Returns the labels of its parts.
pub fn draw_alone(painter: &mut Painter) -> Labels {
    let exhibit = painter.exhibit;
    let interior = exhibit.interior();
    let room_from_eye = exhibit.room_from_eye();
    draw(painter, &interior, Staging { room_from_eye, tint: Vec4::ONE, clip: Vec4::X.with_w(0.2), has_pupil: false });
    let cut_from_profile = Affine3A::from_cols(Vec3::Y.into(), Vec3::Z.into(), Vec3::X.into(), (-0.2 * Vec3::X).into());
    let profile = ring_profile(&interior, effort(exhibit));
    painter.add_flat(room_from_eye * cut_from_profile, |canvas| {
        for sign in [1.0, -1.0] {
            canvas.polygon(profile.iter().map(|point| point * vec2(sign, 1.0)), Part::CiliaryMuscle.colour());
        }
    });
    super::cutaway::relaxed_lens(painter, &interior, Material::Leader(Ribbon::LINE), Vec4::ONE);

    let label = |part, text: &str, point: Vec2, sign: f32| Label {
        colour: Tone::Plain.colour(),
        part: Some(part),
        text: text.into(),
        anchor: room_from_eye.transform_point3(vec3(0.0, sign * point.x, point.y)),
    };
    smallvec::smallvec![
        label(Part::CiliaryMuscle, exhibit.language.name("part", Part::CiliaryMuscle), ring_mm(&interior), 1.0),
        label(Part::Ligaments, ligaments_text(&interior, exhibit), ligament_mm(&interior), -1.0),
    ]
}

/// The same from behind, this far to the left of the side view in the eye's millimetres.
pub fn draw_end_view(painter: &mut Painter, aside_mm: f32) {
    let exhibit = painter.exhibit;
    let interior = exhibit.interior();
    let middle = Vec3::Z * interior.lens[LENS_EQUATOR].y;
    let room_from_eye = exhibit.room_from_eye()
        * Affine3A::from_rotation_translation(Quat::from_rotation_y(1.45), middle - Vec3::Z * aside_mm)
        * Affine3A::from_translation(-middle);
    draw(painter, &interior, Staging { room_from_eye, tint: Vec4::ONE, clip: Vec4::W, has_pupil: false });
}

/// A wedge whose `uv.y` is the distance along its profile. `look` gives a point's colour and its share of the light.
pub fn add_swept(mesh: &mut Mesh, profile: &[Vec2], look: impl Fn(usize) -> (Vec4, f32)) {
    mesh.add_wedge(profile, |row, vertex| {
        let along_mm = profile[..=row].windows(2).map(|pair| pair[0].distance(pair[1])).sum();
        let (colour, exposure) = look(row);
        Vertex { exposure: Vec2::splat(exposure), ..Vertex::new(vertex.position, vertex.uv.with_y(along_mm), colour) }
    });
}

/// How far a point of the ring's profile is up the side of its bundle.
fn bulge(step: usize) -> f32 {
    [0.0, 0.9, 1.0, 0.7][step % 4]
}

/// Pigment hides the muscle in life. It is drawn bare, in bundles, and thickens as it pulls.
fn ring_profile(interior: &Interior, effort: f32) -> [Vec2; 41] {
    let radius_mm = RING_RADIUS_MM * (1.0 + 0.35 * effort);
    std::array::from_fn(|step| {
        ring_mm(interior) + Vec2::from_angle(TAU * step as f32 / 40.0 + 0.8) * radius_mm * (0.9 + 0.12 * bulge(step))
    })
}

/// One fold, from the ring towards the lens.
fn add_process(mesh: &mut Mesh, interior: &Interior) {
    static FOLD: LazyLock<Mesh> = LazyLock::new(|| Mesh::ball(vec3(0.42, 0.22, 0.9), 10));
    let centre = vec2(6.65, 7.5) + 0.95 * interior.ring_shift_mm();
    let turn = Quat::from_rotation_y(0.5 + PI / 2.0);
    let placement = Affine3A::from_rotation_translation(turn, vec3(centre.x, 0.0, centre.y));
    for vertex in mesh.append_at(&FOLD, placement) {
        vertex.uv = vec2(0.0, vertex.position.x + vertex.position.y);
        vertex.colour = rgb(0xd89888).into();
        vertex.exposure = Vec2::splat(0.3 + 0.6 * smoothstep(0.2, -0.9, vertex.normal.z));
    }
}

fn ligament_root_mm(interior: &Interior) -> Vec2 {
    vec2(6.55, 7.3) + 0.95 * interior.ring_shift_mm()
}

/// One bundle, from between two folds to the lens's back, equator and front. It waves as one when it is slack.
fn add_ligament(mesh: &mut Mesh, interior: &Interior) {
    let root = ligament_root_mm(interior);
    let round = Vec2::from_angle(PI / PROCESSES as f32);
    for (end, aside_mm) in [(12, 0.0), (16, -0.1), (21, 0.1)] {
        let points: [Vec3; 13] = std::array::from_fn(|step| {
            let t = step as f32 / 12.0;
            let point = root.lerp(interior.lens[end], t);
            let wave_mm = interior.slack * 0.14 * (PI * t).sin().abs().sqrt() * (3.0 * PI * t).sin();
            (round * point.x + round.perp() * (wave_mm + aside_mm * t * t)).extend(point.y + wave_mm)
        });
        mesh.add_ribbon(&points, |along| (0.014.lerp(0.007, along), rgb(0xfff6dc).with_w(0.8)));
    }
}
