//! The visitor's controllers and hands, the ghost hand that shows the grab, and the subject's raised finger.

use std::sync::{Arc, LazyLock};

use glam::{Affine3A, Quat, Vec3, Vec4};

use super::looks::Looks;
use super::object::add_dashes;
use super::painter::Painter;
use crate::exhibit::object::room_from_object;
use crate::exhibit::pointer::{Pointer, Target, Thing};
use crate::exhibit::prop::{Prop, built_in_model};
use crate::exhibit::state::Exhibit;
use crate::exhibit::tools::finger::pointing_hand;
use crate::formats::fetched::late_asset;
use crate::formats::gltf;
use crate::input::{Device, Pose};
use crate::maths::smoothstep;
use crate::scene::colour::rgb;
use crate::scene::material::{Model, ModelMaterial, Solid};
use crate::scene::mesh::Mesh;
use crate::scene::{Draw, Geometry, Material, Scene};
use crate::ui::theme::{ACCENT, Tone};

const GHOST_COLOUR: u32 = 0xbfe6ff;
/// The back of the hand is towards the subject's right, and a little forwards.
const FINGER_TURN_DEG: f32 = 125.0;
/// As the model is painted.
const POINTING_SKIN: u32 = 0xc6967a;
const GHOST_LOOP_S: f32 = 6.5;
/// Nearer than this, a hand and what it holds need no tether.
const TETHER_M: f32 = 0.12;

static CONTROLLER: LazyLock<Prop> = LazyLock::new(|| Prop::new(built_in_model!("props/controller")));
static POINTING: LazyLock<Prop> = LazyLock::new(|| Prop::new(pointing_hand()));
/// Open, and pinching.
static GHOST: LazyLock<[Arc<Mesh>; 2]> = LazyLock::new(|| {
    [gltf::built_in(late_asset!("props/hand-open.glb")), gltf::built_in(late_asset!("props/hand-closed.glb"))]
        .map(|mut parts| parts.remove(0).mesh.into())
});

pub fn preload(scene: &mut Scene) {
    scene.preloaded_meshes.extend(GHOST.clone());
    POINTING.preload(scene);
    CONTROLLER.preload(scene);
}

pub fn draw(painter: &mut Painter, pointer: &Pointer) {
    let hand = &pointer.hand;
    match (hand.device, hand.joints) {
        (Device::Mouse, _) => return,
        (Device::Wand, _) => {}
        (Device::Controller, _) => {
            let held = Pose { position: hand.grip.position, orientation: hand.aim.orientation };
            painter.scene.draws.extend(CONTROLLER.draws(held.affine(), 0.25));
        }
        (Device::BareHand, Some(joints)) => {
            for (position, radius_m) in joints {
                bead(painter, position, radius_m.clamp(0.004, 0.014), Tone::Quiet.colour());
            }
        }
        (Device::BareHand, None) => bead(painter, hand.grip.position, 0.012, Tone::Quiet.colour()),
    }
    if pointer.end.distance(hand.grip.position) > TETHER_M {
        ray(painter, pointer);
    }
    if matches!(pointer.target, Some(Target::Panel { .. } | Target::Thing(Thing::LargeEye) | Target::Item(_))) {
        bead(painter, pointer.end, 0.007, Vec4::ONE);
    }
}

fn bead(painter: &mut Painter, position: Vec3, radius_m: f32, colour: Vec4) {
    let room_from_ball = Affine3A::from_translation(position) * Affine3A::from_scale(Vec3::splat(radius_m));
    let finish = Solid::dielectric(0.6, 0.5).glowing(0.3);
    painter.scene.add(Draw::new(finish, &painter.assets.ball, room_from_ball).coloured(colour).one_sided());
}

fn ray(painter: &mut Painter, pointer: &Pointer) {
    let start = pointer.hand.aim.position + pointer.hand.aim.forward() * 0.06;
    painter.add_lines(Affine3A::IDENTITY, |mesh| {
        if pointer.holding {
            add_dashes(mesh, start, pointer.end, rgb(ACCENT));
        } else if pointer.target.is_some() {
            mesh.add_ribbon(&[start, pointer.end], |_| (0.0011, rgb(ACCENT).with_w(0.7)));
        } else {
            mesh.add_ribbon(&[start, pointer.end], |share| (0.0011, Tone::Quiet.colour().with_w(0.5 * (1.0 - share))));
        }
    });
}

