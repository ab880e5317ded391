//! Light on its way into the large eye.
//!
//! At this scale the object would be metres away and its image a speck. So the rays come from its
//! true distance but a fixed angle off the axis, and a small copy of it stands where they fade in.

use glam::{Affine3A, DVec2, DVec3, Quat, Vec2, Vec3, Vec4, vec3, vec4};

use super::Stage;
use crate::anatomy::eye::from_optics;
use crate::anatomy::eye::interior::Interior;
use crate::exhibit::Snapshot;
use crate::lids::ramp;
use crate::mesh::{Mesh, rgb};
use crate::render::{Draw, Material, Scene};
use crate::rig::optics::{DISPERSION, Optics, Path, RETINA_RADIUS_MM};

const OFF_AXIS_DEG: f64 = 7.0;
/// In front of the cornea.
const COPY_MM: f64 = 15.5;
const FADE_IN_MM: f64 = 14.5;
/// Of the pupil's radius.
const FAN: [f64; 3] = [-0.92, 0.0, 0.92];
const PULSE_MM: f32 = 9.0;
const PULSE_MM_S: f64 = 9.0;
const FROM_TOP_AND_FOOT: [u32; 2] = [0xfff2a0, 0x70e8ff];
const BLUE_GREEN_RED: [u32; 3] = [0x2040ff, 0x20e030, 0xff2018];

fn source(snapshot: &Snapshot, up: f64) -> DVec3 {
    let distance_mm = (1000.0 * snapshot.state.target_distance_m).clamp(30.0, 1e7);
    DVec3::new(0.0, up * distance_mm * OFF_AXIS_DEG.to_radians().tan(), -distance_mm)
}

impl Stage {
    pub(super) fn rays(&self, snapshot: &Snapshot, interior: &Interior, scene: &mut Scene) {
        let (optics, room_from_eye) = (&interior.optics, snapshot.room_from_eye());
        if snapshot.settings.asked.covered.right {
            return;
        }
        let phase_mm = (snapshot.state.time_s * PULSE_MM_S % f64::from(PULSE_MM)) as f32;
        let beams = scene.pass(|mesh| {
            for (up, colour) in [1.0, -1.0].into_iter().zip(FROM_TOP_AND_FOOT) {
                let source = source(snapshot, up);
                match snapshot.settings.viewing.colours {
                    true => DISPERSION.into_iter().zip(BLUE_GREEN_RED).for_each(|(light, colour)| {
                        add_fan(mesh, &optics.in_colour(light), source, rgb(colour), phase_mm)
                    }),
                    false => add_fan(mesh, optics, source, rgb(colour), phase_mm),
                }
            }
        });
        self.retinal_image(snapshot, optics, scene);
        // They stand a hair proud of the cut face, so that it does not hide them.
        let proud = room_from_eye * Affine3A::from_translation(Vec3::NEG_X * 0.05);
        // The three colours add up to white until they part.
        scene.add(
            Draw::new(Material::Ribbon, beams, proud).with(&[Vec4::Y * f32::from(snapshot.settings.viewing.colours)]),
        );

        let height_mm = 1.7 * (COPY_MM + 3.0) * OFF_AXIS_DEG.to_radians().tan();
        let copy = Affine3A::from_scale_rotation_translation(
            Vec3::splat(height_mm as f32 / self.object.height),
            Quat::from_rotation_y(-1.95),
            from_optics(DVec3::NEG_Z * COPY_MM),
        );
        if snapshot.settings.object_shown {
            self.object.draws(room_from_eye * copy, 0.25).for_each(|draw| scene.add(draw));
        }
        if let Some([front, back]) = optics.glasses {
            let face = |surface: crate::rig::optics::Surface, shift_mm: f32, step: usize| {
                let radius_mm = step as f64;
                Vec2::new(radius_mm as f32, from_optics(DVec3::Z * surface.depth_mm(radius_mm)).z + shift_mm)
            };
            let profile: Vec<Vec2> = (0..=8)
                .map(|step| face(back, 0.0, step))
                .chain((0..=8).rev().map(|step| face(front, 0.0, step)))
                .collect();
            let glass = scene.pass(|mesh| mesh.append(&Mesh::lathe(&profile, 40, |_, vertex| vertex)));
            scene.add(
                Draw::new(Material::Glass, glass, room_from_eye)
                    .coloured(rgb(0xb0e0f0).with_w(0.06))
                    .with(&[vec4(0.4, 0.5, 0.03, 0.0)]),
            );
        }
        if optics.pinhole {
            let at_mm = from_optics(DVec3::NEG_Z * 12.0).z;
            let plate = scene.pass(|mesh| {
                mesh.append(&Mesh::lathe(&[Vec2::new(7.0, at_mm), Vec2::new(0.5, at_mm)], 32, |_, vertex| vertex))
            });
            scene.add(
                Draw::new(Material::Solid, plate, room_from_eye)
                    .coloured(rgb(0x566070))
                    .with(&[vec4(0.7, 0.0, 0.5, 0.1)]),
            );
        }
    }

