//! Pictures with no screen.

use std::rc::Rc;

use anyhow::Result;
use ash::vk;

use crate::scene::Content;
use crate::scene::Scene;
use crate::vulkan::{AfterDraw, Buffer, FASTEST, Gpu, Image, Options, Renderer, Shape, Target};

/// Multisampling takes four times the memory, and the edges in a larger picture than this are fine without it.
const MOST_MULTISAMPLED_PIXELS: u32 = 4096 * 4096;

pub struct Offscreen {
    pub renderer: Renderer,
    image: Image,
    pixels: Buffer,
}

impl Offscreen {
    pub const FORMAT: vk::Format = vk::Format::R8G8B8A8_SRGB;

    /// `sight_size` is the size at which the subject's own view is drawn.
    pub fn new(size: (u32, u32), views: u32, sight_size: (u32, u32)) -> Result<Offscreen> {
        let gpu = Gpu::new(&FASTEST, &[], &[])?;
        let multisampled = size.0 * size.1 <= MOST_MULTISAMPLED_PIXELS;
        let options = Options { views, sight_size, multisampled, ..Options::live(&gpu, Self::FORMAT) };
        Offscreen::on(&gpu, size, views, options)
    }

    /// For a room's window, whose tiles are each drawn from one view.
    pub fn for_tiles(size: (u32, u32), layers: u32) -> Result<Offscreen> {
        let gpu = Gpu::new(&FASTEST, &[], &[])?;
        let options = Options {
            tiled_layers: [layers == 1, layers == 2],
            sight_size: (1024, 512),
            multisampled: size.0 * size.1 <= MOST_MULTISAMPLED_PIXELS,
            ..Options::live(&gpu, Self::FORMAT)
        };
        Offscreen::on(&gpu, size, layers, options)
    }

    pub fn on(gpu: &Rc<Gpu>, (width, height): (u32, u32), layers: u32, options: Options) -> Result<Offscreen> {
        let usage = vk::ImageUsageFlags::COLOR_ATTACHMENT | vk::ImageUsageFlags::TRANSFER_SRC;
        let shape = Shape::flat(width, height, layers, Self::FORMAT);
        Ok(Offscreen {
            renderer: Renderer::new(gpu, options)?,
            image: Image::new(gpu, shape, vk::SampleCountFlags::TYPE_1, usage)?,
            pixels: Buffer::new(gpu, 4 * (width * height * layers) as usize, vk::BufferUsageFlags::TRANSFER_DST)?,
        })
    }

    /// Submits a frame without reading it back.
    pub fn draw(&mut self, scene: &Scene, content: Content) -> Result<()> {
        self.renderer.draw(scene, &[Target { colour: &self.image, depth: None, content }], AfterDraw::Leave)
    }

    /// Draws a frame, and returns one picture for each layer.
    pub fn pictures(&mut self, scene: &Scene, content: Content) -> Result<Vec<image::RgbImage>> {
        self.renderer.draw(
            scene,
            &[Target { colour: &self.image, depth: None, content }],
            AfterDraw::Read(&self.pixels),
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_image_beyond_the_devices_limit_is_refused_by_its_size() {
        let error = Offscreen::new((1 << 20, 1), 1, (16, 16)).err().unwrap();
        assert!(error.to_string().contains("1048576x1 pixels is too large"), "{error}");
    }

    #[test]
    fn a_gpu_that_is_never_waited_for_still_times_every_frame() {
        let mut offscreen = Offscreen::new((1024, 1024), 1, (16, 16)).unwrap();
        for frame in 0..10 {
            offscreen.draw(&Scene::default(), Content::Viewports).unwrap();
            assert_eq!(offscreen.renderer.earlier_timings().is_some(), frame >= crate::vulkan::FRAMES_IN_FLIGHT);
        }
    }
}
