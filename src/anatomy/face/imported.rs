//! Somebody else's head: finds its eyes, and brings it into the head frame.

use anyhow::{Context, Result, bail, ensure};
use glam::{Affine3A, Mat3A, Vec3, Vec3A};

use super::Head;
use crate::formats::gltf::Part;
use crate::lids::{Globe, Skin, Strengths};
use crate::rig::{Pair, Side};
use crate::scene::mesh::Mesh;

const MOST_VERTICES: usize = 300_000;
/// Things round an eye that are not the eyeball.
const NOT_EYEBALLS: [&str; 6] = ["lash", "brow", "lid", "socket", "shadow", "occlusion"];

/// In the file's own frame and units.
#[derive(Clone, Copy)]
struct Sphere {
    centre: Vec3,
    radius: f32,
}

impl Head {
    /// `eye_names` are the nodes of the left and right eyeball, where their names do not say so.
    pub fn imported(parts: Vec<Part>, eye_names: Option<&Pair<String>>) -> Result<Head> {
        let side_of = |part: &Part| match eye_names {
            Some(names) => Side::BOTH.into_iter().find(|&side| part.names.contains(&names[side])),
            None => part.names.iter().take(3).find_map(|name| named_side(name)),
        };
        let eyeball = |side| {
            let mut mesh = Mesh::default();
            for part in &parts {
                if side_of(part) == Some(side) {
                    mesh.append(&part.mesh);
                }
            }
            let found: Vec<&str> = parts.iter().map(|part| &*part.names[1]).take(12).collect();
            ensure!(
                !mesh.vertices.is_empty(),
                "no eyes were found among its meshes ({}); name the nodes LeftEye and RightEye, or give --eye-nodes LEFT,RIGHT",
                found.join(", ")
            );
            Ok(fit_sphere(&mesh))
        };
        let eyeballs = Pair { left: eyeball(Side::Left)?, right: eyeball(Side::Right)? };
        // Our lashes take the place of the file's.
        let skin: Vec<&Part> = parts
            .iter()
            .filter(|part| side_of(part).is_none() && !part.names[1].to_lowercase().contains("lash"))
            .collect();
        let count: usize = skin.iter().map(|part| part.mesh.vertices.len()).sum();
        ensure!(count <= MOST_VERTICES, "its skin has {count} vertices, and the limit is {MOST_VERTICES}; simplify it");
        let face = skin.iter().max_by_key(|part| part.mesh.vertices.len()).context("it has eyes but no skin")?;

        // Up is the face's own Y in most files, and one of the others in the rest.
        let axes = face.scene_from_node.matrix3;
        let mut first_error = None;
        for up in [axes.y_axis, Vec3A::Y, axes.z_axis, -axes.z_axis] {
            match in_head_frame(&skin, eyeballs, up.normalize_or_zero()) {
                Ok(head) => return Ok(head),
                Err(error) => first_error = first_error.or(Some(error)),
            }
        }
        Err(first_error.expect("every direction was tried"))
    }
}

/// Reads `LeftEye`, `eye.L`, `L_Eye`, `Eyeball_R` and their like.
fn named_side(name: &str) -> Option<Side> {
    let name = name.to_lowercase();
    let is_eye = name.contains("eye") && !NOT_EYEBALLS.iter().any(|other| name.contains(other));
    let rest = name.replace("eyeball", " ").replace("eye", " ");
    let says = |word: &str| {
        rest.contains(word) || rest.split(|letter: char| !letter.is_alphabetic()).any(|token| token == &word[..1])
    };
    if !is_eye {
        None
    } else if says("left") {
        Some(Side::Left)
    } else if says("right") {
        Some(Side::Right)
    } else {
        None
    }
}

/// The least-squares sphere, which suits half an eyeball too.
fn fit_sphere(mesh: &Mesh) -> Sphere {
    let (low, high) = mesh.bounds();
    let middle = low.midpoint(high);
    let size = (high - low).max_element();
    let mut normal = glam::DMat4::ZERO;
    let mut right = glam::DVec4::ZERO;
    for vertex in &mesh.vertices {
        let point = ((vertex.position - middle) / size).as_dvec3();
        let row = (2.0 * point).extend(1.0);
        normal += glam::DMat4::from_cols(row * row.x, row * row.y, row * row.z, row);
        right += row * point.length_squared();
    }
    let fit = (normal.inverse() * right).as_vec4();
    Sphere { centre: middle + size * fit.truncate(), radius: size * (fit.w + fit.truncate().length_squared()).sqrt() }
}

