//! One frame's passes: the subject's own view, the scene from each view, and any tiles.

use std::rc::Rc;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Result, ensure};
use ash::vk::{self, ImageLayout as Layout};
use glam::{UVec2, uvec2};

use super::bindings::{BLOCK_BYTES, Bindings, DrawBlock, PassBlock, Set};
use super::commands::{Attachment, Call, Commands};
use super::pipelines::{Pipelines, Surface};
use super::resident::{Copies, MeshBuffer, Pool, Sampled};
use super::{Buffer, Draw, Geometry, Gpu, Image, Lighting, Material, Scene, Shape, Sight, Tile, View};
use crate::mesh::{Mesh, Texture};
use crate::rig::Side;

pub const FRAMES_IN_FLIGHT: usize = 2;
const MOST_BLOCKS: usize = 4096;
const MOST_INSTANCES: usize = 8192;
const IN_SIGHT: [Material; 4] = [Material::Solid, Material::Gallery, Material::Board, Material::Flat];

/// What a renderer is made for.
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
}

pub struct Target<'a> {
    pub colour: &'a Image,
    pub depth: Option<&'a Image>,
    pub content: Content<'a>,
}

#[derive(Clone, Copy)]
pub enum Content<'a> {
    /// One for each layer.
    Views(&'a [View]),
    Tiles(&'a [Tile]),
}

pub enum Then<'a> {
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

/// What one frame in flight writes to.
struct Frame {
    commands: Commands,
    uniform_set: Set,
    uniforms: Buffer,
    blocks_used: usize,
    passing: MeshBuffer,
    instances: Buffer,
    staging: Vec<Buffer>,
}

pub struct Renderer {
    /// The share of a target's width and height that is drawn: of views, at its top left, and of
    /// tiles, stretched back to their area.
    pub resolution: f32,
    options: Options,
    submitted: Instant,
    frames: Vec<Frame>,
    pipelines: Pipelines,
    sight_pipelines: Pipelines,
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

/// Which of the renderer's pipelines a pass draws with, and so what it draws to.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Scene,
    /// A scene whose text and overlays come later.
    Unlettered,
    Sight,
}

struct Pass<'a> {
    kind: Kind,
    colour: &'a Image,
    depth: Option<&'a Image>,
    extent: UVec2,
    eye: Option<Side>,
    draws: &'a [Draw],
    /// Of the pass itself, and of its first draw.
    blocks: [usize; 2],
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
        }
    }
}

impl Timings {
    pub fn total_ms(&self) -> f32 {
        self.upload_ms + self.sight_ms + self.scene_ms
    }
}

