//! Assembles a binary glTF file.

use std::collections::BTreeMap;

use anyhow::Result;
use glam::{Vec3, Vec4};
use gltf::json::accessor::{ComponentType, GenericComponentType, Type};
use gltf::json::animation::{self, Interpolation, Property};
use gltf::json::material::{AlphaCutoff, AlphaMode, PbrBaseColorFactor, PbrMetallicRoughness, StrengthFactor};
use gltf::json::mesh::{Mode, MorphTarget, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::validation::USize64;
use gltf::json::{self, Accessor, Index, Material, Node, Value, buffer};

use super::Alpha;
use super::morphs::{Change, Morphs, Target};
use crate::scene::mesh::Mesh;
use crate::scene::texture::Texture;

/// The triangles of a mesh that share a material.
pub struct Primitive<'a> {
    pub triangles: &'a [[u32; 3]],
    pub material: Index<Material>,
}

pub struct Builder {
    root: json::Root,
    /// The file's only buffer.
    bytes: Vec<u8>,
    times_s: Vec<f32>,
    channels: Vec<animation::Channel>,
    samplers: Vec<animation::Sampler>,
}

impl Builder {
    /// `times_s` are the times of the animation's frames.
    pub fn new(times_s: Vec<f32>) -> Builder {
        Builder { root: json::Root::default(), bytes: Vec::new(), times_s, channels: Vec::new(), samplers: Vec::new() }
    }

    pub fn material(
        &mut self,
        colour: Vec4,
        roughness: f32,
        texture: Option<&Texture>,
        alpha: Alpha,
    ) -> Result<Index<Material>> {
        let base_color_texture = texture.map(|texture| self.texture(texture, alpha)).transpose()?;
        let (alpha_mode, alpha_cutoff) = match alpha {
            Alpha::Opaque => (AlphaMode::Opaque, None),
            Alpha::Mask(cutoff) => (AlphaMode::Mask, Some(AlphaCutoff(cutoff))),
            Alpha::Blend => (AlphaMode::Blend, None),
        };
        Ok(self.root.push(Material {
            pbr_metallic_roughness: PbrMetallicRoughness {
                base_color_factor: PbrBaseColorFactor(colour.to_array()),
                base_color_texture,
                metallic_factor: StrengthFactor(0.0),
                roughness_factor: StrengthFactor(roughness),
                ..PbrMetallicRoughness::default()
            },
            double_sided: true,
            alpha_mode: Valid(alpha_mode),
            alpha_cutoff,
            ..Material::default()
        }))
    }

    pub fn mesh(&mut self, mesh: &Mesh, targets: &[Target], primitives: &[Primitive]) -> Index<json::Mesh> {
        let vertices = &mesh.vertices;
        let positions = vertices.iter().map(|vertex| vertex.position);
        let normals = vertices.iter().map(|vertex| vertex.normal.normalize_or(Vec3::Z));
        let colours: Vec<f32> =
            vertices.iter().flat_map(|vertex| vertex.colour).map(|share| share.clamp(0.0, 1.0)).collect();
        let uvs: Vec<f32> = vertices.iter().flat_map(|vertex| vertex.uv.to_array()).collect();
        let attributes = BTreeMap::from([
            (Valid(Semantic::Positions), self.vectors(positions)),
            (Valid(Semantic::Normals), self.vectors(normals)),
            (Valid(Semantic::Colors(0)), self.floats(Type::Vec4, &colours, Some(buffer::Target::ArrayBuffer))),
            (Valid(Semantic::TexCoords(0)), self.floats(Type::Vec2, &uvs, Some(buffer::Target::ArrayBuffer))),
        ]);
        let targets: Vec<MorphTarget> =
            targets.iter().map(|target| self.morph_target(target, vertices.len())).collect();
        // glTF forbids an empty array.
        let targets = if targets.is_empty() { None } else { Some(targets) };

        let mut written = Vec::new();
        for primitive in primitives {
            written.push(json::mesh::Primitive {
                attributes: attributes.clone(),
                indices: Some(self.indices(primitive.triangles)),
                material: Some(primitive.material),
                mode: Valid(Mode::Triangles),
                targets: targets.clone(),
                extensions: None,
                extras: None,
            });
        }
        self.root.push(json::Mesh { primitives: written, weights: None, name: None, extensions: None, extras: None })
    }

    pub fn node(&mut self, node: Node) -> Index<Node> {
        self.root.push(node)
    }

    /// A node whose morph targets are animated through the frames of `morphs`.
    pub fn morphing_node(&mut self, name: &str, morphs: &Morphs, primitives: &[Primitive]) -> Index<Node> {
        let mesh = self.mesh(morphs.first(), &morphs.targets, primitives);
        let node = self.node(Node { name: Some(name.to_owned()), mesh: Some(mesh), ..Node::default() });
        let mut weights: Vec<f32> = Vec::new();
        for frame in &morphs.weights {
            weights.extend(frame);
            // Targets that were added after this frame have no weight in it.
            weights.extend(std::iter::repeat_n(0.0, morphs.targets.len() - frame.len()));
        }
        self.animate(node, Property::MorphTargetWeights, &weights);
        node
    }

