//! A model that is drawn as it comes: the focus object, a tool or a controller.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Affine3A, Vec3};

use super::draw::model;
use crate::formats::gltf::{Material, Part};
use crate::scene::mesh::Mesh;
use crate::scene::{Bounds, Draw, Scene};

/// The parts of a model in `assets/`.
macro_rules! built_in_model {
    ($name:literal) => {
        $crate::formats::gltf::built_in(include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/", $name, ".glb")))
    };
}
pub(crate) use built_in_model;

/// The focus object's size, at life size.
pub const OBJECT_M: f32 = 0.026;
/// Up to this width, a coarse prop keeps its shape to half a pixel.
pub const COARSE_PIXELS: f32 = 250.0;

/// All of a model's triangles that have one material.
#[derive(Clone)]
pub struct Piece {
    pub mesh: Arc<Mesh>,
    pub material: Material,
}

#[derive(Clone)]
pub struct Prop {
    pub pieces: Vec<Piece>,
    pub height: f32,
}

impl Prop {
    pub fn new(parts: Vec<Part>) -> Prop {
        let Bounds { low, high } = bounds(&parts);
        let mut pieces = Vec::new();
        let mut indices = HashMap::new();
        for part in parts.into_iter().filter(|part| !part.mesh.triangles.is_empty()) {
            let index = *indices.entry(part.material.key()).or_insert(pieces.len());
            if index == pieces.len() {
                pieces.push(Piece { mesh: Arc::default(), material: part.material });
            }
            Arc::make_mut(&mut pieces[index].mesh).append(&part.mesh);
        }
        Prop { pieces, height: (high.y - low.y).max(0.5 * (high - low).max_element()) }
    }

    /// Centred, brought to the focus object's size, and turned by `yaw` radians.
    pub fn focus_object(mut parts: Vec<Part>, yaw: f32) -> Prop {
        let Bounds { low, high } = bounds(&parts);
        let scale = OBJECT_M / (high - low).max_element().max(1e-9);
        let fit = Affine3A::from_rotation_y(yaw)
            * Affine3A::from_scale(Vec3::splat(scale))
            * Affine3A::from_translation(-low.midpoint(high));
        for part in &mut parts {
            part.mesh = std::mem::take(&mut part.mesh).transformed(fit);
        }
        Prop::new(parts)
    }

    /// With as few triangles as will do at [`COARSE_PIXELS`].
    pub fn coarse(&self) -> Prop {
        let coarse = |Piece { mesh, material }: &Piece| Piece {
            mesh: mesh.simplified(&mesh.triangles, 0, 0.5 / COARSE_PIXELS).into(),
            material: material.clone(),
        };
        Prop { pieces: self.pieces.iter().map(coarse).collect(), height: self.height }
    }

    /// Its triangles on one side of its middle: towards +X for 1, and -X for -1.
    pub fn half(&self, sign: f32) -> Prop {
        let half = |Piece { mesh, material }: &Piece| {
            let across = |triangle: &[u32; 3]| {
                triangle.iter().map(|&index| mesh.vertices[index as usize].position.x).sum::<f32>()
            };
            let kept: Vec<_> =
                mesh.triangles.iter().copied().filter(|triangle| across(triangle).signum() == sign).collect();
            Piece { mesh: mesh.extract(&kept).0.into(), material: material.clone() }
        };
        Prop { pieces: self.pieces.iter().map(half).collect(), height: self.height }
    }

    pub fn draws(&self, room_from_prop: Affine3A, glow: f32) -> impl Iterator<Item = Draw> {
        self.pieces.iter().flat_map(move |piece| {
            let passes = model::passes(model::material(&piece.material, 0.6, glow));
            passes.map(move |material| Draw::new(material, &piece.mesh, room_from_prop))
        })
    }

    pub fn preload(&self, scene: &mut Scene) {
        for piece in &self.pieces {
            scene.preloaded_meshes.push(piece.mesh.clone());
            scene.preloaded_textures.extend(piece.material.textures().cloned());
        }
    }
}

fn bounds(parts: &[Part]) -> Bounds {
    Bounds::round(parts.iter().flat_map(|part| &part.mesh.vertices).map(|vertex| vertex.position))
}
