//! Reads glTF files into plain meshes.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use glam::{Affine3A, Mat4, Vec2, Vec3, Vec4};
use gltf::mesh::Mode;

use crate::mesh::{Mesh, Vertex};
use crate::texture::Texture;

pub const LARGEST_MB: u64 = 256;
const MOST_TRIANGLES: usize = 1_000_000;
/// Nodes and vertices count as often as they are used.
const MOST_NODES: usize = 100_000;
const MOST_VERTICES: usize = 3 * MOST_TRIANGLES;
/// Each is a draw, and the exhibit draws an object a dozen times.
const MOST_MATERIALS: usize = 300;
/// Of all its textures, once they have been reduced.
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

pub fn open(path: &Path) -> Result<Vec<Part>> {
    crate::files::read_bytes(path, LARGEST_MB, |bytes| parse(&bytes, path.parent())).context("cannot use a model")
}

/// For the files in `assets/`, which the tests load.
pub fn built_in(bytes: &[u8]) -> Vec<Part> {
    parse(bytes, None).expect("a built-in model is sound")
}

fn parse(bytes: &[u8], folder: Option<&Path>) -> Result<Vec<Part>> {
    let gltf::Gltf { document, blob } =
        gltf::Gltf::from_slice_without_validation(bytes).context("it is not a whole glTF 2.0 file")?;
    if let Some(extension) = document.extensions_required().find(|name| !name.starts_with("KHR_materials")) {
        bail!("it needs {extension}, which is not supported; export it again without compression or quantisation");
    }
    let mut root = document.into_json();
    root.extensions_required.clear();
    let document = gltf::Document::from_json(root).context("it is not valid glTF")?;
    let buffers = gltf::import_buffers(&document, folder, blob).context("its buffers cannot be read")?;
    let mut reader =
        Reader { buffers, folder, textures: HashMap::new(), parts: Vec::new(), nodes: 0, vertices: 0, triangles: 0 };
    for node in document.default_scene().or(document.scenes().next()).context("it has no scene")?.nodes() {
        reader.node(&node, Affine3A::IDENTITY, &[])?;
    }
    ensure!(reader.triangles > 0, "it has no triangles");
    let materials: HashSet<_> = reader.parts.iter().map(Part::material).collect();
    ensure!(materials.len() <= MOST_MATERIALS, "it has more than the limit of {MOST_MATERIALS} materials; join some");
    Ok(reader.parts)
}

struct Reader<'a> {
    buffers: Vec<gltf::buffer::Data>,
    folder: Option<&'a Path>,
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
        node.children().try_for_each(|child| self.node(&child, scene_from_node, &names))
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
        let bytes_of = |buffer: gltf::Buffer| self.buffers.get(buffer.index()).map(|data| &data[..]);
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
        let indices: Vec<u32> = reader
            .read_indices()
            .map_or_else(|| (0..vertices.len() as u32).collect(), |indices| indices.into_u32().collect());
        ensure!(
            indices.iter().all(|&index| (index as usize) < vertices.len()),
            "a triangle names a vertex that is not there"
        );
        (self.vertices, self.triangles) = (self.vertices + vertices.len(), self.triangles + indices.len() / 3);
        ensure!(self.vertices <= MOST_VERTICES, "it has more than the limit of {MOST_VERTICES} vertices; simplify it");
        ensure!(
            self.triangles <= MOST_TRIANGLES,
            "it has more than the limit of {MOST_TRIANGLES} triangles; simplify it"
        );

        let uv_set = material.base_color_texture().map_or(0, |info| info.tex_coord());
        let mut uvs = reader.read_tex_coords(uv_set).map(|uvs| uvs.into_f32());
        let mut colours = reader.read_colors(0).map(|colours| colours.into_rgba_f32());
        for vertex in &mut vertices {
            vertex.uv = uvs.as_mut().and_then(Iterator::next).map_or(Vec2::ZERO, Vec2::from);
            vertex.colour = (Vec4::from(material.base_color_factor())
                * colours.as_mut().and_then(Iterator::next).map_or(Vec4::ONE, Vec4::from))
            .into();
        }
        let mut mesh = Mesh { vertices, triangles: indices.as_chunks().0.to_vec() };
        match reader.read_normals() {
            Some(normals) => {
                mesh.vertices.iter_mut().zip(normals).for_each(|(vertex, normal)| vertex.normal = normal.into())
            }
            None => mesh.smooth_normals(),
        }
        let mesh = mesh.transformed(scene_from_node);
        ensure!(mesh.vertices.iter().all(|vertex| vertex.position.is_finite()), "a position is not a finite number");

        let displacements = reader.read_morph_targets().map(|(moves, ..)| {
            moves.into_iter().flatten().map(|by| scene_from_node.transform_vector3(by.into())).collect()
        });
        let scalars = primitive.attributes().filter_map(|(semantic, accessor)| match semantic {
            gltf::Semantic::Extras(name)
                if accessor.size() == 4 && accessor.data_type() == gltf::accessor::DataType::F32 =>
            {
                Some((name, gltf::accessor::Iter::<f32>::new(accessor, bytes_of)?.collect()))
            }
            _ => None,
        });
        Ok(Part {
            names: [&[source.name().unwrap_or_default().to_owned()], names].concat(),
            scene_from_node,
            mesh,
            texture,
            roughness: material.roughness_factor(),
            metalness: material.metallic_factor(),
            morphs: morph_names(source).into_iter().zip(displacements).collect(),
            attributes: scalars.collect(),
        })
    }

    fn texture(&mut self, source: &gltf::Image) -> Result<Arc<Texture>> {
        use gltf::image::Format;
        use image::{DynamicImage, ImageBuffer};
        if let Some(texture) = self.textures.get(&source.index()) {
            return Ok(texture.clone());
        }
        let gltf::image::Data { pixels, format, width, height } =
            gltf::image::Data::from_source(source.source(), self.folder, &self.buffers)
                .context("its texture cannot be read")?;
        let image = match format {
            Format::R8 => ImageBuffer::from_raw(width, height, pixels).map(DynamicImage::ImageLuma8),
            Format::R8G8 => ImageBuffer::from_raw(width, height, pixels).map(DynamicImage::ImageLumaA8),
            Format::R8G8B8 => ImageBuffer::from_raw(width, height, pixels).map(DynamicImage::ImageRgb8),
            Format::R8G8B8A8 => ImageBuffer::from_raw(width, height, pixels).map(DynamicImage::ImageRgba8),
            _ => None,
        };
        let mut image = image.context("its texture has more than 8 bits a channel; save it with 8")?;
        if width.max(height) > LARGEST_TEXTURE {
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

/// By the convention that Blender and most others follow.
fn morph_names(mesh: &gltf::Mesh) -> Vec<String> {
    let extras = mesh.extras().as_ref().and_then(|extras| serde_json::from_str::<serde_json::Value>(extras.get()).ok());
    extras.and_then(|extras| serde_json::from_value(extras.get("targetNames")?.clone()).ok()).unwrap_or_default()
}
