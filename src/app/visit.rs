//! The state of a visit, and the moves between stations, lessons and replays.

use std::sync::Arc;

use fastrand::Rng;
use glam::{DVec3, Vec2, Vec3};
use strum::VariantArray;

use super::hands::Hands;
use super::head_motion::HeadMotion;
use super::lesson::LessonProgress;
use super::menus::{Menus, Page, Volume};
use super::narration::LineInputs;
use super::narrator::Narrator;
use super::pages::Panels;
use super::simulation::Simulation;
use crate::effect::{Cue, Effect, StorageRequest};
use crate::exhibit::placement::Placement;
use crate::exhibit::screen::{Screen, size_for, size_on_page};
use crate::exhibit::{Context, Event, Exhibit, Request, object, opening_settings};
use crate::formats::scenario::{Player, Ramps, Recorder};
use crate::formats::site::Site;
use crate::input::{Input, Pose};
use crate::settings::{Settings, Viewing};
use crate::stations::{Start, StationId, Stations};

/// Where a scenario or a lesson is that names no station.
pub const USUAL_STATION: StationId = StationId::Near;
const FADE_S: f32 = 0.8;

pub struct Visit {
    pub site: Arc<Site>,
    pub is_kiosk: bool,
    pub exhibit: Exhibit,
    pub stations: Stations,
    pub station: StationId,
    pub simulation: Simulation,
    pub hands: Hands,
    pub menus: Menus,
    pub lesson: Option<LessonProgress>,
    pub narrator: Narrator,
    /// What the narrator was last given a line for.
    pub narrated: Option<LineInputs>,
    /// The guide is saying the message `greeting-NAME`.
    pub greeting: Option<&'static str>,
    /// What each new visitor starts with.
    pub opening_volume: Volume,
    pub panels: Panels,
    /// Whether the exhibit stands in front of the visitor's head yet.
    pub is_placed: bool,
    /// This frame's.
    pub effects: Vec<Effect>,
    /// The exhibit's own settings, while a station shows someone else.
    set_aside: Option<Settings>,
    pub head_motion: HeadMotion,
    rng: Rng,
}

impl Visit {
    pub fn new(site: Arc<Site>, settings: Settings, seed: u64, is_kiosk: bool) -> Visit {
        let simulation = Simulation::new(&settings, seed);
        let mut visit = Visit {
            exhibit: Exhibit::new(settings, *simulation.rig.state(), &site),
            stations: Stations::new(&Start { site: &site, seed, is_kiosk }),
            station: StationId::Welcome,
            simulation,
            hands: Hands::default(),
            menus: Menus { reading: site.reading, ..Menus::default() },
            lesson: None,
            narrator: Narrator::new(seed),
            narrated: None,
            greeting: None,
            opening_volume: Volume::Full,
            panels: Panels::default(),
            is_placed: false,
            effects: Vec::new(),
            set_aside: None,
            head_motion: HeadMotion::default(),
            rng: Rng::with_seed(seed),
            site,
            is_kiosk,
        };
        visit.set_station_keeping_settings(StationId::Welcome);
        visit
    }

    /// All that a visitor can choose, for telling whether they have acted.
    pub fn choices(&self) -> (Settings, Option<DVec3>, StationId) {
        (self.exhibit.settings, self.exhibit.object_goal_m, self.station)
    }

    pub fn screen_size(&self, pixels: Vec2) -> Vec2 {
        if self.exhibit.is_on_page { size_on_page(pixels) } else { size_for(pixels) }
    }

    /// Sets the exhibit up in front of a new head, unless walls fix its place, or on a new screen.
    pub fn follow_head(&mut self, input: &Input) {
        self.is_placed &= !input.recentre;
        let placement = self.exhibit.placement;
        if let Some(head) = input.head
            && !self.is_placed
            && !placement.is_on_walls()
        {
            self.exhibit.placement =
                Placement { closeness: placement.closeness, room: placement.room, ..Placement::in_front_of(head) };
            self.is_placed = true;
            self.hands.let_go(&mut self.exhibit);
            self.lay_out();
        }
        // A frame with no input keeps the screen.
        let last_size = self.exhibit.screen.as_ref().map(|screen| screen.size);
        let size = input.screen.map(|pixels| self.screen_size(pixels)).or(last_size).filter(|_| input.head.is_none());
        // A page's stage gives way to its words, and that must not drop what is held.
        if self.exhibit.is_on_page
            && let Some((screen, size)) = self.exhibit.screen.as_mut().zip(size)
        {
            screen.size = size;
        } else if size != last_size {
            self.exhibit.screen = size.map(Screen::empty);
            self.hands.let_go(&mut self.exhibit);
            self.lay_out();
        }
        self.exhibit.viewer = input.head.unwrap_or(self.unseen_viewer());
    }

