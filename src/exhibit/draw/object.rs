//! The focus object, and the marks in the air that explain it.

use glam::{Affine3A, DQuat, DVec3, Vec2, Vec3, Vec4, vec2};

use super::hands;
use super::painter::{Painter, billboard};
use crate::exhibit::arrangement::Room;
use crate::exhibit::object::{room_from_object, wing_fold};
use crate::exhibit::pointer::Thing;
use crate::exhibit::prop::{COARSE_PIXELS, OBJECT_M};
use crate::exhibit::state::Exhibit;
use crate::input::Pose;
use crate::maths::smoothstep;
use crate::rig::Side;
use crate::scene::colour::rgb;
use crate::scene::material::Flat;
use crate::scene::mesh::Mesh;
use crate::scene::{FewDraws, Material};
use crate::ui::paint::tag;
use crate::ui::theme::{ACCENT, RECESS, Tone};

/// Beyond this angle from the middle of the view, an arrow points the way to the object.
const OUT_OF_VIEW_DEG: f32 = 43.0;
const GLANCE_DEG: f32 = 70.0;
/// The arrow is this far out, where it is clear of the face.
const ARROW_DEG: f32 = 26.0;
/// The radius of the ring round it, at life size.
const RING_M: f32 = 0.0165;
/// An audience cannot turn to follow it. From this far, at life size, it stays before them and only shrinks.
const SEATED_REACH_M: f32 = 0.25;
/// Lines of sight start just clear of the lashes, at life size.
const SIGHT_LINE_START_M: f32 = 0.02;

pub fn draw(painter: &mut Painter) {
    let exhibit = painter.exhibit;
    if exhibit.object_is_finger {
        hands::draw_finger(painter);
        return sight_lines(painter);
    }
    let is_lit = exhibit.is_pointed_at(Thing::Object);
    let glow = if is_lit { 0.75 } else { 0.35 };
    // Inside the eye it is small, is seen against orange and can go through the wall, and it must still be found.
    let is_inside = exhibit.arrangement.room == Room::InsideEye;
    let enlargement = if is_inside { 2.0 } else { 1.0 };
    let from_eyes = exhibit.object_in_room() - exhibit.eyes_in_room();
    let distance_m = from_eyes.length() / exhibit.placement.head_scale();
    let share = (reach_m(exhibit) / distance_m).min(1.0);
    let held_back = from_eyes * (share - 1.0);
    let object = exhibit.object_in_room() + held_back;
    // Clear of the face, it is larger for an audience.
    let growth =
        if exhibit.is_audiences_view() && !is_inside { smoothstep(0.08, SEATED_REACH_M, distance_m) } else { 0.0 };
    let enlargement = enlargement * (1.0 + growth) * share.powf(0.25);
    let radius_m = RING_M * enlargement * exhibit.placement.head_scale();
    let radius_deg = (radius_m / object.distance(exhibit.viewer.position).max(0.25)).to_degrees().max(0.9);
    if is_inside {
        let behind = object + radius_m * (object - exhibit.viewer.position).normalize_or_zero();
        painter.add_flat(billboard(behind, exhibit.viewer.position), |canvas| {
            canvas.disc(Vec2::ZERO, radius_deg, rgb(RECESS).with_w(0.85));
        });
    }
    let shown = Affine3A::from_translation(held_back) * room_from_object(exhibit);
    add(painter, shown * Affine3A::from_scale(Vec3::splat(enlargement)), glow);
    if exhibit.settings.viewing.sight_lines && !exhibit.hides_findings && exhibit.head_from_face.is_none() {
        sight_lines(painter);
    }

    let distance = exhibit.language.distance(exhibit.settings.object_m.length());
    let text_deg = painter.tag_deg();
    let material = if is_inside { Material::Overlay } else { Material::Flat(Flat::FREE) };
    let ring_opacity = if is_inside { 1.0 } else { clear_of_eyes(exhibit, radius_deg) };
    painter.add_canvas(material, billboard(object, exhibit.viewer.position), |canvas| {
        if is_lit || is_inside || radius_deg < 1.0 {
            canvas.ring(Vec2::ZERO, radius_deg, 0.16, rgb(ACCENT).with_w(ring_opacity));
        }
        tag(canvas, &distance, vec2(0.0, radius_deg + 0.85 * text_deg), text_deg, Tone::Plain.colour());
    });
    if !exhibit.is_audiences_view() {
        arrow_if_out_of_view(painter, &distance);
    }
}

/// The furthest that it is drawn, at life size.
fn reach_m(exhibit: &Exhibit) -> f32 {
    if exhibit.is_audiences_view() { SEATED_REACH_M } else { f32::INFINITY }
}

