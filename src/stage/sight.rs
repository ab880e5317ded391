//! What these eyes see.

use glam::{Affine3A, DQuat, DVec2, FloatExt, Quat, Vec2, Vec3, Vec4, dvec4, vec2};

use super::Stage;
use super::props::room_from_object;
use crate::exhibit::Snapshot;
use crate::exhibit::layout::HEAD_SCALE;
use crate::lids::ramp;
use crate::render::{Draw, Geometry, Material, Scene, Sight, View};
use crate::rig::optics::PINHOLE_MM;
use crate::rig::{Condition, Side, angles};

/// From the top of the view to its bottom.
const FIELD_DEG: f32 = 18.0;
/// Samples of each blur, with the least detail and with the most.
const TAPS: [f32; 2] = [4.0, 20.0];
/// The brain fuses pictures that are less than this far apart, so small errors of aim do not double
/// the view: about half a degree across, and a few degrees of twist (Panum's area, recalled).
const FUSED_DEG: [f32; 2] = [0.5, 0.9];
const FUSED_TWIST_DEG: [f32; 2] = [4.0, 7.0];

impl Stage {
    /// Draws the view on `picture`, and asks for the two renderings that it is made from.
    pub(super) fn sight(
        &self,
        snapshot: &Snapshot,
        picture: Geometry,
        placed: Affine3A,
        aspect: f32,
        scene: &mut Scene,
    ) {
        let (settings, state) = (&snapshot.settings, &snapshot.state);
        let half_field = vec2(aspect, 1.0) * (FIELD_DEG / 2.0).to_radians().tan();
        let object = self.object.draws(room_from_object(snapshot), 0.35).filter(|_| settings.object_shown).collect();
        scene.sight = Some(Sight {
            views: views(snapshot, half_field),
            scale: HEAD_SCALE,
            room: self.room(snapshot, scene),
            object,
        });

        let subject = &settings.subject;
        // Blinks go unnoticed, but a lid that stays down does not.
        let openness = Side::BOTH.map(|side| {
            let lifted = subject.conditions[side].spared_by(Condition::ThirdNervePalsy, Condition::WeakLevator)
                * (1.0 - settings.asked.lid_closure);
            f64::from(ramp(0.2, 0.5, lifted as f32)) * f64::from(!settings.asked.covered[side])
        });
        let [left, right] = [0, 1].map(|index| {
            let (side, eye) = (Side::BOTH[index], &state.eyes[Side::BOTH[index]]);
            let aperture_mm = if subject.pinhole { PINHOLE_MM } else { eye.pupil_mm };
            let share = openness[index] / (openness[0] + openness[1]).max(1.0);
            dvec4(eye.accommodation_d - subject.demand_d(side, 0.0), eye.defocus_d, aperture_mm / 1000.0, share)
                .as_vec4()
        });
        let axis = DVec2::from_angle(subject.astigmatism_axis_deg.to_radians());
        let astigmatism = dvec4((subject.astigmatism_d - subject.glasses_cylinder_d) / 2.0, axis.x, axis.y, 0.0)
            .as_vec4()
            .with_w(TAPS[0].lerp(TAPS[1], self.detail).round());
        let cataracts = Vec2::from(Side::BOTH.map(|side| subject.conditions[side].degree(Condition::Cataract) as f32));
        scene.add(
            Draw::new(Material::Vision, picture, placed)
                .with(&[left, right, astigmatism, Vec4::from((2.0 * half_field, cataracts))])
                .one_sided(),
        );
    }
}

fn views(snapshot: &Snapshot, half_field: Vec2) -> [View; 2] {
    let (settings, room_from_head) = (&snapshot.settings, snapshot.room_from_head());
    let centres = Side::BOTH.map(|side| Vec3::X * (side.sign() * settings.subject.half_spacing_m()) as f32);
    let rotations = Side::BOTH.map(|side| DQuat::from_array(snapshot.state.eyes[side].rotation).as_quat());
    // How far each eye is off the object, and how far it is twisted from upright.
    let misses = [0, 1]
        .map(|index| rotations[index] * Vec3::Z - (settings.object_m.as_vec3() - centres[index]).normalize_or(Vec3::Z));
    let upright = |gaze: Vec3| {
        let aim = angles::aim_of(gaze.as_dvec3()).as_vec2() * 1f32.to_radians();
        Quat::from_rotation_x(-aim.y) * Quat::from_rotation_y(aim.x)
    };
    let twists = rotations.map(|rotation| (upright(rotation * Vec3::Z).inverse() * rotation).to_scaled_axis().z);
    let disparity = (misses[0] - misses[1]) / 2.0;
    let fused = ramp(FUSED_DEG[1], FUSED_DEG[0], 2.0 * disparity.length().to_degrees());
    let twist_seen = ramp(
        FUSED_TWIST_DEG[0],
        FUSED_TWIST_DEG[1],
        (snapshot.state.eyes.left.torsion_deg + snapshot.state.eyes.right.torsion_deg).abs() as f32,
    );

    let (_, head_turn, _) = room_from_head.to_scale_rotation_translation();
    [(0, 1.0), (1, -1.0)].map(|(index, sign)| {
        let gaze = (rotations[index] * Vec3::Z - sign * fused * disparity).normalize();
        let orientation = head_turn
            * upright(gaze)
            * Quat::from_rotation_z(twists[index] * twist_seen)
            * Quat::from_rotation_y(std::f32::consts::PI);
        View::fitting(
            room_from_head.transform_point3(centres[index]),
            orientation,
            half_field,
            half_field.x / half_field.y,
        )
    })
}
