//! The program on a PC: the command line, headsets, windows, rooms, trackers, the cluster and files.

pub mod cave;
pub mod cli;
#[cfg(feature = "cluster")]
mod cluster;
pub mod counts;
pub mod display;
pub mod faces;
pub mod files;
mod input;
mod loader;
mod pattern;
mod run;
mod shutdown;
pub mod site;
#[cfg(feature = "sound")]
mod speaker;
#[cfg(test)]
mod tests;
pub mod voices;
