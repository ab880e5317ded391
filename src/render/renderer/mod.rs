//! Keeps what frames are drawn with, and submits each one.

mod frame;
mod passes;

use std::rc::Rc;
use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;
use ash::vk::{self, ImageLayout as Layout};
use glam::{UVec2, uvec2};

use super::bindings::Bindings;
use super::pipelines::{Pipelines, Surface};
use super::resident::{Copies, MeshBuffer, Pool, Sampled};
use super::{Content, Draw, Geometry, Gpu, Image, Material, Options, Scene, Shape, Target, Then, Timings};
use crate::mesh::Mesh;
use crate::texture::Texture;
use frame::Frame;

pub const FRAMES_IN_FLIGHT: usize = 2;
const IN_SIGHT: [Material; 4] = [Material::Solid, Material::Gallery, Material::Board, Material::Flat];

pub struct Renderer {
    /// The share of a target's width and height that is drawn: of views, at its top left, and of
    /// tiles, stretched back to their area.
    pub resolution: f32,
    /// What the lenses hide, for a renderer that is `masked`: x and y are tangents, and z is the view.
    pub hidden: Option<Arc<Mesh>>,
    options: Options,
    is_prepared: bool,
    submitted: Instant,
    frames: Vec<Frame>,
    pipelines: Pipelines,
    /// Where the scene's own will not do.
    sight_pipelines: Option<Pipelines>,
    tile_pipelines: [Option<Pipelines>; 2],
    /// Multisampled colour, if any, and depth.
    attachments: Pool<Shape, (Option<Image>, Image)>,
    /// By their target's and their tile's place, and their size.
    pictures: Pool<(usize, usize, UVec2), Sampled>,
    /// Each eye's view is drawn here and then copied to its layer, because Mesa 22's multiview drops
    /// triangles at the edge of the second view.
    sight_target: Image,
    /// The room and the object.
    sight_layers: Vec<Sampled>,
    meshes: Copies<Mesh, MeshBuffer>,
    textures: Copies<Texture, Sampled>,
    white: Arc<Texture>,
    bindings: Bindings,
    gpu: Rc<Gpu>,
}

impl Renderer {
    /// Compiles every pipeline that it will need.
    pub fn new(gpu: &Rc<Gpu>, options: Options) -> Result<Renderer> {
        let bindings = Bindings::new(gpu)?;
        let Options { format, multisampled, flat, masked, .. } = options;
        let surface = Surface {
            format,
            depth_format: Some(options.depth_format),
            layers: options.views,
            multisampled,
            flat,
            masked,
        };
        let compile = |surface, materials: &[Material]| Pipelines::new(gpu, bindings.layout.raw, surface, materials);
        let for_tiles = |layers: u32| {
            let surface = Surface { format, layers, ..Surface::default() };
            options.tiled_layers[layers as usize - 1].then(|| compile(surface, &Material::ON_TILES)).transpose()
        };
        let in_scenes = Vec::from_iter(Material::IN_SCENES.into_iter().chain(masked.then_some(Material::Hidden)));
        let sight_shape = Shape::flat(options.sight_size.0, options.sight_size.1, 2, format);
        let copied_from = vk::ImageUsageFlags::COLOR_ATTACHMENT | vk::ImageUsageFlags::TRANSFER_SRC;
        Ok(Renderer {
            resolution: 1.0,
            hidden: None,
            options,
            is_prepared: false,
            submitted: Instant::now(),
            frames: (0..FRAMES_IN_FLIGHT).map(|_| Frame::new(gpu, &bindings)).collect::<Result<_>>()?,
            pipelines: compile(surface, &in_scenes)?,
            sight_pipelines: (options.views > 1 || masked)
                .then(|| compile(Surface { layers: 1, masked: false, ..surface }, &IN_SIGHT))
                .transpose()?,
            tile_pipelines: [for_tiles(1)?, for_tiles(2)?],
            attachments: Pool::default(),
            pictures: Pool::default(),
            sight_target: Image::new(
                gpu,
                Shape { layers: 1, ..sight_shape },
                vk::SampleCountFlags::TYPE_1,
                copied_from,
            )?,
            sight_layers: (0..2)
                .map(|_| Sampled::new(gpu, &bindings, sight_shape.with_mipmaps()))
                .collect::<Result<_>>()?,
            meshes: Copies::new(),
            textures: Copies::new(),
            white: Arc::new(Texture::bake(1, 1, false, |_| glam::Vec4::ONE)),
            bindings,
            gpu: gpu.clone(),
        })
    }

