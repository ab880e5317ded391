//! The muscles' shapes, in millimetres from the globe's centre along the head's axes.

use std::f32::consts::TAU;

use glam::{Affine3A, DQuat, FloatExt, Quat, Vec2, Vec3, vec2};

use crate::lids::{SCLERA_RADIUS_MM, ramp};
use crate::mesh::{Mesh, Vertex, rgb};
use crate::rig::muscle::{Muscle, in_head_axes};
use crate::rig::{EyeState, Side};

const ARC_POINTS: usize = 12;
const FREE_POINTS: usize = 14;
const AROUND: usize = 20;

/// A muscle's course from its insertion to its origin.
pub struct Course {
    pub points: Vec<Vec3>,
    /// Its width at the insertion and at the belly, and the belly's thickness.
    size_mm: [f32; 3],
    /// The share of its length that is tendon.
    tendon: f32,
    /// Its length looking straight ahead, over its length now.
    shortening: f32,
}

fn point(temporal_forward_up: [f64; 3], side: Side) -> Vec3 {
    in_head_axes(temporal_forward_up, side).as_vec3()
}

fn length_mm(points: &[Vec3]) -> f32 {
    points.windows(2).map(|pair| pair[0].distance(pair[1])).sum()
}

/// Over the globe from `insertion` until it can leave straight for `pulley`.
fn wrapped(insertion: Vec3, pulley: Vec3) -> Vec<Vec3> {
    let leaves = (insertion.length() / pulley.length()).min(1.0).acos();
    let (axis, arc) = (insertion.cross(pulley).normalize(), (insertion.angle_between(pulley) - leaves).max(0.04));
    (0..=ARC_POINTS)
        .map(|step| Quat::from_axis_angle(axis, arc * step as f32 / ARC_POINTS as f32) * insertion)
        .collect()
}

fn curve(from: Vec3, by: Vec3, to: Vec3) -> impl Iterator<Item = Vec3> {
    (1..=FREE_POINTS)
        .map(|step| step as f32 / FREE_POINTS as f32)
        .map(move |t| from.lerp(by, t).lerp(by.lerp(to, t), t))
}

fn path(muscle: Muscle, side: Side, turn: Quat) -> Vec<Vec3> {
    let anatomy = muscle.anatomy();
    let insertion = turn * point(anatomy.insertion, side).normalize() * SCLERA_RADIUS_MM;
    let (origin, pulley) = (point(anatomy.origin, side), point(anatomy.pulley, side));
    let is_oblique = matches!(muscle, Muscle::SuperiorOblique | Muscle::InferiorOblique);
    // A rectus's pulley gives way by half the eye's angle, as it does in the rig.
    let pulley = if is_oblique { pulley } else { Quat::IDENTITY.slerp(turn, 0.5) * pulley };
    let mut points = wrapped(insertion, pulley);
    let leaves = points[ARC_POINTS];
    match muscle {
        Muscle::InferiorOblique => points.extend(curve(leaves, leaves.midpoint(origin), origin)),
        Muscle::SuperiorOblique => {
            points.extend(curve(leaves, leaves.midpoint(pulley), pulley).step_by(3));
            points.extend(
                curve(pulley, pulley.midpoint(origin) + (pulley - leaves) * 0.12, origin)
                    .enumerate()
                    .map(|(step, at)| if step == 0 { pulley } else { at }),
            );
        }
        _ => points.extend(curve(leaves, leaves + (pulley - leaves).normalize() * 11.0, origin)),
    }
    // Where two cross, the superior rectus and the inferior oblique lie outside.
    let over_mm = if matches!(muscle, Muscle::SuperiorRectus | Muscle::InferiorOblique) { 1.0 } else { 0.0 };
    for (index, at) in points.iter_mut().enumerate() {
        *at = at.clamp_length_min(SCLERA_RADIUS_MM + 0.1 + (0.4 + over_mm) * ramp(2.0, 11.0, index as f32));
    }
    points
}

impl Course {
    pub fn of(muscle: Muscle, side: Side, eye: &EyeState) -> Course {
        let points = path(muscle, side, DQuat::from_array(eye.rotation).as_quat());
        // Insertions are 8.4 to 10.5 mm wide (Yalçin 2004), and bellies 3 to 5 mm thick (recalled).
        let (size_mm, tendon) = match muscle {
            Muscle::SuperiorOblique => ([8.0, 4.6, 3.2], 0.46),
            Muscle::InferiorOblique => ([8.0, 6.0, 2.4], 0.05),
            _ => ([8.8, 7.6, 3.0], 0.14),
        };
        Course {
            shortening: length_mm(&path(muscle, side, Quat::IDENTITY)) / length_mm(&points),
            points,
            size_mm,
            tendon,
        }
    }

