//! The pathways: the reflexes' way through a glass head, where any path can be cut.

mod draw;
mod fields;
mod names;
mod paths;
mod shapes;
mod stage;
#[cfg(test)]
mod tests;

use std::hash::{Hash, Hasher};

use glam::{Vec3, vec3};
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::Action::Own;
use super::{Action, Spec, Start, Station};
use crate::exhibit::controls::findings;
use crate::exhibit::draw::Painter;
use crate::exhibit::draw::callouts::Callouts;
use crate::exhibit::object::FARTHEST_M;
use crate::exhibit::panels::{Control, Slot};
use crate::exhibit::screen::Shot;
use crate::exhibit::tools::Tool;
use crate::exhibit::{Arrangement, Command, Context, Event, Exhibit, LargeEye, RoomShot, Target, kit, readouts};
use crate::input::Pose;
use crate::maths::easing;
use crate::rig::{Pair, Side};
use crate::scene::Scene;
use crate::ui::{button, chooser, next_in, note, option, row, tab};
use paths::{FAINTEST, Lesions, Path, Pathway};
use shapes::{BRAIN, CAROTIDS, CURVES, GAZE_ARROW, LUNGS, STEM};

/// Where the near pathway's buttons send the object, with the message of each.
const DISTANCES_M: [(&str, f64); 2] = [("close", 0.12), ("far-away", FARTHEST_M)];
/// The time constant with which the head turns to show another pathway.
const TURN_S: f32 = 0.4;
/// In a room, the face turns to glass and then bows.
const ENTRANCE_S: f32 = 3.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pathways {
    /// The one that was shown in the last frame. The exhibit's settings choose it.
    pathway: Pathway,
    /// The one that the buttons cut.
    site: Path,
    /// Which of the sympathetic chain's is the cut one, if any is.
    neuron: Path,
    /// See [`Pathway::pose`].
    pose: [Vec3; 2],
    /// From 0, where it is still the face on its plinth, to 1.
    entrance: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum PathwaysAction {
    Show(Pathway),
    ChooseSite(i8),
    /// Cuts the chosen site, or mends it.
    Cut(Side),
    MendAll,
}

impl Station for Pathways {
    const SPEC: Spec = Spec {
        arrangement: Arrangement {
            large_eye: LargeEye::Hidden,
            room_shot: RoomShot {
                camera_m: vec3(stage::PLACE_M.x, stage::PLACE_M.y, stage::PLACE_M.z + 4.0),
                middle_m: stage::PLACE_M,
                size_m: stage::STAGE_M,
            },
            ..Arrangement::USUAL
        },
        shots: &[Shot::Room, Shot::Eyes, Shot::Distance],
        has_details: false,
        has_late_assets: true,
        ..Spec::new("pathways")
    };
    type OwnAction = PathwaysAction;
    type View = Pathways;

    fn new(_: &Start) -> Self {
        let pathway = Pathway::default();
        Pathways { pathway, site: Path::OpticNerve, neuron: Path::SecondNeuron, pose: pathway.pose(), entrance: 0.0 }
    }

    fn view(&self) -> Pathways {
        self.clone()
    }

    fn shots(&self, _: &Exhibit) -> &'static [Shot] {
        if self.pathway == Pathway::Sight { &[Shot::Room, Shot::Vision, Shot::Distance] } else { Self::SPEC.shots }
    }

    fn controls(&self, exhibit: &Exhibit) -> Vec<Control<Action<PathwaysAction>>> {
        let language = &exhibit.language;
        let tab = |&pathway: &Pathway| {
            tab(language.name("pathway", pathway), pathway == self.pathway, Own(PathwaysAction::Show(pathway)))
        };
        let cut = |side: Side| {
            let is_cut = self.is_cut(self.site, side, exhibit);
            option(language.name("cut", side.id()), is_cut, Own(PathwaysAction::Cut(side)))
        };
        let sites = chooser(language.name("path", self.site), |way| Own(PathwaysAction::ChooseSite(way)));
        let mend = button(language.text("mend-all"), Own(PathwaysAction::MendAll));
        let about = language.name_and_about("pathway", self.pathway).1;
        let mut cuts = [Side::Right, Side::Left].map(cut);
        if self.pathway.is_seen_from_behind() {
            cuts.reverse();
        }
        vec![
            row(Pathway::VARIANTS.iter().map(tab)),
            note(findings(exhibit, false).unwrap_or(about.into())),
            row(self.stimuli(exhibit)).map_actions(&Action::Shared),
            row([sites.weight(3.0)].into_iter().chain(cuts).chain([mend])),
        ]
    }

    /// In a room, the names need their place.
    fn side_panels(&self, exhibit: &Exhibit, in_lesson: bool) -> Vec<(Slot, Control<Action<PathwaysAction>>)> {
        if self.pathway == Pathway::Sight { readouts::side_panels(exhibit, in_lesson) } else { Vec::new() }
    }

    fn hash_readings(&self, exhibit: &Exhibit, state: &mut impl Hasher) {
        (self.pathway as u8).hash(state);
        (DISTANCES_M.map(|(_, distance_m)| is_object_at(distance_m, exhibit)), object_leftwards(exhibit)).hash(state);
    }

    fn act(&mut self, action: PathwaysAction, context: &mut Context) {
        match action {
            PathwaysAction::Show(pathway) => {
                context.exhibit.settings.put_kit_away();
                context.exhibit.settings.viewing.pathway = pathway;
            }
            PathwaysAction::ChooseSite(way) => {
                self.site = next_in(&self.pathway.sites().collect::<Vec<_>>(), &self.site, way)
            }
            PathwaysAction::Cut(side) => self.toggle(self.site, side, context.exhibit),
            PathwaysAction::MendAll => context.exhibit.settings.subject.conditions = Pair::default(),
        }
    }

    fn handle(&mut self, event: &Event, context: &mut Context) {
        match *event {
            Event::Pressed(target, _) => {
                if let Some((path, side)) = self.site_of(target) {
                    self.toggle(path, side, context.exhibit);
                }
            }
            Event::Chosen => self.show_any_lesion(context.exhibit),
            Event::Left => self.entrance = 0.0,
            _ => {}
        }
    }

    fn update(&mut self, seconds: f32, exhibit: &mut Exhibit) {
        let pathway = exhibit.settings.viewing.pathway;
        if std::mem::replace(&mut self.pathway, pathway) != pathway {
            self.site = pathway.sites().next().expect("each pathway can be cut");
        }
        let seconds = seconds * exhibit.motion_pace();
        // A still at time 0 has had no time to turn.
        let cuts = exhibit.reduced_motion || exhibit.state.time_s == 0.0;
        let share = if cuts { 1.0 } else { easing(seconds, TURN_S) };
        self.pose = [0, 1].map(|index| self.pose[index].lerp(self.pathway.pose()[index], share));
        let is_in_room = exhibit.is_staged_in_room();
        self.entrance = if is_in_room && !cuts { (self.entrance + seconds / ENTRANCE_S).min(1.0) } else { 1.0 };
        exhibit.head_from_face = is_in_room.then(|| exhibit.room_from_head().inverse() * self.room_from_face(exhibit));
    }

    fn pick(&self, aim: Pose, exhibit: &Exhibit) -> Option<(Target, Vec3)> {
        self.pick_path(aim, exhibit)
    }

    fn tour(&mut self, exhibit: &mut Exhibit, show: &mut dyn FnMut(&Self, &Exhibit)) {
        for &pathway in Pathway::VARIANTS {
            self.pathway = pathway;
            for site in pathway.sites() {
                self.site = site;
                show(self, exhibit);
            }
        }
    }

    fn callouts(view: &Pathways, exhibit: &Exhibit) -> Callouts {
        if view.entrance < 1.0 { Callouts::new() } else { view.name_parts(exhibit) }
    }

    fn draw(view: &Pathways, painter: &mut Painter) {
        view.draw_model(painter);
    }

    fn preload(scene: &mut Scene) {
        scene.preloaded_meshes.extend([&BRAIN, &STEM, &LUNGS, &CAROTIDS, &GAZE_ARROW].map(|mesh| (**mesh).clone()));
        let curves = CURVES.iter().flat_map(|pair| [&pair.left, &pair.right]);
        scene.preloaded_meshes.extend(curves.flat_map(|curve| curve.halves.clone()));
    }
}

