//! The frame loop of the PC that runs the app: a lone one, or a cluster's leader.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};

use super::PAUSE;
use super::clock::FrameClock;
use super::output::Output;
use super::spectator::{Polled, Spectator};
use super::storage::Storage;
use super::supervisor::{Outcome, Supervisor};
use crate::app::{App, FrameInput, Snapshot};
#[cfg(feature = "cluster")]
use crate::desktop::cluster::Leader;
use crate::desktop::display::{Display, Haptics, Next};
#[cfg(feature = "gamepad")]
use crate::desktop::input::gamepad::Gamepads;
#[cfg(feature = "sound")]
use crate::desktop::speaker::Speaker;
use crate::effect::Effect;
use crate::input::Input;

pub struct Show {
    pub spectator: Option<Spectator>,
    /// Whether visitors use the spectator window while there is no headset.
    pub window_stands_in: bool,
    #[cfg(feature = "cluster")]
    pub leader: Option<Leader>,
    #[cfg(feature = "sound")]
    pub speaker: Option<Speaker>,
    app: App,
    output: Output,
    storage: Storage,
    clock: FrameClock,
    #[cfg(feature = "gamepad")]
    gamepads: Gamepads,
    /// From a spectator's or an operator's window, which gets a snapshot in return.
    window_input: Option<Input>,
    operators: Option<Snapshot>,
    frame: u64,
}

impl Show {
    pub fn new(app: App, output: Output, storage: Storage) -> Show {
        Show {
            spectator: None,
            window_stands_in: false,
            #[cfg(feature = "cluster")]
            leader: None,
            #[cfg(feature = "sound")]
            speaker: None,
            app,
            output,
            storage,
            clock: FrameClock::default(),
            #[cfg(feature = "gamepad")]
            gamepads: Gamepads::new(),
            window_input: None,
            operators: None,
            frame: 0,
        }
    }

    /// Whatever ends it, even a panic, recordings and counts are saved. Any spectator is still to be closed.
    pub fn run(mut self, supervisor: &mut Supervisor) -> (Result<()>, Option<Spectator>) {
        let outcome = catch_unwind(AssertUnwindSafe(|| self.run_frames(supervisor)));
        let outcome = outcome.unwrap_or_else(|_| Err(anyhow!("stopped by a fault in the program; please report it")));
        // The state that a panic left may panic again, and what is already on its way to the disk must still get there.
        let last = FrameInput { is_last: true, ..FrameInput::default() };
        _ = catch_unwind(AssertUnwindSafe(|| self.step(last, None, false)));
        self.storage.finish();
        (outcome, self.spectator)
    }

    fn run_frames(&mut self, supervisor: &mut Supervisor) -> Result<()> {
        while self.output.should_continue() {
            match self.spectator.as_ref().map_or(Polled::Nothing, Spectator::poll) {
                Polled::Input(input) => self.window_input = Some(*input),
                Polled::Closed => self.spectator = None,
                Polled::Nothing => {}
            }
            let outcome = supervisor.attempt(|display| self.show_frame(display))?;
            let is_absent = matches!(outcome, Outcome::Absent);
            self.output.needs_preload |= is_absent;
            match outcome {
                Outcome::Quit => break,
                Outcome::Shown => self.output.note_shown(self.frame, self.app.snapshot())?,
                Outcome::Absent if self.window_stands_in && self.spectator.is_some() => self.show_in_window()?,
                // The app runs on, for the audience and for a kiosk's time-outs.
                Outcome::Resting | Outcome::Absent => {
                    let visitor = Input { present: supervisor.worn(), ..Input::default() };
                    self.step(FrameInput { visitor, ..FrameInput::default() }, None, is_absent);
                    std::thread::sleep(PAUSE);
                }
            }
        }
        Ok(())
    }

    /// Shows a frame, or returns the reason why there is none.
    fn show_frame(&mut self, display: &mut dyn Display) -> Result<Option<Next>> {
        let visitor = match display.next(&self.app.snapshot().exhibit.viewpoint())? {
            Next::Frame(input) => Input { present: display.worn(), ..*input },
            other => return Ok(Some(other)),
        };
        self.window_input = self.window_input.take().or(display.operator_input());
        let haptics = self.step(FrameInput { visitor, ..FrameInput::default() }, display.predicted_time(), false);
        self.frame += 1;
        #[cfg(feature = "cluster")]
        if let Some(leader) = &mut self.leader {
            leader.share(self.frame, self.app.snapshot(), self.output.pattern)?;
        }
        #[cfg(feature = "cluster")]
        let start = Instant::now();
        let drawn = self.output.draw(display, self.app.snapshot(), self.operators.as_ref(), haptics);
        // The nodes wait to be released, even from a frame that the leader could not draw.
        #[cfg(feature = "cluster")]
        if let Some(leader) = &mut self.leader {
            leader.barrier(start.elapsed());
        }
        drawn?;
        display.present()?;
        Ok(None)
    }

