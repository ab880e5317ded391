//! Draws a [`Scene`] from a list of views: forward shading, 4x MSAA, multiview, linear light into sRGB.

mod bindings;
mod commands;
mod gpu;
mod owned;
mod pipelines;
mod resident;
mod scene;

pub use gpu::{DRIVER_ADVICE, Gpu, Host, Instance, Loader};
pub use owned::{Buffer, Image, Owned, Shape};
pub use scene::{Draw, FAR_M, Geometry, Lighting, Material, NEAR_M, Scene, Sight, View};

use std::rc::Rc;
use std::sync::Arc;

use anyhow::{Result, ensure};
use ash::vk;

use crate::mesh::{Mesh, Texture};
use bindings::{BLOCK_BYTES, Bindings, DrawBlock, PassBlock, Set};
use commands::{Attachment, Call, Commands};
use pipelines::Canvas;
use resident::{Copies, MeshBuffer, Sampled};

pub const FRAMES_IN_FLIGHT: usize = 2;
const MOST_BLOCKS: usize = 2048;
const SIGHT_FORMAT: vk::Format = vk::Format::R8G8B8A8_SRGB;

/// Where a frame goes. The colour image has a layer for each view.
pub struct Target<'a> {
    pub colour: &'a Image,
    pub depth: Option<&'a Image>,
    pub then: Then<'a>,
}

pub enum Then<'a> {
    /// Leaves the images as attachments, as OpenXR wants them.
    Leave,
    Present {
        acquired: vk::Semaphore,
        drawn: vk::Semaphore,
    },
    /// Copies the layers out, and waits for them.
    Read(&'a Buffer),
}

/// What one frame in flight writes to.
struct Frame {
    commands: Commands,
    uniform_set: Set,
    uniforms: Buffer,
    blocks_used: usize,
    passing: MeshBuffer,
    staging: Vec<Buffer>,
}

pub struct Renderer {
    frames: Vec<Frame>,
    canvas: Canvas,
    sight_canvas: Canvas,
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
    /// Compiles every pipeline for targets like `shape`. `sight_size` is that of the subject's own view.
    pub fn new(gpu: &Rc<Gpu>, shape: Shape, depth_format: vk::Format, sight_size: (u32, u32)) -> Result<Renderer> {
        let bindings = Bindings::new(gpu)?;
        let frame = |_| {
            let uniforms = Buffer::new(gpu, MOST_BLOCKS * BLOCK_BYTES, vk::BufferUsageFlags::UNIFORM_BUFFER)?;
            let passing = MeshBuffer::new(gpu, &Mesh::default(), 4 << 20)?;
            Ok(Frame {
                commands: Commands::new(gpu)?,
                uniform_set: bindings.uniform_set(&uniforms)?,
                uniforms,
                blocks_used: 0,
                passing,
                staging: Vec::new(),
            })
        };
        let sight_shape = Shape::flat(sight_size.0, sight_size.1, 2, SIGHT_FORMAT);
        let one_eye = Shape { layers: 1, ..sight_shape };
        let copied_from = vk::ImageUsageFlags::COLOR_ATTACHMENT | vk::ImageUsageFlags::TRANSFER_SRC;
        let in_sight = [Material::Solid, Material::Gallery, Material::Board, Material::Flat];
        Ok(Renderer {
            frames: (0..FRAMES_IN_FLIGHT).map(frame).collect::<Result<_>>()?,
            canvas: Canvas::new(gpu, bindings.layout.raw, shape, depth_format, &Material::ALL)?,
            sight_canvas: Canvas::new(gpu, bindings.layout.raw, one_eye, depth_format, &in_sight)?,
            sight_target: Image::new(gpu, one_eye, vk::SampleCountFlags::TYPE_1, copied_from)?,
            sight_layers: (0..2).map(|_| Sampled::new(gpu, &bindings, sight_shape)).collect::<Result<_>>()?,
            meshes: Copies::new(),
            textures: Copies::new(),
            white: Arc::new(Texture::bake(1, 1, false, |_| glam::Vec4::ONE)),
            bindings,
            gpu: gpu.clone(),
        })
    }

    /// The size of the subject's own view that suits a live display on this device.
    pub fn live_sight_size(gpu: &Gpu) -> (u32, u32) {
        if gpu.is_software() { (384, 192) } else { (1024, 512) }
    }

    /// Waits until the next frame's buffers, and any semaphore used with them, are free.
    pub fn wait(&self) -> Result<()> {
        self.frames[0].commands.wait()
    }

