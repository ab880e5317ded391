//! The PC's window while there is a headset. It has a thread and a GPU queue of its own, so the
//! headset's frames never wait for it.

use std::sync::mpsc::{Receiver, SyncSender, TryRecvError, sync_channel};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::{PAUSE, RETRY};
use crate::app::{Composer, Snapshot};
use crate::desktop::cli::arguments::Run;
use crate::desktop::display::window::Window;
use crate::desktop::display::{Display, Haptics, Next, is_device_lost};
use crate::desktop::loader::Loader;
use crate::input::Input;
use crate::scene::Scene;

/// Beside a headset it draws at most 30 frames a second, and for at most this share of the time.
const SHORTEST_FRAME: Duration = Duration::from_millis(33);
const BUSY_SHARE: f32 = 0.25;

pub struct Spectator {
    /// The window sends its input, and is answered with a snapshot and whether a headset is drawing too.
    inputs: Receiver<Input>,
    snapshots: SyncSender<(Snapshot, bool)>,
    thread: JoinHandle<()>,
}

pub enum Polled {
    Nothing,
    /// Must be answered with [`Spectator::show`].
    Input(Box<Input>),
    Closed,
}

impl Spectator {
    pub fn start(&Run { size, kiosk, full_quality, .. }: &Run, composer: Composer, first: Snapshot) -> Spectator {
        let (send, inputs) = sync_channel(1);
        let (snapshots, receive) = sync_channel(1);
        let thread = std::thread::spawn(move || {
            if let Err(error) = Window::open(size, kiosk)
                .and_then(|window| watch(window, full_quality, composer, first, &send, &receive))
            {
                tracing::info!("there is no spectator window, because {error:#}");
            }
        });
        Spectator { inputs, snapshots, thread }
    }

    pub fn poll(&self) -> Polled {
        match self.inputs.try_recv() {
            Ok(input) => Polled::Input(Box::new(input)),
            Err(TryRecvError::Empty) => Polled::Nothing,
            Err(TryRecvError::Disconnected) => Polled::Closed,
        }
    }

    pub fn show(&self, snapshot: Snapshot, beside_headset: bool) {
        _ = self.snapshots.try_send((snapshot, beside_headset));
    }

    pub fn finish(self) {
        drop(self.inputs);
        drop(self.snapshots);
        _ = self.thread.join();
    }
}

fn watch(
    mut window: Window,
    full_quality: bool,
    mut composer: Composer,
    mut snapshot: Snapshot,
    send: &SyncSender<Input>,
    receive: &Receiver<(Snapshot, bool)>,
) -> Result<()> {
    let mut scene = Scene::default();
    let mut loader = Loader::default();
    let mut last_start = Instant::now();
    let mut is_lost = false;
    loop {
        let (input, visible) = match window.next(&snapshot.exhibit.viewpoint()) {
            Ok(Next::Quit) => return Ok(()),
            Ok(Next::Frame(input)) => (*input, true),
            Err(error) if !is_device_lost(&error) => return Err(error),
            _ => (Input::default(), false),
        };
        let Some((next, beside_headset)) = send.send(input).ok().and_then(|()| receive.recv().ok()) else {
            return Ok(());
        };
        snapshot = next;
        if !visible {
            std::thread::sleep(if is_lost { RETRY } else { 10 * PAUSE });
            continue;
        }
        let start = Instant::now();
        composer.detail = if full_quality { window.at_full_quality() } else { window.detail() };
        composer.resolution = window.resolution();
        composer.compose(&snapshot, &mut scene);
        loader.update(&mut composer, &snapshot, &mut scene, start - last_start);
        last_start = start;
        match window.show(&scene, &snapshot.exhibit.viewpoint(), Haptics::default()).and_then(|()| window.present()) {
            Err(error) if !is_device_lost(&error) => return Err(error),
            Err(_) if !is_lost => {
                is_lost = true;
                tracing::warn!("the spectator window has lost its GPU; trying again");
            }
            outcome => is_lost = outcome.is_err(),
        }
        loader.start_jobs(&mut composer);
        if beside_headset {
            window.finish();
            let took = start.elapsed();
            // Waiting for the monitor is not work, so only a slow frame earns a longer rest.
            std::thread::sleep(if took > SHORTEST_FRAME {
                took.mul_f32(1.0 / BUSY_SHARE - 1.0).min(2 * RETRY)
            } else {
                SHORTEST_FRAME - took
            });
        }
    }
}
