//! The console.

use strum::VariantArray;

use super::{CARD_CLEARANCE_MM, Place, SLIDE_DEG, View, WalkInAction, card_range_mm};
use crate::exhibit::controls::{self, switch};
use crate::exhibit::draw::projection;
use crate::exhibit::panels::Control;
use crate::exhibit::{Command, EXAGGERATION, Exhibit, Slider};
use crate::formats::language::Phrase;
use crate::rig::Blink;
use crate::stations::Action;
use crate::ui::{Kind, button, row, slider, space, tab, text};

pub fn console(view: &View, exhibit: &Exhibit) -> Vec<Control<Action<WalkInAction>>> {
    use WalkInAction::*;
    let language = &exhibit.language;
    let settings = &exhibit.settings;
    let place = |&place: &Place| tab(language.name("place", place), place == view.place, Action::Own(Go(place)));
    let blind_spot = Kind::Switch { on: settings.holds_gaze };
    let adjustment = if view.place == Place::Card {
        let z_mm = view.card_mm;
        let [back_mm, front_mm] = card_range_mm(exhibit);
        let depth = language.measure((z_mm - back_mm + CARD_CLEARANCE_MM).into(), 1, "mm");
        slider(language.text("from-retina"), &depth, (z_mm - back_mm) / (front_mm - back_mm), Action::Own(MoveCard))
    } else if settings.holds_gaze {
        let aside_deg = aside_deg(exhibit);
        let share = (aside_deg / SLIDE_DEG).clamp(0.0, 1.0) as f32;
        slider(language.text("aside"), &language.measure(aside_deg, 0, "°"), share, Action::Own(SlideObject))
    } else if exhibit.shows_details {
        switch("exaggerate", exhibit)
    } else {
        space()
    };
    let mut rows = vec![
        text(hint(view, exhibit)),
        row(Place::VARIANTS.iter().map(place)),
        row([
            Control::new(blind_spot, language.text("blind-spot"), Some(Action::Own(ToggleBlindSpot))).weight(1.2),
            button(language.name("blink", Blink::Voluntary), Command::Blink(Blink::Voluntary)).weight(0.9),
            adjustment.weight(1.8),
        ]),
    ];
    rows.extend(exhibit.screen.is_none().then(|| controls::slider(Slider::Distance, exhibit)));
    rows
}

/// How far the object is from the line of sight, to a tenth of a degree.
pub fn aside_deg(exhibit: &Exhibit) -> f64 {
    let object = projection::object_in_eye(exhibit).as_dvec3();
    (10.0 * (-object.x).atan2(object.z).to_degrees()).round() / 10.0
}

fn hint(view: &View, exhibit: &Exhibit) -> Phrase {
    let message = match view.place {
        Place::Cones => "cones-hint",
        Place::Rods => "rods-hint",
        Place::Card => "card-about",
        _ if exhibit.settings.holds_gaze => "blind-spot-hint",
        Place::Lens if exhibit.settings.viewing.exaggerate => "lens-hint",
        Place::Retina => "retina-hint",
        _ => "walk-in-hint",
    };
    exhibit.language.format(message, &[("times", &EXAGGERATION)])
}
