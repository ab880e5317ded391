//! A projection room as plain data: its walls, domes, windows and warps, and where the exhibit fits in it.
//!
//! The room's frame is right-handed, in metres, with +Y up and the front wall towards -Z.

pub mod align;
mod calibration;
pub mod check;
mod cube;
mod dome;
mod fit;
pub mod import;
pub mod legibility;
mod projector;
mod screen;
#[cfg(test)]
mod tests;
mod validation;
mod wall;
mod warp;

pub use calibration::{Calibration, Cluster, Stereo, Viewport, Window};
pub use dome::{Dome, Projection};
pub use fit::Fit;
pub use projector::Projector;
pub use screen::Screen;
pub use wall::Wall;
pub use warp::WarpFormat;
