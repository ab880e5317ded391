//! The large right eye, cut open.

use glam::{Affine3A, Vec2, Vec3, Vec4, vec2, vec3, vec4};

use super::Stage;
use super::labels::Label;
use super::pen::ACCENT;
use crate::anatomy::eye::interior::{self, Interior, lens_profile};
use crate::anatomy::eye::part::Part;
use crate::exhibit::{Snapshot, Thing};
use crate::mesh::{Mesh, Vertex, rgb};
use crate::render::{Draw, Geometry, Material, Scene};
use crate::rig::optics::Optics;
use crate::rig::{Condition, Side};

/// The parts that change only with the eye's length.
const KEPT: [Part; 5] = [Part::Sclera, Part::Choroid, Part::Retina, Part::OpticNerve, Part::Cornea];
/// Round the axis, with the least detail and with more.
const SEGMENTS: [u32; 2] = [interior::SEGMENTS / 2, interior::SEGMENTS];

/// A part's triangles, the number of their copies round the axis, and the corners of a box round the whole.
#[derive(Clone)]
struct Shaped {
    geometry: Geometry,
    copies: u32,
    bounds: (Vec3, Vec3),
}

#[derive(Clone, Default)]
pub struct Coats {
    depth_mm: f32,
    /// For each of `SEGMENTS`.
    kept: Vec<[Shaped; KEPT.len()]>,
}

impl Coats {
    pub fn geometries(&mut self, interior: &Interior) -> impl Iterator<Item = Geometry> {
        self.keep_up_with(interior);
        self.kept.as_flattened().iter().map(|shaped| shaped.geometry.clone())
    }

    fn keep_up_with(&mut self, interior: &Interior) {
        if (self.depth_mm - interior.depth_mm()).abs() > 1e-3 {
            let shape = |segments, part| {
                let mesh = shaded_inside(Interior { segments, ..*interior }.solid(part));
                Shaped { bounds: mesh.bounds(), geometry: Geometry::Kept(mesh.into()), copies: 1 }
            };
            let kept = SEGMENTS.map(|segments| KEPT.map(|part| shape(segments, part)));
            *self = Coats { depth_mm: interior.depth_mm(), kept: kept.into() };
        }
    }

    fn shape(&self, interior: &Interior, part: Part, scene: &mut Scene) -> Shaped {
        if let Some(index) = KEPT.iter().position(|&kept| kept == part) {
            return self.kept[usize::from(interior.segments > SEGMENTS[0])][index].clone();
        }
        let (piece, copies) = interior.piece(part);
        let (low, high) = piece.bounds();
        let bounds = (vec3(-high.x, -high.x, low.z), vec3(high.x, high.x, high.z));
        Shaped { geometry: scene.pass(|mesh| mesh.append(&piece)), copies, bounds }
    }
}

