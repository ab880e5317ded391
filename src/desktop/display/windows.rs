//! Windows on the desktop, all drawn by one renderer and presented together.

use std::rc::Rc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use ash::khr;
use glam::{Vec2, vec2};
use winit::application::ApplicationHandler;
use winit::dpi::PhysicalPosition;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::keyboard::NamedKey;
use winit::platform::pump_events::EventLoopExtPumpEvents;
use winit::raw_window_handle::HasDisplayHandle;
use winit::window::{Fullscreen, Window, WindowAttributes, WindowId};

use super::governor::Governor;
use super::swapchain::{Surface, Swapchain};
use crate::desktop::input::window::WindowInput;
use crate::scene::Content;
use crate::scene::Scene;
use crate::vulkan::{AfterDraw, Gpu, Loader, Options, Renderer, Target};

/// Software drawing aims at 20 frames a second.
const SOFTWARE_FRAME_MS: f32 = 50.0;
/// About how many pixels a software driver draws in that time.
const SOFTWARE_PIXELS: f32 = 250_000.0;
/// For a monitor that does not report its refresh rate.
const DEFAULT_MILLIHERTZ: u32 = 60_000;

/// How to open one window.
#[derive(Clone)]
pub struct WindowSpec {
    pub attributes: WindowAttributes,
    pub monitor: Option<usize>,
    pub fullscreen: bool,
    /// Two for quad-buffered stereo.
    pub layers: u32,
}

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
}

#[derive(Default)]
pub struct Events {
    specs: Vec<WindowSpec>,
    pub windows: Vec<Rc<Window>>,
    failure: Option<anyhow::Error>,
    pub input: WindowInput,
    /// The window that the mouse was last in.
    pub pointed: usize,
    resized: bool,
    pub closed: bool,
    /// Whether visitors are kept from closing the windows or leaving full screen.
    locked: bool,
}

impl Events {
    fn open(event_loop: &ActiveEventLoop, spec: &WindowSpec) -> Result<Rc<Window>> {
        let monitors: Vec<_> = event_loop.available_monitors().collect();
        let monitor = match spec.monitor {
            Some(index) => {
                let absent = || anyhow!("there is no monitor {index}; this PC has {}, counted from 0", monitors.len());
                Some(monitors.get(index).ok_or_else(absent)?.clone())
            }
            None => None,
        };
        let mut attributes = spec.attributes.clone();
        if let Some(monitor) = &monitor {
            let origin = monitor.position();
            let offset = match attributes.position {
                Some(position) => position.to_physical::<i32>(1.0),
                None => PhysicalPosition::new(0, 0),
            };
            attributes = attributes.with_position(PhysicalPosition::new(origin.x + offset.x, origin.y + offset.y));
        }
        let fullscreen = spec.fullscreen.then_some(Fullscreen::Borderless(monitor));
        let window = event_loop.create_window(attributes.with_fullscreen(fullscreen))?;
        Ok(Rc::new(window))
    }
}

impl ApplicationHandler for Events {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        match self.specs.iter().map(|spec| Events::open(event_loop, spec)).collect() {
            Ok(windows) => self.windows = windows,
            Err(error) => self.failure = Some(error),
        }
    }

    fn window_event(&mut self, _: &ActiveEventLoop, id: WindowId, event: WindowEvent) {
        let Some(index) = self.windows.iter().position(|window| window.id() == id) else { return };
        match &event {
            WindowEvent::CloseRequested => self.closed |= !self.locked,
            WindowEvent::Destroyed => self.closed = true,
            WindowEvent::Resized(_) => self.resized = true,
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } if event.logical_key == NamedKey::F11 => {
                let window = &self.windows[index];
                if event.state.is_pressed() && !event.repeat && !self.locked {
                    let toggled = if window.fullscreen().is_some() { None } else { Some(Fullscreen::Borderless(None)) };
                    window.set_fullscreen(toggled);
                }
            }
            _ => {
                if matches!(event, WindowEvent::CursorMoved { .. } | WindowEvent::Touch(_)) {
                    self.pointed = index;
                }
                self.input.handle_event(&event)
            }
        }
    }
}

