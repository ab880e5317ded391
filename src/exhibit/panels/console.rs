//! The lectern in front of the visitor: its grid, its top row, and the menus.

use glam::{Quat, Vec2, vec2, vec3};

use super::{Action, Context, Look, Panel, Rect, Slider, Tone, lesson, people, stations, teacher};
use crate::controls::Station;
use crate::exhibit::Snapshot;
use crate::exhibit::menus::Page;
use crate::exhibit::tools::Tool;
use crate::lesson::Reading;

const WIDTH_CM: f32 = 132.0;
const MARGIN_CM: f32 = 2.5;
const ROW_CM: f32 = 8.8;
const GAP_CM: f32 = 1.0;
const TEXT_CM: f32 = 3.5;
const TILT: f32 = -0.62;
const LESSONS_A_PAGE: usize = 9;

/// `span` of a row's `columns`, from `column` on. Row 0 is the top row, which every page shares.
pub fn cells(row: usize, column: usize, span: usize, columns: usize) -> Rect {
    let pitch = (WIDTH_CM - 2.0 * MARGIN_CM + GAP_CM) / columns as f32;
    Rect::new(
        MARGIN_CM + pitch * column as f32,
        2.0 + ROW_CM * row as f32,
        pitch * span as f32 - GAP_CM,
        ROW_CM - GAP_CM,
    )
}

pub fn cell(row: usize, column: usize, columns: usize) -> Rect {
    cells(row, column, 1, columns)
}

/// The same cell and the one under it.
pub fn tall(rect: Rect) -> Rect {
    Rect { size: rect.size + Vec2::Y * ROW_CM, ..rect }
}

pub fn console(snapshot: &Snapshot, context: &Context) -> Panel {
    let (menus, station) = (context.menus, snapshot.settings.viewing.station);
    let is_welcome =
        station == Station::Welcome && menus.page == Page::Station && menus.course.is_none() && !context.teaching;
    let (size, turn) = (vec2(WIDTH_CM, 3.0 + ROW_CM * if is_welcome { 3.0 } else { 5.0 }), Quat::from_rotation_x(TILT));
    // It hangs from the middle of its top edge, however large it is.
    let mut panel = Panel::new(snapshot, vec3(0.0, -0.56, -1.15), vec2(0.5, 0.0), turn, size, TEXT_CM);
    match (menus.page, menus.course) {
        _ if context.teaching => teacher::page(&mut panel, snapshot, context),
        (Page::Station, Some(course)) => lesson::page(&mut panel, snapshot, context, course),
        (page, _) => {
            top_row(&mut panel, snapshot, context);
            match (page, station) {
                (Page::Stations, _) => station_menu(&mut panel, snapshot, context, 4),
                (Page::Lessons, _) => lesson_menu(&mut panel, snapshot, context),
                (_, Station::Welcome) => {
                    panel.text(cell(1, 0, 1), snapshot.words.say("welcome"), 0.5, Tone::Plain);
                    panel.slider(cells(2, 1, 4, 6), Slider::Distance, snapshot);
                }
                (_, Station::Avatar) => people::creator(&mut panel, snapshot, context),
                (_, Station::Pub) => people::public_house(&mut panel, snapshot, context),
                _ => stations::page(&mut panel, snapshot),
            }
        }
    }
    panel
}

fn top_row(panel: &mut Panel, snapshot: &Snapshot, context: &Context) {
    let (words, station) = (&snapshot.words, snapshot.settings.viewing.station);
    for (column, page, id, offered) in [
        (0, Page::Stations, "menu", !context.site.stations.is_empty()),
        (4, Page::Lessons, "lessons", !context.site.lessons.is_empty()),
    ] {
        if offered {
            panel.button(cells(0, column, 4, 20), words.say(id), context.menus.page == page, Action::Page(page));
        }
    }
    if station != Station::Welcome {
        panel.text(cells(0, 8, 6, 20), words.name("station", station), 0.5, Tone::Quiet);
    }
    reading_aids(panel, snapshot, context);
}

/// Larger text, and the next language under its own name.
pub fn reading_aids(panel: &mut Panel, snapshot: &Snapshot, context: &Context) {
    let languages = &context.site.languages;
    panel.button(cells(0, 14, 2, 20), if snapshot.large_text { "A−" } else { "A+" }, false, Action::LargeText);
    if languages.len() > 1 {
        let next = crate::exhibit::actions::beside(languages, &snapshot.words, 1);
        panel.button(cells(0, 16, 4, 20), next.say("language-name"), false, Action::NextLanguage);
    }
}

/// It fills rows 1 to `last_row`.
pub fn station_menu(panel: &mut Panel, snapshot: &Snapshot, context: &Context, last_row: usize) {
    let offered = context.site.stations.iter().filter(|&&station| !context.kiosk || station != Station::Keypad);
    let columns = 12 / last_row;
    for (index, &station) in offered.chain(&[Station::Welcome]).enumerate() {
        let (name, lit) = (snapshot.words.name("station", station), station == snapshot.settings.viewing.station);
        panel.button(cell(1 + index / columns, index % columns, columns), name, lit, Action::Station(station));
    }
}

/// It fills rows 1 to 3.
pub fn lesson_list(panel: &mut Panel, snapshot: &Snapshot, context: &Context) {
    let lessons = &context.site.lessons;
    let a_page = if lessons.len() > LESSONS_A_PAGE { LESSONS_A_PAGE - 1 } else { LESSONS_A_PAGE };
    let first = context.menus.lesson_page % lessons.len().div_ceil(a_page).max(1) * a_page;
    let columns = if lessons.len() > 6 { 3 } else { 2 };
    for (place, (index, lesson)) in lessons.iter().enumerate().skip(first).take(a_page).enumerate() {
        let lit = context.menus.course.is_some_and(|course| course.lesson == index);
        panel.button(
            cell(1 + place / columns, place % columns, columns),
            lesson.title.said(&snapshot.words),
            lit,
            Action::Lesson(index),
        );
    }
    if lessons.len() > a_page {
        panel.button(cell(3, 2, 3), snapshot.words.say("more"), false, Action::MoreLessons);
    }
}

fn lesson_menu(panel: &mut Panel, snapshot: &Snapshot, context: &Context) {
    lesson_list(panel, snapshot, context);
    for (column, reading) in [(1, Reading::Young), (2, Reading::Older)] {
        let look = Look::Tab { lit: context.menus.reading == reading };
        panel.add(cell(4, column, 4), look, snapshot.words.name("reading", reading), Action::Reading(reading));
    }
}

/// Trays are two rows tall, to hold the tool and its name. A hand takes the tool; its name is a button.
pub fn tray(panel: &mut Panel, rect: Rect, tool: Tool, snapshot: &Snapshot) {
    panel.add(tall(rect), Look::Tray(tool), tool.name(&snapshot.words), Action::Use(tool));
}
