//! The GPU's copies of textures.

use std::rc::Rc;
use std::sync::Arc;

use anyhow::Result;
use ash::vk;

use super::Gpu;
use super::bindings::{Bindings, Set};
use super::commands::Commands;
use super::owned::{Buffer, Image, Shape};
use crate::scene::texture::Texture;

pub struct Sampled {
    pub set: Set,
    pub image: Image,
}

impl Sampled {
    pub fn new(gpu: &Rc<Gpu>, bindings: &Bindings, shape: Shape) -> Result<Sampled> {
        use vk::ImageUsageFlags as Usage;
        let usage = Usage::SAMPLED | Usage::TRANSFER_SRC | Usage::TRANSFER_DST | Usage::COLOR_ATTACHMENT;
        let image = Image::new(gpu, shape, vk::SampleCountFlags::TYPE_1, usage)?;
        Ok(Sampled { set: bindings.texture_set(&image)?, image })
    }
}

/// A texture's levels, on their way to the GPU.
pub struct Staging {
    pub texture: Arc<Texture>,
    buffer: Buffer,
    /// It is made at the start, which for a preloaded texture is after a frame's submit.
    destination: Sampled,
    filled_bytes: usize,
}

impl Staging {
    pub fn new(gpu: &Rc<Gpu>, bindings: &Bindings, texture: &Arc<Texture>) -> Result<Staging> {
        let buffer = Buffer::new(gpu, texture.bytes(), vk::BufferUsageFlags::TRANSFER_SRC)?;
        let Texture { image, srgb, .. } = &**texture;
        let format = if *srgb { vk::Format::R8G8B8A8_SRGB } else { vk::Format::R8G8B8A8_UNORM };
        let shape = Shape::flat(image.width(), image.height(), 1, format).with_mipmaps();
        let destination = Sampled::new(gpu, bindings, shape)?;
        Ok(Staging { texture: texture.clone(), buffer, destination, filled_bytes: 0 })
    }

    /// It must be full. The buffer that is returned must outlive the commands.
    pub fn upload(self, commands: &Commands) -> (Sampled, Buffer) {
        commands.upload(&self.buffer, &self.destination.image);
        (self.destination, self.buffer)
    }

    /// Copies whatever it lacks of the first `bytes`.
    pub fn fill_to(&mut self, bytes: usize) {
        let mut level_start = 0;
        for level in self.texture.levels() {
            let end = bytes.min(level_start + level.len());
            if self.filled_bytes < end {
                self.buffer
                    .write(self.filled_bytes, &level.as_raw()[self.filled_bytes - level_start..end - level_start]);
                self.filled_bytes = end;
            }
            level_start += level.len();
        }
    }
}
