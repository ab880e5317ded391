//! One PC's share of a projection room: its windows and, on the leader, the trackers.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use winit::dpi::{PhysicalPosition, PhysicalSize};

use super::events::WindowSpec;
use super::windows::Windows;
use super::{Display, Governor, Haptics, Next, Viewpoint};
use crate::desktop::cave::{Calibration, Fit, Projector, Viewport, Window};
use crate::desktop::input::tracker::Trackers;
use crate::input::{Device, Hand, Input};
use crate::scene::Content;
use crate::scene::{Scene, Tile};

/// A leader with no wall of its own has no vertical sync to pace its frames, so it sleeps this long.
const UNPACED_FRAME: Duration = Duration::from_millis(5);

pub struct Cave {
    windows: Option<Windows>,
    /// For each window but the operator's, which is the last.
    projectors: Vec<Projector>,
    operator_input: Option<Input>,
    trackers: Option<Trackers>,
    has_seen_head: bool,
    fit: Fit,
    clustered: bool,
}

impl Cave {
    /// `folder` holds the calibration's warps.
    pub fn open(calibration: &Calibration, folder: &Path, node: &str, fit: Fit, kiosk: bool) -> Result<Cave> {
        let mut own_windows: Vec<&Window> =
            calibration.windows.iter().filter(|window| calibration.node_of(window) == node).collect();
        own_windows.sort_by_key(|window| window.operator);
        let in_room = own_windows.iter().filter(|window| !window.operator);
        let projectors =
            in_room.map(|window| Projector::load(calibration, window, fit, folder)).collect::<Result<_>>()?;
        let is_tracked = node == calibration.leader() && !calibration.is_seated();
        let trackers = is_tracked.then(|| Trackers::start(&calibration.tracker.clone().unwrap_or_default()));
        let windows = if own_windows.is_empty() {
            None
        } else {
            let specs = own_windows.into_iter().map(window_spec).collect();
            Some(Windows::open(specs, kiosk)?)
        };
        Ok(Cave {
            windows,
            projectors,
            operator_input: None,
            trackers,
            has_seen_head: calibration.tracker.as_ref().is_none_or(|setup| setup.head.is_none()),
            fit,
            clustered: calibration.cluster.is_some(),
        })
    }

    fn track(&mut self, input: &mut Input) {
        let Some(trackers) = &self.trackers else { return };
        let tracked = trackers.read(self.fit.resting_head());
        let in_exhibit = |pose| self.fit.in_exhibit(pose);
        let hand_in_exhibit = |hand: Hand| Hand { grip: in_exhibit(hand.grip), aim: in_exhibit(hand.aim), ..hand };
        let [left, right] = tracked.hands.map(|hand| hand.map(hand_in_exhibit));
        // The mouse takes whichever hand is free.
        let mouse = input.hands[1];
        input.hands = if trackers.has_right_hand() { [left.or(mouse), right] } else { [left, mouse] };
        input.head = tracked.head.map(in_exhibit);
        input.head_is_guessed = tracked.head_is_guessed;
        input.recall = tracked.recall;
        if let Some(head) = tracked.head.filter(|_| !tracked.head_is_guessed && !self.has_seen_head) {
            self.has_seen_head = true;
            tracing::info!("the head is tracked, at {:.2} m in the room", head.position);
        }
    }
}

fn window_spec(window: &Window) -> WindowSpec {
    let mut attributes = winit::window::Window::default_attributes()
        .with_title(format!("Ocularium: {}", window.viewports.first().map_or("presenter", Viewport::screen_name)))
        .with_inner_size(PhysicalSize::<u32>::from(window.size))
        .with_decorations(window.border || window.operator);
    attributes.position = window.position.map(|position| PhysicalPosition::<i32>::from(position).into());
    let layers = window.layers();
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
                let pointed = windows.events.pointed;
                input = windows.events.input.take(windows.size(pointed));
                let operator_index = self.projectors.len();
                self.operator_input = (operator_index < windows.events.windows.len()).then(|| Input {
                    screen: Some(windows.size(operator_index)),
                    cursor: input.cursor.take_if(|_| pointed == operator_index),
                    ..Input::default()
                });
                input.hands[1] = input.cursor.and_then(|cursor| {
                    let aim = self.projectors[pointed].aim(cursor.place, viewpoint.head)?;
                    Some(Hand { pressed: cursor.is_pressed, ..Hand::pointing(Device::Mouse, aim) })
                });
            }
        }
        self.track(&mut input);
        Ok(Next::Frame(Box::new(input)))
    }

    fn operator_input(&mut self) -> Option<Input> {
        self.operator_input.take()
    }

    fn show(&mut self, scene: &Scene, viewpoint: &Viewpoint, _: Haptics) -> Result<()> {
        let Some(windows) = &mut self.windows else { return Ok(()) };
        let tiles_of = |(index, projector): (usize, &mut Projector)| {
            projector.resize(windows.size(index));
            projector.tiles(viewpoint, windows.events.top_rows[index])
        };
        let tiles: Vec<Vec<Tile>> = self.projectors.iter_mut().enumerate().map(tiles_of).collect();
        let mut contents: Vec<Content> = tiles.iter().map(|tiles| Content::Tiles(tiles)).collect();
        contents.resize(windows.events.windows.len(), Content::Viewports);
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
