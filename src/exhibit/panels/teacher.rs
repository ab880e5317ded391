//! The teacher's panel.

use super::console::{cell, cells, lesson_list, station_menu};
use super::{Action, Context, Look, Panel, Tone};
use crate::exhibit::Snapshot;
use crate::exhibit::menus::TeacherPage::{self, Cases, Lessons, Recording, Stations};
use crate::exhibit::quiz::Case;
use crate::lesson::Reading;

const PACES: [(&str, f64); 3] = [("freeze", 0.0), ("slow", 0.2), ("normal-speed", 1.0)];

pub fn page(panel: &mut Panel, snapshot: &Snapshot, context: &Context) {
    let (words, menus) = (&snapshot.words, context.menus);
    for (column, page) in [Stations, Lessons, Cases, Recording].into_iter().enumerate() {
        let page: TeacherPage = page;
        panel.add(
            cell(0, column, 5),
            Look::Tab { lit: page == menus.teacher_page },
            words.name("teacher", page),
            Action::TeacherPage(page),
        );
    }
    match menus.teacher_page {
        Lessons => {
            let other = if menus.reading == Reading::Young { Reading::Older } else { Reading::Young };
            panel.button(cell(0, 4, 5), words.name("reading", menus.reading), false, Action::Reading(other));
        }
        _ => panel.button(cell(0, 4, 5), words.say("language-name"), false, Action::NextLanguage),
    }
    match menus.teacher_page {
        Stations => station_menu(panel, snapshot, context, 3),
        Lessons => lesson_list(panel, snapshot, context),
        Cases => {
            let case = Case::all().nth(menus.case).unwrap_or(Case::ShortSight);
            panel.chooser(cells(1, 2, 8, 12), case.words(words).0, [-1, 1].map(Action::ChooseCase));
            panel.text(cell(2, 0, 1), case.words(words).1, 0.5, Tone::Quiet);
            panel.button(cell(3, 0, 3), words.say("show-case"), false, Action::ShowCase(case));
            panel.button(cell(3, 1, 3), words.say("hidden-case"), false, Action::NewCase);
            panel.button(cell(3, 2, 3), words.say("healthy"), false, Action::Cure);
        }
        Recording => {
            panel.text(cell(1, 0, 1), words.say("recording-hint"), 0.5, Tone::Quiet);
            panel.button(
                cell(2, 0, 2),
                words.say(if context.recording { "stop" } else { "record" }),
                context.recording,
                Action::Record,
            );
            panel.button(cell(2, 1, 2), words.say("replay"), context.replaying, Action::Replay);
            panel.text(cell(3, 0, 1), &menus.message, 0.5, Tone::Plain);
        }
    }
    for (column, (id, pace)) in PACES.into_iter().enumerate() {
        panel.add(cell(4, column, 4), Look::Tab { lit: pace == context.pace }, words.say(id), Action::Pace(pace));
    }
    panel.button(cell(4, 3, 4), words.say("start-again"), false, Action::Reset);
}
