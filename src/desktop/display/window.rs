//! An ordinary window.

use anyhow::Result;

use super::events::WindowSpec;
use super::windows::Windows;
use super::{Display, Governor, Haptics, Next, Viewpoint};
use crate::app::title_card;
use crate::exhibit::draw::Resolution;
use crate::input::Input;
use crate::scene::text::Typesetter;
use crate::scene::{Content, Scene};

pub struct Window {
    windows: Windows,
}

impl Window {
    /// A kiosk's window fills the screen, and cannot be closed.
    pub fn open((width, height): (u32, u32), kiosk: bool) -> Result<Window> {
        let attributes = winit::window::Window::default_attributes()
            .with_title("Ocularium")
            .with_inner_size(winit::dpi::LogicalSize::new(width, height));
        let spec = WindowSpec { attributes, monitor: None, fullscreen: kiosk, layers: 1 };
        Ok(Window { windows: Windows::open(vec![spec], kiosk)? })
    }

    /// Only to see that it can.
    pub fn show_blank(&mut self) -> Result<()> {
        self.show_still(&Scene::default())
    }

    /// A software driver compiles each shader as it is first used, which holds up the very first frame for seconds.
    pub fn show_title_if_slow(&mut self, title: &str, typesetter: &mut Typesetter) -> Result<()> {
        if !self.windows.is_software() {
            return Ok(());
        }
        self.show_still(&title_card(title, self.windows.size(0), typesetter))
    }

    fn show_still(&mut self, scene: &Scene) -> Result<()> {
        if self.windows.pump()? {
            self.windows.draw(scene, &[Content::Viewports], true)?;
            self.windows.present()?;
        }
        Ok(())
    }

    /// Waits until the last frame has been drawn.
    pub fn finish(&self) {
        self.windows.finish();
    }
}

impl Display for Window {
    fn next(&mut self, _: &Viewpoint) -> Result<Next> {
        let visible = self.windows.pump()?;
        if self.windows.events.closed {
            return Ok(Next::Quit);
        }
        if !visible {
            return Ok(Next::Wait);
        }
        let size = self.windows.size(0);
        Ok(Next::Frame(Box::new(Input { screen: Some(size), ..self.windows.events.input.take(size) })))
    }

    fn show(&mut self, scene: &Scene, _: &Viewpoint, _: Haptics) -> Result<()> {
        self.windows.draw(scene, &[Content::Viewports], false)
    }

    fn present(&mut self) -> Result<()> {
        self.windows.present()
    }

    fn resolution(&self) -> Resolution {
        Resolution::of_screen(self.windows.size(0).y * self.windows.governor.resolution())
    }

    fn governor(&mut self) -> Option<&mut Governor> {
        Some(&mut self.windows.governor)
    }
}
