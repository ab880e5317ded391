//! A frame's passes: the subject's own view, the scene from each view, and any tiles.

use anyhow::Result;
use ash::vk::{self, ImageLayout as Layout};
use glam::{Affine3A, Mat4, UVec2, uvec2};
use smallvec::SmallVec;

use super::Renderer;
use super::frame::{Block, DrawBlocks, DrawList};
use crate::rig::Side;
use crate::scene::material::{LensMask, TextureSource};
use crate::scene::uniforms::PassUniforms;
use crate::scene::{Draw, Geometry, Lighting, Material, MaterialKind, Sight, Tile, View};
use crate::vulkan::commands::{Attachment, DrawCall, whole};
use crate::vulkan::pipelines::Pipelines;
use crate::vulkan::resident::Sampled;
use crate::vulkan::{Image, Shape, Target};

/// A part of a target, the uniforms of the camera that fills it, and what that sees.
pub(super) struct Camera<'a> {
    area: vk::Rect2D,
    uniforms: Block,
    clips_from_room: [Mat4; 2],
    draws: DrawList<'a>,
    /// What a headset's lenses hide, which is drawn first.
    mask: Option<(&'a Draw, DrawBlocks)>,
    /// Whether to leave out what is drawn whole over the stretched picture.
    defers_text: bool,
}

struct Pass<'a> {
    pipelines: &'a Pipelines,
    colour: &'a Image,
    depth: Option<&'a Image>,
    /// Later ones are drawn over earlier ones.
    cameras: &'a [Camera<'a>],
    extent: UVec2,
    eye: Option<Side>,
}

