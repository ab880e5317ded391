//! All that it takes to draw the crowd.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::mind::{Activity, Task};
use super::person::Person;
use super::{Crowd, Id, NEAR_EYES};
use crate::anatomy::body::Posture;
use crate::exhibit::figure::draw::Features;
use crate::formats::avatar::Avatar;
use crate::rig::State;
use crate::settings::Mood;

/// A look that passes this near to someone's eyes is on their face.
const FACE_M: f32 = 0.13;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CrowdView {
    pub large: bool,
    pub door_open: f32,
    /// The programme's clock, and its brightness from 0 to 1.
    pub television: (f32, f32),
    /// The people whose eyes matter most come first, and the selected one first of all.
    pub guests: Vec<Guest>,
}

/// The barman is one too.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Guest {
    pub id: Id,
    pub avatar: Avatar,
    pub posture: Posture,
    pub features: Features,
    /// Only those who are near need it whole.
    pub eyes: Option<State>,
    /// Where their eyes point, at the distance of what they attend to.
    pub fixation_m: Vec3,
    /// Whether that is on their partner's face, or the visitor's.
    pub looks_at_face: bool,
    pub activity: Activity,
    /// What is left of their turn to speak.
    pub turn_s: Option<f32>,
    pub mood: Mood,
    /// The level in any glass that they hold.
    pub beer_m: Option<f32>,
    pub is_leaving: bool,
}

impl Crowd {
    pub fn view(&self, visitor: Vec3) -> CrowdView {
        let mut view = CrowdView::default();
        self.update_view(&mut view, visitor);
        view
    }

    /// The same, in the memory of an earlier one.
    pub fn update_view(&self, view: &mut CrowdView, visitor: Vec3) {
        let guest = |(rank, index): (usize, usize)| self.guest(&self.people[index], rank < NEAR_EYES, visitor);
        view.large = self.plan.large;
        view.door_open = self.door_open;
        view.television = self.television();
        view.guests.clear();
        view.guests.extend(self.by_importance().enumerate().map(guest));
    }

    fn guest(&self, person: &Person, is_near: bool, visitor: Vec3) -> Guest {
        let state = person.eyes.state();
        let features = Features::new(state, person.mouth());
        let gaze = (features.gazes.left + features.gazes.right).normalize();
        let fixation_m = person.floor_from_head.transform_point3(gaze * state.target_distance_m as f32);
        let (partner, turn_s) = match person.mind.task {
            Task::Chat { partner, turn_s } => (self.eyes_of(partner), turn_s),
            Task::Serve(guest) => (self.eyes_of(guest), None),
            _ => (None, None),
        };
        Guest {
            id: person.id,
            avatar: person.avatar.clone(),
            posture: person.body.posture,
            features,
            eyes: is_near.then_some(*state),
            fixation_m,
            looks_at_face: partner.into_iter().chain([visitor]).any(|face| face.distance(fixation_m) < FACE_M),
            activity: person.activity(),
            turn_s,
            mood: person.mind.mood,
            beer_m: person.mind.has_glass.then_some(person.mind.beer_m),
            is_leaving: person.mind.is_leaving(),
        }
    }
}
