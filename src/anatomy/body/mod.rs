//! Whole people: their skeletons, how they stand, and their skinned meshes.
//!
//! A figure's own frame has its origin on the floor between its feet, with +X its left and +Z forward. Its meshes and
//! its joints rest in the head frame.

mod capsules;
mod hair_fit;
pub mod meshes;
mod own;
mod pose;
mod posture;
mod retarget;
mod skeleton;

pub use capsules::{Capsule, capsules};
pub use hair_fit::fitted_hair;
pub use own::{NECK_M, OwnBody};
pub use pose::bone_transforms;
pub use posture::{Foot, Hand, Posture, Trunk};
pub use skeleton::Physique;