/// From 1 to 0, as a ring round the object would come to cross an eye.
fn clear_of_eyes(exhibit: &Exhibit, radius_deg: f32) -> f32 {
    let viewer = exhibit.viewer.position;
    let to_object = exhibit.object_in_room() - viewer;
    let [left_deg, right_deg] = Side::BOTH.map(|side| {
        let eye = exhibit.room_from_head().transform_point3(exhibit.settings.eye_centre_m(side));
        to_object.angle_between(eye - viewer).to_degrees()
    });
    smoothstep(2.5, 4.5, left_deg.min(right_deg) - radius_deg)
}

pub fn add(painter: &mut Painter, room_from_object: Affine3A, glow: f32) {
    let is_fine = painter.is_fine() && painter.resolves(room_from_object, OBJECT_M / COARSE_PIXELS);
    let draws = posed(painter, room_from_object, glow, is_fine);
    painter.scene.draws.extend(draws);
}

/// For the subject's own view, which is not the viewer's.
pub fn draws(painter: &Painter, room_from_object: Affine3A, glow: f32) -> FewDraws {
    posed(painter, room_from_object, glow, painter.is_fine())
}

/// The butterfly is drawn in two halves, which fold about its body.
fn posed(painter: &Painter, room_from_object: Affine3A, glow: f32, is_fine: bool) -> FewDraws {
    let Some(wings) = &painter.assets.wings else {
        return painter.assets.object.draws(room_from_object, glow).collect();
    };
    let fold = wing_fold(painter.exhibit);
    let folded = wings[usize::from(is_fine)].iter().zip([-fold, fold]);
    let hinge = Affine3A::from_translation(Vec3::Z * painter.assets.hinge_m);
    let pose = |turn| room_from_object * hinge * Affine3A::from_rotation_y(turn) * hinge.inverse();
    folded.flat_map(|(wing, turn)| wing.draws(pose(turn), glow)).collect()
}

fn sight_lines(painter: &mut Painter) {
    let exhibit = painter.exhibit;
    painter.add_lines(Affine3A::IDENTITY, |mesh| {
        for side in Side::BOTH {
            let centre = exhibit.settings.eye_centre_m(side);
            let gaze = (DQuat::from_array(exhibit.state.eyes[side].rotation) * DVec3::Z).as_vec3();
            let length_m = centre
                .distance(exhibit.settings.object_m.as_vec3())
                .clamp(SIGHT_LINE_START_M, reach_m(exhibit).min(10.0));
            let along = |distance_m: f32| exhibit.room_from_head().transform_point3(centre + gaze * distance_m);
            add_dashes(mesh, along(SIGHT_LINE_START_M), along(length_m), Tone::Vergence.colour().with_w(0.5));
        }
    });
}

fn arrow_if_out_of_view(painter: &mut Painter, distance: &str) {
    let exhibit = painter.exhibit;
    let to_face = exhibit.eyes_in_room() - exhibit.viewer.position;
    let edge_deg = exhibit.placement.walls_deg.unwrap_or(OUT_OF_VIEW_DEG).min(OUT_OF_VIEW_DEG);
    // Walls end wherever the visitor looks, and a glance at another part of the exhibit does not lose the object. The
    // view is then taken to be towards the face.
    let is_glance = exhibit.viewer.forward().angle_between(to_face).to_degrees() < GLANCE_DEG;
    let faces_exhibit = exhibit.placement.is_on_walls() || is_glance;
    let viewer = if faces_exhibit { Pose::looking(exhibit.viewer.position, to_face) } else { exhibit.viewer };
    let seen = viewer.affine().inverse().transform_point3(exhibit.object_in_room());
    if seen.angle_between(Vec3::NEG_Z).to_degrees() <= edge_deg {
        return;
    }
    let depth_m = (0.6 * viewer.position.distance(exhibit.eyes_in_room())).max(1.0);
    let way = seen.truncate().normalize_or(Vec2::X);
    let tangent = (ARROW_DEG * edge_deg / OUT_OF_VIEW_DEG).to_radians().tan();
    let place = viewer.affine().transform_point3((way * tangent).extend(-1.0) * depth_m);
    let text_deg = painter.tag_deg();
    painter.add_canvas(Material::Overlay, billboard(place, viewer.position), |canvas| {
        let way = way * vec2(1.0, -1.0);
        canvas.polygon([way * 1.6, way.perp(), -way.perp()], rgb(ACCENT));
        tag(canvas, distance, -way * vec2(2.2, 1.3) * text_deg, text_deg, rgb(ACCENT));
    });
}

pub fn add_dashes(mesh: &mut Mesh, from: Vec3, to: Vec3, colour: Vec4) {
    let length = from.distance(to);
    let mut along = 0.0;
    while along < length.min(30.0) {
        // Dashes lengthen with distance, so that a long line needs few.
        let dash = 0.018 + 0.012 * along;
        let ends = [along, (along + dash).min(length)].map(|at| from + (to - from) * at / length);
        mesh.add_ribbon(&ends, |_| (0.0009, colour));
        along += 2.0 * dash;
    }
}
