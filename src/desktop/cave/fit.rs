//! Finds the place and size at which the whole exhibit lands on walls that exist.

use glam::{Mat4, Quat, Vec2, Vec3, vec3};

use super::{Calibration, Wall};
use crate::exhibit::placement::{OUTLINE_M, Placement, USUAL_EYE_HEIGHT_M, VIEWING_M};

/// A point may fall this far into the bezel or seam between two walls.
const SEAM_M: f32 = 0.015;
const SHRINK: f32 = 0.96;
const SHRINKS: i32 = 80;
/// Shifts of the exhibit's middle that are tried, as tangents, nearest first.
const SHIFTS: [f32; 15] = [0.0, 0.03, 0.06, 0.09, 0.12, 0.16, 0.2, 0.25, 0.3, 0.37, 0.45, 0.55, 0.7, 0.9, 1.2];

/// A wall as the fixed viewpoint sees it.
struct VisibleWall<'a> {
    wall: &'a Wall,
    clip_from_room: Mat4,
    /// The wall's half extent with its seams, in normalised device coordinates.
    reach: Vec2,
}

impl VisibleWall<'_> {
    fn shows(&self, point: Vec3) -> bool {
        let clip = self.clip_from_room * point.extend(1.0);
        Vec2::new(clip.x, clip.y).abs().cmplt(self.reach * clip.w).all()
    }
}

/// How the exhibit appears from the viewpoint.
struct Framing {
    /// Its apparent size, as a share of that in a headset.
    size: f32,
    yaw: f32,
    /// From the viewpoint to the exhibit's middle, at a depth of 1 m.
    towards: Vec3,
}

/// The largest placement that fits as the fixed viewpoint sees it, up to the size that a headset shows.
pub fn fit(calibration: &Calibration) -> Option<Placement> {
    let eye = calibration.viewer.position_m.as_vec3();
    let walls: Vec<VisibleWall> = calibration
        .lit_walls()
        .filter(|wall| wall.distance_m(eye) > 0.0)
        .map(|wall| VisibleWall {
            wall,
            clip_from_room: wall.view(eye).clip_from_room(),
            reach: 1.0 + 2.0 * SEAM_M / wall.size_m(),
        })
        .collect();
    let Framing { size, yaw, towards } = largest_framing(eye, &walls)?;

    // Stereo is most comfortable at the wall itself, so the exhibit stands there unless that would enlarge it.
    let mut depth_m = VIEWING_M / size;
    for VisibleWall { wall, .. } in &walls {
        let wall_depth_m = wall.distance_m(eye) / -towards.dot(wall.axes().z_axis);
        if wall_depth_m > 0.0 {
            depth_m = depth_m.min(wall_depth_m);
        }
    }
    let scale = if size == 1.0 { 1.0 } else { size * depth_m / VIEWING_M };
    let middle = (eye + towards * scale * VIEWING_M / size) / scale;
    let eyes = middle + Quat::from_rotation_y(yaw) * vec3(0.0, 0.0, VIEWING_M);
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

fn largest_framing(eye: Vec3, walls: &[VisibleWall]) -> Option<Framing> {
    let headings_deg = headings_deg(walls);
    let shifts = shifts_nearest_first();
    let is_shown = |point: Vec3| walls.iter().any(|wall| wall.shows(point));
    for shrinks in 0..SHRINKS {
        let size = SHRINK.powi(shrinks);
        for &degrees in &headings_deg {
            let yaw = (degrees as f32).to_radians();
            let turn = Quat::from_rotation_y(yaw);
            for shift in &shifts {
                // The exhibit looks the same from the viewpoint at any distance, so try it with its middle 1 m away.
                let towards = turn * shift.extend(-1.0);
                let in_room = |point: Vec3| eye + towards + turn * (point + Vec3::Z * VIEWING_M) * size / VIEWING_M;
                if OUTLINE_M.iter().all(|&point| is_shown(in_room(point))) {
                    return Some(Framing { size, yaw, towards });
                }
            }
        }
    }
    None
}

/// Headings square on to a wall, or to the middle of all the walls. Those nearest the room's front come first.
fn headings_deg(walls: &[VisibleWall]) -> Vec<i32> {
    let mut normals: Vec<Vec3> = walls.iter().map(|visible| visible.wall.axes().z_axis).collect();
    let summed: Vec3 = normals.iter().copied().sum();
    normals.extend([summed, Vec3::Z]);
    let mut headings = Vec::new();
    for normal in normals {
        let is_upright = normal.with_y(0.0).length() > 0.3;
        if is_upright {
            headings.push(normal.x.atan2(normal.z).to_degrees().round() as i32);
        }
    }
    headings.sort_by_key(|degrees| (degrees.abs(), *degrees));
    headings.dedup();
    headings.truncate(12);
    headings
}

fn shifts_nearest_first() -> Vec<Vec2> {
    // Zero would otherwise come twice.
    let both_ways = || SHIFTS.into_iter().flat_map(|shift| [shift, -shift]).skip(1);
    let mut shifts = Vec::new();
    for x in both_ways() {
        for y in both_ways() {
            shifts.push(Vec2::new(x, y));
        }
    }
    shifts.sort_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
    shifts
}
