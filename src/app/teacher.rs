//! The spectator window, while someone else has the headset: the teacher's input, and the audience's picture.

use std::sync::Arc;

use glam::vec2;

use super::action::Action;
use super::keyboard::Keyboard;
use super::kiosk::Kiosk;
use super::pages::{Context, Inputs, move_distance_sliders};
use super::perform::perform;
use super::picking::pick_panel;
use super::screen;
use super::snapshot::Snapshot;
use super::visit::{USUAL_STATION, Visit};
use crate::exhibit::panels::{self, Panel};
use crate::exhibit::screen::{Screen, place_of, size_for};
use crate::exhibit::{Command, Exhibit, Pointer, Target};
use crate::input::{Device, Input};
use crate::stations::StationId;
use crate::ui::{Layouter, Widget};

#[derive(Default)]
pub struct Teacher {
    mouse: Option<Pointer>,
    /// What the window last showed.
    screen: Option<Screen>,
    panels: Arc<[Panel<Action>]>,
    /// What those were described from.
    inputs: Option<Inputs>,
    layouter: Layouter,
}

fn has_panel(visit: &Visit) -> bool {
    !visit.is_kiosk || visit.site.teacher_panel
}

impl Teacher {
    pub fn update(
        &mut self,
        input: &Input,
        seconds: f32,
        keyboard: &Keyboard,
        kiosk: Option<&mut Kiosk>,
        visit: &mut Visit,
    ) {
        if let Some(size) = input.screen.map(size_for)
            && self.screen.as_ref().is_none_or(|screen| screen.size != size)
        {
            self.screen = Some(Screen::empty(size));
        }
        if let Some(screen) = &mut self.screen {
            screen.advance(seconds);
        }
        if !has_panel(visit) {
            return;
        }
        if let Some(kiosk) = kiosk
            && (!input.keys.is_empty() || input.is_pressing())
        {
            kiosk.note_teacher(visit);
        }
        visit.exhibit.settings.orbit_camera(input.orbit.as_dvec3());
        press_keys(input, keyboard, visit);
        self.use_mouse(input, visit);
    }

    fn use_mouse(&mut self, input: &Input, visit: &mut Visit) {
        let was_pressed = self.mouse.take().is_some_and(|pointer| pointer.hand.pressed);
        let Some(hand) = input.hands[1].filter(|hand| hand.device == Device::Mouse) else { return };
        let on_control = |(index, panel): (usize, &Panel<Action>)| match pick_panel(panel, index, hand.aim)?.target {
            target @ Target::Panel { widget: Some(widget), .. } => Some((target, panel.layout.widgets[widget].clone())),
            _ => None,
        };
        let found = self.panels.iter().enumerate().find_map(on_control);
        self.mouse = Some(Pointer { target: found.as_ref().map(|(target, _)| *target), ..Pointer::idle(hand) });
        let Some((_, Widget { action: Some(action), track, .. })) = found.filter(|_| hand.pressed) else { return };
        match (action, track.zip(place_of(hand.aim))) {
            (Action::Exhibit(command @ Command::DragObject(_)), Some((track, place))) => {
                command.drag((place - track.corner) / track.size, &mut visit.exhibit)
            }
            _ if !was_pressed => perform(visit, action),
            _ => {}
        }
    }

    /// The visitor's snapshot on a flat screen, with the cut eye even at the opening scene.
    pub fn audience(&mut self, visitors: &Snapshot, visit: &Visit) -> Snapshot {
        let station = if visit.station == StationId::Welcome { USUAL_STATION } else { visit.station };
        let mut snapshot =
            Snapshot { station: visit.stations.view(station), focused: None, grab_hint_s: None, ..visitors.clone() };
        let exhibit = &mut snapshot.exhibit;
        exhibit.arrange(station.spec().arrangement);
        self.lay_out_if_changed(exhibit, station, visit);
        exhibit.trays = panels::trays(&self.panels);
        self.replace_pointers(&mut exhibit.pointers);
        Snapshot { panels: self.panels.clone(), ..snapshot }
    }

    /// Puts `exhibit` on the window's screen.
    fn lay_out_if_changed(&mut self, exhibit: &mut Exhibit, station: StationId, visit: &Visit) {
        let earlier = self.screen.get_or_insert_with(|| Screen::empty(size_for(vec2(16.0, 9.0))));
        exhibit.screen = Some(earlier.clone());
        let usual = Context { station, shows_teacher_panel: has_panel(visit), ..visit.page_context() };
        let context = Context { exhibit, ..usual };
        if self.inputs == Some(Inputs::of(visit, &context, &self.panels)) {
            return move_distance_sliders(&mut self.panels, exhibit);
        }
        let (screen, panels) = screen::lay_out(earlier, &context, &mut self.layouter);
        self.panels = panels;
        self.screen = Some(screen);
        exhibit.screen.clone_from(&self.screen);
        self.inputs = Some(Inputs::of(visit, &Context { exhibit, ..usual }, &self.panels));
    }

    /// The visitor's own panels have gone, so their rays to them go too.
    fn replace_pointers(&self, pointers: &mut [Option<Pointer>; 2]) {
        *pointers =
            pointers.map(|pointer| pointer.filter(|pointer| !matches!(pointer.target, Some(Target::Panel { .. }))));
        if self.mouse.is_some()
            && let Some(free) = pointers.iter_mut().find(|pointer| pointer.is_none_or(|pointer| !pointer.holding))
        {
            *free = self.mouse;
        }
    }
}

fn press_keys(input: &Input, keyboard: &Keyboard, visit: &mut Visit) {
    let before = visit.choices();
    let shows_teacher_panel = visit.menus.shows_teacher_panel;
    for key in input.keys.iter().filter(|key| key.down) {
        keyboard.press(&key.name, visit);
    }
    // The teacher's panel must not appear in the headset.
    visit.menus.shows_teacher_panel = shows_teacher_panel;
    let has_acted = visit.choices() != before;
    if let Some(lesson) = &mut visit.lesson {
        lesson.update(has_acted, 0.0, &visit.exhibit);
    }
}
