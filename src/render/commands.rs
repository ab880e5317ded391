//! A command buffer with its fence.
//!
//! Every `unsafe` block here records into a buffer that is open between `begin` and `submit`, with
//! objects that the renderer keeps until that buffer's fence has been passed.

use std::rc::Rc;

use anyhow::{Context, Result};
use ash::vk::{self, ImageLayout as Layout};

use super::Gpu;
use super::owned::{Buffer, Image, Owned};

pub struct Commands {
    raw: vk::CommandBuffer,
    fence: Owned<vk::Fence>,
    pool: Owned<vk::CommandPool>,
    gpu: Rc<Gpu>,
}

/// A multisampled image, and the one that it is resolved into.
pub struct Attachment<'a> {
    pub samples: &'a Image,
    pub resolved: Option<&'a Image>,
}

impl Commands {
    pub fn new(gpu: &Rc<Gpu>) -> Result<Commands> {
        let pool = Owned::new(gpu, &vk::CommandPoolCreateInfo::default().queue_family_index(gpu.queue_family))?;
        let fence = Owned::new(gpu, &vk::FenceCreateInfo::default().flags(vk::FenceCreateFlags::SIGNALED))?;
        let info = vk::CommandBufferAllocateInfo::default().command_pool(pool.raw).command_buffer_count(1);
        // SAFETY: the pool is new, and frees the buffer with itself.
        let raw = unsafe { gpu.device.allocate_command_buffers(&info) }?[0];
        Ok(Commands { raw, fence, pool, gpu: gpu.clone() })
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
            Ok(self.gpu.device.begin_command_buffer(self.raw, &once)?)
        }
    }

    pub fn submit(&self, after: &[vk::Semaphore], then: &[vk::Semaphore]) -> Result<()> {
        let (buffers, stages) = ([self.raw], [vk::PipelineStageFlags::ALL_COMMANDS]);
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

    pub fn upload(&self, staging: &Buffer, image: &Image) {
        self.transition(image, Layout::UNDEFINED, Layout::TRANSFER_DST_OPTIMAL);
        // SAFETY: see the module; the buffer holds the whole of the first level.
        unsafe {
            self.gpu.device.cmd_copy_buffer_to_image(
                self.raw,
                staging.handle.raw,
                image.raw,
                Layout::TRANSFER_DST_OPTIMAL,
                &[first_level(image)],
            )
        }
        self.make_mipmaps(image);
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
                &[first_level(image)],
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
            .extent(first_level(drawn).image_extent);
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
    pub fn pass(&self, colour: Attachment, depth: Attachment, record: impl FnOnce()) {
        let shape = colour.samples.shape;
        let describe = |attachment: Attachment, layout, resolve| {
            for image in [Some(attachment.samples), attachment.resolved].into_iter().flatten() {
                self.transition(image, Layout::UNDEFINED, layout);
            }
            let info = vk::RenderingAttachmentInfo::default()
                .image_view(attachment.samples.view.raw)
                .image_layout(layout)
                .load_op(vk::AttachmentLoadOp::CLEAR)
                .store_op(vk::AttachmentStoreOp::DONT_CARE);
            attachment.resolved.map_or(info, |image| {
                info.resolve_mode(resolve).resolve_image_view(image.view.raw).resolve_image_layout(layout)
            })
        };
        let colours = [describe(colour, Layout::COLOR_ATTACHMENT_OPTIMAL, vk::ResolveModeFlags::AVERAGE)];
        let depth = describe(depth, Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL, vk::ResolveModeFlags::SAMPLE_ZERO);
        let area = vk::Rect2D::default().extent(vk::Extent2D { width: shape.width, height: shape.height });
        let viewport = vk::Viewport::default().width(shape.width as f32).height(shape.height as f32).max_depth(1.0);
        let info = vk::RenderingInfo::default()
            .render_area(area)
            .view_mask((1 << shape.layers) - 1)
            .color_attachments(&colours)
            .depth_attachment(&depth)
            .stencil_attachment(&depth);
        // SAFETY: see the module.
        unsafe {
            self.gpu.device.cmd_begin_rendering(self.raw, &info);
            self.gpu.device.cmd_set_viewport(self.raw, 0, &[viewport]);
            self.gpu.device.cmd_set_scissor(self.raw, 0, &[area]);
            record();
            self.gpu.device.cmd_end_rendering(self.raw);
        }
    }

    pub fn draw(&self, call: &Call) {
        let (device, graphics) = (&self.gpu.device, vk::PipelineBindPoint::GRAPHICS);
        // SAFETY: see the module; a `Mesh`'s indices are within its vertices.
        unsafe {
            device.cmd_bind_pipeline(self.raw, graphics, call.pipeline);
            device.cmd_set_cull_mode(
                self.raw,
                if call.one_sided { vk::CullModeFlags::BACK } else { vk::CullModeFlags::NONE },
            );
            device.cmd_bind_descriptor_sets(self.raw, graphics, call.layout, 0, &call.sets, &call.uniform_offsets);
            device.cmd_bind_vertex_buffers(self.raw, 0, &[call.buffer], &[0]);
            device.cmd_bind_index_buffer(self.raw, call.buffer, call.index_offset, vk::IndexType::UINT32);
            device.cmd_draw_indexed(self.raw, 3 * call.triangles.len() as u32, 1, 3 * call.triangles.start, 0, 0);
        }
    }
}

/// Everything that one draw binds.
pub struct Call {
    pub pipeline: vk::Pipeline,
    pub layout: vk::PipelineLayout,
    pub one_sided: bool,
    pub sets: [vk::DescriptorSet; 3],
    pub uniform_offsets: [u32; 2],
    /// Vertices, and then indices.
    pub buffer: vk::Buffer,
    pub index_offset: u64,
    pub triangles: std::ops::Range<u32>,
}

fn layers(image: &Image, level: u32) -> vk::ImageSubresourceLayers {
    vk::ImageSubresourceLayers::default()
        .aspect_mask(vk::ImageAspectFlags::COLOR)
        .mip_level(level)
        .layer_count(image.shape.layers)
}

fn first_level(image: &Image) -> vk::BufferImageCopy {
    let extent = vk::Extent3D { width: image.shape.width, height: image.shape.height, depth: 1 };
    vk::BufferImageCopy::default().image_subresource(layers(image, 0)).image_extent(extent)
}
