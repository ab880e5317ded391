//! The measured head: the skin's distance from a vertical axis, by height and azimuth. Millimetres.

use glam::{Vec2, Vec3, vec3};

/// The survey was built round oversized eyeballs. True ones sit naturally with the head this much further back.
pub const SET_BACK_MM: f32 = 2.0;
pub const AXIS_Z_MM: f32 = -70.0 - SET_BACK_MM;
pub const TOP_MM: f32 = 114.0;
/// The survey ends under the chin; the neck below is our own.
const LAST_ROW_MM: f32 = -120.0;
pub const BASE_MM: f32 = -168.0;
const ROW_MM: f32 = 2.0;

pub struct Survey {
    azimuths_deg: Vec<f32>,
    rows: Vec<Vec<f32>>,
}

impl Survey {
    pub fn load() -> Survey {
        let numbers = |line: &str| {
            line.split(',').skip(1).map(|cell| cell.trim().parse().expect("the survey holds numbers")).collect()
        };
        let mut rows: Vec<Vec<f32>> = include_str!("../../../assets/face_survey.csv").lines().map(numbers).collect();
        Survey { azimuths_deg: rows.remove(0), rows }
    }

    /// The azimuth is to the subject's left, from -180 to 180.
    pub fn point(&self, height_mm: f32, azimuth_deg: f32) -> Vec3 {
        let (aside, ahead) = azimuth_deg.to_radians().sin_cos();
        // The throat draws in under the chin, and the neck spreads towards the shoulders.
        let down = ((LAST_ROW_MM - height_mm) / (LAST_ROW_MM - BASE_MM)).max(0.0);
        // The last row's bumps are blurred away, or they would run down the neck as ridges.
        let beside = |step: i8| {
            let shifted_deg = azimuth_deg + 5.0 * f32::from(step) * down.sqrt();
            // The survey covers one half of the head, so azimuths are folded into 0 to 180.
            let folded_deg = 180.0 - (180.0 - shifted_deg.abs()).abs();
            self.radius_mm(height_mm, folded_deg)
        };
        let measured = if down > 0.0 { (-4..=4).map(beside).sum::<f32>() / 9.0 } else { beside(0) };
        let throat = -9.0 * ahead.max(0.0).powi(4) * (1.0 - (-9.0 * down).exp());
        let radius = measured + throat + 8.0 * down * (-ahead).max(0.0) + down * down * (4.0 + 14.0 * aside * aside);
        vec3(radius * aside, height_mm, AXIS_Z_MM + radius * ahead)
    }

    /// A cubic B-spline over the table, which smooths the nostrils and the line of the lips a little.
    fn radius_mm(&self, height_mm: f32, azimuth_deg: f32) -> f32 {
        let last = self.azimuths_deg.len() as i32 - 1;
        let next = self.azimuths_deg.partition_point(|&other| other <= azimuth_deg).clamp(1, last as usize);
        let column = next as f32
            - (self.azimuths_deg[next] - azimuth_deg) / (self.azimuths_deg[next] - self.azimuths_deg[next - 1]);
        let cell = |row: i32, column: i32| {
            let row = row.clamp(0, self.rows.len() as i32 - 1);
            let mirrored_column = last - (last - column.abs()).abs();
            self.rows[row as usize][mirrored_column as usize]
        };
        b_spline((TOP_MM - height_mm) / ROW_MM, |row| b_spline(column, |column| cell(row, column)))
    }

    /// How far forward the face is at a point seen from in front.
    pub fn depth_mm(&self, point: Vec2) -> f32 {
        let mut low = 0f32;
        let mut high = 75f32;
        for _ in 0..18 {
            let middle = low.midpoint(high);
            if self.point(point.y, middle).x < point.x {
                low = middle;
            } else {
                high = middle;
            }
        }
        self.point(point.y, low).z
    }
}

fn b_spline(place: f32, sample: impl Fn(i32) -> f32) -> f32 {
    let index = place.floor() as i32;
    let t = place - place.floor();
    let inner = |t: f32| 4.0 - 6.0 * t * t + 3.0 * t.powi(3);
    let weights = [(1.0 - t).powi(3), inner(t), inner(1.0 - t), t.powi(3)];
    (0..4).map(|offset| weights[offset as usize] * sample(index + offset - 1)).sum::<f32>() / 6.0
}
