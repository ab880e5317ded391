//! The first ninety seconds.

use std::sync::Arc;

use glam::Vec3;

use super::{Driver, SCREENS, site};
use crate::app::menus::{Page, TeacherPage};
use crate::app::{Action, Options};
use crate::exhibit::Command;
use crate::exhibit::draw::screen::object_place;
use crate::exhibit::object::room_from_object;
use crate::formats::site::Site;
use crate::input::{Device, Hand, Input, Pose};
use crate::settings::{Mood, Parameter, Response};
use crate::stations::StationId;

fn new_visitor(site: Site, kiosk: bool) -> Driver {
    Driver::new(Options { introduces: true, kiosk, seed: 2, ..Options::new(Arc::new(site)) })
}

impl Driver {
    fn beat(&self) -> Option<usize> {
        self.snapshot().introduction_step
    }

    /// Does nothing but copy the ghost hand, by `bring_near`. Returns the seconds that it took.
    fn follow_the_ghost(&mut self, bring_near: fn(&mut Driver)) -> f64 {
        while self.beat().is_some() {
            assert!(self.exhibit().state.time_s < 150.0, "stuck at {:?}", self.snapshot().caption);
            self.wait(0.2);
            if self.snapshot().grab_hint_s.is_some() && self.beat().is_some() {
                bring_near(self);
            }
        }
        assert_eq!(self.app.visit.menus.page, Page::Onward);
        self.exhibit().state.time_s
    }
}

#[test]
fn a_visitor_who_reads_nothing_finishes_it_by_cursor_in_about_ninety_seconds() {
    for pixels in SCREENS {
        let mut driver = new_visitor(site(), false);
        driver.input(Input { screen: Some(pixels), ..Input::default() }, 0.0);
        let seconds = driver.follow_the_ghost(|driver| {
            let frame = *driver.screen().frames.iter().find(|frame| frame.shot.has_ruler()).unwrap();
            let [near, _] = frame.object_path(driver.exhibit());
            let from = object_place(&frame, driver.exhibit());
            driver.drag(from, near);
        });
        println!("{seconds} s at {pixels}");
        assert!((60.0..100.0).contains(&seconds), "{seconds} s at {pixels}");
        driver.click(Action::StartLesson(2));
        assert_eq!(driver.station(), StationId::Sight);
    }
}

#[test]
fn it_can_be_finished_with_one_arm_by_a_controller_a_bare_hand_or_a_wand() {
    fn reach_and_push(driver: &mut Driver, device: Device) {
        let object = Vec3::from(room_from_object(driver.exhibit()).translation);
        assert!(object.distance(driver.exhibit().placement.eyes) < 1.0, "it is out of reach, at {object}");
        let way = (driver.exhibit().eyes_in_room() - object).normalize();
        for (frame, pressed) in (0..150).map(|frame| (frame, frame < 149)) {
            let grip = Pose::looking(object + way * 0.15 * (frame as f32 / 50.0).min(1.0), way);
            driver.use_hand(Hand { pressed, ..Hand::pointing(device, grip) });
        }
    }
    let hands: [fn(&mut Driver); 3] = [
        |driver| reach_and_push(driver, Device::Controller),
        |driver| reach_and_push(driver, Device::BareHand),
        |driver| reach_and_push(driver, Device::Wand),
    ];
    for bring_near in hands {
        assert!(new_visitor(site(), false).follow_the_ghost(bring_near) < 110.0);
    }
}

#[test]
fn it_can_be_finished_by_the_keyboard() {
    new_visitor(site(), false).follow_the_ghost(|driver| driver.tap("PageUp"));
}

#[test]
fn it_waits_for_the_visitor_and_can_be_skipped_and_seen_again() {
    let mut driver = new_visitor(site(), false);
    driver.wait_in_steps(60.0, 0.1);
    assert!(driver.beat() == Some(2) && driver.snapshot().grab_hint_s.is_some() && driver.snapshot().lesson.is_none());
    driver.click(Action::EndIntroduction);
    assert!(driver.beat().is_none() && driver.exhibit().shows_object());
    driver.click(Action::TogglePage(Page::Stations));
    driver.click(Action::StartIntroduction);
    assert_eq!(driver.beat(), Some(0));
}

