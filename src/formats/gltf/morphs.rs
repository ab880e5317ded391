//! Reduces a moving mesh to a few morph targets.

use glam::Vec3;

use crate::scene::mesh::Mesh;

/// Viewers cope with this many targets. Beyond that, frames are matched as well as the existing targets allow.
const MOST_TARGETS: usize = 64;

/// How a vertex differs from the first frame.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Change {
    pub position: Vec3,
    pub normal: Vec3,
}

/// The index and change of each vertex that a morph target moves.
pub type Target = Vec<(usize, Change)>;

/// A new target is added whenever a frame cannot be made from the existing ones. The targets are
/// orthogonal, so a frame's weights are plain projections.
pub struct Morphs {
    tolerance_m: f32,
    first: Option<Mesh>,
    pub targets: Vec<Target>,
    /// Each frame's weights, for the targets that existed once that frame was added.
    pub weights: Vec<Vec<f32>>,
}

impl Morphs {
    pub fn new(tolerance_m: f32) -> Morphs {
        Morphs { tolerance_m, first: None, targets: Vec::new(), weights: Vec::new() }
    }

    pub fn first(&self) -> &Mesh {
        self.first.as_ref().expect("there is at least one frame")
    }

    pub fn add(&mut self, frame: Mesh) {
        let first = self.first.get_or_insert_with(|| frame.clone());
        let mut residual: Vec<Change> = frame
            .vertices
            .iter()
            .zip(&first.vertices)
            .map(|(now, then)| Change { position: now.position - then.position, normal: now.normal - then.normal })
            .collect();
        let mut weights = Vec::new();
        for target in &self.targets {
            let weight = project(&residual, target);
            for &(vertex, change) in target {
                residual[vertex].position -= weight * change.position;
                residual[vertex].normal -= weight * change.normal;
            }
            weights.push(weight);
        }
        let needs_target = residual.iter().any(|change| change.position.length() > self.tolerance_m);
        if needs_target && self.targets.len() < MOST_TARGETS {
            let moved = residual.into_iter().enumerate().filter(|(_, change)| *change != Change::default());
            self.targets.push(moved.collect());
            weights.push(1.0);
        }
        self.weights.push(weights);
    }
}

/// The weight of `target` that best matches the positions in `changes`.
fn project(changes: &[Change], target: &[(usize, Change)]) -> f32 {
    let mut dot = 0.0;
    let mut length_squared = 0.0;
    for &(vertex, change) in target {
        dot += change.position.dot(changes[vertex].position);
        length_squared += change.position.length_squared();
    }
    dot / length_squared
}
