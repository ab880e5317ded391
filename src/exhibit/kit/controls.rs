//! The console's rows for the kit.

use glam::IVec2;

use super::{KitCommand, TOOLS_A_PAGE, all_tools};
use crate::exhibit::controls::{setting_slider, slider, trays};
use crate::exhibit::object::FARTHEST_M;
use crate::exhibit::panels::Control;
use crate::exhibit::tools::Tool;
use crate::exhibit::{Command, Exhibit, Slider};
use crate::formats::case::{BRIGHT_CD_M2, Case, Measure, NEAR_TEST_M, Procedure};
use crate::rig::Side;
use crate::settings::{EyeTool, Parameter};
use crate::ui::{self, arrows, button, chooser, joined, note, option, row};

/// Each light's message and its luminance in cd/m².
const LIGHTS: [(&str, f64); 3] = [("light-dark", 0.0), ("light-dim", 3.0), ("light-bright", BRIGHT_CD_M2)];
const TEST_DISTANCES_M: [f64; 2] = [NEAR_TEST_M, FARTHEST_M];
/// Every drop is near its peak after this.
pub const WAIT_MIN: f64 = 40.0;
/// As the examiner faces them, the right eye is on the left.
const FACING: [Side; 2] = [Side::Right, Side::Left];

/// Whether a lesson gives it a whole row, for its tray and its own controls.
pub fn needs_controls(tool: Tool) -> bool {
    !matches!(tool, Tool::Glasses(_) | Tool::Torch | Tool::Occluder | Tool::Finger)
}

/// Every examination has the torch and the cover.
fn is_called_for(tool: Tool, case: Option<&Case>) -> bool {
    let has = |wanted: fn(&Procedure) -> bool| case.is_some_and(|case| case.tests.iter().any(wanted));
    let measure = case.and_then(|case| case.measure);
    match tool {
        Tool::Torch | Tool::Occluder => true,
        Tool::PrismBar => matches!(measure, Some(Measure::FarAngle | Measure::NearAngle | Measure::Height)),
        Tool::Retinoscope => {
            has(|&test| test == Procedure::Retinoscopy) || matches!(measure, Some(Measure::Sphere | Measure::Cylinder))
        }
        Tool::Rule => measure == Some(Measure::NearPoint),
        Tool::Finger => has(|&test| test == Procedure::LiftLid),
        Tool::Dropper => has(|test| matches!(test, Procedure::Drops(_))),
        Tool::Drum => has(|&test| test == Procedure::Drum),
        // The retinoscope's controls have the lenses.
        Tool::Glasses(_) | Tool::TrialFrame => false,
    }
}

/// The console's rows: the tools that a case calls for, the controls of the last one used, and those of the room.
pub fn rows<A: From<Command>>(exhibit: &Exhibit, case: Option<&Case>) -> Vec<Control<A>> {
    let language = &exhibit.language;
    let panel = exhibit.kit_panel;
    let (tools, more): (Vec<Tool>, _) = match panel.page {
        None => (all_tools().filter(|&tool| is_called_for(tool, case)).collect(), "all-tools"),
        Some(page) => (all_tools().skip(page * TOOLS_A_PAGE).take(TOOLS_A_PAGE).collect(), "more-tools"),
    };
    let tools = tools.into_iter().flat_map(|tool| trays(tool, language));
    let tools = tools.chain([button(language.text(more), KitCommand::MoreTools)]);
    let own = panel.tool.map_or(Vec::new(), |tool| tool_controls(tool, exhibit));
    let own = if own.is_empty() { note(language.text("kit-hint")) } else { row(own) };
    [row(tools), own, room_controls(exhibit)].map(|each| each.map_actions(&A::from)).into()
}

/// Which of the usual distances the object is at.
pub(super) fn testing_distance_m(exhibit: &Exhibit) -> Option<f64> {
    TEST_DISTANCES_M.into_iter().find(|&distance_m| exhibit.settings.is_object_at(distance_m, 0.03))
}

fn room_controls(exhibit: &Exhibit) -> Control<Command> {
    let language = &exhibit.language;
    let distances = TEST_DISTANCES_M.map(|distance_m| {
        let is_there = testing_distance_m(exhibit) == Some(distance_m);
        option(language.round_distance(distance_m), is_there, Command::SendObject(distance_m))
    });
    row([
        joined(distances).weight(2.0),
        joined(lights(exhibit)).weight(3.3),
        setting_slider("head_tilt_deg", exhibit).weight(2.9),
    ])
}

