//! Writes the head as glTF, in the head frame: one pose, or an animation.

use anyhow::Result;
use glam::{Affine3A, DQuat, Vec3, Vec4, vec2};
use gltf::json::animation::Property;
use gltf::json::scene::UnitQuaternion;
use gltf::json::{Index, Material, Node};

use crate::anatomy::face::hair::{self, Hair};
use crate::anatomy::face::{Face, Role, SPACING_MM, Surface, UnitWeights};
use crate::anatomy::{eye, textures};
use crate::formats::gltf::Alpha;
use crate::formats::gltf::morphs::Morphs;
use crate::formats::gltf::write::{Builder, Primitive};
use crate::lids::{LIMBUS_RADIUS_MM, SCLERA_RADIUS_MM};
use crate::rig::optics::PUPIL_MAGNIFICATION;
use crate::rig::{Side, State};
use crate::scene::colour::rgb;
use crate::scene::mesh::{Mesh, Vertex};
use crate::scene::texture::Texture;
use crate::settings::{FaceId, Settings};

pub const LONGEST_S: f64 = 300.0;
pub const FRAMES_PER_S: f64 = 60.0;
/// Viewers do not refract, so the iris is put where the cornea makes it appear.
const APPARENT_IRIS_MM: f32 = eye::IRIS_PLANE_MM + 0.56;

/// One moment of a scenario.
#[derive(Clone, Copy)]
pub struct Frame {
    pub state: State,
    pub mouth: UnitWeights,
}

/// With one frame, a pose; with more, an animation through them at their own times.
pub fn glb(mut face: Face, id: FaceId, settings: &Settings, frames: &[Frame]) -> Result<Vec<u8>> {
    let to_life = Affine3A::from_scale(Vec3::splat((settings.subject.pupil_distance_mm / SPACING_MM) as f32));
    let states: Vec<State> = frames.iter().map(|frame| frame.state).collect();
    let mut groups = groups(&face);
    let mut hair = Morphs::new(2e-4);
    let mut irises = Side::BOTH.map(|_| Morphs::new(1e-6));
    let in_globe =
        |side: Side| to_life * Affine3A::from_scale(Vec3::splat(face.globes[side].radius_m / SCLERA_RADIUS_MM));
    let in_globes = Side::BOTH.map(in_globe);
    for (index, Frame { state, mouth }) in frames.iter().enumerate() {
        let posed = face.posed_mesh(state, *mouth);
        for group in groups.iter_mut().filter(|group| index == 0 || group.can_move) {
            group.morphs.add(posed.extract(&group.triangles).0.transformed(to_life));
        }
        hair.add(hairs(&face, &posed, id, state).transformed(to_life));
        for (index, side) in Side::BOTH.into_iter().enumerate() {
            irises[index].add(iris(state.eyes[side].pupil_mm as f32 / 2.0).transformed(in_globes[index]));
        }
    }

    let mut file = Builder::new(states.iter().map(|state| state.time_s as f32).collect());
    let skin_tint = face.skin_tint(id, settings.viewing.skin_tone);
    let mut roots = Vec::new();
    for group in &groups {
        let mut triangles = &group.morphs.first().triangles[..];
        let mut primitives = Vec::new();
        for surface in &group.surfaces {
            let material =
                material(&mut file, surface, if surface.role == Role::Skin { skin_tint } else { Vec4::ONE })?;
            let own = triangles.split_off(..surface.triangles.len()).expect("a group has its surfaces' triangles");
            primitives.push(Primitive { triangles: own, material });
        }
        roots.push(file.morphing_node(group.name, &group.morphs, &primitives));
    }
    let hair_material = file.material(rgb(0x20160f), 0.8, None, Alpha::Opaque)?;
    let strands = Primitive { triangles: &hair.first().triangles, material: hair_material };
    roots.push(file.morphing_node("lashes_and_brows", &hair, &[strands]));

    let sclera_material = file.material(Vec4::ONE, 0.12, Some(&textures::sclera()), Alpha::Opaque)?;
    let cornea_material = file.material(Vec4::ONE.with_w(0.06), 0.03, None, Alpha::Blend)?;
    let caruncle_material = file.material(Vec4::ONE, 0.3, None, Alpha::Opaque)?;
    let iris_texture = textures::iris(&textures::iris_tissue(), settings.viewing.iris.unwrap_or(id.traits().iris));
    let iris_material = file.material(Vec4::ONE, 0.9, Some(&iris_texture), Alpha::Opaque)?;
    for (index, (side, name)) in Side::BOTH.into_iter().zip(["left", "right"]).enumerate() {
        let disc = Primitive { triangles: &irises[index].first().triangles, material: iris_material };
        let iris_node = file.morphing_node(&format!("{name}_iris"), &irises[index], &[disc]);

        let globe = eye::globe();
        let (cornea, sclera): (Vec<[u32; 3]>, Vec<[u32; 3]>) =
            globe.triangles.iter().partition(|triangle| is_on_cornea(&globe, triangle));
        let surfaces = [
            Primitive { triangles: &sclera, material: sclera_material },
            Primitive { triangles: &cornea, material: cornea_material },
        ];
        let globe_mesh = file.mesh(&globe.transformed(in_globes[index]), &[], &surfaces);
        let rotations: Vec<[f32; 4]> = states
            .iter()
            .map(|state| DQuat::from_array(state.eyes[side].rotation).as_quat().normalize().to_array())
            .collect();
        let centre = to_life.transform_point3(face.globes[side].centre_m.into());
        let globe_node = file.node(Node {
            name: Some(format!("{name}_globe")),
            mesh: Some(globe_mesh),
            translation: Some(centre.to_array()),
            rotation: Some(UnitQuaternion(rotations[0])),
            children: Some(vec![iris_node]),
            ..Node::default()
        });
        file.animate(globe_node, Property::Rotation, rotations.as_flattened());
        roots.push(globe_node);

        let caruncle = Mesh::clone(&face.caruncles[side]).transformed(to_life * face.head_from_socket(side));
        let surface = Primitive { triangles: &caruncle.triangles, material: caruncle_material };
        let caruncle_mesh = file.mesh(&caruncle, &[], &[surface]);
        let caruncle_node =
            Node { name: Some(format!("{name}_caruncle")), mesh: Some(caruncle_mesh), ..Node::default() };
        roots.push(file.node(caruncle_node));
    }
    file.finish(roots)
}

