//! The avatar creator's and the pub's controls.

use glam::{IVec2, Vec2, vec2};

use super::console::{cell, cells};
use super::readout::side_panel;
use super::{Action, Context, Look, Panel, Rect, Tone};
use crate::exhibit::Snapshot;
use crate::exhibit::people::{CreatorPage, People, PeopleAction as Does};
use crate::tavern::Order;

const MARKS: [&str; 3] = ["mark-left", "mark-right", "mark-mouth"];
const MARK_CM: f32 = 3.2;

fn arrows(panel: &mut Panel, rect: Rect) {
    for (index, way) in [IVec2::NEG_X, IVec2::NEG_Y, IVec2::Y, IVec2::X].into_iter().enumerate() {
        panel.add(
            rect.columns(index as f32 / 4.0, (index as f32 + 0.92) / 4.0),
            Look::Arrow(way),
            "",
            Action::People(Does::Nudge(way)),
        );
    }
}

pub fn creator(panel: &mut Panel, snapshot: &Snapshot, context: &Context) {
    let (words, People { draft, page, mark, region, .. }) = (&snapshot.words, context.people);
    let mut button = |rect, text: &str, does| panel.button(rect, text, does == Does::Send, Action::People(does));
    match page {
        CreatorPage::Photo => {
            button(cell(2, 0, 2), words.say("next-photo"), Does::NextPhoto);
            if draft.photo.is_some() {
                button(cell(2, 1, 2), words.say("no-photo"), Does::NoPhoto);
                button(cell(3, 0, 2), words.say(MARKS[*mark]), Does::NextMark);
                arrows(panel, cell(3, 1, 2));
            }
        }
        CreatorPage::Colours => {
            panel.chooser(
                cells(2, 1, 2, 4),
                words.name("region", region),
                [-1, 1].map(|way| Action::People(Does::Region(way))),
            );
            let palette = draft.palette(*region);
            for (column, &colour) in palette.iter().enumerate() {
                let look = Look::Swatch { colour, lit: colour == draft.colour(*region) };
                panel.add(cell(3, column, palette.len()), look, "", Action::People(Does::Paint(colour)));
            }
        }
        CreatorPage::Person => {
            button(cell(2, 0, 3), words.name("clothes", draft.clothes), Does::Clothes);
            button(cell(2, 1, 3), words.name("hair", draft.hair), Does::Hair);
            button(
                cell(2, 2, 3),
                &words.fill("eyes-colour", &[("colour", &words.name("iris", draft.iris))]),
                Does::Iris,
            );
            let age = words.measure(draft.age_years.into(), 0, words.say("years"));
            panel.chooser(cell(3, 0, 2), &age, [-1, 1].map(|way| Action::People(Does::Age(way))));
            panel.chooser(
                cell(3, 1, 2),
                words.name("mood", draft.mood),
                [-1, 1].map(|way| Action::People(Does::Mood(way))),
            );
        }
    }
    for (column, other) in [CreatorPage::Photo, CreatorPage::Colours, CreatorPage::Person].into_iter().enumerate() {
        panel.add(
            cell(1, column, 3),
            Look::Tab { lit: other == *page },
            words.name("creator", other),
            Action::People(Does::Page(other)),
        );
    }
    panel.button(cell(4, 2, 3), words.say("send-to-pub"), true, Action::People(Does::Send));
    // A kiosk keeps nobody's face.
    for (column, id, does) in
        [(0, "save", Does::Save), (1, "open-next", Does::Open)].into_iter().filter(|_| !context.kiosk)
    {
        panel.button(cell(4, column, 3), words.say(id), false, Action::People(does));
    }
}

pub fn photograph(snapshot: &Snapshot, context: &Context) -> Panel {
    let (mut panel, words, people) = (side_panel(snapshot, 0.52, 118.0), &snapshot.words, context.people);
    let frame = Rect::new(4.0, 4.0, 92.0, 92.0);
    let Some(photo) = &people.draft.photo else {
        panel.text(frame.grown(-6.0), if context.kiosk { "" } else { words.say("photo-hint") }, 0.5, Tone::Quiet);
        panel.text(Rect::new(4.0, 99.0, 92.0, 16.0), &context.menus.message, 0.5, Tone::Plain);
        return panel;
    };
    let size = frame.size * vec2(photo.picture.aspect(), photo.picture.aspect().recip()).min(Vec2::ONE);
    let picture = Rect { corner: frame.at(0.5, 0.5) - size / 2.0, size };
    panel.add(picture, Look::Photo, "", None);
    for (index, mark) in photo.marks.into_iter().enumerate() {
        let rect = Rect { corner: picture.at(mark.x, mark.y), size: Vec2::ZERO }.grown(MARK_CM);
        panel.add(rect, Look::Mark { lit: index == people.mark }, "", Action::Mark(index));
    }
    let message = Some(context.menus.message.as_str()).filter(|message| !message.is_empty());
    panel.text(Rect::new(4.0, 99.0, 92.0, 16.0), message.unwrap_or(words.say("marks-hint")), 0.5, Tone::Plain);
    panel
}

pub fn public_house(panel: &mut Panel, snapshot: &Snapshot, context: &Context) {
    let Some(figure) = snapshot.tableau.as_ref().map(|tableau| &tableau.figures[0]) else { return };
    let words = &snapshot.words;
    let who = if figure.id == 0 { words.say("barman").into() } else { words.fill("guest", &[("number", &figure.id)]) };
    let person = words.fill(
        "person",
        &[("who", &who), ("doing", &words.name("doing", figure.doing)), ("mood", &words.name("mood", figure.mood))],
    );
    panel.chooser(cell(1, 0, 1), &person, [-1, 1].map(|way| Action::People(Does::Select(way))));
    for (index, order) in
        [Order::Drink, Order::Talk, Order::Television, Order::Music, Order::Visit, Order::Leave].into_iter().enumerate()
    {
        panel.button(
            cell(2 + index / 4, index % 4, 4),
            words.name("order", order),
            false,
            Action::People(Does::Order(order)),
        );
    }
    panel.button(cell(3, 2, 4), words.say("turn"), false, Action::People(Does::Turn));
    panel.button(cell(3, 3, 4), words.say("invite"), false, Action::People(Does::Invite));
    let hint = match context.menus.message.as_str() {
        "" => words.say(if context.people.naming_s > 0.0 { "talk-hint" } else { "pub-hint" }),
        message => message,
    };
    panel.text(cell(4, 0, 1), hint, 0.5, Tone::Quiet);
}