pub fn lights(exhibit: &Exhibit) -> [Control<Command>; 3] {
    LIGHTS.map(|(message, cd_m2)| {
        let command = Command::Set(Parameter::named("luminance_cd_m2"), cd_m2);
        option(exhibit.language.text(message), exhibit.settings.asked.luminance_cd_m2 == cd_m2, command)
    })
}

pub fn tool_controls(tool: Tool, exhibit: &Exhibit) -> Vec<Control<Command>> {
    let language = &exhibit.language;
    let settings = &exhibit.settings;
    let lenses = || FACING.map(|side| lens(side, exhibit).weight(2.2));
    match tool {
        Tool::Torch => {
            let mut places = places(EyeTool::Torch, exhibit);
            places
                .insert(1, option(language.text("both-eyes"), settings.kit.fixation_light, KitCommand::LightBothEyes));
            places
        }
        Tool::Occluder => places(EyeTool::Cover, exhibit),
        Tool::Finger => places(EyeTool::Finger, exhibit),
        Tool::PrismBar => vec![
            button(language.text("swap-cover"), KitCommand::SwapCover),
            prism("prism_pd", ["base-in", "base-out"], exhibit).weight(2.2),
            prism("prism_up_pd", ["base-down", "base-up"], exhibit).weight(2.2),
        ],
        Tool::TrialFrame => lenses().into(),
        Tool::Retinoscope => {
            let turn = button(language.text("turn-streak"), KitCommand::TurnStreak);
            std::iter::once(turn).chain(lenses()).collect()
        }
        Tool::Rule => vec![with_notches(Slider::Rule, slider(Slider::Rule, exhibit))],
        Tool::Dropper => {
            let drugs = chooser(language.name("drug", settings.kit.drug), |way| KitCommand::ChooseDrug(way).into());
            let eyes =
                FACING.map(|side| button(language.name("side", side.id()), KitCommand::GiveDrop(side)).weight(1.15));
            let clock = match settings.drops_clock_min() {
                Some(minutes) => language.format("drops-wait", &[("minutes", &(minutes as u32))]),
                None => language.text("drops-none").into(),
            };
            let wait = button(clock, Command::Set(Parameter::named("hurry_min"), WAIT_MIN));
            [drugs.weight(3.4)].into_iter().chain(eyes).chain([wait.weight(2.1)]).collect()
        }
        Tool::Drum => vec![
            arrows(|way| KitCommand::SpinDrum(way).into()).weight(3.0),
            button(language.text("put-down"), KitCommand::SpinDrum(IVec2::ZERO)),
        ],
        Tool::Glasses(_) => Vec::new(),
    }
}

fn places(tool: EyeTool, exhibit: &Exhibit) -> Vec<Control<Command>> {
    let language = &exhibit.language;
    let before = |side: Side| {
        let is_there = tool.side(&exhibit.settings) == Some(side);
        option(language.name("eye", side.id()), is_there, KitCommand::Place(tool, Some(side)))
    };
    FACING.map(before).into_iter().chain([button(language.text("put-down"), KitCommand::Place(tool, None))]).collect()
}

/// `bases` are the messages for its negative and its positive powers.
fn prism(key: &str, bases: [&str; 2], exhibit: &Exhibit) -> Control<Command> {
    let power = Slider::setting(key);
    let power_pd = power.value(exhibit);
    let base = exhibit.language.text(bases[usize::from(power_pd >= 0.0)]);
    let value = exhibit.language.measure(power_pd.abs(), 0, "Δ");
    with_notches(power, ui::slider(base, &value, power.knob(exhibit), Command::Slide(power)))
}

fn lens(side: Side, exhibit: &Exhibit) -> Control<Command> {
    let language = &exhibit.language;
    let power = Slider::setting(&format!("{}_lens_d", side.id()));
    let value = language.signed_power(power.value(exhibit));
    let name = language.name("lens", side.id());
    with_notches(power, ui::slider(name, &value, power.knob(exhibit), Command::Slide(power)))
}

/// Its notches are too fine to be hit by dragging alone.
fn with_notches(slider: Slider, control: Control<Command>) -> Control<Command> {
    ui::stepper(control, 1.0, |way| KitCommand::Nudge(slider, way).into())
}
