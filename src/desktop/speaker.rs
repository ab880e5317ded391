//! The sound device. A thread opens it, and opens it again whenever it has gone; meanwhile there is silence.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{BufferSize, Device, ErrorKind, FromSample, SampleFormat, SizedSample, Stream, StreamConfig};

use super::voices;
use crate::effect::{Effect, Soundscape};
use crate::mixer::{Mixer, Renderer};

const POLL: Duration = Duration::from_secs(1);
/// A device has gone once it is at fault in so many polls running. PulseAudio often gives an error as it starts, and
/// then plays.
const FAULTY_POLLS: u32 = 3;
/// About 20 ms, which a busy PC can keep up.
const BUFFER_FRAMES: u32 = 1024;

pub struct Speaker {
    open: Option<Open>,
    /// Each is the device's latest state.
    changes: Receiver<Option<Open>>,
    /// Dropping its sender ends the thread.
    thread: Option<(Sender<()>, JoinHandle<()>)>,
}

struct Open {
    mixer: Mixer,
    status: Arc<Status>,
}

/// What the device's own thread reports.
#[derive(Default)]
struct Status {
    latency_us: AtomicU64,
    has_asked: AtomicBool,
    error: Mutex<Option<cpal::Error>>,
}

impl Status {
    /// What has been wrong since the last call.
    fn take_fault(&self) -> Option<String> {
        let has_asked = self.has_asked.swap(false, Relaxed);
        match self.error.lock().unwrap().take() {
            Some(error) => Some(error.to_string()),
            None => (!has_asked).then(|| "it asks for no sound".to_owned()),
        }
    }

    /// Polls after each `wait`, and gives the last fault. There is none if `wait` ends it.
    fn until_gone(&self, mut wait: impl FnMut() -> bool) -> Option<String> {
        let mut faulty_polls = 0;
        while wait() {
            let fault = self.take_fault();
            faulty_polls = if fault.is_some() { faulty_polls + 1 } else { 0 };
            if faulty_polls == FAULTY_POLLS {
                return fault;
            }
        }
        None
    }
}

impl Speaker {
    /// `wanted` is part of a device's name. With none, it is the system's usual one.
    pub fn start(wanted: Option<String>) -> Speaker {
        let (sender, changes) = channel();
        let (stop, stopped) = channel();
        let thread = std::thread::spawn(move || keep_open(wanted.as_deref(), &sender, &stopped));
        Speaker { open: None, changes, thread: Some((stop, thread)) }
    }

    pub fn latency_s(&self) -> f64 {
        self.open.as_ref().map_or(0.0, |open| open.status.latency_us.load(Relaxed) as f64 / 1e6)
    }

    /// To be called once a frame.
    pub fn play(&mut self, soundscape: &Soundscape, effects: &[Effect]) {
        if let Some(change) = self.changes.try_iter().last() {
            self.open = change;
        }
        let latency_s = self.latency_s();
        let Some(Open { mixer, .. }) = &mut self.open else { return };
        mixer.update(soundscape, latency_s);
        for effect in effects {
            if let Effect::Cue { cue, position } = *effect {
                mixer.cue(cue, position);
            }
        }
    }
}

/// A driver's code must not still be running as the process ends.
impl Drop for Speaker {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.thread.take() {
            drop(stop);
            _ = thread.join();
        }
    }
}

/// Each change is logged once.
fn keep_open(wanted: Option<&str>, changes: &Sender<Option<Open>>, stopped: &Receiver<()>) {
    let wait = || stopped.recv_timeout(POLL) == Err(RecvTimeoutError::Timeout);
    let mut has_told = false;
    loop {
        match open(wanted) {
            Ok((name, _stream, open)) => {
                tracing::info!("playing sound on {name}");
                let status = open.status.clone();
                _ = changes.send(Some(open));
                let Some(cause) = status.until_gone(wait) else { return };
                tracing::warn!("the sound device has gone ({cause}); going on in silence until it comes back");
                _ = changes.send(None);
            }
            Err(error) if !has_told => tracing::warn!("going on in silence, because {error:#}"),
            Err(_) => {}
        }
        has_told = true;
        if !wait() {
            return;
        }
    }
}

/// For `doctor`: which one opens unless a site names another, and then each that there is.
pub fn report() -> String {
    let _complaints = hush_alsa();
    let usual = open(None).map_or_else(|error| format!("no; {error:#}"), |(name, ..)| format!("yes, on {name}"));
    devices().iter().fold(usual, |report, device| format!("{report}\n        {}", name_of(device)))
}

