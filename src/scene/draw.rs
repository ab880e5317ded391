//! One mesh with its material and its place.

use std::ops::Range;
use std::sync::Arc;

use glam::{Affine3A, Mat4, Vec4};

use super::mesh::Mesh;
use super::{Bounds, Material};
use crate::rig::Side;

#[derive(Clone, Debug)]
pub enum Geometry {
    /// Uploaded once, and freed when its last owner lets go.
    Static(Arc<Mesh>),
    /// A run of [`Scene::dynamic_mesh`](super::Scene::dynamic_mesh)'s triangles.
    Dynamic(Range<u32>),
    /// A mesh that has only triangles, which index [`Scene::posed`](super::Scene::posed) from one on. WebGL could not
    /// draw one mesh both so and as `Static`.
    Posed { triangles: Arc<Mesh>, first_vertex: u32 },
}

impl Geometry {
    pub fn static_mesh(&self) -> Option<&Arc<Mesh>> {
        if let Geometry::Static(mesh) = self { Some(mesh) } else { None }
    }

    /// What of it is uploaded only once.
    pub fn fixed_mesh(&self) -> Option<&Arc<Mesh>> {
        match self {
            Geometry::Static(mesh) | Geometry::Posed { triangles: mesh, .. } => Some(mesh),
            Geometry::Dynamic(_) => None,
        }
    }
}

impl From<&Arc<Mesh>> for Geometry {
    fn from(mesh: &Arc<Mesh>) -> Self {
        Geometry::Static(mesh.clone())
    }
}

#[derive(Clone, Debug)]
pub struct Draw {
    pub material: Material,
    pub geometry: Geometry,
    /// Its scale must be uniform, unless the material is unlit.
    pub room_from_mesh: Affine3A,
    /// For a bust, whose mesh is in the head frame: how what lies below the neck has moved from its rest.
    pub torso: Affine3A,
    /// Multiplies the vertices' colours.
    pub colour: Vec4,
    /// Keeps the side of this plane, in the mesh's own frame, where `dot(clip, (point, 1))` is positive.
    pub clip: Vec4,
    pub one_sided: bool,
    /// Of [`Scene::instances`](super::Scene::instances), for an instanced material. Otherwise it counts
    /// the copies that are drawn.
    pub instances: Range<u32>,
    /// How many copies go once round the Z axis, and the number of the first that is drawn.
    pub copies: u32,
    pub first_copy: u32,
    /// The only eye that sees it, on displays that draw one at a time.
    pub eye: Option<Side>,
    /// In the mesh's frame, round all that is drawn. A renderer knows those of a static mesh that keeps its shape.
    pub bounds: Option<Bounds>,
}

impl Draw {
    pub fn new(material: impl Into<Material>, geometry: impl Into<Geometry>, room_from_mesh: Affine3A) -> Draw {
        Draw {
            material: material.into(),
            geometry: geometry.into(),
            room_from_mesh,
            torso: Affine3A::IDENTITY,
            colour: Vec4::ONE,
            clip: Vec4::W,
            one_sided: false,
            instances: 0..1,
            copies: 1,
            first_copy: 0,
            eye: None,
            bounds: None,
        }
    }

    pub fn coloured(self, colour: Vec4) -> Draw {
        Draw { colour, ..self }
    }

    pub fn clipped(self, clip: Vec4) -> Draw {
        Draw { clip, ..self }
    }

    pub fn within(self, bounds: Bounds) -> Draw {
        Draw { bounds: Some(bounds), ..self }
    }

    pub fn one_sided(self) -> Draw {
        Draw { one_sided: true, ..self }
    }

    /// Repeats the mesh evenly round its Z axis, which makes a whole of a [`Mesh::add_wedge`].
    pub fn repeated_round_z(self, copies: u32) -> Draw {
        Draw { instances: 0..copies, copies, ..self }
    }

    /// Leaves out the copies on the side of -X, but for one at each end.
    pub fn half_round_z(self) -> Draw {
        Draw { instances: 0..self.copies / 2 + 2, first_copy: 3 * self.copies / 4 - 1, ..self }
    }

    pub fn triangles(&self) -> usize {
        let in_mesh = match &self.geometry {
            Geometry::Static(mesh) | Geometry::Posed { triangles: mesh, .. } => mesh.triangles.len(),
            Geometry::Dynamic(triangles) => triangles.len(),
        };
        self.instances.len() * in_mesh
    }
}

/// One copy of an instanced mesh.
#[repr(C)]
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Instance {
    /// The rows of its transform into the draw's own frame.
    pub rows: [Vec4; 3],
    pub colour: Vec4,
}

impl Instance {
    pub fn new(transform: Affine3A, colour: Vec4) -> Instance {
        let rows = Mat4::from(transform).transpose();
        Instance { rows: [rows.x_axis, rows.y_axis, rows.z_axis], colour }
    }
}
