//! Reads glTF files into plain meshes.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use glam::{Affine3A, Mat4, Vec2, Vec3, Vec4};
use gltf::accessor::DataType;
use gltf::mesh::Mode;
use image::ColorType;

use super::resources::{self, Load};
use crate::scene::mesh::{Mesh, Vertex};
use crate::scene::texture::Texture;

pub const LARGEST_MB: u64 = 256;
const MOST_TRIANGLES: usize = 1_000_000;
/// Nodes and vertices count as often as they are used.
const MOST_NODES: usize = 100_000;
const MOST_VERTICES: usize = 3 * MOST_TRIANGLES;
/// Each material is a draw, and the exhibit draws an object a dozen times.
const MOST_MATERIALS: usize = 300;
/// The total of a file's textures, once they have been reduced.
const MOST_MEGAPIXELS: usize = 512;
const LARGEST_TEXTURE: u32 = 4096;
const DEEPEST_NODE: usize = 256;

/// One primitive, placed in the file's scene.
#[derive(Clone, Debug)]
pub struct Part {
    /// Its mesh's name, then its node's, then those of the nodes above.
    pub names: Vec<String>,
    pub scene_from_node: Affine3A,
    /// The material's colour is in its vertices.
    pub mesh: Mesh,
    pub texture: Option<Arc<Texture>>,
    pub roughness: f32,
    pub metalness: f32,
    /// Named morph targets, as displacements.
    pub morphs: HashMap<String, Vec<Vec3>>,
    /// Custom scalar attributes, without their underscore.
    pub attributes: HashMap<String, Vec<f32>>,
}

impl Part {
    /// Parts for which this is equal can be drawn as one.
    pub fn material(&self) -> impl Eq + std::hash::Hash + use<> {
        (self.texture.as_ref().map(Arc::as_ptr), self.roughness.to_bits(), self.metalness.to_bits())
    }
}

/// For the files in `assets/`, which the tests load.
pub fn built_in(bytes: &[u8]) -> Vec<Part> {
    parse(bytes, &|path| bail!("it refers to the file `{path}`")).expect("a built-in model is sound")
}

/// Reads a `.gltf` or `.glb` file. `load` is given the percent-decoded path of each external buffer
/// and image. The path is relative to the model, unless the model gives an absolute one.
pub fn parse(bytes: &[u8], load: &dyn Fn(&str) -> Result<Vec<u8>>) -> Result<Vec<Part>> {
    let gltf::Gltf { document, blob } =
        gltf::Gltf::from_slice_without_validation(bytes).context("it is not a whole glTF 2.0 file")?;
    if let Some(extension) = document.extensions_required().find(|name| !name.starts_with("KHR_materials")) {
        bail!("it needs {extension}, which is not supported; export it again without compression or quantisation");
    }
    let mut root = document.into_json();
    root.extensions_required.clear();
    let document = gltf::Document::from_json(root).context("it is not valid glTF")?;
    let buffers = resources::read_buffers(&document, blob, load).context("its buffers cannot be read")?;
    let mut reader =
        Reader { buffers, load, textures: HashMap::new(), parts: Vec::new(), nodes: 0, vertices: 0, triangles: 0 };
    let scene = document.default_scene().or(document.scenes().next()).context("it has no scene")?;
    for node in scene.nodes() {
        reader.node(&node, Affine3A::IDENTITY, &[])?;
    }
    ensure!(reader.triangles > 0, "it has no triangles");
    let materials: HashSet<_> = reader.parts.iter().map(Part::material).collect();
    ensure!(materials.len() <= MOST_MATERIALS, "it has more than the limit of {MOST_MATERIALS} materials; join some");
    Ok(reader.parts)
}

struct Reader<'a> {
    buffers: Vec<Vec<u8>>,
    load: Load<'a>,
    /// By the image's index.
    textures: HashMap<usize, Arc<Texture>>,
    parts: Vec<Part>,
    nodes: usize,
    vertices: usize,
    triangles: usize,
}

