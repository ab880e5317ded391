//! The exhibit driven by plain input, with no GPU.

mod class;
mod kiosk;
mod lessons;

use std::sync::{Arc, LazyLock};

use fastrand::Rng;
use glam::{Quat, Vec3, vec3};

use super::keymap::{self, Keymap};
use super::menus::Page;
use super::panels::Action;
use super::quiz::{Case, Quiz};
use super::{Exhibit, Snapshot, Thing, opening_settings};
use crate::anatomy::eye::part::Part;
use crate::controls::Station;
use crate::input::{Device, Hand, Input, Key, Pose};
use crate::site::Site;

const FRAME_S: f64 = 0.01;

pub fn site() -> Arc<Site> {
    static SITE: LazyLock<Arc<Site>> = LazyLock::new(Arc::default);
    SITE.clone()
}

pub fn quiet_exhibit() -> Exhibit {
    let mut settings = opening_settings();
    (settings.asked.spontaneous, settings.viewing.station) = (false, Station::Near);
    Exhibit::new(settings, Keymap::parse(keymap::DEFAULT).unwrap(), site(), 1)
}

impl Exhibit {
    pub fn wait(&mut self, seconds: f64) {
        (0..(seconds / FRAME_S).round() as usize).for_each(|_| _ = self.update(&Input::default(), FRAME_S));
    }

    /// Taps each of some keys, in no time.
    pub fn tap(&mut self, names: &str) {
        let keys = names
            .split_whitespace()
            .flat_map(|name| [true, false].map(|down| Key { name: name.into(), down }))
            .collect();
        self.update(&Input { keys, ..Input::default() }, 0.0);
    }

    fn with_right(&mut self, aim: Pose, pressed: bool, push: f32) -> Option<f32> {
        self.update(
            &Input {
                hands: [None, Some(Hand { pressed, push, ..Hand::pointing(Device::Controller, aim) })],
                ..Input::default()
            },
            FRAME_S,
        )[1]
    }

    fn click(&mut self, action: Action) {
        let aim = pointing_at(place_of(&self.snapshot, action));
        [true, false].into_iter().for_each(|pressed| _ = self.with_right(aim, pressed, 0.0));
    }

    fn go_to(&mut self, station: Station) {
        self.click(Action::Page(Page::Stations));
        self.click(Action::Station(station));
    }

    /// Tabs to a control.
    fn focus(&mut self, action: Action) {
        let wanted = self.snapshot.panels.iter().flat_map(|panel| panel.actions()).position(|other| other == action);
        assert!(wanted.is_some(), "{action:?} is on no panel");
        while self.snapshot.keypad.focus != wanted {
            self.tap("Tab");
        }
    }

    fn says(&self, words: &str) -> bool {
        self.snapshot.panels[0].widgets.iter().any(|widget| widget.text.contains(words))
    }
}

fn place_of(snapshot: &Snapshot, action: Action) -> Vec3 {
    let on_panel = |panel: &super::panels::Panel| {
        let widget = panel.widgets.iter().find(|widget| widget.action == Some(action))?;
        Some(panel.room_from_panel.transform_point3(widget.rect.at(0.5, 0.5).extend(0.0)))
    };
    snapshot.panels.iter().find_map(on_panel).expect("the control is on a panel")
}

fn pointing_at(point: Vec3) -> Pose {
    let hand = vec3(-0.1, 1.35, -0.1);
    Pose::looking(hand, point - hand)
}

#[test]
fn the_eyes_do_the_same_at_any_frame_rate() {
    let ends = [10, 50, 125, 1000].map(|rate| {
        let mut exhibit = Exhibit::new(opening_settings(), Keymap::parse(keymap::DEFAULT).unwrap(), site(), 9);
        for keys in ["F2 ArrowUp", "u u Space", "ArrowLeft"] {
            exhibit.tap(keys);
            (0..rate).for_each(|_| _ = exhibit.update(&Input::default(), 1.0 / f64::from(rate)));
        }
        exhibit.snapshot.state
    });
    assert!(ends.iter().all(|end| *end == ends[0]) && ends[0].eyes.left.pitch_deg > 1.0);
}

#[test]
fn the_object_lights_and_ticks_in_reach_and_the_ghost_leaves_once_it_is_taken() {
    let mut exhibit = quiet_exhibit();
    let beside = Pose::looking(exhibit.snapshot.object_in_room() + Vec3::X * 0.08, Vec3::Y);
    assert_eq!(exhibit.with_right(Pose { position: beside.position + Vec3::X * 0.1, ..beside }, false, 0.0), None);
    assert!(!exhibit.snapshot.is_lit(Thing::Object) && exhibit.snapshot.ghost_s.is_some());
    let ticks = [false, false, true].map(|pressed| exhibit.with_right(beside, pressed, 0.0));
    assert!(ticks[0] < ticks[2] && ticks[0].is_some() && ticks[1].is_none());
    assert!(exhibit.snapshot.holder_of(Thing::Object).is_some() && exhibit.snapshot.ghost_s.is_none());
}

