//! A projection room's trackers: VRPN and DTrack, read off the frame's thread.

mod address;
mod dtrack;
mod follow;
mod link;
mod setup;
#[cfg(test)]
mod tests;
mod vrpn;

pub use address::Address;
pub use follow::Trackers;
pub use link::{Link, LinkEvent};
pub use setup::{Body, Setup};

use glam::{DQuat, DVec3};

/// What a device sends, in its own axes.
#[derive(Clone, Debug, PartialEq)]
pub enum Report {
    Pose(Reading),
    Button {
        index: usize,
        down: bool,
    },
    Buttons(Vec<bool>),
    Analogs(Vec<f64>),
    /// The tips of a glove's thumb and index finger.
    Fingertips {
        glove: u32,
        thumb: Fingertip,
        index: Fingertip,
    },
    /// An answer to a ping.
    Alive,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fingertip {
    pub position_m: DVec3,
    pub radius_m: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reading {
    pub sensor: u32,
    /// DTrack's own name for the sensor, which stays the same however many bodies there are.
    pub alias: Option<Sensor>,
    pub position_m: DVec3,
    pub rotation: DQuat,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sensor {
    Numbered(u32),
    Flystick(u32),
    Glove(u32),
}

impl Reading {
    /// A tracker that has lost a body may send NaNs or zeros in its place.
    pub fn is_valid(&self) -> bool {
        self.position_m.length() < 1e6 && (self.rotation.length() - 1.0).abs() < 0.1
    }
}
