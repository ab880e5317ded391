use std::sync::Arc;

use glam::{Vec3, Vec3Swizzles, dvec3, vec2, vec3};
use strum::VariantArray;

use super::Driver;
use crate::app::Action;
use crate::exhibit::readouts::is_sharp;
use crate::exhibit::tools::{Glasses, Tool};
use crate::exhibit::{Command, tool_poses};
use crate::formats::case::Diagnosis;
use crate::input::Pose;
use crate::rig::muscle::Muscle;
use crate::rig::{Side, Subject};
use crate::settings::Pathway;
use crate::stations::clinic::ClinicAction;
use crate::stations::pathways::PathwaysAction;
use crate::stations::r#pub::PubAction;
use crate::stations::sight::{SightAction, Wearer};
use crate::stations::{StationAction, StationId, StationView};

#[test]
fn each_station_has_a_folder_of_its_own_named_by_its_id() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("src/stations");
    let entries = std::fs::read_dir(folder).unwrap().flatten().filter(|entry| entry.path().is_dir());
    let mut folders: Vec<String> = entries.map(|entry| entry.file_name().into_string().unwrap()).collect();
    let mut ids: Vec<&str> = StationId::VARIANTS.iter().map(|station| station.spec().id).collect();
    folders.sort();
    ids.sort();
    assert_eq!(folders, ids);
}

/// No time passes, since the eyes' answer would have the panels described again in any case.
#[test]
fn no_stations_panels_go_stale_when_the_object_alone_moves() {
    let show = |&pathway| (StationId::Pathways, Some(StationAction::Pathways(PathwaysAction::Show(pathway)).into()));
    let refraction = (StationId::Clinic, Some(Command::UseTool(Tool::Retinoscope).into()));
    let as_opened = StationId::VARIANTS.iter().map(|&station| (station, None::<Action>));
    for (station, action) in as_opened.chain(Pathway::VARIANTS.iter().map(show)).chain([refraction]) {
        let mut in_room = Driver::quiet();
        in_room.act(Action::GoTo(station));
        for mut driver in [in_room, Driver::on_screen(vec2(1280.0, 720.0), station)] {
            action.into_iter().for_each(|action| driver.act(action));
            for _ in 0..2 {
                driver.act(Action::ToggleDetails);
                let visit = &mut driver.app.visit;
                for distance_m in [0.05, 0.1, 0.12, 0.33, 1.0, 6.0, 4.5, 3.0] {
                    for aside in [0.0, 0.5, -0.5] {
                        visit.exhibit.settings.object_m = dvec3(aside, 0.0, 1.0).normalize() * distance_m;
                        visit.lay_out_if_changed();
                        let shown = visit.panels.shown.clone();
                        visit.lay_out();
                        assert!(shown == visit.panels.shown, "{station:?} at {distance_m} m, {aside} aside");
                    }
                }
            }
        }
    }
}

#[test]
fn a_moving_object_moves_its_slider_without_the_panels_being_described_again() {
    for station in [StationId::Near, StationId::Clinic, StationId::Quiz, StationId::Pathways] {
        let mut driver = Driver::quiet();
        driver.act(Action::GoTo(station));
        let visit = &mut driver.app.visit;
        visit.exhibit.settings.object_m = dvec3(0.0, 0.0, 0.5);
        visit.lay_out();
        let before = visit.snapshot();
        visit.exhibit.settings.object_m *= 0.98;
        visit.lay_out_if_changed();
        let after = visit.snapshot();
        assert_eq!(before.panels != after.panels, station == StationId::Near, "{station:?}");
        // Describing them makes the signs anew as well.
        assert!(Arc::ptr_eq(&before.title, &after.title), "{station:?}");
    }
}

#[test]
fn the_pub_lends_its_selected_eyes_and_gives_back_the_exhibits_own() {
    let figures = |driver: &Driver| match &driver.snapshot().station {
        StationView::Pub(view) => view.crowd.guests.clone(),
        other => panic!("{other:?} is no pub"),
    };
    let mut driver = Driver::quiet();
    driver.app.visit.exhibit.settings.subject.refraction_d = -3.0;
    driver.act(Action::GoTo(StationId::Pub));
    driver.wait(0.1);
    driver.click(StationAction::Pub(PubAction::Select(-1)));
    let barman = figures(&driver).remove(0);
    assert!(barman.id == 0 && driver.exhibit().settings.subject.age_years == 55.0);
    assert_eq!(driver.exhibit().state.eyes, barman.eyes.unwrap().eyes);

    // A guest is sent to where a ray meets the floor, clear of the others.
    driver.click(StationAction::Pub(PubAction::Select(1)));
    let is_clear =
        |spot: &Vec3| figures(&driver).iter().all(|figure| figure.posture.position.distance(spot.xz()) > 1.0);
    let mut spots = [0.6, -0.6, 1.2, -1.2].into_iter().flat_map(|x| [-3.6, -3.0, -2.4].map(|z| vec3(x, 0.0, z)));
    let spot = spots.find(is_clear).unwrap();
    driver.click_along(Pose::looking(spot + vec3(0.0, 2.9, 0.1), vec3(0.0, -2.9, -0.1)));
    driver.wait(8.0);
    assert!(figures(&driver)[0].posture.position.distance(spot.xz()) < 0.9);

    driver.act(Action::GoTo(StationId::Near));
    driver.wait(0.1);
    assert!(driver.exhibit().settings.subject.refraction_d == -3.0 && driver.exhibit().shows_object());
}

