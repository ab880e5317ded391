//! The named parts of the eye.

use glam::Vec4;

use crate::mesh::rgb;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Vitreous,
    FrontChamber,
    BackChamber,
    Sclera,
    Choroid,
    Retina,
    OpticNerve,
    CiliaryMuscle,
    CiliaryProcesses,
    Ligaments,
    Lens,
    Iris,
    Dilator,
    Sphincter,
    Cornea,
    Pupil,
    Macula,
    Fovea,
    OpticDisc,
}

impl Part {
    /// Its name, and one plain sentence.
    pub fn words(self) -> (&'static str, &'static str) {
        match self {
            Part::Vitreous => ("Vitreous", "A clear jelly that fills the eye and keeps it round."),
            Part::FrontChamber => ("Front chamber", "Its watery fluid feeds the cornea and the lens."),
            Part::BackChamber => ("Back chamber", "New fluid flows from here through the pupil."),
            Part::Sclera => ("Sclera", "The tough white coat that protects the eye."),
            Part::Choroid => ("Choroid", "A dark layer of blood vessels that feeds the retina."),
            Part::Retina => ("Retina", "Its cells turn light into nerve signals."),
            Part::OpticNerve => ("Optic nerve", "It carries the retina's signals to the brain."),
            Part::CiliaryMuscle => ("Ciliary muscle", "This ring contracts to let the lens round up."),
            Part::CiliaryProcesses => ("Ciliary processes", "These folds make fluid and hold the ligaments."),
            Part::Ligaments => ("Ligaments", "When taut they pull the lens flat; when slack it rounds."),
            Part::Lens => ("Lens", "It changes shape to focus on near or far things."),
            Part::Iris => ("Iris", "The coloured ring that sets the size of the pupil."),
            Part::Dilator => ("Iris dilator", "These spokes of muscle widen the pupil."),
            Part::Sphincter => ("Iris sphincter", "This ring of muscle narrows the pupil."),
            Part::Cornea => ("Cornea", "The clear window that does most of the bending of light."),
            Part::Pupil => ("Pupil", "The hole in the iris that lets light in."),
            Part::Macula => ("Macula", "The yellow spot, which sees the middle of your view."),
            Part::Fovea => ("Fovea", "The tiny pit where sight is sharpest."),
            Part::OpticDisc => ("Optic disc", "The nerve leaves here, so it is a blind spot."),
        }
    }

    /// The colour of its cut face, as an atlas would print it.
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
            Part::Lens => (0x9cc8e4, 0.94),
            Part::Iris => (0x4f7fae, 1.0),
            Part::Dilator => (0xa678e0, 1.0),
            Part::Sphincter => (0x3fd6a4, 1.0),
            Part::Cornea => (0xa5dcf2, 0.78),
        };
        rgb(hex).with_w(opacity)
    }

    /// How many coats must come off for it to go.
    pub fn peeled_at(self) -> u8 {
        match self {
            Part::Sclera | Part::Cornea | Part::FrontChamber => 1,
            Part::Choroid => 2,
            Part::Retina | Part::Macula | Part::Fovea | Part::OpticDisc | Part::OpticNerve => 3,
            Part::Iris | Part::Dilator | Part::Sphincter | Part::Pupil | Part::BackChamber => 4,
            _ => u8::MAX,
        }
    }

    /// Fluids show only where they are cut.
    pub fn is_fluid(self) -> bool {
        matches!(self, Part::Vitreous | Part::FrontChamber | Part::BackChamber | Part::Pupil)
    }
}
