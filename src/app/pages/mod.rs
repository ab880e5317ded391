//! Describes the panels: the console's page, and the station's side panels.

mod context;
mod inputs;
mod introduction;
mod layout;
mod lesson;
mod menus;
mod onward;
mod panels;
mod teacher;

pub use context::Context;
pub use inputs::Inputs;
pub use onward::{draw_emblems, preload};
pub use panels::{Panels, move_distance_sliders};

use std::sync::Arc;

use super::action::Action;
use super::menus::Page;
use crate::exhibit::panels::{Control, Panel, Slot};
use crate::exhibit::readouts;
use crate::scene::canvas::Align;
use crate::settings::Shot;
use crate::ui::theme::Tone;
use crate::ui::{Kind, Layouter, column};

/// A screen's console of this width has room for a station's hint in its top row.
const WIDE: f32 = 190.0;

pub fn in_room(context: &Context, layouter: &mut Layouter) -> Arc<[Panel<Action>]> {
    describe(context).into_iter().map(|(slot, content)| slot.panel(content, context.exhibit, layouter)).collect()
}

/// The console comes first.
pub fn describe(context: &Context) -> Vec<(Slot, Control<Action>)> {
    [(Slot::Console, console(context))].into_iter().chain(side_panels(context, context.lesson.is_some())).collect()
}

/// In a room. Those that are `only_watched` have no controls.
pub fn side_panels(context: &Context, only_watched: bool) -> Vec<(Slot, Control<Action>)> {
    let mut panels = context.stations.side_panels(context.station, context.exhibit, only_watched);
    // A step's shots say what the room needs too.
    let step = context.lesson.and_then(|progress| progress.step());
    if panels.is_empty() && step.is_some_and(|step| step.shots.contains(&Shot::Vision)) {
        panels.push((Slot::WholeSide, readouts::vision(context.exhibit)));
    }
    panels
}

pub fn console(context: &Context) -> Control<Action> {
    if context.shows_teacher_panel {
        return teacher::page(context);
    }
    let mut rows = match (context.menus.page, context.lesson) {
        (Page::Station, Some(progress)) if progress.is_introduction => return introduction::page(context, progress),
        (Page::Onward, _) => vec![onward::page(context)],
        (Page::Station, Some(progress)) => return lesson::page(context, progress),
        (Page::Station, None) => context.stations.controls(context.station, context.exhibit),
        (Page::Stations, _) => vec![menus::stations(context, 3), menus::preferences(context)],
        (Page::Lessons, _) => vec![menus::lessons(context), menus::reading_levels(context)],
    };
    let is_only_hint = matches!(&rows[..], [Control { kind: Kind::Text { .. }, .. }]);
    let hint = rows.pop_if(|_| is_only_hint && context.screen_width.is_some_and(|width| width >= WIDE));
    // Over the shots it would hide their words. Up here it moves no control.
    let subtitle = context.subtitle.zip(context.screen_width).map(|(words, width)| {
        let kind = Kind::Text { scale: 1.1, align: Align::Centre, tone: Tone::Plain };
        Control::new(kind, words, None).lines(if width >= WIDE { 1.0 } else { 1.4 })
    });
    column(subtitle.into_iter().chain([menus::top_row(context, hint)]).chain(rows))
}
