//! From reports to a head and two hands.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use glam::Vec3;

use super::{Address, Heard, Link, Report, Setup};
use crate::input::pinch::{self, Latch};
use crate::input::{Device, Hand, Input, Pose, without_dead_zone};

/// A hidden sensor only falls silent.
const SILENCE_S: f32 = 0.3;
/// A lost head is held for this long, and then eases to the fixed viewpoint.
const HOLD_S: f32 = 1.5;
const EASE_AWAY_S: f32 = 0.7;
const EASE_BACK_S: f32 = 0.15;
const CATCH_UP_S: f32 = 0.6;
const MOST_CLICKS: usize = 8;

#[derive(Default)]
struct Followed {
    pose: Option<(Pose, Instant)>,
    buttons: Vec<bool>,
    pinch: Latch,
    /// Between the tips of thumb and index finger.
    fingers: Option<(Vec3, bool)>,
    push: f32,
    pressed: bool,
    recalling: bool,
    /// Changes of `pressed` not yet passed on, with where each was made, so that a slow frame loses none.
    clicks: VecDeque<(bool, Option<Pose>)>,
}

/// The head, the left hand and the right hand.
pub(super) struct Room {
    setup: Setup,
    followed: [Followed; 3],
    recall: bool,
    head: Pose,
    catching_up_s: f32,
    last_read: Option<Instant>,
}

pub struct Trackers {
    room: Arc<Mutex<Room>>,
    _links: Vec<Link>,
}

impl Trackers {
    pub fn start(setup: &Setup) -> Trackers {
        let room = Arc::new(Mutex::new(Room::new(setup)));
        let mut servers: Vec<Vec<Address>> = Vec::new();
        for address in setup.bodies().into_iter().flatten().flat_map(|body| body.addresses()) {
            match servers.iter_mut().find(|server| server[0].shares_link_with(address)) {
                Some(server) if server.contains(address) => {}
                Some(server) => server.push(address.clone()),
                None => servers.push(vec![address.clone()]),
            }
        }
        let link = |addresses| {
            let room = room.clone();
            Link::start(addresses, move |heard| match heard {
                Heard::Report(address, report) => {
                    room.lock().expect("no holder panics").hear(address, &report, Instant::now())
                }
                Heard::Trouble(trouble) => tracing::warn!("{trouble}"),
            })
        };
        Trackers { _links: servers.into_iter().map(link).collect(), room }
    }

    pub fn has_right_hand(&self) -> bool {
        self.room.lock().expect("no holder panics").setup.right.is_some()
    }

    /// In room metres. `resting` is the head's place when it is not tracked.
    pub fn read(&self, resting: Pose) -> Input {
        self.room.lock().expect("no holder panics").read(resting, Instant::now())
    }
}

impl Room {
    pub fn new(setup: &Setup) -> Room {
        Room {
            setup: setup.clone(),
            followed: Default::default(),
            recall: false,
            head: Pose::default(),
            catching_up_s: CATCH_UP_S,
            last_read: None,
        }
    }

    pub fn hear(&mut self, from: &Address, report: &Report, now: Instant) {
        for (body, followed) in self.setup.bodies().into_iter().zip(&mut self.followed) {
            let Some(body) = body else { continue };
            let [has_pose, has_buttons, has_stick] = body.addresses().map(|address| address == from);
            match report {
                Report::Pose(reading) if has_pose && reading.is_sound() && body.is_read_by(reading) => {
                    followed.pose = Some((self.setup.pose(body, reading), now))
                }
                &Report::Fingertips { glove, tips: [(thumb, thumb_m), (index, index_m)] }
                    if has_pose && body.glove == Some(glove) =>
                {
                    let [thumb, index] =
                        [thumb, index].map(|tip| self.setup.room_from_tracker().transform_point3(tip).as_vec3());
                    let gap_m = thumb.distance(index) - (thumb_m + index_m) as f32 + pinch::TOUCHING_M;
                    if gap_m.is_finite() {
                        followed.fingers = Some((thumb.midpoint(index), followed.pinch.update(pinch::strength(gap_m))));
                    }
                }
                &Report::Button { index, down } if has_buttons => {
                    followed.buttons.resize(followed.buttons.len().max(index + 1), false);
                    followed.buttons[index] = down;
                }
                Report::Buttons(buttons) if has_buttons => followed.buttons.clone_from(buttons),
                Report::Analogs(values) if has_stick => {
                    let value = body.push_axis().and_then(|axis| values.get(axis)).filter(|value| value.is_finite());
                    followed.push = value.map_or(0.0, |&value| without_dead_zone(value as f32));
                }
                _ => continue,
            }
            let [grabs, recalls] = body.presses(&followed.buttons);
            let pressed = grabs || followed.fingers.is_some_and(|(_, pinched)| pinched);
            if std::mem::replace(&mut followed.pressed, pressed) != pressed && followed.clicks.len() < MOST_CLICKS {
                followed.clicks.push_back((pressed, followed.pose.map(|(pose, _)| pose)));
            }
            self.recall |= !std::mem::replace(&mut followed.recalling, recalls) && recalls;
        }
    }

    pub fn read(&mut self, resting: Pose, now: Instant) -> Input {
        let age_s = |then: Instant| now.saturating_duration_since(then).as_secs_f32();
        let seconds = self.last_read.replace(now).map_or(f32::INFINITY, age_s);
        let [head, hands @ ..] = &mut self.followed;
        let (goal, tracked, ease_s) = match head.pose.map(|(pose, seen)| (pose, age_s(seen))) {
            Some((pose, age_s @ ..HOLD_S)) => (pose, age_s < SILENCE_S, EASE_BACK_S),
            _ => (resting, false, EASE_AWAY_S),
        };
        // Once it has caught up, a tracked head is never smoothed: lag is worse than jitter.
        self.catching_up_s = if tracked { self.catching_up_s - seconds } else { CATCH_UP_S };
        let share = if self.catching_up_s > 0.0 {
            1.0 - (-seconds * CATCH_UP_S / self.catching_up_s / ease_s).exp()
        } else {
            1.0
        };
        self.head = Pose {
            position: self.head.position.lerp(goal.position, share),
            orientation: self.head.orientation.slerp(goal.orientation, share),
        };

        let hands = hands.each_mut().map(|hand| {
            let (pressed, clicked_at) = hand.clicks.pop_front().unwrap_or((hand.pressed, None));
            let pose = clicked_at.or(hand.pose.filter(|&(_, seen)| age_s(seen) < SILENCE_S).map(|(pose, _)| pose))?;
            let (device, aim) = match hand.fingers {
                Some((between, _)) => (Device::BareHand, Pose::from_shoulder(self.head, between)),
                None => (Device::Wand, pose),
            };
            Some(Hand { pressed, push: hand.push, ..Hand::pointing(device, aim) })
        });
        Input {
            head: Some(self.head),
            head_is_guessed: self.catching_up_s > 0.0,
            hands,
            recall: std::mem::take(&mut self.recall),
            ..Input::default()
        }
    }
}