    /// The object upside down on the retina, smeared over the blur patch that the traced rays make.
    fn retinal_image(&self, snapshot: &Snapshot, optics: &Optics, scene: &mut Scene) {
        let landing = |source: DVec3, in_stop: DVec2| {
            optics.trace_through(source, in_stop).and_then(|path| path.points.last().copied()).map(from_optics)
        };
        let (Some(top), true) = (landing(source(snapshot, 1.0), DVec2::ZERO), snapshot.settings.object_shown) else {
            return;
        };
        let (scale, depth_mm) = (2.0 * top.y / self.object.height, -from_optics(DVec3::Z * optics.retina.vertex_mm).z);
        // Enough copies that the smear is even, and only one of a sharp image.
        let patch_mm = landing(source(snapshot, 0.0), DVec2::Y * 0.99).map_or(0.0, |rim| rim.truncate().length());
        let copies = (1.0 + patch_mm / 0.03).min(3.0 + 4.0 * self.detail) as usize;
        let turn = |copy| {
            let in_stop = DVec2::from_angle(2.4 * copy as f64) * ((copy as f64 + 0.5) / copies as f64).sqrt();
            landing(source(snapshot, 0.0), in_stop)
                .map(|centre| Quat::from_rotation_arc(Vec3::NEG_Z, centre.normalize()))
        };
        let turns: Vec<Quat> = (0..copies).filter_map(turn).collect();
        let bowl_mm = scale * scale * depth_mm / (2.0 * RETINA_RADIUS_MM.powi(2) as f32);
        let on_retina =
            Affine3A::from_translation(Vec3::Z * (0.12 - depth_mm)) * Affine3A::from_scale(vec3(scale, scale, bowl_mm));
        for (piece, image) in self.object.pieces.iter().zip(&self.images) {
            for (copy, turn) in turns.iter().enumerate() {
                let opacity = if copies == 1 { 0.9 } else { 1.0 / (copy as f32 + 1.6) };
                let placed = snapshot.room_from_eye() * Affine3A::from_quat(*turn) * on_retina;
                scene.add(
                    Draw::new(Material::Picture, image, placed)
                        .coloured(Vec4::splat(1.2).with_w(opacity))
                        .textured(piece.texture.as_ref()),
                );
            }
        }
    }
}

/// A mesh pressed into a bowl, so that scaling alone lays it on any retina.
pub fn pressed(mesh: &Mesh) -> Mesh {
    let mut mesh = mesh.clone();
    mesh.vertices.iter_mut().for_each(|vertex| vertex.position.z = vertex.position.truncate().length_squared());
    mesh
}

fn add_fan(mesh: &mut Mesh, optics: &Optics, source: DVec3, colour: Vec4, phase_mm: f32) {
    let paths: Vec<Path> = FAN.iter().filter_map(|&height| optics.trace_through(source, DVec2::Y * height)).collect();
    for path in &paths {
        let mut points: Vec<Vec3> = path.points.iter().copied().map(from_optics).collect();
        let (entry, first) = (from_optics(DVec3::NEG_Z * FADE_IN_MM).z, points[1]);
        points[0] = first + (points[0] - first) * (entry - first.z) / (points[0].z - first.z);
        mesh.add_ribbon(&[points[0], points[0].lerp(first, 0.25)], |share| (0.04, colour.with_w(colour.w * share)));
        points[0] = points[0].lerp(first, 0.25);
        mesh.add_ribbon(&points, |_| (0.04, colour));
        // Bright pulses run inwards, so that nobody takes the rays for sight leaving the eye.
        for pulse in 0..5 {
            let z = entry - phase_mm - PULSE_MM * pulse as f32;
            if let (Some(tail), Some(head)) = (at_z(&points, z + 1.1), at_z(&points, z)) {
                mesh.add_ribbon(&[tail, tail.lerp(head, 0.45), head], |share| {
                    (0.17 * (1.0 - share) * ramp(0.0, 0.5, share) * 2.0, colour)
                });
            }
        }
    }
    if let [upper, .., lower] = &paths[..] {
        let focus = upper.meeting(lower);
        if (10.0..40.0).contains(&focus.z) {
            // Rays that would meet behind the retina are carried on faintly, to show where.
            for landing in [upper, lower]
                .map(|path| path.points[path.points.len() - 1])
                .into_iter()
                .filter(|landing| landing.z < focus.z)
            {
                mesh.add_ribbon(&[landing, focus].map(from_optics), |_| (0.035, colour.with_w(0.55)));
            }
            let spot = [-1.0, -0.7, 0.0, 0.7, 1.0].map(|along| from_optics(focus) + vec3(-0.2, 0.0, 0.2 * along));
            mesh.add_ribbon(&spot, |share| (0.2 * (4.0 * share * (1.0 - share)).sqrt(), colour));
        }
    }
}

fn at_z(points: &[Vec3], z: f32) -> Option<Vec3> {
    let leg = points.windows(2).find(|leg| (leg[1].z..leg[0].z).contains(&z))?;
    Some(leg[0].lerp(leg[1], (leg[0].z - z) / (leg[0].z - leg[1].z)))
}
