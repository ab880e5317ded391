//! An ordinary window.

use anyhow::Result;

use super::windows::{WindowSpec, Windows};
use super::{Display, Governor, Haptics, Next, Viewpoint};
use crate::input::Pose;
use crate::scene::{Content, Scene, Tile, Viewport};

pub struct Window {
    windows: Windows,
    tile: [Tile; 1],
}

impl Window {
    /// A kiosk's window fills the screen, and cannot be closed.
    pub fn open((width, height): (u32, u32), kiosk: bool) -> Result<Window> {
        let attributes = winit::window::Window::default_attributes()
            .with_title("Ocularium")
            .with_inner_size(winit::dpi::LogicalSize::new(width, height));
        let spec = WindowSpec { attributes, monitor: None, fullscreen: kiosk, layers: 1 };
        let windows = Windows::open(vec![spec], kiosk)?;
        Ok(Window { windows, tile: [Tile { defers_text: true, ..Tile::whole(None) }] })
    }

    /// Waits until the last frame has been drawn.
    pub fn finish(&self) {
        self.windows.finish();
    }
}

impl Display for Window {
    fn next(&mut self, viewpoint: &Viewpoint) -> Result<Next> {
        let visible = self.windows.pump()?;
        if self.windows.events.closed {
            return Ok(Next::Quit);
        }
        if !visible {
            return Ok(Next::Wait);
        }
        let size = self.windows.size(0);
        let view = viewpoint.view(size.x / size.y);
        let input =
            self.windows.events.input.take(|cursor| Some(Pose::looking(view.position, view.ray(cursor / size))));
        Ok(Next::Frame(Box::new(input)))
    }

    fn show(&mut self, scene: &Scene, viewpoint: &Viewpoint, _: Haptics) -> Result<()> {
        let size = self.windows.size(0);
        let view = viewpoint.view(size.x / size.y);
        let viewports = [Viewport::whole(view)];
        self.tile[0].view = Some(view);
        let content = if self.windows.governor.resolution() < 1.0 {
            Content::Tiles(&self.tile)
        } else {
            Content::Viewports(&viewports)
        };
        self.windows.draw(scene, &[content], false)
    }

    fn present(&mut self) -> Result<()> {
        self.windows.present()
    }

    fn governor(&mut self) -> Option<&mut Governor> {
        Some(&mut self.windows.governor)
    }
}
