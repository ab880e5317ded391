use fastrand::Rng;
use glam::{DVec3, Quat, Vec3, vec3};

use super::driver::{FRAME_S, place_of};
use super::{Driver, pointing_at};
use crate::anatomy::eye::part::Part;
use crate::app::Action;
use crate::app::menus::Page;
use crate::exhibit::Command;
use crate::exhibit::tools::Tool;
use crate::exhibit::{Thing, tool_poses};
use crate::input::{Device, Hand, Input, Pose};
use crate::settings::Parameter;
use crate::stations::StationId;

#[test]
fn the_object_lights_and_pulses_in_reach_and_the_hint_leaves_once_it_is_taken() {
    let mut driver = Driver::quiet();
    let beside = Pose::looking(driver.exhibit().object_in_room() + Vec3::X * 0.08, Vec3::Y);
    driver.point(Pose { position: beside.position + Vec3::X * 0.1, ..beside }, false);
    assert_eq!(driver.haptic, None);
    assert!(!driver.exhibit().is_pointed_at(Thing::Object) && driver.snapshot().grab_hint_s.is_some());

    let [on_touching, on_staying, on_taking] = [false, false, true].map(|pressed| {
        driver.point(beside, pressed);
        driver.haptic
    });
    assert!(on_touching.is_some() && on_staying.is_none() && on_taking > on_touching);
    assert!(driver.exhibit().is_held(Thing::Object) && driver.snapshot().grab_hint_s.is_none());
}

#[test]
fn no_hand_can_lose_the_object_or_push_it_into_the_face() {
    let mut driver = Driver::quiet();
    let mut rng = Rng::with_seed(3);
    let mut distances_m = Vec::new();
    for _ in 0..60 {
        let grip = Pose::looking(driver.exhibit().object_in_room(), Vec3::Z);
        driver.point(grip, false);
        driver.point(grip, true);
        for _ in 0..8 {
            let wild = Vec3::from([0; 3].map(|_| rng.f32() - 0.5));
            let position =
                if rng.bool() { driver.exhibit().eyes_in_room() + 0.3 * wild } else { grip.position + 9.0 * wild };
            let aim = Pose { position, orientation: Quat::from_scaled_axis(5.0 * wild) };
            driver.use_hand(Hand { pressed: true, push: 2.0 * wild.x, ..Hand::pointing(Device::Controller, aim) });
            let object_m = driver.exhibit().settings.object_m;
            assert!(object_m.z > 0.039 && driver.exhibit().object_in_room().y > 0.14, "{object_m}");
            distances_m.push(object_m.length());
        }
    }
    distances_m.sort_by(f64::total_cmp);
    assert!(distances_m[0] < 0.05 && (5.9..6.001).contains(distances_m.last().unwrap()));

    driver.input(Input { recall: true, ..Input::default() }, FRAME_S);
    driver.wait(2.0);
    let shoulders = driver.exhibit().placement.eyes - Vec3::Y * 0.2;
    assert!(driver.exhibit().object_in_room().distance(shoulders) < 0.7);
}

#[test]
fn recentring_puts_the_head_before_the_visitor_at_their_height() {
    let mut driver = Driver::quiet();
    let first = Pose::looking(vec3(0.0, 1.8, 0.0), Vec3::NEG_Z);
    let second = Pose::looking(vec3(2.0, 1.1, 1.0), vec3(1.0, -0.7, 0.0));
    for (head, recentre, expected) in [
        (first, false, vec3(0.0, 1.8, -1.36)),
        (second, false, vec3(0.0, 1.8, -1.36)),
        (second, true, vec3(3.36, 1.1, 1.0)),
    ] {
        driver.input(Input { head: Some(head), recentre, ..Input::default() }, FRAME_S);
        assert!(driver.exhibit().eyes_in_room().distance(expected - Vec3::Y * 0.22) < 1e-3);
    }
}

#[test]
fn a_thrust_sets_off_a_blink_and_a_slow_hand_does_not() {
    for (speed_m_s, blinks) in [(0.4, false), (2.5, true)] {
        let mut driver = Driver::quiet();
        let mut hand = Pose::looking(driver.exhibit().eyes_in_room() + Vec3::Z * 1.1, Vec3::Y);
        let mut has_shut = false;
        for _ in 0..170 {
            hand.position.z = (hand.position.z - speed_m_s * FRAME_S as f32).max(-0.9);
            driver.point(hand, false);
            has_shut |= driver.exhibit().state.eyes.left.lid_gap_mm < 1.0;
        }
        assert_eq!(has_shut, blinks);
    }
}

