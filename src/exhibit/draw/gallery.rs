//! The room: floor, walls, stands, and the chart that the eyes look out at.

use std::f32::consts::FRAC_PI_2;
use std::sync::{Arc, LazyLock};

use glam::{Affine3A, Quat, Vec2, Vec2Swizzles, Vec3, Vec4, vec2, vec3, vec4};

use super::painter::Painter;
use crate::anatomy::face::BASE_M;
use crate::scene::canvas::Align;
use crate::scene::colour::rgb;
use crate::scene::material::{Flat, Hall, Solid};
use crate::scene::mesh::{Mesh, transform_vertices};
use crate::scene::{Draw, FewDraws, Material, Rect, View};
use crate::ui::theme::{CONTROL, RECESS};

/// Just beyond the object's furthest place.
const HALL_RADIUS_M: f32 = 26.5;
/// In the head frame: the middle of the plinth's top, and its radii. It is above where the arms part from
/// the body, so that they do not end as stumps.
const PLINTH_M: Vec3 = vec3(0.0, BASE_M + 0.085, -0.105);
const PLINTH_RADII_M: Vec3 = vec3(0.27, 0.0, 0.16);
/// Keeps a bust down to just under the plinth's top. Lower down, a breath would swell it through the side.
pub const ABOVE_PLINTH: Vec4 = vec4(0.0, 1.0, 0.0, 0.03 - PLINTH_M.y);
/// The bearings from the visitor between which the hall is dim: round the face alone, and round all of the exhibit.
const DIMMED_DEG: [Vec2; 2] = [vec2(-14.0, 14.0), vec2(-68.0, 40.0)];
const STONE: u32 = 0x3c3a3c;
const STEEL: u32 = 0x2c323c;
/// At life size.
const CHART_M: f32 = 6.1;
/// Each line's letters, and their size in centimetres.
const CHART_LINES: [(&str, f32); 6] =
    [("E", 29.0), ("F P", 19.0), ("T O Z", 14.5), ("L P E D", 11.5), ("P E C F D", 9.0), ("E D F C Z P", 7.0)];

static SURFACES: LazyLock<[Arc<Mesh>; 2]> = LazyLock::new(|| {
    let floor = upright_lathe(&[HALL_RADIUS_M + 1.0, 4.0, 0.0].map(|radius| vec2(radius, 0.0)), 32);
    // SwiftShader cannot draw a triangle with a corner exactly under a level head.
    let floor = Mesh::clone(&floor).transformed(Affine3A::from_translation(Vec3::Z * 0.05)).into();
    let dome =
        [0.0, 0.4, 0.8, 1.2, FRAC_PI_2].map(|polar| Vec2::from_angle(polar).yx() * HALL_RADIUS_M + Vec2::Y * 17.0);
    [floor, upright_lathe(&[&dome[..], &[vec2(HALL_RADIUS_M, 0.0)]].concat(), 40)]
});

/// Of radius 1 and height 1, with softened edges.
static POST: LazyLock<Arc<Mesh>> = LazyLock::new(|| {
    let profile =
        [(0.0, 0.0), (1.0, 0.0), (1.0, 0.001), (1.0, 0.975), (0.99, 0.99), (0.96, 1.0), (0.95, 1.0), (0.0, 1.0)];
    upright_lathe(&profile.map(Vec2::from), 40)
});

fn upright_lathe(profile: &[Vec2], segments: usize) -> Arc<Mesh> {
    Mesh::lathe(profile, segments, |_, vertex| vertex).transformed(Affine3A::from_rotation_x(-FRAC_PI_2)).into()
}

pub fn draw_room(painter: &mut Painter) {
    let room = room(painter);
    painter.scene.draws.extend(room);
}

/// The backdrop's glow alone, which fills a view.
pub fn draw_backdrop(painter: &mut Painter, view: View) {
    const DISTANCE_M: f32 = 30.0;
    let room_from_view = Affine3A::from_rotation_translation(view.orientation, view.position);
    let [left, right, up, down] = view.angles.map(|angle| DISTANCE_M * angle.tan());
    // The glow is a function of the mesh's own coordinates.
    let view_from_glow = Affine3A::from_translation(vec3(left.midpoint(right), up.midpoint(down), -DISTANCE_M))
        * Affine3A::from_scale(vec3((right - left) / 5.0, (up - down) / 1.6, 1.0) * 1.02)
        * Affine3A::from_translation(Vec3::NEG_Y * 1.5);
    let geometry = painter.assets.kept.get((), |mesh| {
        transform_vertices(mesh.add_rectangle(vec2(2.5, 0.8)), Affine3A::from_translation(Vec3::Y * 1.5));
    });
    painter.scene.add(Draw::new(Material::Backdrop, geometry, room_from_view * view_from_glow));
}

