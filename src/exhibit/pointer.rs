//! A hand or the mouse, and what it is on.

use glam::{Affine3A, Vec3};
use serde::{Deserialize, Serialize};

use super::tools::Tool;
use crate::anatomy::eye::part::Part;
use crate::input::Hand;
use crate::settings::Shot;

/// The length of a ray that meets nothing.
const IDLE_RAY_M: f32 = 0.35;

/// Something that a hand can take hold of.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Thing {
    Object,
    Tool(Tool),
    CutHandle,
    LargeEye,
    Head,
}

impl Thing {
    /// Whether a screen's cursor can take hold of it in a shot. The object has tracks of its own there, and the head
    /// cannot be turned before a camera that follows it.
    pub fn is_offered_in(self, shot: Shot) -> bool {
        match self {
            Thing::Object => false,
            Thing::Tool(_) => shot.faces_subject(),
            Thing::Head => shot == Shot::Face,
            Thing::LargeEye | Thing::CutHandle => shot == Shot::LargeEye,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Target {
    Thing(Thing),
    /// The indices of a panel, and of any of its widgets that can be pressed there.
    Panel {
        panel: usize,
        widget: Option<usize>,
    },
    /// Something of the station's own, such as a person in the pub, by the station's number for it.
    Item(u32),
    /// A floor that the station lets the visitor point at.
    Floor,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pointer {
    pub hand: Hand,
    pub target: Option<Target>,
    pub holding: bool,
    /// Where its ray or its tether ends.
    pub end: Vec3,
    /// The pose of a tool that it holds.
    pub room_from_tool: Affine3A,
    /// The part of the large eye that it is on.
    pub part: Option<Part>,
}

impl Pointer {
    /// One that is on nothing.
    pub fn idle(hand: Hand) -> Pointer {
        let end = hand.aim.position + hand.aim.forward() * IDLE_RAY_M;
        Pointer { hand, target: None, holding: false, end, room_from_tool: Affine3A::IDENTITY, part: None }
    }

    pub fn held_thing(&self) -> Option<Thing> {
        match self.target {
            Some(Target::Thing(thing)) if self.holding => Some(thing),
            _ => None,
        }
    }
}