    /// From the top of the upper lid's plate, which is at `lid_deg`, back over the superior rectus.
    pub fn levator(side: Side, lid_deg: f32) -> Course {
        let path = |lid_deg: f32| {
            let mut points =
                wrapped(Quat::from_rotation_x(-lid_deg.to_radians()) * Vec3::Z * 13.4, point([-1.5, -3.0, 16.5], side));
            points.extend(curve(
                points[ARC_POINTS],
                point([-3.0, -11.0, 21.0], side),
                point([-16.0, -31.7, 6.4], side),
            ));
            points
        };
        let points = path(lid_deg);
        Course {
            shortening: length_mm(&path(42.0)) / length_mm(&points),
            points,
            size_mm: [8.0, 4.4, 1.6],
            tendon: 0.2,
        }
    }

    /// A point that is clear of the other muscles.
    pub fn label_point(&self) -> Vec3 {
        self.points[ARC_POINTS + 2]
    }

    /// A flat strap that lies on the globe and swells into a belly behind it. `tint` colours its flesh.
    pub fn mesh(&self, tint: glam::Vec4) -> Mesh {
        let (total_mm, last) = (length_mm(&self.points), self.points.len() - 1);
        let (flesh, sinew) = (rgb(0xb5343a) * tint, rgb(0xefe3d6));
        let mut across = self.points[0].cross(self.points[1]).normalize();
        let rings: Vec<_> = (0..=last)
            .map(|index| {
                let forward = (self.points[(index + 1).min(last)] - self.points[index.saturating_sub(1)]).normalize();
                across = across.reject_from_normalized(forward).normalize();
                let share = length_mm(&self.points[..=index]) / total_mm;
                let belly = ramp(self.tendon - 0.06, self.tendon + 0.3, share) * ramp(1.2, 0.7, share);
                let [insertion_mm, width_mm, thickness_mm] = self.size_mm;
                let cord = if self.tendon > 0.4 { 1.5 } else { width_mm } * ramp(1.25, 0.6, share);
                let width = insertion_mm.lerp(cord, ramp(0.0, 0.24, share)).lerp(width_mm, belly);
                // Muscle keeps its volume, so it thickens as it shortens.
                let thickness = 0.3 + (0.5 + thickness_mm * belly * self.shortening.powi(2)) * ramp(0.0, 0.2, share);
                let colour =
                    sinew.lerp(flesh, ramp(self.tendon - 0.07, self.tendon + 0.08, share) * ramp(1.0, 0.9, share));
                (across, forward.cross(across), vec2(width, thickness) / 2.0, colour)
            })
            .collect();
        let rounds: [Vec2; AROUND + 1] =
            std::array::from_fn(|column| Vec2::from_angle(TAU * column as f32 / AROUND as f32 - TAU / 4.0));
        Mesh::grid(AROUND + 1, last + 1, |column, row| {
            let (centre, (across, outwards, half, colour), round) = (self.points[row], rings[row], rounds[column]);
            let flat = centre + across * round.x * half.x;
            let hugged = flat.lerp(flat.normalize() * centre.length(), ramp(19.0, 14.0, centre.length()));
            let fibre = if column % 2 == 0 { 1.0 } else { 0.74 };
            Vertex::new(hugged + outwards * (round.y + 0.8) * half.y, Vec2::ZERO, (colour * fibre).with_w(1.0))
        })
    }
}

/// The ring of cartilage that the superior oblique's tendon turns through.
pub fn trochlea(side: Side) -> Mesh {
    let profile: Vec<Vec2> =
        (0..=8).map(|step| Vec2::X * 1.9 + Vec2::from_angle(TAU * step as f32 / 8.0) * vec2(0.6, 1.2)).collect();
    let turn = Quat::from_rotation_y(-0.35 * side.sign() as f32);
    Mesh::lathe(&profile, 14, |_, vertex| vertex).transformed(Affine3A::from_rotation_translation(
        turn,
        point(Muscle::SuperiorOblique.anatomy().pulley, side) - Vec3::Z,
    ))
}
