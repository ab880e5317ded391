//! The deformer on the cast, and on two heads that nobody here modelled.

use super::*;
use crate::desktop::files::sample;
use crate::formats::gltf;
use crate::lids::{CORNEA_APEX_MM, LIMBUS_RADIUS_MM, Lids, Skin, Strengths};
use crate::rig::optics;

/// Gaze by closure by action units, out to the ends of the eye's range.
static GRID: LazyLock<Vec<State>> = LazyLock::new(|| {
    let faces = [(0.0, [0.0; 5]), (1.0, [1.0, 1.0, 0.0, 0.0, 0.0]), (0.0, [0.0, 0.0, 1.0, 1.0, 0.0]), (0.0, [1.0; 5])];
    let mut states = Vec::new();
    for yaw_deg in [-44.0, 0.0, 44.0] {
        for pitch_deg in [-47.0, 0.0, 28.0] {
            for (lift, units) in faces {
                for closure in [0.0, 0.5, 1.0] {
                    states.push(settled(yaw_deg, pitch_deg, closure, lift, units));
                }
            }
        }
    }
    states
});

fn sample_heads() -> impl Iterator<Item = (String, Head)> {
    let head = |name: &str| Some(Head::new(gltf::built_in(&sample(&format!("heads/{name}.glb"))?), None).unwrap());
    ["adult", "older-coarse"].into_iter().filter_map(move |name| Some((name.to_owned(), head(name)?)))
}

fn faces() -> impl Iterator<Item = (String, Face)> {
    CAST.iter().cloned().chain(sample_heads().map(|(name, head)| (name, Face::new(head).unwrap())))
}

/// With the deformer to pull its brows, as for a head with no face units.
fn plain_head() -> Head {
    let mut head = first_head();
    head.skin.weights.clear();
    head
}

/// Above the drawn eye, whose cornea is Navarro's conic and not the deformer's ball.
fn clearance_mm(in_globe: Vec3) -> f32 {
    let from_axis = in_globe.truncate().length();
    if in_globe.z > 0.0 && from_axis < LIMBUS_RADIUS_MM {
        let along_axis_mm = in_globe.z - CORNEA_APEX_MM + optics::cornea()[0].depth_mm(from_axis.into()) as f32;
        along_axis_mm * (1.0 - (from_axis / 8.0).powi(2)).sqrt()
    } else {
        in_globe.length() - SCLERA_RADIUS_MM
    }
}

/// The deepest that any vertex is inside a globe, and the widest gap under any stretch of margin.
fn contact_mm(face: &mut Face) -> (f32, f32) {
    let mut sunk_mm = 0f32;
    let mut gap_mm = 0f32;
    let rest = positions(face, &State::default());
    for state in GRID.iter() {
        let posed = positions(face, state);
        for side in Side::BOTH {
            let to_globe = face.head_from_globe(side, state).inverse();
            let to_socket = face.head_from_socket(side).inverse();
            let scale = face.globes[side].radius_m * 1000.0 / SCLERA_RADIUS_MM;
            let clearance = |vertex: u32| scale * clearance_mm(to_globe.transform_point3(posed[vertex as usize]));
            sunk_mm = face.lids.moved().map(|vertex| -clearance(vertex)).fold(sunk_mm, f32::max);
            // Three stretches of each lid, over the 12 mm in front of the globe.
            let mut nearest = [f32::NAN; 6];
            for (vertex, _) in face.lids.distances_mm(side).filter(|(_, distance_mm)| *distance_mm < 5.0) {
                let at = to_socket.transform_point3(rest[vertex as usize]);
                if at.x.abs() < 6.0 {
                    let stretch = ((at.x + 6.0) / 4.0) as usize + if at.y > -0.5 { 0 } else { 3 };
                    nearest[stretch] = nearest[stretch].min(clearance(vertex));
                }
            }
            assert!(nearest.iter().all(|gap| gap.is_finite()));
            gap_mm = nearest.into_iter().fold(gap_mm, f32::max);
        }
    }
    (sunk_mm, gap_mm)
}

