//! Poses a face. Several people may wear one, so it keeps a pose for each, and works only on what has moved since.

use std::cmp::Ordering;
use std::sync::Arc;

use glam::{DVec4, Vec3};

use super::Face;
use super::head::Surface;
use super::moving_region::{LiveVertex, PosedNode, Shading};
use super::patch::{Patch, Triangles};
use super::units::{Unit, UnitWeights};
use crate::lids::Margin;
use crate::rig::{EyeState, Pair, Side, State};
use crate::scene::mesh::{Mesh, Vertex};
use crate::scene::posed::PosedVertices;
use crate::scene::{Geometry, Scene};

/// The most that the lids' skin moves: for a radian of gaze, a radian of the margins' own turning, and a whole blink.
const LID_SHIFTS_M: [f64; 3] = [0.008, 0.02, 0.025];
/// The same of any skin, for a whole action unit.
const UNIT_SHIFT_M: f64 = 0.008;

/// What moves. Each takes in those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Region {
    Lids,
    /// All that an expression moves there, and the brows.
    EyeBand,
    Whole,
}

/// All that a face's shape depends on.
#[derive(Clone, Copy, Default)]
struct Controls {
    eyes: Pair<EyeState>,
    weights: UnitWeights,
}

#[derive(Clone)]
pub(super) struct Pose {
    /// A scene that draws them shares them, and they cannot be changed until it has let go.
    vertices: Arc<PosedVertices>,
    margins: Pair<[Margin; 2]>,
    /// The eyes that the lids have followed.
    lids: Pair<EyeState>,
    /// What the rest has followed, as far out as `expressed`.
    expression: Controls,
    expressed: Region,
}

/// What it would take to bring a pose to the one that is wanted.
struct Work {
    /// Any region that must be updated.
    stale: Option<Region>,
    /// The furthest that any vertex may be from its place.
    shift_m: f32,
}

/// Room to work in, as the last pose left it.
#[derive(Clone)]
#[cfg_attr(feature = "web", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Workspace {
    /// As the deformer leaves them.
    positions: Vec<[f32; 3]>,
    /// What the face units add to those, for `weights`.
    offsets: Vec<Vec3>,
    weights: UnitWeights,
    #[cfg_attr(feature = "web", serde(skip))]
    nodes: Vec<PosedNode>,
}

#[derive(Clone, Copy)]
pub struct PosedFace<'a> {
    pub face: &'a Face,
    pose: &'a Pose,
}

impl Work {
    fn compare(&self, other: &Work) -> Ordering {
        self.stale.cmp(&other.stale).then(self.shift_m.total_cmp(&other.shift_m))
    }
}

impl Workspace {
    pub fn new(positions: Vec<[f32; 3]>) -> Workspace {
        let offsets = vec![Vec3::ZERO; positions.len()];
        Workspace { positions, offsets, weights: UnitWeights::default(), nodes: Vec::new() }
    }
}