impl Reader<'_> {
    fn node(&mut self, node: &gltf::Node, scene_from_parent: Affine3A, above: &[String]) -> Result<()> {
        ensure!(above.len() < DEEPEST_NODE, "its nodes are nested in a loop");
        self.nodes += 1;
        ensure!(self.nodes <= MOST_NODES, "it has more than the limit of {MOST_NODES} nodes; join its meshes");
        let scene_from_node =
            scene_from_parent * Affine3A::from_mat4(Mat4::from_cols_array_2d(&node.transform().matrix()));
        let names = [&[node.name().unwrap_or_default().to_owned()], above].concat();
        if let Some(mesh) = node.mesh() {
            for primitive in mesh.primitives().filter(|primitive| primitive.mode() == Mode::Triangles) {
                let part = self
                    .part(&mesh, &primitive, scene_from_node, &names)
                    .with_context(|| format!("in node `{}`", names[0]))?;
                self.parts.push(part);
            }
        }
        for child in node.children() {
            self.node(&child, scene_from_node, &names)?;
        }
        Ok(())
    }

    fn part(
        &mut self,
        source: &gltf::Mesh,
        primitive: &gltf::Primitive,
        scene_from_node: Affine3A,
        names: &[String],
    ) -> Result<Part> {
        let material = primitive.material().pbr_metallic_roughness();
        let texture = material.base_color_texture().map(|info| self.texture(&info.texture().source())).transpose()?;
        let bytes_of = |buffer: gltf::Buffer| self.buffers.get(buffer.index()).map(Vec::as_slice);
        let mut accessors = primitive.attributes().map(|(_, accessor)| accessor).chain(primitive.indices());
        ensure!(
            accessors.all(|accessor| (1..=3 * MOST_TRIANGLES).contains(&accessor.count())),
            "it is empty, or has more than the limit of {MOST_TRIANGLES} triangles"
        );
        let positions = primitive.get(&gltf::Semantic::Positions).context("it has no positions")?;
        ensure!(positions.size() == size_of::<Vec3>(), "its positions are not three floats each");

        let reader = primitive.reader(bytes_of);
        let mut vertices: Vec<Vertex> = reader
            .read_positions()
            .context("its positions cannot be read")?
            .map(|position| Vertex::at(position.into()))
            .collect();
        let indices: Vec<u32> = match reader.read_indices() {
            Some(indices) => indices.into_u32().collect(),
            None => (0..vertices.len() as u32).collect(),
        };
        ensure!(
            indices.iter().all(|&index| (index as usize) < vertices.len()),
            "a triangle names a vertex that is not there"
        );
        self.vertices += vertices.len();
        self.triangles += indices.len() / 3;
        ensure!(self.vertices <= MOST_VERTICES, "it has more than the limit of {MOST_VERTICES} vertices; simplify it");
        ensure!(
            self.triangles <= MOST_TRIANGLES,
            "it has more than the limit of {MOST_TRIANGLES} triangles; simplify it"
        );

        let uv_set = material.base_color_texture().map_or(0, |info| info.tex_coord());
        let mut uvs = reader.read_tex_coords(uv_set).map(|uvs| uvs.into_f32());
        let mut colours = reader.read_colors(0).map(|colours| colours.into_rgba_f32());
        let base_colour = Vec4::from(material.base_color_factor());
        for vertex in &mut vertices {
            vertex.uv = uvs.as_mut().and_then(Iterator::next).map_or(Vec2::ZERO, Vec2::from);
            let own_colour = colours.as_mut().and_then(Iterator::next).map_or(Vec4::ONE, Vec4::from);
            vertex.colour = (base_colour * own_colour).into();
        }
        let mut mesh = Mesh { vertices, triangles: indices.as_chunks().0.to_vec() };
        match reader.read_normals() {
            Some(normals) => {
                for (vertex, normal) in mesh.vertices.iter_mut().zip(normals) {
                    vertex.normal = normal.into();
                }
            }
            None => mesh.smooth_normals(),
        }
        let mesh = mesh.transformed(scene_from_node);
        ensure!(mesh.vertices.iter().all(|vertex| vertex.position.is_finite()), "a position is not a finite number");

        let mut morphs: HashMap<String, Vec<Vec3>> = HashMap::new();
        for (name, (displacements, ..)) in morph_names(source).into_iter().zip(reader.read_morph_targets()) {
            let displacements = displacements.into_iter().flatten();
            morphs.insert(name, displacements.map(|by| scene_from_node.transform_vector3(by.into())).collect());
        }
        let mut attributes: HashMap<String, Vec<f32>> = HashMap::new();
        for (semantic, accessor) in primitive.attributes() {
            let is_scalar = accessor.size() == 4 && accessor.data_type() == DataType::F32;
            if is_scalar
                && let gltf::Semantic::Extras(name) = semantic
                && let Some(values) = gltf::accessor::Iter::<f32>::new(accessor, bytes_of)
            {
                attributes.insert(name, values.collect());
            }
        }
        Ok(Part {
            names: [&[source.name().unwrap_or_default().to_owned()], names].concat(),
            scene_from_node,
            mesh,
            texture,
            roughness: material.roughness_factor(),
            metalness: material.metallic_factor(),
            morphs,
            attributes,
        })
    }

    fn texture(&mut self, source: &gltf::Image) -> Result<Arc<Texture>> {
        if let Some(texture) = self.textures.get(&source.index()) {
            return Ok(texture.clone());
        }
        let mut image =
            resources::read_image(source, &self.buffers, self.load).context("its texture cannot be read")?;
        ensure!(
            matches!(image.color(), ColorType::L8 | ColorType::La8 | ColorType::Rgb8 | ColorType::Rgba8),
            "its texture has more than 8 bits a channel; save it with 8"
        );
        if image.width().max(image.height()) > LARGEST_TEXTURE {
            image = image.thumbnail(LARGEST_TEXTURE, LARGEST_TEXTURE);
        }
        let texture = Arc::new(Texture::new(image.into_rgba8(), true));
        self.textures.insert(source.index(), texture.clone());
        let pixels: usize = self.textures.values().map(|texture| texture.image.len() / 4).sum();
        ensure!(
            pixels <= MOST_MEGAPIXELS << 20,
            "its textures have more than the limit of {MOST_MEGAPIXELS} megapixels"
        );
        Ok(texture)
    }
}

/// The names in `extras.targetNames`, by the convention that Blender and most others follow.
fn morph_names(mesh: &gltf::Mesh) -> Vec<String> {
    let Some(extras) = mesh.extras() else { return Vec::new() };
    let extras: serde_json::Value = serde_json::from_str(extras.get()).unwrap_or_default();
    serde_json::from_value(extras["targetNames"].clone()).unwrap_or_default()
}
