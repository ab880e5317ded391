//! The part of a face that a pose can change, which is all that a frame works on.

use std::collections::HashMap;

use glam::{Vec2, Vec3, Vec3A, Vec4, Vec4Swizzles};

use crate::rig::Pair;
use crate::scene::mesh::{Renumbering, Vertex};

/// A face's triangles with no seams, so that normals run smoothly across those.
pub struct Welded {
    /// For each vertex, the first at the same position.
    pub firsts: Vec<u32>,
    /// They use only those.
    pub triangles: Vec<[u32; 3]>,
}

#[derive(Clone, Default)]
#[cfg_attr(feature = "web", derive(serde::Serialize, serde::Deserialize))]
pub struct MovingRegion {
    live: Vec<LiveVertex>,
    /// Every triangle that touches a live vertex. They index `nodes`.
    triangles: Vec<[u32; 3]>,
    /// The first vertex at each of their corners' positions.
    nodes: Vec<u32>,
}

/// A vertex whose position or normal can change.
#[derive(Clone)]
#[cfg_attr(feature = "web", derive(serde::Serialize, serde::Deserialize))]
pub struct LiveVertex {
    /// In the face's mesh.
    pub index: u32,
    /// Among a pose's vertices.
    pub slot: u32,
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

impl Welded {
    pub fn new(positions: &[[f32; 3]], triangles: &[[u32; 3]]) -> Welded {
        let mut first_at = HashMap::new();
        let first = |(index, position): (u32, &[f32; 3])| *first_at.entry(position.map(f32::to_bits)).or_insert(index);
        let firsts: Vec<u32> = (0..).zip(positions).map(first).collect();
        let triangles = triangles.iter().map(|triangle| triangle.map(|index| firsts[index as usize])).collect();
        Welded { firsts, triangles }
    }

    /// For each vertex, whether moving these changes its position or its normal.
    pub fn changed_by(&self, moved: impl Iterator<Item = u32>) -> Vec<bool> {
        let neighbours = self.marked(self.touching(moved).into_iter().flatten());
        self.firsts.iter().map(|&first| neighbours[first as usize]).collect()
    }

    fn touching(&self, vertices: impl Iterator<Item = u32>) -> Vec<[u32; 3]> {
        let marked = self.marked(vertices);
        self.triangles.iter().filter(|corners| corners.iter().any(|&index| marked[index as usize])).copied().collect()
    }

    /// For each first vertex, whether any of these is at its position.
    fn marked(&self, vertices: impl Iterator<Item = u32>) -> Vec<bool> {
        let mut marked = vec![false; self.firsts.len()];
        for index in vertices {
            marked[self.firsts[index as usize] as usize] = true;
        }
        marked
    }
}

impl MovingRegion {
    pub fn new(is_live: &[bool], welded: &Welded) -> MovingRegion {
        let indices = || (0..).zip(is_live).filter(|&(_, &is_live)| is_live).map(|(index, _)| index);
        let mut nodes = Renumbering::new(is_live.len());
        let triangles = nodes.of_triangles(&welded.touching(indices()));
        let unshaded = |index: u32| LiveVertex {
            index,
            slot: 0,
            node: nodes.add(welded.firsts[index as usize]),
            exposures: Vec4::ONE,
            smile_exposure: Vec2::ZERO,
        };
        MovingRegion { live: indices().map(unshaded).collect(), triangles, nodes: nodes.sources }
    }

    /// Takes every vertex's exposure with the eyes open and shut, and what a smile adds.
    pub fn set_exposures(&mut self, exposures: &[Vec4], smile_exposures: &[Vec2]) {
        for live in &mut self.live {
            live.exposures = exposures[live.index as usize];
            live.smile_exposure = smile_exposures[live.index as usize];
        }
    }

    /// Afterwards a pose's vertices are written in their order.
    pub fn set_slots(&mut self, slots: &mut Renumbering) {
        for live in &mut self.live {
            live.slot = slots.add(live.index);
        }
        self.live.sort_by_key(|live| live.slot);
    }

    /// Brings each live vertex to its `position`, at its `place` among `vertices`. `nodes` is room to work in.
    pub fn update(
        &self,
        position: impl Fn(usize) -> Vec3,
        shading: Pair<Shading>,
        nodes: &mut Vec<PosedNode>,
        vertices: &mut [Vertex],
        place: impl Fn(&LiveVertex) -> u32,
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
            let vertex = &mut vertices[place(live) as usize];
            vertex.position = position(live.index as usize);
            let Shading { lids_lowered, smile } = if vertex.position.x > 0.0 { shading.left } else { shading.right };
            vertex.normal = nodes[live.node as usize].area.normalize_or(Vec3A::Z).into();
            vertex.exposure = live.exposures.xy().lerp(live.exposures.zw(), lids_lowered) + smile * live.smile_exposure;
        }
    }
}