/// The subject's own right hand, with the tip of its raised forefinger in the object's place.
pub fn draw_finger(painter: &mut Painter) {
    let turn = Affine3A::from_rotation_y(FINGER_TURN_DEG.to_radians()) * Affine3A::from_rotation_x(-0.12);
    let looks = Looks::of_subject(painter);
    let face = painter.faces.get(looks.id, looks.quality);
    let tint = (face.mean_skin * looks.skin_tint(face) / rgb(POINTING_SKIN)).with_w(1.0);
    let draws = POINTING.draws(room_from_object(painter.exhibit) * turn, 0.0);
    painter.scene.draws.extend(draws.map(|draw| draw.coloured(tint)));
}

/// A pinch, lowered as far as it takes for the visitor to see the face's eyes over the raised fingers.
fn under_eyes(pinch: Vec3, exhibit: &Exhibit) -> Vec3 {
    const FINGERS_M: f32 = 0.11;
    let viewer = exhibit.viewer.position;
    let cheeks = exhibit.eyes_in_room() - Vec3::Y * 0.07;
    let share = (pinch - viewer).with_y(0.0).length() / (cheeks - viewer).with_y(0.0).length();
    pinch.with_y(pinch.y.min(viewer.lerp(cheeks, share.min(1.0)).y - FINGERS_M))
}

fn ghost_hand(pinch: f32, scene: &mut Scene) -> Geometry {
    let [open, closed] = &*GHOST;
    match pinch {
        0.0 => open.into(),
        1.0 => closed.into(),
        _ => scene.dynamic(|mesh| {
            let first = mesh.vertices.len();
            mesh.append(open);
            for (vertex, to) in mesh.vertices[first..].iter_mut().zip(&closed.vertices) {
                vertex.position = vertex.position.lerp(to.position, pinch);
                vertex.normal = vertex.normal.lerp(to.normal, pinch);
            }
        }),
    }
}

/// A ghost hand comes up, pinches, carries a ghost of the object towards the face and back, and fades.
pub fn draw_grab_hint(painter: &mut Painter, shown_s: f32) {
    let exhibit = painter.exhibit;
    let time_s = shown_s % GHOST_LOOP_S;
    let opacity = smoothstep(0.2, 0.9, time_s) * smoothstep(6.0, 5.3, time_s);
    let pinch = smoothstep(1.5, 1.9, time_s) * smoothstep(5.3, 5.0, time_s);
    let object = exhibit.object_in_room();
    let to_face = (exhibit.eyes_in_room() - object).clamp_length_max(1.0);
    let carried = to_face * 0.4 * smoothstep(2.0, 3.3, time_s) * smoothstep(4.9, 3.7, time_s);
    let pinched = under_eyes(object + carried, exhibit);
    let turn =
        Quat::from_rotation_y(exhibit.placement.yaw + 1.05) * Quat::from_rotation_x(0.4) * Quat::from_rotation_z(-0.1);
    let position = pinched + turn * Vec3::Z * (0.05 + 0.14 * smoothstep(1.5, 0.2, time_s));

    let hand = ghost_hand(pinch, painter.scene);
    let values =
        Model { finish: Solid::dielectric(0.6, 0.8).glowing(0.12), bump: 0.0, cutoff: 0.0, is_translucent: 1.0 };
    let material = Material::BlendedModel(ModelMaterial { values, albedo: None, surface: None });
    let ghost = Draw::new(material, hand, Affine3A::from_rotation_translation(turn, position));
    painter.scene.add(ghost.coloured(rgb(GHOST_COLOUR).with_w(0.72 * opacity)).one_sided());

    if carried == Vec3::ZERO {
        return;
    }
    let room_from_copy = Affine3A::from_translation(pinched - object) * room_from_object(exhibit);
    for piece in &painter.assets.object.pieces {
        let copy = Draw::new(Material::Picture { albedo: None }, &piece.mesh, room_from_copy);
        painter.scene.add(copy.coloured(rgb(GHOST_COLOUR).with_w(0.3 * smoothstep(0.01, 0.08, carried.length()))));
    }
}
