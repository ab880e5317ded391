//! Playing a scenario with no display: to a trace or a glTF file.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::arguments::HeadArguments;
use crate::anatomy::export;
use crate::anatomy::face::UnitWeights;
use crate::app::trace;
use crate::desktop::{faces, files, site};
use crate::exhibit::draw::faces::{CastFile, Quality};
use crate::exhibit::draw::own_models::own_face;
use crate::formats::plot;
use crate::formats::scenario::{Player, Scenario};
use crate::settings::FaceId;

pub fn simulate(path: &Path, out: Option<&Path>, rate_hz: f64, plot: Option<&Path>) -> Result<()> {
    let scenario = files::read_scenario(path)?;
    let mut plotted = Vec::new();
    let rows_per_point = 1 + trace::last_row(&scenario, rate_hz) / plot::MOST_POINTS as u64;
    let keep = |row, state: &_| plotted.extend((row % rows_per_point == 0).then_some(*state));
    files::create_trace(out, false)?.play(&scenario, rate_hz, keep)?;
    plot.map_or(Ok(()), |path| write(path, plot::svg(&plotted, &site::built_in().languages[0])))
}

/// Unlike a save, this may go to a pipe or a device.
pub fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    std::fs::write(path, bytes).with_context(|| format!("cannot write {}", path.display()))
}

/// A scenario that lasts at least until `time_s`.
pub fn read_lasting(path: &Path, time_s: f64) -> Result<Scenario> {
    let scenario = files::read_scenario(path)?;
    ensure!(
        time_s <= scenario.duration_s,
        "{}: it ends at {} s; give a --time-s up to that, or a longer `duration_s`",
        path.display(),
        scenario.duration_s
    );
    Ok(scenario)
}

pub fn export(path: &Path, time_s: Option<f64>, out: &Path, head: &HeadArguments) -> Result<()> {
    let scenario = read_lasting(path, time_s.unwrap_or(0.0))?;
    ensure!(
        time_s.is_some() || scenario.duration_s <= export::LONGEST_S,
        "{}: an animation can last {} s; shorten `duration_s`, or give --time-s for one pose",
        path.display(),
        export::LONGEST_S
    );
    let frames = 0..=(scenario.duration_s * export::FRAMES_PER_S).ceil() as u32;
    let times_s = time_s
        .map_or_else(|| frames.map(|frame| f64::from(frame) / export::FRAMES_PER_S).collect(), |time_s| vec![time_s]);
    let site = faces::with_head(site::built_in(), head);
    let face_of = |player: &Player| site.face.unwrap_or(player.settings.face(None));
    let mut player = Player::new(&scenario);
    // The file's head keeps still, so its eyes must not answer a nod.
    player.nods = false;
    let at_time = |time_s: f64| {
        player.run_to(time_s.min(scenario.duration_s));
        let id = face_of(&player);
        let mouth = UnitWeights::of(&player.settings.viewing, id).speaking(player.mouth(), id);
        export::Frame { state: *player.state(), mouth }
    };
    let mut frames: Vec<_> = times_s.into_iter().map(at_time).collect();
    frames.dedup_by_key(|frame| frame.state.time_s);
    let id = face_of(&player);
    let face = match id {
        FaceId::Cast(person) => CastFile { person, quality: Quality::Fine }.face(faces::cast),
        FaceId::Own(index) => own_face(&site.heads[index], &files::read_model)?,
    };
    write(out, export::glb(face, id, &player.settings, &frames)?)
}
