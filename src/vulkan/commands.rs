//! A command buffer with its fence.
//!
//! Every `unsafe` block here records into a buffer that is open between `begin` and `submit`, with
//! objects that the renderer keeps until that buffer's fence has been passed.

use std::cell::Cell;
use std::rc::Rc;

use anyhow::{Context, Result};
use ash::vk::{self, ImageLayout as Layout};
use smallvec::SmallVec;

use super::Gpu;
use super::owned::{Buffer, Image, Owned};

/// Timestamps in a frame, the first at its start.
const TIMESTAMPS: u32 = 4;
/// After a pass with two views, Mesa 25's software driver writes a time into the next query too.
const QUERIES_PER_TIMESTAMP: u32 = 2;
const QUERIES: u32 = TIMESTAMPS * QUERIES_PER_TIMESTAMP;

pub struct Commands {
    raw: vk::CommandBuffer,
    fence: Owned<vk::Fence>,
    pool: Owned<vk::CommandPool>,
    /// `None` on a device without timestamp queries.
    query_pool: Option<Owned<vk::QueryPool>>,
    has_run: Cell<bool>,
    /// The previous draw of this pass.
    last_call: Cell<Option<DrawCall>>,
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
        let has_timestamps = gpu.properties.limits.timestamp_compute_and_graphics == vk::TRUE;
        let query_pool = if has_timestamps { Some(Owned::new(gpu, &queries)?) } else { None };
        Ok(Commands {
            raw,
            fence,
            pool,
            query_pool,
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
            if let Some(query_pool) = &self.query_pool {
                self.gpu.device.cmd_reset_query_pool(self.raw, query_pool.raw, 0, QUERIES);
            }
        }
        self.write_timestamp(0);
        Ok(())
    }

    /// Writes timestamp `index` when all earlier work ends.
    pub fn write_timestamp(&self, index: u32) {
        if let Some(query_pool) = &self.query_pool {
            // SAFETY: see the module; `begin` has reset the queries.
            unsafe {
                self.gpu.device.cmd_write_timestamp2(
                    self.raw,
                    vk::PipelineStageFlags2::ALL_COMMANDS,
                    query_pool.raw,
                    index * QUERIES_PER_TIMESTAMP,
                )
            }
        }
    }

    /// The time from each timestamp to the next. `None` until the GPU has finished.
    pub fn timestamp_intervals_ms(&self) -> Option<[f32; TIMESTAMPS as usize - 1]> {
        let query_pool = self.query_pool.as_ref()?;
        if !self.has_run.get() {
            return None;
        }
        // SAFETY: the fence is this device's.
        let finished = unsafe { self.gpu.device.get_fence_status(self.fence.raw) }.ok()?;
        if !finished {
            return None;
        }
        let mut ticks = [0u64; TIMESTAMPS as usize];
        for (index, tick) in ticks.chunks_mut(1).enumerate() {
            let query = index as u32 * QUERIES_PER_TIMESTAMP;
            // SAFETY: the queries have been submitted, and the fence shows that they are written.
            unsafe {
                self.gpu.device.get_query_pool_results(query_pool.raw, query, tick, vk::QueryResultFlags::TYPE_64)
            }
            .ok()?;
        }
        let tick_ms = self.gpu.properties.limits.timestamp_period / 1e6;
        Some(std::array::from_fn(|index| ticks[index + 1].saturating_sub(ticks[index]) as f32 * tick_ms))
    }

    pub fn submit(&self, wait_for: &[vk::Semaphore], signal: &[vk::Semaphore]) -> Result<()> {
        self.has_run.set(true);
        let buffers = [self.raw];
        let stages = SmallVec::<[_; 8]>::from_elem(vk::PipelineStageFlags::ALL_COMMANDS, wait_for.len());
        let info = vk::SubmitInfo::default()
            .command_buffers(&buffers)
            .wait_dst_stage_mask(&stages)
            .wait_semaphores(wait_for)
            .signal_semaphores(signal);
        // SAFETY: see the module; only this thread uses the queue.
        unsafe {
            self.gpu.device.end_command_buffer(self.raw)?;
            self.gpu.device.reset_fences(&[self.fence.raw])?;
            self.gpu.device.queue_submit(self.gpu.queue, &[info], self.fence.raw).context("the GPU refused a frame")
        }
    }

    pub fn transition(&self, image: &Image, from: Layout, to: Layout) {
        self.transition_part(image, image.shape.whole(), from, to);
    }

