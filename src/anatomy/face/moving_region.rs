//! The part of a face that a pose can change, which is all that a frame works on and uploads.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec3A, Vec4, Vec4Swizzles};

use super::eye_band;
use super::head::Surface;
use super::roles::Role;
use crate::rig::Pair;
use crate::scene::mesh::{Mesh, Vertex};

#[derive(Clone)]
#[cfg_attr(feature = "web", derive(serde::Serialize, serde::Deserialize))]
pub struct MovingRegion {
    live: Vec<LiveVertex>,
    /// Every triangle that touches a live vertex. They index `nodes`.
    triangles: Vec<[u32; 3]>,
    /// The first vertex at each of their corners' positions.
    nodes: Vec<u32>,
    /// One for each surface.
    pub patches: Vec<Patch>,
}

/// A vertex whose position or normal can change.
#[derive(Clone)]
#[cfg_attr(feature = "web", derive(serde::Serialize, serde::Deserialize))]
struct LiveVertex {
    index: u32,
    /// Of [`MovingRegion::nodes`].
    node: u32,
    /// With the eyes open (xy) and shut (zw).
    exposures: Vec4,
    /// What a full smile adds to that.
    smile_exposure: Vec2,
}

/// Where a node's normal is summed. These lie close together, which the face's own vertices do not.
#[derive(Clone, Copy)]
pub struct PosedNode {
    position: Vec3A,
    area: Vec3A,
}

/// What changes the light on one side of a face. Each is from 0 to 1.
#[derive(Clone, Copy)]
pub struct Shading {
    pub lids_lowered: f32,
    pub smile: f32,
}

/// One surface, to be drawn in any pose.
#[derive(Clone)]
#[cfg_attr(feature = "web", derive(serde::Serialize, serde::Deserialize))]
pub struct Patch {
    pub whole: Triangles,
    /// Only skin has any.
    pub eye_band: Triangles,
    /// The face's vertices that the moving triangles of both index. The band's come first.
    sources: Vec<u32>,
}

/// Those that never move, and the rest, which have no vertices of their own.
#[derive(Clone)]
#[cfg_attr(feature = "web", derive(serde::Serialize, serde::Deserialize))]
pub struct Triangles {
    pub still: Option<Arc<Mesh>>,
    pub moving: Option<Arc<Mesh>>,
    /// How many of the patch's vertices those need.
    vertex_count: usize,
}

impl MovingRegion {
    /// `weld_map` gives, for each vertex, the first vertex at the same position. The triangles of `welded`
    /// use only those first vertices.
    pub fn new(moved: impl Iterator<Item = u32>, weld_map: &[u32], welded: &[[u32; 3]]) -> MovingRegion {
        let touching = |marked: &[bool]| -> Vec<[u32; 3]> {
            welded.iter().filter(|triangle| triangle.iter().any(|&index| marked[index as usize])).copied().collect()
        };
        let mut is_live = vec![false; weld_map.len()];
        for index in moved {
            is_live[weld_map[index as usize] as usize] = true;
        }
        // A moved vertex also changes its neighbours' normals.
        for index in touching(&is_live).into_iter().flatten() {
            is_live[index as usize] = true;
        }
        let mut nodes = Vec::new();
        let mut numbers = vec![None; weld_map.len()];
        let mut node_of = |welded_index: u32| {
            *numbers[welded_index as usize].get_or_insert_with(|| {
                nodes.push(welded_index);
                nodes.len() as u32 - 1
            })
        };
        let triangles = touching(&is_live).into_iter().map(|triangle| triangle.map(&mut node_of)).collect();
        let live = (0..).zip(weld_map).filter(|&(_, &welded_index)| is_live[welded_index as usize]);
        let unshaded = |(index, &welded_index)| LiveVertex {
            index,
            node: node_of(welded_index),
            exposures: Vec4::ONE,
            smile_exposure: Vec2::ZERO,
        };
        let live = live.map(unshaded).collect();
        MovingRegion { live, triangles, nodes, patches: Vec::new() }
    }

