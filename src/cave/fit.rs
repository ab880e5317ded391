//! Finds the place and size at which the whole exhibit lands on walls that exist.

use glam::{Quat, Vec2, Vec3, vec3};

use super::Calibration;
use crate::exhibit::layout::{OUTLINE_M, Placement, USUAL_EYE_HEIGHT_M, VIEWING_M};

/// A point may fall this far into the bezel or seam between two walls.
const SEAM_M: f32 = 0.015;
const SHRINK: f32 = 0.96;
const SHRINKS: i32 = 80;
/// Shifts of the exhibit's middle that are tried, as tangents, nearest first.
const SHIFTS: [f32; 15] = [0.0, 0.03, 0.06, 0.09, 0.12, 0.16, 0.2, 0.25, 0.3, 0.37, 0.45, 0.55, 0.7, 0.9, 1.2];

/// The largest that fits as the fixed viewpoint sees it, up to the size that a headset shows.
pub fn fit(calibration: &Calibration) -> Option<Placement> {
    let eye = calibration.viewer.position_m.as_vec3();
    let walls: Vec<_> = calibration
        .lit_walls()
        .map(|wall| (wall, wall.view(eye).clip_from_room(), 1.0 + 2.0 * SEAM_M / wall.size_m()))
        .filter(|(wall, ..)| wall.distance_m(eye) > 0.0)
        .collect();
    let lands = |point: Vec3| {
        walls.iter().any(|(_, clip_from_room, reach)| {
            let clip = *clip_from_room * point.extend(1.0);
            clip.truncate().truncate().abs().cmplt(*reach * clip.w).all()
        })
    };
    // Square on to a wall, or to the middle of them all; the room's own front is preferred.
    let heading =
        |normal: Vec3| (normal.x.atan2(normal.z).to_degrees().round() as i32, normal.with_y(0.0).length() > 0.3);
    let normals = || walls.iter().map(|(wall, ..)| wall.axes().z_axis);
    let mut headings: Vec<i32> = normals()
        .chain([normals().sum(), Vec3::Z])
        .map(heading)
        .filter_map(|(degrees, upright)| upright.then_some(degrees))
        .collect();
    headings.sort_by_key(|degrees| (degrees.abs(), *degrees));
    headings.dedup();
    headings.truncate(12);
    let both_ways = || SHIFTS.into_iter().flat_map(|shift| [shift, -shift]).skip(1);
    let mut shifts: Vec<Vec2> = both_ways().flat_map(|x| both_ways().map(move |y| Vec2::new(x, y))).collect();
    shifts.sort_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));

    let tries = (0..SHRINKS)
        .flat_map(|shrinks| headings.iter().map(move |&degrees| (SHRINK.powi(shrinks), (degrees as f32).to_radians())));
    let (size, yaw, towards) = tries.into_iter().find_map(|(size, yaw)| {
        let turn = Quat::from_rotation_y(yaw);
        // How it looks from the viewpoint is the same at any distance, so try it with its middle 1 m away.
        let fits = |towards: &Vec3| {
            OUTLINE_M
                .iter()
                .all(|&point| lands(eye + *towards + turn * (point + Vec3::Z * VIEWING_M) * size / VIEWING_M))
        };
        Some((size, yaw, shifts.iter().map(|shift| turn * shift.extend(-1.0)).find(fits)?))
    })?;

    // Stereo is easiest on the eyes at the wall itself, so it stands there unless that would enlarge it.
    let to_wall = |(wall, ..): &(&super::Wall, _, _)| {
        Some(wall.distance_m(eye) / -towards.dot(wall.axes().z_axis)).filter(|depth| *depth > 0.0)
    };
    let depth_m = walls.iter().filter_map(to_wall).fold(VIEWING_M / size, f32::min);
    let scale = if size == 1.0 { 1.0 } else { size * depth_m / VIEWING_M };
    let eyes =
        (eye + towards * scale * VIEWING_M / size) / scale + Quat::from_rotation_y(yaw) * vec3(0.0, 0.0, VIEWING_M);
    let on_real_floor = (1.0..2.2).contains(&eyes.y);
    Some(Placement {
        eyes,
        yaw,
        eye_height_m: if on_real_floor { eyes.y } else { USUAL_EYE_HEIGHT_M },
        room_scale: scale,
        walls_deg: Some((1.3 * size).atan().to_degrees()),
        ..Placement::default()
    })
}
