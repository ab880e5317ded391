//! A curved screen's picture, as the faces of a cube that it needs.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, PI};

use glam::{Quat, Vec2, Vec3, Vec3Swizzles};

use super::Dome;
use crate::scene::mesh::{Mesh, Vertex};

/// A face reaches this tangent, so that no pixel falls between two. `shaders/tile.wgsl` has the same.
const REACH: f32 = 1.002;
/// Its picture goes this much further, to be filtered up to its edge.
const MARGIN: f32 = 0.01;
/// A mesh is cut up until its picture has about this many cells each way. Their directions are then true to 0.005°.
const CELLS: f32 = 128.0;
const MOST_TRIANGLES: f32 = 120_000.0;
const LARGEST_SIDE: f32 = 8192.0;

pub struct Face {
    pub orientation: Quat,
    /// As a view's: only as much of the face as is needed.
    pub angles: [f32; 4],
    /// A normal is its vertex's direction in the face's frame, and an exposure its place in any fisheye's circle.
    pub mesh: Mesh,
    /// The size at which it is as sharp as the screen.
    pub pixels: Vec2,
}

/// `mesh` lays the dome's picture on a viewport of this many `pixels`. `in_scene` says what a direction of the room
/// shows, and `turn` is that as a rotation, as near as can be.
pub fn faces(dome: &Dome, mesh: &Mesh, pixels: Vec2, turn: Quat, in_scene: impl Fn(Vec3) -> Vec3) -> Vec<Face> {
    let mut mesh = subdivided(mesh);
    // Each vertex's direction, or the rim's where it is outside that.
    let mut shown = Vec::new();
    for vertex in &mut mesh.vertices {
        let point = dome.uncropped(vertex.uv);
        vertex.normal = in_scene(dome.direction(point));
        vertex.exposure = if dome.is_fisheye() { point } else { Vec2::ZERO };
        shown.push(in_scene(dome.direction(point / vertex.exposure.length().max(1.0))));
    }
    let vertices = &mesh.vertices;
    mesh.triangles.retain(|corners| corners.iter().any(|&corner| vertices[corner as usize].exposure.length() < 1.03));

    // Four faces hold a hemisphere whose pole is on the edge between two of them.
    let square = turn * dome.room_from_dome();
    let cubes = [Quat::IDENTITY, square, square * Quat::from_rotation_x(FRAC_PI_4)];
    let needed = |cube: Quat| {
        let round = [0.0, FRAC_PI_2, PI, -FRAC_PI_2].map(Quat::from_rotation_y);
        let all = round.into_iter().chain([FRAC_PI_2, -FRAC_PI_2].map(Quat::from_rotation_x)).map(|side| cube * side);
        let is_needed = |orientation: &Quat| {
            let mut directions = shown.iter().map(|&direction| orientation.inverse() * direction);
            directions.any(|own| own.xy().abs().max_element() * REACH < -own.z)
        };
        all.filter(is_needed).collect::<Vec<_>>()
    };
    let fewest = cubes.map(needed).into_iter().min_by_key(Vec::len).expect("there are cubes");
    fewest.into_iter().filter_map(|orientation| Face::new(&mesh, orientation, pixels)).collect()
}

impl Face {
    fn new(whole: &Mesh, orientation: Quat, viewport: Vec2) -> Option<Face> {
        let own: Vec<Vec3> = whole.vertices.iter().map(|vertex| orientation.inverse() * vertex.normal).collect();
        let touches = |corners: &[u32; 3]| {
            [Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y]
                .iter()
                .all(|side| corners.iter().any(|&corner| own[corner as usize].dot(side.extend(REACH)) <= 0.0))
        };
        let touching: Vec<[u32; 3]> = whole.triangles.iter().copied().filter(touches).collect();
        let (mut mesh, sources) = whole.extract(&touching);
        for (vertex, source) in mesh.vertices.iter_mut().zip(sources) {
            vertex.normal = own[source as usize];
        }
        let tangents = || mesh.vertices.iter().map(|vertex| vertex.normal.xy() / (-vertex.normal.z).max(1e-3));
        let low = tangents().reduce(Vec2::min)?.max(Vec2::splat(-REACH)) - MARGIN;
        let high = tangents().reduce(Vec2::max)?.min(Vec2::splat(REACH)) + MARGIN;

        let area = |place: &dyn Fn(&Vertex) -> Vec3| -> f32 {
            let corners =
                mesh.triangles.iter().map(|corners| corners.map(|corner| place(&mesh.vertices[corner as usize])));
            corners.map(|[a, b, c]| (b - a).cross(c - a).length()).sum()
        };
        let on_screen = area(&|vertex| (vertex.position.xy() * viewport / 2.0).extend(0.0));
        let pixels_per_radian = (on_screen / area(&|vertex| vertex.normal)).sqrt();
        let pixels = (high - low) * pixels_per_radian;
        Some(Face {
            orientation,
            angles: [low.x, high.x, high.y, low.y].map(f32::atan),
            pixels: pixels.clamp_length_max(LARGEST_SIDE),
            mesh,
        })
    }
}

/// Every triangle is cut alike, so that neighbours still meet.
fn subdivided(mesh: &Mesh) -> Mesh {
    let corners = || mesh.triangles.iter().map(|corners| corners.map(|corner| mesh.vertices[corner as usize]));
    let longest = corners().map(|[a, b, c]| (a.uv.max(b.uv).max(c.uv) - a.uv.min(b.uv).min(c.uv)).max_element());
    let most = (MOST_TRIANGLES / mesh.triangles.len() as f32).sqrt().floor();
    let cuts = (CELLS * longest.fold(0.0, f32::max)).ceil().min(most).max(1.0) as u32;
    if cuts == 1 {
        return mesh.clone();
    }
    let mut fine = Mesh::default();
    for [a, b, c] in corners() {
        for row in 0..=cuts {
            for column in 0..=row {
                // Whole weights give both sides of an edge the very same vertices.
                let [of_a, of_b, of_c] = [cuts - row, row - column, column].map(|weight| weight as f32);
                let mixed =
                    |part: fn(&Vertex) -> Vec3| (part(&a) * of_a + part(&b) * of_b + part(&c) * of_c) / cuts as f32;
                let here = fine.vertices.len() as u32;
                fine.vertices.push(Vertex::new(
                    mixed(|vertex| vertex.position),
                    mixed(|vertex| vertex.uv.extend(0.0)).xy(),
                    mixed(|vertex| Vec3::from_slice(&vertex.colour)).extend(1.0),
                ));
                fine.triangles.extend((column > 0).then(|| [here - row - 1, here - 1, here]));
                fine.triangles.extend((column > 0 && column < row).then(|| [here - row - 1, here, here - row]));
            }
        }
    }
    fine
}
