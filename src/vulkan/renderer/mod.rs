//! Keeps what frames are drawn with, and submits each one.

mod chunks;
mod frame;
mod passes;
mod uploads;
mod viewports;

use std::rc::Rc;
use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;
use ash::vk::{self, ImageLayout as Layout};
use glam::{UVec2, uvec2};
use strum::VariantArray;

use super::bindings::Bindings;
use super::geometry::{GeometryPool, ResidentMesh};
use super::pipelines::{Pipelines, Surface};
use super::resident::{Sampled, Staging};
use super::{AfterDraw, Gpu, Image, Options, Shape, Target, Timings};
use crate::scene::mesh::Mesh;
use crate::scene::pipeline::Phase;
use crate::scene::resident::{FRAMES_IN_FLIGHT, ImagePool, ResourceCache};
use crate::scene::texture::Texture;
use crate::scene::{Content, MaterialKind, Scene, Tile};
use frame::Frame;

/// The materials that the subject's own view can have.
const IN_SIGHT: [MaterialKind; 8] = [
    MaterialKind::Model,
    MaterialKind::BlendedModel,
    MaterialKind::Depth,
    MaterialKind::Floor,
    MaterialKind::Backdrop,
    MaterialKind::Wall,
    MaterialKind::Board,
    MaterialKind::Flat,
];

pub struct Renderer {
    /// The share of a target's width and height that is drawn: of views, at its top left, and of
    /// tiles and viewports, stretched back to their area.
    pub resolution: f32,
    /// What the lenses hide, for a renderer that is `masked`: x and y are tangents, and z is the view.
    pub hidden: Option<Arc<Mesh>>,
    options: Options,
    is_prepared: bool,
    submitted: Instant,
    waited_for: Option<Timings>,
    frames: Vec<Frame>,
    pipelines: Pipelines,
    /// Where the scene's own will not do.
    sight_pipelines: Option<Pipelines>,
    tile_pipelines: [Option<Pipelines>; 2],
    /// Multisampled colour, if any, and depth.
    attachments: ImagePool<Shape, (Option<Image>, Image)>,
    /// By their target's and their tile's place, and their size.
    pictures: ImagePool<(usize, usize, UVec2), Sampled>,
    /// Each eye's view is drawn here and then copied to its layer, because Mesa 22's multiview drops
    /// triangles at the edge of the second view.
    sight_target: Image,
    /// The room and the object.
    sight_layers: Vec<Sampled>,
    geometry: GeometryPool,
    meshes: ResourceCache<Mesh, ResidentMesh>,
    textures: ResourceCache<Texture, Sampled>,
    /// A preloaded texture whose copying goes on in the next frame.
    part_staged: Option<Staging>,
    /// Those that have been copied whole, for the next frame to upload.
    staged: Vec<Staging>,
    white: Arc<Texture>,
    /// What a small picture is stretched over.
    whole_tile: Tile,
    /// The present scene's atlas.
    glyphs: Option<Arc<Texture>>,
    bindings: Bindings,
    gpu: Rc<Gpu>,
}

impl Renderer {
    /// Compiles every pipeline that it will need.
    pub fn new(gpu: &Rc<Gpu>, options: Options) -> Result<Renderer> {
        let bindings = Bindings::new(gpu)?;
        let mut geometry = GeometryPool::new(gpu);
        let Options { format, multisampled, flat, masked, .. } = options;
        let surface = Surface {
            format,
            depth_format: Some(options.depth_format),
            layers: options.views,
            multisampled,
            flat,
            masked,
        };
        let compile =
            |surface, materials: &[MaterialKind]| Pipelines::new(gpu, bindings.layout.raw, surface, materials);
        let materials = |wanted: &dyn Fn(Phase) -> bool| -> Vec<MaterialKind> {
            MaterialKind::VARIANTS.iter().copied().filter(|material| wanted(material.pipeline().phase)).collect()
        };
        let in_scenes = materials(&|phase| phase != Phase::Composite && (masked || phase != Phase::Mask));
        let mut on_tiles = materials(&|phase| phase == Phase::Composite);
        on_tiles.push(MaterialKind::Overlay);
        let for_tiles = |layers: u32| {
            let surface = Surface { format, layers, ..Surface::default() };
            options.tiled_layers[layers as usize - 1].then(|| compile(surface, &on_tiles)).transpose()
        };
        let sight_shape = Shape::flat(options.sight_size.0, options.sight_size.1, 2, format);
        let copied_from = vk::ImageUsageFlags::COLOR_ATTACHMENT | vk::ImageUsageFlags::TRANSFER_SRC;
        Ok(Renderer {
            resolution: 1.0,
            hidden: None,
            options,
            is_prepared: false,
            submitted: Instant::now(),
            waited_for: None,
            frames: (0..FRAMES_IN_FLIGHT).map(|_| Frame::new(gpu, &bindings, &mut geometry)).collect::<Result<_>>()?,
            pipelines: compile(surface, &in_scenes)?,
            sight_pipelines: (options.views > 1 || masked)
                .then(|| compile(Surface { layers: 1, masked: false, ..surface }, &IN_SIGHT))
                .transpose()?,
            tile_pipelines: [for_tiles(1)?, for_tiles(2)?],
            attachments: ImagePool::default(),
            pictures: ImagePool::default(),
            sight_target: Image::new(
                gpu,
                Shape { layers: 1, ..sight_shape },
                vk::SampleCountFlags::TYPE_1,
                copied_from,
            )?,
            sight_layers: (0..2)
                .map(|_| Sampled::new(gpu, &bindings, sight_shape.with_mipmaps()))
                .collect::<Result<_>>()?,
            geometry,
            meshes: ResourceCache::new(),
            textures: ResourceCache::new(),
            part_staged: None,
            staged: Vec::new(),
            white: Arc::new(Texture::bake(1, 1, false, |_| glam::Vec4::ONE)),
            whole_tile: Tile::whole(None),
            glyphs: None,
            bindings,
            gpu: gpu.clone(),
        })
    }

