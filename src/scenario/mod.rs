//! Scenarios: a subject and a list of timed changes, read from TOML and played through the rig.

mod file;
mod player;

pub use player::Player;

use glam::DVec3;

use crate::controls::{IrisColour, Mood, Parameter, Settings, Station};
use crate::rig::{Blink, Conditions, Side};

/// A day.
pub const LONGEST_S: f64 = 86_400.0;

#[derive(Clone, Debug)]
pub struct Scenario {
    pub duration_s: f64,
    pub seed: u64,
    /// Before any event.
    settings: Settings,
    /// In order of time.
    events: Vec<Event>,
}

#[derive(Clone, Copy, Debug)]
struct Event {
    time_s: f64,
    over_s: f64,
    change: Change,
}

#[derive(Clone, Copy, Debug)]
enum Change {
    Number(&'static Parameter, f64),
    Point(Point, DVec3),
    Torch(Option<Side>),
    Cover(Option<Side>),
    Blink(Blink),
    Conditions(Side, Conditions),
    Mood(Mood),
    Station(Station),
    Iris(IrisColour),
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Point {
    Target,
    Visitor,
    OwnTarget(Side),
}
