//! The console while the face introduces itself.

use super::context::Context;
use super::lesson;
use super::menus::{aids, corner_button};
use crate::app::action::Action;
use crate::app::lesson::LessonProgress;
use crate::exhibit::panels::Control;
use crate::formats::lesson::{Step, Task};
use crate::ui::{button, column, row, space};

/// The words, unless a headset hangs them under the face, and controls only where a site's own step asks for them.
pub fn page(context: &Context, progress: &LessonProgress) -> Control<Action> {
    let skip = corner_button(button(context.exhibit.language.text("skip"), Action::EndIntroduction), 4.0, context);
    let needs_controls = |step: &Step| {
        matches!(step.task, Task::Predict { .. }) || !step.controls.is_empty() || progress.outcome.is_some()
    };
    let task = progress.step().is_some_and(needs_controls).then(|| lesson::task(progress, context));
    let buttons = |middle| row([skip, middle].into_iter().chain(aids(context))).focused_last();
    let rows = match context.screen_width {
        Some(width) if width >= super::WIDE => {
            let narrowed = Context { screen_width: Some(width - 76.0), ..*context };
            vec![buttons(lesson::words(&narrowed, progress).lines(1.6))]
        }
        None if !context.exhibit.placement.is_on_walls() => vec![buttons(space().weight(11.0))],
        _ => vec![lesson::words(context, progress), buttons(space().weight(11.0))],
    };
    column(rows.into_iter().chain(task))
}
