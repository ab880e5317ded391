//! What each of the cast's files must hold.

use std::collections::BTreeSet;

use glam::{Affine3A, Vec3, vec2};
use strum::VariantArray;

use super::super::front_view::FrontView;
use super::super::{BASE_M, Unit};
use super::*;
use crate::formats::gltf;
use crate::lids::MARGIN_POINTS;
use crate::settings::{FaceId, Mood};

fn expressing(face: &Face, mood: Mood) -> Face {
    let mut mouth = UnitWeights::default();
    mouth.add_mood(mood, 1.0, FaceId::Own(0));
    let mut face = face.clone();
    face.mesh = face.posed_mesh(&State::default(), mouth);
    face
}

/// The square millimetres of teeth, gums and tongue that show from in front.
fn mouth_showing_mm2(face: &Face) -> usize {
    let is_near_mouth = |point: Vec3| point.x.abs() < 0.045 && (-0.125..-0.03).contains(&point.y) && point.z > -0.06;
    let [skin, mouth] =
        [Role::Skin, Role::Mouth].map(|role| FrontView::new(&face.mesh, &triangles(face, role), is_near_mouth));
    let depth = |view: &FrontView, point| view.frontmost(point).map_or(-1.0, |hit| hit.depth);
    let points = (-17..=17).flat_map(|x| (-55..-20).map(move |y| vec2(x as f32, y as f32) * 0.002));
    4 * points.filter(|&point| depth(&mouth, point) > depth(&skin, point)).count()
}

#[test]
fn each_has_true_globes_baked_light_and_every_unit_at_both_qualities_within_its_budget() {
    for &person in Person::VARIANTS {
        for (quality, most_triangles, most_bytes) in
            [(Quality::Fine, 66_000, 2_300_000), (Quality::Coarse, 12_500, 520_000)]
        {
            let file = CastFile { person, quality };
            let head = file.head(faces::cast);
            assert!(faces::cast(file).len() < most_bytes && head.mesh.triangles.len() < most_triangles, "{file:?}");
            assert!(head.exposures.is_some() && head.brows.len() > 300, "{file:?}");
            assert_eq!((head.globes.left.centre_m, head.globes.left.radius_m), ([0.0315, 0.0, 0.0], 0.012), "{file:?}");
            for &unit in Unit::VARIANTS {
                assert!(
                    head.morphs.iter().any(|morph| morph.unit == unit && !morph.moves.is_empty()),
                    "{file:?}: {unit:?}"
                );
            }
            for role in [Role::Skin, Role::Hair, Role::Mouth, Role::Clothes] {
                assert!(head.surfaces.iter().any(|surface| surface.role == role), "{file:?}: {role:?}");
            }
            assert!(head.mesh.bounds().low.y <= BASE_M + 0.001, "{file:?}");
            if quality == Quality::Coarse {
                assert_blinks_shut(&format!("{file:?}"), &mut Face::new(head).unwrap());
            }
        }
    }
}

#[test]
fn each_file_has_all_of_arkits_52_face_units() {
    let paired = "browDown browOuterUp cheekSquint eyeBlink eyeLookDown eyeLookIn eyeLookOut eyeLookUp eyeSquint \
        eyeWide jaw mouth mouthDimple mouthFrown mouthLowerDown mouthPress mouthSmile mouthStretch mouthUpperUp noseSneer";
    let single = "browInnerUp cheekPuff jawForward jawOpen mouthClose mouthFunnel mouthPucker mouthRollLower \
        mouthRollUpper mouthShrugLower mouthShrugUpper tongueOut";
    let sided = paired.split(' ').flat_map(|name| [format!("{name}Left"), format!("{name}Right")]);
    let expected: BTreeSet<String> = sided.chain(single.split(' ').map(str::to_owned)).collect();
    assert_eq!(expected.len(), 52);
    for &person in Person::VARIANTS {
        for quality in [Quality::Fine, Quality::Coarse] {
            let parts = gltf::built_in(faces::cast(CastFile { person, quality }));
            let found: BTreeSet<String> = parts.into_iter().flat_map(|part| part.morphs.into_keys()).collect();
            assert_eq!(found, expected, "{person:?}, {quality:?}");
        }
    }
}

#[test]
fn the_first_face_is_within_what_a_browser_may_fetch_first() {
    let person = Person::of_age(Subject::default().age_years);
    let sizes = [Quality::Fine, Quality::Coarse].map(|quality| faces::cast(CastFile { person, quality }).len());
    assert!(sizes[0] + sizes[1] <= 2_500_000, "{sizes:?}");
}

#[test]
fn hair_stays_off_the_eyes() {
    for (name, face) in CAST.iter() {
        let (hair, _) = face.mesh.extract(&triangles(face, Role::Hair));
        let nothing_in_the_way = Mesh::rectangle(vec2(1e-6, 1e-6));
        assert_eq!(rays_past(face, hair), rays_past(face, nothing_in_the_way), "{name}");
    }
}

