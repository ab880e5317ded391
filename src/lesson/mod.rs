//! Guided lessons: each step asks for a prediction or an action, waits for it, and then explains.

mod file;

use crate::controls::{Column, Parameter, Settings};
use crate::language::Language;
use crate::rig::angles::fick_of;
use crate::rig::{Side, State};
use crate::scenario::Changes;

macro_rules! lessons {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("../../assets/lessons/", $name, ".toml")))),*]
    };
}

pub const BUILT_IN: [(&str, &str); 6] =
    lessons!["1-near-and-far", "2-light-and-the-pupil", "3-glasses", "4-the-menu", "5-six-muscles", "6-a-patient"];

#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Reading {
    /// About age 9.
    #[default]
    Young,
    /// About age 15.
    Older,
}

#[derive(Clone, Debug)]
pub struct Lesson {
    pub name: String,
    pub title: Text,
    pub steps: Vec<Step>,
}

/// The author's own words, and the message that translates them.
#[derive(Clone, Debug)]
pub struct Text {
    pub id: String,
    pub written: String,
}

#[derive(Clone, Debug)]
pub struct Step {
    pub set: Changes,
    /// By [`Reading`].
    pub ask: [Text; 2],
    pub explain: [Text; 2],
    pub task: Task,
    pub controls: Vec<Control>,
}

#[derive(Clone, Debug)]
pub enum Task {
    Predict { choices: Vec<Text>, answer: usize },
    Act(Vec<Goal>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Control {
    Distance,
    Gaze,
    Glasses,
    Torch,
    Cover,
    Setting(&'static Parameter),
}

#[derive(Clone, Debug)]
pub enum Goal {
    Between(Gauge, f64, f64),
    Torch(Option<Side>),
    Cover(Option<Side>),
}

#[derive(Clone, Copy, Debug)]
pub enum Gauge {
    Column(Column),
    Setting(&'static Parameter),
    TargetYaw,
    TargetPitch,
}

impl Text {
    pub fn said<'a>(&'a self, words: &'a Language) -> &'a str {
        words.find(&self.id).unwrap_or(&self.written)
    }
}

impl Lesson {
    pub fn texts(&self) -> impl Iterator<Item = &Text> {
        std::iter::once(&self.title).chain(self.steps.iter().flat_map(|step| {
            let choices = if let Task::Predict { choices, .. } = &step.task { &choices[..] } else { &[] };
            step.ask.iter().chain(choices).chain(&step.explain)
        }))
    }
}

impl Goal {
    pub fn is_met(&self, settings: &Settings, state: &State) -> bool {
        match *self {
            Goal::Torch(side) => settings.torch == side,
            Goal::Cover(side) => settings.cover() == side,
            Goal::Between(gauge, low, high) => (low..=high).contains(&match gauge {
                Gauge::Column(column) => column.read(state),
                Gauge::Setting(parameter) => parameter.get(settings, state),
                Gauge::TargetYaw => fick_of(settings.object_m).x,
                Gauge::TargetPitch => fick_of(settings.object_m).y,
            }),
        }
    }
}
