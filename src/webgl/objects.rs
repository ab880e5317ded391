//! WebGL's objects, each of which is deleted when it is dropped.

use std::mem::offset_of;

use anyhow::{Context, Result, anyhow};
use glam::UVec2;
use web_sys::{WebGlBuffer, WebGlFramebuffer, WebGlRenderbuffer, WebGlTexture, WebGlVertexArrayObject};

use super::multiview::Multiview;
use super::{Gl, state};
use crate::scene::Bounds;
use crate::scene::mesh::{Mesh, Vertex};
use crate::scene::posed::{CopiedRuns, PosedRuns};
use crate::scene::texture::Texture;

const MAX_ANISOTROPY: u32 = 0x84fe;
const ANISOTROPY: f32 = 8.0;

pub struct Owned<T> {
    pub raw: T,
    gl: Gl,
    delete: fn(&Gl, Option<&T>),
}

impl<T> Owned<T> {
    fn new(gl: &Gl, made: Option<T>, delete: fn(&Gl, Option<&T>)) -> Result<Owned<T>> {
        Ok(Owned { raw: made.context("the graphics card has no room")?, gl: gl.clone(), delete })
    }
}

impl<T> Drop for Owned<T> {
    fn drop(&mut self) {
        (self.delete)(&self.gl, Some(&self.raw));
    }
}

pub fn buffer(gl: &Gl) -> Result<Owned<WebGlBuffer>> {
    Owned::new(gl, gl.create_buffer(), Gl::delete_buffer)
}

fn framebuffer(gl: &Gl) -> Result<Owned<WebGlFramebuffer>> {
    let framebuffer = Owned::new(gl, gl.create_framebuffer(), Gl::delete_framebuffer)?;
    gl.bind_framebuffer(Gl::FRAMEBUFFER, Some(&framebuffer.raw));
    Ok(framebuffer)
}

pub struct MeshBuffers {
    pub layout: Owned<WebGlVertexArrayObject>,
    /// Of the mesh that it was made with.
    pub bounds: Bounds,
    vertices: Owned<WebGlBuffer>,
    _triangles: Owned<WebGlBuffer>,
}

impl MeshBuffers {
    pub fn new(gl: &Gl, mesh: &Mesh) -> Result<MeshBuffers> {
        let layout = Owned::new(gl, gl.create_vertex_array(), Gl::delete_vertex_array)?;
        let [vertices, triangles] = [buffer(gl)?, buffer(gl)?];
        gl.bind_vertex_array(Some(&layout.raw));
        gl.bind_buffer(Gl::ELEMENT_ARRAY_BUFFER, Some(&triangles.raw));
        point_attributes_at(gl, &vertices, 0);
        let buffers = MeshBuffers { layout, bounds: mesh.bounds(), vertices, _triangles: triangles };
        buffers.write(gl, mesh, Gl::STATIC_DRAW);
        Ok(buffers)
    }

    pub fn write(&self, gl: &Gl, mesh: &Mesh, usage: u32) {
        gl.bind_vertex_array(Some(&self.layout.raw));
        gl.bind_buffer(Gl::ARRAY_BUFFER, Some(&self.vertices.raw));
        gl.buffer_data_with_u8_array(Gl::ARRAY_BUFFER, bytemuck::cast_slice(&mesh.vertices), usage);
        gl.buffer_data_with_u8_array(Gl::ELEMENT_ARRAY_BUFFER, bytemuck::cast_slice(&mesh.triangles), usage);
    }
}

/// The GPU's copy of a scene's posed vertices.
pub struct PosedBuffer {
    pub vertices: Owned<WebGlBuffer>,
    bytes: usize,
    copied: CopiedRuns,
}

impl PosedBuffer {
    pub fn new(gl: &Gl) -> Result<PosedBuffer> {
        Ok(PosedBuffer { vertices: buffer(gl)?, bytes: 0, copied: CopiedRuns::default() })
    }

    pub fn update(&mut self, gl: &Gl, runs: &PosedRuns) {
        gl.bind_buffer(Gl::ARRAY_BUFFER, Some(&self.vertices.raw));
        if runs.bytes() > self.bytes {
            self.bytes = runs.bytes();
            self.copied = CopiedRuns::default();
            gl.buffer_data_with_i32(Gl::ARRAY_BUFFER, self.bytes as i32, Gl::DYNAMIC_DRAW);
        }
        self.copied.update(runs, |offset, bytes| {
            gl.buffer_sub_data_with_i32_and_u8_array(Gl::ARRAY_BUFFER, offset as i32, bytes);
        });
    }
}

