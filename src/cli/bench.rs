//! A fixed visit through every station, drawn in stereo with no display, and timed.

use std::io::Write;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result};
use glam::{Quat, Vec3};
use serde_json::{Map, Value, json};

use super::arguments::Bench;
use crate::controls::Station;
use crate::display::offscreen::Offscreen;
use crate::exhibit::panels::Action;
use crate::exhibit::{Exhibit, opening_settings};
use crate::input::{Device, Hand, Input, Pose};
use crate::language::kebab;
use crate::render::{Content, Gpu, Loader, Options, Scene, Timings, View};
use crate::site::Site;
use crate::stage::Stage;

const FRAME_S: f64 = 1.0 / 90.0;
/// Untimed frames at each station, in which a software driver compiles its shaders.
const REHEARSAL: usize = 1;
/// A Quest 3's left eye, roughly: left, right, up and down in degrees.
const FIELD_DEG: [f32; 4] = [-54.0, 40.0, 44.0, -55.0];
const HALF_SPACING_M: f32 = 0.0315;

struct Sample {
    station: Station,
    cpu_ms: f32,
    gpu: Timings,
    flat_ms: f32,
    triangles: u64,
}

type Measure = fn(&Sample) -> f32;

fn percentile<'a>(samples: impl Iterator<Item = &'a Sample>, share: f32, value: Measure) -> f64 {
    let mut values: Vec<f32> = samples.map(value).collect();
    values.sort_by(f32::total_cmp);
    values
        .get(((values.len() as f32 * share).ceil() as usize).saturating_sub(1))
        .map_or(0.0, |&value| (f64::from(value) * 1000.0).round() / 1000.0)
}

fn summary<'a>(samples: impl Iterator<Item = &'a Sample> + Clone) -> Map<String, Value> {
    let measures: [(&str, Measure); 6] = [
        ("cpu", |sample| sample.cpu_ms),
        ("gpu", |sample| sample.gpu.total_ms()),
        ("flat_gpu", |sample| sample.flat_ms),
        ("upload_gpu", |sample| sample.gpu.upload_ms),
        ("sight_gpu", |sample| sample.gpu.sight_ms),
        ("scene_gpu", |sample| sample.gpu.scene_ms),
    ];
    let figures = measures.into_iter().flat_map(|(name, value)| {
        [50, 99].map(|percent| {
            (format!("{name}_ms_p{percent}"), percentile(samples.clone(), percent as f32 / 100.0, value).into())
        })
    });
    figures.chain([("triangles".into(), samples.clone().map(|sample| sample.triangles).max().into())]).collect()
}

pub fn run(arguments: &Bench) -> Result<()> {
    let (site, gpu) = (Arc::new(Site::default()), Gpu::new(&Loader, &[], &[])?);
    let options = Options { views: 2, ..Options::live(&gpu, Offscreen::FORMAT) };
    let (mut shaded, mut flat) = (
        Offscreen::on(&gpu, arguments.size, 2, options)?,
        Offscreen::on(&gpu, arguments.size, 2, Options { flat: true, ..options })?,
    );
    let (mut stage, mut scene) = (Stage::new(None, None, &site)?.sharp(), Scene::default());
    let mut exhibit = Exhibit::new(opening_settings(), Default::default(), site, 0);
    arguments.avatars.into_iter().for_each(|count| exhibit.repeople(count.into()));
    let stations: Vec<Station> = match arguments.avatars {
        Some(_) => vec![Station::Pub],
        None => Station::MENU.into_iter().chain([Station::Welcome]).collect(),
    };

    let head = Pose { position: Vec3::Y * 1.6, orientation: Quat::from_rotation_x(-0.1) };
    let [left, right, up, down] = FIELD_DEG.map(f32::to_radians);
    let views = [(-HALF_SPACING_M, [left, right, up, down]), (HALF_SPACING_M, [-right, -left, up, down])].map(
        |(aside_m, angles)| View { position: head.position + Vec3::X * aside_m, orientation: head.orientation, angles },
    );
    let frames = arguments.frames.unwrap_or(if gpu.is_software() { 22 } else { 990 }) as usize;
    let mut samples = Vec::new();
    let rehearsal = stations.iter().flat_map(|&station| [(station, false); REHEARSAL]);
    let visit = (0..frames).map(|frame| (stations[frame * stations.len() / frames], true));
    for (frame, (station, timed)) in rehearsal.chain(visit).enumerate() {
        // One hand sweeps its ray to and fro, and the wheel takes the object near and far.
        let phase = frame as f32 * FRAME_S as f32;
        let aim = Pose::looking(Vec3::new(0.2, 1.3, -0.2), Vec3::new(0.9 * (0.7 * phase).sin(), -0.1, -1.0));
        let hand = Hand::pointing(Device::Controller, aim);
        let input =
            Input { head: Some(head), hands: [None, Some(hand)], wheel: 0.1 * (2.0 * phase).cos(), ..Input::default() };

        shaded.renderer.prepare()?;
        let start = Instant::now();
        if exhibit.snapshot().settings.viewing.station != station {
            exhibit.act(Action::Station(station));
        }
        exhibit.update(&input, FRAME_S);
        stage.compose(exhibit.snapshot(), &mut scene);
        if frame == 0 {
            stage.forewarn(exhibit.snapshot(), &mut scene);
        }
        shaded.draw(&scene, Content::Views(&views))?;
        let cpu_ms = shaded.renderer.submitted().duration_since(start).as_secs_f32() * 1000.0;
        shaded.renderer.finish()?;
        flat.draw(&scene, Content::Views(&views))?;
        flat.renderer.finish()?;
        let (gpu, flat) =
            shaded.renderer.timings().zip(flat.renderer.timings()).context("this device has no timestamps")?;
        samples.extend(timed.then(|| Sample {
            station,
            cpu_ms,
            gpu,
            flat_ms: flat.total_ms(),
            triangles: scene.triangles(),
        }));
    }

    let at = |station: Station| samples.iter().filter(move |sample| sample.station == station);
    let by_station: Vec<(String, Map<String, Value>)> = stations
        .iter()
        .filter(|&&station| at(station).next().is_some())
        .map(|&station| (kebab(station), summary(at(station))))
        .collect();
    let (mut whole, out, (width, height)) = (summary(samples.iter()), &mut std::io::stdout().lock(), arguments.size);
    if arguments.json {
        let stations = Map::from_iter(by_station.into_iter().map(|(name, figures)| (name, figures.into())));
        let about = [
            ("device", json!(gpu.name())),
            ("size", json!([width, height])),
            ("frames", json!(frames)),
            ("avatars", json!(arguments.avatars)),
            ("stations", stations.into()),
        ];
        whole.extend(about.map(|(key, value)| (key.to_owned(), value)));
        return Ok(writeln!(out, "{}", Value::Object(whole))?);
    }
    writeln!(out, "{}: two views of {width}x{height} with 4x MSAA, {frames} frames; times in ms\n", gpu.name())?;
    let columns =
        ["cpu_ms_p50", "cpu_ms_p99", "gpu_ms_p50", "gpu_ms_p99", "sight_gpu_ms_p50", "flat_gpu_ms_p50", "triangles"];
    writeln!(
        out,
        "{:10}{}",
        "station",
        columns.map(|name| format!("{:>14}", name.replace("_ms", "").replace('_', " "))).concat()
    )?;
    for (name, figures) in by_station.into_iter().chain([("all".into(), whole)]) {
        writeln!(out, "{name:10}{}", columns.map(|key| format!("{:>14}", figures[key].to_string())).concat())?;
    }
    Ok(())
}
