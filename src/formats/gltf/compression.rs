//! Undoes meshopt's and Draco's compression, which leaves plain glTF. The file has not been validated yet.

use std::collections::BTreeMap;

use anyhow::{Context, Result, anyhow, bail, ensure};
use draco_core::{DecoderBuffer, MeshDecoder};
use gltf::json::accessor::{ComponentType, GenericComponentType};
use gltf::json::mesh::Semantic;
use gltf::json::validation::Checked;
use gltf::json::{self, Index, Root};
use optimesh::{indexcodec, vertexcodec, vertexfilter};
use serde::Deserialize;

use super::LARGEST_MB;

pub const MESHOPT: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];
pub const DRACO: &str = "KHR_draco_mesh_compression";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct MeshoptView {
    buffer: usize,
    #[serde(default)]
    byte_offset: usize,
    byte_length: usize,
    byte_stride: usize,
    count: usize,
    mode: String,
    filter: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct DracoPrimitive {
    buffer_view: usize,
    attributes: BTreeMap<Checked<Semantic>, u32>,
}

pub fn decompress(root: &mut Root, buffers: &mut Vec<Vec<u8>>) -> Result<()> {
    let mut decoded = Decoded { buffer: Index::new(buffers.len() as u32), bytes: Vec::new() };
    for view in &mut root.buffer_views {
        let Some(extensions) = view.extensions.take() else { continue };
        let Some(source) = MESHOPT.iter().find_map(|&name| extensions.others.get(name)) else { continue };
        let bytes =
            decode_meshopt(&MeshoptView::deserialize(source)?, buffers).context("its meshopt data is damaged")?;
        *view = json::buffer::View { byte_stride: view.byte_stride, ..decoded.add(&bytes)? };
    }
    let primitives: Vec<_> = root.meshes.iter().flat_map(|mesh| &mesh.primitives).cloned().collect();
    for primitive in primitives {
        let Some(source) = primitive.extensions.as_ref().and_then(|all| all.others.get(DRACO)) else { continue };
        decode_draco(&DracoPrimitive::deserialize(source)?, &primitive, root, buffers, &mut decoded)
            .context("its Draco data is damaged")?;
    }
    let byte_length = decoded.bytes.len().into();
    root.push(json::Buffer { byte_length, uri: None, name: None, extensions: None, extras: None });
    buffers.push(decoded.bytes);
    Ok(())
}

/// A new buffer.
struct Decoded {
    buffer: Index<json::Buffer>,
    bytes: Vec<u8>,
}

impl Decoded {
    fn add(&mut self, bytes: &[u8]) -> Result<json::buffer::View> {
        let offset = self.bytes.len();
        within_limit(offset + bytes.len())?;
        self.bytes.extend(bytes);
        Ok(json::buffer::View {
            buffer: self.buffer,
            byte_offset: Some(offset.into()),
            byte_length: bytes.len().into(),
            byte_stride: None,
            target: None,
            name: None,
            extensions: None,
            extras: None,
        })
    }
}

fn within_limit(bytes: usize) -> Result<usize> {
    ensure!(bytes as u64 <= LARGEST_MB << 20, "it unpacks to more than the limit of {LARGEST_MB} MB");
    Ok(bytes)
}

fn slice(buffers: &[Vec<u8>], buffer: usize, offset: usize, length: usize) -> Result<&[u8]> {
    buffers
        .get(buffer)
        .and_then(|bytes| bytes.get(offset..)?.get(..length))
        .context("it runs past the end of its buffer")
}

fn decode_meshopt(view: &MeshoptView, buffers: &[Vec<u8>]) -> Result<Vec<u8>> {
    let &MeshoptView { count, byte_stride: stride, .. } = view;
    let source = slice(buffers, view.buffer, view.byte_offset, view.byte_length)?;
    let size = within_limit(count.saturating_mul(stride))?;
    if view.mode == "ATTRIBUTES" {
        ensure!((4..=256).contains(&stride) && stride.is_multiple_of(4), "a vertex has {stride} bytes");
        // Words are aligned for every filter.
        let mut words = vec![0u32; size / 4];
        vertexcodec::decode_vertex_buffer(bytemuck::cast_slice_mut(&mut words), count, stride, source)
            .map_err(|error| anyhow!("{error:?}"))?;
        match (view.filter.as_deref().unwrap_or("NONE"), stride) {
            ("NONE", _) => {}
            ("OCTAHEDRAL", 4) => vertexfilter::decode_filter_oct8(bytemuck::cast_slice_mut(&mut words)),
            ("OCTAHEDRAL", 8) => vertexfilter::decode_filter_oct16(bytemuck::cast_slice_mut(&mut words)),
            ("QUATERNION", 8) => vertexfilter::decode_filter_quat(bytemuck::cast_slice_mut(&mut words)),
            ("COLOR", 4) => vertexfilter::decode_filter_color8(bytemuck::cast_slice_mut(&mut words)),
            ("COLOR", 8) => vertexfilter::decode_filter_color16(bytemuck::cast_slice_mut(&mut words)),
            ("EXPONENTIAL", _) => vertexfilter::decode_filter_exp(&mut words),
            (filter, _) => bail!("there is no filter {filter} for {stride} bytes"),
        }
        return Ok(bytemuck::cast_slice(&words).to_vec());
    }
    ensure!(stride == 2 || stride == 4, "an index has {stride} bytes");
    let mut indices = vec![0u32; count];
    match view.mode.as_str() {
        "TRIANGLES" if count.is_multiple_of(3) => indexcodec::decode_index_buffer(&mut indices, source),
        "INDICES" => indexcodec::decode_index_sequence(&mut indices, source),
        mode => bail!("there is no mode {mode} for {count} elements"),
    }
    .map_err(|error| anyhow!("{error:?}"))?;
    Ok(indices.iter().flat_map(|index| index.to_le_bytes().into_iter().take(stride)).collect())
}

/// Points a primitive's accessors at its decoded data.
fn decode_draco(
    source: &DracoPrimitive,
    primitive: &json::mesh::Primitive,
    root: &mut Root,
    buffers: &[Vec<u8>],
    decoded: &mut Decoded,
) -> Result<()> {
    let view = root.buffer_views.get(source.buffer_view).context("its view is missing")?;
    let offset = view.byte_offset.unwrap_or_default().0 as usize;
    let bytes = slice(buffers, view.buffer.value(), offset, view.byte_length.0 as usize)?;
    let mut mesh = draco_core::Mesh::new();
    MeshDecoder::new().decode(&mut DecoderBuffer::new(bytes), &mut mesh)?;

    let corners: Vec<u32> = mesh.faces().as_flattened().iter().map(|corner| corner.0).collect();
    let indices = fill(root, primitive.indices, decoded.add(bytemuck::cast_slice(&corners))?, corners.len())?;
    indices.component_type = Checked::Valid(GenericComponentType(ComponentType::U32));
    for (semantic, &id) in &source.attributes {
        let attribute = mesh.attribute_by_unique_id(id).context("an attribute is missing")?;
        let stride = attribute.byte_stride() as usize;
        let mut values = Vec::new();
        for point in 0..mesh.num_points() as u32 {
            let start = attribute.mapped_index(draco_core::PointIndex(point)).0 as usize * stride;
            values.extend(attribute.buffer().data().get(start..start + stride).context("a value is missing")?);
        }
        fill(root, primitive.attributes.get(semantic).copied(), decoded.add(&values)?, mesh.num_points())?;
    }
    Ok(())
}

fn fill(
    root: &mut Root,
    accessor: Option<Index<json::Accessor>>,
    view: json::buffer::View,
    count: usize,
) -> Result<&mut json::Accessor> {
    let view = root.push(view);
    let accessor =
        accessor.and_then(|index| root.accessors.get_mut(index.value())).context("an accessor is missing")?;
    accessor.buffer_view = Some(view);
    accessor.byte_offset = None;
    accessor.count = count.into();
    Ok(accessor)
}