    /// Where a visitor whose head is not tracked is taken to be. On a screen the face meets their eyes.
    pub fn unseen_viewer(&self) -> Pose {
        let Exhibit { placement, settings, arrangement, .. } = &self.exhibit;
        let before_face = placement.room_from_mount().transform_point3(Vec3::Z * 0.6);
        match self.exhibit.screen {
            Some(_) if arrangement.head_and_object => {
                Pose::looking(before_face, self.exhibit.eyes_in_room() - before_face)
            }
            Some(_) => Pose { position: placement.eyes, ..Pose::default() },
            None => placement.camera(settings.viewing.camera),
        }
    }

    /// Calls a station or a command, and then carries out what it has asked for.
    pub fn with_context(&mut self, call: impl FnOnce(&mut Stations, &mut Context)) {
        let mut context = Context { exhibit: &mut self.exhibit, rng: &mut self.rng, requests: Vec::new() };
        call(&mut self.stations, &mut context);
        self.panels.station_changes += 1;
        for request in context.requests {
            match request {
                Request::Blink(blink) => self.simulation.blink(blink, &self.exhibit),
                Request::Reset => self.reset(),
                Request::Reenter => self.go_to(self.station),
                Request::GoTo(id) => self.go_to(StationId::find(id).expect("stations ask only for each other")),
                Request::Broadcast(event) => {
                    for &station in StationId::VARIANTS {
                        self.notify(station, &event);
                    }
                }
                Request::Storage(request) => self.effects.push(Effect::Storage(request)),
            }
        }
    }

    pub fn notify(&mut self, station: StationId, event: &Event) {
        self.with_context(|stations, context| stations.handle(station, event, context));
    }

    /// As a visitor does from the menu. It ends any lesson or replay.
    pub fn go_to(&mut self, station: StationId) {
        if self.lesson.is_some() || self.simulation.replay.is_some() {
            self.restart_at(station);
        }
        self.change_station(station);
        self.menus.page = Page::Station;
        self.menus.filled_shot = None;
        self.notify(station, &Event::Chosen);
    }

    /// Goes to a station with a healthy subject and nothing else going on.
    pub fn restart_at(&mut self, station: StationId) {
        self.change_station(StationId::Welcome);
        self.exhibit.settings = Settings { object_m: self.exhibit.settings.object_m, ..opening_settings() };
        self.exhibit.object_goal_m = Some(object::HOME_M);
        self.simulation.pace = 1.0;
        self.simulation.replay = None;
        self.lesson = None;
        self.exhibit.named_responses = [true; 3];
        self.exhibit.object_is_finger = false;
        self.menus.filled_shot = None;
        self.menus.page = Page::Station;
        self.change_station(station);
    }

    /// Goes back to the opening scene. A kiosk also forgets what was made, such as a person from a photograph.
    pub fn reset(&mut self) {
        self.restart_at(StationId::Welcome);
        self.exhibit.shows_details = false;
        if self.is_kiosk {
            let start = Start { site: &self.site, seed: self.rng.u64(..), is_kiosk: true };
            self.stations = Stations::new(&start);
        }
    }

    /// Clears away what the last station left on the face.
    pub fn change_station(&mut self, station: StationId) {
        self.leave_for(station);
        let spec = station.spec();
        let settings = &mut self.exhibit.settings;
        if let Some(own) = self.set_aside.take() {
            let Viewing { iris, mood, mood_shares, .. } = own.viewing;
            *settings = Settings { viewing: Viewing { iris, mood, mood_shares, ..settings.viewing }, ..own };
        }
        if !spec.arrangement.head_and_object {
            self.set_aside = Some(*settings);
            *settings = Settings { viewing: settings.viewing, object_shown: false, ..opening_settings() };
            self.exhibit.object_goal_m = None;
        }
        self.exhibit.grow_large_eye(f32::INFINITY);
        self.exhibit.clear_face();
        self.head_motion = HeadMotion::default();
        self.exhibit.settings.viewing.enter(spec.preset);
        self.exhibit.status.clear();
        self.greeting = None;
        self.simulation.ramps = Ramps::default();
        self.hands.let_go(&mut self.exhibit);
        self.set_station_keeping_settings(station);
    }

