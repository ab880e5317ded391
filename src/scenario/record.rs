//! Writes down a live run as a scenario, so that `simulate`, `render` and the exhibit can all replay it.

use std::fmt::Write;

use crate::controls::parameter::Steps;
use crate::controls::{Parameter, Settings};
use crate::language::kebab;
use crate::rig::{Blink, Condition, Side, State};

const LONGEST_S: f64 = 600.0;
const SAMPLE_S: f64 = 0.02;

#[derive(Clone)]
pub struct Recorder {
    events: String,
    spontaneous: bool,
    start_s: f64,
    /// When it last looked, and what it saw.
    last: Option<(f64, Settings)>,
    states: Vec<State>,
}

pub struct Recording {
    pub scenario: String,
    /// What the eyes really did, timed from the start.
    pub states: Vec<State>,
}

impl Recorder {
    pub fn new(settings: &Settings, state: &State) -> Recorder {
        let (spontaneous, start_s) = (settings.asked.spontaneous, state.time_s);
        let mut recorder = Recorder { events: String::new(), spontaneous, start_s, last: None, states: Vec::new() };
        recorder.sample(state);
        recorder.note(settings, state);
        recorder
    }

    /// To be called after each of the rig's steps.
    pub fn sample(&mut self, state: &State) {
        let time_s = state.time_s - self.start_s;
        if time_s + 1e-6 >= self.states.len() as f64 * SAMPLE_S {
            self.states.push(State { time_s, ..*state });
        }
    }

    pub fn is_full(&self) -> bool {
        self.states.len() as f64 * SAMPLE_S >= LONGEST_S
    }

    pub fn blink(&mut self, blink: Blink, state: &State) {
        _ = write!(
            self.events,
            "\n[[at]]\ntime_s = {:.3}\nblink = \"{}\"\n",
            state.time_s - self.start_s,
            kebab(blink)
        );
    }

    /// Adds whatever has changed since it last looked.
    pub fn note(&mut self, settings: &Settings, state: &State) {
        let now_s = state.time_s - self.start_s;
        let (then_s, before) = self.last.map_or((0.0, None), |(then_s, before)| (then_s, Some(before)));
        if before.is_some() && now_s < then_s + SAMPLE_S {
            return;
        }
        self.last = Some((now_s, *settings));
        // Entering a station changes other settings, so all are then written again.
        let old = before
            .filter(|before| before.viewing.station == settings.viewing.station)
            .map_or(Vec::new(), |before| lines(&before, state));
        let changed: String = lines(settings, state).into_iter().filter(|line| !old.contains(line)).collect();
        if !changed.is_empty() {
            _ = write!(self.events, "\n[[at]]\ntime_s = {then_s:.3}\n{changed}");
        }
        if before.is_none_or(|before| before.object_m != settings.object_m) {
            let over_s = now_s - then_s;
            _ = write!(
                self.events,
                "\n[[at]]\ntime_s = {then_s:.3}\nover_s = {over_s:.3}\ntarget_m = {:.5}\n",
                settings.object_m
            );
        }
    }

    pub fn finish(self) -> Recording {
        let duration_s = self.states.last().map_or(0.0, |state| state.time_s);
        let scenario = format!("duration_s = {duration_s:.3}\nspontaneous = {}\n{}", self.spontaneous, self.events);
        Recording { scenario, states: self.states }
    }
}

/// Every setting but the object's place, as a scenario gives it.
fn lines(settings: &Settings, state: &State) -> Vec<String> {
    let asked = &settings.asked;
    let is_set = |parameter: &&Parameter| match parameter.key {
        "pupil_mm" => asked.pupil_mm.is_some(),
        "accommodation_d" => asked.accommodation_d.is_some(),
        "vergence_deg" => asked.vergence_deg.is_some(),
        // Each side has its own key.
        "au1" | "au2" | "au4" | "au7" | "au44" => false,
        _ => parameter.steps != Steps::Direction,
    };
    let number = |parameter: &Parameter| match parameter.get(settings, state) {
        value if parameter.steps == Steps::Switch => format!("{} = {}\n", parameter.key, value > 0.5),
        value => format!("{} = {value}\n", parameter.key),
    };
    let conditions = |side: Side| {
        let degrees = Condition::ALL.map(|condition| (condition, settings.subject.conditions[side].degree(condition)));
        let present = degrees
            .iter()
            .filter(|(_, degree)| *degree > 0.0)
            .map(|(condition, degree)| format!("{{ name = \"{}\", degree = {degree} }}", kebab(condition)));
        format!("{} = [{}]\n", kebab(side), Vec::from_iter(present).join(", "))
    };
    let eye = |side: Option<Side>| side.map_or("none".into(), kebab);
    let words = [
        ("station", kebab(settings.viewing.station)),
        ("iris", kebab(settings.viewing.iris)),
        ("torch", eye(settings.torch)),
        ("cover", eye(settings.cover())),
    ];
    let words = words.map(|(key, word)| format!("{key} = \"{word}\"\n"));
    words.into_iter().chain(Side::BOTH.map(conditions)).chain(Parameter::all().filter(is_set).map(number)).collect()
}
