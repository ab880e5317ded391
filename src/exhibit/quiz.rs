//! A hidden case, which the learner examines and names.

use fastrand::Rng;
use serde::{Deserialize, Serialize};

use crate::language::Language;
use crate::rig::{Condition, Side, Subject};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Case {
    Of(Condition),
    ShortSight,
    AccommodativeEsotropia,
    Presbyopia,
    Astigmatism,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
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

    /// Its name, and its signs.
    pub fn words(self, words: &Language) -> (&str, &str) {
        match self {
            Case::Of(condition) => words.name_and_about("case", condition),
            other => words.name_and_about("case", other),
        }
    }

    pub fn patient(self, side: Side) -> Subject {
        let mut subject = Subject::default();
        match self {
            Case::Of(condition) => subject.conditions[side].set(condition, 1.0),
            Case::ShortSight => subject.refraction_d = -3.0,
            Case::AccommodativeEsotropia => (subject.refraction_d, subject.age_years) = (5.5, 8.0),
            Case::Presbyopia => subject.age_years = 62.0,
            Case::Astigmatism => subject.astigmatism_d = 2.5,
        }
        subject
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

    /// Whether the answer was right, and what the case was.
    pub fn verdict(&self, words: &Language) -> String {
        let name = self.case.words(words).0;
        let case = match (self.case, self.side) {
            (Case::Of(_), Side::Left) => words.fill("quiz-left", &[("case", &name)]),
            (Case::Of(_), Side::Right) => words.fill("quiz-on-right", &[("case", &name)]),
            _ => name.into(),
        };
        words.fill(if self.answer == Some(self.case) { "quiz-right" } else { "quiz-wrong" }, &[("case", &case)])
    }
}
