use std::sync::Arc;

use super::{Driver, site};
use crate::app::keymap::Keymap;
use crate::app::{Action, Options};
use crate::exhibit::{Command, Slider};
use crate::input::{Input, Key};
use crate::settings::parameter::KEYPAD;
use crate::stations::StationId;

#[test]
fn the_eyes_do_the_same_at_any_frame_rate() {
    let ends = [10, 50, 125, 1000].map(|rate_hz| {
        let mut driver = Driver::new(Options { seed: 9, ..Options::new(Arc::new(site())) });
        for keys in ["F2 ArrowUp", "u u Space", "ArrowLeft"] {
            driver.tap(keys);
            driver.wait_in_steps(1.0, 1.0 / f64::from(rate_hz));
        }
        driver.exhibit().state
    });
    assert!(ends.iter().all(|end| *end == ends[0]) && ends[0].eyes.left.pitch_deg > 1.0);
}

#[test]
fn a_held_key_repeats_ten_times_a_second() {
    let mut driver = Driver::quiet();
    driver.input(Input { keys: vec![Key { name: "i".into(), down: true }], ..Input::default() }, 0.0);
    driver.wait(1.25);
    assert_eq!(driver.exhibit().settings.viewing.section_mm, 0.5 * 11.0);
}

#[test]
fn the_keyboard_alone_reaches_the_panels() {
    let mut driver = Driver::quiet();
    driver.tap("Tab Enter");
    driver.focus(Action::GoTo(StationId::Sight));
    driver.tap("Enter");
    assert_eq!(driver.station(), StationId::Sight);
    driver.focus(Action::ToggleDetails);
    driver.tap("Enter");
    driver.focus(Command::Slide(Slider::setting("age_years")).into());
    driver.tap("+ +");
    assert_eq!(driver.exhibit().settings.subject.age_years, 24.0);
}

#[test]
fn a_mistake_in_a_key_map_names_its_line() {
    for (action, sign) in
        [("'pupl_mm +'", "`pupil_mm`"), ("'pupil_mm = 40'", "from 1 to 9"), ("'pupil_mm toggle'", "for a switch")]
    {
        let message = Keymap::parse(&format!("[[keys]]\nq = {action}")).unwrap_err().to_string();
        assert!(message.contains("line 2") && message.contains(sign), "{message}");
    }
}

#[test]
fn all_30_parameters_are_on_the_panel() {
    let mut driver = Driver::quiet();
    let mut shown = Vec::new();
    for mode in ["F1", "F2", "F3", "F4"] {
        driver.tap(mode);
        shown.extend(driver.console_actions());
    }
    for parameter in &KEYPAD {
        let is_shown =
            shown.contains(&Command::Step(parameter, 1).into()) || shown.contains(&Command::Toggle(parameter).into());
        assert!(is_shown, "{}", parameter.key);
    }
}
