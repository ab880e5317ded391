//! What buttons and keys do.

use glam::{DVec2, DVec3, Vec2};

use super::keymap::REPEAT_S;
use super::menus::Page;
use super::object::{FARTHEST_M, GAZE_DEG, HOME_M, NEAREST_M};
use super::panels::{Action, Slider};
use super::quiz::{Case, Quiz};
use super::tools::{Lenses, Tool};
use super::{Errand, Exhibit, opening_settings};
use crate::controls::{Parameter, Station};
use crate::rig::angles::direction_of_fick;
use crate::rig::{Condition, Pair, Side, Subject};

/// One click of the wheel, or one key, changes the distance by this factor.
const NEARER: f64 = 0.87;
const LONGEST_ENTRY: usize = 6;

/// The one `way` steps on from `now` in a list that wraps round.
pub fn beside<T: PartialEq + Clone>(all: &[T], now: &T, way: i8) -> T {
    let index = all.iter().position(|other| other == now).unwrap_or(0);
    all[(index as isize + isize::from(way)).rem_euclid(all.len() as isize) as usize].clone()
}

impl Exhibit {
    pub fn act(&mut self, action: Action) {
        let (snapshot, state) = (&mut self.snapshot, *self.rig.state());
        let settings = &mut snapshot.settings;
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
            Action::Slide(_) | Action::Mark(_) | Action::Nothing => {}
            Action::Station(station) => self.enter(station),
            Action::Send(distance_m) => {
                self.flight = Some(if distance_m < 1.0 { HOME_M.normalize() } else { DVec3::Z } * distance_m)
            }
            Action::Gaze(left, up) => {
                self.flight =
                    Some(direction_of_fick(DVec2::new(left.into(), up.into()) * GAZE_DEG) * settings.object_m.length())
            }
            Action::Recall => self.flight = Some(HOME_M),
            Action::Nearer(clicks) => self.bring_nearer(clicks.into()),
            Action::Blink(blink) => self.blink(blink),
            Action::Mood(mood) => mood.apply(&mut settings.asked),
            Action::Iris(colour) => settings.viewing.iris = colour,
            Action::Choose(way) => snapshot.condition = beside(&Condition::ALL, &snapshot.condition, way),
            Action::BothEyes(condition) => {
                let degree = f64::from(settings.subject.conditions.right.degree(condition) == 0.0);
                Side::BOTH.into_iter().for_each(|side| settings.subject.conditions[side].set(condition, degree));
            }
            Action::Cure => (settings.subject, snapshot.quiz) = (Subject::default(), None),
            Action::NewCase => {
                self.change_station(Station::Quiz);
                let quiz = Quiz::new(&mut self.rng);
                (self.snapshot.settings.subject, self.snapshot.quiz) = (quiz.case.patient(quiz.side), Some(quiz));
                (self.menus.course, self.menus.page) = (None, Page::Station);
            }
            Action::Answer(case) => snapshot.quiz.iter_mut().for_each(|quiz| quiz.answer = Some(case)),
            Action::Use(tool) => tool.use_next(settings),
            Action::ChangeGlasses => {
                let worn = Lenses::worn_by(&settings.subject);
                let next = Lenses::TRAY.iter().position(|&lenses| Some(lenses) == worn).map_or(0, |index| index + 1);
                Tool::Glasses(Lenses::TRAY.get(next).copied().unwrap_or_default())
                    .apply(Some(glam::Vec3::ZERO), settings);
            }
            Action::Mode(mode) => {
                (snapshot.keypad.mode, snapshot.keypad.entry) = (mode, None);
                // The Keypad station shows the mode, and is the speed window.
                if snapshot.quiz.is_none() && settings.viewing.shows_head() && self.menus.course.is_none() {
                    settings.viewing.enter(Station::Keypad);
                    self.menus.page = Page::Station;
                }
            }
            Action::NextMode => self.act(Action::Mode((self.snapshot.keypad.mode + 1) % 4)),
            Action::Focus(_) | Action::PressFocused | Action::AdjustFocused(_) => self.use_focus(action),
            Action::Reset => {
                self.start_again(Station::Welcome);
                if self.attendant.is_some() {
                    self.repeople(super::people::REGULARS);
                }
            }

            Action::Page(page) => self.menus.page = if self.menus.page == page { Page::Station } else { page },
            Action::NextLanguage => snapshot.words = beside(&self.site.languages, &snapshot.words, 1),
            Action::LargeText => snapshot.large_text ^= true,
            Action::Reading(reading) => self.menus.reading = reading,
            Action::MoreLessons => self.menus.lesson_page += 1,
            Action::Lesson(lesson) => self.start_lesson(lesson),
            Action::Predict(choice) => self.predict(choice),
            Action::NextStep => {
                if let Some(course) = self.menus.course.filter(|course| course.outcome.is_some()) {
                    self.start_step(course.lesson, course.step + 1);
                }
            }

            Action::Teacher => self.menus.teaching ^= true,
            Action::TeacherPage(page) => self.menus.teacher_page = page,
            Action::ChooseCase(way) => {
                self.menus.case = beside(&Vec::from_iter(0..Case::all().count()), &self.menus.case, way)
            }
            Action::ShowCase(case) => {
                self.start_again(if let Case::Of(_) = case { Station::Clinic } else { Station::Sight });
                self.snapshot.settings.subject = case.patient(Side::Right);
                if let Case::Of(condition) = case {
                    self.snapshot.condition = condition;
                }
            }
            Action::Pace(pace) => self.pace = pace,
            Action::Record if self.recorder.is_some() => self.stop_recording(),
            Action::Record => self.start_recording(),
            Action::Replay if self.replay.is_some() => self.stop_replay(),
            Action::Replay => {
                self.stop_recording();
                self.errands.push(Errand::Replay);
            }
            Action::People(action) => self.act_on_people(action),
        }
    }

    /// Drags a slider or a mark to these shares of its track.
    pub(super) fn slide(&mut self, action: Action, shares: Vec2) {
        match action {
            Action::Slide(slider) => {
                self.flight.take_if(|_| slider == Slider::Distance);
                slider.slide_to(shares.x.into(), &mut self.snapshot);
            }
            Action::Mark(mark) => self.move_mark(mark, shares),
            _ => {}
        }
    }

    /// Goes to a station with a healthy subject and nothing else going on.
    pub(super) fn start_again(&mut self, station: Station) {
        self.change_station(Station::Welcome);
        let object_m = self.snapshot.settings.object_m;
        self.snapshot.settings = crate::controls::Settings { object_m, ..opening_settings() };
        (self.snapshot.quiz, self.flight, self.pace) = (None, Some(HOME_M), 1.0);
        (self.menus.course, self.menus.page) = (None, Page::Station);
        self.stop_replay();
        self.change_station(station);
    }

    fn enter(&mut self, station: Station) {
        if self.menus.course.is_some() || self.replay.is_some() {
            self.start_again(station);
        }
        self.change_station(station);
        self.menus.page = Page::Station;
        if station == Station::Quiz && self.snapshot.quiz.is_none() {
            self.act(Action::NewCase);
        }
    }

    /// Clears away what the last station left on the face.
    pub(super) fn change_station(&mut self, station: Station) {
        self.set_aside_for(station);
        let settings = &mut self.snapshot.settings;
        if self.snapshot.quiz.take_if(|_| station != Station::Quiz).is_some() {
            settings.subject = Subject::default();
        }
        (settings.torch, settings.asked.covered) = (None, Pair::default());
        settings.turn_head(|head| (head.head_yaw_deg, head.head_pitch_deg, head.head_tilt_deg) = (0.0, 0.0, 0.0));
        settings.viewing.enter(station);
        self.menus.message.clear();
        self.drop_everything();
    }

    pub(super) fn bring_nearer(&mut self, clicks: f64) {
        let from_m = self.flight.unwrap_or(self.snapshot.settings.object_m);
        self.flight =
            Some(from_m.normalize_or(DVec3::Z) * (from_m.length() * NEARER.powf(clicks)).clamp(NEAREST_M, FARTHEST_M));
    }

    fn use_focus(&mut self, action: Action) {
        self.lay_out();
        let controls: Vec<Action> = self.snapshot.panels.iter().flat_map(|panel| panel.actions()).collect();
        let focus = &mut self.snapshot.keypad.focus;
        match (action, focus.and_then(|index| controls.get(index).copied())) {
            (Action::Focus(way), _) => {
                let from = focus.map_or(if way > 0 { -1 } else { 0 }, |index| index as isize);
                *focus = Some((from + isize::from(way)).rem_euclid(controls.len() as isize) as usize);
            }
            (Action::AdjustFocused(way), Some(focused @ Action::Slide(slider))) => {
                self.slide(focused, Vec2::X * slider.nudged(way.into(), &self.snapshot) as f32)
            }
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
            (_, "Escape") => (keypad.entry, keypad.focus, self.menus.page) = (None, None, Page::Station),
            _ => {
                keypad.entry = None;
                let action = self
                    .keymap
                    .action(keypad.mode, key)
                    .filter(|action| self.attendant.is_none() || action.suits_visitors());
                action.into_iter().for_each(|action| self.act(self.key_in_station(action)));
            }
        }
    }
}
