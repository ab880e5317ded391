use glam::{Vec2, Vec3, vec2};
use strum::VariantArray;

use super::animation::{Action, Animation, BEATS_PER_S, Intent, SEATED_HIPS_M};
use super::held;
use crate::anatomy::body::meshes::{self, Detail, Piece};
use crate::anatomy::body::{OwnBody, Physique, Posture, bone_transforms};
use crate::anatomy::face::Head;
use crate::formats::avatar::{ADULTS, Avatar, Build, Clothes, HEIGHTS_CM};
use crate::formats::gltf;
use crate::rig::Side;
use crate::scene::mesh::{Mesh, Vertex};
use crate::settings::{Mood, Person};

const STEP_S: f32 = 1.0 / 90.0;
/// Radians, which is 11° in a frame.
const FASTEST_PER_S: f32 = 17.0;

/// Each adult at the least height and the greatest.
fn physiques() -> impl Iterator<Item = Physique> {
    let heights_cm = [*HEIGHTS_CM.start(), *HEIGHTS_CM.end()];
    let of = |face, height_cm| Physique::of(&Avatar { face, height_cm, ..Avatar::default() });
    ADULTS.iter().flat_map(move |adult| heights_cm.map(|height_cm| of(adult.face, height_cm)))
}

fn resting() -> Intent {
    Intent::standing(Vec2::ZERO, 0.0, Mood::Neutral)
}

fn played(physique: Physique, seconds: f32, intent_at: impl Fn(f32) -> Intent) -> Vec<Posture> {
    let mut animation = Animation::new(physique, &intent_at(0.0), 1);
    let step = |index: u32| {
        animation.step(&intent_at(index as f32 * STEP_S), STEP_S);
        animation.posture
    };
    (1..(seconds / STEP_S) as u32).map(step).collect()
}

/// Stands, walks, turns round, dances, drinks, reads, sits down and gets up, with no pause between.
fn evening(time_s: f32) -> Intent {
    let action = match time_s {
        9.0..14.0 => Action::Dance { beats: BEATS_PER_S * time_s },
        14.0..16.0 => Action::Drink { raised: 1.0, tipped: 1.0, beer_m: 0.02 },
        16.0..18.0 => Action::Read { distance_m: 0.6 },
        18.0..19.0 => Action::Wave,
        _ => Action::Rest,
    };
    Intent {
        position: Vec2::Y * (time_s - 1.0).clamp(0.0, 5.0),
        heading: Some(if time_s < 6.5 { 0.0 } else { 3.0 }),
        sits: (19.0..24.0).contains(&time_s),
        has_glass: time_s > 14.0,
        action,
        ..resting()
    }
}

fn landings(postures: &[Posture], side: Side) -> usize {
    postures.windows(2).filter(|pair| pair[0].feet[side].lift_m > 0.0 && pair[1].feet[side].lift_m == 0.0).count()
}

/// The vertices of a body as the shader places them, over the floor.
fn skinned(posture: &Posture, clothes: Clothes) -> Vec<Vec3> {
    let (mesh, _) = meshes::make(posture.physique.face, Piece::Body(posture.physique.build, clothes), Detail::Middle);
    posed(&mesh, posture)
}

fn posed(mesh: &Mesh, posture: &Posture) -> Vec<Vec3> {
    let bones = bone_transforms(posture).map(|bone| posture.floor_from_figure() * bone);
    let place = |vertex: &Vertex| {
        let packed = vertex.exposure.as_uvec2();
        let by_bone = |slot: u32| bones[(packed.x >> (5 * slot)) as usize % 32].transform_point3(vertex.position);
        let pull = |slot: u32| (by_bone(slot) - by_bone(0)) * ((packed.y >> (8 * slot - 8)) % 256) as f32 / 255.0;
        by_bone(0) + pull(1) + pull(2) + pull(3)
    };
    mesh.vertices.iter().map(place).collect()
}

#[test]
fn no_sole_slides_or_sinks_and_one_is_always_down() {
    for physique in physiques().step_by(3) {
        let postures = played(physique, 27.0, evening);
        let bodies: Vec<_> = postures.iter().map(|each| skinned(each, Clothes::Trousers)).collect();
        let mut slid_m = 0.0;
        for pair in bodies.windows(2) {
            let lowest_m = pair[1].iter().map(|point| point.y).fold(f32::MAX, f32::min);
            assert!((-0.016..0.006).contains(&lowest_m), "{physique:?} has its lowest point at {lowest_m} m");
            let down = pair[0].iter().zip(&pair[1]).filter(|(before, after)| before.y.max(after.y) < 0.002);
            let moves_m: Vec<f32> = down.map(|(before, after)| (after - before).with_y(0.0).length()).collect();
            slid_m += moves_m.iter().sum::<f32>() / moves_m.len().max(1) as f32;
        }
        let per_step_mm = 1000.0 * slid_m / (landings(&postures, Side::Left) + landings(&postures, Side::Right)) as f32;
        assert!(per_step_mm < 5.0, "{physique:?} slid {per_step_mm} mm a step");
    }
}

#[test]
fn one_action_blends_into_the_next_with_no_jump() {
    for physique in physiques() {
        let bones: Vec<_> = played(physique, 27.0, evening).iter().map(bone_transforms).collect();
        for (index, pair) in bones.windows(2).enumerate() {
            for (bone, (before, after)) in pair[0].iter().zip(pair[1]).enumerate() {
                let turns = [*before, after].map(|each| each.to_scale_rotation_translation().1);
                let turn_per_s = turns[0].angle_between(turns[1]) / STEP_S;
                assert!(
                    turn_per_s < FASTEST_PER_S,
                    "bone {bone} of {physique:?}: {turn_per_s} at {} s",
                    index as f32 * STEP_S
                );
            }
        }
    }
}

