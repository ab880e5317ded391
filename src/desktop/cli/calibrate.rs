//! The `calibrate` commands.

use std::io::Write;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use glam::{DQuat, DVec3};
use serde_json::json;

use crate::desktop::cave::import::{self, Folders};
use crate::desktop::cave::legibility::Legibility;
use crate::desktop::cave::{Calibration, Dome, Fit, Projector, align, check};
use crate::desktop::files;
use crate::desktop::input::tracker::{Setup, Trackers};
use crate::input::Pose;

const POLL: Duration = Duration::from_millis(10);

pub fn check(path: &Path, as_json: bool) -> Result<()> {
    let calibration = files::read(path, Calibration::parse)?;
    let found = Fit::find(&calibration);
    let fit = found.unwrap_or_else(|| Fit::ahead(&calibration));
    let mut projectors = Vec::new();
    for window in calibration.room_windows() {
        match Projector::load(&calibration, window, fit, files::folder_of(path)) {
            Ok(projector) => projectors.push(projector),
            Err(error) if calibration.node_of(window) == calibration.leader() => return Err(error),
            // Another node's warps may be on that PC alone.
            Err(error) => tracing::warn!("{error:#}"),
        }
    }
    let can_judge = projectors.len() == calibration.room_windows().count() && found.is_some();
    let legibility = if can_judge { Legibility::of(&fit, &projectors) } else { Legibility::default() };
    let warnings = [check::warnings(&calibration, found), legibility.warnings()].concat();
    let mut out = std::io::stdout().lock();
    if as_json {
        let dome = |dome: &Dome| json!({ "name": dome.name, "projection": dome.projection, "fov_deg": dome.field_deg(), "tilt_deg": dome.tilt_deg });
        let domes: Vec<_> = calibration.domes.iter().map(dome).collect();
        let report =
            json!({ "walls": calibration.walls, "domes": domes, "viewer": calibration.viewer, "warnings": warnings });
        writeln!(out, "{report}")?;
    } else {
        write!(out, "{}", check::report(&calibration, found, &legibility))?;
    }
    for warning in &warnings {
        tracing::warn!("{warning}");
    }
    Ok(())
}

pub fn import(path: &Path, out: &Path) -> Result<()> {
    let unpacked = out.file_stem().unwrap_or_default().to_string_lossy().into_owned() + "-files";
    let folders = Folders { source: files::folder_of(path), unpacked: Path::new(&unpacked) };
    let imported = files::read_bytes(path, import::LARGEST_MB, |bytes| import::import(&bytes, &folders))?;
    for (name, bytes) in &imported.files {
        files::save(&files::folder_of(out).join(name), bytes)?;
    }
    let notes: String =
        imported.notes.iter().map(|note| format!("# Note: {}\n", note.replace(char::is_control, " "))).collect();
    let text = format!("{notes}\n{}", toml::to_string(&imported.calibration)?);
    // An earlier file is kept, because it may hold an alignment or settings made by hand.
    if out.is_file() && std::fs::read(out)? != text.as_bytes() {
        let kept = files::set_aside(out)?;
        tracing::warn!("the earlier {} is now {}", out.display(), kept.display());
    }
    files::save(out, text)?;
    let warnings = check::warnings(&imported.calibration, Fit::find(&imported.calibration));
    for note in imported.notes.iter().chain(&warnings) {
        tracing::warn!("{note}");
    }
    writeln!(std::io::stdout(), "Wrote {0}. Next: ocularium calibrate check {0}", out.display())?;
    Ok(())
}

pub fn align(path: &Path) -> Result<()> {
    let (text, calibration) =
        files::read(path, |text| Calibration::parse(text).map(|calibration| (text.to_owned(), calibration)))?;
    let setup = calibration.tracker.clone().filter(|setup| setup.left.is_some() || setup.right.is_some());
    let setup = setup.with_context(|| {
        format!("{}: add a `[tracker.right]` for the wand that will do the touching", path.display())
    })?;
    let trackers = Trackers::start(&Setup { rotation: DQuat::IDENTITY, offset_m: DVec3::ZERO, ..setup });
    let marks = align::marks(&calibration);
    ensure!(!marks.is_empty(), "{}: a dome has no corners to touch; give `marks_m` under `[tracker]`", path.display());
    let mut out = std::io::stdout();
    let mut pairs = Vec::new();
    let mut was_pressed = false;
    for (number, (name, mark)) in (1..).zip(&marks) {
        writeln!(
            out,
            "{number} of {}: touch {name} {mark:.3} with the wand's tip, and press its grab button",
            marks.len()
        )?;
        let touched = wait_for_press(&trackers, &mut was_pressed);
        pairs.push([touched, *mark]);
    }
    let alignment = align::solve(&pairs).context("nothing was saved")?;
    for ((name, _), error_m) in marks.iter().zip(&alignment.errors_m) {
        writeln!(out, "{:6.1} mm at {name}", 1000.0 * error_m)?;
    }
    files::save(path, alignment.written_into(&text)?)?;
    writeln!(out, "The error is {:.1} mm rms. Saved in {}", 1000.0 * alignment.rms_m, path.display())?;
    Ok(())
}

/// Where a wand is when its grab button next goes down. A button still held from the last call does not count.
fn wait_for_press(trackers: &Trackers, was_pressed: &mut bool) -> DVec3 {
    loop {
        let [left, right] = trackers.read(Pose::default()).hands;
        let pressing = [right, left].into_iter().flatten().find(|hand| hand.pressed);
        let is_new = !*was_pressed;
        *was_pressed = pressing.is_some();
        if is_new && let Some(hand) = pressing {
            return hand.grip.position.as_dvec3();
        }
        std::thread::sleep(POLL);
    }
}
