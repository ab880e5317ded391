//! In a room, what shows that the large eye is the face's right one, and that its light comes from the object.

use glam::{Affine3A, DQuat, DVec3, Vec2, Vec3, vec3};

use super::painter::{Painter, billboard};
use super::rays::{SOURCES, add_pulse};
use crate::exhibit::object::room_from_object;
use crate::exhibit::state::Exhibit;
use crate::lids::{CORNEA_APEX_MM, SCLERA_RADIUS_MM};
use crate::maths::smoothstep;
use crate::rig::Side;
use crate::scene::colour::rgb;
use crate::ui::paint::laid_out_tag;
use crate::ui::theme::Tone;

/// At life size: the ring round the face's eye, which clears its lids, and how far before its centre that stands.
const RING_M: f32 = 0.021;
const RING_AHEAD_M: f32 = 0.011;
/// The share of the way from the visitor at which it is drawn.
const LIFT: f32 = 0.9;
/// In the large eye's frame, under the rays where they fade in.
const CAPTION_MM: Vec3 = vec3(0.0, -4.4, 19.0);
/// In the room.
const PULSE_SPACING_M: f32 = 0.22;
const PULSE_M_S: f64 = 0.22;
/// Light from far off is drawn for this much of its way.
const LONGEST_RAY_M: f32 = 1.2;

pub fn draw(painter: &mut Painter) {
    let exhibit = painter.exhibit;
    callout(painter);
    if exhibit.settings.viewing.rays && exhibit.shows_butterfly() && !exhibit.settings.asked.covered.right {
        light(painter);
        caption(painter);
    }
}

fn right_eye(exhibit: &Exhibit, ahead_m: Vec3) -> Vec3 {
    exhibit.room_from_head().transform_point3(exhibit.settings.eye_centre_m(Side::Right) + ahead_m)
}

/// As a diagram marks an enlarged detail: a ring round the face's eye, and lines that spread from it to the large one.
fn callout(painter: &mut Painter) {
    let exhibit = painter.exhibit;
    let viewer = painter.viewer;
    let small = right_eye(exhibit, Vec3::Z * RING_AHEAD_M);
    let large = Vec3::from(exhibit.room_from_eye().translation);
    let large_m = exhibit.room_from_eye().transform_vector3(Vec3::X * SCLERA_RADIUS_MM).length();
    // It is drawn before the hair, and at the same angles.
    let lifted = |point: Vec3| viewer + (point - viewer).normalize_or_zero() * LIFT * small.distance(viewer);
    let up = (small - viewer).cross(large - viewer).normalize_or(Vec3::Y);
    // Each edge runs from the small ring to the large eye's shoulder.
    let on_rim = |centre: Vec3, radius_m: f32, way: f32, lean: f32| {
        let towards_face = (centre - viewer).normalize_or_zero().cross(up);
        lifted(centre + (way * up + lean * towards_face).normalize() * radius_m)
    };
    let ring_m = RING_M * exhibit.placement.head_scale();
    let colour = Tone::Plain.colour();
    painter.add_lines(Affine3A::IDENTITY, |mesh| {
        for way in [-1.0, 1.0] {
            let ends = [on_rim(small, ring_m, way, 0.3), on_rim(large, large_m, way, 0.45)];
            mesh.add_ribbon(&ends, |share| (0.001, colour.with_w(0.6 - 0.45 * share)));
        }
    });
    let radius_deg = (ring_m / small.distance(viewer)).to_degrees();
    painter.add_flat(billboard(lifted(small), viewer), |canvas| {
        canvas.ring(Vec2::ZERO, radius_deg, 0.13, colour.with_w(0.7));
    });
}

/// The large eye's two colours of light, on their way from the object's top and foot to the face's pupil.
fn light(painter: &mut Painter) {
    let exhibit = painter.exhibit;
    let gaze = DQuat::from_array(exhibit.state.eyes.right.rotation) * DVec3::Z;
    let pupil = right_eye(exhibit, gaze.as_vec3() * CORNEA_APEX_MM / 1000.0);
    let half_height_m = painter.assets.object.height / 2.0;
    let phase_m = (exhibit.state.time_s * PULSE_M_S % f64::from(PULSE_SPACING_M)) as f32;
    painter.add_lines(Affine3A::IDENTITY, |mesh| {
        for (up, colour) in SOURCES {
            let source = room_from_object(exhibit).transform_point3(Vec3::Y * 0.6 * up as f32 * half_height_m);
            let length_m = source.distance(pupil).min(LONGEST_RAY_M);
            let at = |from_pupil_m: f32| pupil.move_towards(source, from_pupil_m);
            // It fades just short of the lashes, so as to hide none of the eye.
            let strength = |from_pupil_m: f32| {
                smoothstep(0.08, 0.12, from_pupil_m) * smoothstep(LONGEST_RAY_M, 0.7 * LONGEST_RAY_M, from_pupil_m)
            };
            let points: [Vec3; 31] = std::array::from_fn(|step| at(length_m * step as f32 / 30.0));
            mesh.add_ribbon(&points, |share| (0.0012, rgb(colour).with_w(strength(share * length_m))));
            let heads_m = (1..).map(|pulse| pulse as f32 * PULSE_SPACING_M - phase_m);
            for head_m in heads_m.take_while(|&head_m| head_m < length_m) {
                add_pulse(mesh, [at(head_m + 0.07), at(head_m)], 0.005 * strength(head_m), rgb(colour));
            }
        }
    });
}

fn caption(painter: &mut Painter) {
    let exhibit = painter.exhibit;
    let place = exhibit.room_from_eye().transform_point3(CAPTION_MM);
    // It has only the gap between the eye and the head.
    let size_deg = painter.tag_deg() * if exhibit.is_seated() { 0.72 } else { 1.0 };
    let layout = painter.typesetter.layout(exhibit.language.text("light-from-object"), Some(7.0));
    painter.add_flat(billboard(place, painter.viewer), |canvas| {
        laid_out_tag(canvas, &layout, Vec2::ZERO, size_deg, rgb(SOURCES[0].1));
    });
}
