use serde::{Deserialize, Serialize};

use super::Slider;
use crate::controls::{IrisColour, Mood, Parameter, Station};
use crate::exhibit::menus::{Page, TeacherPage};
use crate::exhibit::people::PeopleAction;
use crate::exhibit::quiz::Case;
use crate::exhibit::tools::Tool;
use crate::lesson::Reading;
use crate::rig::{Blink, Condition};

/// What a control or a key does.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Action {
    Toggle(&'static Parameter),
    Step(&'static Parameter, i8),
    Set(&'static Parameter, f64),
    Type(&'static Parameter),
    Slide(Slider),
    Station(Station),
    /// Sends the object to a distance in metres.
    Send(f64),
    /// Sends it to the subject's left and up, each from -1 to 1.
    Gaze(i8, i8),
    Recall,
    Nearer(i8),
    Blink(Blink),
    Mood(Mood),
    Iris(IrisColour),
    /// Steps through the conditions.
    Choose(i8),
    BothEyes(Condition),
    Cure,
    NewCase,
    Answer(Case),
    Use(Tool),
    ChangeGlasses,
    Mode(usize),
    NextMode,
    Focus(i8),
    PressFocused,
    AdjustFocused(i8),
    Reset,
    Nothing,

    Page(Page),
    NextLanguage,
    LargeText,
    Reading(Reading),
    MoreLessons,
    Lesson(usize),
    Predict(usize),
    NextStep,

    Teacher,
    TeacherPage(TeacherPage),
    ChooseCase(i8),
    ShowCase(Case),
    /// The eyes' seconds for each real one.
    Pace(f64),
    Record,
    Replay,

    /// Drags one of a photograph's marks.
    Mark(usize),
    People(PeopleAction),
}

impl Action {
    /// Whether a key may do it in a kiosk.
    pub fn suits_visitors(&self) -> bool {
        match self {
            Action::Set(parameter, _) => parameter.key == "pursuit_direction_deg",
            Action::Toggle(_)
            | Action::Step(..)
            | Action::Type(_)
            | Action::Mode(_)
            | Action::NextMode
            | Action::Teacher => false,
            _ => true,
        }
    }
}
