//! The bones that a body is posed by, and one person's size.

use std::sync::LazyLock;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::formats::avatar::{Avatar, Build, adult_index};
use crate::rig::Side;
use crate::settings::Person;

pub const BONES: usize = 27;
/// The trunk's bones, by their places in a skeleton. The left limbs' follow, and then the right ones'.
pub const HIPS: usize = 0;
pub const SPINE: usize = 1;
pub const CHEST: usize = 2;
pub const NECK: usize = 3;
pub const HEAD: usize = 4;

/// The bones of one side. `scripts/cast/body_skeleton.py` has the same order.
#[derive(Clone, Copy)]
pub enum Limb {
    Clavicle,
    UpperArm,
    Forearm,
    Hand,
    Thumb,
    Knuckles,
    Fingers,
    Thigh,
    Shin,
    Foot,
    Toes,
}

impl Limb {
    pub fn on(self, side: Side) -> usize {
        HEAD + 1 + self as usize + if side == Side::Left { 0 } else { Limb::Toes as usize + 1 }
    }
}

/// One of the cast at rest, in the head frame.
#[derive(Deserialize)]
pub struct Measurements {
    /// Where each bone starts.
    pub joints_m: [Vec3; BONES],
    pub floor_m: f32,
    crown_m: f32,
    pub lips_m: Vec3,
    /// From the little finger's knuckle to the index finger's.
    pub across_left_hand_m: Vec3,
    /// The same places on every head.
    pub scalp_m: Vec<Vec3>,
}

impl Measurements {
    pub fn of(face: Person) -> &'static Measurements {
        static ALL: LazyLock<[Measurements; 6]> = LazyLock::new(|| {
            [
                include_str!("../../../assets/people/young-woman.json"),
                include_str!("../../../assets/people/young-man.json"),
                include_str!("../../../assets/people/woman.json"),
                include_str!("../../../assets/people/man.json"),
                include_str!("../../../assets/people/old-woman.json"),
                include_str!("../../../assets/people/old-man.json"),
            ]
            .map(|text| serde_json::from_str(text).expect("the cast's measurements are sound"))
        });
        &ALL[adult_index(face)]
    }

    pub fn left(&self, limb: Limb) -> Vec3 {
        self.joints_m[limb.on(Side::Left)]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Physique {
    pub face: Person,
    pub build: Build,
    /// Against that one of the cast.
    pub scale: f32,
}

impl Physique {
    pub fn of(avatar: &Avatar) -> Physique {
        let Measurements { floor_m, crown_m, .. } = Measurements::of(avatar.face);
        Physique {
            face: avatar.face,
            build: avatar.build,
            scale: f32::from(avatar.height_cm) / 100.0 / (crown_m - floor_m),
        }
    }

    pub(super) fn measurements(&self) -> &'static Measurements {
        Measurements::of(self.face)
    }

    /// Heads differ in size less than bodies do.
    pub fn head_scale(&self) -> f32 {
        self.scale.powf(0.3)
    }

    fn length_m(&self, [root, middle, end]: [Limb; 3]) -> f32 {
        let joint = |limb| self.measurements().left(limb);
        self.scale * (joint(root).distance(joint(middle)) + joint(middle).distance(joint(end)))
    }

    /// From the shoulder to the wrist, when it is straight.
    pub fn arm_m(&self) -> f32 {
        self.length_m([Limb::UpperArm, Limb::Forearm, Limb::Hand])
    }

    /// From the hip to the ankle, when it is straight.
    pub fn leg_m(&self) -> f32 {
        self.length_m([Limb::Thigh, Limb::Shin, Limb::Foot])
    }

    /// On straight legs.
    pub fn hips_height_m(&self) -> f32 {
        self.leg_m() + self.ankle_height_m()
    }

    pub fn ankle_height_m(&self) -> f32 {
        self.scale * (self.measurements().left(Limb::Foot).y - self.measurements().floor_m)
    }

    /// From the middle line to a hip joint, and to a shoulder joint.
    pub fn half_widths_m(&self) -> [f32; 2] {
        [Limb::Thigh, Limb::UpperArm].map(|limb| self.scale * self.measurements().left(limb).x)
    }

    /// How much further out the hands must keep than those of a medium build.
    pub fn girth_m(&self) -> f32 {
        match self.build {
            Build::Slim => -0.012,
            Build::Medium => 0.0,
            Build::Broad => 0.04,
        }
    }

    /// In the head frame.
    pub fn lips_m(&self) -> Vec3 {
        self.measurements().lips_m
    }
}