#[test]
fn lids_ride_on_the_globe_and_sink_into_it_only_without_the_push() {
    for (name, mut face) in faces() {
        let (sunk_mm, gap_mm) = contact_mm(&mut face);
        println!("{name}: sunk {sunk_mm:.3} mm, gap {gap_mm:.3} mm");
        assert!(sunk_mm < 0.05 && gap_mm < 0.5, "{name}: sunk {sunk_mm} mm, gap {gap_mm} mm");
        face.lids.tuning.strengths.push = 0.0;
        assert!(contact_mm(&mut face).0 > 0.5, "{name}");
    }
}

#[test]
fn a_closed_eye_shows_no_globe() {
    for (name, mut face) in faces() {
        assert!(rays_reaching_the_eyes(&mut face, &State::default()) > 2000, "{name}");
        for state in GRID.iter().filter(|state| state.eyes.left.lid_closure == 1.0) {
            assert_eq!(rays_reaching_the_eyes(&mut face, state), 0, "{name}: {:?}", state.eyes.left);
        }
    }
}

#[test]
fn no_triangle_flips_and_distant_skin_stays_still() {
    for (name, mut face) in faces() {
        let triangles = triangles(&face, Role::Skin);
        let normals = |points: &[Vec3]| {
            triangles
                .iter()
                .map(|triangle| triangle.map(|index| points[index as usize]))
                .map(|[a, b, c]| (b - a).cross(c - a))
                .collect::<Vec<_>>()
        };
        let rest = positions(&mut face, &State::default());
        let rest_normals = normals(&rest);
        for state in GRID.iter() {
            let posed = positions(&mut face, state);
            let flipped: Vec<Vec3> = (normals(&posed).iter().zip(&rest_normals).zip(&triangles))
                .filter(|((now, then), _)| now.dot(**then) < 0.0)
                .map(|(_, triangle)| rest[triangle[0] as usize])
                .collect();
            assert!(flipped.is_empty(), "{name}: at {flipped:?} in {:?}", state.eyes.left);
            let reach_m = if state.eyes.left.expression == Expression::default() { 0.04 } else { 0.14 };
            let from_eyes_m = |point: &Vec3| point.with_x(point.x.abs()).distance(vec3(0.0315, 0.0, 0.0));
            assert!(rest.iter().zip(&posed).all(|(then, now)| from_eyes_m(then) < reach_m || then == now), "{name}");
        }
    }
}

#[test]
fn a_pose_changes_smoothly_and_owes_nothing_to_earlier_ones() {
    // One path through gaze, closure and action units, at even steps.
    let path: Vec<State> = (0..=60)
        .map(|step| f64::from(step) / 60.0)
        .map(|t| settled(40.0 - 80.0 * t, 20.0 - 45.0 * t, t, 1.0 - t, [t; 5]))
        .collect();
    for (name, mut face) in faces() {
        let poses: Vec<Vec<Vec3>> = path.iter().map(|state| positions(&mut face, state)).collect();
        let bends = poses.windows(3).flat_map(|three| {
            (0..three[0].len()).map(|vertex| (three[0][vertex] - 2.0 * three[1][vertex] + three[2][vertex]).length())
        });
        let sharpest_mm = 1000.0 * bends.fold(0.0, f32::max);
        assert!(sharpest_mm < 0.08, "{name}: a vertex's step changes by {sharpest_mm} mm");
        assert_eq!(positions(&mut face, &path[20]), poses[20], "{name}");
    }
}

#[test]
fn relaxation_agrees_with_a_direct_sparse_solve() {
    for (name, head) in sample_heads().chain([("the first".into(), first_head())]) {
        let miss_mm = crate::lids::tests::miss_from_direct_solve_mm(&head.skin, Side::Left, head.globes.left);
        println!("{name}: {miss_mm:.4} mm from the direct solve");
        assert!(miss_mm < 0.1, "{name}: {miss_mm} mm");
    }
}

