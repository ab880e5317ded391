//! The frame loop of the PC that runs the app: a lone one, or a cluster's leader.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::PAUSE;
use super::clock::FrameClock;
use super::output::Output;
use super::spectator::{Polled, Spectator};
use super::storage::Storage;
use super::supervisor::{Outcome, Supervisor};
use crate::app::{App, FrameInput};
#[cfg(feature = "cluster")]
use crate::desktop::cluster::Leader;
use crate::desktop::display::{Display, Haptics, Next};
#[cfg(feature = "gamepad")]
use crate::desktop::input::gamepad::Gamepads;
use crate::effect::Effect;
use crate::input::Input;

pub struct Show {
    pub spectator: Option<Spectator>,
    /// Whether visitors use the spectator window while there is no headset.
    pub window_stands_in: bool,
    #[cfg(feature = "cluster")]
    pub leader: Option<Leader>,
    app: App,
    output: Output,
    storage: Storage,
    clock: FrameClock,
    #[cfg(feature = "gamepad")]
    gamepads: Gamepads,
    /// From the spectator window, which waits for a snapshot in return.
    window_input: Option<Input>,
    frame: u64,
}

impl Show {
    pub fn new(app: App, output: Output, storage: Storage) -> Show {
        Show {
            spectator: None,
            window_stands_in: false,
            #[cfg(feature = "cluster")]
            leader: None,
            app,
            output,
            storage,
            clock: FrameClock::default(),
            #[cfg(feature = "gamepad")]
            gamepads: Gamepads::new(),
            window_input: None,
            frame: 0,
        }
    }

    /// Whatever ends it, recordings and counts are saved first.
    pub fn run(mut self, supervisor: &mut Supervisor) -> Result<()> {
        let outcome = self.run_frames(supervisor);
        self.step(FrameInput { is_last: true, ..FrameInput::default() }, None, false);
        self.storage.finish();
        if let Some(spectator) = self.spectator {
            spectator.finish();
        }
        outcome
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
        let haptics = self.step(FrameInput { visitor, ..FrameInput::default() }, display.predicted_time(), false);
        self.frame += 1;
        #[cfg(feature = "cluster")]
        if let Some(leader) = &mut self.leader {
            leader.share(self.frame, self.app.snapshot(), self.output.pattern)?;
        }
        let drawn = self.output.draw(display, self.app.snapshot(), haptics);
        // The nodes wait to be released, even from a frame that the leader could not draw.
        #[cfg(feature = "cluster")]
        if let Some(leader) = &mut self.leader {
            leader.barrier();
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
        let output = self.app.frame(input);

        if let Some((spectator, mut audience)) = self.spectator.as_ref().zip(output.audience) {
            if headset_is_absent {
                audience.banner = audience.exhibit.language.text("waiting-for-headset").into();
            }
            spectator.show(audience, true);
        }
        let mut haptics = Haptics::default();
        for effect in output.effects {
            match effect {
                Effect::Haptic { hand, strength } => haptics[hand] = Some(strength),
                Effect::Storage(request) => self.storage.request(request),
            }
        }
        haptics
    }
}
