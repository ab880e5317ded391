//! A fixed visit through every station, drawn in stereo with no display, and timed.

use std::io::Write;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use glam::{Quat, Vec3};
use serde_json::{Map, Value, json};
use strum::VariantArray;

use super::arguments::Bench;
use crate::app::{Action, App, FrameInput};
use crate::desktop::display::offscreen::Offscreen;
use crate::desktop::loader::Loader;
use crate::desktop::site;
use crate::exhibit::draw::Resolution;
use crate::input::{Device, Hand, Input, Pose};
use crate::scene::{Content, Scene, View};
use crate::stations::r#pub::PubAction;
use crate::stations::{StationAction, StationId};
use crate::vulkan::{FASTEST, Gpu, Options, Timings};

const FRAME_S: f64 = 1.0 / 90.0;
/// A Quest 3's left eye, roughly: left, right, up and down in degrees.
const FIELD_DEG: [f32; 4] = [-54.0, 40.0, 44.0, -55.0];
/// Its height in pixels. A smaller run draws the same models, so that it differs only in its pixels.
const HEADSET_ROWS: u32 = 2208;
const HALF_SPACING_M: f32 = 0.0315;
const EYES_M: Vec3 = Vec3::new(0.0, 1.6, 0.0);

struct Sample {
    station: StationId,
    cpu_ms: f32,
    gpu: Timings,
    flat_ms: f32,
    triangles: u64,
    draws: usize,
    uploaded_bytes: usize,
}

type Measure = fn(&Sample) -> f32;

fn percentile<'a>(samples: impl Iterator<Item = &'a Sample>, share: f32, value: Measure) -> f64 {
    let mut values: Vec<f32> = samples.map(value).collect();
    values.sort_by(f32::total_cmp);
    let rank = ((values.len() as f32 * share).ceil() as usize).saturating_sub(1);
    values.get(rank).map_or(0.0, |&value| rounded(value))
}

fn rounded(ms: f32) -> f64 {
    (f64::from(ms) * 1000.0).round() / 1000.0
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
    let mut figures = Map::new();
    for (name, value) in measures {
        for percent in [50, 99] {
            figures.insert(
                format!("{name}_ms_p{percent}"),
                percentile(samples.clone(), percent as f32 / 100.0, value).into(),
            );
        }
    }
    figures.insert("triangles".into(), samples.clone().map(|sample| sample.triangles).max().into());
    figures.insert("draws".into(), samples.clone().map(|sample| sample.draws).max().into());
    figures.insert("uploaded_kb".into(), samples.map(|sample| sample.uploaded_bytes / 1000).max().into());
    figures
}

pub fn run(arguments: &Bench) -> Result<()> {
    let gpu = Gpu::new(&FASTEST, &[], &[])?;
    let stations = if arguments.avatars.is_some() { &[StationId::Pub] } else { StationId::VARIANTS };
    let frames = arguments.frames.unwrap_or(if gpu.is_software() { 24 } else { 1080 }) as usize;
    let options = Options { views: 2, ..Options::live(&gpu, Offscreen::FORMAT) };
    let mut shaded = Offscreen::on(&gpu, arguments.size, 2, options)?;
    let mut flat = Offscreen::on(&gpu, arguments.size, 2, Options { flat: true, ..options })?;
    let samples = measure([&mut shaded, &mut flat], arguments, stations, frames)?;
    let empty_ms = empty_frame_ms(&mut shaded)?;

    let mut by_station = Vec::new();
    for &station in stations {
        let at_station = samples.iter().filter(|sample| sample.station == station);
        if at_station.clone().next().is_some() {
            by_station.push((station.spec().id, summary(at_station)));
        }
    }
    let mut whole = summary(samples.iter());
    let (width, height) = arguments.size;
    let mut out = std::io::stdout().lock();
    if arguments.json {
        whole.insert("device".into(), json!(gpu.name()));
        whole.insert("size".into(), json!([width, height]));
        whole.insert("frames".into(), json!(frames));
        whole.insert("empty_gpu_ms".into(), rounded(empty_ms).into());
        whole.insert("avatars".into(), json!(arguments.avatars));
        whole.insert("stations".into(), by_station.into_iter().collect());
        return Ok(writeln!(out, "{}", Value::Object(whole))?);
    }
    writeln!(out, "{}: two views of {width}x{height} with 4x MSAA, {frames} frames; times in ms", gpu.name())?;
    writeln!(out, "A frame with nothing in it takes the GPU {empty_ms:.3}.\n")?;
    let columns =
        ["cpu_ms_p50", "cpu_ms_p99", "gpu_ms_p50", "gpu_ms_p99", "sight_gpu_ms_p50", "flat_gpu_ms_p50", "triangles"];
    let headings = columns.map(|name| format!("{:>14}", name.replace("_ms", "").replace('_', " ")));
    writeln!(out, "{:10}{}", "station", headings.concat())?;
    by_station.push(("all", whole));
    for (name, figures) in by_station {
        writeln!(out, "{name:10}{}", columns.map(|key| format!("{:>14}", figures[key].to_string())).concat())?;
    }
    Ok(())
}

