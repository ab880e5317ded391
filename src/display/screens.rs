//! Windows on the desktop, all drawn by one renderer and presented together.

use std::rc::Rc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use ash::khr;
use glam::{Vec2, vec2};
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::keyboard::NamedKey;
use winit::platform::pump_events::EventLoopExtPumpEvents;
use winit::raw_window_handle::HasDisplayHandle;
use winit::window::{Fullscreen, Window, WindowAttributes, WindowId};

use super::governor::Governor;
use super::swapchain::{Surface, Swapchain};
use crate::input::desk::Desk;
use crate::render::{Content, Gpu, Loader, Options, Renderer, Scene, Target, Then};

/// Software drawing aims at 20 frames a second.
const SOFTWARE_FRAME_MS: f32 = 50.0;
/// About what it draws in that time.
const SOFTWARE_PIXELS: f32 = 250_000.0;
const USUAL_MILLIHERTZ: u32 = 60_000;

/// A window that is wanted.
#[derive(Clone)]
pub struct Wish {
    pub attributes: WindowAttributes,
    pub monitor: Option<usize>,
    pub fullscreen: bool,
    /// Two for quad-buffered stereo.
    pub layers: u32,
}

/// Fields drop in order: what draws, the windows, their event loop.
pub struct Screens {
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
    wishes: Vec<Wish>,
    pub windows: Vec<Rc<Window>>,
    failure: Option<anyhow::Error>,
    pub desk: Desk,
    /// The window that the mouse was last in.
    pub pointed: usize,
    resized: bool,
    pub closed: bool,
    /// Whether visitors are kept from closing it or leaving full screen.
    locked: bool,
}

impl Events {
    fn open(event_loop: &ActiveEventLoop, wish: &Wish) -> Result<Rc<Window>> {
        let monitors: Vec<_> = event_loop.available_monitors().collect();
        let absent = |index| anyhow!("there is no monitor {index}; this PC has {}, counted from 0", monitors.len());
        let monitor =
            wish.monitor.map(|index| monitors.get(index).cloned().ok_or_else(|| absent(index))).transpose()?;
        let mut attributes = wish.attributes.clone();
        if let Some(origin) = monitor.as_ref().map(|monitor| monitor.position()) {
            let within = attributes.position.map_or_else(Default::default, |position| position.to_physical::<i32>(1.0));
            attributes =
                attributes.with_position(winit::dpi::PhysicalPosition::new(origin.x + within.x, origin.y + within.y));
        }
        Ok(Rc::new(
            event_loop.create_window(
                attributes.with_fullscreen(wish.fullscreen.then_some(Fullscreen::Borderless(monitor))),
            )?,
        ))
    }
}

impl ApplicationHandler for Events {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        match self.wishes.iter().map(|wish| Events::open(event_loop, wish)).collect() {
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
            WindowEvent::KeyboardInput { event, .. } if event.logical_key == NamedKey::F11 => {
                let window = &self.windows[index];
                if event.state.is_pressed() && !event.repeat && !self.locked {
                    window.set_fullscreen(window.fullscreen().is_none().then_some(Fullscreen::Borderless(None)));
                }
            }
            _ => {
                if matches!(event, WindowEvent::CursorMoved { .. } | WindowEvent::Touch(_)) {
                    self.pointed = index;
                }
                self.desk.hear(&event)
            }
        }
    }
}

impl Screens {
    /// A process can do this only once, but on any thread.
    pub fn open(wishes: Vec<Wish>, locked: bool) -> Result<Screens> {
        let mut builder = EventLoop::builder();
        #[cfg(target_os = "linux")]
        winit::platform::x11::EventLoopBuilderExtX11::with_any_thread(&mut builder, true);
        #[cfg(windows)]
        winit::platform::windows::EventLoopBuilderExtWindows::with_any_thread(&mut builder, true);
        // The library's own message names a line of its source, which is no help to anyone.
        let event_loop = builder.build().map_err(|_| {
            anyhow!("there is no screen to open a window on; set DISPLAY, or use `ocularium render` for pictures")
        })?;
        let events = Events { wishes, locked, ..Events::default() };
        let mut screens = Screens { drawing: None, events, event_loop, governor: Governor::default() };
        screens.event_loop.pump_app_events(Some(Duration::ZERO), &mut screens.events);
        screens.events.failure.take().map_or(Ok(()), Err)?;
        ensure!(!screens.events.windows.is_empty(), "the window did not open");
        if screens.drawing.insert(Drawing::new(&screens.events)?).surfaces[0].gpu.is_software() {
            let pixels: f32 =
                (0..screens.events.windows.len()).map(|window| screens.size(window).element_product()).sum();
            screens.governor = Governor::expecting(pixels / SOFTWARE_PIXELS);
        }
        Ok(screens)
    }

