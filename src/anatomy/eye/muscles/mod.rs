//! The muscles' shapes, in millimetres from the globe's centre along the head's axes.

mod labels;

pub use labels::{PerMuscle, label_points};

use std::f32::consts::TAU;

use glam::{Affine3A, DQuat, FloatExt, Quat, Vec2, Vec3, Vec4, vec2, vec3};
use smallvec::SmallVec;

use super::{retina, socket};
use crate::lids::SCLERA_RADIUS_MM;
use crate::maths::smoothstep;
use crate::rig::muscle::{Muscle, in_head_axes};
use crate::rig::{EyeState, Side};
use crate::scene::colour::rgb;
use crate::scene::mesh::{Mesh, Vertex};

const ARC_POINTS: usize = 12;
const FREE_POINTS: usize = 14;
const AROUND: usize = 20;

/// One for each point of a course.
type PerPoint<T> = SmallVec<[T; ARC_POINTS + FREE_POINTS + 6]>;

/// A muscle's course from its insertion to its origin.
pub struct Course {
    pub points: PerPoint<Vec3>,
    /// Its width at the insertion and at the belly, and the belly's thickness.
    size_mm: [f32; 3],
    /// The share of its length that is tendon.
    tendon: f32,
    /// Its length looking straight ahead, over its length now.
    shortening: f32,
}

/// A muscle's cross-section at one point of its course.
#[derive(Clone, Copy)]
struct Section {
    centre: Vec3,
    across: Vec3,
    outwards: Vec3,
    /// Half the width and half the thickness.
    half_size_mm: Vec2,
    colour: Vec4,
}

fn point(temporal_forward_up: [f64; 3], side: Side) -> Vec3 {
    in_head_axes(temporal_forward_up, side).as_vec3()
}

fn length_mm(points: &[Vec3]) -> f32 {
    points.windows(2).map(|pair| pair[0].distance(pair[1])).sum()
}

/// Over the globe from `insertion` until it can leave straight for `pulley`.
fn wrapped(insertion: Vec3, pulley: Vec3) -> PerPoint<Vec3> {
    let leaves = (insertion.length() / pulley.length()).min(1.0).acos();
    let axis = insertion.cross(pulley).normalize();
    let arc = (insertion.angle_between(pulley) - leaves).max(0.04);
    (0..=ARC_POINTS)
        .map(|step| Quat::from_axis_angle(axis, arc * step as f32 / ARC_POINTS as f32) * insertion)
        .collect()
}

fn curve(from: Vec3, by: Vec3, to: Vec3) -> impl Iterator<Item = Vec3> {
    (1..=FREE_POINTS)
        .map(|step| step as f32 / FREE_POINTS as f32)
        .map(move |t| from.lerp(by, t).lerp(by.lerp(to, t), t))
}

