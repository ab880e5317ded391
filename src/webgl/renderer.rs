//! Keeps what frames are drawn with, and draws each picture.

use std::sync::Arc;

use anyhow::Result;
use glam::{Affine3A, UVec2, Vec2, Vec4, uvec2, vec2};
use web_sys::{WebGlBuffer, WebGlFramebuffer, WebGlTexture};

use super::multiview::Multiview;
use super::objects::{self, Attachments, Image, MeshBuffers, Owned, Picture, PosedBuffer, Sampled, Stereo};
use super::programs::{Key, Programs};
use super::{Gl, sight, state};
use crate::scene::material::{TextureSource, TileLayout};
use crate::scene::mesh::Mesh;
use crate::scene::pipeline::Pipeline;
use crate::scene::resident::{ImagePool, ResourceCache};
use crate::scene::texture::Texture;
use crate::scene::uniforms::{DrawUniforms, PassUniforms, padded_bytes};
use crate::scene::{Draw, Geometry, Instance, Material, Scene, Tile, View};

const FIRST_INSTANCE_ATTRIBUTE: u32 = 5;

/// Where a picture is presented.
pub struct Target<'a> {
    /// With none, the canvas.
    pub framebuffer: Option<&'a WebGlFramebuffer>,
    /// From the bottom left.
    pub corner: UVec2,
    pub size: UVec2,
    /// The share of that size at which the picture is drawn, before it is stretched.
    pub resolution: f32,
}

impl Target<'_> {
    fn drawn_size(&self) -> UVec2 {
        (self.size.as_vec2() * self.resolution).round().as_uvec2().max(UVec2::ONE)
    }
}

/// A part of a picture as a corner and a size, the uniforms of the camera that fills it, and what that sees.
struct Camera<'a> {
    area: [UVec2; 2],
    uniforms: PassUniforms,
    draws: &'a [Draw],
}

pub struct Renderer {
    gl: Gl,
    samples: i32,
    is_anisotropic: bool,
    multiview: Option<Multiview>,
    programs: Programs,
    meshes: ResourceCache<Mesh, MeshBuffers>,
    textures: ResourceCache<Texture, Sampled>,
    attachments: ImagePool<UVec2, Attachments>,
    pictures: ImagePool<UVec2, Picture>,
    stereo_pictures: ImagePool<UVec2, Stereo>,
    /// The room and the object, at each size.
    sight_layers: ImagePool<UVec2, [Picture; 2]>,
    /// Of the last that were drawn, and the most that they may be.
    sight_size: Option<UVec2>,
    largest_sight: UVec2,
    dynamic_mesh: MeshBuffers,
    posed: PosedBuffer,
    instances: Owned<WebGlBuffer>,
    uniforms: Owned<WebGlBuffer>,
    /// What is written to that, a camera at a time.
    blocks: Vec<u8>,
    /// Where each of those starts, and then where the last ends.
    block_starts: Vec<usize>,
    white: Arc<Texture>,
    /// The present scene's atlas.
    glyphs: Option<Arc<Texture>>,
    /// What a picture is stretched over.
    whole_tile: Tile,
}

impl Renderer {
    /// A `frugal` one suits a browser with no GPU.
    pub fn new(gl: Gl, frugal: bool) -> Result<Renderer> {
        let (largest_sight, samples) = if frugal { (uvec2(256, 128), 0) } else { (uvec2(1024, 512), 4) };
        gl.enable(Gl::SCISSOR_TEST);
        // With y down, what is anticlockwise in the picture is clockwise here. Depth is reversed.
        gl.front_face(Gl::CW);
        gl.depth_func(Gl::GEQUAL);
        gl.clear_depth(0.0);
        Ok(Renderer {
            samples,
            multiview: Multiview::find(&gl, samples),
            stereo_pictures: ImagePool::default(),
            is_anisotropic: !frugal && matches!(gl.get_extension("EXT_texture_filter_anisotropic"), Ok(Some(_))),
            programs: Programs::new(&gl),
            meshes: ResourceCache::new(),
            textures: ResourceCache::new(),
            attachments: ImagePool::default(),
            pictures: ImagePool::default(),
            sight_layers: ImagePool::default(),
            sight_size: None,
            largest_sight,
            dynamic_mesh: MeshBuffers::new(&gl, &Mesh::default())?,
            posed: PosedBuffer::new(&gl)?,
            instances: objects::buffer(&gl)?,
            uniforms: objects::buffer(&gl)?,
            blocks: Vec::new(),
            block_starts: Vec::new(),
            white: Arc::new(Texture::bake(1, 1, false, |_| Vec4::ONE)),
            glyphs: None,
            whole_tile: Tile::whole(None),
            gl,
        })
    }

