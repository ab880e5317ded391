//! The console's top row, and the menus of stations and lessons.

use std::sync::Arc;

use strum::VariantArray;

use super::context::Context;
use crate::app::action::Action;
use crate::app::menus::{Page, Volume};
use crate::exhibit::panels::Control;
use crate::formats::lesson::Reading;
use crate::stations::StationId;
use crate::ui::{Kind, button, centred, grid, next_in, note, option, row, space, tab, text};

const LESSONS_A_PAGE: usize = 9;

/// A `hint` takes the place of the station's name.
pub fn top_row(context: &Context, hint: Option<Control<Action>>) -> Control<Action> {
    let language = &context.exhibit.language;
    let opener = |page, message, is_offered: bool| {
        if is_offered {
            option(language.text(message), context.menus.page == page, Action::TogglePage(page))
        } else {
            space()
        }
    };
    let spec = context.station.spec();
    let title = match context.station {
        _ if context.menus.page == Page::Onward => text(language.text("where-next")),
        StationId::Welcome => space(),
        _ => note(language.name("station", spec.id)),
    };
    let openers = [
        opener(Page::Stations, "menu", !context.site.stations.is_empty()),
        opener(Page::Lessons, "lessons", !context.site.lessons.is_empty()),
    ];
    let middle = hint.map_or(title, |hint| hint.lines(1.2)).weight(6.1);
    row(openers.map(|opener| corner_button(opener, 4.0, context)).into_iter().chain([middle]).chain(aids(context)))
}

/// In the room the top row's buttons share it by `weight`. On a screen they leave what is spare to its middle.
pub fn corner_button(button: Control<Action>, weight: f32, context: &Context) -> Control<Action> {
    match context.screen_width {
        Some(width) => button.fixed_width((0.68 * weight * (width / 132.0).min(1.15)).max(1.0)),
        None => button.weight(weight),
    }
}

/// The details, the volume, larger text, and the next language under its own name.
pub fn aids(context: &Context) -> Vec<Control<Action>> {
    let languages = &context.site.languages;
    let larger = button(if context.exhibit.large_text { "A−" } else { "A+" }, Action::ToggleLargeText);
    let next_language = if languages.len() > 1 {
        button(next_in(languages, &context.exhibit.language, 1).text("language-name"), Action::NextLanguage)
    } else {
        space()
    };
    let details = context.station.spec().has_details.then(|| (details_button(context), 3.3));
    let volume = (context.site.volume > 0.0).then(|| (volume_button(context), 1.5));
    let buttons = details.into_iter().chain(volume).chain([(larger, 1.7), (next_language, 3.6)]);
    buttons.map(|(button, weight)| corner_button(button, weight, context)).collect()
}

fn volume_button(context: &Context) -> Control<Action> {
    let volume = context.menus.volume;
    let waves = Volume::Off as u8 - volume as u8;
    Control::new(Kind::Loudspeaker { waves }, context.exhibit.language.name("volume", volume), Some(Action::NextVolume))
}

pub fn details_button(context: &Context) -> Control<Action> {
    option(context.exhibit.language.text("details"), context.exhibit.shows_details, Action::ToggleDetails)
}

pub fn preferences(context: &Context) -> Control<Action> {
    let language = &context.exhibit.language;
    let kind = Kind::Switch { on: context.exhibit.reduced_motion };
    let reduced_motion = Control::new(kind, language.text("reduced-motion"), Some(Action::ToggleReducedMotion));
    let introduction = context.site.introduction.as_ref();
    let again = introduction.map(|lesson| button(lesson.title.in_language(language), Action::StartIntroduction));
    centred(0.8, row([again.unwrap_or_else(space), reduced_motion]))
}

/// It has as many columns as it takes to fit in these rows.
pub fn stations(context: &Context, rows: usize) -> Control<Action> {
    let is_offered = |station: &StationId| station.is_offered(context.site, context.is_kiosk);
    let offered: Vec<StationId> = StationId::VARIANTS.iter().copied().filter(is_offered).collect();
    let columns = offered.len().max(12).div_ceil(rows);
    let choice = |station: StationId| {
        option(
            context.exhibit.language.name("station", station.spec().id),
            station == context.station,
            Action::GoTo(station),
        )
    };
    grid(columns, offered.into_iter().map(choice)).lines(rows as f32)
}

/// Three rows of them.
pub fn lessons(context: &Context) -> Control<Action> {
    let language = &context.exhibit.language;
    let lessons = &context.site.lessons;
    let is_paged = lessons.len() > LESSONS_A_PAGE;
    let a_page = if is_paged { LESSONS_A_PAGE - 1 } else { LESSONS_A_PAGE };
    let page = context.menus.lesson_page % lessons.len().div_ceil(a_page).max(1);
    let mut cells = Vec::new();
    for (index, lesson) in lessons.iter().enumerate().skip(page * a_page).take(a_page) {
        let is_running = context.lesson.is_some_and(|progress| Arc::ptr_eq(&progress.lesson, lesson));
        cells.push(option(lesson.title.in_language(language), is_running, Action::StartLesson(index)));
    }
    if is_paged {
        cells.resize_with(a_page, space);
        cells.push(button(language.text("more"), Action::MoreLessons));
    }
    grid(if lessons.len() > 6 { 3 } else { 2 }, cells).lines(3.0)
}

pub fn reading_levels(context: &Context) -> Control<Action> {
    let level = |&reading: &Reading| {
        tab(
            context.exhibit.language.name("reading", reading),
            context.menus.reading == reading,
            Action::SetReading(reading),
        )
    };
    centred(0.5, row(Reading::VARIANTS.iter().map(level)))
}
