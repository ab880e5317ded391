//! The calibration file.

use std::collections::BTreeSet;
use std::path::PathBuf;

use glam::{DVec3, dvec3};
use serde::{Deserialize, Serialize};

use super::{Dome, Screen, Wall, WarpFormat};
use crate::desktop::input::tracker::Setup;
use crate::formats::error::whole_list;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Calibration {
    #[serde(default)]
    pub viewer: Viewer,
    #[serde(rename = "wall", default, skip_serializing_if = "Vec::is_empty")]
    pub walls: Vec<Wall>,
    #[serde(rename = "dome", default, skip_serializing_if = "Vec::is_empty")]
    pub domes: Vec<Dome>,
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
    /// See [`Calibration::is_seated`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seated: Option<bool>,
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
    /// Whether it is the presenter's flat window, and no screen of the room.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub operator: bool,
    #[serde(rename = "viewport", skip_serializing_if = "Vec::is_empty")]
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
    /// It names one of these two.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub wall: String,
    pub dome: Option<String>,
    /// Left, top, width and height, as shares of the window.
    #[serde(deserialize_with = "whole_list")]
    pub area: [f64; 4],
    /// Overrides the window's stereo mode.
    pub stereo: Option<Stereo>,
    /// Left to right and top to bottom, for projectors behind the screen or hung upside down.
    #[serde(deserialize_with = "whole_list")]
    pub mirror: [bool; 2],
    /// The same, for the picture before any warp, and for the maps.
    #[serde(deserialize_with = "whole_list")]
    pub flip: [bool; 2],
    pub warp: Option<PathBuf>,
    /// Without it the format is told from the contents.
    pub warp_format: Option<WarpFormat>,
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
        Viewer { position_m: dvec3(0.0, 1.6, 0.0), eye_separation_m: 0.063, seated: None }
    }
}

impl Window {
    pub fn layers(&self) -> u32 {
        if self.stereo == Stereo::QuadBuffer { 2 } else { 1 }
    }

    pub fn is_mono(&self) -> bool {
        self.viewports.iter().all(|viewport| viewport.stereo.unwrap_or(self.stereo) == Stereo::Mono)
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
            operator: false,
            viewports: Vec::new(),
        }
    }
}

impl Default for Viewport {
    fn default() -> Self {
        Viewport {
            wall: String::new(),
            dome: None,
            area: [0.0, 0.0, 1.0, 1.0],
            stereo: None,
            mirror: [false; 2],
            flip: [false; 2],
            warp: None,
            warp_format: None,
            blend: None,
            black_level: None,
            map_gammas: [2.2; 2],
        }
    }
}

impl Viewport {
    pub fn screen_name(&self) -> &str {
        self.dome.as_deref().unwrap_or(&self.wall)
    }
}

impl Default for Cluster {
    fn default() -> Self {
        Cluster { leader: "leader".into(), address: ([127, 0, 0, 1], 20400).into(), secret_file: None, timeout_ms: 100 }
    }
}

impl Calibration {
    pub fn wall(&self, name: &str) -> &Wall {
        self.walls.iter().find(|wall| wall.name == name).expect("validated viewports name walls")
    }

    pub fn screen_of(&self, viewport: &Viewport) -> Screen {
        match self.domes.iter().find(|dome| viewport.dome.as_ref() == Some(&dome.name)) {
            Some(dome) => Screen::Dome(dome.clone()),
            None => Screen::Wall(self.wall(&viewport.wall).clone()),
        }
    }

    /// Whether it has an audience and a presenter, in place of a visitor with the controls. Domes usually do.
    pub fn is_seated(&self) -> bool {
        self.viewer.seated.unwrap_or(self.lit_domes().next().is_some())
    }

    /// All but any operator's.
    pub fn room_windows(&self) -> impl Iterator<Item = &Window> {
        self.windows.iter().filter(|window| !window.operator)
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

    fn viewports(&self) -> impl Iterator<Item = &Viewport> {
        self.windows.iter().flat_map(|window| &window.viewports)
    }

    /// The walls that some window shows.
    pub fn lit_walls(&self) -> impl Iterator<Item = &Wall> {
        self.walls
            .iter()
            .filter(|wall| self.viewports().any(|viewport| viewport.dome.is_none() && viewport.wall == wall.name))
    }

    pub fn lit_domes(&self) -> impl Iterator<Item = &Dome> {
        self.domes.iter().filter(|dome| self.viewports().any(|viewport| viewport.dome.as_ref() == Some(&dome.name)))
    }
}
