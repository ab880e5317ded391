//! Pictures with no screen.

use anyhow::Result;
use ash::vk;

use crate::render::{Buffer, Gpu, Image, Loader, Renderer, Scene, Shape, Target, Then, View};

pub struct Offscreen {
    renderer: Renderer,
    image: Image,
    pixels: Buffer,
}

impl Offscreen {
    /// `sight_size` is that at which the subject's own view is drawn.
    pub fn new((width, height): (u32, u32), views: u32, sight_size: (u32, u32)) -> Result<Offscreen> {
        let (gpu, shape) = (Gpu::new(&Loader, &[], &[])?, Shape::flat(width, height, views, vk::Format::R8G8B8A8_SRGB));
        Ok(Offscreen {
            renderer: Renderer::new(&gpu, shape, gpu.depth_formats()[0], sight_size)?,
            image: Image::new(
                &gpu,
                shape,
                vk::SampleCountFlags::TYPE_1,
                vk::ImageUsageFlags::COLOR_ATTACHMENT | vk::ImageUsageFlags::TRANSFER_SRC,
            )?,
            pixels: Buffer::new(&gpu, 4 * (width * height * views) as usize, vk::BufferUsageFlags::TRANSFER_DST)?,
        })
    }

    /// One for each view.
    pub fn pictures(&mut self, scene: &Scene, views: &[View]) -> Result<Vec<image::RgbImage>> {
        self.renderer.draw(
            scene,
            views,
            Target { colour: &self.image, depth: None, then: Then::Read(&self.pixels) },
        )?;
        let Shape { width, height, .. } = self.image.shape;
        let picture = |layer: &[u8]| {
            image::RgbImage::from_fn(width, height, |x, y| {
                image::Rgb(std::array::from_fn(|channel| layer[4 * (y * width + x) as usize + channel]))
            })
        };
        Ok(self.pixels.bytes().chunks(4 * (width * height) as usize).map(picture).collect())
    }
}
