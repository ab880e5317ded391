//! The app driven by plain input, with no GPU.

mod class;
mod driver;
mod faces;
mod hands;
mod introduction;
mod keys;
mod kiosk;
mod lessons;
mod pages;
mod recordings;
mod screen;
mod stations;

pub use driver::{Driver, SCREENS, photo, pointing_at, site};
