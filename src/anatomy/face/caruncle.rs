//! The flesh in an eye's inner corner: the caruncle, and the half-moon fold between it and the globe.
//!
//! It is modelled in millimetres from the globe's centre, with +X towards the nose. Sizes are set by eye.

use glam::{Affine3A, FloatExt, Vec2, Vec3, Vec4, vec2, vec3};

use super::front_view::FrontView;
use super::{Face, UnitWeights, with_lids_at};
use crate::lids::SCLERA_RADIUS_MM;
use crate::maths::smoothstep;
use crate::rig::Side;
use crate::scene::colour::rgb;
use crate::scene::mesh::{Mesh, Vertex};

/// Where the fold's free edge lies on the globe, if the corner leaves room.
const FOLD_EDGE_MM: f32 = 9.0;
const LEAST_LENGTH_MM: f32 = 1.5;
const MOST_LENGTH_MM: f32 = 3.6;
/// The opening ends where the groove between the lids is no deeper than this. A shallower one has a floor of its own.
const GROOVE_MM: f32 = 2.4;
const BELOW_BRIM_MM: f32 = 0.8;
const COVER_MM: f32 = 0.3;
/// How much of the light is lost where it meets the lids.
const CONTACT_SHADE: f32 = 0.85;
const COLUMNS: usize = 19;
const ROWS: usize = 15;
/// For a head with no such groove.
const USUAL_CORNER_MM: Vec3 = vec3(10.5, -1.0, 5.5);

/// In the socket's frame. It fills the corner of the open lids, and stays behind the shut ones.
pub fn fitted(face: &mut Face, side: Side, skin_triangles: &[[u32; 3]]) -> Mesh {
    let mirror = Affine3A::from_scale(vec3(-side.sign() as f32, 1.0, 1.0));
    let head_from_local = face.head_from_socket(side) * mirror;
    let [open, shut] = [0.0, 1.0].map(|closure| {
        Depths::new(&face.posed_mesh(&with_lids_at(closure), UnitWeights::default()), skin_triangles, head_from_local)
    });
    let mut mesh = flesh(inner_corner(&open));
    // It still fills a slit that the shut lids leave.
    let sinking_mm = |vertex: &Vertex| {
        let [below, here, above] = [-1.0, 0.0, 1.0].map(|up| shut.at(vertex.position.truncate() + up * Vec2::Y));
        (vertex.position.z + COVER_MM - here.max(below.min(above))).clamp(0.0, 4.0)
    };
    let least_mm: Vec<f32> = mesh.vertices.iter().map(sinking_mm).collect();
    // A coarse lid would print its edges on it.
    let smooth_mm = blurred(&blurred(&least_mm));
    for (index, vertex) in mesh.vertices.iter_mut().enumerate() {
        vertex.position.z -= least_mm[index].max(smooth_mm[index]);
    }

    let cover = |vertex: &Vertex| smoothstep(-0.5, 0.3, open.at(vertex.position.truncate()) - vertex.position.z);
    let covers: Vec<f32> = mesh.vertices.iter().map(cover).collect();
    for (vertex, cover) in mesh.vertices.iter_mut().zip(blurred(&blurred(&covers))) {
        vertex.exposure *= 1.0 - CONTACT_SHADE * smoothstep(0.0, 0.8, cover);
    }
    mesh.smooth_normals();
    mesh.transformed(mirror)
}

/// The mean of each vertex's value and its eight neighbours'.
fn blurred(values: &[f32]) -> Vec<f32> {
    let near = |place: usize, count: usize| [place.saturating_sub(1), place, (place + 1).min(count - 1)];
    let mean = |index: usize| {
        let rows = near(index / COLUMNS, ROWS)
            .map(|row| near(index % COLUMNS, COLUMNS).map(|column| values[row * COLUMNS + column]));
        rows.as_flattened().iter().sum::<f32>() / 9.0
    };
    (0..values.len()).map(mean).collect()
}

/// How far forward the skin round the corner is.
struct Depths {
    skin: FrontView,
    head_from_local: Affine3A,
    local_from_head: Affine3A,
}

impl Depths {
    fn new(mesh: &Mesh, skin_triangles: &[[u32; 3]], head_from_local: Affine3A) -> Depths {
        let local_from_head = head_from_local.inverse();
        let is_near = |point: Vec3| {
            let point = local_from_head.transform_point3(point);
            point.z > 0.0 && point.truncate().distance(vec2(12.0, -1.0)) < 10.0
        };
        Depths { skin: FrontView::new(mesh, skin_triangles, is_near), head_from_local, local_from_head }
    }

