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
    /// Every triangle that touches a live vertex, by the first vertex at each corner's position.
    triangles: Vec<[u32; 3]>,
    /// One for each surface.
    pub patches: Vec<Patch>,
}

/// A vertex whose position or normal can change.
#[derive(Clone)]
#[cfg_attr(feature = "web", derive(serde::Serialize, serde::Deserialize))]
struct LiveVertex {
    index: u32,
    /// The first vertex at the same position.
    welded_index: u32,
    /// With the eyes open (xy) and shut (zw).
    exposures: Vec4,
    /// What a full smile adds to that.
    smile_exposure: Vec2,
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
    /// The face's vertices that the moving triangles of both index.
    sources: Vec<u32>,
}

/// Those that never move, and the rest, which have no vertices of their own.
#[derive(Clone)]
#[cfg_attr(feature = "web", derive(serde::Serialize, serde::Deserialize))]
pub struct Triangles {
    pub still: Option<Arc<Mesh>>,
    pub moving: Option<Arc<Mesh>>,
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
        let unshaded = |(index, &welded_index)| LiveVertex {
            index,
            welded_index,
            exposures: Vec4::ONE,
            smile_exposure: Vec2::ZERO,
        };
        MovingRegion { live: live.map(unshaded).collect(), triangles: touching(&is_live), patches: Vec::new() }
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
            let still = mesh.extract(&still).0;
            let (moving, sources) = mesh.extract(&moving);
            let in_band = |part: &Mesh| if surface.role == Role::Skin { eye_band::triangles(part) } else { Vec::new() };
            let eye_band = Triangles::new(still.extract(&in_band(&still)).0, in_band(&moving));
            Patch { whole: Triangles::new(still, moving.triangles), eye_band, sources }
        };
        self.patches = surfaces.iter().map(patch).collect();
    }

    /// Brings each live vertex to its `position`. Normals are summed in `areas`.
    pub fn update(
        &self,
        position: impl Fn(usize) -> Vec3,
        shading: Pair<Shading>,
        areas: &mut [Vec3A],
        mesh: &mut Mesh,
    ) {
        for live in &self.live {
            mesh.vertices[live.index as usize].position = position(live.index as usize);
            areas[live.welded_index as usize] = Vec3A::ZERO;
        }
        for &[a, b, c] in &self.triangles {
            let corner = |index: u32| Vec3A::from(mesh.vertices[index as usize].position);
            let area = (corner(b) - corner(a)).cross(corner(c) - corner(a));
            for index in [a, b, c] {
                areas[index as usize] += area;
            }
        }
        for live in &self.live {
            let vertex = &mut mesh.vertices[live.index as usize];
            let Shading { lids_lowered, smile } = if vertex.position.x > 0.0 { shading.left } else { shading.right };
            vertex.normal = areas[live.welded_index as usize].normalize_or(Vec3A::Z).into();
            vertex.exposure = live.exposures.xy().lerp(live.exposures.zw(), lids_lowered) + smile * live.smile_exposure;
        }
    }
}

impl Triangles {
    fn new(still: Mesh, moving: Vec<[u32; 3]>) -> Triangles {
        let unless_empty = |mesh: Mesh| (!mesh.triangles.is_empty()).then(|| mesh.into());
        Triangles { still: unless_empty(still), moving: unless_empty(Mesh { vertices: Vec::new(), triangles: moving }) }
    }
}

impl Patch {
    /// The moving triangles', as they are in `posed`.
    pub fn vertices(&self, posed: &Mesh) -> impl Iterator<Item = Vertex> {
        self.sources.iter().map(|&index| posed.vertices[index as usize])
    }

    pub fn meshes(&self) -> impl Iterator<Item = &Arc<Mesh>> {
        [&self.whole, &self.eye_band].into_iter().flat_map(|part| part.still.iter().chain(&part.moving))
    }
}