/// The time to clear both views and resolve their samples, which no scene can beat. The first tries warm the GPU up.
fn empty_frame_ms(offscreen: &mut Offscreen) -> Result<f32> {
    let mut least_ms = f32::INFINITY;
    for _ in 0..5 {
        least_ms = least_ms.min(timed_draw(offscreen, &Scene::default())?.total_ms());
    }
    Ok(least_ms)
}

fn timed_draw(offscreen: &mut Offscreen, scene: &Scene) -> Result<Timings> {
    offscreen.draw(scene, Content::Views(&stereo_views()))?;
    offscreen.renderer.finish()?;
    offscreen.renderer.timings().context("this device has no timestamps")
}

fn measure(
    [shaded, flat]: [&mut Offscreen; 2],
    arguments: &Bench,
    stations: &[StationId],
    frames: usize,
) -> Result<Vec<Sample>> {
    let site = Arc::new(site::built_in());
    let mut composer = super::composer(None, &site)?.ready();
    composer.resolution = Resolution::of_room(stereo_views()[0].pixel_m(arguments.size.1.max(HEADSET_ROWS) as f32));
    let mut app = App::new(crate::app::Options::new(site));
    let mut loader = Loader::default();
    let mut scene = Scene::default();

    // One untimed frame at each station comes first, in which a software driver compiles its shaders. One more
    // finishes the uploads.
    let untimed = [stations, &stations[stations.len() - 1..]].concat();
    let timed = (0..frames).map(|frame| stations[frame * stations.len() / frames]);
    let mut samples = Vec::new();
    let mut last_station = None;
    for (frame, station) in untimed.iter().copied().chain(timed).enumerate() {
        let mut input = scripted_input(frame);
        if let (0, Some(count)) = (frame, arguments.avatars) {
            input.actions.push(StationAction::Pub(PubAction::Fill(count.into())).into());
        }
        if last_station != Some(station) {
            input.actions.push(Action::GoTo(station));
            last_station = Some(station);
        }

        shaded.renderer.prepare()?;
        let start = Instant::now();
        let snapshot = app.frame(input).snapshot;
        composer.compose(snapshot, &mut scene);
        loader.update(&mut composer, snapshot, &mut scene, Duration::from_secs_f64(FRAME_S));
        if frame == 0 {
            composer.preload(snapshot, &mut scene);
        }
        let gpu = timed_draw(shaded, &scene)?;
        samples.push(Sample {
            station,
            cpu_ms: shaded.renderer.submitted().duration_since(start).as_secs_f32() * 1000.0,
            gpu,
            flat_ms: timed_draw(flat, &scene)?.total_ms(),
            triangles: scene.triangles(),
            draws: scene.draws.len(),
            uploaded_bytes: shaded.renderer.uploaded_bytes(),
        });
        loader.start_jobs(&mut composer);
        // Its thread would take a core from the next frame's timing.
        loader.finish_job();
    }
    Ok(samples.split_off(untimed.len()))
}

fn head() -> Pose {
    Pose { position: EYES_M, orientation: Quat::from_rotation_x(-0.1) }
}

fn stereo_views() -> [View; 2] {
    let [left, right, up, down] = FIELD_DEG.map(f32::to_radians);
    let view =
        |aside_m: f32, angles| View { position: EYES_M + Vec3::X * aside_m, orientation: head().orientation, angles };
    [view(-HALF_SPACING_M, [left, right, up, down]), view(HALF_SPACING_M, [-right, -left, up, down])]
}

/// One hand sweeps its ray to and fro, and the wheel takes the object near and far.
fn scripted_input(frame: usize) -> FrameInput {
    let time = Duration::from_secs_f64(frame as f64 * FRAME_S);
    let phase = time.as_secs_f32();
    let aim = Pose::looking(Vec3::new(0.2, 1.3, -0.2), Vec3::new(0.9 * (0.7 * phase).sin(), -0.1, -1.0));
    let hands = [None, Some(Hand::pointing(Device::Controller, aim))];
    let visitor = Input { head: Some(head()), hands, wheel: 0.1 * (2.0 * phase).cos(), ..Input::default() };
    FrameInput { time, visitor, ..FrameInput::default() }
}
