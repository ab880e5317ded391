//! A flat screen's passes: its shots, and the overlay on top.

use anyhow::Result;
use ash::vk::{self, ImageLayout as Layout};
use glam::{Affine3A, UVec2};
use smallvec::SmallVec;

use super::Renderer;
use super::frame::{Block, DrawList};
use super::passes::Camera;
use crate::scene::uniforms::PassUniforms;
use crate::scene::{Draw, Material, Scene};
use crate::vulkan::commands::{DrawCall, whole};
use crate::vulkan::resident::Sampled;
use crate::vulkan::{Shape, Target};

impl Renderer {
    /// Below full resolution the picture is drawn small and stretched, and then the overlay's text and panels are drawn
    /// over it at the target's own. `index` is the target's number in the frame.
    pub(super) fn draw_viewports(&mut self, scene: &Scene, index: usize, target: &Target) -> Result<()> {
        let extent = self.extent(target.colour.shape);
        let is_stretched = self.resolution < 1.0;
        let mut cameras = SmallVec::<[Camera; 8]>::new();
        let mut overlay = None;
        for (number, viewport) in (1..).zip(&scene.viewports) {
            let Some([corner, size]) = viewport.in_pixels(extent) else { continue };
            let area = whole(size).offset(vk::Offset2D { x: corner.x as i32, y: corner.y as i32 });
            let mut uniforms = PassUniforms::new(&[viewport.view], area.extent.height, &viewport.lighting);
            let draws = self.frames[0].write_draws(&scene.draws[viewport.draws.clone()])?;
            if is_stretched && number == scene.viewports.len() {
                overlay = Some((self.frames[0].write_pass(&uniforms)?, draws.clone()));
                uniforms.defers_text = 1.0;
            }
            cameras.push(self.camera(area, &uniforms, draws)?);
        }
        if !is_stretched {
            return self.draw_to_target(&cameras, target);
        }

        let picture = self.draw_small_picture(&cameras, index, extent)?;
        let stretched =
            Draw::new(Material::Stretched(self.whole_tile.layout()), &self.whole_tile.mesh, Affine3A::IDENTITY);
        let stretched = self.tile_call(&stretched, Some(picture), target.colour)?;
        let text = overlay.iter().flat_map(|(pass, draws)| self.deferred_calls(draws, *pass, picture, target));
        self.composite(std::iter::once(stretched).chain(text), target.colour);
        Ok(())
    }

    /// Returns a set that samples it undecoded. A software driver would decode four texels for each of the target's
    /// pixels, which takes a sixth of its frame.
    fn draw_small_picture(&mut self, cameras: &[Camera], index: usize, extent: UVec2) -> Result<vk::DescriptorSet> {
        // The target has no tiles, so the pool has room for both in their places.
        let [drawn, undecoded] = [0, 1].map(|place| (index, place, extent));
        self.draw_picture(cameras, None, drawn)?;
        let format = match self.options.format {
            vk::Format::B8G8R8A8_SRGB => vk::Format::B8G8R8A8_UNORM,
            _ => vk::Format::R8G8B8A8_UNORM,
        };
        let shape = Shape::flat(extent.x, extent.y, 1, format);
        self.pictures.ensure(undecoded, || Sampled::new(&self.gpu, &self.bindings, shape))?;
        let Sampled { image, set } = self.pictures.get(undecoded);
        let commands = &self.frames[0].commands;
        commands.copy_to_layer(&self.pictures.get(drawn).image, image, 0);
        commands.transition(image, Layout::TRANSFER_DST_OPTIMAL, Layout::SHADER_READ_ONLY_OPTIMAL);
        Ok(set.raw)
    }

    /// `picture` is the small one.
    fn deferred_calls(
        &self,
        draws: &DrawList,
        pass: Block,
        picture: vk::DescriptorSet,
        target: &Target,
    ) -> impl Iterator<Item = DrawCall> {
        let pipelines = self.tile_pipelines(target.colour);
        self.frames[0].in_order(draws).filter_map(move |(draw, blocks)| {
            let mut call = self.call(pipelines, draw.material.deferred()?.kind(), draw, pass, blocks);
            call.sets[2] = picture;
            Some(call)
        })
    }
}
