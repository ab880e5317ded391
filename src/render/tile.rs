//! A picture that is drawn first and then laid on a target: warped, blended, and shared between two eyes.

use std::sync::Arc;

use glam::{Affine3A, UVec2, Vec2, Vec3, Vec4, Vec4Swizzles, vec4};

use super::{Draw, Material, View};
use crate::mesh::Mesh;
use crate::rig::Side;
use crate::texture::Texture;

#[derive(Clone, Debug)]
pub struct Tile {
    /// With none it is white, and lifts the black of what is under it by its map.
    pub view: Option<View>,
    pub eye: Option<Side>,
    /// Left, top, width and height, as shares of the target.
    pub area: Vec4,
    /// From -1 to 1 over the area, with y down.
    pub mesh: Arc<Mesh>,
    /// Multiplies it, over the area, once raised to `map_gamma`.
    pub map: Option<Arc<Texture>>,
    pub map_gamma: f32,
    /// Fewer than all make an anaglyph.
    pub channels: Vec3,
    /// Only the even (0) or the odd (1) rows.
    pub rows: Option<u32>,
    pub layer: Option<u32>,
    /// It just fills an ordinary window, so its text and panels are drawn afterwards, at the window's own resolution.
    /// Nothing then hides text that is on no board, which is better than not being able to read it.
    pub is_plain: bool,
}

impl Tile {
    pub fn plain_mesh() -> Mesh {
        Mesh::rectangle(Vec2::new(1.0, -1.0))
    }

    pub fn whole(view: Option<View>) -> Tile {
        Tile {
            view,
            eye: None,
            area: vec4(0.0, 0.0, 1.0, 1.0),
            mesh: Arc::new(Tile::plain_mesh()),
            map: None,
            map_gamma: 1.0,
            channels: Vec3::ONE,
            rows: None,
            layer: None,
            is_plain: false,
        }
    }

    /// Of its picture, for a target of this size.
    pub(super) fn pixels(&self, target: Vec2) -> UVec2 {
        (self.area.zw() * target).round().as_uvec2().max(UVec2::ONE)
    }

    pub(super) fn draw(&self) -> Draw {
        let only = |which: Option<u32>| which.map_or(-1.0, |which| which as f32);
        let mut draw =
            Draw::new(if self.is_plain { Material::Stretched } else { Material::Tile }, &self.mesh, Affine3A::IDENTITY)
                .coloured(self.channels.extend(1.0))
                .with(&[self.area, vec4(self.map_gamma, only(self.rows), only(self.layer), 0.0)]);
        draw.textures[1].clone_from(&self.map);
        draw
    }
}