    pub fn is_lost(&self) -> bool {
        self.gl.is_context_lost()
    }

    /// To be called once a frame.
    pub fn evict_unused(&mut self) {
        self.meshes.evict_unused();
        self.textures.evict_unused();
        self.attachments.evict_unused();
        self.pictures.evict_unused();
        self.stereo_pictures.evict_unused();
        self.sight_layers.evict_unused();
    }

    /// Starts on one of the programs that no frame has needed yet, if that holds no frame up.
    pub fn link_ahead(&mut self) {
        self.programs.link_ahead(&self.gl);
    }

    /// Does all that a scene's pictures share, for one from `view` that is `height` pixels high.
    fn prepare(&mut self, scene: &Scene, view: &View, height: u32) -> Result<()> {
        self.upload(scene)?;
        self.sight_size = None;
        let Some(sight) = &scene.sight else { return Ok(()) };
        let size = sight::size(scene, view, height, self.largest_sight);
        let layer = || Picture::new(&self.gl, size, 2, true);
        self.sight_layers.ensure(size, || Ok([layer()?, layer()?]))?;
        for (layer, draws, eyes) in sight.passes(size.y, &scene.lighting) {
            for (eye, uniforms) in eyes.into_iter().enumerate() {
                self.draw_cameras([Camera { area: [UVec2::ZERO, size], uniforms, draws }], size)?;
                self.sight_layers.get(size)[layer].resolve(&self.gl, eye);
            }
        }
        self.sight_size = Some(size);
        Ok(())
    }

    /// From one view, or else from the scene's own viewports.
    pub fn draw(&mut self, scene: &Scene, view: Option<View>, target: &Target) -> Result<()> {
        let Some(outermost) = view.or(scene.viewports.last().map(|overlay| overlay.view)) else { return Ok(()) };
        self.prepare(scene, &outermost, target.drawn_size().y)?;
        self.draw_prepared(scene, view, target)
    }

    fn draw_prepared(&mut self, scene: &Scene, view: Option<View>, target: &Target) -> Result<()> {
        let size = target.drawn_size();
        let of_view = view.map(|view| Camera {
            area: [UVec2::ZERO, size],
            uniforms: PassUniforms::new(&[view], size.y, &scene.lighting),
            draws: &scene.draws,
        });
        let overlay = scene.viewports.last().filter(|_| size != target.size);
        let of_viewports = scene.viewports.iter().filter_map(|viewport| {
            let area = viewport.in_pixels(size)?;
            let mut uniforms = PassUniforms::new(&[viewport.view], area[1].y, &viewport.lighting);
            uniforms.defers_text = f32::from(overlay.is_some_and(|overlay| std::ptr::eq(overlay, viewport)));
            Some(Camera { area, uniforms, draws: &scene.draws[viewport.draws.clone()] })
        });
        self.pictures.ensure(size, || Picture::new(&self.gl, size, 1, false))?;
        self.draw_cameras(of_view.into_iter().chain(of_viewports), size)?;
        self.pictures.get(size).resolve(&self.gl, 0);
        let Some(overlay) = overlay else { return self.present(self.pictures.get(size).image.raw.clone(), 0, target) };
        let uniforms = PassUniforms::new(&[overlay.view], size.y, &overlay.lighting);
        self.add_deferred(&scene.draws[overlay.draws.clone()], &uniforms, size, target.size)?;
        self.present(self.pictures.get(target.size).image.raw.clone(), 0, target)
    }

