//! The calibration file.

use std::collections::BTreeSet;
use std::path::PathBuf;

use glam::{DVec3, dvec3};
use serde::{Deserialize, Serialize};
use toml::Spanned;

use super::Wall;
use crate::desktop::input::tracker::Setup;
use crate::formats::error::{ParseError, whole_list};

pub const MOST_WALLS: usize = 256;
const MOST_VIEWPORTS: usize = 32;
pub const LARGEST_SIDE: u32 = 16_384;
const FARTHEST_M: f64 = 1e6;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Calibration {
    #[serde(default)]
    pub viewer: Viewer,
    #[serde(rename = "wall")]
    pub walls: Vec<Wall>,
    #[serde(rename = "window")]
    pub windows: Vec<Window>,
    pub tracker: Option<Setup>,
    pub cluster: Option<Cluster>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Viewer {
    /// Where the eyes are when nothing tracks them, and where the exhibit is fitted for.
    #[serde(deserialize_with = "whole_list")]
    pub position_m: DVec3,
    pub eye_separation_m: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Window {
    /// The PC that shows the window; the leader if none is named.
    pub node: Option<String>,
    pub monitor: Option<usize>,
    pub fullscreen: bool,
    pub border: bool,
    /// In pixels, from the top left of its monitor or else of the desktop.
    #[serde(default, deserialize_with = "whole_list")]
    pub position: Option<[i32; 2]>,
    #[serde(deserialize_with = "whole_list")]
    pub size: [u32; 2],
    pub stereo: Stereo,
    pub swap_eyes: bool,
    #[serde(rename = "viewport")]
    pub viewports: Vec<Viewport>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Stereo {
    #[default]
    Mono,
    Left,
    Right,
    SideBySide,
    TopBottom,
    Anaglyph,
    RowInterlaced,
    QuadBuffer,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Viewport {
    pub wall: String,
    /// Left, top, width and height, as shares of the window.
    #[serde(deserialize_with = "whole_list")]
    pub area: [f64; 4],
    /// Overrides the window's stereo mode.
    pub stereo: Option<Stereo>,
    /// Left to right and top to bottom, for projectors behind the screen or hung upside down.
    #[serde(deserialize_with = "whole_list")]
    pub mirror: [bool; 2],
    pub warp: Option<PathBuf>,
    pub blend: Option<PathBuf>,
    pub black_level: Option<PathBuf>,
    /// The powers that make the blend map's and the black-level map's values linear.
    #[serde(deserialize_with = "whole_list")]
    pub map_gammas: [f64; 2],
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Cluster {
    pub leader: String,
    /// Where the leader listens.
    pub address: std::net::SocketAddr,
    pub secret_file: Option<PathBuf>,
    /// How long the barrier waits for a node.
    pub timeout_ms: u32,
}

impl Default for Viewer {
    fn default() -> Self {
        Viewer { position_m: dvec3(0.0, 1.6, 0.0), eye_separation_m: 0.063 }
    }
}

impl Default for Window {
    fn default() -> Self {
        Window {
            node: None,
            monitor: None,
            fullscreen: false,
            border: false,
            position: None,
            size: [1280, 720],
            stereo: Stereo::Mono,
            swap_eyes: false,
            viewports: Vec::new(),
        }
    }
}

impl Default for Viewport {
    fn default() -> Self {
        Viewport {
            wall: String::new(),
            area: [0.0, 0.0, 1.0, 1.0],
            stereo: None,
            mirror: [false; 2],
            warp: None,
            blend: None,
            black_level: None,
            map_gammas: [2.2; 2],
        }
    }
}

impl Default for Cluster {
    fn default() -> Self {
        Cluster { leader: "leader".into(), address: ([127, 0, 0, 1], 20400).into(), secret_file: None, timeout_ms: 100 }
    }
}

/// The span of each table in the file, so that an error can name its line.
#[derive(Deserialize)]
struct TableSpans {
    viewer: Option<Spanned<toml::Table>>,
    wall: Vec<Spanned<toml::Table>>,
    window: Vec<Spanned<toml::Table>>,
}

/// What is wrong, and in which table.
pub enum Fault {
    Viewer(String),
    Wall(usize, String),
    Window(usize, String),
    /// Holds the start of the table's header, which is searched for in the file.
    Other(&'static str, String),
}

impl Fault {
    pub fn into_message(self) -> String {
        match self {
            Fault::Viewer(message) | Fault::Wall(_, message) | Fault::Window(_, message) | Fault::Other(_, message) => {
                message
            }
        }
    }
}

/// Returns the fault unless the condition holds. A comparison with NaN does not hold.
macro_rules! require {
    ($condition:expr, $fault:expr) => {
        if $condition {
        } else {
            return Err($fault);
        }
    };
}

impl Calibration {
    pub fn parse(text: &str) -> Result<Calibration, ParseError> {
        let calibration: Calibration = ParseError::parse_toml(text)?;
        let Err(fault) = calibration.validate() else { return Ok(calibration) };
        let tables: TableSpans = ParseError::parse_toml(text)?;
        let span = match &fault {
            Fault::Viewer(_) => tables.viewer.as_ref().map(Spanned::span),
            Fault::Wall(index, _) => Some(tables.wall[*index].span()),
            Fault::Window(index, _) => Some(tables.window[*index].span()),
            Fault::Other(header, _) => text.find(header).map(|start| start..start),
        };
        Err(ParseError::at(text, span.unwrap_or_default(), fault.into_message()))
    }

    /// Refuses what cannot be drawn. What is only unlikely is left to [`check`](super::check).
    pub fn validate(&self) -> Result<(), Fault> {
        let in_range = |point: DVec3| point.length() < FARTHEST_M;
        require!(
            in_range(self.viewer.position_m) && (0.0..1000.0).contains(&self.viewer.eye_separation_m),
            Fault::Viewer("give the viewer's position and eye separation as metres".into())
        );
        require!(
            [self.walls.len(), self.windows.len()].iter().all(|count| (1..=MOST_WALLS).contains(count)),
            Fault::Other("[[wall]]", format!("there must be from 1 to {MOST_WALLS} walls, and of windows too"))
        );
        for (index, wall) in self.walls.iter().enumerate() {
            let fault = |message: &str| Fault::Wall(index, format!("the wall `{}` {message}", wall.name));
            require!(
                self.walls[..index].iter().all(|other| other.name != wall.name),
                fault("shares its name with another")
            );
            require!(
                [wall.lower_left, wall.lower_right, wall.upper_left].into_iter().all(in_range),
                fault("has a corner that is not a place in metres")
            );
            require!(
                wall.edges()[0].cross(wall.edges()[1]).length() > 1e-6,
                fault("has no area; give three different corners that are not in a line")
            );
        }
        for (index, window) in self.windows.iter().enumerate() {
            self.validate_window(window).map_err(|message| Fault::Window(index, format!("this window {message}")))?;
        }
        if let Some(tracker) = &self.tracker {
            let bodies = || tracker.bodies().into_iter().flatten();
            let body_offsets = bodies().flat_map(|body| [body.offset_m, body.turn_deg]);
            let mut points = body_offsets.chain(tracker.marks_m.iter().copied());
            require!(
                (1e-6..1e3).contains(&tracker.metres_per_unit)
                    && (tracker.rotation.length() - 1.0).abs() < 0.01
                    && in_range(tracker.offset_m)
                    && points.all(in_range),
                Fault::Other(
                    "[tracker",
                    "the tracker needs a positive `metres_per_unit`, a `rotation` of length 1, and finite offsets"
                        .into()
                )
            );
            require!(
                bodies().all(|body| body.address.device.is_none() || body.flystick.or(body.glove).is_none()),
                Fault::Other("[tracker", "`flystick` and `glove` are DTrack's; over VRPN give a `sensor`".into())
            );
        }
        if let Some(cluster) = &self.cluster {
            require!(
                cluster.address.ip().is_loopback() || cluster.secret_file.is_some(),
                Fault::Other("[cluster", "a cluster that other PCs can reach needs a `secret_file`".into())
            );
            require!(
                (1..=60_000).contains(&cluster.timeout_ms),
                Fault::Other("[cluster", "give a `timeout_ms` from 1 to 60000".into())
            );
        }
        Ok(())
    }

    fn validate_window(&self, window: &Window) -> Result<(), String> {
        require!(
            window.size.iter().all(|side| (1..=LARGEST_SIDE).contains(side)),
            format!("needs a `size` from 1 to {LARGEST_SIDE} pixels each way")
        );
        require!(
            (1..=MOST_VIEWPORTS).contains(&window.viewports.len()),
            format!("needs from 1 to {MOST_VIEWPORTS} `[[window.viewport]]` tables")
        );
        require!(window.node.is_none() || self.cluster.is_some(), "names a node, but there is no `[cluster]`".into());
        let names: Vec<&str> = self.walls.iter().map(|wall| wall.name.as_str()).collect();
        for Viewport { wall, area: [left, top, width, height], stereo, map_gammas, .. } in &window.viewports {
            require!(
                names.contains(&wall.as_str()),
                format!("shows the wall `{wall}`, which {}", ParseError::unknown(wall, names.iter().copied()))
            );
            require!(
                [(left, width), (top, height)]
                    .iter()
                    .all(|&(start, size)| *start > -1e-3 && *size > 0.0 && start + size < 1.001),
                "has an `area` outside itself; give left, top, width and height as shares from 0 to 1".into()
            );
            require!(
                *stereo != Some(Stereo::QuadBuffer),
                "has `quad-buffer` on a viewport; set it on the window".into()
            );
            require!(
                map_gammas.iter().all(|gamma| (0.1..=10.0).contains(gamma)),
                "needs `map_gammas` from 0.1 to 10".into()
            );
        }
        Ok(())
    }

    pub fn wall(&self, name: &str) -> &Wall {
        self.walls.iter().find(|wall| wall.name == name).expect("validated viewports name walls")
    }

    pub fn leader(&self) -> &str {
        self.cluster.as_ref().map_or("", |cluster| &cluster.leader)
    }

    pub fn node_of<'a>(&'a self, window: &'a Window) -> &'a str {
        window.node.as_deref().unwrap_or(self.leader())
    }

    /// Every PC but the leader.
    pub fn followers(&self) -> Vec<&str> {
        let nodes = self.windows.iter().map(|window| self.node_of(window)).filter(|&node| node != self.leader());
        let distinct: BTreeSet<&str> = nodes.collect();
        distinct.into_iter().collect()
    }

    /// The walls that some window shows.
    pub fn lit_walls(&self) -> impl Iterator<Item = &Wall> {
        self.walls.iter().filter(|wall| {
            self.windows.iter().flat_map(|window| &window.viewports).any(|viewport| viewport.wall == wall.name)
        })
    }
}
