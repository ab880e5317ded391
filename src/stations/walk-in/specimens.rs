//! A cone and a rod from the side, since the wall shows only their ends.

use std::f32::consts::FRAC_PI_2;

use glam::{Affine3A, Vec2, Vec3, vec2};
use smallvec::{SmallVec, smallvec};

use super::bearings::room_from_sign;
use crate::anatomy::eye::retina::Receptors;
use crate::exhibit::Exhibit;
use crate::exhibit::draw::Painter;
use crate::exhibit::draw::callouts::Callout;
use crate::scene::colour::rgb;
use crate::scene::material::Solid;
use crate::scene::mesh::Vertex;
use crate::scene::{Draw, Rect};

/// Radii by height, from the synapse through the nucleus and the inner segment to the tip that senses light. They are
/// drawn by eye after the textbooks' diagrams, and are stouter than life.
#[rustfmt::skip]
const CONE: [(f32, f32); 14] = [
    (0.0, 0.0), (4.5, 0.5), (4.0, 3.0), (1.0, 6.0), (0.9, 13.0), (3.6, 16.5), (4.6, 20.0), (3.4, 24.0), (3.2, 26.0),
    (5.0, 31.0), (5.2, 36.0), (3.8, 41.0), (0.9, 55.0), (0.0, 56.0),
];
#[rustfmt::skip]
const ROD: [(f32, f32); 14] = [
    (0.0, 0.0), (2.0, 1.0), (2.0, 3.0), (0.6, 5.0), (0.6, 12.0), (2.6, 15.0), (3.2, 18.0), (0.8, 22.0), (0.8, 25.0),
    (2.2, 28.0), (2.3, 35.0), (2.1, 37.0), (2.1, 59.0), (0.0, 60.0),
];
/// The point of either at which its tip begins.
const TIP: usize = 11;

/// From the board that they stand before, in centimetres with y down.
fn room_from_board(exhibit: &Exhibit) -> Affine3A {
    let size = if exhibit.screen.is_some() { 0.0125 } else { 0.008 };
    room_from_sign([Vec3::new(-0.72, 0.22, -1.45), Vec3::new(-1.25, -0.2, -1.3)], exhibit)
        * Affine3A::from_scale(size * Vec3::new(1.0, -1.0, -1.0))
}

struct Specimen {
    outline: [(f32, f32); 14],
    /// As on the wall.
    colour: u32,
    /// From the board's middle.
    across: f32,
    message: Option<&'static str>,
}

/// Each kind that is among these cells.
fn specimens(cells: Receptors) -> SmallVec<[Specimen; 3]> {
    let cone = |colour, across, message| Specimen { outline: CONE, colour, across, message };
    if cells.rods_per_mm2 > 0.0 {
        let rod = Specimen { outline: ROD, colour: 0xb0aad0, across: -13.0, message: Some("a-rod") };
        smallvec![rod, cone(0x58b860, 13.0, Some("a-cone"))]
    } else {
        smallvec![cone(0xd85848, -17.0, None), cone(0x58b860, 0.0, Some("three-cones")), cone(0x5870e0, 17.0, None)]
    }
}

pub fn draw(cells: Receptors, painter: &mut Painter) {
    let room_from_board = room_from_board(painter.exhibit);
    painter.add_board(room_from_board, Rect::around(Vec2::ZERO, vec2(30.0, 42.0)));
    for Specimen { outline, colour, across, .. } in specimens(cells) {
        let shade = |row: usize| rgb(colour).lerp(rgb(0xf0e0d0), if row < TIP { 0.55 } else { 0.0 });
        let geometry = painter.assets.kept.get(colour, |mesh| {
            mesh.add_lathe(&outline.map(Vec2::from), 14, |row, vertex| Vertex { colour: shade(row).into(), ..vertex });
        });
        let upright = Affine3A::from_translation(Vec3::new(across, 23.0, -3.0)) * Affine3A::from_rotation_x(FRAC_PI_2);
        painter.scene.add(Draw::new(Solid::dielectric(0.45, 0.7).glowing(0.25), geometry, room_from_board * upright));
    }
}

pub fn callouts(cells: Receptors, exhibit: &Exhibit) -> impl Iterator<Item = Callout> {
    let room_from_board = room_from_board(exhibit);
    specimens(cells).into_iter().filter_map(move |Specimen { message, across, .. }| {
        Some(Callout::new(
            exhibit.language.text(message?),
            [room_from_board.transform_point3(Vec3::new(1.15 * across, 33.0, -1.0)); 2],
        ))
    })
}