    /// It is 0 where there is none.
    fn at(&self, point: Vec2) -> f32 {
        let in_head = self.head_from_local.transform_point3(point.extend(0.0));
        let hit = self.skin.frontmost(in_head.truncate());
        hit.map_or(0.0, |hit| self.local_from_head.transform_point3(in_head.with_z(hit.depth)).z)
    }
}

/// Coming from the globe, the end of the first groove: there the skin stands well forward both above and below.
///
/// It looks no higher than the globe's centre, since the upper lid's crease is a groove too.
fn inner_corner(open: &Depths) -> Vec3 {
    const STEP_MM: f32 = 0.2;
    const REACH: usize = 10;
    let groove_at = |x: f32| {
        let heights = (-32..=8).map(|step| step as f32 * STEP_MM);
        let column: Vec<Vec3> = heights.map(|y| vec3(x, y, open.at(vec2(x, y)))).collect();
        let bank = |points: &[Vec3]| points.iter().map(|point| point.z).fold(0.0, f32::max);
        let grooves = column.windows(2 * REACH + 1).map(|near| {
            let brim_mm = bank(&near[..REACH]).min(bank(&near[REACH..]));
            (brim_mm - near[REACH].z, near[REACH].with_z(brim_mm - BELOW_BRIM_MM))
        });
        grooves.filter(|(depth_mm, _)| *depth_mm > GROOVE_MM).max_by(|a, b| a.0.total_cmp(&b.0))
    };
    let grooves = (35..=85).map(|step| groove_at(step as f32 * STEP_MM));
    grooves.skip_while(Option::is_none).map_while(|groove| groove).last().map_or(USUAL_CORNER_MM, |(_, corner)| corner)
}

fn flesh(mut corner: Vec3) -> Mesh {
    corner.x = corner.x.min(FOLD_EDGE_MM + MOST_LENGTH_MM);
    // It runs on, under the skin.
    corner.x += 0.65 * (corner.x - FOLD_EDGE_MM).max(0.0);
    let length_mm = (corner.x - FOLD_EDGE_MM).max(LEAST_LENGTH_MM);
    Mesh::grid(COLUMNS, ROWS, |column, row| {
        // From 0 at the fold's edge to 1 at the corner, and a little beyond.
        let along = 1.2 * column as f32 / (COLUMNS - 1) as f32;
        let across = 2.0 * row as f32 / (ROWS - 1) as f32 - 1.0;
        let aside_mm = across * (2.2 + 2.6 * across.abs());
        let edge_mm = corner.x - length_mm - 0.1 * aside_mm * aside_mm;
        let point = vec2(edge_mm.lerp(corner.x, along), corner.y + 0.9 * (1.0 - along) + aside_mm);

        let radius_mm = SCLERA_RADIUS_MM - 0.05 + 0.3 * smoothstep(0.0, 0.2, along);
        let fold_mm = (radius_mm.powi(2) - point.length_squared()).max(0.0).sqrt();
        let from_top = vec2((along - 0.66) / 0.46, aside_mm / 2.0).length();
        let swell = smoothstep(1.25, 0.0, from_top).sqrt();
        let lumps_mm = 0.06 * (4.1 * point.x).sin() * (3.7 * point.y + point.x).sin();
        let sunk_mm = 3.0 * smoothstep(0.9, 1.2, along).max(smoothstep(2.6, 4.4, aside_mm.abs() + 1.5 * along));
        let mound_mm = corner.z - 1.2 + (0.3 * length_mm.min(5.0) + lumps_mm) * swell - sunk_mm;

        let fold = rgb(0xc8a8a0).lerp(rgb(0xcc928c), smoothstep(0.0, 0.2, along));
        let mound = rgb(0xac6260).lerp(rgb(0xd89488), swell + 3.0 * lumps_mm);
        let colour: Vec4 = fold.lerp(mound, smoothstep(-0.7, 0.2, mound_mm - fold_mm));
        let lids_shade = 1.0 - 0.4 * smoothstep(0.0, 2.2, aside_mm + along - 0.5);
        let position = point.extend(fold_mm.max(mound_mm));
        Vertex { exposure: lids_shade * vec2(0.85, 0.55), ..Vertex::new(position, Vec2::ZERO, colour) }
    })
}
