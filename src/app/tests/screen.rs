//! A visit by mouse or finger, on a flat screen.

use glam::{Vec2, vec2};
use strum::VariantArray;

use super::{Driver, SCREENS, site};
use crate::app::tour::tour;
use crate::app::{Action, Composer};
use crate::exhibit::object::{FARTHEST_M, NEAREST_M, Track};
use crate::exhibit::readouts::Response;
use crate::exhibit::screen::{Frame, Shot, size_for};
use crate::exhibit::tools::Tool;
use crate::exhibit::{Command, Thing, draw};
use crate::formats::site::Site;
use crate::rig::Side;
use crate::rig::angles::fick_of;
use crate::rig::muscle::Muscle;
use crate::scene::{Rect, Scene};
use crate::stations::{StationAction, StationId};

impl Driver {
    fn frame_of(&self, shot: Shot) -> Frame {
        *self.screen().frames.iter().find(|frame| frame.shot == shot).unwrap()
    }

    fn shots(&self) -> Vec<Shot> {
        self.screen().frames.iter().map(|frame| frame.shot).collect()
    }

    fn place_of_eye(&self, side: Side) -> Vec2 {
        let exhibit = self.exhibit();
        let eye = glam::vec3((side.sign() * exhibit.settings.subject.half_spacing_m()) as f32, 0.0, 0.012);
        self.frame_of(Shot::Eyes).framing(exhibit).project(exhibit.room_from_head().transform_point3(eye))
    }
}

#[test]
fn the_object_is_dragged_from_end_to_end_of_its_range_and_stays_under_the_cursor() {
    let stations =
        [(StationId::Welcome, Shot::Profile), (StationId::Near, Shot::Rays), (StationId::Face, Shot::Distance)];
    for ((station, shot), pixels) in stations.into_iter().flat_map(|each| SCREENS.map(|pixels| (each, pixels))) {
        let mut driver = Driver::on_screen(pixels, station);
        let object = |driver: &Driver| draw::screen::object_place(&driver.frame_of(shot), driver.exhibit());
        let [near, far] = driver.frame_of(shot).object_path(driver.exhibit());
        // Beyond the near end is onto the eye or the nose.
        for (to, distance_m) in [(near - 20.0, NEAREST_M), (far + 5.0, FARTHEST_M)] {
            driver.drag(object(&driver), to);
            let reached_m = driver.exhibit().settings.object_m.length();
            assert!((reached_m / distance_m - 1.0).abs() < 0.02, "{station:?} at {pixels}: {reached_m}");
        }
        driver.drag(object(&driver), near.midpoint(far));
        assert!(object(&driver).distance(near.midpoint(far)) < 0.3, "{station:?} at {pixels}");
        assert!(driver.snapshot().grab_hint_s.is_none());
    }
}

#[test]
fn the_object_is_dragged_about_the_field_of_gaze_towards_the_large_eye() {
    let mut driver = Driver::on_screen(SCREENS[0], StationId::Muscles);
    let field = driver.rect_of(Command::DragObject(Track::Direction).into());
    assert!(driver.frame_of(Shot::LargeEye).rect.centre().x < driver.place_of_eye(Side::Right).x);
    driver.drag(field.centre(), field.at(0.15, 0.2));
    let aim_deg = fick_of(driver.exhibit().settings.object_m);
    assert!(aim_deg.x < -25.0 && aim_deg.y > 18.0 && driver.exhibit().state.eyes.left.yaw_deg < -20.0, "{aim_deg}");
}

#[test]
fn each_response_is_named_as_it_changes_and_no_longer_once_it_is_over() {
    let mut driver = Driver::on_screen(SCREENS[0], StationId::Near);
    let verbs = |driver: &Driver| {
        let verb = |response: Response| Some(response.verb(response.change(driver.exhibit())?.is_rising));
        [Response::Vergence, Response::Pupil, Response::Lens].map(verb)
    };
    driver.act(Command::SendObject(0.1));
    driver.wait(12.0);
    for (distance_m, wanted) in [
        (6.0, ["eyes-straighten", "pupils-open", "lens-flattens"]),
        (0.1, ["eyes-turn-in", "pupils-close", "lens-rounds"]),
    ] {
        driver.act(Command::SendObject(distance_m));
        driver.wait(1.5);
        // An overshoot on the way back is not another change.
        for _ in 0..15 {
            assert_eq!(verbs(&driver), wanted.map(Some));
            driver.wait(0.1);
        }
        driver.wait(12.0);
        assert_eq!(verbs(&driver), [None; 3]);
    }
}

