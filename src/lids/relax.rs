//! Laplacian relaxation of several quantities at once.

use rapier3d::na::SVector;

pub type Values<const N: usize> = SVector<f32, N>;

/// A node's value is the weighted mean of its neighbours' and, by `anchor`, of its own first value.
#[derive(Clone, Debug, Default)]
pub struct Equation {
    pub node: usize,
    pub links: Vec<(usize, f32)>,
    pub anchor: f32,
}

/// Successive over-relaxation. Nodes without an equation keep their values.
pub fn relax<const N: usize>(equations: &[Equation], values: &mut [Values<N>]) {
    const OVER: f32 = 1.8;
    const SETTLED: f32 = 2e-4;
    let first: Vec<Values<N>> = equations.iter().map(|equation| values[equation.node] * equation.anchor).collect();
    for _ in 0..20_000 {
        let mut largest_change = 0f32;
        for (equation, first) in equations.iter().zip(&first) {
            let mut sum = *first;
            let mut weights = equation.anchor;
            for &(neighbour, weight) in &equation.links {
                sum += values[neighbour] * weight;
                weights += weight;
            }
            let change = sum / weights - values[equation.node];
            values[equation.node] += change * OVER;
            largest_change = largest_change.max(change.norm_squared());
        }
        if largest_change < SETTLED * SETTLED {
            return;
        }
    }
}
