//! The uniform blocks that every shader is given, beside its material's. Their twins are in `shaders/common.wgsl`.

use bytemuck::{NoUninit, Pod, Zeroable};
use glam::{Mat4, Vec3, Vec4};

use super::{Draw, Lighting, View};

/// Each block starts at a multiple of this, which is the largest alignment that a GPU may ask for.
pub const BLOCK_BYTES: usize = 256;
/// A body's is the largest.
pub const LARGEST_BLOCK_BYTES: usize = size_of::<super::material::Body>().next_multiple_of(BLOCK_BYTES);

/// What a block of these bytes takes of its buffer.
pub fn padded_bytes(bytes: &[u8]) -> usize {
    bytes.len().max(1).next_multiple_of(BLOCK_BYTES)
}

#[repr(C)]
#[derive(Clone, Copy, NoUninit)]
pub struct PassUniforms {
    pub clip_from_room: [Mat4; 2],
    eyes: [ViewerEye; 2],
    key: Vec3,
    brightness: f32,
    fill: Vec3,
    warmth: f32,
    torch_position: Vec3,
    torch_radius_m: f32,
    torch_direction: Vec3,
    /// In the subject's own view, room metres for each metre at life size, and elsewhere 0. Where it is given,
    /// opaque things write their nearness in place of their coverage.
    pub life_scale: f32,
    /// 1 to leave out letters, which are then drawn over the finished picture.
    pub defers_text: f32,
    _padding: [f32; 3],
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct ViewerEye {
    position: Vec3,
    /// A pixel's size at one metre.
    pixel_m: f32,
}

impl PassUniforms {
    /// For one view or two, each `height` pixels high.
    pub fn new(views: &[View], height: u32, lighting: &Lighting) -> Self {
        let views = [views[0], views[views.len() - 1]];
        let eye = |view: View| ViewerEye { position: view.position, pixel_m: view.pixel_m(height as f32) };
        PassUniforms {
            clip_from_room: views.map(|view| view.clip_from_room()),
            eyes: views.map(eye),
            key: lighting.key,
            brightness: lighting.brightness,
            fill: lighting.fill,
            warmth: lighting.warmth,
            torch_position: lighting.torch_position,
            torch_radius_m: lighting.torch_radius_m,
            torch_direction: lighting.torch_direction,
            life_scale: 0.0,
            defers_text: 0.0,
            _padding: [0.0; 3],
        }
    }
}

#[repr(C)]
#[derive(Clone, Copy, NoUninit)]
pub struct DrawUniforms {
    room_from_mesh: Mat4,
    torso: Mat4,
    colour: Vec4,
    clip: Vec4,
    /// Round the Z axis.
    copies: f32,
    radians_per_copy: f32,
    first_copy: f32,
    _padding: f32,
}

impl From<&Draw> for DrawUniforms {
    fn from(draw: &Draw) -> Self {
        let copies = draw.copies as f32;
        DrawUniforms {
            room_from_mesh: draw.room_from_mesh.into(),
            torso: draw.torso.into(),
            colour: draw.colour,
            clip: draw.clip,
            copies,
            radians_per_copy: if copies > 1.0 { std::f32::consts::TAU / copies } else { 0.0 },
            first_copy: draw.first_copy as f32,
            _padding: 0.0,
        }
    }
}

/// `build.rs` writes an assertion for each field of each block in `shaders/`.
const _: () = {
    use super::material::*;
    include!(concat!(env!("OUT_DIR"), "/uniform_layouts.rs"))
};
