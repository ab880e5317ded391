//! Heads as other people save them.

use std::f32::consts::{PI, TAU};

use glam::{Affine3A, Quat, Vec2, vec2};

use super::super::BASE_M;
use super::*;
use crate::desktop::files::sample;
use crate::formats::gltf::{self, Node, Part};
use crate::scene::Bounds;
use crate::scene::mesh::Vertex;

fn model(name: &str) -> Vec<Part> {
    gltf::built_in(&std::fs::read(format!("{}/tests/inputs/models/{name}.glb", env!("CARGO_MANIFEST_DIR"))).unwrap())
}

fn bound(parts: Vec<Part>) -> Face {
    Face::new(Head::new(parts, None).unwrap()).unwrap()
}

/// Parts in one node each, with the given node's and material's names.
fn assembled(pieces: Vec<(&str, &str, Mesh)>) -> Vec<Part> {
    let pattern = model("head-control").remove(0);
    let node = |name: &str| {
        let mut node = pattern.nodes[0].clone();
        node.name = name.to_owned();
        node
    };
    let nodes: std::sync::Arc<[Node]> = pieces.iter().map(|(name, ..)| node(name)).collect();
    let part = |(index, (_, material, mesh)): (usize, (&str, &str, Mesh))| {
        let mut part = Part { nodes: nodes.clone(), node: index, mesh, ..pattern.clone() };
        part.material.name = material.to_owned();
        part
    };
    pieces.into_iter().enumerate().map(part).collect()
}

fn eyeball(side: Side) -> Mesh {
    Mesh::ball(Vec3::splat(0.012), 16).transformed(Affine3A::from_translation(Vec3::X * 0.0315 * side.sign() as f32))
}

/// A game's mask, with six edges along each lid. Its socket's floor rises to `floor_mm` from the globe's centre in the
/// inner third.
fn game_skin(floor_mm: f32) -> Mesh {
    let point = |spoke: usize, ring: usize| {
        let around = Vec2::from_angle(TAU * (spoke % 12) as f32 / 12.0);
        let margin = vec2(12.0 * around.x - 1.0, 4.8 * around.y * around.y.abs().sqrt().max(0.8));
        let on_ball = |seen: Vec2, radius: f32| seen.extend((radius * radius - seen.length_squared()).max(25.0).sqrt());
        match 4 - ring {
            0 if around.x < -0.4 => on_ball(vec2(-7.0, 0.0), floor_mm),
            0 => vec3(0.0, 0.0, 6.0),
            1 => on_ball(margin, 12.3),
            2 => on_ball(margin + around * 0.4, 14.0) + Vec3::Z * 0.4,
            3 => on_ball(margin + around * 5.0, 15.5).max(vec3(-99.0, -99.0, 8.5)),
            _ => (around * 30.0).extend(10.0),
        }
    };
    let left = Mesh::grid(13, 5, |spoke, ring| Vertex::at((point(spoke, ring) + Vec3::X * 31.5) / 1000.0));
    let mut both = left.clone().transformed(Affine3A::from_scale(vec3(-1.0, 1.0, 1.0)));
    both.append(&left);
    both
}

#[test]
fn a_head_binds_alike_however_it_was_saved() {
    let mut control = bound(model("head-control"));
    let rays = rays_reaching_the_eyes(&mut control, &State::default());
    for name in ["alpha-blend-lenses", "eyes-one-mesh", "skin-bind-matrices", "no-neck", "draco", "meshopt"] {
        let mut face = bound(model(&format!("head-{name}")));
        assert!(rays_reaching_the_eyes(&mut face, &State::default()).abs_diff(rays) < rays / 25, "{name}");
    }
}

#[test]
fn clear_lenses_are_kept_and_are_not_skin() {
    let face = bound(model("head-alpha-blend-lenses"));
    assert_eq!(face.surfaces.iter().map(|surface| surface.role).collect::<Vec<_>>(), [Role::Skin, Role::Other]);
}

