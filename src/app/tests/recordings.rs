//! A recording replays as it ran.

use super::Driver;
use crate::app::perform::perform;
use crate::app::{Action, FrameInput, Options};
use crate::effect::StorageRequest;
use crate::exhibit::Command;
use crate::formats::scenario::{Player, Scenario};
use crate::rig::State;
use crate::settings::Parameter;
use crate::stations::{StationId, catalogue};

/// Each live state with the replay's at the same time.
fn recorded_and_replayed(visit: impl FnOnce(&mut Driver)) -> Vec<[State; 2]> {
    let mut driver = Driver::quiet();
    driver.act(Action::ToggleRecording);
    visit(&mut driver);
    driver.frame(FrameInput { is_last: true, ..FrameInput::default() }, 0.0);
    let Some(StorageRequest::SaveRecording(recording, _)) = driver.requests.pop() else { panic!("nothing was saved") };
    let mut player = Player::new(&Scenario::parse(&recording.scenario, &catalogue()).unwrap());
    let replayed = |live: State| {
        player.run_to(live.time_s);
        [live, *player.state()]
    };
    recording.states.into_iter().map(replayed).collect()
}

#[test]
fn a_pupil_is_held_as_it_stood_and_not_at_an_earlier_size() {
    let states = recorded_and_replayed(|driver| {
        let automatic = Command::Toggle(Parameter::named("auto_pupil"));
        for command in [Command::Set(Parameter::named("pupil_mm"), 7.5), automatic, automatic] {
            driver.act(command);
            driver.wait(3.0);
        }
    });
    let [live_mm, replayed_mm] = states.last().unwrap().map(|state| state.eyes.right.pupil_mm);
    assert!(live_mm < 5.0 && (replayed_mm - live_mm).abs() < 0.1, "{live_mm} and {replayed_mm}");
}

#[test]
fn a_keys_jump_stays_a_jump_at_15_frames_a_second() {
    let states = recorded_and_replayed(|driver| {
        for direction_deg in [0.0, 180.0, 0.0, 180.0] {
            driver.wait_in_steps(0.6, 1.0 / 15.0);
            let jump = Command::Set(Parameter::named("saccade_direction_deg"), direction_deg);
            perform(&mut driver.app.visit, jump.into());
        }
        driver.wait_in_steps(0.6, 1.0 / 15.0);
    });
    assert!(states.iter().any(|[live, _]| live.eyes.right.yaw_deg > states[0][0].eyes.right.yaw_deg + 8.0));
    for [live, replayed] in states {
        let apart_deg = (live.eyes.right.yaw_deg - replayed.eyes.right.yaw_deg).abs();
        assert!(apart_deg < 0.5, "{apart_deg}° at {} s", live.time_s);
    }
}

#[test]
fn a_replay_goes_on_from_the_pub() {
    let text = "duration_s = 4\n[[at]]\ntime_s = 1\nstation = 'pub'\n[[at]]\ntime_s = 2\nstation = 'near'\ntarget_m = [0, 0, 0.1]";
    let replay = Some(Scenario::parse(text, &catalogue()).unwrap());
    let mut driver = Driver::new(Options { replay, ..Options::new(super::site().into()) });
    driver.wait(1.5);
    assert_eq!(driver.station(), StationId::Pub);
    driver.wait(2.0);
    assert_eq!(driver.station(), StationId::Near);
    assert!((driver.exhibit().state.time_s - 3.5).abs() < 0.05 && driver.exhibit().state.vergence_deg > 25.0);
}
