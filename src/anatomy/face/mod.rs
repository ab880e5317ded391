//! A head with our lids bound to it, and everything that rides on them.

mod bust;
mod caruncle;
mod colouring;
mod exposure;
pub mod eye_band;
mod eyeballs;
mod flat_eyes;
mod front_view;
pub mod hair;
mod head;
mod moving_region;
mod patch;
mod photo;
mod pose;
mod refine;
mod roles;
pub mod tear_line;
#[cfg(test)]
mod tests;
mod units;

pub use bust::BASE_M;
pub use colouring::skin_colour;
pub use exposure::KEY;
pub use head::{Head, Surface};
pub use patch::Patch;
pub use pose::{PosedFace, Region};
pub use roles::{Role, is_called};
pub use units::{Unit, UnitWeights};

use std::sync::Arc;

use anyhow::Result;
use glam::{Affine3A, DQuat, Vec2, Vec3, Vec4, Vec4Swizzles};

use crate::lids::{Globe, Lids, Margin, SCLERA_RADIUS_MM};
use crate::rig::{Pair, Side, State};
use crate::scene::Scene;
use crate::scene::mesh::{Mesh, Renumbering};
use moving_region::{MovingRegion, Welded};
use photo::PhotoPatch;
use pose::{Pose, Workspace};
use units::Morph;

/// The spacing of every head's eyes. For another, the whole head is scaled.
pub const SPACING_MM: f64 = 63.0;
const HALF_SPACING_M: f32 = SPACING_MM as f32 / 2000.0;

#[derive(Clone)]
#[cfg_attr(feature = "web", derive(serde::Serialize, serde::Deserialize))]
pub struct Face {
    /// All its surfaces, at rest.
    pub mesh: Mesh,
    pub surfaces: Vec<Surface>,
    pub lids: Lids,
    pub globes: Pair<Globe>,
    pub caruncles: Pair<Arc<Mesh>>,
    pub brows: Vec<hair::BrowHair>,
    /// The brows' hairs with no expression, cached because that is their usual pose: thinned, and all.
    pub resting_brows: [Arc<Mesh>; 2],
    pub photo_patch: PhotoPatch,
    /// Whether the file gave the skin a texture.
    pub is_painted: bool,
    pub mean_skin: Vec4,
    pub mean_brow: Vec4,
    /// The height at which it ends, which for a head alone is above [`BASE_M`].
    pub lowest_m: f32,
    morphs: Vec<Morph>,
    /// The furthest that each moves any vertex.
    morph_reaches_m: Vec<f32>,
    /// One for each [`Region`].
    regions: [MovingRegion; 3],
    /// For while only the lids move, and for expressions.
    patches: [Vec<Patch>; 2],
    /// The places in a pose of the vertices that it needs. Those that move most often come first, and are copied alone.
    slots: Renumbering,
    #[cfg_attr(feature = "web", serde(skip))]
    poses: Vec<Pose>,
    workspace: Workspace,
}

