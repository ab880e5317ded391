//! One window's pictures: which eye sees which wall, where, and through what warp and blend.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};
use glam::{Affine3A, Vec2, Vec3, Vec4, vec2, vec3};

use super::calibration::LARGEST_SIDE;
use super::{Calibration, Stereo, Wall, Window, warp};
use crate::files;
use crate::input::Pose;
use crate::render::{Tile, View};
use crate::rig::Side;
use crate::texture::Texture;

const LARGEST_MAP_MB: u64 = 256;

pub struct Projector {
    /// Each with the wall that it shows; a black level shows none.
    tiles: Vec<(Tile, Option<Wall>)>,
    eye_separation_m: f32,
}

impl Projector {
    /// Reads the window's warps and maps, which are named from `folder`.
    pub fn load(calibration: &Calibration, window: &Window, folder: &Path) -> Result<Projector> {
        let map = |path: &Option<PathBuf>| {
            let read = |bytes: Vec<u8>| {
                let image = image::load_from_memory(&bytes)?.into_rgba8();
                ensure!(
                    image.width().max(image.height()) <= LARGEST_SIDE,
                    "it has more than {LARGEST_SIDE} pixels a side"
                );
                Ok(Arc::new(Texture::new(image, false)))
            };
            path.as_ref().map(|path| files::read_bytes(&folder.join(path), LARGEST_MAP_MB, read)).transpose()
        };
        let (mut tiles, mut black_levels) = (Vec::new(), Vec::new());
        for viewport in &window.viewports {
            let mesh = match &viewport.warp {
                Some(path) => files::read_bytes(&folder.join(path), warp::LARGEST_MB, |bytes| warp::parse(&bytes))?,
                None => Tile::plain_mesh(),
            };
            let [x, y] = viewport.mirror.map(|mirrored| if mirrored { -1.0 } else { 1.0 });
            let whole = Tile {
                mesh: Arc::new(mesh.transformed(Affine3A::from_scale(vec3(x, y, 1.0)))),
                area: glam::DVec4::from(viewport.area).as_vec4(),
                map: map(&viewport.blend)?,
                map_gamma: viewport.map_gammas[0] as f32,
                ..Tile::whole(None)
            };
            let black_level = map(&viewport.black_level)?;
            let eyes = split(&whole, viewport.stereo.unwrap_or(window.stereo));
            for mut tile in eyes {
                tile.eye = tile.eye.map(|eye| if window.swap_eyes { eye.other() } else { eye });
                if black_level.is_some() {
                    let (map, map_gamma) = (black_level.clone(), viewport.map_gammas[1] as f32);
                    black_levels
                        .push((Tile { mesh: Arc::new(Tile::plain_mesh()), map, map_gamma, ..tile.clone() }, None));
                }
                tiles.push((tile, Some(calibration.wall(&viewport.wall).clone())));
            }
        }
        tiles.append(&mut black_levels);
        Ok(Projector { tiles, eye_separation_m: calibration.viewer.eye_separation_m as f32 })
    }

    fn view(&self, wall: &Wall, eye: Option<Side>, head: Pose, room_scale: f32) -> View {
        let aside_m = eye.map_or(0.0, |eye| -eye.sign() as f32 * self.eye_separation_m / 2.0);
        let view = wall.view(head.position * room_scale + head.orientation * Vec3::X * aside_m);
        View { position: view.position / room_scale, ..view }
    }

    /// The head, like the views, is in the exhibit's metres, each of which is `room_scale` of the room's.
    pub fn tiles(&self, head: Pose, room_scale: f32) -> Vec<Tile> {
        let aimed = |(tile, wall): &(Tile, Option<Wall>)| Tile {
            view: wall.as_ref().map(|wall| self.view(wall, tile.eye, head, room_scale)),
            ..tile.clone()
        };
        self.tiles.iter().map(aimed).collect()
    }

    /// The ray through a point of the window, from 0 to 1 from its top left.
    pub fn aim(&self, point: Vec2, head: Pose, room_scale: f32) -> Option<Pose> {
        self.tiles.iter().find_map(|(tile, wall)| {
            let in_tile = 2.0 * (point - vec2(tile.area.x, tile.area.y)) / vec2(tile.area.z, tile.area.w) - 1.0;
            let (uv, view) = (tile.mesh.uv_at(in_tile)?, self.view(wall.as_ref()?, tile.eye, head, room_scale));
            Some(Pose::looking(view.position, view.ray(uv)))
        })
    }
}

/// A viewport as the tiles that its kind of stereo needs.
fn split(whole: &Tile, stereo: Stereo) -> Vec<Tile> {
    let for_eye = |index: usize| {
        let (tile, half) = (Tile { eye: Some(Side::BOTH[index]), ..whole.clone() }, index as f32 / 2.0);
        match stereo {
            // The whole window is halved, as a 3D television halves it.
            Stereo::SideBySide => Tile { area: whole.area * Vec4::new(0.5, 1.0, 0.5, 1.0) + Vec4::X * half, ..tile },
            Stereo::TopBottom => Tile { area: whole.area * Vec4::new(1.0, 0.5, 1.0, 0.5) + Vec4::Y * half, ..tile },
            Stereo::Anaglyph => Tile { channels: [Vec3::X, vec3(0.0, 1.0, 1.0)][index], ..tile },
            Stereo::RowInterlaced => Tile { rows: Some(index as u32), ..tile },
            Stereo::QuadBuffer => Tile { layer: Some(index as u32), ..tile },
            _ => tile,
        }
    };
    match stereo {
        Stereo::Mono => vec![whole.clone()],
        Stereo::Left => vec![for_eye(0)],
        Stereo::Right => vec![for_eye(1)],
        _ => vec![for_eye(0), for_eye(1)],
    }
}
