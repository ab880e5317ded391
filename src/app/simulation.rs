//! Runs the exhibit's eyes, live or from a recording, and records them.

use crate::exhibit::Exhibit;
use crate::formats::language::{Language, Phrase};
use crate::formats::scenario::{Player, Ramps, Recorder};
use crate::rig::{Blink, Rig, STEP_S, Stimulus};
use crate::settings::{Settings, Stepper};
use crate::speech::Performance;

pub struct Simulation {
    pub rig: Rig,
    /// The eyes' seconds for each real one.
    pub pace: f64,
    pub recorder: Option<Recorder>,
    pub replay: Option<Box<Player>>,
    /// Those that a web page has asked for, until the visitor acts.
    pub ramps: Ramps,
    stepper: Stepper,
}

impl Simulation {
    pub fn new(settings: &Settings, seed: u64) -> Simulation {
        Simulation {
            rig: Rig::new(&settings.subject, &settings.stimulus(), seed),
            pace: 1.0,
            recorder: None,
            replay: None,
            ramps: Ramps::default(),
            stepper: Stepper::new(settings.stimulus()),
        }
    }

    /// Says that the eyes are not simply live, if they are not.
    pub fn notice(&self, language: &Language) -> Phrase {
        if self.pace == 0.0 {
            language.text("frozen").into()
        } else if self.pace < 1.0 {
            language.format("slowed", &[("times", &self.pace.recip())])
        } else if self.recorder.is_some() {
            language.text("recording").into()
        } else if self.replay.is_some() {
            language.text("replaying").into()
        } else {
            Phrase::new()
        }
    }

    pub fn blink(&mut self, blink: Blink, exhibit: &Exhibit) {
        self.rig.blink(blink);
        if let Some(recorder) = &mut self.recorder {
            recorder.blink(blink, &exhibit.state);
        }
    }

    /// Runs the rig's steps that are due. While the object moves or anything is held, the stimulus changes evenly
    /// through them. Otherwise a key's jump stays a jump, however long the frame.
    pub fn run_live(
        &mut self,
        seconds: f64,
        object_is_moving: bool,
        mut speech: Option<&mut Performance>,
        exhibit: &mut Exhibit,
    ) {
        let is_ramping = self.ramps.advance(exhibit.state.time_s + seconds, &mut exhibit.settings);
        let visitor_m = exhibit.room_from_head().inverse().transform_point3(exhibit.viewer.position);
        let goal = Stimulus { visitor_m: Some(visitor_m.as_dvec3().into()), ..exhibit.settings.stimulus() };
        let glides = object_is_moving || is_ramping || exhibit.is_anything_held();
        self.rig.set_subject(&exhibit.settings.subject);
        for (step, mut stimulus) in (1..).zip(self.stepper.towards(goal, seconds, glides)) {
            if let Some(performance) = &mut speech {
                let time_s = performance.time_s - seconds + f64::from(step) * STEP_S;
                performance.drive(time_s, &mut stimulus, &mut self.rig);
            }
            self.rig.step(&stimulus);
            exhibit.record(self.rig.state());
            if let Some(recorder) = &mut self.recorder {
                recorder.sample(&exhibit.state);
                recorder.has_glided |= glides;
            }
        }
    }

    /// Only keeps the replay's time, at a station that drives the eyes itself. Returns the id of the station that it
    /// has come to, unless it has no more to show and so ends.
    pub fn run_replay_unseen(&mut self, seconds: f64) -> Option<&'static str> {
        self.replay.take_if(|player| !player.has_more_to_show());
        let player = self.replay.as_mut()?;
        for _ in 0..self.stepper.due(seconds) {
            player.step();
        }
        player.station
    }

    /// Runs the replay's steps in place of the rig's, and returns the id of any station that it has named.
    pub fn run_replay(&mut self, seconds: f64, exhibit: &mut Exhibit) -> Option<&'static str> {
        let player = self.replay.as_mut()?;
        for _ in 0..self.stepper.due(seconds) {
            player.step();
            exhibit.record(player.state());
        }
        exhibit.settings = player.posed_settings();
        exhibit.mouth = player.mouth();
        let station = player.station;
        if player.state().time_s >= player.duration_s {
            self.rig = player.rig().clone();
            self.replay = None;
        }
        station
    }
}