fn path(muscle: Muscle, side: Side, turn: Quat) -> PerPoint<Vec3> {
    let anatomy = muscle.anatomy();
    let insertion = turn * point(anatomy.insertion, side).normalize() * SCLERA_RADIUS_MM;
    let origin = point(anatomy.origin, side);
    let pulley = point(anatomy.pulley, side);
    // A rectus's pulley gives way by half the eye's angle.
    let pulley = if muscle.is_oblique() { pulley } else { Quat::IDENTITY.slerp(turn, 0.5) * pulley };
    let mut points = wrapped(insertion, pulley);
    let leaves = points[ARC_POINTS];
    match muscle {
        Muscle::InferiorOblique => points.extend(curve(leaves, leaves.midpoint(origin), origin)),
        Muscle::SuperiorOblique => {
            points.extend(curve(leaves, leaves.midpoint(pulley), pulley).step_by(3));
            let bend = pulley.midpoint(origin) + (pulley - leaves) * 0.12;
            // The pulley replaces the curve's first point, so that the tendon passes through the trochlea.
            points.push(pulley);
            points.extend(curve(pulley, bend, origin).skip(1));
        }
        _ => points.extend(curve(leaves, leaves + (pulley - leaves).normalize() * 11.0, origin)),
    }
    // Where two cross, the superior rectus and the inferior oblique lie outside.
    let over_mm = if matches!(muscle, Muscle::SuperiorRectus | Muscle::InferiorOblique) { 1.0 } else { 0.0 };
    for (index, at) in points.iter_mut().enumerate() {
        *at = at.clamp_length_min(SCLERA_RADIUS_MM + 0.1 + (0.4 + over_mm) * smoothstep(2.0, 11.0, index as f32));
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
            let insertion = Quat::from_rotation_x(-lid_deg.to_radians()) * Vec3::Z * 13.4;
            let pulley = point([-1.5, -3.0, 16.5], side);
            let bend = point([-3.0, -11.0, 21.0], side);
            let origin = point([-16.0, -31.7, 6.4], side);
            let mut points = wrapped(insertion, pulley);
            let leaves = points[ARC_POINTS];
            points.extend(curve(leaves, bend, origin));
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

    /// With this share of its width and thickness.
    pub fn thinned(self, share: f32) -> Course {
        Course { size_mm: self.size_mm.map(|size_mm| share * size_mm), ..self }
    }

    /// The right one. Its root turns with the globe, and its far end stays at the socket's apex.
    pub fn optic_nerve(eye: &EyeState) -> Course {
        let root = DQuat::from_array(eye.rotation).as_quat() * retina::in_eye(retina::disc_centre());
        let points = [root].into_iter().chain(curve(root, 1.8 * root, socket::APEX_MM + vec3(1.6, 0.0, -3.6)));
        Course { points: points.collect(), size_mm: [4.2; 3], tendon: 0.0, shortening: 1.0 }
    }

    /// A round cord.
    pub fn add_tube(&self, mesh: &mut Mesh) {
        mesh.add_grid(AROUND + 1, self.points.len(), |column, row| {
            let next = (row + 1).min(self.points.len() - 1);
            let turn = Quat::from_rotation_arc(Vec3::NEG_Z, (self.points[next] - self.points[next - 1]).normalize());
            let round = Vec2::from_angle(-TAU * column as f32 / AROUND as f32) * self.size_mm[0] / 2.0;
            Vertex::at(self.points[row] + turn * round.extend(0.0))
        });
    }

    /// `tint` colours its flesh.
    fn sections(&self, tint: Vec4) -> PerPoint<Section> {
        let total_mm = length_mm(&self.points);
        let last = self.points.len() - 1;
        let flesh = rgb(0xb5343a) * tint;
        let sinew = rgb(0xefe3d6);
        let mut across = self.points[0].cross(self.points[1]).normalize();
        let mut sections = PerPoint::new();
        let mut along_mm = 0.0;
        for index in 0..=last {
            let forward = (self.points[(index + 1).min(last)] - self.points[index.saturating_sub(1)]).normalize();
            across = across.reject_from_normalized(forward).normalize();
            along_mm += self.points[index.saturating_sub(1)].distance(self.points[index]);
            let share = along_mm / total_mm;
            let belly = smoothstep(self.tendon - 0.06, self.tendon + 0.3, share) * smoothstep(1.2, 0.7, share);
            let [insertion_mm, width_mm, thickness_mm] = self.size_mm;
            let cord = if self.tendon > 0.4 { 1.5 } else { width_mm } * smoothstep(1.25, 0.6, share);
            let width = insertion_mm.lerp(cord, smoothstep(0.0, 0.24, share)).lerp(width_mm, belly);
            // Muscle keeps its volume, so it thickens as it shortens.
            let thickness = 0.3 + (0.5 + thickness_mm * belly * self.shortening.powi(2)) * smoothstep(0.0, 0.2, share);
            let colour = sinew
                .lerp(flesh, smoothstep(self.tendon - 0.07, self.tendon + 0.08, share) * smoothstep(1.0, 0.9, share));
            sections.push(Section {
                centre: self.points[index],
                across,
                outwards: forward.cross(across),
                half_size_mm: vec2(width, thickness) / 2.0,
                colour,
            });
        }
        sections
    }

    /// A flat strap that lies on the globe and swells into a belly behind it.
    pub fn add_strap(&self, tint: Vec4, mesh: &mut Mesh) {
        let sections = self.sections(tint);
        let rounds: [Vec2; AROUND + 1] =
            std::array::from_fn(|column| Vec2::from_angle(TAU * column as f32 / AROUND as f32 - TAU / 4.0));
        mesh.add_grid(AROUND + 1, sections.len(), |column, row| {
            let fibre = if column % 2 == 0 { 1.0 } else { 0.74 };
            Vertex::new(sections[row].point(rounds[column]), Vec2::ZERO, (sections[row].colour * fibre).with_w(1.0))
        });
    }
}

impl Section {
    /// `round` is on the unit circle for a point of its surface.
    fn point(&self, round: Vec2) -> Vec3 {
        let Section { centre, across, outwards, half_size_mm, .. } = *self;
        let flat = centre + across * round.x * half_size_mm.x;
        let hugged = flat.lerp(flat.normalize() * centre.length(), smoothstep(19.0, 14.0, centre.length()));
        hugged + outwards * (round.y + 0.8) * half_size_mm.y
    }
}

/// The ring of cartilage that the superior oblique's tendon turns through.
pub fn trochlea(side: Side) -> Mesh {
    let profile: Vec<Vec2> =
        (0..=8).map(|step| Vec2::X * 1.9 + Vec2::from_angle(TAU * step as f32 / 8.0) * vec2(0.6, 1.2)).collect();
    let turn = Quat::from_rotation_y(-0.35 * side.sign() as f32);
    let centre = point(Muscle::SuperiorOblique.anatomy().pulley, side) - Vec3::Z;
    Mesh::lathe(&profile, 14, |_, vertex| vertex).transformed(Affine3A::from_rotation_translation(turn, centre))
}

#[cfg(test)]
mod tests {
    use strum::VariantArray;

    use super::*;
    use crate::rig::muscle::in_head_axes;
    use crate::rig::{Pair, Rig, Stimulus, Subject};

    pub fn looking_at(x: f64, y: f64) -> Pair<EyeState> {
        Rig::new(&Subject::default(), &Stimulus { target_m: Some([x, y, 5.0]), ..Stimulus::default() }, 0).state().eyes
    }

    #[test]
    fn muscles_stay_on_the_globe() {
        for eyes in [(9.0, 9.0), (9.0, -9.0), (-9.0, 9.0), (-9.0, -9.0)].map(|(x, y)| looking_at(x, y)) {
            for side in Side::BOTH {
                for &muscle in Muscle::VARIANTS {
                    let points = Course::of(muscle, side, &eyes[side]).points;
                    let insertion =
                        glam::DQuat::from_array(eyes[side].rotation) * in_head_axes(muscle.anatomy().insertion, side);
                    assert!(points[0].distance(insertion.normalize().as_vec3() * 12.0) < 0.15);
                    assert!(points.iter().all(|point| point.length() >= 12.0));
                }
            }
        }
    }

    #[test]
    fn a_muscle_thickens_as_it_shortens() {
        let thickness = |x| {
            let course = Course::of(Muscle::LateralRectus, Side::Left, &looking_at(x, 0.0).left);
            let mesh = Mesh::built(|mesh| course.add_strap(glam::Vec4::ONE, mesh));
            mesh.vertices.chunks(21).map(|ring| ring[0].position.distance(ring[10].position)).fold(0.0, f32::max)
        };
        assert!(thickness(4.0) > 1.3 * thickness(-4.0));
    }
}
