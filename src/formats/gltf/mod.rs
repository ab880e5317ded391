//! Reads and writes glTF.

pub mod morphs;
mod read;
mod resources;
pub mod write;

pub use read::{LARGEST_MB, Part, built_in, parse};
