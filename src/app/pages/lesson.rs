//! The console in a lesson: a step's words, and only the controls that it needs.

use strum::IntoEnumIterator;

use super::context::Context;
use super::menus::reading_aids;
use crate::app::action::Action;
use crate::app::lesson::LessonProgress;
use crate::exhibit::controls::{slider, switch, trays};
use crate::exhibit::panels::Control;
use crate::exhibit::tools::Tool;
use crate::exhibit::{Command, Exhibit, Slider};
use crate::formats::lesson::{StepControl, Task};
use crate::settings::parameter::Steps;
use crate::ui::{arrows, button, centred, column, note, option, row, space, text};

pub fn page(context: &Context, progress: &LessonProgress) -> Control<Action> {
    let language = &context.exhibit.language;
    let title = progress.lesson.title.in_language(language);
    let heading = language.format(
        "lesson-step",
        &[("title", &title), ("step", &(progress.step_index + 1)), ("steps", &progress.lesson.steps.len())],
    );
    let leave = button(language.text("lesson-leave"), Action::Reset);
    let [larger, next_language] = reading_aids(context);
    column([
        // The keyboard starts on the step's own controls.
        row([leave.weight(4.0), note(heading).weight(10.3), larger, next_language]).focused_last(),
        text(progress.text(context.menus.reading, language)).lines(2.0),
        task(progress, context.exhibit).lines(2.0),
    ])
}

fn task(progress: &LessonProgress, exhibit: &Exhibit) -> Control<Action> {
    let language = &exhibit.language;
    if progress.outcome.is_some() {
        let message = if progress.is_last_step() { "lesson-finish" } else { "lesson-next" };
        return column([space(), centred(0.33, option(language.text(message), true, Action::NextStep))]);
    }
    match (&progress.step().task, &progress.step().controls[..]) {
        (Task::Predict { choices, .. }, _) => row(choices
            .iter()
            .enumerate()
            .map(|(index, choice)| button(choice.in_language(language), Action::Predict(index)))),
        (Task::Act(_), &[only]) => {
            let control = control(only, exhibit);
            let is_row_of_trays = matches!(only, StepControl::Tool(_)) && control.children.len() > 1;
            if is_row_of_trays { control } else { centred(0.6, control) }
        }
        (Task::Act(_), several) => row(several.iter().map(|&each| control(each, exhibit))),
    }
}

/// Each is two lines high.
fn control(control: StepControl, exhibit: &Exhibit) -> Control<Action> {
    let in_middle = |control| column([space().lines(0.5), control]);
    match control {
        StepControl::Distance => in_middle(slider(Slider::Distance, exhibit)),
        StepControl::Setting(parameter) if parameter.steps == Steps::Switch => {
            in_middle(switch(parameter.key, exhibit))
        }
        StepControl::Setting(parameter) => in_middle(slider(Slider::Setting(parameter), exhibit)),
        // The subject's left is the visitor's right.
        StepControl::Gaze => in_middle(arrows(|way| Command::Gaze { left: way.x as i8, up: -way.y as i8 }.into())),
        StepControl::Tool(id) => {
            row(Tool::iter().filter(|tool| tool.spec().id == id).flat_map(|tool| trays(tool, &exhibit.language)))
        }
    }
}
