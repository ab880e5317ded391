//! What is named from each place.

use glam::{Vec2, Vec3, vec3};

use super::{Place, View, bearings, light, specimens, wall};
use crate::anatomy::eye::part::Part;
use crate::anatomy::eye::retina;
use crate::exhibit::Exhibit;
use crate::exhibit::draw::callouts::{Callout, Callouts};
use crate::exhibit::draw::suspension;
use crate::exhibit::readouts::Response;
use crate::rig::Side;

pub fn callouts(view: &View, exhibit: &Exhibit) -> Callouts {
    let language = &exhibit.language;
    let interior = exhibit.interior();
    // The words stand this far from what they point to, in the eye's millimetres. An audience sits nearer.
    let reach = if exhibit.is_seated() { 0.55 } else { 1.0 };
    let callout = |text: &str, anchor: Vec3, offset: Vec3| {
        Callout::new(text, [anchor, anchor + reach * offset].map(|point| view.room_from_eye.transform_point3(point)))
    };
    let named = |part: Part, anchor, offset| callout(language.name("part", part), anchor, offset);
    let round = |point: Vec2, degrees: f32| (Vec2::from_angle(degrees.to_radians()) * point.x).extend(point.y);
    let on_retina = |place: Vec2| interior.retina_stretch().transform_point3(retina::in_eye(place));

    let mut callouts = Callouts::new();
    let is_whole = view.place == Place::Whole;
    if is_whole && !exhibit.is_seated() || view.place == Place::Lens {
        let lens = named(Part::Lens, round(interior.lens[5], 100.0), vec3(4.0, 0.6, -4.0));
        let across_mm = if exhibit.is_seated() { -2.4 } else { 3.0 };
        let pupil = named(Part::Pupil, round(interior.in_iris(0.0, 0.0), 80.0), vec3(across_mm, 3.6, -5.5));
        callouts.extend([lens.telling(Response::Lens, exhibit), pupil.telling(Response::Pupil, exhibit)]);
    }
    if view.place == Place::Lens {
        let state = suspension::ligaments_text(&interior, exhibit);
        callouts.push(callout(state, round(suspension::ligament_mm(&interior), -150.0), vec3(-0.6, -1.6, -0.8)));
        callouts.push(named(
            Part::CiliaryMuscle,
            round(suspension::ring_mm(&interior), 165.0) - 0.4 * Vec3::Z,
            vec3(0.0, 1.6, -0.6),
        ));
    }
    if is_whole || view.place == Place::Retina {
        let offset = vec3(0.3, 1.5, 0.9) * if is_whole { 1.8 } else { 1.0 };
        let is_pictured = exhibit.settings.object_shown && !exhibit.settings.holds_gaze;
        callouts.push(match light::landing(exhibit, &interior).filter(|_| is_pictured) {
            Some(landing) => callout(language.text("upside-down"), landing + 0.6 * Vec3::Y, offset),
            None => named(Part::Fovea, on_retina(Vec2::ZERO), offset),
        });
    }
    if view.place == Place::Retina || is_whole && exhibit.is_seated() {
        let disc = on_retina(retina::disc_centre() + Vec2::Y * 0.7);
        callouts.push(callout(language.text("blind-spot"), disc, vec3(-0.2, 1.2, 0.8)));
    }
    if is_whole && !exhibit.is_staged_in_room() {
        callouts.push(named(Part::Retina, on_retina(Vec2::new(15.5, -3.5)), vec3(-1.5, -2.0, 0.0)));
    }
    if view.place == Place::Card {
        callouts.push(callout(
            language.text("card-hint"),
            vec3(0.0, wall::CARD_MM.y + 0.1, view.card_mm),
            0.7 * Vec3::Y,
        ));
    }
    if let Some(cells) = view.place.receptors() {
        callouts.extend(bearings::callouts(cells, view, exhibit));
        callouts.extend(specimens::callouts(cells, exhibit));
        let kinds = [("cones-density", cells.cones_per_mm2, 0.9), ("rods-density", cells.rods_per_mm2, -0.6)];
        for (message, per_mm2, across_m) in kinds.into_iter().filter(|&(_, per_mm2, _)| per_mm2 > 0.0) {
            let text = language.format(message, &[("count", &(per_mm2 / 1000.0).round())]);
            let place = exhibit.placement.room_from_visitor().transform_point3(vec3(across_m, 0.85, -1.6));
            callouts.push(Callout::new(&text, [place; 2]));
        }
    }
    callouts.retain(|_| exhibit.settings.viewing.labels);
    if is_whole && exhibit.screen.is_none() && !exhibit.is_seated() {
        callouts.push(callout(language.text("follow-light"), vec3(0.0, 0.6, -2.2), vec3(0.0, 1.4, 0.4)));
        let eye = exhibit.settings.eye_centre_m(Side::Right) + Vec3::Z * 0.013;
        let ends = [eye, eye + vec3(0.0, 0.14, 0.07)].map(|point| exhibit.room_from_head().transform_point3(point));
        callouts.push(Callout::new(language.text("you-are-here"), ends));
    }
    callouts
}
