//! The spectator window, while someone else has the headset: the teacher's input, and the audience's picture.

use super::keyboard::Keyboard;
use super::kiosk::Kiosk;
use super::pages::{self, Context};
use super::perform::perform;
use super::picking::pick_panel;
use super::snapshot::Snapshot;
use super::visit::{USUAL_STATION, Visit};
use crate::exhibit::panels::{self, Slot};
use crate::exhibit::{Pointer, Target};
use crate::input::{Device, Input};
use crate::stations::StationId;

#[derive(Default)]
pub struct Teacher {
    mouse: Option<Pointer>,
}

fn has_panel(visit: &Visit) -> bool {
    !visit.is_kiosk || visit.site.teacher_panel
}

impl Teacher {
    pub fn update(&mut self, input: &Input, keyboard: &Keyboard, kiosk: Option<&mut Kiosk>, visit: &mut Visit) {
        if !has_panel(visit) {
            return;
        }
        if let Some(kiosk) = kiosk
            && (!input.keys.is_empty() || input.is_pressing())
        {
            kiosk.presence.note_teacher();
        }
        visit.exhibit.settings.orbit_camera(input.orbit.as_dvec3());
        press_keys(input, keyboard, visit);
        self.use_mouse(input, visit);
    }

    fn use_mouse(&mut self, input: &Input, visit: &mut Visit) {
        let was_pressed = self.mouse.take().is_some_and(|pointer| pointer.hand.pressed);
        let Some(hand) = input.hands[1].filter(|hand| hand.device == Device::Mouse) else { return };
        let content = pages::console(&Context { shows_teacher_panel: true, ..visit.page_context() });
        let panel = Slot::Console.panel(content, &visit.exhibit, &mut visit.panels.layouter);
        let target = pick_panel(&panel, 0, hand.aim).map(|hit| hit.target);
        self.mouse = Some(Pointer { target, ..Pointer::idle(hand) });
        if let Some(Target::Panel { widget: Some(widget), .. }) = target
            && let Some(action) = panel.layout.widgets[widget].action
            && hand.pressed
            && !was_pressed
        {
            perform(visit, action);
        }
    }

    /// The visitor's snapshot from a steady camera, with the cutaway and the plots even at the opening scene.
    pub fn audience(&self, visitors: &Snapshot, visit: &mut Visit) -> Snapshot {
        let station = if visit.station == StationId::Welcome { USUAL_STATION } else { visit.station };
        let mut snapshot =
            Snapshot { station: visit.stations.view(station), focused: None, grab_hint_s: None, ..visitors.clone() };
        let exhibit = &mut snapshot.exhibit;
        exhibit.arrange(station.spec().arrangement);
        exhibit.viewer = exhibit.viewpoint().camera;

        let shows_teacher_panel = has_panel(visit);
        let descriptions = pages::describe(&Context { exhibit, station, shows_teacher_panel, ..visit.page_context() });
        snapshot.panels = visit.panels.place(descriptions, exhibit);
        exhibit.trays = panels::trays(&snapshot.panels);
        if shows_teacher_panel {
            // The visitor's own console has gone, so their rays to it go too, and a lesson's words hang overhead.
            self.replace_pointers(&mut exhibit.pointers);
            if let Some(lesson) = &visit.lesson
                && snapshot.banner.is_empty()
            {
                snapshot.banner = lesson.text(visit.menus.reading, &exhibit.language);
            }
        }
        snapshot
    }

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
