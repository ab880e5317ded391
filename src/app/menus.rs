//! Which page the console shows, and what else the visitor has opened.

use serde::{Deserialize, Serialize};
use strum::VariantArray;

use crate::exhibit::screen::Shot;
use crate::formats::lesson::Reading;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Menus {
    pub page: Page,
    /// Counts presses of "More", where the lessons fill several pages.
    pub lesson_page: usize,
    pub reading: Reading,
    pub volume: Volume,
    /// On a screen.
    pub filled_shot: Option<Shot>,
    /// Whether the teacher's panel has taken the console's place.
    pub shows_teacher_panel: bool,
    /// With none open, only their tabs show, which leaves the audience a larger picture.
    pub teacher_page: Option<TeacherPage>,
    /// The index of the case that the teacher has come to.
    pub case: usize,
}

/// In the order that its button goes through.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, VariantArray)]
pub enum Volume {
    #[default]
    #[serde(rename = "full")]
    Full,
    #[serde(rename = "quiet")]
    Quiet,
    #[serde(rename = "off")]
    Off,
}

impl Volume {
    /// As a share of the site's own.
    pub fn gain(self) -> f32 {
        match self {
            Volume::Full => 1.0,
            Volume::Quiet => 0.3,
            Volume::Off => 0.0,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Page {
    /// The station's own controls, or the lesson's.
    #[default]
    Station,
    Stations,
    Lessons,
    /// Pictures of where to go after the introduction.
    Onward,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, VariantArray)]
pub enum TeacherPage {
    #[serde(rename = "stations")]
    Stations,
    #[serde(rename = "lessons")]
    Lessons,
    #[serde(rename = "cases")]
    Cases,
    #[serde(rename = "recording")]
    Recording,
}
