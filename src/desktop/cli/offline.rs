//! Playing a scenario with no display: to a trace, a picture or a glTF file.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::arguments::{HeadArguments, Models};
use super::{composer, own_face};
use crate::anatomy::export;
use crate::anatomy::face::{Face, Head};
use crate::app::{Camera, still};
use crate::desktop::display::offscreen::Offscreen;
use crate::desktop::{files, plot, site, trace};
use crate::formats::scenario::{Player, Scenario};
use crate::scene::{Content, Scene};

pub fn simulate(path: &Path, out: Option<&Path>, rate_hz: f64, plot: Option<&Path>) -> Result<()> {
    let scenario = files::read_scenario(path)?;
    let mut player = Player::new(&scenario);
    let mut trace = trace::Trace::create(out, false)?;
    let mut plotted = Vec::new();
    let last_row = (scenario.duration_s * rate_hz + 1e-6) as u64;
    let rows_per_point = 1 + last_row / plot::MOST_POINTS as u64;
    for row in 0..=last_row {
        let time_s = row as f64 / rate_hz;
        player.run_to(time_s);
        trace.write(time_s, player.state())?;
        if row % rows_per_point == 0 {
            plotted.push(*player.state());
        }
    }
    trace.flush()?;
    plot.map_or(Ok(()), |path| write(path, plot::svg(&plotted, &site::built_in().languages[0])))
}

/// Unlike a save, this may go to a pipe or a device.
fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    std::fs::write(path, bytes).with_context(|| format!("cannot write {}", path.display()))
}

/// A scenario that lasts at least until `time_s`.
fn read_lasting(path: &Path, time_s: f64) -> Result<Scenario> {
    let scenario = files::read_scenario(path)?;
    ensure!(
        time_s <= scenario.duration_s,
        "{}: it ends at {} s; give a --time-s up to that, or a longer `duration_s`",
        path.display(),
        scenario.duration_s
    );
    Ok(scenario)
}

pub fn render(path: &Path, time_s: f64, camera: Camera, size: (u32, u32), out: &Path, models: &Models) -> Result<()> {
    let site = Arc::new(site::built_in());
    let snapshot = still(&read_lasting(path, time_s)?, time_s, camera, site.clone());
    let mut scene = Scene::default();
    let view =
        camera.compose(&mut composer(models, &site)?.baked(), &snapshot, size.0 as f32 / size.1 as f32, &mut scene);
    let sight_size = if camera == Camera::Retina { size } else { (1024, 512) };
    let pictures = Offscreen::new(size, 1, sight_size)?.pictures(&scene, Content::Views(&[view]))?;
    let mut png = Vec::new();
    pictures[0].write_to(&mut std::io::Cursor::new(&mut png), image::ImageFormat::Png)?;
    write(out, png)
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
    let mut player = Player::new(&scenario);
    let at_time = |time_s: f64| {
        player.run_to(time_s.min(scenario.duration_s));
        *player.state()
    };
    let mut states: Vec<_> = times_s.into_iter().map(at_time).collect();
    states.dedup_by_key(|state| state.time_s);
    let face = own_face(head)?.map_or_else(|| Face::new(Head::built_in()), Ok)?;
    write(out, export::glb(face, &player.settings, &states)?)
}
