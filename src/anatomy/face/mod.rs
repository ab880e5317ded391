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
mod photo;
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
pub use moving_region::Patch;
pub use roles::{Role, is_called};
pub use units::{Unit, UnitWeights};

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::Result;
use glam::{Affine3A, DQuat, Vec3, Vec4, Vec4Swizzles};

use crate::lids::{Globe, Lids, Margin, SCLERA_RADIUS_MM};
use crate::rig::{EyeState, Pair, Side, State};
use crate::scene::mesh::Mesh;
use crate::scene::{Geometry, Scene};
use moving_region::{MovingRegion, PosedNode, Shading, Triangles};
use photo::PhotoPatch;
use units::Morph;

/// The spacing of every head's eyes. For another, the whole head is scaled.
pub const SPACING_MM: f64 = 63.0;
const HALF_SPACING_M: f32 = SPACING_MM as f32 / 2000.0;

#[derive(Clone)]
#[cfg_attr(feature = "web", derive(serde::Serialize, serde::Deserialize))]
pub struct Face {
    /// All its surfaces, as last posed.
    pub mesh: Mesh,
    pub surfaces: Vec<Surface>,
    pub lids: Lids,
    pub globes: Pair<Globe>,
    pub caruncles: Pair<Arc<Mesh>>,
    pub brows: Vec<hair::BrowHair>,
    /// The brows' hairs with no expression, cached because that is their usual pose.
    pub resting_brows: Arc<Mesh>,
    pub photo_patch: PhotoPatch,
    /// Whether the file gave the skin a texture.
    pub is_painted: bool,
    pub mean_skin: Vec4,
    pub mean_brow: Vec4,
    /// The height at which it ends, which for a head alone is above [`BASE_M`].
    pub lowest_m: f32,
    morphs: Vec<Morph>,
    /// As the deformer leaves them.
    positions: Vec<[f32; 3]>,
    /// What the face units add to those, for `weights`.
    offsets: Vec<Vec3>,
    weights: UnitWeights,
    #[cfg_attr(feature = "web", serde(skip))]
    nodes: Vec<PosedNode>,
    /// The region that the lids alone move, and the larger one of expressions, which mostly rests.
    regions: [MovingRegion; 2],
    is_expressive: bool,
    /// Counts the changes to the mesh.
    poses: u64,
    /// Those of the last pose.
    #[cfg_attr(feature = "web", serde(skip))]
    eyes: Option<Pair<EyeState>>,
}

