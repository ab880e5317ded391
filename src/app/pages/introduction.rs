//! The console while the face introduces itself, and the ways onward from there.

use std::sync::LazyLock;

use super::context::Context;
use super::lesson;
use super::menus::{aids, corner_button};
use crate::app::action::Action;
use crate::app::lesson::LessonProgress;
use crate::exhibit::panels::{Control, Figure};
use crate::formats::hashed::Hashed;
use crate::formats::lesson::{Step, Task};
use crate::formats::picture::Picture;
use crate::stations::StationId;
use crate::ui::{Kind, button, column, row, space};

macro_rules! picture {
    ($id:literal) => {
        include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/onward/", $id, ".jpg")).as_slice()
    };
}

static WAYS_ONWARD: LazyLock<[(StationId, Hashed<Picture>); 5]> = LazyLock::new(|| {
    [
        (StationId::Inside, picture!("inside")),
        (StationId::Sight, picture!("sight")),
        (StationId::Muscles, picture!("muscles")),
        (StationId::Quiz, picture!("quiz")),
        (StationId::Pub, picture!("pub")),
    ]
    .map(|(station, bytes)| (station, Hashed::new(bytes.to_vec()).expect("the built-in pictures are sound")))
});

/// The words, and controls only where a site's own step asks for them.
pub fn page(context: &Context, progress: &LessonProgress) -> Control<Action> {
    let skip = corner_button(button(context.exhibit.language.text("skip"), Action::EndIntroduction), 4.0, context);
    let needs_controls = |step: &Step| {
        matches!(step.task, Task::Predict { .. }) || !step.controls.is_empty() || progress.outcome.is_some()
    };
    let task = progress.step().is_some_and(needs_controls).then(|| lesson::task(progress, context));
    let buttons = |middle| row([skip, middle].into_iter().chain(aids(context))).focused_last();
    let rows = match context.screen_width {
        Some(width) if width >= super::WIDE => {
            let narrowed = Context { screen_width: Some(width - 68.0), ..*context };
            vec![buttons(lesson::words(&narrowed, progress).lines(1.6))]
        }
        _ => vec![lesson::words(context, progress), buttons(space().weight(11.0))],
    };
    column(rows.into_iter().chain(task))
}

/// A picture for each of those that the site offers, three lines high.
pub fn ways_onward(context: &Context) -> Control<Action> {
    let offered = WAYS_ONWARD.iter().filter(|(station, _)| context.site.offers(station.spec().id));
    let lines = context.screen_width.map_or(3.0, |width| (width / 45.0).clamp(3.0, 5.0));
    let tile = |(station, picture): &(StationId, Hashed<Picture>)| {
        let kind = Kind::Figure { figure: Figure::Illustrated(picture.clone()), aspect: None };
        Control::new(kind, context.exhibit.language.name("station", station.spec().id), Some(Action::GoTo(*station)))
    };
    row(offered.map(tile)).lines(lines)
}
