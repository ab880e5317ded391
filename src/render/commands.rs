//! A command buffer with its fence.
//!
//! Every `unsafe` block here records into a buffer that is open between `begin` and `submit`, with
//! objects that the renderer keeps until that buffer's fence has been passed.

use std::cell::Cell;
use std::rc::Rc;

use anyhow::{Context, Result};
use ash::vk::{self, ImageLayout as Layout};

use super::Gpu;
use super::owned::{Buffer, Image, Owned};

/// Timestamps in a frame, the first at its start.
const LAPS: u32 = 4;
/// After a pass with two views, Mesa 25's software driver writes a time into the next query too.
const QUERIES_PER_LAP: u32 = 2;
const QUERIES: u32 = LAPS * QUERIES_PER_LAP;

pub struct Commands {
    raw: vk::CommandBuffer,
    fence: Owned<vk::Fence>,
    pool: Owned<vk::CommandPool>,
    /// None on a device that keeps no time.
    clock: Option<Owned<vk::QueryPool>>,
    has_run: Cell<bool>,
    /// In this pass.
    last_call: Cell<Option<Call>>,
    gpu: Rc<Gpu>,
}

/// An image that is drawn to, and any that it is resolved into.
pub struct Attachment<'a> {
    pub drawn: &'a Image,
    pub resolved: Option<&'a Image>,
    pub kept: bool,
}

impl Commands {
    pub fn new(gpu: &Rc<Gpu>) -> Result<Commands> {
        let pool = Owned::new(gpu, &vk::CommandPoolCreateInfo::default().queue_family_index(gpu.queue_family))?;
        let fence = Owned::new(gpu, &vk::FenceCreateInfo::default().flags(vk::FenceCreateFlags::SIGNALED))?;
        let info = vk::CommandBufferAllocateInfo::default().command_pool(pool.raw).command_buffer_count(1);
        // SAFETY: the pool is new, and frees the buffer with itself.
        let raw = unsafe { gpu.device.allocate_command_buffers(&info) }?[0];
        let queries = vk::QueryPoolCreateInfo::default().query_type(vk::QueryType::TIMESTAMP).query_count(QUERIES);
        let keeps_time = gpu.properties.limits.timestamp_compute_and_graphics == vk::TRUE;
        let clock = keeps_time.then(|| Owned::new(gpu, &queries)).transpose()?;
        Ok(Commands {
            raw,
            fence,
            pool,
            clock,
            has_run: Cell::new(false),
            last_call: Cell::new(None),
            gpu: gpu.clone(),
        })
    }

    /// Waits until the GPU has finished what was last submitted.
    pub fn wait(&self) -> Result<()> {
        // SAFETY: the fence is this device's.
        unsafe { self.gpu.device.wait_for_fences(&[self.fence.raw], true, u64::MAX) }
            .context("the GPU stopped answering")
    }

    pub fn begin(&self) -> Result<()> {
        self.wait()?;
        let once = vk::CommandBufferBeginInfo::default().flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
        // SAFETY: the fence shows that the buffer is no longer in use.
        unsafe {
            self.gpu.device.reset_command_pool(self.pool.raw, vk::CommandPoolResetFlags::empty())?;
            self.gpu.device.begin_command_buffer(self.raw, &once)?;
            self.clock.iter().for_each(|clock| self.gpu.device.cmd_reset_query_pool(self.raw, clock.raw, 0, QUERIES));
        }
        self.lap(0);
        Ok(())
    }

    /// Notes the time at which all earlier work ends.
    pub fn lap(&self, index: u32) {
        if let Some(clock) = &self.clock {
            // SAFETY: see the module; `begin` has reset the queries.
            unsafe {
                self.gpu.device.cmd_write_timestamp2(
                    self.raw,
                    vk::PipelineStageFlags2::ALL_COMMANDS,
                    clock.raw,
                    index * QUERIES_PER_LAP,
                )
            }
        }
    }

