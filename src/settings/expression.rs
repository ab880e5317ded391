use serde::{Deserialize, Serialize};
use strum::{EnumCount, VariantArray};

use crate::rig::{Expression, Pair, Stimulus};

/// A preset that moves brows, lids, mouth, pupils and the blink rate together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, EnumCount, VariantArray)]
pub enum Mood {
    #[serde(rename = "neutral")]
    Neutral,
    #[serde(rename = "surprise")]
    Surprise,
    #[serde(rename = "fear")]
    Fear,
    #[serde(rename = "anger")]
    Anger,
    #[serde(rename = "sadness")]
    Sadness,
    #[serde(rename = "joy")]
    Joy,
    #[serde(rename = "concentration")]
    Concentration,
    #[serde(rename = "laughter")]
    Laughter,
}

impl Mood {
    /// The action units follow Ekman and Friesen's prototypes (recalled); their strengths are set by
    /// eye. Blink rates run between Bentivoglio 1997's for reading and for talking.
    pub fn apply(self, stimulus: &mut Stimulus) {
        let (units, lid_elevation, lid_closure, arousal, blinks_per_minute) = match self {
            Mood::Neutral => ([0.0; 5], 0.0, 0.0, 0.0, 17.0),
            Mood::Surprise => ([1.0, 1.0, 0.0, 0.0, 0.0], 0.8, 0.0, 0.8, 6.0),
            Mood::Fear => ([1.0, 0.5, 0.7, 0.4, 0.0], 1.0, 0.0, 1.0, 26.0),
            Mood::Anger => ([0.0, 0.0, 1.0, 0.8, 0.0], 0.35, 0.0, 0.7, 8.0),
            Mood::Sadness => ([1.0, 0.0, 0.55, 0.0, 0.0], 0.0, 0.2, 0.2, 14.0),
            Mood::Joy => ([0.15, 0.1, 0.0, 1.0, 0.65], 0.65, 0.0, 0.6, 22.0),
            Mood::Concentration => ([0.0, 0.0, 0.55, 0.45, 0.4], 0.1, 0.0, 0.5, 4.5),
            Mood::Laughter => ([0.1, 0.25, 0.0, 1.0, 0.6], 0.65, 0.0, 0.8, 22.0),
        };
        let expression = Pair::from_fn(|_| Expression::from_array(units));
        *stimulus = Stimulus { expression, lid_elevation, lid_closure, arousal, blinks_per_minute, ..*stimulus };
    }

    pub fn shows_in(self, stimulus: &Stimulus) -> bool {
        let mut applied = *stimulus;
        self.apply(&mut applied);
        applied == *stimulus
    }
}
