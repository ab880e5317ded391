//! The frame loop of a cluster's nodes, which draw what the leader sends.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::supervisor::{Outcome, Supervisor};
use super::{Output, PAUSE, shutdown};
use crate::desktop::cluster::{Node, Order};
use crate::desktop::display::cave::Cave;
use crate::desktop::display::{Haptics, Next};
use crate::exhibit::placement::Viewpoint;

/// How long a drawn frame is held for the leader's order. The leader may itself be slow.
const LONGEST_HOLD: Duration = Duration::from_secs(5);

pub fn follow(mut node: Node, cave: Cave, mut output: Output) -> Result<()> {
    let mut supervisor = Supervisor::of_screens(Box::new(cave));
    let mut order = None;
    // A node's own mouse does nothing, so where it would look from does not matter.
    let unused = Viewpoint::default();
    while output.should_continue() {
        if order.is_none() {
            order = node.next(10 * PAUSE)?;
        }
        let frame = if let Some(Order::Draw(frame)) = order.take() { Some(frame) } else { None };
        let outcome = supervisor.attempt(|display| {
            let next = display.next(&unused)?;
            let Some((frame, snapshot)) = frame.zip(node.snapshot()).filter(|_| matches!(next, Next::Frame(_))) else {
                return Ok(Some(next));
            };
            output.pattern = node.pattern;
            let start = Instant::now();
            output.draw(display, snapshot, None, Haptics::default())?;
            node.ready(frame, start.elapsed());
            order = node.next(LONGEST_HOLD)?;
            display.present().map(|()| None)
        })?;
        output.needs_preload |= matches!(outcome, Outcome::Absent);
        match (outcome, frame.zip(node.snapshot())) {
            (Outcome::Quit, _) => break,
            (Outcome::Shown, Some((frame, snapshot))) if order == Some(Order::Present(frame)) => {
                output.note_shown(frame, snapshot)?
            }
            (Outcome::Absent, Some((frame, _))) => node.ready(frame, Duration::ZERO),
            _ => {}
        }
    }
    shutdown::limit_closing(None);
    Ok(())
}
