//! The clinic: any condition, on either side, to be examined.

use strum::VariantArray;

use super::{Action, NoAction, Spec, Start, Station};
use crate::exhibit::controls::examination;
use crate::exhibit::panels::Control;
use crate::exhibit::screen::Shot;
use crate::exhibit::{Arrangement, Exhibit, LargeEye};
use crate::rig::{Condition, Side};

#[derive(Clone)]
pub struct Clinic;

impl Station for Clinic {
    const SPEC: Spec = Spec {
        arrangement: Arrangement { large_eye: LargeEye::InMuscles, ..Arrangement::USUAL },
        shots: Shot::EXAMINATION,
        ..Spec::new("clinic")
    };
    type OwnAction = NoAction;
    type View = ();

    fn new(_: &Start) -> Self {
        Clinic
    }

    fn view(&self) {}

    fn controls(&self, exhibit: &Exhibit) -> Vec<Control<Action<NoAction>>> {
        examination(exhibit)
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
