//! Headset, window and offscreen: each gives views and takes pictures.

pub mod headset;
pub mod offscreen;
mod swapchain;
pub mod window;

use anyhow::Result;

use crate::input::Input;
use crate::render::{Scene, View};

pub enum Next {
    /// Must be followed by [`Display::show`].
    Frame(Box<Input>),
    /// There is nothing to draw for now.
    Wait,
    /// The display has gone, and may come back.
    Lost,
    Quit,
}

pub trait Display {
    /// Waits for the next frame. A screen takes its view from `camera`, which is given its aspect ratio.
    fn next(&mut self, camera: &dyn Fn(f32) -> View) -> Result<Next>;

    /// `ticks` are the strengths of any haptic pulses.
    fn show(&mut self, scene: &Scene, camera: &dyn Fn(f32) -> View, ticks: [Option<f32>; 2]) -> Result<()>;
}
