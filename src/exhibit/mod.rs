//! What visitors do. Input goes in and a [`Snapshot`] comes out; nothing here knows Vulkan, OpenXR or files.

mod actions;
mod attendant;
mod class;
mod errand;
mod hands;
mod hold;
pub mod keymap;
mod kiosk;
pub mod layout;
mod menus;
pub mod object;
pub mod panels;
mod people;
pub mod pointing;
mod quiz;
mod snapshot;
#[cfg(test)]
pub mod tests;
pub mod tools;
mod tour;

pub use errand::{Errand, Reply};
pub use snapshot::{EXAGGERATION, Pattern, Pointer, Snapshot, Target, Thing};
pub use tour::tour;

use std::sync::Arc;

use fastrand::Rng;
use glam::DVec3;

use crate::controls::{Parameter, Settings, Station, Stepper};
use crate::input::Input;
use crate::rig::{Rig, STEP_S, Stimulus};
use crate::scenario::{Player, Recorder};
use crate::site::Site;
use keymap::Keymap;
use layout::Placement;

/// Dim enough to leave the pupil room to narrow.
const GALLERY_CD_M2: f64 = 3.0;
/// The ghost hand comes back when nobody has held the object or touched a control for this long.
const FORGOTTEN_S: f32 = 90.0;

pub struct Exhibit {
    snapshot: Snapshot,
    rig: Rig,
    site: Arc<Site>,
    keymap: Keymap,
    rng: Rng,
    menus: menus::Menus,
    people: people::People,
    hands: [hands::HandState; 2],
    /// The spectator window's mouse.
    teacher: Option<Pointer>,
    /// Only a kiosk has one.
    attendant: Option<attendant::Attendant>,
    /// Where the object is flying to, in the head frame.
    flight: Option<DVec3>,
    placed: bool,
    /// Nothing until the object has first been taken.
    unheld_s: Option<f32>,
    /// The eyes' seconds for each real one.
    pace: f64,
    stepper: Stepper,
    recorder: Option<Recorder>,
    replay: Option<Box<Player>>,
    errands: Vec<Errand>,
}

pub fn opening_settings() -> Settings {
    let mut settings = Settings { object_m: object::HOME_M, ..Settings::default() };
    (settings.asked.luminance_cd_m2, settings.viewing.station) = (GALLERY_CD_M2, Station::Welcome);
    settings
}

impl Exhibit {
    pub fn new(settings: Settings, keymap: Keymap, site: Arc<Site>, seed: u64) -> Exhibit {
        let rig = Rig::new(&settings.subject, &settings.stimulus(), seed);
        let mut exhibit = Exhibit {
            snapshot: Snapshot::new(settings, *rig.state(), &site),
            menus: menus::Menus { reading: site.reading, ..Default::default() },
            people: people::People::new(&rig, people::REGULARS, seed),
            rig,
            site,
            keymap,
            rng: Rng::with_seed(seed),
            hands: Default::default(),
            teacher: None,
            attendant: None,
            flight: None,
            placed: false,
            unheld_s: None,
            pace: 1.0,
            stepper: Stepper::new(settings.stimulus()),
            recorder: None,
            replay: None,
            errands: Vec::new(),
        };
        exhibit.lay_out();
        exhibit
    }

    /// A scenario's picture at a time within it. A pub has been open for as long.
    pub fn still(mut player: Player, time_s: f64, seed: u64, in_pub: bool, site: Arc<Site>) -> Snapshot {
        let mut exhibit = Exhibit::new(opening_settings(), Keymap::default(), site, seed);
        exhibit.snapshot = Snapshot::new(player.settings, *player.state(), &exhibit.site);
        for _ in 0..(time_s / STEP_S).round() as u64 {
            player.step();
            exhibit.snapshot.record(player.state());
        }
        exhibit.snapshot.settings = player.settings;
        if in_pub {
            exhibit.snapshot.settings.viewing.station = Station::Pub;
        }
        exhibit.tend_people(0.0);
        exhibit.snapshot.viewer = exhibit.snapshot.outlook().camera;
        exhibit.tend_people(time_s as f32);
        exhibit.lay_out();
        exhibit.snapshot
    }

    pub fn become_kiosk(&mut self) {
        self.attendant = Some(attendant::Attendant::new(self.site.idle_s, self.site.countdown_s));
    }

    /// Fixes the exhibit's place, as walls do, and shows any test pattern in its stead.
    pub fn fix(&mut self, placement: Placement, pattern: Option<Pattern>) {
        (self.snapshot.placement, self.snapshot.pattern) = (placement, pattern);
    }

    pub fn snapshot(&self) -> &Snapshot {
        &self.snapshot
    }

