//! Vertices and triangles on the GPU. They share a few large buffers, so that a pass seldom has to bind another.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::{Rc, Weak};

use anyhow::Result;
use ash::vk;
use range_alloc::RangeAllocator;

use super::{Buffer, Gpu};
use crate::scene::Bounds;
use crate::scene::mesh::{Mesh, Vertex};

/// The unit of room in a buffer. Draws count vertices and indices from its start, and this is a whole number of each.
const SLOT_BYTES: usize = size_of::<Vertex>();
const INDICES_PER_SLOT: u32 = (SLOT_BYTES / size_of::<u32>()) as u32;
/// A larger mesh has a buffer of its own.
const BUFFER_BYTES: usize = 32 << 20;

pub struct GeometryPool {
    /// Each is freed with the last of its spans.
    buffers: Vec<Weak<SharedBuffer>>,
    gpu: Rc<Gpu>,
}

struct SharedBuffer {
    buffer: RefCell<Buffer>,
    slots: RefCell<RangeAllocator<usize>>,
    gpu: Rc<Gpu>,
}

impl GeometryPool {
    pub fn new(gpu: &Rc<Gpu>) -> GeometryPool {
        GeometryPool { buffers: Vec::new(), gpu: gpu.clone() }
    }

    pub fn span(&mut self, bytes: usize) -> Result<Span> {
        let slots = bytes.div_ceil(SLOT_BYTES).max(1);
        self.buffers.retain(|shared| shared.strong_count() > 0);
        if let Some(span) = self.buffers.iter().find_map(|shared| Span::within(shared.upgrade()?, slots)) {
            return Ok(span);
        }
        let capacity = slots.max(BUFFER_BYTES / SLOT_BYTES);
        let usage = vk::BufferUsageFlags::VERTEX_BUFFER | vk::BufferUsageFlags::INDEX_BUFFER;
        let shared = Rc::new(SharedBuffer {
            buffer: Buffer::new(&self.gpu, capacity * SLOT_BYTES, usage)?.into(),
            slots: RangeAllocator::new(0..capacity).into(),
            gpu: self.gpu.clone(),
        });
        self.buffers.push(Rc::downgrade(&shared));
        Ok(Span::within(shared, slots).expect("the buffer is new, and large enough"))
    }
}

/// A part of a shared buffer. Its owner must wait until the GPU is done with it before dropping it.
pub struct Span {
    shared: Rc<SharedBuffer>,
    slots: Range<usize>,
}

impl Span {
    fn within(shared: Rc<SharedBuffer>, slots: usize) -> Option<Span> {
        let slots = shared.slots.borrow_mut().allocate_range(slots).ok()?;
        shared.gpu.update_usage(|live| live.objects += 1);
        Some(Span { shared, slots })
    }

    pub fn buffer(&self) -> vk::Buffer {
        self.shared.buffer.borrow().handle.raw
    }

    pub fn first_vertex(&self) -> u32 {
        self.slots.start as u32
    }

    pub fn first_index(&self) -> u32 {
        self.first_vertex() * INDICES_PER_SLOT
    }

    pub fn bytes(&self) -> usize {
        self.slots.len() * SLOT_BYTES
    }

    pub fn write(&mut self, offset: usize, bytes: &[u8]) {
        assert!(offset + bytes.len() <= self.bytes(), "a write stays within its span");
        self.shared.buffer.borrow_mut().write(self.slots.start * SLOT_BYTES + offset, bytes);
    }
}

impl Drop for Span {
    fn drop(&mut self) {
        self.shared.gpu.update_usage(|live| live.objects -= 1);
        self.shared.slots.borrow_mut().free_range(self.slots.clone());
    }
}

/// Vertices, and then indices.
pub struct ResidentMesh {
    pub span: Span,
    /// Counted from the start of the span's buffer.
    pub first_index: u32,
    pub bounds: Bounds,
}

impl ResidentMesh {
    pub fn new(pool: &mut GeometryPool, mesh: &Mesh) -> Result<ResidentMesh> {
        let mut span = pool.span(mesh.bytes())?;
        span.write(0, bytemuck::cast_slice(&mesh.vertices));
        span.write(size_of_val(&mesh.vertices[..]), bytemuck::cast_slice(&mesh.triangles));
        let first_index = span.first_index() + mesh.vertices.len() as u32 * INDICES_PER_SLOT;
        Ok(ResidentMesh { span, first_index, bounds: mesh.bounds() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::vulkan::FASTEST;

    #[test]
    fn spans_never_overlap_however_large_and_a_buffer_goes_with_its_last() {
        let gpu = Gpu::new(&FASTEST, &[], &[]).unwrap();
        let unused = gpu.usage();
        let mut pool = GeometryPool::new(&gpu);
        let mut spans: Vec<Span> = Vec::new();
        let rng = &mut fastrand::Rng::with_seed(3);
        for _ in 0..200 {
            let bytes = [0, rng.usize(..BUFFER_BYTES / 4), BUFFER_BYTES + 1][rng.usize(..3)];
            let span = pool.span(bytes).unwrap();
            assert!(span.bytes() >= bytes && span.slots.end * SLOT_BYTES <= span.shared.buffer.borrow().size);
            for other in spans.iter().filter(|other| other.buffer() == span.buffer()) {
                assert!(other.slots.end <= span.slots.start || span.slots.end <= other.slots.start);
            }
            spans.push(span);
            if spans.len() > 8 {
                spans.swap_remove(rng.usize(..spans.len()));
            }
        }
        spans.clear();
        assert_eq!(gpu.usage(), unused);

        let [one, other] = [1000, 2000].map(|bytes| pool.span(bytes).unwrap());
        assert_eq!(one.buffer(), other.buffer());
    }
}
