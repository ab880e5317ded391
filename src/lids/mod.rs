//! A deformer that binds to any face and moves its lids and brows with the [`rig`](crate::rig).
//!
//! It follows Pinskiy & Miller, "Realistic Eye Motion Using Procedural Geometric Methods". Skin moves
//! in spherical coordinates about each globe, and slides over balls fitted to sclera and cornea.
//! The relaxations are linear, so they are solved once, on binding, and a pose only blends their
//! results. A pose therefore never depends on an earlier one.
//!
//! Positions are metres in the head frame.

// Some crate-private items are used only by the app.
#![cfg_attr(not(feature = "app"), allow(dead_code, unused_imports))]

mod bind;
mod brow;
mod graph;
mod guard;
mod opening;
mod pose;
mod relax;
mod shapes;
mod spline;
#[cfg(test)]
pub(crate) mod tests;

pub(crate) use pose::{CORNEA_APEX_MM, LIMBUS_RADIUS_MM, MARGIN_POINTS, Margin, SCLERA_RADIUS_MM};

use glam::Vec3;

use crate::rig::{Pair, Side, State};

/// An eyeball's place and size.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "web", derive(serde::Serialize, serde::Deserialize))]
pub struct Globe {
    /// The centre of rotation.
    pub centre_m: [f32; 3],
    /// The sclera's radius. The cornea stands a twelfth further out.
    pub radius_m: f32,
}

/// A factor for each part of the deformer; the default is 1 for all.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "web", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Strengths {
    /// Opening and closing.
    pub skinning: f32,
    /// The smoothing of the fold above a closing lid.
    pub unfolding: f32,
    /// The bulge where the lids meet.
    pub pressure: f32,
    /// The wrinkles that come with that bulge.
    pub wrinkles: f32,
    /// Flesh that follows the gaze.
    pub flesh: f32,
    /// Lids that follow the gaze up and down.
    pub progression: f32,
    /// The opening's change of shape with the gaze.
    pub almond: f32,
    /// The push of sclera and cornea.
    pub push: f32,
    /// The action units' pull on brow and cheek.
    pub expression: f32,
}

impl Default for Strengths {
    fn default() -> Self {
        Strengths {
            skinning: 1.0,
            unfolding: 1.0,
            pressure: 1.0,
            wrinkles: 1.0,
            flesh: 1.0,
            progression: 1.0,
            almond: 1.0,
            push: 1.0,
            expression: 1.0,
        }
    }
}

/// How the whole deformer is set.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "web", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Tuning {
    /// For all vertices alike.
    pub strengths: Strengths,
    /// The fold unfolds as the closure to this power: above 1, later than the lid.
    pub unfolding_pace: f32,
    /// The height above the sclera, in millimetres of a 12 mm globe, at which the push has died away.
    pub push_reach_mm: f32,
}

impl Default for Tuning {
    fn default() -> Self {
        Tuning { strengths: Strengths::default(), unfolding_pace: 1.4, push_reach_mm: 9.0 }
    }
}

/// A face with open eyes. Whatever an artist has not supplied is left empty, and is generated.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Skin {
    /// At rest.
    pub positions: Vec<[f32; 3]>,
    /// Anticlockwise from outside.
    pub triangles: Vec<[u32; 3]>,
    /// Each vertex's displacement with the lids shut.
    pub closed: Vec<[f32; 3]>,
    /// The same, half shut.
    pub intermediate: Vec<[f32; 3]>,
    /// The same, wide open.
    pub surprised: Vec<[f32; 3]>,
    /// Each vertex's own strengths.
    pub weights: Vec<Strengths>,
}

/// Why a face cannot be bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BindError {
    /// A number is not finite, an index is out of range, or the lists differ in length.
    Malformed,
    /// Skin covers the front of this eye.
    Closed(Side),
    /// No skin stands above and below this eye.
    NoLids(Side),
}

impl std::fmt::Display for BindError {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let name = |side| if side == Side::Left { "left" } else { "right" };
        match *self {
            BindError::Malformed => write!(
                formatter,
                "the mesh has a number that is not finite, an index out of range, or lists of unequal length"
            ),
            BindError::Closed(side) => write!(
                formatter,
                "the {} eye's lids are closed, or the skin has no opening there; model the eyes open",
                name(side)
            ),
            BindError::NoLids(side) => write!(
                formatter,
                "no lids stand above and below the {} eye; the eyeball must sit in an opening of the skin",
                name(side)
            ),
        }
    }
}

impl std::error::Error for BindError {}

