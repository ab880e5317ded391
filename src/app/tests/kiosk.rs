use fastrand::Rng;
use glam::{Quat, Vec3, vec3};

use super::{Driver, photo, site};
use crate::app::menus::TeacherPage;
use crate::app::{Action, FrameInput};
use crate::formats::site::Site;
use crate::input::{Device, Hand, Input, Pose};
use crate::stations::avatar::CreatorAction;
use crate::stations::r#pub::REGULARS;
use crate::stations::{StationAction, StationId};

fn kiosk(idle_s: f32, countdown_s: f32) -> Driver {
    Driver::kiosk(Site { idle_s, countdown_s, ..site() })
}

impl Driver {
    /// With a tracker's jitter, a stuck button, and now and then one wild pose.
    fn stand(&mut self, height_m: f32, present: Option<bool>, seconds: f32, rng: &mut Rng) {
        for frame in 0..(seconds / 0.05) as u32 {
            let mut jittery = |position: Vec3| {
                let noise = Vec3::from([0; 3].map(|_| rng.f32() - 0.5)) * if frame % 37 == 20 { 1.0 } else { 0.008 };
                Pose { position: position + noise, orientation: Quat::from_scaled_axis(noise) }
            };
            let head = jittery(Vec3::Y * height_m);
            let grip = jittery(vec3(0.3, 0.8, 0.5));
            let hand = Hand {
                grip,
                pressed: true,
                ..Hand::pointing(Device::Controller, Pose::looking(grip.position, Vec3::Z))
            };
            self.input(Input { head: Some(head), hands: [Some(hand), None], present, ..Input::default() }, 0.05);
        }
    }

    fn keeps_a_photograph(&self) -> bool {
        [StationId::Avatar, StationId::Pub]
            .iter()
            .any(|&station| !self.app.visit.stations.view(station).pictures().is_empty())
    }
}

#[test]
fn a_teachers_choice_outlasts_the_time_outs_and_start_again_forgets_a_photograph() {
    let mut driver = Driver::kiosk(Site { teacher_panel: true, idle_s: 2.0, countdown_s: 1.0, ..site() });
    let rng = &mut Rng::with_seed(1);
    driver.teacher_clicks(Action::TeacherPage(TeacherPage::Stations));
    driver.teacher_clicks(Action::GoTo(StationId::Avatar));
    driver.reply(photo());
    driver.stand(1.7, Some(false), 8.0, rng);
    driver.stand(1.4, Some(true), 1.0, rng);
    assert!(driver.station() == StationId::Avatar && driver.keeps_a_photograph());
    driver.act(Action::Reset);
    assert!(!driver.keeps_a_photograph());
}

#[test]
fn stillness_counts_down_visibly_input_cancels_it_and_jitter_does_not() {
    let mut driver = kiosk(6.0, 4.0);
    let rng = &mut Rng::with_seed(1);
    driver.stand(1.7, None, 3.0, rng);
    driver.tap("F10");
    driver.act(Action::GoTo(StationId::Avatar));
    driver.reply(photo());
    driver.act(StationAction::Avatar(CreatorAction::Send));
    driver.stand(1.7, None, 7.5, rng);
    assert!(
        driver.snapshot().alert.ends_with('3') && driver.exhibit().language.tag == "es",
        "{}",
        driver.snapshot().alert
    );
    driver.stand(1.6, None, 0.2, rng);
    assert!(driver.snapshot().alert.is_empty() && driver.keeps_a_photograph());

    driver.stand(1.6, None, 10.5, rng);
    assert!(driver.is_attracting() && driver.exhibit().language.tag == "en");
    assert_eq!(driver.take_visits(), [11]);
    driver.reply(photo());
    assert!(!driver.keeps_a_photograph());

    let mut vergences_deg = Vec::new();
    for _ in 0..20 {
        driver.stand(1.6, None, 1.0, rng);
        vergences_deg.push(driver.exhibit().state.vergence_deg);
    }
    assert!(driver.is_attracting());
    assert!(vergences_deg.iter().any(|&deg| deg > 30.0) && vergences_deg.iter().any(|&deg| deg < 14.0));

    // A child takes over.
    driver.stand(1.1, None, 3.0, rng);
    assert!(!driver.is_attracting() && (driver.exhibit().placement.eyes.y - 1.1).abs() < 0.02);
    assert_eq!(driver.station(), StationId::Welcome);
    driver.act(Action::GoTo(StationId::Pub));
    assert_eq!(driver.snapshot().people().0, REGULARS);
}

#[test]
fn presence_keeps_a_still_visitor_and_tells_of_the_next() {
    let mut driver = kiosk(3.0, 5.0);
    let rng = &mut Rng::with_seed(2);
    driver.stand(1.7, Some(true), 1.0, rng);
    driver.act(Action::GoTo(StationId::Sight));
    driver.stand(1.7, Some(true), 20.0, rng);
    // Lifting it for a moment is no handover.
    driver.stand(1.7, Some(false), 1.0, rng);
    driver.stand(1.7, Some(true), 1.0, rng);
    assert_eq!(driver.station(), StationId::Sight);
    driver.stand(1.4, Some(false), 3.0, rng);
    assert!(!driver.snapshot().alert.is_empty());
    driver.stand(1.2, Some(true), 3.0, rng);
    assert!(driver.station() == StationId::Welcome && (driver.exhibit().placement.eyes.y - 1.2).abs() < 0.02);
    assert_eq!(driver.take_visits(), [23]);
}

#[test]
fn visitors_cannot_reach_settings_or_the_teachers_panel() {
    let mut driver = kiosk(60.0, 10.0);
    driver.tap("Shift");
    let before = driver.exhibit().settings.asked;
    driver.tap("F1 q w 1 2 3 F4 q 9 Enter F9 m");
    assert_eq!(driver.exhibit().settings.asked, before);
    assert!(driver.console_says("Clinic") && !driver.console_says("Keypad") && !driver.console_says("Freeze"));
    assert!(driver.audience().panels[0].layout.actions().all(|action| !matches!(action, Action::SetPace(_))));
}

#[test]
fn a_head_that_eases_back_after_a_dropout_is_no_visitor() {
    for head_is_guessed in [true, false] {
        let mut driver = kiosk(2.0, 1.0);
        for frame in 0..20 {
            let head = Some(Pose { position: vec3(0.05 * frame as f32, 1.6, 0.0), ..Pose::default() });
            driver.input(Input { head, head_is_guessed, ..Input::default() }, 0.05);
        }
        assert_eq!(driver.is_attracting(), head_is_guessed);
    }
}

#[test]
fn the_programs_end_counts_a_visit_that_is_under_way_and_no_other() {
    for (stood_s, visits) in [(1.0, 1), (10.0, 0)] {
        let mut driver = kiosk(2.0, 1.0);
        driver.stand(1.7, None, stood_s, &mut Rng::with_seed(1));
        driver.take_visits();
        driver.frame(FrameInput { is_last: true, ..FrameInput::default() }, 0.01);
        assert_eq!(driver.take_visits().len(), visits);
    }
}

#[test]
fn a_forgotten_recording_ends_with_its_visit() {
    let mut driver = kiosk(2.0, 1.0);
    driver.stand(1.7, None, 1.0, &mut Rng::with_seed(1));
    driver.act(Action::ToggleRecording);
    assert!(driver.app.visit.simulation.recorder.is_some());
    driver.wait_in_steps(5.0, 0.05);
    assert!(driver.is_attracting() && driver.app.visit.simulation.recorder.is_none());
}
