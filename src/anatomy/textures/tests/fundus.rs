//! Grows the retina's vessels and paints its texture. Places are as in [`retina`].

use std::f32::consts::TAU;

use fastrand::Rng;
use glam::{FloatExt, Vec2, Vec3, vec2};

use super::super::chart;
use super::noise::{cloudy, smooth};
use super::vessel_map::VesselMap;
use crate::anatomy::eye::interior::DISC_MM;
use crate::anatomy::eye::retina::{self, DISC_SIZE_MM, EDGE_MM, FOVEA_MM, disc_centre};
use crate::maths::smoothstep;
use crate::scene::colour::rgb;
use crate::scene::texture::Texture;

const PIXELS: u32 = 1024;
/// The width of the zone with no vessels, and the vessels' at the disc (all recalled).
const AVASCULAR_MM: f32 = 0.5;
const VEIN_MM: f32 = 0.15;
const ARTERY_MM: f32 = 0.11;
/// At their true width they could hardly be seen in the whole eye.
const WIDENING: f32 = 1.5;
/// From the fovea, in the model of the fibres' paths (Jansonius 2009).
const DISC_DEG: f32 = 15.0;
/// Where the main vessels leave the disc, from the nose upwards, and how far they run. The first two are the arcades.
const TRUNKS_DEG: [(f32, f32); 4] = [(110.0, 31.0), (-110.0, 29.0), (42.0, 50.0), (-42.0, 50.0)];
const BRANCHES: usize = 1500;
/// A trunk's width at its end, and the widest branch's, against a trunk's at the disc (set by eye).
const BRANCH_SHARE: f32 = 0.6;
const STEP_MM: f32 = 0.1;

pub fn paint() -> Texture {
    let [veins, arteries] = trees().map(|tree| tree.map());
    let disc = chart(DISC_MM.with_z(-DISC_MM.z));
    // Near its centre the chart is to scale.
    let mm_per_share = 1.0 / (on_chart(Vec2::X).x - 0.5);
    Texture::bake(PIXELS, PIXELS, true, |point| {
        let from_fovea_mm = point.distance(Vec2::splat(0.5)) * mm_per_share;
        let in_disc = (2.0 * (point - disc) * mm_per_share / DISC_SIZE_MM).length();
        // The choroid's own vessels show faintly through, away from the macula's pigment.
        let tessellation = smoothstep(0.1, 0.0, (cloudy(point, [34, 34], 3) - 0.5).abs());
        retina::colour(from_fovea_mm, in_disc, tessellation)
            .lerp(rgb(retina::VEIN), 0.95 * veins.at(point))
            .lerp(rgb(retina::ARTERY), 0.95 * arteries.at(point))
    })
}

/// The veins and the arteries, as [`retina::vessels`] reads them.
pub fn vessel_files() -> [Vec<u8>; 2] {
    trees().map(|tree| {
        let micrometres = tree.vessels().into_iter().flat_map(|point| (1000.0 * point).round().as_i16vec3().to_array());
        micrometres.flat_map(i16::to_le_bytes).collect()
    })
}

fn on_chart(point: Vec2) -> Vec2 {
    chart(retina::in_eye(point) * Vec3::new(1.0, 1.0, -1.0))
}

/// A point of the nerve fibre that leaves the disc at `start_deg`, by Jansonius 2009 and 2012. Nasal ones are taken to
/// be straight.
fn on_fibre(start_deg: f32, from_disc_deg: f32) -> Vec2 {
    let (bend, power) = if start_deg > 60.0 {
        let t = ((start_deg - 121.0) / 14.0).tanh();
        ((-1.9 - 3.9 * t).exp(), 1.9 + 1.4 * t)
    } else if start_deg < -60.0 {
        let t = ((-start_deg - 90.0) / 25.0).tanh();
        (-(0.7 - 1.5 * t).exp(), 1.0 + 0.5 * t)
    } else {
        (0.0, 1.0)
    };
    let angle_deg = start_deg + bend * (from_disc_deg - 4.0).max(0.0).powf(power);
    let from_fovea = Vec2::X + Vec2::from_angle(angle_deg.to_radians()) * from_disc_deg / DISC_DEG;
    let disc = disc_centre();
    from_fovea * disc.x + Vec2::Y * disc.y * from_fovea.x.clamp(0.0, 1.0).powi(2)
}

