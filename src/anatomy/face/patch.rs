//! A face's surfaces, each parted into the triangles that move and those that never do.

use std::sync::Arc;

use super::head::Surface;
use crate::scene::mesh::{Mesh, Renumbering};

/// One surface, to be drawn in any pose.
#[derive(Clone)]
#[cfg_attr(feature = "web", derive(serde::Serialize, serde::Deserialize))]
pub struct Patch {
    pub whole: Triangles,
    /// Only skin has any.
    pub eye_band: Triangles,
}

#[derive(Clone)]
#[cfg_attr(feature = "web", derive(serde::Serialize, serde::Deserialize))]
pub struct Triangles {
    pub still: Option<Arc<Mesh>>,
    /// They index a pose's vertices, and have none of their own.
    pub moving: Option<Arc<Mesh>>,
    /// How many of a pose's vertices those need.
    pub vertex_count: usize,
}

impl Patch {
    /// One for each surface of the finished mesh at rest, with its part of the eye band. The moving vertices are given
    /// `slots`, the band's first.
    pub fn all(
        mesh: &Mesh,
        surfaces: &[Surface],
        bands: &[Vec<[u32; 3]>],
        is_live: &[bool],
        slots: &mut Renumbering,
    ) -> Vec<Patch> {
        let mut parted = |triangles: &[[u32; 3]]| Triangles::new(mesh, triangles, is_live, slots);
        let bands: Vec<Triangles> = bands.iter().map(|band| parted(band)).collect();
        let patch = |(surface, eye_band): (&Surface, Triangles)| Patch {
            whole: parted(&mesh.triangles[surface.triangles.clone()]),
            eye_band,
        };
        surfaces.iter().zip(bands).map(patch).collect()
    }

    pub fn meshes(&self) -> impl Iterator<Item = &Arc<Mesh>> {
        [&self.whole, &self.eye_band].into_iter().flat_map(|part| part.still.iter().chain(&part.moving))
    }
}

impl Triangles {
    fn new(mesh: &Mesh, triangles: &[[u32; 3]], is_live: &[bool], slots: &mut Renumbering) -> Triangles {
        let (moving, still): (Vec<_>, Vec<_>) =
            triangles.iter().partition(|triangle| triangle.iter().any(|&index| is_live[index as usize]));
        let moving = slots.of_triangles(&moving);
        let unless_empty = |mesh: Mesh| (!mesh.triangles.is_empty()).then(|| mesh.into());
        Triangles {
            still: unless_empty(mesh.extract(&still).0),
            vertex_count: moving.as_flattened().iter().max().map_or(0, |&last| last as usize + 1),
            moving: unless_empty(Mesh { vertices: Vec::new(), triangles: moving }),
        }
    }
}
