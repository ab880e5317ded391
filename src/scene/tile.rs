//! A picture that is drawn first and then laid on a target: warped, blended, and shared between two eyes.

use std::sync::Arc;

use glam::{Affine3A, UVec2, Vec2, Vec3, Vec4, Vec4Swizzles, vec4};

use super::material::TileLayout;
use super::mesh::Mesh;
use super::texture::Texture;
use super::{Draw, Material, View};
use crate::rig::Side;

#[derive(Clone, Debug)]
pub struct Tile {
    /// With none the tile is white, and its map lifts the black of what is under it.
    pub view: Option<View>,
    pub eye: Option<Side>,
    /// Left, top, width and height, as shares of the target.
    pub area: Vec4,
    /// From -1 to 1 over the area, with y down.
    pub mesh: Arc<Mesh>,
    /// Whether the mesh's colours multiply the picture as it is encoded, and not its light.
    pub dims_encoded: bool,
    /// For one face of a cube, the size of its picture, as shares of the target. The mesh's normals then say which way
    /// each vertex looks in the view, and nothing is drawn where its exposure is longer than 1.
    pub face_size: Option<Vec2>,
    /// Multiplies the picture, over the area, once raised to `map_gamma`.
    pub map: Option<Arc<Texture>>,
    pub map_gamma: f32,
    /// Fewer than all make an anaglyph.
    pub channels: Vec3,
    /// Only the even (0) or the odd (1) rows.
    pub rows: Option<u32>,
    pub layer: Option<u32>,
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
            dims_encoded: false,
            face_size: None,
            map: None,
            map_gamma: 1.0,
            channels: Vec3::ONE,
            rows: None,
            layer: None,
        }
    }

    /// The size of its picture, on a target of this size.
    pub fn pixels(&self, target: Vec2) -> UVec2 {
        (self.face_size.unwrap_or(self.area.zw()) * target).round().as_uvec2().max(UVec2::ONE)
    }

    pub fn layout(&self) -> TileLayout {
        let only_or_all = |only: Option<u32>| only.map_or(-1, u32::cast_signed);
        TileLayout {
            tangents: self.view.map_or([0.0; 4], |view| view.angles.map(f32::tan)),
            corner: self.area.xy(),
            size: self.area.zw(),
            map_gamma: self.map_gamma,
            rows: only_or_all(self.rows),
            layer: only_or_all(self.layer),
            dims_encoded: self.dims_encoded.into(),
        }
    }

    pub fn draw(&self) -> Draw {
        let material = if self.face_size.is_some() { Material::CubeFace } else { Material::Tile };
        let material = material(self.layout(), self.map.clone());
        Draw::new(material, &self.mesh, Affine3A::IDENTITY).coloured(self.channels.extend(1.0))
    }
}
