//! Windows on the desktop, all drawn by one renderer and presented together.

use std::rc::Rc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use ash::khr;
use glam::{Vec2, vec2};
use winit::event_loop::EventLoop;
use winit::platform::pump_events::{EventLoopExtPumpEvents, PumpStatus};
use winit::raw_window_handle::HasDisplayHandle;

use super::events::{self, Events, WindowSpec};
use super::swapchain::{Surface, Swapchain};
use crate::app::governor::{Governor, window_budget_ms};
use crate::scene::Content;
use crate::scene::Scene;
use crate::vulkan::{AfterDraw, Gpu, Options, Ranked, Renderer, Target};

/// Software drawing aims at 20 frames a second.
const SOFTWARE_FRAME_MS: f32 = 50.0;
/// About how many pixels a software driver draws in that time.
const SOFTWARE_PIXELS: f32 = 250_000.0;
const MOST_GPUS: usize = 4;

type PerWindow<T> = smallvec::SmallVec<[T; 8]>;

/// Fields drop in order: the Vulkan objects, the windows, their event loop.
pub struct Windows {
    /// Made again after the GPU has been lost.
    drawing: Option<Drawing>,
    pub events: Events,
    event_loop: EventLoop<()>,
    pub governor: Governor,
}

struct Drawing {
    renderer: Renderer,
    /// None while a window has no area.
    swapchains: Vec<Option<Swapchain>>,
    surfaces: Vec<Rc<Surface>>,
    /// When the next frame may start, where the monitor does not say.
    due: Instant,
}

impl Windows {
    /// A process can do this only once, but on any thread.
    pub fn open(specs: Vec<WindowSpec>, locked: bool) -> Result<Windows> {
        let event_loop = events::event_loop(&specs)?;
        let events = Events::new(specs, locked);
        let mut windows = Windows { drawing: None, events, event_loop, governor: Governor::default() };
        windows.open_windows()?;
        windows.drawing = Some(Drawing::new(&windows.events)?);
        if windows.is_software() {
            let pixels: f32 =
                (0..windows.events.windows.len()).map(|window| windows.size(window).element_product()).sum();
            windows.governor = Governor::expecting(pixels / SOFTWARE_PIXELS);
        }
        Ok(windows)
    }

    pub fn is_software(&self) -> bool {
        self.drawing.as_ref().is_some_and(|drawing| drawing.surfaces[0].gpu.is_software())
    }

    /// In place of any that are there.
    fn open_windows(&mut self) -> Result<()> {
        self.drawing = None;
        self.events.windows.clear();
        self.events.are_wanted = true;
        self.handle_events()?;
        self.events.failure.take().map_or(Ok(()), Err)?;
        ensure!(!self.events.windows.is_empty(), "the window did not open");
        Ok(())
    }

    fn handle_events(&mut self) -> Result<()> {
        let status = self.event_loop.pump_app_events(Some(Duration::ZERO), &mut self.events);
        ensure!(matches!(status, PumpStatus::Continue) && !events::has_lost_x_server(), "the desktop has gone");
        Ok(())
    }

    pub fn size(&self, window: usize) -> Vec2 {
        let size = self.events.sizes[window];
        vec2(size.width as f32, size.height as f32).max(Vec2::ONE)
    }

    /// Runs `work`. If the GPU has been lost, drops the Vulkan objects so that the next call makes new ones.
    fn with_drawing<T>(&mut self, work: impl FnOnce(&mut Drawing, &mut Events) -> Result<T>) -> Result<T> {
        let drawing = match &mut self.drawing {
            Some(drawing) => drawing,
            None => {
                let drawing = Drawing::new(&self.events).context(ash::vk::Result::ERROR_DEVICE_LOST)?;
                self.drawing.insert(drawing)
            }
        };
        let result = work(drawing, &mut self.events);
        if result.as_ref().is_err_and(super::is_device_lost) {
            self.drawing = None;
        }
        result
    }

