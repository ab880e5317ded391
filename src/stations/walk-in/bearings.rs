//! Among the cells, what tells a visitor where they are and how small: a map of the retina, and a hair's width.

use std::f32::consts::TAU;

use glam::{Affine3A, Vec2, Vec3, vec2, vec3};

use super::View;
use crate::anatomy::eye::retina::{self, Receptors};
use crate::anatomy::textures::chart;
use crate::exhibit::Exhibit;
use crate::exhibit::draw::Painter;
use crate::exhibit::draw::callouts::Callout;
use crate::input::Pose;
use crate::scene::colour::rgb;
use crate::scene::mesh::Vertex;
use crate::scene::{Draw, Material};
use crate::ui::theme::{ACCENT, RECESS, Tone};

/// The map's radius, on the retina and in the room.
const MAP_MM: f32 = 8.0;
const MAP_M: f32 = 0.34;
/// A hair of the scalp (recalled).
const HAIR_MM: f32 = 0.07;
const HAIR_DROP_MM: f32 = 0.034;

/// Upright at one of two places, by whether it is on a screen. That sees it square on, and in a room it faces the visitor.
pub fn room_from_sign([in_room_m, on_screen_m]: [Vec3; 2], exhibit: &Exhibit) -> Affine3A {
    let (place_m, way) = if exhibit.screen.is_some() { (on_screen_m, Vec3::NEG_Z) } else { (in_room_m, in_room_m) };
    exhibit.placement.room_from_seats() * Pose::looking(place_m, way).affine()
}

/// From the map's millimetres, with y up.
fn room_from_map(exhibit: &Exhibit) -> Affine3A {
    room_from_sign([vec3(0.85, -0.05, -1.5), vec3(1.25, -0.42, -1.3)], exhibit)
        * Affine3A::from_scale(Vec3::splat(MAP_M / MAP_MM))
}

/// Places points of the retina, from the middle of these cells, and lifted just off them.
fn near_cells(cells: Receptors, view: &View, exhibit: &Exhibit) -> impl Fn(Vec2) -> Vec3 {
    let room_from_retina = view.room_from_eye * exhibit.interior().retina_stretch();
    move |offset_mm| room_from_retina.transform_point3(0.9996 * retina::in_eye(cells.place() + offset_mm))
}

pub fn draw(cells: Receptors, view: &View, painter: &mut Painter) {
    let exhibit = painter.exhibit;
    let room_from_map = room_from_map(exhibit);
    let on_map = |ring: usize, spoke: usize| {
        let place = Vec2::from_angle(TAU * spoke as f32 / 32.0) * MAP_MM * ring as f32 / 4.0;
        Vertex { uv: chart(retina::in_eye(place) * vec3(1.0, 1.0, -1.0)), ..Vertex::at(place.extend(0.0)) }
    };
    let map = painter.assets.kept.get((), |mesh| _ = mesh.add_grid(5, 33, on_map));
    let fundus = Material::Picture { albedo: Some(painter.assets.textures.fundus.clone()) };
    painter.scene.add(Draw::new(fundus, map, room_from_map));
    let before_map = room_from_map * Affine3A::from_translation(Vec3::Z * 0.1) * Affine3A::from_rotation_x(TAU / 2.0);
    painter.add_flat(before_map, |canvas| {
        canvas.ring(Vec2::ZERO, MAP_MM + 0.2, 0.7, rgb(RECESS));
        canvas.ring(cells.place(), 0.9, 0.55, rgb(RECESS));
        canvas.ring(cells.place(), 0.9, 0.3, rgb(ACCENT));
    });

    let in_room = near_cells(cells, view, exhibit);
    let at = |across: f32, up_mm: f32| in_room(vec2(across * HAIR_MM, up_mm - HAIR_DROP_MM));
    let length_m = at(-0.5, 0.0).distance(at(0.5, 0.0));
    let bars = [[(-0.5, 0.0), (0.5, 0.0)], [(-0.5, -0.003), (-0.5, 0.003)], [(0.5, -0.003), (0.5, 0.003)]];
    painter.add_lines(Affine3A::IDENTITY, |mesh| {
        for (share, colour) in [(0.018, rgb(RECESS)), (0.008, Tone::Plain.colour())] {
            for bar in bars {
                mesh.add_ribbon(&bar.map(|(across, up_mm)| at(across, up_mm)), |_| (share * length_m, colour));
            }
        }
    });
}

pub fn callouts(cells: Receptors, view: &View, exhibit: &Exhibit) -> [Callout; 2] {
    let language = &exhibit.language;
    let on_map = [cells.place() + 1.1 * Vec2::Y, Vec2::Y * (MAP_MM + 2.0)];
    let under_bar = near_cells(cells, view, exhibit)(Vec2::NEG_Y * (HAIR_DROP_MM + 0.009));
    [
        Callout::new(
            language.text("on-the-map"),
            on_map.map(|at| room_from_map(exhibit).transform_point3(at.extend(0.2))),
        ),
        Callout::new(language.text("hair-width"), [under_bar; 2]),
    ]
}
