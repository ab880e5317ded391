//! One PC's share of a projection room: its windows and, on the leader, the trackers.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use glam::Quat;
use winit::dpi::{PhysicalPosition, PhysicalSize};

use super::events::WindowSpec;
use super::windows::Windows;
use super::{Display, Governor, Haptics, Next, Viewpoint};
use crate::desktop::cave::{Calibration, Projector, Stereo, Window};
use crate::desktop::input::tracker::Trackers;
use crate::input::{Device, Hand, Input, Pose};
use crate::scene::Content;
use crate::scene::{Scene, Tile};

/// A leader with no wall of its own has no vertical sync to pace its frames, so it sleeps this long.
const UNPACED_FRAME: Duration = Duration::from_millis(5);

pub struct Cave {
    windows: Option<Windows>,
    projectors: Vec<Projector>,
    trackers: Option<Trackers>,
    /// The head of an untracked visitor, in room metres.
    resting: Pose,
    clustered: bool,
}

impl Cave {
    /// `folder` holds the calibration's warps, and `yaw` is the way that an untracked visitor faces.
    pub fn open(calibration: &Calibration, folder: &Path, node: &str, yaw: f32, kiosk: bool) -> Result<Cave> {
        let own_windows: Vec<&Window> =
            calibration.windows.iter().filter(|window| calibration.node_of(window) == node).collect();
        let projectors: Vec<_> =
            own_windows.iter().map(|window| Projector::load(calibration, window, folder)).collect::<Result<_>>()?;
        let trackers = if node == calibration.leader() {
            let setup = calibration.tracker.clone().unwrap_or_default();
            Some(Trackers::start(&setup))
        } else {
            None
        };
        let windows = if own_windows.is_empty() {
            None
        } else {
            let specs = own_windows.into_iter().map(window_spec).collect();
            Some(Windows::open(specs, kiosk)?)
        };
        Ok(Cave {
            windows,
            projectors,
            trackers,
            resting: Pose {
                position: calibration.viewer.position_m.as_vec3(),
                orientation: Quat::from_rotation_y(yaw),
            },
            clustered: calibration.cluster.is_some(),
        })
    }
}

fn window_spec(window: &Window) -> WindowSpec {
    let mut attributes = winit::window::Window::default_attributes()
        .with_title(format!("Ocularium: {}", window.viewports[0].wall))
        .with_inner_size(PhysicalSize::<u32>::from(window.size))
        .with_decorations(window.border);
    attributes.position = window.position.map(|position| PhysicalPosition::<i32>::from(position).into());
    let layers = if window.stereo == Stereo::QuadBuffer { 2 } else { 1 };
    WindowSpec { attributes, monitor: window.monitor, fullscreen: window.fullscreen, layers }
}

impl Display for Cave {
    fn next(&mut self, viewpoint: &Viewpoint) -> Result<Next> {
        let mut input = Input::default();
        match &mut self.windows {
            None => std::thread::sleep(UNPACED_FRAME),
            Some(windows) => {
                windows.pump()?;
                if windows.events.closed {
                    return Ok(Next::Quit);
                }
                let projector = &self.projectors[windows.events.pointed];
                input = windows.events.input.take(windows.size(windows.events.pointed));
                input.hands[1] = input.cursor.and_then(|cursor| {
                    let aim = projector.aim(cursor.place, viewpoint.head, viewpoint.room_scale)?;
                    Some(Hand { pressed: cursor.is_pressed, ..Hand::pointing(Device::Mouse, aim) })
                });
            }
        }
        if let Some(trackers) = &self.trackers {
            let tracked = trackers.read(self.resting);
            let scale_pose = |pose: Pose| Pose { position: pose.position / viewpoint.room_scale, ..pose };
            let scale_hand = |hand: Hand| Hand { grip: scale_pose(hand.grip), aim: scale_pose(hand.aim), ..hand };
            let [left, right] = tracked.hands.map(|hand| hand.map(scale_hand));
            // The mouse takes whichever hand is free.
            let mouse = input.hands[1];
            input.hands = if trackers.has_right_hand() { [left.or(mouse), right] } else { [left, mouse] };
            input.head = tracked.head.map(scale_pose);
            input.head_is_guessed = tracked.head_is_guessed;
            input.recall = tracked.recall;
        }
        Ok(Next::Frame(Box::new(input)))
    }

    fn show(&mut self, scene: &Scene, viewpoint: &Viewpoint, _: Haptics) -> Result<()> {
        let Some(windows) = &mut self.windows else { return Ok(()) };
        let mut tiles: Vec<Vec<Tile>> =
            self.projectors.iter().map(|projector| projector.tiles(viewpoint.head, viewpoint.room_scale)).collect();
        for (tiles, &top_row) in tiles.iter_mut().zip(&windows.events.top_rows) {
            // An interlaced screen gives each eye fixed rows, so a window that starts on an odd row swaps them.
            for rows in tiles.iter_mut().filter_map(|tile| tile.rows.as_mut()) {
                *rows ^= top_row as u32 & 1;
            }
        }
        let contents: Vec<Content> = tiles.iter().map(|tiles| Content::Tiles(tiles)).collect();
        windows.draw(scene, &contents, self.clustered)
    }

    fn present(&mut self) -> Result<()> {
        match &mut self.windows {
            Some(windows) => windows.present(),
            None => Ok(()),
        }
    }

    fn governor(&mut self) -> Option<&mut Governor> {
        self.windows.as_mut().map(|windows| &mut windows.governor)
    }

    fn detail(&mut self) -> f32 {
        // Walls that disagreed about detail would show it at their seams.
        match &self.windows {
            Some(windows) if !self.clustered => windows.governor.detail(),
            _ => 1.0,
        }
    }
}
