use glam::{Affine3A, Vec3, Vec3Swizzles, vec3};

use crate::anatomy::body::{Physique, Posture};
use crate::anatomy::face::UnitWeights;
use crate::exhibit::Exhibit;
use crate::exhibit::draw::faces::Quality;
use crate::exhibit::draw::head;
use crate::exhibit::draw::looks::Looks;
use crate::exhibit::draw::{Painter, gallery};
use crate::exhibit::figure::animation::{Animation, Intent};
use crate::exhibit::figure::draw::{Features, Figure};
use crate::exhibit::screen::Shot;
use crate::formats::avatar::Avatar;
use crate::speech::Mouth;

/// Where the whole figure stands, on its own floor.
const FIGURE_M: Vec3 = vec3(-1.15, 0.0, -2.0);
/// That floor is a low dais this far under the visitor's eyes, so that a screen shows the shoes too.
const DAIS_M: f32 = 1.15;
/// It chooses how the figure stands.
const SEED: u64 = 3;

/// For a shot of the face: the whole figure, with its head where the exhibit's is.
pub fn close_up(avatar: &Avatar, painter: &mut Painter) {
    let exhibit = painter.exhibit;
    let posture = Posture { head_turn: Vec3::ZERO, chest_turn: Vec3::ZERO, ..standing(avatar, Vec3::ZERO, 0.0) };
    let room_from_floor = exhibit.room_from_head() * posture.floor_from_head().inverse();
    let figure =
        Figure { avatar, posture: &posture, features: &features(avatar, exhibit), room_from_floor, light: Vec3::ONE };
    figure.draw_near(&exhibit.state, Looks::of_subject(painter).quality, 0.0, painter);
}

/// On the exhibit's own plinth.
fn bust(avatar: &Avatar, painter: &mut Painter) {
    let mut looks = Looks { mouth: UnitWeights::default(), ..Looks::of_subject(painter).of_avatar(avatar) };
    looks.mouth.add_mood(avatar.mood, 1.0, looks.id);
    head::on_plinth(painter, looks);
}

/// The bust, and the whole figure beside it. A screen that has the face in a shot of its own shows the figure from three
/// sides instead.
pub fn preview(avatar: &Avatar, painter: &mut Painter) {
    let mut frames = painter.exhibit.screen.iter().flat_map(|screen| &screen.frames);
    if frames.any(|frame| frame.shot == Shot::Face) {
        for (aside_m, heading) in [(-1.7, -0.9), (-0.5, 0.1), (0.7, 2.6)] {
            figure(avatar, vec3(aside_m, 0.0, -1.75), heading, painter);
        }
    } else {
        bust(avatar, painter);
        figure(avatar, FIGURE_M, 0.45, painter);
    }
}

fn standing(avatar: &Avatar, place_m: Vec3, heading: f32) -> Posture {
    Animation::new(Physique::of(avatar), &Intent::standing(place_m.xz(), heading, avatar.mood), SEED).posture
}

fn features(avatar: &Avatar, exhibit: &Exhibit) -> Features {
    Features::new(&exhibit.state, Mouth { feeling: Some((avatar.mood, 1.0)), ..Mouth::default() })
}

fn figure(avatar: &Avatar, place_m: Vec3, heading: f32, painter: &mut Painter) {
    let exhibit = painter.exhibit;
    let (posture, features) = (&standing(avatar, place_m, heading), &features(avatar, exhibit));
    let room_from_floor = exhibit.placement.room_from_visitor() * Affine3A::from_translation(Vec3::NEG_Y * DAIS_M);
    let figure = Figure { avatar, posture, features, room_from_floor, light: Vec3::ONE };
    figure.draw_near(&exhibit.state, Quality::Coarse, 0.0, painter);
    gallery::draw_post(painter, room_from_floor.transform_point3(place_m), 0.36);
}
