//! The 30 parameters of Adamo-Villani, Beni & White 2005, a mode at a time. Mode 4 is their speed window.

use std::hash::{Hash, Hasher};

use serde::{Deserialize, Serialize};

use super::{Action, Spec, Start, Station};
use crate::exhibit::controls::{describe, label, switch};
use crate::exhibit::panels::Control;
use crate::exhibit::screen::Shot;
use crate::exhibit::{Command, Context, Exhibit};
use crate::formats::language::{Phrase, phrase};
use crate::settings::Parameter;
use crate::settings::parameter::{KEYPAD, MODES, Steps};
use crate::ui::{button, grid, joined, option};

#[derive(Clone)]
pub struct Keypad;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct NextMode;

impl Station for Keypad {
    const SPEC: Spec = Spec {
        is_in_kiosk: false,
        shots: &[Shot::Eyes, Shot::Distance, Shot::Face, Shot::Vision],
        ..Spec::new("keypad")
    };
    type OwnAction = NextMode;
    type View = ();

    fn new(_: &Start) -> Self {
        Keypad
    }

    fn view(&self) {}

    fn controls(&self, exhibit: &Exhibit) -> Vec<Control<Action<NextMode>>> {
        let mode = exhibit.keypad.mode;
        let title = button(exhibit.language.text(&format!("mode-{}", mode + 1)), Action::Own(NextMode));
        let parameters = KEYPAD[MODES[mode].clone()].iter().map(|parameter| control(parameter, exhibit));
        // A finger needs wider buttons.
        let columns = if exhibit.screen.is_some() { 3 } else { 4 };
        vec![grid(columns, std::iter::once(title).chain(parameters)).lines(4.0)]
    }

    fn hash_readings(&self, exhibit: &Exhibit, state: &mut impl Hasher) {
        for parameter in &KEYPAD[MODES[exhibit.keypad.mode].clone()] {
            value(parameter, exhibit).hash(state);
        }
    }

    fn act(&mut self, _: NextMode, context: &mut Context) {
        let keypad = &mut context.exhibit.keypad;
        keypad.set_mode(keypad.mode + 1);
    }

    fn tour(&mut self, exhibit: &mut Exhibit, show: &mut dyn FnMut(&Self, &Exhibit)) {
        for mode in 0..MODES.len() {
            exhibit.keypad.set_mode(mode);
            show(self, exhibit);
        }
    }
}

/// A switch, or a value that can be typed between buttons that step it.
fn control(parameter: &'static Parameter, exhibit: &Exhibit) -> Control<Action<NextMode>> {
    if parameter.steps == Steps::Switch {
        return switch(parameter.key, exhibit);
    }
    let typed = exhibit.keypad.entry.as_ref().filter(|(entered, _)| *entered == parameter);
    let value = match typed {
        Some((_, text)) => phrase(format_args!("{text}_")),
        None => value(parameter, exhibit),
    };
    let width = if exhibit.screen.is_some() { 1.0 } else { 0.52 };
    joined([
        button("−", Command::Step(parameter, -1)).fixed_width(width),
        option(format!("{}\n{value}", label(parameter, &exhibit.language)), typed.is_some(), Command::Type(parameter)),
        button("+", Command::Step(parameter, 1)).fixed_width(width),
    ])
}

fn value(parameter: &Parameter, exhibit: &Exhibit) -> Phrase {
    describe(parameter, parameter.get(&exhibit.settings, &exhibit.state), &exhibit.language)
}
