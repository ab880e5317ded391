//! The console in a lesson: a step's words, and only the controls that it needs.

use strum::IntoEnumIterator;

use super::context::Context;
use super::menus::{aids, corner_button};
use crate::app::action::Action;
use crate::app::lesson::{LessonProgress, Outcome};
use crate::exhibit::controls::{slider, switch, trays};
use crate::exhibit::panels::Control;
use crate::exhibit::tools::Tool;
use crate::exhibit::{Command, Exhibit, Slider, kit};
use crate::formats::lesson::{Step, StepControl, Task};
use crate::scene::canvas::Align;
use crate::settings::parameter::Steps;
use crate::speech::without_marks;
use crate::ui::theme::Tone;
use crate::ui::{Kind, Mark, arrow, arrows, button, centred, column, option, row, space, text};

/// On a screen a lesson's words are this many times the usual size: 26 pixels or more at 1280x720.
const SCREEN_SCALE: f32 = 1.38;
/// For reckoning how many lines those need: an average letter's width, and a line's height in buttons.
const LETTER_WIDTH: f32 = 2.95;
const LINE_HEIGHT: f32 = 0.74;
/// Of the console's width.
const TEXT_SHARE: f32 = 0.94;
const MOST_LINES: f32 = 6.0;

pub fn page(context: &Context, progress: &LessonProgress) -> Control<Action> {
    let language = &context.exhibit.language;
    let leave = corner_button(button(language.text("lesson-leave"), Action::Reset), 3.4, context);
    let step_arrow = |way, is_offered: bool| {
        if is_offered { arrow(way, Action::MoveStep(way)) } else { space().fixed_width(1.15) }
    };
    let steps =
        [step_arrow(-1, progress.step_index > 0), heading(context, progress), step_arrow(1, progress.step().is_some())];
    let task = task(progress, context);
    // The keyboard starts on the step's own controls.
    let top_row = row([leave].into_iter().chain(steps).chain(aids(context))).focused_last();
    column([top_row, words(context, progress), task])
}

fn heading(context: &Context, progress: &LessonProgress) -> Control<Action> {
    let language = &context.exhibit.language;
    let mark = |outcome: &Option<Outcome>| match outcome {
        None => Mark::Open,
        Some(Outcome::WrongPrediction) => Mark::Missed,
        Some(Outcome::Done | Outcome::RightPrediction) => Mark::Done,
    };
    let marks: Vec<Mark> = progress.first_outcomes.iter().map(mark).collect();
    let title = progress.lesson.title.in_language(language);
    let text = match context.screen_width {
        Some(..170.0) => "".into(),
        Some(_) if progress.step().is_some() => language
            .format("lesson-step", &[("title", &title), ("step", &(progress.step_index + 1)), ("steps", &marks.len())]),
        _ => title.into(),
    };
    Control::new(Kind::Progress { marks, current: Some(progress.step_index) }, text, None).weight(9.5)
}

pub fn words(context: &Context, progress: &LessonProgress) -> Control<Action> {
    let language = &context.exhibit.language;
    let reading = context.menus.reading;
    let words = progress.text(reading, language);
    let Some(width) = context.screen_width else { return text(words).lines(2.0) };
    // There is room for the answer from the start, so that the shots keep still when it comes.
    let texts = [None, Some(Outcome::WrongPrediction)].map(|outcome| progress.text_after(outcome, reading, language));
    let letters = texts.iter().map(|text| text.chars().count()).max().unwrap_or(0);
    let lines = (letters as f32 * LETTER_WIDTH / (TEXT_SHARE * width)).ceil().clamp(1.0, MOST_LINES);
    let kind = Kind::Text { scale: SCREEN_SCALE, align: Align::Centre, tone: Tone::Plain };
    centred(TEXT_SHARE, Control::new(kind, words, None)).lines(0.1 + LINE_HEIGHT * lines)
}

pub fn task(progress: &LessonProgress, context: &Context) -> Control<Action> {
    let exhibit = context.exhibit;
    let language = &exhibit.language;
    let has_trays = |step: &Step| step.controls.iter().any(|control| matches!(control, StepControl::Tool(_)));
    let lines = if context.screen_width.is_none() || progress.step().is_some_and(has_trays) { 2.0 } else { 1.2 };
    let in_middle = |control| if lines < 2.0 { control } else { column([space().lines(0.5), control]) };
    let Some(step) = progress.step() else {
        let again = button(language.text("lesson-again"), Action::RepeatLesson);
        let finish = option(language.text("lesson-finish"), true, Action::FinishLesson);
        return in_middle(centred(0.6, row([finish, again]))).lines(lines);
    };
    let placed =
        |each| if let StepControl::Tool(_) = each { control(each, exhibit) } else { in_middle(control(each, exhibit)) };
    let task = match (&step.task, &step.controls[..]) {
        _ if progress.outcome.is_some() => {
            in_middle(centred(0.33, option(language.text("lesson-next"), true, Action::NextStep)))
        }
        (Task::Predict { choices, .. }, _) => row(choices
            .iter()
            .enumerate()
            .map(|(index, choice)| button(without_marks(choice.in_language(language)), Action::Predict(index)))),
        (_, &[only]) => {
            let control = placed(only);
            let is_row_of_trays = matches!(only, StepControl::Tool(_)) && control.children.len() > 1;
            if is_row_of_trays { control } else { centred(0.6, control) }
        }
        (_, several) => row(several.iter().copied().map(placed)),
    };
    task.lines(lines)
}

fn control(control: StepControl, exhibit: &Exhibit) -> Control<Action> {
    match control {
        StepControl::Distance => slider(Slider::Distance, exhibit),
        StepControl::Setting(parameter) if parameter.steps == Steps::Switch => switch(parameter.key, exhibit),
        StepControl::Setting(parameter) => slider(Slider::Setting(parameter), exhibit),
        // The subject's left is the visitor's right.
        StepControl::Gaze => arrows(|way| Command::Gaze { left: way.x as i8, up: -way.y as i8 }.into()),
        StepControl::Tool(id) => {
            let tool = Tool::iter().find(|tool| tool.spec().id == id).expect("a lesson names only known tools");
            let own = || row(kit::tool_controls(tool, exhibit)).lines(1.2).map_actions(&Action::from);
            let own = kit::needs_controls(tool).then(|| column([space().lines(0.4), own()]).weight(7.0));
            row(trays(tool, &exhibit.language).into_iter().chain(own))
        }
    }
}
