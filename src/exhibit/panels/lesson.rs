//! A lesson's step: its words, and only the controls that it needs.

use glam::ivec2;

use super::console::{cell, cells, reading_aids, tall, tray};
use super::{Action, Context, Look, Panel, Rect, Slider, Tone};
use crate::controls::parameter::Steps;
use crate::exhibit::Snapshot;
use crate::exhibit::menus::Course;
use crate::exhibit::tools::{Lenses, Tool};
use crate::language::Language;
use crate::lesson::{Control, Task};

/// The question, or once it is done the explanation.
pub fn text(course: Course, context: &Context, words: &Language) -> String {
    let (step, level) = (course.step(context.site), context.menus.reading as usize);
    let explanation = step.explain[level].said(words);
    match course.outcome {
        None => step.ask[level].said(words).into(),
        Some(None) => explanation.into(),
        Some(Some(right)) => {
            words.fill(if right { "lesson-right" } else { "lesson-wrong" }, &[("explanation", &explanation)])
        }
    }
}

pub fn page(panel: &mut Panel, snapshot: &Snapshot, context: &Context, course: Course) {
    let (words, lesson, step) = (&snapshot.words, &context.site.lessons[course.lesson], course.step(context.site));
    let heading = words.fill(
        "lesson-step",
        &[("title", &lesson.title.said(words)), ("step", &(course.step + 1)), ("steps", &lesson.steps.len())],
    );
    panel.text(cells(0, 4, 10, 20), heading, 0.5, Tone::Quiet);
    panel.text(tall(cell(1, 0, 1)), text(course, context, words), 0.5, Tone::Plain);
    // The step's own controls come first, so that a keyboard's focus starts on them.
    match (&step.task, course.outcome) {
        (_, Some(_)) => {
            let id = if course.step + 1 == lesson.steps.len() { "lesson-finish" } else { "lesson-next" };
            panel.button(cell(4, 1, 3), words.say(id), true, Action::NextStep);
        }
        (Task::Predict { choices, .. }, None) => {
            for (index, choice) in choices.iter().enumerate() {
                panel.button(tall(cell(3, index, choices.len())), choice.said(words), false, Action::Predict(index));
            }
        }
        (Task::Act(_), None) => {
            let columns = step.controls.len();
            for (index, &shown) in step.controls.iter().enumerate() {
                control(panel, if columns == 1 { cells(3, 1, 3, 5) } else { cell(3, index, columns) }, shown, snapshot);
            }
        }
    }
    panel.button(cells(0, 0, 4, 20), words.say("lesson-leave"), false, Action::Reset);
    reading_aids(panel, snapshot, context);
}

fn control(panel: &mut Panel, rect: Rect, control: Control, snapshot: &Snapshot) {
    let middle = Rect { corner: rect.at(0.0, 0.55), ..rect };
    match control {
        Control::Distance => panel.slider(middle, Slider::Distance, snapshot),
        Control::Setting(parameter) if parameter.steps == Steps::Switch => {
            panel.switch(middle, None, parameter.key, snapshot)
        }
        Control::Setting(parameter) => panel.slider(middle, Slider::Number(parameter), snapshot),
        Control::Torch => tray(panel, rect, Tool::Torch, snapshot),
        Control::Cover => tray(panel, rect, Tool::Occluder, snapshot),
        Control::Glasses => {
            for (column, lenses) in Lenses::TRAY.into_iter().enumerate() {
                tray(panel, cell(3, column, Lenses::TRAY.len()), Tool::Glasses(lenses), snapshot);
            }
        }
        Control::Gaze => {
            // The subject's left is the visitor's right.
            for (index, (left, up)) in [(-1, 0), (0, 1), (0, -1), (1, 0)].into_iter().enumerate() {
                let place = middle.columns(index as f32 / 4.0, (index as f32 + 0.94) / 4.0);
                panel.add(place, Look::Arrow(ivec2(left.into(), (-up).into())), "", Action::Gaze(left, up));
            }
        }
    }
}