impl Stage {
    pub(super) fn cutaway(&mut self, snapshot: &Snapshot, scene: &mut Scene) -> Vec<Label> {
        let interior = Interior { segments: SEGMENTS[usize::from(self.detail > 0.0)], ..snapshot.interior() };
        let (viewing, room_from_eye, clip) = (&snapshot.settings.viewing, snapshot.room_from_eye(), snapshot.clip());
        self.coats.keep_up_with(&interior);
        let left = Part::ALL.into_iter().filter(|part| part.is_solid() && (viewing.peel as u8) < part.peeled_at());
        let solids: Vec<(Part, Shaped)> = left.map(|part| (part, self.coats.shape(&interior, part, scene))).collect();
        let cloud = snapshot.settings.subject.conditions.right.degree(Condition::Cataract) as f32;
        let pointed = |part| {
            snapshot.pointers.iter().flatten().any(|pointer| pointer.part.is_some_and(|(other, _)| other == part))
        };
        let colour = |part: Part| {
            let colour = if part == Part::Lens { part.colour().lerp(rgb(0xcdb478), cloud) } else { part.colour() };
            if pointed(part) { colour.lerp(Vec4::ONE.with_w(colour.w.max(0.15)), 0.25) } else { colour }
        };

        let ligaments = self.coats.shape(&interior, Part::Ligaments, scene);
        scene
            .add(Draw::new(Material::Ribbon, ligaments.geometry, room_from_eye).turned(ligaments.copies).clipped(clip));
        for (part, Shaped { geometry, copies, .. }) in &solids {
            let draw = |material| {
                Draw::new(material, geometry.clone(), room_from_eye).turned(*copies).clipped(clip).one_sided()
            };
            let moist = [vec4(0.5, 0.0, 0.8, 0.1)];
            scene.add(match part {
                Part::Sclera => draw(Material::Solid).textured(&self.fine.sclera).with(&[vec4(0.4, 0.0, 0.6, 0.0)]),
                Part::Retina => draw(Material::Solid).textured(&self.fine.fundus).with(&[vec4(0.8, 0.0, 0.8, 0.0)]),
                Part::Choroid | Part::OpticNerve | Part::CiliaryProcesses => {
                    draw(Material::Solid).coloured(colour(*part)).with(&moist)
                }
                Part::CiliaryMuscle => draw(Material::Solid).coloured(rgb(0x8e3038)).with(&moist),
                Part::Iris => draw(Material::Iris).textured(&self.fine.irises[viewing.iris as usize]),
                Part::Cornea | Part::Lens => {
                    let opacity = if *part == Part::Lens { 0.16 + 0.6 * cloud } else { 0.03 };
                    Draw {
                        one_sided: false,
                        ..draw(Material::Glass)
                            .coloured(colour(*part).with_w(opacity))
                            .with(&[vec4(0.35, 0.6, 0.03, 0.0)])
                    }
                }
                _ => continue,
            });
        }
        if viewing.section {
            let (lens, eye_from_cut) = (interior.lens, snapshot.eye_from_cut());
            for (part, Shaped { geometry, copies, bounds }) in solids {
                // The lens is built of shells, like an onion.
                let shells = vec4(
                    lens[0].y.midpoint(lens[lens.len() - 1].y),
                    lens[17].x,
                    (lens[lens.len() - 1].y - lens[0].y) / 2.0,
                    0.07,
                );
                let face = scene.pass(|mesh| mesh.append(&cut_face(eye_from_cut, bounds)));
                scene.add(Draw::new(Material::CapMask, geometry, room_from_eye).turned(copies).clipped(clip));
                scene.add(
                    Draw::new(Material::Cap, face, room_from_eye)
                        .coloured(colour(part))
                        .with(&[if part == Part::Lens { shells } else { Vec4::ZERO }]),
                );
            }
        }
        relaxed_outline(snapshot, &interior, scene);
        if viewing.rays {
            self.rays(snapshot, &interior, scene);
        }
        self.cut_handle(snapshot, scene);
        labels(snapshot, &interior)
    }

    fn cut_handle(&self, snapshot: &Snapshot, scene: &mut Scene) {
        let Some(knob) = snapshot.cut_handle_in_room() else { return };
        let ring: Vec<Vec3> = (0..=72)
            .map(|step| {
                (Vec2::from_angle(step as f32 * 5f32.to_radians()) * crate::exhibit::pointing::CUT_HANDLE_MM.length())
                    .extend(0.0)
            })
            .collect();
        let lit = snapshot.is_lit(Thing::CutHandle);
        let frame =
            scene.pass(|mesh| mesh.add_ribbon(&ring, |_| (0.05, rgb(ACCENT).with_w(if lit { 0.9 } else { 0.3 }))));
        scene.add(Draw::new(Material::Ribbon, frame, snapshot.room_from_eye() * snapshot.eye_from_cut()));
        let placed =
            Affine3A::from_translation(knob) * Affine3A::from_scale(Vec3::splat(if lit { 0.04 } else { 0.032 }));
        scene.add(
            Draw::new(Material::Solid, &self.ball, placed).coloured(rgb(ACCENT)).with(&[vec4(0.4, 0.0, 0.3, 0.25)]),
        );
    }
}

