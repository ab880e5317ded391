//! The `calibrate` commands.

use std::io::Write;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde_json::json;

use crate::cave::import::{self, Folders};
use crate::cave::{Calibration, Projector, align, check};
use crate::files;
use crate::input::Pose;
use crate::input::tracker::{Setup, Trackers};

const POLL: Duration = Duration::from_millis(10);

pub fn check(path: &Path, as_json: bool) -> Result<()> {
    let calibration = files::read(path, Calibration::parse)?;
    // A node's warps may be on that PC alone.
    for window in &calibration.windows {
        match Projector::load(&calibration, window, files::folder_of(path)) {
            Err(error) if calibration.node_of(window) != calibration.leader() => tracing::warn!("{error:#}"),
            outcome => _ = outcome?,
        }
    }
    let (warnings, out) = (check::warnings(&calibration), &mut std::io::stdout().lock());
    match as_json {
        true => writeln!(
            out,
            "{}",
            json!({ "walls": calibration.walls, "viewer": calibration.viewer, "warnings": warnings })
        )?,
        false => write!(out, "{}", check::report(&calibration))?,
    }
    warnings.iter().for_each(|warning| tracing::warn!("{warning}"));
    Ok(())
}

pub fn import(path: &Path, out: &Path) -> Result<()> {
    ensure!(
        std::fs::canonicalize(out).ok().is_none_or(|out| std::fs::canonicalize(path).is_ok_and(|path| path != out)),
        "--out is the file that is being imported; give another name"
    );
    let unpacked = out.file_stem().unwrap_or_default().to_string_lossy().into_owned() + "-files";
    let folders = Folders { source: files::folder_of(path), unpacked: Path::new(&unpacked) };
    let imported = files::read_bytes(path, import::LARGEST_MB, |bytes| import::import(&bytes, &folders))?;
    imported.files.iter().try_for_each(|(name, bytes)| files::save(&files::folder_of(out).join(name), bytes))?;
    let notes: String =
        imported.notes.iter().map(|note| format!("# Note: {}\n", note.replace(char::is_control, " "))).collect();
    let text = format!("{notes}\n{}", toml::to_string(&imported.calibration)?);
    // It may hold an alignment, or settings that took an afternoon.
    if out.is_file() && std::fs::read(out)? != text.as_bytes() {
        let kept = files::set_aside(out)?;
        tracing::warn!("the earlier {} is now {}", out.display(), kept.display());
    }
    files::save(out, text)?;
    imported.notes.iter().chain(&check::warnings(&imported.calibration)).for_each(|note| tracing::warn!("{note}"));
    Ok(writeln!(std::io::stdout(), "Wrote {0}. Next: ocularium calibrate check {0}", out.display())?)
}

pub fn align(path: &Path) -> Result<()> {
    let (text, calibration) =
        files::read(path, |text| Calibration::parse(text).map(|calibration| (text.to_owned(), calibration)))?;
    let setup = calibration.tracker.clone().filter(|setup| setup.left.is_some() || setup.right.is_some());
    let setup = setup.with_context(|| {
        format!("{}: add a `[tracker.right]` for the wand that will do the touching", path.display())
    })?;
    let trackers = Trackers::start(&Setup { rotation: glam::DQuat::IDENTITY, offset_m: glam::DVec3::ZERO, ..setup });
    let (marks, out, mut pairs, mut was_pressed) =
        (align::marks(&calibration), &mut std::io::stdout(), Vec::new(), false);
    for (number, (name, mark)) in (1..).zip(&marks) {
        writeln!(
            out,
            "{number} of {}: touch {name} {mark:.3} with the wand's tip, and press its grab button",
            marks.len()
        )?;
        let touched = loop {
            let [left, right] = trackers.read(Pose::default()).hands;
            let pressing = [right, left].into_iter().flatten().find(|hand| hand.pressed);
            match (std::mem::replace(&mut was_pressed, pressing.is_some()), pressing) {
                (false, Some(hand)) => break hand.grip.position.as_dvec3(),
                _ => std::thread::sleep(POLL),
            }
        };
        pairs.push([touched, *mark]);
    }
    let alignment = align::solve(&pairs).context("nothing was saved")?;
    marks
        .iter()
        .zip(&alignment.errors_m)
        .try_for_each(|((name, _), error_m)| writeln!(out, "{:6.1} mm at {name}", 1000.0 * error_m))?;
    files::save(path, alignment.written_into(&text)?)?;
    Ok(writeln!(out, "The error is {:.1} mm rms. Saved in {}", 1000.0 * alignment.rms_m, path.display())?)
}
