use glam::Vec3Swizzles;

use super::*;
use crate::exhibit::Errand;
use crate::exhibit::menus::TeacherPage;
use crate::exhibit::people::PeopleAction;
use crate::rig::Condition;
use crate::scenario::{Player, Scenario};

impl Exhibit {
    pub(super) fn teacher_clicks(&mut self, action: Action) {
        let audience = self.for_audience();
        let aim = Pose::looking(audience.viewer.position, place_of(&audience, action) - audience.viewer.position);
        for pressed in [true, false] {
            self.teach(&Input {
                hands: [None, Some(Hand { pressed, ..Hand::pointing(Device::Mouse, aim) })],
                ..Input::default()
            });
        }
        self.wait(0.01);
    }
}

#[test]
fn it_opens_on_the_face_and_object_while_the_audience_has_a_steady_cutaway_and_plots() {
    let mut exhibit = Exhibit::new(opening_settings(), Keymap::default(), site(), 0);
    let cameras = [Quat::IDENTITY, Quat::from_rotation_y(1.0)].map(|orientation| {
        exhibit
            .update(&Input { head: Some(Pose { position: Vec3::Y * 1.5, orientation }), ..Input::default() }, FRAME_S);
        exhibit.for_audience().outlook().camera
    });
    let (visitor, audience) = (exhibit.snapshot(), exhibit.for_audience());
    assert!(
        visitor.panels.len() == 1
            && visitor.panels[0].actions().count() <= 5
            && !visitor.settings.viewing.shows_large_eye()
    );
    assert!(audience.panels.len() == 3 && audience.settings.viewing.shows_large_eye() && cameras[0] == cameras[1]);
}

#[test]
fn the_teacher_picks_a_station_lesson_or_case_and_freezes_slows_and_resets() {
    let mut exhibit = quiet_exhibit();
    exhibit.teacher_clicks(Action::Station(Station::Muscles));
    assert_eq!(exhibit.snapshot.settings.viewing.station, Station::Muscles);
    exhibit.teacher_clicks(Action::TeacherPage(TeacherPage::Lessons));
    exhibit.teacher_clicks(Action::Lesson(1));
    assert_eq!(exhibit.for_audience().banner, site().lessons[1].steps[0].ask[0].written);
    exhibit.teacher_clicks(Action::TeacherPage(TeacherPage::Cases));
    exhibit.teacher_clicks(Action::ChooseCase(1));
    exhibit.teacher_clicks(Action::ShowCase(Case::Of(Condition::FourthNervePalsy)));
    assert_eq!(exhibit.snapshot.settings.subject.conditions.right.degree(Condition::FourthNervePalsy), 1.0);
    for pace in [0.0, 0.2] {
        exhibit.teacher_clicks(Action::Pace(pace));
        let before_s = exhibit.snapshot.state.time_s;
        exhibit.wait(1.0);
        assert!((exhibit.snapshot.state.time_s - before_s - pace).abs() < 2e-3 && !exhibit.snapshot.banner.is_empty());
    }
    exhibit.teacher_clicks(Action::Reset);
    assert!(exhibit.snapshot.settings.subject == Default::default() && exhibit.pace == 1.0);
}

#[test]
fn a_recording_replays_as_it_happened() {
    let mut exhibit = quiet_exhibit();
    exhibit.act(Action::Station(Station::Clinic));
    exhibit.act(Action::Record);
    for keys in ["PageUp PageUp PageUp", "F6 u u", "F7 F8", "End Space", "F7 F7 Home"] {
        exhibit.tap(keys);
        exhibit.wait(1.2);
    }
    exhibit.act(Action::Record);
    let Some(Errand::SaveRecording(recording, _)) = exhibit.take_errands().next() else { panic!("nothing was saved") };
    exhibit.start_replay(Player::new(&Scenario::parse(&recording.scenario).unwrap()));
    for recorded in recording.states.iter().skip(1) {
        exhibit.update(&Input::default(), 0.02);
        let ([then, now], vergence_deg) =
            ([recorded, &exhibit.snapshot.state].map(|state| state.eyes.right), exhibit.snapshot.state.vergence_deg);
        let misses = [
            (then.pupil_mm - now.pupil_mm) / 0.15,
            (then.accommodation_d - now.accommodation_d) / 0.3,
            (recorded.vergence_deg - vergence_deg) / 1.5,
        ];
        assert!(misses.iter().all(|miss| miss.abs() < 1.0), "{misses:?} at {} s", recorded.time_s);
    }
    assert!(exhibit.replay.is_none() && exhibit.snapshot.settings.viewing.station == Station::Clinic);
}

#[test]
fn the_pub_lends_its_selected_eyes_and_gives_back_the_exhibits_own() {
    let mut exhibit = quiet_exhibit();
    exhibit.snapshot.settings.subject.refraction_d = -3.0;
    exhibit.act(Action::Station(Station::Pub));
    exhibit.wait(0.1);
    let barman = |exhibit: &Exhibit| exhibit.snapshot.tableau.as_ref().unwrap().figures[0].id == 0;
    exhibit.click(Action::People(PeopleAction::Select(-1)));
    assert!(barman(&exhibit) && exhibit.snapshot.settings.subject.age_years == 55.0);
    assert_eq!(
        exhibit.snapshot.state.eyes,
        exhibit.snapshot.tableau.as_ref().unwrap().figures[0].eyes.as_ref().unwrap().eyes
    );

    // A guest is sent to where a ray meets the floor, clear of the others.
    exhibit.click(Action::People(PeopleAction::Select(1)));
    let figures = &exhibit.snapshot.tableau.as_ref().unwrap().figures;
    let is_clear = |spot: &Vec3| figures.iter().all(|figure| figure.posture.position.distance(spot.xz()) > 1.0);
    let spot = [0.6, -0.6, 1.2, -1.2]
        .into_iter()
        .flat_map(|x| [-3.6, -3.0, -2.4].map(|z| vec3(x, 0.0, z)))
        .find(is_clear)
        .unwrap();
    [true, false].into_iter().for_each(|pressed| {
        _ = exhibit.with_right(Pose::looking(spot + vec3(0.0, 2.9, 0.1), vec3(0.0, -2.9, -0.1)), pressed, 0.0)
    });
    exhibit.wait(8.0);
    assert!(exhibit.snapshot.tableau.as_ref().unwrap().figures[0].posture.position.distance(spot.xz()) < 0.9);
    exhibit.act(Action::Station(Station::Near));
    exhibit.wait(0.1);
    assert!(exhibit.snapshot.settings.subject.refraction_d == -3.0 && exhibit.snapshot.shows_object());
}

#[test]
fn an_object_that_a_replay_leaves_at_the_origin_can_be_moved_again() {
    for action in [Action::Recall, Action::Nearer(1), Action::Nearer(-1), Action::Send(0.3), Action::Reset] {
        let mut exhibit = quiet_exhibit();
        let scenario = crate::scenario::Scenario::parse("duration_s = 0.1\n[[at]]\ntarget_m = [0, 0, 0]").unwrap();
        exhibit.start_replay(Player::new(&scenario));
        exhibit.wait(0.2);
        exhibit.act(action);
        exhibit.wait(2.0);
        assert!((0.039..0.4).contains(&exhibit.snapshot.settings.object_m.length()), "{action:?}");
    }
}
