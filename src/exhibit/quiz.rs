//! A hidden case, which the learner examines and names.

use fastrand::Rng;

use super::cases;
use crate::rig::{Condition, Side, Subject};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Case {
    Of(Condition),
    ShortSight,
    AccommodativeEsotropia,
    Presbyopia,
    Astigmatism,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Quiz {
    pub case: Case,
    pub side: Side,
    pub choices: [Case; 6],
    pub answer: Option<Case>,
}

impl Case {
    /// Single weak muscles are left out: two of them cannot be told from their nerves' palsies.
    pub fn all() -> impl Iterator<Item = Case> {
        let conditions = Condition::ALL.into_iter().take_while(|&condition| condition != Condition::WeakLateralRectus);
        conditions.map(Case::Of).chain([
            Case::ShortSight,
            Case::AccommodativeEsotropia,
            Case::Presbyopia,
            Case::Astigmatism,
        ])
    }

    pub fn words(self) -> (&'static str, &'static str) {
        match self {
            Case::Of(condition) => cases::words(condition),
            Case::ShortSight => ("Short sight", "The eye is too long, so far things blur while near ones stay sharp."),
            Case::AccommodativeEsotropia => {
                ("Long-sighted squint", "The effort of focusing drags an eye in, equally in every direction.")
            }
            Case::Presbyopia => {
                ("Presbyopia", "The eyes converge and the pupils narrow, but a stiff lens cannot focus near.")
            }
            Case::Astigmatism => {
                ("Astigmatism", "The cornea curves more one way, so no distance is sharp in all directions.")
            }
        }
    }
}

impl Quiz {
    pub fn new(rng: &mut Rng) -> Quiz {
        let mut cases: Vec<Case> = Case::all().collect();
        rng.shuffle(&mut cases);
        Quiz {
            case: cases[rng.usize(..6)],
            side: Side::BOTH[rng.usize(..2)],
            choices: std::array::from_fn(|index| cases[index]),
            answer: None,
        }
    }

    pub fn patient(&self) -> Subject {
        let mut subject = Subject::default();
        match self.case {
            Case::Of(condition) => subject.conditions[self.side].set(condition, 1.0),
            Case::ShortSight => subject.refraction_d = -3.0,
            Case::AccommodativeEsotropia => (subject.refraction_d, subject.age_years) = (5.5, 8.0),
            Case::Presbyopia => subject.age_years = 62.0,
            Case::Astigmatism => subject.astigmatism_d = 2.5,
        }
        subject
    }

    /// Whether the answer was right, and what the case was.
    pub fn verdict(&self) -> String {
        let side = match (self.case, self.side) {
            (Case::Of(_), Side::Left) => ", on the patient's left",
            (Case::Of(_), Side::Right) => ", on the patient's right",
            _ => "",
        };
        format!(
            "{} {}{side}.",
            if self.answer == Some(self.case) { "Correct:" } else { "No, it was:" },
            self.case.words().0
        )
    }
}
