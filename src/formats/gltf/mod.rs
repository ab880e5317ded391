//! Reads and writes glTF.

mod accessor;
mod compression;
mod material;
pub mod morphs;
mod nodes;
mod read;
mod resources;
#[cfg(test)]
mod tests;
mod vrm;
pub mod write;

pub use material::{Alpha, Material};
pub use nodes::Node;
pub use read::{LARGEST_MB, Part, built_in, parse};
