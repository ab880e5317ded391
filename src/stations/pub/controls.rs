use std::fmt::Display;

use strum::{EnumCount, VariantArray};

use super::crowd::{Activity, BARMAN, Order};
use super::finds::{Find, Search};
use super::{Pub, PubAction};
use crate::exhibit::Exhibit;
use crate::exhibit::panels;
use crate::formats::language::{Language, Phrase, message_id};
use crate::stations::Action::{self, Own};
use crate::ui::{button, chooser, grid, note, option, row, stacked, text};

type Control = panels::Control<Action<PubAction>>;

/// A thing to find, or with the details the orders.
pub fn console(station: &Pub, exhibit: &Exhibit) -> Vec<Control> {
    let language = &exhibit.language;
    let person = chooser(description(station, exhibit), |way| Own(PubAction::Select(way)));
    let news = match exhibit.status.as_str() {
        "" if station.choosing_partner_s > 0.0 => Some(language.text("talk-hint")),
        "" => None,
        status => Some(status),
    };
    if exhibit.shows_details {
        let hint = news.unwrap_or(language.text("pub-hint"));
        return vec![
            person,
            orders(language),
            stacked([text(remark(station, language)).lines(0.7), note(hint).lines(0.7)]),
        ];
    }
    let (task, help) = task(&station.search, language);
    let hint = match news {
        Some(news) => news,
        None if station.has_chosen || station.view.shows_gazes || station.view.vantage.is_some() => {
            remark(station, language)
        }
        None => language.text("find-hint"),
    };
    let views = [
        option(language.text("see-as-them"), station.view.vantage.is_some(), Own(PubAction::SeeThrough)),
        option(language.text("show-gazes"), station.view.shows_gazes, Own(PubAction::ShowGazes)),
    ];
    vec![stacked([text(task).lines(1.0), note(hint).lines(0.7)]), row([help].into_iter().chain(views)), person]
}

/// What is to be found or has been, and the button that goes on from there.
fn task(search: &Search, language: &Language) -> (Phrase, Control) {
    match search.measured() {
        Some(figure) => {
            let figure = language.measure(figure, usize::from(search.sought == Find::Television), "");
            let found = language.format(&message_id("found", search.sought), &[("figure", &figure)]);
            (found, button(language.text("find-next"), Own(PubAction::NextFind)))
        }
        None => {
            let what = language.name("find", search.sought);
            let values: [(&str, &dyn Display); 3] =
                [("number", &(search.sought as usize + 1)), ("count", &Find::COUNT), ("what", &what)];
            (language.format("find", &values), button(language.text("find-show"), Own(PubAction::Show)))
        }
    }
}

/// What to watch for.
fn remark<'a>(station: &Pub, language: &'a Language) -> &'a str {
    match (station.view.vantage, station.view.selected().activity) {
        (Some(_), Activity::Read) => language.text("through-menu-hint"),
        (Some(_), _) => language.text("through-hint"),
        _ if station.view.shows_gazes => language.text("gazes-hint"),
        (_, Activity::Serve) => language.name("eyes", Activity::Walk),
        (_, activity) => language.name("eyes", activity),
    }
}

fn description(station: &Pub, exhibit: &Exhibit) -> Phrase {
    let language = &exhibit.language;
    let selected = station.view.selected();
    let who = match (selected.avatar.own, selected.id) {
        (Some(index), _) => station.own_names[index].as_str().into(),
        (None, BARMAN) => language.text("barman").into(),
        (None, number) => language.format("guest", &[("number", &number)]),
    };
    let doing = language.name("doing", selected.activity);
    if exhibit.shows_details {
        language.format("person", &[("who", &who), ("doing", &doing), ("mood", &language.name("mood", selected.mood))])
    } else {
        language.format("person-aged", &[("who", &who), ("years", &selected.avatar.age_years), ("doing", &doing)])
    }
}

fn orders(language: &Language) -> Control {
    let orders =
        Order::VARIANTS.iter().map(|&order| button(language.name("order", order), Own(PubAction::Order(order))));
    let others =
        [button(language.text("turn"), Own(PubAction::Turn)), button(language.text("invite"), Own(PubAction::Invite))];
    grid(5, orders.chain(others))
}
