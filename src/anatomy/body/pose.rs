//! Finds every bone's place from a posture, by inverse kinematics.

use glam::{Affine3A, Mat3, Quat, Vec3, vec3};

use super::posture::{Hand, Posture, bone, sided, sided_turn};
use super::skeleton::{BONES, CHEST, HEAD, HIPS, Limb};
use crate::rig::Side;

/// Of a fist, in radians beyond the mesh's relaxed hand, which has a grip of `RELAXED_GRIP`.
const KNUCKLES_BEND: f32 = 1.35;
const FINGERS_BEND: f32 = 1.6;
const THUMB_TURN: f32 = 0.5;
const RELAXED_GRIP: f32 = 0.15;
/// The forearm takes this much of the hand's twist, so that the wrist keeps its width.
const FOREARM_TWIST: f32 = 0.6;

/// Each from the mesh at rest into the figure's frame.
pub fn bone_transforms(posture: &Posture) -> [Affine3A; BONES] {
    let trunk = posture.trunk();
    let mut bones = [Affine3A::IDENTITY; BONES];
    bones[..=HEAD].copy_from_slice(&trunk.bones);
    for side in Side::BOTH {
        let mut limbs = Limbs { posture, side, bones: &mut bones };
        limbs.place_arm(trunk.shoulders_m);
        limbs.place_leg();
    }
    bones
}

/// The turn that takes +Z along a bone, and +X as near as can be to its hinge.
pub(super) fn facing(along: Vec3, hinge: Vec3) -> Quat {
    let z = along.normalize();
    let y = z.cross(hinge).normalize();
    Quat::from_mat3(&Mat3::from_cols(y.cross(z), y, z))
}

/// Where the middle joint of a limb with these two bones is, if it bends towards `pole`.
fn middle_joint([root, end]: [Vec3; 2], [upper_m, lower_m]: [f32; 2], pole: Vec3) -> Vec3 {
    let along = (end - root).normalize_or(Vec3::NEG_Y);
    let span_m = root.distance(end).clamp(0.1, upper_m + lower_m - 1e-4);
    let to_joint_m = (upper_m.powi(2) - lower_m.powi(2) + span_m.powi(2)) / (2.0 * span_m);
    let aside = pole.reject_from(along).normalize_or(Vec3::NEG_Z);
    root + along * to_joint_m + aside * (upper_m.powi(2) - to_joint_m.powi(2)).max(0.0).sqrt()
}

struct Limbs<'a> {
    posture: &'a Posture,
    side: Side,
    bones: &'a mut [Affine3A; BONES],
}

