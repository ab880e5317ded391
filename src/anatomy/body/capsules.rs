//! A body as a few rounded rods, which cast its shadows.

use glam::{Affine3A, Vec3};

use super::skeleton::{BONES, CHEST, HEAD, HIPS, Limb, Physique};
use crate::rig::Side;

#[derive(Clone, Copy)]
pub struct Capsule {
    pub ends_m: [Vec3; 2],
    pub radius_m: f32,
}

/// In the figure's frame: the trunk, the head, both arms' two parts, and then both legs'.
pub fn capsules(physique: &Physique, bones: &[Affine3A; BONES]) -> [Capsule; 10] {
    let joint = |bone: usize| bones[bone].transform_point3(physique.measurements().joints_m[bone]);
    let capsule = |from, to, radius_m| Capsule { ends_m: [from, to], radius_m };
    let limb = |side, from: Limb, to: Limb, radius_m| capsule(joint(from.on(side)), joint(to.on(side)), radius_m);
    let arm =
        |side| [limb(side, Limb::UpperArm, Limb::Forearm, 0.046), limb(side, Limb::Forearm, Limb::Knuckles, 0.04)];
    let leg = |side| [limb(side, Limb::Thigh, Limb::Shin, 0.08), limb(side, Limb::Shin, Limb::Foot, 0.06)];
    let [chin, crown] = [-0.05, 0.02].map(|y_m| bones[HEAD].transform_point3(Vec3::new(0.0, y_m, -0.06)));
    let shoulders = joint(Limb::UpperArm.on(Side::Left)).midpoint(joint(Limb::UpperArm.on(Side::Right)));
    let trunk = capsule(joint(HIPS), joint(CHEST).lerp(shoulders, 0.5), 0.125 + physique.girth_m());
    let parts =
        [[trunk, capsule(chin, crown, 0.07)], arm(Side::Left), arm(Side::Right), leg(Side::Left), leg(Side::Right)];
    std::array::from_fn(|index| parts[index / 2][index % 2])
}