    fn transition_part(&self, image: &Image, part: vk::ImageSubresourceRange, from: Layout, to: Layout) {
        let [(earlier_stages, earlier_access), (later_stages, later_access)] = [from, to].map(use_of);
        let barriers = [vk::ImageMemoryBarrier2::default()
            .src_stage_mask(earlier_stages)
            .src_access_mask(earlier_access)
            .dst_stage_mask(later_stages)
            .dst_access_mask(later_access)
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
        let mut copies = Vec::new();
        let mut offset = 0;
        for index in 0..image.shape.levels {
            let copy = level_copy(image, index).buffer_offset(offset);
            offset += 4 * u64::from(copy.image_extent.width * copy.image_extent.height);
            copies.push(copy);
        }
        let layout = Layout::TRANSFER_DST_OPTIMAL;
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
                &[level_copy(image, 0)],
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
            .src_subresource(level_layers(drawn, 0))
            .dst_subresource(level_layers(drawn, 0).base_array_layer(layer))
            .extent(level_copy(drawn, 0).image_extent);
        // SAFETY: see the module; the two images are of one size, in pixels and in bytes.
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

    /// Fills the lower levels from the first, which has just been copied to, and leaves all ready for sampling.
    pub fn make_mipmaps(&self, image: &Image) {
        let level_range = |level| image.shape.whole().base_mip_level(level).level_count(1);
        let corners = |level: u32| {
            [
                vk::Offset3D::default(),
                vk::Offset3D { x: (image.shape.width >> level) as i32, y: (image.shape.height >> level) as i32, z: 1 },
            ]
        };
        self.transition_part(image, level_range(0), Layout::TRANSFER_DST_OPTIMAL, Layout::TRANSFER_SRC_OPTIMAL);
        if image.shape.levels > 1 {
            let lower_levels = image.shape.whole().base_mip_level(1).level_count(image.shape.levels - 1);
            self.transition_part(image, lower_levels, Layout::UNDEFINED, Layout::TRANSFER_DST_OPTIMAL);
        }
        for level in 1..image.shape.levels {
            let halve = vk::ImageBlit {
                src_subresource: level_layers(image, level - 1),
                src_offsets: corners(level - 1),
                dst_subresource: level_layers(image, level),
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
            self.transition_part(image, level_range(level), Layout::TRANSFER_DST_OPTIMAL, Layout::TRANSFER_SRC_OPTIMAL);
        }
        self.transition(image, Layout::TRANSFER_SRC_OPTIMAL, Layout::SHADER_READ_ONLY_OPTIMAL);
    }

    /// Clears the attachments, and draws what `record` draws to every layer at once, within `extent`. `record` must
    /// set a viewport first.
    pub fn pass(&self, colour: Attachment, depth: Option<Attachment>, extent: glam::UVec2, record: impl FnOnce()) {
        let shape = colour.drawn.shape;
        let describe = |attachment: Attachment, layout: Layout, resolve: vk::ResolveModeFlags| {
            self.transition(attachment.drawn, Layout::UNDEFINED, layout);
            let store = if attachment.kept { vk::AttachmentStoreOp::STORE } else { vk::AttachmentStoreOp::DONT_CARE };
            let mut info = vk::RenderingAttachmentInfo::default()
                .image_view(attachment.drawn.view.raw)
                .image_layout(layout)
                .load_op(vk::AttachmentLoadOp::CLEAR)
                .store_op(store);
            if let Some(resolved) = attachment.resolved {
                self.transition(resolved, Layout::UNDEFINED, layout);
                info = info.resolve_mode(resolve).resolve_image_view(resolved.view.raw).resolve_image_layout(layout);
            }
            info
        };
        let colours = [describe(colour, Layout::COLOR_ATTACHMENT_OPTIMAL, vk::ResolveModeFlags::AVERAGE)];
        let depth = depth
            .map(|depth| describe(depth, Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL, vk::ResolveModeFlags::SAMPLE_ZERO));
        let area = whole(extent);
        let mut info = vk::RenderingInfo::default()
            .render_area(area)
            .layer_count(1)
            .view_mask(view_mask(shape.layers))
            .color_attachments(&colours);
        if let Some(depth) = &depth {
            info = info.depth_attachment(depth).stencil_attachment(depth);
        }
        // SAFETY: see the module.
        unsafe { self.gpu.device.cmd_begin_rendering(self.raw, &info) }
        self.last_call.set(None);
        record();
        // SAFETY: see the module.
        unsafe { self.gpu.device.cmd_end_rendering(self.raw) }
    }

    /// Later draws fill this part of the pass.
    pub fn set_viewport(&self, area: vk::Rect2D) {
        let viewport = vk::Viewport::default()
            .x(area.offset.x as f32)
            .y(area.offset.y as f32)
            .width(area.extent.width as f32)
            .height(area.extent.height as f32)
            .max_depth(1.0);
        // SAFETY: see the module.
        unsafe {
            self.gpu.device.cmd_set_viewport(self.raw, 0, &[viewport]);
            self.gpu.device.cmd_set_scissor(self.raw, 0, &[area]);
        }
    }

    /// Clears depth and stencil in a part of a pass that has both.
    pub fn clear_depth(&self, area: vk::Rect2D) {
        use vk::ImageAspectFlags as Aspect;
        let attachments = [vk::ClearAttachment::default().aspect_mask(Aspect::DEPTH | Aspect::STENCIL)];
        // SAFETY: see the module; the area is within the pass.
        unsafe {
            self.gpu.device.cmd_clear_attachments(
                self.raw,
                &attachments,
                &[vk::ClearRect::default().rect(area).layer_count(1)],
            )
        }
    }

    /// Binds only what differs from the last draw.
    ///
    /// # Safety
    /// The call's handles live until the fence has been passed, and its ranges lie within its buffers.
    pub unsafe fn draw(&self, call: DrawCall) {
        if call.indices.is_empty() || call.instances.is_empty() {
            return;
        }
        let device = &self.gpu.device;
        let graphics = vk::PipelineBindPoint::GRAPHICS;
        let last = self.last_call.take();
        let sets = if last.as_ref().is_some_and(|last| last.sets == call.sets) { &call.sets[..1] } else { &call.sets };
        // SAFETY: see the module, and the caller's promise; all pipelines share one layout.
        unsafe {
            if last.as_ref().is_none_or(|last| last.pipeline != call.pipeline) {
                device.cmd_bind_pipeline(self.raw, graphics, call.pipeline);
            }
            if last.as_ref().is_none_or(|last| last.one_sided != call.one_sided) {
                let culled = if call.one_sided { vk::CullModeFlags::BACK } else { vk::CullModeFlags::NONE };
                device.cmd_set_cull_mode(self.raw, culled);
            }
            if last.as_ref().is_none_or(|last| last.vertex_buffers != call.vertex_buffers) {
                device.cmd_bind_vertex_buffers(self.raw, 0, &call.vertex_buffers, &[0; 2]);
            }
            if last.is_none_or(|last| last.index_buffer != call.index_buffer) {
                device.cmd_bind_index_buffer(self.raw, call.index_buffer, 0, vk::IndexType::UINT32);
            }
            device.cmd_bind_descriptor_sets(self.raw, graphics, call.layout, 0, sets, &call.uniform_offsets);
            device.cmd_draw_indexed(
                self.raw,
                call.indices.len() as u32,
                call.instances.len() as u32,
                call.indices.start,
                call.first_vertex as i32,
                call.instances.start,
            );
        }
        self.last_call.set(Some(call));
    }
}

/// The work that an image in a layout is used by. A barrier waits for that alone, and lets the rest run on.
fn use_of(layout: Layout) -> (vk::PipelineStageFlags2, vk::AccessFlags2) {
    use vk::{AccessFlags2 as Access, PipelineStageFlags2 as Stage};
    let colour = Access::COLOR_ATTACHMENT_READ | Access::COLOR_ATTACHMENT_WRITE;
    match layout {
        Layout::COLOR_ATTACHMENT_OPTIMAL => (Stage::COLOR_ATTACHMENT_OUTPUT, colour),
        // Depth is resolved as if it were colour.
        Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL => (
            Stage::EARLY_FRAGMENT_TESTS | Stage::LATE_FRAGMENT_TESTS | Stage::COLOR_ATTACHMENT_OUTPUT,
            Access::DEPTH_STENCIL_ATTACHMENT_READ | Access::DEPTH_STENCIL_ATTACHMENT_WRITE | colour,
        ),
        Layout::TRANSFER_SRC_OPTIMAL => (Stage::ALL_TRANSFER, Access::TRANSFER_READ),
        Layout::TRANSFER_DST_OPTIMAL => (Stage::ALL_TRANSFER, Access::TRANSFER_WRITE),
        Layout::SHADER_READ_ONLY_OPTIMAL => (Stage::FRAGMENT_SHADER, Access::SHADER_SAMPLED_READ),
        // What a runtime, a screen or an earlier frame does with it is not known.
        _ => (Stage::ALL_COMMANDS, Access::MEMORY_WRITE),
    }
}

/// Everything that one draw binds.
pub struct DrawCall {
    pub pipeline: vk::Pipeline,
    pub layout: vk::PipelineLayout,
    pub one_sided: bool,
    pub sets: [vk::DescriptorSet; 4],
    pub uniform_offsets: [u32; 3],
    /// The vertices', and the instances'.
    pub vertex_buffers: [vk::Buffer; 2],
    pub index_buffer: vk::Buffer,
    /// It is added to each index.
    pub first_vertex: u32,
    pub indices: std::ops::Range<u32>,
    pub instances: std::ops::Range<u32>,
}

/// One layer needs no multiview.
pub fn view_mask(layers: u32) -> u32 {
    if layers > 1 { (1 << layers) - 1 } else { 0 }
}

fn level_layers(image: &Image, level: u32) -> vk::ImageSubresourceLayers {
    vk::ImageSubresourceLayers::default()
        .aspect_mask(vk::ImageAspectFlags::COLOR)
        .mip_level(level)
        .layer_count(image.shape.layers)
}

fn level_copy(image: &Image, index: u32) -> vk::BufferImageCopy {
    let extent = vk::Extent3D { width: image.shape.width >> index, height: image.shape.height >> index, depth: 1 };
    vk::BufferImageCopy::default().image_subresource(level_layers(image, index)).image_extent(extent)
}

/// A rectangle of this size, at the origin.
pub fn whole(extent: glam::UVec2) -> vk::Rect2D {
    vk::Rect2D::default().extent(vk::Extent2D { width: extent.x, height: extent.y })
}
