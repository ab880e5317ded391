//! Prints what a tracker sends.

use std::io::Write;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use serde_json::json;

use crate::input::tracker::{Address, Heard, Link, Report};

const POLL: Duration = Duration::from_millis(10);

pub fn run(address: &Address, seconds: Option<f64>, as_json: bool) -> Result<()> {
    let (sender, receiver) = mpsc::sync_channel(1024);
    let _link = Link::start(vec![address.clone()], move |heard| match heard {
        Heard::Report(_, report) => _ = sender.send(report),
        Heard::Trouble(trouble) => tracing::warn!("{trouble}"),
    });
    let (start, out, mut answered, mut last_buttons) =
        (Instant::now(), &mut std::io::stdout().lock(), false, Vec::new());
    while seconds.is_none_or(|seconds| start.elapsed().as_secs_f64() < seconds) {
        let Ok(report) = receiver.recv_timeout(POLL) else { continue };
        answered = true;
        match report {
            Report::Pose(pose) if !pose.is_sound() => {}
            Report::Pose(pose) if as_json => writeln!(
                out,
                "{}",
                json!({ "sensor": pose.sensor, "position_m": pose.position_m, "rotation": pose.rotation })
            )?,
            Report::Pose(pose) => writeln!(
                out,
                "sensor {}  position {:+.3} m  rotation {:+.3}",
                pose.sensor, pose.position_m, pose.rotation
            )?,
            _ if as_json => {}
            Report::Button { index, down } => writeln!(out, "button {index} {}", if down { "down" } else { "up" })?,
            Report::Buttons(buttons) if buttons != last_buttons => {
                writeln!(
                    out,
                    "buttons down: {:?}",
                    Vec::from_iter((0..buttons.len()).filter(|&index| buttons[index]))
                )?;
                last_buttons = buttons;
            }
            Report::Analogs(values) if values.iter().any(|&value| value != 0.0) => {
                writeln!(out, "analogs {values:+.2?}")?
            }
            _ => {}
        }
    }
    ensure!(
        answered,
        "nothing was heard from {address}; check the address and the device's spelling, and that the tracker is sending"
    );
    Ok(())
}
