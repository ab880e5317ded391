//! Plays the shell's part for a test: keeps the time, gives the input and collects the effects.

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use glam::{Vec2, Vec3, vec2, vec3};

use crate::app::menus::Page;
use crate::app::{Action, App, FrameInput, Options, Snapshot};
use crate::effect::{Cue, Effect, Reply, Soundscape, StorageRequest};
use crate::exhibit::Exhibit;
use crate::exhibit::panels::Panel;
use crate::exhibit::screen::{self, Screen};
use crate::formats::picture::Picture;
use crate::formats::site::Site;
use crate::formats::voice::Clip;
use crate::input::{Cursor, Device, Hand, Input, Key, Pose};
use crate::scene::Rect;
use crate::stations::{StationId, catalogue};

pub const FRAME_S: f64 = 0.01;
/// In pixels: 16:9, 4:3, ultrawide and upright.
pub const SCREENS: [Vec2; 4] = [vec2(1280.0, 720.0), vec2(960.0, 720.0), vec2(1720.0, 720.0), vec2(720.0, 1280.0)];

pub fn site() -> Site {
    static SITE: LazyLock<Site> = LazyLock::new(|| Site::built_in(&catalogue()));
    SITE.clone()
}

pub fn photo() -> Reply {
    Reply::Photo(Picture::blank())
}

pub struct Driver {
    pub app: App,
    /// All that the app has asked for, until a test takes them.
    pub requests: Vec<StorageRequest>,
    /// The right hand's, in the last frame.
    pub haptic: Option<f32>,
    pub cues: Vec<Cue>,
    pub soundscape: Soundscape,
    /// The last line that was asked for, which only a test of the voice answers.
    pub line: Option<(u64, Vec<(Clip, String)>)>,
    pub last_audience: Option<Snapshot>,
    time: Duration,
}

impl Driver {
    pub fn new(options: Options) -> Driver {
        let mut driver = Driver {
            app: App::new(options),
            requests: Vec::new(),
            haptic: None,
            cues: Vec::new(),
            soundscape: Soundscape::default(),
            line: None,
            last_audience: None,
            time: Duration::ZERO,
        };
        driver.frame(FrameInput::default(), 0.0);
        driver
    }

    /// At the opening scene.
    pub fn at_site(site: Site) -> Driver {
        Driver::new(Options::new(Arc::new(site)))
    }

    /// At the Near station, with eyes that do nothing of their own accord.
    pub fn quiet() -> Driver {
        let mut options = Options { seed: 1, ..Options::new(Arc::new(site())) };
        options.settings.asked.spontaneous = false;
        let mut driver = Driver::new(options);
        driver.go_ungreeted(StationId::Near);
        driver
    }

    /// A greeting's caption would move a screen's shots as it went.
    fn go_ungreeted(&mut self, station: StationId) {
        self.act(Action::GoTo(station));
        self.app.visit.greeting = None;
        self.act(Action::Nothing);
    }

    /// The same on a flat screen, at any station.
    pub fn on_screen(pixels: Vec2, station: StationId) -> Driver {
        let mut driver = Driver::quiet();
        driver.go_ungreeted(station);
        driver.input(Input { screen: Some(pixels), ..Input::default() }, FRAME_S);
        driver
    }

    pub fn screen(&self) -> &Screen {
        self.exhibit().screen.as_ref().expect("it is on a screen")
    }

    /// One frame with the cursor at a place of the screen.
    pub fn move_cursor(&mut self, place: Vec2, is_pressed: bool) {
        let size = self.screen().size;
        let cursor = Some(Cursor { place: place / size, is_pressed });
        self.input(Input { screen: Some(size), cursor, ..Input::default() }, FRAME_S);
    }

    pub fn click_at(&mut self, place: Vec2) {
        self.move_cursor(place, true);
        self.move_cursor(place, false);
    }

