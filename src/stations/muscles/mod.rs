//! The muscles, seen through faded skin, with the Hess chart of any that is weak.

use super::{Action, NoAction, Spec, Start, Station};
use crate::exhibit::controls::examination;
use crate::exhibit::panels::Control;
use crate::exhibit::screen::Shot;
use crate::exhibit::{Arrangement, Exhibit, LargeEye};

#[derive(Clone)]
pub struct Muscles;

impl Station for Muscles {
    const SPEC: Spec = Spec {
        arrangement: Arrangement { large_eye: LargeEye::InMuscles, ..Arrangement::USUAL },
        preset: |viewing| {
            viewing.skin_fade = 1.0;
            viewing.hess_chart = true;
        },
        shots: Shot::EXAMINATION,
        ..Spec::new("muscles")
    };
    type OwnAction = NoAction;
    type View = ();

    fn new(_: &Start) -> Self {
        Muscles
    }

    fn view(&self) {}

    fn controls(&self, exhibit: &Exhibit) -> Vec<Control<Action<NoAction>>> {
        examination(exhibit)
    }
}
