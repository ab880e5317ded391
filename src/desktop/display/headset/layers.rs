//! The runtime's swapchains, and the projection layer that submits their images.

use std::rc::Rc;

use anyhow::{Context, Result};
use ash::vk::{self, Handle};
use glam::UVec2;
use openxr as xr;

use super::{Runtime, STEREO};
use crate::app::governor::{Governor, Refresh};
use crate::exhibit::draw::Resolution;
use crate::scene::Content;
use crate::scene::mesh::{Mesh, Vertex};
use crate::scene::{FAR_M, NEAR_M, Scene, View};
use crate::vulkan::{AfterDraw, Gpu, Image, Options, Renderer, Shape, Target};

struct Swapchain {
    /// First, because the images' views must be destroyed before the swapchain.
    images: Vec<Image>,
    raw: xr::Swapchain<xr::Vulkan>,
}

impl Swapchain {
    fn new(session: &xr::Session<xr::Vulkan>, gpu: &Rc<Gpu>, shape: Shape) -> Result<Swapchain> {
        use xr::SwapchainUsageFlags as Usage;
        let raw = session.create_swapchain(&xr::SwapchainCreateInfo {
            create_flags: xr::SwapchainCreateFlags::EMPTY,
            usage_flags: if shape.is_depth() {
                Usage::DEPTH_STENCIL_ATTACHMENT
            } else {
                Usage::COLOR_ATTACHMENT | Usage::SAMPLED
            },
            format: shape.format.as_raw() as u32,
            sample_count: 1,
            width: shape.width,
            height: shape.height,
            face_count: 1,
            array_size: shape.layers,
            mip_count: 1,
        })?;
        let mut images = Vec::new();
        for image in raw.enumerate_images()? {
            // SAFETY: the runtime made it on this device to that shape, and the fields' order drops it first.
            images.push(unsafe { Image::borrowed(gpu, vk::Image::from_raw(image), shape) }?);
        }
        Ok(Swapchain { images, raw })
    }

    fn acquire(&mut self) -> xr::Result<&Image> {
        let index = self.raw.acquire_image()?;
        self.raw.wait_image(xr::Duration::INFINITE)?;
        Ok(&self.images[index as usize])
    }

    fn sub_image(&self, layer: usize, extent: UVec2) -> xr::SwapchainSubImage<'_, xr::Vulkan> {
        let (width, height) = extent.into();
        let rect = xr::Rect2Di {
            offset: Default::default(),
            extent: xr::Extent2Di { width: width as i32, height: height as i32 },
        };
        xr::SwapchainSubImage::new().swapchain(&self.raw).image_array_index(layer as u32).image_rect(rect)
    }
}

fn view(xr::View { pose, fov }: xr::View) -> View {
    let pose = crate::desktop::input::xr::pose(pose);
    View {
        position: pose.position,
        orientation: pose.orientation,
        angles: [fov.angle_left, fov.angle_right, fov.angle_up, fov.angle_down],
    }
}

pub struct Layers {
    /// First, because dropping it waits for the GPU.
    pub renderer: Renderer,
    colour: Swapchain,
    depth: Option<Swapchain>,
    pub governor: Governor,
    refresh: Refresh,
    pub blend: xr::EnvironmentBlendMode,
}

impl Layers {
    pub fn new(runtime: &Runtime, session: &xr::Session<xr::Vulkan>, gpu: &Rc<Gpu>) -> Result<Layers> {
        let offered: Vec<vk::Format> = session
            .enumerate_swapchain_formats()?
            .into_iter()
            .map(|format| vk::Format::from_raw(format as i32))
            .collect();
        let srgb =
            [vk::Format::R8G8B8A8_SRGB, vk::Format::B8G8R8A8_SRGB].into_iter().find(|format| offered.contains(format));
        let view = runtime.instance.enumerate_view_configuration_views(runtime.system, STEREO)?[0];
        let shape = Shape::flat(
            view.recommended_image_rect_width,
            view.recommended_image_rect_height,
            2,
            srgb.context("the runtime offers no 8-bit sRGB images; update it, or use another")?,
        );
        let colour = Swapchain::new(session, gpu, shape).context("the runtime refused its own size of image")?;
        let is_shared =
            |format: &vk::Format| runtime.extensions.khr_composition_layer_depth && offered.contains(format);
        let depth = gpu.depth_formats().into_iter().find(is_shared).and_then(|format| {
            let swapchain = Swapchain::new(session, gpu, Shape { format, ..shape });
            swapchain.inspect_err(|error| tracing::warn!("the runtime refused an image for depth ({error})")).ok()
        });
        let shared_depth = depth.as_ref().map(|depth| depth.images[0].shape.format);
        tracing::info!(
            "each view is {}x{}, {} depth",
            shape.width,
            shape.height,
            if shared_depth.is_some() { "with" } else { "without" }
        );
        let defaults = Options::live(gpu, shape.format);
        let masked = runtime.extensions.khr_visibility_mask;
        let depth_format = shared_depth.unwrap_or(defaults.depth_format);
        let renderer = Renderer::new(gpu, Options { views: 2, depth_format, masked, ..defaults })?;
        let blend = runtime.instance.enumerate_environment_blend_modes(runtime.system, STEREO)?[0];
        let mut layers =
            Layers { renderer, colour, depth, governor: Governor::default(), refresh: Refresh::default(), blend };
        if masked {
            layers.update_mask(session);
        }
        Ok(layers)
    }

