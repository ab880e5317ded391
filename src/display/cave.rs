//! One PC's share of a projection room: its windows and, on the leader, the trackers.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use glam::Quat;
use winit::dpi::{PhysicalPosition, PhysicalSize};

use super::screens::{Screens, Wish};
use super::{Display, Governor, Next, Outlook};
use crate::cave::{Calibration, Projector, Stereo};
use crate::input::Pose;
use crate::input::tracker::Trackers;
use crate::render::{Content, Scene, Tile};

/// A leader with no wall of its own has no screen to keep its pace.
const UNPACED_FRAME: Duration = Duration::from_millis(5);

pub struct Cave {
    screens: Option<Screens>,
    projectors: Vec<Projector>,
    trackers: Option<Trackers>,
    /// In room metres.
    resting: Pose,
    clustered: bool,
}

impl Cave {
    /// `folder` holds the calibration's warps, and `yaw` is the way that an untracked visitor faces.
    pub fn open(calibration: &Calibration, folder: &Path, node: &str, yaw: f32, kiosk: bool) -> Result<Cave> {
        let windows = || calibration.windows.iter().filter(|window| calibration.node_of(window) == node);
        let projectors: Vec<_> =
            windows().map(|window| Projector::load(calibration, window, folder)).collect::<Result<_>>()?;
        let wish = |window: &crate::cave::Window| {
            let mut attributes = winit::window::Window::default_attributes()
                .with_title(format!("Ocularium: {}", window.viewports[0].wall))
                .with_inner_size(PhysicalSize::<u32>::from(window.size))
                .with_decorations(window.border);
            attributes.position = window.position.map(|position| PhysicalPosition::<i32>::from(position).into());
            let layers = if window.stereo == Stereo::QuadBuffer { 2 } else { 1 };
            Wish { attributes, monitor: window.monitor, fullscreen: window.fullscreen, layers }
        };
        Ok(Cave {
            trackers: (node == calibration.leader())
                .then(|| Trackers::start(&calibration.tracker.clone().unwrap_or_default())),
            screens: (!projectors.is_empty())
                .then(|| Screens::open(windows().map(wish).collect(), kiosk))
                .transpose()?,
            projectors,
            resting: Pose {
                position: calibration.viewer.position_m.as_vec3(),
                orientation: Quat::from_rotation_y(yaw),
            },
            clustered: calibration.cluster.is_some(),
        })
    }
}

impl Display for Cave {
    fn next(&mut self, outlook: &Outlook) -> Result<Next> {
        let mut input = Default::default();
        match &mut self.screens {
            None => std::thread::sleep(UNPACED_FRAME),
            Some(screens) => {
                screens.pump()?;
                if screens.events.closed {
                    return Ok(Next::Quit);
                }
                let (projector, size) =
                    (&self.projectors[screens.events.pointed], screens.size(screens.events.pointed));
                input =
                    screens.events.desk.take(|cursor| projector.aim(cursor / size, outlook.head, outlook.room_scale));
            }
        }
        if let Some(trackers) = &self.trackers {
            let tracked = trackers.read(self.resting);
            let shrunk = |pose: Pose| Pose { position: pose.position / outlook.room_scale, ..pose };
            let [left, right] = tracked.hands.map(|hand| {
                hand.map(|hand| crate::input::Hand { grip: shrunk(hand.grip), aim: shrunk(hand.aim), ..hand })
            });
            // The mouse takes whichever hand is free.
            let mouse = input.hands[1];
            input.hands = if trackers.has_right_hand() { [left.or(mouse), right] } else { [left, mouse] };
            (input.head, input.head_is_guessed) = (tracked.head.map(shrunk), tracked.head_is_guessed);
            input.recall = tracked.recall;
        }
        Ok(Next::Frame(Box::new(input)))
    }

    fn show(&mut self, scene: &Scene, outlook: &Outlook, _: [Option<f32>; 2]) -> Result<()> {
        let Some(screens) = &mut self.screens else { return Ok(()) };
        let mut tiles: Vec<Vec<Tile>> =
            self.projectors.iter().map(|projector| projector.tiles(outlook.head, outlook.room_scale)).collect();
        for (tiles, window) in tiles.iter_mut().zip(&screens.events.windows) {
            // An interlaced screen's rows belong to an eye wherever the window is.
            for rows in tiles.iter_mut().filter_map(|tile| tile.rows.as_mut()) {
                *rows ^= window.inner_position().map_or(0, |position| position.y as u32 & 1);
            }
        }
        screens.draw(scene, &Vec::from_iter(tiles.iter().map(|tiles| Content::Tiles(tiles))), self.clustered)
    }

    fn present(&mut self) -> Result<()> {
        self.screens.as_mut().map_or(Ok(()), Screens::present)
    }

    fn governor(&mut self) -> Option<&mut Governor> {
        self.screens.as_mut().map(|screens| &mut screens.governor)
    }

    fn detail(&mut self) -> f32 {
        // Walls that disagreed about detail would show it at their seams.
        self.screens.as_ref().filter(|_| !self.clustered).map_or(1.0, |screens| screens.governor.detail())
    }
}
