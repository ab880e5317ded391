//! Which page the console shows.

use serde::{Deserialize, Serialize};
use strum::VariantArray;

use crate::formats::lesson::Reading;

#[derive(Clone, Debug, Default)]
pub struct Menus {
    pub page: Page,
    /// Counts presses of "More", where the lessons fill several pages.
    pub lesson_page: usize,
    pub reading: Reading,
    /// Whether the teacher's panel has taken the console's place.
    pub shows_teacher_panel: bool,
    pub teacher_page: TeacherPage,
    /// The index of the case that the teacher has come to.
    pub case: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Page {
    /// The station's own controls, or the lesson's.
    #[default]
    Station,
    Stations,
    Lessons,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, VariantArray)]
pub enum TeacherPage {
    #[default]
    #[serde(rename = "stations")]
    Stations,
    #[serde(rename = "lessons")]
    Lessons,
    #[serde(rename = "cases")]
    Cases,
    #[serde(rename = "recording")]
    Recording,
}
