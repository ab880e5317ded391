//! Pictures with no screen.

use std::rc::Rc;

use anyhow::Result;
use ash::vk;

use crate::render::{Buffer, Content, Gpu, Image, Loader, Options, Renderer, Scene, Shape, Target, Then};

pub struct Offscreen {
    pub renderer: Renderer,
    image: Image,
    pixels: Buffer,
}

impl Offscreen {
    pub const FORMAT: vk::Format = vk::Format::R8G8B8A8_SRGB;

    /// `sight_size` is that at which the subject's own view is drawn.
    pub fn new(size: (u32, u32), views: u32, sight_size: (u32, u32)) -> Result<Offscreen> {
        let gpu = Gpu::new(&Loader, &[], &[])?;
        Offscreen::on(&gpu, size, views, Options { views, sight_size, ..Options::live(&gpu, Self::FORMAT) })
    }

    pub fn on(gpu: &Rc<Gpu>, (width, height): (u32, u32), layers: u32, options: Options) -> Result<Offscreen> {
        let usage = vk::ImageUsageFlags::COLOR_ATTACHMENT | vk::ImageUsageFlags::TRANSFER_SRC;
        Ok(Offscreen {
            renderer: Renderer::new(gpu, options)?,
            image: Image::new(
                gpu,
                Shape::flat(width, height, layers, Self::FORMAT),
                vk::SampleCountFlags::TYPE_1,
                usage,
            )?,
            pixels: Buffer::new(gpu, 4 * (width * height * layers) as usize, vk::BufferUsageFlags::TRANSFER_DST)?,
        })
    }

    /// Submits a frame that nobody looks at.
    pub fn draw(&mut self, scene: &Scene, content: Content) -> Result<()> {
        self.renderer.draw(scene, &[Target { colour: &self.image, depth: None, content }], Then::Leave)
    }

    /// One for each layer.
    pub fn pictures(&mut self, scene: &Scene, content: Content) -> Result<Vec<image::RgbImage>> {
        self.renderer.draw(scene, &[Target { colour: &self.image, depth: None, content }], Then::Read(&self.pixels))?;
        let Shape { width, height, .. } = self.image.shape;
        let picture = |layer: &[u8]| {
            image::RgbImage::from_fn(width, height, |x, y| {
                image::Rgb(std::array::from_fn(|channel| layer[4 * (y * width + x) as usize + channel]))
            })
        };
        Ok(self.pixels.bytes().chunks(4 * (width * height) as usize).map(picture).collect())
    }
}
