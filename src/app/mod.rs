//! A visit: hands, keys, menus, lessons, the kiosk and the choice of station.
//!
//! [`App::frame`] is the one call: input and time go in, and a [`Snapshot`] and effects come out. [`Composer`] turns
//! a snapshot into a scene. Nothing here touches a clock, a thread, a file or a device.

mod action;
#[cfg(any(test, feature = "web"))]
pub mod bookmark;
mod camera;
mod composer;
#[cfg(any(test, feature = "web"))]
pub mod document;
pub mod governor;
mod grab_hint;
mod hands;
mod head_motion;
mod hold;
mod keyboard;
pub mod keymap;
mod kiosk;
mod lesson;
mod menus;
mod narration;
mod narrator;
mod pages;
mod perform;
mod picking;
mod presence;
mod screen;
mod seats;
mod signs;
mod simulation;
mod snapshot;
mod steps;
mod still;
mod teacher;
#[cfg(test)]
pub mod tests;
mod touch;
mod tour;
pub mod trace;
mod upload;
mod visit;

pub use action::{Action, Use};
pub use camera::Camera;
pub use composer::{Composer, FRAMES_BEFORE_LOADING, Loaded};
#[cfg(feature = "exhibit")]
pub use screen::title_card;
pub use snapshot::Snapshot;
pub use still::{still, still_in_room};
#[cfg(test)]
pub use tour::tour;
pub use tour::{TextReport, check_texts};
pub use upload::Upload;

use std::sync::Arc;
use std::time::Duration;

use crate::effect::{Effect, Reply, Soundscape};
use crate::exhibit::placement::Placement;
use crate::exhibit::{object, opening_settings};
use crate::formats::scenario::{Changes, Player, Ramps, Scenario};
use crate::formats::site::Site;
use crate::input::Input;
use crate::settings::Settings;
use keyboard::Keyboard;
use keymap::Keymap;
use kiosk::Kiosk;
use menus::Volume;
use seats::Seats;
use teacher::Teacher;
use visit::Visit;

/// After a longer stall the eyes carry on from where they were.
const LONGEST_FRAME: Duration = Duration::from_secs(2);

pub struct Options {
    pub site: Arc<Site>,
    pub keymap: Keymap,
    pub settings: Settings,
    pub seed: u64,
    /// Whether it runs unattended.
    pub kiosk: bool,
    /// Whether each new visitor gets the site's introduction.
    pub introduces: bool,
    /// Whether they start with the sound off.
    pub is_muted: bool,
    /// Where walls fix the exhibit. Otherwise it is set up in front of the visitor's head.
    pub placement: Option<Placement>,
    /// Played at the start.
    pub replay: Option<Scenario>,
    /// Whether a screen has only the shots, since a web page has the controls.
    pub is_on_page: bool,
}

impl Options {
    pub fn new(site: Arc<Site>) -> Options {
        let keymap = Keymap::parse(keymap::DEFAULT).expect("the built-in key map is sound");
        Options {
            site,
            keymap,
            settings: opening_settings(),
            seed: 0,
            kiosk: false,
            introduces: false,
            is_muted: false,
            placement: None,
            replay: None,
            is_on_page: false,
        }
    }
}

#[derive(Default)]
pub struct FrameInput {
    /// When the frame will be seen, from any fixed moment.
    pub time: Duration,
    pub visitor: Input,
    /// The mouse and keys of a spectator's or an operator's window, in the frames that it will show.
    pub teacher: Option<Input>,
    /// Controls that are pressed by other means than a pointer or a key.
    pub actions: Vec<Action>,
    /// What the visitor has done on a web page.
    pub uses: Vec<Use>,
    /// What its script has set.
    pub changes: Vec<Changes>,
    /// To earlier frames' effects.
    pub replies: Vec<Reply>,
    /// How long the sound device takes to play what it is given.
    pub sound_latency_s: f64,
    /// Says that the program is ending, so that any recording is saved and any visit counted.
    pub is_last: bool,
}

pub struct FrameOutput<'a> {
    pub snapshot: &'a Snapshot,
    /// The flat window's picture, if the input had a `teacher`: a class's steady shots, or a seated show's controls.
    pub window: Option<Snapshot>,
    pub effects: Vec<Effect>,
    pub soundscape: Soundscape,
}

pub struct App {
    visit: Visit,
    keyboard: Keyboard,
    teacher: Teacher,
    seats: Option<Seats>,
    kiosk: Option<Kiosk>,
    last_time: Option<Duration>,
    snapshot: Snapshot,
}

impl App {
    pub fn new(options: Options) -> App {
        let mut kiosk = options.kiosk.then(|| Kiosk::new(&options.site, options.introduces));
        let mut visit = Visit::new(options.site, options.settings, options.seed, options.kiosk);
        visit.exhibit.is_on_page = options.is_on_page;
        if options.is_muted {
            visit.opening_volume = Volume::Off;
            visit.menus.volume = Volume::Off;
        }
        if let Some(placement) = options.placement {
            visit.exhibit.placement = placement;
        }
        if let Some(scenario) = &options.replay {
            visit.start_replay(Box::new(Player::new(scenario)));
        } else if options.introduces && !options.kiosk {
            visit.start_introduction();
        }
        visit.lay_out();
        let mut seats = visit.exhibit.is_seated().then(Seats::default);
        let snapshot = snapshot_of(&visit, kiosk.as_mut());
        App {
            snapshot: seats.as_mut().map_or_else(|| snapshot.clone(), |seats| seats.snapshot(&snapshot, &visit)),
            seats,
            visit,
            keyboard: Keyboard::new(options.keymap),
            teacher: Teacher::default(),
            kiosk,
            last_time: None,
        }
    }

