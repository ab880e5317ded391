//! Reads a calibration, and refuses one that cannot be drawn.

use glam::DVec3;
use serde::Deserialize;
use toml::Spanned;

use super::{Calibration, Stereo, Viewport, Window};
use crate::formats::error::ParseError;

pub const MOST_WALLS: usize = 256;
const MOST_VIEWPORTS: usize = 32;
pub const LARGEST_SIDE: u32 = 16_384;
const FARTHEST_M: f64 = 1e6;

/// The span of each table in the file, so that an error can name its line.
#[derive(Deserialize)]
struct TableSpans {
    viewer: Option<Spanned<toml::Table>>,
    #[serde(default)]
    wall: Vec<Spanned<toml::Table>>,
    #[serde(default)]
    dome: Vec<Spanned<toml::Table>>,
    window: Vec<Spanned<toml::Table>>,
}

/// What is wrong, and in which table.
pub enum Fault {
    Viewer(String),
    Wall(usize, String),
    Dome(usize, String),
    Window(usize, String),
    /// Holds the start of the table's header, which is searched for in the file.
    Other(&'static str, String),
}

impl Fault {
    pub fn into_message(self) -> String {
        match self {
            Fault::Viewer(message)
            | Fault::Wall(_, message)
            | Fault::Dome(_, message)
            | Fault::Window(_, message)
            | Fault::Other(_, message) => message,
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
            Fault::Dome(index, _) => Some(tables.dome[*index].span()),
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
            [self.walls.len() + self.domes.len(), self.windows.len()]
                .iter()
                .all(|count| (1..=MOST_WALLS).contains(count)),
            Fault::Other(
                "[[wall]]",
                format!("there must be from 1 to {MOST_WALLS} walls or domes, and of windows too")
            )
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
        for (index, dome) in self.domes.iter().enumerate() {
            let is_repeated = self.domes[..index].iter().any(|other| other.name == dome.name);
            if let Some(fault) = is_repeated.then_some("shares its name with another").or(dome.fault()) {
                return Err(Fault::Dome(index, format!("the dome `{}` {fault}", dome.name)));
            }
        }
        require!(
            self.room_windows().count() >= 1.max(self.windows.len() - 1),
            Fault::Other("operator", "there may be one `operator` window, beside at least one for the room".into())
        );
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
        require!(window.node.is_none() || self.cluster.is_some(), "names a node, but there is no `[cluster]`".into());
        if window.operator {
            require!(
                window.viewports.is_empty() && window.stereo == Stereo::Mono && self.node_of(window) == self.leader(),
                "is the `operator`'s, so it is on the leader and has no viewport and no stereo".into()
            );
            return Ok(());
        }
        require!(
            (1..=MOST_VIEWPORTS).contains(&window.viewports.len()),
            format!("needs from 1 to {MOST_VIEWPORTS} `[[window.viewport]]` tables")
        );
        for viewport in &window.viewports {
            let Viewport { area: [left, top, width, height], stereo, map_gammas, .. } = viewport;
            let (kind, names): (_, Vec<&str>) = match viewport.dome {
                Some(_) => ("dome", self.domes.iter().map(|dome| dome.name.as_str()).collect()),
                None => ("wall", self.walls.iter().map(|wall| wall.name.as_str()).collect()),
            };
            let name = viewport.screen_name();
            require!(viewport.dome.is_none() || viewport.wall.is_empty(), "shows a `wall` and a `dome` at once".into());
            require!(
                viewport.dome.is_some() || self.domes.iter().all(|dome| dome.name != name) || names.contains(&name),
                format!("shows `{name}` as a wall; write `dome = \"{name}\"`")
            );
            require!(
                names.contains(&name),
                format!("shows the {kind} `{name}`, which {}", ParseError::unknown(name, names.iter().copied()))
            );
            require!(
                viewport.dome.is_none() || stereo.unwrap_or(window.stereo) != Stereo::Anaglyph,
                "shows a dome as an `anaglyph`, which is not supported; choose another `stereo`".into()
            );
            require!(
                viewport.warp.is_some() || viewport.warp_format.is_none(),
                "has a `warp_format` and no `warp`".into()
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
}