/// Has the layout that is bound read these vertices, from one on.
pub fn point_attributes_at(gl: &Gl, vertices: &Owned<WebGlBuffer>, first: u32) {
    gl.bind_buffer(Gl::ARRAY_BUFFER, Some(&vertices.raw));
    let attributes = [
        (3, offset_of!(Vertex, position)),
        (3, offset_of!(Vertex, normal)),
        (2, offset_of!(Vertex, uv)),
        (4, offset_of!(Vertex, colour)),
        (2, offset_of!(Vertex, exposure)),
    ];
    let stride = size_of::<Vertex>() as i32;
    for (location, (size, offset)) in (0..).zip(attributes) {
        gl.enable_vertex_attrib_array(location);
        gl.vertex_attrib_pointer_with_i32(
            location,
            size,
            Gl::FLOAT,
            false,
            stride,
            first as i32 * stride + offset as i32,
        );
    }
}

pub type Image = Owned<WebGlTexture>;

/// It is left bound.
fn image(gl: &Gl, size: UVec2, layers: i32, levels: usize, format: u32) -> Result<Image> {
    let image = Owned::new(gl, gl.create_texture(), Gl::delete_texture)?;
    gl.bind_texture(Gl::TEXTURE_2D_ARRAY, Some(&image.raw));
    gl.tex_storage_3d(Gl::TEXTURE_2D_ARRAY, levels as i32, format, size.x as i32, size.y as i32, layers);
    gl.tex_parameteri(Gl::TEXTURE_2D_ARRAY, Gl::TEXTURE_MIN_FILTER, Gl::LINEAR_MIPMAP_LINEAR as i32);
    Ok(image)
}

/// The GPU's copy of a texture, which may be filled over several frames.
pub struct Sampled {
    pub image: Image,
    /// Of all its levels in turn.
    filled_bytes: usize,
    is_full: bool,
}

impl Sampled {
    pub fn new(gl: &Gl, texture: &Texture, is_anisotropic: bool) -> Result<Sampled> {
        let format = if texture.srgb { Gl::SRGB8_ALPHA8 } else { Gl::RGBA8 };
        let image = image(gl, texture.image.dimensions().into(), 1, 1 + texture.mipmaps.len(), format)?;
        if is_anisotropic {
            gl.tex_parameterf(Gl::TEXTURE_2D_ARRAY, MAX_ANISOTROPY, ANISOTROPY);
        }
        Ok(Sampled { image, filled_bytes: 0, is_full: false })
    }

    /// Copies whatever whole rows it lacks of the first `bytes`.
    pub fn fill_to(&mut self, gl: &Gl, texture: &Texture, bytes: usize) -> Result<()> {
        if self.is_full {
            return Ok(());
        }
        let mut level_start = 0;
        for (level, pixels) in (0..).zip(texture.levels()) {
            let row_bytes = 4 * pixels.width() as usize;
            let rows_within = |bytes: usize| bytes.saturating_sub(level_start).min(pixels.len()) / row_bytes;
            let rows = rows_within(self.filled_bytes)..rows_within(bytes);
            if !rows.is_empty() {
                gl.bind_texture(Gl::TEXTURE_2D_ARRAY, Some(&self.image.raw));
                gl.tex_sub_image_3d_with_opt_u8_array(
                    Gl::TEXTURE_2D_ARRAY,
                    level,
                    0,
                    rows.start as i32,
                    0,
                    pixels.width() as i32,
                    rows.len() as i32,
                    1,
                    Gl::RGBA,
                    Gl::UNSIGNED_BYTE,
                    Some(&pixels.as_raw()[rows.start * row_bytes..rows.end * row_bytes]),
                )
                .map_err(|error| anyhow!("cannot upload a texture: {error:?}"))?;
                self.filled_bytes = level_start + rows.end * row_bytes;
            }
            level_start += pixels.len();
        }
        self.is_full = self.filled_bytes == level_start;
        Ok(())
    }
}

/// What a picture is drawn on.
pub struct Attachments {
    pub framebuffer: Owned<WebGlFramebuffer>,
    _buffers: [Owned<WebGlRenderbuffer>; 2],
}