/// What both the visitor and the subject see of the room.
pub fn room(painter: &mut Painter) -> FewDraws {
    let exhibit = painter.exhibit;
    let room_from_floor = exhibit.placement.room_from_floor();
    let shadow_under = |top: Vec3, radius_m| {
        let foot = room_from_floor.inverse().transform_point3(top);
        vec3(foot.x, foot.z, radius_m)
    };
    let head_shadow = shadow_under(exhibit.placement.room_from_mount().transform_point3(PLINTH_M), 0.7);
    let eye_radius_m = if exhibit.arrangement.has_large_eye() && !exhibit.is_seated() { 0.16 } else { 1e-3 };
    let eye_shadow = shadow_under(exhibit.room_from_eye().translation.into(), eye_radius_m);
    // The dimming spreads to the large eye as that comes out.
    let is_wide = exhibit.arrangement.has_large_eye() || exhibit.head_from_face.is_some();
    let spread = f32::from(is_wide) * exhibit.large_eye_growth;
    let [dimmed_from, dimmed_to] = DIMMED_DEG[0].lerp(DIMMED_DEG[1], spread).to_array().map(f32::to_radians);
    let hall = Hall { head_shadow, dimmed_from, eye_shadow, dimmed_to };
    let picture = &painter.assets.textures.hall;
    let [floor, wall] = &*SURFACES;
    let mut draws: FewDraws = smallvec::smallvec![
        Draw::new(Material::Floor(hall, picture.clone()), floor, room_from_floor),
        Draw::new(Material::Wall(hall, picture.clone()), wall, room_from_floor),
    ];
    draws.extend(eye_chart(painter));
    draws
}

fn eye_chart(painter: &mut Painter) -> [Draw; 2] {
    // In centimetres of life size, facing the head.
    let surface = painter.exhibit.placement.room_from_mount()
        * Affine3A::from_translation(vec3(0.0, 0.3, CHART_M))
        * Affine3A::from_scale(vec3(-0.01, -0.01, 0.01));
    let board = painter.kept_canvas((), Material::Board, surface, |canvas| {
        canvas.behind(3.0, |canvas| canvas.rounded(Rect::new(-32.0, -42.0, 64.0, 94.0), 3.0, rgb(0xc9c6bc)));
        // A mount keeps the busy wall from the chart's edge and from a distant object.
        canvas.behind(6.0, |canvas| canvas.rounded(Rect::new(-48.0, -72.0, 96.0, 130.0), 3.0, rgb(CONTROL)));
    });
    let letters = painter.kept_canvas((), Material::Flat(Flat::FREE), surface, |canvas| {
        let mut top = -41.0;
        for (letters, size) in CHART_LINES {
            canvas.text(letters, vec2(0.0, top + size / 2.0), size, Align::Centre, rgb(RECESS));
            top += size;
        }
    });
    [board, letters]
}

/// What a bust at this `scale` stands on. A head that ends at `lowest_m`, above that, has a post under it too.
pub fn draw_plinth(painter: &mut Painter, scale: f32, lowest_m: f32) {
    let room_from_bust = painter.exhibit.placement.room_from_mount() * Affine3A::from_scale(Vec3::splat(scale));
    add_plinth(painter, room_from_bust, 1.0);
    if lowest_m > PLINTH_M.y {
        draw_post(painter, room_from_bust.transform_point3(vec3(0.0, lowest_m + 0.05, -0.085)), 0.1);
    }
}

/// With a `share` of 1, only a low dais is left.
pub fn draw_sinking_plinth(painter: &mut Painter, share: f32) {
    add_plinth(painter, painter.exhibit.placement.room_from_mount(), 1.0 - 0.9 * share);
}

fn add_plinth(painter: &mut Painter, room_from_bust: Affine3A, share_of_height: f32) {
    let floor_m = room_from_bust.inverse().transform_point3(Vec3::Y * painter.exhibit.placement.floor_m()).y;
    let height_m = (PLINTH_M.y - floor_m).max(0.01);
    let size = PLINTH_RADII_M.with_y(share_of_height * height_m);
    let plinth = Affine3A::from_scale_rotation_translation(size, Quat::IDENTITY, PLINTH_M - Vec3::Y * height_m);
    add_post(painter, room_from_bust * plinth, STONE);
}

/// A stand under the large eye, and under each of some points.
pub fn draw_stands(painter: &mut Painter, tops: impl Iterator<Item = Vec3>) {
    let placement = painter.exhibit.placement;
    let under_eye = placement.room_from_eye_stand().transform_point3(vec3(0.0, -0.85, -0.05));
    let has_plaque = painter.exhibit.arrangement.has_large_eye() && painter.exhibit.large_eye_growth >= 1.0;
    let has_stand = has_plaque && !painter.exhibit.is_seated();
    for top in tops.chain(has_stand.then_some(under_eye)) {
        draw_post(painter, top, 0.022);
        draw_post(painter, top.with_y(placement.floor_m() + 0.025), 0.17);
    }
}

/// From the floor up to `top`.
pub fn draw_post(painter: &mut Painter, top: Vec3, radius_m: f32) {
    let floor_m = painter.exhibit.placement.floor_m();
    let stretched = Affine3A::from_translation(top.with_y(floor_m))
        * Affine3A::from_scale(vec3(radius_m, (top.y - floor_m).max(0.01), radius_m));
    add_post(painter, stretched, STEEL);
}

/// Its normals are level or upright, so stretching it leaves them near enough true.
fn add_post(painter: &mut Painter, stretched: Affine3A, colour: u32) {
    painter.scene.add(Draw::new(Solid::dielectric(0.55, 0.3), &*POST, stretched).coloured(rgb(colour)).one_sided());
}
