//! The cutaway's meshes. Those that change only with the eye's length are kept.

use std::sync::Arc;

use glam::{vec2, vec3};

use crate::anatomy::eye::interior::{self, Interior};
use crate::anatomy::eye::part::Part;
use crate::scene::mesh::Mesh;
use crate::scene::{Bounds, Geometry, Scene};

const COATS: [Part; 5] = [Part::Sclera, Part::Choroid, Part::Retina, Part::OpticNerve, Part::Cornea];
/// Round the axis, with the least detail and with more.
pub const SEGMENTS: [u32; 2] = [interior::SEGMENTS / 2, interior::SEGMENTS];

#[derive(Clone)]
pub struct PartMesh {
    pub geometry: Geometry,
    /// Of a coat, the triangles that the usual cut leaves.
    pub half: Option<Arc<Mesh>>,
    /// How many times it is repeated round the axis.
    pub copies: u32,
    /// Round the whole part.
    pub bounds: Bounds,
}

#[derive(Clone, Default)]
pub struct Coats {
    depth_mm: f32,
    /// For each of `SEGMENTS`.
    parts: Vec<[PartMesh; COATS.len()]>,
}

impl Coats {
    pub fn update(&mut self, interior: &Interior) {
        if (self.depth_mm - interior.depth_mm()).abs() <= 1e-3 {
            return;
        }
        let shape = |segments, part| {
            let mesh = shaded_inside(Interior { segments, ..*interior }.solid(part));
            let is_kept =
                |triangle: &&[u32; 3]| triangle.iter().any(|&at| mesh.vertices[at as usize].position.x > -1e-3);
            let (half, _) = mesh.extract(&mesh.triangles.iter().filter(is_kept).copied().collect::<Vec<_>>());
            PartMesh {
                bounds: mesh.bounds(),
                half: Some(half.into()),
                geometry: Geometry::Static(mesh.into()),
                copies: 1,
            }
        };
        self.parts = SEGMENTS.map(|segments| COATS.map(|part| shape(segments, part))).into();
        self.depth_mm = interior.depth_mm();
    }

    pub fn meshes(&self) -> impl Iterator<Item = &Arc<Mesh>> {
        self.parts.as_flattened().iter().flat_map(|part| part.geometry.fixed_mesh().into_iter().chain(&part.half))
    }

    /// A coat, or a wedge of any other part as it is in this frame.
    pub fn part(&self, interior: &Interior, part: Part, scene: &mut Scene) -> PartMesh {
        if let Some(index) = COATS.iter().position(|&coat| coat == part) {
            return self.parts[usize::from(interior.segments > SEGMENTS[0])][index].clone();
        }
        let first = scene.dynamic_mesh.vertices.len();
        let mut copies = 0;
        let geometry = scene.dynamic(|mesh| copies = interior.add_piece(part, mesh));
        let Bounds { low, high } = Bounds::of(&scene.dynamic_mesh.vertices[first..]);
        let bounds = Bounds { low: vec3(-high.x, -high.x, low.z), high: vec3(high.x, high.x, high.z) };
        PartMesh { geometry, half: None, copies, bounds }
    }
}

/// The inside of a bowl gets less light than its rim.
fn shaded_inside(mut mesh: Mesh) -> Mesh {
    for vertex in &mut mesh.vertices {
        if vertex.position.dot(vertex.normal) < 0.0 {
            vertex.exposure = vec2(1.5, 0.62);
        }
    }
    mesh
}
