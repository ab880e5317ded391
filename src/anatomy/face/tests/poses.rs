//! The poses that a face keeps from frame to frame.

use super::*;
use crate::anatomy::face::{PosedFace, Region, eye_band};
use crate::scene::Scene;
use crate::scene::posed::CopiedRuns;
use crate::settings::{FaceId, Mood};
use crate::speech::Mouth;

fn coarse_face() -> Face {
    CastFile { person: Person::OldMan, quality: Quality::Coarse }.face(faces::cast)
}

/// Frames of someone who looks about, blinks, changes their mood and sometimes speaks.
fn lively(seed: u64) -> impl Iterator<Item = (State, UnitWeights)> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut stimulus = Stimulus::default();
    let mut rig = Rig::new(&Subject::default(), &stimulus, seed);
    let mut is_speaking = false;
    (0..).map(move |frame| {
        if frame % 40 == 0 {
            stimulus.target_m = Some([rng.f64() - 0.5, rng.f64() - 0.5, 1.0]);
            stimulus.lid_closure = f64::from(rng.u8(..5) == 0);
            is_speaking = rng.bool();
            (if rng.bool() { Mood::Neutral } else { Mood::VARIANTS[rng.usize(..Mood::VARIANTS.len())] })
                .apply(&mut stimulus);
        }
        (0..11).for_each(|_| rig.step(&stimulus));
        let mouth = is_speaking.then(|| Mouth { open: (frame as f32 / 9.0).sin().max(0.0), ..Mouth::default() });
        (*rig.state(), UnitWeights::default().speaking(mouth, FaceId::Own(0)))
    })
}

/// As a scene draws it, which keeps it from being changed.
fn draw(posed: PosedFace, scene: &mut Scene) {
    posed.patches().for_each(|(_, patch)| _ = posed.geometries(&patch.whole, scene));
}

fn furthest_m(posed: PosedFace, exact: &Mesh, vertices: impl Iterator<Item = usize>) -> f32 {
    vertices.map(|index| posed.vertex(index).position.distance(exact.vertices[index].position)).fold(0.0, f32::max)
}

#[test]
fn each_of_three_wearers_has_their_own_shape_within_the_tolerance_whatever_was_shown_before() {
    let mut face = coarse_face();
    let mut reference = face.clone();
    let in_band: Vec<_> = face.surfaces.iter().flat_map(|surface| eye_band::triangles(&face.mesh, surface)).collect();
    let mut rng = fastrand::Rng::with_seed(1);
    for tolerance_m in [0.0, 0.0007] {
        let mut wearers = [1, 2, 3].map(lively);
        for _ in 0..400 {
            let mut scene = Scene::default();
            for (state, mouth) in wearers.iter_mut().flat_map(Iterator::next) {
                let exact = reference.posed_mesh(&state, mouth);
                let shown = if rng.u8(..8) == 0 { Region::EyeBand } else { Region::Whole };
                let posed = face.pose(&state, mouth, shown, tolerance_m);
                let out_m = match shown {
                    Region::Whole => furthest_m(posed, &exact, 0..exact.vertices.len()),
                    _ => furthest_m(posed, &exact, in_band.iter().flatten().map(|&index| index as usize)),
                };
                assert!(out_m <= tolerance_m + 1e-7, "{out_m} m of {tolerance_m}, in {shown:?}");
                draw(posed, &mut scene);
            }
        }
    }
    assert!(face.poses.len() <= 4, "{}", face.poses.len());
}

#[test]
fn a_face_across_a_room_is_posed_and_copied_in_few_frames() {
    let mut face = coarse_face();
    let mut rig = Rig::new(&Subject::default(), &Stimulus::default(), 0);
    let mut copied = CopiedRuns::default();
    let mut copies = 0;
    for _ in 0..900 {
        (0..11).for_each(|_| rig.step(&Stimulus::default()));
        let mut scene = Scene::default();
        draw(face.pose(rig.state(), UnitWeights::default(), Region::Whole, 0.0007), &mut scene);
        copied.update(&scene.posed, |_, _| copies += 1);
    }
    assert!((5..150).contains(&copies), "{copies}");
}

#[test]
fn a_face_that_relaxes_comes_back_to_the_very_same_shape() {
    let mut face = Face::new(first_head()).unwrap();
    let calm = State::default();
    let mut surprised = calm;
    surprised.eyes.left.expression.au1 = 1.0;
    let shapes = [calm, surprised, calm].map(|state| {
        let posed = face.pose(&state, UnitWeights::default(), Region::Whole, 0.0);
        let vertices: Vec<_> = (0..posed.face.mesh.vertices.len()).map(|index| *posed.vertex(index)).collect();
        (bytemuck::cast_slice::<_, u8>(&vertices).to_vec(), posed.is_expressive())
    });
    assert!(shapes[1].0 != shapes[0].0 && shapes[2] == shapes[0]);
    assert!(shapes[1].1 && !shapes[2].1);
}

#[test]
fn the_rig_and_the_deformer_allocate_nothing_once_running() {
    let mut face = Face::new(first_head()).unwrap();
    let mut rig = Rig::new(&Subject::default(), &Stimulus::default(), 0);
    let counted = allocation_counter::measure(|| {
        for step in 0..3000 {
            rig.step(&Stimulus { target_m: (step < 2000).then_some([0.1, 0.0, 0.2]), ..Stimulus::default() });
            if step % 100 == 0 {
                face.pose(rig.state(), UnitWeights::default(), Region::Whole, 0.0);
            }
        }
    });
    assert_eq!(counted.count_total, 0);
}
