//! The built-in left eye's lids, as rings that run from the margin out to the surveyed face.
//! Millimetres in the head frame.

use std::f32::consts::PI;

use glam::{FloatExt, Vec2, Vec3, vec2, vec3};
use rapier3d::na::{DMatrix, DVector};

use super::survey::Survey;
use crate::lids::SCLERA_RADIUS_MM;
use crate::maths::{smoothstep, soft_positive};

pub const CENTRE_MM: Vec3 = vec3(31.5, 0.0, 0.0);
/// From the globe's centre. The opening is about 27 mm wide, with the outer corner 2 mm the higher
/// (Price 2009; Rhee 2012) and the inner one off the globe (van den Bosch 1999).
const INNER_CORNER_MM: Vec2 = vec2(-13.8, -1.4);
const OUTER_CORNER_MM: Vec2 = vec2(11.5, 0.6);
const INNER_CORNER_DEPTH_MM: f32 = 7.4;
/// The margin is 1.8 mm thick, and the crease lies about 6 mm above it (Cartwright 1994) with the lid shut.
const THICKNESS_MM: f32 = 1.75;
const CREASE_MM: [f32; 2] = [4.0, 3.0];
const CONTACT_MM: f32 = SCLERA_RADIUS_MM + 0.08;
const PLATE_RINGS: usize = 5;
const FOLD_RINGS: usize = 12;

/// A line of vertices from under the margin to the crease.
struct Spoke {
    points: Vec<Vec3>,
    /// How much of a fold hangs beyond it.
    fold: f32,
}

/// `rim` runs from the inner corner's side over the top and back underneath, and `outer` is the place
/// in it level with the outer corner. Each line returned runs from the margin towards that rim point.
pub fn lids(survey: &Survey, rim: &[Vec3], outer: usize) -> Vec<Vec<Vec3>> {
    let mut lengths = vec![0.0];
    for index in 0..rim.len() {
        lengths.push(lengths[index] + rim[index].truncate().distance(rim[(index + 1) % rim.len()].truncate()));
    }
    let spoke_to = |index: usize| {
        let (lid, share) = if index <= outer {
            (0, lengths[index] / lengths[outer])
        } else {
            (1, (lengths[rim.len()] - lengths[index]) / (lengths[rim.len()] - lengths[outer]))
        };
        spoke(lid, share)
    };
    let spokes: Vec<Spoke> = (0..rim.len()).map(spoke_to).collect();
    let crease = |spoke: &Spoke| spoke.points[spoke.points.len() - 1];

    // Two rings of the survey fix the height and slope at which the patch joins it.
    let surveyed = |point: Vec2| point.extend(survey.depth_mm(point));
    let joins =
        rim.iter().step_by(3).flat_map(|point| [*point, surveyed(point.truncate().lerp(CENTRE_MM.truncate(), 0.07))]);
    let sheet = ThinPlate::through(joins.chain(spokes.iter().step_by(3).map(crease)).collect());

    let extend = |(spoke, &rim): (Spoke, &Vec3)| {
        let start = crease(&spoke);
        let misses = [start, rim].map(|point| point.z - sheet.depth_mm(point.truncate()));
        let fold = (1..FOLD_RINGS).map(|ring| {
            let share = (ring as f32 / FOLD_RINGS as f32).powf(1.55);
            let point = start.truncate().lerp(rim.truncate(), share);
            let out_mm = point.distance(start.truncate());
            let hang = spoke.fold * (1.0 - (-out_mm / 0.7).exp()) * smoothstep(1.0, 0.0, share).powi(2);
            (point - Vec2::Y * 0.35 * hang)
                .extend(sheet.depth_mm(point) + misses[0].lerp(misses[1], share) + 1.7 * hang)
        });
        spoke.points.iter().copied().chain(fold).collect()
    };
    let softness: Vec<f32> = spokes.iter().map(|spoke| 1.0 - smoothstep(0.15, 0.7, spoke.fold)).collect();
    let mut lines: Vec<Vec<Vec3>> = spokes.into_iter().zip(rim).map(extend).collect();
    soften(&mut lines, &softness);
    lines
}

/// Only the upper lid has a sharp crease. Elsewhere the plate runs smoothly into the face.
fn soften(lines: &mut [Vec<Vec3>], softness: &[f32]) {
    for _ in 0..14 {
        for index in 0..lines.len() {
            let before = (index + lines.len() - 1) % lines.len();
            let after = (index + 1) % lines.len();
            for ring in 5..lines[index].len() - 1 {
                let mean = lines[index][ring - 1]
                    .midpoint(lines[index][ring + 1])
                    .lerp(lines[before][ring].midpoint(lines[after][ring]), 0.25);
                lines[index][ring] =
                    lines[index][ring].lerp(mean, 0.7 * softness[index] * smoothstep(19.0, 12.0, ring as f32));
            }
        }
    }
}

