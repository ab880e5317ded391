//! What one frame in flight writes to.

use std::ops::Range;
use std::rc::Rc;

use anyhow::{Result, ensure};
use ash::vk::BufferUsageFlags as Usage;

use super::chunks::CopiedChunks;
use crate::scene::pipeline::Phase;
use crate::scene::posed::CopiedRuns;
use crate::scene::uniforms::{BLOCK_BYTES, DrawUniforms, LARGEST_BLOCK_BYTES, PassUniforms, padded_bytes};
use crate::scene::{Draw, Instance, Scene};
use crate::vulkan::bindings::{Bindings, Set};
use crate::vulkan::commands::Commands;
use crate::vulkan::geometry::{GeometryPool, Span};
use crate::vulkan::{Buffer, Gpu, Timings};

const MOST_BLOCKS: usize = 8192;
const MOST_INSTANCES: usize = 16384;
/// The first size of each [`Stream`].
const VERTEX_BYTES: usize = 3 << 20;
const TRIANGLE_BYTES: usize = 1 << 20;

/// A uniform block's offset in the frame's buffer.
pub type Block = u32;

#[derive(Clone, Copy)]
pub struct DrawBlocks {
    pub draw: Block,
    pub material: Block,
}

/// Some draws whose uniforms have been written.
#[derive(Clone)]
pub struct DrawList<'a> {
    draws: &'a [Draw],
    /// Of [`Frame::written`].
    written: Range<usize>,
}

struct WrittenDraw {
    phase: Phase,
    /// In its list.
    index: usize,
    blocks: DrawBlocks,
}

/// A span that grows when a frame needs more, and a record of what it holds.
pub struct Stream<Copied> {
    pub span: Span,
    copied: Copied,
}

impl<Copied: Default> Stream<Copied> {
    fn new(geometry: &mut GeometryPool, bytes: usize) -> Result<Self> {
        let mut span = geometry.span(bytes)?;
        // Memory may be mapped page by page as it is first written, which would slow a later frame.
        span.write(0, &vec![0; bytes]);
        Ok(Stream { span, copied: Copied::default() })
    }

    /// This is within a frame, so the new span is not written ahead.
    fn reserve(&mut self, geometry: &mut GeometryPool, bytes: usize) -> Result<()> {
        if bytes > self.span.bytes() {
            *self = Stream { span: geometry.span(2 * bytes)?, copied: Copied::default() };
        }
        Ok(())
    }
}

pub struct Frame {
    pub commands: Commands,
    pub uniform_set: Set,
    uniforms: Buffer,
    blocks_used: usize,
    written: Vec<WrittenDraw>,
    pub dynamic_vertices: Stream<CopiedChunks>,
    pub dynamic_triangles: Stream<CopiedChunks>,
    pub posed: Stream<CopiedRuns>,
    pub instances: Buffer,
    copied_instances: CopiedChunks,
    /// How much [`Frame::fill`] last copied.
    pub filled_bytes: usize,
    pub staging: Vec<Buffer>,
}

impl Frame {
    pub fn new(gpu: &Rc<Gpu>, bindings: &Bindings, geometry: &mut GeometryPool) -> Result<Frame> {
        let uniforms = Buffer::new(gpu, MOST_BLOCKS * BLOCK_BYTES + LARGEST_BLOCK_BYTES, Usage::UNIFORM_BUFFER)?;
        Ok(Frame {
            commands: Commands::new(gpu)?,
            uniform_set: bindings.uniform_set(&uniforms)?,
            uniforms,
            blocks_used: 0,
            written: Vec::new(),
            dynamic_vertices: Stream::new(geometry, VERTEX_BYTES)?,
            dynamic_triangles: Stream::new(geometry, TRIANGLE_BYTES)?,
            posed: Stream::new(geometry, VERTEX_BYTES)?,
            instances: Buffer::new(gpu, MOST_INSTANCES * size_of::<Instance>(), Usage::VERTEX_BUFFER)?,
            copied_instances: CopiedChunks::default(),
            filled_bytes: 0,
            staging: Vec::new(),
        })
    }

