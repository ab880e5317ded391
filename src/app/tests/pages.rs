//! Every page that the exhibit can show, on every kind of surface.

use std::collections::{BTreeSet, HashMap};

use glam::{DVec3, IVec3, Quat, Vec3};

use super::site;
use crate::app::tour::tour;
use crate::app::{Composer, check_texts, pages};
use crate::formats::language::message_ids;
use crate::formats::site::Site;
use crate::scene::{Material, Scene};
use crate::ui::html::Numbered;

/// The names of the values that a message takes. One that was not given shows as its name in braces.
fn values(text: Option<&str>) -> BTreeSet<&str> {
    text.unwrap_or_default().split('{').skip(1).map(|rest| rest.split('}').next().unwrap()).collect()
}

#[test]
fn no_text_is_missing_or_overflows_in_any_language() {
    let site = site();
    let mut composer = Composer::new(crate::desktop::faces::cast, Default::default(), None, &site);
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

/// The direction of each letter from the visitor's eyes, to the nearest half degree, with the number of its draw.
fn letters(scene: &Scene, eyes: Vec3) -> Vec<(IVec3, usize)> {
    let mut letters = Vec::new();
    for (index, draw) in scene.draws.iter().enumerate() {
        let (Material::Flat(_) | Material::Overlay) = draw.material else { continue };
        let (vertices, triangles) = scene.mesh_of(&draw.geometry);
        for triangle in triangles {
            let [one, _, opposite] = triangle.map(|index| vertices[index as usize]);
            let way = draw.room_from_mesh.transform_point3(one.position.midpoint(opposite.position)) - eyes;
            letters.extend((one.uv != opposite.uv).then(|| ((way.normalize() * 115.0).round().as_ivec3(), index)));
        }
    }
    letters
}

#[test]
fn in_a_room_no_words_lie_over_others_at_either_size() {
    let site = site();
    let mut composer = Composer::new(crate::desktop::faces::cast, Default::default(), None, &site);
    composer.detail = 0.0;
    let mut scene = Scene::default();
    let mut faults = BTreeSet::new();
    for (language, large_text) in site.languages.iter().flat_map(|language| [(language, false), (language, true)]) {
        tour(Site { languages: vec![language.clone()], large_text, ..site.clone() }, None, &mut |visit, snapshot| {
            let mut snapshot = snapshot.clone();
            let eyes = snapshot.exhibit.placement.eyes;
            snapshot.exhibit.viewer.position = eyes;
            // The object's own tag goes wherever the visitor takes it, so it is sent behind them.
            snapshot.exhibit.settings.object_m = 6.0 * DVec3::Z;
            snapshot.exhibit.viewer.orientation = Quat::from_rotation_y(3.4);
            composer.compose(&snapshot, &mut scene);
            let mut draws = HashMap::new();
            for (way, draw) in letters(&scene, eyes) {
                if way.z < 0 && *draws.entry(way).or_insert(draw) != draw {
                    faults.insert(format!(
                        "{} {large_text} {:?} {:?} {}",
                        language.tag,
                        visit.station,
                        snapshot.lesson.map(|lesson| lesson.step_index),
                        way / 20
                    ));
                }
            }
        });
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn every_page_has_the_same_controls_as_html() {
    tour(site(), None, &mut |visit, snapshot| {
        for ((_, page), panel) in pages::describe(&visit.page_context()).into_iter().zip(snapshot.panels.iter()) {
            let in_room: Vec<_> = panel.layout.actions().collect();
            let mut numbered = Numbered::default();
            let markup = numbered.html(&page, &snapshot.exhibit);
            let mut unnamed = markup.split("<button").skip(1).map(|rest| rest.split_once('>').unwrap());
            assert!(!unnamed.any(|(tag, rest)| rest.starts_with("</") && !tag.contains("aria-label")), "{markup}");
            let in_html: Vec<_> = numbered.actions.into_iter().map(|(action, _)| action).collect();
            assert!(in_html.len() == in_room.len() && in_room.iter().all(|action| in_html.contains(action)));
        }
    });
}