impl Windows {
    /// A process can do this only once, but on any thread.
    pub fn open(specs: Vec<WindowSpec>, locked: bool) -> Result<Windows> {
        let mut builder = EventLoop::builder();
        #[cfg(target_os = "linux")]
        winit::platform::x11::EventLoopBuilderExtX11::with_any_thread(&mut builder, true);
        #[cfg(windows)]
        winit::platform::windows::EventLoopBuilderExtWindows::with_any_thread(&mut builder, true);
        // The library's own message names a line of its source, which is no help to anyone.
        let event_loop = builder.build().map_err(|_| {
            anyhow!("there is no screen to open a window on; set DISPLAY, or use `ocularium render` for pictures")
        })?;
        let events = Events { specs, locked, ..Events::default() };
        let mut windows = Windows { drawing: None, events, event_loop, governor: Governor::default() };
        windows.event_loop.pump_app_events(Some(Duration::ZERO), &mut windows.events);
        if let Some(error) = windows.events.failure.take() {
            return Err(error);
        }
        ensure!(!windows.events.windows.is_empty(), "the window did not open");
        let drawing = Drawing::new(&windows.events)?;
        let is_software = drawing.surfaces[0].gpu.is_software();
        windows.drawing = Some(drawing);
        if is_software {
            let pixels: f32 =
                (0..windows.events.windows.len()).map(|window| windows.size(window).element_product()).sum();
            windows.governor = Governor::expecting(pixels / SOFTWARE_PIXELS);
        }
        Ok(windows)
    }

    pub fn size(&self, window: usize) -> Vec2 {
        let size = self.events.windows[window].inner_size();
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

    /// Waits for the GPU, and handles the desktop's events. Returns whether there is anything to draw on.
    pub fn pump(&mut self) -> Result<bool> {
        if let Some(drawing) = &mut self.drawing {
            // Input is read after the wait, to be as fresh as possible. A failure here recurs when drawing.
            let _ = drawing.renderer.prepare();
        }
        self.event_loop.pump_app_events(Some(Duration::ZERO), &mut self.events);
        self.with_drawing(|drawing, events| {
            let resized = std::mem::take(&mut events.resized);
            for (swapchain, surface) in drawing.swapchains.iter_mut().zip(&drawing.surfaces) {
                let outdated = resized || swapchain.as_ref().is_none_or(|swapchain| swapchain.stale);
                if outdated && !events.closed {
                    // A surface can have only one swapchain, so the old one goes first.
                    *swapchain = None;
                    *swapchain = Swapchain::new(surface)?;
                }
            }
            Ok(drawing.swapchains.iter().any(Option::is_some))
        })
    }

    /// `contents` has one entry for each window. With `finish`, the frame is complete on return.
    pub fn draw(&mut self, scene: &Scene, contents: &[Content], finish: bool) -> Result<()> {
        let resolution = self.governor.resolution();
        let (timings, budget_ms) = self.with_drawing(|Drawing { renderer, swapchains, surfaces }, _| {
            renderer.prepare()?;
            for swapchain in swapchains.iter_mut().flatten() {
                swapchain.acquire()?;
            }
            let mut targets = Vec::new();
            let mut acquired = Vec::new();
            let mut drawn = Vec::new();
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
            let budget_ms = if surfaces[0].gpu.is_software() { SOFTWARE_FRAME_MS } else { surfaces[0].frame_ms };
            Ok((renderer.timings(), budget_ms))
        })?;
        if let Some(timings) = timings {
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
        self.with_drawing(|drawing, _| {
            for swapchain in drawing.swapchains.iter_mut().flatten() {
                swapchain.present()?;
            }
            Ok(())
        })
    }
}

impl Drawing {
    fn new(events: &Events) -> Result<Drawing> {
        let extensions = ash_window::enumerate_required_extensions(events.windows[0].display_handle()?.as_raw())?;
        let gpu = Gpu::new(&Loader, extensions, &[khr::swapchain::NAME])?;
        let mut surfaces: Vec<Rc<Surface>> = Vec::new();
        for (window, spec) in events.windows.iter().zip(&events.specs) {
            let reported = window.current_monitor().and_then(|monitor| monitor.refresh_rate_millihertz());
            let millihertz = reported.filter(|&rate| rate > 0).unwrap_or(DEFAULT_MILLIHERTZ);
            surfaces.push(Surface::new(&gpu, window, spec.layers, 1e6 / millihertz as f32)?);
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
        })
    }
}
