//! Solves the tracker's place in the room from points that have been touched with a wand.

use anyhow::{Context, Result, ensure};
use glam::{DMat3, DQuat, DVec3};
use rapier3d::na::Matrix3;

use super::Calibration;

const MOST_MARKS: usize = 6;
/// How far above the viewer's eyes a corner can still be touched.
const REACH_ABOVE_M: f64 = 0.6;
const WORST_RMS_M: f64 = 0.05;
/// In the order of `Wall::corners`.
const CORNER_NAMES: [&str; 4] = ["lower left", "lower right", "upper right", "upper left"];

#[derive(Debug)]
pub struct Alignment {
    pub rotation: DQuat,
    pub offset_m: DVec3,
    /// The distance that remains between each touched point and its mark.
    pub errors_m: Vec<f64>,
    pub rms_m: f64,
}

/// What to touch, with its description: the calibration's own marks, or else corners within reach.
pub fn marks(calibration: &Calibration) -> Vec<(String, DVec3)> {
    if let Some(tracker) = &calibration.tracker
        && !tracker.marks_m.is_empty()
    {
        return (1..).zip(&tracker.marks_m).map(|(number, &mark)| (format!("mark {number}"), mark)).collect();
    }
    let mut corners: Vec<(String, DVec3)> = Vec::new();
    for wall in &calibration.walls {
        for (name, corner) in CORNER_NAMES.into_iter().zip(wall.corners()) {
            if corners.iter().all(|(_, other)| other.distance(corner.as_dvec3()) > 0.1) {
                corners.push((format!("the {name} corner of `{}`", wall.name), corner.as_dvec3()));
            }
        }
    }
    let in_reach = |corner: DVec3| corner.y < calibration.viewer.position_m.y + REACH_ABOVE_M;
    let wanted = corners.iter().filter(|(_, corner)| in_reach(*corner)).count().clamp(4, MOST_MARKS);
    corners.sort_by_key(|(_, corner)| !in_reach(*corner));
    corners.truncate(wanted);
    corners
}

/// The rigid motion that best carries each first point onto its second (Kabsch 1976).
pub fn solve(pairs: &[[DVec3; 2]]) -> Result<Alignment> {
    let count = pairs.len() as f64;
    let centroid = |which: usize| pairs.iter().map(|pair| pair[which]).sum::<DVec3>() / count;
    let from = centroid(0);
    let to = centroid(1);
    let outer = |[a, b]: &[DVec3; 2]| {
        DMat3::from_cols((b - to) * (a.x - from.x), (b - to) * (a.y - from.y), (b - to) * (a.z - from.z))
    };
    let covariance = Matrix3::from_column_slice(&pairs.iter().map(outer).sum::<DMat3>().to_cols_array());
    let svd = covariance.try_svd(true, true, 1e-12, 1000).context("the points are not numbers")?;
    ensure!(
        svd.singular_values[1] > 1e-3 * svd.singular_values[0],
        "the points lie in a line; touch at least three that do not"
    );
    let u = DMat3::from_cols_slice(svd.u.expect("both were asked for").as_slice());
    let v_t = DMat3::from_cols_slice(svd.v_t.expect("both were asked for").as_slice());
    // Turns a reflection into the nearest rotation.
    let handedness = DMat3::from_diagonal(DVec3::new(1.0, 1.0, (u * v_t).determinant()));
    let rotation = DQuat::from_mat3(&(u * handedness * v_t)).normalize();

    let offset_m = to - rotation * from;
    let errors_m: Vec<f64> = pairs.iter().map(|[a, b]| b.distance(rotation * *a + offset_m)).collect();
    let rms_m = (errors_m.iter().map(|error| error * error).sum::<f64>() / count).sqrt();
    let spread = |which: usize, middle: DVec3| pairs.iter().map(|pair| pair[which].distance(middle)).sum::<f64>();
    let ratio = spread(1, to) / spread(0, from);
    ensure!(
        (0.9..1.1).contains(&ratio),
        "the room is {ratio:.4} times the size that the tracker measures; multiply `metres_per_unit` by that"
    );
    ensure!(
        rms_m < WORST_RMS_M,
        "the points disagree by {:.0} mm rms; touch them in the order asked, and check the wand's `offset_m`",
        1000.0 * rms_m
    );
    Ok(Alignment { rotation, offset_m, errors_m, rms_m })
}

impl Alignment {
    /// The calibration's text with this alignment in its `[tracker]` table, and all its comments kept.
    pub fn written_into(&self, text: &str) -> Result<String> {
        let mut document: toml_edit::DocumentMut = text.parse()?;
        for (key, values) in [("rotation", &self.rotation.to_array()[..]), ("offset_m", &self.offset_m.to_array())] {
            // Adding zero turns -0.0 into 0.0.
            let rounded = values.iter().map(|value| (value * 1e6).round() / 1e6 + 0.0);
            let mut value: toml_edit::Value = rounded.collect();
            if let Some(old) = document["tracker"].get(key).and_then(toml_edit::Item::as_value) {
                *value.decor_mut() = old.decor().clone();
            }
            document["tracker"][key] = value.into();
        }
        Ok(document.to_string())
    }
}