#[test]
fn a_walk_has_a_human_cadence_and_shorter_legs_take_more_steps() {
    let per_minute = |height_cm| {
        let physique = Physique::of(&Avatar { height_cm, ..Avatar::default() });
        let walk = played(physique, 32.0, |time_s| Intent { position: Vec2::Y * time_s, ..resting() });
        let [left, right] = Side::BOTH.map(|side| landings(&walk[180..], side));
        assert!(left.abs_diff(right) <= 1);
        2 * (left + right)
    };
    assert!((92..=108).contains(&per_minute(176)) && per_minute(155) > per_minute(176) + 8);
}

#[test]
fn everyone_is_as_tall_as_they_should_be_and_sits_on_the_seat() {
    for adult in &ADULTS {
        for height_cm in [*HEIGHTS_CM.start(), adult.height_cm, *HEIGHTS_CM.end()] {
            let physique = Physique::of(&Avatar { face: adult.face, height_cm, ..Avatar::default() });
            let standing = Animation::new(physique, &resting(), 0).posture;
            let crown_cm = 100.0 * standing.floor_from_head().transform_point3(Vec3::Y * 0.11).y;
            assert!((crown_cm - f32::from(height_cm)).abs() < 4.0, "{:?}: {crown_cm} for {height_cm}", adult.face);

            let seated = played(physique, 4.0, |time_s| Intent { sits: time_s > 0.0, ..resting() }).pop().unwrap();
            let body = skinned(&seated, Clothes::Trousers);
            let over_seat = body.iter().filter(|point| point.z < SEATED_HIPS_M.z + 0.1);
            let lowest_m = over_seat.map(|point| point.y).fold(f32::MAX, f32::min);
            assert!((0.4..0.49).contains(&lowest_m), "{physique:?} sits at {lowest_m} m, on a seat at 0.46");
        }
    }
}

#[test]
fn turning_back_in_full_stride_is_no_lunge() {
    for (physique, turn_s) in physiques().zip((0..).map(|index| 3.0 + 0.1 * index as f32)) {
        let intent_at = |time_s: f32| Intent {
            position: Vec2::Y * (turn_s - (time_s - turn_s).abs()),
            heading: Some(if time_s < turn_s { 0.0 } else { 3.1 }),
            ..resting()
        };
        let lowest_m = played(physique, 7.0, intent_at).iter().map(|each| each.hips_m.y).fold(f32::MAX, f32::min);
        let dip_m = physique.hips_height_m() - lowest_m;
        assert!(dip_m < 0.12, "{physique:?} dips by {dip_m} m");
    }
}

#[test]
fn a_glass_meets_the_lips() {
    for physique in physiques() {
        let action = Action::Drink { raised: 1.0, tipped: 1.0, beer_m: 0.02 };
        let posture = played(physique, 2.0, |_| Intent { has_glass: true, action, ..resting() }).pop().unwrap();
        let lips_m = posture.floor_from_head().transform_point3(physique.lips_m());
        let in_glass_m = held::floor_from_glass(&posture).inverse().transform_point3(lips_m);
        let from_rim_m = vec2(in_glass_m.with_y(0.0).length(), in_glass_m.y).distance(held::RIM_M);
        assert!(from_rim_m < 0.006, "{physique:?}: {from_rim_m} m");
    }
}

#[test]
fn builds_differ_at_the_waist_in_every_outfit() {
    for (adult, &clothes) in ADULTS.iter().zip(Clothes::VARIANTS.iter().cycle()) {
        let depth_m = |&build: &Build| {
            let (mesh, _) = meshes::make(adult.face, Piece::Body(build, clothes), Detail::Near);
            let points = mesh.vertices.iter().map(|vertex| vertex.position);
            let depths =
                points.filter(|point| point.x.abs() < 0.08 && (-0.62..-0.54).contains(&point.y)).map(|point| point.z);
            depths.clone().fold(f32::MIN, f32::max) - depths.fold(f32::MAX, f32::min)
        };
        let depths_m: Vec<f32> = Build::VARIANTS.iter().map(depth_m).collect();
        assert!(depths_m[0] < depths_m[1] && depths_m[1] + 0.03 < depths_m[2], "{:?}: {depths_m:?}", adult.face);
    }
}

#[test]
fn a_sites_own_person_in_a_t_pose_stands_as_the_cast_do() {
    let parts = gltf::built_in(include_bytes!("../../../tests/inputs/models/person-t-pose.glb"));
    let head_from_scene = Head::new(parts.clone(), None).unwrap().head_from_scene;
    for (face, height_cm) in [(Person::Woman, 155), (Person::Man, 190)] {
        let body = OwnBody::new(&parts, head_from_scene, face).unwrap();
        let physique = Physique::of(&Avatar { face, height_cm, ..Avatar::default() });
        let posture = Animation::new(physique, &Intent { has_glass: true, ..resting() }, 0).posture;
        let points: Vec<Vec3> = body.pieces(Detail::Far).iter().flat_map(|(mesh, _)| posed(mesh, &posture)).collect();
        let [low, high] = [Vec3::min, Vec3::max].map(|pick| points.iter().copied().reduce(pick).unwrap());
        assert!(low.y.abs() < 0.02 && (100.0 * high.y - f32::from(height_cm)).abs() < 5.0, "{low} to {high}");
        assert!(high.x - low.x < 0.8, "its arms are still out: {low} to {high}");
        let glass_m = Vec3::from(held::floor_from_glass(&posture).translation);
        assert!(points.iter().any(|point| point.distance(glass_m) < 0.05), "no hand is at the glass");
    }
}
