//! Draws the pub's people, each in as much detail as their size on screen and the frame's budget allow.

use glam::{Affine3A, FloatExt};

use super::crowd::{Activity, Guest};
use super::room::Room;
use super::{PubView, light, props};
use crate::anatomy::body::meshes::Detail;
use crate::exhibit::draw::Painter;
use crate::exhibit::draw::faces::{CastFile, Quality};
use crate::exhibit::figure::draw::Figure;
use crate::exhibit::figure::held;

/// How many people have a living face and their finest body, with the least detail and with the most.
const NEAR_PEOPLE: [f32; 2] = [2.0, 6.0];
/// The same in the large room, whose crowd takes up triangles, and there with a large eye too.
const NEAR_IN_CROWD: [f32; 2] = [2.0, 5.0];
const NEAR_IN_CROWD_WITH_EYE: [f32; 2] = [2.0, 3.0];
/// A site's own face has no coarse form, so fewer have theirs.
const NEAR_OWN_PEOPLE: usize = 2;
/// Someone whose eyes the visitor has is drawn with no head, until they are this far off.
const IN_HEAD_M: f32 = 0.5;
/// How many more have the middle level.
const MIDDLE_PEOPLE: [f32; 2] = [6.0, 10.0];
/// Skin that lags by this much is half a pixel out in a headset with 25 to the degree, at the very worst.
const UNSEEN_RAD: f32 = 0.000_35;
/// Where a pixel is larger than this, painted eyes look like living ones.
const LIVING_FACE_M: f32 = 0.016;
/// The same for the far body and the middle one.
const MIDDLE_BODY_M: f32 = 0.03;

pub fn draw(view: &PubView, room_from_pub: Affine3A, painter: &mut Painter) {
    let crowd = &view.crowd;
    let near = match (crowd.large, painter.exhibit.screen.is_some() || painter.exhibit.shows_details) {
        (false, _) => NEAR_PEOPLE,
        (true, false) => NEAR_IN_CROWD,
        (true, true) => NEAR_IN_CROWD_WITH_EYE,
    };
    let [near_people, middle_people] =
        [near, MIDDLE_PEOPLE].map(|[least, most]| least.lerp(most, painter.detail) as usize);
    let lamps = &Room::of(crowd).lamps;
    for (rank, guest) in crowd.guests.iter().enumerate().rev() {
        let Guest { avatar, posture, features, eyes, .. } = guest;
        // Anyone may come near at any moment.
        painter.faces.want(CastFile { person: avatar.face, quality: Quality::Coarse });
        let light = light::on_person(lamps, posture.position);
        let figure = Figure { avatar, posture, features, room_from_floor: room_from_pub, light };
        let room_from_head = room_from_pub * posture.floor_from_head();
        let distance_m = painter.viewer.distance(room_from_head.translation.into());
        let is_seen_through = rank == 0 && view.vantage.is_some() && distance_m < IN_HEAD_M;
        let is_near = rank < near_people && painter.resolves(room_from_head, LIVING_FACE_M);
        let is_far = rank >= near_people + middle_people || !painter.resolves(room_from_head, MIDDLE_BODY_M);
        match eyes {
            // A screen closes in on the menu, and a sharp thumb would belie its blur.
            _ if is_seen_through && guest.activity == Activity::Read && painter.exhibit.screen.is_some() => {}
            _ if is_seen_through => figure.draw_body(painter),
            Some(state) if is_near && (avatar.own.is_none() || rank < NEAR_OWN_PEOPLE) => {
                figure.draw_near(state, Quality::Coarse, UNSEEN_RAD * distance_m, painter)
            }
            _ => figure.draw_from_afar(if is_far { Detail::Far } else { Detail::Middle }, painter),
        }
        if let Some(beer_m) = guest.beer_m {
            props::draw_glass(room_from_pub * held::floor_from_glass(posture), beer_m, is_near, painter.scene);
        }
        if guest.activity == Activity::Read {
            let blur_m = if is_seen_through { blur_m(guest) } else { 0.0 };
            props::draw_menu(room_from_pub * held::floor_from_menu(posture), (!is_far).then_some(blur_m), painter);
        }
    }
}

/// A blur circle's angle is the pupil's width times the defocus.
fn blur_m(guest: &Guest) -> f32 {
    let Some(state) = &guest.eyes else { return 0.0 };
    let eye = &state.eyes.right;
    (eye.pupil_mm / 1000.0 * eye.defocus_d.abs() * state.target_distance_m) as f32
}
