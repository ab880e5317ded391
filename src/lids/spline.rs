//! A cubic B-spline on 0 to 1 that passes through its first and last control values.

use rapier3d::na::{SMatrix, SVector};

const CONTROLS: usize = 9;

#[derive(Clone, Copy, Debug)]
pub struct Spline(SVector<f32, CONTROLS>);

impl Spline {
    /// The least-squares fit to evenly spaced samples.
    pub fn fit(samples: impl ExactSizeIterator<Item = f32>) -> Spline {
        let last = (samples.len() - 1) as f32;
        // The slight ridge keeps the system solvable with few samples.
        let mut normal = SMatrix::<f32, CONTROLS, CONTROLS>::identity() * 1e-4;
        let mut right = SVector::<f32, CONTROLS>::zeros();
        for (index, sample) in samples.enumerate() {
            let basis = basis(index as f32 / last);
            normal += basis * basis.transpose();
            right += basis * sample;
        }
        Spline(normal.cholesky().expect("the ridge makes it positive definite").solve(&right))
    }

    pub fn at(&self, t: f32) -> f32 {
        self.0.dot(&basis(t))
    }
}

/// The recursion of Cox and de Boor.
fn basis(t: f32) -> SVector<f32, CONTROLS> {
    let knot = |index: usize| ((index as f32 - 3.0) / (CONTROLS - 3) as f32).clamp(0.0, 1.0);
    let t = t.clamp(0.0, 1.0 - 1e-6);
    let mut values: [f32; CONTROLS + 3] =
        std::array::from_fn(|index| f32::from((knot(index)..knot(index + 1)).contains(&t)));
    for degree in 1..=3 {
        let rise = |index: usize| (t - knot(index)) / (knot(index + degree) - knot(index)).max(1e-9);
        for index in 0..CONTROLS + 3 - degree {
            values[index] = values[index] * rise(index) + values[index + 1] * (1.0 - rise(index + 1));
        }
    }
    SVector::from_row_slice(&values[..CONTROLS])
}
