//! Gives the GPU what it has no copy of.

use std::sync::Arc;

use anyhow::Result;

use super::Renderer;
use crate::scene::material::TextureSource;
use crate::scene::mesh::Mesh;
use crate::scene::texture::Texture;
use crate::scene::{Draw, Scene};
use crate::vulkan::resident::{MeshBuffer, Sampled, Staging};

const WHOLE: usize = usize::MAX;

impl Renderer {
    pub(super) fn upload(&mut self, scene: &Scene) -> Result<()> {
        self.frames[0].fill(&self.gpu, scene)?;
        self.glyphs.clone_from(&scene.glyphs);
        for texture in std::iter::once(&self.white.clone()).chain(&scene.glyphs) {
            self.upload_texture(texture, WHOLE)?;
        }
        for draw in scene.draws.iter().chain(scene.sight_draws()) {
            self.upload_draw(draw)?;
        }
        self.preload(scene)
    }

    pub(super) fn upload_draw(&mut self, draw: &Draw) -> Result<()> {
        if let Some(mesh) = draw.geometry.fixed_mesh() {
            self.upload_mesh(mesh)?;
        }
        for source in draw.material.textures() {
            if let TextureSource::Own(texture) = source {
                self.upload_texture(texture, WHOLE)?;
            }
        }
        Ok(())
    }

    /// A mesh is small enough to go whole.
    fn preload(&mut self, scene: &Scene) -> Result<()> {
        let mut bytes_left = scene.preload_limit.unwrap_or(WHOLE);
        for mesh in &scene.preloaded_meshes {
            let Some(after) = bytes_left.checked_sub(mesh.bytes()) else { return Ok(()) };
            self.upload_mesh(mesh)?;
            bytes_left = after;
        }
        for texture in &scene.preloaded_textures {
            self.upload_texture(texture, bytes_left)?;
            let Some(after) = bytes_left.checked_sub(texture.bytes()) else { return Ok(()) };
            bytes_left = after;
        }
        // Any that is left has been given up.
        self.part_staged = None;
        Ok(())
    }

    fn upload_mesh(&mut self, mesh: &Arc<Mesh>) -> Result<()> {
        self.meshes.ensure(mesh, || MeshBuffer::new(&self.gpu, mesh, 0))
    }

    /// Stages its first `bytes`, and uploads it if that is all of it.
    fn upload_texture(&mut self, texture: &Arc<Texture>, bytes: usize) -> Result<()> {
        if self.textures.contains(texture) {
            return Ok(());
        }
        let mut staging = match self.part_staged.take_if(|staging| Arc::ptr_eq(&staging.texture, texture)) {
            Some(staging) => staging,
            None => Staging::new(&self.gpu, texture)?,
        };
        staging.fill_to(bytes);
        if bytes < texture.bytes() {
            self.part_staged = Some(staging);
            return Ok(());
        }
        let frame = &mut self.frames[0];
        self.textures.ensure(texture, || Sampled::upload(&self.gpu, &self.bindings, &frame.commands, &staging))?;
        frame.staging.push(staging.buffer);
        Ok(())
    }
}
