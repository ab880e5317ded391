//! People to find glasses for.

use serde::{Deserialize, Serialize};
use strum::VariantArray;

use crate::exhibit::object::FARTHEST_M;
use crate::exhibit::tools::Glasses;
use crate::rig::Subject;

/// All but the first are helped by one of the pairs on the trays.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, VariantArray)]
pub enum Wearer {
    #[serde(rename = "good")]
    GoodSight,
    #[serde(rename = "short")]
    ShortSight,
    #[serde(rename = "long")]
    LongSight,
    #[serde(rename = "old")]
    OlderEyes,
    #[serde(rename = "astigmatic")]
    Astigmatism,
}

impl Wearer {
    /// Whose eyes these are, whatever glasses they have on.
    pub fn of(subject: &Subject) -> Option<Wearer> {
        let bare = Glasses::taken_off(*subject);
        Wearer::VARIANTS.iter().copied().find(|wearer| wearer.subject() == bare)
    }

    pub fn subject(self) -> Subject {
        let usual = Subject::default();
        match self {
            Wearer::GoodSight => usual,
            Wearer::ShortSight => Subject { refraction_d: -3.0, age_years: 12.0, ..usual },
            // A younger lens would make up for it.
            Wearer::LongSight => Subject { refraction_d: 3.0, age_years: 44.0, ..usual },
            Wearer::OlderEyes => Subject { age_years: 70.0, ..usual },
            Wearer::Astigmatism => Subject { astigmatism_d: 2.0, ..usual },
        }
    }

    /// Where the trouble shows.
    pub fn distance_m(self) -> f64 {
        match self {
            Wearer::ShortSight | Wearer::Astigmatism => FARTHEST_M,
            Wearer::GoodSight | Wearer::LongSight | Wearer::OlderEyes => 0.3,
        }
    }
}
