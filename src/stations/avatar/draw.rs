use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles, vec3};

use crate::anatomy::face::UnitWeights;
use crate::exhibit::draw::head::{self, Looks};
use crate::exhibit::draw::{Painter, gallery};
use crate::exhibit::figure::body;
use crate::exhibit::figure::draw::{Bodies, Distance, face_on_body, is_head};
use crate::exhibit::figure::posture::{MoodPose, Posture, mirrored};
use crate::formats::avatar::Avatar;

/// Where the whole figure stands, on its own floor.
const FIGURE_M: Vec3 = vec3(-1.3, 0.0, -1.75);
/// That floor is a low dais this far under the visitor's eyes, so that a screen shows the shoes too.
const DAIS_M: f32 = 1.08;

/// On the exhibit's own plinth.
pub fn bust(avatar: &Avatar, painter: &mut Painter) {
    let mut looks = Looks { mouth: UnitWeights::default(), ..Looks::of_subject(painter).of_avatar(avatar) };
    looks.mouth.add_mood(avatar.mood, 1.0, looks.id);
    head::on_plinth(painter, &looks);
}

/// The bust, and the whole figure beside it.
pub fn preview(avatar: &Avatar, painter: &mut Painter) {
    bust(avatar, painter);
    let exhibit = painter.exhibit;
    let MoodPose { mouth, lean_forwards, left_wrist_m } = MoodPose::of(avatar.mood);
    let posture = Posture {
        position: FIGURE_M.xz(),
        heading: 0.45,
        lean: Vec2::X * lean_forwards,
        wrists_m: [left_wrist_m, mirrored(left_wrist_m)],
        mouth,
        ..Posture::default()
    };
    let room_from_dais = exhibit.placement.room_from_visitor() * Affine3A::from_translation(Vec3::NEG_Y * DAIS_M);
    let mut bodies = Bodies::default();
    body::assemble(avatar, &posture, false, |piece| {
        if !is_head(&piece) {
            bodies.add(piece, Distance::Near);
        }
    });
    bodies.draw(room_from_dais, painter.scene);
    face_on_body(painter, avatar, &posture, &exhibit.state, room_from_dais);
    gallery::draw_post(painter, room_from_dais.transform_point3(FIGURE_M), 0.36);
}
