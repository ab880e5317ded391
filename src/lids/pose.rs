//! Poses one eye's lids. Lengths are millimetres of a 12 mm globe, about its centre.

use std::array::from_fn;

use glam::{DQuat, Vec3};
use rapier3d::parry::query::PointQuery;
use rapier3d::parry::shape::Ball;

use super::shapes::{Blend, CLEARANCE_MM, FIELD_COUNT, FLESH, Fields, SLIDE};
use super::{Globe, Tuning};
use crate::maths::{smoothstep, soft_positive};
use crate::rig::{EyeState, Side};

/// A 12 mm sphere (Filip 2018) centred 13 mm behind the vertex meets Navarro's cornea at the limbus.
pub const SCLERA_RADIUS_MM: f32 = 12.0;
pub const CORNEA_APEX_MM: f32 = 13.0;
pub const LIMBUS_RADIUS_MM: f32 = 5.9;
/// The sphere through the apex and the limbus, which the true conic stays just inside.
const CORNEA_RADIUS_MM: f32 = 8.08;
const SCLERA: Ball = Ball { radius: SCLERA_RADIUS_MM + CLEARANCE_MM };
const CORNEA: Ball = Ball { radius: CORNEA_RADIUS_MM };

const BATCH_POINTS: usize = 16;

pub const MARGIN_POINTS: usize = 29;
/// The inner and outer edge of a lid's margin, from corner to corner towards +X.
pub type Margin = [[Vec3; 2]; MARGIN_POINTS];

#[derive(Clone, Copy, Debug)]
pub struct Point {
    pub fields: Fields,
    pub direction: Vec3,
    pub radius_mm: f32,
    /// Changes of radius: by unfolding (x), and by the bulge (y) and wrinkles (z) of pressure.
    pub radial_mm: Vec3,
    pub push: f32,
}

impl Point {
    pub fn new(direction: Vec3, radius_mm: f32, fields: Fields) -> Point {
        Point { fields, direction, radius_mm, radial_mm: Vec3::ZERO, push: 1.0 }
    }
}

/// Some points, with their like numbers side by side, so that the processor places several at once.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "web", derive(serde::Serialize, serde::Deserialize))]
pub struct Batch {
    fields: [[f32; BATCH_POINTS]; FIELD_COUNT],
    direction: [[f32; BATCH_POINTS]; 3],
    radius_mm: [f32; BATCH_POINTS],
    radial_mm: [[f32; BATCH_POINTS]; 3],
    push: [f32; BATCH_POINTS],
}

impl Batch {
    /// The last is filled up with repeats.
    pub fn all(points: &[Point]) -> Vec<Batch> {
        points.chunks(BATCH_POINTS).map(|points| Batch::new(from_fn(|index| points[index % points.len()]))).collect()
    }

    fn new(points: [Point; BATCH_POINTS]) -> Batch {
        Batch {
            fields: from_fn(|field| points.map(|point| point.fields[field])),
            direction: from_fn(|axis| points.map(|point| point.direction[axis])),
            radius_mm: points.map(|point| point.radius_mm),
            radial_mm: from_fn(|axis| points.map(|point| point.radial_mm[axis])),
            push: points.map(|point| point.push),
        }
    }

    #[inline(always)]
    fn point(&self, index: usize) -> Point {
        Point {
            fields: from_fn::<_, FIELD_COUNT, _>(|field| self.fields[field][index]).into(),
            direction: from_fn(|axis| self.direction[axis][index]).into(),
            radius_mm: self.radius_mm[index],
            radial_mm: from_fn(|axis| self.radial_mm[axis][index]).into(),
            push: self.push[index],
        }
    }

    fn places(&self, pose: &Pose) -> impl Iterator<Item = Vec3> + use<> {
        let [mut x, mut y, mut z] = [[0.0; BATCH_POINTS]; 3];
        for index in 0..BATCH_POINTS {
            [x[index], y[index], z[index]] = pose.place(&self.point(index)).into();
        }
        (0..BATCH_POINTS).map(move |index| Vec3::new(x[index], y[index], z[index]))
    }
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "web", derive(serde::Serialize, serde::Deserialize))]
pub struct BoundEye {
    pub side: Side,
    pub globe: Globe,
    /// These three have an entry, or a point, for each vertex that moves.
    pub vertices: Vec<u32>,
    pub points: Vec<Batch>,
    pub distances_mm: Vec<f32>,
    /// The points of the upper and then the lower [`Margin`].
    pub markers: Vec<Batch>,
}

impl BoundEye {
    pub fn pose(&self, eye: &EyeState, tuning: &Tuning, positions: &mut [[f32; 3]]) {
        let pose = Pose::new(self.side, eye, tuning);
        let centre = Vec3::from(self.globe.centre_m);
        let scale = self.globe.radius_m / SCLERA_RADIUS_MM;
        for (batch, vertices) in self.points.iter().zip(self.vertices.chunks(BATCH_POINTS)) {
            for (&vertex, place) in vertices.iter().zip(batch.places(&pose)) {
                positions[vertex as usize] = (centre + scale * place).into();
            }
        }
    }

