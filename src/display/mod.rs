//! Headset, window, CAVE walls and offscreen: each gives views and takes pictures.

pub mod cave;
mod governor;
pub mod headset;
pub mod offscreen;
mod screens;
mod swapchain;
pub mod window;

use anyhow::Result;
use ash::vk;

use crate::input::{Input, Outlook};
use crate::render::{Scene, View};
use governor::Governor;

pub enum Next {
    /// Must be followed by [`Display::show`].
    Frame(Box<Input>),
    /// There is nothing to draw for now.
    Wait,
    /// The display has gone, and may come back.
    Lost,
    Quit,
}

impl Outlook {
    pub fn view(&self, aspect: f32) -> View {
        View::fitting(self.camera.position, self.camera.orientation, self.half_field, aspect)
    }
}

pub trait Display {
    /// Waits for the next frame.
    fn next(&mut self, outlook: &Outlook) -> Result<Next>;

    /// `ticks` are the strengths of any haptic pulses.
    fn show(&mut self, scene: &Scene, outlook: &Outlook, ticks: [Option<f32>; 2]) -> Result<()>;

    /// Lets a screen show what has been drawn. A cluster meets at its barrier before this.
    fn present(&mut self) -> Result<()> {
        Ok(())
    }

    /// Whether someone is wearing it, where it can tell.
    fn worn(&self) -> Option<bool> {
        None
    }

    /// What decides its resolution and detail, if anything does.
    fn governor(&mut self) -> Option<&mut Governor> {
        None
    }

    /// From 0 to 1: how much fine detail it has time to draw.
    fn detail(&mut self) -> f32 {
        self.governor().map_or(1.0, |governor| governor.detail())
    }

    /// Overrules the governor for the next frame, and returns that frame's detail.
    fn at_full_quality(&mut self) -> f32 {
        self.governor().into_iter().for_each(|governor| *governor = Governor::default());
        self.detail()
    }
}

/// Whether an error means that the GPU was reset or has gone.
pub fn is_device_lost(error: &anyhow::Error) -> bool {
    error
        .downcast_ref()
        .is_some_and(|code| [vk::Result::ERROR_DEVICE_LOST, vk::Result::ERROR_SURFACE_LOST_KHR].contains(code))
}