impl Skin {
    /// A face with nothing supplied by an artist.
    pub fn new(positions: Vec<[f32; 3]>, triangles: Vec<[u32; 3]>) -> Self {
        Skin { positions, triangles, ..Skin::default() }
    }

    /// The globe that best fills a socket, given the modeller's own eyeball, which is often too large.
    pub fn fit_globe(&self, side: Side, eyeball: Globe) -> Result<Globe, BindError> {
        self.check(eyeball)?;
        opening::fit_globe(self, side, eyeball)
    }

    fn check(&self, globe: Globe) -> Result<(), BindError> {
        let count = self.positions.len();
        let shapes = [&self.positions, &self.closed, &self.intermediate, &self.surprised];
        let fits = |length: usize| length == 0 || length == count;
        let lengths_match = shapes.iter().all(|shape| fits(shape.len())) && fits(self.weights.len());
        let shapes_finite = shapes.iter().flat_map(|shape| shape.as_flattened()).all(|value| value.is_finite());
        let indices_in_range = self.triangles.as_flattened().iter().all(|&index| (index as usize) < count);
        let globe_finite = globe.radius_m.is_normal() && Vec3::from(globe.centre_m).is_finite();
        if lengths_match && shapes_finite && indices_in_range && globe_finite {
            Ok(())
        } else {
            Err(BindError::Malformed)
        }
    }
}

/// The deformer, bound to one face.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "web", derive(serde::Serialize, serde::Deserialize))]
pub struct Lids {
    /// May be changed between poses.
    pub tuning: Tuning,
    eyes: Pair<pose::BoundEye>,
    brows: brow::Brows,
}

impl Lids {
    /// Finds the lid margins round each globe, and generates the shapes and weights.
    pub fn bind(skin: &Skin, globes: Pair<Globe>) -> Result<Lids, BindError> {
        skin.check(globes.left)?;
        skin.check(globes.right)?;
        let eyes = Pair {
            left: bind::bind(skin, Side::Left, globes.left)?,
            right: bind::bind(skin, Side::Right, globes.right)?,
        };
        Ok(Lids { tuning: Tuning::default(), brows: brow::Brows::bind(skin, globes), eyes })
    }

    /// Writes the vertices that it moves into `positions`, which starts as a copy of the skin's.
    ///
    /// # Panics
    /// If `positions` is shorter than the skin's.
    pub fn pose(&self, state: &State, positions: &mut [[f32; 3]]) {
        self.brows.reset(positions);
        self.pose_lids(state, positions);
        self.brows.add(state, self.tuning.strengths.expression, positions);
    }

    /// Poses the lids alone, which is enough while the brows stay at rest.
    pub(crate) fn pose_lids(&self, state: &State, positions: &mut [[f32; 3]]) {
        for side in Side::BOTH {
            self.eyes[side].pose(&state.eyes[side], &self.tuning, positions);
        }
    }

    /// The vertices that a pose may move, some more than once.
    pub(crate) fn moved(&self) -> impl Iterator<Item = u32> {
        self.moved_by_lids().chain(self.brows.moved())
    }

    pub(crate) fn moved_by_lids(&self) -> impl Iterator<Item = u32> {
        Side::BOTH.into_iter().flat_map(|side| self.eyes[side].vertices.iter().copied())
    }

    /// The upper and the lower margin, in millimetres of a 12 mm globe from its centre.
    pub(crate) fn margins(&self, side: Side, state: &State) -> [Margin; 2] {
        self.eyes[side].margins(&state.eyes[side], &self.tuning)
    }

    /// Each vertex near the lids, and its distance along the skin from their margin in millimetres.
    pub(crate) fn distances_mm(&self, side: Side) -> impl Iterator<Item = (u32, f32)> {
        let eye = &self.eyes[side];
        eye.vertices.iter().copied().zip(eye.distances_mm.iter().copied())
    }
}

impl Globe {
    /// From the head frame to millimetres of a 12 mm globe about its centre.
    pub(crate) fn local(&self, point_m: [f32; 3]) -> Vec3 {
        (Vec3::from(point_m) - Vec3::from(self.centre_m)) * SCLERA_RADIUS_MM / self.radius_m
    }
}

/// Spherical coordinates about the hinge of the lids, which is the X axis: azimuth and elevation in
/// degrees, and radius.
fn spherical(point: Vec3) -> Vec3 {
    Vec3::new(point.x.atan2(point.y.hypot(point.z)).to_degrees(), point.y.atan2(point.z).to_degrees(), point.length())
}
