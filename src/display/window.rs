//! An ordinary window.

use std::rc::Rc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use glam::{Vec2, vec2};
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::keyboard::NamedKey;
use winit::platform::pump_events::EventLoopExtPumpEvents;
use winit::window::{Fullscreen, WindowId};

use super::swapchain::{Surface, Swapchain};
use super::{Display, Next};
use crate::input::desk::Desk;
use crate::render::{Renderer, Scene, Shape, View};

pub struct Window {
    renderer: Renderer,
    swapchain: Option<Swapchain>,
    surface: Rc<Surface>,
    events: Events,
    event_loop: EventLoop<()>,
}

#[derive(Default)]
struct Events {
    size: (u32, u32),
    opened: Option<Result<winit::window::Window, winit::error::OsError>>,
    desk: Desk,
    resized: bool,
    closed: bool,
    toggle_fullscreen: bool,
}

impl ApplicationHandler for Events {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        let attributes = winit::window::Window::default_attributes().with_title("Ocularium");
        self.opened = Some(
            event_loop
                .create_window(attributes.with_inner_size(winit::dpi::LogicalSize::new(self.size.0, self.size.1))),
        );
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match &event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => self.closed = true,
            WindowEvent::Resized(_) => self.resized = true,
            WindowEvent::KeyboardInput { event, .. } if event.logical_key == NamedKey::F11 => {
                self.toggle_fullscreen |= event.state.is_pressed() && !event.repeat
            }
            _ => self.desk.hear(&event),
        }
    }
}

impl Window {
    pub fn open(size: (u32, u32)) -> Result<Window> {
        // The library's own message names a line of its source, which is no help to anyone.
        let mut event_loop = EventLoop::new().map_err(|_| {
            anyhow!("there is no screen to open a window on; set DISPLAY, or use `ocularium render` for pictures")
        })?;
        let mut events = Events { size, ..Events::default() };
        event_loop.pump_app_events(Some(Duration::ZERO), &mut events);
        let surface = Surface::new(events.opened.take().context("the window did not open")??)?;
        let gpu = &surface.gpu;
        let renderer = Renderer::new(
            gpu,
            Shape::flat(size.0, size.1, 1, surface.format),
            gpu.depth_formats()[0],
            Renderer::live_sight_size(gpu),
        )?;
        Ok(Window { renderer, swapchain: None, surface, events, event_loop })
    }

    fn size(&self) -> Vec2 {
        let size = self.surface.window.inner_size();
        vec2(size.width as f32, size.height as f32).max(Vec2::ONE)
    }
}

impl Display for Window {
    fn next(&mut self, camera: &dyn Fn(f32) -> View) -> Result<Next> {
        self.event_loop.pump_app_events(Some(Duration::ZERO), &mut self.events);
        if self.events.closed {
            return Ok(Next::Quit);
        }
        if std::mem::take(&mut self.events.toggle_fullscreen) {
            let window = &self.surface.window;
            window.set_fullscreen(window.fullscreen().is_none().then_some(Fullscreen::Borderless(None)));
        }
        if std::mem::take(&mut self.events.resized) || self.swapchain.is_none() {
            // A surface can have only one swapchain, so the old one goes first.
            self.swapchain = None;
            self.swapchain = Swapchain::new(&self.surface)?;
        }
        let size = self.size();
        Ok(if self.swapchain.is_some() {
            Next::Frame(Box::new(self.events.desk.take(&camera(size.x / size.y), size)))
        } else {
            Next::Wait
        })
    }

    fn show(&mut self, scene: &Scene, camera: &dyn Fn(f32) -> View, _: [Option<f32>; 2]) -> Result<()> {
        let size = self.size();
        if let Some(swapchain) = &mut self.swapchain {
            self.events.resized |= !swapchain.present(&mut self.renderer, scene, camera(size.x / size.y))?;
        }
        Ok(())
    }
}
