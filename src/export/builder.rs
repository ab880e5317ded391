//! Assembles a binary glTF file.

use std::collections::BTreeMap;

use anyhow::Result;
use glam::{Vec3, Vec4};
use serde_json::{Value, json};

use super::morphs::{Change, Morphs};
use crate::mesh::Mesh;
use crate::texture::Texture;

const FLOAT: u32 = 5126;
const UNSIGNED_INT: u32 = 5125;
const VERTEX_DATA: u32 = 34962;
const INDEX_DATA: u32 = 34963;

/// Triangles, and their material.
pub type Primitive<'a> = (&'a [[u32; 3]], usize);

pub struct Builder {
    /// The file's arrays, by their names.
    lists: BTreeMap<&'static str, Vec<Value>>,
    bytes: Vec<u8>,
    times_s: Vec<f32>,
    channels: Vec<Value>,
    samplers: Vec<Value>,
}

impl Builder {
    /// `times_s` are those of the animation's frames.
    pub fn new(times_s: Vec<f32>) -> Builder {
        Builder { lists: BTreeMap::new(), bytes: Vec::new(), times_s, channels: Vec::new(), samplers: Vec::new() }
    }

    fn add(&mut self, list: &'static str, value: Value) -> usize {
        let list = self.lists.entry(list).or_default();
        list.push(value);
        list.len() - 1
    }

    fn view(&mut self, bytes: &[u8], target: Option<u32>) -> usize {
        let mut view = json!({"buffer": 0, "byteOffset": self.bytes.len(), "byteLength": bytes.len()});
        target.into_iter().for_each(|target| view["target"] = target.into());
        self.bytes.extend(bytes);
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        self.add("bufferViews", view)
    }

    fn floats(&mut self, kind: &str, values: &[f32], target: Option<u32>) -> usize {
        let width =
            kind.strip_prefix("VEC").map_or(1, |digit| digit.parse().expect("a vector's name ends in its width"));
        let bound = |pick: fn(f32, f32) -> f32| {
            (0..width)
                .map(|part| values.iter().copied().skip(part).step_by(width).reduce(pick).map(f64::from))
                .collect::<Vec<_>>()
        };
        let view = self.view(bytemuck::cast_slice(values), target);
        self.add("accessors", json!({"bufferView": view, "componentType": FLOAT, "type": kind, "count": values.len() / width, "min": bound(f32::min), "max": bound(f32::max)}))
    }

    fn vectors(&mut self, vectors: impl Iterator<Item = Vec3>) -> usize {
        self.floats("VEC3", bytemuck::cast_slice(&vectors.collect::<Vec<_>>()), Some(VERTEX_DATA))
    }

    /// A colour that is not opaque is blended.
    pub fn material(&mut self, colour: Vec4, roughness: f32, texture: Option<&Texture>) -> Result<usize> {
        let mut pbr = json!({"baseColorFactor": colour, "metallicFactor": 0.0, "roughnessFactor": roughness});
        if let Some(texture) = texture {
            let mut png = std::io::Cursor::new(Vec::new());
            image::DynamicImage::from(texture.image.clone()).into_rgb8().write_to(&mut png, image::ImageFormat::Png)?;
            let view = self.view(png.get_ref(), None);
            let source = self.add("images", json!({"bufferView": view, "mimeType": "image/png"}));
            pbr["baseColorTexture"] = json!({"index": self.add("textures", json!({"source": source}))});
        }
        Ok(self.add("materials", json!({"pbrMetallicRoughness": pbr, "doubleSided": true, "alphaMode": if colour.w < 1.0 { "BLEND" } else { "OPAQUE" }})))
    }

    pub fn mesh(&mut self, mesh: &Mesh, targets: &[Vec<(usize, Change)>], primitives: &[Primitive]) -> usize {
        let uvs: Vec<f32> = mesh.vertices.iter().flat_map(|vertex| vertex.uv.to_array()).collect();
        let attributes = json!({
            "POSITION": self.vectors(mesh.vertices.iter().map(|vertex| vertex.position)),
            "NORMAL": self.vectors(mesh.vertices.iter().map(|vertex| vertex.normal.normalize_or(Vec3::Z))),
            "COLOR_0": self.vectors(mesh.vertices.iter().map(|vertex| Vec3::from_slice(&vertex.colour).clamp(Vec3::ZERO, Vec3::ONE))),
            "TEXCOORD_0": self.floats("VEC2", &uvs, Some(VERTEX_DATA)),
        });
        let target = |changes: &Vec<(usize, Change)>| {
            let mut dense = vec![[Vec3::ZERO; 2]; mesh.vertices.len()];
            changes.iter().for_each(|&(vertex, change)| dense[vertex] = change);
            json!({"POSITION": self.vectors(dense.iter().map(|change| change[0])), "NORMAL": self.vectors(dense.iter().map(|change| change[1]))})
        };
        let targets: Vec<Value> = targets.iter().map(target).collect();
        let primitive = |&(triangles, material): &Primitive| {
            let view = self.view(bytemuck::cast_slice(triangles), Some(INDEX_DATA));
            let indices = self.add("accessors", json!({"bufferView": view, "componentType": UNSIGNED_INT, "type": "SCALAR", "count": 3 * triangles.len()}));
            let mut primitive = json!({"attributes": attributes, "indices": indices, "material": material});
            if !targets.is_empty() {
                primitive["targets"] = targets.clone().into();
            }
            primitive
        };
        let primitives: Vec<Value> = primitives.iter().map(primitive).collect();
        self.add("meshes", json!({"primitives": primitives}))
    }

    pub fn node(&mut self, node: Value) -> usize {
        self.add("nodes", node)
    }

    pub fn morphing_node(&mut self, name: &str, morphs: &Morphs, primitives: &[Primitive]) -> usize {
        let mesh = self.mesh(morphs.first(), &morphs.targets, primitives);
        let node = self.node(json!({"name": name, "mesh": mesh}));
        let padded = morphs
            .weights
            .iter()
            .flat_map(|weights| weights.iter().copied().chain(std::iter::repeat(0.0)).take(morphs.targets.len()));
        self.animate(node, "weights", "SCALAR", &padded.collect::<Vec<_>>());
        node
    }

    /// Does nothing for a single pose.
    pub fn animate(&mut self, node: usize, path: &str, kind: &str, values: &[f32]) {
        if self.times_s.len() > 1 && !values.is_empty() {
            let sampler = json!({"input": self.floats("SCALAR", &self.times_s.clone(), None), "output": self.floats(kind, values, None)});
            self.channels.push(json!({"sampler": self.samplers.len(), "target": {"node": node, "path": path}}));
            self.samplers.push(sampler);
        }
    }

    pub fn finish(mut self, roots: Value) -> Result<Vec<u8>> {
        if !self.channels.is_empty() {
            self.add("animations", json!({"name": "scenario", "channels": self.channels, "samplers": self.samplers}));
        }
        let mut root = json!({"asset": {"version": "2.0", "generator": "Ocularium"}, "scene": 0, "scenes": [{"nodes": roots}], "buffers": [{"byteLength": self.bytes.len()}]});
        self.lists.into_iter().for_each(|(name, list)| root[name] = list.into());
        let header = gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 };
        Ok(gltf::Glb { header, json: serde_json::to_vec(&root)?.into(), bin: Some(self.bytes.into()) }.to_vec()?)
    }
}