/// The margin's inner edge seen from in front, `share` of the way round a lid from the inner corner.
fn outline(lid: usize, share: f32) -> Vec2 {
    let along = share.lerp((1.0 - (PI * share).cos()) / 2.0, 0.75);
    // The upper peak lies a little towards the nose and the lower one towards the temple. Both
    // narrow to the lacrimal lake that holds the caruncle.
    let arch = (PI * along.powf([1.0, 1.3][lid])).sin().max(0.0).powf([0.85, 0.8][lid]);
    let lake = 1.0 - [0.3, 0.2][lid] * smoothstep(0.0, 0.08, along) * smoothstep(0.36, 0.08, along);
    INNER_CORNER_MM.lerp(OUTER_CORNER_MM, along) + Vec2::Y * [4.6, -5.1][lid] * arch * lake
}

fn spoke(lid: usize, share: f32) -> Spoke {
    let on_outline = outline(lid, share);
    let on_globe = (CONTACT_MM.powi(2) - on_outline.length_squared()).max(0.0).sqrt();
    let lake = smoothstep(0.0, -6.0, on_outline.x);
    let inner = on_outline.extend(on_globe + lake * soft_positive(INNER_CORNER_DEPTH_MM - on_globe, 2.6));
    let off_globe = smoothstep(0.0, 4.0, inner.length() - CONTACT_MM);

    let outwards = inner.normalize().lerp(Vec3::Z, 0.25 * smoothstep(-12.0, 0.0, on_outline.x)).normalize();
    let away = vec2(-(PI * share).cos() * 0.9, [1.0, -1.0][lid] * (PI * share).sin()).extend(0.0);
    let away = away.reject_from(outwards).normalize();
    let middle = (PI * share).sin().max(0.0);
    let thickness_mm = THICKNESS_MM * (0.6 + 0.4 * middle) * [1.05, 0.85][lid] * (1.0 - 0.5 * off_globe);

    // The lining runs straight in to the globe, which also floors the inner corner.
    let mut points = vec![(inner + away * 0.9).normalize() * CONTACT_MM];
    points.extend(
        [(0.0, 0.0), (0.3, -0.04), (0.65, 0.0), (0.88, 0.16), (1.0, 0.5)]
            .map(|(out, back)| inner + outwards * thickness_mm * out + away * back),
    );
    // The plate lies on the globe, and flattens where the lid leaves it.
    let start = points[points.len() - 1];
    let plate_mm = 0.9 + (CREASE_MM[lid] - 0.9) * middle.powf(0.8);
    for ring in 1..=PLATE_RINGS {
        let share = ring as f32 / PLATE_RINGS as f32;
        let flat = start + away * plate_mm * share + outwards * 0.1 * (PI * share).sin();
        let curved = flat.normalize() * (start.length() + 0.12 * (PI * share).sin());
        points.push(curved.lerp(flat + Vec3::Z * 0.1 * plate_mm * share, off_globe.max(1.0 - middle)));
    }
    Spoke { points: points.into_iter().map(|point| point + CENTRE_MM).collect(), fold: [middle.powf(0.7), 0.0][lid] }
}

/// The least bent height field through some points.
struct ThinPlate {
    points: Vec<Vec3>,
    weights: DVector<f64>,
}

impl ThinPlate {
    fn through(points: Vec<Vec3>) -> ThinPlate {
        let count = points.len();
        let mut system = DMatrix::zeros(count + 3, count + 3);
        for (row, point) in points.iter().enumerate() {
            for (column, term) in Self::terms(&points, point.truncate()).enumerate() {
                // Regularising the diagonal keeps close points from making ripples.
                let entry = if row == column { 0.3 } else { term };
                system[(row, column)] = entry;
                system[(column, row)] = entry;
            }
        }
        let depths = DVector::from_fn(count + 3, |row, _| points.get(row).map_or(0.0, |point| point.z.into()));
        ThinPlate { weights: system.lu().solve(&depths).expect("the points are not in a line"), points }
    }

    fn terms(points: &[Vec3], at: Vec2) -> impl Iterator<Item = f64> {
        let bends = points
            .iter()
            .map(move |point| f64::from(point.truncate().distance_squared(at)))
            .map(|square| square * square.max(1e-12).ln() / 2.0);
        bends.chain([1.0, at.x.into(), at.y.into()])
    }

    fn depth_mm(&self, at: Vec2) -> f32 {
        Self::terms(&self.points, at).zip(&self.weights).map(|(term, weight)| term * weight).sum::<f64>() as f32
    }
}