#[test]
fn a_caruncle_shows_only_in_the_inner_corner() {
    for (name, face) in CAST.iter() {
        let face = expressing(face, Mood::Neutral);
        let skin = FrontView::new(&face.mesh, &triangles(&face, Role::Skin), |point| point.z > 0.0);
        let is_seen = |in_socket: &Vec3| {
            let point = face.head_from_socket(Side::Right).transform_point3(*in_socket);
            skin.frontmost(point.truncate()).is_none_or(|hit| hit.depth < point.z)
        };
        let flesh = face.caruncles.right.vertices.iter().map(|vertex| vertex.position);
        let seen: Vec<Vec3> = flesh.filter(is_seen).collect();
        assert!(seen.len() > 20, "{name}: {}", seen.len());
        let lake = seen.iter().filter(|point| point.x > 11.5);
        for point in lake {
            assert!(point.x < 15.0 && (-4.0..1.5).contains(&point.y), "{name}: {point}");
        }
    }
}

#[test]
fn lips_hide_the_teeth_until_they_smile_or_open() {
    for (name, face) in CAST.iter() {
        let [shut, smiling, open] =
            [Mood::Neutral, Mood::Joy, Mood::Surprise].map(|mood| mouth_showing_mm2(&expressing(face, mood)));
        assert!(shut < 30 && smiling > 100 && open > 100, "{name}: {shut}, {smiling} and {open} mm²");
    }
}

#[test]
fn no_tooth_shows_in_the_corner_of_a_shut_mouth() {
    for (name, face) in CAST.iter() {
        let mut face = expressing(face, Mood::Neutral);
        face.mesh = face.mesh.transformed(Affine3A::from_rotation_y(0.8));
        let is_near = |point: Vec3| (-0.08..-0.04).contains(&point.y) && point.z > -0.03;
        let [skin, mouth] =
            [Role::Skin, Role::Mouth].map(|role| FrontView::new(&face.mesh, &triangles(&face, role), is_near));
        let depth = |view: &FrontView, point| view.frontmost(point).map_or(-1.0, |hit| hit.depth);
        let points = (-40..0).flat_map(|x| (-350..-250).map(move |y| vec2(x as f32 * 5e-4, y as f32 * 2e-4)));
        assert_eq!(points.filter(|&point| depth(&mouth, point) > depth(&skin, point)).count(), 0, "{name}");
    }
}

#[test]
fn joy_raises_the_corners_of_the_mouth_and_sadness_lowers_them() {
    for (name, face) in CAST.iter() {
        let smile = face.morphs.iter().filter(|morph| morph.unit == Unit::MouthSmile).flat_map(|morph| &morph.moves);
        let &(corner, _) = smile.max_by(|a, b| a.1.length().total_cmp(&b.1.length())).unwrap();
        let height_mm = |mood| 1000.0 * expressing(face, mood).mesh.vertices[corner as usize].position.y;
        let [sad, calm, glad] = [Mood::Sadness, Mood::Neutral, Mood::Joy].map(height_mm);
        assert!(sad < calm - 1.0 && glad > calm + 3.0, "{name}: {sad}, {calm} and {glad} mm");
    }
}

#[test]
fn joy_raises_the_lower_lids_and_leaves_the_upper_ones_open() {
    let mut stimulus = Stimulus::default();
    Mood::Joy.apply(&mut stimulus);
    let glad = *Rig::new(&Subject::default(), &stimulus, 0).state();
    for (name, face) in CAST.iter() {
        let heights_mm = |state| face.margins(Side::Left, state).map(|margin| margin[MARGIN_POINTS / 2][0].y);
        let [upper_mm, lower_mm] = heights_mm(&glad);
        let [calm_upper_mm, calm_lower_mm] = heights_mm(&State::default());
        assert!(lower_mm - calm_lower_mm > 2.0 && calm_upper_mm - upper_mm < 1.0, "{name}: {upper_mm}, {lower_mm}");
    }
}

#[test]
fn a_smile_lights_the_front_teeth_and_shades_those_in_the_corners() {
    for (name, face) in CAST.iter() {
        let face = expressing(face, Mood::Joy);
        let (mouth, _) = face.mesh.extract(&triangles(&face, Role::Mouth));
        let enamel = || mouth.vertices.iter().filter(|vertex| vertex.colour[1] > 0.35 && vertex.normal.z > 0.3);
        let key_light = |aside_m: std::ops::Range<f32>| {
            let lights = enamel().filter(|vertex| aside_m.contains(&vertex.position.x)).map(|vertex| vertex.exposure.y);
            lights.fold(0.0, f32::max)
        };
        let [front, corner] = [-0.008..0.008, 0.02..0.04].map(key_light);
        assert!(front > 0.7 && corner < 0.8 * front, "{name}: {front} and {corner}");
    }
}

#[test]
fn no_mouth_moves_the_lids() {
    for (name, face) in CAST.iter() {
        let calm = expressing(face, Mood::Neutral);
        for &mood in Mood::VARIANTS {
            let moved = expressing(face, mood);
            for (vertex, _) in face.lids.distances_mm(Side::Left).filter(|&(_, distance_mm)| distance_mm == 0.0) {
                let [before, after] = [&calm, &moved].map(|face| face.mesh.vertices[vertex as usize].position);
                assert!(before.distance(after) < 1e-4, "{name}: {mood:?}");
            }
        }
    }
}