    /// Advances by one frame. Returns the strength of any haptic tick for each hand.
    pub fn update(&mut self, input: &Input, seconds: f64) -> [Option<f32>; 2] {
        self.attend(input, seconds as f32);
        self.placed &= !input.recentre;
        if let Some(head) = input.head.filter(|_| !self.placed && self.snapshot.placement.walls_deg.is_none()) {
            let placement = Placement { closeness: self.snapshot.placement.closeness, ..Placement::before(head) };
            (self.snapshot.placement, self.placed) = (placement, true);
            self.drop_everything();
            self.lay_out();
        }
        self.snapshot.viewer = input.head.unwrap_or(self.snapshot.outlook().camera);

        let before = (self.snapshot.settings, self.flight);
        for key in self.keymap.strokes(&input.keys, self.snapshot.keypad.mode, seconds) {
            self.strike(&key);
        }
        if input.wheel != 0.0 {
            self.bring_nearer(input.wheel.into());
        }
        if input.recall {
            self.flight = Some(object::HOME_M);
        }
        input.dropped.iter().for_each(|path| self.take_photo(path));
        let acted = before != (self.snapshot.settings, self.flight);
        self.orbit(input.orbit.as_dvec3());
        let moving = self.flight.is_some() || self.snapshot.settings.glide_s > 0.0;
        self.move_object(seconds);
        let before = (self.snapshot.settings, self.flight);
        let ticks = [0, 1].map(|index| self.use_hand(index, input.hands[index].as_ref(), seconds as f32));
        self.follow_lesson(acted || before != (self.snapshot.settings, self.flight), seconds as f32);

        self.invite(input, seconds as f32);
        if self.tend_people((seconds * self.pace) as f32) {
            // A scenario cannot hold what people do in the pub.
            self.stop_replay();
            self.stop_recording();
        } else {
            self.simulate(seconds * self.pace, moving);
        }
        if let Some(recorder) = &mut self.recorder {
            recorder.note(&self.snapshot.settings, &self.snapshot.state);
            if recorder.is_full() {
                self.stop_recording();
            }
        }
        self.lay_out();
        ticks
    }

    fn context(&self, teaching: bool) -> panels::Context<'_> {
        panels::Context {
            site: &self.site,
            menus: &self.menus,
            people: &self.people,
            kiosk: self.attendant.is_some(),
            teaching,
            pace: self.pace,
            recording: self.recorder.is_some(),
            replaying: self.replay.is_some(),
        }
    }

    /// Brings the panels and the notices up to date.
    fn lay_out(&mut self) {
        let panels = panels::panels(&self.snapshot, &self.context(self.menus.teaching));
        let focused = |panels: &[panels::Panel], index| panels.iter().flat_map(panels::Panel::actions).nth(index);
        if let Some(index) = self.snapshot.keypad.focus {
            // On a new page the keyboard starts from the top, unless its control is still there.
            let [before, after] = [&self.snapshot.panels, &panels].map(|panels| panels[0].actions().count());
            let kept = panels
                .iter()
                .flat_map(panels::Panel::actions)
                .position(|action| Some(action) == focused(&self.snapshot.panels, index));
            self.snapshot.keypad.focus = Some(kept.unwrap_or(if before == after { index } else { 0 }));
        }
        self.snapshot.panels = panels;
        self.snapshot.lesson = self.menus.course.map(|course| (course.step, course.outcome.is_some()));
        [self.snapshot.banner, self.snapshot.alert] = self.notices();
    }

    /// Runs the ghost hand, for someone who has not found the grab.
    fn invite(&mut self, input: &Input, seconds: f32) {
        let busy =
            input.wheel != 0.0 || !input.keys.is_empty() || input.hands.iter().flatten().any(|hand| hand.pressed);
        self.unheld_s = self
            .unheld_s
            .or((input.wheel != 0.0).then_some(0.0))
            .map(|waited| if busy { 0.0 } else { waited + seconds });
        let invites = self.unheld_s.is_none_or(|waited| waited > FORGOTTEN_S)
            && matches!(self.snapshot.settings.viewing.station, Station::Welcome | Station::Near)
            && self.menus.course.is_none();
        self.snapshot.ghost_s = invites.then(|| self.snapshot.ghost_s.map_or(0.0, |shown| (shown + seconds) % 3600.0));
    }

    /// The mouse moves the camera at once, not at the keypad's speed.
    fn orbit(&mut self, by: DVec3) {
        if by != DVec3::ZERO {
            let settings = &mut self.snapshot.settings;
            for (key, value) in ["camera_rx_deg", "camera_ry_deg", "camera_tz_m"]
                .into_iter()
                .zip((settings.viewing.camera + by).to_array())
            {
                Parameter::named(key).set(settings, value);
            }
            settings.viewing.camera = settings.viewing.camera_goal;
        }
    }

    fn move_object(&mut self, seconds: f64) {
        let before_m = self.snapshot.settings.object_m;
        self.snapshot.settings.advance(seconds);
        if let Some(goal_m) = self.flight {
            self.snapshot.place_object(object::fly(before_m, goal_m, seconds));
            // It has arrived, or come up against a limit.
            self.flight.take_if(|_| {
                seconds > 0.0 && self.snapshot.settings.object_m.distance(before_m) < 2e-3 * seconds * before_m.length()
            });
        }
        if self.snapshot.settings.object_m != before_m {
            self.snapshot.place_object(self.snapshot.settings.object_m);
            self.regrip_object();
        }
    }

    /// Runs the rig's fixed steps, with the object and the head moving evenly through the frame.
    fn simulate(&mut self, seconds: f64, moving: bool) {
        if self.replay.is_some() {
            let steps = self.stepper.due(seconds);
            return self.play(steps);
        }
        let visitor_m = self.snapshot.room_from_head().inverse().transform_point3(self.snapshot.viewer.position);
        let goal = Stimulus { visitor_m: Some(visitor_m.as_dvec3().into()), ..self.snapshot.settings.stimulus() };
        self.rig.set_subject(&self.snapshot.settings.subject);
        // A key's jump stays a jump, however long the frame.
        let glides = moving || self.snapshot.pointers.iter().flatten().any(|pointer| pointer.holding);
        for stimulus in self.stepper.towards(goal, seconds, glides) {
            self.rig.step(&stimulus);
            self.snapshot.record(self.rig.state());
            self.recorder.iter_mut().for_each(|recorder| recorder.sample(&self.snapshot.state));
        }
    }
}
