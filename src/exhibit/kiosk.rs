//! What the exhibit does as visitors come and go.

use super::attendant::Turn;
use super::menus::Menus;
use super::panels::Action;
use super::{Errand, Exhibit, Snapshot, opening_settings};
use crate::controls::Station;
use crate::input::Input;

/// The attract loop: a station and a distance, each for `ATTRACTION_S`.
const ATTRACTIONS: [(Station, f64); 6] = [
    (Station::Welcome, 0.3),
    (Station::Welcome, 0.09),
    (Station::Near, 0.3),
    (Station::Near, 0.09),
    (Station::Muscles, 0.3),
    (Station::Muscles, 0.09),
];
const ATTRACTION_S: f32 = 4.0;

impl Exhibit {
    pub(super) fn attend(&mut self, input: &Input, seconds: f32) {
        let Some(attendant) = &mut self.attendant else { return };
        let before_s = attendant.attracting_s();
        let (turn, after_s) = (attendant.watch(input, seconds), attendant.attracting_s());
        turn.into_iter().for_each(|turn| self.take_turn(turn));
        let [before, after] =
            [before_s, after_s].map(|waited_s| waited_s.map(|waited_s| (waited_s / ATTRACTION_S) as usize));
        if let Some(index) = after.filter(|_| before != after) {
            let (station, distance_m) = ATTRACTIONS[index % ATTRACTIONS.len()];
            self.change_station(if self.site.stations.contains(&station) { station } else { Station::Welcome });
            self.act(Action::Send(distance_m));
        }
    }

    /// Counts a visit that is cut short by the program's end.
    pub fn close(&mut self) {
        self.stop_recording();
        if let Some(Turn::Left { stayed_s }) = self.attendant.as_mut().and_then(|attendant| attendant.see_out()) {
            self.count_visit(stayed_s);
        }
    }

    fn count_visit(&mut self, stayed_s: f32) {
        self.errands.push(Errand::Count([1, stayed_s.round() as u64, 0]));
    }

    fn take_turn(&mut self, turn: Turn) {
        match turn {
            Turn::Settled => self.placed = false,
            Turn::Arrived => self.clean(),
            Turn::Left { stayed_s } => {
                self.count_visit(stayed_s);
                self.clean();
            }
        }
    }

    /// Leaves nothing of the last visitor.
    fn clean(&mut self) {
        self.start_again(Station::Welcome);
        self.repeople(super::people::REGULARS);
        let Snapshot { placement, viewer, state, pattern, .. } = self.snapshot;
        let placement = super::Placement { closeness: 1.0, ..placement };
        let settings = crate::controls::Settings { object_m: self.snapshot.settings.object_m, ..opening_settings() };
        self.snapshot = Snapshot { placement, viewer, pattern, ..Snapshot::new(settings, state, &self.site) };
        self.menus = Menus { reading: self.site.reading, ..Menus::default() };
        self.unheld_s = None;
        self.lay_out();
    }

    /// The words over the head, and those that stay in view.
    pub(super) fn notices(&self) -> [String; 2] {
        let (words, attendant) = (&self.snapshot.words, self.attendant.as_ref());
        let banner = match self.pace {
            _ if attendant.is_some_and(|attendant| attendant.attracting_s().is_some()) => words.say("attract").into(),
            0.0 => words.say("frozen").into(),
            ..1.0 => words.fill("slowed", &[("times", &self.pace.recip())]),
            _ if self.recorder.is_some() => words.say("recording").into(),
            _ if self.replay.is_some() => words.say("replaying").into(),
            _ => String::new(),
        };
        let countdown = attendant.and_then(|attendant| attendant.countdown_s());
        [banner, countdown.map_or(String::new(), |left_s| words.fill("countdown", &[("seconds", &left_s.ceil())]))]
    }
}
