//! What the renderer is asked to draw, and from where.

use std::sync::Arc;

use glam::{Affine3A, Mat4, Quat, Vec3, Vec4, vec4};

use crate::mesh::Mesh;
use crate::texture::Texture;

pub const NEAR_M: f32 = 0.02;
pub const FAR_M: f32 = 120.0;

/// A pose that looks along its -Z, and the four angles of its field in radians.
#[derive(Clone, Copy, Debug)]
pub struct View {
    pub position: Vec3,
    pub orientation: Quat,
    /// Left, right, up and down; left and down are usually negative.
    pub angles: [f32; 4],
}

impl View {
    /// A symmetric view that takes in at least `half_field` (tangents across and up) at this aspect ratio.
    pub fn fitting(position: Vec3, orientation: Quat, half_field: glam::Vec2, aspect: f32) -> View {
        let up = half_field.y.max(half_field.x / aspect);
        let (across, up) = ((up * aspect).atan(), up.atan());
        View { position, orientation, angles: [-across, across, up, -up] }
    }

    /// The direction through a point of the picture, from 0 to 1 from its top left.
    pub fn ray(&self, point: glam::Vec2) -> Vec3 {
        let [left, right, up, down] = self.angles.map(f32::tan);
        (self.orientation * Vec3::new(left + (right - left) * point.x, up + (down - up) * point.y, -1.0)).normalize()
    }

    /// To Vulkan's clip space, with depth reversed for precision: 1 at `NEAR_M` and 0 at `FAR_M`.
    pub fn clip_from_room(&self) -> Mat4 {
        let [left, right, up, down] = self.angles.map(f32::tan);
        let depth = NEAR_M / (FAR_M - NEAR_M);
        let projection = Mat4::from_cols(
            Vec4::X * 2.0 / (right - left),
            Vec4::Y * -2.0 / (up - down),
            vec4((right + left) / (right - left), -(up + down) / (up - down), depth, -1.0),
            Vec4::Z * depth * FAR_M,
        );
        projection * Mat4::from_rotation_translation(self.orientation, self.position).inverse()
    }
}

/// A shader with its blending. What each makes of `Draw::values` is said in `shaders/`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Material {
    Solid,
    Skin,
    Eye,
    Iris,
    Gallery,
    /// Lit by its vertices.
    Baked,
    /// Instanced.
    Crowd,
    Outline,
    /// Opaque and unlit, for the backs of panels.
    Board,
    // Those below are blended, in the order given.
    FadedSkin,
    Glass,
    Ribbon,
    /// A ribbon that each instance bends into a hair.
    Hair,
    /// A ribbon that nothing hides.
    Leader,
    /// A texture, unlit.
    Picture,
    /// Text and shapes.
    Flat,
    /// Text and shapes that nothing hides.
    Overlay,
    Vision,
    /// Marks the pixels at which a clipped, closed mesh is open.
    CapMask,
    /// Fills and clears those pixels.
    Cap,
    /// See [`Tile`](super::Tile).
    Tile,
    /// A tile that fills an ordinary window.
    Stretched,
    /// Something `Flat` over a stretched picture: only its text, unless it is on a board.
    Letters,
    /// Marks the pixels that a headset's lenses hide.
    Hidden,
}

#[derive(Clone, Debug)]
pub enum Geometry {
    /// Stays on the GPU for as long as it is kept.
    Kept(Arc<Mesh>),
    /// A run of [`Scene::passing`]'s triangles.
    Passing(std::ops::Range<u32>),
}

#[derive(Clone, Debug)]
pub struct Draw {
    pub material: Material,
    pub geometry: Geometry,
    /// Its scale must be uniform, unless the material is unlit.
    pub room_from_mesh: Affine3A,
    pub colour: Vec4,
    /// Keeps the side of this plane, in the mesh's own frame, where `dot(clip, (point, 1))` is positive.
    pub clip: Vec4,
    pub one_sided: bool,
    pub values: [Vec4; 10],
    pub textures: [Option<Arc<Texture>>; 2],
    /// Of [`Scene::instances`], for the materials that use them; otherwise see [`Draw::turned`].
    pub instances: std::ops::Range<u32>,
    /// The only eye that sees it, on displays that draw one at a time.
    pub eye: Option<crate::rig::Side>,
}

impl Draw {
    pub fn new(material: Material, geometry: impl Into<Geometry>, room_from_mesh: Affine3A) -> Draw {
        Draw {
            material,
            geometry: geometry.into(),
            room_from_mesh,
            colour: Vec4::ONE,
            clip: Vec4::W,
            one_sided: false,
            values: [Vec4::ZERO; 10],
            textures: [None, None],
            instances: 0..1,
            eye: None,
        }
    }