    pub fn margins(&self, eye: &EyeState, tuning: &Tuning) -> [Margin; 2] {
        let pose = Pose::new(self.side, eye, tuning);
        let places = self.markers.iter().flat_map(|batch| batch.places(&pose));
        let mut margins = [Margin::default(); 2];
        for (edge, place) in margins.as_flattened_mut().as_flattened_mut().iter_mut().zip(places) {
            *edge = place;
        }
        margins
    }
}

pub struct Pose {
    blend: Blend,
    cornea_centre: Vec3,
    radial: Vec3,
    push: f32,
    push_reach_mm: f32,
}

impl Pose {
    pub fn new(side: Side, eye: &EyeState, tuning: &Tuning) -> Pose {
        let gaze = DQuat::from_array(eye.rotation).as_quat().mul_vec3(Vec3::Z).normalize_or(Vec3::Z);
        let strengths = &tuning.strengths;
        let blend = Blend::new(eye, side.sign() as f32, gaze, strengths);
        let squeeze = eye.expression.au7.max(eye.expression.au44) as f32;
        let pressure = smoothstep(0.2, 0.0, blend.openness) * (0.6 + 0.4 * squeeze);
        let unfolding = (1.0 - blend.openness).max(0.0).powf(tuning.unfolding_pace);
        Pose {
            cornea_centre: gaze * (CORNEA_APEX_MM - CORNEA_RADIUS_MM),
            radial: Vec3::new(
                unfolding * strengths.unfolding,
                pressure * strengths.pressure,
                pressure * strengths.wrinkles,
            ),
            push: strengths.push,
            push_reach_mm: tuning.push_reach_mm,
            blend,
        }
    }

    /// It has no branch that the compiler must keep, so a [`Batch`] is placed in parallel.
    #[inline(always)]
    pub fn place(&self, point: &Point) -> Vec3 {
        self.raise(point, self.turn(point))
    }

    #[inline(always)]
    fn turn(&self, point: &Point) -> Vec3 {
        let (up, ahead) = sin_cos(dot(&point.fields, &self.blend.elevation).to_radians());
        let azimuth_deg =
            point.fields[FLESH] * self.blend.azimuth[FLESH] + point.fields[SLIDE] * self.blend.azimuth[SLIDE];
        let (aside, straight) = sin_cos(azimuth_deg.to_radians());
        let Vec3 { x, y, z } = point.direction;
        let pitched_y = y * ahead + z * up;
        let pitched_z = z * ahead - y * up;
        Vec3::new(x * straight + pitched_z * aside, pitched_y, pitched_z * straight - x * aside)
    }

    #[inline(always)]
    fn raise(&self, point: &Point, direction: Vec3) -> Vec3 {
        let radius_mm = point.radius_mm + self.radial.dot(point.radial_mm);
        direction * (radius_mm + self.push * point.push * self.push_mm(direction, radius_mm))
    }

    /// How far the two balls push a point outwards. The cornea lifts the whole thickness of the lid,
    /// more softly and less far the higher the point lies, so that its bulge shows on the outside.
    #[inline(always)]
    fn push_mm(&self, direction: Vec3, radius_mm: f32) -> f32 {
        let height_mm = (radius_mm - SCLERA.radius).max(0.0);
        let sunk_mm = if height_mm > 0.0 { 0.0 } else { -SCLERA.distance_to_local_point(direction * radius_mm, false) };
        let foot = direction * SCLERA_RADIUS_MM - self.cornea_centre;
        let softness_mm = 0.4 + 0.4 * height_mm;
        // The cornea's normal leans up to 18° from the radius, which makes the way out a little longer.
        let lift_mm = 1.04 * soft_positive(-CORNEA.distance_to_local_point(foot, false), softness_mm);
        sunk_mm
            + if height_mm < self.push_reach_mm {
                lift_mm * smoothstep(self.push_reach_mm, 0.0, height_mm)
            } else {
                0.0
            }
    }
}

/// As four separate sums, which the processor overlaps.
#[inline(always)]
fn dot(one: &Fields, other: &Fields) -> f32 {
    let term = |field: usize| one[field] * other[field];
    let sum = |first: usize| term(first) + term(first + 4) + term(first + 8);
    (sum(0) + sum(1)) + (sum(2) + sum(3))
}

/// Sine and cosine by their series, which need no division and are within 0.00003 up to 60°.
fn sin_cos(angle: f32) -> (f32, f32) {
    let square = angle * angle;
    let fourth = square * square;
    let sine = angle * ((1.0 - square * (1.0 / 6.0)) + fourth * (1.0 / 120.0 - square * (1.0 / 5040.0)));
    let cosine = (1.0 - square * 0.5) + fourth * (1.0 / 24.0 - square * (1.0 / 731.0));
    (sine, cosine)
}

pub fn direction(azimuth_deg: f32, elevation_deg: f32) -> Vec3 {
    crate::rig::angles::direction_of(glam::dvec2(azimuth_deg.into(), elevation_deg.into())).as_vec3()
}

/// From the centre to the surface of an eye that looks straight ahead.
pub fn surface_radius_mm(direction: Vec3) -> f32 {
    let cornea_centre = Vec3::Z * (CORNEA_APEX_MM - CORNEA_RADIUS_MM);
    SCLERA_RADIUS_MM - CORNEA.distance_to_local_point(direction * SCLERA_RADIUS_MM - cornea_centre, false).min(0.0)
}
