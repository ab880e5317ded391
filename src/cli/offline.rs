//! Playing a scenario with no display: to a trace, a picture or a glTF file.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::arguments::{HeadArguments, Models};
use super::{own_face, plot, stage, trace};
use crate::anatomy::face::{Face, Head};
use crate::display::offscreen::Offscreen;
use crate::exhibit::Exhibit;
use crate::render::{Content, Scene};
use crate::scenario::{Player, Scenario};
use crate::site::Site;
use crate::stage::Camera;
use crate::{export, files};

pub fn simulate(path: &Path, out: Option<&Path>, rate_hz: f64, plot: Option<&Path>) -> Result<()> {
    let scenario = files::read(path, Scenario::parse)?;
    let (mut player, mut trace, mut plotted) = (Player::new(&scenario), trace::Trace::create(out, false)?, Vec::new());
    let last_row = (scenario.duration_s * rate_hz + 1e-6) as u64;
    for row in 0..=last_row {
        let time_s = row as f64 / rate_hz;
        player.run_to(time_s);
        trace.write(time_s, player.state())?;
        plotted.extend(plot.filter(|_| row % (1 + last_row / plot::MOST_POINTS as u64) == 0).map(|_| *player.state()));
    }
    trace.flush()?;
    plot.map_or(Ok(()), |path| write(path, plot::svg(&plotted, &Site::default().languages[0])))
}

/// Unlike a save, this may go to a pipe or a device.
fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    std::fs::write(path, bytes).with_context(|| format!("cannot write {}", path.display()))
}

fn reaching(path: &Path, time_s: f64) -> Result<Scenario> {
    let scenario = files::read(path, Scenario::parse)?;
    ensure!(
        time_s <= scenario.duration_s,
        "{}: it ends at {} s; give a --time-s up to that, or a longer `duration_s`",
        path.display(),
        scenario.duration_s
    );
    Ok(scenario)
}

pub fn render(path: &Path, time_s: f64, camera: Camera, size: (u32, u32), out: &Path, models: &Models) -> Result<()> {
    let (scenario, site, mut scene) = (reaching(path, time_s)?, Arc::new(Site::default()), Scene::default());
    let snapshot = Exhibit::still(Player::new(&scenario), time_s, scenario.seed, camera == Camera::Pub, site.clone());
    let view = stage(models, &site)?.sharp().compose_for(camera, &snapshot, size.0 as f32 / size.1 as f32, &mut scene);
    let sight_size = if camera == Camera::Retina { size } else { (1024, 512) };
    let (pictures, mut png) =
        (Offscreen::new(size, 1, sight_size)?.pictures(&scene, Content::Views(&[view]))?, Vec::new());
    pictures[0].write_to(&mut std::io::Cursor::new(&mut png), image::ImageFormat::Png)?;
    write(out, png)
}

pub fn export(path: &Path, time_s: Option<f64>, out: &Path, head: &HeadArguments) -> Result<()> {
    let scenario = reaching(path, time_s.unwrap_or(0.0))?;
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
