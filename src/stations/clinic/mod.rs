//! The clinic: any condition, on either side, to be examined.

use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::{Action, Spec, Start, Station};
use crate::exhibit::controls::{examination, with_examination_tools};
use crate::exhibit::panels::Control;
use crate::exhibit::screen::Shot;
use crate::exhibit::{Arrangement, Context, Exhibit, LargeEye};
use crate::rig::{Condition, Pair, Side};
use crate::ui::{chooser, next_in, note, option, row, text};

#[derive(Clone)]
pub struct Clinic;

/// Each leaves the patient with at most one condition, in full.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum ClinicAction {
    /// Steps through the conditions, and keeps the side.
    Choose(i8),
    GiveTo(Option<Side>),
}

impl Station for Clinic {
    const SPEC: Spec = Spec {
        arrangement: Arrangement { large_eye: LargeEye::InMuscles, ..Arrangement::USUAL },
        shots: Shot::EXAMINATION,
        ..Spec::new("clinic")
    };
    type OwnAction = ClinicAction;
    type View = ();

    fn new(_: &Start) -> Self {
        Clinic
    }

    fn view(&self) {}

    fn controls(&self, exhibit: &Exhibit) -> Vec<Control<Action<ClinicAction>>> {
        if exhibit.shows_details {
            return examination(exhibit);
        }
        let language = &exhibit.language;
        let (name, signs) = language.name_and_about("case", exhibit.condition);
        let is_present = exhibit.has_condition_in_either_eye();
        let give = |label, is_chosen, side| option(label, is_chosen, Action::Own(ClinicAction::GiveTo(side)));
        // As the visitor faces them, the right eye is on the left.
        let [right, left] = [Side::Right, Side::Left]
            .map(|side| give(language.name("degree", side.id()), exhibit.has_condition(side), Some(side)));
        let is_healthy = exhibit.settings.subject.conditions == Pair::default();
        let sides = row([right, left, give(language.text("healthy"), is_healthy, None).weight(0.75)]);
        let conditions = chooser(name, |way| Action::Own(ClinicAction::Choose(way)));
        vec![
            text(language.text(if is_present { "clinic-examine" } else { "clinic-task" })),
            with_examination_tools([conditions, sides], language),
            note(if is_present { signs } else { "" }),
        ]
    }

    fn act(&mut self, action: ClinicAction, context: &mut Context) {
        let exhibit = &mut *context.exhibit;
        let side = match action {
            ClinicAction::Choose(way) => {
                let side = if exhibit.has_condition(Side::Left) { Side::Left } else { Side::Right };
                exhibit.condition = next_in(Condition::VARIANTS, &exhibit.condition, way);
                Some(side)
            }
            ClinicAction::GiveTo(side) => side,
        };
        let conditions = &mut exhibit.settings.subject.conditions;
        *conditions = Pair::default();
        if let Some(side) = side {
            conditions[side].set(exhibit.condition, 1.0);
        }
    }

    fn tour(&mut self, exhibit: &mut Exhibit, show: &mut dyn FnMut(&Self, &Exhibit)) {
        for &condition in Condition::VARIANTS {
            exhibit.condition = condition;
            for side in Side::BOTH {
                exhibit.settings.subject.conditions[side].set(condition, 1.0);
            }
            show(self, exhibit);
        }
    }
}