    /// From each lap to the next, once the GPU has finished.
    pub fn lap_times_ms(&self) -> Option<[f32; LAPS as usize - 1]> {
        let (clock, mut ticks) = (self.clock.as_ref().filter(|_| self.has_run.get())?, [0u64; LAPS as usize]);
        // SAFETY: the queries have been submitted, and the fence shows that they are written.
        unsafe {
            self.gpu.device.get_fence_status(self.fence.raw).ok()?.then_some(())?;
            for (lap, tick) in (0..).zip(ticks.chunks_mut(1)) {
                self.gpu
                    .device
                    .get_query_pool_results(clock.raw, lap * QUERIES_PER_LAP, tick, vk::QueryResultFlags::TYPE_64)
                    .ok()?;
            }
        }
        let tick_ms = self.gpu.properties.limits.timestamp_period / 1e6;
        Some(std::array::from_fn(|lap| ticks[lap + 1].saturating_sub(ticks[lap]) as f32 * tick_ms))
    }

    pub fn submit(&self, after: &[vk::Semaphore], then: &[vk::Semaphore]) -> Result<()> {
        self.has_run.set(true);
        let (buffers, stages) = ([self.raw], vec![vk::PipelineStageFlags::ALL_COMMANDS; after.len()]);
        let info = vk::SubmitInfo::default()
            .command_buffers(&buffers)
            .wait_dst_stage_mask(&stages)
            .wait_semaphores(after)
            .signal_semaphores(then);
        // SAFETY: see the module; only this thread uses the queue.
        unsafe {
            self.gpu.device.end_command_buffer(self.raw)?;
            self.gpu.device.reset_fences(&[self.fence.raw])?;
            self.gpu.device.queue_submit(self.gpu.queue, &[info], self.fence.raw).context("the GPU refused a frame")
        }
    }

    /// Waits for all earlier work, which costs little at a few barriers a frame.
    pub fn transition(&self, image: &Image, from: Layout, to: Layout) {
        self.transition_part(image, image.shape.whole(), from, to);
    }

