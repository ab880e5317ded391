//! The 30 parameters of the original keypad.

use super::{Studio, changed_pixels};
use crate::app::Camera;
use crate::app::tests::{Driver, SCREENS};
use crate::input::Input;
use crate::rig::State;
use crate::settings::parameter::KEYPAD;
use crate::stations::StationId;

/// The states of two seconds after some keys.
fn after(setting: &str, trigger: &str) -> Vec<State> {
    let mut driver = Driver::quiet();
    driver.tap(setting);
    driver.wait(1.5);
    driver.tap(trigger);
    let step = |_| {
        driver.input(Input::default(), 0.001);
        driver.exhibit().state
    };
    (0..2000).map(step).collect()
}

type Reading = fn(&State) -> f64;
type Measure = fn(&[State], Reading) -> f64;

/// A parameter, the keys that set it, the keys that then show it, and how much a measure changes.
type Effect = (&'static str, &'static str, &'static str, Measure, Reading, std::ops::Range<f64>);

fn level(states: &[State], reading: Reading) -> f64 {
    reading(&states[states.len() - 1])
}

fn onset_s(states: &[State], reading: Reading) -> f64 {
    states.iter().position(|state| (reading(state) - reading(&states[0])).abs() > 0.02).unwrap() as f64 / 1000.0
}

fn peak_speed(states: &[State], reading: Reading) -> f64 {
    states.windows(2).map(|pair| 1000.0 * (reading(&pair[1]) - reading(&pair[0])).abs()).fold(0.0, f64::max)
}

#[test]
fn each_of_the_30_parameters_has_its_effect_through_the_key_map() {
    let pitch: Reading = |s| s.eyes.left.pitch_deg;
    let gap: Reading = |s| s.eyes.left.lid_gap_mm;
    let pupil: Reading = |s| s.eyes.left.pupil_mm;
    let lens: Reading = |s| s.eyes.left.accommodation_d;
    let vergence: Reading = |s| s.vergence_deg;
    let units: [Reading; 5] = [
        |s| s.eyes.left.expression.au1,
        |s| s.eyes.left.expression.au2,
        |s| s.eyes.left.expression.au4,
        |s| s.eyes.left.expression.au7,
        |s| s.eyes.left.expression.au44,
    ];
    let in_trace: [Effect; 20] = [
        ("pupil_mm", "q q q q", "", level, pupil, 0.99..1.01),
        ("accommodation_d", "s s s s", "", level, lens, -2.01..-1.99),
        ("pursuit_direction_deg", "ArrowUp", "", level, pitch, 2.1..2.4),
        ("vergence_deg", "d d d", "", level, vergence, -3.01..-2.99),
        ("lid_elevation", "r r r r r", "", level, gap, 1.5..1.9),
        ("lid_closure", "t t t t t", "", level, gap, -4.9..-4.2),
        ("blink_latency_s", "y y", "Space", onset_s, gap, 0.099..0.101),
        ("auto_accommodation", "3", "End", level, lens, 4.0..5.0),
        ("luminance_cd_m2", "u u u u u u", "", level, pupil, -1.1..-0.7),
        ("saccade_latency_s", "F2 o o", "F2 ArrowUp", onset_s, pitch, 0.099..0.101),
        ("saccade_amplitude_deg", "F2 e e e e e", "F2 ArrowUp", level, pitch, 4.8..5.1),
        ("saccade_direction_deg", "F2 ArrowDown", "", level, pitch, -10.1..-9.7),
        ("saccade_speed", "F4 q 0 . 5 Enter", "F2 ArrowUp", peak_speed, pitch, -190.0..-170.0),
        ("pursuit_speed_deg_s", "F4 w 3 0 Enter", "ArrowUp", level, pitch, 2.1..2.4),
        ("vergence_speed", "F4 e 0 , 5 Enter", "End", peak_speed, vergence, -20.0..-5.0),
        ("au1_per_s", "F4 a 1 Enter", "F3 q", peak_speed, units[0], -3.01..-2.99),
        ("au2_per_s", "F4 s 1 Enter", "F3 w", peak_speed, units[1], -3.01..-2.99),
        ("au4_per_s", "F4 d 1 Enter", "F3 e", peak_speed, units[2], -3.01..-2.99),
        ("au7_per_s", "F4 f 1 Enter", "F3 r", peak_speed, units[3], -3.01..-2.99),
        ("au44_per_s", "F4 g 9 Backspace 1 Enter", "F3 t", peak_speed, units[4], -3.01..-2.99),
    ];
    for (key, setting, trigger, measure, reading, expected) in &in_trace {
        let change = measure(&after(setting, trigger), *reading) - measure(&after("", trigger), *reading);
        assert!(expected.contains(&change), "{key} changes it by {change}");
    }

    // The mode, the key that is struck ten times, and the camera that shows it.
    let in_picture = [
        ("camera_rx_deg", "F1", "v", Camera::Exhibit),
        ("camera_ry_deg", "F1", "x", Camera::Exhibit),
        ("camera_tz_m", "F1", "n", Camera::Exhibit),
        ("section_mm", "F1", "i", Camera::Section),
        ("au1", "F3", "q", Camera::Face),
        ("au2", "F3", "w", Camera::Face),
        ("au4", "F3", "e", Camera::Face),
        ("au7", "F3", "r", Camera::Face),
        ("au44", "F3", "t", Camera::Face),
        ("camera_speed_deg_s", "x x x x x x F4 r", "5 Enter r", Camera::Face),
    ];
    let mut studio = Studio::new((320, 240), |_| {});
    for (key, mode, stroke, camera) in in_picture {
        let [plain, changed] = [0, 10].map(|strokes| {
            let mut driver = if camera == Camera::Exhibit {
                Driver::on_screen(SCREENS[1], StationId::Near)
            } else {
                Driver::quiet()
            };
            driver.tap(&format!("{mode} {}", format!("{stroke} ").repeat(strokes)));
            driver.wait(0.5);
            let view = studio.compose(camera, driver.snapshot());
            studio.picture(view)
        });
        assert!(changed_pixels(&plain, &changed).len() > 150, "{key}");
    }

    let tested: Vec<&str> = in_trace.iter().map(|row| row.0).chain(in_picture.map(|row| row.0)).collect();
    assert!(KEYPAD.iter().all(|parameter| tested.contains(&parameter.key)));
}