impl Face {
    pub fn new(head: Head) -> Result<Face> {
        let Head { mesh, surfaces, skin, globes, morphs, exposures, smile_exposures, mut brows, .. } = head;
        let lids = Lids::bind(&skin, globes)?;
        let welded = Welded::new(&skin.positions, &mesh.triangles);
        let by_units = morphs.iter().flat_map(|morph| &morph.moves).map(|&(index, _)| index);
        let on_lids = welded.changed_by(lids.moved_by_lids());
        let is_live = welded.changed_by(lids.moved().chain(by_units));
        let reach_m = |morph: &Morph| morph.moves.iter().map(|(_, by)| by.length()).fold(0.0, f32::max);
        let mut face = Face {
            caruncles: Pair::default(),
            brows: Vec::new(),
            resting_brows: Default::default(),
            photo_patch: PhotoPatch::new(&mesh, &skin.triangles, &morphs),
            is_painted: surfaces.iter().any(|surface| surface.role == Role::Skin && surface.material.albedo.is_some()),
            mean_skin: colouring::mean_skin(&mesh, &surfaces),
            mean_brow: brows.iter().map(|seed| seed.colour.extend(1.0) / brows.len() as f32).sum(),
            lowest_m: mesh.bounds().low.y,
            morph_reaches_m: morphs.iter().map(reach_m).collect(),
            regions: [
                MovingRegion::new(&on_lids, &welded),
                MovingRegion::default(),
                MovingRegion::new(&is_live, &welded),
            ],
            patches: Default::default(),
            slots: Renumbering::new(mesh.vertices.len()),
            poses: Vec::new(),
            workspace: Workspace::new(skin.positions),
            mesh,
            surfaces,
            globes,
            morphs,
            lids,
        };
        if !face.is_painted && brows.is_empty() {
            face.tint_round_eyes();
            brows = Side::BOTH.map(|side| hair::usual_brow(side, globes[side])).concat();
        }
        let exposures = exposures.unwrap_or_else(|| exposure::bake(&mut face, &welded));
        for side in Side::BOTH {
            face.caruncles[side] = caruncle::fitted(&mut face, side, &skin.triangles).into();
        }
        // Every region then starts from the same normals, so that an expression's start does not show.
        face.mesh = face.mesh_with(Region::Whole, &State::default(), UnitWeights::default());
        face.brows = hair::plant_brows(&face.mesh, &skin.triangles, &brows);
        face.resting_brows = [false, true].map(|is_fine| {
            let hairs = hair::brows(&face.brows, |index| &face.mesh.vertices[index], hair::thinning(is_fine));
            hair::Hair::ribbons(hairs, hair::BROW_POINTS).into()
        });
        let bands: Vec<_> = face.surfaces.iter().map(|surface| eye_band::triangles(&face.mesh, surface)).collect();
        let in_band = face.live_in_eye_band(&bands, &on_lids, &is_live);
        face.regions[Region::EyeBand as usize] = MovingRegion::new(&in_band, &welded);
        face.set_exposures(exposures, &smile_exposures, &on_lids);
        face.patches =
            [on_lids, is_live].map(|is_live| Patch::all(&face.mesh, &face.surfaces, &bands, &is_live, &mut face.slots));
        for region in &mut face.regions {
            region.set_slots(&mut face.slots);
        }
        face.poses.push(face.resting_pose());
        Ok(face)
    }

    fn live_in_eye_band(&self, bands: &[Vec<[u32; 3]>], on_lids: &[bool], is_live: &[bool]) -> Vec<bool> {
        let triangles = bands.iter().flatten().copied();
        let mut in_band = on_lids.to_vec();
        for index in triangles.chain(self.brows.iter().map(|hair| hair.root.corners)).flatten() {
            in_band[index as usize] = is_live[index as usize];
        }
        in_band
    }

    fn set_exposures(&mut self, mut exposures: Vec<Vec4>, smile_exposures: &[Vec2], on_lids: &[bool]) {
        for ((vertex, exposures), &on_lids) in self.mesh.vertices.iter_mut().zip(&mut exposures).zip(on_lids) {
            vertex.exposure = exposures.xy();
            // A blink changes no shading beyond the lids, so that a steady expression need not be posed again.
            if !on_lids {
                *exposures = exposures.xyxy();
            }
        }
        for region in &mut self.regions {
            region.set_exposures(&exposures, smile_exposures);
        }
    }

    /// Whether any pose can move the surface of this number.
    pub fn can_move(&self, surface: usize) -> bool {
        self.patches[1][surface].whole.moving.is_some()
    }

    pub fn preload(&self, scene: &mut Scene) {
        scene.preloaded_meshes.extend(self.static_meshes().cloned());
        scene.preloaded_textures.extend(self.surfaces.iter().flat_map(|surface| surface.material.textures()).cloned());
    }

    fn static_meshes(&self) -> impl Iterator<Item = &Arc<Mesh>> {
        let of_patches = self.patches.iter().flatten().flat_map(Patch::meshes);
        of_patches.chain([&self.caruncles.left, &self.caruncles.right]).chain(&self.resting_brows)
    }

    pub fn margins(&self, side: Side, state: &State) -> [Margin; 2] {
        self.lids.margins(side, state)
    }

    /// From millimetres of a 12 mm globe, fixed in the head.
    pub fn head_from_socket(&self, side: Side) -> Affine3A {
        Affine3A::from_translation(self.globes[side].centre_m.into())
            * Affine3A::from_scale(Vec3::splat(self.globes[side].radius_m / SCLERA_RADIUS_MM))
    }

    /// The same, turning with the eye.
    pub fn head_from_globe(&self, side: Side, state: &State) -> Affine3A {
        self.head_from_socket(side) * Affine3A::from_quat(DQuat::from_array(state.eyes[side].rotation).as_quat())
    }
}

/// Both eyes straight ahead, from open (0) to shut (1).
fn with_lids_at(closure: f64) -> State {
    let mut state = State::default();
    state.eyes.left.lid_closure = closure;
    state.eyes.right.lid_closure = closure;
    state
}
