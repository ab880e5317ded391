//! Gives the GPU what it has no copy of.

use std::sync::Arc;

use anyhow::Result;

use super::Renderer;
use crate::scene::mesh::Mesh;
use crate::scene::texture::Texture;
use crate::scene::{Draw, Scene};
use crate::vulkan::geometry::ResidentMesh;
use crate::vulkan::resident::Staging;

impl Renderer {
    pub(super) fn upload(&mut self, scene: &Scene) -> Result<()> {
        self.frames[0].fill(&mut self.geometry, scene)?;
        while let Some(staging) = self.staged.pop() {
            self.upload_staged(staging)?;
        }
        self.glyphs.clone_from(&scene.glyphs);
        for texture in std::iter::once(&self.white.clone()).chain(&scene.glyphs) {
            self.upload_texture(texture)?;
        }
        for draw in scene.draws.iter().chain(scene.sight_draws()) {
            self.upload_draw(draw)?;
        }
        Ok(())
    }

    pub(super) fn upload_draw(&mut self, draw: &Draw) -> Result<()> {
        if let Some(mesh) = draw.geometry.fixed_mesh() {
            self.upload_mesh(mesh)?;
        }
        draw.material.own_textures().try_for_each(|texture| self.upload_texture(texture))
    }

    /// For after a frame has been submitted, so that the copying overlaps the GPU's work.
    pub(super) fn preload(&mut self, scene: &Scene) -> Result<()> {
        if scene.preloaded_textures.is_empty() {
            // It has been given up.
            self.part_staged = None;
        }
        scene.meshes_due().try_for_each(|mesh| self.upload_mesh(mesh))?;
        scene.textures_due().try_for_each(|(texture, bytes)| self.stage(texture, bytes))
    }

    fn upload_mesh(&mut self, mesh: &Arc<Mesh>) -> Result<()> {
        self.meshes.ensure(mesh, || ResidentMesh::new(&mut self.geometry, mesh))?;
        Ok(())
    }

    /// Copies as much as its first `bytes`.
    fn stage(&mut self, texture: &Arc<Texture>, bytes: usize) -> Result<()> {
        let is_staged = self.staged.iter().any(|staging| Arc::ptr_eq(&staging.texture, texture));
        if is_staged || self.textures.contains(texture) {
            return Ok(());
        }
        let staging = self.staging_with(texture, bytes)?;
        if bytes < texture.bytes() {
            self.part_staged = Some(staging);
        } else {
            self.staged.push(staging);
        }
        Ok(())
    }

    fn staging_with(&mut self, texture: &Arc<Texture>, bytes: usize) -> Result<Staging> {
        let mut staging = match self.part_staged.take_if(|staging| Arc::ptr_eq(&staging.texture, texture)) {
            Some(staging) => staging,
            None => Staging::new(&self.gpu, &self.bindings, texture)?,
        };
        staging.fill_to(bytes);
        Ok(staging)
    }

    fn upload_texture(&mut self, texture: &Arc<Texture>) -> Result<()> {
        if self.textures.contains(texture) {
            return Ok(());
        }
        let staging = self.staging_with(texture, texture.bytes())?;
        self.upload_staged(staging)
    }

    fn upload_staged(&mut self, staging: Staging) -> Result<()> {
        let frame = &mut self.frames[0];
        self.textures.ensure(&staging.texture.clone(), || {
            let (sampled, buffer) = staging.upload(&frame.commands);
            frame.staging.push(buffer);
            Ok(sampled)
        })?;
        Ok(())
    }
}
