//! A kiosk's sense of whether anyone is there.

use crate::input::{Device, Input, Pose};

/// Metres and degrees. Trackers jitter by much less, and nobody who is taking part moves so little.
const HEAD_STIRS: (f32, f32) = (0.025, 3.0);
const HAND_STIRS: (f32, f32) = (0.05, 10.0);
const MOUSE_STIRS: (f32, f32) = (f32::MAX, 0.5);
/// A headset that has been off for this long is put on by someone else.
const HANDOVER_S: f32 = 2.0;
/// A newcomer is measured once their head has been level and at one height for this long.
const SETTLING_S: f32 = 0.8;
const SETTLED_M: f32 = 0.04;
const LEVEL_DEG: f32 = 40.0;
/// A class is one visit, for this long after its teacher last did anything.
const LED_S: f32 = 600.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Turn {
    Arrived,
    /// Their height is known.
    Settled,
    Left {
        stayed_s: f32,
    },
}

#[derive(Clone, Debug)]
pub struct Attendant {
    idle_s: f32,
    countdown_s: f32,
    visit: Option<Visit>,
    /// How long the attract loop has run.
    empty_s: f32,
    /// The head's and the hands' poses when each last moved, and whether it was astray a frame ago.
    anchors: [Option<(Pose, bool)>; 3],
    pressed: [bool; 2],
}

#[derive(Clone, Copy, Debug, Default)]
struct Visit {
    seconds: f32,
    still_s: f32,
    off_s: f32,
    led_s: f32,
    /// A height, and how long the head has kept to it.
    settling: Option<(f32, f32)>,
}

impl Attendant {
    pub fn new(idle_s: f32, countdown_s: f32) -> Attendant {
        Attendant { idle_s, countdown_s, visit: None, empty_s: 0.0, anchors: [None; 3], pressed: [false; 2] }
    }

    /// How long there has been nobody.
    pub fn attracting_s(&self) -> Option<f32> {
        self.visit.is_none().then_some(self.empty_s)
    }

    /// The seconds until the reset, once it is near.
    pub fn countdown_s(&self) -> Option<f32> {
        let waited_s = self.visit.map(|visit| (visit.still_s - self.idle_s).max(visit.off_s - HANDOVER_S))?;
        (waited_s > 0.0).then_some(self.countdown_s - waited_s)
    }

    pub fn follow_teacher(&mut self) {
        self.visit.get_or_insert_default().led_s = LED_S;
    }

    /// Ends any visit.
    pub fn see_out(&mut self) -> Option<Turn> {
        self.empty_s = 0.0;
        self.visit.take().map(|visit| Turn::Left { stayed_s: visit.seconds - visit.still_s.max(visit.off_s) })
    }

    pub fn watch(&mut self, input: &Input, seconds: f32) -> Option<Turn> {
        let stirred = self.stirred(input);
        let Some(visit) = &mut self.visit else {
            self.empty_s = (self.empty_s + seconds) % 86_400.0;
            self.visit =
                input.present.unwrap_or(stirred).then(|| Visit { settling: Some((f32::MAX, 0.0)), ..Visit::default() });
            return self.visit.map(|_| Turn::Arrived);
        };
        if input.present == Some(true) && visit.off_s > HANDOVER_S {
            return self.see_out();
        }
        visit.seconds += seconds;
        visit.still_s = if stirred || input.present == Some(true) { 0.0 } else { visit.still_s + seconds };
        visit.off_s = if input.present == Some(false) { visit.off_s + seconds } else { 0.0 };
        visit.led_s -= seconds;
        if visit.led_s > 0.0 {
            (visit.still_s, visit.off_s) = (0.0, 0.0);
        }
        if let Some(((height_m, kept_s), head)) = visit.settling.as_mut().zip(input.head) {
            let level = (head.orientation * glam::Vec3::Y).y > LEVEL_DEG.to_radians().cos();
            (*height_m, *kept_s) = if level && (head.position.y - *height_m).abs() < SETTLED_M {
                (*height_m, *kept_s + seconds)
            } else {
                (head.position.y, 0.0)
            };
            if visit.settling.take_if(|(_, kept_s)| *kept_s > SETTLING_S).is_some() {
                return Some(Turn::Settled);
            }
        }
        self.countdown_s().filter(|left_s| *left_s <= 0.0).and_then(|_| self.see_out())
    }

    /// Whether the input is a person's doing. A stuck button is not, nor one frame's wild pose.
    fn stirred(&mut self, input: &Input) -> bool {
        let pressed = input.hands.map(|hand| hand.is_some_and(|hand| hand.pressed));
        let mut stirred = std::mem::replace(&mut self.pressed, pressed) != pressed;
        let [left, right] = input.hands.map(|hand| {
            hand.map(|hand| (hand.aim, if hand.device == Device::Mouse { MOUSE_STIRS } else { HAND_STIRS }))
        });
        let head = input.head.filter(|_| !input.head_is_guessed).map(|head| (head, HEAD_STIRS));
        for (anchor, now) in self.anchors.iter_mut().zip([head, left, right]) {
            let Some((pose, (metres, degrees))) = now else { continue };
            let (rest, was_astray) = anchor.get_or_insert((pose, false));
            let astray = pose.position.distance(rest.position) > metres
                || pose.orientation.angle_between(rest.orientation) > degrees.to_radians();
            if std::mem::replace(was_astray, astray) && astray {
                (*anchor, stirred) = (Some((pose, false)), true);
            }
        }
        stirred || input.recall || input.wheel != 0.0 || input.orbit != glam::Vec3::ZERO || !input.keys.is_empty()
    }
}