#[test]
fn eyes_that_are_still_crossed_are_not_said_to_straighten() {
    let mut driver = Driver::on_screen(SCREENS[0], StationId::Near);
    for distance_m in [2.0, 0.06] {
        driver.act(Command::SendObject(distance_m));
        driver.wait(2.0);
    }
    driver.act(Command::SendObject(0.115));
    for _ in 0..50 {
        driver.wait(0.1);
        let words = [Response::Vergence, Response::Pupil, Response::Lens].map(|each| each.words(driver.exhibit()));
        let wanted = ["Eyes turn in", "Pupils close", "Lens grows round"];
        assert!(words.into_iter().flatten().all(|words| wanted.contains(&words)), "{words:?}");
    }
}

#[test]
fn the_six_muscles_are_named_at_rest_and_each_while_it_pulls() {
    let mut composer = Composer::new(crate::desktop::faces::cast, Default::default(), None, &site());
    let mut driver = Driver::on_screen(SCREENS[0], StationId::Muscles);
    let mut names = |driver: &mut Driver| -> Vec<String> {
        driver.wait_in_steps(3.0, 0.05);
        let camera = driver.frame_of(Shot::LargeEye).framing(driver.exhibit()).view().position;
        let labels = composer.paint(driver.exhibit(), &mut Scene::default(), |painter| {
            painter.viewer = camera;
            draw::large_eye::draw(painter, draw::rays::Source::Unseen)
        });
        labels.into_iter().map(|label| label.text.into_string()).collect()
    };
    let language = driver.exhibit().language.clone();
    let six: Vec<&str> = Muscle::VARIANTS.iter().map(|&muscle| language.name("muscle", muscle)).collect();
    assert_eq!(names(&mut driver), six);
    for (&muscle, name) in Muscle::VARIANTS.iter().zip(six) {
        driver.click(StationAction::Muscles(muscle));
        assert!(names(&mut driver).iter().any(|other| other == name), "{name}");
    }
}

#[test]
fn a_tool_is_dragged_from_its_tray_to_either_eye_or_clicked_on_its_picture() {
    let mut driver = Driver::on_screen(SCREENS[0], StationId::Clinic);
    let picture = |driver: &Driver, tool| driver.rect_of(Command::UseTool(tool).into()).at(0.5, 0.36);
    driver.drag(picture(&driver, Tool::Occluder), driver.place_of_eye(Side::Left));
    assert_eq!(driver.exhibit().settings.cover(), Some(Side::Left));
    driver.drag(driver.place_of_eye(Side::Left), driver.place_of_eye(Side::Right));
    assert_eq!(driver.exhibit().settings.cover(), Some(Side::Right));
    driver.drag(driver.place_of_eye(Side::Right), picture(&driver, Tool::Occluder));
    assert_eq!(driver.exhibit().settings.cover(), None);

    driver.move_cursor(picture(&driver, Tool::Torch), true);
    assert!(driver.exhibit().is_held(Thing::Tool(Tool::Torch)));
    driver.move_cursor(picture(&driver, Tool::Torch), false);
    assert_eq!(driver.exhibit().settings.torch, Some(Side::Right));
}