/// The veins and the arteries.
fn trees() -> [Tree; 2] {
    [Tree::new(VEIN_MM, 0.0, 1), Tree::new(ARTERY_MM, 3.0, 2)]
}

struct Node {
    at: Vec2,
    heading: Vec2,
    /// It comes earlier in the list.
    parent: Option<usize>,
    width_mm: f32,
}

struct Tree(Vec<Node>);

impl Tree {
    /// Its trunks leave the disc `aside_deg` further from the nose than [`TRUNKS_DEG`] says.
    fn new(width_mm: f32, aside_deg: f32, seed: u32) -> Tree {
        let mut tree = Tree(Vec::new());
        for (start_deg, length_deg) in TRUNKS_DEG {
            let steps = (length_deg / DISC_DEG * disc_centre().x / STEP_MM) as usize;
            let point =
                |step| on_fibre(start_deg + aside_deg * start_deg.signum(), length_deg * step as f32 / steps as f32);
            tree.add(None, (0..=steps).map(point));
            for (back, node) in tree.0.iter_mut().rev().take(steps + 1).enumerate() {
                node.width_mm = width_mm * BRANCH_SHARE.lerp(1.0, back as f32 / steps as f32);
            }
        }
        let trunk_nodes = tree.0.len();
        let rng = &mut Rng::with_seed(seed.into());
        for branch in 0..BRANCHES {
            // The trees reach outwards as they fill in, and fill in most thickly round the fovea.
            let reach_mm = 7.0.lerp(EDGE_MM, smoothstep(0.0, 0.25, branch as f32 / BRANCHES as f32));
            tree.branch_to(Vec2::from_angle(TAU * rng.f32()) * AVASCULAR_MM.lerp(reach_mm, rng.f32().powf(0.7)));
        }
        tree.set_branch_widths(trunk_nodes, BRANCH_SHARE * width_mm);
        for node in &mut tree.0 {
            let place = 0.5 + node.at / (2.0 * EDGE_MM);
            let meander = vec2(smooth(place, [44, 44], seed), smooth(place, [44, 44], seed + 10)) - 0.5;
            node.at += 0.34 * meander * smoothstep(0.3, 2.0, node.at.length().min(node.at.distance(disc_centre())));
        }
        tree
    }

    fn add(&mut self, mut parent: Option<usize>, path: impl Iterator<Item = Vec2>) {
        for at in path {
            let heading = parent.map_or(Vec2::ZERO, |parent| (at - self.0[parent].at).normalize_or_zero());
            self.0.push(Node { at, heading, parent, width_mm: 0.0 });
            parent = Some(self.0.len() - 1);
        }
    }

    /// From a near node that is already heading that way. No branch starts on the disc, or crosses the fovea's level.
    fn branch_to(&mut self, goal: Vec2) {
        let cost = |node: &Node| {
            let course = goal - node.at;
            course.length() * (2.2 - 1.2 * node.heading.dot(course.normalize_or_zero())).powi(2)
        };
        let disc = disc_centre();
        let may_branch = |node: &Node| node.at.y * goal.y > 0.0 && node.at.distance(disc) > DISC_SIZE_MM.x;
        let starts = self.0.iter().enumerate().filter(|(_, node)| may_branch(node));
        let (parent, start) = starts.min_by(|a, b| cost(a.1).total_cmp(&cost(b.1))).expect("each side has trunks");
        let length_mm = start.at.distance(goal);
        let first = start.at;
        let bend = first.lerp(goal, 0.25) + 0.2 * length_mm * start.heading;
        let steps = (length_mm / STEP_MM) as usize;
        let curve =
            (1..=steps).map(|step| step as f32 / steps as f32).map(|t| first.lerp(bend, t).lerp(bend.lerp(goal, t), t));
        self.add(Some(parent), curve.take_while(|point| point.length() > AVASCULAR_MM));
    }

