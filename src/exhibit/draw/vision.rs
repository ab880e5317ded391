//! What these eyes see.

use std::f32::consts::PI;

use glam::{Affine3A, DQuat, DVec2, DVec3, FloatExt, Quat, Vec2, Vec3, vec2, vec3};

use super::painter::Painter;
use super::{charts, gallery};
use crate::exhibit::arrangement::Room;
use crate::exhibit::object::room_from_object;
use crate::exhibit::state::Exhibit;
use crate::maths::smoothstep;
use crate::rig::field::{self, Field};
use crate::rig::optics::PINHOLE_MM;
use crate::rig::{Condition, Pair, Side, angles};
use crate::scene::material::{EyeFocus, Vision};
use crate::scene::{Draw, FewDraws, Material, Sight, View};
use crate::settings::Settings;

/// The usual field, from the top of the view to its bottom.
pub const FIELD_DEG: f32 = 18.0;
/// Samples of each blur, with the least detail and with the most.
const TAPS: [f32; 2] = [4.0, 20.0];
/// The brain fuses pictures that are less than this far apart, so small errors of aim do not double
/// the view: about half a degree across, and a few degrees of twist (Panum's area, recalled).
const FUSED_DEG: [f32; 2] = [0.5, 0.9];
const PLAINLY_DOUBLE_DEG: f32 = 3.0;
const FUSED_TWIST_DEG: [f32; 2] = [4.0, 7.0];

/// An object at the nose would overflow the usual field, and its two pictures could not be told apart.
pub fn field_deg(exhibit: &Exhibit) -> f32 {
    const OVERFLOWS_M: f32 = 0.08;
    FIELD_DEG * (OVERFLOWS_M / exhibit.settings.object_m.length() as f32).clamp(1.0, 2.0).powf(1.7)
}

/// Far off it would be only a speck. A screen, which has room to say so, shrinks it no further.
pub fn enlargement(exhibit: &Exhibit) -> f32 {
    const SPECK_M: f32 = 0.7;
    if !exhibit.is_staged_in_room() { (exhibit.settings.object_m.length() as f32 / SPECK_M).max(1.0) } else { 1.0 }
}

/// Draws the view on a rectangle about the origin, and asks for the two renderings that it is made from.
pub fn draw(painter: &mut Painter, room_from_picture: Affine3A, size: Vec2, field_deg: f32) {
    let exhibit = painter.exhibit;
    if exhibit.arrangement.room == Room::InsideEye {
        return super::projection::draw_view(painter, room_from_picture, size);
    }
    let subject = &exhibit.settings.subject;
    let half_field = vec2(size.x / size.y, 1.0) * (field_deg / 2.0).to_radians().tan();
    let mut object = FewDraws::new();
    if exhibit.settings.object_shown {
        // So near, its raised wings would be seen edge on, and two of it would look like four things.
        let flattening = smoothstep(0.1, 0.05, exhibit.settings.object_m.length() as f32);
        let flattened = Affine3A::from_scale(vec3(1.0, 1.0, 1.0 - 0.9 * flattening) * enlargement(exhibit));
        object = super::object::draws(painter, room_from_object(exhibit) * flattened, 0.35);
    }
    let room = gallery::room(painter);
    let widening = smoothstep(FIELD_DEG, 2.0 * FIELD_DEG, field_deg);
    let views = views(exhibit, half_field, widening);
    let object_views = views.map(|view| from_between_eyes(view, exhibit));
    painter.scene.sight = Some(Sight { views, object_views, scale: exhibit.placement.head_scale(), room, object });

    let values = Vision {
        eyes: Side::BOTH.map(|side| focus(exhibit, side)),
        field_rad: 2.0 * half_field,
        cataracts: Side::BOTH.map(|side| subject.conditions[side].degree(Condition::Cataract) as f32).into(),
        astigmatism_axis: DVec2::from_angle(subject.astigmatism_axis_deg.to_radians()).as_vec2(),
        half_astigmatism_d: ((subject.astigmatism_d - subject.glasses_cylinder_d) / 2.0) as f32,
        taps: TAPS[0].lerp(TAPS[1], painter.detail).round(),
        paling: 0.85 * widening,
    };
    let picture = painter.scene.rectangle(size / 2.0);
    painter.scene.add(Draw::new(Material::Vision(values), picture, room_from_picture).one_sided());
    hide_lost_field(painter, room_from_picture, size, field_deg);
}

/// What a lesion takes is grey, since patients do not see it as black.
fn hide_lost_field(painter: &mut Painter, room_from_picture: Affine3A, size: Vec2, field_deg: f32) {
    let exhibit = painter.exhibit;
    let open = Pair::from_fn(|side| lid_openness(exhibit, side).into());
    let [field, whole] = [exhibit.settings.subject.conditions, Pair::default()].map(|each| Field::of_both(open, &each));
    if field != whole {
        let surface = room_from_picture * Affine3A::from_translation(Vec3::Z * 0.02) * Affine3A::from_rotation_x(PI);
        let middle = size.y * field::SPARED_DEG as f32 / field_deg;
        painter.add_flat(surface, |canvas| {
            charts::lost_field(canvas, &field, Vec2::ZERO, middle, |way| (size / 2.0 / way.abs()).min_element())
        });
    }
}

