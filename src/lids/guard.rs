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
/// Lifts of the upper and lower lid: none, wide open, squinting and tightened.
const LIFTS_DEG: [DVec2; 4] = [DVec2::ZERO, dvec2(14.0, -2.0), dvec2(-17.0, 21.0), dvec2(-6.0, 9.0)];

fn extreme_poses(side: Side) -> Vec<Pose> {
    let gazes = [dvec2(-44.0, -47.0), dvec2(-44.0, 28.0), dvec2(44.0, -47.0), dvec2(44.0, 28.0), DVec2::ZERO];
    let mut poses = Vec::new();
    for gaze in gazes {
        let rotation = DQuat::from_rotation_arc(DVec3::Z, direction_of_fick(gaze)).to_array();
        for (lift, lid_closure) in [(0, 0.0), (1, 0.0), (2, 0.0), (3, 0.0), (1, 1.0), (2, 1.0)] {
            let state = EyeState {
                rotation,
                lid_closure,
                lid_lift_deg: LIFTS_DEG[lift],
                lid_follow_deg: lids::follow_deg(gaze.y),
                ..EyeState::default()
            };
            poses.push(Pose::new(side, &state, &Tuning::default()));
        }
    }
    poses
}

/// Changes the motion only of points that are `adjustable`.
pub fn prevent_flips(side: Side, points: &mut [Point], adjustable: &[bool], triangles: &[[usize; 3]]) {
    let neutral = Pose::new(side, &EyeState::default(), &Tuning::default());
    let poses = extreme_poses(side);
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
        for &node in triangle {
            touching[node].push(index);
        }
    }

    let mut to_check: BTreeSet<usize> =
        (0..triangles.len()).filter(|&index| triangles[index].iter().any(|&node| adjustable[node])).collect();
    for _ in 0..MOST_ROUNDS {
        let strained = to_check.iter().filter(|&&index| excess(points, index) > TOLERATED);
        let nodes: BTreeSet<usize> =
            strained.flat_map(|&index| triangles[index]).filter(|&node| adjustable[node]).take(MOST_NODES).collect();
        to_check = nodes.iter().flat_map(|&node| touching[node].iter().copied()).collect();
        // A change is kept only if it reduces the excess of the triangles round its node.
        for &node in &nodes {
            let excess_round_node =
                |points: &[Point]| touching[node].iter().map(|&index| excess(points, index)).sum::<f32>();
            let mut least = excess_round_node(points);
            let mut best = points[node];
            let neighbours: BTreeSet<usize> =
                touching[node].iter().flat_map(|&index| triangles[index]).filter(|&other| other != node).collect();
            for other in neighbours {
                for share in [0.5, 0.1, -0.1] {
                    let fields = best.fields.lerp(&points[other].fields, share);
                    let radial_mm = best.radial_mm.lerp(points[other].radial_mm, share);
                    points[node] = Point { fields, radial_mm, ..best };
                    let now = if least > 0.0 { excess_round_node(points) } else { least };
                    if now < least {
                        least = now;
                        best = points[node];
                    }
                }
            }
            points[node] = best;
        }
    }
}