    pub fn has_depth(&self) -> bool {
        self.depth.is_some()
    }

    /// Asks the runtime which pixels the lenses hide. A failure is ignored: those pixels are just drawn too.
    pub fn update_mask(&mut self, session: &xr::Session<xr::Vulkan>) {
        let mut hidden = Mesh::default();
        for view in 0..2 {
            let kind = xr::VisibilityMaskTypeKHR::HIDDEN_TRIANGLE_MESH;
            let Ok(mask) = session.get_visibility_mask_khr(STEREO, view, kind) else { continue };
            let indices_in_range = mask.indices.iter().all(|&index| (index as usize) < mask.vertices.len());
            if indices_in_range {
                let vertices = mask.vertices.iter().map(|point| Vertex::at(glam::vec3(point.x, point.y, view as f32)));
                hidden.append(&Mesh { vertices: vertices.collect(), triangles: mask.indices.as_chunks().0.into() });
            }
        }
        tracing::info!("the lenses' mask has {} triangles", hidden.triangles.len());
        self.renderer.hidden = Some(hidden.into());
    }

    pub fn resolution(&self, eye: xr::View) -> Resolution {
        let rows = self.colour.images[0].shape.height as f32 * self.governor.resolution();
        Resolution::of_room(view(eye).pixel_m(rows))
    }

    /// Returns the size that was drawn. After an error the swapchains are of no more use.
    pub fn draw(&mut self, frame: xr::FrameState, eyes: [xr::View; 2], scene: &Scene) -> Result<UVec2> {
        let views = eyes.map(view);
        let target = Target {
            colour: self.colour.acquire()?,
            depth: self.depth.as_mut().map(Swapchain::acquire).transpose()?,
            content: Content::Views(&views),
        };
        self.renderer.resolution = self.governor.resolution();
        let extent = self.renderer.extent(target.colour.shape);
        self.renderer.draw(scene, &[target], AfterDraw::Leave)?;
        let budget_ms = self.refresh.period_ms(frame.predicted_display_period.as_nanos() as f32 / 1e6);
        if let Some(timings) = self.renderer.earlier_timings() {
            self.governor.record(timings.total_ms(), budget_ms);
        }
        self.colour.raw.release_image()?;
        if let Some(depth) = &mut self.depth {
            depth.raw.release_image()?;
        }
        Ok(extent)
    }

    /// Ends the frame with the very poses that it was drawn from.
    pub fn submit(
        &self,
        stream: &mut xr::FrameStream<xr::Vulkan>,
        room: &xr::Space,
        time: xr::Time,
        eyes: [xr::View; 2],
        extent: UVec2,
    ) -> Result<()> {
        let depths = [0, 1].map(|layer| {
            self.depth.as_ref().map(|depth| xr::sys::CompositionLayerDepthInfoKHR {
                ty: xr::sys::CompositionLayerDepthInfoKHR::TYPE,
                next: std::ptr::null(),
                sub_image: depth.sub_image(layer, extent).into_raw(),
                min_depth: 0.0,
                max_depth: 1.0,
                // Swapping near and far tells the runtime that depth is reversed.
                near_z: FAR_M,
                far_z: NEAR_M,
            })
        });
        let projections = [0, 1].map(|layer| {
            let mut raw = xr::CompositionLayerProjectionView::new()
                .pose(eyes[layer].pose)
                .fov(eyes[layer].fov)
                .sub_image(self.colour.sub_image(layer, extent))
                .into_raw();
            raw.next = depths[layer].as_ref().map_or(std::ptr::null(), |depth| std::ptr::from_ref(depth).cast());
            // SAFETY: the builder made all of it but `next`, and `depths` outlives the frame's end.
            unsafe { xr::CompositionLayerProjectionView::from_raw(raw) }
        });
        let layer = xr::CompositionLayerProjection::new().space(room).views(&projections);
        stream.end(time, self.blend, &[&layer])?;
        Ok(())
    }
}
