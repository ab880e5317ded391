//! Drawing a snapshot, and keeping the trace and the time.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use anyhow::Result;

use crate::cli::arguments::Run;
use crate::cli::trace::Trace;
use crate::display::Display;
use crate::exhibit::Snapshot;
use crate::render::Scene;
use crate::stage::Stage;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// From now on Ctrl-C and SIGTERM end the loop, and not the process.
pub fn catch_signals() -> Result<()> {
    Ok(ctrlc::set_handler(|| INTERRUPTED.store(true, Ordering::Relaxed))?)
}

pub struct Output {
    pub stage: Stage,
    scene: Scene,
    trace: Option<Trace>,
    kiosk: bool,
    full_quality: bool,
    seconds: Option<f64>,
    first_frame: Option<Instant>,
    /// Whether the display has yet to be given what other stations will draw.
    pub is_fresh: bool,
}

impl Output {
    pub fn new(stage: Stage, arguments: &Run) -> Result<Output> {
        let mut output = Output {
            stage,
            scene: Scene::default(),
            trace: None,
            kiosk: arguments.kiosk,
            full_quality: arguments.full_quality,
            seconds: arguments.seconds,
            first_frame: None,
            is_fresh: true,
        };
        match arguments.trace.as_deref().map(|path| Trace::create(Some(path), true)).transpose() {
            Ok(trace) => output.trace = trace,
            Err(error) => output.lose_trace(error)?,
        }
        Ok(output)
    }

    pub fn goes_on(&self) -> bool {
        let out_of_time =
            self.seconds.zip(self.first_frame).is_some_and(|(seconds, first)| first.elapsed().as_secs_f64() >= seconds);
        !INTERRUPTED.load(Ordering::Relaxed) && !out_of_time
    }

    pub fn draw(&mut self, display: &mut dyn Display, snapshot: &Snapshot, ticks: [Option<f32>; 2]) -> Result<()> {
        self.stage.detail = if self.full_quality { display.at_full_quality() } else { display.detail() };
        self.stage.compose(snapshot, &mut self.scene);
        if std::mem::take(&mut self.is_fresh) {
            self.stage.forewarn(snapshot, &mut self.scene);
        }
        display.show(&self.scene, &snapshot.outlook(), ticks)
    }

    pub fn shown(&mut self, frame: u64, snapshot: &Snapshot) -> Result<()> {
        self.first_frame.get_or_insert_with(Instant::now);
        let written = self.trace.iter_mut().try_for_each(|trace| trace.write_frame(frame, snapshot));
        written.or_else(|error| self.lose_trace(error))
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
