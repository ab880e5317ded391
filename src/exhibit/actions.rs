//! What buttons and keys do.

use glam::DVec3;

use super::keymap::REPEAT_S;
use super::object::{FARTHEST_M, HOME_M, NEAREST_M};
use super::panels::{self, Action};
use super::quiz::Quiz;
use super::tools::{Lenses, Tool};
use super::{Exhibit, cases, opening_settings};
use crate::controls::{Parameter, Station};
use crate::rig::{Pair, Side, Subject};

/// One click of the wheel, or one key, changes the distance by this factor.
const NEARER: f64 = 0.87;
const LONGEST_ENTRY: usize = 6;

impl Exhibit {
    pub(super) fn act(&mut self, action: Action) {
        let (snapshot, state) = (&mut self.snapshot, *self.rig.state());
        let settings = &mut snapshot.settings;
        let next_side = |side| match side {
            None => Some(Side::Right),
            Some(Side::Right) => Some(Side::Left),
            Some(Side::Left) => None,
        };
        match action {
            Action::Toggle(parameter) => parameter.set_by_hand(settings, 1.0 - parameter.get(settings, &state)),
            Action::Step(parameter, way) => {
                parameter.set_by_hand(settings, parameter.stepped(parameter.get(settings, &state), way.into()))
            }
            Action::Set(parameter, value) => {
                parameter.set_by_hand(settings, value);
                // A key glides the object only for as long as it keeps repeating.
                settings.glide_s = settings.glide_s.min(1.5 * REPEAT_S);
            }
            Action::Type(parameter) => snapshot.keypad.entry = Some((parameter, String::new())),
            Action::Slide(_) | Action::Nothing => {}
            Action::Station(station) => self.enter(station),
            Action::Send(distance_m) => {
                self.flight = Some(if distance_m < 1.0 { HOME_M.normalize() } else { DVec3::Z } * distance_m)
            }
            Action::Recall => self.flight = Some(HOME_M),
            Action::Nearer(clicks) => self.bring_nearer(clicks.into()),
            Action::Blink(blink) => self.rig.blink(blink),
            Action::Mood(mood) => mood.apply(&mut settings.asked),
            Action::Iris(colour) => settings.viewing.iris = colour,
            Action::Choose(way) => snapshot.condition = cases::beside(snapshot.condition, way),
            Action::BothEyes(condition) => {
                let degree = f64::from(settings.subject.conditions.right.degree(condition) == 0.0);
                Side::BOTH.into_iter().for_each(|side| settings.subject.conditions[side].set(condition, degree));
            }
            Action::Cure => (settings.subject, snapshot.quiz) = (Subject::default(), None),
            Action::NewCase => {
                let quiz = Quiz::new(&mut self.rng);
                (settings.subject, snapshot.quiz) = (quiz.patient(), Some(quiz));
            }
            Action::Answer(case) => snapshot.quiz.iter_mut().for_each(|quiz| quiz.answer = Some(case)),
            Action::MoveTorch => settings.torch = next_side(settings.torch),
            Action::MoveCover => {
                let next = next_side(Side::BOTH.into_iter().find(|&side| settings.asked.covered[side]));
                settings.asked.covered = Pair::from_fn(|side| next == Some(side));
            }
            Action::ChangeGlasses => {
                let worn = Lenses::worn_by(&settings.subject);
                let next = Lenses::TRAY.iter().position(|&lenses| Some(lenses) == worn).map_or(0, |index| index + 1);
                Tool::Glasses(Lenses::TRAY.get(next).copied().unwrap_or_default())
                    .apply(Some(glam::Vec3::ZERO), settings);
            }
            Action::Mode(mode) => {
                (snapshot.keypad.mode, snapshot.keypad.entry) = (mode, None);
                // The Keypad station shows the mode, and is the speed window.
                if snapshot.quiz.is_none() && settings.viewing.station != Station::Keypad {
                    settings.viewing.enter(Station::Keypad);
                }
            }
            Action::NextMode => self.act(Action::Mode((self.snapshot.keypad.mode + 1) % 4)),
            Action::Focus(_) | Action::PressFocused | Action::AdjustFocused(_) => self.use_focus(action),
            Action::Reset => {
                let object_m = settings.object_m;
                (*settings, snapshot.quiz, self.flight) = (opening_settings(), None, Some(HOME_M));
                settings.object_m = object_m;
            }
        }
    }

    /// Clears away what the last station left on the face.
    fn enter(&mut self, station: Station) {
        let settings = &mut self.snapshot.settings;
        if self.snapshot.quiz.take_if(|_| station != Station::Quiz).is_some() {
            settings.subject = Subject::default();
        }
        (settings.torch, settings.asked.covered) = (None, Pair::default());
        settings.turn_head(|head| (head.head_yaw_deg, head.head_pitch_deg, head.head_tilt_deg) = (0.0, 0.0, 0.0));
        settings.viewing.enter(station);
        if station == Station::Quiz && self.snapshot.quiz.is_none() {
            self.act(Action::NewCase);
        }
    }

    pub(super) fn bring_nearer(&mut self, clicks: f64) {
        let from_m = self.flight.unwrap_or(self.snapshot.settings.object_m);
        self.flight =
            Some(from_m.normalize_or(DVec3::Z) * (from_m.length() * NEARER.powf(clicks)).clamp(NEAREST_M, FARTHEST_M));
    }

    fn use_focus(&mut self, action: Action) {
        let controls: Vec<Action> = panels::panels(&self.snapshot).iter().flat_map(|panel| panel.actions()).collect();
        let focus = &mut self.snapshot.keypad.focus;
        match (action, focus.and_then(|index| controls.get(index).copied())) {
            (Action::Focus(way), _) => {
                let from = focus.map_or(if way > 0 { -1 } else { 0 }, |index| index as isize);
                *focus = Some((from + isize::from(way)).rem_euclid(controls.len() as isize) as usize);
            }
            (Action::AdjustFocused(way), Some(Action::Slide(slider))) => slider.nudge(way.into(), &mut self.snapshot),
            (Action::AdjustFocused(way), Some(Action::Step(parameter, _) | Action::Type(parameter))) => {
                self.act(Action::Step(parameter, way))
            }
            (Action::PressFocused, Some(focused)) => self.act(focused),
            _ => {}
        }
    }

    /// A key goes to the value being typed, if it can, and else to the key map.
    pub(super) fn strike(&mut self, key: &str) {
        let keypad = &mut self.snapshot.keypad;
        match (&mut keypad.entry, key) {
            (Some((_, text)), _) if key.chars().all(|letter| letter.is_ascii_digit() || ".,-".contains(letter)) => {
                text.push_str(&key.replace(',', "."));
                text.truncate(LONGEST_ENTRY);
            }
            (Some((_, text)), "Backspace") => _ = text.pop(),
            (Some((parameter, text)), "Enter") => {
                let parameter: &Parameter = parameter;
                text.parse().into_iter().for_each(|value| parameter.set_by_hand(&mut self.snapshot.settings, value));
                keypad.entry = None;
            }
            (_, "Escape") => (keypad.entry, keypad.focus) = (None, None),
            _ => {
                keypad.entry = None;
                self.keymap.action(keypad.mode, key).into_iter().for_each(|action| self.act(action));
            }
        }
    }
}
