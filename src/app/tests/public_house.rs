//! What the pub teaches.

use glam::{Quat, Vec3, vec2};

use super::Driver;
use crate::app::Action;
use crate::effect::Cue;
use crate::exhibit::Target;
use crate::input::Pose;
use crate::settings::Response;
use crate::stations::r#pub::{Guest, Order, PubAction, PubView};
use crate::stations::{StationAction, StationId, StationView};

fn in_pub() -> Driver {
    let mut driver = Driver::on_screen(vec2(1280.0, 720.0), StationId::Pub);
    driver.wait(0.1);
    driver
}

fn view(driver: &Driver) -> &PubView {
    let StationView::Pub(view) = &driver.snapshot().station else { panic!("this is no pub") };
    view
}

fn waits_for(driver: &mut Driver, words: &str) -> Guest {
    for _ in 0..600 {
        driver.wait_in_steps(0.1, 0.025);
        if driver.console_says(words) {
            return view(driver).selected().clone();
        }
    }
    panic!("in a minute it never said {words:?}");
}

#[test]
fn each_thing_is_found_when_the_chosen_persons_eyes_do_it_and_not_before() {
    // The second round has only the barman, who never leaves, and the guest who greets the visitor.
    for count in [9, 2] {
        let mut driver = in_pub();
        driver.act(StationAction::Pub(PubAction::Fill(count)));
        driver.wait_in_steps(8.0, 0.025);
        let mut find = |task: &str, found: &str| {
            assert!(driver.console_says(task), "{task}");
            driver.cues.clear();
            driver.act(StationAction::Pub(PubAction::Show));
            let guest = waits_for(&mut driver, found);
            assert_eq!(driver.cues, [Cue::Success]);
            driver.act(StationAction::Pub(PubAction::NextFind));
            driver.wait(0.02);
            (guest.eyes.unwrap(), guest)
        };
        let (eyes, drinker) = find("1 of 4", "one glass and not two");
        assert!(eyes.vergence_deg > 15.0 && drinker.beer_m.is_some());
        let (eyes, reader) = find("2 of 4", "An older lens");
        assert!((0.4..0.6).contains(&eyes.target_distance_m) && (45..=55).contains(&reader.avatar.age_years));
        find("3 of 4", "their pupils narrowed");
        let (_, speaker) = find("4 of 4", "your turn");
        assert!(speaker.looks_at_face);
    }
}

#[test]
fn a_reader_of_fifty_sees_print_blurred_close_by_and_sharp_at_arms_length() {
    let mut driver = in_pub();
    driver.act(StationAction::Pub(PubAction::NextFind));
    driver.act(StationAction::Pub(PubAction::Show));
    let mut defocus_after = |seconds| {
        driver.wait_in_steps(seconds, 0.025);
        let state = driver.exhibit().state;
        (state.target_distance_m, state.eyes.right.defocus_d.abs())
    };
    let [(near_m, near_d), (far_m, far_d)] = [3.5, 4.0].map(&mut defocus_after);
    assert!(
        near_m < 0.36 && near_d > 1.0 && far_m > 0.44 && far_d < 0.5,
        "{near_d} D at {near_m} m, {far_d} at {far_m}"
    );
}

#[test]
fn on_entering_nobodys_eyes_are_still_relaxing_from_something_near() {
    let mut driver = in_pub();
    for _ in 0..20 {
        driver.wait_in_steps(0.1, 0.025);
        assert!(
            [Response::Vergence, Response::Lens].iter().all(|response| response.change(driver.exhibit()).is_none())
        );
    }
}

#[test]
fn a_ray_through_a_head_meets_its_owner_however_steep_it_is_and_one_over_it_does_not() {
    let mut driver = Driver::quiet();
    driver.act(Action::GoTo(StationId::Pub));
    driver.wait(0.1);
    for down_deg in [0f32, 30.0, 55.0, 80.0, 90.0] {
        let way = Quat::from_rotation_x(-down_deg.to_radians());
        // The forehead, the back of the skull, and the air above and behind them.
        for (up_m, back_m, is_met) in [(0.05, 0.0, true), (0.05, 0.15, true), (0.4, 0.4, false)] {
            let barman = view(&driver).crowd.guests.iter().find(|guest| guest.id == 0).unwrap();
            let in_pub = barman.posture.eyes_m() + Vec3::Y * up_m - Vec3::Z * back_m;
            let point = view(&driver).room_from_pub(driver.exhibit()).transform_point3(in_pub);
            driver.point(Pose { position: point + way * Vec3::Z * 0.6, orientation: way }, false);
            let target = driver.exhibit().pointers[1].unwrap().target;
            assert_eq!(target == Some(Target::Item(0)), is_met, "{down_deg}° down, {back_m} m back");
        }
    }
}

#[test]
fn a_screen_pans_to_whoever_is_selected() {
    let mut driver = in_pub();
    for _ in 0..9 {
        driver.act(StationAction::Pub(PubAction::Select(1)));
        driver.wait_in_steps(2.0, 0.025);
        let (exhibit, frame) = (driver.exhibit(), driver.screen().frames[0]);
        let eyes = view(&driver).room_from_pub(exhibit).transform_point3(view(&driver).selected().posture.eyes_m());
        assert!(frame.rect.grown(-10.0).contains(frame.framing(exhibit).project(eyes)));
    }
}

#[test]
fn another_persons_eyes_are_not_named_as_a_change_in_the_last_ones() {
    let mut driver = in_pub();
    driver.wait_in_steps(3.0, 0.025);
    for _ in 0..9 {
        driver.act(StationAction::Pub(PubAction::Select(1)));
        driver.wait(0.02);
        let exhibit = driver.exhibit();
        assert!([Response::Vergence, Response::Pupil].iter().all(|response| response.change(exhibit).is_none()));
    }
}

#[test]
fn through_someones_eyes_a_room_keeps_still_and_moves_only_behind_a_fade() {
    let mut driver = Driver::quiet();
    driver.act(Action::GoTo(StationId::Pub));
    driver.wait(1.0);
    driver.act(StationAction::Pub(PubAction::SeeThrough));
    driver.wait(0.02);
    let room_from_pub = |driver: &Driver| view(driver).room_from_pub(driver.exhibit());
    let their_eyes =
        Vec3::from((room_from_pub(&driver) * view(&driver).selected().posture.floor_from_head()).translation);
    assert!(their_eyes.distance(driver.exhibit().viewer.position) < 0.02);

    driver.act(StationAction::Pub(PubAction::Order(Order::Music)));
    let mut jumps = 0;
    for _ in 0..600 {
        let before = room_from_pub(&driver);
        driver.wait_in_steps(0.02, 0.02);
        if room_from_pub(&driver) != before {
            jumps += 1;
            assert!(driver.exhibit().fade_in < 0.3);
        }
    }
    assert_eq!(jumps, 1);
}
