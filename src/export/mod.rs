//! Writes the head as glTF, in the head frame: one pose, or an animation.

mod builder;
mod morphs;

use anyhow::Result;
use glam::{Affine3A, Vec3, Vec4, vec2};
use serde_json::{Value, json};

use crate::anatomy::eye::{self, textures};
use crate::anatomy::face::hair::{self, Hair};
use crate::anatomy::face::{Face, SPACING_MM, skin_colour};
use crate::controls::Settings;
use crate::lids::{LIMBUS_RADIUS_MM, SCLERA_RADIUS_MM};
use crate::mesh::{Mesh, Vertex, rgb};
use crate::rig::optics::PUPIL_MAGNIFICATION;
use crate::rig::{Side, State};
use builder::Builder;
use morphs::Morphs;

pub const LONGEST_S: f64 = 300.0;
pub const FRAMES_PER_S: f64 = 60.0;
/// Viewers do not refract, so the iris is put where the cornea makes it appear.
const APPARENT_IRIS_MM: f32 = crate::stage::IRIS_PLANE_MM + 0.56;

/// With one state, a pose; with more, an animation through them at their own times.
pub fn glb(mut face: Face, settings: &Settings, states: &[State]) -> Result<Vec<u8>> {
    let to_life = Affine3A::from_scale(Vec3::splat((settings.subject.pupil_distance_mm / SPACING_MM) as f32));
    let (mut skin, mut hair, mut irises) =
        (Morphs::new(3e-5), Morphs::new(2e-4), Side::BOTH.map(|_| Morphs::new(1e-6)));
    let in_globe =
        |side: Side| to_life * Affine3A::from_scale(Vec3::splat(face.globes[side].radius_m / SCLERA_RADIUS_MM));
    let in_globes = Side::BOTH.map(in_globe);
    for state in states {
        face.pose(state);
        skin.add(face.skin.clone().transformed(to_life));
        hair.add(hairs(&face, state).transformed(to_life));
        for (index, side) in Side::BOTH.into_iter().enumerate() {
            irises[index].add(iris(state.eyes[side].pupil_mm as f32 / 2.0).transformed(in_globes[index]));
        }
    }

    let mut file = Builder::new(states.iter().map(|state| state.time_s as f32).collect());
    let tone = if face.painted { Vec4::ONE } else { skin_colour(settings.viewing.skin_tone) };
    let patches = face
        .patches()
        .iter()
        .map(|patch| Ok((&patch.triangles[..], file.material(tone, 0.55, patch.texture.as_deref())?)))
        .collect::<Result<Vec<_>>>()?;
    let mut roots = vec![file.morphing_node("skin", &skin, &patches)];
    let dark = file.material(rgb(0x20160f), 0.8, None)?;
    roots.push(file.morphing_node("lashes_and_brows", &hair, &[(&hair.first().triangles, dark)]));

    let sclera = file.material(Vec4::ONE, 0.12, Some(&textures::sclera()))?;
    let (cornea, pink) = (file.material(Vec4::ONE.with_w(0.06), 0.03, None)?, file.material(Vec4::ONE, 0.3, None)?);
    let iris_material =
        file.material(Vec4::ONE, 0.9, Some(&textures::iris(&textures::iris_tissue(1), settings.viewing.iris)))?;
    for (index, (side, name)) in Side::BOTH.into_iter().zip(["left", "right"]).enumerate() {
        let globe = eye::globe();
        let on_cornea = |triangle: &&[u32; 3]| {
            triangle
                .iter()
                .map(|&corner| globe.vertices[corner as usize].position)
                .all(|at| at.z > 0.0 && at.truncate().length() < LIMBUS_RADIUS_MM + 0.01)
        };
        let (clear, white): (Vec<_>, Vec<_>) = globe.triangles.iter().partition(on_cornea);
        let iris = file.morphing_node(
            &format!("{name}_iris"),
            &irises[index],
            &[(&irises[index].first().triangles, iris_material)],
        );
        let mesh = file.mesh(&globe.transformed(in_globes[index]), &[], &[(&white, sclera), (&clear, cornea)]);
        let rotations: Vec<[f32; 4]> = states
            .iter()
            .map(|state| glam::DQuat::from_array(state.eyes[side].rotation).as_quat().normalize().to_array())
            .collect();
        let centre = to_life.transform_point3(face.globes[side].centre_m.into());
        let node = file.node(json!({"name": format!("{name}_globe"), "mesh": mesh, "translation": centre, "rotation": rotations[0], "children": [iris]}));
        file.animate(node, "rotation", "VEC4", rotations.as_flattened());

        let caruncle = Mesh::clone(&face.caruncles[side]).transformed(to_life * face.head_from_socket(side));
        let mesh = file.mesh(&caruncle, &[], &[(&caruncle.triangles, pink)]);
        roots.extend([node, file.node(json!({"name": format!("{name}_caruncle"), "mesh": mesh}))]);
    }
    file.finish(Value::from(roots))
}

/// Ribbons cannot turn to face a viewer in a file, so they are opened out to face forwards.
fn hairs(face: &Face, state: &State) -> Mesh {
    let opened = |mut ribbons: Mesh| {
        for vertex in &mut ribbons.vertices {
            let across = vertex.normal.cross(Vec3::new(0.0, 0.5, 1.0)).normalize_or(Vec3::X);
            *vertex = Vertex::at(vertex.position + across * vertex.uv.x * vertex.uv.y);
        }
        ribbons
    };
    let mut all = opened(Hair::ribbons(hair::brows(&face.brows, &face.skin, 1), hair::BROW_POINTS));
    for side in Side::BOTH {
        let lashes = Hair::ribbons(hair::lashes(side, &face.margins(side, state), 1), hair::LASH_POINTS);
        all.append(&opened(lashes).transformed(face.head_from_socket(side)));
    }
    all
}

/// A disc that is black within the pupil's apparent radius, in millimetres.
fn iris(pupil_mm: f32) -> Mesh {
    let rim_mm = LIMBUS_RADIUS_MM * PUPIL_MAGNIFICATION as f32 * 0.95;
    let profile = [rim_mm, pupil_mm, pupil_mm - 0.01, 0.0].map(|radius| vec2(radius, APPARENT_IRIS_MM));
    let mut disc = Mesh::lathe(&profile, 64, |ring, vertex| {
        Vertex::new(
            vertex.position,
            vertex.uv.with_y(if ring == 0 { 0.99 } else { 0.01 }),
            if ring < 2 { Vec4::ONE } else { Vec4::W },
        )
    });
    disc.vertices.iter_mut().for_each(|vertex| vertex.normal = Vec3::Z);
    disc
}