    pub fn coloured(self, colour: Vec4) -> Draw {
        Draw { colour, ..self }
    }

    pub fn clipped(self, clip: Vec4) -> Draw {
        Draw { clip, ..self }
    }

    pub fn one_sided(self) -> Draw {
        Draw { one_sided: true, ..self }
    }

    pub fn with(mut self, values: &[Vec4]) -> Draw {
        self.values[..values.len()].copy_from_slice(values);
        self
    }

    /// Says that something `Flat` lies wholly on a `Board`, and so is hidden wherever that is.
    pub fn on_board(self) -> Draw {
        self.with(&[Vec4::X])
    }

    pub(super) fn is_on_board(&self) -> bool {
        self.material == Material::Flat && self.values[0].x > 0.0
    }

    /// Repeats it evenly round its Z axis, which makes a whole of a [`Mesh::wedge`].
    pub fn turned(mut self, copies: u32) -> Draw {
        let step = if copies > 1 { std::f32::consts::TAU / copies as f32 } else { 0.0 };
        (self.instances, self.values[9]) = (0..copies, vec4(copies as f32, step, 0.0, 0.0));
        self
    }

    /// Fills the next free texture slot.
    pub fn textured<'a>(mut self, texture: impl Into<Option<&'a Arc<Texture>>>) -> Draw {
        self.textures[usize::from(self.textures[0].is_some())] = texture.into().cloned();
        self
    }
}

impl From<&Arc<Mesh>> for Geometry {
    fn from(mesh: &Arc<Mesh>) -> Self {
        Geometry::Kept(mesh.clone())
    }
}

/// One copy of an instanced mesh.
#[repr(C)]
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Placed {
    /// The rows of its transform into the draw's own frame.
    pub rows: [Vec4; 3],
    pub colour: Vec4,
}

impl Placed {
    pub fn new(transform: Affine3A, colour: Vec4) -> Placed {
        let rows = Mat4::from(transform).transpose();
        Placed { rows: [rows.x_axis, rows.y_axis, rows.z_axis], colour }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Lighting {
    /// Towards the key light and the fill light.
    pub key: Vec3,
    pub fill: Vec3,
    pub brightness: f32,
    /// From 0, a gallery's lamps, to 1, a pub's.
    pub warmth: f32,
    pub torch_position: Vec3,
    pub torch_direction: Vec3,
    /// Zero with the torch off.
    pub torch_radius_m: f32,
}

/// The room as the subject's two eyes would see it if they were in focus, for [`Material::Vision`].
#[derive(Clone, Debug)]
pub struct Sight {
    pub views: [View; 2],
    /// Room metres for each metre at life size.
    pub scale: f32,
    /// Two layers, so that each can be blurred by its own distance.
    pub room: Vec<Draw>,
    pub object: Vec<Draw>,
}

#[derive(Clone, Debug, Default)]
pub struct Scene {
    pub lighting: Lighting,
    pub draws: Vec<Draw>,
    /// Triangles that last for this frame only.
    pub passing: Mesh,
    pub instances: Vec<Placed>,
    pub sight: Option<Sight>,
    /// Not drawn, but made ready so that they cause no hitch when they are.
    pub coming: Vec<Draw>,
}

impl Scene {
    /// Empties it and keeps its memory.
    pub fn clear(&mut self) {
        self.draws.clear();
        self.passing.vertices.clear();
        self.passing.triangles.clear();
        self.instances.clear();
        self.coming.clear();
        self.sight = None;
    }

    /// The triangles that `build` adds, as geometry for this frame.
    pub fn pass(&mut self, build: impl FnOnce(&mut Mesh)) -> Geometry {
        let first = self.passing.triangles.len() as u32;
        build(&mut self.passing);
        Geometry::Passing(first..self.passing.triangles.len() as u32)
    }

    /// Adds a draw of these copies of its mesh.
    pub fn add_copies(&mut self, draw: Draw, copies: impl Iterator<Item = Placed>) {
        let first = self.instances.len() as u32;
        self.instances.extend(copies);
        self.add(Draw { instances: first..self.instances.len() as u32, ..draw });
    }

    /// In one view, with the subject's own two.
    pub fn triangles(&self) -> u64 {
        let count = |draw: &Draw| {
            draw.instances.len()
                * match &draw.geometry {
                    Geometry::Kept(mesh) => mesh.triangles.len(),
                    Geometry::Passing(triangles) => triangles.len(),
                }
        };
        let in_sight = self.sight.iter().flat_map(|sight| sight.room.iter().chain(&sight.object));
        (self.draws.iter().map(count).sum::<usize>() + 2 * in_sight.map(count).sum::<usize>()) as u64
    }

    pub fn add(&mut self, draw: Draw) {
        self.draws.push(draw);
    }
}
