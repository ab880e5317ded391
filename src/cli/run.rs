//! The one frame loop.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::arguments::{DisplayKind, Run};
use super::trace::Trace;
use crate::display::headset::{self, Headset, Runtime};
use crate::display::window::Window;
use crate::display::{Display, Next};
use crate::exhibit::keymap::{self, Keymap};
use crate::exhibit::{Exhibit, opening_settings};
use crate::input::Input;
use crate::render::Scene;
use crate::stage::Stage;

/// After a longer stall the eyes carry on from where they were.
const LONGEST_FRAME_S: f64 = 2.0;
const PAUSE: Duration = Duration::from_millis(10);
const RETRY: Duration = Duration::from_secs(1);

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

struct Show {
    exhibit: Exhibit,
    stage: Stage,
    scene: Scene,
    trace: Option<Trace>,
    #[cfg(feature = "gamepad")]
    gamepads: crate::input::gamepad::Gamepads,
    first_frame: Option<Instant>,
    last_frame: Option<Instant>,
}

pub fn run(arguments: &Run) -> Result<()> {
    let keymap = arguments
        .keymap
        .as_deref()
        .map_or_else(|| Ok(Keymap::parse(keymap::DEFAULT)?), |path| super::read(path, Keymap::parse))?;
    let stage = super::stage(&arguments.models)?;
    let mut display = Some(open(arguments)?);
    let seed = std::time::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_secs());
    let mut show = Show {
        exhibit: Exhibit::new(opening_settings(), keymap, seed),
        stage,
        scene: Scene::default(),
        trace: arguments.trace.as_deref().map(|path| Trace::create(Some(path), true)).transpose()?,
        #[cfg(feature = "gamepad")]
        gamepads: crate::input::gamepad::Gamepads::new(),
        first_frame: None,
        last_frame: None,
    };
    ctrlc::set_handler(|| INTERRUPTED.store(true, Ordering::Relaxed))?;

    let out_of_time = |show: &Show| {
        arguments.seconds.zip(show.first_frame).is_some_and(|(seconds, first)| first.elapsed().as_secs_f64() >= seconds)
    };
    while !INTERRUPTED.load(Ordering::Relaxed) && !out_of_time(&show) {
        let Some(open_display) = &mut display else {
            std::thread::sleep(RETRY);
            display = Runtime::find().and_then(|runtime| open_headset(runtime, arguments)).ok();
            continue;
        };
        match show
            .frame(open_display.as_mut())
            .or_else(|error| if headset::is_lost(&error) { Ok(Some(Next::Lost)) } else { Err(error) })?
        {
            Some(Next::Quit) => break,
            Some(Next::Lost) => {
                tracing::warn!("the headset has gone; waiting for it to come back");
                (display, show.last_frame) = (None, None);
            }
            Some(_) => {
                show.last_frame = None;
                std::thread::sleep(PAUSE);
            }
            None => {}
        }
    }
    Ok(())
}

fn open(arguments: &Run) -> Result<Box<dyn Display>> {
    match arguments.display {
        Some(DisplayKind::Xr) => return open_headset(Runtime::find()?, arguments),
        Some(DisplayKind::Window) => tracing::info!("using a window"),
        None => match Runtime::find().and_then(|runtime| open_headset(runtime, arguments)) {
            Ok(headset) => return Ok(headset),
            Err(reason) => tracing::info!("using a window, because {reason:#}"),
        },
    }
    Ok(Box::new(Window::open(arguments.size)?))
}

fn open_headset(runtime: Runtime, arguments: &Run) -> Result<Box<dyn Display>> {
    let name = runtime.describe()?;
    let headset = Headset::open(runtime, !arguments.no_stage)?;
    tracing::info!("using the headset: {name}");
    Ok(Box::new(headset))
}

impl Show {
    /// Shows a frame, or returns the reason why there is none.
    fn frame(&mut self, display: &mut dyn Display) -> Result<Option<Next>> {
        let input = match display.next(&|aspect| self.exhibit.snapshot().screen_view(aspect))? {
            Next::Frame(input) => self.with_gamepads(*input),
            other => return Ok(Some(other)),
        };
        let now = Instant::now();
        let seconds = self.last_frame.replace(now).map_or(0.0, |last| (now - last).as_secs_f64().min(LONGEST_FRAME_S));
        let ticks = self.exhibit.update(&input, seconds);
        let snapshot = self.exhibit.snapshot();
        self.stage.compose(snapshot, &mut self.scene);
        display.show(&self.scene, &|aspect| snapshot.screen_view(aspect), ticks)?;
        self.first_frame.get_or_insert_with(Instant::now);
        if let Some(trace) = &mut self.trace {
            trace.write(snapshot.state.time_s, &snapshot.state, Some(snapshot))?;
            trace.flush()?;
        }
        Ok(None)
    }

    #[cfg(feature = "gamepad")]
    fn with_gamepads(&mut self, mut input: Input) -> Input {
        self.gamepads.add_keys(&mut input.keys);
        input
    }

    #[cfg(not(feature = "gamepad"))]
    fn with_gamepads(&mut self, input: Input) -> Input {
        input
    }
}
