//! What one person can be asked to do, what they are doing, and how they feel.

use fastrand::Rng;
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::Id;
use super::chat::SHORTEST_TURN_S;
use super::plan::Seat;
use crate::exhibit::figure::held;
use crate::settings::Mood;

/// A feeling lasts this long, and then gives way to the person's usual one.
const FEELING_S: f32 = 14.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, strum::VariantArray)]
pub enum Order {
    #[serde(rename = "drink")]
    Drink,
    #[serde(rename = "talk")]
    Talk,
    #[serde(rename = "television")]
    Television,
    #[serde(rename = "music")]
    Music,
    #[serde(rename = "read")]
    Read,
    #[serde(rename = "sit")]
    Sit,
    #[serde(rename = "visit")]
    Visit,
    #[serde(rename = "leave")]
    Leave,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, strum::VariantArray)]
pub enum Activity {
    #[serde(rename = "rest")]
    Rest,
    #[serde(rename = "walk")]
    Walk,
    #[serde(rename = "drink")]
    Drink,
    #[serde(rename = "talk")]
    Talk,
    #[serde(rename = "listen")]
    Listen,
    #[serde(rename = "television")]
    Television,
    #[serde(rename = "music")]
    Music,
    #[serde(rename = "read")]
    Read,
    #[serde(rename = "serve")]
    Serve,
    #[serde(rename = "visit")]
    Visit,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Task {
    Rest,
    /// At the bar, for a glass.
    Fetch,
    Drink,
    /// `turn_s` is what is left of this person's turn to speak.
    Chat {
        partner: Id,
        turn_s: Option<f32>,
    },
    Television,
    Music,
    Read,
    Visit,
    Serve(Id),
    Leave,
}

#[derive(Clone, Debug)]
pub struct Mind {
    pub task: Task,
    /// The time since they reached the task's place.
    pub task_s: f32,
    /// How long they will stay at the task.
    pub span_s: f32,
    /// The whole length of their latest turn to speak.
    pub turn_length_s: f32,
    pub facing: Option<Vec3>,
    /// The one that they are on, or are on their way to.
    pub seat: Option<Seat>,
    pub has_glass: bool,
    /// The level in it: see [`held::FULL_M`].
    pub beer_m: f32,
    pub mood: Mood,
    pub usual_mood: Mood,
    pub feeling_s: f32,
    pub is_barman: bool,
    /// Whether the visitor made them, and is waiting to see them.
    pub is_expected: bool,
    /// Whether they have only stepped out.
    pub comes_back: bool,
}

impl Mind {
    pub fn new(mood: Mood, is_barman: bool, rng: &mut Rng) -> Mind {
        Mind {
            task: Task::Rest,
            task_s: 0.0,
            span_s: 4.0 * rng.f32(),
            turn_length_s: SHORTEST_TURN_S,
            facing: None,
            seat: None,
            has_glass: !is_barman && rng.bool(),
            beer_m: held::FULL_M - 0.025 * rng.f32(),
            mood,
            usual_mood: mood,
            feeling_s: 0.0,
            is_barman,
            is_expected: false,
            comes_back: false,
        }
    }

    pub fn begin(&mut self, task: Task, span_s: f32) {
        self.task = task;
        self.task_s = 0.0;
        self.span_s = span_s;
        self.turn_length_s = SHORTEST_TURN_S;
    }

    pub fn take_glass(&mut self) {
        self.has_glass = true;
        self.beer_m = held::FULL_M;
    }

    pub fn rest(&mut self, span_s: f32) {
        self.begin(Task::Rest, span_s);
    }

    pub fn feel(&mut self, mood: Mood) {
        self.mood = mood;
        self.feeling_s = FEELING_S;
    }

    pub fn is_leaving(&self) -> bool {
        self.task == Task::Leave
    }

    /// Someone who has not yet reached their task's place counts as resting.
    pub fn activity(&self) -> Activity {
        match self.task {
            _ if self.task_s == 0.0 => Activity::Rest,
            Task::Rest | Task::Fetch | Task::Leave => Activity::Rest,
            Task::Drink => Activity::Drink,
            Task::Chat { turn_s: Some(_), .. } => Activity::Talk,
            Task::Chat { .. } => Activity::Listen,
            Task::Television => Activity::Television,
            Task::Music => Activity::Music,
            Task::Read => Activity::Read,
            Task::Visit => Activity::Visit,
            Task::Serve(_) => Activity::Serve,
        }
    }
}
