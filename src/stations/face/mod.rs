//! The face: expressions, blinks, and its looks.

use glam::{DVec3, dvec3};
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::{Action, Spec, Start, Station};
use crate::exhibit::controls::setting_slider;
use crate::exhibit::object::HOME_M;
use crate::exhibit::panels::Control;
use crate::exhibit::screen::Shot;
use crate::exhibit::{Arrangement, Command, Context, Exhibit, LargeEye};
use crate::rig::Blink;
use crate::settings::{FaceId, IrisColour, Mood, Person};
use crate::ui::{button, chooser, next_in, option, row, text};

/// Concentration is bent on something, so the object comes in to here, where a book would be.
const STUDIED_M: DVec3 = dvec3(0.0, -0.046, 0.145);

#[derive(Clone)]
pub struct Face;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum FaceAction {
    Mood(Mood),
    NextIris,
    ChooseFace(i8),
}

impl Station for Face {
    const SPEC: Spec = Spec {
        arrangement: Arrangement { large_eye: LargeEye::Hidden, free_head: true, ..Arrangement::USUAL },
        shots: &[Shot::Eyes, Shot::Distance, Shot::Face],
        ..Spec::new("face")
    };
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
        let iris = language.format("eyes-colour", &[("colour", &language.name("iris", exhibit.iris()))]);
        let name = match exhibit.face() {
            FaceId::Cast(person) => language.name("face", person),
            FaceId::Own(index) => &exhibit.own_heads[index],
        };
        // The longer names need the room that the shorter ones leave.
        let fitted = |control: Control<_>| {
            let weight = 5.0 + control.text.chars().count() as f32;
            control.weight(weight)
        };
        let mut buttons = moods.chain(blinks).map(fitted);
        let mut rows = vec![
            row([
                chooser(name, |way| Action::Own(FaceAction::ChooseFace(way))).weight(1.4),
                button(iris, Action::Own(FaceAction::NextIris)),
                setting_slider("skin_tone", exhibit),
            ]),
            row(buttons.by_ref().take(5)),
            row(buttons),
        ];
        if exhibit.shows_details {
            rows.push(row(["arousal", "right_weight", "left_weight"].map(|key| setting_slider(key, exhibit))));
        } else {
            rows.insert(0, text(language.text("face-task")));
        }
        rows
    }

    fn act(&mut self, action: FaceAction, context: &mut Context) {
        let exhibit = &mut *context.exhibit;
        match action {
            FaceAction::Mood(mood) => {
                if mood == Mood::Concentration {
                    exhibit.object_goal_m = Some(STUDIED_M);
                } else if exhibit.settings.viewing.mood == Mood::Concentration {
                    exhibit.object_goal_m = Some(HOME_M);
                }
                exhibit.settings.set_mood(mood);
            }
            FaceAction::NextIris => {
                exhibit.settings.viewing.iris = Some(next_in(IrisColour::VARIANTS, &exhibit.iris(), 1))
            }
            FaceAction::ChooseFace(way) => {
                let next = next_in(&faces(exhibit), &exhibit.face(), way);
                exhibit.settings.viewing.choose_face(Some(next));
            }
        }
    }

    fn tour(&mut self, exhibit: &mut Exhibit, show: &mut dyn FnMut(&Self, &Exhibit)) {
        for face in faces(exhibit) {
            exhibit.settings.viewing.choose_face(Some(face));
            show(self, exhibit);
        }
    }
}

/// The cast, and then the site's own heads.
fn faces(exhibit: &Exhibit) -> Vec<FaceId> {
    let cast = Person::VARIANTS.iter().copied().map(FaceId::Cast);
    cast.chain((0..exhibit.own_heads.len()).map(FaceId::Own)).collect()
}
