//! The front of a face, over which a photograph is laid.

use glam::{Affine2, Vec2, Vec3, Vec4, vec2};

use super::units::{Morph, Unit};
use super::{HALF_SPACING_M, PosedFace};
use crate::formats::avatar::MOUTH_MARK_M;
use crate::maths::smoothstep;
use crate::scene::mesh::{Mesh, Vertex};

#[derive(Clone)]
#[cfg_attr(feature = "web", derive(serde::Serialize, serde::Deserialize))]
pub struct PhotoPatch {
    /// Each `uv` is a place on the usual face that a photograph's marks stand for.
    rest: Mesh,
    /// Each vertex's number in the whole skin.
    sources: Vec<u32>,
}

impl PhotoPatch {
    pub fn new(mesh: &Mesh, skin_triangles: &[[u32; 3]], morphs: &[Morph]) -> PhotoPatch {
        let stretch = MOUTH_MARK_M / mouth_height_m(mesh, morphs).unwrap_or(MOUTH_MARK_M);
        let opacity = |index: &u32| opacity(mesh.vertices[*index as usize].position, stretch);
        let covered = skin_triangles.iter().filter(|corners| corners.iter().any(|index| opacity(index) > 0.0));
        let (mut rest, sources) = mesh.extract(&covered.copied().collect::<Vec<_>>());
        for (vertex, index) in rest.vertices.iter_mut().zip(&sources) {
            vertex.uv = on_usual_face(vertex.position, stretch);
            vertex.colour = Vec4::ONE.with_w(opacity(index)).into();
        }
        PhotoPatch { rest, sources }
    }

    /// Adds its triangles as they are in `posed`.
    pub fn add(&self, posed: PosedFace, picture_from_face: Affine2, mesh: &mut Mesh) {
        let first = mesh.vertices.len();
        mesh.append(&self.rest);
        for (vertex, &index) in mesh.vertices[first..].iter_mut().zip(&self.sources) {
            let uv = picture_from_face.transform_point2(vertex.uv).clamp(Vec2::splat(0.002), Vec2::splat(0.998));
            *vertex = Vertex { uv, colour: vertex.colour, ..*posed.vertex(index as usize) };
        }
    }
}

/// Where pursing moves the skin most.
fn mouth_height_m(mesh: &Mesh, morphs: &[Morph]) -> Option<f32> {
    let pursing = morphs.iter().find(|morph| morph.unit == Unit::MouthPucker && !morph.moves.is_empty())?;
    let weighted =
        |&(index, by): &(u32, Vec3)| vec2(mesh.vertices[index as usize].position.y, 1.0) * by.length_squared();
    let sum: Vec2 = pursing.moves.iter().map(weighted).sum();
    Some(sum.x / sum.y)
}

fn on_usual_face(point: Vec3, stretch: f32) -> Vec2 {
    vec2(point.x, if point.y < 0.0 { point.y * stretch } else { point.y })
}

/// An oval, less the openings of our own eyes.
fn opacity(point: Vec3, stretch: f32) -> f32 {
    let seen = on_usual_face(point, stretch);
    let oval = smoothstep(1.0, 0.72, ((seen - vec2(0.0, -0.026)) / vec2(0.07, 0.102)).length());
    let eyes = smoothstep(0.7, 1.35, (vec2(seen.x.abs() - HALF_SPACING_M, seen.y) / vec2(0.017, 0.0085)).length());
    oval * eyes * smoothstep(-0.05, -0.025, point.z)
}
