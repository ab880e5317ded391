//! The teacher and the audience: the spectator's picture, time, and recordings.

use super::attendant::Attendant;
use super::panels::{self, Action};
use super::{Errand, Exhibit, Pointer, Snapshot, Target};
use crate::controls::Station;
use crate::input::{Device, Input};
use crate::rig::Blink;
use crate::scenario::{Player, Recorder};

impl Exhibit {
    /// The steady view for the room, while someone else has the headset.
    pub fn for_audience(&self) -> Snapshot {
        let mut snapshot = self.snapshot.clone();
        if snapshot.settings.viewing.station == Station::Welcome {
            snapshot.settings.viewing.station = Station::Near;
        }
        snapshot.viewer = snapshot.outlook().camera;
        (snapshot.keypad.focus, snapshot.ghost_s) = (None, None);
        let teaching = self.attendant.is_none() || self.site.teacher_panel;
        snapshot.panels = panels::panels(&snapshot, &self.context(teaching));
        if teaching {
            // The visitor's own console has gone, so their rays to it go too, and its words hang overhead.
            snapshot.pointers = snapshot
                .pointers
                .map(|pointer| pointer.filter(|pointer| !matches!(pointer.target, Some(Target::Panel(..)))));
            if let Some(free) = snapshot
                .pointers
                .iter_mut()
                .find(|pointer| pointer.is_none_or(|pointer| !pointer.holding))
                .filter(|_| self.teacher.is_some())
            {
                *free = self.teacher;
            }
            if let Some(course) = self.menus.course.filter(|_| snapshot.banner.is_empty()) {
                snapshot.banner = panels::lesson_text(course, &self.context(false), &snapshot.words);
            }
        }
        snapshot
    }

    /// Takes the spectator window's mouse and keys.
    pub fn teach(&mut self, input: &Input) {
        if self.attendant.is_some() && !self.site.teacher_panel {
            return;
        }
        if !input.keys.is_empty() || input.hands.iter().flatten().any(|hand| hand.pressed) {
            self.attendant.iter_mut().for_each(Attendant::follow_teacher);
        }
        self.orbit(input.orbit.as_dvec3());
        let (before, teaching) = ((self.snapshot.settings, self.flight), self.menus.teaching);
        input.keys.iter().filter(|key| key.down).for_each(|key| self.strike(&key.name));
        self.follow_lesson(before != (self.snapshot.settings, self.flight), 0.0);
        // The teacher's panel must not appear in the headset.
        self.menus.teaching = teaching;
        let was_pressed = self.teacher.take().is_some_and(|pointer| pointer.hand.pressed);
        let Some(hand) = input.hands[1].filter(|hand| hand.device == Device::Mouse) else { return };
        let panels = panels::panels(&self.snapshot, &self.context(true));
        let action = panels[0].meet(hand.aim).and_then(|(_, place)| panels[0].action_at(place));
        self.teacher = Some(Pointer { target: Some(Target::Panel(0, action)), ..Pointer::idle(hand) });
        action.filter(|_| hand.pressed && !was_pressed).into_iter().for_each(|action: Action| self.act(action));
    }

    pub(super) fn blink(&mut self, blink: Blink) {
        self.rig.blink(blink);
        self.recorder.iter_mut().for_each(|recorder| recorder.blink(blink, &self.snapshot.state));
    }

    pub(super) fn start_recording(&mut self) {
        self.stop_replay();
        if self.snapshot.tableau.is_some() {
            self.change_station(Station::Near);
        }
        self.recorder = Some(Recorder::new(&self.snapshot.settings, &self.snapshot.state));
    }

    pub(super) fn stop_recording(&mut self) {
        let words = self.snapshot.words.clone();
        self.errands.extend(self.recorder.take().map(|recorder| Errand::SaveRecording(recorder.finish(), words)));
    }

    pub fn start_replay(&mut self, player: Player) {
        self.stop_recording();
        self.start_again(player.settings.viewing.station);
        self.replay = Some(Box::new(player));
    }

    pub(super) fn stop_replay(&mut self) {
        self.replay = None;
    }

    /// Runs the replay's steps in place of the rig's.
    pub(super) fn play(&mut self, steps: u32) {
        let Some(player) = &mut self.replay else { return };
        for _ in 0..steps {
            player.step();
            self.snapshot.record(player.state());
        }
        self.snapshot.settings = player.settings;
        if player.state().time_s >= player.duration_s {
            self.rig = player.rig().clone();
            self.stop_replay();
        }
    }
}
