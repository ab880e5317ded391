//! Draws triangles with a glTF file's material.

use crate::formats::gltf::{Alpha, Material};
use crate::scene::Material as Shader;
use crate::scene::material::{Model, ModelMaterial, Solid};

/// A blended surface hides what is behind it where it is this opaque.
const HIDING_OPACITY: f32 = 0.9;

pub fn material(source: &Material, wrap: f32, glow: f32) -> ModelMaterial {
    let values = Model {
        finish: Solid { roughness: source.roughness, metalness: source.metalness, wrap, glow },
        bump: source.bump,
        cutoff: if let Alpha::Mask(cutoff) = source.alpha { cutoff } else { 0.0 },
        is_translucent: f32::from(source.alpha == Alpha::Blend),
    };
    ModelMaterial { values, albedo: source.albedo.clone(), surface: source.surface.clone() }
}

/// What must be drawn before a blended surface, so that its near side hides its far one.
pub fn depth_pass(material: &ModelMaterial) -> Shader {
    let Model { cutoff, is_translucent, .. } = material.values;
    let values = Model { cutoff: cutoff.max(is_translucent * HIDING_OPACITY), ..material.values };
    Shader::Depth(ModelMaterial { values, ..material.clone() })
}

/// One pass, or two for a blended surface.
pub fn passes(material: ModelMaterial) -> impl Iterator<Item = Shader> {
    let is_blended = material.values.is_translucent > 0.0;
    let depth = is_blended.then(|| depth_pass(&material));
    depth.into_iter().chain([if is_blended { Shader::BlendedModel(material) } else { Shader::Model(material) }])
}
