//! Which page the console shows, and how far a lesson has got.

use serde::{Deserialize, Serialize};

use super::{Errand, Exhibit};
use crate::lesson::{Reading, Step, Task};
use crate::site::Site;

/// An action counts once it has been kept up for this long.
const KEPT_UP_S: f32 = 0.5;
/// A wrong answer cannot be taken back, so a press just as the choices appear is ignored.
const READING_S: f32 = 0.3;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Page {
    /// The station's own controls, or the lesson's.
    #[default]
    Station,
    Stations,
    Lessons,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum TeacherPage {
    #[default]
    Stations,
    Lessons,
    Cases,
    Recording,
}

#[derive(Clone, Debug, Default)]
pub struct Menus {
    pub page: Page,
    /// Counts presses of "More", where the lessons fill several pages.
    pub lesson_page: usize,
    pub reading: Reading,
    pub course: Option<Course>,
    pub teacher_page: TeacherPage,
    /// Whether the teacher's panel has taken the console's place.
    pub teaching: bool,
    pub case: usize,
    /// The outcome of the last errand.
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Course {
    pub lesson: usize,
    pub step: usize,
    /// Once the step is done, whether a prediction was right.
    pub outcome: Option<Option<bool>>,
    /// A step that happens to start in the state that it asks for must still wait for the visitor.
    has_acted: bool,
    met_s: f32,
    shown_s: f32,
}

impl Course {
    #[cfg(test)]
    pub fn pretend_to_have_acted(&mut self) {
        self.has_acted = true;
    }

    pub fn step(self, site: &Site) -> &Step {
        &site.lessons[self.lesson].steps[self.step]
    }
}

impl Exhibit {
    pub(super) fn start_lesson(&mut self, lesson: usize) {
        self.start_again(crate::controls::Station::Near);
        self.start_step(lesson, 0);
    }

    pub(super) fn start_step(&mut self, lesson: usize, step: usize) {
        let site = self.site.clone();
        let Some(set) = site.lessons[lesson].steps.get(step).map(|step| &step.set) else {
            self.errands.push(Errand::Count([0, 0, 1]));
            self.start_again(crate::controls::Station::Welcome);
            self.menus.page = Page::Lessons;
            return;
        };
        set.station().into_iter().for_each(|station| self.change_station(station));
        self.drop_everything();
        self.flight.take_if(|_| set.moves_object());
        let asked = &mut self.snapshot.settings.asked;
        (asked.auto_convergence, asked.auto_accommodation, asked.auto_pupil) = (true, true, true);
        set.apply(&mut self.snapshot.settings).into_iter().for_each(|blink| self.blink(blink));
        self.menus.course = Some(Course { lesson, step, outcome: None, has_acted: false, met_s: 0.0, shown_s: 0.0 });
        self.menus.page = Page::Station;
    }

    pub(super) fn predict(&mut self, choice: usize) {
        if let Some(course) =
            self.menus.course.as_mut().filter(|course| course.outcome.is_none() && course.shown_s > READING_S)
            && let Task::Predict { answer, .. } = course.step(&self.site).task
        {
            course.outcome = Some(Some(choice == answer));
        }
    }

    /// `acted` is whether the visitor changed anything in this frame.
    pub(super) fn follow_lesson(&mut self, acted: bool, seconds: f32) {
        let Some(course) = self.menus.course.as_mut().filter(|course| course.outcome.is_none()) else { return };
        course.has_acted |= acted && course.shown_s > 0.0;
        course.shown_s += seconds;
        if let Task::Act(goals) = &course.step(&self.site).task {
            let met =
                course.has_acted && goals.iter().all(|goal| goal.is_met(&self.snapshot.settings, &self.snapshot.state));
            course.met_s = if met { course.met_s + seconds } else { 0.0 };
            course.outcome = (course.met_s >= KEPT_UP_S).then_some(None);
        }
    }
}
