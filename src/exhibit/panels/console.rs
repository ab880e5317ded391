//! The lectern in front of the visitor: a row of stations, and the chosen one's controls.

use glam::{Quat, vec2, vec3};

use super::{Action, Look, Panel, Rect, Slider, Tone};
use crate::controls::parameter::{KEYPAD, MODES, Steps};
use crate::controls::{IrisColour, Mood, Station};
use crate::exhibit::object::{FARTHEST_M, NEAREST_M};
use crate::exhibit::tools::{Lenses, Tool};
use crate::exhibit::{Snapshot, cases};
use crate::rig::{Blink, Condition, Side};

const SIZE_CM: glam::Vec2 = vec2(124.0, 46.0);
const MARGIN_CM: f32 = 2.5;
const ROW_CM: f32 = 8.4;
const GAP_CM: f32 = 1.0;

const STATIONS: [(Station, &str); 8] = [
    (Station::Near, "Near, far"),
    (Station::Inside, "Inside"),
    (Station::Sight, "Sight"),
    (Station::Muscles, "Muscles"),
    (Station::Clinic, "Clinic"),
    (Station::Quiz, "Quiz"),
    (Station::Face, "Face"),
    (Station::Keypad, "Keypad"),
];

/// `span` of a row's `columns`, from `column` on. Row 0 holds the stations.
fn cells(row: usize, column: usize, span: usize, columns: usize) -> Rect {
    let pitch = (SIZE_CM.x - 2.0 * MARGIN_CM + GAP_CM) / columns as f32;
    Rect::new(
        MARGIN_CM + pitch * column as f32,
        2.0 + ROW_CM * row as f32 + if row > 0 { 0.9 } else { 0.0 },
        pitch * span as f32 - GAP_CM,
        ROW_CM - GAP_CM,
    )
}

fn cell(row: usize, column: usize, columns: usize) -> Rect {
    cells(row, column, 1, columns)
}

pub fn console(snapshot: &Snapshot) -> Panel {
    let mut panel = Panel::new(snapshot, vec3(0.0, -0.72, -1.02), Quat::from_rotation_x(-0.62), SIZE_CM, 3.2);
    let now = snapshot.settings.viewing.station;
    for (column, (station, name)) in STATIONS.into_iter().enumerate() {
        panel.add(cell(0, column, STATIONS.len()), Look::Tab { lit: station == now }, name, Action::Station(station));
    }
    let page = match now {
        Station::Near => near,
        Station::Inside => inside,
        Station::Sight => sight,
        Station::Muscles | Station::Clinic => clinic,
        Station::Quiz => quiz,
        Station::Face => face,
        Station::Keypad => keypad,
    };
    page(&mut panel, snapshot);
    panel
}

fn distances(panel: &mut Panel, row: usize, columns: usize) {
    for (column, (name, action)) in
        [("Close", Action::Send(0.1)), ("In reach", Action::Recall), ("Far away", Action::Send(FARTHEST_M))]
            .into_iter()
            .enumerate()
    {
        panel.button(cell(row, column, columns), name, false, action);
    }
}

fn near(panel: &mut Panel, snapshot: &Snapshot) {
    panel.add(
        cell(1, 0, 1),
        Look::Text { size: 1.4, align: 0.5, tone: Tone::Plain },
        "Take hold of it, and bring it close to the face.",
        None,
    );
    panel.text(cell(2, 0, 1), "The eyes turn in, the pupils narrow, and each lens grows rounder.", 0.5, Tone::Quiet);
    distances(panel, 3, 5);
    panel.button(cell(3, 3, 5), "Too close", false, Action::Send(NEAREST_M));
    panel.button(cell(3, 4, 5), "Start again", false, Action::Reset);
    for (column, key) in ["exaggerate", "sight_lines", "object"].into_iter().enumerate() {
        panel.switch(cell(4, column, 3), None, key, snapshot);
    }
}

