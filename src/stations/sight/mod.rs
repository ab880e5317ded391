//! Sight and glasses: age, errors of focus, and the lenses that correct them.

mod wearer;

pub use wearer::Wearer;

use std::hash::{Hash, Hasher};

use glam::{Affine3A, Vec2, Vec3};
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::{Action, Spec, Start, Station};
use crate::exhibit::controls::{distance_buttons, setting_slider, trays};
use crate::exhibit::draw::{Painter, billboard, tools};
use crate::exhibit::object::FARTHEST_M;
use crate::exhibit::panels::Control;
use crate::exhibit::screen::Shot;
use crate::exhibit::tools::Glasses;
use crate::exhibit::{Arrangement, Command, Context, Exhibit, readouts};
use crate::rig::{Condition, Side, Subject};
use crate::ui::paint::tag;
use crate::ui::theme::Tone;
use crate::ui::{button, centred, chooser, next_in, option, row, text};

/// A point nearer than this is in front of the face, as the visitor sees it.
const BEFORE_FACE_M: f64 = 0.19;

#[derive(Clone)]
pub struct Sight;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum SightAction {
    Meet(Wearer),
    /// Gives both eyes a condition, or takes it away.
    Toggle(Condition),
}

fn has(condition: Condition, exhibit: &Exhibit) -> bool {
    exhibit.settings.subject.conditions.right.degree(condition) > 0.0
}

impl Station for Sight {
    const SPEC: Spec = Spec {
        arrangement: Arrangement { focus_range: true, ..Arrangement::USUAL },
        shots: &[Shot::Rays, Shot::Vision, Shot::Focus, Shot::Face],
        ..Spec::new("sight")
    };
    type OwnAction = SightAction;
    type View = ();

    fn new(_: &Start) -> Self {
        Sight
    }

    fn view(&self) {}

    fn controls(&self, exhibit: &Exhibit) -> Vec<Control<Action<SightAction>>> {
        let language = &exhibit.language;
        if !exhibit.shows_details {
            let met = Wearer::of(&exhibit.settings.subject);
            let name = met.map_or(language.text("wearer-other"), |wearer| language.name("wearer", wearer));
            let next = |way| next_in(Wearer::VARIANTS, &met.unwrap_or(Wearer::GoodSight), way);
            // In a row of their own they would read as headings for the glasses under them.
            let wearers = centred(0.6, chooser(name, |way| Action::Own(SightAction::Meet(next(way)))));
            return vec![wearers, text(advice(met, exhibit)), row(trays(Glasses::ANY, language))];
        }
        let toggle = |message, condition| {
            option(language.text(message), has(condition, exhibit), Action::Own(SightAction::Toggle(condition)))
        };
        let conditions = [
            toggle("case-cataract", Condition::Cataract),
            toggle("eye-drops", Condition::CycloplegicDrops),
            button(language.text("healthy"), Command::Cure),
        ];
        vec![
            row([
                setting_slider("age_years", exhibit).weight(3.0),
                setting_slider("refraction_d", exhibit).weight(5.0),
                setting_slider("astigmatism_d", exhibit).weight(4.0),
            ]),
            row(distance_buttons(language).into_iter().chain(conditions)),
            row(trays(Glasses::ANY, language)),
        ]
    }

    fn hash_readings(&self, exhibit: &Exhibit, state: &mut impl Hasher) {
        readouts::is_sharp(exhibit, Side::Right).hash(state);
    }

    fn act(&mut self, action: SightAction, context: &mut Context) {
        match action {
            SightAction::Meet(wearer) => {
                context.exhibit.settings.subject = wearer.subject();
                context.exhibit.settings.viewing.show_age();
                Command::SendObject(wearer.distance_m()).apply(context);
            }
            SightAction::Toggle(condition) => {
                let degree = if has(condition, context.exhibit) { 0.0 } else { 1.0 };
                for side in Side::BOTH {
                    context.exhibit.settings.subject.conditions[side].set(condition, degree);
                }
            }
        }
    }

    fn tour(&mut self, exhibit: &mut Exhibit, show: &mut dyn FnMut(&Self, &Exhibit)) {
        for (wearer, glasses_d) in Wearer::VARIANTS.iter().flat_map(|wearer| [(wearer, 0.0), (wearer, -3.0)]) {
            exhibit.settings.subject = Subject { glasses_d, ..wearer.subject() };
            show(self, exhibit);
        }
        exhibit.settings.subject = Subject { age_years: 80.0, ..Subject::default() };
        for refraction_d in [0.0, -5.5, 5.5] {
            exhibit.settings.subject.refraction_d = refraction_d;
            show(self, exhibit);
        }
    }

    fn draw_emblem(painter: &mut Painter, room_from_emblem: Affine3A) {
        tools::draw_emblem(painter, Glasses::ANY, room_from_emblem);
    }

    fn draw_marks((): &(), painter: &mut Painter) {
        if let Some([near_m, far_m]) = painter.exhibit.settings.subject.focus_range_m() {
            mark_point(painter, near_m, "near-point");
            mark_point(painter, far_m, "far-point");
        }
    }
}

/// What to do next, or what the glasses have done.
fn advice(wearer: Option<Wearer>, exhibit: &Exhibit) -> &str {
    let language = &exhibit.language;
    let subject = &exhibit.settings.subject;
    match (wearer, Glasses::worn_by(subject)) {
        (Some(wearer), None) => language.name_and_about("wearer", wearer).1,
        (None, None) => language.text("glasses-try"),
        _ if subject.pinhole => language.text("glasses-pinholes"),
        _ if readouts::is_sharp(exhibit, Side::Right) => language.text("glasses-sharp"),
        _ => language.text("glasses-blurred"),
    }
}

/// A post at a distance in front of the face, with a name on it.
fn mark_point(painter: &mut Painter, distance_m: f64, message: &str) {
    let exhibit = painter.exhibit;
    let viewer = exhibit.viewer.position;
    let point = exhibit.placement.room_from_mount().transform_point3(Vec3::Z * distance_m.min(FARTHEST_M) as f32);
    // The name must hide no caption, nor the object or the eyes. So it hangs by the chin while the point is
    // before the face, and stands just over a point that is further out.
    let rise_m: f32 = if distance_m < BEFORE_FACE_M { -0.3 } else { 0.12 };
    let nearness = point.distance(viewer) / exhibit.eyes_in_room().distance(viewer);
    let end = point + Vec3::Y * rise_m * nearness;
    let colour = Tone::Lens.colour();
    painter.add_lines(Affine3A::IDENTITY, |mesh| {
        mesh.add_ribbon(&[point, end], |share| (0.002, colour.with_w(0.15 + 0.75 * share)));
    });
    let size_deg = painter.tag_deg();
    painter.add_flat(billboard(end, viewer), |canvas| {
        tag(canvas, exhibit.language.text(message), Vec2::NEG_Y * rise_m.signum(), size_deg, colour);
    });
}
