//! Sight and glasses: age, errors of focus, and the lenses that correct them.

use glam::{Affine3A, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::{Action, Spec, Start, Station};
use crate::exhibit::controls::{distance_buttons, setting_slider, trays};
use crate::exhibit::draw::{Painter, billboard};
use crate::exhibit::object::FARTHEST_M;
use crate::exhibit::panels::Control;
use crate::exhibit::screen::Shot;
use crate::exhibit::tools::Glasses;
use crate::exhibit::{Arrangement, Command, Context, Exhibit};
use crate::rig::{Condition, Side};
use crate::ui::paint::tag;
use crate::ui::theme::Tone;
use crate::ui::{button, option, row};

/// A point nearer than this is in front of the face, as the visitor sees it.
const BEFORE_FACE_M: f64 = 0.19;

#[derive(Clone)]
pub struct Sight;

/// Gives both eyes a condition, or takes it away.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Toggle(Condition);

fn has(condition: Condition, exhibit: &Exhibit) -> bool {
    exhibit.settings.subject.conditions.right.degree(condition) > 0.0
}

impl Station for Sight {
    const SPEC: Spec = Spec {
        arrangement: Arrangement { focus_range: true, ..Arrangement::USUAL },
        shots: &[Shot::Rays, Shot::Vision, Shot::Face],
        ..Spec::new("sight")
    };
    type OwnAction = Toggle;
    type View = ();

    fn new(_: &Start) -> Self {
        Sight
    }

    fn view(&self) {}

    fn controls(&self, exhibit: &Exhibit) -> Vec<Control<Action<Toggle>>> {
        let language = &exhibit.language;
        let toggle = |message, condition| {
            option(language.text(message), has(condition, exhibit), Action::Own(Toggle(condition)))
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

    fn act(&mut self, Toggle(condition): Toggle, context: &mut Context) {
        let degree = if has(condition, context.exhibit) { 0.0 } else { 1.0 };
        for side in Side::BOTH {
            context.exhibit.settings.subject.conditions[side].set(condition, degree);
        }
    }

    fn tour(&mut self, exhibit: &mut Exhibit, show: &mut dyn FnMut(&Self, &Exhibit)) {
        exhibit.settings.subject.age_years = 80.0;
        for refraction_d in [0.0, -5.5, 5.5] {
            exhibit.settings.subject.refraction_d = refraction_d;
            show(self, exhibit);
        }
    }

    fn draw_marks((): &(), painter: &mut Painter) {
        if let Some([near_m, far_m]) = painter.exhibit.settings.subject.focus_range_m() {
            mark_point(painter, near_m, "near-point");
            mark_point(painter, far_m, "far-point");
        }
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
