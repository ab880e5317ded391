//! Scenarios: a subject and a list of timed changes, read from TOML and played through the rig.

mod file;
mod player;
mod record;

pub use file::Table;
pub use player::Player;
pub use record::{Recorder, Recording};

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

/// What one `[[at]]` table would do, with no time to it.
#[derive(Clone, Debug, Default)]
pub struct Changes(Vec<Change>);

impl Changes {
    pub fn station(&self) -> Option<Station> {
        self.0.iter().find_map(|change| if let Change::Station(station) = change { Some(*station) } else { None })
    }

    pub fn moves_object(&self) -> bool {
        self.0.iter().any(|change| matches!(change, Change::Point(Point::Target, _)))
    }

    /// Returns any blink that it asks for.
    pub fn apply(&self, settings: &mut Settings) -> Option<Blink> {
        self.0.iter().for_each(|&change| player::apply(change, settings));
        self.0.iter().find_map(|change| if let Change::Blink(blink) = change { Some(*blink) } else { None })
    }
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
