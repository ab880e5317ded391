//! A site's own person: their whole mesh, put onto one of the cast's skeletons and thinned for a crowd.

use std::sync::Arc;

use anyhow::{Result, ensure};
use glam::{Affine3A, Vec3};

use super::meshes::Detail;
use super::retarget::{Fit, Skeleton};
use super::skeleton::{BONES, CHEST, HEAD, Measurements};
use crate::anatomy::face::is_called;
use crate::formats::gltf::{Material, Part};
use crate::maths::smoothstep;
use crate::scene::Scene;
use crate::scene::material::Body;
use crate::scene::mesh::{Mesh, Vertex};
use crate::settings::Person;

/// At each [`Detail`]: the triangles that are aimed at, and the most that the shape may change, against its size.
const LEVELS: [(usize, f32); 3] = [(7000, 0.004), (4000, 0.008), (1500, 0.015)];
/// The height on the neck, as `neck_height_m` measures it, above which a living face takes over.
pub const NECK_M: f32 = -0.165;
/// Each is a draw.
const MOST_MATERIALS: usize = 24;
/// Nothing inside a mouth shows from afar.
const HIDDEN: [&str; 4] = ["teeth", "tooth", "tongue", "gum"];

pub struct OwnBody([Vec<(Arc<Mesh>, Material)>; 3]);

/// As `place_bust` in `shaders/model.wgsl` has it.
fn neck_height_m(point: Vec3) -> f32 {
    point.y + 0.5 * point.z - 0.35 * (point.x.abs() - 0.05).max(0.0)
}

impl OwnBody {
    /// `frame` is the one of the cast whose skeleton it takes.
    pub fn new(parts: &[Part], head_from_scene: Affine3A, frame: Person) -> Result<OwnBody> {
        ensure!(
            parts.iter().any(|part| !part.influences.is_empty()),
            "it has no skeleton; export it with its skin and bones"
        );
        let nodes = &parts[0].nodes;
        let meshes: Vec<Mesh> = parts.iter().map(|part| part.mesh.clone().transformed(head_from_scene)).collect();
        let mut skeleton = Skeleton {
            nodes,
            places: nodes
                .iter()
                .map(|node| head_from_scene.transform_point3(node.scene_from_node.translation.into()))
                .collect(),
            is_used: vec![false; nodes.len()],
            floor_m: meshes.iter().map(|mesh| mesh.bounds().low.y).fold(0.0, f32::min),
        };
        ensure!(skeleton.floor_m < -0.6, "it is a head or a bust, and the pub needs a whole figure, standing");
        for &(node, weight) in parts.iter().flat_map(|part| part.influences.as_flattened()) {
            skeleton.is_used[node] |= weight > 0.0;
        }
        let fits = skeleton.fitted_to(Measurements::of(frame))?;

        let is_shown = |part: &Part| ![&part.material.name, part.name()].iter().any(|name| is_called(name, &HIDDEN));
        let mut pieces: Vec<(Mesh, &Material)> = Vec::new();
        for (part, mesh) in parts.iter().zip(meshes).filter(|(part, _)| is_shown(part)) {
            let mesh = on_our_bones(mesh, part, &fits);
            let looks = |material: &Material| (material.key(), material.is_double_sided);
            match pieces.iter_mut().find(|(_, material)| looks(material) == looks(&part.material)) {
                Some((joined, _)) => joined.append(&mesh),
                None => pieces.push((mesh, &part.material)),
            }
        }
        ensure!(
            pieces.len() <= MOST_MATERIALS,
            "it has more than a person's limit of {MOST_MATERIALS} materials; join some"
        );
        Ok(OwnBody([Detail::Near, Detail::Middle, Detail::Far].map(|detail| thinned(&pieces, detail))))
    }

    pub fn preload(&self, scene: &mut Scene) {
        for (mesh, material) in self.0.iter().flatten() {
            scene.preloaded_meshes.push(mesh.clone());
            scene.preloaded_textures.extend(material.albedo.clone());
        }
    }

    pub fn pieces(&self, detail: Detail) -> &[(Arc<Mesh>, Material)] {
        &self.0[detail as usize]
    }
}

/// At our skeleton's rest, with its vertices as [`Body`] takes them.
fn on_our_bones(mut mesh: Mesh, part: &Part, fits: &[Fit]) -> Mesh {
    for (index, vertex) in mesh.vertices.iter_mut().enumerate() {
        let Vertex { position, normal, .. } = *vertex;
        let rigid = [(part.node, 1.0)];
        let influences = part.influences.get(index).map_or(&rigid[..], |influences| influences);
        // The neck must keep its place and bend as the living face's does, to meet it.
        let height_m = neck_height_m(position);
        let on_neck = smoothstep(NECK_M - 0.06, NECK_M - 0.02, height_m) * smoothstep(0.16, 0.12, position.x.abs());
        let on_head = smoothstep(-0.205, -0.145, height_m);
        let mut weights = [0.0; BONES];
        weights[HEAD] = on_neck * on_head;
        weights[CHEST] = on_neck * (1.0 - on_head);
        vertex.position *= on_neck;
        vertex.normal *= on_neck;
        for &(node, weight) in influences {
            let Fit { bone, rest_from_own } = fits[node];
            let weight = (1.0 - on_neck) * weight;
            weights[bone] += weight;
            vertex.position += weight * rest_from_own.transform_point3(position);
            vertex.normal += weight * rest_from_own.transform_vector3(normal).normalize_or_zero();
        }
        let mut heaviest: Vec<(usize, f32)> = weights.into_iter().enumerate().collect();
        heaviest.sort_by(|a, b| b.1.total_cmp(&a.1));
        vertex.exposure = Body::packed(std::array::from_fn(|slot| heaviest[slot]));
    }
    mesh
}

fn thinned(pieces: &[(Mesh, &Material)], detail: Detail) -> Vec<(Arc<Mesh>, Material)> {
    let is_wanted = |mesh: &Mesh, triangle: &[u32; 3]| {
        let is_below_face = |&index: &u32| neck_height_m(mesh.vertices[index as usize].position) < NECK_M;
        detail != Detail::Near || triangle.iter().any(is_below_face)
    };
    let wanted: Vec<Vec<[u32; 3]>> = pieces
        .iter()
        .map(|(mesh, _)| mesh.triangles.iter().filter(|each| is_wanted(mesh, each)).copied().collect())
        .collect();
    let (budget, error) = LEVELS[detail as usize];
    let share = (budget as f32 / wanted.iter().map(Vec::len).sum::<usize>() as f32).min(1.0);
    let thin = |((mesh, material), triangles): (&(Mesh, &Material), Vec<[u32; 3]>)| {
        let count = (share * triangles.len() as f32) as usize;
        (Arc::new(mesh.simplified(&triangles, count, error)), (*material).clone())
    };
    let mut levels: Vec<_> =
        pieces.iter().zip(wanted).filter(|(_, triangles)| !triangles.is_empty()).map(thin).collect();
    levels.retain(|(mesh, _)| !mesh.triangles.is_empty());
    levels
}
