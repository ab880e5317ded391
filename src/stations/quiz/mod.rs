//! The quiz: a patient whom the student examines, measures and diagnoses, alone or in an exam of several.

mod procedure;
mod question;
mod sheets;

use std::hash::Hasher;
use std::sync::Arc;

use fastrand::Rng;
use glam::{Affine3A, FloatExt, Vec2};
use serde::{Deserialize, Serialize};

use super::Action::Own;
use super::{Action, Spec, Start, Station};
use crate::effect::StorageRequest;
use crate::exhibit::draw::{Painter, tools};
use crate::exhibit::kit::{self, KitCommand, Sheet};
use crate::exhibit::panels::{self, Slot};
use crate::exhibit::screen::Shot;
use crate::exhibit::tools::Tool;
use crate::exhibit::{Context, Event, Exhibit, LargeEye, Request, opening_settings};
use crate::formats::case::{Case, Diagnosis, Exam, Scale};
use crate::random::Choose;
use crate::rig::{Side, Stimulus, Subject};
use crate::settings::{FaceId, Mood, Settings};
use crate::ui::{button, centred, chooser, note, option, text};
use question::Question;

const MOST_CANDIDATES: u32 = 99;

type Control = panels::Control<Action<QuizAction>>;

#[derive(Clone)]
pub struct Quiz {
    cases: Vec<Arc<Case>>,
    exam: Option<Exam>,
    question: Option<Question>,
    /// The last one's, which does not come up twice running.
    last_case: Option<String>,
    sitting: Option<Sitting>,
    candidate: u32,
    /// How far the debrief has got in showing the telling test.
    replay_s: Option<f32>,
}

