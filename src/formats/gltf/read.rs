//! Reads glTF files into plain meshes, in the pose that they were saved in.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use glam::{Affine3A, Mat4, Vec3, Vec4};
use gltf::Semantic;
use gltf::json::Root;
use gltf::json::image::MimeType;
use gltf::mesh::Mode;

use super::compression::{self, DRACO, MESHOPT};
use super::material::{Alpha, Material, Materials, UvMapping};
use super::nodes::{self, Node};
use super::{accessor, resources, vrm};
use crate::scene::mesh::{Mesh, Vertex};

pub const LARGEST_MB: u64 = 256;
const MOST_TRIANGLES: usize = 1_000_000;
/// Vertices count as often as they are used.
const MOST_VERTICES: usize = 3 * MOST_TRIANGLES;
/// Each morph target counts all its mesh's vertices.
const MOST_DISPLACEMENTS: usize = 50_000_000;
/// Each material is a draw, and the exhibit draws an object a dozen times.
const MOST_MATERIALS: usize = 300;
const WEBP: &str = "EXT_texture_webp";
/// The starts of the names of other extensions that are read, or that can be done without.
const TOLERATED: [&str; 5] =
    ["KHR_materials_", "KHR_mesh_quantization", "KHR_texture_transform", "KHR_lights_punctual", "VRM"];

/// A node, and its share in moving a vertex.
pub type Influence = (usize, f32);

/// One primitive, placed in the file's scene.
#[derive(Clone, Debug)]
pub struct Part {
    pub mesh_name: String,
    /// All the scene's nodes, and which of them holds this part.
    pub nodes: Arc<[Node]>,
    pub node: usize,
    /// For a skinned mesh, that of its first vertex.
    pub scene_from_mesh: Affine3A,
    pub mesh: Mesh,
    /// For a primitive of lines, in place of the mesh's triangles.
    pub lines: Vec<[u32; 2]>,
    pub material: Material,
    /// For each vertex, if the mesh is skinned.
    pub influences: Vec<[Influence; 4]>,
    /// Named morph targets, as displacements.
    pub morphs: HashMap<String, Vec<Vec3>>,
    /// Custom attributes, without their underscore.
    pub attributes: HashMap<String, Vec<Vec4>>,
}

impl Part {
    /// Its node's.
    pub fn name(&self) -> &str {
        &self.nodes[self.node].name
    }

    /// How much of a vertex moves with the chosen ones of its `nodes`.
    pub fn weight_on(&self, chosen: &[bool], vertex: usize) -> f32 {
        match self.influences.get(vertex) {
            Some(influences) => influences.iter().filter(|(node, _)| chosen[*node]).map(|(_, weight)| weight).sum(),
            None => chosen[self.node].into(),
        }
    }
}

/// For the files in `assets/`, which the tests load.
pub fn built_in(bytes: &[u8]) -> Vec<Part> {
    parse(bytes, &|path| bail!("it refers to the file `{path}`")).expect("a built-in model is sound")
}

