//! Describes the panels afresh in each frame: the console's page, and the station's side panels.

mod context;
mod lesson;
mod menus;
mod panels;
mod teacher;

pub use context::Context;
pub use panels::Panels;

use super::action::Action;
use super::menus::Page;
use crate::exhibit::panels::{Control, Slot};
use crate::ui::column;

/// The console comes first.
pub fn describe(context: &Context) -> Vec<(Slot, Control<Action>)> {
    let mut panels = vec![(Slot::Console, console(context))];
    panels.extend(context.stations.side_panels(context.station, context.exhibit, context.lesson.is_some()));
    panels
}

pub fn console(context: &Context) -> Control<Action> {
    if context.shows_teacher_panel {
        return teacher::page(context);
    }
    let rows = match (context.menus.page, context.lesson) {
        (Page::Station, Some(progress)) => return lesson::page(context, progress),
        (Page::Station, None) => context.stations.controls(context.station, context.exhibit),
        (Page::Stations, _) => vec![menus::stations(context, 4)],
        (Page::Lessons, _) => vec![menus::lessons(context), menus::reading_levels(context)],
    };
    column(std::iter::once(menus::top_row(context)).chain(rows))
}