    /// It takes half a second, and then rests for one and a half.
    pub fn drag(&mut self, from: Vec2, to: Vec2) {
        for frame in 0..200 {
            self.move_cursor(from.lerp(to, (frame as f32 / 50.0).min(1.0)), true);
        }
        self.move_cursor(to, false);
    }

    /// Of a control on the screen.
    pub fn rect_of(&self, action: Action) -> Rect {
        let (panel, rect) = find(self.snapshot(), action);
        on_overlay(panel, rect)
    }

    pub fn kiosk(site: Site) -> Driver {
        Driver::new(Options { kiosk: true, seed: 1, ..Options::new(Arc::new(site)) })
    }

    pub fn frame(&mut self, input: FrameInput, seconds: f64) {
        self.time += Duration::from_secs_f64(seconds);
        let output = self.app.frame(FrameInput { time: self.time, ..input });
        self.last_audience = output.window;
        self.soundscape = output.soundscape;
        self.haptic = None;
        for effect in output.effects {
            match effect {
                Effect::Cue { cue, .. } => self.cues.push(cue),
                Effect::Storage(StorageRequest::OpenLine { number, parts }) => self.line = Some((number, parts)),
                Effect::Storage(request) => self.requests.push(request),
                Effect::Haptic { hand: 1, strength } => self.haptic = Some(strength),
                Effect::Haptic { .. } => {}
            }
        }
        self.assert_panels_are_fresh();
    }

    /// Every test thus checks that no change has been missed. See `Station::hash_readings`.
    fn assert_panels_are_fresh(&mut self) {
        let visit = &mut self.app.visit;
        let (shown, signs) = (visit.panels.shown.clone(), visit.panels.signs.clone());
        visit.lay_out();
        let mut widgets = shown
            .iter()
            .zip(&*visit.panels.shown)
            .flat_map(|(old, new)| old.layout.widgets.iter().zip(&new.layout.widgets));
        assert!(shown == visit.panels.shown, "a panel is out of date: {:?}", widgets.find(|(old, new)| old != new));
        assert_eq!(signs, visit.panels.signs);

        visit.panels.station_changes += 1;
        if let Some(seats) = &mut self.app.seats {
            let presenters = visit.snapshot();
            let fresh = seats.snapshot(&presenters, visit);
            let shown = &self.app.snapshot;
            // They keep the old scene while it fades out.
            let is_fading = seats.is_fading_out || shown.exhibit.fade_in < 1.0;
            assert!(is_fading || (&shown.panels, &shown.caption) == (&fresh.panels, &fresh.caption));
        } else if let Some(audience) = &self.last_audience {
            assert_eq!(audience.panels, self.app.teacher.audience(&self.app.snapshot, visit).panels);
        }
        visit.lay_out();
    }

    pub fn input(&mut self, visitor: Input, seconds: f64) {
        self.frame(FrameInput { visitor, ..FrameInput::default() }, seconds);
    }

    pub fn act(&mut self, action: impl Into<Action>) {
        self.frame(FrameInput { actions: vec![action.into()], ..FrameInput::default() }, 0.0);
    }

    pub fn reply(&mut self, reply: Reply) {
        self.frame(FrameInput { replies: vec![reply], ..FrameInput::default() }, 0.0);
    }

    pub fn snapshot(&self) -> &Snapshot {
        self.app.snapshot()
    }

    pub fn exhibit(&self) -> &Exhibit {
        &self.snapshot().exhibit
    }

    pub fn station(&self) -> StationId {
        self.app.visit.station
    }

    pub fn wait(&mut self, seconds: f64) {
        self.wait_in_steps(seconds, FRAME_S);
    }

    pub fn wait_in_steps(&mut self, seconds: f64, frame_s: f64) {
        for _ in 0..(seconds / frame_s).round() as usize {
            self.input(Input::default(), frame_s);
        }
    }