    /// Waits until the GPU has finished with it.
    pub fn begin(&mut self) -> Result<()> {
        self.commands.begin()?;
        self.blocks_used = 0;
        self.written.clear();
        self.staging.clear();
        Ok(())
    }

    /// Nothing until the GPU has finished with it.
    pub fn timings(&self) -> Option<Timings> {
        let [upload_ms, sight_ms, scene_ms] = self.commands.timestamp_intervals_ms()?;
        Some(Timings { upload_ms, sight_ms, scene_ms })
    }

    /// Copies whatever has changed since this frame was last drawn, of the geometry that is not static.
    pub fn fill(&mut self, geometry: &mut GeometryPool, scene: &Scene) -> Result<()> {
        self.filled_bytes = 0;
        for (stream, bytes) in [
            (&mut self.dynamic_vertices, bytemuck::cast_slice(&scene.dynamic_mesh.vertices)),
            (&mut self.dynamic_triangles, bytemuck::cast_slice(&scene.dynamic_mesh.triangles)),
        ] {
            stream.reserve(geometry, bytes.len())?;
            self.filled_bytes += stream.copied.update(bytes, |offset, bytes| stream.span.write(offset, bytes));
        }
        self.posed.reserve(geometry, scene.posed.bytes())?;
        self.filled_bytes +=
            self.posed.copied.update(&scene.posed, |offset, bytes| self.posed.span.write(offset, bytes));
        ensure!(scene.instances.len() <= MOST_INSTANCES, "the scene has more than {MOST_INSTANCES} instances");
        let instances = bytemuck::cast_slice(&scene.instances);
        self.filled_bytes +=
            self.copied_instances.update(instances, |offset, bytes| self.instances.write(offset, bytes));
        Ok(())
    }

    pub fn write_pass(&mut self, uniforms: &PassUniforms) -> Result<Block> {
        self.write(bytemuck::bytes_of(uniforms))
    }

    pub fn write_draw(&mut self, draw: &Draw) -> Result<DrawBlocks> {
        Ok(DrawBlocks { draw: self.write_placement(draw)?, material: self.write(draw.material.values())? })
    }

    pub fn write_draws<'a>(&mut self, draws: &'a [Draw]) -> Result<DrawList<'a>> {
        let first = self.written.len();
        for (index, draw) in draws.iter().enumerate() {
            // A person's body, head and hair share one large block.
            let shares_values = index > 0 && std::ptr::eq(draw.material.values(), draws[index - 1].material.values());
            let blocks = match self.written.last().filter(|_| shares_values) {
                Some(&WrittenDraw { blocks, .. }) => DrawBlocks { draw: self.write_placement(draw)?, ..blocks },
                None => self.write_draw(draw)?,
            };
            self.written.push(WrittenDraw { phase: draw.material.kind().pipeline().phase, index, blocks });
        }
        self.written[first..].sort_unstable_by_key(|written| (written.phase, written.index));
        Ok(DrawList { draws, written: first..self.written.len() })
    }

    /// By their phases, and within each in the scene's order.
    pub fn in_order<'a>(&self, list: &DrawList<'a>) -> impl Iterator<Item = (&'a Draw, DrawBlocks)> {
        self.written[list.written.clone()].iter().map(|written| (&list.draws[written.index], written.blocks))
    }

    fn write_placement(&mut self, draw: &Draw) -> Result<Block> {
        self.write(bytemuck::bytes_of(&DrawUniforms::from(draw)))
    }

    fn write(&mut self, bytes: &[u8]) -> Result<Block> {
        ensure!(self.blocks_used < MOST_BLOCKS, "the scene has more than {} parts", MOST_BLOCKS / 2);
        let offset = self.blocks_used * BLOCK_BYTES;
        self.uniforms.write(offset, bytes);
        self.blocks_used += padded_bytes(bytes) / BLOCK_BYTES;
        Ok(offset as Block)
    }
}
