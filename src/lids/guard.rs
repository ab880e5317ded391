//! Keeps triangles from turning over.
//!
//! A sliver in a corner or a tight crease can be flipped by a difference of a degree between its
//! vertices. So on binding, any triangle that turns too far in an extreme pose has its vertices'
//! motions evened out, which spreads the strain to neighbours that can take it.

use std::collections::BTreeSet;

use glam::{DQuat, DVec2, DVec3, Vec3, dvec2};

use super::Tuning;
use super::pose::{Point, Pose};
use crate::rig::angles::direction_of_fick;
use crate::rig::{EyeState, Side, lids};

/// The cosine of 78°, which leaves room for the brows' pull and for poses between those tried.
const LEAST_AGREEMENT: f32 = 0.2;
const TOLERATED: f32 = 0.002;
/// A mesh that is tangled at rest must not hold up the binding.
const MOST_ROUNDS: usize = 12;
const MOST_NODES: usize = 600;
/// Of the upper and lower lid: none, wide open, squinting and tightened.
const LIFTS_DEG: [DVec2; 4] = [DVec2::ZERO, dvec2(14.0, -2.0), dvec2(-17.0, 21.0), dvec2(-6.0, 9.0)];

fn extreme_poses(side: Side) -> Vec<Pose> {
    let gazes =
        [-44.0, 44.0].into_iter().flat_map(|yaw| [-47.0, 28.0].map(|pitch| dvec2(yaw, pitch))).chain([DVec2::ZERO]);
    let state = |gaze: DVec2, lid_lift_deg, lid_closure| {
        let rotation = DQuat::from_rotation_arc(DVec3::Z, direction_of_fick(gaze)).to_array();
        EyeState {
            rotation,
            lid_closure,
            lid_lift_deg,
            lid_follow_deg: lids::follow_deg(gaze.y),
            ..EyeState::default()
        }
    };
    let states = gazes.flat_map(|gaze| {
        [(0, 0.0), (1, 0.0), (2, 0.0), (3, 0.0), (1, 1.0), (2, 1.0)]
            .map(|(lift, closure)| state(gaze, LIFTS_DEG[lift], closure))
    });
    states.map(|state| Pose::new(side, &state, &Tuning::default())).collect()
}

/// Only the motion of points that may `give` is changed.
pub fn prevent_flips(side: Side, points: &mut [Point], gives: &[bool], triangles: &[[usize; 3]]) {
    let (neutral, poses) = (Pose::new(side, &EyeState::default(), &Tuning::default()), extreme_poses(side));
    let normal = |pose: &Pose, corners: &[Point; 3]| {
        let [a, b, c] = corners.each_ref().map(|point| pose.place(point));
        (b - a).cross(c - a).normalize_or(Vec3::ZERO)
    };
    let excess = |points: &[Point], triangle: usize| {
        let corners = triangles[triangle].map(|node| points[node]);
        let rest = normal(&neutral, &corners);
        poses
            .iter()
            .map(|pose| (LEAST_AGREEMENT * rest.length() - normal(pose, &corners).dot(rest)).max(0.0).powi(2))
            .sum::<f32>()
    };
    let mut touching = vec![Vec::new(); points.len()];
    for (index, triangle) in triangles.iter().enumerate() {
        triangle.iter().for_each(|&node| touching[node].push(index));
    }

    let mut suspects: BTreeSet<usize> =
        (0..triangles.len()).filter(|&index| triangles[index].iter().any(|&node| gives[node])).collect();
    for _ in 0..MOST_ROUNDS {
        let strained = suspects.iter().filter(|&&index| excess(points, index) > TOLERATED);
        let nodes: BTreeSet<usize> =
            strained.flat_map(|&index| triangles[index]).filter(|&node| gives[node]).take(MOST_NODES).collect();
        suspects = nodes.iter().flat_map(|&node| touching[node].iter().copied()).collect();
        // A change is kept only if it leaves the triangles round its node better off.
        for &node in &nodes {
            let round_node = |points: &[Point]| touching[node].iter().map(|&index| excess(points, index)).sum::<f32>();
            let (mut least, mut best) = (round_node(points), points[node]);
            let neighbours: BTreeSet<usize> =
                touching[node].iter().flat_map(|&index| triangles[index]).filter(|&other| other != node).collect();
            for (other, share) in neighbours.into_iter().flat_map(|other| [(other, 0.5), (other, 0.1), (other, -0.1)]) {
                let (fields, radial_mm) = (
                    best.fields.lerp(&points[other].fields, share),
                    best.radial_mm.lerp(points[other].radial_mm, share),
                );
                points[node] = Point { fields, radial_mm, ..best };
                let now = if least > 0.0 { round_node(points) } else { least };
                if now < least {
                    (least, best) = (now, points[node]);
                }
            }
            points[node] = best;
        }
    }
}