    fn transition_part(&self, image: &Image, part: vk::ImageSubresourceRange, from: Layout, to: Layout) {
        let barriers = [vk::ImageMemoryBarrier2::default()
            .src_stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS)
            .src_access_mask(vk::AccessFlags2::MEMORY_WRITE)
            .dst_stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS)
            .dst_access_mask(vk::AccessFlags2::MEMORY_READ | vk::AccessFlags2::MEMORY_WRITE)
            .old_layout(from)
            .new_layout(to)
            .image(image.raw)
            .subresource_range(part)];
        // SAFETY: see the module.
        unsafe {
            self.gpu
                .device
                .cmd_pipeline_barrier2(self.raw, &vk::DependencyInfo::default().image_memory_barriers(&barriers))
        }
    }

    /// `staging` holds every level in turn, at four bytes a texel.
    pub fn upload(&self, staging: &Buffer, image: &Image) {
        let copies = (0..image.shape.levels).scan(0, |offset, index| {
            let copy = level(image, index).buffer_offset(*offset);
            *offset += 4 * u64::from(copy.image_extent.width * copy.image_extent.height);
            Some(copy)
        });
        let (layout, copies) = (Layout::TRANSFER_DST_OPTIMAL, Vec::from_iter(copies));
        self.transition(image, Layout::UNDEFINED, layout);
        // SAFETY: see the module.
        unsafe { self.gpu.device.cmd_copy_buffer_to_image(self.raw, staging.handle.raw, image.raw, layout, &copies) }
        self.transition(image, layout, Layout::SHADER_READ_ONLY_OPTIMAL);
    }

    pub fn download(&self, image: &Image, buffer: &Buffer) {
        self.transition(image, Layout::COLOR_ATTACHMENT_OPTIMAL, Layout::TRANSFER_SRC_OPTIMAL);
        let to_host = [vk::MemoryBarrier2::default()
            .src_stage_mask(vk::PipelineStageFlags2::COPY)
            .src_access_mask(vk::AccessFlags2::TRANSFER_WRITE)
            .dst_stage_mask(vk::PipelineStageFlags2::HOST)
            .dst_access_mask(vk::AccessFlags2::HOST_READ)];
        // SAFETY: see the module; the buffer has room for the whole of the first level.
        unsafe {
            self.gpu.device.cmd_copy_image_to_buffer(
                self.raw,
                image.raw,
                Layout::TRANSFER_SRC_OPTIMAL,
                buffer.handle.raw,
                &[level(image, 0)],
            );
            self.gpu.device.cmd_pipeline_barrier2(self.raw, &vk::DependencyInfo::default().memory_barriers(&to_host));
        }
    }

    /// Copies what has just been drawn into the first level of one layer of another image.
    pub fn copy_to_layer(&self, drawn: &Image, image: &Image, layer: u32) {
        self.transition(drawn, Layout::COLOR_ATTACHMENT_OPTIMAL, Layout::TRANSFER_SRC_OPTIMAL);
        let part = image.shape.whole().level_count(1).base_array_layer(layer).layer_count(1);
        self.transition_part(image, part, Layout::UNDEFINED, Layout::TRANSFER_DST_OPTIMAL);
        let copy = vk::ImageCopy::default()
            .src_subresource(layers(drawn, 0))
            .dst_subresource(layers(drawn, 0).base_array_layer(layer))
            .extent(level(drawn, 0).image_extent);
        // SAFETY: see the module; the two images are of one size and format.
        unsafe {
            self.gpu.device.cmd_copy_image(
                self.raw,
                drawn.raw,
                Layout::TRANSFER_SRC_OPTIMAL,
                image.raw,
                Layout::TRANSFER_DST_OPTIMAL,
                &[copy],
            )
        }
    }

    /// Fills the lower levels from a first that has just been copied to, and leaves all ready to be sampled.
    pub fn make_mipmaps(&self, image: &Image) {
        let only = |level| image.shape.whole().base_mip_level(level).level_count(1);
        let corners = |level: u32| {
            [
                vk::Offset3D::default(),
                vk::Offset3D { x: (image.shape.width >> level) as i32, y: (image.shape.height >> level) as i32, z: 1 },
            ]
        };
        self.transition_part(image, only(0), Layout::TRANSFER_DST_OPTIMAL, Layout::TRANSFER_SRC_OPTIMAL);
        for level in 1..image.shape.levels {
            self.transition_part(image, only(level), Layout::UNDEFINED, Layout::TRANSFER_DST_OPTIMAL);
            let halve = vk::ImageBlit {
                src_subresource: layers(image, level - 1),
                src_offsets: corners(level - 1),
                dst_subresource: layers(image, level),
                dst_offsets: corners(level),
            };
            // SAFETY: see the module.
            unsafe {
                self.gpu.device.cmd_blit_image(
                    self.raw,
                    image.raw,
                    Layout::TRANSFER_SRC_OPTIMAL,
                    image.raw,
                    Layout::TRANSFER_DST_OPTIMAL,
                    &[halve],
                    vk::Filter::LINEAR,
                )
            }
            self.transition_part(image, only(level), Layout::TRANSFER_DST_OPTIMAL, Layout::TRANSFER_SRC_OPTIMAL);
        }
        self.transition(image, Layout::TRANSFER_SRC_OPTIMAL, Layout::SHADER_READ_ONLY_OPTIMAL);
    }

    /// Clears the attachments, and draws what `record` draws to every layer at once.
    pub fn pass(&self, colour: Attachment, depth: Option<Attachment>, extent: glam::UVec2, record: impl FnOnce()) {
        let shape = colour.drawn.shape;
        let describe = |attachment: Attachment, layout, resolve| {
            for image in [Some(attachment.drawn), attachment.resolved].into_iter().flatten() {
                self.transition(image, Layout::UNDEFINED, layout);
            }
            let info = vk::RenderingAttachmentInfo::default()
                .image_view(attachment.drawn.view.raw)
                .image_layout(layout)
                .load_op(vk::AttachmentLoadOp::CLEAR)
                .store_op(if attachment.kept {
                    vk::AttachmentStoreOp::STORE
                } else {
                    vk::AttachmentStoreOp::DONT_CARE
                });
            attachment.resolved.map_or(info, |image| {
                info.resolve_mode(resolve).resolve_image_view(image.view.raw).resolve_image_layout(layout)
            })
        };
        let colours = [describe(colour, Layout::COLOR_ATTACHMENT_OPTIMAL, vk::ResolveModeFlags::AVERAGE)];
        let depth = depth
            .map(|depth| describe(depth, Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL, vk::ResolveModeFlags::SAMPLE_ZERO));
        let area = vk::Rect2D::default().extent(vk::Extent2D { width: extent.x, height: extent.y });
        let viewport = vk::Viewport::default().width(extent.x as f32).height(extent.y as f32).max_depth(1.0);
        let mut info = vk::RenderingInfo::default()
            .render_area(area)
            .layer_count(1)
            .view_mask(view_mask(shape.layers))
            .color_attachments(&colours);
        if let Some(depth) = &depth {
            info = info.depth_attachment(depth).stencil_attachment(depth);
        }
        // SAFETY: see the module.
        unsafe {
            self.gpu.device.cmd_begin_rendering(self.raw, &info);
            self.gpu.device.cmd_set_viewport(self.raw, 0, &[viewport]);
            self.gpu.device.cmd_set_scissor(self.raw, 0, &[area]);
            self.last_call.set(None);
            record();
            self.gpu.device.cmd_end_rendering(self.raw);
        }
    }

    /// Binds only what differs from the last draw.
    pub fn draw(&self, call: Call) {
        if call.triangles.is_empty() || call.instances.is_empty() {
            return;
        }
        let (device, graphics, last) = (&self.gpu.device, vk::PipelineBindPoint::GRAPHICS, self.last_call.take());
        let sets = if last.as_ref().is_some_and(|last| last.sets == call.sets) { &call.sets[..1] } else { &call.sets };
        // SAFETY: see the module; a `Mesh`'s indices are within its vertices, and all pipelines share one layout.
        unsafe {
            if last.as_ref().is_none_or(|last| last.pipeline != call.pipeline) {
                device.cmd_bind_pipeline(self.raw, graphics, call.pipeline);
            }
            if last.as_ref().is_none_or(|last| last.one_sided != call.one_sided) {
                let culled = if call.one_sided { vk::CullModeFlags::BACK } else { vk::CullModeFlags::NONE };
                device.cmd_set_cull_mode(self.raw, culled);
            }
            if last.is_none_or(|last| last.buffers != call.buffers) {
                let (buffers, index_offset) = call.buffers;
                device.cmd_bind_vertex_buffers(self.raw, 0, &buffers, &[0; 2]);
                device.cmd_bind_index_buffer(self.raw, buffers[0], index_offset, vk::IndexType::UINT32);
            }
            device.cmd_bind_descriptor_sets(self.raw, graphics, call.layout, 0, sets, &call.uniform_offsets);
            device.cmd_draw_indexed(
                self.raw,
                3 * call.triangles.len() as u32,
                call.instances.len() as u32,
                3 * call.triangles.start,
                0,
                call.instances.start,
            );
        }
        self.last_call.set(Some(call));
    }
}

/// Everything that one draw binds.
pub struct Call {
    pub pipeline: vk::Pipeline,
    pub layout: vk::PipelineLayout,
    pub one_sided: bool,
    pub sets: [vk::DescriptorSet; 3],
    pub uniform_offsets: [u32; 2],
    /// The mesh's and the instances', and where in the first the indices begin.
    pub buffers: ([vk::Buffer; 2], u64),
    pub triangles: std::ops::Range<u32>,
    pub instances: std::ops::Range<u32>,
}

/// One layer needs no multiview.
pub fn view_mask(layers: u32) -> u32 {
    if layers > 1 { (1 << layers) - 1 } else { 0 }
}

fn layers(image: &Image, level: u32) -> vk::ImageSubresourceLayers {
    vk::ImageSubresourceLayers::default()
        .aspect_mask(vk::ImageAspectFlags::COLOR)
        .mip_level(level)
        .layer_count(image.shape.layers)
}

fn level(image: &Image, index: u32) -> vk::BufferImageCopy {
    let extent = vk::Extent3D { width: image.shape.width >> index, height: image.shape.height >> index, depth: 1 };
    vk::BufferImageCopy::default().image_subresource(layers(image, index)).image_extent(extent)
}