fn in_head_frame(parts: &[&Part], eyeballs: Pair<Sphere>, up: Vec3A) -> Result<Head> {
    let between = Vec3A::from(eyeballs.left.centre - eyeballs.right.centre);
    let origin = eyeballs.left.centre.midpoint(eyeballs.right.centre);
    let scale = 0.063 / between.length();
    let radii_m = Pair::from_fn(|side| eyeballs[side].radius * scale);
    ensure!(
        Side::BOTH.iter().all(|&side| (0.004..0.031).contains(&radii_m[side])),
        "its eyes are not two separate balls"
    );
    let Some(mut forward) = between.cross(up).try_normalize() else { bail!("its eyes stand one above the other") };
    // Some files name the eyes as the viewer sees them. The skull is always behind.
    let near_eyes = parts
        .iter()
        .flat_map(|part| &part.mesh.vertices)
        .map(|vertex| (vertex.position - origin) * scale)
        .filter(|offset| offset.length() < 0.2);
    let mut back = 0f32;
    let mut front = 0f32;
    for offset in near_eyes {
        let depth = offset.dot(forward.into());
        back = back.min(depth);
        front = front.max(depth);
    }
    let left = between.normalize() * if front > -back + 0.04 { -1.0 } else { 1.0 };
    forward = left.cross(up).normalize();
    let turn = Mat3A::from_cols(left, forward.cross(left), forward).transpose() * scale;
    let head_from_scene = Affine3A { matrix3: turn, translation: -(turn * Vec3A::from(origin)) };

    let mut head = Head {
        mesh: Mesh::default(),
        artist: Skin::default(),
        textures: Vec::new(),
        globes: Pair::from_fn(|_| Globe { centre_m: [0.0; 3], radius_m: 0.0 }),
    };
    for part in parts {
        let first = head.mesh.triangles.len();
        head.mesh.append(&part.mesh.clone().transformed(head_from_scene));
        if let Some(texture) = &part.texture {
            head.textures.push((first..head.mesh.triangles.len(), texture.clone()));
        }
    }
    head.artist = supplied_shapes(parts, turn);
    let skin = head.skin();
    for side in Side::BOTH {
        head.globes[side] =
            skin.fit_globe(side, Globe { centre_m: [side.sign() as f32 * 0.0315, 0.0, 0.0], radius_m: radii_m[side] })?;
    }
    // The head frame's origin lies between the fitted globes.
    let rise = Vec3::Y * head.globes.left.centre_m[1].midpoint(head.globes.right.centre_m[1]);
    head.mesh = head.mesh.transformed(Affine3A::from_translation(-rise));
    head.globes.left.centre_m[1] = 0.0;
    head.globes.right.centre_m[1] = 0.0;
    Ok(head)
}

/// Morph targets and weights that the file supplies under our names.
fn supplied_shapes(parts: &[&Part], turn: Mat3A) -> Skin {
    let vertices = || parts.iter().flat_map(|&part| (0..part.mesh.vertices.len()).map(move |index| (part, index)));
    let shape = |name: &str| -> Vec<[f32; 3]> {
        let mut displacements = Vec::new();
        if parts.iter().any(|part| part.morphs.contains_key(name)) {
            for (part, index) in vertices() {
                let in_scene: Vec3 =
                    part.morphs.get(name).and_then(|moves| moves.get(index).copied()).unwrap_or_default();
                displacements.push((turn * in_scene).to_array());
            }
        }
        displacements
    };
    let weights = |(part, index): (&Part, usize)| {
        let weight = |name: &str| {
            part.attributes
                .get(name)
                .and_then(|weights| weights.get(index))
                .filter(|weight| weight.is_finite())
                .map_or(1.0, |weight| weight.clamp(0.0, 2.0))
        };
        Strengths {
            skinning: weight("SKINNING"),
            unfolding: weight("UNFOLDING"),
            pressure: weight("PRESSURE"),
            wrinkles: weight("WRINKLES"),
            flesh: weight("FLESH"),
            progression: weight("PROGRESSION"),
            almond: weight("ALMOND"),
            push: weight("PUSH"),
            expression: weight("EXPRESSION"),
        }
    };
    Skin {
        closed: shape("lids_closed"),
        intermediate: shape("lids_intermediate"),
        surprised: shape("lids_surprised"),
        weights: vertices().map(weights).collect(),
        ..Skin::default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn eyes_are_known_by_their_usual_names() {
        for name in ["LeftEye", "eye.L", "L_Eye", "EyeLeft", "Eyeball_L", "mixamorig:LeftEye", "eyeL", "CC_Base_L_Eye"]
        {
            assert_eq!(named_side(name), Some(Side::Left), "{name}");
            assert_eq!(named_side(&name.replace("Left", "Right").replace('L', "R")), Some(Side::Right), "{name}");
        }
        for name in ["Head", "Eyes", "LeftEyelash", "eyebrow.L", "LeftArm"] {
            assert_eq!(named_side(name), None, "{name}");
        }
    }
}
