use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};

use crate::stage::Camera;

const LARGEST_SIDE: u32 = 8192;

/// An immersive exhibit of the human eyes. With no command, it runs the exhibit.
#[derive(Parser)]
#[command(name = "ocularium", version, args_conflicts_with_subcommands = true)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub run: Run,
}

#[derive(Subcommand)]
pub enum Command {
    /// Run the exhibit, in a headset if there is one and else in a window
    Run(Run),
    /// Play a scenario without a GPU, and write its trace
    Simulate {
        /// A TOML file
        scenario: PathBuf,
        /// Write here, and not to standard output
        #[arg(long, value_name = "CSV")]
        trace: Option<PathBuf>,
        /// Rows a second; the simulation itself is the same at any rate
        #[arg(long, default_value_t = 1000.0, allow_negative_numbers = true, value_parser = |text: &str| within(text, 0.001, 10_000.0))]
        rate_hz: f64,
    },
    /// Draw one moment of a scenario
    Render {
        /// A TOML file
        scenario: PathBuf,
        /// The moment
        #[arg(long, allow_negative_numbers = true, value_parser = seconds)]
        time_s: f64,
        #[arg(long, value_enum, default_value_t = Camera::Exhibit)]
        camera: Camera,
        /// In pixels
        #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = size)]
        size: (u32, u32),
        /// The picture to write
        #[arg(long, value_name = "PNG")]
        out: PathBuf,
        #[command(flatten)]
        models: Models,
    },
    /// Write the head as glTF: one pose, or the whole scenario as an animation
    Export {
        /// A TOML file
        scenario: PathBuf,
        /// The moment of a single pose
        #[arg(long, allow_negative_numbers = true, value_parser = seconds)]
        time_s: Option<f64>,
        /// The file to write
        #[arg(long, value_name = "GLB")]
        out: PathBuf,
        #[command(flatten)]
        head: HeadArguments,
    },
    /// Say what Vulkan and OpenXR offer here, and what to do about what is missing
    Doctor,
}

#[derive(Args)]
pub struct Run {
    /// Insist on this display
    #[arg(long, value_enum)]
    pub display: Option<DisplayKind>,
    /// Write a row for each frame
    #[arg(long, value_name = "CSV")]
    pub trace: Option<PathBuf>,
    /// Stop this long after the first frame
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = seconds)]
    pub seconds: Option<f64>,
    /// The window's size
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = size)]
    pub size: (u32, u32),
    /// Use these keys in place of the usual ones
    #[arg(long, value_name = "TOML")]
    pub keymap: Option<PathBuf>,
    /// Ignore the headset's play area, and take the floor to be 1.6 m under the head
    #[arg(long)]
    pub no_stage: bool,
    #[command(flatten)]
    pub models: Models,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum DisplayKind {
    /// A headset, through OpenXR
    Xr,
    /// A window
    Window,
}

#[derive(Args)]
pub struct Models {
    /// A focus object to use in place of the butterfly
    #[arg(long, value_name = "GLB")]
    pub object: Option<PathBuf>,
    #[command(flatten)]
    pub head: HeadArguments,
}

#[derive(Args)]
pub struct HeadArguments {
    /// A head to use in place of the built-in one
    #[arg(long, value_name = "GLB")]
    pub head: Option<PathBuf>,
    /// The nodes of that head's eyeballs, where their names do not say so
    #[arg(long, value_name = "LEFT,RIGHT", requires = "head", value_parser = two_names)]
    pub eye_nodes: Option<(String, String)>,
}

fn within(text: &str, low: f64, high: f64) -> Result<f64, String> {
    text.parse()
        .ok()
        .filter(|number| (low..=high).contains(number))
        .ok_or(format!("give a number from {low} to {high}"))
}

fn seconds(text: &str) -> Result<f64, String> {
    within(text, 0.0, 1e9)
}

fn size(text: &str) -> Result<(u32, u32), String> {
    let side = |side: &str| side.trim().parse().ok().filter(|side| (1..=LARGEST_SIDE).contains(side));
    let sides = text.split_once(['x', 'X', '×']).and_then(|(width, height)| side(width).zip(side(height)));
    sides.ok_or(format!("give a width and a height from 1 to {LARGEST_SIDE}, such as 1280x720"))
}

fn two_names(text: &str) -> Result<(String, String), &'static str> {
    text.split_once(',')
        .map(|(left, right)| (left.trim().into(), right.trim().into()))
        .ok_or("give two names with a comma between them")
}
