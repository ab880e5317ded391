//! A lesson's logic: when a step is done, and what is then said.
//!
//! The lessons themselves are in `assets/lessons`, `formats::lesson` reads them, and `pages::lesson` has a step's
//! controls.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::narrator::Line;
use crate::exhibit::Exhibit;
use crate::formats::language::Language;
use crate::formats::lesson::{Gauge, Goal, Lesson, Reading, Step, StepControl, Task, Text};
use crate::formats::voice::{VERDICTS, verdict};
use crate::rig::angles::fick_of;
use crate::settings::Shot;
use crate::speech::without_marks;

/// An action counts once it has been kept up for this long.
const KEPT_UP_S: f32 = 0.5;
/// A wrong answer cannot be taken back, so a press just as the choices appear is ignored.
const READING_S: f32 = 0.3;
/// The ghost hand then shows the way.
const HELP_AFTER_S: f32 = 2.5;
/// A step that only takes time runs on by up to this, for the guide to finish.
const OVERRUN_S: f32 = 2.0;

/// How far a visitor has got in a lesson.
#[derive(Clone)]
pub struct LessonProgress {
    pub lesson: Arc<Lesson>,
    /// The face speaks its words, and it has no result.
    pub is_introduction: bool,
    /// One past the last is the result.
    pub step_index: usize,
    /// How each step went the first time that it was done.
    pub first_outcomes: Vec<Option<Outcome>>,
    /// Whether it has been counted as finished.
    pub is_counted: bool,
    /// Nothing until the step is done.
    pub outcome: Option<Outcome>,
    /// A step that happens to start in the state that it asks for must still wait for the visitor.
    pub has_acted: bool,
    /// Set when the visitor gets a step right, for whoever praises that to take.
    pub has_succeeded: bool,
    /// What the guide is saying in place of the step's question.
    pub caption: Option<String>,
    /// How long its goals have been met.
    met_s: f32,
    shown_s: f32,
    /// Since it was done.
    done_s: f32,
}

/// A browser stores these.
#[derive(Clone, Copy, Debug, Hash, PartialEq, Serialize, Deserialize)]
pub enum Outcome {
    #[serde(rename = "done")]
    Done,
    #[serde(rename = "right")]
    RightPrediction,
    #[serde(rename = "wrong")]
    WrongPrediction,
}

impl LessonProgress {
    pub fn new(lesson: Arc<Lesson>) -> LessonProgress {
        let first_outcomes = vec![None; lesson.steps.len()];
        LessonProgress {
            lesson,
            is_introduction: false,
            step_index: 0,
            first_outcomes,
            is_counted: false,
            outcome: None,
            has_acted: false,
            has_succeeded: false,
            caption: None,
            met_s: 0.0,
            shown_s: 0.0,
            done_s: 0.0,
        }
    }

    pub fn at_step(self, step_index: usize) -> LessonProgress {
        LessonProgress {
            step_index,
            outcome: None,
            has_acted: false,
            caption: None,
            met_s: 0.0,
            shown_s: 0.0,
            done_s: 0.0,
            ..self
        }
    }

    /// Nothing at the result.
    pub fn step(&self) -> Option<&Step> {
        self.lesson.steps.get(self.step_index)
    }

    pub fn has_skipped_nothing(&self) -> bool {
        self.first_outcomes.iter().all(Option::is_some)
    }

    pub fn end_step(&mut self, outcome: Outcome) {
        self.outcome = Some(outcome);
        self.has_succeeded = outcome != Outcome::WrongPrediction && !self.is_only_watched();
        self.first_outcomes[self.step_index].get_or_insert(outcome);
    }

    pub fn predict(&mut self, choice: usize) {
        if let Some(&Step { task: Task::Predict { answer, .. }, .. }) = self.step()
            && self.outcome.is_none()
            && self.shown_s > READING_S
        {
            self.end_step(if choice == answer { Outcome::RightPrediction } else { Outcome::WrongPrediction });
        }
    }

    /// `has_acted` is whether the visitor changed anything in this frame.
    pub fn update(&mut self, has_acted: bool, seconds: f32, exhibit: &Exhibit) {
        if self.outcome.is_some() {
            self.done_s += seconds;
            return;
        }
        // The press that started the step does not count.
        self.has_acted |= has_acted && self.shown_s > 0.0;
        self.shown_s += seconds;
        let is_met = match self.step().map(|step| &step.task) {
            Some(Task::Act(goals)) => self.has_acted && goals.iter().all(|goal| is_met(goal, exhibit)),
            Some(Task::Watch { seconds }) => self.shown_s > seconds - KEPT_UP_S,
            _ => false,
        };
        self.met_s = if is_met { self.met_s + seconds } else { 0.0 };
        if self.met_s >= KEPT_UP_S {
            self.end_step(Outcome::Done);
        }
    }

    fn is_only_watched(&self) -> bool {
        matches!(self.step(), Some(Step { task: Task::Watch { .. }, .. }))
    }

    /// Whether its step is done, and has nothing to explain.
    pub fn moves_on(&self, is_guide_speaking: bool) -> bool {
        let is_waiting = is_guide_speaking && self.is_only_watched() && self.done_s < OVERRUN_S;
        self.outcome.is_some() && self.step().is_some_and(|step| step.explain.is_none()) && !is_waiting
    }

    /// Whether its step waits for the eyes to do something.
    pub fn measures_eyes(&self) -> bool {
        let Some(Step { task: Task::Act(goals), .. }) = self.step() else { return false };
        goals.iter().any(|goal| matches!(goal, Goal::Between(Gauge::Column(_), ..)))
    }