#[test]
fn a_games_lids_are_subdivided_and_shut_over_a_shallow_inner_corner() {
    for floor_mm in [8.0, 11.5, 12.4] {
        let skin = game_skin(floor_mm);
        let mut face = bound(assembled(vec![
            ("Avatar", "Skin", skin.clone()),
            ("Avatar", "Std_Eye_L", eyeball(Side::Left)),
            ("Avatar", "Std_Eye_R", eyeball(Side::Right)),
        ]));
        assert!(face.mesh.triangles.len() > 8 * skin.triangles.len());
        assert_blinks_shut(&format!("a floor at {floor_mm} mm"), &mut face);

        // The upper margin comes down across the inner third, and does not leave that to the floor.
        let [upper, lower] = face.margins(Side::Left, &settled(0.0, 0.0, 1.0, 0.0, [0.0; 5]));
        assert!(upper[0][1].x < -10.0, "{floor_mm}: the opening ends at {}", upper[0][1]);
        assert!(upper.iter().zip(&lower).all(|(upper, lower)| upper[1].y - lower[1].y < 0.5), "{floor_mm}");
    }
}

#[test]
fn a_head_binds_whole_whatever_else_its_names_happen_to_spell() {
    let ear = Mesh::ball(Vec3::splat(0.01), 6).transformed(Affine3A::from_translation(vec3(0.07, 0.0, -0.07)));
    let triangles = |skin: &str, material: &str| {
        let mut face = bound(assembled(vec![
            (skin, material, game_skin(8.0)),
            ("Caroline_LeftEye", material, eyeball(Side::Left)),
            ("Caroline_RightEye", material, eyeball(Side::Right)),
            ("LeftEar", "Skin", ear.clone()),
        ]));
        assert_blinks_shut(skin, &mut face);
        assert!(face.mesh.bounds().high.x > 0.075, "{skin} has lost its ear");
        face.mesh.triangles.len()
    };
    let usual = triangles("Head", "Skin");
    for (skin, material) in
        [("Iris_Head", ""), ("Head_NoEyes", "Face_and_eyes"), ("Head_NoHair", ""), ("Head", "Face_Lashes")]
    {
        assert_eq!(triangles(skin, material), usual, "{skin}");
    }
}

#[test]
fn a_loose_piece_of_skin_may_lie_in_the_inner_corner() {
    let mut skin = game_skin(8.0);
    skin.append(
        &Mesh::ball(Vec3::splat(0.0008), 6).transformed(Affine3A::from_translation(vec3(0.0195, -0.001, 0.002))),
    );
    let eyes = [("LeftEye", "", eyeball(Side::Left)), ("RightEye", "", eyeball(Side::Right))];
    let mut face = bound(assembled([("Avatar", "Skin", skin)].into_iter().chain(eyes).collect()));
    assert_blinks_shut("a loose piece", &mut face);
}

#[test]
fn eyes_may_be_bones_of_the_bodys_mesh_and_raised_arms_are_lowered() {
    let mut arm = Mesh::ball(Vec3::splat(0.03), 8).transformed(Affine3A::from_translation(vec3(0.45, -0.22, -0.1)));
    arm.smooth_normals();
    let pieces = [game_skin(8.0), eyeball(Side::Left), eyeball(Side::Right), arm];
    let names = ["Head", "LeftEye", "RightEye", "LeftArm", "LeftForeArm"];
    let mut parts = assembled(names.iter().map(|&name| (name, "", Mesh::default())).collect());
    parts.truncate(1);
    let body = &mut parts[0];
    let nodes = std::sync::Arc::make_mut(&mut body.nodes);
    nodes[3].scene_from_node = Affine3A::from_translation(vec3(0.18, -0.22, -0.1));
    nodes[4].scene_from_node = Affine3A::from_translation(vec3(0.45, -0.22, -0.1));
    nodes[4].parent = Some(3);
    for (bone, piece) in pieces.iter().enumerate() {
        body.mesh.append(piece);
        body.influences.resize(body.mesh.vertices.len(), [(bone, 1.0), (0, 0.0), (0, 0.0), (0, 0.0)]);
    }

    let mut face = bound(parts);
    assert_blinks_shut("bones", &mut face);
    let Bounds { low, high } = face.mesh.bounds();
    assert!(high.x < 0.1 && low.y > BASE_M, "the elbow hangs below the bust, and is left out");
}