/// One candidate's way through the exam.
#[derive(Clone, Copy, Default)]
struct Sitting {
    has_begun: bool,
    answered: usize,
    /// Earned, and possible.
    marks: [u32; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum QuizAction {
    NewCase,
    Name(Diagnosis),
    /// None is both.
    ChooseSide(Option<Side>),
    /// The measurement's slider, and its notches.
    Record,
    Nudge(i8),
    Submit,
    Replay,
    OpenExam,
    ChooseCandidate(i8),
    BeginExam,
}

impl Station for Quiz {
    const SPEC: Spec = Spec { shots: Shot::EXAMINATION, has_details: false, ..Spec::new("quiz") };
    type OwnAction = QuizAction;
    type View = ();

    fn new(start: &Start) -> Self {
        let (cases, exam) = (start.site.cases.clone(), start.site.exam.clone());
        Quiz { cases, exam, question: None, last_case: None, sitting: None, candidate: 1, replay_s: None }
    }

    fn view(&self) {}

    /// The large eye and the patient's own view would give the answer away.
    fn shots(&self, _: &Exhibit) -> &'static [Shot] {
        if self.has_task_under_way() { &[Shot::Eyes, Shot::Gaze] } else { Shot::EXAMINATION }
    }

    fn controls(&self, exhibit: &Exhibit) -> Vec<Control> {
        let language = &exhibit.language;
        let new_case = |message| centred(0.5, button(language.text(message), Own(QuizAction::NewCase)));
        match (&self.question, self.sitting) {
            (Some(question), _) => kit::rows(exhibit, Some(&question.case)),
            (None, None) => vec![text(language.text("quiz-invitation")).lines(2.0), new_case("quiz-next")],
            (None, Some(Sitting { has_begun: false, .. })) => {
                let candidate = language.format("exam-candidate", &[("number", &self.candidate)]);
                vec![
                    text(language.text("exam-about")),
                    centred(0.5, chooser(candidate, |way| Own(QuizAction::ChooseCandidate(way)))),
                    centred(0.5, option(language.text("exam-begin"), true, Own(QuizAction::BeginExam))),
                    new_case("exam-practise"),
                ]
            }
            (None, Some(Sitting { marks: [marks, out_of], .. })) => {
                let values: [(_, &dyn std::fmt::Display); 3] =
                    [("number", &self.candidate), ("marks", &marks), ("most", &out_of)];
                vec![
                    text(language.format("exam-result", &values)),
                    note(&exhibit.status),
                    centred(0.5, button(language.text("exam-next"), Own(QuizAction::OpenExam))),
                    new_case("exam-practise"),
                ]
            }
        }
    }

    fn side_panels(&self, exhibit: &Exhibit, in_lesson: bool) -> Vec<(Slot, Control)> {
        let Some(question) = &self.question else {
            return if in_lesson { kit::lesson_panels(exhibit) } else { Vec::new() };
        };
        let language = &exhibit.language;
        let exam = self.exam.as_ref().map(|exam| match self.sitting {
            Some(Sitting { answered, .. }) => {
                note(language.format("exam-progress", &[("number", &(answered + 1)), ("count", &exam.cases.len())]))
            }
            None => button(language.text("exam-open"), Own(QuizAction::OpenExam)),
        });
        let sheets = kit::sheets(exhibit, Sheet::Answer, |sheet| match sheet {
            Sheet::Answer if question.is_answered => sheets::debrief(question, language),
            Sheet::Answer => sheets::answer(question, language),
            _ => sheets::patient(question, exam, exhibit),
        });
        vec![(Slot::WholeSide, sheets)]
    }

    fn hash_readings(&self, exhibit: &Exhibit, state: &mut impl Hasher) {
        kit::hash_readings(exhibit, state);
    }

    fn act(&mut self, action: QuizAction, context: &mut Context) {
        let open = self.question.as_mut().filter(|question| !question.is_answered);
        match (action, open) {
            (QuizAction::NewCase, _) => {
                self.sitting = None;
                self.question = None;
                context.requests.push(Request::Reenter);
            }
            (QuizAction::Name(diagnosis), Some(question)) => question.name(diagnosis),
            (QuizAction::ChooseSide(side), Some(question)) => question.answer.side = Some(side),
            (QuizAction::Nudge(way), Some(question)) => {
                record(question, |value, scale| value + f64::from(way) * scale.step)
            }
            (QuizAction::Submit, Some(_)) => self.submit(context),
            (QuizAction::Replay, _) => self.start_replay(context.exhibit),
            (QuizAction::OpenExam, _) => {
                self.candidate = (self.candidate + u32::from(self.sitting.is_some())).min(MOST_CANDIDATES);
                self.dismiss(context.exhibit);
                self.sitting = Some(Sitting::default());
            }
            (QuizAction::ChooseCandidate(way), _) => {
                self.candidate = self.candidate.saturating_add_signed(way.into()).clamp(1, MOST_CANDIDATES)
            }
            (QuizAction::BeginExam, _) => {
                self.sitting = Some(Sitting { has_begun: true, ..Sitting::default() });
                self.call_for_exam(0, context.exhibit);
            }
            _ => {}
        }
    }

    fn drag(&mut self, _: QuizAction, place: Vec2, _: &mut Exhibit) {
        if let Some(question) = self.question.as_mut().filter(|question| !question.is_answered) {
            record(question, |_, scale| scale.low.lerp(scale.high, place.x.into()));
        }
    }

    fn handle(&mut self, event: &Event, context: &mut Context) {
        match event {
            Event::Chosen => match self.question.clone() {
                Some(question) => self.call(question, context.exhibit),
                None => {
                    let is_fresh = |case: &&Arc<Case>| Some(&case.name) != self.last_case.as_ref();
                    let fresh: Vec<&Arc<Case>> = self.cases.iter().filter(is_fresh).collect();
                    let case = context.rng.one_of(fresh).unwrap_or(&self.cases[0]).clone();
                    self.sitting = None;
                    self.call(Question::new(case, &self.cases, context.rng), context.exhibit);
                }
            },
            Event::Left | Event::Cured => {
                self.dismiss(context.exhibit);
                self.sitting = None;
            }
            _ => {}
        }
    }

    fn update(&mut self, seconds: f32, exhibit: &mut Exhibit) {
        let Some(question) = &mut self.question else { return };
        if !question.is_answered {
            question.note_tests(&exhibit.settings);
            // Keys could otherwise show the weak muscle, and the readings.
            exhibit.settings.viewing.skin_fade = 0.0;
            exhibit.shows_details = false;
        }
        let Some(before_s) = self.replay_s else { return };
        let [before, beat] = [before_s, before_s + seconds].map(|time_s| (time_s / procedure::BEAT_S) as usize);
        let is_taken_over = exhibit.is_anything_held();
        self.replay_s = (beat < procedure::BEATS && !is_taken_over).then_some(before_s + seconds);
        if self.replay_s.is_some() && beat != before {
            procedure::demonstrate(question.case.tests[0], beat, question.patient.side, exhibit);
        }
    }

    fn has_task_under_way(&self) -> bool {
        self.question.is_some()
    }

    fn draw_emblem(painter: &mut Painter, room_from_emblem: Affine3A) {
        tools::draw_emblem(painter, Tool::Torch, room_from_emblem);
    }

    fn tour(&mut self, exhibit: &mut Exhibit, show: &mut dyn FnMut(&Self, &Exhibit)) {
        self.question = None;
        for sitting in [Some(Sitting::default()), Some(Sitting { has_begun: true, ..Sitting::default() }), None] {
            self.sitting = sitting;
            show(self, exhibit);
        }
        let rng = &mut Rng::with_seed(0);
        for case in self.cases.clone() {
            let mut question = Question::new(case, &self.cases, rng);
            question.answer.diagnosis = Some(question.case.diagnosis);
            question.answer.side = Some(Some(Side::Left));
            for (sheet, is_answered) in [(Sheet::Case, false), (Sheet::Answer, false), (Sheet::Answer, true)] {
                question.is_answered = is_answered;
                self.question = Some(question.clone());
                exhibit.kit_panel.sheet = sheet;
                show(self, exhibit);
            }
        }
    }
}

impl Quiz {
    /// Seats its patient, in a dim room with nothing on the face.
    fn call(&mut self, question: Question, exhibit: &mut Exhibit) {
        exhibit.clear_face();
        exhibit.arrangement.large_eye = LargeEye::Hidden;
        exhibit.hides_findings = true;
        let opening = opening_settings();
        exhibit.object_goal_m = None;
        let settings = &mut exhibit.settings;
        let asked = Stimulus { spontaneous: settings.asked.spontaneous, ..opening.asked };
        *settings = Settings { subject: question.patient.subject, asked, viewing: settings.viewing, ..opening };
        settings.set_mood(Mood::Neutral);
        settings.viewing.choose_face(Some(FaceId::Cast(question.patient.person)));
        if self.sitting.is_some() {
            // In an exam, a case's own tools would be a hint.
            KitCommand::MoreTools.apply(exhibit);
        }
        self.last_case = Some(question.case.name.clone());
        self.replay_s = None;
        self.question = Some(question);
    }

