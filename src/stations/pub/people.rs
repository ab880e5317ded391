//! Draws the pub's people, and the selected one again beside the readings.

use glam::{Affine3A, FloatExt, Mat4, Quat, Vec2, Vec3, vec2, vec3};

use super::crowd::{BARMAN, CrowdView, Figure};
use super::room;
use crate::exhibit::draw::Painter;
use crate::exhibit::draw::faces::{CastFile, Quality};
use crate::exhibit::figure::body;
use crate::exhibit::figure::draw::{Bodies, COLLAR, Distance, face_on_body, is_head, portrait};
use crate::scene::Rect;
use crate::scene::colour::rgb;
use crate::ui::theme::ACCENT;

/// How many people have a living face and their finer body, with the least detail and with the most.
const NEAR_PEOPLE: [f32; 2] = [2.0, 6.0];
/// From the visitor's eyes: where the selected person's head is shown again, and how large.
const PORTRAIT_M: Vec3 = vec3(1.1, 0.5, -1.4);
const PORTRAIT_SCALE: f32 = 2.5;

pub fn draw_crowd(view: &CrowdView, painter: &mut Painter) {
    let room_from_floor = painter.exhibit.placement.room_from_floor();
    let near_people = NEAR_PEOPLE[0].lerp(NEAR_PEOPLE[1], painter.detail) as usize;
    let mut everyone = Bodies::default();
    let mut selected = Bodies::default();
    for (rank, Figure { id, avatar, posture, eyes, .. }) in view.figures.iter().enumerate() {
        let eyes = eyes.as_ref().filter(|_| rank < near_people);
        // Anyone may come near at any moment.
        painter.faces.want(CastFile { person: avatar.person(), quality: Quality::Coarse });
        let is_barman = *id == BARMAN;
        body::assemble(avatar, posture, is_barman, |piece| {
            if rank == 0 {
                selected.add(piece, Distance::Near);
            }
            if eyes.is_none() {
                everyone.add(piece, Distance::Far);
            } else if !is_head(&piece) {
                everyone.add(piece, Distance::Near);
            }
        });
        if let Some(state) = eyes {
            face_on_body(painter, avatar, posture, state, room_from_floor);
        }
        if let Some(can) = posture.can {
            painter.scene.add(room::can(room_from_floor * posture.floor_from_torso() * body::torso_from_can(can)));
        }
    }
    everyone.draw(room_from_floor, painter.scene);
    selected.draw_outline(rgb(ACCENT), room_from_floor, painter.scene);
}

/// At life size the eyes are too small to watch, so the selected person's head is shown again.
pub fn draw_selected(Figure { avatar, posture, .. }: &Figure, painter: &mut Painter) {
    let exhibit = painter.exhibit;
    let room_from_visitor = exhibit.placement.room_from_visitor();
    let large_eye_m = room_from_visitor.inverse().transform_point3(exhibit.room_from_eye().translation.into());
    backing(painter, large_eye_m + vec3(-0.14, 0.0, -0.3), 0.6, vec2(118.0, 68.0));
    backing(painter, PORTRAIT_M + vec3(0.22, 0.0, -0.42), -0.52, vec2(88.0, 88.0));

    let room_from_head = room_from_visitor
        * Affine3A::from_scale_rotation_translation(
            Vec3::splat(PORTRAIT_SCALE),
            Quat::from_rotation_y(-0.5),
            PORTRAIT_M,
        )
        * Affine3A::from_rotation_x(-0.5 * posture.head.y)
        * Affine3A::from_rotation_y(0.3 * posture.head.x);
    portrait(painter, avatar, posture.mouth, room_from_head);
    let Some(can) = posture.can else { return };
    let head_from_can = posture.torso_from_head().inverse() * body::torso_from_can(can);
    if head_from_can.translation.length() < 0.2 {
        // A can at the lips ends where the neck does, above the readings.
        let collar = Mat4::from(head_from_can).transpose() * COLLAR;
        painter.scene.add(room::can(room_from_head * head_from_can).clipped(collar));
    }
}

/// A plain board behind an enlargement, which would be lost against the room.
fn backing(painter: &mut Painter, middle_m: Vec3, yaw: f32, size_cm: Vec2) {
    let surface =
        Affine3A::from_scale_rotation_translation(vec3(0.01, -0.01, -0.01), Quat::from_rotation_y(yaw), middle_m);
    painter.add_board(painter.exhibit.placement.room_from_visitor() * surface, Rect::around(Vec2::ZERO, size_cm / 2.0));
}
