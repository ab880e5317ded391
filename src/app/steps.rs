//! A visit's way through a lesson or the introduction, step by step.

use std::sync::Arc;

use super::lesson::LessonProgress;
use super::menus::Page;
use super::visit::{USUAL_STATION, Visit};
use crate::effect::{Effect, StorageRequest};
use crate::exhibit::{LargeEye, object};
use crate::formats::lesson::{Lesson, Reading, Step};
use crate::settings::Shot;
use crate::stations::StationId;

impl Visit {
    /// Any but the introduction.
    pub fn taught_lesson(&self) -> Option<&LessonProgress> {
        self.lesson.as_ref().filter(|progress| !progress.is_introduction)
    }

    /// The older level's words speak of the plots.
    pub fn start_lesson(&mut self, lesson: Arc<Lesson>) {
        self.restart_at(USUAL_STATION);
        self.exhibit.shows_details = self.menus.reading == Reading::Older;
        self.enter_step(LessonProgress::new(lesson), 0);
    }

    /// A site that has none only greets.
    pub fn start_introduction(&mut self) {
        let Some(lesson) = self.site.introduction.clone() else {
            self.greeting = Some(StationId::Welcome.spec().id);
            return;
        };
        self.restart_at(StationId::Welcome);
        self.exhibit.shows_details = false;
        self.head_motion.bow(&mut self.exhibit);
        let mut progress = LessonProgress::new(lesson);
        progress.is_introduction = true;
        self.enter_step(progress, 0);
    }

    pub fn end_introduction(&mut self) {
        self.restart_at(StationId::Welcome);
        self.menus.page = Page::Onward;
        self.greeting = Some("onward");
    }

    /// A step's settings last into later steps, so going back starts again and applies them in turn. A lesson counts as
    /// finished when its result is first reached with no step skipped.
    pub fn move_step(&mut self, way: i8) {
        let Some(mut progress) = self.lesson.take() else { return };
        let result_index = progress.lesson.steps.len();
        let step_index = progress.step_index.saturating_add_signed(way.into()).min(result_index);
        if step_index == result_index && progress.is_introduction {
            return self.end_introduction();
        }
        if step_index == result_index && progress.has_skipped_nothing() && !progress.is_counted {
            progress.is_counted = true;
            self.effects.push(Effect::Storage(StorageRequest::CountFinishedLesson));
        }
        if way < 0 {
            self.restart_at(USUAL_STATION);
            for step in &progress.lesson.steps[..step_index] {
                self.apply_step(step);
            }
        }
        self.enter_step(progress, step_index);
    }

    /// The result comes after the last.
    fn enter_step(&mut self, progress: LessonProgress, step_index: usize) {
        if let Some(step) = progress.lesson.steps.get(step_index) {
            self.apply_step(step);
        }
        self.lesson = Some(progress.at_step(step_index));
        self.menus.filled_shot = None;
    }

    fn apply_step(&mut self, step: &Step) {
        if let Some(station) = step.set.station().and_then(StationId::find) {
            self.change_station(station);
        }
        let exhibit = &mut self.exhibit;
        self.hands.let_go_of_others(exhibit);
        if step.set.moves_object() || step.fly_to_m.is_some() {
            self.hands.let_go(exhibit);
            exhibit.object_goal_m = None;
        }
        let asked = &mut exhibit.settings.asked;
        asked.auto_convergence = true;
        asked.auto_accommodation = true;
        asked.auto_pupil = true;
        if let Some(blink) = step.set.apply(&mut exhibit.settings) {
            self.simulation.blink(blink, exhibit);
        }
        // A flight would show it again.
        if !exhibit.settings.object_shown {
            exhibit.object_goal_m = None;
        }
        exhibit.named_responses = step.highlight;
        exhibit.object_is_finger = step.shows_finger;
        if let Some(goal_m) = step.fly_to_m {
            object::flutter_to(exhibit, goal_m);
        }
        if self.station.spec().arrangement.large_eye == LargeEye::InMuscles {
            let needs_cut = step.shots.iter().any(|&shot| shot.shows_large_eye() && shot != Shot::LargeEye);
            exhibit.arrangement.large_eye = if needs_cut { LargeEye::Cutaway } else { LargeEye::InMuscles };
        }
        // At a station that has no large eye, one comes out of the face for the first step that shows it.
        if step.shots.iter().any(|shot| shot.shows_large_eye()) && !exhibit.arrangement.has_large_eye() {
            exhibit.arrangement.large_eye = LargeEye::Cutaway;
            exhibit.large_eye_growth = f32::from(exhibit.reduced_motion);
            exhibit.grow_large_eye(0.0);
        }
    }
}
