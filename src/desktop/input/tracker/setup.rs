//! A calibration's `[tracker]`: which sensor is what, and how the tracker's axes lie in the room.

use glam::{DAffine3, DQuat, DVec3, EulerRot};
use serde::{Deserialize, Serialize};

use super::dtrack::{ANALOGS_EACH, BUTTONS_EACH};
use super::{Address, Reading, Sensor};
use crate::formats::error::whole_list;
use crate::input::Pose;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Setup {
    /// Some VRPN servers give feet or millimetres. DTrack's millimetres are made metres first.
    pub metres_per_unit: f64,
    pub up: Up,
    /// From the tracker's frame, once that is in metres with Y up, to the room's.
    #[serde(deserialize_with = "whole_list")]
    pub rotation: DQuat,
    #[serde(deserialize_with = "whole_list")]
    pub offset_m: DVec3,
    /// Points of the room to touch when aligning, in place of the walls' corners.
    #[serde(skip_serializing_if = "Vec::is_empty", deserialize_with = "whole_list")]
    pub marks_m: Vec<DVec3>,
    pub head: Option<Body>,
    pub left: Option<Body>,
    pub right: Option<Body>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Up {
    Y,
    Z,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Body {
    pub address: Address,
    pub sensor: Option<u32>,
    pub flystick: Option<u32>,
    pub glove: Option<u32>,
    /// From the marker to the bridge of the nose, or to the wand's tip: right, up and back.
    #[serde(default, deserialize_with = "whole_list")]
    pub offset_m: DVec3,
    /// Yaw, pitch and roll, for a marker that is mounted askew.
    #[serde(default, deserialize_with = "whole_list")]
    pub turn_deg: DVec3,
    /// The devices that the body's buttons and stick are on, if not the device of its pose.
    pub buttons: Option<Address>,
    pub analogs: Option<Address>,
    /// Any of these buttons or contacts grabs.
    pub grab: Option<Vec<usize>>,
    pub recall: Option<Vec<usize>>,
    pub push_axis: Option<usize>,
}

impl Default for Setup {
    fn default() -> Self {
        Setup {
            metres_per_unit: 1.0,
            up: Up::Y,
            rotation: DQuat::IDENTITY,
            offset_m: DVec3::ZERO,
            marks_m: Vec::new(),
            head: None,
            left: None,
            right: None,
        }
    }
}

impl Setup {
    /// The head, the left hand and the right hand.
    pub fn bodies(&self) -> [Option<&Body>; 3] {
        [&self.head, &self.left, &self.right].map(Option::as_ref)
    }

    fn upright(&self) -> DQuat {
        if self.up == Up::Z { DQuat::from_rotation_x(-std::f64::consts::FRAC_PI_2) } else { DQuat::IDENTITY }
    }

    pub fn room_from_tracker(&self) -> DAffine3 {
        let turn = self.rotation.normalize() * self.upright();
        DAffine3::from_scale_rotation_translation(DVec3::splat(self.metres_per_unit), turn, self.offset_m)
    }

    /// A body whose axes match the tracker's is level, and faces the tracker's front.
    pub fn pose(&self, body: &Body, reading: &Reading) -> Pose {
        let [yaw, pitch, roll] = body.turn_deg.to_array().map(f64::to_radians);
        let orientation = self.rotation.normalize()
            * self.upright()
            * reading.rotation.normalize()
            * self.upright().inverse()
            * DQuat::from_euler(EulerRot::YXZ, yaw, pitch, roll);
        let position = self.room_from_tracker().transform_point3(reading.position_m) + orientation * body.offset_m;
        Pose { position: position.as_vec3(), orientation: orientation.as_quat() }
    }
}

impl Body {
    pub fn at(address: Address, sensor: u32) -> Body {
        Body {
            address,
            sensor: Some(sensor),
            flystick: None,
            glove: None,
            offset_m: DVec3::ZERO,
            turn_deg: DVec3::ZERO,
            buttons: None,
            analogs: None,
            grab: None,
            recall: None,
            push_axis: None,
        }
    }

    /// Whether the reading is of this body.
    pub fn matches(&self, reading: &Reading) -> bool {
        match self.flystick.map(Sensor::Flystick).or(self.glove.map(Sensor::Glove)) {
            Some(alias) => reading.alias == Some(alias),
            None => reading.sensor == self.sensor.unwrap_or(0),
        }
    }

    /// The addresses of the body's pose, its buttons and its stick.
    pub fn addresses(&self) -> [&Address; 3] {
        let buttons = self.buttons.as_ref().unwrap_or(&self.address);
        let analogs = self.analogs.as_ref().unwrap_or(&self.address);
        [&self.address, buttons, analogs]
    }

    /// Whether a grab button is down. By default that is the body's first button.
    pub fn grabs(&self, buttons: &[bool]) -> bool {
        self.is_pressed(self.grab.as_deref(), 0, buttons)
    }

    /// Whether a recall button is down. By default that is the body's second button.
    pub fn recalls(&self, buttons: &[bool]) -> bool {
        self.is_pressed(self.recall.as_deref(), 1, buttons)
    }

    /// A glove has no default buttons, and a button that is listed for grabbing loses its default job.
    fn is_pressed(&self, listed: Option<&[usize]>, default_offset: usize, buttons: &[bool]) -> bool {
        let is_down = |index: usize| buttons.get(index) == Some(&true);
        if let Some(listed) = listed {
            return listed.iter().any(|&index| is_down(index));
        }
        let default = BUTTONS_EACH * self.flystick.unwrap_or(0) as usize + default_offset;
        let listed_for_grab = self.grab.as_ref().is_some_and(|grab| grab.contains(&default));
        self.glove.is_none() && !listed_for_grab && is_down(default)
    }

    /// A Flystick pushes with its stick's upright axis.
    pub fn push_axis(&self) -> Option<usize> {
        self.push_axis.or(self.flystick.map(|flystick| ANALOGS_EACH * flystick as usize + 1))
    }
}
