//! Headset, window, CAVE walls and offscreen: each supplies input and views, and shows the drawn frames.

pub mod cave;
mod events;
pub mod headset;
pub mod offscreen;
pub mod preview;
mod swapchain;
pub mod window;
mod windows;

use std::time::Duration;

use anyhow::Result;
use ash::vk;

use crate::app::governor::Governor;
use crate::exhibit::draw::Resolution;
use crate::exhibit::placement::Viewpoint;
use crate::input::Input;
use crate::scene::Scene;

pub enum Next {
    /// Must be followed by [`Display::show`].
    Frame(Box<Input>),
    /// There is nothing to draw for now.
    Wait,
    /// The display has gone, and may come back.
    Lost,
    Quit,
}

/// The strength of any pulse in the left and the right hand.
pub type Haptics = [Option<f32>; 2];

pub trait Display {
    /// Waits for the next frame.
    fn next(&mut self, viewpoint: &Viewpoint) -> Result<Next>;

    /// That frame's size and mouse in any operator's window, which shows the scene's viewports.
    fn operator_input(&mut self) -> Option<Input> {
        None
    }

    /// When that frame will be seen, by the display's own clock, if it can tell.
    fn predicted_time(&self) -> Option<Duration> {
        None
    }

    fn show(&mut self, scene: &Scene, viewpoint: &Viewpoint, haptics: Haptics) -> Result<()>;

    /// Lets a screen show what has been drawn. A cluster meets at its barrier before this.
    fn present(&mut self) -> Result<()> {
        Ok(())
    }

    /// Whether someone is wearing the display. `None` if it has no way to tell.
    fn worn(&self) -> Option<bool> {
        None
    }

    /// Walls and domes leave this unlimited, so that all their projectors choose the same models.
    fn resolution(&self) -> Resolution {
        Resolution::UNLIMITED
    }

    /// `None` for a display whose resolution and detail are fixed.
    fn governor(&mut self) -> Option<&mut Governor> {
        None
    }

    /// From 0 to 1: how much fine detail the display has time to draw.
    fn detail(&mut self) -> f32 {
        self.governor().map_or(1.0, |governor| governor.detail())
    }

    /// Overrules the governor for the next frame, and returns that frame's detail.
    fn at_full_quality(&mut self) -> f32 {
        if let Some(governor) = self.governor() {
            *governor = Governor::default();
        }
        self.detail()
    }
}

/// Whether an error means that the GPU was reset or has gone.
pub fn is_device_lost(error: &anyhow::Error) -> bool {
    error
        .downcast_ref()
        .is_some_and(|code| [vk::Result::ERROR_DEVICE_LOST, vk::Result::ERROR_SURFACE_LOST_KHR].contains(code))
}