    /// Takes every vertex's exposure with the eyes open and shut, and what a smile adds.
    pub fn set_exposures(&mut self, exposures: &[Vec4], smile_exposures: &[Vec2]) {
        for live in &mut self.live {
            live.exposures = exposures[live.index as usize];
            live.smile_exposure = smile_exposures[live.index as usize];
        }
    }

    /// Beyond the region of the `lids` a blink changes no shading, so that a steady expression need not be posed again.
    pub fn confine_blinks_to(&mut self, lids: &MovingRegion) {
        for live in &mut self.live {
            if lids.live.binary_search_by_key(&live.index, |other| other.index).is_err() {
                live.exposures = live.exposures.xyxy();
            }
        }
    }

    /// Makes the patches, from the finished mesh at rest.
    pub fn build_patches(&mut self, mesh: &Mesh, surfaces: &[Surface]) {
        let mut is_live = vec![false; mesh.vertices.len()];
        for live in &self.live {
            is_live[live.index as usize] = true;
        }
        let patch = |surface: &Surface| {
            let (moving, still): (Vec<_>, Vec<_>) = mesh.triangles[surface.triangles.clone()]
                .iter()
                .partition(|triangle| triangle.iter().any(|&index| is_live[index as usize]));
            let in_band = |triangles: &[[u32; 3]]| match surface.role {
                Role::Skin => eye_band::triangles(mesh, triangles),
                _ => Vec::new(),
            };
            let moving_in_band = in_band(&moving);
            let (Mesh { triangles, .. }, sources) = mesh.extract(&[&moving_in_band[..], &moving].concat());
            let (moving_in_band, moving) = triangles.split_at(moving_in_band.len());
            Patch {
                whole: Triangles::new(mesh.extract(&still).0, moving),
                eye_band: Triangles::new(mesh.extract(&in_band(&still)).0, moving_in_band),
                sources,
            }
        };
        self.patches = surfaces.iter().map(patch).collect();
    }

    /// Brings each live vertex to its `position`. `nodes` is room to work in.
    pub fn update(
        &self,
        position: impl Fn(usize) -> Vec3,
        shading: Pair<Shading>,
        nodes: &mut Vec<PosedNode>,
        mesh: &mut Mesh,
    ) {
        nodes.clear();
        let posed = |&index: &u32| PosedNode { position: position(index as usize).into(), area: Vec3A::ZERO };
        nodes.extend(self.nodes.iter().map(posed));
        for triangle in &self.triangles {
            let [a, b, c] = triangle.map(|node| node as usize);
            let area = (nodes[b].position - nodes[a].position).cross(nodes[c].position - nodes[a].position);
            for node in [a, b, c] {
                nodes[node].area += area;
            }
        }
        for live in &self.live {
            let vertex = &mut mesh.vertices[live.index as usize];
            vertex.position = position(live.index as usize);
            let Shading { lids_lowered, smile } = if vertex.position.x > 0.0 { shading.left } else { shading.right };
            vertex.normal = nodes[live.node as usize].area.normalize_or(Vec3A::Z).into();
            vertex.exposure = live.exposures.xy().lerp(live.exposures.zw(), lids_lowered) + smile * live.smile_exposure;
        }
    }
}

impl Triangles {
    fn new(still: Mesh, moving: &[[u32; 3]]) -> Triangles {
        let unless_empty = |mesh: Mesh| (!mesh.triangles.is_empty()).then(|| mesh.into());
        Triangles {
            still: unless_empty(still),
            moving: unless_empty(Mesh { vertices: Vec::new(), triangles: moving.into() }),
            vertex_count: moving.as_flattened().iter().max().map_or(0, |&last| last as usize + 1),
        }
    }
}

impl Patch {
    /// Those that some of its moving triangles index, as they are in `posed`.
    pub fn vertices(&self, triangles: &Triangles, posed: &Mesh) -> impl ExactSizeIterator<Item = Vertex> {
        self.sources[..triangles.vertex_count].iter().map(|&index| posed.vertices[index as usize])
    }

    pub fn meshes(&self) -> impl Iterator<Item = &Arc<Mesh>> {
        [&self.whole, &self.eye_band].into_iter().flat_map(|part| part.still.iter().chain(&part.moving))
    }
}