fn posed(skin: &Skin, globes: Pair<crate::lids::Globe>, tune: impl FnOnce(&mut Strengths), state: &State) -> Vec<Vec3> {
    let mut lids = Lids::bind(skin, globes).unwrap();
    let mut positions = skin.positions.clone();
    tune(&mut lids.tuning.strengths);
    lids.pose(state, &mut positions);
    positions.into_iter().map(Vec3::from).collect()
}

/// Summed over all vertices.
fn apart_mm(one: &[Vec3], other: &[Vec3]) -> f32 {
    1000.0 * one.iter().zip(other).map(|(a, b)| a.distance(*b)).sum::<f32>()
}

#[test]
fn each_part_answers_to_its_strength_and_to_its_weights() {
    let head = plain_head();
    let state = settled(30.0, -20.0, 0.9, 0.0, [0.5; 5]);
    let whole = posed(&head.skin, head.globes, |_| {}, &state);
    let parts: [fn(&mut Strengths); 9] = [
        |of| of.skinning = 0.0,
        |of| of.unfolding = 0.0,
        |of| of.pressure = 0.0,
        |of| of.wrinkles = 0.0,
        |of| of.flesh = 0.0,
        |of| of.progression = 0.0,
        |of| of.almond = 0.0,
        |of| of.push = 0.0,
        |of| of.expression = 0.0,
    ];
    for (part, switch_off) in parts.into_iter().enumerate() {
        let mut skin = head.skin.clone();
        let mut weights = Strengths::default();
        let by_strength = posed(&skin, head.globes, switch_off, &state);
        switch_off(&mut weights);
        skin.weights = vec![weights; skin.positions.len()];
        let by_weights = posed(&skin, head.globes, |_| {}, &state);
        let effect_mm = apart_mm(&whole, &by_strength);
        let unlike_mm = apart_mm(&by_strength, &by_weights);
        assert!(effect_mm > 1.0 && unlike_mm < 0.8 * effect_mm, "part {part}: {effect_mm} mm and {unlike_mm} mm");
    }
}

#[test]
fn an_artists_closed_shape_replaces_the_generated_one() {
    let head = plain_head();
    let mut skin = head.skin.clone();
    let [open, ajar, shut] = [0.0, 0.6, 1.0].map(|closure| settled(0.0, 0.0, closure, 0.0, [0.0; 5]));
    let lowest_of_upper_lid_mm = |points: &[Vec3], rest: &[Vec3]| {
        let on_lid =
            rest.iter().zip(points).filter(|(rest, _)| (rest.x - 0.0315).abs() < 0.002 && rest.y > 0.0 && rest.z > 0.0);
        1000.0 * on_lid.map(|(_, point)| point.y).fold(f32::MAX, f32::min)
    };
    let [rest, sculpt] = [open, ajar].map(|state| posed(&skin, head.globes, |_| {}, &state));
    skin.closed = sculpt.iter().zip(&rest).map(|(to, from)| (to - from).into()).collect();
    let result = posed(&skin, head.globes, |_| {}, &shut);
    let [ours, theirs] = [result, sculpt].map(|points| lowest_of_upper_lid_mm(&points, &rest));
    assert!((ours - theirs).abs() < 0.2, "{ours} mm, not {theirs} mm");
}

#[test]
fn the_corneas_bulge_slides_under_a_closed_lid() {
    let mut face = Face::new(first_head()).unwrap();
    face.lids.tuning.strengths.flesh = 0.0;
    let [left, right] = [25.0, -25.0].map(|yaw_deg| positions(&mut face, &settled(yaw_deg, 0.0, 1.0, 0.0, [0.0; 5])));
    let centre = Vec3::from(face.globes.left.centre_m);
    let outer_skin = left.iter().zip(&right).filter(|(_, right)| (0.0135..0.016).contains(&right.distance(centre)));
    let (risen_mm, at) = outer_skin
        .map(|(left, right)| (1000.0 * (left.distance(centre) - right.distance(centre)), *left))
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .unwrap();
    assert!(risen_mm > 0.5 && at.x > centre.x + 0.003, "{risen_mm} mm at {at}");
}
