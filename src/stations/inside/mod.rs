//! Inside the eye: the visitor turns the large eye, moves its cut, peels it and names its parts.

use glam::Affine3A;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::{Action, Spec, Start, Station};
use crate::anatomy::eye::part::Part;
use crate::exhibit::controls::{setting_slider, switch};
use crate::exhibit::draw::{Painter, large_eye};
use crate::exhibit::panels::Control;
use crate::exhibit::screen::Shot;
use crate::exhibit::{Arrangement, Context, Exhibit, Pointer, Request};
use crate::input::{Device, Hand, Pose};
use crate::ui::{button, row, text};

#[derive(Clone)]
pub struct Inside;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct TurnBack;

impl Station for Inside {
    const SPEC: Spec = Spec {
        arrangement: Arrangement { cut_handle: true, ..Arrangement::USUAL },
        shots: &[Shot::LargeEye, Shot::Lens, Shot::Distance],
        ..Spec::new("inside")
    };
    type OwnAction = TurnBack;
    type View = ();

    fn new(_: &Start) -> Self {
        Inside
    }

    fn view(&self) {}

    fn controls(&self, exhibit: &Exhibit) -> Vec<Control<Action<TurnBack>>> {
        let language = &exhibit.language;
        let turn_back = button(language.text("turn-back"), Action::Own(TurnBack));
        let hint = text(language.text("inside-hint")).lines(1.2);
        if !exhibit.shows_details {
            let switches = row(["section", "rays", "labels"].map(|key| switch(key, exhibit)));
            return vec![hint, row([switches.weight(3.2), turn_back])];
        }
        vec![
            hint,
            row(["section", "rays", "colours", "labels"].map(|key| switch(key, exhibit))),
            row(["section_mm", "section_yaw_deg", "section_tilt_deg"].map(|key| setting_slider(key, exhibit))),
            row([setting_slider("peel", exhibit), switch("exaggerate", exhibit), turn_back]),
        ]
    }

    fn act(&mut self, _: TurnBack, context: &mut Context) {
        context.requests.push(Request::Reenter);
    }

    fn draw_emblem(painter: &mut Painter, room_from_emblem: Affine3A) {
        large_eye::draw_emblem(painter, room_from_emblem);
    }

    fn tour(&mut self, exhibit: &mut Exhibit, show: &mut dyn FnMut(&Self, &Exhibit)) {
        exhibit.settings.viewing.exaggerate = true;
        show(self, exhibit);
        let mouse = Pointer::idle(Hand::pointing(Device::Mouse, Pose::default()));
        for &part in Part::VARIANTS {
            exhibit.pointers[0] = Some(Pointer { part: Some(part), ..mouse });
            show(self, exhibit);
        }
    }
}
