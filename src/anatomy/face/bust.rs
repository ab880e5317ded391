//! Makes a bust of a whole figure, in the head frame.

use glam::{Affine3A, Quat, Vec3, vec3};

use super::roles::is_called;
use crate::formats::gltf::{Node, Part};

/// The height at which a bust stands on its plinth.
pub const BASE_M: f32 = -0.33;
const HANGING_LEFT_ARM: Vec3 = vec3(0.2, -1.0, 0.0);
const FOREARM: [&str; 4] = ["forearm", "lowerarm", "lower_arm", "elbow"];

/// Avatars are saved with their arms held out.
pub fn lower_arms(parts: &mut [Part], head_from_scene: Affine3A) {
    let nodes = parts[0].nodes.clone();
    let place = |node: &Node| head_from_scene.transform_point3(node.scene_from_node.translation.into());
    for sign in [1.0, -1.0] {
        // Parents come first, so this is the forearm itself and not a bone that twists it.
        let Some(elbow) = nodes.iter().find(|node| is_called(&node.name, &FOREARM) && sign * place(node).x > 0.0)
        else {
            continue;
        };
        let Some(upper_arm) = elbow.parent else { continue };
        let shoulder = place(&nodes[upper_arm]);
        let Some(held) = (place(elbow) - shoulder).try_normalize() else { continue };
        let turn = Quat::from_rotation_arc(held, (HANGING_LEFT_ARM * vec3(sign, 1.0, 1.0)).normalize());
        let in_arm = Node::at_or_below(&nodes, |index| index == upper_arm);
        for part in parts.iter_mut() {
            for index in 0..part.mesh.vertices.len() {
                let weight = part.weight_on(&in_arm, index);
                let vertex = &mut part.mesh.vertices[index];
                vertex.position = vertex.position.lerp(shoulder + turn * (vertex.position - shoulder), weight);
                vertex.normal = vertex.normal.lerp(turn * vertex.normal, weight);
            }
        }
    }
}

/// Drops the triangles that lie wholly below the base. Drawing cuts the rest level.
pub fn cut(part: &mut Part) {
    let vertices = &part.mesh.vertices;
    part.mesh.triangles.retain(|triangle| triangle.iter().any(|&index| vertices[index as usize].position.y > BASE_M));
}
