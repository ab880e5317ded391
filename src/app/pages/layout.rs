//! Brings a visit's panels up to date.

use super::inputs::Inputs;
use super::{Context, in_room, move_distance_sliders};
use crate::app::screen;
use crate::app::snapshot::Signs;
use crate::app::visit::Visit;
use crate::exhibit::panels;

impl Visit {
    /// What the panels are described from.
    pub fn page_context(&self) -> Context<'_> {
        Context {
            site: &self.site,
            exhibit: &self.exhibit,
            stations: &self.stations,
            station: self.station,
            menus: &self.menus,
            lesson: self.lesson.as_ref(),
            simulation: &self.simulation,
            subtitle: self.subtitle(),
            is_kiosk: self.is_kiosk,
            shows_teacher_panel: self.menus.shows_teacher_panel,
            screen_width: None,
        }
    }

    fn panel_inputs(&self) -> Inputs {
        Inputs::of(self, &self.page_context(), &self.panels.shown)
    }

    pub fn lay_out_if_changed(&mut self) {
        if self.panels.inputs == Some(self.panel_inputs()) {
            move_distance_sliders(&mut self.panels.shown, &self.exhibit);
        } else {
            self.lay_out();
        }
    }

    /// Describes the panels afresh, and gives them their places.
    pub fn lay_out(&mut self) {
        let mut layouter = std::mem::take(&mut self.panels.layouter);
        let context = self.page_context();
        let on_screen = |earlier| {
            if self.exhibit.is_on_page {
                screen::lay_out_shots(earlier, &context)
            } else {
                screen::lay_out(earlier, &context, &mut layouter)
            }
        };
        let (screen, panels) = match self.exhibit.screen.as_ref().map(on_screen) {
            Some((screen, panels)) => (Some(screen), panels),
            None => (None, in_room(&context, &mut layouter)),
        };
        self.exhibit.screen = screen;
        self.panels.layouter = layouter;
        self.panels.update(panels);
        self.exhibit.trays = panels::trays(&self.panels.shown);
        self.panels.signs = Signs::of(self);
        self.panels.inputs = Some(self.panel_inputs());
    }
}
