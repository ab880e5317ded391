//! Each station's own controls, in the console's rows 1 to 4.

use super::console::{cell, cells, tray};
use super::{Action, Look, Panel, Slider, Tone};
use crate::controls::parameter::{KEYPAD, MODES, Steps};
use crate::controls::{IrisColour, Mood, Station};
use crate::exhibit::Snapshot;
use crate::exhibit::object::{FARTHEST_M, NEAREST_M};
use crate::exhibit::quiz::Case;
use crate::exhibit::tools::{Lenses, Tool};
use crate::rig::{Blink, Condition, Side};

pub fn page(panel: &mut Panel, snapshot: &Snapshot) {
    let page = match snapshot.settings.viewing.station {
        Station::Inside => inside,
        Station::Sight => sight,
        Station::Muscles | Station::Clinic => clinic,
        Station::Quiz => quiz,
        Station::Face => face,
        Station::Keypad => keypad,
        _ => near,
    };
    page(panel, snapshot);
}

fn distances(panel: &mut Panel, snapshot: &Snapshot, row: usize, columns: usize) {
    let buttons = [("close", Action::Send(0.1)), ("in-reach", Action::Recall), ("far-away", Action::Send(FARTHEST_M))];
    for (column, (id, action)) in buttons.into_iter().enumerate() {
        panel.button(cell(row, column, columns), snapshot.words.say(id), false, action);
    }
}

fn near(panel: &mut Panel, snapshot: &Snapshot) {
    let words = &snapshot.words;
    panel.text(cell(1, 0, 1), words.say("near-hint"), 0.5, Tone::Plain);
    panel.slider(cells(2, 1, 4, 6), Slider::Distance, snapshot);
    distances(panel, snapshot, 3, 5);
    panel.button(cell(3, 3, 5), words.say("too-close"), false, Action::Send(NEAREST_M));
    panel.button(cell(3, 4, 5), words.say("start-again"), false, Action::Reset);
    for (column, key) in ["exaggerate", "sight_lines", "object"].into_iter().enumerate() {
        panel.switch(cell(4, column, 3), None, key, snapshot);
    }
}

fn inside(panel: &mut Panel, snapshot: &Snapshot) {
    panel.text(cell(1, 0, 1), snapshot.words.say("inside-hint"), 0.5, Tone::Quiet);
    for (column, key) in ["section", "rays", "colours", "labels"].into_iter().enumerate() {
        panel.switch(cell(2, column, 4), None, key, snapshot);
    }
    for (index, key) in ["section_mm", "section_yaw_deg", "section_tilt_deg", "peel"].into_iter().enumerate() {
        panel.slider(cell(3 + index / 3, index % 3, 3), Slider::number(key), snapshot);
    }
    panel.switch(cell(4, 1, 3), None, "exaggerate", snapshot);
    panel.button(cell(4, 2, 3), snapshot.words.say("turn-back"), false, Action::Station(Station::Inside));
}

fn sight(panel: &mut Panel, snapshot: &Snapshot) {
    let words = &snapshot.words;
    for (key, column, span) in [("age_years", 0, 3), ("refraction_d", 3, 5), ("astigmatism_d", 8, 4)] {
        panel.slider(cells(1, column, span, 12), Slider::number(key), snapshot);
    }
    distances(panel, snapshot, 2, 6);
    for (column, id, condition) in
        [(3, "case-cataract", Condition::Cataract), (4, "eye-drops", Condition::CycloplegicDrops)]
    {
        let lit = snapshot.settings.subject.conditions.right.degree(condition) > 0.0;
        panel.button(cell(2, column, 6), words.say(id), lit, Action::BothEyes(condition));
    }
    panel.button(cell(2, 5, 6), words.say("healthy"), false, Action::Cure);
    for (column, lenses) in Lenses::TRAY.into_iter().enumerate() {
        tray(panel, cell(3, column, Lenses::TRAY.len()), Tool::Glasses(lenses), snapshot);
    }
}

fn examiners_tools(panel: &mut Panel, snapshot: &Snapshot) {
    tray(panel, cell(3, 3, 5), Tool::Torch, snapshot);
    tray(panel, cell(3, 4, 5), Tool::Occluder, snapshot);
}

