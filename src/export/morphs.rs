//! Boils a moving mesh down to a few morph targets.

use glam::Vec3;

use crate::mesh::Mesh;

/// Viewers cope with this many. Past it, frames are matched as well as those targets allow.
const MOST_TARGETS: usize = 64;

/// A vertex's change of position and of normal.
pub type Change = [Vec3; 2];

/// A new target is added whenever a frame cannot be made from those so far. Each is at right angles
/// to the rest, so a frame's weights are plain projections.
pub struct Morphs {
    tolerance_m: f32,
    first: Option<Mesh>,
    /// The vertices that each target moves.
    pub targets: Vec<Vec<(usize, Change)>>,
    /// Each frame's, for as many targets as there then were.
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
        let mut rest: Vec<Change> = frame
            .vertices
            .iter()
            .zip(&first.vertices)
            .map(|(now, then)| [now.position - then.position, now.normal - then.normal])
            .collect();
        let project = |target: &Vec<(usize, Change)>| {
            let (shared, own) = target.iter().fold((0.0, 0.0), |(shared, own), (vertex, [by, _])| {
                (shared + by.dot(rest[*vertex][0]), own + by.length_squared())
            });
            let weight = shared / own;
            target.iter().for_each(|(vertex, change)| {
                rest[*vertex] = [0, 1].map(|part| rest[*vertex][part] - weight * change[part])
            });
            weight
        };
        let mut weights: Vec<f32> = self.targets.iter().map(project).collect();
        if self.targets.len() < MOST_TARGETS && rest.iter().any(|[by, _]| by.length() > self.tolerance_m) {
            self.targets.push(rest.into_iter().enumerate().filter(|(_, change)| *change != [Vec3::ZERO; 2]).collect());
            weights.push(1.0);
        }
        self.weights.push(weights);
    }
}
