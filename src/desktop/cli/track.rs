//! Prints what a tracker sends.

use std::io::Write;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use serde_json::json;

use crate::desktop::input::tracker::{Address, Link, LinkEvent, Report};

const POLL: Duration = Duration::from_millis(10);

pub fn run(address: &Address, seconds: Option<f64>, as_json: bool) -> Result<()> {
    let (sender, receiver) = mpsc::sync_channel(1024);
    // A send fails only once the command has finished.
    let _link = Link::start(vec![address.clone()], move |event| match event {
        LinkEvent::Report(_, report) => _ = sender.send(Ok(report)),
        LinkEvent::Warning(warning) => _ = sender.send(Err(warning)),
    });
    let start = Instant::now();
    let mut out = std::io::stdout().lock();
    let mut answered = false;
    let mut cause = format!(
        "nothing was heard from {address}; check the address, the device's spelling and any firewall, and that the tracker is sending"
    );
    let mut last_buttons = Vec::new();
    while seconds.is_none_or(|seconds| start.elapsed().as_secs_f64() < seconds) {
        let report = match receiver.recv_timeout(POLL) {
            Ok(Ok(report)) => report,
            Ok(Err(warning)) => {
                tracing::warn!("{warning}");
                cause = warning;
                continue;
            }
            Err(_) => continue,
        };
        answered = true;
        match report {
            Report::Pose(pose) if !pose.is_valid() => {}
            Report::Pose(pose) if as_json => {
                let line = json!({ "sensor": pose.sensor, "position_m": pose.position_m, "rotation": pose.rotation });
                writeln!(out, "{line}")?;
            }
            Report::Pose(pose) => writeln!(
                out,
                "sensor {}  position {:+.3} m  rotation {:+.3}",
                pose.sensor, pose.position_m, pose.rotation
            )?,
            _ if as_json => {}
            Report::Button { index, down } => writeln!(out, "button {index} {}", if down { "down" } else { "up" })?,
            Report::Buttons(buttons) if buttons != last_buttons => {
                let down: Vec<usize> = (0..buttons.len()).filter(|&index| buttons[index]).collect();
                writeln!(out, "buttons down: {down:?}")?;
                last_buttons = buttons;
            }
            Report::Analogs(values) if values.iter().any(|&value| value != 0.0) => {
                writeln!(out, "analogs {values:+.2?}")?
            }
            _ => {}
        }
    }
    ensure!(answered, cause);
    Ok(())
}
