//! The examination kit's controls, and the sheets beside them.

use glam::{DVec2, IVec2};
use serde::{Deserialize, Serialize};
use strum::{IntoEnumIterator, VariantArray};

use super::command::Command;
use super::controls::{setting_slider, slider, trays};
use super::object::FARTHEST_M;
use super::panels::{Control, Figure, Slot};
use super::readouts;
use super::slider::Slider;
use super::state::Exhibit;
use super::tools::Tool;
use super::tools::drum::STRIPES_DEG_S;
use super::tools::retinoscope::WORKING_M;
use crate::formats::case::{BRIGHT_CD_M2, Case, Measure, NEAR_TEST_M, Procedure};
use crate::rig::Side;
use crate::rig::drops::Drug;
use crate::settings::{EyeTool, Parameter};
use crate::ui::{self, arrows, button, chooser, column, figure, joined, next_in, note, option, row, tab};

/// Each light's message and its luminance in cd/m².
const LIGHTS: [(&str, f64); 3] = [("light-dark", 0.0), ("light-dim", 3.0), ("light-bright", BRIGHT_CD_M2)];
/// Every drop is near its peak after this.
pub const WAIT_MIN: f64 = 40.0;
/// As the examiner faces them, the right eye is on the left.
const FACING: [Side; 2] = [Side::Right, Side::Left];
/// Beyond this, focusing on the object changes a refraction by under 0.25 D.
const RELAXED_M: f64 = 4.0;
const TOOLS_A_PAGE: usize = 5;
/// Under a side panel's tabs.
pub const SHEET_LINES: f32 = 9.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct KitPanel {
    /// The one whose controls are shown.
    tool: Option<Tool>,
    /// Of all the tools, once they have been asked for.
    page: Option<usize>,
    pub sheet: Sheet,
}

/// A page of the side panel. A station draws any but the three charts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Sheet {
    #[default]
    #[serde(rename = "case")]
    Case,
    /// Each eye's position against time, or what a retinoscope shows.
    #[serde(rename = "plot")]
    Plot,
    #[serde(rename = "gazes")]
    Gazes,
    #[serde(rename = "pupils")]
    Pupils,
    #[serde(rename = "view")]
    View,
    #[serde(rename = "answer")]
    Answer,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum KitCommand {
    Place(EyeTool, Option<Side>),
    LightBothEyes,
    SwapCover,
    TurnStreak,
    /// One notch down (-1) or up (1).
    Nudge(Slider, i8),
    ChooseDrug(i8),
    GiveDrop(Side),
    /// The way that the stripes go as the examiner sees them, with y down.
    SpinDrum(IVec2),
    /// All of them, a page at a time.
    MoreTools,
    Show(Sheet),
}

impl From<KitCommand> for Command {
    fn from(command: KitCommand) -> Command {
        Command::Kit(command)
    }
}

impl KitPanel {
    pub fn take_up(&mut self, tool: Tool) {
        self.tool = Some(tool);
        if tool == Tool::Retinoscope {
            self.sheet = Sheet::Plot;
        }
    }
}

impl KitCommand {
    pub fn apply(self, exhibit: &mut Exhibit) {
        let settings = &mut exhibit.settings;
        match self {
            KitCommand::Place(tool, side) => {
                tool.place(side, settings);
                settings.kit.fixation_light &= tool != EyeTool::Torch;
            }
            KitCommand::LightBothEyes => {
                settings.torch = None;
                settings.kit.fixation_light = true;
            }
            KitCommand::SwapCover => {
                EyeTool::Cover.place(Some(settings.cover().map_or(Side::Right, Side::other)), settings)
            }
            KitCommand::TurnStreak => settings.kit.sweep_deg = if settings.kit.sweep_deg == 0.0 { 90.0 } else { 0.0 },
            KitCommand::Nudge(slider, way) => slider.nudge(way, exhibit),
            KitCommand::ChooseDrug(way) => settings.kit.drug = next_in(Drug::VARIANTS, &settings.kit.drug, way),
            KitCommand::GiveDrop(side) => settings.give_drop(side),
            KitCommand::SpinDrum(way) => {
                settings.asked.stripes_deg_s = way.as_dvec2() * DVec2::new(STRIPES_DEG_S, -STRIPES_DEG_S)
            }
            KitCommand::MoreTools => {
                let pages = all_tools().count().div_ceil(TOOLS_A_PAGE);
                exhibit.kit_panel.page = Some(exhibit.kit_panel.page.map_or(0, |page| (page + 1) % pages));
            }
            KitCommand::Show(sheet) => exhibit.kit_panel.sheet = sheet,
        }
    }
}