impl Attachments {
    pub fn new(gl: &Gl, size: UVec2, samples: i32) -> Result<Attachments> {
        let framebuffer = framebuffer(gl)?;
        let attach = |attachment, format| -> Result<_> {
            let buffer = Owned::new(gl, gl.create_renderbuffer(), Gl::delete_renderbuffer)?;
            gl.bind_renderbuffer(Gl::RENDERBUFFER, Some(&buffer.raw));
            gl.renderbuffer_storage_multisample(Gl::RENDERBUFFER, samples, format, size.x as i32, size.y as i32);
            gl.framebuffer_renderbuffer(Gl::FRAMEBUFFER, attachment, Gl::RENDERBUFFER, Some(&buffer.raw));
            Ok(buffer)
        };
        let colour = attach(Gl::COLOR_ATTACHMENT0, Gl::SRGB8_ALPHA8)?;
        let depth = attach(Gl::DEPTH_STENCIL_ATTACHMENT, Gl::DEPTH24_STENCIL8)?;
        Ok(Attachments { framebuffer, _buffers: [colour, depth] })
    }
}

/// A finished picture, which can be sampled.
pub struct Picture {
    pub image: Image,
    pub size: UVec2,
    /// For each level of each layer.
    framebuffers: Vec<Vec<Owned<WebGlFramebuffer>>>,
}

impl Picture {
    pub fn new(gl: &Gl, size: UVec2, layers: i32, has_mipmaps: bool) -> Result<Picture> {
        let levels = if has_mipmaps { 1 + size.min_element().ilog2() as usize } else { 1 };
        let image = image(gl, size, layers, levels, Gl::SRGB8_ALPHA8)?;
        let attach = |layer, level| {
            let framebuffer = framebuffer(gl)?;
            gl.framebuffer_texture_layer(Gl::FRAMEBUFFER, Gl::COLOR_ATTACHMENT0, Some(&image.raw), level, layer);
            Ok(framebuffer)
        };
        let of_layer = |layer| (0..levels as i32).map(|level| attach(layer, level)).collect();
        Ok(Picture { framebuffers: (0..layers).map(of_layer).collect::<Result<_>>()?, image, size })
    }

    /// To be drawn on, with no depth.
    pub fn bind(&self, gl: &Gl) {
        gl.bind_framebuffer(Gl::FRAMEBUFFER, Some(&self.framebuffers[0][0].raw));
    }

    /// From the framebuffer that has just been drawn to, and then each mipmap from the last. Chromium's own way of
    /// making those leaves out every layer but the first.
    pub fn resolve(&self, gl: &Gl, layer: usize) {
        let mut from = self.size.as_ivec2();
        gl.scissor(0, 0, from.x, from.y);
        for (level, framebuffer) in self.framebuffers[layer].iter().enumerate() {
            let (to, filter) = if level == 0 { (from, Gl::NEAREST) } else { (from / 2, Gl::LINEAR) };
            gl.bind_framebuffer(Gl::DRAW_FRAMEBUFFER, Some(&framebuffer.raw));
            gl.blit_framebuffer(0, 0, from.x, from.y, 0, 0, to.x, to.y, Gl::COLOR_BUFFER_BIT, filter);
            if level == 0 {
                state::discard(gl, Gl::READ_FRAMEBUFFER, Gl::COLOR_ATTACHMENT0);
            }
            gl.bind_framebuffer(Gl::READ_FRAMEBUFFER, Some(&framebuffer.raw));
            from = to;
        }
    }
}

/// Two layers that are drawn on at once. Any MSAA is resolved as they are.
pub struct Stereo {
    pub framebuffer: Owned<WebGlFramebuffer>,
    pub image: Image,
    /// Whether the browser will draw on it.
    pub is_complete: bool,
    _depth: Image,
}

impl Stereo {
    pub fn new(gl: &Gl, size: UVec2, multiview: &Multiview) -> Result<Stereo> {
        let [colour, depth] = [image(gl, size, 2, 1, Gl::SRGB8_ALPHA8)?, image(gl, size, 2, 1, Gl::DEPTH24_STENCIL8)?];
        let framebuffer = framebuffer(gl)?;
        multiview.attach(Gl::COLOR_ATTACHMENT0, &colour.raw);
        multiview.attach(Gl::DEPTH_STENCIL_ATTACHMENT, &depth.raw);
        let is_complete = gl.check_framebuffer_status(Gl::FRAMEBUFFER) == Gl::FRAMEBUFFER_COMPLETE;
        Ok(Stereo { framebuffer, image: colour, is_complete, _depth: depth })
    }
}
