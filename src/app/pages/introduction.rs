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
use crate::scene::Scene;
use crate::stations::StationId;
use crate::ui::{Kind, button, column, row, space};

macro_rules! picture {
    ($id:literal) => {
        include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/onward/", $id, ".jpg"))
    };
}

struct WayOnward {
    station: StationId,
    /// The name of a lesson there that suits a newcomer better than the station's own controls.
    lesson: Option<&'static str>,
    picture: Hashed<Picture>,
}

static WAYS_ONWARD: LazyLock<[WayOnward; 6]> = LazyLock::new(|| {
    let way = |station, lesson, bytes: &[u8]| WayOnward {
        station,
        lesson,
        picture: Hashed::new(bytes.to_vec()).expect("the built-in pictures are sound"),
    };
    [
        way(StationId::WalkIn, None, picture!("walk-in")),
        way(StationId::Inside, None, picture!("inside")),
        way(StationId::Sight, Some("3-glasses"), picture!("sight")),
        way(StationId::Muscles, Some("5-six-muscles"), picture!("muscles")),
        way(StationId::Quiz, Some("6-a-patient"), picture!("quiz")),
        way(StationId::Pub, None, picture!("pub")),
    ]
});

pub fn preload(scene: &mut Scene) {
    scene.preloaded_textures.extend(WAYS_ONWARD.iter().map(|way| way.picture.texture.clone()));
}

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
            let narrowed = Context { screen_width: Some(width - 68.0), ..*context };
            vec![buttons(lesson::words(&narrowed, progress).lines(1.6))]
        }
        None if context.exhibit.placement.walls_deg.is_none() => vec![buttons(space().weight(11.0))],
        _ => vec![lesson::words(context, progress), buttons(space().weight(11.0))],
    };
    column(rows.into_iter().chain(task))
}

/// A picture for each of those that the site offers. The cutaway has one only where nobody can step inside.
pub fn ways_onward(context: &Context) -> Control<Action> {
    let offers = |station: StationId| context.site.offers(station.spec().id);
    let is_replaced = |station| station == StationId::Inside && offers(StationId::WalkIn);
    let offered = WAYS_ONWARD.iter().filter(|way| offers(way.station) && !is_replaced(way.station));
    let lines = context.screen_width.map_or(3.0, |width| (width / 45.0).clamp(3.0, 5.0));
    let language = &context.exhibit.language;
    let tile = |way: &WayOnward| {
        let lessons = &context.site.lessons;
        let (name, action) = match lessons.iter().position(|lesson| Some(lesson.name.as_str()) == way.lesson) {
            Some(index) => (lessons[index].title.in_language(language), Action::StartLesson(index)),
            None => (language.name("station", way.station.spec().id), Action::GoTo(way.station)),
        };
        Control::new(
            Kind::Figure { figure: Figure::Illustrated(way.picture.clone()), aspect: None },
            name,
            Some(action),
        )
    };
    row(offered.map(tile)).lines(lines)
}
