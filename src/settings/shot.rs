//! What a flat screen can show, and the responses that are named there.

use serde::{Deserialize, Serialize};
use strum::VariantArray;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, VariantArray)]
pub enum Shot {
    /// Both eyes from in front.
    #[serde(rename = "eyes")]
    Eyes,
    #[serde(rename = "face")]
    Face,
    /// The head from one side, and the object before it.
    #[serde(rename = "profile")]
    Profile,
    /// The cut eye from the side, with the object and its light.
    #[serde(rename = "rays")]
    Rays,
    /// With the names of its parts.
    #[serde(rename = "large-eye")]
    LargeEye,
    #[serde(rename = "lens")]
    Lens,
    /// Where the rays meet, from close by.
    #[serde(rename = "focus")]
    Focus,
    /// The back of the eye from inside, with the object's picture on it.
    #[serde(rename = "retina")]
    Retina,
    /// The right iris, with its two muscles drawn over it.
    #[serde(rename = "iris")]
    Iris,
    /// What these eyes see, or their Hess chart.
    #[serde(rename = "vision")]
    Vision,
    /// The object alone, to be dragged near and far.
    #[serde(rename = "distance")]
    Distance,
    /// The object alone, to be dragged about the field of gaze.
    #[serde(rename = "gaze")]
    Gaze,
    /// The station's own place.
    #[serde(rename = "room")]
    Room,
}

impl Shot {
    pub const NEAR_RESPONSE: &[Shot] = &[Shot::Eyes, Shot::Rays, Shot::Vision];
    pub const EXAMINATION: &[Shot] = &[Shot::Eyes, Shot::Gaze, Shot::LargeEye, Shot::Vision];

    /// Whether the object is dragged along it, for which it should be wide.
    pub fn has_ruler(self) -> bool {
        matches!(self, Shot::Profile | Shot::Rays | Shot::Distance)
    }

    /// Whether it is only a means of moving the object.
    pub fn is_control(self) -> bool {
        matches!(self, Shot::Distance | Shot::Gaze)
    }

    /// Whether a tool can be brought to the face in it.
    pub fn faces_subject(self) -> bool {
        matches!(self, Shot::Eyes | Shot::Face)
    }

    pub fn shows_large_eye(self) -> bool {
        matches!(self, Shot::Rays | Shot::LargeEye | Shot::Lens | Shot::Focus | Shot::Retina)
    }
}

/// The three parts of the near response.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, VariantArray)]
pub enum Response {
    #[serde(rename = "convergence")]
    Vergence,
    #[serde(rename = "pupil")]
    Pupil,
    #[serde(rename = "lens")]
    Lens,
}