    /// Waits until the next frame's buffers, and any semaphore used with them, are free, and clears up
    /// after older frames. A display does this before it reads input, so that the input stays fresh.
    pub fn prepare(&mut self) -> Result<()> {
        if !self.is_prepared {
            self.frames[0].begin()?;
            self.meshes.sweep();
            self.textures.sweep();
            self.attachments.sweep();
            self.pictures.sweep();
            self.is_prepared = true;
        }
        Ok(())
    }

    /// Waits until the last frame has been drawn.
    pub fn finish(&self) -> Result<()> {
        self.frames[FRAMES_IN_FLIGHT - 1].commands.wait()
    }

    /// Of the latest frame that has been drawn, on a device that keeps time.
    pub fn timings(&self) -> Option<Timings> {
        let [upload_ms, sight_ms, scene_ms] =
            self.frames.iter().rev().find_map(|frame| frame.commands.lap_times_ms())?;
        Some(Timings { upload_ms, sight_ms, scene_ms })
    }

    /// When the last frame was handed to the driver.
    pub fn submitted(&self) -> Instant {
        self.submitted
    }

    /// The part of a target that its views are drawn in.
    pub fn extent(&self, shape: Shape) -> UVec2 {
        (uvec2(shape.width, shape.height).as_vec2() * self.resolution).round().as_uvec2().max(UVec2::ONE)
    }

    pub fn draw(&mut self, scene: &Scene, targets: &[Target], then: Then) -> Result<()> {
        self.prepare()?;
        self.is_prepared = false;
        self.upload(scene)?;
        self.frames[0].commands.lap(1);
        // Kept at every station, so that coming to one allocates nothing.
        self.attach(self.sight_target.shape)?;
        if let Some(sight) = &scene.sight {
            self.draw_sight(sight, &scene.lighting)?;
        }
        self.frames[0].commands.lap(2);
        let first_draw = self.frames[0].write_draws(&scene.draws)?;
        for (index, target) in targets.iter().enumerate() {
            match target.content {
                Content::Views(views) => self.draw_views(scene, first_draw, views, target)?,
                Content::Tiles(tiles) => self.draw_tiles(scene, first_draw, tiles, index, target.colour)?,
            }
        }

        let commands = &self.frames[0].commands;
        commands.lap(3);
        self.submitted = Instant::now();
        match then {
            Then::Leave => commands.submit(&[], &[])?,
            Then::Present { acquired, drawn } => {
                for target in targets {
                    commands.transition(target.colour, Layout::COLOR_ATTACHMENT_OPTIMAL, Layout::PRESENT_SRC_KHR);
                }
                commands.submit(acquired, drawn)?;
            }
            Then::Read(buffer) => {
                commands.download(targets[0].colour, buffer);
                commands.submit(&[], &[])?;
                commands.wait()?;
            }
        }
        self.frames.rotate_left(1);
        Ok(())
    }

    fn upload(&mut self, scene: &Scene) -> Result<()> {
        self.frames[0].fill(&self.gpu, scene)?;
        let in_sight = scene.sight.iter().flat_map(|sight| sight.room.iter().chain(&sight.object));
        scene.draws.iter().chain(in_sight).chain(&scene.coming).try_for_each(|draw| self.make_resident(draw))
    }

    fn make_resident(&mut self, draw: &Draw) -> Result<()> {
        let (gpu, frame) = (&self.gpu, &mut self.frames[0]);
        if let Geometry::Kept(mesh) = &draw.geometry {
            self.meshes.ensure(mesh, || MeshBuffer::new(gpu, mesh, 0))?;
        }
        for texture in draw.textures.iter().map(|texture| texture.as_ref().unwrap_or(&self.white)) {
            self.textures.ensure(texture, || {
                let (sampled, staging) = Sampled::upload(gpu, &self.bindings, &frame.commands, texture)?;
                frame.staging.push(staging);
                Ok(sampled)
            })?;
        }
        Ok(())
    }
}

impl Drop for Renderer {
    fn drop(&mut self) {
        self.gpu.finish();
    }
}
