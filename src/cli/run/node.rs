//! The frame loop of a cluster's nodes, which draw what the leader sends.

use std::time::Duration;

use anyhow::Result;

use super::keeper::{Keeper, Outcome};
use super::{Output, PAUSE};
use crate::cluster::{Node, Order};
use crate::display::Next;
use crate::display::cave::Cave;
use crate::input::{Outlook, Pose};

/// How long a drawn frame is held for the leader's word. The leader may itself be slow.
const LONGEST_HOLD: Duration = Duration::from_secs(5);

pub fn follow(mut node: Node, cave: Cave, mut output: Output) -> Result<()> {
    let (mut keeper, mut order) = (Keeper::of_screens(Box::new(cave)), None);
    // A node's own mouse does nothing, so where it would look from does not matter.
    let unused =
        Outlook { camera: Pose::default(), half_field: glam::Vec2::ONE, head: Pose::default(), room_scale: 1.0 };
    while output.goes_on() {
        if order.is_none() {
            order = node.next(10 * PAUSE)?;
        }
        let frame = if let Some(Order::Draw(frame)) = order.take() { Some(frame) } else { None };
        let outcome = keeper.attempt(|display| {
            let next = display.next(&unused)?;
            let Some((frame, snapshot)) = frame.zip(node.snapshot()).filter(|_| matches!(next, Next::Frame(_))) else {
                return Ok(Some(next));
            };
            output.draw(display, snapshot, [None; 2])?;
            node.ready(frame);
            order = node.next(LONGEST_HOLD)?;
            display.present().map(|()| None)
        })?;
        output.is_fresh |= matches!(outcome, Outcome::Absent);
        match (outcome, frame.zip(node.snapshot())) {
            (Outcome::Quit, _) => break,
            (Outcome::Shown, Some((frame, snapshot))) if order == Some(Order::Present(frame)) => {
                output.shown(frame, snapshot)?
            }
            (Outcome::Absent, Some((frame, _))) => node.ready(frame),
            _ => {}
        }
    }
    Ok(())
}
