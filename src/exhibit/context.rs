//! How a station acts on the world outside its folder, and hears from it.

use fastrand::Rng;
use glam::{IVec2, Vec3};

use super::pointer::Target;
use super::state::Exhibit;
use crate::effect::StorageRequest;
use crate::formats::avatar::Avatar;
use crate::formats::hashed::Hashed;
use crate::formats::picture::Picture;
use crate::rig::Blink;

pub struct Context<'a> {
    pub exhibit: &'a mut Exhibit,
    pub rng: &'a mut Rng,
    /// The app carries these out as soon as the call returns.
    pub requests: Vec<Request>,
}

pub enum Request {
    Blink(Blink),
    /// Goes back to the opening scene.
    Reset,
    /// Enters the present station afresh.
    Reenter,
    /// Goes to the station with this id, and keeps the subject.
    GoTo(&'static str),
    /// Tells every station.
    Broadcast(Event),
    Storage(StorageRequest),
}

pub enum Event {
    /// The visitor has chosen this station from a menu.
    Chosen,
    /// The visitor has gone to another.
    Left,
    /// An arrow key, at a station that has no object for it to move. Y is down, or towards the visitor.
    Nudged(IVec2),
    /// A press on what the station's `pick` found, at a point of the room.
    Pressed(Target, Vec3),
    PhotoOpened(Hashed<Picture>),
    AvatarOpened(Avatar),
    /// Broadcast: the subject has been made healthy.
    Cured,
    /// Broadcast: the visitor has made a person, for any station that has a place for one.
    AvatarFinished(Avatar),
}
