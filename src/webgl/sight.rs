//! How large the subject's own view is drawn.

use glam::{UVec2, Vec3Swizzles};

use crate::scene::{Geometry, Material, Scene, View};

const SMALLEST: UVec2 = UVec2::splat(32);

/// Little larger than it is shown, in a picture from `view` that is `height` pixels high. Its sides are powers of two, so
/// they seldom change.
pub fn size(scene: &Scene, view: &View, height: u32, largest: UVec2) -> UVec2 {
    let shown = scene.draws.iter().find_map(|draw| {
        let (Material::Vision(_), Geometry::Dynamic(triangles)) = (&draw.material, &draw.geometry) else { return None };
        // It is a rectangle about its own origin.
        let [corner, ..] = scene.dynamic_mesh.triangles[triangles.start as usize];
        let half_size = scene.dynamic_mesh.vertices[corner as usize].position.xy().abs();
        let size_m = 2.0 * half_size * draw.room_from_mesh.x_axis.length();
        let pixel_m = view.pixel_m(height as f32) * view.position.distance(draw.room_from_mesh.translation.into());
        Some((size_m / pixel_m).as_uvec2())
    });
    shown.map_or(largest, |pixels| pixels.clamp(SMALLEST, largest).map(u32::next_power_of_two))
}