    /// What the guide is to say: the question and its choices, or the verdict and the explanation.
    pub fn line(&self, reading: Reading, language: &Language) -> Option<Line> {
        let mut line = self.line_of(reading, |text| text.in_language(language).into())?;
        line.opening = match self.outcome {
            Some(Outcome::RightPrediction) => Some(verdict(VERDICTS[0], language)),
            Some(Outcome::WrongPrediction) => Some(verdict(VERDICTS[1], language)),
            _ => None,
        };
        if self.lesson.needs_voice {
            line.fallback = self.line_of(reading, |text| text.written.clone()).map(Box::new);
        }
        Some(line)
    }

    fn line_of(&self, reading: Reading, words: impl Fn(&Text) -> String) -> Option<Line> {
        let step = self.step()?;
        let explanation = step.explain.as_ref().filter(|_| self.outcome.is_some());
        Some(Line {
            step_index: Some(self.step_index),
            text: words(&explanation.unwrap_or(&step.ask)[reading as usize]),
            choices: step.choices().iter().filter(|_| explanation.is_none()).map(words).collect(),
            ..Line::default()
        })
    }

    /// How long the step has waited for the object to be brought near, beyond the time that a visitor is given.
    pub fn overdue_s(&self, exhibit: &Exhibit) -> Option<f32> {
        let Task::Act(goals) = &self.step()?.task else { return None };
        let is_nearness = |goal: &Goal| match *goal {
            Goal::Between(Gauge::Column(column), low, _) => column.name() == "target_distance_m" && low.is_infinite(),
            _ => false,
        };
        let waits = goals.iter().any(|goal| is_nearness(goal) && !(self.has_acted && is_met(goal, exhibit)))
            && self.outcome.is_none();
        (waits && self.shown_s > HELP_AFTER_S).then_some((self.shown_s - HELP_AFTER_S) % 3600.0)
    }

    /// The question, or once the step is done its explanation.
    pub fn text(&self, reading: Reading, language: &Language) -> String {
        let is_asking = self.outcome.is_none() || self.step().is_some_and(|step| step.explain.is_none());
        self.caption.clone().filter(|_| is_asking).unwrap_or_else(|| self.text_after(self.outcome, reading, language))
    }

    pub fn text_after(&self, outcome: Option<Outcome>, reading: Reading, language: &Language) -> String {
        let Some(step) = self.step() else { return self.result(language) };
        let words = |texts: &[Text; 2]| without_marks(texts[reading as usize].in_language(language));
        let explanation = words(step.explain.as_ref().unwrap_or(&step.ask));
        match outcome {
            None => words(&step.ask),
            Some(Outcome::Done) => explanation,
            Some(Outcome::RightPrediction) => {
                language.format("lesson-right", &[("explanation", &explanation)]).into_string()
            }
            Some(Outcome::WrongPrediction) => {
                language.format("lesson-wrong", &[("explanation", &explanation)]).into_string()
            }
        }
    }

    fn result(&self, language: &Language) -> String {
        let right = self.first_outcomes.iter().filter(|&&outcome| outcome == Some(Outcome::RightPrediction)).count();
        let asked = self.lesson.steps.iter().filter(|step| matches!(step.task, Task::Predict { .. })).count();
        let done = self.first_outcomes.iter().flatten().count();
        let steps = language.format("lesson-steps-done", &[("done", &done), ("steps", &self.first_outcomes.len())]);
        let answers = language.format("lesson-answers", &[("right", &right), ("asked", &asked)]);
        if asked == 0 { steps.into_string() } else { format!("{steps} {answers}") }
    }

    /// A screen's shots for this step, where the station has its `own`. Unless it names them, they follow from its
    /// controls. A prediction is about the action that follows it, or at the end about the last.
    pub fn shots(&self, own: &'static [Shot]) -> &[Shot] {
        if let Some(step) = self.step().filter(|step| !step.shots.is_empty()) {
            return &step.shots;
        }
        let (earlier, later) = self.lesson.steps.split_at(self.step_index);
        let action = later.iter().chain(earlier.iter().rev()).find(|step| matches!(step.task, Task::Act(_)));
        let controls = action.map_or(&[][..], |step| &step.controls);
        let is_light = |control: &StepControl| match control {
            StepControl::Tool(id) => *id == "torch",
            StepControl::Setting(parameter) => parameter.key.ends_with("_cd_m2"),
            _ => false,
        };
        let is_tool = |control: &StepControl| matches!(control, StepControl::Tool(_));
        if own == Shot::NEAR_RESPONSE && controls.iter().any(is_light) {
            &[Shot::Eyes, Shot::Iris, Shot::LargeEye]
        } else if controls.contains(&StepControl::Gaze) && !own.contains(&Shot::Gaze) {
            Shot::EXAMINATION
        } else if controls.iter().any(is_tool) && !own.iter().any(|shot| shot.faces_subject()) {
            Shot::NEAR_RESPONSE
        } else if own.starts_with(&[Shot::LargeEye, Shot::Lens]) && controls == [StepControl::Distance] {
            &[Shot::Lens, Shot::LargeEye, Shot::Distance]
        } else if own[0] == Shot::Rays && matches!(self.step(), Some(Step { task: Task::Predict { .. }, .. })) {
            &[Shot::Rays, Shot::Vision, Shot::Focus]
        } else {
            own
        }
    }
}

fn is_met(goal: &Goal, Exhibit { settings, state, .. }: &Exhibit) -> bool {
    match *goal {
        Goal::Tool(tool, side) => tool.side(settings) == side,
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
