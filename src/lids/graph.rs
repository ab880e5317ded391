//! The skin near one eye as a graph. Vertices that a file has split along seams are one node.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap, HashMap};

use glam::Vec3;

use super::{Globe, Skin};

const REACH_MM: f32 = 42.0;

#[derive(Clone, Debug)]
pub struct Node {
    /// Millimetres of a 12 mm globe.
    pub point: Vec3,
    pub vertices: Vec<u32>,
    /// Area times the outward normal.
    pub area: Vec3,
    /// Neighbours, with their cotangent weights.
    pub links: Vec<(usize, f32)>,
}

/// The nodes, and the triangles between them.
pub fn near(skin: &Skin, globe: Globe) -> (Vec<Node>, Vec<[usize; 3]>) {
    let mut triangles = Vec::new();
    let mut nodes = Vec::<Node>::new();
    let mut by_position = HashMap::new();
    let mut weights = BTreeMap::new();
    for triangle in &skin.triangles {
        let points = triangle.map(|vertex| globe.local(skin.positions[vertex as usize]));
        if points.iter().all(|point| point.length() > REACH_MM) {
            continue;
        }
        let area = (points[1] - points[0]).cross(points[2] - points[0]) / 2.0;
        let corners = [0, 1, 2].map(|corner| {
            let point = points[corner];
            let vertex = triangle[corner];
            let index = *by_position.entry((point * 1000.0).round().as_ivec3()).or_insert(nodes.len());
            if index == nodes.len() {
                nodes.push(Node { point, vertices: Vec::new(), area: Vec3::ZERO, links: Vec::new() });
            }
            if !nodes[index].vertices.contains(&vertex) {
                nodes[index].vertices.push(vertex);
            }
            nodes[index].area += area / 3.0;
            index
        });
        triangles.push(corners);
        for [apex, one, other] in [[0, 1, 2], [1, 2, 0], [2, 0, 1]] {
            let cotangent =
                (points[one] - points[apex]).dot(points[other] - points[apex]) / (2.0 * area.length()).max(1e-9);
            let edge = (corners[one].min(corners[other]), corners[one].max(corners[other]));
            *weights.entry(edge).or_insert(0.0) += cotangent / 2.0;
        }
    }
    for ((one, other), weight) in weights.into_iter().filter(|((one, other), _)| one != other) {
        // Positive weights keep every relaxed value between those of its neighbours.
        let weight = f32::clamp(weight, 0.01, 30.0);
        nodes[one].links.push((other, weight));
        nodes[other].links.push((one, weight));
    }
    (nodes, triangles)
}

/// Each node's distance along edges from the nearest start, by Dijkstra's method.
pub fn distances_mm(nodes: &[Node], starts: impl Iterator<Item = usize>) -> Vec<f32> {
    let mut distances = vec![f32::INFINITY; nodes.len()];
    // Positive floats order as their bits do.
    let mut frontier: BinaryHeap<_> = starts.map(|node| Reverse((0, node))).collect();
    while let Some(Reverse((bits, node))) = frontier.pop() {
        if distances[node].is_infinite() {
            distances[node] = f32::from_bits(bits);
            for &(next, _) in &nodes[node].links {
                let distance = distances[node] + nodes[node].point.distance(nodes[next].point);
                frontier.push(Reverse((distance.to_bits(), next)));
            }
        }
    }
    distances
}