/// Whether a lesson gives it a whole row, for its tray and its own controls.
pub fn needs_controls(tool: Tool) -> bool {
    !matches!(tool, Tool::Glasses(_) | Tool::Torch | Tool::Occluder | Tool::Finger)
}

/// Trial lenses take the place of the glasses.
fn all_tools() -> impl Iterator<Item = Tool> {
    Tool::iter().filter(|tool| !matches!(tool, Tool::Glasses(_)))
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

fn room_controls(exhibit: &Exhibit) -> Control<Command> {
    let language = &exhibit.language;
    let settings = &exhibit.settings;
    let distances = [NEAR_TEST_M, FARTHEST_M].map(|distance_m| {
        let is_there = (settings.object_m.length() / distance_m - 1.0).abs() < 0.03;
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

/// A side panel's tabs, over the chosen chart or else over what the station has for that sheet.
pub fn sheets<A: From<Command>>(exhibit: &Exhibit, last: Sheet, own: impl FnOnce(Sheet) -> Control<A>) -> Control<A> {
    let language = &exhibit.language;
    let shown = exhibit.kit_panel.sheet;
    let tab = |sheet: Sheet| {
        let is_reflex = sheet == Sheet::Plot && exhibit.settings.kit.retinoscope.is_some();
        let name = if is_reflex { language.text("sheet-reflex") } else { language.name("sheet", sheet) };
        // Five fit only if each has room by its length.
        let letters = name.chars().count() as f32;
        tab(name, sheet == shown, Command::Kit(KitCommand::Show(sheet))).weight(letters + 2.0)
    };
    let content = match shown {
        Sheet::Plot => plot(exhibit),
        Sheet::Gazes => chart(Figure::NineGazes, language.text("gazes-about")),
        Sheet::Pupils => chart(Figure::Pupils, language.text("pupils-about")),
        other => own(other),
    };
    column([
        row([Sheet::Case, Sheet::Plot, Sheet::Gazes, Sheet::Pupils, last].map(tab)).lines(1.4),
        content.lines(SHEET_LINES),
    ])
}

/// A lesson has the usual panels, unless it is using the retinoscope.
pub fn lesson_panels<A: From<Command>>(exhibit: &Exhibit) -> Vec<(Slot, Control<A>)> {
    match exhibit.settings.kit.retinoscope {
        Some(_) => vec![(Slot::WholeSide, plot(exhibit))],
        None => readouts::side_panels(exhibit, true),
    }
}

/// What a retinoscope shows while one is in use, or else each eye's position against time.
fn plot<A>(exhibit: &Exhibit) -> Control<A> {
    let language = &exhibit.language;
    if exhibit.settings.kit.retinoscope.is_none() {
        return chart(Figure::EyePositions, language.text("positions-about"));
    }
    if exhibit.settings.object_m.length() < RELAXED_M {
        return chart(Figure::Reflex, language.text("reflex-too-near"));
    }
    let allowance = language.measure(1.0 / WORKING_M, 1, "D");
    let distance = language.distance(WORKING_M);
    chart(Figure::Reflex, &language.format("reflex-about", &[("distance", &distance), ("power", &allowance)]))
}

fn chart<A>(chart: Figure, about: &str) -> Control<A> {
    column([figure(chart, None, "").lines(SHEET_LINES - 2.2), note(about).lines(2.2)])
}