fn inside(panel: &mut Panel, snapshot: &Snapshot) {
    panel.text(
        cell(1, 0, 1),
        "Point at a part for its name. Turn the eye, or move the cut by its knob.",
        0.5,
        Tone::Quiet,
    );
    for (column, key) in ["section", "rays", "colours", "labels"].into_iter().enumerate() {
        panel.switch(cell(2, column, 4), None, key, snapshot);
    }
    for (column, (key, end)) in
        [("section_mm", 13.0), ("section_yaw_deg", 180.0), ("section_tilt_deg", 90.0)].into_iter().enumerate()
    {
        panel.slider(cell(3, column, 3), Slider::number(key, -end, end), snapshot);
    }
    panel.slider(cell(4, 0, 3), Slider::number("peel", 0.0, 4.0), snapshot);
    panel.switch(cell(4, 1, 3), None, "exaggerate", snapshot);
    panel.button(cell(4, 2, 3), "Turn it back", false, Action::Station(Station::Inside));
}

/// Trays are a row and two thirds tall, to hold the tool and its name.
fn tray(panel: &mut Panel, rect: Rect, tool: Tool) {
    panel.add(Rect { size: vec2(rect.size.x, 2.0 * ROW_CM - GAP_CM), ..rect }, Look::Tray(tool), tool.name(), None);
}

fn sight(panel: &mut Panel, snapshot: &Snapshot) {
    for (column, (key, low, high)) in
        [("age_years", 8.0, 80.0), ("refraction_d", -6.0, 6.0), ("astigmatism_d", 0.0, 3.0)].into_iter().enumerate()
    {
        panel.slider(cell(1, column, 3), Slider::number(key, low, high), snapshot);
    }
    distances(panel, 2, 6);
    for (column, name, condition) in
        [(3, "Cataract", Condition::Cataract), (4, "Eye drops", Condition::CycloplegicDrops)]
    {
        panel.button(
            cell(2, column, 6),
            name,
            snapshot.settings.subject.conditions.right.degree(condition) > 0.0,
            Action::BothEyes(condition),
        );
    }
    panel.button(cell(2, 5, 6), "Healthy", false, Action::Cure);
    for (column, lenses) in Lenses::TRAY.into_iter().enumerate() {
        tray(panel, cell(3, column, Lenses::TRAY.len()), Tool::Glasses(lenses));
    }
}

fn examiners_tools(panel: &mut Panel) {
    tray(panel, cell(3, 3, 5), Tool::Torch);
    tray(panel, cell(3, 4, 5), Tool::Occluder);
}

fn clinic(panel: &mut Panel, snapshot: &Snapshot) {
    let (name, signs) = cases::words(snapshot.condition);
    panel.button(cell(1, 0, 12), "‹", false, Action::Choose(-1));
    panel.text(cells(1, 1, 4, 12), name, 0.5, Tone::Plain);
    panel.button(cell(1, 5, 12), "›", false, Action::Choose(1));
    // As the visitor faces them, the right eye is on the left.
    panel.slider(cells(1, 6, 3, 12), Slider::Degree(Side::Right), snapshot);
    panel.slider(cells(1, 9, 3, 12), Slider::Degree(Side::Left), snapshot);
    panel.text(cell(2, 0, 1), signs, 0.5, Tone::Quiet);
    panel.slider(cells(3, 0, 3, 10), Slider::number("skin_fade", 0.0, 1.0), snapshot);
    panel.slider(cells(3, 3, 3, 10), Slider::number("head_tilt_deg", -30.0, 30.0), snapshot);
    panel.switch(cells(4, 0, 3, 10), None, "hess_chart", snapshot);
    panel.button(cells(4, 3, 3, 10), "Healthy", false, Action::Cure);
    examiners_tools(panel);
}

