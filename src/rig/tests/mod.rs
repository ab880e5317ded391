//! The models against reference values. What a scenario can show is tested from its trace, in `tests/`.

mod optics;
mod properties;
mod responses;

use std::collections::HashMap;

/// The rows of a file in `tests/reference`, by column name.
fn reference(name: &str) -> Vec<HashMap<String, String>> {
    let path = format!("{}/tests/reference/{name}.csv", env!("CARGO_MANIFEST_DIR"));
    let rows: Vec<_> = csv::Reader::from_path(path).unwrap().deserialize().map(Result::unwrap).collect();
    assert!(rows.len() > 5);
    rows
}

fn number(row: &HashMap<String, String>, column: &str) -> f64 {
    row[column].parse().unwrap()
}

#[track_caller]
fn assert_near(ours: f64, expected: f64, tolerance: f64) {
    assert!((ours - expected).abs() <= tolerance, "{ours} is not within {tolerance} of {expected}");
}
