//! Ocularium: an immersive exhibit of the human eyes.
//!
//! The library's public parts are the [`rig`] and the [`lids`] deformer, which need no GPU. Build
//! with `--no-default-features` to leave out the exhibit around them.

#![warn(missing_docs, clippy::undocumented_unsafe_blocks)]

pub mod lids;
pub mod rig;

// For the binary and the benchmarks only: no promise is made about these.
#[cfg(feature = "exhibit")]
#[doc(hidden)]
pub use {anatomy::face::built_in_skin, cli::main, rig::optics::Optics};

#[cfg(feature = "exhibit")]
mod anatomy;
#[cfg(feature = "exhibit")]
mod cave;
#[cfg(feature = "exhibit")]
mod cli;
#[cfg(feature = "cluster")]
mod cluster;
#[cfg(feature = "exhibit")]
mod controls;
#[cfg(feature = "exhibit")]
mod display;
#[cfg(feature = "exhibit")]
mod exhibit;
#[cfg(feature = "exhibit")]
mod export;
#[cfg(feature = "exhibit")]
mod files;
#[cfg(feature = "exhibit")]
mod input;
#[cfg(feature = "exhibit")]
mod language;
#[cfg(feature = "exhibit")]
mod lesson;
#[cfg(feature = "exhibit")]
mod mesh;
#[cfg(feature = "exhibit")]
mod mistake;
#[cfg(feature = "exhibit")]
mod model;
#[cfg(feature = "exhibit")]
mod parcel;
#[cfg(feature = "exhibit")]
mod render;
#[cfg(feature = "exhibit")]
mod scenario;
#[cfg(feature = "exhibit")]
mod site;
#[cfg(feature = "exhibit")]
mod stage;
#[cfg(feature = "exhibit")]
mod tavern;
#[cfg(feature = "exhibit")]
mod texture;
