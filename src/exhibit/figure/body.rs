//! A jointed body: which of the parts in `assets/people` it is made of, and where a posture puts each.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::{Affine3A, Mat3, Quat, Vec3, vec3};

use crate::exhibit::figure::posture::{EYES_M, Posture, rotation_about};
use crate::formats::avatar::{Avatar, Clothes, Hair, Region};
use crate::rig::Side;

/// The left side's joints, at rest.
const SHOULDER_M: Vec3 = vec3(0.185, 1.39, -0.01);
const ELBOW_M: Vec3 = vec3(0.185, 1.1, -0.01);
const WRIST_M: Vec3 = vec3(0.185, 0.85, -0.01);
const HIP_M: Vec3 = vec3(0.09, 0.92, 0.0);
const KNEE_M: Vec3 = vec3(0.09, 0.5, 0.0);
const GRIP_M: Vec3 = vec3(0.15, 0.765, -0.01);

/// Limbs are modelled on the left.
pub const PARTS: [&str; 18] = [
    "upper-arm",
    "forearm",
    "bare-forearm",
    "hand",
    "thigh",
    "shin",
    "bare-shin",
    "shoe",
    "neck",
    "shirt",
    "bodice",
    "hips",
    "skirt",
    "apron",
    "hair-short",
    "hair-long",
    "hair-bun",
    "head",
];

#[derive(Clone, Copy)]
pub struct Piece {
    /// An index into [`PARTS`].
    pub part: usize,
    pub mirrored: bool,
    pub colour: u32,
    pub floor_from_part: Affine3A,
}

fn hair_part(hair: Hair) -> Option<usize> {
    match hair {
        Hair::Short => Some(part("hair-short")),
        Hair::Long => Some(part("hair-long")),
        Hair::Bun => Some(part("hair-bun")),
        Hair::None => None,
    }
}

fn part(name: &str) -> usize {
    PARTS.iter().position(|other| *other == name).expect("it is one of the parts")
}

/// From a can's own frame, in which it stands upright, to the torso's.
pub fn torso_from_can((middle, tilt): (Vec3, f32)) -> Affine3A {
    Affine3A::from_rotation_translation(Quat::from_rotation_x(-tilt), middle)
}

/// Gives each piece to `add`, the head last.
pub fn assemble(avatar: &Avatar, posture: &Posture, with_apron: bool, mut add: impl FnMut(Piece)) {
    let figure = posture.floor_from_figure();
    let torso = posture.floor_from_torso();
    let wears_dress = avatar.clothes == Clothes::Dress;
    let mut put = |part, mirrored, colour, floor_from_part| add(Piece { part, mirrored, colour, floor_from_part });
    for (index, side) in Side::BOTH.into_iter().enumerate() {
        let sign = side.sign() as f32;
        let mirrored = side == Side::Right;
        let sided = |point: Vec3| point.with_x(sign * point.x);
        let mut limb = |name, region, placed| put(part(name), mirrored, avatar.colour(region), placed);

        // A hand with a can in it follows the can, and the arm follows the hand.
        let holding = posture.can.filter(|_| mirrored).map(|can| {
            let turn = Quat::from_rotation_y(0.45) * Quat::from_rotation_x(-FRAC_PI_2);
            torso_from_can(can) * Affine3A::from_quat(turn) * Affine3A::from_translation(-sided(GRIP_M))
        });
        let wrist = holding.map_or(posture.wrists_m[index], |hand| hand.transform_point3(sided(WRIST_M)));
        let [upper_arm, forearm] =
            two_bone_ik([SHOULDER_M, ELBOW_M, WRIST_M].map(sided), wrist, sided(vec3(0.55, -0.6, -0.6)));
        limb("upper-arm", Region::UpperArms, torso * upper_arm);
        limb(if wears_dress { "bare-forearm" } else { "forearm" }, Region::Forearms, torso * forearm);
        limb("hand", Region::Hands, torso * holding.unwrap_or(forearm));

        let phase = posture.stride.x + if mirrored { PI } else { 0.0 };
        let amount = posture.stride.y;
        let hip_angle = -amount * (0.34 * phase.sin() + 0.06);
        let thigh = figure * rotation_about(sided(HIP_M), Quat::from_rotation_x(hip_angle));
        // The knee bends as the leg swings through.
        let knee_angle = amount * 0.85 * (phase + 0.5).cos().max(0.0).powi(2);
        let shin = thigh * rotation_about(sided(KNEE_M), Quat::from_rotation_x(knee_angle));
        if !wears_dress {
            limb("thigh", Region::Lower, thigh);
        }
        limb(if wears_dress { "bare-shin" } else { "shin" }, Region::Shins, shin);
        limb("shoe", Region::Shoes, shin);
    }
    let head = posture.floor_from_head() * Affine3A::from_translation(-EYES_M);
    put(part(if wears_dress { "skirt" } else { "hips" }), false, avatar.colour(Region::Lower), figure);
    put(part(if wears_dress { "bodice" } else { "shirt" }), false, avatar.colour(Region::Top), torso);
    put(part("neck"), false, avatar.colour(Region::Skin), torso);
    if with_apron {
        put(part("apron"), false, 0x2f5a44, figure);
    }
    if let Some(hair) = hair_part(avatar.hair) {
        put(hair, false, avatar.colour(Region::Hair), head);
    }
    put(part("head"), false, avatar.colour(Region::Skin), head);
}

/// The two bones of a limb that hangs straight down at rest, with its end at `goal` and its middle
/// joint bent towards `pole`.
fn two_bone_ik([root, middle, end]: [Vec3; 3], goal: Vec3, pole: Vec3) -> [Affine3A; 2] {
    let upper_m = root.distance(middle);
    let lower_m = middle.distance(end);
    let along = (goal - root).normalize_or(Vec3::NEG_Y);
    let span_m = root.distance(goal).clamp(0.1, upper_m + lower_m - 1e-3);
    let to_joint_m = (upper_m.powi(2) - lower_m.powi(2) + span_m.powi(2)) / (2.0 * span_m);
    let aside = pole.reject_from(along).normalize_or(Vec3::NEG_Z);
    let joint = root + along * to_joint_m + aside * (upper_m.powi(2) - to_joint_m.powi(2)).max(0.0).sqrt();
    let hinge = along.cross(aside);
    let bone = |rest: Vec3, from: Vec3, to: Vec3| {
        let up = (from - to).normalize();
        let turn = Mat3::from_cols(hinge, up, hinge.cross(up));
        Affine3A::from_mat3_translation(turn, from - turn * rest)
    };
    [bone(root, root, joint), bone(middle, joint, root + along * span_m)]
}
