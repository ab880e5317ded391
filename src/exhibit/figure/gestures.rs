//! Where hands go. Each is a left hand's, set by eye.

use std::f32::consts::TAU;

use glam::{EulerRot, Quat, Vec3, vec3};

use crate::anatomy::body::{Hand, Physique};

/// The places are for an arm of this length.
const USUAL_ARM_M: f32 = 0.5;

/// A hand of this physique. `turn` takes it inwards, down, and onto its palm, in radians.
fn hand(physique: &Physique, place_m: Vec3, [inwards, down, over]: [f32; 3], grip: f32) -> Hand {
    let size = physique.arm_m() / USUAL_ARM_M;
    let outwards = place_m.with_y(0.0).normalize_or_zero();
    let wrist_m = place_m * vec3(size.sqrt(), size, size) + physique.girth_m() * outwards;
    Hand { wrist_m, turn: Quat::from_euler(EulerRot::YXZ, -inwards, down, over), grip }
}

/// `swing` is forwards, in radians.
pub fn hanging(physique: &Physique, swing: f32) -> Hand {
    let reach_m = 0.484 - 0.1 * swing.max(0.0);
    let angle = 0.1 + swing;
    hand(physique, vec3(0.222, -reach_m * angle.cos(), reach_m * angle.sin()), [0.15, 1.3 - 1.5 * swing, 0.25], 0.3)
}

pub fn on_hip(physique: &Physique) -> Hand {
    hand(physique, vec3(0.205, -0.37, -0.005), [0.55, 0.55, 0.45], 0.3)
}

pub fn behind_back(physique: &Physique) -> Hand {
    hand(physique, vec3(0.085, -0.44, -0.165), [1.57, 0.75, 3.0], 0.4)
}

/// Both hands meet, and the `upper` one lies over the other.
pub fn clasped(physique: &Physique, upper: bool) -> Hand {
    let out_m = if upper { 0.205 } else { 0.175 };
    hand(physique, vec3(0.085, -0.42, out_m), [1.25, 0.7, 0.2], 0.4)
}

/// The arms are folded, and the `upper` one lies over the other.
pub fn folded(physique: &Physique, upper: bool) -> Hand {
    let place_m = if upper { vec3(-0.06, -0.225, 0.215) } else { vec3(-0.045, -0.285, 0.175) };
    hand(physique, place_m, [2.05, -0.12, 0.25], 0.35)
}

pub fn holding_glass(physique: &Physique) -> Hand {
    hand(physique, vec3(0.165, -0.24, 0.24), [0.4, 0.0, 0.0], super::held::GLASS_GRIP)
}

pub fn on_counter(physique: &Physique, shoulders_m: Vec3, counter_m: f32) -> Hand {
    let mut resting = hand(physique, vec3(0.24, 0.0, 0.33), [0.3, 0.08, 1.45], 0.15);
    resting.wrist_m.y = counter_m + 0.03 - shoulders_m.y;
    resting
}

/// It lies flatter as the thigh does, which is level once `seated` is 1.
pub fn on_thigh(wrist_m: Vec3, seated: f32) -> Hand {
    Hand { wrist_m, turn: Quat::from_euler(EulerRot::YXZ, -0.25, 1.1 - 0.8 * seated, 1.3), grip: 0.25 }
}

pub fn waving(physique: &Physique, time_s: f32) -> Hand {
    let wag = (TAU * 1.7 * time_s).sin();
    let hand = hand(physique, vec3(0.32 + 0.03 * wag, 0.06, 0.17), [0.0; 3], 0.05);
    Hand { turn: Quat::from_rotation_z(-0.15 - 0.3 * wag) * Quat::from_euler(EulerRot::YXZ, 0.0, -1.45, 1.5), ..hand }
}

/// One of a talker's shapes, which `beat` strikes downwards, from 0 to 1.
pub fn talking(physique: &Physique, shape: u64, beat: f32) -> Hand {
    let (place_m, [inwards, down, over], grip) = match shape % 4 {
        0 => (vec3(0.25, -0.26, 0.25), [-0.3, -0.05, -1.0], 0.12),
        1 => (vec3(0.16, -0.19, 0.27), [0.25, -0.4, -0.1], 0.15),
        2 => (vec3(0.3, -0.23, 0.2), [-0.55, -0.3, -0.75], 0.08),
        _ => (vec3(0.13, -0.27, 0.25), [0.55, -0.1, -0.6], 0.35),
    };
    hand(physique, place_m + beat * vec3(0.01, -0.05, 0.02), [inwards, down + 0.3 * beat, over], grip)
}

/// `beats` counts from the start of a dance. The other hand is a beat behind.
pub fn dancing(physique: &Physique, style: u64, beats: f32) -> Hand {
    let swing = (TAU * beats / 2.0).sin();
    if (style + (beats / 16.0) as u64).is_multiple_of(2) {
        hand(physique, vec3(0.23, -0.1 + 0.16 * swing, 0.23 + 0.09 * swing), [0.3, -0.5 - 0.4 * swing, 0.2], 0.8)
    } else {
        hand(physique, vec3(0.28 + 0.05 * swing, 0.13 + 0.24 * swing, 0.18), [0.1, -1.15, 0.7], 0.6)
    }
}
