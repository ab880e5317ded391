//! Drawing a snapshot, and keeping the trace and the time.

use std::time::Instant;

use anyhow::Result;

use crate::app::trace::Trace;
use crate::app::{Composer, FRAMES_BEFORE_LOADING, Snapshot};
use crate::desktop::cave::{Calibration, Fit};
use crate::desktop::cli::arguments::Run;
use crate::desktop::display::{Display, Haptics};
use crate::desktop::files;
use crate::desktop::loader::Loader;
use crate::desktop::pattern::Pattern;
use crate::desktop::shutdown;
use crate::scene::Scene;

pub struct Output {
    /// Shown on the `room`'s screens, in the exhibit's place.
    pub pattern: Option<Pattern>,
    pub room: Option<(Calibration, Fit)>,
    composer: Composer,
    frames_drawn: u64,
    last_frame: Instant,
    loader: Loader,
    scene: Scene,
    trace: Option<Trace>,
    kiosk: bool,
    full_quality: bool,
    seconds: Option<f64>,
    first_frame: Option<Instant>,
    /// Whether the display is to be given, in one frame, all that other stations will draw.
    pub needs_preload: bool,
}

impl Output {
    pub fn new(composer: Composer, arguments: &Run) -> Result<Output> {
        let mut output = Output {
            pattern: None,
            room: None,
            // Otherwise the loader brings them, and the first picture does not wait.
            needs_preload: composer.has_shared_models,
            composer,
            frames_drawn: 0,
            last_frame: Instant::now(),
            loader: Loader::default(),
            scene: Scene::default(),
            trace: None,
            kiosk: arguments.kiosk,
            full_quality: arguments.full_quality,
            seconds: arguments.seconds,
            first_frame: None,
        };
        match arguments.trace.as_deref().map(|path| files::create_trace(Some(path), true)).transpose() {
            Ok(trace) => output.trace = trace,
            Err(error) => output.lose_trace(error)?,
        }
        Ok(output)
    }

    /// To be asked at each turn of a frame loop, which is otherwise taken to have hung.
    pub fn should_continue(&self) -> bool {
        shutdown::note_progress();
        let out_of_time =
            self.seconds.zip(self.first_frame).is_some_and(|(seconds, first)| first.elapsed().as_secs_f64() >= seconds);
        !shutdown::is_requested() && !out_of_time
    }

    /// `operators` is for any flat window beside a room's screens.
    pub fn draw(
        &mut self,
        display: &mut dyn Display,
        snapshot: &Snapshot,
        operators: Option<&Snapshot>,
        haptics: Haptics,
    ) -> Result<()> {
        self.composer.detail = if self.full_quality { display.at_full_quality() } else { display.detail() };
        self.composer.resolution = display.resolution();
        let mut viewpoint = snapshot.exhibit.viewpoint();
        match (self.pattern.zip(self.room.as_ref()), operators) {
            (Some((pattern, (calibration, fit))), _) => {
                viewpoint = pattern.compose(calibration, fit, &mut self.composer, &snapshot.exhibit, &mut self.scene);
            }
            (None, Some(operators)) => self.composer.compose_both(snapshot, operators, &mut self.scene),
            (None, None) => self.composer.compose(snapshot, &mut self.scene),
        }
        self.frames_drawn += 1;
        let may_load = self.frames_drawn >= FRAMES_BEFORE_LOADING;
        let last_frame = std::mem::replace(&mut self.last_frame, Instant::now());
        if may_load {
            self.loader.update(&mut self.composer, snapshot, &mut self.scene, last_frame.elapsed());
        }
        if std::mem::take(&mut self.needs_preload) {
            self.composer.preload(snapshot, &mut self.scene);
        }
        display.show(&self.scene, &viewpoint, haptics)?;
        if may_load {
            self.loader.start_jobs(&mut self.composer);
        }
        Ok(())
    }

    pub fn note_shown(&mut self, frame: u64, snapshot: &Snapshot) -> Result<()> {
        self.first_frame.get_or_insert_with(Instant::now);
        let Some(trace) = &mut self.trace else { return Ok(()) };
        trace.write_frame(frame, snapshot).or_else(|error| self.lose_trace(error))
    }

    /// No disk stops a kiosk.
    fn lose_trace(&mut self, error: anyhow::Error) -> Result<()> {
        if !self.kiosk {
            return Err(error);
        }
        tracing::warn!("{error:#}; going on without a trace");
        self.trace = None;
        Ok(())
    }
}