    /// Does nothing for a single pose.
    pub fn animate(&mut self, node: Index<Node>, property: Property, values: &[f32]) {
        if self.times_s.len() <= 1 || values.is_empty() {
            return;
        }
        let kind = match property {
            Property::Translation | Property::Scale => Type::Vec3,
            Property::Rotation => Type::Vec4,
            Property::MorphTargetWeights => Type::Scalar,
        };
        let times_s = self.times_s.clone();
        let sampler = animation::Sampler {
            input: self.floats(Type::Scalar, &times_s, None),
            output: self.floats(kind, values, None),
            interpolation: Valid(Interpolation::Linear),
            extensions: None,
            extras: None,
        };
        let sampler = Index::push(&mut self.samplers, sampler);
        let target = animation::Target { node, path: Valid(property), extensions: None, extras: None };
        self.channels.push(animation::Channel { sampler, target, extensions: None, extras: None });
    }

    /// `roots` are the scene's top-level nodes.
    pub fn finish(self, roots: Vec<Index<Node>>) -> Result<Vec<u8>> {
        let Builder { mut root, bytes, channels, samplers, .. } = self;
        root.asset.generator = Some("Ocularium".to_owned());
        if !channels.is_empty() {
            let name = Some("scenario".to_owned());
            root.push(json::Animation { name, channels, samplers, extensions: None, extras: None });
        }
        let scene = root.push(json::Scene { nodes: roots, name: None, extensions: None, extras: None });
        root.scene = Some(scene);
        let byte_length = USize64::from(bytes.len());
        root.push(json::Buffer { byte_length, uri: None, name: None, extensions: None, extras: None });

        // `Glb::to_vec` works out the length itself.
        let header = gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 };
        let glb = gltf::Glb { header, json: root.to_vec()?.into(), bin: Some(bytes.into()) };
        Ok(glb.to_vec()?)
    }

    fn texture(&mut self, texture: &Texture, alpha: Alpha) -> Result<json::texture::Info> {
        let mut png = std::io::Cursor::new(Vec::new());
        let mut pixels = image::DynamicImage::from(texture.image.clone());
        if alpha == Alpha::Opaque {
            pixels = pixels.into_rgb8().into();
        }
        pixels.write_to(&mut png, image::ImageFormat::Png)?;
        let view = self.view(png.get_ref(), None);
        let source = self.root.push(json::Image {
            buffer_view: Some(view),
            mime_type: Some(json::image::MimeType("image/png".to_owned())),
            uri: None,
            name: None,
            extensions: None,
            extras: None,
        });
        let index = self.root.push(json::Texture { source, sampler: None, name: None, extensions: None, extras: None });
        Ok(json::texture::Info { index, tex_coord: 0, extensions: None, extras: None })
    }

    fn morph_target(&mut self, target: &[(usize, Change)], vertex_count: usize) -> MorphTarget {
        let mut dense = vec![Change::default(); vertex_count];
        for &(vertex, change) in target {
            dense[vertex] = change;
        }
        MorphTarget {
            positions: Some(self.vectors(dense.iter().map(|change| change.position))),
            normals: Some(self.vectors(dense.iter().map(|change| change.normal))),
            tangents: None,
        }
    }

    fn indices(&mut self, triangles: &[[u32; 3]]) -> Index<Accessor> {
        let view = self.view(bytemuck::cast_slice(triangles), Some(buffer::Target::ElementArrayBuffer));
        self.root.push(accessor(view, ComponentType::U32, Type::Scalar, 3 * triangles.len()))
    }

    /// One vector for each vertex.
    fn vectors(&mut self, vectors: impl Iterator<Item = Vec3>) -> Index<Accessor> {
        let values: Vec<f32> = vectors.flat_map(|vector| vector.to_array()).collect();
        self.floats(Type::Vec3, &values, Some(buffer::Target::ArrayBuffer))
    }

    fn floats(&mut self, kind: Type, values: &[f32], target: Option<buffer::Target>) -> Index<Accessor> {
        let width = kind.multiplicity();
        let view = self.view(bytemuck::cast_slice(values), target);
        self.root.push(Accessor {
            min: Some(bounds(values, width, f32::min)),
            max: Some(bounds(values, width, f32::max)),
            ..accessor(view, ComponentType::F32, kind, values.len() / width)
        })
    }

    /// Appends `bytes` to the buffer, padded so that the next view is aligned.
    fn view(&mut self, bytes: &[u8], target: Option<buffer::Target>) -> Index<buffer::View> {
        let offset = self.bytes.len();
        self.bytes.extend(bytes);
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        self.root.push(buffer::View {
            buffer: Index::new(0),
            byte_offset: Some(USize64::from(offset)),
            byte_length: USize64::from(bytes.len()),
            byte_stride: None,
            target: target.map(Valid),
            name: None,
            extensions: None,
            extras: None,
        })
    }
}

/// An accessor for the whole of `view`, without bounds.
fn accessor(view: Index<buffer::View>, component: ComponentType, kind: Type, count: usize) -> Accessor {
    Accessor {
        buffer_view: Some(view),
        byte_offset: None,
        count: USize64::from(count),
        component_type: Valid(GenericComponentType(component)),
        type_: Valid(kind),
        min: None,
        max: None,
        normalized: false,
        sparse: None,
        name: None,
        extensions: None,
        extras: None,
    }
}

/// The least or greatest value of each of `width` interleaved components.
fn bounds(values: &[f32], width: usize, pick: fn(f32, f32) -> f32) -> Value {
    let bound = |component: usize| values.iter().copied().skip(component).step_by(width).reduce(pick);
    Value::from((0..width).filter_map(bound).map(f64::from).collect::<Vec<f64>>())
}
