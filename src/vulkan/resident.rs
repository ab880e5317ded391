//! The GPU's copies of meshes and textures. Each is made when first drawn, and freed once the
//! original has been dropped and no frame in flight can be using it.

use std::collections::hash_map::Entry;
use std::rc::Rc;
use std::sync::{Arc, Weak};

use anyhow::Result;
use ash::vk;
use rustc_hash::FxHashMap;

use super::bindings::{Bindings, Set};
use super::commands::Commands;
use super::owned::{Buffer, Image, Shape};
use super::{FRAMES_IN_FLIGHT, Gpu};
use crate::scene::mesh::Mesh;
use crate::scene::texture::Texture;

/// Keyed by address, which the `Weak` keeps from being used again.
pub struct ResourceCache<T, Uploaded>(FxHashMap<*const T, CacheEntry<T, Uploaded>>);

struct CacheEntry<T, Uploaded> {
    original: Weak<T>,
    copy: Uploaded,
    /// Frames since the original was dropped.
    orphaned_frames: usize,
}

impl<T, Uploaded> ResourceCache<T, Uploaded> {
    pub fn new() -> Self {
        ResourceCache(FxHashMap::default())
    }

    pub fn ensure(&mut self, original: &Arc<T>, make: impl FnOnce() -> Result<Uploaded>) -> Result<()> {
        if let Entry::Vacant(entry) = self.0.entry(Arc::as_ptr(original)) {
            entry.insert(CacheEntry { original: Arc::downgrade(original), copy: make()?, orphaned_frames: 0 });
        }
        Ok(())
    }

    pub fn get(&self, original: &Arc<T>) -> &Uploaded {
        &self.0[&Arc::as_ptr(original)].copy
    }

    /// To be called once a frame.
    pub fn evict_unused(&mut self) {
        for entry in self.0.values_mut() {
            if entry.original.strong_count() == 0 {
                entry.orphaned_frames += 1;
            }
        }
        self.0.retain(|_, entry| entry.orphaned_frames <= FRAMES_IN_FLIGHT);
    }
}

/// Working images, each kept for as long as frames go on asking for it.
pub struct ImagePool<Key, Made>(Vec<PoolEntry<Key, Made>>);

struct PoolEntry<Key, Made> {
    key: Key,
    made: Made,
    /// Frames since the entry was last asked for.
    idle_frames: usize,
}

impl<Key, Made> Default for ImagePool<Key, Made> {
    fn default() -> Self {
        ImagePool(Vec::new())
    }
}

impl<Key: PartialEq, Made> ImagePool<Key, Made> {
    pub fn ensure(&mut self, key: Key, make: impl FnOnce() -> Result<Made>) -> Result<()> {
        match self.0.iter_mut().find(|entry| entry.key == key) {
            Some(entry) => entry.idle_frames = 0,
            None => self.0.push(PoolEntry { key, made: make()?, idle_frames: 0 }),
        }
        Ok(())
    }

    pub fn get(&self, key: Key) -> &Made {
        let entry = self.0.iter().find(|entry| entry.key == key).expect("it was made this frame");
        &entry.made
    }

    /// To be called once a frame.
    pub fn evict_unused(&mut self) {
        for entry in &mut self.0 {
            entry.idle_frames += 1;
        }
        self.0.retain(|entry| entry.idle_frames <= FRAMES_IN_FLIGHT + 1);
    }
}

/// Vertices, and then indices.
pub struct MeshBuffer {
    pub buffer: Buffer,
    pub index_offset: usize,
}

impl MeshBuffer {
    pub fn new(gpu: &Rc<Gpu>, mesh: &Mesh, spare_bytes: usize) -> Result<MeshBuffer> {
        let usage = vk::BufferUsageFlags::VERTEX_BUFFER | vk::BufferUsageFlags::INDEX_BUFFER;
        let buffer = Buffer::new(gpu, Self::bytes_for(mesh) + spare_bytes, usage)?;
        let mut made = MeshBuffer { buffer, index_offset: 0 };
        made.write(mesh);
        Ok(made)
    }

    pub fn bytes_for(mesh: &Mesh) -> usize {
        size_of_val(&mesh.vertices[..]) + size_of_val(&mesh.triangles[..])
    }

    pub fn write(&mut self, mesh: &Mesh) {
        self.index_offset = size_of_val(&mesh.vertices[..]);
        self.buffer.write(0, bytemuck::cast_slice(&mesh.vertices));
        self.buffer.write(self.index_offset, bytemuck::cast_slice(&mesh.triangles));
    }
}

pub struct Sampled {
    pub set: Set,
    pub image: Image,
}

impl Sampled {
    pub fn new(gpu: &Rc<Gpu>, bindings: &Bindings, shape: Shape) -> Result<Sampled> {
        use vk::ImageUsageFlags as Usage;
        let usage = Usage::SAMPLED | Usage::TRANSFER_SRC | Usage::TRANSFER_DST | Usage::COLOR_ATTACHMENT;
        let image = Image::new(gpu, shape, vk::SampleCountFlags::TYPE_1, usage)?;
        Ok(Sampled { set: bindings.texture_set(&image)?, image })
    }

    /// Also returns the staging buffer, which must outlive the commands.
    pub fn upload(
        gpu: &Rc<Gpu>,
        bindings: &Bindings,
        commands: &Commands,
        texture: &Texture,
    ) -> Result<(Sampled, Buffer)> {
        let format = if texture.srgb { vk::Format::R8G8B8A8_SRGB } else { vk::Format::R8G8B8A8_UNORM };
        let shape = Shape::flat(texture.image.width(), texture.image.height(), 1, format).with_mipmaps();
        let sampled = Sampled::new(gpu, bindings, shape)?;
        let levels = || std::iter::once(&texture.image).chain(&texture.mipmaps);
        let total_bytes: usize = levels().map(|level| level.len()).sum();
        let mut staging = Buffer::new(gpu, total_bytes, vk::BufferUsageFlags::TRANSFER_SRC)?;
        let mut offset = 0;
        for level in levels() {
            staging.write(offset, level);
            offset += level.len();
        }
        commands.upload(&staging, &sampled.image);
        Ok((sampled, staging))
    }
}