    pub fn draw(&mut self, scene: &Scene, views: &[View], target: Target) -> Result<()> {
        if target.colour.shape != self.canvas.colour.shape {
            self.gpu.finish();
            self.canvas.resize(&self.gpu, target.colour.shape)?;
        }
        self.frames[0].commands.begin()?;
        self.upload(scene)?;
        if let Some(sight) = &scene.sight {
            for (layer, draws, life_scale) in [(0, &sight.room, sight.scale), (1, &sight.object, 0.0)] {
                // An eye adapts, so its view does not follow the light dial.
                let lighting = Lighting { brightness: 1.6, ..scene.lighting };
                let image = &self.sight_layers[layer].image;
                for (eye, view) in (0..).zip(sight.views) {
                    let pass = PassBlock::new(&[view], image.shape.height, &lighting, life_scale);
                    let first_block = self.frames[0].write_blocks(pass, draws)?;
                    self.pass(&self.sight_canvas, &self.sight_target, None, draws, first_block);
                    self.frames[0].commands.copy_to_layer(&self.sight_target, image, eye);
                }
                self.frames[0].commands.make_mipmaps(image);
            }
        }
        let pass = PassBlock::new(views, target.colour.shape.height, &scene.lighting, 0.0);
        let first_block = self.frames[0].write_blocks(pass, &scene.draws)?;
        self.pass(&self.canvas, target.colour, target.depth, &scene.draws, first_block);

        let commands = &self.frames[0].commands;
        match target.then {
            Then::Leave => commands.submit(&[], &[])?,
            Then::Present { acquired, drawn } => {
                commands.transition(
                    target.colour,
                    vk::ImageLayout::COLOR_ATTACHMENT_OPTIMAL,
                    vk::ImageLayout::PRESENT_SRC_KHR,
                );
                commands.submit(&[acquired], &[drawn])?;
            }
            Then::Read(buffer) => {
                commands.download(target.colour, buffer);
                commands.submit(&[], &[])?;
                commands.wait()?;
            }
        }
        self.frames.rotate_left(1);
        Ok(())
    }

    fn upload(&mut self, scene: &Scene) -> Result<()> {
        let (gpu, frame) = (&self.gpu, &mut self.frames[0]);
        frame.blocks_used = 0;
        frame.staging.clear();
        self.meshes.sweep();
        self.textures.sweep();
        match MeshBuffer::bytes_for(&scene.passing) {
            bytes if bytes > frame.passing.buffer.size => {
                frame.passing = MeshBuffer::new(gpu, &scene.passing, bytes / 2)?
            }
            _ => frame.passing.write(&scene.passing),
        }
        let in_sight = scene.sight.iter().flat_map(|sight| sight.room.iter().chain(&sight.object));
        for draw in scene.draws.iter().chain(in_sight) {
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
        }
        Ok(())
    }

    fn pass(&self, canvas: &Canvas, colour: &Image, depth: Option<&Image>, draws: &[Draw], first_block: usize) {
        let frame = &self.frames[0];
        // The gallery is behind all else, so it goes last of the opaque things and little of it is shaded.
        let stage =
            |draw: &Draw| if draw.material.is_opaque() { usize::from(draw.material == Material::Gallery) } else { 2 };
        let in_order = (0..3).flat_map(|now| draws.iter().enumerate().filter(move |(_, draw)| stage(draw) == now));
        frame.commands.pass(
            Attachment { samples: &canvas.colour, resolved: Some(colour) },
            Attachment { samples: &canvas.depth, resolved: depth },
            || {
                for (index, draw) in in_order {
                    let (mesh, triangles) = match &draw.geometry {
                        Geometry::Kept(mesh) => (self.meshes.get(mesh), 0..mesh.triangles.len() as u32),
                        Geometry::Passing(triangles) => (&frame.passing, triangles.clone()),
                    };
                    let texture = |slot: usize| match draw.material {
                        Material::Vision => self.sight_layers[slot].set.raw,
                        _ => self.textures.get(draw.textures[slot].as_ref().unwrap_or(&self.white)).set.raw,
                    };
                    if !triangles.is_empty() {
                        frame.commands.draw(&Call {
                            pipeline: canvas.pipeline(draw.material),
                            layout: self.bindings.layout.raw,
                            one_sided: draw.one_sided,
                            sets: [frame.uniform_set.raw, texture(0), texture(1)],
                            uniform_offsets: [first_block, first_block + 1 + index]
                                .map(|block| (block * BLOCK_BYTES) as u32),
                            buffer: mesh.buffer.handle.raw,
                            index_offset: mesh.index_offset as u64,
                            triangles,
                        });
                    }
                }
            },
        );
    }
}

impl Frame {
    /// Writes a pass's block and then its draws', and returns the place of the first.
    fn write_blocks(&mut self, pass: PassBlock, draws: &[Draw]) -> Result<usize> {
        let first = self.blocks_used;
        self.blocks_used += 1 + draws.len();
        ensure!(self.blocks_used <= MOST_BLOCKS, "the scene has more than {MOST_BLOCKS} parts");
        self.uniforms.write(first * BLOCK_BYTES, bytemuck::bytes_of(&pass));
        for (index, draw) in draws.iter().enumerate() {
            self.uniforms.write((first + 1 + index) * BLOCK_BYTES, bytemuck::bytes_of(&DrawBlock::from(draw)));
        }
        Ok(first)
    }
}

impl Drop for Renderer {
    fn drop(&mut self) {
        self.gpu.finish();
    }
}
