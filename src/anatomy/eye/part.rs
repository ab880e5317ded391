//! The named parts of the eye.

use glam::Vec4;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use crate::scene::colour::rgb;

/// The order matters: the cut faces of later parts paint over those of earlier ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, VariantArray)]
pub enum Part {
    #[serde(rename = "vitreous")]
    Vitreous,
    #[serde(rename = "front-chamber")]
    FrontChamber,
    #[serde(rename = "back-chamber")]
    BackChamber,
    #[serde(rename = "sclera")]
    Sclera,
    #[serde(rename = "choroid")]
    Choroid,
    #[serde(rename = "retina")]
    Retina,
    #[serde(rename = "optic-nerve")]
    OpticNerve,
    #[serde(rename = "ciliary-muscle")]
    CiliaryMuscle,
    #[serde(rename = "ciliary-processes")]
    CiliaryProcesses,
    #[serde(rename = "ligaments")]
    Ligaments,
    #[serde(rename = "lens")]
    Lens,
    #[serde(rename = "iris")]
    Iris,
    #[serde(rename = "dilator")]
    Dilator,
    #[serde(rename = "sphincter")]
    Sphincter,
    #[serde(rename = "cornea")]
    Cornea,
    #[serde(rename = "pupil")]
    Pupil,
    #[serde(rename = "macula")]
    Macula,
    #[serde(rename = "fovea")]
    Fovea,
    #[serde(rename = "optic-disc")]
    OpticDisc,
}

impl Part {
    /// The colour of the part's cut face, as an atlas would print it.
    pub fn colour(self) -> Vec4 {
        let (hex, opacity) = match self {
            Part::Vitreous => (0xbcd8e8, 0.03),
            Part::FrontChamber | Part::BackChamber | Part::Pupil => (0x58a8dc, 0.22),
            Part::Sclera => (0xf1ebe0, 1.0),
            Part::Choroid => (0x6e2434, 1.0),
            Part::Retina | Part::Macula | Part::Fovea => (0xf2b45e, 1.0),
            Part::OpticNerve | Part::OpticDisc => (0xf0d590, 1.0),
            Part::CiliaryMuscle => (0xd8404a, 1.0),
            Part::CiliaryProcesses => (0xe0909a, 1.0),
            Part::Ligaments => (0xfffbe8, 0.85),
            Part::Lens => (0x7cbcdc, 0.88),
            Part::Iris => (0x4f7fae, 1.0),
            Part::Dilator => (0xa678e0, 1.0),
            Part::Sphincter => (0x3fd6a4, 1.0),
            Part::Cornea => (0xa5dcf2, 0.78),
        };
        rgb(hex).with_w(opacity)
    }

    /// How many coats must be peeled off for the part to be hidden.
    pub fn peeled_at(self) -> u8 {
        match self {
            Part::Sclera | Part::Cornea | Part::FrontChamber => 1,
            Part::Choroid => 2,
            Part::Retina | Part::Macula | Part::Fovea | Part::OpticDisc | Part::OpticNerve => 3,
            Part::Iris | Part::Dilator | Part::Sphincter | Part::Pupil | Part::BackChamber => 4,
            _ => u8::MAX,
        }
    }

    /// Whether the part has a closed surface of its own, and is not threads, a hole or a place.
    pub fn is_solid(self) -> bool {
        !matches!(self, Part::Ligaments | Part::Pupil | Part::Macula | Part::Fovea | Part::OpticDisc)
    }

    /// Fluids show only where they are cut.
    pub fn is_fluid(self) -> bool {
        matches!(self, Part::Vitreous | Part::FrontChamber | Part::BackChamber | Part::Pupil)
    }
}