/// Reads a `.gltf`, `.glb` or `.vrm` file. `load` is given the percent-decoded path of each external buffer
/// and image. The path is relative to the model, unless the model gives an absolute one.
pub fn parse(bytes: &[u8], load: &dyn Fn(&str) -> Result<Vec<u8>>) -> Result<Vec<Part>> {
    let gltf::Gltf { document, blob } =
        gltf::Gltf::from_slice_without_validation(bytes).context("it is not a whole glTF 2.0 file")?;
    let mut root = document.into_json();
    for extension in std::mem::take(&mut root.extensions_required) {
        check_supported(&extension)?;
    }
    let mut buffers = resources::read_buffers(&root, blob, load).context("its buffers cannot be read")?;
    compression::decompress(&mut root, &mut buffers)?;
    complete_textures(&mut root);
    vrm::name_bones(&mut root);
    // The validator looks up a primitive's positions before it has checked their number.
    let mut used =
        root.meshes.iter().flat_map(|mesh| &mesh.primitives).flat_map(|primitive| primitive.attributes.values());
    ensure!(used.all(|accessor| root.get(*accessor).is_some()), "a mesh names an accessor that is not there");
    let document = gltf::Document::from_json(root).context("it is not valid glTF")?;

    let nodes: Arc<[Node]> = nodes::list(&document)?.into();
    let mut reader = Reader {
        root: document.as_json(),
        buffers: &buffers,
        materials: Materials::new(&document, &buffers, load),
        places: nodes.iter().enumerate().map(|(index, node)| (node.source, index)).collect(),
        nodes: nodes.clone(),
        vertices: 0,
        triangles: 0,
        displacements: 0,
    };
    let sources: Vec<gltf::Node> = document.nodes().collect();
    let mut parts = Vec::new();
    for (index, node) in nodes.iter().enumerate() {
        let source = &sources[node.source];
        let Some(mesh) = source.mesh() else { continue };
        for primitive in mesh.primitives().filter(|each| matches!(each.mode(), Mode::Triangles | Mode::Lines)) {
            parts.push(
                reader.part(index, source, &mesh, &primitive).with_context(|| format!("in node `{}`", node.name))?,
            );
        }
    }
    ensure!(reader.triangles > 0, "it has no triangles");
    let materials: HashSet<_> = parts.iter().map(|part| part.material.key()).collect();
    ensure!(materials.len() <= MOST_MATERIALS, "it has more than the limit of {MOST_MATERIALS} materials; join some");
    Ok(parts)
}

fn check_supported(extension: &str) -> Result<()> {
    ensure!(
        extension != "KHR_texture_basisu",
        "its textures are KTX2, which cannot be read; export it again with PNG, JPEG or WebP"
    );
    let mut known = TOLERATED.iter().chain(&MESHOPT).chain(&[DRACO, WEBP]);
    ensure!(
        known.any(|start| extension.starts_with(start)),
        "it needs {extension}, which is not supported; export it again without that"
    );
    Ok(())
}

/// Gives textures and images the fields that the glTF crate insists on.
fn complete_textures(root: &mut Root) {
    for texture in &mut root.textures {
        let webp = texture.extensions.as_ref().and_then(|all| all.others.get(WEBP)?["source"].as_u64());
        if let Some(image) = webp {
            texture.source = gltf::json::Index::new(image as u32);
        }
    }
    for image in &mut root.images {
        image.mime_type.get_or_insert(MimeType("image/png".into()));
        image.uri.get_or_insert_default();
    }
}

struct Reader<'a> {
    root: &'a Root,
    buffers: &'a [Vec<u8>],
    materials: Materials<'a>,
    nodes: Arc<[Node]>,
    /// Where in `nodes` each of the file's nodes is.
    places: HashMap<usize, usize>,
    vertices: usize,
    triangles: usize,
    displacements: usize,
}

