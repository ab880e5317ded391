use strum::VariantArray;

use super::crowd::{Activity, BARMAN, Order};
use super::{Pub, PubAction};
use crate::exhibit::Exhibit;
use crate::exhibit::panels::Control;
use crate::stations::Action::{self, Own};
use crate::ui::{button, chooser, grid, note, stacked, text};

pub fn console(station: &Pub, exhibit: &Exhibit) -> Vec<Control<Action<PubAction>>> {
    let language = &exhibit.language;
    let selected = &station.view.figures[0];
    let who = match selected.id {
        BARMAN => language.text("barman").into(),
        number => language.format("guest", &[("number", &number)]),
    };
    let activity = language.name("doing", selected.activity);
    let mood = language.name("mood", selected.mood);
    let person = language.format("person", &[("who", &who), ("doing", &activity), ("mood", &mood)]);

    let orders =
        Order::VARIANTS.iter().map(|&order| button(language.name("order", order), Own(PubAction::Order(order))));
    let others =
        [button(language.text("turn"), Own(PubAction::Turn)), button(language.text("invite"), Own(PubAction::Invite))];
    let hint = match exhibit.status.as_str() {
        "" if station.choosing_partner_s > 0.0 => language.text("talk-hint"),
        "" => language.text("pub-hint"),
        status => status,
    };
    let watched = if selected.activity == Activity::Serve { Activity::Walk } else { selected.activity };
    let remarks = stacked([text(language.name("eyes", watched)).lines(0.7), note(hint).lines(0.7)]);
    vec![chooser(person, |way| Own(PubAction::Select(way))), grid(4, orders.chain(others)), remarks]
}
