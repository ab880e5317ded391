use glam::DVec3;

use super::ramps::{Ramps, is_gradual};
use super::{Change, Event, Saying, Scenario};
use crate::rig::{Rig, STEP_S, State};
use crate::settings::Settings;
use crate::speech::{Mouth, Performance, Reach};

/// Eyes that watch an object this near are showing the near response.
const DEMONSTRATION_M: f64 = 0.5;
/// Eyes are still answering a test for this long after it.
const RESPONSE_S: f64 = 1.0;

/// Plays a scenario through the rig, one fixed step at a time.
#[derive(Clone)]
pub struct Player {
    pub settings: Settings,
    /// The id of the last station that the scenario has named.
    pub station: Option<&'static str>,
    rig: Rig,
    pub duration_s: f64,
    pending: std::vec::IntoIter<Event>,
    ramps: Ramps,
    /// Off for a head that cannot be shown to move.
    pub nods: bool,
    seed: u64,
    /// When the last change that tests the eyes was complete, or will be.
    tested_s: f64,
    unsaid: std::vec::IntoIter<Saying>,
    speaking: Option<Speaking>,
}

#[derive(Clone)]
struct Speaking {
    performance: Performance,
    start_s: f64,
    /// Whether the scenario tests the eyes at any time before it ends.
    is_demonstration: bool,
}

impl Player {
    pub fn new(scenario: &Scenario) -> Self {
        let mut settings = scenario.settings;
        let mut station = None;
        for event in scenario.events.iter().filter(|event| is_start(event)) {
            event.change.apply(&mut settings);
            station = event.change.station().or(station);
        }
        settings.viewing.settle();
        let rig = Rig::new(&settings.subject, &settings.stimulus(), scenario.seed);
        let mut player = Player {
            settings,
            station,
            rig,
            duration_s: scenario.duration_s,
            pending: scenario.events.clone().into_iter(),
            ramps: Ramps::default(),
            nods: true,
            seed: scenario.seed,
            tested_s: f64::NEG_INFINITY,
            unsaid: scenario.sayings.clone().into_iter(),
            speaking: None,
        };
        player.follow_speech(0.0);
        player
    }

    pub fn rig(&self) -> &Rig {
        &self.rig
    }

    pub fn state(&self) -> &State {
        self.rig.state()
    }

    /// Whether it has still to name a station, or to finish speaking.
    pub fn has_more_to_show(&self) -> bool {
        let names_station = self.pending.as_slice().iter().any(|event| event.change.station().is_some());
        let has_speech = self.speaking.is_some() || self.unsaid.len() > 0;
        (names_station || has_speech) && self.state().time_s < self.duration_s
    }

    /// What the face is saying.
    pub fn performance(&self) -> Option<&Performance> {
        self.speaking.as_ref().map(|speaking| &speaking.performance)
    }

    pub fn mouth(&self) -> Option<Mouth> {
        self.performance().map(Performance::mouth)
    }

    /// Its settings, with any nod that goes with speech.
    pub fn posed_settings(&self) -> Settings {
        let mut settings = self.settings;
        if let Some(nod_deg) =
            self.performance().map(Performance::nod_deg).filter(|&nod_deg| nod_deg != 0.0 && self.nods)
        {
            settings.turn_head(|head| head.head_pitch_deg += nod_deg);
            let keep_still = settings.head_turn().inverse() * self.settings.head_turn();
            settings.asked.visitor_m = settings.asked.visitor_m.map(|point| (keep_still * DVec3::from(point)).into());
        }
        settings
    }

    /// Runs on to the step nearest to `time_s`.
    pub fn run_to(&mut self, time_s: f64) {
        while self.state().time_s < time_s - STEP_S / 2.0 {
            self.step();
        }
    }

    pub fn step(&mut self) {
        let now_s = self.state().time_s + STEP_S;
        while let Some(event) = self.pending.as_slice().first().filter(|event| event.time_s < now_s + STEP_S / 2.0) {
            self.begin(*event);
            self.pending.next();
        }
        self.settings.advance(STEP_S);
        self.ramps.advance(now_s, &mut self.settings);
        self.rig.set_subject(&self.settings.subject);
        self.follow_speech(now_s);
        if self.speaking.is_none() {
            return self.rig.step(&self.settings.stimulus());
        }
        let mut stimulus = self.posed_settings().stimulus();
        if let Some(Speaking { performance, .. }) = &mut self.speaking {
            performance.drive(performance.time_s, &mut stimulus, &mut self.rig);
        }
        self.rig.step(&stimulus);
    }

    /// A new saying cuts off the last.
    fn follow_speech(&mut self, now_s: f64) {
        while self.unsaid.as_slice().first().is_some_and(|saying| saying.time_s < now_s + STEP_S / 2.0) {
            self.speaking = self.unsaid.next().and_then(|saying| self.start_speaking(saying));
        }
        let Some(Speaking { performance, start_s, is_demonstration }) = &mut self.speaking else { return };
        let settings = &self.settings;
        let is_followed = settings.object_m.length() <= DEMONSTRATION_M || settings.glide_s > 0.0;
        performance.time_s = (now_s - *start_s).max(0.0);
        performance.reach = Reach::of(settings, *is_demonstration || settings.object_shown && is_followed);
        self.speaking.take_if(|speaking| speaking.performance.is_over());
    }

    fn start_speaking(&self, Saying { time_s, speech, .. }: Saying) -> Option<Speaking> {
        let speech = speech?;
        let end_s = time_s + speech.sound.duration_s();
        let during = self.pending.as_slice().iter().take_while(|event| event.time_s < end_s);
        let mut later = during.filter(|event| !is_start(event));
        let is_demonstration = time_s < self.tested_s + RESPONSE_S || later.any(|event| event.change.tests_eyes());
        let performance = Performance::new(speech, self.seed ^ time_s.to_bits());
        Some(Speaking { performance, start_s: time_s, is_demonstration })
    }

    fn begin(&mut self, event: Event) {
        if event.change.tests_eyes() && !is_start(&event) {
            self.tested_s = self.tested_s.max(event.time_s + event.over_s);
        }
        self.ramps.begin(event, &mut self.settings, self.rig.state());
        match event.change {
            Change::Blink(blink) => self.rig.blink(blink),
            change if event.time_s > 0.0 && !is_gradual(&event) => {
                change.apply(&mut self.settings);
                self.station = change.station().or(self.station);
            }
            _ => {}
        }
    }
}

/// What jumps at time 0 is the state that the eyes start settled on.
fn is_start(event: &Event) -> bool {
    event.time_s == 0.0 && !is_gradual(event)
}