#[test]
fn a_kiosk_gives_it_to_each_new_visitor_and_leads_only_to_the_sites_own_stations() {
    let mut driver =
        new_visitor(Site { stations: vec!["pub", "face"], idle_s: 20.0, countdown_s: 1.0, ..site() }, true);
    for _ in 0..2 {
        assert!(driver.is_attracting() && driver.beat().is_none());
        driver.tap("Shift");
        assert_eq!(driver.beat(), Some(0));
        driver.wait_in_steps(22.0, 0.1);
    }
    driver.tap("Shift");
    driver.act(Action::EndIntroduction);
    let ways = driver
        .console_actions()
        .into_iter()
        .filter(|action| matches!(action, Action::GoTo(_) | Action::StartLesson(_)));
    assert!(ways.eq([Action::GoTo(StationId::Pub)]));
}

#[test]
fn too_close_the_face_really_does_see_two_and_then_laughs() {
    let mut driver = new_visitor(site(), false);
    while !driver.snapshot().caption.contains("two of them") {
        assert!(driver.beat().is_some());
        driver.tap("PageUp");
        driver.wait(0.7);
    }
    driver.wait(2.0);
    let exhibit = driver.exhibit();
    let needed_deg =
        2.0 * (exhibit.settings.subject.half_spacing_m() / exhibit.settings.object_m.length()).atan().to_degrees();
    assert!(needed_deg - exhibit.state.vergence_deg > 2.0, "{} of {needed_deg}", exhibit.state.vergence_deg);
    assert_eq!(crate::exhibit::readouts::verdict(exhibit), Some("double"));
    driver.wait(4.0);
    assert_eq!(driver.exhibit().settings.viewing.mood, Mood::Laughter);
}

#[test]
fn the_touch_that_wakes_a_kiosk_presses_nothing() {
    let mut driver = new_visitor(site(), true);
    driver.input(Input { screen: Some(SCREENS[0]), ..Input::default() }, 0.0);
    driver.click(Action::TogglePage(Page::Stations));
    assert!(driver.beat() == Some(0) && driver.app.visit.menus.page == Page::Station);
}

#[test]
fn a_teacher_inherits_nothing_from_the_introduction_or_the_attract_loop() {
    let is_plain = |driver: &Driver| {
        let exhibit = driver.exhibit();
        let settings = &exhibit.settings;
        exhibit.shows_object()
            && exhibit.named_responses == [true; 3]
            && !exhibit.object_is_finger
            && settings.asked.auto_accommodation
            && settings.viewing.mood == Mood::Neutral
    };
    for beat in 0..site().introduction.unwrap().steps.len() {
        let mut driver = new_visitor(site(), false);
        (0..beat).for_each(|_| driver.act(Action::MoveStep(1)));
        driver.act(Action::HiddenCase);
        assert!(is_plain(&driver), "{beat}");
    }
    let mut driver = new_visitor(Site { teacher_panel: true, ..site() }, true);
    driver.wait_in_steps(37.0, 0.1);
    assert!(!is_plain(&driver));
    driver.teacher_clicks(Action::TeacherPage(TeacherPage::Stations));
    assert!(is_plain(&driver) && !driver.is_attracting());
}

#[test]
fn in_a_room_the_pupils_close_by_a_millimetre_and_are_marked_as_the_face_speaks_of_them() {
    let mut driver = new_visitor(site(), false);
    while !driver.snapshot().caption.contains("called pupils") {
        assert!(driver.beat().is_some());
        driver.wait(0.1);
        if driver.snapshot().grab_hint_s.is_some() {
            driver.tap("PageUp");
        }
    }
    driver.wait(1.0);
    let change = Response::Pupil.change(driver.exhibit()).unwrap();
    let narrowing_mm = change.from - driver.exhibit().state.eyes.right.pupil_mm as f32;
    assert!(narrowing_mm > 1.0, "{narrowing_mm}");
}

#[test]
fn pupils_that_open_in_the_dark_are_named_even_with_the_object_close() {
    let mut driver = Driver::quiet();
    driver.act(Command::Set(Parameter::named("luminance_cd_m2"), 100.0));
    driver.act(Command::SendObject(0.14));
    driver.wait_in_steps(12.0, 0.1);
    driver.act(Command::Set(Parameter::named("luminance_cd_m2"), 0.01));
    driver.wait(3.0);
    assert_eq!(Response::Pupil.words(driver.exhibit()), Some("Pupils open"));
}
