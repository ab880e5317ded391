//! What a visit has the guide say, how much of the face goes with it, and what is then to be heard.

use std::sync::Arc;

use glam::{Vec3, vec3};

use super::lesson::{LessonProgress, Outcome};
use super::narrator::Line;
use super::visit::Visit;
use crate::effect::{Cue, Effect, Soundscape, Voice};
use crate::exhibit::Room;
use crate::formats::hashed::Hashed;
use crate::formats::language::Language;
use crate::formats::lesson::Reading;
use crate::speech::{Performance, Reach};

/// In the head frame.
const MOUTH_M: Vec3 = vec3(0.0, -0.07, 0.02);
/// From the visitor's eyes. The pub's murmur comes from both sides of the room.
const PUB_SOURCES_M: [Vec3; 3] = [vec3(-3.0, 0.0, -2.5), vec3(3.0, 0.0, -2.5), vec3(3.0, -0.6, -5.5)];

/// All that decides which line is due.
#[derive(PartialEq)]
pub struct LineInputs {
    /// A lesson's address, its step and how that has gone.
    step: Option<(usize, usize, Option<Outcome>)>,
    greeting: Option<&'static str>,
    reading: Reading,
    language: Hashed<Language>,
}

impl Visit {
    fn line_inputs(&self) -> LineInputs {
        let step =
            |progress: &LessonProgress| (Arc::as_ptr(&progress.lesson).addr(), progress.step_index, progress.outcome);
        LineInputs {
            step: self.lesson.as_ref().map(step),
            greeting: self.greeting,
            reading: self.menus.reading,
            language: self.exhibit.language.clone(),
        }
    }

    fn due_line(&self) -> Option<Line> {
        let language = &self.exhibit.language;
        match &self.lesson {
            Some(progress) => progress.line(self.menus.reading, language),
            None => self.greeting.map(|name| Line { text: language.name("greeting", name).into(), ..Line::default() }),
        }
    }

    /// To be called once a frame, before the eyes are run.
    pub fn narrate(&mut self, real_seconds: f64) {
        self.narrator.advance(real_seconds);
        let line_inputs = Some(self.line_inputs());
        if self.narrated != line_inputs {
            self.narrated = line_inputs;
            let request =
                self.narrator.follow(self.due_line(), self.exhibit.face(), &self.exhibit.language, &self.site);
            self.effects.extend(request);
        }
        // A screen's shots would move under a hand as its caption went.
        let is_holding = self.exhibit.is_anything_held();
        if self.narrator.has_finished() && !is_holding {
            self.greeting = None;
        }
        if let Some(progress) = &mut self.lesson
            && progress.caption.as_deref() != self.narrator.caption()
        {
            progress.caption = self.narrator.caption().map(String::from);
        }
        let reach = Reach::of(&self.exhibit.settings, self.is_demonstration());
        if let Some(performance) = self.narrator.performance_of(self.exhibit.face()) {
            performance.reach = reach;
        }
    }

    /// Whether the eyes are being shown or measured.
    fn is_demonstration(&self) -> bool {
        self.exhibit.settings.object_shown || self.lesson.as_ref().is_some_and(LessonProgress::measures_eyes)
    }

    /// Otherwise the guide is unseen. A recording must replay as it ran, and has no speech in it.
    pub fn can_face_speak(&self) -> bool {
        let simulation = &self.simulation;
        self.exhibit.arrangement.head_and_object && simulation.pace == 1.0 && simulation.recorder.is_none()
    }

    /// A greeting's words, or those of a replay's speech.
    pub fn subtitle(&self) -> Option<&str> {
        let of_replay = self.replayed_speech().and_then(Performance::caption);
        let of_greeting = self.narrator.caption().filter(|_| self.greeting.is_some());
        of_replay.or(of_greeting)
    }

    fn replayed_speech(&self) -> Option<&Performance> {
        self.simulation.replay.as_ref()?.performance()
    }

    /// Only a headset's sound turns with the head.
    fn placed(&self, position: Vec3) -> Option<Vec3> {
        (self.exhibit.screen.is_none() && !self.exhibit.placement.is_on_walls()).then_some(position)
    }

    pub fn sound_cue(&mut self, cue: Cue, position: Option<Vec3>) {
        self.effects.push(Effect::Cue { cue, position: position.and_then(|position| self.placed(position)) });
    }

    pub fn soundscape(&self) -> Soundscape {
        let exhibit = &self.exhibit;
        // A replay that is slowed would have to drawl.
        let performance =
            self.replayed_speech().filter(|_| self.simulation.pace == 1.0).or(self.narrator.performance());
        let voice = |performance: &Performance| Voice {
            sound: performance.sound().clone(),
            time_s: performance.time_s,
            position: exhibit.mouth.and(self.placed(exhibit.room_from_head().transform_point3(MOUTH_M))),
        };
        let in_room = |place_m| exhibit.placement.room_from_visitor().transform_point3(place_m);
        Soundscape {
            gain: self.site.volume * self.menus.volume.gain(),
            listener: exhibit.viewer,
            voice: performance.map(voice),
            pub_sources: (exhibit.arrangement.room == Room::Pub && self.simulation.pace > 0.0)
                .then(|| PUB_SOURCES_M.map(in_room)),
        }
    }
}
