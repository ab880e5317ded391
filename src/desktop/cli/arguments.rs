use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};

use crate::app::Camera;
use crate::desktop::input::tracker::Address;
use crate::desktop::pattern::Pattern;
use crate::stations::r#pub::MOST_PEOPLE;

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
        /// Also draw the distance and the three responses
        #[arg(long, value_name = "SVG")]
        plot: Option<PathBuf>,
    },
    /// Draw one moment of a scenario, or all of it as a planetarium's frames
    Render(Render),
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
    /// Import, check or align a projection room
    #[command(subcommand)]
    Calibrate(Calibrate),
    /// Show what a tracker reports, in its own axes
    Track {
        /// vrpn://HOST:PORT/DEVICE or dtrack://ADDRESS:PORT
        address: Address,
        /// Stop after this long
        #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = seconds)]
        seconds: Option<f64>,
        /// A line of JSON for each pose
        #[arg(long)]
        json: bool,
    },
    /// Start or check an installation's own title, languages and lessons
    #[command(subcommand)]
    Site(SiteCommand),
    /// Time a fixed visit through every station
    Bench(Bench),
    /// Print a shell's completions
    Completions { shell: clap_complete::Shell },
}

#[derive(Subcommand)]
pub enum Calibrate {
    /// Print a calibration's sizes and plan, and warn of likely mistakes
    Check {
        /// A TOML file
        file: PathBuf,
        /// Print the walls, domes and warnings as JSON
        #[arg(long)]
        json: bool,
    },
    /// Make a calibration from an SGCT, ParaView or MPCDI file
    Import {
        /// .json, .xml, .pvx or .mpcdi
        file: PathBuf,
        /// The calibration to write
        #[arg(long, value_name = "TOML")]
        out: PathBuf,
    },
    /// Find the tracker's place in the room by touching known points, and save it
    Align {
        /// A TOML file
        file: PathBuf,
    },
}

#[derive(Subcommand)]
pub enum SiteCommand {
    /// Write a site file, lessons to copy and words to translate
    Init { folder: PathBuf },
    /// Find mistakes, and texts that are missing or do not fit
    Check { file: PathBuf },
}

#[derive(Args)]
pub struct Render {
    /// A TOML file, which a room's picture can do without
    #[arg(required_unless_present = "calibration")]
    pub scenario: Option<PathBuf>,
    /// The moment
    #[arg(long, allow_negative_numbers = true, value_parser = seconds, required_unless_present_any = ["frames", "calibration"])]
    pub time_s: Option<f64>,
    #[arg(long, value_enum, default_value_t = Camera::Exhibit, conflicts_with_all = ["calibration", "frames"])]
    pub camera: Camera,
    /// In pixels [default: 1280x720, a room's own window's, or 2048x2048 for a dome master]
    #[arg(long, value_name = "WxH", value_parser = size)]
    pub size: Option<(u32, u32)>,
    /// The picture to write
    #[arg(long, value_name = "PNG", required_unless_present = "frames")]
    pub out: Option<PathBuf>,
    /// Draw this room's first window, with its warps and blends
    #[arg(long, value_name = "FILE")]
    pub calibration: Option<PathBuf>,
    /// Draw a test pattern there, in place of the exhibit
    #[arg(long, value_enum, requires = "calibration", conflicts_with = "frames")]
    pub pattern: Option<Pattern>,
    /// Write the whole scenario into this new folder, as numbered dome masters or a room's frames, with its sound
    #[arg(long, value_name = "FOLDER", requires = "scenario", conflicts_with_all = ["time_s", "out"])]
    pub frames: Option<PathBuf>,
    /// Frames a second
    #[arg(long, value_name = "N", default_value_t = 30, requires = "frames", value_parser = clap::value_parser!(u32).range(1..=120))]
    pub fps: u32,
    /// A saved avatar, to draw in place of the subject's face
    #[arg(long, value_name = "FILE", conflicts_with = "head")]
    pub avatar: Option<PathBuf>,
    #[command(flatten)]
    pub models: Models,
}

#[derive(Args)]
pub struct Bench {
    /// Of each of the two views
    #[arg(long, value_name = "WxH", default_value = "1032x1104", value_parser = size)]
    pub size: (u32, u32),
    /// How many to time, shared between the stations [default: 1080, or 24 with a software driver]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    pub frames: Option<u32>,
    /// Time only the pub, with this many people in it
    #[arg(long, value_name = "N", value_parser = people)]
    pub avatars: Option<u8>,
    /// Print JSON, and not a table
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct Run {
    /// Insist on this display
    #[arg(long, value_enum)]
    pub display: Option<DisplayKind>,
    /// A projection room's walls or dome, trackers and cluster
    #[arg(long, value_name = "FILE")]
    pub calibration: Option<PathBuf>,
    /// Which of the cluster's PCs this is, if not the leader
    #[arg(long, value_name = "NAME", requires = "calibration")]
    pub node: Option<String>,
    /// Show a test pattern on the room's screens
    #[arg(long, value_enum, requires = "calibration")]
    pub pattern: Option<Pattern>,
    /// Run unattended: attract, reset between visitors, wait for a headset, and keep logs and counts
    #[arg(long)]
    pub kiosk: bool,
    /// Start at the opening scene, without the first ninety seconds
    #[arg(long)]
    pub no_introduction: bool,
    /// Start with the sound off
    #[arg(long)]
    pub mute: bool,
    /// The installation's title, languages, stations, lessons and time-outs
    #[arg(long, value_name = "TOML")]
    pub site: Option<PathBuf>,
    /// Start by playing a recording, or any other scenario
    #[arg(long, value_name = "TOML")]
    pub replay: Option<PathBuf>,
    /// Open no window beside a headset
    #[arg(long)]
    pub no_spectator: bool,
    /// Never lower the resolution or the detail to keep up, as for taking pictures
    #[arg(long)]
    pub full_quality: bool,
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
    /// Walls or a dome, from --calibration
    Cave,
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
    /// A head to show in place of the cast's: glTF or VRM
    #[arg(long, value_name = "GLB")]
    pub head: Option<PathBuf>,
    /// That head's eyeballs' nodes, bones or materials, where their names do not say so
    #[arg(long, value_name = "LEFT,RIGHT", requires = "head", value_parser = two_names)]
    pub eye_nodes: Option<(String, String)>,
}

impl Command {
    /// The files that it writes.
    pub fn outputs(&self) -> Vec<PathBuf> {
        match self {
            Command::Run(Run { trace, .. }) => trace.iter().cloned().collect(),
            Command::Simulate { trace, plot, .. } => trace.iter().chain(plot).cloned().collect(),
            Command::Render(Render { out, .. }) => out.iter().cloned().collect(),
            Command::Export { out, .. } | Command::Calibrate(Calibrate::Import { out, .. }) => vec![out.clone()],
            _ => Vec::new(),
        }
    }
}

fn within(text: &str, low: f64, high: f64) -> Result<f64, String> {
    text.parse()
        .ok()
        .filter(|number| (low..=high).contains(number))
        .ok_or(format!("give a number from {low} to {high}"))
}

fn people(text: &str) -> Result<u8, String> {
    let count = text.parse().ok().filter(|&count| (1..=MOST_PEOPLE).contains(&usize::from(count)));
    count.ok_or(format!("the pub holds from 1 to {MOST_PEOPLE} people"))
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