impl Renderer {
    pub(super) fn camera<'a>(
        &mut self,
        area: vk::Rect2D,
        pass: &PassUniforms,
        draws: DrawList<'a>,
    ) -> Result<Camera<'a>> {
        let uniforms = self.frames[0].write_pass(pass)?;
        let defers_text = pass.defers_text > 0.0;
        Ok(Camera { area, uniforms, clips_from_room: pass.clip_from_room, draws, mask: None, defers_text })
    }

    pub(super) fn draw_views(
        &mut self,
        draws: &DrawList,
        lighting: &Lighting,
        views: &[View],
        target: &Target,
    ) -> Result<()> {
        let extent = self.extent(target.colour.shape);
        let mask = self.hidden.as_ref().map(|hidden| {
            let tangents = [views[0], views[views.len() - 1]].map(|view| view.angles.map(f32::tan));
            Draw::new(Material::LensMask(LensMask { tangents }), hidden, Affine3A::IDENTITY)
        });
        let mut camera = self.camera(whole(extent), &PassUniforms::new(views, extent.y, lighting), draws.clone())?;
        if let Some(mask) = &mask {
            self.upload_draw(mask)?;
            camera.mask = Some((mask, self.frames[0].write_draw(mask)?));
        }
        self.draw_to_target(&[camera], target)
    }

    pub(super) fn draw_to_target(&mut self, cameras: &[Camera], target: &Target) -> Result<()> {
        let &Target { colour, depth, .. } = target;
        self.ensure_attachments(colour.shape)?;
        let extent = self.extent(colour.shape);
        self.record(Pass { pipelines: &self.pipelines, colour, depth, cameras, extent, eye: None });
        Ok(())
    }

    pub(super) fn draw_sight(&mut self, sight: &Sight, lighting: &Lighting) -> Result<()> {
        let extent = UVec2::from(self.options.sight_size);
        for (layer, draws, eyes) in sight.passes(extent.y, lighting) {
            let draws = self.frames[0].write_draws(draws)?;
            for (eye, uniforms) in (0..).zip(eyes) {
                let camera = self.camera(whole(extent), &uniforms, draws.clone())?;
                self.record(Pass {
                    pipelines: self.sight_pipelines.as_ref().unwrap_or(&self.pipelines),
                    colour: &self.sight_target,
                    depth: None,
                    cameras: &[camera],
                    extent,
                    eye: None,
                });
                self.frames[0].commands.copy_to_layer(&self.sight_target, &self.sight_layers[layer].image, eye);
            }
            self.frames[0].commands.make_mipmaps(&self.sight_layers[layer].image);
        }
        Ok(())
    }

    /// Draws each tile's picture, and then lays them all on `colour`, which is the frame's target number `target`.
    pub(super) fn draw_tiles(
        &mut self,
        draws: &DrawList,
        lighting: &Lighting,
        tiles: &[Tile],
        target: usize,
        colour: &Image,
    ) -> Result<()> {
        let mut calls = SmallVec::<[DrawCall; 12]>::new();
        for (index, tile) in tiles.iter().enumerate() {
            let extent = tile.pixels(self.extent(colour.shape).as_vec2());
            let mut picture = None;
            if let Some(view) = tile.view {
                let uniforms = PassUniforms::new(&[view], extent.y, lighting);
                let cameras = [self.camera(whole(extent), &uniforms, draws.clone())?];
                let key = (target, index, extent);
                self.draw_picture(&cameras, tile.eye, key)?;
                let Sampled { image, set } = self.pictures.get(key);
                self.frames[0].commands.transition(
                    image,
                    Layout::COLOR_ATTACHMENT_OPTIMAL,
                    Layout::SHADER_READ_ONLY_OPTIMAL,
                );
                picture = Some(set.raw);
            }
            calls.push(self.tile_call(&tile.draw(), picture, colour)?);
        }
        self.composite(calls, colour);
        Ok(())
    }

    pub(super) fn tile_pipelines(&self, colour: &Image) -> &Pipelines {
        self.tile_pipelines[colour.shape.layers as usize - 1].as_ref().expect("it was made for tiles")
    }

    pub(super) fn tile_call(
        &mut self,
        draw: &Draw,
        picture: Option<vk::DescriptorSet>,
        colour: &Image,
    ) -> Result<DrawCall> {
        self.upload_draw(draw)?;
        let blocks = self.frames[0].write_draw(draw)?;
        // A tile's own shaders read no pass's uniforms, so any block will do.
        let mut call = self.call(self.tile_pipelines(colour), draw.material.kind(), draw, blocks.draw, blocks);
        call.sets[1] = picture.unwrap_or(call.sets[1]);
        Ok(call)
    }

    pub(super) fn composite(&self, calls: impl IntoIterator<Item = DrawCall>, colour: &Image) {
        let commands = &self.frames[0].commands;
        let extent = uvec2(colour.shape.width, colour.shape.height);
        commands.pass(Attachment { drawn: colour, resolved: None, kept: true }, None, extent, || {
            commands.set_viewport(whole(extent));
            for call in calls {
                // SAFETY: the renderer made it from its own resident objects, which outlast the frame.
                unsafe { commands.draw(call) };
            }
        });
    }

    /// Into `pictures`. `key` has its target's and its tile's place, and its size.
    pub(super) fn draw_picture(
        &mut self,
        cameras: &[Camera],
        eye: Option<Side>,
        key: (usize, usize, UVec2),
    ) -> Result<()> {
        let (_, _, extent) = key;
        let shape = Shape::flat(extent.x, extent.y, 1, self.options.format);
        self.pictures.ensure(key, || Sampled::new(&self.gpu, &self.bindings, shape))?;
        self.ensure_attachments(shape)?;
        let colour = &self.pictures.get(key).image;
        self.record(Pass { pipelines: &self.pipelines, colour, depth: None, cameras, extent, eye });
        Ok(())
    }

    pub(super) fn ensure_attachments(&mut self, shape: Shape) -> Result<()> {
        use vk::{ImageUsageFlags as Usage, SampleCountFlags as Samples};
        let options = &self.options;
        let samples = if options.multisampled { Samples::TYPE_4 } else { Samples::TYPE_1 };
        let image = |shape, usage| Image::new(&self.gpu, shape, samples, Usage::TRANSIENT_ATTACHMENT | usage);
        self.attachments.ensure(shape, || {
            let colour = options.multisampled.then(|| image(shape, Usage::COLOR_ATTACHMENT)).transpose()?;
            Ok((colour, image(Shape { format: options.depth_format, ..shape }, Usage::DEPTH_STENCIL_ATTACHMENT)?))
        })
    }

    fn record(&self, pass: Pass) {
        let (colour, depth) = match self.attachments.get(pass.colour.shape) {
            (Some(colour), depth) => (
                Attachment { drawn: colour, resolved: Some(pass.colour), kept: false },
                Attachment { drawn: depth, resolved: pass.depth, kept: false },
            ),
            (None, depth) => (
                Attachment { drawn: pass.colour, resolved: None, kept: true },
                Attachment { drawn: pass.depth.unwrap_or(depth), resolved: None, kept: pass.depth.is_some() },
            ),
        };
        let commands = &self.frames[0].commands;
        commands.pass(colour, Some(depth), pass.extent, || {
            for (index, camera) in pass.cameras.iter().enumerate() {
                commands.set_viewport(camera.area);
                if index > 0 {
                    commands.clear_depth(camera.area);
                }
                let is_seen = |(draw, _): &(&Draw, DrawBlocks)| {
                    let is_deferred = camera.defers_text && draw.material.is_wholly_deferred();
                    let of_mesh = draw.geometry.static_mesh().map(|mesh| self.meshes.get(mesh).bounds);
                    let is_for_eye = draw.eye.is_none_or(|eye| pass.eye == Some(eye));
                    !is_deferred && is_for_eye && !draw.is_outside(&camera.clips_from_room, of_mesh)
                };
                for (draw, blocks) in
                    camera.mask.into_iter().chain(self.frames[0].in_order(&camera.draws).filter(is_seen))
                {
                    let call = self.call(pass.pipelines, draw.material.kind(), draw, camera.uniforms, blocks);
                    // SAFETY: the renderer made it from its own resident objects, which outlast the frame.
                    unsafe { commands.draw(call) };
                }
            }
        });
    }

    pub(super) fn call(
        &self,
        pipelines: &Pipelines,
        material: MaterialKind,
        draw: &Draw,
        pass: Block,
        blocks: DrawBlocks,
    ) -> DrawCall {
        let frame = &self.frames[0];
        let resident = draw.geometry.fixed_mesh().map(|mesh| self.meshes.get(mesh));
        let dynamic = &frame.dynamic_triangles.span;
        let (indices, first_index) =
            resident.map_or((dynamic, dynamic.first_index()), |mesh| (&mesh.span, mesh.first_index));
        let (vertices, first_vertex, triangles) = match &draw.geometry {
            Geometry::Static(mesh) => (indices, 0, 0..mesh.triangles.len() as u32),
            Geometry::Dynamic(triangles) => (&frame.dynamic_vertices.span, 0, triangles.clone()),
            Geometry::Posed { triangles, first_vertex } => {
                (&frame.posed.span, *first_vertex, 0..triangles.triangles.len() as u32)
            }
        };
        let [first, second, third] = draw.material.textures().map(|source| match source {
            TextureSource::White => self.textures.get(&self.white),
            TextureSource::Own(texture) => self.textures.get(texture),
            TextureSource::Glyphs => self.textures.get(self.glyphs.as_ref().unwrap_or(&self.white)),
            TextureSource::SightRoom => &self.sight_layers[0],
            TextureSource::SightObject => &self.sight_layers[1],
        });
        DrawCall {
            pipeline: pipelines.of(material),
            layout: self.bindings.layout.raw,
            one_sided: draw.one_sided,
            sets: [frame.uniform_set.raw, first.set.raw, second.set.raw, third.set.raw],
            uniform_offsets: [pass, blocks.draw, blocks.material],
            vertex_buffers: [vertices.buffer(), frame.instances.handle.raw],
            index_buffer: indices.buffer(),
            first_vertex: vertices.first_vertex() + first_vertex,
            indices: first_index + 3 * triangles.start..first_index + 3 * triangles.end,
            instances: draw.instances.clone(),
        }
    }
}