/// A mask that slants back towards the ears, with an oval hole, a dish behind that and a disc of an iris for each eye.
/// `with_card` adds a see-through card over each upper lid, in the skin's own mesh.
fn flat_eyed(with_card: bool) -> Vec<Part> {
    let rings = |rings: &[Vec3]| {
        let left = Mesh::grid(25, rings.len(), |spoke, ring| {
            let across = Vec2::from_angle(TAU * (spoke % 24) as f32 / 24.0) * rings[ring].truncate();
            Vertex::at(vec3(across.x + 33.0, across.y, rings[ring].z - 0.35 * across.x) / 1000.0)
        });
        let mut both = left.clone().transformed(Affine3A::from_scale(vec3(-1.0, 1.0, 1.0)));
        both.append(&left);
        both
    };
    let mut skin = rings(&[vec3(33.0, 45.0, 2.0), vec3(26.0, 22.0, 2.5), vec3(19.0, 9.0, 2.5)]);
    skin.append(&rings(&[vec3(19.0, 9.0, 2.5), vec3(20.0, 13.0, -2.0), vec3(0.0, 0.0, -6.0)]));
    if with_card {
        let mut card = rings(&[vec3(20.0, 11.0, 3.5), vec3(17.0, 4.0, 3.5)]);
        card.vertices.iter_mut().for_each(|vertex| vertex.colour[3] = 0.3);
        skin.append(&card);
    }
    let irises = rings(&[vec3(11.0, 12.0, 0.0), vec3(0.0, 0.0, 1.0)]);
    let skull = Mesh::ball(Vec3::splat(0.04), 8).transformed(Affine3A::from_translation(Vec3::Z * -0.1));
    let mut parts = assembled(vec![("Face", "Skin", skin), ("Face", "EyeIris", irises), ("Hair", "Hair", skull)]);
    parts[0].material.alpha = gltf::Alpha::Mask(0.5);
    parts
}

#[test]
fn a_cartoons_flat_eyes_get_globes_and_blink() {
    let mut face = bound(flat_eyed(false));
    assert!((0.016..0.022).contains(&face.globes.left.radius_m), "{:?}", face.globes.left);
    assert_blinks_shut("a cartoon", &mut face);
}

#[test]
fn lashes_that_are_joined_to_the_skin_are_left_out() {
    let [plain, with_card] = [false, true].map(|with_card| bound(flat_eyed(with_card)).mesh.triangles.len());
    assert_eq!(with_card, plain);
}

#[test]
fn a_head_may_face_any_way_at_any_size() {
    let turned =
        Affine3A::from_scale_rotation_translation(Vec3::splat(100.0), Quat::from_rotation_y(PI), vec3(3.0, 20.0, -2.0));
    let mut parts = model("head-control");
    for part in &mut parts {
        part.mesh = std::mem::take(&mut part.mesh).transformed(turned);
    }
    let [one, other] = [model("head-control"), parts].map(|parts| positions(&mut bound(parts), &State::default()));
    assert!(one.iter().zip(&other).all(|(a, b)| a.distance(*b) < 3e-4));
}

#[test]
fn the_sample_heads_bind_and_blink_shut() {
    for name in ["adult", "older-coarse", "as-published", "textured-person", "scanned-with-targets"] {
        if let Some(bytes) = sample(&format!("heads/{name}.glb")) {
            assert_blinks_shut(name, &mut bound(gltf::built_in(&bytes)));
        }
    }
}

#[test]
fn a_crease_beyond_the_inner_corner_gets_no_caruncle() {
    let Some(bytes) = sample("heads/older-coarse.glb") else { return };
    let towards_nose = bound(gltf::built_in(&bytes)).caruncles.right.bounds().high;
    assert!(towards_nose.x < 12.0, "{towards_nose}");
}
