//! The large right eye, in the form that the station asks for.

use glam::{Affine3A, DQuat, Vec3};

use super::head::{self, Looks};
use super::labels::Label;
use super::painter::Painter;
use super::rays::Source;
use super::{cutaway, muscles};
use crate::anatomy::eye::part::Part;
use crate::exhibit::arrangement::LargeEye;
use crate::maths::smoothstep;
use crate::rig::Side;
use crate::scene::Draw;
use crate::scene::material::Solid;

/// Returns the names of its parts.
pub fn draw(painter: &mut Painter, source: Source) -> Vec<Label> {
    if painter.exhibit.arrangement.large_eye == LargeEye::InMuscles {
        in_muscles(painter)
    } else {
        cutaway::draw(painter, source)
    }
}

fn in_muscles(painter: &mut Painter) -> Vec<Label> {
    let exhibit = painter.exhibit;
    let room_from_socket = exhibit.room_from_eye();
    let socket_from_globe = Affine3A::from_quat(DQuat::from_array(exhibit.state.eyes.right.rotation).as_quat());
    let globe = head::globe(
        painter.assets,
        &Looks::of_subject(painter),
        Side::Right,
        room_from_socket * socket_from_globe,
        None,
    );
    painter.scene.add(globe);

    // The nerve's root turns with the globe, and its far end stays at the orbit's apex.
    let mut nerve = exhibit.interior().nerve(22.0);
    for vertex in &mut nerve.vertices {
        let at_apex = vertex.position + Vec3::X * 8.5 * smoothstep(-10.0, -36.0, vertex.position.z);
        let on_globe = socket_from_globe.transform_point3(vertex.position);
        vertex.position = on_globe.lerp(at_apex, smoothstep(-11.0, -28.0, vertex.position.z));
    }
    let nerve = painter.scene.dynamic_copy(&nerve);
    painter
        .scene
        .add(Draw::new(Solid::dielectric(0.5, 0.5), nerve, room_from_socket).coloured(Part::OpticNerve.colour()));
    muscles::draw(painter, Side::Right, room_from_socket)
}
