//! Near and far: the eyes turn in, the pupils narrow, and the lens rounds up.

use serde::{Deserialize, Serialize};

use super::{Action, Spec, Start, Station};
use crate::exhibit::controls::{distance_buttons, slider, switch};
use crate::exhibit::object::NEAREST_M;
use crate::exhibit::panels::Control;
use crate::exhibit::{Arrangement, Command, Context, Exhibit, Request, Slider};
use crate::ui::{button, centred, row, text};

#[derive(Clone)]
pub struct Near;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct StartAgain;

impl Station for Near {
    const SPEC: Spec = Spec { arrangement: Arrangement { grab_hint: true, ..Arrangement::USUAL }, ..Spec::new("near") };
    type OwnAction = StartAgain;
    type View = ();

    fn new(_: &Start) -> Self {
        Near
    }

    fn view(&self) {}

    fn controls(&self, exhibit: &Exhibit) -> Vec<Control<Action<StartAgain>>> {
        let language = &exhibit.language;
        let too_close = button(language.text("too-close"), Command::SendObject(NEAREST_M));
        let start_again = button(language.text("start-again"), Action::Own(StartAgain));
        let mut rows = vec![text(language.text("near-hint"))];
        // A screen has its ruler.
        if exhibit.screen.is_none() || exhibit.shows_details {
            rows.push(centred(0.66, slider(Slider::Distance, exhibit)));
            rows.push(row(distance_buttons(language).into_iter().chain([too_close, start_again])));
        }
        if exhibit.shows_details {
            rows.push(row(["exaggerate", "sight_lines", "object"].map(|key| switch(key, exhibit))));
        }
        rows
    }

    fn act(&mut self, _: StartAgain, context: &mut Context) {
        context.requests.push(Request::Reset);
    }
}