fn clinic(panel: &mut Panel, snapshot: &Snapshot) {
    let (name, signs) = Case::Of(snapshot.condition).words(&snapshot.words);
    panel.chooser(cell(1, 0, 2), name, [-1, 1].map(Action::Choose));
    // As the visitor faces them, the right eye is on the left.
    panel.slider(cell(1, 2, 4), Slider::Degree(Side::Right), snapshot);
    panel.slider(cell(1, 3, 4), Slider::Degree(Side::Left), snapshot);
    panel.text(cell(2, 0, 1), signs, 0.5, Tone::Quiet);
    panel.slider(cells(3, 0, 3, 10), Slider::number("skin_fade"), snapshot);
    panel.slider(cells(3, 3, 3, 10), Slider::number("head_tilt_deg"), snapshot);
    panel.switch(cells(4, 0, 3, 10), None, "hess_chart", snapshot);
    panel.button(cells(4, 3, 3, 10), snapshot.words.say("healthy"), false, Action::Cure);
    examiners_tools(panel, snapshot);
}

fn quiz(panel: &mut Panel, snapshot: &Snapshot) {
    let words = &snapshot.words;
    match snapshot.quiz {
        Some(quiz) if quiz.answer.is_none() => {
            for (index, case) in quiz.choices.into_iter().enumerate() {
                panel.button(cell(1 + index / 3, index % 3, 3), case.words(words).0, false, Action::Answer(case));
            }
            panel.text(cells(3, 0, 2, 5), words.say("quiz-task"), 0.0, Tone::Quiet);
            let worn = Lenses::worn_by(&snapshot.settings.subject);
            let name = worn.map_or(words.say("try-glasses").into(), |lenses| Tool::Glasses(lenses).name(words));
            panel.button(cell(3, 2, 5), name, worn.is_some(), Action::ChangeGlasses);
        }
        finished => {
            if let Some(quiz) = finished {
                panel.text(cell(1, 0, 1), quiz.verdict(words), 0.5, Tone::Plain);
                panel.text(cell(2, 0, 1), quiz.case.words(words).1, 0.5, Tone::Quiet);
            } else {
                panel.text(cell(1, 0, 1), words.say("quiz-invitation"), 0.5, Tone::Plain);
            }
            panel.button(cells(3, 0, 3, 5), words.say("quiz-next"), false, Action::NewCase);
        }
    }
    distances(panel, snapshot, 4, 5);
    examiners_tools(panel, snapshot);
}

fn face(panel: &mut Panel, snapshot: &Snapshot) {
    let (words, settings) = (&snapshot.words, &snapshot.settings);
    for (index, mood) in Mood::ALL.into_iter().enumerate() {
        panel.button(
            cell(1 + index / 5, index % 5, 5),
            words.name("mood", mood),
            mood.shows_in(&settings.asked),
            Action::Mood(mood),
        );
    }
    for (column, blink) in (2..).zip([Blink::Voluntary, Blink::RightWink, Blink::Reflex]) {
        panel.button(cell(2, column, 5), words.name("blink", blink), false, Action::Blink(blink));
    }
    let next = crate::exhibit::actions::beside(&IrisColour::ALL, &settings.viewing.iris, 1);
    let colour = words.fill("eyes-colour", &[("colour", &words.name("iris", settings.viewing.iris))]);
    panel.button(cell(3, 0, 3), colour, false, Action::Iris(next));
    panel.slider(cell(3, 1, 3), Slider::number("skin_tone"), snapshot);
    panel.slider(cell(3, 2, 3), Slider::number("arousal"), snapshot);
    panel.slider(cell(4, 0, 2), Slider::number("right_weight"), snapshot);
    panel.slider(cell(4, 1, 2), Slider::number("left_weight"), snapshot);
}

/// The 30 parameters, a mode at a time. Mode 4 is the speed window.
fn keypad(panel: &mut Panel, snapshot: &Snapshot) {
    let (keypad, words) = (&snapshot.keypad, &snapshot.words);
    panel.button(cell(1, 0, 4), words.say(&format!("mode-{}", keypad.mode + 1)), false, Action::NextMode);
    for (index, parameter) in KEYPAD[MODES[keypad.mode].clone()].iter().enumerate() {
        let rect = cell(1 + (index + 1) / 4, (index + 1) % 4, 4);
        if parameter.steps == Steps::Switch {
            panel.switch(rect, None, parameter.key, snapshot);
            continue;
        }
        let (value, typing) = match &keypad.entry {
            Some((entered, text)) if *entered == parameter => (format!("{text}_"), true),
            _ => (parameter.describe(parameter.get(&snapshot.settings, &snapshot.state), words), false),
        };
        panel.button(rect.columns(0.0, 0.13), "−", false, Action::Step(parameter, -1));
        panel.add(
            rect.columns(0.13, 0.87),
            Look::Tab { lit: typing },
            format!("{}\n{value}", parameter.label(words)),
            Action::Type(parameter),
        );
        panel.button(rect.columns(0.87, 1.0), "+", false, Action::Step(parameter, 1));
    }
}
