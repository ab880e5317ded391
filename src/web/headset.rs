//! What WebXR reports of a head and its hands.

use glam::{UVec2, Vec3};
use serde::Deserialize;

use crate::input::pinch::{self, Latch};
use crate::input::{Device, Hand, INDEX_TIP, Input, Pose, without_dead_zone};
use crate::scene::View;

/// In OpenXR's order, which is WebXR's with the palm before it.
const THUMB_TIP: usize = 5;
const MIDDLE_BASE: [usize; 2] = [11, 12];

#[derive(Deserialize)]
pub struct Tracked {
    head: Pose,
    pub views: Vec<TrackedView>,
    hands: [Option<TrackedHand>; 2],
    recentre: bool,
    pub budget_ms: f32,
}

#[derive(Deserialize)]
pub struct TrackedView {
    pose: Pose,
    /// Left, right, up and down.
    tangents: [f32; 4],
    /// In the layer, from its bottom left.
    pub corner: UVec2,
    pub size: UVec2,
}

#[derive(Deserialize)]
struct TrackedHand {
    grip: Pose,
    aim: Pose,
    /// The firmer of the trigger and the grip, from 0 to 1.
    grab: f32,
    push: f32,
    recall: bool,
    /// A bare hand's, with their radii.
    joints: Option<[(Vec3, f32); 25]>,
}

impl TrackedView {
    pub fn view(&self) -> View {
        View { position: self.pose.position, orientation: self.pose.orientation, angles: self.tangents.map(f32::atan) }
    }
}

#[derive(Default)]
pub struct Hands([Latch; 2]);

impl Hands {
    pub fn input(&mut self, tracked: &Tracked) -> Input {
        let hand = |index: usize| {
            let hand = tracked.hands[index].as_ref()?;
            let joints = hand.joints.map(with_palm);
            let tips = joints.map(|joints| [THUMB_TIP, INDEX_TIP].map(|tip| joints[tip].0));
            let pinch = tips.map_or(0.0, |[thumb, index]| pinch::strength(thumb.distance(index)));
            Some(Hand {
                device: if joints.is_some() { Device::BareHand } else { Device::Controller },
                grip: tips.map_or(hand.grip, |[thumb, index]| Pose { position: thumb.midpoint(index), ..hand.aim }),
                aim: hand.aim,
                pressed: self.0[index].update(hand.grab.max(pinch)),
                push: without_dead_zone(hand.push),
                joints,
            })
        };
        Input {
            head: Some(tracked.head),
            hands: [0, 1].map(hand),
            recall: tracked.hands.iter().flatten().any(|hand| hand.recall),
            recentre: tracked.recentre,
            ..Input::default()
        }
    }
}

fn with_palm(given: [(Vec3, f32); 25]) -> [(Vec3, f32); 26] {
    let mut joints = [given[0]; 26];
    joints[1..].copy_from_slice(&given);
    joints[0].0 = joints[MIDDLE_BASE[0]].0.midpoint(joints[MIDDLE_BASE[1]].0);
    joints
}
