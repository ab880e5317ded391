//! What the portable core asks its shell to do, and the shell's replies. No frame waits for one.

use std::path::PathBuf;

use crate::formats::avatar::Avatar;
use crate::formats::hashed::Hashed;
use crate::formats::language::Language;
use crate::formats::picture::Picture;
use crate::formats::scenario::{Player, Recording};

pub enum Effect {
    /// A short pulse in the left (0) or the right (1) hand, from 0 to 1 in strength.
    Haptic {
        hand: usize,
        strength: f32,
    },
    Storage(StorageRequest),
}

pub enum StorageRequest {
    CountVisit {
        seconds: u64,
    },
    CountFinishedLesson,
    /// Its plot is labelled in this language.
    SaveRecording(Recording, Hashed<Language>),
    OpenLatestRecording,
    SaveAvatar(Avatar),
    OpenNextAvatar,
    OpenNextPhoto,
    /// A photograph or an avatar that was dropped on the window.
    OpenDropped(PathBuf),
}

pub enum Reply {
    /// The name that it was saved under.
    Saved(String),
    NotSaved,
    NotLoaded,
    NoAvatarSaved,
    /// With its eyes already settled, which is too slow for a frame.
    Recording(Box<Player>),
    Photo(Hashed<Picture>),
    Avatar(Avatar),
}
