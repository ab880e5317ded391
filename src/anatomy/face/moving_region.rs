//! The part of a face that a pose can change, which is all that a frame works on and uploads.

use std::ops::Range;
use std::sync::Arc;

use glam::{Vec2, Vec3A};

use crate::rig::Pair;
use crate::scene::mesh::Mesh;
use crate::scene::texture::Texture;

#[derive(Clone)]
pub struct MovingRegion {
    live: Vec<LiveVertex>,
    /// Every triangle that touches a live vertex, by the first vertex at each corner's position.
    triangles: Vec<[u32; 3]>,
    pub patches: Vec<Patch>,
}

/// A vertex whose position or normal can change.
#[derive(Clone)]
struct LiveVertex {
    index: u32,
    /// The first vertex at the same position.
    welded_index: u32,
    /// With the eyes open and shut.
    exposures: [Vec2; 2],
}

/// The triangles of one texture: those that never move, and the rest.
#[derive(Clone)]
pub struct Patch {
    pub texture: Option<Arc<Texture>>,
    pub triangles: Vec<[u32; 3]>,
    pub still: Arc<Mesh>,
    /// The moving triangles, as indices into `moving_vertices`.
    moving: Vec<[u32; 3]>,
    moving_vertices: Vec<u32>,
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
        let live = (0..).zip(weld_map).filter(|&(_, &welded_index)| is_live[welded_index as usize]);
        MovingRegion {
            live: live
                .map(|(index, &welded_index)| LiveVertex { index, welded_index, exposures: [Vec2::ONE; 2] })
                .collect(),
            triangles: touching(&is_live),
            patches: Vec::new(),
        }
    }

    /// Takes every vertex's exposure with the eyes open and shut.
    pub fn set_exposures(&mut self, open: &[Vec2], shut: &[Vec2]) {
        for live in &mut self.live {
            live.exposures = [open[live.welded_index as usize], shut[live.welded_index as usize]];
        }
    }

    /// Makes the patches, from the finished skin at rest.
    pub fn build_patches(&mut self, skin: &Mesh, textures: &[(Range<usize>, Arc<Texture>)]) {
        let mut is_live = vec![false; skin.vertices.len()];
        for live in &self.live {
            is_live[live.index as usize] = true;
        }
        self.patches = patches(skin, textures, |index| is_live[index as usize]);
    }

    /// Brings `skin` to new positions, with each eye's lids this far `lowered`. Normals are summed in `areas`.
    pub fn update_skin(&self, positions: &[[f32; 3]], lowered: Pair<f32>, areas: &mut [Vec3A], skin: &mut Mesh) {
        for live in &self.live {
            areas[live.welded_index as usize] = Vec3A::ZERO;
        }
        for &[a, b, c] in &self.triangles {
            let corner = |index: u32| Vec3A::from(positions[index as usize]);
            let area = (corner(b) - corner(a)).cross(corner(c) - corner(a));
            for index in [a, b, c] {
                areas[index as usize] += area;
            }
        }
        for live in &self.live {
            let vertex = &mut skin.vertices[live.index as usize];
            let [open, shut] = live.exposures;
            vertex.position = positions[live.index as usize].into();
            vertex.normal = areas[live.welded_index as usize].normalize_or(Vec3A::Z).into();
            vertex.exposure = open.lerp(shut, if vertex.position.x > 0.0 { lowered.left } else { lowered.right });
        }
    }
}

impl Patch {
    /// Adds its moving triangles as they are in `skin`.
    pub fn add_moving(&self, skin: &Mesh, mesh: &mut Mesh) {
        let first = mesh.vertices.len() as u32;
        mesh.vertices.extend(self.moving_vertices.iter().map(|&index| skin.vertices[index as usize]));
        mesh.triangles.extend(self.moving.iter().map(|&[a, b, c]| [first + a, first + b, first + c]));
    }
}

fn patches(skin: &Mesh, textures: &[(Range<usize>, Arc<Texture>)], is_live: impl Fn(u32) -> bool) -> Vec<Patch> {
    let mut groups: Vec<(Vec<_>, Option<Arc<Texture>>)> = Vec::new();
    let mut is_bare = vec![true; skin.triangles.len()];
    for (range, texture) in textures {
        let triangles = &skin.triangles[range.clone()];
        match groups.iter_mut().find(|(_, other)| other.as_ref().is_some_and(|other| Arc::ptr_eq(other, texture))) {
            Some((earlier, _)) => earlier.extend(triangles),
            None => groups.push((triangles.into(), Some(texture.clone()))),
        }
        is_bare[range.clone()].fill(false);
    }
    let bare = skin.triangles.iter().zip(is_bare).filter_map(|(triangle, is_bare)| is_bare.then_some(*triangle));
    groups.push((bare.collect(), None));
    let patch = |(triangles, texture): (Vec<[u32; 3]>, _)| {
        let (moving, still): (Vec<_>, Vec<_>) =
            triangles.iter().partition(|triangle| triangle.iter().any(|&index| is_live(index)));
        let (still, still_vertices) = compacted(&still);
        let (moving, moving_vertices) = compacted(&moving);
        let still = Mesh {
            vertices: still_vertices.iter().map(|&index| skin.vertices[index as usize]).collect(),
            triangles: still,
        };
        Patch { texture, triangles, still: Arc::new(still), moving, moving_vertices }
    };
    groups.into_iter().filter(|(triangles, _)| !triangles.is_empty()).map(patch).collect()
}

/// The triangles renumbered from zero, and the old number of each new vertex.
fn compacted(triangles: &[[u32; 3]]) -> (Vec<[u32; 3]>, Vec<u32>) {
    let mut used = triangles.as_flattened().to_vec();
    used.sort_unstable();
    used.dedup();
    let new_index = |index: u32| used.partition_point(|&other| other < index) as u32;
    let renumbered = triangles.iter().map(|triangle| triangle.map(new_index)).collect();
    (renumbered, used)
}