impl Pathways {
    fn lesions<'a>(&self, exhibit: &'a Exhibit) -> Lesions<'a> {
        Lesions { conditions: &exhibit.settings.subject.conditions, neuron: self.neuron }
    }

    fn is_cut(&self, path: Path, side: Side, exhibit: &Exhibit) -> bool {
        self.lesions(exhibit).degree(path, side) > 0.0
    }

    /// Whether a signal enters it.
    fn is_working(&self, path: Path, side: Side, exhibit: &Exhibit) -> bool {
        self.lesions(exhibit).signal(path, side, &exhibit.state)[0] > FAINTEST
    }

    fn cut_side(&self, path: Path, exhibit: &Exhibit) -> Option<Side> {
        Side::BOTH.into_iter().find(|&side| self.is_cut(path, side, exhibit))
    }

    /// Of a patient who has come from the clinic.
    fn show_any_lesion(&mut self, exhibit: &mut Exhibit) {
        let is_cut = |&(_, path): &(Pathway, Path)| self.cut_side(path, exhibit).is_some();
        let mut sites = Pathway::VARIANTS.iter().flat_map(|&pathway| pathway.sites().map(move |path| (pathway, path)));
        if let Some(found) = sites.find(is_cut) {
            (self.pathway, self.site) = found;
            exhibit.settings.viewing.pathway = self.pathway;
        }
    }

    fn toggle(&mut self, path: Path, side: Side, exhibit: &mut Exhibit) {
        let was_cut = self.is_cut(path, side, exhibit);
        let lesions = path.anatomy().lesions;
        let conditions = &mut exhibit.settings.subject.conditions;
        // The two halves of the chiasm are cut together.
        for eye in Side::BOTH.into_iter().filter(|&eye| eye == side || path == Path::Chiasm) {
            lesions.iter().for_each(|&condition| conditions[eye].set(condition, 0.0));
            conditions[eye].set(lesions[0], f64::from(!was_cut));
        }
        exhibit.condition = lesions[0];
        self.site = path;
        if self.pathway == Pathway::Sympathetic {
            self.neuron = path;
        }
    }

    /// What sets the shown pathway's signals going.
    fn stimuli(&self, exhibit: &Exhibit) -> Vec<Control<Command>> {
        let language = &exhibit.language;
        match self.pathway {
            Pathway::Light | Pathway::Sight => {
                let label = note(language.text("tool-torch"));
                let mut places = kit::tool_controls(Tool::Torch, exhibit);
                if self.pathway.is_seen_from_behind() {
                    // The two eyes' buttons, on either side of that for both.
                    places.swap(0, 2);
                }
                [label].into_iter().chain(places).collect()
            }
            Pathway::Near => DISTANCES_M
                .map(|(message, distance_m)| {
                    option(language.text(message), is_object_at(distance_m, exhibit), Command::SendObject(distance_m))
                })
                .into(),
            Pathway::Sympathetic => kit::lights(exhibit).into(),
            Pathway::Gaze => [("look-left", 1), ("look-ahead", 0), ("look-right", -1)]
                .map(|(message, left)| {
                    option(language.text(message), object_leftwards(exhibit) == left, Command::Gaze { left, up: 0 })
                })
                .into(),
        }
    }
}

fn is_object_at(distance_m: f64, exhibit: &Exhibit) -> bool {
    exhibit.settings.is_object_at(distance_m, 0.1)
}

/// 1 to the subject's left, 0 ahead and -1 to the right.
fn object_leftwards(exhibit: &Exhibit) -> i8 {
    let object_m = exhibit.settings.object_m;
    (2.0 * object_m.x / object_m.z).round().clamp(-1.0, 1.0) as i8
}