    /// A vessel's width goes roughly as the cube root of what it serves (Murray 1926, recalled).
    fn set_branch_widths(&mut self, trunk_nodes: usize, widest_mm: f32) {
        let mut served = vec![1.0f32; self.0.len()];
        for (index, node) in self.0.iter().enumerate().rev() {
            if let Some(parent) = node.parent {
                served[parent] += served[index];
            }
        }
        let most = served[trunk_nodes..].iter().copied().fold(0.0, f32::max);
        for (node, served) in self.0.iter_mut().zip(served).skip(trunk_nodes) {
            node.width_mm = widest_mm * (served / most).cbrt();
        }
    }

    /// Each run of nodes from its parent, with fewer points where it is fine. The last twigs taper to nothing.
    fn vessels(&self) -> Vec<Vec3> {
        const TAPER_NODES: f32 = 12.0;
        let mut to_tip = vec![1.0f32; self.0.len()];
        for (index, node) in self.0.iter().enumerate().rev() {
            if let Some(parent) = node.parent {
                to_tip[parent] = to_tip[parent].max(to_tip[index] + 1.0);
            }
        }
        let width_mm = |index: usize| self.0[index].width_mm * (to_tip[index] / TAPER_NODES).min(1.0).sqrt();
        let indices: Vec<usize> = (0..self.0.len()).collect();
        let runs = indices.chunk_by(|&before, &index| self.0[index].parent == Some(before));
        let mut points = Vec::new();
        for run in runs.filter(|run| to_tip[run[0]] > 4.0) {
            let [first, last] = [run[0], run[run.len() - 1]].map(|index| &self.0[index]);
            points.extend(first.parent.map(|parent| self.0[parent].at.extend(width_mm(run[0]))));
            let stride = if first.width_mm > 0.04 { 2 } else { 3 };
            points
                .extend(run.iter().rev().step_by(stride).rev().map(|&index| self.0[index].at.extend(width_mm(index))));
            points.push((last.at + last.heading * STEP_MM / 2.0).extend(0.0));
        }
        points
    }

    fn map(&self) -> VesselMap {
        let mut map = VesselMap::new(PIXELS);
        let shares_per_mm = on_chart(Vec2::X).x - 0.5;
        for node in &self.0 {
            let Some(parent) = node.parent else { continue };
            for step in 0..8 {
                let at = node.at.lerp(self.0[parent].at, step as f32 / 8.0);
                map.paint_disc(on_chart(at), WIDENING * node.width_mm / 2.0 * shares_per_mm);
            }
        }
        map
    }
}

#[test]
fn the_arcades_pass_thirteen_degrees_above_and_below_a_fovea_that_has_no_vessels() {
    for Tree(nodes) in trees() {
        for side in [1.0, -1.0] {
            let over_fovea = nodes.iter().filter(|node| node.at.x.abs() < 0.25 && side * node.at.y > 0.0);
            let arcade = over_fovea.max_by(|a, b| a.width_mm.total_cmp(&b.width_mm)).unwrap();
            let height_deg = side * arcade.at.y / disc_centre().x * DISC_DEG;
            assert!((height_deg - 13.0).abs() < 3.0, "{height_deg}°");
        }
        let nearest_mm = nodes.iter().map(|node| node.at.length()).fold(f32::MAX, f32::min);
        assert!((AVASCULAR_MM / 2.0..FOVEA_MM / 2.0).contains(&nearest_mm), "{nearest_mm} mm");
    }
}

#[test]
fn vessels_reach_every_part_of_the_retina() {
    for Tree(nodes) in trees() {
        for step in 0..500 {
            let point = Vec2::from_angle(2.4 * step as f32) * 0.8 * EDGE_MM * (step as f32 / 500.0).sqrt();
            assert!(nodes.iter().any(|node| node.at.distance(point) < 2.5), "{point}");
        }
    }
}
