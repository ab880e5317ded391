//! What stations are built from: the head, the object, the large eye and the tools, with their controls and their
//! drawing. It knows no station.

mod arrangement;
mod command;
mod context;
pub mod controls;
pub mod draw;
pub mod figure;
pub mod kit;
mod large_eye;
pub mod object;
pub mod panels;
pub mod placement;
mod pointer;
pub mod prop;
pub mod readouts;
pub mod screen;
mod slider;
mod state;
pub mod tool_poses;
pub mod tools;

pub use arrangement::{Arrangement, LargeEye, Room, RoomShot};
pub use command::Command;
pub use context::{Context, Event, Request};
pub use large_eye::EXAGGERATION;
pub use pointer::{Pointer, Target, Thing};
pub use slider::Slider;
#[cfg(test)]
pub use state::POSITION_STEP_S;
pub use state::{Exhibit, opening_settings};
