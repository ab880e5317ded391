//! What one frame in flight writes to.

use std::rc::Rc;

use anyhow::{Result, ensure};
use ash::vk::BufferUsageFlags as Usage;

use crate::mesh::Mesh;
use crate::render::bindings::{BLOCK_BYTES, Bindings, DrawBlock, Set};
use crate::render::commands::Commands;
use crate::render::resident::MeshBuffer;
use crate::render::{Buffer, Draw, Gpu, Placed, Scene};

const MOST_BLOCKS: usize = 4096;
const MOST_INSTANCES: usize = 16384;
/// The first size of the buffer, which grows when a frame needs more.
const PASSING_BYTES: usize = 4 << 20;

pub struct Frame {
    pub commands: Commands,
    pub uniform_set: Set,
    uniforms: Buffer,
    blocks_used: usize,
    pub passing: MeshBuffer,
    pub instances: Buffer,
    pub staging: Vec<Buffer>,
}

impl Frame {
    pub fn new(gpu: &Rc<Gpu>, bindings: &Bindings) -> Result<Frame> {
        let uniforms = Buffer::new(gpu, MOST_BLOCKS * BLOCK_BYTES, Usage::UNIFORM_BUFFER)?;
        Ok(Frame {
            commands: Commands::new(gpu)?,
            uniform_set: bindings.uniform_set(&uniforms)?,
            uniforms,
            blocks_used: 0,
            passing: MeshBuffer::new(gpu, &Mesh::default(), PASSING_BYTES)?,
            instances: Buffer::new(gpu, MOST_INSTANCES * size_of::<Placed>(), Usage::VERTEX_BUFFER)?,
            staging: Vec::new(),
        })
    }

    /// Waits until the GPU has finished with it.
    pub fn begin(&mut self) -> Result<()> {
        self.commands.begin()?;
        self.blocks_used = 0;
        self.staging.clear();
        Ok(())
    }

    /// Copies the geometry that lasts for one frame.
    pub fn fill(&mut self, gpu: &Rc<Gpu>, scene: &Scene) -> Result<()> {
        match MeshBuffer::bytes_for(&scene.passing) {
            bytes if bytes > self.passing.buffer.size => {
                self.passing = MeshBuffer::new(gpu, &scene.passing, bytes / 2)?
            }
            _ => self.passing.write(&scene.passing),
        }
        ensure!(scene.instances.len() <= MOST_INSTANCES, "the scene has more than {MOST_INSTANCES} instances");
        self.instances.write(0, bytemuck::cast_slice(&scene.instances));
        Ok(())
    }

    /// Returns its place.
    pub fn write(&mut self, block: &impl bytemuck::Pod) -> Result<usize> {
        ensure!(self.blocks_used < MOST_BLOCKS, "the scene has more than {MOST_BLOCKS} parts");
        self.uniforms.write(self.blocks_used * BLOCK_BYTES, bytemuck::bytes_of(block));
        self.blocks_used += 1;
        Ok(self.blocks_used - 1)
    }

    /// Returns the place of the first.
    pub fn write_draws(&mut self, draws: &[Draw]) -> Result<usize> {
        let first = self.blocks_used;
        draws.iter().try_for_each(|draw| self.write(&DrawBlock::from(draw)).map(drop))?;
        Ok(first)
    }
}