/// A rectangle of the cut's plane that is just large enough for a part, since every pixel of it costs.
fn cut_face(eye_from_cut: Affine3A, (low, high): (Vec3, Vec3)) -> Mesh {
    const SPARE_MM: f32 = 0.6;
    let cut_from_eye = eye_from_cut.inverse();
    let (middle, half) = (
        cut_from_eye.transform_point3(low.midpoint(high)),
        cut_from_eye.matrix3.abs() * ((high - low) / 2.0 + SPARE_MM),
    );
    Mesh::rectangle(half.truncate()).transformed(eye_from_cut * Affine3A::from_translation(middle.with_z(0.0)))
}

/// The lens changes by only half a millimetre, so its relaxed shape is dashed in for comparison.
fn relaxed_outline(snapshot: &Snapshot, interior: &Interior, scene: &mut Scene) {
    let optics = Optics::live(&snapshot.settings.subject, Side::Right, 0.0, 0.0, 4.0);
    let half = lens_profile(&optics, 0.0);
    let whole = half
        .iter()
        .map(|point| vec3(0.0, point.x, point.y))
        .chain(half.iter().rev().map(|point| vec3(0.0, -point.x, point.y)));
    let points: Vec<Vec3> = whole.collect();
    let opacity = crate::lids::ramp(0.6, 2.0, interior.shape_d) * f32::from(snapshot.settings.viewing.section);
    let dashes = scene.pass(|mesh| {
        points.chunks_exact(2).for_each(|dash| mesh.add_ribbon(dash, |_| (0.05, rgb(0x2a5c9c).with_w(opacity))))
    });
    scene.add(Draw::new(
        Material::Ribbon,
        dashes,
        snapshot.room_from_eye() * Affine3A::from_translation(Vec3::NEG_X * 0.03),
    ));
}

/// Each points to a place on the cut face, where the cut passes through that part.
fn labels(snapshot: &Snapshot, interior: &Interior) -> Vec<Label> {
    let (viewing, lens, clip) = (&snapshot.settings.viewing, &interior.lens, snapshot.clip());
    let upright = |point: Vec2, up: f32| vec3(0.0, up * point.x, point.y);
    let ligaments = snapshot.words.say(if interior.slack > 0.4 { "ligaments-slack" } else { "ligaments-taut" });
    let anchors = [
        (Part::Retina, upright(interior.on_coat(3, 2.3), 1.0)),
        (Part::Sclera, upright(interior.on_coat(0, 1.65), 1.0)),
        (Part::CiliaryMuscle, upright(vec2(7.2, 8.0), 1.0)),
        (Part::Iris, upright(interior.in_iris(0.55, 0.6), 1.0)),
        (Part::OpticNerve, interior.along_nerve(4.5) - Vec3::Y * 1.7),
        (Part::Ligaments, upright(lens[17] + Vec2::X * 0.45, -1.0)),
        (Part::Lens, upright(lens[26].lerp(lens[8], 0.25), -1.0)),
        (Part::Cornea, upright(vec2(3.6, 11.8), -1.0)),
    ];
    let shown = anchors
        .into_iter()
        .filter(|(part, at)| (viewing.peel as u8) < part.peeled_at() && clip.dot(at.extend(1.0)) > -0.1);
    shown
        .map(|(part, at)| Label {
            text: if part == Part::Ligaments { ligaments } else { snapshot.words.name("part", part) }.into(),
            anchor: snapshot.room_from_eye().transform_point3(at),
        })
        .collect()
}

/// The inside of a bowl gets less light than its rim.
fn shaded_inside(mut mesh: Mesh) -> Mesh {
    for Vertex { position, normal, exposure, .. } in &mut mesh.vertices {
        if position.dot(*normal) < 0.0 {
            *exposure = vec2(1.5, 0.62);
        }
    }
    mesh
}