impl Reader<'_> {
    fn part(
        &mut self,
        index: usize,
        node: &gltf::Node,
        source: &gltf::Mesh,
        primitive: &gltf::Primitive,
    ) -> Result<Part> {
        let (material, mapping) = self.materials.read(&primitive.material())?;
        let vertices = self.vertices(primitive, &material, &mapping)?;
        let count = vertices.len();
        let indices = self.indices(primitive, count)?;
        let mut part = Part {
            mesh_name: source.name().unwrap_or_default().to_owned(),
            nodes: self.nodes.clone(),
            node: index,
            scene_from_mesh: self.nodes[index].scene_from_node,
            mesh: Mesh { vertices, triangles: Vec::new() },
            lines: Vec::new(),
            material,
            influences: Vec::new(),
            morphs: HashMap::new(),
            attributes: HashMap::new(),
        };
        if primitive.mode() == Mode::Lines {
            part.lines = indices.as_chunks().0.to_vec();
        } else {
            part.mesh.triangles = indices.as_chunks().0.to_vec();
        }
        self.count(&part, primitive.morph_targets().len())?;
        for (semantic, accessor) in primitive.attributes() {
            if let Semantic::Extras(name) = semantic {
                part.attributes.insert(name, self.list(&accessor, count)?.into_iter().map(Vec4::from).collect());
            }
        }
        let is_reshaped = self.read_morphs(&mut part, node, source, primitive)?;
        if is_reshaped || primitive.get(&Semantic::Normals).is_none() {
            part.mesh.smooth_normals();
        }
        let transforms = match node.skin() {
            Some(skin) if primitive.get(&Semantic::Joints(0)).is_some() => {
                self.read_skin(&mut part, &skin, primitive)?
            }
            _ => vec![part.scene_from_mesh; count],
        };
        place(&mut part, &transforms);
        ensure!(
            part.mesh.vertices.iter().all(|vertex| vertex.position.is_finite()),
            "a position is not a finite number"
        );
        Ok(part)
    }

    fn count(&mut self, part: &Part, targets: usize) -> Result<()> {
        self.vertices += part.mesh.vertices.len();
        self.triangles += part.mesh.triangles.len();
        self.displacements += targets * part.mesh.vertices.len();
        for (count, most, what) in [
            (self.vertices, MOST_VERTICES, "vertices"),
            (self.triangles, MOST_TRIANGLES, "triangles"),
            (self.displacements, MOST_DISPLACEMENTS, "vertices in morph targets"),
        ] {
            ensure!(count <= most, "it has more than the limit of {most} {what}; simplify it");
        }
        Ok(())
    }

    /// A value for each of `count` vertices.
    fn list<const N: usize>(&self, accessor: &gltf::Accessor, count: usize) -> Result<Vec<[f32; N]>> {
        let values = accessor::read(accessor, self.buffers)?;
        ensure!(values.len() == count, "its lists of vertices differ in length");
        Ok(values)
    }

    fn attribute<const N: usize>(
        &self,
        primitive: &gltf::Primitive,
        semantic: Semantic,
        count: usize,
    ) -> Result<Vec<[f32; N]>> {
        primitive.get(&semantic).map_or(Ok(Vec::new()), |accessor| self.list(&accessor, count))
    }

    fn vertices(&self, primitive: &gltf::Primitive, material: &Material, mapping: &UvMapping) -> Result<Vec<Vertex>> {
        let positions =
            accessor::read(&primitive.get(&Semantic::Positions).context("it has no positions")?, self.buffers)?;
        let normals = self.attribute(primitive, Semantic::Normals, positions.len())?;
        let uvs = self.attribute(primitive, Semantic::TexCoords(mapping.set), positions.len())?;
        let colours = self.attribute(primitive, Semantic::Colors(0), positions.len())?;
        let vertex = |(index, position): (usize, [f32; 3])| {
            let uv = mapping.transform.transform_point2(uvs.get(index).copied().unwrap_or([0.0; 2]).into());
            let mut colour = material.colour * colours.get(index).map_or(Vec4::ONE, |&colour| Vec4::from(colour));
            if material.alpha == Alpha::Opaque {
                colour.w = 1.0;
            }
            let normal = normals.get(index).map_or(Vec3::Z, |&normal| Vec3::from(normal));
            Vertex { normal, ..Vertex::new(position.into(), uv, colour) }
        };
        Ok(positions.into_iter().enumerate().map(vertex).collect())
    }

    fn indices(&self, primitive: &gltf::Primitive, count: usize) -> Result<Vec<u32>> {
        let Some(accessor) = primitive.indices() else { return Ok((0..count as u32).collect()) };
        let indices: Vec<u32> =
            accessor::read(&accessor, self.buffers)?.into_iter().map(|[index]| index as u32).collect();
        ensure!(indices.iter().all(|&index| (index as usize) < count), "a triangle names a vertex that is not there");
        Ok(indices)
    }

    /// Applies the targets' default weights, and returns whether any is not zero.
    fn read_morphs(
        &self,
        part: &mut Part,
        node: &gltf::Node,
        source: &gltf::Mesh,
        primitive: &gltf::Primitive,
    ) -> Result<bool> {
        let names = morph_names(source);
        let weights = node.weights().or(source.weights()).unwrap_or_default();
        for (index, target) in primitive.morph_targets().enumerate() {
            let Some(accessor) = target.positions() else { continue };
            let moves: Vec<Vec3> =
                self.list(&accessor, part.mesh.vertices.len())?.into_iter().map(Vec3::from).collect();
            if let Some(&weight) = weights.get(index) {
                for (vertex, &by) in part.mesh.vertices.iter_mut().zip(&moves) {
                    vertex.position += weight * by;
                }
            }
            if let Some(name) = vrm::viseme(self.root, source.index(), index).or(names.get(index).map(String::as_str)) {
                part.morphs.insert(name.to_owned(), moves);
            }
        }
        Ok(weights.iter().any(|&weight| weight != 0.0))
    }

    /// Returns each vertex's transform into the scene, in which the mesh's own node has no part.
    fn read_skin(&self, part: &mut Part, skin: &gltf::Skin, primitive: &gltf::Primitive) -> Result<Vec<Affine3A>> {
        let inverse_binds =
            skin.inverse_bind_matrices().map_or(Ok(Vec::new()), |list| accessor::read(&list, self.buffers))?;
        let mut bones = Vec::new();
        for (index, joint) in skin.joints().enumerate() {
            let &node = self.places.get(&joint.index()).context("a bone is not in its scene")?;
            let inverse_bind = inverse_binds.get(index).map_or(Mat4::IDENTITY, Mat4::from_cols_array);
            bones.push((node, self.nodes[node].scene_from_node * inverse_bind));
        }
        let count = part.mesh.vertices.len();
        let joints = self.attribute::<4>(primitive, Semantic::Joints(0), count)?;
        let weights =
            self.list::<4>(&primitive.get(&Semantic::Weights(0)).context("it has bones but no weights")?, count)?;
        let mut transforms = Vec::with_capacity(count);
        for (joints, weights) in joints.into_iter().zip(weights) {
            // A vertex with no weight at all goes with its first bone.
            let shares = (Vec4::from(weights) + Vec4::X * 1e-9) / (weights.iter().sum::<f32>() + 1e-9);
            let mut sum = Mat4::ZERO;
            let mut influences = [(0, 0.0); 4];
            for (slot, joint) in joints.into_iter().enumerate().filter(|&(slot, _)| shares[slot] != 0.0) {
                let &(node, transform) =
                    bones.get(joint as usize).context("a vertex names a bone that is not there")?;
                sum += transform * shares[slot];
                influences[slot] = (node, shares[slot]);
            }
            transforms.push(Affine3A::from_mat4(sum));
            part.influences.push(influences);
        }
        part.scene_from_mesh = transforms[0];
        Ok(transforms)
    }
}

/// Takes a part into the scene, by a transform for each vertex.
fn place(part: &mut Part, transforms: &[Affine3A]) {
    for (vertex, transform) in part.mesh.vertices.iter_mut().zip(transforms) {
        vertex.position = transform.transform_point3(vertex.position);
        vertex.normal = (transform.matrix3.inverse().transpose() * vertex.normal).normalize_or_zero();
    }
    for moves in part.morphs.values_mut() {
        for (by, transform) in moves.iter_mut().zip(transforms) {
            *by = transform.transform_vector3(*by);
        }
    }
    if part.scene_from_mesh.matrix3.determinant() < 0.0 {
        for triangle in &mut part.mesh.triangles {
            triangle.reverse();
        }
    }
}

/// The names in `extras.targetNames`, by the convention that Blender and most others follow. UniVRM puts them
/// on the primitives.
fn morph_names(mesh: &gltf::Mesh) -> Vec<String> {
    let names = |extras: &gltf::json::Extras| {
        let extras: serde_json::Value = serde_json::from_str(extras.as_ref()?.get()).ok()?;
        serde_json::from_value(extras["targetNames"].clone()).ok()
    };
    names(mesh.extras()).or_else(|| names(mesh.primitives().next()?.extras())).unwrap_or_default()
}
