//! A glass of beer and a menu.

use std::f32::consts::TAU;
use std::sync::{Arc, LazyLock};

use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles, Vec4, vec2, vec3};
use smallvec::SmallVec;

use crate::exhibit::draw::Painter;
use crate::exhibit::figure::held::{FULL_M, MENU_SIZE_M, RIM_M};
use crate::scene::canvas::Align;
use crate::scene::colour::rgb;
use crate::scene::material::{Glass, Solid};
use crate::scene::mesh::{Mesh, transform_vertices};
use crate::scene::{Draw, Material, Rect, Scene};

/// From the middle of the base to the middle of the froth: a share of the glass's radius, any depth under the froth's
/// top, and a colour.
const BEER: [(f32, Option<f32>, u32); 6] = [
    (0.0, None, 0xb87818),
    (1.0, None, 0xe0a020),
    (1.0, Some(0.014), 0xa86008),
    (1.0, Some(0.012), 0xdcc494),
    (1.0, Some(0.0), 0xeee2c8),
    (0.0, Some(0.0), 0xf2e8d4),
];
const BASE_M: f32 = -0.062;
/// The glass's inner radius where it is held, and what that gains for each metre of height.
const INSIDE_M: f32 = 0.0322;
const FLARE: f32 = 0.08;
const WALL_M: [Vec2; 5] = [vec2(0.0, -0.072), vec2(0.029, -0.072), vec2(0.033, -0.025), vec2(0.0395, 0.05), RIM_M];
const WALL: Material = Material::Glass(Glass { rim_opacity: 0.3, reflection: 0.5, roughness: 0.08 });
/// The height of the menu's print: that of 11-point type.
const PRINT_M: f32 = 0.004;
/// Blurred print is this many faint copies.
const BLUR_COPIES: u32 = 14;

struct Meshes {
    far_beer: Arc<Mesh>,
    wall: Arc<Mesh>,
    menu: Arc<Mesh>,
}

static MESHES: LazyLock<Meshes> = LazyLock::new(|| Meshes {
    far_beer: Mesh::built(|mesh| add_beer(mesh, FULL_M, Vec2::ZERO, &[1, 2, 4, 5], 5)).into(),
    wall: Mesh::lathe(&WALL_M, 16, |_, vertex| vertex).transformed(upright()).into(),
    menu: Mesh::rectangle(MENU_SIZE_M / 2.0).into(),
});

fn upright() -> Affine3A {
    Affine3A::from_rotation_x(-TAU / 4.0)
}

/// Its top is at `level_m` in the middle, and rises by `slope` along the glass's x and z.
fn add_beer(mesh: &mut Mesh, level_m: f32, slope: Vec2, rows: &[usize], segments: usize) {
    let radius_m = |height_m: f32| INSIDE_M + FLARE * height_m;
    let profile: SmallVec<[Vec2; BEER.len()]> = rows.iter().map(|&row| vec2(BEER[row].0, row as f32)).collect();
    let vertices = mesh.add_lathe(&profile, segments, |_, vertex| vertex);
    transform_vertices(vertices, upright());
    for (ring, &row) in vertices.chunks_mut(segments + 1).zip(rows) {
        let (share, depth_m, colour) = BEER[row];
        for vertex in ring {
            let way = vertex.position.xz();
            let rise = way.dot(slope);
            let top_m = ((level_m + rise * INSIDE_M) / (1.0 - rise * FLARE)).clamp(BASE_M + 0.005, RIM_M.y);
            let height_m = depth_m.map_or(BASE_M, |depth_m| (top_m - depth_m).max(BASE_M));
            vertex.position = (way * radius_m(height_m)).extend(height_m).xzy();
            vertex.normal = if share == 0.0 { vertex.normal } else { way.extend(0.3).xzy().normalize() };
            vertex.colour = rgb(colour).into();
        }
    }
}

pub fn preload(scene: &mut Scene) {
    let Meshes { far_beer, wall, menu } = &*MESHES;
    scene.preloaded_meshes.extend([far_beer, wall, menu].map(Arc::clone));
}

