//! One window's pictures: which eye sees which screen, where, and through what warp and blend.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, ensure};
use glam::{Affine3A, Quat, Vec2, Vec3, Vec3Swizzles, Vec4, Vec4Swizzles, vec3};

use super::fit::Aim;
use super::validation::LARGEST_SIDE;
use super::warp::{self, Warp};
use super::{Calibration, Dome, Fit, Screen, Stereo, Viewport, Wall, Window, cube};
use crate::desktop::files;
use crate::exhibit::placement::Viewpoint;
use crate::input::Pose;
use crate::rig::Side;
use crate::scene::mesh::Mesh;
use crate::scene::texture::Texture;
use crate::scene::{Tile, View};

const LARGEST_MAP_MB: u64 = 256;

pub struct Projector {
    window: Window,
    sources: Vec<Source>,
    fit: Fit,
    eye_separation_m: f32,
    /// The window's size, for which the rest were made.
    pixels: Vec2,
    /// Each eye's whole picture of each screen.
    pictures: Vec<(Tile, Screen)>,
    /// What is drawn, for a place without a horizon and with one.
    tilted: Vec<(Tile, Camera)>,
    level: Vec<(Tile, Camera)>,
}

/// A viewport with its files.
struct Source {
    viewport: Viewport,
    screen: Screen,
    warp: Option<Warp>,
    blend: Option<Arc<Texture>>,
    black_level: Option<Arc<Texture>>,
}

#[derive(Clone)]
enum Camera {
    /// A black level has none.
    None,
    Wall(Wall),
    /// Its orientation in the exhibit, and its angles.
    Face(Quat, [f32; 4]),
}

impl Projector {
    /// Reads the window's warps and maps, which are named from `folder`.
    pub fn load(calibration: &Calibration, window: &Window, fit: Fit, folder: &Path) -> Result<Projector> {
        let source = |viewport| Source::load(viewport, calibration.screen_of(viewport), folder);
        let mut projector = Projector {
            window: window.clone(),
            sources: window.viewports.iter().map(source).collect::<Result<_>>()?,
            fit,
            eye_separation_m: calibration.viewer.eye_separation_m as f32,
            pixels: Vec2::ZERO,
            pictures: Vec::new(),
            tilted: Vec::new(),
            level: Vec::new(),
        };
        projector.resize(glam::UVec2::from(window.size).as_vec2());
        Ok(projector)
    }

    /// A fisheye stays round, and a mesh keeps its shape, in a window that is not the size that it asked for.
    pub fn resize(&mut self, pixels: Vec2) {
        if std::mem::replace(&mut self.pixels, pixels) == pixels {
            return;
        }
        self.pictures.clear();
        let mut black_levels = Vec::new();
        for source in &self.sources {
            let viewport = &source.viewport;
            let area = glam::DVec4::from(viewport.area).as_vec4();
            for mut tile in split(&Tile { area, ..Tile::whole(None) }, viewport.stereo.unwrap_or(self.window.stereo)) {
                // A warp belongs to a projector, whichever eye that is given.
                let mesh = source.mesh(tile.eye, area.zw() * pixels).into();
                tile.eye = tile.eye.map(|eye| if self.window.swap_eyes { eye.other() } else { eye });
                let [blend_gamma, black_gamma] = viewport.map_gammas.map(|gamma| gamma as f32);
                if source.black_level.is_some() {
                    let black = Tile { map: source.black_level.clone(), map_gamma: black_gamma, ..tile.clone() };
                    black_levels.push((black, Camera::None));
                }
                let dims_encoded = source.warp.as_ref().is_some_and(|warp| warp.dims_encoded);
                let picture = Tile { mesh, map: source.blend.clone(), map_gamma: blend_gamma, dims_encoded, ..tile };
                self.pictures.push((picture, source.screen.clone()));
            }
        }
        let tiles_for = |aim: Aim| -> Vec<(Tile, Camera)> {
            let aimed = |(tile, screen): &(Tile, Screen)| match screen {
                Screen::Wall(wall) => vec![(tile.clone(), Camera::Wall(wall.clone()))],
                Screen::Dome(dome) => faces(tile, dome, aim, pixels),
            };
            self.pictures.iter().flat_map(aimed).chain(black_levels.iter().cloned()).collect()
        };
        let tilted = tiles_for(Aim { raises_horizon: false, ..self.fit.aim });
        let level = if self.fit.aim.raises_horizon { tiles_for(self.fit.aim) } else { tilted.clone() };
        (self.tilted, self.level) = (tilted, level);
    }

    /// In the exhibit's frame, as the head is.
    fn eye(&self, side: Option<Side>, head: Pose) -> Vec3 {
        let aside_m = side.map_or(0.0, |side| -side.sign() as f32 * self.eye_separation_m / 2.0);
        head.position + head.orientation * Vec3::X * aside_m / self.fit.placement.room_scale
    }

    fn view_of_wall(&self, wall: &Wall, eye: Vec3) -> View {
        let View { position, orientation, angles } = wall.view(self.fit.room_from_exhibit().transform_point3(eye));
        let Pose { position, orientation } = self.fit.in_exhibit(Pose { position, orientation });
        View { position, orientation, angles }
    }

