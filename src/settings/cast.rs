//! Whose face is shown. `scripts/cast/people.py` gives the cast their shapes.

use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::IrisColour;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, VariantArray)]
pub enum Person {
    #[serde(rename = "girl")]
    Girl,
    #[serde(rename = "boy")]
    Boy,
    #[serde(rename = "young-woman")]
    YoungWoman,
    #[serde(rename = "young-man")]
    YoungMan,
    #[serde(rename = "woman")]
    Woman,
    #[serde(rename = "man")]
    Man,
    #[serde(rename = "old-woman")]
    OldWoman,
    #[serde(rename = "old-man")]
    OldMan,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum FaceId {
    Cast(Person),
    /// One of a site's own heads, by its place in their list.
    Own(usize),
}

impl Person {
    /// Each has light eyes, since the pupil is harder to watch in a dark iris.
    pub fn of_age(years: f64) -> Person {
        match years {
            ..15.0 => Person::Girl,
            ..38.0 => Person::YoungWoman,
            ..58.0 => Person::Man,
            _ => Person::OldMan,
        }
    }
}

impl FaceId {
    /// Where its own skin lies on the scale of `skin_tone`.
    pub fn skin_tone(self) -> f64 {
        match self {
            FaceId::Cast(Person::Girl) => 0.25,
            FaceId::Cast(Person::YoungWoman | Person::Boy | Person::OldMan) | FaceId::Own(_) => 0.35,
            FaceId::Cast(Person::OldWoman) => 0.4,
            FaceId::Cast(Person::Man) => 0.6,
            FaceId::Cast(Person::Woman) => 0.8,
            FaceId::Cast(Person::YoungMan) => 0.9,
        }
    }

    /// Its lashes' length, as a share of the longest (set by eye).
    pub fn lash_length(self) -> f32 {
        match self {
            FaceId::Cast(Person::Girl | Person::YoungWoman | Person::Woman) | FaceId::Own(_) => 1.0,
            FaceId::Cast(Person::Boy | Person::YoungMan | Person::Man) => 0.78,
            FaceId::Cast(Person::OldWoman | Person::OldMan) => 0.65,
        }
    }

    /// Its lashes' colour in sRGB (set by eye).
    pub fn lash_colour(self) -> u32 {
        match self {
            FaceId::Cast(Person::Girl) => 0x40241a,
            FaceId::Cast(Person::OldWoman) => 0x38302c,
            FaceId::Cast(Person::OldMan) => 0x483c34,
            _ => 0x1a120e,
        }
    }

    pub fn is_old(self) -> bool {
        matches!(self, FaceId::Cast(Person::OldWoman | Person::OldMan))
    }

    /// How deeply an expression creases its skin, as a share of the most (set by eye).
    pub fn creasing(self) -> f32 {
        match self {
            FaceId::Cast(Person::Girl | Person::Boy) => 0.25,
            FaceId::Cast(Person::YoungWoman | Person::YoungMan) | FaceId::Own(_) => 0.6,
            FaceId::Cast(Person::Woman | Person::Man | Person::OldWoman | Person::OldMan) => 1.0,
        }
    }

    pub fn iris(self) -> IrisColour {
        match self {
            FaceId::Cast(Person::YoungWoman) | FaceId::Own(_) => IrisColour::Blue,
            FaceId::Cast(Person::Girl) => IrisColour::Green,
            FaceId::Cast(Person::Man) => IrisColour::Hazel,
            FaceId::Cast(Person::OldMan) => IrisColour::Grey,
            FaceId::Cast(Person::Boy | Person::YoungMan | Person::Woman | Person::OldWoman) => IrisColour::Brown,
        }
    }
}
