//! Writes a scenario as numbered pictures and its sound, for a planetarium's own player.

use std::io::Write;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use image::RgbImage;
use indicatif::{ProgressBar, ProgressStyle};

use super::render::png;
use crate::app::{App, FrameInput, Options, Snapshot};
use crate::desktop::{files, voices};
use crate::exhibit::placement::Placement;
use crate::formats::scenario::Scenario;
use crate::formats::site::Site;
use crate::input::{Input, Pose};
use crate::mixer::Mixer;

const RATE_HZ: u32 = 48_000;
/// At most six digits number them.
const MOST_FRAMES: f64 = 1e6;

/// The scenario is replayed where the exhibit stands in a room, to a `head` that keeps still.
pub fn write(
    scenario: Scenario,
    site: Arc<Site>,
    (placement, head): (Placement, Pose),
    fps: u32,
    folder: &Path,
    mut draw: impl FnMut(Snapshot) -> Result<RgbImage>,
) -> Result<()> {
    let count = (scenario.duration_s * f64::from(fps)).round().max(1.0);
    ensure!(count <= MOST_FRAMES, "that would be {count} frames; shorten `duration_s`, or lower --fps");
    let count = count as u64;
    std::fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
    ensure!(
        folder.read_dir()?.next().is_none(),
        "{} is not empty, and a player would mix its files with these; name a new folder",
        folder.display()
    );
    let wav = folder.join("sound.wav");
    let cannot_write = || format!("cannot write {}", wav.display());
    let format = hound::WavSpec {
        channels: 2,
        sample_rate: RATE_HZ,
        bits_per_sample: 16,
        sample_format: hound::SampleFormat::Int,
    };
    let mut sound = hound::WavWriter::create(&wav, format).with_context(cannot_write)?;
    let (mut mixer, mut renderer) = Mixer::new(RATE_HZ, voices::pub_sounds());

    let seed = scenario.seed;
    let mut app = App::new(Options { placement: Some(placement), replay: Some(scenario), seed, ..Options::new(site) });
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} frames, {eta} to go")?;
    let progress = ProgressBar::new(count).with_style(style);
    let samples_before = |frame: u64| frame * u64::from(RATE_HZ) / u64::from(fps);
    for frame in 0..count {
        let time = Duration::from_secs(frame) / fps;
        let output = app.frame(FrameInput {
            time,
            visitor: Input { head: Some(head), ..Input::default() },
            ..FrameInput::default()
        });
        mixer.update(&output.soundscape, 0.0);
        let mut samples = vec![0.0; 2 * (samples_before(frame + 1) - samples_before(frame)) as usize];
        renderer.on_start_processing();
        renderer.process(&mut samples, 2);
        for sample in samples {
            sound.write_sample((sample * f32::from(i16::MAX)) as i16).with_context(cannot_write)?;
        }
        // A film need not say that it is a replay.
        let picture = draw(Snapshot { banner: Default::default(), ..output.snapshot.clone() })?;
        files::save(&folder.join(format!("frame-{frame:06}.png")), png(&picture)?)?;
        progress.inc(1);
    }
    progress.finish_and_clear();
    sound.finalize().with_context(cannot_write)?;
    Ok(writeln!(std::io::stdout(), "Wrote {count} frames, at {fps} a second, and sound.wav in {}", folder.display())?)
}
