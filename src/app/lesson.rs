//! A lesson's logic: when a step is done, and what is then said.
//!
//! The lessons themselves are in `assets/lessons`, `formats::lesson` reads them, and `pages::lesson` has a step's
//! controls.

use std::sync::Arc;

use crate::exhibit::Exhibit;
use crate::formats::language::Language;
use crate::formats::lesson::{Gauge, Goal, Lesson, Reading, Step, Task};
use crate::rig::angles::fick_of;

/// An action counts once it has been kept up for this long.
const KEPT_UP_S: f32 = 0.5;
/// A wrong answer cannot be taken back, so a press just as the choices appear is ignored.
const READING_S: f32 = 0.3;

/// How far a visitor has got in a lesson.
#[derive(Clone)]
pub struct LessonProgress {
    pub lesson: Arc<Lesson>,
    pub step_index: usize,
    /// Nothing until the step is done.
    pub outcome: Option<Outcome>,
    /// A step that happens to start in the state that it asks for must still wait for the visitor.
    pub has_acted: bool,
    /// How long its goals have been met.
    met_s: f32,
    shown_s: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome {
    Done,
    RightPrediction,
    WrongPrediction,
}

impl LessonProgress {
    pub fn at_step(lesson: Arc<Lesson>, step_index: usize) -> LessonProgress {
        LessonProgress { lesson, step_index, outcome: None, has_acted: false, met_s: 0.0, shown_s: 0.0 }
    }

    pub fn step(&self) -> &Step {
        &self.lesson.steps[self.step_index]
    }

    pub fn is_last_step(&self) -> bool {
        self.step_index + 1 == self.lesson.steps.len()
    }

    pub fn predict(&mut self, choice: usize) {
        if let Task::Predict { answer, .. } = self.step().task
            && self.outcome.is_none()
            && self.shown_s > READING_S
        {
            self.outcome = Some(if choice == answer { Outcome::RightPrediction } else { Outcome::WrongPrediction });
        }
    }

    /// `has_acted` is whether the visitor changed anything in this frame.
    pub fn update(&mut self, has_acted: bool, seconds: f32, exhibit: &Exhibit) {
        if self.outcome.is_some() {
            return;
        }
        // The press that started the step does not count.
        self.has_acted |= has_acted && self.shown_s > 0.0;
        self.shown_s += seconds;
        let Task::Act(goals) = &self.step().task else { return };
        let is_met = self.has_acted && goals.iter().all(|goal| is_met(goal, exhibit));
        self.met_s = if is_met { self.met_s + seconds } else { 0.0 };
        if self.met_s >= KEPT_UP_S {
            self.outcome = Some(Outcome::Done);
        }
    }

    /// The question, or once the step is done its explanation.
    pub fn text(&self, reading: Reading, language: &Language) -> String {
        let explanation = self.step().explain[reading as usize].in_language(language);
        match self.outcome {
            None => self.step().ask[reading as usize].in_language(language).into(),
            Some(Outcome::Done) => explanation.into(),
            Some(Outcome::RightPrediction) => language.format("lesson-right", &[("explanation", &explanation)]),
            Some(Outcome::WrongPrediction) => language.format("lesson-wrong", &[("explanation", &explanation)]),
        }
    }
}

fn is_met(goal: &Goal, Exhibit { settings, state, .. }: &Exhibit) -> bool {
    match *goal {
        Goal::Torch(side) => settings.torch == side,
        Goal::Cover(side) => settings.cover() == side,
        Goal::Between(gauge, low, high) => {
            let value = match gauge {
                Gauge::Column(column) => column.read(state),
                Gauge::Setting(parameter) => parameter.get(settings, state),
                Gauge::TargetYaw => fick_of(settings.object_m).x,
                Gauge::TargetPitch => fick_of(settings.object_m).y,
            };
            (low..=high).contains(&value)
        }
    }
}
