//! The visitor's controllers and hands, and the ghost hand that shows the grab.

use glam::{Affine3A, Quat, Vec3, Vec4, vec4};

use super::Stage;
use super::guides::add_dashes;
use super::pen::{ACCENT, ink};
use super::props::room_from_object;
use crate::exhibit::panels::Tone;
use crate::exhibit::{Pointer, Snapshot, Target, Thing};
use crate::input::{Device, Pose};
use crate::lids::ramp;
use crate::mesh::rgb;
use crate::render::{Draw, Material, Scene};

const GHOST_LOOP_S: f32 = 6.5;
/// Nearer than this, a hand and what it holds need no tether.
const TETHER_M: f32 = 0.12;

impl Stage {
    pub(super) fn hand(&self, pointer: &Pointer, scene: &mut Scene) {
        let hand = &pointer.hand;
        if hand.device == Device::Mouse {
            return;
        }
        let bead = |at: Vec3, radius: f32| Affine3A::from_translation(at) * Affine3A::from_scale(Vec3::splat(radius));
        let ball = |placed, colour: Vec4| {
            Draw::new(Material::Solid, &self.ball, placed)
                .coloured(colour)
                .with(&[vec4(0.6, 0.0, 0.5, 0.3)])
                .one_sided()
        };
        match (hand.device, hand.joints) {
            (Device::Controller, _) => {
                let held = Pose { position: hand.grip.position, orientation: hand.aim.orientation };
                self.controller.draws(held.affine(), 0.25).for_each(|draw| scene.add(draw));
            }
            (Device::Wand, _) => {}
            (_, Some(joints)) => joints
                .into_iter()
                .for_each(|(at, radius)| scene.add(ball(bead(at, radius.clamp(0.004, 0.014)), ink(Tone::Quiet)))),
            _ => scene.add(ball(bead(hand.grip.position, 0.012), ink(Tone::Quiet))),
        }

        let (start, colour) = (
            hand.aim.position + hand.aim.forward() * 0.06,
            if pointer.target.is_some() { rgb(ACCENT) } else { ink(Tone::Quiet) },
        );
        if pointer.end.distance(hand.grip.position) > TETHER_M {
            let line = scene.pass(|mesh| match pointer.holding {
                true => add_dashes(mesh, start, pointer.end, colour),
                false => mesh.add_ribbon(&[start, pointer.end], |share| {
                    (0.0011, colour.with_w(if pointer.target.is_some() { 0.7 } else { 0.5 * (1.0 - share) }))
                }),
            });
            scene.add(Draw::new(Material::Ribbon, line, Affine3A::IDENTITY));
        }
        if matches!(pointer.target, Some(Target::Panel(..) | Target::Thing(Thing::LargeEye) | Target::Person(_))) {
            scene.add(ball(bead(pointer.end, 0.007), Vec4::ONE));
        }
    }

    /// It comes up, pinches, carries a ghost of the object towards the face and back, and fades.
    pub(super) fn ghost_hand(&self, snapshot: &Snapshot, shown_s: f32, scene: &mut Scene) {
        let time_s = shown_s % GHOST_LOOP_S;
        let (opacity, pinch) =
            (ramp(0.2, 0.9, time_s) * ramp(6.0, 5.3, time_s), ramp(1.5, 1.9, time_s) * ramp(5.3, 5.0, time_s));
        let (object, eyes) = (snapshot.object_in_room(), snapshot.eyes_in_room());
        let carried = (eyes - object).clamp_length_max(1.0) * 0.4 * ramp(2.0, 3.3, time_s) * ramp(4.9, 3.7, time_s);
        let turn = Quat::from_rotation_y(snapshot.placement.yaw + 0.75)
            * Quat::from_rotation_x(0.45)
            * Quat::from_rotation_z(-0.9);
        let at = object + carried + turn * Vec3::Z * (0.012 + 0.14 * ramp(1.5, 0.2, time_s));

        let [open, closed] = &self.ghost;
        let geometry = scene.pass(|mesh| {
            let first = mesh.vertices.len();
            mesh.append(open);
            for (vertex, pinched) in mesh.vertices[first..].iter_mut().zip(&closed.vertices) {
                (vertex.position, vertex.normal) =
                    (vertex.position.lerp(pinched.position, pinch), vertex.normal.lerp(pinched.normal, pinch));
            }
        });
        let ghostly = Draw::new(Material::Glass, geometry, Affine3A::from_rotation_translation(turn, at))
            .coloured(rgb(0xbfe6ff).with_w(0.14 * opacity));
        scene.add(ghostly.with(&[Vec4::X * 0.75 * opacity]).one_sided());
        for piece in &self.object.pieces {
            let copy = Draw::new(
                Material::Picture,
                &piece.mesh,
                Affine3A::from_translation(carried) * room_from_object(snapshot),
            );
            scene.add(
                copy.coloured(Vec4::ONE.with_w(0.45 * ramp(0.01, 0.08, carried.length())))
                    .textured(piece.texture.as_ref()),
            );
        }
    }
}