/// Near by, its beer stays level as it is tipped.
pub fn draw_glass(room_from_glass: Affine3A, beer_m: f32, is_near: bool, scene: &mut Scene) {
    let up = room_from_glass.inverse().transform_vector3(Vec3::Y);
    let beer = match is_near {
        true => scene.dynamic(|mesh| add_beer(mesh, beer_m, -up.xz() / up.y.max(0.1), &[0, 1, 2, 3, 4, 5], 16)),
        false => (&MESHES.far_beer).into(),
    };
    scene.add(Draw::new(Solid::dielectric(0.25, 0.8).glowing(0.14), beer, room_from_glass).one_sided());
    if is_near {
        scene.add(Draw::new(WALL, &MESHES.wall, room_from_glass).coloured(Vec4::new(0.8, 0.8, 0.75, 0.04)).one_sided());
    }
}

/// `blur_m` is the width over which the reader sees a point of its print spread, for someone who is near.
pub fn draw_menu(room_from_menu: Affine3A, blur_m: Option<f32>, painter: &mut Painter) {
    let language = &painter.exhibit.language;
    // Each side is laid out with its y down, and stands just off the card.
    let side = |turn: f32| room_from_menu * Affine3A::from_rotation_y(turn);
    let surface = |turn: f32| {
        side(turn) * Affine3A::from_translation(Vec3::Z * 0.001) * Affine3A::from_scale(vec3(1.0, -1.0, -1.0))
    };
    for (turn, colour) in [(0.0, 0x6a1c24), (TAU / 2.0, 0xf0e6cc)] {
        let card = Draw::new(Solid::dielectric(0.7, 0.6).glowing(0.3), &MESHES.menu, side(turn));
        painter.scene.add(card.coloured(rgb(colour)).one_sided());
    }
    let Some(blur_m) = blur_m else { return };
    let card = Rect::around(Vec2::ZERO, MENU_SIZE_M / 2.0);
    let title = language.text("menu-title");
    if room_from_menu.inverse().transform_point3(painter.viewer).z > 0.0 {
        return painter.add_flat(surface(0.0), |canvas| {
            canvas.frame(card.grown(-0.01), 0.002, card.grown(-0.008), 0.004, rgb(0xd8b060));
            canvas.text_in(title, card.grown(-0.015).rows(0.1, 0.5), 0.034, Align::Centre, rgb(0xf0d080));
        });
    }
    let copies = if blur_m > 0.0004 { BLUR_COPIES } else { 1 };
    let ink = rgb(0x201810).with_w((1.7 / copies as f32).min(1.0));
    painter.add_flat(surface(TAU / 2.0), |canvas| {
        for copy in 0..copies {
            let shift = 0.5 * blur_m * (copy as f32 / copies as f32).sqrt() * Vec2::from_angle(2.4 * copy as f32);
            let edge = Rect { corner: card.corner + shift, ..card };
            canvas.frame(edge.grown(-0.005), 0.002, edge.grown(0.001), 0.0, rgb(0x6a1c24).with_w(1.6 * ink.w.min(0.6)));
            canvas.text(title, card.at(0.5, 0.33) + shift, 0.014, Align::Centre, ink);
            for (line, dish) in language.text("menu-dishes").split(';').take(5).enumerate() {
                canvas.text(dish.trim(), card.at(0.5, 0.42 + 0.06 * line as f32) + shift, PRINT_M, Align::Centre, ink);
            }
        }
    });
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::exhibit::figure::held::pouring_tilt;
    use crate::scene::Bounds;

    #[test]
    fn tipped_beer_is_level_and_reaches_the_rim() {
        for level_m in [FULL_M, 0.03, 0.0] {
            let tipped = Affine3A::from_rotation_x(-pouring_tilt(level_m));
            let up = tipped.inverse().transform_vector3(Vec3::Y);
            let froth = Mesh::built(|mesh| add_beer(mesh, level_m, -up.xz() / up.y, &[4, 5], 16));
            assert!(RIM_M.y - froth.bounds().high.y < 0.016, "it stops at {}", froth.bounds().high.y);
            let Bounds { low, high } = froth.transformed(tipped).bounds();
            assert!(high.y - low.y < 0.006, "its top is {} m out of level", high.y - low.y);
        }
    }
}