    /// Handles the desktop's events, and waits for the GPU and for an image of each window. Returns whether there is
    /// anything to draw on.
    pub fn pump(&mut self) -> Result<bool> {
        self.handle_events()?;
        if self.events.are_wanted {
            tracing::warn!("a window has been destroyed; opening it again");
            self.open_windows()?;
        }
        if self.events.closed {
            return Ok(false);
        }
        let is_visible = self.with_drawing(|Drawing { renderer, swapchains, surfaces, .. }, events| {
            renderer.prepare()?;
            let resized = std::mem::take(&mut events.resized);
            for ((swapchain, surface), size) in swapchains.iter_mut().zip(surfaces).zip(&events.sizes) {
                if resized || swapchain.as_ref().is_none_or(|swapchain| swapchain.stale) {
                    // A surface can have only one swapchain, so the old one goes first.
                    *swapchain = None;
                    *swapchain = Swapchain::new(surface, *size)?;
                }
            }
            swapchains.iter_mut().flatten().try_for_each(Swapchain::acquire)?;
            Ok(swapchains.iter().flatten().any(|swapchain| swapchain.acquired().is_some()))
        })?;
        // Either wait can take a whole refresh, so input is read after them.
        self.handle_events()?;
        Ok(is_visible)
    }

    /// `contents` has one entry for each window. With `finish`, the frame is complete on return.
    pub fn draw(&mut self, scene: &Scene, contents: &[Content], finish: bool) -> Result<()> {
        let resolution = self.governor.resolution();
        let timings = self.with_drawing(|Drawing { renderer, swapchains, .. }, _| {
            let mut targets = PerWindow::new();
            let mut acquired = PerWindow::new();
            let mut drawn = PerWindow::new();
            for (swapchain, &content) in swapchains.iter().zip(contents) {
                if let Some(frame) = swapchain.as_ref().and_then(Swapchain::acquired) {
                    targets.push(Target { colour: frame.image, depth: None, content });
                    acquired.push(frame.acquired);
                    drawn.push(frame.drawn);
                }
            }
            renderer.resolution = resolution;
            renderer.draw(scene, &targets, AfterDraw::Present { acquired: &acquired, drawn: &drawn })?;
            if finish {
                renderer.finish()?;
            }
            Ok(renderer.earlier_timings())
        })?;
        if let Some(timings) = timings {
            let budget_ms =
                if self.is_software() { SOFTWARE_FRAME_MS } else { window_budget_ms(self.events.refresh_hz) };
            self.governor.record(timings.total_ms(), budget_ms);
        }
        Ok(())
    }

    /// Waits until the last frame has been drawn. A failure recurs in the next frame, which reports it.
    pub fn finish(&self) {
        if let Some(drawing) = &self.drawing {
            let _ = drawing.renderer.finish();
        }
    }

    pub fn present(&mut self) -> Result<()> {
        self.with_drawing(|drawing, events| {
            for swapchain in drawing.swapchains.iter_mut().flatten() {
                swapchain.present()?;
            }
            if !drawing.surfaces[0].is_paced() {
                let period = Duration::from_secs_f32(events.refresh_hz.recip());
                drawing.due = (drawing.due + period).max(Instant::now());
                std::thread::sleep(drawing.due.saturating_duration_since(Instant::now()));
            }
            Ok(())
        })
    }
}

impl Drawing {
    /// The fastest GPU may have no way to the screen, so each is tried in turn.
    fn new(events: &Events) -> Result<Drawing> {
        let extensions = ash_window::enumerate_required_extensions(events.windows[0].display_handle()?.as_raw())?;
        let open = |rank| Drawing::on(Gpu::new(&Ranked(rank), extensions, &[khr::swapchain::NAME])?, events);
        open(0).or_else(|failure| {
            let Some(drawing) = (1..MOST_GPUS).find_map(|rank| open(rank).ok()) else { return Err(failure) };
            tracing::warn!("drawing with a slower device, because {failure:#}");
            Ok(drawing)
        })
    }

    fn on(gpu: Rc<Gpu>, events: &Events) -> Result<Drawing> {
        let mut surfaces: Vec<Rc<Surface>> = Vec::new();
        for (window, spec) in events.windows.iter().zip(&events.specs) {
            surfaces.push(Surface::new(&gpu, window, spec.layers)?);
        }
        ensure!(
            surfaces.iter().all(|surface| surface.format == surfaces[0].format),
            "the screens differ in colour format; set them alike"
        );
        let tiled_layers = [1, 2].map(|layers| events.specs.iter().any(|spec| spec.layers == layers));
        // Multisampling is slow on a software driver.
        let options =
            Options { tiled_layers, multisampled: !gpu.is_software(), ..Options::live(&gpu, surfaces[0].format) };
        Ok(Drawing {
            renderer: Renderer::new(&gpu, options)?,
            swapchains: surfaces.iter().map(|_| None).collect(),
            surfaces,
            due: Instant::now(),
        })
    }
}