/// The surfaces of one node.
struct Group {
    name: &'static str,
    surfaces: Vec<Surface>,
    /// Theirs, in order.
    triangles: Vec<[u32; 3]>,
    can_move: bool,
    morphs: Morphs,
}

fn groups(face: &Face) -> Vec<Group> {
    let mut groups = Vec::new();
    for (role, name) in [
        (Role::Skin, "skin"),
        (Role::Mouth, "mouth"),
        (Role::Brows, "brows"),
        (Role::Hair, "hair"),
        (Role::Clothes, "clothes"),
        (Role::Other, "accessories"),
    ] {
        let chosen = || face.surfaces.iter().enumerate().filter(|(_, surface)| surface.role == role);
        let triangles: Vec<_> =
            chosen().flat_map(|(_, surface)| &face.mesh.triangles[surface.triangles.clone()]).copied().collect();
        if !triangles.is_empty() {
            groups.push(Group {
                name,
                surfaces: chosen().map(|(_, surface)| surface.clone()).collect(),
                triangles,
                can_move: chosen().any(|(index, _)| face.can_move(index)),
                morphs: Morphs::new(3e-5),
            });
        }
    }
    groups
}

/// A tint may lighten, which a material's own colour cannot, so it goes into any texture.
fn material(file: &mut Builder, Surface { material, role, .. }: &Surface, tint: Vec4) -> Result<Index<Material>> {
    let roughness = if *role == Role::Skin { 0.55 } else { material.roughness };
    match &material.albedo {
        Some(albedo) if tint != Vec4::ONE => {
            let tinted = Texture::bake(albedo.image.width(), albedo.image.height(), true, |uv| albedo.at(uv) * tint);
            file.material(Vec4::ONE, roughness, Some(&tinted), material.alpha)
        }
        albedo => file.material(tint.min(Vec4::ONE), roughness, albedo.as_deref(), material.alpha),
    }
}

/// `globe` is in millimetres, in its own frame.
fn is_on_cornea(globe: &Mesh, triangle: &[u32; 3]) -> bool {
    triangle.iter().all(|&corner| {
        let position = globe.vertices[corner as usize].position;
        position.z > 0.0 && position.truncate().length() < LIMBUS_RADIUS_MM + 0.01
    })
}

/// Ribbons cannot turn to face a viewer in a file, so they are opened out to face forwards.
fn hairs(face: &Face, posed: &Mesh, id: FaceId, state: &State) -> Mesh {
    let opened = |mut ribbons: Mesh| {
        for vertex in &mut ribbons.vertices {
            let across = vertex.normal.cross(Vec3::new(0.0, 0.5, 1.0)).normalize_or(Vec3::X);
            *vertex = Vertex::at(vertex.position + across * vertex.uv.x * vertex.uv.y);
        }
        ribbons
    };
    let mut all = opened(Hair::ribbons(hair::brows(&face.brows, |index| &posed.vertices[index], 1), hair::BROW_POINTS));
    for side in Side::BOTH {
        let lashes = Hair::ribbons(
            hair::lashes(side, &face.margins(side, state), id.traits().lash_length, true),
            hair::LASH_POINTS,
        );
        all.append(&opened(lashes).transformed(face.head_from_socket(side)));
    }
    all
}

/// A disc that is black within the pupil's apparent radius, in millimetres.
fn iris(pupil_radius_mm: f32) -> Mesh {
    let rim_mm = LIMBUS_RADIUS_MM * PUPIL_MAGNIFICATION as f32 * 0.95;
    let profile = [rim_mm, pupil_radius_mm, pupil_radius_mm - 0.01, 0.0].map(|radius| vec2(radius, APPARENT_IRIS_MM));
    let mut disc = Mesh::lathe(&profile, 64, |ring, vertex| {
        let uv = vertex.uv.with_y(if ring == 0 { 0.99 } else { 0.01 });
        let colour = if ring < 2 { Vec4::ONE } else { Vec4::W };
        Vertex::new(vertex.position, uv, colour)
    });
    for vertex in &mut disc.vertices {
        vertex.normal = Vec3::Z;
    }
    disc
}
