//! The opening scene: the face and the object alone.

use super::{Action, NoAction, Spec, Start, Station};
use crate::exhibit::controls::slider;
use crate::exhibit::panels::{Control, Slot};
use crate::exhibit::screen::Shot;
use crate::exhibit::{Arrangement, Exhibit, LargeEye, Slider};
use crate::ui::{centred, text};

#[derive(Clone)]
pub struct Welcome;

impl Station for Welcome {
    const SPEC: Spec = Spec {
        is_optional: false,
        arrangement: Arrangement {
            large_eye: LargeEye::Hidden,
            grab_hint: true,
            free_head: true,
            ..Arrangement::USUAL
        },
        shots: &[Shot::Eyes, Shot::Profile],
        has_details: false,
        ..Spec::new("welcome")
    };
    type OwnAction = NoAction;
    type View = ();

    fn new(_: &Start) -> Self {
        Welcome
    }

    fn view(&self) {}

    fn controls(&self, exhibit: &Exhibit) -> Vec<Control<Action<NoAction>>> {
        let distance = exhibit.screen.is_none().then(|| centred(0.66, slider(Slider::Distance, exhibit)));
        [text(exhibit.language.text("welcome"))].into_iter().chain(distance).collect()
    }

    fn side_panels(&self, _: &Exhibit, _: bool) -> Vec<(Slot, Control<Action<NoAction>>)> {
        Vec::new()
    }
}