    /// `top_row` is the desktop's row at the window's top.
    pub fn tiles(&self, viewpoint: &Viewpoint, top_row: i32) -> Vec<Tile> {
        let aimed = |(tile, camera): &(Tile, Camera)| {
            let position = self.eye(tile.eye, viewpoint.head);
            let view = match *camera {
                Camera::None => None,
                Camera::Wall(ref wall) => Some(self.view_of_wall(wall, position)),
                Camera::Face(orientation, angles) => Some(View { position, orientation, angles }),
            };
            // An interlaced screen gives each eye fixed rows, so a window that starts on an odd row swaps them.
            Tile { view, rows: tile.rows.map(|rows| rows ^ (top_row as u32 & 1)), ..tile.clone() }
        };
        let tiles = if viewpoint.has_horizon { &self.level } else { &self.tilted };
        tiles.iter().map(aimed).collect()
    }

    /// The ray through a point of the window, from 0 to 1 from its top left.
    pub fn aim(&self, point: Vec2, head: Pose) -> Option<Pose> {
        self.pictures.iter().find_map(|(tile, screen)| {
            let uv = tile.mesh.uv_at(2.0 * (point - tile.area.xy()) / tile.area.zw() - 1.0)?;
            let eye = self.eye(tile.eye, head);
            Some(match screen {
                Screen::Wall(wall) => {
                    let view = self.view_of_wall(wall, eye);
                    Pose::looking(view.position, view.ray(uv))
                }
                Screen::Dome(dome) => Pose::looking(eye, self.fit.aim.in_exhibit(dome.direction(dome.uncropped(uv)))),
            })
        })
    }

    /// The pixels on which some directions from the seat fall, in the first picture that has them all.
    pub fn locate<const N: usize>(&self, directions: [Vec3; N]) -> Option<[Vec2; N]> {
        self.pictures.iter().find_map(|(tile, screen)| {
            let pixel = |&direction: &Vec3| {
                let uv = screen.place(self.fit.seat_m, direction)?.clamp(Vec2::ZERO, Vec2::ONE);
                let position = tile.mesh.position_at(uv).filter(|position| position.abs().max_element() <= 1.0)?;
                let place = 0.5 + 0.5 * position;
                let is_masked = tile.map.as_ref().is_some_and(|map| map.at(place).xyz().max_element() == 0.0);
                (!is_masked).then(|| (tile.area.xy() + place * tile.area.zw()) * self.pixels)
            };
            directions.iter().map(pixel).collect::<Option<Vec<_>>>()?.try_into().ok()
        })
    }
}

fn faces(whole: &Tile, dome: &Dome, aim: Aim, window: Vec2) -> Vec<(Tile, Camera)> {
    let pixels = whole.area.zw() * window;
    let faces = cube::faces(dome, &whole.mesh, pixels, aim.rotation().inverse(), |direction| aim.in_exhibit(direction));
    let tile = |face: cube::Face| {
        let tile = Tile { mesh: face.mesh.into(), face_size: Some(face.pixels / window), ..whole.clone() };
        (tile, Camera::Face(face.orientation, face.angles))
    };
    faces.into_iter().map(tile).collect()
}

impl Source {
    fn load(viewport: &Viewport, screen: Screen, folder: &Path) -> Result<Source> {
        let read_warp = |path| {
            files::read_bytes(&files::resolve(folder, path), warp::LARGEST_MB, |bytes| {
                Warp::parse(&bytes, viewport.warp_format)
            })
        };
        let read_map = |path| load_map(&files::resolve(folder, path), viewport.flip);
        Ok(Source {
            screen,
            warp: viewport.warp.as_deref().map(read_warp).transpose()?,
            blend: viewport.blend.as_deref().map(read_map).transpose()?,
            black_level: viewport.black_level.as_deref().map(read_map).transpose()?,
            viewport: viewport.clone(),
        })
    }

    /// What lays its picture on a viewport of this many pixels.
    fn mesh(&self, eye: Option<Side>, pixels: Vec2) -> Mesh {
        let aspect = pixels.x / pixels.y;
        let mut mesh = match (&self.warp, &self.screen) {
            (Some(warp), _) => warp.mesh(eye, aspect),
            (None, Screen::Dome(dome)) if let Some(own) = dome.aspect() => {
                let size = vec3(own / aspect, aspect / own, 1.0).min(Vec3::ONE);
                Tile::plain_mesh().transformed(Affine3A::from_scale(size))
            }
            _ => Tile::plain_mesh(),
        };
        let [mirror, flip] = [self.viewport.mirror, self.viewport.flip]
            .map(|axes| Vec2::from(axes.map(|is_reversed| if is_reversed { -1.0 } else { 1.0 })));
        for vertex in &mut mesh.vertices {
            vertex.position = (vertex.position.xy() * mirror).extend(0.0);
            vertex.uv = 0.5 + (vertex.uv - 0.5) * flip;
        }
        mesh
    }
}

/// Reads a blend or black-level map.
fn load_map(path: &Path, [flips_x, flips_y]: [bool; 2]) -> Result<Arc<Texture>> {
    files::read_bytes(path, LARGEST_MAP_MB, |bytes| {
        let mut image = image::load_from_memory(&bytes)?.into_rgba8();
        ensure!(image.width().max(image.height()) <= LARGEST_SIDE, "it has more than {LARGEST_SIDE} pixels a side");
        if flips_x {
            image::imageops::flip_horizontal_in_place(&mut image);
        }
        if flips_y {
            image::imageops::flip_vertical_in_place(&mut image);
        }
        Ok(Texture::new(image, false).into())
    })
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