    /// A headset's, in one pass if that can be done.
    pub fn draw_views(&mut self, scene: &Scene, views: &[(View, Target)]) -> Result<()> {
        let Some((first, target)) = views.first() else { return Ok(()) };
        self.prepare(scene, first, target.drawn_size().y)?;
        if let (Some(multiview), [(left, target), (right, other)]) = (&self.multiview, views)
            && target.size == other.size
        {
            let size = target.drawn_size();
            self.stereo_pictures.ensure(size, || Stereo::new(&self.gl, size, multiview))?;
            let Stereo { framebuffer, image, is_complete, .. } = self.stereo_pictures.get(size);
            if *is_complete {
                let image = image.raw.clone();
                self.gl.bind_framebuffer(Gl::FRAMEBUFFER, Some(&framebuffer.raw));
                let uniforms = PassUniforms::new(&[*left, *right], size.y, &scene.lighting);
                self.record([Camera { area: [UVec2::ZERO, size], uniforms, draws: &scene.draws }], size, true)?;
                return (0..)
                    .zip(views)
                    .try_for_each(|(layer, (_, target))| self.present(image.clone(), layer, target));
            }
        }
        views.iter().try_for_each(|(view, target)| self.draw_prepared(scene, Some(*view), target))
    }

    /// Stretches the picture of one size to the other, and draws the overlay's text on that.
    fn add_deferred(&mut self, overlay: &[Draw], uniforms: &PassUniforms, small: UVec2, full: UVec2) -> Result<()> {
        self.pictures.ensure(full, || Picture::new(&self.gl, full, 1, false))?;
        self.pictures.get(full).bind(&self.gl);
        self.set_area([UVec2::ZERO, full]);
        let deferred =
            overlay.iter().filter_map(|draw| Some(Draw { material: draw.material.deferred()?, ..draw.clone() }));
        let draws: Vec<Draw> = std::iter::once(self.stretched(self.whole_tile.layout())).chain(deferred).collect();
        self.write_blocks(bytemuck::bytes_of(uniforms), &Vec::from_iter(&draws));
        for (index, draw) in draws.iter().enumerate() {
            let mut pipeline = draw.material.kind().pipeline();
            if index == 0 {
                // Here the picture's sampler decodes it.
                pipeline.fragment = "shade_stretched";
            }
            // The text's own shader clips away the shapes that are not to be drawn again.
            self.bind_pipeline(pipeline, index > 0, false)?;
            let picture = &self.pictures.get(small).image;
            self.bind_textures([if index == 0 { picture } else { self.image(TextureSource::Glyphs) }, picture]);
            self.call(draw, index);
        }
        Ok(())
    }

    fn upload(&mut self, scene: &Scene) -> Result<()> {
        let gl = &self.gl;
        self.dynamic_mesh.write(gl, &scene.dynamic_mesh, Gl::STREAM_DRAW);
        self.posed.update(gl, &scene.posed);
        gl.bind_buffer(Gl::ARRAY_BUFFER, Some(&self.instances.raw));
        gl.buffer_data_with_u8_array(Gl::ARRAY_BUFFER, bytemuck::cast_slice(&scene.instances), Gl::STREAM_DRAW);
        self.meshes.ensure(&self.whole_tile.mesh, || MeshBuffers::new(gl, &self.whole_tile.mesh))?;
        self.glyphs.clone_from(&scene.glyphs);
        let mut fill = |texture: &Arc<Texture>, bytes| {
            let sampled = self.textures.ensure(texture, || Sampled::new(gl, texture, self.is_anisotropic))?;
            sampled.fill_to(gl, texture, bytes)
        };
        let draws = || scene.draws.iter().chain(scene.sight_draws());
        for mesh in draws().filter_map(|draw| draw.geometry.fixed_mesh()).chain(scene.meshes_due()) {
            self.meshes.ensure(mesh, || MeshBuffers::new(gl, mesh))?;
        }
        for texture in draws().flat_map(|draw| draw.material.own_textures()).chain(&scene.glyphs).chain([&self.white]) {
            fill(texture, usize::MAX)?;
        }
        scene.textures_due().try_for_each(|(texture, bytes)| fill(texture, bytes))
    }