impl Face {
    pub fn new(head: Head) -> Result<Face> {
        let Head { mesh, surfaces, skin, globes, morphs, exposures, smile_exposures, mut brows, .. } = head;
        let lids = Lids::bind(&skin, globes)?;
        let weld_map = weld_map(&skin.positions);
        let welded: Vec<[u32; 3]> =
            mesh.triangles.iter().map(|triangle| triangle.map(|index| weld_map[index as usize])).collect();
        let by_units = morphs.iter().flat_map(|morph| &morph.moves).map(|&(index, _)| index);
        let mut face = Face {
            caruncles: Pair::default(),
            brows: Vec::new(),
            resting_brows: Arc::default(),
            photo_patch: PhotoPatch::new(&mesh, &skin.triangles, &morphs),
            is_painted: surfaces.iter().any(|surface| surface.role == Role::Skin && surface.material.albedo.is_some()),
            mean_skin: colouring::mean_skin(&mesh, &surfaces),
            mean_brow: brows.iter().map(|seed| seed.colour.extend(1.0) / brows.len() as f32).sum(),
            lowest_m: mesh.bounds().0.y,
            regions: [
                MovingRegion::new(lids.moved_by_lids(), &weld_map, &welded),
                MovingRegion::new(lids.moved().chain(by_units), &weld_map, &welded),
            ],
            is_expressive: false,
            poses: 0,
            eyes: None,
            offsets: vec![Vec3::ZERO; weld_map.len()],
            weights: UnitWeights::default(),
            nodes: Vec::new(),
            positions: skin.positions,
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
        let exposures = exposures.unwrap_or_else(|| exposure::bake(&mut face, &welded, &weld_map));
        for (vertex, exposures) in face.mesh.vertices.iter_mut().zip(&exposures) {
            vertex.exposure = exposures.xy();
        }
        for region in &mut face.regions {
            region.set_exposures(&exposures, &smile_exposures);
        }
        let [of_lids, of_expressions] = &mut face.regions;
        of_expressions.confine_blinks_to(of_lids);
        for side in Side::BOTH {
            face.caruncles[side] = caruncle::fitted(&mut face, side, &skin.triangles).into();
        }
        // Both regions then start from the same normals, so that an expression's start does not show.
        face.is_expressive = true;
        face.update_mesh(&State::default(), true);
        face.eyes = None;
        face.brows = hair::plant_brows(&face.mesh, &skin.triangles, &brows);
        face.resting_brows = hair::Hair::ribbons(hair::brows(&face.brows, &face.mesh, 1), hair::BROW_POINTS).into();
        for region in &mut face.regions {
            region.build_patches(&face.mesh, &face.surfaces);
        }
        Ok(face)
    }

    /// `mouth` has the face units that the rig does not drive.
    pub fn pose(&mut self, state: &State, mouth: UnitWeights) {
        let weights = mouth.with_brows(Pair::from_fn(|side| state.eyes[side].expression));
        let earlier = self.eyes;
        self.eyes = Some(state.eyes);
        // A face that has just come to rest needs one more pose to get there.
        self.is_expressive = weights != UnitWeights::default() || self.weights != UnitWeights::default();
        // A screen draws one face in several shots.
        if earlier == Some(state.eyes) && weights == self.weights {
            return;
        }
        let has_same_brows = |eyes: Pair<EyeState>| {
            Side::BOTH.into_iter().all(|side| eyes[side].expression == state.eyes[side].expression)
        };
        let is_new_expression = weights != self.weights || !earlier.is_some_and(has_same_brows);
        if weights != self.weights {
            self.weights = weights;
            self.offsets.fill(Vec3::ZERO);
            for morph in self.morphs.iter().filter(|morph| weights.weight(morph) != 0.0) {
                let weight = weights.weight(morph);
                for &(index, by) in &morph.moves {
                    self.offsets[index as usize] += weight * by;
                }
            }
        }
        self.update_mesh(state, self.is_expressive && is_new_expression);
    }

    fn update_mesh(&mut self, state: &State, more_than_lids: bool) {
        self.poses += 1;
        if self.is_expressive {
            self.lids.pose(state, &mut self.positions);
        } else {
            self.lids.pose_lids(state, &mut self.positions);
        }
        let shading = Pair::from_fn(|side| {
            let eye = &state.eyes[side];
            let openness = (1.0 - eye.lid_closure) * (1.0 + eye.lid_follow_deg.x.min(0.0) / 45.0);
            Shading { lids_lowered: 1.0 - openness as f32, smile: self.weights.on_side(Unit::MouthSmile, side) }
        });
        let position = |index: usize| Vec3::from(self.positions[index]) + self.offsets[index];
        self.regions[usize::from(more_than_lids)].update(position, shading, &mut self.nodes, &mut self.mesh);
    }

    /// Whether the last pose moved more than the lids.
    pub fn is_expressive(&self) -> bool {
        self.is_expressive
    }

    /// Each surface, and its triangles for the last pose.
    pub fn patches(&self) -> impl Iterator<Item = (&Surface, &Patch)> {
        self.surfaces.iter().zip(&self.regions[usize::from(self.is_expressive)].patches)
    }

    /// The moving and the still ones of some of a patch's triangles, in the last pose. The whole's vertices are added to the
    /// scene once for each pose, and serve a band that is drawn after it.
    pub fn geometries(&self, patch: &Patch, triangles: &Triangles, scene: &mut Scene) -> [Option<Geometry>; 2] {
        let first_vertex =
            scene.add_vertices((std::ptr::from_ref(patch), self.poses), patch.vertices(triangles, &self.mesh));
        let moving = triangles.moving.clone().map(|triangles| Geometry::Posed { triangles, first_vertex });
        [moving, triangles.still.as_ref().map(Geometry::from)]
    }

    /// Whether any pose can move the surface of this number.
    pub fn can_move(&self, surface: usize) -> bool {
        self.regions[1].patches[surface].whole.moving.is_some()
    }

    pub fn preload(&self, scene: &mut Scene) {
        scene.preloaded_meshes.extend(self.static_meshes().cloned());
        scene.preloaded_textures.extend(self.surfaces.iter().flat_map(|surface| surface.material.textures()).cloned());
    }

    fn static_meshes(&self) -> impl Iterator<Item = &Arc<Mesh>> {
        let of_patches = self.regions.iter().flat_map(|region| &region.patches).flat_map(Patch::meshes);
        of_patches.chain([&self.caruncles.left, &self.caruncles.right, &self.resting_brows])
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

/// For each vertex, the first at the same position.
fn weld_map(positions: &[[f32; 3]]) -> Vec<u32> {
    let mut first_at = HashMap::new();
    (0..).zip(positions).map(|(index, position)| *first_at.entry(position.map(f32::to_bits)).or_insert(index)).collect()
}