#[test]
fn no_hand_can_lose_the_object_or_push_it_into_the_face() {
    let (mut exhibit, rng) = (quiet_exhibit(), &mut Rng::with_seed(3));
    let (mut nearest_m, mut farthest_m) = (f64::MAX, 0f64);
    for _ in 0..60 {
        let grip = Pose::looking(exhibit.snapshot.object_in_room(), Vec3::Z);
        [false, true].into_iter().for_each(|pressed| _ = exhibit.with_right(grip, pressed, 0.0));
        for _ in 0..8 {
            let wild = Vec3::from([0; 3].map(|_| rng.f32() - 0.5));
            let position =
                if rng.bool() { exhibit.snapshot.eyes_in_room() + 0.3 * wild } else { grip.position + 9.0 * wild };
            exhibit.with_right(Pose { position, orientation: Quat::from_scaled_axis(5.0 * wild) }, true, 2.0 * wild.x);
            let object_m = exhibit.snapshot.settings.object_m;
            assert!(object_m.z > 0.039 && exhibit.snapshot.object_in_room().y > 0.14, "{object_m}");
            (nearest_m, farthest_m) = (nearest_m.min(object_m.length()), farthest_m.max(object_m.length()));
        }
    }
    assert!(nearest_m < 0.05 && (5.9..6.001).contains(&farthest_m), "{nearest_m} to {farthest_m}");
    exhibit.update(&Input { recall: true, ..Input::default() }, FRAME_S);
    exhibit.wait(2.0);
    assert!(exhibit.snapshot.object_in_room().distance(exhibit.snapshot.placement.eyes) < 0.7);
}

#[test]
fn recentring_puts_the_head_before_the_visitor_at_their_height() {
    let mut exhibit = quiet_exhibit();
    let heads =
        [Pose::looking(vec3(0.0, 1.8, 0.0), Vec3::NEG_Z), Pose::looking(vec3(2.0, 1.1, 1.0), vec3(1.0, -0.7, 0.0))];
    for (head, recentre, expected) in
        [(0, false, vec3(0.0, 1.8, -1.36)), (1, false, vec3(0.0, 1.8, -1.36)), (1, true, vec3(3.36, 1.1, 1.0))]
    {
        exhibit.update(&Input { head: Some(heads[head]), recentre, ..Input::default() }, FRAME_S);
        assert!(exhibit.snapshot.eyes_in_room().distance(expected) < 1e-3);
    }
}

#[test]
fn a_thrust_sets_off_a_blink_and_a_slow_hand_does_not() {
    for (speed_m_s, blinks) in [(0.4, false), (2.5, true)] {
        let mut exhibit = quiet_exhibit();
        let (mut hand, mut shut) = (Pose::looking(exhibit.snapshot.eyes_in_room() + Vec3::Z * 1.1, Vec3::Y), false);
        for _ in 0..170 {
            hand.position.z = (hand.position.z - speed_m_s * FRAME_S as f32).max(-0.9);
            exhibit.with_right(hand, false, 0.0);
            shut |= exhibit.snapshot.state.eyes.left.lid_gap_mm < 1.0;
        }
        assert_eq!(shut, blinks);
    }
}

#[test]
fn turning_the_head_by_hand_leaves_the_eyes_on_the_object() {
    let mut exhibit = quiet_exhibit();
    let (object, brow) = (exhibit.snapshot.object_in_room(), exhibit.snapshot.eyes_in_room() + vec3(-0.05, 0.15, 0.0));
    (0..=30).for_each(|step| _ = exhibit.with_right(pointing_at(brow + Vec3::X * 0.005 * step as f32), true, 0.0));
    let snapshot = &exhibit.snapshot;
    assert!(snapshot.settings.asked.head_yaw_deg > 10.0 && snapshot.object_in_room().distance(object) < 1e-3);
    let to_object = snapshot.settings.object_m - glam::DVec3::X * 0.0315;
    assert!((snapshot.state.eyes.left.yaw_deg - to_object.x.atan2(to_object.z).to_degrees()).abs() < 2.5);
}

