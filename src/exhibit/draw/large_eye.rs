//! The large right eye, in the form that the station asks for.

use glam::{Affine3A, DQuat, Vec3, Vec4};

use super::globe::eyeball;
use super::labels::Labels;
use super::looks::Looks;
use super::painter::Painter;
use super::rays::Source;
use super::{cutaway, muscles};
use crate::anatomy::eye::muscles::Course;
use crate::anatomy::eye::part::Part;
use crate::anatomy::eye::socket;
use crate::exhibit::arrangement::LargeEye;
use crate::rig::Side;
use crate::scene::Draw;
use crate::scene::material::Solid;

/// Returns the names of its parts.
pub fn draw(painter: &mut Painter, source: Source) -> Labels {
    if painter.exhibit.arrangement.large_eye == LargeEye::InMuscles {
        in_muscles(painter)
    } else {
        cutaway::draw(painter, source)
    }
}

/// The whole right globe, as it turns in its socket.
pub fn globe(painter: &mut Painter, room_from_socket: Affine3A) {
    let turn = Affine3A::from_quat(DQuat::from_array(painter.exhibit.state.eyes.right.rotation).as_quat());
    let globe = eyeball(painter.assets, &Looks::of_subject(painter), Side::Right, room_from_socket * turn, None);
    painter.scene.add(globe);
}

pub fn draw_emblem(painter: &mut Painter, room_from_emblem: Affine3A) {
    globe(painter, room_from_emblem * Affine3A::from_scale(Vec3::splat(0.033)));
}

fn in_muscles(painter: &mut Painter) -> Labels {
    let exhibit = painter.exhibit;
    let room_from_socket = exhibit.room_from_eye();
    globe(painter, room_from_socket);

    // The cut follows the visitor's place and not their head, so that they can look round it.
    let viewer = exhibit.placement.room_from_eye_stand().transform_point3(Vec3::Z * 2.6);
    let viewer = room_from_socket.inverse().transform_point3(viewer);
    let kept = &mut painter.assets.kept;
    let pieces = [
        (kept.get(bytemuck::bytes_of(&viewer), |mesh| *mesh = socket::bone(viewer)), Vec4::ONE),
        (kept.get((), |mesh| *mesh = socket::tendinous_ring()), Vec4::ONE),
        (
            painter.scene.dynamic(|mesh| Course::optic_nerve(&exhibit.state.eyes.right).add_tube(mesh)),
            Part::OpticNerve.colour(),
        ),
    ];
    for (geometry, colour) in pieces {
        painter.scene.add(Draw::new(Solid::dielectric(0.7, 0.5), geometry, room_from_socket).coloured(colour));
    }
    muscles::draw(painter, Side::Right, room_from_socket).labels(painter, room_from_socket)
}
