//! Reads accessors of any component type, since quantised files keep even positions as integers.

use anyhow::{Context, Result, ensure};
use gltf::Accessor;
use gltf::accessor::DataType;
use gltf::accessor::sparse::IndexType;
use gltf::buffer::View;

/// More elements than any mesh within the limits has.
const LONGEST: usize = 3_000_000;

/// Each element's first `N` components. Any that it lacks are 1, as a colour's opacity is.
pub fn read<const N: usize>(accessor: &Accessor, buffers: &[Vec<u8>]) -> Result<Vec<[f32; N]>> {
    let count = accessor.count();
    ensure!((1..=LONGEST).contains(&count), "a list is empty, or longer than the limit of {LONGEST}; simplify it");
    let layout = Layout {
        kind: accessor.data_type(),
        components: accessor.dimensions().multiplicity(),
        normalized: accessor.normalized(),
    };
    let mut values = match accessor.view() {
        Some(view) => layout.read(&view, accessor.offset(), count, buffers)?,
        None => vec![[0.0; N]; count],
    };
    if let Some(sparse) = accessor.sparse() {
        let kind = match sparse.indices().index_type() {
            IndexType::U8 => DataType::U8,
            IndexType::U16 => DataType::U16,
            IndexType::U32 => DataType::U32,
        };
        let index_layout = Layout { kind, components: 1, normalized: false };
        let indices =
            index_layout.read(&sparse.indices().view(), sparse.indices().offset(), sparse.count(), buffers)?;
        let changed = layout.read(&sparse.values().view(), sparse.values().offset(), sparse.count(), buffers)?;
        for ([index], value) in indices.into_iter().zip(changed) {
            *values.get_mut(index as usize).context("a sparse list names an element that is not there")? = value;
        }
    }
    Ok(values)
}

struct Layout {
    kind: DataType,
    components: usize,
    normalized: bool,
}

impl Layout {
    fn read<const N: usize>(
        &self,
        view: &View,
        offset: usize,
        count: usize,
        buffers: &[Vec<u8>],
    ) -> Result<Vec<[f32; N]>> {
        let size = self.kind.size() * self.components;
        let stride = view.stride().unwrap_or(size).max(size);
        let length = count.saturating_sub(1).saturating_mul(stride).saturating_add(size);
        let bytes = buffers[view.buffer().index()].get(view.offset().saturating_add(offset)..);
        let bytes = bytes.and_then(|bytes| bytes.get(..length)).context("a list runs past the end of its buffer")?;
        let element = |bytes: &[u8]| {
            std::array::from_fn(|index| {
                if index < self.components { self.component(&bytes[index * self.kind.size()..]) } else { 1.0 }
            })
        };
        Ok(bytes.chunks(stride).map(element).collect())
    }

    fn component(&self, bytes: &[u8]) -> f32 {
        let (value, most): (f32, f32) = match self.kind {
            DataType::I8 => (bytes[0].cast_signed().into(), i8::MAX.into()),
            DataType::U8 => (bytes[0].into(), u8::MAX.into()),
            DataType::I16 => (i16::from_le_bytes([bytes[0], bytes[1]]).into(), i16::MAX.into()),
            DataType::U16 => (u16::from_le_bytes([bytes[0], bytes[1]]).into(), u16::MAX.into()),
            // Every index within the limits is exact as a float.
            DataType::U32 => return u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]) as f32,
            DataType::F32 => return f32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]),
        };
        if self.normalized { (value / most).max(-1.0) } else { value }
    }
}
