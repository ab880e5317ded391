//! The skin round both eyes and their brows as a relief, which can be framed and drawn alone.

use glam::{FloatExt, Vec2, Vec3, Vec3Swizzles, vec2};

use super::{Role, Surface};
use crate::maths::smoothstep;
use crate::scene::mesh::Mesh;

/// The band's middle, and half its width and height.
const MIDDLE_M: Vec2 = vec2(0.0, 0.0075);
const HALF_SIZE_M: Vec2 = vec2(0.056, 0.0235);
/// The plane of its rim, in front of the eyes' centres.
pub const RIM_M: f32 = 0.009;
/// Beyond this share of the way out, which is clear of the globes, it is bent into that plane.
const TRUE_SHARE: f32 = 0.86;
/// The nose and the brows are pressed back to here, which is just clear of a shut lid.
pub const FRONT_M: f32 = 0.0165;
/// The share of its depth that pressed skin keeps, or the inside of a nostril would show through the nose.
const KEPT_DEPTH: f32 = 0.015;
/// Skin further back is not the face.
const BACK_M: f32 = -0.035;

/// 1 on the rim, which is a rectangle with rounded corners. `point` is from the middle.
fn outwards(point: Vec2) -> f32 {
    outwards_to_sixth(point).sqrt().cbrt()
}

/// It takes no root, which is all that most points need.
fn outwards_to_sixth(point: Vec2) -> f32 {
    let shares = point / HALF_SIZE_M;
    (shares * shares * shares).length_squared()
}

/// Those of a surface that it takes. Only skin has any.
pub(super) fn triangles(mesh: &Mesh, surface: &Surface) -> Vec<[u32; 3]> {
    let skin = if surface.role == Role::Skin { &mesh.triangles[surface.triangles.clone()] } else { &[] };
    let is_inside = |&index: &u32| {
        let point = mesh.vertices[index as usize].position;
        // A smile draws skin in from below the rim.
        outwards(vec2(point.x, point.y.max(0.78 * point.y)) - MIDDLE_M) < 1.03 && point.z > BACK_M
    };
    skin.iter().copied().filter(|triangle| triangle.iter().any(is_inside)).collect()
}

/// The point of the rim in a direction.
pub fn rim(radians: f32) -> Vec2 {
    let point = Vec2::from_angle(radians) * HALF_SIZE_M;
    MIDDLE_M + point / outwards(point)
}

pub fn contains(point: Vec3) -> bool {
    outwards_to_sixth(point.xy() - MIDDLE_M) < 0.95f32.powi(6)
}

/// Where a point that it contains lies in the relief. `place_eye_band` in `shaders/skin.wgsl` does this for the skin.
pub fn pressed(point: Vec3) -> Vec3 {
    let from_middle = point.xy() - MIDDLE_M;
    let depth = point.z.min(FRONT_M.lerp(point.z, KEPT_DEPTH));
    if outwards_to_sixth(from_middle) < TRUE_SHARE.powi(6) {
        return point.with_z(depth);
    }
    point.with_z(depth.lerp(RIM_M.lerp(point.z, KEPT_DEPTH), smoothstep(TRUE_SHARE, 0.96, outwards(from_middle))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shader_presses_the_skin_by_the_same_figures() {
        let pair = |Vec2 { x, y }| format!("vec2f({x:?}, {y:?})");
        for (name, value) in [
            ("MIDDLE", pair(MIDDLE_M)),
            ("HALF_SIZE", pair(HALF_SIZE_M)),
            ("RIM_DEPTH", RIM_M.to_string()),
            ("TRUE_SHARE", TRUE_SHARE.to_string()),
            ("FRONT", FRONT_M.to_string()),
            ("KEPT_DEPTH", KEPT_DEPTH.to_string()),
        ] {
            let line = format!("const {name} = {value};");
            assert!(include_str!("../../../shaders/skin.wgsl").contains(&line), "{line}");
        }
    }
}
