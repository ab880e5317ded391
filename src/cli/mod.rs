//! The command line: arguments, files and messages.

mod arguments;
mod doctor;
mod run;
mod trace;

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::Parser;

use crate::anatomy::face::{Face, Head};
use crate::display::offscreen::Offscreen;
use crate::exhibit::Snapshot;
use crate::mistake::Mistake;
use crate::render::Scene;
use crate::rig::{Pair, STEP_S};
use crate::scenario::{Player, Scenario};
use crate::stage::{Camera, Stage};
use crate::{export, model};
use arguments::{Arguments, Command, HeadArguments, Models};

const LARGEST_TEXT_BYTES: u64 = 16 << 20;

/// The whole program.
pub fn main() -> ExitCode {
    tracing_subscriber::fmt().with_writer(std::io::stderr).without_time().with_target(false).init();
    let arguments = Arguments::parse();
    let outcome = match arguments.command.unwrap_or(Command::Run(arguments.run)) {
        Command::Run(arguments) => run::run(&arguments),
        Command::Simulate { scenario, trace, rate_hz } => simulate(&scenario, trace.as_deref(), rate_hz),
        Command::Render { scenario, time_s, camera, size, out, models } => {
            render(&scenario, time_s, camera, size, &out, &models)
        }
        Command::Export { scenario, time_s, out, head } => export(&scenario, time_s, &out, &head),
        Command::Doctor => doctor::report(),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        // A reader such as `head` has seen all that it wants.
        Err(error)
            if error
                .downcast_ref::<std::io::Error>()
                .is_some_and(|error| error.kind() == std::io::ErrorKind::BrokenPipe) =>
        {
            ExitCode::SUCCESS
        }
        Err(error) => {
            tracing::error!("{error:#}");
            ExitCode::FAILURE
        }
    }
}

fn read<T>(path: &Path, parse: fn(&str) -> Result<T, Mistake>) -> Result<T> {
    let attempt = || {
        ensure!(
            std::fs::metadata(path)?.len() <= LARGEST_TEXT_BYTES,
            "it is larger than the limit of {} MB",
            LARGEST_TEXT_BYTES >> 20
        );
        let text =
            String::from_utf8(std::fs::read(path)?).ok().context("it is not UTF-8 text; save it again as UTF-8")?;
        Ok(parse(&text)?)
    };
    attempt().with_context(|| path.display().to_string())
}

fn face(arguments: &HeadArguments) -> Result<Face> {
    let Some(path) = &arguments.head else { return Face::new(Head::built_in()) };
    let names = arguments.eye_nodes.clone().map(|(left, right)| Pair { left, right });
    Head::imported(model::open(path)?, names.as_ref())
        .and_then(Face::new)
        .with_context(|| format!("cannot bind {}", path.display()))
}

fn stage(models: &Models) -> Result<Stage> {
    Stage::new(|| face(&models.head), models.object.as_deref().map(model::open).transpose()?)
}

fn simulate(path: &Path, out: Option<&Path>, rate_hz: f64) -> Result<()> {
    let scenario = read(path, Scenario::parse)?;
    let (mut player, mut trace) = (Player::new(&scenario), trace::Trace::create(out, false)?);
    for row in 0..=(scenario.duration_s * rate_hz + 1e-6) as u64 {
        let time_s = row as f64 / rate_hz;
        player.run_to(time_s);
        trace.write(time_s, player.state(), None)?;
    }
    trace.flush()
}

/// The scenario's picture at a time within it.
fn snapshot_at(path: &Path, scenario: &Scenario, time_s: f64) -> Result<Snapshot> {
    ensure!(
        time_s <= scenario.duration_s,
        "{}: it ends at {} s; give a --time-s up to that, or a longer `duration_s`",
        path.display(),
        scenario.duration_s
    );
    let mut player = Player::new(scenario);
    let mut snapshot = Snapshot::new(player.settings, *player.state());
    for step in 1..=(time_s / STEP_S).round() as u64 {
        player.run_to(step as f64 * STEP_S);
        snapshot.record(player.state());
    }
    Ok(Snapshot { plot: snapshot.plot, ..Snapshot::new(player.settings, snapshot.state) })
}

fn render(path: &Path, time_s: f64, camera: Camera, size: (u32, u32), out: &Path, models: &Models) -> Result<()> {
    let (snapshot, mut scene) = (snapshot_at(path, &read(path, Scenario::parse)?, time_s)?, Scene::default());
    let view = stage(models)?.compose_for(camera, &snapshot, size.0 as f32 / size.1 as f32, &mut scene);
    let sight_size = if camera == Camera::Retina { size } else { (1024, 512) };
    let picture = Offscreen::new(size, 1, sight_size)?.pictures(&scene, &[view])?.remove(0);
    picture.save_with_format(out, image::ImageFormat::Png).with_context(|| format!("cannot write {}", out.display()))
}

fn export(path: &Path, time_s: Option<f64>, out: &Path, head: &HeadArguments) -> Result<()> {
    let scenario = read(path, Scenario::parse)?;
    let bytes = match time_s {
        Some(time_s) => {
            let Snapshot { settings, state, .. } = snapshot_at(path, &scenario, time_s)?;
            export::glb(face(head)?, &settings, &[state])
        }
        None => {
            ensure!(
                scenario.duration_s <= export::LONGEST_S,
                "{}: an animation can last {} s; shorten `duration_s`, or give --time-s for one pose",
                path.display(),
                export::LONGEST_S
            );
            let mut player = Player::new(&scenario);
            let frames = (scenario.duration_s * export::FRAMES_PER_S).ceil() as u32;
            let at_frame = |frame| {
                player.run_to((f64::from(frame) / export::FRAMES_PER_S).min(scenario.duration_s));
                *player.state()
            };
            let mut states: Vec<_> = (0..=frames).map(at_frame).collect();
            states.dedup_by_key(|state| state.time_s);
            export::glb(face(head)?, &player.settings, &states)
        }
    };
    std::fs::write(out, bytes?).with_context(|| format!("cannot write {}", out.display()))
}