#[test]
fn each_movement_at_the_muscles_is_made_by_the_muscle_that_it_names() {
    let mut driver = Driver::quiet();
    driver.go_to(StationId::Muscles);
    driver.wait(3.0);
    assert!(driver.console_says("Choose a movement"));
    for &muscle in Muscle::VARIANTS {
        driver.click(StationAction::Muscles(muscle));
        driver.wait(3.0);
        let exertions: Vec<f64> =
            Muscle::VARIANTS.iter().map(|&each| driver.exhibit().state.eyes.right.exertion(each)).collect();
        assert!(driver.console_says(driver.exhibit().language.name("muscle", muscle)), "{muscle:?}: {exertions:.2?}");
    }
}

#[test]
fn each_wearer_sees_a_blur_that_the_right_glasses_mend() {
    let mut driver = Driver::quiet();
    driver.go_to(StationId::Sight);
    // The trays hold -6, -3 and +3 D, and the cylinder. A child can focus through too strong a minus lens.
    for (wearer, wanted) in [
        (Wearer::ShortSight, [true, true, false, false]),
        (Wearer::LongSight, [false, false, true, false]),
        (Wearer::OlderEyes, [false, false, true, false]),
        (Wearer::Astigmatism, [false, false, false, true]),
    ] {
        driver.click(StationAction::Sight(SightAction::Meet(wearer)));
        driver.wait_in_steps(6.0, 0.1);
        assert!(driver.console_says("Which glasses") && !is_sharp(driver.exhibit(), Side::Right), "{wearer:?}");
        let trays = Glasses::ANY.behaviour().forms();
        let helps = std::array::from_fn(|tray| {
            driver.act(Command::UseTool(trays[tray]));
            driver.wait_in_steps(6.0, 0.1);
            driver.console_says("Sharp!")
        });
        assert_eq!(helps, wanted, "{wearer:?}");
    }
}

#[test]
fn the_clinic_shows_one_condition_at_a_time_and_keeps_its_side() {
    let mut driver = Driver::quiet();
    driver.go_to(StationId::Clinic);
    for action in [ClinicAction::GiveTo(Some(Side::Left)), ClinicAction::Choose(1)] {
        driver.click(StationAction::Clinic(action));
        let exhibit = driver.exhibit();
        assert_eq!(exhibit.settings.subject, Diagnosis::Condition(exhibit.condition).example(Side::Left));
    }
    assert!(driver.console_says("Internuclear"));
    driver.click(StationAction::Clinic(ClinicAction::GiveTo(None)));
    assert_eq!(driver.exhibit().settings.subject, Subject::default());
}

#[test]
fn a_hand_cuts_a_path_and_mends_it_and_the_clinic_shows_where_its_lesion_is() {
    let mut driver = Driver::quiet();
    driver.go_to(StationId::Clinic);
    driver.click(StationAction::Clinic(ClinicAction::GiveTo(Some(Side::Left))));
    driver.click(StationAction::Clinic(ClinicAction::ShowLesion));
    driver.wait(4.0);
    let cut =
        |driver: &Driver| driver.snapshot().station.callouts(driver.exhibit()).into_iter().find(|name| name.is_lit);
    let lesion = cut(&driver).unwrap();
    assert!(driver.station() == StationId::Pathways && lesion.text == "Sixth nerve");

    let eyes = driver.exhibit().placement.eyes;
    for condition in [Subject::default(), Diagnosis::Condition(driver.exhibit().condition).example(Side::Left)] {
        driver.click_along(Pose::looking(eyes, lesion.anchor - eyes));
        assert_eq!(driver.exhibit().settings.subject, condition);
    }
}

#[test]
fn in_a_room_the_faces_own_head_bows_in_the_middle_with_its_torch_and_comes_back() {
    let mut driver = Driver::quiet();
    driver.wait(0.1);
    let usual = driver.exhibit().room_from_face();
    driver.act(Action::GoTo(StationId::Pathways));
    driver.wait(0.5);
    assert!(driver.exhibit().room_from_face().abs_diff_eq(usual, 1e-4), "it moved before it was glass");

    for pathway in Pathway::VARIANTS.iter().rev() {
        driver.act(StationAction::Pathways(PathwaysAction::Show(*pathway)));
        driver.wait(4.0);
        let exhibit = driver.exhibit();
        assert_eq!(exhibit.object_can_be_taken(), matches!(pathway, Pathway::Light | Pathway::Near));
        for callout in driver.snapshot().station.callouts(exhibit) {
            let from_ahead = |point: Vec3| (point - exhibit.placement.eyes).angle_between(vec3(0.0, -0.2, -1.0));
            assert!(from_ahead(callout.anchor).max(from_ahead(callout.place)) < 30f32.to_radians(), "{}", callout.text);
        }
    }
    driver.act(Command::CycleTool(Tool::Torch));
    let exhibit = driver.exhibit();
    let (_, room_from_torch) = tool_poses::at_face(exhibit)[0];
    let eye = exhibit.room_from_face().transform_point3(exhibit.settings.eye_centre_m(Side::Right));
    let seen = room_from_torch.inverse().transform_point3(eye);
    assert!(!exhibit.room_from_face().abs_diff_eq(usual, 0.1) && seen.angle_between(Vec3::NEG_Z) < 0.15);

    driver.act(Action::GoTo(StationId::Clinic));
    assert_eq!(driver.exhibit().room_from_face(), driver.exhibit().room_from_head());
}
