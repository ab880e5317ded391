//! An ordinary window.

use anyhow::Result;

use super::screens::{Screens, Wish};
use super::{Display, Governor, Next, Outlook};
use crate::input::Pose;
use crate::render::{Content, Scene, Tile};

pub struct Window {
    screens: Screens,
    tile: [Tile; 1],
}

impl Window {
    /// A kiosk's fills the screen, and cannot be closed.
    pub fn open((width, height): (u32, u32), kiosk: bool) -> Result<Window> {
        let attributes = winit::window::Window::default_attributes()
            .with_title("Ocularium")
            .with_inner_size(winit::dpi::LogicalSize::new(width, height));
        let screens = Screens::open(vec![Wish { attributes, monitor: None, fullscreen: kiosk, layers: 1 }], kiosk)?;
        Ok(Window { screens, tile: [Tile { is_plain: true, ..Tile::whole(None) }] })
    }

    /// Waits until the last frame has been drawn.
    pub fn finish(&self) {
        self.screens.finish();
    }
}

impl Display for Window {
    fn next(&mut self, outlook: &Outlook) -> Result<Next> {
        let (visible, size) = (self.screens.pump()?, self.screens.size(0));
        let view = outlook.view(size.x / size.y);
        Ok(match (self.screens.events.closed, visible) {
            (true, _) => Next::Quit,
            (_, false) => Next::Wait,
            _ => Next::Frame(Box::new(
                self.screens.events.desk.take(|cursor| Some(Pose::looking(view.position, view.ray(cursor / size)))),
            )),
        })
    }

    fn show(&mut self, scene: &Scene, outlook: &Outlook, _: [Option<f32>; 2]) -> Result<()> {
        let size = self.screens.size(0);
        let view = [outlook.view(size.x / size.y)];
        self.tile[0].view = Some(view[0]);
        let content =
            if self.screens.governor.resolution() < 1.0 { Content::Tiles(&self.tile) } else { Content::Views(&view) };
        self.screens.draw(scene, &[content], false)
    }

    fn present(&mut self) -> Result<()> {
        self.screens.present()
    }

    fn governor(&mut self) -> Option<&mut Governor> {
        Some(&mut self.screens.governor)
    }
}