fn quiz(panel: &mut Panel, snapshot: &Snapshot) {
    match snapshot.quiz {
        Some(quiz) if quiz.answer.is_none() => {
            for (index, case) in quiz.choices.into_iter().enumerate() {
                panel.button(cell(1 + index / 3, index % 3, 3), case.words().0, false, Action::Answer(case));
            }
            panel.text(cells(3, 0, 2, 5), "Examine, then name the case.", 0.0, Tone::Quiet);
            let worn = Lenses::worn_by(&snapshot.settings.subject);
            panel.button(
                cell(3, 2, 5),
                worn.map_or("Try glasses".into(), |lenses| Tool::Glasses(lenses).name()),
                worn.is_some(),
                Action::ChangeGlasses,
            );
            distances(panel, 4, 5);
        }
        finished => {
            if let Some(quiz) = finished {
                panel.text(cell(1, 0, 1), quiz.verdict(), 0.5, Tone::Plain);
                panel.text(cell(2, 0, 1), quiz.case.words().1, 0.5, Tone::Quiet);
            } else {
                panel.text(cell(1, 0, 1), "Each patient has something wrong. Can you find out what?", 0.5, Tone::Plain);
            }
            panel.button(cells(3, 0, 3, 5), "Next patient", true, Action::NewCase);
            distances(panel, 4, 5);
        }
    }
    examiners_tools(panel);
}

fn face(panel: &mut Panel, snapshot: &Snapshot) {
    let moods = [Mood::Neutral, Mood::Surprise, Mood::Fear, Mood::Anger, Mood::Sadness, Mood::Joy, Mood::Concentration];
    for (index, mood) in moods.into_iter().enumerate() {
        panel.button(
            cell(1 + index / 5, index % 5, 5),
            format!("{mood:?}"),
            mood.shows_in(&snapshot.settings.asked),
            Action::Mood(mood),
        );
    }
    for (column, name, blink) in
        [(2, "Blink", Blink::Voluntary), (3, "Wink", Blink::RightWink), (4, "Startle", Blink::Reflex)]
    {
        panel.button(cell(2, column, 5), name, false, Action::Blink(blink));
    }
    for (column, colour) in
        [IrisColour::Blue, IrisColour::Grey, IrisColour::Green, IrisColour::Hazel, IrisColour::Brown]
            .into_iter()
            .enumerate()
    {
        panel.button(
            cell(3, column, 5),
            format!("{colour:?}"),
            colour == snapshot.settings.viewing.iris,
            Action::Iris(colour),
        );
    }
    for (column, key) in ["skin_tone", "arousal", "left_weight", "right_weight"].into_iter().enumerate() {
        panel.slider(cell(4, column, 4), Slider::number(key, 0.0, 1.0), snapshot);
    }
}

/// The 30 parameters, a mode at a time. Mode 4 is the speed window.
fn keypad(panel: &mut Panel, snapshot: &Snapshot) {
    let keypad = &snapshot.keypad;
    let name = ["Eyes", "Saccades", "Expression", "Speeds"][keypad.mode];
    panel.button(cell(1, 0, 4), format!("Mode {}: {name}", keypad.mode + 1), true, Action::NextMode);
    for (index, parameter) in KEYPAD[MODES[keypad.mode].clone()].iter().enumerate() {
        let rect = cell(1 + (index + 1) / 4, (index + 1) % 4, 4);
        if parameter.steps == Steps::Switch {
            panel.switch(rect, None, parameter.key, snapshot);
            continue;
        }
        let (value, typing) = match &keypad.entry {
            Some((entered, text)) if *entered == parameter => (format!("{text}_"), true),
            _ => (parameter.describe(parameter.get(&snapshot.settings, &snapshot.state)), false),
        };
        panel.button(rect.columns(0.0, 0.14), "−", false, Action::Step(parameter, -1));
        panel.add(
            rect.columns(0.14, 0.86),
            Look::Tab { lit: typing },
            format!("{}\n{value}", parameter.label),
            Action::Type(parameter),
        );
        panel.button(rect.columns(0.86, 1.0), "+", false, Action::Step(parameter, 1));
    }
}