impl Limbs<'_> {
    fn rest(&self, limb: Limb) -> Vec3 {
        self.posture.physique.measurements().joints_m[limb.on(self.side)]
    }

    fn put(&mut self, limb: Limb, place: Vec3, turn: Quat) {
        self.bones[limb.on(self.side)] = bone(self.rest(limb), place, turn, self.posture.physique.scale);
    }

    /// Turns a bone where its parent has carried it. The turn is given as the mesh rests.
    fn bend(&mut self, limb: Limb, parent: usize, turn: Quat) {
        let rest = self.rest(limb);
        self.bones[limb.on(self.side)] = self.bones[parent] * bone(rest, rest, turn, 1.0);
    }

    /// Each of two bones' start and turn, for a limb whose middle joint bends towards `pole`.
    fn reach(&self, limbs: [Limb; 3], [root, end]: [Vec3; 2], pole: Vec3, rest_hinge: Vec3) -> [(Vec3, Quat); 2] {
        let rest = limbs.map(|limb| self.rest(limb));
        let lengths_m = [0, 1].map(|index| self.posture.physique.scale * rest[index].distance(rest[index + 1]));
        let joints = [root, middle_joint([root, end], lengths_m, pole), end];
        let hinge = pole.cross(end - root);
        [0, 1].map(|index| {
            let at_rest = facing(rest[index + 1] - rest[index], rest_hinge);
            (joints[index], facing(joints[index + 1] - joints[index], hinge) * at_rest.inverse())
        })
    }

    fn place_arm(&mut self, shoulders_m: Vec3) {
        let side = self.side;
        let sign = side.sign() as f32;
        let Hand { wrist_m, turn, grip } = self.posture.hands[side];
        let wrist = shoulders_m + sided(wrist_m, side);

        // The shoulder goes a little way with a hand that is raised or held out.
        let raised = (1.0 + wrist_m.y / 0.35).clamp(0.0, 1.4);
        let shrug =
            Quat::from_rotation_y(-0.3 * wrist_m.z.max(0.0)) * Quat::from_rotation_z(0.15 * raised.powi(2) - 0.17);
        self.bend(Limb::Clavicle, CHEST, sided_turn(shrug, side));
        let shoulder = self.bones[Limb::Clavicle.on(side)].transform_point3(self.rest(Limb::UpperArm));

        let limbs = [Limb::UpperArm, Limb::Forearm, Limb::Hand];
        let rest = limbs.map(|limb| self.rest(limb));
        let rest_hinge = (rest[1] - rest[0]).cross(rest[2] - rest[1]);
        // The elbow keeps behind the hand, so that the wrist need not bend far.
        let pole = sided(
            vec3(0.3 + 0.33 * raised.powi(2), -0.55 - 0.55 * raised.powi(2), -0.55) - 0.45 * (turn * Vec3::Z),
            side,
        );
        let [upper_arm, forearm] = self.reach(limbs, [shoulder, wrist], pole, rest_hinge);

        let along = self.rest(Limb::Knuckles) - rest[2];
        let across = sided(self.posture.physique.measurements().across_left_hand_m, side);
        let at_rest = facing(along, across.cross(along));
        let hand = sided_turn(turn, side) * at_rest.inverse();
        let axis = (wrist - forearm.0).normalize();
        let beyond = hand * forearm.1.inverse();
        let twist = Quat::from_vec4(beyond.xyz().project_onto_normalized(axis).extend(beyond.w)).normalize();
        self.put(Limb::UpperArm, upper_arm.0, upper_arm.1);
        self.put(Limb::Forearm, forearm.0, Quat::IDENTITY.lerp(twist, FOREARM_TWIST) * forearm.1);
        self.put(Limb::Hand, wrist, hand);

        let about =
            |axis: Vec3, angle: f32| Quat::from_axis_angle(at_rest * axis, -sign * angle * (grip - RELAXED_GRIP));
        self.bend(Limb::Thumb, Limb::Hand.on(side), about(Vec3::NEG_Z, THUMB_TURN));
        self.bend(Limb::Knuckles, Limb::Hand.on(side), about(Vec3::Y, KNUCKLES_BEND));
        self.bend(Limb::Fingers, Limb::Knuckles.on(side), about(Vec3::Y, FINGERS_BEND));
    }

    fn place_leg(&mut self) {
        let (posture, side) = (self.posture, self.side);
        let foot = posture.feet[side];
        let ankle = posture.floor_from_figure().inverse().transform_point3(posture.ankle_m(side));
        let hip = self.bones[HIPS].transform_point3(self.rest(Limb::Thigh));
        let heading = Quat::from_rotation_y(foot.heading - posture.heading);
        // The knee points between the toes and the way that the hips face.
        let pole = heading * Vec3::Z + vec3(0.0, 0.25, 0.45);
        let [thigh, shin] = self.reach([Limb::Thigh, Limb::Shin, Limb::Foot], [hip, ankle], pole, Vec3::X);
        self.put(Limb::Thigh, thigh.0, thigh.1);
        self.put(Limb::Shin, shin.0, shin.1);
        self.put(Limb::Foot, ankle, heading * Quat::from_rotation_x(foot.pitch));
        // The toes stay flat as the heel rises.
        self.bend(Limb::Toes, Limb::Foot.on(side), Quat::from_rotation_x(-foot.pitch.max(0.0)));
    }
}