    /// Tells the present station, and fades into any other room.
    pub fn leave_for(&mut self, station: StationId) {
        if station != self.station {
            self.notify(self.station, &Event::Left);
        }
        if station.spec().arrangement.room != self.exhibit.arrangement.room {
            self.exhibit.fade_in = 0.0;
        }
    }

    /// Changes the station and leaves the settings as they are.
    pub fn set_station_keeping_settings(&mut self, station: StationId) {
        self.station = station;
        self.exhibit.arrange(station.spec().arrangement);
    }

    pub fn start_recording(&mut self) {
        self.simulation.replay = None;
        if self.exhibit.arrangement.drives_eyes {
            self.change_station(USUAL_STATION);
        }
        self.simulation.recorder =
            Some(Recorder::new(&self.exhibit.settings, self.station.spec().id, &self.exhibit.state));
    }

    pub fn stop_recording(&mut self) {
        if let Some(recorder) = self.simulation.recorder.take() {
            let request = StorageRequest::SaveRecording(recorder.finish(), self.exhibit.language.clone());
            self.effects.push(Effect::Storage(request));
        }
    }

    pub fn start_replay(&mut self, player: Box<Player>) {
        self.stop_recording();
        self.restart_at(player.station.and_then(StationId::find).unwrap_or(USUAL_STATION));
        self.simulation.replay = Some(player);
    }

    /// Runs the station and the eyes for a frame of real time.
    pub fn advance(&mut self, real_seconds: f64, object_is_moving: bool) {
        let seconds = real_seconds * self.simulation.pace;
        self.stations.update(self.station, seconds as f32, &mut self.exhibit);
        if std::mem::take(&mut self.exhibit.has_succeeded) {
            self.sound_cue(Cue::Success, None);
        }
        self.exhibit.grow_large_eye(real_seconds as f32);
        self.exhibit.fade_in = (self.exhibit.fade_in + real_seconds as f32 / FADE_S).min(1.0);
        self.exhibit.mouth = None;
        if self.exhibit.arrangement.drives_eyes {
            self.stop_recording();
            if self.simulation.run_replay_unseen(seconds).is_some_and(|named| named != self.station.spec().id) {
                self.advance_replay(0.0);
            }
        } else if self.simulation.replay.is_none() {
            self.advance_live(seconds, object_is_moving);
        } else {
            self.advance_replay(seconds);
        }
        if let Some(recorder) = &mut self.simulation.recorder {
            recorder.note(&self.exhibit.settings, self.station.spec().id, &self.exhibit.state);
            if recorder.is_full() {
                self.stop_recording();
            }
        }
    }

    fn advance_live(&mut self, seconds: f64, object_is_moving: bool) {
        if self.is_head_free() {
            self.head_motion.update(seconds, &mut self.exhibit);
        }
        let can_speak = self.can_face_speak();
        let speech = self.narrator.performance_of(self.exhibit.face()).filter(|_| can_speak);
        self.exhibit.mouth = speech.as_ref().map(|performance| performance.mouth());
        self.head_motion.nod(speech.as_ref().map_or(0.0, |performance| performance.nod_deg()), &mut self.exhibit);
        self.simulation.run_live(seconds, object_is_moving, speech, &mut self.exhibit);
    }

    /// A lesson, a recording and the kit's tools are all measurements, for which the head keeps still.
    pub fn is_head_free(&self) -> bool {
        let settings = &self.exhibit.settings;
        let is_measured =
            settings.is_kit_in_use() || self.taught_lesson().is_some() || self.simulation.recorder.is_some();
        self.exhibit.arrangement.free_head && settings.asked.spontaneous && !is_measured
    }

    /// A replay brings its own settings to each station that it names.
    fn advance_replay(&mut self, seconds: f64) {
        let own = self.set_aside.unwrap_or(self.exhibit.settings);
        let named = self.simulation.run_replay(seconds, &mut self.exhibit);
        self.set_station_keeping_settings(named.and_then(StationId::find).unwrap_or(USUAL_STATION));
        self.set_aside = (!self.exhibit.arrangement.head_and_object).then_some(own);
    }
}
