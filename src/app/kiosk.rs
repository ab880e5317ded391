//! What an unattended exhibit does as visitors come and go.

use std::sync::Arc;

use glam::DVec3;
use strum::VariantArray;

use super::grab_hint::GrabHint;
use super::menus::Menus;
use super::presence::{Presence, PresenceEvent};
use super::snapshot::Snapshot;
use super::visit::Visit;
use crate::effect::{Effect, StorageRequest};
use crate::exhibit::{Exhibit, object};
use crate::formats::site::Site;
use crate::input::Input;
use crate::settings::{FaceId, Mood, Person, Shot};
use crate::stations::StationId;

/// The attract loop: a station, any shot that fills a screen, and any distance in metres that the object flutters to.
/// With none, the face looks out and smiles. Each lasts `ATTRACT_SHOT_S`, and each round has another of the cast.
const ATTRACT_LOOP: [(StationId, Option<Shot>, Option<f64>); 9] = [
    (StationId::Face, Some(Shot::Face), None),
    (StationId::Near, Some(Shot::Eyes), Some(2.0)),
    (StationId::Near, Some(Shot::Eyes), Some(0.08)),
    (StationId::Near, None, Some(2.0)),
    (StationId::Near, None, Some(0.1)),
    (StationId::Inside, Some(Shot::Lens), Some(2.0)),
    (StationId::Inside, Some(Shot::Lens), Some(0.1)),
    (StationId::Muscles, Some(Shot::Eyes), Some(2.0)),
    (StationId::Muscles, Some(Shot::Eyes), Some(0.08)),
];
const ATTRACT_SHOT_S: f32 = 4.0;

pub struct Kiosk {
    presence: Presence,
    introduces: bool,
    /// The words of the attract loop, which every snapshot of it shares.
    invitation: Arc<str>,
}

impl Kiosk {
    pub fn new(site: &Site, introduces: bool) -> Kiosk {
        Kiosk { presence: Presence::new(site.idle_s, site.countdown_s), introduces, invitation: Arc::default() }
    }

    pub fn update(&mut self, input: &Input, seconds: f32, visit: &mut Visit) {
        let last_shot = self.attract_shot();
        match self.presence.update(input, seconds) {
            Some(PresenceEvent::Arrived) => {
                forget_visitor(visit);
                if self.introduces {
                    visit.start_introduction();
                    // The touch that woke it was aimed at another page.
                    visit.hands.ignore_presses();
                }
            }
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
            attract(shot, visit);
        }
    }

    /// A teacher who finds it empty ends the attract loop, as a visitor does.
    pub fn note_teacher(&mut self, visit: &mut Visit) {
        if self.presence.empty_s().is_some() {
            visit.reset();
        }
        self.presence.note_teacher();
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

    pub fn add_notices(&mut self, snapshot: &mut Snapshot) {
        let language = &snapshot.exhibit.language;
        if self.presence.empty_s().is_some() {
            if *self.invitation != *language.text("attract") {
                self.invitation = language.text("attract").into();
            }
            snapshot.banner = self.invitation.clone();
        }
        if let Some(left_s) = self.presence.countdown_s() {
            snapshot.alert = language.format("countdown", &[("seconds", &left_s.ceil())]);
        }
    }
}

fn attract(shot: usize, visit: &mut Visit) {
    let (station, filled_shot, distance_m) = ATTRACT_LOOP[shot % ATTRACT_LOOP.len()];
    visit.change_station(if station.is_offered(&visit.site, visit.is_kiosk) { station } else { StationId::Welcome });
    visit.menus.filled_shot = filled_shot;
    let exhibit = &mut visit.exhibit;
    exhibit.settings.set_mood(if distance_m.is_some() { Mood::Neutral } else { Mood::Joy });
    exhibit.settings.object_shown = distance_m.is_some();
    exhibit.object_goal_m = None;
    if let Some(distance_m) = distance_m {
        object::flutter_to(exhibit, DVec3::Z * distance_m);
    }
    // A site that has chosen a face keeps it.
    let round = shot / ATTRACT_LOOP.len();
    if round > 0 && visit.site.face.is_none() {
        exhibit.settings.viewing.choose_face(Some(FaceId::Cast(Person::VARIANTS[round % Person::VARIANTS.len()])));
    }
}

fn count_visit(stayed_s: f32, visit: &mut Visit) {
    visit.effects.push(Effect::Storage(StorageRequest::CountVisit { seconds: stayed_s.round() as u64 }));
}

/// Leaves nothing of the last visitor.
fn forget_visitor(visit: &mut Visit) {
    visit.stop_recording();
    visit.reset();
    let Exhibit { settings, state, arrangement, placement, viewer, object_goal_m, is_on_page, .. } = visit.exhibit;
    let screen = visit.exhibit.screen.take();
    visit.exhibit = Exhibit {
        arrangement,
        placement,
        viewer,
        screen,
        object_goal_m,
        is_on_page,
        ..Exhibit::new(settings, state, &visit.site)
    };
    visit.menus = Menus { reading: visit.site.reading, volume: visit.opening_volume, ..Menus::default() };
    visit.narrator.forget_guide();
    visit.hands.hint = GrabHint::default();
    visit.panels.focus = None;
    visit.lay_out();
}
