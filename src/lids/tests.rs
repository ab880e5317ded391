//! The deformer is tested on whole heads, in `anatomy::face`. These tests need its private items.

use nalgebra_sparse::factorization::CscCholesky;
use nalgebra_sparse::{CooMatrix, CscMatrix};
use rapier3d::na::DMatrix;

use super::shapes::CLOSED;
use super::{BindError, Globe, Lids, Skin, bind, relax};
use crate::rig::{Pair, Side};

/// The furthest that any vertex of a shut lid is from where a Cholesky factorisation puts it.
pub fn miss_from_direct_solve_mm(skin: &Skin, side: Side, globe: Globe) -> f32 {
    let (equations, mut fields, radii_mm) = bind::skinning_problem(skin, side, globe);
    let mut matrix = CooMatrix::new(equations.len(), equations.len());
    let mut known = DMatrix::zeros(equations.len(), 1);
    for (row, equation) in equations.iter().enumerate() {
        for &(node, weight) in &equation.links {
            matrix.push(row, row, f64::from(weight));
            match equations.binary_search_by_key(&node, |other| other.node) {
                Ok(column) => matrix.push(row, column, -f64::from(weight)),
                Err(_) => known[row] += f64::from(weight * fields[node][CLOSED]),
            }
        }
    }
    let direct_deg = CscCholesky::factor(&CscMatrix::from(&matrix)).unwrap().solve(&known);
    assert!(direct_deg.amax() > 10.0);
    relax::relax(&equations, &mut fields);
    let miss_mm = |(equation, direct_deg): (&relax::Equation, &f64)| {
        (fields[equation.node][CLOSED] - *direct_deg as f32).abs().to_radians() * radii_mm[equation.node]
    };
    equations.iter().zip(&direct_deg).map(miss_mm).fold(0.0, f32::max)
}

#[test]
fn a_face_that_cannot_be_bound_says_why() {
    let globes =
        Pair::from_fn(|side: Side| Globe { centre_m: [0.0315 * side.sign() as f32, 0.0, 0.0], radius_m: 0.012 });
    let bind = |positions: &[[f32; 3]], triangles: &[[u32; 3]]| {
        Lids::bind(&Skin::new(positions.into(), triangles.into()), globes).unwrap_err()
    };
    let sheet = [[0.01, -0.025, 0.014], [0.055, -0.025, 0.014], [0.055, 0.025, 0.014], [0.01, 0.025, 0.014]];
    assert_eq!(bind(&sheet, &[[0, 1, 2], [0, 2, 3]]), BindError::Closed(Side::Left));
    assert_eq!(bind(&sheet, &[]), BindError::NoLids(Side::Left));
    assert_eq!(bind(&sheet, &[[0, 1, 9]]), BindError::Malformed);
    assert_eq!(bind(&[[f32::NAN; 3]; 3], &[[0, 1, 2]]), BindError::Malformed);
}
