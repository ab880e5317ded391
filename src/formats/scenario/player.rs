use glam::{DVec3, FloatExt};

use super::{Change, Event, Point, Scenario};
use crate::rig::{Rig, STEP_S, State};
use crate::settings::Settings;
use crate::settings::parameter::Steps;

/// Plays a scenario through the rig, one fixed step at a time.
#[derive(Clone)]
pub struct Player {
    pub settings: Settings,
    /// The id of the last station that the scenario has named.
    pub station: Option<&'static str>,
    rig: Rig,
    pub duration_s: f64,
    pending: std::vec::IntoIter<Event>,
    ramps: Vec<Ramp>,
}

/// A change under way. A number is kept in `from.x`.
#[derive(Clone)]
struct Ramp {
    event: Event,
    from: DVec3,
}

impl Player {
    pub fn new(scenario: &Scenario) -> Self {
        // What jumps at time 0 is the state that the eyes start settled on.
        let mut settings = scenario.settings;
        let mut station = None;
        for event in scenario.events.iter().filter(|event| event.time_s == 0.0 && !ramps(event)) {
            event.change.apply(&mut settings);
            station = event.change.station().or(station);
        }
        settings.viewing.settle();
        let rig = Rig::new(&settings.subject, &settings.stimulus(), scenario.seed);
        Player {
            settings,
            station,
            rig,
            duration_s: scenario.duration_s,
            pending: scenario.events.clone().into_iter(),
            ramps: Vec::new(),
        }
    }

    pub fn rig(&self) -> &Rig {
        &self.rig
    }

    pub fn state(&self) -> &State {
        self.rig.state()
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
        self.ramps.retain(|ramp| ramp.advance(now_s, &mut self.settings));
        self.rig.set_subject(&self.settings.subject);
        self.rig.step(&self.settings.stimulus());
    }

    fn begin(&mut self, event: Event) {
        // An event takes over from any ramp of the same value, from where that has got to.
        for ramp in self.ramps.extract_if(.., |ramp| same_value(ramp.event.change, event.change)) {
            ramp.advance(event.time_s, &mut self.settings);
        }
        match event.change {
            Change::Blink(blink) => self.rig.blink(blink),
            Change::Number(parameter, _) if ramps(&event) => {
                self.ramps.push(Ramp { event, from: DVec3::X * parameter.get(&self.settings, self.rig.state()) });
            }
            Change::Point(point, _) if ramps(&event) => {
                self.ramps.push(Ramp { event, from: position(point, &self.settings) })
            }
            change if event.time_s > 0.0 => {
                change.apply(&mut self.settings);
                self.station = change.station().or(self.station);
            }
            _ => {}
        }
    }
}

impl Ramp {
    /// Returns whether there is more to come.
    fn advance(&self, now_s: f64, settings: &mut Settings) -> bool {
        let progress = ((now_s - self.event.time_s) / self.event.over_s).clamp(0.0, 1.0);
        let change = match self.event.change {
            Change::Number(parameter, to) => Change::Number(parameter, self.from.x.lerp(to, progress)),
            Change::Point(point, to) => Change::Point(point, self.from.lerp(to, progress)),
            other => other,
        };
        change.apply(settings);
        progress < 1.0
    }
}

fn ramps(event: &Event) -> bool {
    event.over_s > 0.0
        && match event.change {
            Change::Number(parameter, _) => !matches!(parameter.steps, Steps::Switch | Steps::Direction),
            change => matches!(change, Change::Point(..)),
        }
}

fn same_value(one: Change, other: Change) -> bool {
    match (one, other) {
        (Change::Number(one, _), Change::Number(other, _)) => one == other,
        (Change::Point(one, _), Change::Point(other, _)) => one == other,
        _ => false,
    }
}

fn position(point: Point, settings: &Settings) -> DVec3 {
    match point {
        Point::Target => settings.object_m,
        Point::Visitor => settings.asked.visitor_m.map_or(settings.object_m, DVec3::from),
        Point::OwnTarget(side) => settings.asked.own_target_m[side].into(),
    }
}
