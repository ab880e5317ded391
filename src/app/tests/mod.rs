//! The app driven by plain input, with no GPU.

mod class;
mod driver;
mod faces;
mod hands;
mod keys;
mod kiosk;
mod lessons;
mod pages;
mod stations;

pub use driver::{Driver, photo, pointing_at, site};
