//! One window's pictures: which eye sees which wall, where, and through what warp and blend.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, ensure};
use glam::{Affine3A, Vec2, Vec3, Vec4, vec2, vec3};

use super::calibration::LARGEST_SIDE;
use super::{Calibration, Stereo, Wall, Window, warp};
use crate::desktop::files;
use crate::input::Pose;
use crate::rig::Side;
use crate::scene::texture::Texture;
use crate::scene::{Tile, View};

const LARGEST_MAP_MB: u64 = 256;

pub struct Projector {
    /// Each tile with the wall that it shows. A black level's tile shows no wall.
    tiles: Vec<(Tile, Option<Wall>)>,
    eye_separation_m: f32,
}

impl Projector {
    /// Reads the window's warps and maps, which are named from `folder`.
    pub fn load(calibration: &Calibration, window: &Window, folder: &Path) -> Result<Projector> {
        let mut tiles = Vec::new();
        let mut black_levels = Vec::new();
        for viewport in &window.viewports {
            let mesh = match &viewport.warp {
                Some(path) => {
                    files::read_bytes(&files::resolve(folder, path), warp::LARGEST_MB, |bytes| warp::parse(&bytes))?
                }
                None => Tile::plain_mesh(),
            };
            let [x, y] = viewport.mirror.map(|mirrored| if mirrored { -1.0 } else { 1.0 });
            let whole = Tile {
                mesh: Arc::new(mesh.transformed(Affine3A::from_scale(vec3(x, y, 1.0)))),
                area: glam::DVec4::from(viewport.area).as_vec4(),
                map: load_map(folder, viewport.blend.as_deref())?,
                map_gamma: viewport.map_gammas[0] as f32,
                ..Tile::whole(None)
            };
            let black_level = load_map(folder, viewport.black_level.as_deref())?;
            for mut tile in split(&whole, viewport.stereo.unwrap_or(window.stereo)) {
                if window.swap_eyes {
                    tile.eye = tile.eye.map(|eye| eye.other());
                }
                if black_level.is_some() {
                    let black_tile = Tile {
                        mesh: Arc::new(Tile::plain_mesh()),
                        map: black_level.clone(),
                        map_gamma: viewport.map_gammas[1] as f32,
                        ..tile.clone()
                    };
                    black_levels.push((black_tile, None));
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
            let uv = tile.mesh.uv_at(in_tile)?;
            let view = self.view(wall.as_ref()?, tile.eye, head, room_scale);
            Some(Pose::looking(view.position, view.ray(uv)))
        })
    }
}

/// Reads a blend or black-level map, if the viewport names one.
fn load_map(folder: &Path, path: Option<&Path>) -> Result<Option<Arc<Texture>>> {
    let Some(path) = path else { return Ok(None) };
    let texture = files::read_bytes(&files::resolve(folder, path), LARGEST_MAP_MB, |bytes| {
        let image = image::load_from_memory(&bytes)?.into_rgba8();
        ensure!(image.width().max(image.height()) <= LARGEST_SIDE, "it has more than {LARGEST_SIDE} pixels a side");
        Ok(Texture::new(image, false))
    })?;
    Ok(Some(Arc::new(texture)))
}

/// A viewport as the tiles that its kind of stereo needs.
fn split(whole: &Tile, stereo: Stereo) -> Vec<Tile> {
    let for_eye = |index: usize| {
        let tile = Tile { eye: Some(Side::BOTH[index]), ..whole.clone() };
        let half = index as f32 / 2.0;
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
