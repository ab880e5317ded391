//! What the portable core asks its shell to do, and the shell's replies. No frame waits for one.

use std::path::PathBuf;
use std::sync::Arc;

use glam::Vec3;

use crate::formats::avatar::Avatar;
use crate::formats::hashed::Hashed;
use crate::formats::language::Language;
use crate::formats::marks::Mark;
use crate::formats::picture::Picture;
use crate::formats::scenario::{Player, Recording};
use crate::formats::voice::Clip;
use crate::input::Pose;
use crate::speech::{Sound, Speech};

pub enum Effect {
    /// A short pulse in the left (0) or the right (1) hand, from 0 to 1 in strength.
    Haptic {
        hand: usize,
        strength: f32,
    },
    /// A short sound, from a place in the room or from nowhere.
    Cue {
        cue: Cue,
        position: Option<Vec3>,
    },
    Storage(StorageRequest),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cue {
    Take,
    Press,
    Success,
}

/// All that goes on sounding, told afresh in each frame, so that a device that comes back can join in.
#[derive(Clone, Default)]
pub struct Soundscape {
    /// From 0 to 1.
    pub gain: f32,
    pub listener: Pose,
    pub voice: Option<Voice>,
    /// In the pub: the two places that its murmur comes from, and its jukebox's.
    pub pub_sources: Option<[Vec3; 3]>,
}

#[derive(Clone)]
pub struct Voice {
    pub sound: Arc<Sound>,
    /// Where this frame's lips are in it.
    pub time_s: f64,
    pub position: Option<Vec3>,
}

pub enum StorageRequest {
    CountVisit {
        seconds: u64,
    },
    CountFinishedLesson,
    SaveMark(Mark),
    /// Its plot is labelled in this language.
    SaveRecording(Recording, Hashed<Language>),
    OpenLatestRecording,
    SaveAvatar(Avatar),
    OpenNextAvatar,
    OpenNextPhoto,
    /// A photograph or an avatar that was dropped on the window.
    OpenDropped(PathBuf),
    /// Clips that are to be spoken in turn, each with its words. The reply has the same number.
    OpenLine {
        number: u64,
        parts: Vec<(Clip, String)>,
    },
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
    /// With no speech, it could not be opened.
    Line {
        number: u64,
        speech: Option<Arc<Speech>>,
    },
}
