//! The cast, and other people's heads.

mod cast;
mod lids;
mod poses;
mod strangers;

use std::sync::LazyLock;

use glam::{Vec3, dvec2, vec3};
use rapier3d::parry::query::{Ray, RayCast};
use rapier3d::parry::shape::TriMesh;
use strum::VariantArray;

use super::{Face, Head, Role, UnitWeights};
use crate::desktop::faces;
use crate::exhibit::draw::faces::{CastFile, Quality};
use crate::formats::id_of;
use crate::lids::SCLERA_RADIUS_MM;
use crate::rig::angles::direction_of_fick;
use crate::rig::{Expression, Pair, Rig, Side, State, Stimulus, Subject};
use crate::scene::mesh::Mesh;
use crate::settings::Person;

static CAST: LazyLock<Vec<(String, Face)>> = LazyLock::new(|| {
    let named = |&person| (id_of(person), CastFile { person, quality: Quality::Fine }.face(faces::cast));
    Person::VARIANTS.iter().map(named).collect()
});

fn first_head() -> Head {
    CastFile { person: Person::YoungWoman, quality: Quality::Fine }.head(faces::cast)
}

fn settled(yaw_deg: f64, pitch_deg: f64, lid_closure: f64, lid_elevation: f64, units: [f64; 5]) -> State {
    let stimulus = Stimulus {
        target_m: Some((direction_of_fick(dvec2(yaw_deg, pitch_deg)) * 6.0).into()),
        lid_closure,
        lid_elevation,
        expression: Pair::from_fn(|_| Expression::from_array(units)),
        ..Stimulus::default()
    };
    *Rig::new(&Subject::default(), &stimulus, 0).state()
}

fn positions(face: &mut Face, state: &State) -> Vec<Vec3> {
    face.posed_mesh(state, UnitWeights::default()).vertices.iter().map(|vertex| vertex.position).collect()
}

fn triangles(face: &Face, role: Role) -> Vec<[u32; 3]> {
    let chosen = face.surfaces.iter().filter(|surface| surface.role == role);
    chosen.flat_map(|surface| &face.mesh.triangles[surface.triangles.clone()]).copied().collect()
}

/// The rays that start on each globe and run straight ahead without meeting `cover`.
fn rays_past(face: &Face, cover: Mesh) -> usize {
    let cover = TriMesh::new(cover.vertices.iter().map(|vertex| vertex.position).collect(), cover.triangles).unwrap();
    let mut passing = 0;
    for side in Side::BOTH {
        for step in 0..61 * 181 {
            let across = glam::vec2((step % 61) as f32 / 30.0 - 1.0, (step / 61) as f32 / 90.0 - 1.0) * 11.9;
            let on_globe = across.extend((SCLERA_RADIUS_MM.powi(2) - across.length_squared()).sqrt());
            let ray = Ray::new(face.head_from_socket(side).transform_point3(on_globe), Vec3::Z);
            if on_globe.is_finite() && !cover.intersects_local_ray(&ray, 1.0) {
                passing += 1;
            }
        }
    }
    passing
}

/// How many of a bundle of rays from in front reach an eye before any skin or caruncle.
fn rays_reaching_the_eyes(face: &mut Face, state: &State) -> usize {
    let posed = face.posed_mesh(state, UnitWeights::default());
    let mut near_eyes = triangles(face, Role::Skin);
    near_eyes.retain(|triangle| {
        (posed.vertices[triangle[0] as usize].position.abs() - vec3(0.0315, 0.0, 0.0)).length() < 0.034
    });
    let (mut cover, _) = posed.extract(&near_eyes);
    for side in Side::BOTH {
        cover.append(&Mesh::clone(&face.caruncles[side]).transformed(face.head_from_socket(side)));
    }
    rays_past(face, cover)
}

#[track_caller]
fn assert_blinks_shut(name: &str, face: &mut Face) {
    assert!(positions(face, &State::default()).iter().all(|point| point.is_finite()), "{name}");
    assert!(rays_reaching_the_eyes(face, &State::default()) > 2000, "{name}");
    assert_eq!(rays_reaching_the_eyes(face, &settled(0.0, 0.0, 1.0, 0.0, [0.0; 5])), 0, "{name}");
}