impl Face {
    /// `mouth` has the face units that the rig does not drive. The `shown` region comes within `tolerance_m` of its shape.
    pub fn pose(&mut self, state: &State, mouth: UnitWeights, shown: Region, tolerance_m: f32) -> PosedFace<'_> {
        let wanted = Controls { eyes: state.eyes, weights: with_brows(state, mouth) };
        let work = |pose: &Pose| self.work(pose, &wanted, shown, tolerance_m);
        let is_free = |index: usize| Arc::strong_count(&self.poses[index].vertices) == 1;
        let works = self.poses.iter().map(work).enumerate();
        let usable = works.filter(|(index, work)| work.stale.is_none() || is_free(*index));
        let least = usable.min_by(|(_, one), (_, other)| one.compare(other));
        let (index, work) = least.unwrap_or_else(|| {
            let pose = self.resting_pose();
            let work = self.work(&pose, &wanted, shown, tolerance_m);
            self.poses.push(pose);
            (self.poses.len() - 1, work)
        });
        if let Some(region) = work.stale {
            let mut poses = std::mem::take(&mut self.poses);
            self.update_pose(&mut poses[index], region, state, wanted);
            self.poses = poses;
        }
        PosedFace { face: self, pose: &self.poses[index] }
    }

    /// All its surfaces, for uses other than drawing.
    pub fn posed_mesh(&mut self, state: &State, mouth: UnitWeights) -> Mesh {
        let weights = with_brows(state, mouth);
        self.mesh_with(if weights == UnitWeights::default() { Region::Lids } else { Region::Whole }, state, weights)
    }

    pub(super) fn mesh_with(&mut self, region: Region, state: &State, weights: UnitWeights) -> Mesh {
        let mut mesh = self.mesh.clone();
        self.deform(region, state, weights, &mut mesh.vertices, |live| live.index);
        mesh
    }

    pub(super) fn resting_pose(&self) -> Pose {
        Pose {
            vertices: PosedVertices::new(self.slots.gather(&self.mesh.vertices)).into(),
            margins: Pair::from_fn(|side| self.margins(side, &State::default())),
            lids: Pair::default(),
            expression: Controls::default(),
            expressed: Region::Whole,
        }
    }

    fn work(&self, pose: &Pose, wanted: &Controls, shown: Region, tolerance_m: f32) -> Work {
        let of_lids_m = lids_shift_m(&pose.lids, &wanted.eyes);
        let of_expression_m = self.expression_shift_m(&pose.expression, wanted);
        let stale = if of_expression_m > tolerance_m / 2.0 || pose.expressed < shown {
            Some(shown)
        } else {
            (of_lids_m > tolerance_m / 2.0).then_some(Region::Lids)
        };
        Work { stale, shift_m: of_lids_m + of_expression_m }
    }

    fn expression_shift_m(&self, from: &Controls, to: &Controls) -> f32 {
        let by_units = self.morphs.iter().zip(&self.morph_reaches_m);
        let by_units =
            by_units.map(|(morph, reach_m)| reach_m * (to.weights.weight(morph) - from.weights.weight(morph)).abs());
        let by_rig = |side: Side| {
            let [from, to] = [from, to].map(|controls| controls.eyes[side].expression.to_array());
            UNIT_SHIFT_M * from.into_iter().zip(to).map(|(from, to)| (to - from).abs()).sum::<f64>()
        };
        by_units.sum::<f32>() + by_rig(Side::Left).max(by_rig(Side::Right)) as f32
    }

    fn update_pose(&mut self, pose: &mut Pose, region: Region, state: &State, wanted: Controls) {
        let vertices = Arc::get_mut(&mut pose.vertices).expect("no scene has it").edit();
        self.deform(region, state, wanted.weights, vertices, |live| live.slot);
        pose.margins = Pair::from_fn(|side| self.margins(side, state));
        pose.lids = wanted.eyes;
        if region > Region::Lids {
            pose.expression = wanted;
            pose.expressed = region;
        }
    }

    fn deform(
        &mut self,
        region: Region,
        state: &State,
        weights: UnitWeights,
        vertices: &mut [Vertex],
        place: impl Fn(&LiveVertex) -> u32,
    ) {
        let Workspace { positions, offsets, weights: last_weights, nodes } = &mut self.workspace;
        if [weights, *last_weights] == [UnitWeights::default(); 2] {
            self.lids.pose_lids(state, positions);
        } else {
            self.lids.pose(state, positions);
        }
        if weights != *last_weights {
            *last_weights = weights;
            offsets.fill(Vec3::ZERO);
            for morph in self.morphs.iter().filter(|morph| weights.weight(morph) != 0.0) {
                let weight = weights.weight(morph);
                for &(index, by) in &morph.moves {
                    offsets[index as usize] += weight * by;
                }
            }
        }
        let shading = Pair::from_fn(|side| {
            let eye = &state.eyes[side];
            let openness = (1.0 - eye.lid_closure) * (1.0 + eye.lid_follow_deg.x.min(0.0) / 45.0);
            Shading { lids_lowered: 1.0 - openness as f32, smile: weights.on_side(Unit::MouthSmile, side) }
        });
        // The offsets lie scattered in memory, and are all zero in a face at rest.
        let has_offsets = weights != UnitWeights::default();
        let position =
            |index: usize| Vec3::from(positions[index]) + if has_offsets { offsets[index] } else { Vec3::ZERO };
        self.regions[region as usize].update(position, shading, nodes, vertices, place);
    }
}

fn with_brows(state: &State, mouth: UnitWeights) -> UnitWeights {
    mouth.with_brows(Pair::from_fn(|side| state.eyes[side].expression))
}

fn lids_shift_m(from: &Pair<EyeState>, to: &Pair<EyeState>) -> f32 {
    let of_side = |side: Side| {
        let [from, to] = [&from[side], &to[side]];
        // A quaternion changes by half the angle.
        let gaze_rad = 2.0 * DVec4::from(to.rotation).distance(from.rotation.into());
        let margins_deg = (to.lid_follow_deg - from.lid_follow_deg).abs() + (to.lid_lift_deg - from.lid_lift_deg).abs();
        let changes = [gaze_rad, margins_deg.max_element().to_radians(), (to.lid_closure - from.lid_closure).abs()];
        changes.into_iter().zip(LID_SHIFTS_M).map(|(change, shift_m)| change * shift_m).sum::<f64>()
    };
    of_side(Side::Left).max(of_side(Side::Right)) as f32
}

impl<'a> PosedFace<'a> {
    /// Whether more than the lids has moved.
    pub fn is_expressive(self) -> bool {
        self.pose.expression.weights != UnitWeights::default()
    }

    /// By its number in the face's mesh.
    pub fn vertex(self, index: usize) -> &'a Vertex {
        self.face.slots.get(index).map_or(&self.face.mesh.vertices[index], |slot| &self.pose.vertices[slot as usize])
    }

    pub fn margins(self, side: Side) -> &'a [Margin; 2] {
        &self.pose.margins[side]
    }

    /// Each surface, and its triangles for this pose.
    pub fn patches(self) -> impl Iterator<Item = (&'a Surface, &'a Patch)> {
        self.face.surfaces.iter().zip(&self.face.patches[usize::from(self.is_expressive())])
    }

    /// The moving and the still ones of some of a patch's triangles.
    pub fn geometries(self, triangles: &Triangles, scene: &mut Scene) -> [Option<Geometry>; 2] {
        let posed = |moving: &Arc<Mesh>| Geometry::Posed {
            triangles: moving.clone(),
            first_vertex: scene.posed.add(&self.pose.vertices, triangles.vertex_count),
        };
        [triangles.moving.as_ref().map(posed), triangles.still.as_ref().map(Geometry::from)]
    }
}
