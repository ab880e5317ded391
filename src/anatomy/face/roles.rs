//! What each part of a head is, judged by its names, its place and its opacity. Parts are in the head frame.

use glam::{Vec2, Vec3, vec3};

use super::HALF_SPACING_M;
use crate::formats::gltf::{Alpha, Part};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// The lids are bound to it.
    Skin,
    Hair,
    /// It follows the skin's expressions.
    Brows,
    Mouth,
    Clothes,
    /// Such as spectacles.
    Other,
}

const SKIN: [&str; 5] = ["skin", "face", "head", "neck", "body"];
const HAIR: [&str; 3] = ["hair", "beard", "scalp"];
const MOUTH: [&str; 5] = ["teeth", "tooth", "gum", "tongue", "mouth"];
const CLOTHES: [&str; 5] = ["cloth", "outfit", "shirt", "dress", "jacket"];
/// They may lie as near to the eyes as lids do.
const NOT_LIDS: [&str; 5] = ["glass", "spectacle", "wear", "gland", "caruncle"];
/// We draw our own of these.
const REPLACED: [&str; 3] = ["lash", "tear", "occlusion"];
/// Lids lie this near to a globe's centre, and lashes and films end within the second distance.
const LIDS_M: f32 = 0.02;
const LASHES_M: f32 = 0.028;

pub fn is_called(name: &str, words: &[&str]) -> bool {
    // Or LeftEar would be a tear.
    let name = name.to_lowercase().replace("left", " ").replace("right", " ");
    words.iter().any(|word| name.contains(word))
}

pub fn names_of(part: &Part) -> [&str; 3] {
    [&part.material.name, &part.mesh_name, part.name()]
}

pub fn from_nearer_globe_m(point: Vec3) -> f32 {
    point.with_x(point.x.abs()).distance(vec3(HALF_SPACING_M, 0.0, 0.0))
}

fn distances_from_globes_m(part: &Part) -> impl Iterator<Item = f32> {
    let corners = part.mesh.triangles.as_flattened().iter();
    corners.map(|&index| from_nearer_globe_m(part.mesh.vertices[index as usize].position))
}

fn corners_on_lids(part: &Part) -> usize {
    distances_from_globes_m(part).filter(|&distance| distance < LIDS_M).count()
}

/// Exporters often mark a solid skin as blended, so the opacity itself is looked at.
fn is_see_through(part: &Part) -> bool {
    let opacity = |triangle: &[u32; 3]| {
        let corners = triangle.map(|index| part.mesh.vertices[index as usize]);
        let uv = corners.iter().map(|corner| corner.uv).sum::<Vec2>() / 3.0;
        corners[0].colour[3] * part.material.albedo.as_ref().map_or(1.0, |texture| texture.at(uv).w)
    };
    let triangles = &part.mesh.triangles;
    part.material.alpha != Alpha::Opaque && triangles.iter().map(opacity).sum::<f32>() < 0.85 * triangles.len() as f32
}

/// Each part's role, or nothing for one that is left out.
pub fn of(parts: &[Part]) -> Vec<Option<Role>> {
    let mut roles: Vec<Option<Role>> = parts.iter().map(role).collect();
    // A name such as Head_NoHair must not cost a head its lids.
    if !parts.iter().zip(&roles).any(|(part, role)| *role == Some(Role::Skin) && corners_on_lids(part) > 0) {
        let solids = parts.iter().zip(&mut roles).filter(|(part, _)| !is_see_through(part));
        if let Some((_, role)) = solids.max_by_key(|(part, _)| corners_on_lids(part)) {
            *role = Some(Role::Skin);
        }
    }
    let skins = parts.iter().zip(&roles).filter(|(_, role)| **role == Some(Role::Skin));
    let looks = |part: &Part| (part.material.name.clone(), part.material.colour, part.material.key());
    let skin_looks: Vec<_> = skins.map(|(part, _)| looks(part)).collect();
    for (part, role) in parts.iter().zip(&mut roles) {
        if *role == Some(Role::Other) && !is_see_through(part) && skin_looks.contains(&looks(part)) {
            *role = Some(Role::Skin);
        }
    }
    roles
}

fn role(part: &Part) -> Option<Role> {
    let is = |words: &[&str]| names_of(part).into_iter().any(|name| is_called(name, words));
    let has_lids = corners_on_lids(part) > 0;
    let is_only_at_eyes = distances_from_globes_m(part).all(|distance| distance < LASHES_M);
    let is_see_through = is_see_through(part);
    if is_only_at_eyes && is_see_through || is(&REPLACED) || part.mesh.triangles.is_empty() {
        None
    } else if is(&NOT_LIDS) {
        Some(Role::Other)
    } else if has_lids && !is_see_through && !is(&HAIR) {
        Some(Role::Skin)
    } else if is(&HAIR) {
        Some(Role::Hair)
    } else if is(&["brow"]) && !is(&["brown"]) {
        Some(Role::Brows)
    } else if is(&MOUTH) {
        Some(Role::Mouth)
    } else if is(&CLOTHES) {
        Some(Role::Clothes)
    } else if is(&SKIN) && !is_see_through {
        Some(Role::Skin)
    } else {
        Some(Role::Other)
    }
}