    /// Waits until the next frame's buffers, and any semaphore used with them, are free, and clears up
    /// after older frames. A display does this before it reads input, so that the input stays fresh.
    pub fn prepare(&mut self) -> Result<()> {
        if !self.is_prepared {
            self.frames[0].commands.wait()?;
            self.waited_for = self.frames[0].timings();
            self.frames[0].begin()?;
            self.meshes.evict_unused();
            self.textures.evict_unused();
            self.attachments.evict_unused();
            self.pictures.evict_unused();
            self.is_prepared = true;
        }
        Ok(())
    }

    /// Waits until the last frame has been drawn.
    pub fn finish(&self) -> Result<()> {
        self.frames[FRAMES_IN_FLIGHT - 1].commands.wait()
    }

    /// Of the last frame, once it has been finished, on a device that keeps time.
    pub fn timings(&self) -> Option<Timings> {
        self.frames[FRAMES_IN_FLIGHT - 1].timings()
    }

    /// Of the older frame that this one had to wait for. On a GPU that is behind, no later one has ended yet.
    pub fn earlier_timings(&self) -> Option<Timings> {
        self.waited_for
    }

    /// When the last frame was handed to the driver.
    pub fn submitted(&self) -> Instant {
        self.submitted
    }

    /// How much of the last frame's geometry had to be copied, beside meshes that were new.
    pub fn uploaded_bytes(&self) -> usize {
        self.frames[FRAMES_IN_FLIGHT - 1].filled_bytes
    }

    /// The part of a target that its views are drawn in.
    pub fn extent(&self, shape: Shape) -> UVec2 {
        (uvec2(shape.width, shape.height).as_vec2() * self.resolution).round().as_uvec2().max(UVec2::ONE)
    }

    pub fn draw(&mut self, scene: &Scene, targets: &[Target], after: AfterDraw) -> Result<()> {
        self.prepare()?;
        self.is_prepared = false;
        self.upload(scene)?;
        self.frames[0].commands.write_timestamp(1);
        // Kept at every station, so that coming to one allocates nothing.
        self.ensure_attachments(self.sight_target.shape)?;
        if let Some(sight) = &scene.sight {
            self.draw_sight(sight, &scene.lighting)?;
        }
        self.frames[0].commands.write_timestamp(2);
        let first_in_room = scene.viewports.last().map_or(0, |viewport| viewport.draws.end);
        let draws = self.frames[0].write_draws(&scene.draws[first_in_room..])?;
        for (index, target) in targets.iter().enumerate() {
            match target.content {
                Content::Views(views) => self.draw_views(&draws, &scene.lighting, views, target)?,
                Content::Viewports => self.draw_viewports(scene, index, target)?,
                Content::Tiles(tiles) => self.draw_tiles(&draws, &scene.lighting, tiles, index, target.colour)?,
            }
        }

        let commands = &self.frames[0].commands;
        commands.write_timestamp(3);
        self.submitted = Instant::now();
        match after {
            AfterDraw::Leave => commands.submit(&[], &[])?,
            AfterDraw::Present { acquired, drawn } => {
                for target in targets {
                    commands.transition(target.colour, Layout::COLOR_ATTACHMENT_OPTIMAL, Layout::PRESENT_SRC_KHR);
                }
                commands.submit(acquired, drawn)?;
            }
            AfterDraw::Read(buffer) => {
                commands.download(targets[0].colour, buffer);
                commands.submit(&[], &[])?;
                commands.wait()?;
            }
        }
        self.frames.rotate_left(1);
        self.preload(scene)
    }
}

impl Drop for Renderer {
    fn drop(&mut self) {
        self.gpu.finish();
    }
}
