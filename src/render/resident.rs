//! The GPU's copies of meshes and textures. Each is made when first drawn, and freed once the
//! scene's makers have let go of the original and no frame in flight can be using it.

use std::rc::Rc;
use std::sync::{Arc, Weak};

use anyhow::Result;
use ash::vk;
use rustc_hash::FxHashMap;

use super::bindings::{Bindings, Set};
use super::commands::Commands;
use super::owned::{Buffer, Image, Shape};
use super::{FRAMES_IN_FLIGHT, Gpu};
use crate::mesh::Mesh;
use crate::texture::Texture;

/// Keyed by address, which the `Weak` keeps from being used again.
pub struct Copies<T, Copy>(FxHashMap<*const T, (Weak<T>, Copy, usize)>);

impl<T, Copy> Copies<T, Copy> {
    pub fn new() -> Self {
        Copies(FxHashMap::default())
    }

    pub fn ensure(&mut self, original: &Arc<T>, make: impl FnOnce() -> Result<Copy>) -> Result<()> {
        if let std::collections::hash_map::Entry::Vacant(entry) = self.0.entry(Arc::as_ptr(original)) {
            entry.insert((Arc::downgrade(original), make()?, 0));
        }
        Ok(())
    }

    pub fn get(&self, original: &Arc<T>) -> &Copy {
        &self.0[&Arc::as_ptr(original)].1
    }

    /// To be called once a frame.
    pub fn sweep(&mut self) {
        self.0.retain(|_, (original, _, orphaned_frames)| {
            *orphaned_frames += usize::from(original.strong_count() == 0);
            *orphaned_frames <= FRAMES_IN_FLIGHT
        });
    }
}

/// Working images, each kept for as long as frames go on asking for it.
pub struct Pool<Key, Made>(Vec<(Key, Made, usize)>);

impl<Key, Made> Default for Pool<Key, Made> {
    fn default() -> Self {
        Pool(Vec::new())
    }
}

impl<Key: PartialEq, Made> Pool<Key, Made> {
    pub fn ensure(&mut self, key: Key, make: impl FnOnce() -> Result<Made>) -> Result<()> {
        match self.0.iter_mut().find(|(other, ..)| *other == key) {
            Some((.., idle_frames)) => *idle_frames = 0,
            None => self.0.push((key, make()?, 0)),
        }
        Ok(())
    }

    pub fn get(&self, key: Key) -> &Made {
        &self.0.iter().find(|(other, ..)| *other == key).expect("it was made this frame").1
    }

    /// To be called once a frame.
    pub fn sweep(&mut self) {
        self.0.retain_mut(|(.., idle_frames)| {
            *idle_frames += 1;
            *idle_frames <= FRAMES_IN_FLIGHT + 1
        });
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
        let mut made =
            MeshBuffer { buffer: Buffer::new(gpu, Self::bytes_for(mesh) + spare_bytes, usage)?, index_offset: 0 };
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
        let sampled = Sampled::new(
            gpu,
            bindings,
            Shape::flat(texture.image.width(), texture.image.height(), 1, format).with_mipmaps(),
        )?;
        let levels = || std::iter::once(&texture.image).chain(&texture.mipmaps);
        let mut staging =
            Buffer::new(gpu, levels().map(|level| level.len()).sum(), vk::BufferUsageFlags::TRANSFER_SRC)?;
        levels().fold(0, |offset, level| {
            staging.write(offset, level);
            offset + level.len()
        });
        commands.upload(&staging, &sampled.image);
        Ok((sampled, staging))
    }
}