impl Renderer {
    /// Compiles every pipeline that it will need.
    pub fn new(gpu: &Rc<Gpu>, options: Options) -> Result<Renderer> {
        let bindings = Bindings::new(gpu)?;
        let frame = |_| {
            let uniforms = Buffer::new(gpu, MOST_BLOCKS * BLOCK_BYTES, vk::BufferUsageFlags::UNIFORM_BUFFER)?;
            Ok(Frame {
                commands: Commands::new(gpu)?,
                uniform_set: bindings.uniform_set(&uniforms)?,
                uniforms,
                blocks_used: 0,
                passing: MeshBuffer::new(gpu, &Mesh::default(), 6 << 20)?,
                instances: Buffer::new(
                    gpu,
                    MOST_INSTANCES * size_of::<super::Placed>(),
                    vk::BufferUsageFlags::VERTEX_BUFFER,
                )?,
                staging: Vec::new(),
            })
        };
        let Options { format, multisampled, flat, .. } = options;
        let surface =
            Surface { format, depth_format: Some(options.depth_format), layers: options.views, multisampled, flat };
        let compile = |surface, materials: &[Material]| Pipelines::new(gpu, bindings.layout.raw, surface, materials);
        let for_tiles = |layers: u32| {
            let surface = Surface { format, depth_format: None, layers, multisampled: false, flat: false };
            options.tiled_layers[layers as usize - 1].then(|| compile(surface, &Material::ON_TILES)).transpose()
        };
        let sight_shape = Shape::flat(options.sight_size.0, options.sight_size.1, 2, format);
        let copied_from = vk::ImageUsageFlags::COLOR_ATTACHMENT | vk::ImageUsageFlags::TRANSFER_SRC;
        Ok(Renderer {
            resolution: 1.0,
            options,
            submitted: Instant::now(),
            frames: (0..FRAMES_IN_FLIGHT).map(frame).collect::<Result<_>>()?,
            pipelines: compile(surface, &Material::IN_SCENES)?,
            sight_pipelines: compile(Surface { layers: 1, ..surface }, &IN_SIGHT)?,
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

    /// Waits until the next frame's buffers, and any semaphore used with them, are free.
    pub fn wait(&self) -> Result<()> {
        self.frames[0].commands.wait()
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
        self.frames[0].commands.begin()?;
        self.upload(scene)?;
        self.frames[0].commands.lap(1);
        if let Some(sight) = &scene.sight {
            self.draw_sight(sight, &scene.lighting)?;
        }
        self.frames[0].commands.lap(2);
        let first_draw = self.frames[0].write_draws(&scene.draws)?;
        for (index, target) in targets.iter().enumerate() {
            match target.content {
                Content::Views(views) => {
                    let extent = self.extent(target.colour.shape);
                    let block = self.frames[0].write(&PassBlock::new(views, extent.y, &scene.lighting, 0.0))?;
                    self.attach(target.colour.shape)?;
                    let (colour, depth, blocks) = (target.colour, target.depth, [block, first_draw]);
                    self.pass(Pass {
                        kind: Kind::Scene,
                        colour,
                        depth,
                        extent,
                        eye: None,
                        draws: &scene.draws,
                        blocks,
                    });
                }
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
        let frame = &mut self.frames[0];
        frame.blocks_used = 0;
        frame.staging.clear();
        self.meshes.sweep();
        self.textures.sweep();
        self.attachments.sweep();
        self.pictures.sweep();
        match MeshBuffer::bytes_for(&scene.passing) {
            bytes if bytes > frame.passing.buffer.size => {
                frame.passing = MeshBuffer::new(&self.gpu, &scene.passing, bytes / 2)?
            }
            _ => frame.passing.write(&scene.passing),
        }
        ensure!(scene.instances.len() <= MOST_INSTANCES, "the scene has more than {MOST_INSTANCES} instances");
        frame.instances.write(0, bytemuck::cast_slice(&scene.instances));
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

    fn draw_sight(&mut self, sight: &Sight, lighting: &Lighting) -> Result<()> {
        // An eye adapts, so its view does not follow the light dial.
        let lighting = Lighting { brightness: 1.6, ..*lighting };
        self.attach(self.sight_target.shape)?;
        for (layer, draws, life_scale) in [(0, &sight.room, sight.scale), (1, &sight.object, 0.0)] {
            let (first_draw, extent) = (self.frames[0].write_draws(draws)?, self.options.sight_size.into());
            for (eye, view) in (0..).zip(sight.views) {
                let blocks = [
                    self.frames[0].write(&PassBlock::new(&[view], self.options.sight_size.1, &lighting, life_scale))?,
                    first_draw,
                ];
                self.pass(Pass {
                    kind: Kind::Sight,
                    colour: &self.sight_target,
                    depth: None,
                    extent,
                    eye: None,
                    draws,
                    blocks,
                });
                self.frames[0].commands.copy_to_layer(&self.sight_target, &self.sight_layers[layer].image, eye);
            }
            self.frames[0].commands.make_mipmaps(&self.sight_layers[layer].image);
        }
        Ok(())
    }

    fn draw_tiles(
        &mut self,
        scene: &Scene,
        first_draw: usize,
        tiles: &[Tile],
        index: usize,
        colour: &Image,
    ) -> Result<()> {
        let (mut laid, mut lettered) = (Vec::new(), None);
        for (place, tile) in tiles.iter().enumerate() {
            let (draw, extent) = (tile.draw(), tile.pixels(self.extent(colour.shape).as_vec2()));
            self.make_resident(&draw)?;
            let mut picture = None;
            if let Some(view) = tile.view {
                let (key, shape) = ((index, place, extent), Shape::flat(extent.x, extent.y, 1, self.options.format));
                self.pictures.ensure(key, || Sampled::new(&self.gpu, &self.bindings, shape))?;
                self.attach(shape)?;
                let mut block = PassBlock::new(&[view], extent.y, &scene.lighting, 0.0);
                if tile.is_plain {
                    lettered = Some(self.frames[0].write(&block)?);
                    block.leave_out_letters();
                }
                let blocks = [self.frames[0].write(&block)?, first_draw];
                let Sampled { image, set } = self.pictures.get(key);
                self.pass(Pass {
                    kind: if tile.is_plain { Kind::Unlettered } else { Kind::Scene },
                    colour: image,
                    depth: None,
                    extent,
                    eye: tile.eye,
                    draws: &scene.draws,
                    blocks,
                });
                self.frames[0].commands.transition(
                    image,
                    Layout::COLOR_ATTACHMENT_OPTIMAL,
                    Layout::SHADER_READ_ONLY_OPTIMAL,
                );
                picture = Some(set.raw);
            }
            laid.push((self.frames[0].write(&DrawBlock::from(&draw))?, draw, picture));
        }
        let pipelines = self.tile_pipelines[colour.shape.layers as usize - 1].as_ref().expect("it was made for tiles");
        let (commands, extent) = (&self.frames[0].commands, uvec2(colour.shape.width, colour.shape.height));
        commands.pass(Attachment { drawn: colour, resolved: None, kept: true }, None, extent, || {
            for (block, draw, picture) in laid {
                let mut call = self.call(pipelines, &draw, [block; 2]);
                call.sets[1] = picture.unwrap_or(call.sets[1]);
                commands.draw(&call);
            }
            let Some(block) = lettered else { return };
            for (index, draw) in scene.draws.iter().enumerate() {
                let material = match draw.material {
                    Material::Flat => Material::Letters,
                    Material::Overlay => Material::Overlay,
                    _ => continue,
                };
                commands.draw(&self.call(pipelines, &Draw { material, ..draw.clone() }, [block, first_draw + index]));
            }
        });
        Ok(())
    }

    fn attach(&mut self, shape: Shape) -> Result<()> {
        use vk::{ImageUsageFlags as Usage, SampleCountFlags as Samples};
        let (gpu, options) = (&self.gpu, &self.options);
        let samples = if options.multisampled { Samples::TYPE_4 } else { Samples::TYPE_1 };
        let image = |shape, usage| Image::new(gpu, shape, samples, Usage::TRANSIENT_ATTACHMENT | usage);
        self.attachments.ensure(shape, || {
            let colour = options.multisampled.then(|| image(shape, Usage::COLOR_ATTACHMENT)).transpose()?;
            Ok((colour, image(Shape { format: options.depth_format, ..shape }, Usage::DEPTH_STENCIL_ATTACHMENT)?))
        })
    }

    fn pass(&self, pass: Pass) {
        let pipelines = if pass.kind == Kind::Sight { &self.sight_pipelines } else { &self.pipelines };
        let (colour, depth) = match self.attachments.get(pass.colour.shape) {
            (Some(colour), depth) => (
                Attachment { drawn: colour, resolved: Some(pass.colour), kept: false },
                Attachment { drawn: depth, resolved: pass.depth, kept: false },
            ),
            (None, depth) => (
                Attachment { drawn: pass.colour, resolved: None, kept: true },
                Attachment { drawn: pass.depth.unwrap_or(depth), resolved: None, kept: pass.depth.is_some() },
            ),
        };
        // The room is behind all else, so it goes last of the opaque things and little of it is shaded.
        let stage = |draw: &Draw| if draw.material.is_opaque() { usize::from(draw.material.is_backdrop()) } else { 2 };
        let seen = pass.draws.iter().enumerate().filter(|(_, draw)| draw.eye.is_none_or(|eye| pass.eye == Some(eye)));
        let seen = seen.filter(|(_, draw)| pass.kind != Kind::Unlettered || draw.material != Material::Overlay);
        let commands = &self.frames[0].commands;
        commands.pass(colour, Some(depth), pass.extent, || {
            for (index, draw) in (0..3).flat_map(|now| seen.clone().filter(move |(_, draw)| stage(draw) == now)) {
                commands.draw(&self.call(pipelines, draw, [pass.blocks[0], pass.blocks[1] + index]));
            }
        });
    }

    fn call(&self, pipelines: &Pipelines, draw: &Draw, blocks: [usize; 2]) -> Call {
        let frame = &self.frames[0];
        let (mesh, triangles) = match &draw.geometry {
            Geometry::Kept(mesh) => (self.meshes.get(mesh), 0..mesh.triangles.len() as u32),
            Geometry::Passing(triangles) => (&frame.passing, triangles.clone()),
        };
        let texture = |slot: usize| match draw.material {
            Material::Vision => self.sight_layers[slot].set.raw,
            _ => self.textures.get(draw.textures[slot].as_ref().unwrap_or(&self.white)).set.raw,
        };
        Call {
            pipeline: pipelines.of(draw.material),
            layout: self.bindings.layout.raw,
            one_sided: draw.one_sided,
            sets: [frame.uniform_set.raw, texture(0), texture(1)],
            uniform_offsets: blocks.map(|block| (block * BLOCK_BYTES) as u32),
            buffers: [mesh.buffer.handle.raw, frame.instances.handle.raw],
            index_offset: mesh.index_offset as u64,
            triangles,
            instances: draw.instances.clone(),
        }
    }
}

impl Frame {
    /// Returns its place.
    fn write(&mut self, block: &impl bytemuck::Pod) -> Result<usize> {
        ensure!(self.blocks_used < MOST_BLOCKS, "the scene has more than {MOST_BLOCKS} parts");
        self.uniforms.write(self.blocks_used * BLOCK_BYTES, bytemuck::bytes_of(block));
        self.blocks_used += 1;
        Ok(self.blocks_used - 1)
    }

    /// Returns the place of the first.
    fn write_draws(&mut self, draws: &[Draw]) -> Result<usize> {
        let first = self.blocks_used;
        draws.iter().try_for_each(|draw| self.write(&DrawBlock::from(draw)).map(drop))?;
        Ok(first)
    }
}

impl Drop for Renderer {
    fn drop(&mut self) {
        self.gpu.finish();
    }
}
