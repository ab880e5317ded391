//! What a renderer is made for, what it draws to, and what it reports.

use ash::vk;

use super::{Buffer, Gpu, Image};
use crate::scene::Content;

#[derive(Clone, Copy)]
pub struct Options {
    pub format: vk::Format,
    pub depth_format: vk::Format,
    /// How many views are drawn at once.
    pub views: u32,
    /// The numbers of layers of the targets that tiles are laid on.
    pub tiled_layers: [bool; 2],
    pub multisampled: bool,
    /// Of the subject's own view.
    pub sight_size: (u32, u32),
    /// Everything in one colour, to measure the cost of shading against.
    pub flat: bool,
    /// Whether it spares the pixels that a headset's lenses hide.
    pub masked: bool,
}

pub struct Target<'a> {
    pub colour: &'a Image,
    pub depth: Option<&'a Image>,
    pub content: Content<'a>,
}

pub enum AfterDraw<'a> {
    /// Leaves the images as attachments, as OpenXR wants them.
    Leave,
    Present {
        acquired: &'a [vk::Semaphore],
        drawn: &'a [vk::Semaphore],
    },
    /// Copies the first target's layers out, and waits for them.
    Read(&'a Buffer),
}

/// The GPU's time on a frame, in milliseconds.
#[derive(Clone, Copy, Debug, Default)]
pub struct Timings {
    pub upload_ms: f32,
    pub sight_ms: f32,
    pub scene_ms: f32,
}

impl Options {
    /// For a display that shows one view at a time.
    pub fn live(gpu: &Gpu, format: vk::Format) -> Options {
        Options {
            format,
            depth_format: gpu.depth_formats()[0],
            views: 1,
            tiled_layers: [false; 2],
            multisampled: true,
            sight_size: if gpu.is_software() { (256, 128) } else { (1024, 512) },
            flat: false,
            masked: false,
        }
    }
}

impl Timings {
    pub fn total_ms(&self) -> f32 {
        self.upload_ms + self.sight_ms + self.scene_ms
    }
}