/// The object keeps its place and its size in the view.
fn from_between_eyes(view: View, exhibit: &Exhibit) -> View {
    let object = exhibit.object_in_room();
    let [from, to] = [view.position, exhibit.eyes_in_room()].map(|eye| (eye - object).normalize_or(Vec3::Z));
    let turn = Quat::from_rotation_arc(from, to);
    View { position: object + turn * (view.position - object), orientation: turn * view.orientation, ..view }
}

fn focus(exhibit: &Exhibit, side: Side) -> EyeFocus {
    let subject = &exhibit.settings.subject;
    let eye = &exhibit.state.eyes[side];
    let aperture_mm = if subject.pinhole { PINHOLE_MM } else { eye.pupil_mm };
    let both_open = openness(exhibit, Side::Left) + openness(exhibit, Side::Right);
    EyeFocus {
        defocus_at_infinity_d: (eye.accommodation_d - subject.demand_d(side, 0.0)) as f32,
        defocus_at_object_d: eye.defocus_d as f32,
        pupil_m: (aperture_mm / 1000.0) as f32,
        share: openness(exhibit, side) / both_open.max(1.0),
    }
}

/// Blinks go unnoticed, but a lid that stays down does not.
fn lid_openness(exhibit: &Exhibit, side: Side) -> f32 {
    let Settings { subject, asked, .. } = &exhibit.settings;
    let lifted =
        (subject.conditions[side].levator_strength() * (1.0 - asked.lid_closure)).max(asked.lifted_lid[side].into());
    if asked.covered[side] { 0.0 } else { smoothstep(0.2, 0.5, lifted as f32) }
}

/// Nor does a blind eye add to the picture.
fn openness(exhibit: &Exhibit, side: Side) -> f32 {
    let blindness = exhibit.settings.subject.conditions[side].degree(Condition::OpticNerveLesion);
    lid_openness(exhibit, side) * (1.0 - blindness as f32)
}

/// An eye's turn, as it seems from beyond any prism.
fn rotation(exhibit: &Exhibit, side: Side) -> Quat {
    let shift = angles::direction_of(exhibit.settings.subject.prism_shift_deg(side));
    (DQuat::from_rotation_arc(shift, DVec3::Z) * DQuat::from_array(exhibit.state.eyes[side].rotation)).as_quat()
}

/// The turn that looks along `gaze` with no twist.
fn upright(gaze: Vec3) -> Quat {
    let aim = angles::aim_of(gaze.as_dvec3()).as_vec2() * 1f32.to_radians();
    Quat::from_rotation_x(-aim.y) * Quat::from_rotation_y(aim.x)
}

/// From the way to the object, to the way that an eye looks.
fn aim_error(exhibit: &Exhibit, side: Side) -> Vec3 {
    let gaze = rotation(exhibit, side) * Vec3::Z;
    gaze - (exhibit.settings.object_m.as_vec3() - exhibit.settings.eye_centre_m(side)).normalize_or(Vec3::Z)
}

/// Whether both eyes see the object, plainly apart.
pub fn is_double(exhibit: &Exhibit) -> bool {
    let apart_deg = aim_error(exhibit, Side::Left).distance(aim_error(exhibit, Side::Right)).to_degrees();
    apart_deg > PLAINLY_DOUBLE_DEG && Side::BOTH.into_iter().all(|side| openness(exhibit, side) > 0.5)
}

/// `centring`, from 0 to 1, turns both so that the object's two pictures lie to either side of the middle.
fn views(exhibit: &Exhibit, half_field: Vec2, centring: f32) -> [View; 2] {
    let eyes = &exhibit.state.eyes;
    let rotation = |side: Side| rotation(exhibit, side);
    let [left_error, right_error] = [Side::Left, Side::Right].map(|side| aim_error(exhibit, side));
    let disparity = (left_error - right_error) / 2.0;
    let shared_error = centring * left_error.midpoint(right_error);
    let fused = smoothstep(FUSED_DEG[1], FUSED_DEG[0], 2.0 * disparity.length().to_degrees());
    let twist_apart_deg = (eyes.left.torsion_deg + eyes.right.torsion_deg).abs() as f32;
    let twist_seen = smoothstep(FUSED_TWIST_DEG[0], FUSED_TWIST_DEG[1], twist_apart_deg);

    let room_from_head = exhibit.room_from_head();
    let (_, head_turn, _) = room_from_head.to_scale_rotation_translation();
    Side::BOTH.map(|side| {
        let true_gaze = rotation(side) * Vec3::Z;
        let twist = (upright(true_gaze).inverse() * rotation(side)).to_scaled_axis().z;
        let gaze = (true_gaze - shared_error - side.sign() as f32 * fused * disparity).normalize();
        let orientation =
            head_turn * upright(gaze) * Quat::from_rotation_z(twist * twist_seen) * Quat::from_rotation_y(PI);
        View::fitting(
            room_from_head.transform_point3(exhibit.settings.eye_centre_m(side)),
            orientation,
            half_field,
            half_field.x / half_field.y,
        )
    })
}
