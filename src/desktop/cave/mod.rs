//! A projection room as plain data: its walls, windows and warps, and where the exhibit fits in it.
//!
//! The room's frame is right-handed, in metres, with +Y up and the front wall towards -Z.

pub mod align;
mod calibration;
pub mod check;
mod fit;
pub mod import;
mod projector;
#[cfg(test)]
mod tests;
mod wall;
mod warp;

pub use calibration::{Calibration, Cluster, Stereo, Viewport, Window};
pub use fit::fit;
pub use projector::Projector;
pub use wall::Wall;