#[test]
fn the_occluder_covers_the_eye_that_it_is_left_on() {
    let mut exhibit = quiet_exhibit();
    exhibit.go_to(Station::Clinic);
    let (tool, pose) = exhibit.snapshot.tools()[1];
    exhibit.with_right(pointing_at(pose.transform_point3(tool.handle_m())), true, 0.0);
    exhibit.with_right(
        pointing_at(exhibit.snapshot.room_from_head().transform_point3(vec3(-0.03, 0.0, 0.013))),
        false,
        0.0,
    );
    exhibit.wait(1.0);
    let covered = exhibit.snapshot.settings.asked.covered;
    assert!(covered.right && !covered.left);
}

#[test]
fn every_part_of_the_cut_eye_can_be_pointed_at() {
    let snapshot = quiet_exhibit().snapshot;
    let (interior, mut found) = (snapshot.interior(), Vec::<Part>::new());
    // Finely over the front of the eye, and coarsely over the rest, from the visitor's side.
    let front = (0..50).flat_map(|y| (0..32).map(move |z| (0.17 * y as f32, 7.0 + 0.19 * z as f32)));
    let back = (0..7).flat_map(|y| (0..70).map(move |z| (0.45 * y as f32, -15.0 + 0.25 * z as f32)));
    for (y, z) in front.chain(back) {
        let origin = vec3(-60.0, 0.0, 25.0);
        let part =
            interior.pick(origin, (vec3(0.0, y, z) - origin).normalize(), snapshot.clip(), 0).map(|(part, _)| part);
        found.extend(part.filter(|part| !found.contains(part)));
    }
    assert_eq!(found.len(), Part::OpticDisc as usize + 1, "{found:?}");
}

#[test]
fn the_quiz_hides_a_case_and_then_explains_it() {
    let mut exhibit = quiet_exhibit();
    exhibit.go_to(Station::Quiz);
    for answer_rightly in [true, false] {
        let quiz = exhibit.snapshot.quiz.unwrap();
        assert!(quiz.choices.contains(&quiz.case) && exhibit.snapshot.settings.subject != Default::default());
        assert!(!exhibit.says(quiz.case.words(&exhibit.snapshot.words).1));
        exhibit.click(Action::Answer(
            quiz.choices.into_iter().find(|&case| (case == quiz.case) == answer_rightly).unwrap(),
        ));
        assert!(
            exhibit.says(quiz.case.words(&exhibit.snapshot.words).1)
                && exhibit.says(if answer_rightly { "Correct" } else { "No" })
        );
        exhibit.click(Action::NewCase);
    }
    exhibit.go_to(Station::Clinic);
    assert_eq!(exhibit.snapshot.settings.subject, Default::default());
    let drawn: Vec<Case> = (0..200).map(|seed| Quiz::new(&mut Rng::with_seed(seed)).case).collect();
    assert!(Case::all().all(|case| drawn.contains(&case)));
}

#[test]
fn a_held_key_repeats_ten_times_a_second() {
    let mut exhibit = quiet_exhibit();
    exhibit.update(&Input { keys: vec![Key { name: "i".into(), down: true }], ..Input::default() }, 0.0);
    exhibit.wait(1.25);
    assert_eq!(exhibit.snapshot.settings.viewing.section_mm, 0.5 * 11.0);
}

#[test]
fn the_keyboard_alone_reaches_the_panels() {
    let mut exhibit = quiet_exhibit();
    exhibit.tap("Tab Enter");
    exhibit.focus(Action::Station(Station::Sight));
    exhibit.tap("Enter");
    assert_eq!(exhibit.snapshot.settings.viewing.station, Station::Sight);
    exhibit.focus(Action::Slide(super::panels::Slider::number("age_years")));
    exhibit.tap("+ +");
    assert_eq!(exhibit.snapshot.settings.subject.age_years, 24.0);
}

#[test]
fn a_mistake_in_a_key_map_names_its_line() {
    for (action, sign) in
        [("'pupl_mm +'", "`pupil_mm`"), ("'pupil_mm = 40'", "from 1 to 9"), ("'pupil_mm toggle'", "for a switch")]
    {
        let complaint = Keymap::parse(&format!("[[keys]]\nq = {action}")).unwrap_err().to_string();
        assert!(complaint.contains("line 2") && complaint.contains(sign), "{complaint}");
    }
}

#[test]
fn all_30_parameters_are_on_the_panel() {
    let (mut exhibit, mut shown) = (quiet_exhibit(), Vec::new());
    for mode in ["F1", "F2", "F3", "F4"] {
        exhibit.tap(mode);
        shown.extend(exhibit.snapshot.panels[0].actions());
    }
    assert!(
        crate::controls::parameter::KEYPAD
            .iter()
            .all(|parameter| shown.contains(&Action::Step(parameter, 1)) || shown.contains(&Action::Toggle(parameter)))
    );
}