    /// Taps each of some keys, in no time.
    pub fn tap(&mut self, names: &str) {
        let keys = names.split_whitespace().flat_map(|name| [true, false].map(|down| Key { name: name.into(), down }));
        self.input(Input { keys: keys.collect(), ..Input::default() }, 0.0);
    }

    /// One frame with a controller in the right hand.
    pub fn point(&mut self, aim: Pose, pressed: bool) {
        self.use_hand(Hand { pressed, ..Hand::pointing(Device::Controller, aim) });
    }

    pub fn use_hand(&mut self, hand: Hand) {
        self.input(Input { hands: [None, Some(hand)], ..Input::default() }, FRAME_S);
    }

    pub fn click_along(&mut self, aim: Pose) {
        self.point(aim, true);
        self.point(aim, false);
    }

    pub fn click(&mut self, action: impl Into<Action>) {
        match self.exhibit().screen {
            Some(_) => self.click_at(self.rect_of(action.into()).centre()),
            None => self.click_along(pointing_at(place_of(self.snapshot(), action.into()))),
        }
    }

    /// Through the menu.
    pub fn go_to(&mut self, station: StationId) {
        self.click(Action::TogglePage(Page::Stations));
        self.click(Action::GoTo(station));
    }

    /// Tabs to a control.
    pub fn focus(&mut self, action: Action) {
        place_of(self.snapshot(), action);
        while self.snapshot().focused != Some(action) {
            self.tap("Tab");
        }
    }

    pub fn console_actions(&self) -> Vec<Action> {
        self.snapshot().panels[0].layout.actions().collect()
    }

    pub fn console_says(&self, words: &str) -> bool {
        self.snapshot().panels[0].layout.widgets.iter().any(|widget| widget.text.contains(words))
    }

    pub fn audience(&mut self) -> Snapshot {
        self.frame(FrameInput { teacher: Some(Input::default()), ..FrameInput::default() }, 0.0);
        self.last_audience.take().expect("there was a teacher")
    }

    pub fn teacher_clicks(&mut self, action: Action) {
        let audience = self.audience();
        let (panel, rect) = find(&audience, action);
        let aim = screen::aim_at(on_overlay(panel, rect).centre());
        for pressed in [true, false] {
            let hands = [None, Some(Hand { pressed, ..Hand::pointing(Device::Mouse, aim) })];
            self.frame(
                FrameInput { teacher: Some(Input { hands, ..Input::default() }), ..FrameInput::default() },
                FRAME_S,
            );
        }
    }

    pub fn is_attracting(&self) -> bool {
        *self.snapshot().banner == *self.exhibit().language.text("attract")
    }

    /// The seconds of each visit that has been counted since the last call.
    pub fn take_visits(&mut self) -> Vec<u64> {
        let seconds = |request| if let StorageRequest::CountVisit { seconds } = request { Some(seconds) } else { None };
        self.requests.drain(..).filter_map(seconds).collect()
    }
}

pub fn place_of(snapshot: &Snapshot, action: Action) -> Vec3 {
    let (panel, rect) = find(snapshot, action);
    panel.in_room(rect.centre())
}

pub fn on_overlay(panel: &Panel<Action>, rect: Rect) -> Rect {
    let place = |at| screen::room_from_overlay().inverse().transform_point3(panel.in_room(at)).truncate();
    Rect { corner: place(rect.corner), size: place(rect.at(1.0, 1.0)) - place(rect.corner) }
}

fn find(snapshot: &Snapshot, action: Action) -> (&Panel<Action>, Rect) {
    for panel in snapshot.panels.iter() {
        if let Some(widget) = panel.layout.widgets.iter().find(|widget| widget.action == Some(action)) {
            return (panel, widget.rect);
        }
    }
    panic!("{action:?} is on no panel")
}

pub fn pointing_at(point: Vec3) -> Pose {
    let hand = vec3(-0.1, 1.35, -0.1);
    Pose::looking(hand, point - hand)
}
