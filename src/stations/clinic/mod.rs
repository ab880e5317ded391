//! The clinic: any condition, on either side, to be examined.

use std::hash::Hasher;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use strum::{IntoEnumIterator, VariantArray};

use super::{Action, Spec, Start, Station};
use crate::exhibit::controls::{condition_choice, findings, setting_slider, switch, with_examination_tools};
use crate::exhibit::kit::{self, KitCommand, Sheet};
use crate::exhibit::panels::{Control, Slot};
use crate::exhibit::screen::Shot;
use crate::exhibit::tools::Tool;
use crate::exhibit::{Arrangement, Command, Context, Exhibit, LargeEye, Request, readouts};
use crate::formats::case::{Case, Diagnosis};
use crate::rig::{Condition, Pair, Side};
use crate::ui::{Width, button, chooser, column, next_in, note, option, row, text};

const PATHWAYS: &str = "pathways";

#[derive(Clone)]
pub struct Clinic {
    /// They say which tools each condition calls for.
    cases: Vec<Arc<Case>>,
    offers_pathways: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum ClinicAction {
    /// These two leave the patient with at most one condition, in full. This steps through them, and keeps the side.
    Choose(i8),
    GiveTo(Option<Side>),
    OpenKit,
    ShowLesion,
}

impl Station for Clinic {
    const SPEC: Spec = Spec {
        arrangement: Arrangement { large_eye: LargeEye::InMuscles, ..Arrangement::USUAL },
        shots: Shot::EXAMINATION,
        ..Spec::new("clinic")
    };
    type OwnAction = ClinicAction;
    type View = ();

    fn new(start: &Start) -> Self {
        Clinic { cases: start.site.cases.clone(), offers_pathways: start.site.offers(PATHWAYS) }
    }

    fn view(&self) {}

    fn controls(&self, exhibit: &Exhibit) -> Vec<Control<Action<ClinicAction>>> {
        if exhibit.shows_details {
            let case = self.cases.iter().find(|case| case.diagnosis == Diagnosis::Condition(exhibit.condition));
            return kit::rows(exhibit, case.map(Arc::as_ref));
        }
        let language = &exhibit.language;
        let name = language.name("case", exhibit.condition);
        let findings = findings(exhibit, true);
        let give = |label, is_chosen, side| option(label, is_chosen, Action::Own(ClinicAction::GiveTo(side)));
        // As the visitor faces them, the right eye is on the left.
        let [right, left] = [Side::Right, Side::Left]
            .map(|side| give(language.name("degree", side.id()), exhibit.has_condition(side), Some(side)));
        let is_healthy = exhibit.settings.subject.conditions == Pair::default();
        let sides = row([right, left, give(language.text("healthy"), is_healthy, None).weight(0.75)]);
        let conditions = chooser(name, |way| Action::Own(ClinicAction::Choose(way)));
        vec![
            row([
                text(language.text(if findings.is_some() { "clinic-examine" } else { "clinic-task" })).weight(4.0),
                button(language.text("clinic-kit"), Action::Own(ClinicAction::OpenKit)),
            ]),
            with_examination_tools([conditions, sides], language),
            row([note(findings.unwrap_or_default()).weight(4.0)].into_iter().chain(self.lesion_button(exhibit))),
        ]
    }

    fn side_panels(&self, exhibit: &Exhibit, in_lesson: bool) -> Vec<(Slot, Control<Action<ClinicAction>>)> {
        if in_lesson {
            return kit::lesson_panels(exhibit);
        }
        if !exhibit.shows_details {
            return readouts::side_panels(exhibit, false);
        }
        let language = &exhibit.language;
        let own = |sheet| {
            if sheet == Sheet::View {
                let choices = [switch("hess_chart", exhibit), setting_slider("skin_fade", exhibit)];
                return column([readouts::vision(exhibit)].into_iter().chain(choices.map(|choice| choice.lines(1.4))));
            }
            let [mut conditions, right, left] = condition_choice(exhibit);
            // A side panel's lines are lower than a finger needs.
            for arrow in conditions.children.iter_mut().step_by(2) {
                arrow.width = Width::Fixed(1.5);
            }
            column([
                conditions.lines(1.6),
                right.lines(1.4),
                left.lines(1.4),
                note(findings(exhibit, true).unwrap_or(language.text("condition-absent").into())).lines(3.2),
                row([button(language.text("healthy"), Command::Cure)].into_iter().chain(self.lesion_button(exhibit)))
                    .lines(1.4),
            ])
        };
        vec![(Slot::WholeSide, kit::sheets(exhibit, Sheet::View, own))]
    }

    fn hash_readings(&self, exhibit: &Exhibit, state: &mut impl Hasher) {
        kit::hash_readings(exhibit, state);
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
            ClinicAction::ShowLesion => return context.requests.push(Request::GoTo(PATHWAYS)),
            ClinicAction::OpenKit => return exhibit.shows_details = true,
        };
        let conditions = &mut exhibit.settings.subject.conditions;
        *conditions = Pair::default();
        if let Some(side) = side {
            conditions[side].set(exhibit.condition, 1.0);
        }
    }

    /// A scenario or a lesson may have given the patient another condition. The full kit's chooser stays, since it can
    /// add a second.
    fn update(&mut self, _: f32, exhibit: &mut Exhibit) {
        let is_present = |&condition: &Condition| exhibit.settings.subject.degree_on_either_side(condition) > 0.0;
        if !exhibit.shows_details && !is_present(&exhibit.condition) {
            exhibit.condition = Condition::VARIANTS.iter().copied().find(is_present).unwrap_or(exhibit.condition);
        }
    }

    fn tour(&mut self, exhibit: &mut Exhibit, show: &mut dyn FnMut(&Self, &Exhibit)) {
        for &condition in Condition::VARIANTS {
            exhibit.condition = condition;
            exhibit.settings.subject.conditions = Pair::default();
            for side in Side::BOTH {
                exhibit.settings.subject.conditions[side].set(condition, 1.0);
            }
            show(self, exhibit);
        }
        for (tool, sheet) in
            Tool::iter().zip([Sheet::Plot, Sheet::Gazes, Sheet::Pupils, Sheet::View].into_iter().cycle())
        {
            exhibit.kit_panel.sheet = sheet;
            KitCommand::MoreTools.apply(exhibit);
            exhibit.kit_panel.take_up(tool);
            tool.behaviour().press_tray(&mut exhibit.settings);
            show(self, exhibit);
        }
    }
}

impl Clinic {
    fn lesion_button(&self, exhibit: &Exhibit) -> Option<Control<Action<ClinicAction>>> {
        let is_present = exhibit.settings.subject.degree_on_either_side(exhibit.condition) > 0.0;
        let is_offered = self.offers_pathways && is_present && exhibit.condition.is_in_pathways();
        is_offered.then(|| button(exhibit.language.text("clinic-lesion"), Action::Own(ClinicAction::ShowLesion)))
    }
}