    /// The spectator window is the visitor's own.
    fn show_in_window(&mut self) -> Result<()> {
        let Some(visitor) = self.window_input.take() else {
            std::thread::sleep(PAUSE / 10);
            return Ok(());
        };
        self.step(FrameInput { visitor, ..FrameInput::default() }, None, false);
        self.frame += 1;
        if let Some(spectator) = &self.spectator {
            spectator.show(self.app.snapshot().clone(), false);
        }
        self.output.note_shown(self.frame, self.app.snapshot())
    }

    /// Runs one frame of the app, and passes on its effects and the audience's picture.
    fn step(&mut self, mut input: FrameInput, predicted: Option<Duration>, headset_is_absent: bool) -> Haptics {
        input.time = self.clock.advance(Instant::now(), predicted);
        input.teacher = self.window_input.take();
        input.replies = self.storage.replies();
        #[cfg(feature = "gamepad")]
        self.gamepads.add_keys(&mut input.visitor.keys);
        #[cfg(feature = "sound")]
        let input = FrameInput { sound_latency_s: self.speaker.as_ref().map_or(0.0, Speaker::latency_s), ..input };
        let output = self.app.frame(input);
        #[cfg(feature = "sound")]
        if let Some(speaker) = &mut self.speaker {
            speaker.play(&output.soundscape, &output.effects);
        }

        match (&self.spectator, output.window) {
            (Some(spectator), Some(mut audience)) => {
                if headset_is_absent {
                    audience.banner = audience.exhibit.language.text("waiting-for-headset").into();
                }
                spectator.show(audience, true);
            }
            (_, window) => self.operators = window,
        }
        let mut haptics = Haptics::default();
        for effect in output.effects {
            match effect {
                Effect::Haptic { hand, strength } => haptics[hand] = Some(strength),
                Effect::Cue { .. } => {}
                Effect::Storage(request) => self.storage.request(request),
            }
        }
        haptics
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use clap::Parser;

    use super::*;
    use crate::app::{Action, Options};
    use crate::desktop::cli::arguments::Arguments;
    use crate::desktop::{cli, site};
    use crate::exhibit::placement::Viewpoint;
    use crate::scene::Scene;

    /// It is worn, and fails at its first frame.
    struct Failing(fn() -> Result<()>);

    impl Display for Failing {
        fn next(&mut self, _: &Viewpoint) -> Result<Next> {
            Ok(Next::Frame(Box::default()))
        }

        fn show(&mut self, _: &Scene, _: &Viewpoint, _: Haptics) -> Result<()> {
            self.0()
        }

        fn worn(&self) -> Option<bool> {
            Some(true)
        }
    }

    #[test]
    fn the_visit_is_counted_and_the_recording_saved_after_a_panic_or_an_error() {
        let site = Arc::new(site::built_in());
        let composer = cli::composer(None, &site).unwrap();
        for display in [Failing(|| panic!("on purpose")), Failing(|| anyhow::bail!("out of memory"))] {
            let data = tempfile::tempdir().unwrap();
            let output = Output::new(composer.clone(), &Arguments::parse_from(["ocularium"]).run).unwrap();
            let mut app = App::new(Options { kiosk: true, ..Options::new(site.clone()) });
            for (millis, actions) in [(0, vec![Action::ToggleRecording]), (100, Vec::new())] {
                let visitor = Input { present: Some(true), ..Input::default() };
                app.frame(FrameInput {
                    time: Duration::from_millis(millis),
                    visitor,
                    actions,
                    ..FrameInput::default()
                });
            }
            let show = Show::new(app, output, Storage::start(data.path(), true));
            assert!(show.run(&mut Supervisor::of_screens(Box::new(display))).0.is_err());
            assert!(std::fs::read_to_string(data.path().join("counts.csv")).unwrap().ends_with(",1,0,0\n"));
            assert_eq!(std::fs::read_dir(data.path().join("recordings")).unwrap().count(), 3);
        }
    }
}