#[test]
fn turning_the_head_by_hand_leaves_the_eyes_on_the_object() {
    let mut driver = Driver::quiet();
    let object = driver.exhibit().object_in_room();
    let brow = driver.exhibit().eyes_in_room() + vec3(-0.05, 0.15, 0.0);
    for step in 0..=30 {
        driver.point(pointing_at(brow + Vec3::X * 0.005 * step as f32), true);
    }
    let exhibit = driver.exhibit();
    assert!(exhibit.settings.asked.head_yaw_deg > 10.0 && exhibit.object_in_room().distance(object) < 1e-3);
    let to_object = exhibit.settings.object_m - DVec3::X * 0.0315;
    assert!((exhibit.state.eyes.left.yaw_deg - to_object.x.atan2(to_object.z).to_degrees()).abs() < 2.5);
}

#[test]
fn the_occluder_covers_the_eye_that_it_is_left_on() {
    let mut driver = Driver::quiet();
    driver.go_to(StationId::Clinic);
    let (tool, pose) = tool_poses::all(driver.exhibit()).into_iter().find(|(tool, _)| *tool == Tool::Occluder).unwrap();
    driver.point(pointing_at(pose.transform_point3(tool.spec().handle_m)), true);
    driver.point(pointing_at(driver.exhibit().room_from_head().transform_point3(vec3(-0.03, 0.0, 0.013))), false);
    driver.wait(1.0);
    let covered = driver.exhibit().settings.asked.covered;
    assert!(covered.right && !covered.left);
}

#[test]
fn every_part_of_the_cut_eye_can_be_pointed_at() {
    let driver = Driver::quiet();
    let interior = driver.exhibit().interior();
    // Finely over the front of the eye, and coarsely over the rest, from the visitor's side.
    let front = (0..50).flat_map(|y| (0..32).map(move |z| vec3(0.0, 0.17 * y as f32, 7.0 + 0.19 * z as f32)));
    let back = (0..7).flat_map(|y| (0..70).map(move |z| vec3(0.0, 0.45 * y as f32, -15.0 + 0.25 * z as f32)));
    let origin = vec3(-60.0, 0.0, 25.0);
    let mut found = Vec::new();
    for point in front.chain(back) {
        if let Some((part, _)) = interior.pick(origin, (point - origin).normalize(), driver.exhibit().cut_plane(), 0)
            && !found.contains(&part)
        {
            found.push(part);
        }
    }
    assert_eq!(found.len(), Part::OpticDisc as usize + 1, "{found:?}");
}

#[test]
fn a_pinch_that_is_lost_for_a_frame_presses_a_button_once() {
    let mut driver = Driver::quiet();
    let aim = pointing_at(place_of(driver.snapshot(), Action::TogglePage(Page::Stations)));
    driver.point(aim, true);
    driver.input(Input::default(), FRAME_S);
    driver.point(aim, true);
    assert_eq!(driver.app.visit.menus.page, Page::Stations);
}

#[test]
fn a_fingertip_presses_a_button_once_from_in_front_and_never_from_behind() {
    let mut driver = Driver::quiet();
    driver.act(Action::ToggleDetails);
    let action = Action::Exhibit(Command::Toggle(Parameter::named("exaggerate")));
    let button = place_of(driver.snapshot(), action);
    let inwards = Vec3::from(driver.snapshot().panels[0].room_from_panel.z_axis).normalize();
    let shoulder = driver.exhibit().placement.eyes - Vec3::Y * 0.2;
    assert!(button.distance(shoulder) < 0.6, "it is out of reach");
    let mut move_through = |depths_mm: &[f32]| {
        for depth_mm in depths_mm {
            let tip = button + inwards * depth_mm / 1000.0;
            // It points at the ceiling.
            let hand = Hand::pointing(Device::BareHand, Pose::looking(tip + Vec3::Z * 0.1, Vec3::Y));
            driver.use_hand(Hand { joints: Some([(tip, 0.008); 26]), ..hand });
        }
        driver.exhibit().settings.viewing.exaggerate
    };
    assert!(!move_through(&[200.0, 60.0, 20.0, 5.0, -20.0, -100.0]));
    assert!(move_through(&[-40.0, -5.0, 2.0, -3.0, 3.0, -6.0, 10.0, -30.0]));
    assert!(!move_through(&[-10.0, 4.0, -100.0]));
}