    /// The last frame's.
    pub fn snapshot(&self) -> &Snapshot {
        &self.snapshot
    }

    pub fn frame(&mut self, mut input: FrameInput) -> FrameOutput<'_> {
        let last_time = self.last_time.replace(input.time).unwrap_or(input.time);
        let seconds = input.time.saturating_sub(last_time).min(LONGEST_FRAME).as_secs_f64();

        let has_window = input.teacher.is_some();
        if let Some(seats) = &mut self.seats {
            seats.take_input(&mut input.visitor, input.teacher.take());
        }
        for input in std::iter::once(&mut input.visitor).chain(&mut input.teacher) {
            screen::cursor_as_hand(input, |pixels| self.visit.screen_size(pixels));
        }
        self.visit.narrator.sound_latency_s = input.sound_latency_s;
        for reply in input.replies {
            perform::receive(&mut self.visit, reply);
        }
        if let Some(kiosk) = &mut self.kiosk
            && !input.is_last
        {
            kiosk.update(&input.visitor, seconds as f32, &mut self.visit);
        }
        self.visit.follow_head(&input.visitor);
        for action in input.actions {
            perform::perform(&mut self.visit, action);
        }
        if let Some(teacher) = &input.teacher {
            self.teacher.update(teacher, seconds as f32, &self.keyboard, self.kiosk.as_mut(), &mut self.visit);
        }
        self.take_input(&input.visitor, input.uses, &input.changes, seconds);
        if input.is_last {
            self.visit.stop_recording();
            if let Some(kiosk) = &mut self.kiosk {
                kiosk.close(&mut self.visit);
            }
        }

        self.visit.lay_out_if_changed();
        let snapshot = snapshot_of(&self.visit, self.kiosk.as_mut());
        let window = if let Some(seats) = &mut self.seats {
            seats.update(&mut self.snapshot, &snapshot, &self.visit, seconds as f32);
            has_window.then_some(snapshot)
        } else {
            self.snapshot = snapshot;
            has_window.then(|| self.teacher.audience(&self.snapshot, &self.visit))
        };
        let effects = std::mem::take(&mut self.visit.effects);
        FrameOutput { snapshot: &self.snapshot, window, effects, soundscape: self.visit.soundscape() }
    }

    /// Applies the visitor's input, and then runs the eyes.
    fn take_input(&mut self, input: &Input, uses: Vec<Use>, changes: &[Changes], seconds: f64) {
        let visit = &mut self.visit;
        let before_keys = visit.choices();
        self.keyboard.update(&input.keys, seconds, visit);
        for used in uses {
            perform::use_page(visit, used);
        }
        if input.wheel != 0.0 {
            object::bring_nearer(&mut visit.exhibit, input.wheel.into());
        }
        if input.recall {
            visit.exhibit.object_goal_m = Some(object::HOME_M);
        }
        if let Some(path) = &input.dropped {
            perform::open_dropped(visit, path);
        }
        let mut has_acted = visit.choices() != before_keys;

        // What moves by itself, or only moves the camera, is not the visitor's doing.
        visit.exhibit.settings.orbit_camera(input.orbit.as_dvec3());
        let object_is_moving = visit.exhibit.object_goal_m.is_some() || visit.exhibit.settings.glide_s > 0.0;
        if object::advance(&mut visit.exhibit, seconds) {
            visit.hands.regrip_object(&visit.exhibit);
        }

        let before_hands = visit.choices();
        for (index, hand) in input.hands.iter().enumerate() {
            perform::use_hand(visit, index, hand.as_ref(), seconds as f32);
        }
        has_acted |= visit.choices() != before_hands;
        if has_acted {
            visit.simulation.ramps = Ramps::default();
        }
        changes.iter().for_each(|changes| perform::set(visit, changes));
        has_acted |= !changes.is_empty();

        if let Some(lesson) = &mut visit.lesson {
            lesson.update(has_acted, seconds as f32, &visit.exhibit);
            visit.exhibit.has_succeeded |= std::mem::take(&mut lesson.has_succeeded);
        }
        if visit.lesson.as_ref().is_some_and(|lesson| lesson.moves_on(visit.narrator.performance().is_some())) {
            visit.move_step(1);
        }
        visit.narrate(seconds);
        let is_occupied = visit.lesson.is_some() || visit.menus.page == menus::Page::Onward;
        let wants_hint = visit.exhibit.arrangement.grab_hint && !is_occupied;
        visit.hands.hint.update(input, wants_hint, seconds as f32);
        visit.advance(seconds, object_is_moving);
        if let Some(screen) = &mut visit.exhibit.screen {
            screen.advance(seconds as f32);
        }
    }
}

fn snapshot_of(visit: &Visit, kiosk: Option<&mut Kiosk>) -> Snapshot {
    let mut snapshot = visit.snapshot();
    if let Some(kiosk) = kiosk {
        kiosk.add_notices(&mut snapshot);
    }
    snapshot
}
