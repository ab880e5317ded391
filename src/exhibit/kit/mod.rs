//! The examination kit's controls, and the sheets beside them.

mod controls;
mod sheets;

use std::hash::{Hash, Hasher};

use glam::{DVec2, IVec2};
use serde::{Deserialize, Serialize};
use strum::{IntoEnumIterator, VariantArray};

use super::command::Command;
use super::slider::Slider;
use super::state::Exhibit;
use super::tools::Tool;
use super::tools::drum::STRIPES_DEG_S;
use crate::rig::Side;
use crate::rig::drops::Drug;
use crate::settings::EyeTool;
use crate::ui::next_in;
pub use controls::{WAIT_MIN, lights, needs_controls, rows, tool_controls};
pub use sheets::{lesson_panels, sheets};

const TOOLS_A_PAGE: usize = 5;
/// Under a side panel's tabs.
pub const SHEET_LINES: f32 = 9.0;

/// What its controls and sheets show of the object's place.
pub fn hash_readings(exhibit: &Exhibit, state: &mut impl Hasher) {
    controls::testing_distance_m(exhibit).map(f64::to_bits).hash(state);
    sheets::is_too_near_to_refract(exhibit).hash(state);
}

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

/// Trial lenses take the place of the glasses.
fn all_tools() -> impl Iterator<Item = Tool> {
    Tool::iter().filter(|tool| !matches!(tool, Tool::Glasses(_)))
}
