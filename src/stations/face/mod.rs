//! The face: expressions, blinks, and its looks.

use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::{Action, Spec, Start, Station};
use crate::exhibit::controls::setting_slider;
use crate::exhibit::panels::Control;
use crate::exhibit::{Command, Context, Exhibit};
use crate::rig::Blink;
use crate::settings::{IrisColour, Mood};
use crate::ui::{button, grid, next_in, option, row};

#[derive(Clone)]
pub struct Face;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum FaceAction {
    Mood(Mood),
    NextIris,
}

impl Station for Face {
    const SPEC: Spec = Spec::new("face");
    type OwnAction = FaceAction;
    type View = ();

    fn new(_: &Start) -> Self {
        Face
    }

    fn view(&self) {}

    fn controls(&self, exhibit: &Exhibit) -> Vec<Control<Action<FaceAction>>> {
        let language = &exhibit.language;
        let settings = &exhibit.settings;
        let moods = Mood::VARIANTS.iter().map(|&mood| {
            option(language.name("mood", mood), mood.shows_in(&settings.asked), Action::Own(FaceAction::Mood(mood)))
        });
        let blinks = [Blink::Voluntary, Blink::RightWink, Blink::Reflex]
            .map(|blink| button(language.name("blink", blink), Command::Blink(blink)));
        let iris = language.format("eyes-colour", &[("colour", &language.name("iris", settings.viewing.iris))]);
        vec![
            grid(5, moods.chain(blinks)),
            row([
                button(iris, Action::Own(FaceAction::NextIris)),
                setting_slider("skin_tone", exhibit),
                setting_slider("arousal", exhibit),
            ]),
            row([setting_slider("right_weight", exhibit), setting_slider("left_weight", exhibit)]),
        ]
    }

    fn act(&mut self, action: FaceAction, context: &mut Context) {
        let settings = &mut context.exhibit.settings;
        match action {
            FaceAction::Mood(mood) => mood.apply(&mut settings.asked),
            FaceAction::NextIris => settings.viewing.iris = next_in(IrisColour::VARIANTS, &settings.viewing.iris, 1),
        }
    }
}
