//! Every page that the exhibit can show, on every kind of surface.

use std::collections::BTreeSet;

use glam::vec2;

use super::site;
use crate::app::tour::tour;
use crate::app::{Composer, check_texts, pages};
use crate::formats::language::message_ids;
use crate::formats::site::Site;
use crate::scene::Rect;
use crate::ui::html::html;
use crate::ui::{Layouter, Metrics};

/// The names of the values that a message takes. One that was not given shows as its name in braces.
fn values(text: Option<&str>) -> BTreeSet<&str> {
    text.unwrap_or_default().split('{').skip(1).map(|rest| rest.split('}').next().unwrap()).collect()
}

#[test]
fn no_text_is_missing_or_overflows_in_any_language() {
    let site = site();
    let mut composer = Composer::new(crate::desktop::faces::cast, Vec::new(), None, &site);
    let template = site.template();
    for language in &site.languages {
        let report = check_texts(Site { languages: vec![language.clone()], ..site.clone() }, &mut composer);
        assert!(report.overflowing.is_empty(), "{}: {:?}", language.tag, report.overflowing);
        assert_eq!(report.missing, "");
        if language.tag != "en" {
            for id in message_ids(&template) {
                assert!(language.translates(id), "{}: {id}", language.tag);
                assert_eq!(values(language.find(id)), values(site.languages[0].find(id)), "{}: {id}", language.tag);
            }
        }
    }
}

#[test]
fn the_panels_text_is_at_least_1_4_degrees_high_and_can_be_enlarged() {
    for (large_text, least_deg) in [(false, 1.4), (true, 1.6)] {
        tour(Site { large_text, ..site() }, None, &mut |_, snapshot| {
            for panel in snapshot.panels.iter() {
                let size_m = panel.layout.text_size * panel.room_from_panel.x_axis.length();
                for widget in panel.layout.widgets.iter().filter(|widget| !widget.text.is_empty()) {
                    let distance_m = panel.in_room(widget.rect.centre()).distance(snapshot.exhibit.placement.eyes);
                    let height_deg = (size_m / distance_m).to_degrees();
                    assert!(height_deg >= least_deg, "{height_deg}° for {}", widget.text);
                }
            }
        });
    }
}

/// In pixels, from a phone's width to a monitor's.
#[test]
fn every_page_lays_out_flat_at_any_width_and_as_html_with_the_same_controls() {
    let mut layouter = Layouter::default();
    tour(site(), None, &mut |visit, snapshot| {
        for ((_, page), panel) in pages::describe(&visit.page_context()).into_iter().zip(snapshot.panels.iter()) {
            let in_room: Vec<_> = panel.layout.actions().collect();
            let (_, in_html) = html(&page);
            assert!(in_html.len() == in_room.len() && in_room.iter().all(|action| in_html.contains(action)));

            for width in [360.0, 800.0, 1900.0] {
                let metrics = Metrics {
                    width,
                    text_size: 16.0,
                    line_height: 44.0,
                    gap: 6.0,
                    padding: vec2(8.0, 8.0),
                    narrowest: 100.0,
                };
                let flat = layouter.lay_out(page.clone(), metrics);
                assert!(flat.actions().eq(in_room.iter().copied()));
                let surface = Rect::of_size(flat.size);
                for widget in &flat.widgets {
                    let is_inside = surface.contains(widget.rect.corner) && surface.contains(widget.rect.at(1.0, 1.0));
                    assert!(is_inside, "at {width}: {widget:?}");
                }
            }
        }
    });
}
