//! Work with files, which the exhibit asks for and never waits for.

use std::path::PathBuf;

use super::Exhibit;
use crate::controls::Station;
use crate::language::Language;
use crate::parcel::{Parcel, Picture};
use crate::scenario::{Player, Recording};
use crate::site::tally::Counts;
use crate::tavern::avatar::Avatar;

pub enum Errand {
    Count(Counts),
    SaveRecording(Recording, Parcel<Language>),
    /// The latest recording.
    Replay,
    /// From the photographs' folder.
    NextPhoto,
    /// A photograph or an avatar.
    Open(PathBuf),
    SaveAvatar(Avatar),
    OpenAvatar,
}

pub enum Reply {
    Saved(String),
    /// A message's id.
    Failed(&'static str),
    Replay(Box<Player>),
    Photo(Parcel<Picture>),
    Avatar(Avatar),
}

impl Exhibit {
    pub fn take_errands(&mut self) -> impl Iterator<Item = Errand> {
        self.errands.drain(..)
    }

    pub fn hear(&mut self, reply: Reply) {
        // A photograph that comes after its visitor has gone must not meet the next one.
        let is_creating = self.snapshot.settings.viewing.station == Station::Avatar;
        match reply {
            Reply::Saved(name) => self.menus.message = self.snapshot.words.fill("saved", &[("name", &name)]),
            Reply::Failed(id) => self.menus.message = self.snapshot.words.say(id).into(),
            Reply::Replay(player) => self.start_replay(*player),
            Reply::Photo(picture) if is_creating => self.people.draft.use_photo(picture),
            Reply::Avatar(avatar) if is_creating => self.people.draft = avatar,
            Reply::Photo(_) | Reply::Avatar(_) => {}
        }
    }
}