/// ALSA would print a page of complaints at each try. This thread's go to the result instead.
fn hush_alsa() -> impl Sized {
    #[cfg(target_os = "linux")]
    alsa::Output::local_error_handler()
}

fn devices() -> Vec<Device> {
    cpal::default_host().output_devices().into_iter().flatten().collect()
}

/// On Linux several ways to one card share a name, and their ids differ.
fn name_of(device: &Device) -> String {
    let name = device.description().map(|description| description.name().to_owned()).unwrap_or_default();
    match device.id() {
        Ok(id) if cfg!(target_os = "linux") => format!("{name} ({id})"),
        _ => name,
    }
}

fn open(wanted: Option<&str>) -> Result<(String, Stream, Open)> {
    let _complaints = hush_alsa();
    let Some(wanted) = wanted else {
        let device = cpal::default_host().default_output_device().context("there is none");
        return device.and_then(|device| start(&device)).context("no sound device will open");
    };
    let is_wanted = |device: &&Device| name_of(device).to_lowercase().contains(&wanted.to_lowercase());
    let mut started = Err(anyhow!("there is none"));
    for device in devices().iter().filter(is_wanted) {
        started = start(device);
        if started.is_ok() {
            break;
        }
    }
    started.with_context(|| format!("no sound device called `{wanted}` will open; `ocularium doctor` lists them"))
}

fn start(device: &Device) -> Result<(String, Stream, Open)> {
    let usual = device.default_output_config()?;
    let mut config = usual.config();
    if let cpal::SupportedBufferSize::Range { min, max } = *usual.buffer_size() {
        config.buffer_size = BufferSize::Fixed(BUFFER_FRAMES.max(min).min(max));
    }
    let (mixer, renderer) = Mixer::new(config.sample_rate, voices::pub_sounds());
    let status = Arc::new(Status::default());
    let build = match usual.sample_format() {
        SampleFormat::F32 => build_stream::<f32>,
        SampleFormat::I16 => build_stream::<i16>,
        SampleFormat::I24 => build_stream::<cpal::I24>,
        SampleFormat::I32 => build_stream::<i32>,
        other => bail!("it takes samples as {other}"),
    };
    let stream = build(device, config, renderer, status.clone())?;
    stream.play()?;
    Ok((name_of(device), stream, Open { mixer, status }))
}

fn build_stream<T: SizedSample + FromSample<f32>>(
    device: &Device,
    config: StreamConfig,
    mut renderer: Renderer,
    status: Arc<Status>,
) -> Result<Stream> {
    let failures = status.clone();
    let mut mixed = Vec::new();
    let fill = move |out: &mut [T], info: &cpal::OutputCallbackInfo| {
        let latency = info.timestamp().playback.duration_since(info.timestamp().callback);
        status.latency_us.store(latency.as_micros() as u64, Relaxed);
        status.has_asked.store(true, Relaxed);
        mixed.resize(out.len(), 0.0);
        renderer.on_start_processing();
        renderer.process(&mut mixed, config.channels);
        out.iter_mut().zip(&mixed).for_each(|(out, &sample)| *out = T::from_sample(sample));
    };
    let fail = move |error: cpal::Error| {
        let passes = matches!(error.kind(), ErrorKind::Xrun | ErrorKind::DeviceChanged | ErrorKind::RealtimeDenied);
        if !passes {
            *failures.error.lock().unwrap() = Some(error);
        }
    };
    Ok(device.build_output_stream(config, fill, fail, None)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each poll is whether the device asked for sound, and whether it gave an error.
    fn cause_of_loss(polls: &[(bool, bool)]) -> Option<String> {
        let status = Status::default();
        let mut polls = polls.iter();
        status.until_gone(|| {
            let Some(&(has_asked, has_failed)) = polls.next() else { return false };
            status.has_asked.store(has_asked, Relaxed);
            if has_failed {
                *status.error.lock().unwrap() = Some(cpal::Error::with_message(ErrorKind::BackendError, "I/O error"));
            }
            true
        })
    }

    #[test]
    fn a_device_has_gone_only_if_its_fault_lasts() {
        let [playing, failing, idle] = [(true, false), (true, true), (false, false)];
        assert_eq!(cause_of_loss(&[failing, playing, playing, playing]), None);
        assert_eq!(cause_of_loss(&[idle, failing, playing, failing, idle, playing]), None);
        assert_eq!(cause_of_loss(&[playing, failing, failing, failing]).unwrap(), "I/O error");
        assert_eq!(cause_of_loss(&[playing, idle, idle, idle]).unwrap(), "it asks for no sound");
    }
}