    pub fn size(&self, window: usize) -> Vec2 {
        let size = self.events.windows[window].inner_size();
        vec2(size.width as f32, size.height as f32).max(Vec2::ONE)
    }

    /// Runs `work`, and after a loss of the GPU makes ready to start afresh.
    fn guarded<T>(&mut self, work: impl FnOnce(&mut Drawing, &mut Events) -> Result<T>) -> Result<T> {
        let drawing = match &mut self.drawing {
            Some(drawing) => drawing,
            None => self.drawing.insert(Drawing::new(&self.events).context(ash::vk::Result::ERROR_DEVICE_LOST)?),
        };
        work(drawing, &mut self.events).inspect_err(|error| _ = self.drawing.take_if(|_| super::is_device_lost(error)))
    }

    /// Hears the desktop, and waits for the GPU. Returns whether there is anything to draw on.
    pub fn pump(&mut self) -> Result<bool> {
        if let Some(drawing) = &mut self.drawing {
            // Input is read after the wait, to be as fresh as it can. A failure shows again below.
            _ = drawing.renderer.prepare();
        }
        self.event_loop.pump_app_events(Some(Duration::ZERO), &mut self.events);
        self.guarded(|drawing, events| {
            let resized = std::mem::take(&mut events.resized);
            for (swapchain, surface) in drawing.swapchains.iter_mut().zip(&drawing.surfaces) {
                if !events.closed && (resized || swapchain.as_ref().is_none_or(|swapchain| swapchain.stale)) {
                    // A surface can have only one swapchain, so the old one goes first.
                    *swapchain = None;
                    *swapchain = Swapchain::new(surface)?;
                }
            }
            Ok(drawing.swapchains.iter().any(Option::is_some))
        })
    }

    /// `contents` has one for each window. With `finish`, the frame is complete on return.
    pub fn draw(&mut self, scene: &Scene, contents: &[Content], finish: bool) -> Result<()> {
        let resolution = self.governor.resolution();
        let (timings, budget_ms) = self.guarded(|Drawing { renderer, swapchains, surfaces }, _| {
            renderer.prepare()?;
            swapchains.iter_mut().flatten().try_for_each(Swapchain::acquire)?;
            let (mut targets, mut acquired, mut drawn) = (Vec::new(), Vec::new(), Vec::new());
            for (swapchain, &content) in swapchains.iter().zip(contents) {
                if let Some((colour, before, after)) = swapchain.as_ref().and_then(Swapchain::acquired) {
                    targets.push(Target { colour, depth: None, content });
                    acquired.push(before);
                    drawn.push(after);
                }
            }
            renderer.resolution = resolution;
            renderer.draw(scene, &targets, Then::Present { acquired: &acquired, drawn: &drawn })?;
            if finish {
                renderer.finish()?;
            }
            let budget_ms = if surfaces[0].gpu.is_software() { SOFTWARE_FRAME_MS } else { surfaces[0].frame_ms };
            Ok((renderer.timings(), budget_ms))
        })?;
        timings.into_iter().for_each(|timings| self.governor.hear(timings.total_ms(), budget_ms));
        Ok(())
    }

    /// A failure shows in the next frame.
    pub fn finish(&self) {
        self.drawing.iter().for_each(|drawing| _ = drawing.renderer.finish());
    }

    pub fn present(&mut self) -> Result<()> {
        self.guarded(|drawing, _| drawing.swapchains.iter_mut().flatten().try_for_each(Swapchain::present))
    }
}

impl Drawing {
    fn new(events: &Events) -> Result<Drawing> {
        let extensions = ash_window::enumerate_required_extensions(events.windows[0].display_handle()?.as_raw())?;
        let gpu = Gpu::new(&Loader, extensions, &[khr::swapchain::NAME])?;
        let surface = |(window, wish): (&Rc<Window>, &Wish)| {
            let millihertz = window.current_monitor().and_then(|monitor| monitor.refresh_rate_millihertz());
            Surface::new(
                &gpu,
                window,
                wish.layers,
                1e6 / millihertz.filter(|&rate| rate > 0).unwrap_or(USUAL_MILLIHERTZ) as f32,
            )
        };
        let surfaces: Vec<Rc<Surface>> =
            events.windows.iter().zip(&events.wishes).map(surface).collect::<Result<_>>()?;
        ensure!(
            surfaces.iter().all(|surface| surface.format == surfaces[0].format),
            "the screens differ in colour format; set them alike"
        );
        let tiled_layers = [1, 2].map(|layers| events.wishes.iter().any(|wish| wish.layers == layers));
        // A software driver pays dearly for each sample.
        let options =
            Options { tiled_layers, multisampled: !gpu.is_software(), ..Options::live(&gpu, surfaces[0].format) };
        Ok(Drawing {
            renderer: Renderer::new(&gpu, options)?,
            swapchains: surfaces.iter().map(|_| None).collect(),
            surfaces,
        })
    }
}