    /// The picture is left bound, to be resolved.
    fn draw_cameras<'a>(&mut self, cameras: impl IntoIterator<Item = Camera<'a>>, size: UVec2) -> Result<()> {
        self.attachments.ensure(size, || Attachments::new(&self.gl, size, self.samples))?;
        self.gl.bind_framebuffer(Gl::FRAMEBUFFER, Some(&self.attachments.get(size).framebuffer.raw));
        self.record(cameras, size, false)
    }

    /// On the framebuffer that is bound. Later ones are drawn over earlier ones.
    fn record<'a>(
        &mut self,
        cameras: impl IntoIterator<Item = Camera<'a>>,
        size: UVec2,
        is_multiview: bool,
    ) -> Result<()> {
        self.set_area([UVec2::ZERO, size]);
        let depth = Gl::DEPTH_BUFFER_BIT | Gl::STENCIL_BUFFER_BIT;
        state::clear(&self.gl, Gl::COLOR_BUFFER_BIT | depth);
        for (index, Camera { area, uniforms, draws }) in cameras.into_iter().enumerate() {
            self.set_area(area);
            if index > 0 {
                state::clear(&self.gl, depth);
            }
            let is_deferred = |draw: &Draw| uniforms.defers_text > 0.0 && draw.material.is_wholly_deferred();
            let is_seen = |draw: &&Draw| {
                let of_mesh = draw.geometry.static_mesh().map(|mesh| self.meshes.get(mesh).bounds);
                draw.eye.is_none() && !is_deferred(draw) && !draw.is_outside(&uniforms.clip_from_room, of_mesh)
            };
            let mut draws: Vec<&Draw> = draws.iter().filter(is_seen).collect();
            // The sort is stable, so each phase keeps the scene's order.
            draws.sort_by_key(|draw| draw.material.kind().pipeline().phase);
            self.write_blocks(bytemuck::bytes_of(&uniforms), &draws);
            let mut last = None;
            for (index, draw) in draws.into_iter().enumerate() {
                let (kind, is_clipped) = (draw.material.kind(), draw.clip != Vec4::W);
                if last.replace((kind, is_clipped)) != Some((kind, is_clipped)) {
                    self.bind_pipeline(kind.pipeline(), is_clipped, is_multiview)?;
                }
                self.bind_textures(draw.material.textures().map(|source| self.image(source)));
                self.call(draw, index);
            }
        }
        state::discard(&self.gl, Gl::DRAW_FRAMEBUFFER, Gl::DEPTH_STENCIL_ATTACHMENT);
        Ok(())
    }

    /// The browser has a picture's bottom row first, so this turns it over.
    fn present(&mut self, picture: WebGlTexture, layer: i32, target: &Target) -> Result<()> {
        let draw =
            self.stretched(TileLayout { corner: Vec2::Y, size: vec2(1.0, -1.0), layer, ..self.whole_tile.layout() });
        let pipeline =
            Pipeline { vertex: "place_encoded", fragment: "shade_encoded", ..draw.material.kind().pipeline() };
        self.gl.bind_framebuffer(Gl::FRAMEBUFFER, target.framebuffer);
        self.set_area([target.corner, target.size]);
        self.bind_pipeline(pipeline, false, false)?;
        self.write_blocks(&[], &[&draw]);
        self.gl.active_texture(Gl::TEXTURE0);
        self.gl.bind_texture(Gl::TEXTURE_2D_ARRAY, Some(&picture));
        self.call(&draw, 0);
        Ok(())
    }

    fn stretched(&self, layout: TileLayout) -> Draw {
        Draw::new(Material::Stretched(layout), &self.whole_tile.mesh, Affine3A::IDENTITY)
    }

    fn bind_pipeline(&mut self, pipeline: Pipeline, is_clipped: bool, is_multiview: bool) -> Result<()> {
        state::apply(&self.gl, pipeline);
        self.programs
            .bind(&self.gl, Key { vertex: pipeline.vertex, fragment: pipeline.fragment, is_clipped, is_multiview })
    }

    fn set_area(&self, area: [UVec2; 2]) {
        let [corner, size] = area.map(|pair| pair.as_ivec2());
        self.gl.viewport(corner.x, corner.y, size.x, size.y);
        self.gl.scissor(corner.x, corner.y, size.x, size.y);
    }

    /// The pass's block is the first, and then each draw has its own and its material's.
    fn write_blocks(&mut self, pass: &[u8], draws: &[&Draw]) {
        self.blocks.clear();
        self.block_starts.clear();
        self.block_starts.push(0);
        let mut add = |bytes: &[u8]| {
            let end = self.blocks.len() + padded_bytes(bytes);
            self.block_starts.push(end);
            self.blocks.extend(bytes);
            self.blocks.resize(end, 0);
        };
        add(pass);
        for &draw in draws {
            add(bytemuck::bytes_of(&DrawUniforms::from(draw)));
            add(draw.material.values());
        }
        self.gl.bind_buffer(Gl::UNIFORM_BUFFER, Some(&self.uniforms.raw));
        self.gl.buffer_data_with_u8_array(Gl::UNIFORM_BUFFER, &self.blocks, Gl::STREAM_DRAW);
        self.bind_block(0, 0);
    }

    fn bind_block(&self, binding: u32, block: usize) {
        let [offset, end] = [block, block + 1].map(|index| self.block_starts[index] as i32);
        let size = end - offset;
        self.gl.bind_buffer_range_with_i32_and_i32(Gl::UNIFORM_BUFFER, binding, Some(&self.uniforms.raw), offset, size);
    }

    fn image(&self, source: TextureSource) -> &Image {
        let white = &self.textures.get(&self.white).image;
        let sight = |layer: usize| self.sight_size.map_or(white, |size| &self.sight_layers.get(size)[layer].image);
        match source {
            TextureSource::White => white,
            TextureSource::Own(texture) => &self.textures.get(texture).image,
            TextureSource::Glyphs => &self.textures.get(self.glyphs.as_ref().unwrap_or(&self.white)).image,
            TextureSource::SightRoom => sight(0),
            TextureSource::SightObject => sight(1),
        }
    }

    fn bind_textures<const N: usize>(&self, images: [&Image; N]) {
        for (unit, image) in (Gl::TEXTURE0..).zip(images) {
            self.gl.active_texture(unit);
            self.gl.bind_texture(Gl::TEXTURE_2D_ARRAY, Some(&image.raw));
        }
    }

    /// `index` is its place among the draws whose blocks were last written.
    fn call(&self, draw: &Draw, index: usize) {
        let gl = &self.gl;
        self.bind_block(1, 1 + 2 * index);
        self.bind_block(2, 2 + 2 * index);
        state::switch(gl, Gl::CULL_FACE, draw.one_sided);
        let (mesh, triangles) = match &draw.geometry {
            Geometry::Static(mesh) | Geometry::Posed { triangles: mesh, .. } => {
                (self.meshes.get(mesh), 0..mesh.triangles.len() as u32)
            }
            Geometry::Dynamic(triangles) => (&self.dynamic_mesh, triangles.clone()),
        };
        gl.bind_vertex_array(Some(&mesh.layout.raw));
        if let Geometry::Posed { first_vertex, .. } = draw.geometry {
            objects::point_attributes_at(gl, &self.posed.vertices, first_vertex);
        }
        if draw.material.kind().pipeline().instanced {
            // WebGL's instances always start from 0.
            let stride = size_of::<Instance>() as i32;
            gl.bind_buffer(Gl::ARRAY_BUFFER, Some(&self.instances.raw));
            for (location, offset) in (FIRST_INSTANCE_ATTRIBUTE..).zip((0..stride).step_by(size_of::<Vec4>())) {
                let offset = draw.instances.start as i32 * stride + offset;
                gl.enable_vertex_attrib_array(location);
                gl.vertex_attrib_divisor(location, 1);
                gl.vertex_attrib_pointer_with_i32(location, 4, Gl::FLOAT, false, stride, offset);
            }
        }
        let [count, offset] = [3 * triangles.len(), size_of::<[u32; 3]>() * triangles.start as usize];
        let instances = draw.instances.len() as i32;
        gl.draw_elements_instanced_with_i32(Gl::TRIANGLES, count as i32, Gl::UNSIGNED_INT, offset as i32, instances);
    }
}
