//! What an unattended exhibit does as visitors come and go.

use super::grab_hint::GrabHint;
use super::menus::Menus;
use super::perform::perform;
use super::presence::{Presence, PresenceEvent};
use super::snapshot::Snapshot;
use super::visit::Visit;
use crate::effect::{Effect, StorageRequest};
use crate::exhibit::{Command, Exhibit};
use crate::formats::site::Site;
use crate::input::Input;
use crate::stations::StationId;

/// The attract loop: a station and the object's distance in metres, each for `ATTRACT_SHOT_S`.
const ATTRACT_LOOP: [(StationId, f64); 6] = [
    (StationId::Welcome, 0.3),
    (StationId::Welcome, 0.09),
    (StationId::Near, 0.3),
    (StationId::Near, 0.09),
    (StationId::Muscles, 0.3),
    (StationId::Muscles, 0.09),
];
const ATTRACT_SHOT_S: f32 = 4.0;

pub struct Kiosk {
    pub presence: Presence,
}

impl Kiosk {
    pub fn new(site: &Site) -> Kiosk {
        Kiosk { presence: Presence::new(site.idle_s, site.countdown_s) }
    }

    pub fn update(&mut self, input: &Input, seconds: f32, visit: &mut Visit) {
        let last_shot = self.attract_shot();
        match self.presence.update(input, seconds) {
            Some(PresenceEvent::Arrived) => forget_visitor(visit),
            Some(PresenceEvent::Settled) => visit.is_placed = false,
            Some(PresenceEvent::Left { stayed_s }) => {
                count_visit(stayed_s, visit);
                forget_visitor(visit);
            }
            None => {}
        }
        if let Some(shot) = self.attract_shot()
            && last_shot != Some(shot)
        {
            let (station, distance_m) = ATTRACT_LOOP[shot % ATTRACT_LOOP.len()];
            visit.change_station(if visit.site.offers(station.spec().id) { station } else { StationId::Welcome });
            perform(visit, Command::SendObject(distance_m).into());
        }
    }

    /// How many shots of the attract loop have gone by, while there is nobody.
    fn attract_shot(&self) -> Option<usize> {
        self.presence.empty_s().map(|empty_s| (empty_s / ATTRACT_SHOT_S) as usize)
    }

    /// Counts a visit that is cut short by the program's end.
    pub fn close(&mut self, visit: &mut Visit) {
        if let Some(PresenceEvent::Left { stayed_s }) = self.presence.end_visit() {
            count_visit(stayed_s, visit);
        }
    }

    pub fn add_notices(&self, snapshot: &mut Snapshot) {
        let language = &snapshot.exhibit.language;
        if self.presence.empty_s().is_some() {
            snapshot.banner = language.text("attract").into();
        }
        if let Some(left_s) = self.presence.countdown_s() {
            snapshot.alert = language.format("countdown", &[("seconds", &left_s.ceil())]);
        }
    }
}

fn count_visit(stayed_s: f32, visit: &mut Visit) {
    visit.effects.push(Effect::Storage(StorageRequest::CountVisit { seconds: stayed_s.round() as u64 }));
}

/// Leaves nothing of the last visitor.
fn forget_visitor(visit: &mut Visit) {
    visit.stop_recording();
    visit.reset();
    let Exhibit { settings, state, arrangement, placement, viewer, object_goal_m, .. } = visit.exhibit;
    visit.exhibit =
        Exhibit { arrangement, placement, viewer, object_goal_m, ..Exhibit::new(settings, state, &visit.site) };
    visit.menus = Menus { reading: visit.site.reading, ..Menus::default() };
    visit.hands.hint = GrabHint::default();
    visit.panels.focus = None;
    visit.lay_out();
}