#[test]
fn the_large_eye_is_turned_in_its_own_shot_and_a_person_is_chosen_in_the_pubs() {
    let mut driver = Driver::on_screen(SCREENS[0], StationId::Inside);
    for (shot, turns) in [(Shot::Lens, false), (Shot::LargeEye, true)] {
        let rect = driver.frame_of(shot).rect;
        driver.drag(rect.at(0.45, 0.4), rect.at(0.6, 0.4));
        assert_eq!(driver.exhibit().settings.viewing.eye_turn.to_axis_angle().1 > 0.2, turns, "{shot:?}");
    }

    let mut driver = Driver::on_screen(SCREENS[0], StationId::Pub);
    let (_, first) = driver.snapshot().people();
    let rect = driver.frame_of(Shot::Room).rect;
    let chooses_another = (1..20).any(|step| {
        driver.click_at(rect.at(step as f32 / 20.0, 0.35));
        driver.snapshot().people().1 != first
    });
    assert!(chooses_another);
}

#[test]
fn any_shot_glides_to_fill_the_screen_and_back_or_cuts_with_reduced_motion() {
    let mut driver = Driver::on_screen(SCREENS[0], StationId::Near);
    let usual = driver.shots();
    for &shot in &usual {
        let before = driver.frame_of(shot).rect;
        driver.click(Action::FillScreen(shot));
        let midway = driver.frame_of(shot).rect;
        driver.wait(1.5);
        let filled = driver.frame_of(shot).rect;
        assert!(before.size.y < midway.size.y && midway.size.y < 0.7 * filled.size.y + 0.3 * before.size.y, "{shot:?}");
        assert!(
            filled.size.cmpgt(vec2(0.99, 0.7) * driver.screen().size).all()
                && driver.shots().into_iter().any(Shot::has_ruler)
        );
        driver.focus(Action::FillScreen(shot));
        driver.tap("Enter");
        driver.wait(1.5);
        assert_eq!(driver.shots(), usual);
    }
    driver.act(Action::ToggleReducedMotion);
    driver.click(Action::FillScreen(Shot::Vision));
    assert!(driver.screen().frames.iter().all(|frame| frame.rect == frame.goal && frame.opacity == 1.0));
}

#[test]
fn plots_and_switches_wait_behind_one_button() {
    let mut driver = Driver::on_screen(SCREENS[0], StationId::Near);
    let has_switches = |driver: &Driver| {
        let mut actions = driver.snapshot().panels.iter().flat_map(|panel| panel.layout.actions());
        actions.any(|action| matches!(action, Action::Exhibit(Command::Toggle(_))))
    };
    assert!(!has_switches(&driver) && driver.screen().boards.len() == 1);
    driver.click(Action::ToggleDetails);
    assert!(has_switches(&driver) && driver.screen().boards.len() == 2);
}

#[test]
fn on_every_page_the_parts_tile_the_screen_and_every_control_is_44_pixels() {
    for (pixels, large_text) in SCREENS.into_iter().flat_map(|pixels| [(pixels, false), (pixels, true)]) {
        let size = size_for(pixels);
        tour(Site { large_text, ..site() }, Some(size), &mut |visit, snapshot| {
            let place = format!("{:?} at {pixels}", visit.station);
            let screen = snapshot.exhibit.screen.as_ref().unwrap();
            let is_dragged = |frame: &Frame| frame.shot.has_ruler() || frame.shot == Shot::Gaze;
            let is_watched = visit.lesson.is_some() || !snapshot.exhibit.arrangement.head_and_object;
            assert!(is_watched || screen.frames.iter().any(is_dragged), "{place}");
            let parts: Vec<Rect> = screen.frames.iter().map(|frame| frame.goal).chain(screen.boards.clone()).collect();
            for step in 0..400 {
                let point = size * (vec2((step % 20) as f32, (step / 20) as f32) + 0.437) / 20.0;
                assert_eq!(parts.iter().filter(|part| part.contains(point)).count(), 1, "{place}: {point}");
            }
            for panel in snapshot.panels.iter() {
                for widget in panel.layout.widgets.iter().filter(|widget| widget.action.is_some()) {
                    let rect = super::driver::on_overlay(panel, widget.rect);
                    assert!(rect.size.min_element() * pixels.x / size.x >= 44.0, "{place}: {widget:?}");
                    assert!(
                        rect.corner.min_element() >= 0.0 && rect.at(1.0, 1.0).cmple(size).all(),
                        "{place}: {widget:?}"
                    );
                }
            }
        });
    }
}
