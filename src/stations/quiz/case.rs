//! The patients that the quiz and the teacher can call up.

use serde::{Deserialize, Serialize};
use strum::VariantArray;

use crate::formats::language::Language;
use crate::rig::{Condition, Side, Subject};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Case {
    /// On one side.
    Condition(Condition),
    /// In both eyes.
    Focus(FocusFault),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, VariantArray)]
pub enum FocusFault {
    #[serde(rename = "short-sight")]
    ShortSight,
    #[serde(rename = "accommodative-esotropia")]
    AccommodativeEsotropia,
    #[serde(rename = "presbyopia")]
    Presbyopia,
    #[serde(rename = "astigmatism")]
    Astigmatism,
}

impl Case {
    pub fn all() -> Vec<Case> {
        let conditions = Condition::VARIANTS.iter().copied().filter(|condition| condition.is_in_quiz());
        conditions.map(Case::Condition).chain(FocusFault::VARIANTS.iter().copied().map(Case::Focus)).collect()
    }

    pub fn name_and_signs(self, language: &Language) -> (&str, &str) {
        match self {
            Case::Condition(condition) => language.name_and_about("case", condition),
            Case::Focus(fault) => language.name_and_about("case", fault),
        }
    }

    pub fn patient(self, side: Side) -> Subject {
        let mut subject = Subject::default();
        match self {
            Case::Condition(condition) => subject.conditions[side].set(condition, 1.0),
            Case::Focus(FocusFault::ShortSight) => subject.refraction_d = -3.0,
            Case::Focus(FocusFault::AccommodativeEsotropia) => {
                subject.refraction_d = 5.5;
                subject.age_years = 8.0;
            }
            Case::Focus(FocusFault::Presbyopia) => subject.age_years = 62.0,
            Case::Focus(FocusFault::Astigmatism) => subject.astigmatism_d = 2.5,
        }
        subject
    }
}
