//! The colours of controls and of text.

use glam::Vec4;
use serde::{Deserialize, Serialize};

use crate::scene::colour::rgb;

pub const BOARD: u32 = 0x0a1321;
pub const BOARD_RIM: u32 = 0x33445c;
pub const RECESS: u32 = 0x030913;
pub const CONTROL: u32 = 0x223248;
pub const HOVERED: u32 = 0x3d5270;
pub const ACCENT: u32 = 0xffc45c;

/// The part that a text plays, which decides its colour.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Tone {
    Plain,
    Quiet,
    Vergence,
    Pupil,
    Lens,
}

impl Tone {
    pub fn hex(self) -> u32 {
        match self {
            Tone::Plain => 0xf2f5fa,
            Tone::Quiet => 0xa9b8cc,
            Tone::Vergence => 0xffb85c,
            Tone::Pupil => 0x62d6ff,
            Tone::Lens => 0xff8fb0,
        }
    }

    pub fn colour(self) -> Vec4 {
        rgb(self.hex())
    }
}