    /// Each patient has a seed of their own, so that all candidates get the same.
    fn call_for_exam(&mut self, index: usize, exhibit: &mut Exhibit) {
        match self.exam.as_ref().and_then(|exam| Some((exam, exam.cases.get(index)?))) {
            Some((exam, case)) => {
                let rng = &mut Rng::with_seed(exam.seed.wrapping_mul(1000).wrapping_add(index as u64));
                self.call(Question::new(case.clone(), &self.cases, rng), exhibit);
            }
            None => self.dismiss(exhibit),
        }
    }

    fn dismiss(&mut self, exhibit: &mut Exhibit) {
        if self.question.take().is_some() {
            exhibit.clear_face();
            exhibit.arrange(Self::SPEC.arrangement);
            exhibit.hides_findings = false;
            exhibit.settings.subject = Subject::default();
            exhibit.settings.asked.luminance_cd_m2 = opening_settings().asked.luminance_cd_m2;
            exhibit.settings.viewing.choose_face(None);
        }
    }

    /// An exam has no debrief. Each of its answers is saved at once, so that leaving loses none.
    fn submit(&mut self, context: &mut Context) {
        let Some(question) = &mut self.question else { return };
        question.is_answered = true;
        let Some((sitting, exam)) = self.sitting.as_mut().zip(self.exam.as_ref()) else {
            context.exhibit.has_succeeded |= question.is_sided();
            return self.start_replay(context.exhibit);
        };
        sitting.answered += 1;
        sitting.marks = [0, 1].map(|index| sitting.marks[index] + question.marks()[index]);
        let next = sitting.answered;
        context.requests.push(Request::Storage(StorageRequest::SaveMark(question.mark(
            exam.seed,
            self.candidate,
            next,
        ))));
        self.call_for_exam(next, context.exhibit);
    }

    /// The student's drops and tools would hide the sign.
    fn start_replay(&mut self, exhibit: &mut Exhibit) {
        let Some(question) = self.question.clone() else { return };
        let (test, side) = (question.case.tests[0], question.patient.side);
        self.call(question, exhibit);
        exhibit.kit_panel.sheet = Sheet::Answer;
        procedure::demonstrate(test, 0, side, exhibit);
        self.replay_s = Some(0.0);
    }
}

/// `change` is given the value so far, or zero.
fn record(question: &mut Question, change: impl FnOnce(f64, &Scale) -> f64) {
    if let Some(scale) = question.measure().map(|measure| measure.scale()) {
        let value = change(question.answer.value.unwrap_or(0.0), &scale);
        question.answer.value = Some(((value / scale.step).round() * scale.step).clamp(scale.low, scale.high));
    }
}
