//! The app driven by plain input, with no GPU.

mod class;
mod driver;
mod examiner;
mod faces;
mod hands;
mod introduction;
mod keys;
mod kiosk;
mod kit;
mod lessons;
mod pages;
mod public_house;
mod quiz;
mod recordings;
mod screen;
mod stations;
mod web_page;

pub use driver::{Driver, SCREENS, on_overlay, photo, place_of, pointing_at, site};
