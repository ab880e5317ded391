//! The room itself: the retina with its picture, vessels and cells, the card before it, and the floor.

use std::f32::consts::{PI, TAU};
use std::sync::{Arc, LazyLock};

use glam::{Affine3A, Vec2, Vec3, Vec4, vec2};

use super::View;
use crate::anatomy::eye::interior::Interior;
use crate::anatomy::eye::retina::{self, DISC_SIZE_MM, EDGE_MM, RADIUS_MM, RECEPTORS, Receptors};
use crate::exhibit::Target;
use crate::exhibit::draw::Painter;
use crate::exhibit::draw::projection::{self, Plane};
use crate::maths::smoothstep;
use crate::scene::colour::rgb;
use crate::scene::material::{Flat, Mosaic, Ribbon};
use crate::scene::mesh::{Mesh, Vertex};
use crate::scene::{Draw, Material, Rect, Scene};
use crate::ui::theme::{ACCENT, BOARD_RIM};

pub const CARD: Target = Target::Item(0);
/// Half of its picture, and its margin.
pub const CARD_MM: Vec2 = vec2(1.6, 1.2);
const CARD_MARGIN_MM: f32 = 0.22;
const PLATFORM_RADIUS_M: f32 = 0.8;
/// The vessels lie in front of the cells that sense light.
const VESSEL_LIFT_MM: f32 = 0.05;
/// The teeth of the retina's edge (recalled), and how far they reach.
const TEETH: usize = 32;
const TOOTH_MM: f32 = 0.7;
/// Cells are dear to draw, so only the wall within this distance of the visitor has them.
const CELLS_SHOW_MM: f32 = 2.0;
/// The plain wall overlaps that part, up to this [`nearness`], so that no crack shows.
const OVERLAP: f32 = 0.15;

static WALL: LazyLock<Arc<Mesh>> = LazyLock::new(|| {
    const RINGS: usize = 44;
    const SPOKES: usize = 4 * TEETH;
    let way = |spoke: usize| Vec2::from_angle(TAU * (spoke % SPOKES) as f32 / SPOKES as f32);
    let mut wall = Mesh::grid(RINGS + 1, SPOKES + 1, |ring, spoke| {
        let tooth_mm = if ring == RINGS { TOOTH_MM * [1.0, 0.2, 0.0, 0.2][spoke % 4] } else { 0.0 };
        wall_vertex(way(spoke) * (EDGE_MM * (ring as f32 / RINGS as f32).powf(1.6) + tooth_mm), 9.0)
    });
    let disc = Mesh::grid(15, SPOKES / 4 + 1, |ring, spoke| {
        let in_disc = ring as f32 / 12.0;
        let vertex = wall_vertex(retina::disc_centre() + way(4 * spoke) * in_disc * DISC_SIZE_MM / 2.0, in_disc);
        Vertex { position: 0.999 * vertex.position, ..vertex }
    });
    wall.append(&disc);
    wall.into()
});

static VESSELS: LazyLock<Arc<Mesh>> = LazyLock::new(|| {
    let mut mesh = Mesh::default();
    for (points, colour) in retina::vessels().iter().zip([retina::VEIN, retina::ARTERY].map(rgb)) {
        let vessels = || points.split_inclusive(|point| point.z == 0.0);
        for vessel in vessels() {
            add_vessel(&mut mesh, vessel, 1.0, colour);
        }
        // Light glints along the middle of the larger ones.
        for vessel in vessels().filter(|vessel| vessel[0].z > 0.06) {
            add_vessel(&mut mesh, vessel, 0.22, colour.lerp(rgb(0xffb090), 0.45).with_w(0.6));
        }
    }
    mesh.into()
});

/// The picture keeps its own colours only near the axis, and not on the disc or the macula, so that all three show.
fn wall_vertex(place: Vec2, in_disc: f32) -> Vertex {
    let from_fovea_mm = place.length();
    let dimming = 0.3 + 0.7 * smoothstep(EDGE_MM, 3.0, from_fovea_mm);
    let colour = retina::colour(from_fovea_mm, in_disc, 0.0) * Vec3::splat(dimming).extend(1.0);
    let off_macula = 0.35 + 0.65 * smoothstep(-0.1, 1.5, from_fovea_mm);
    let picture =
        0.94 * smoothstep(7.2, 3.8, from_fovea_mm) * off_macula * (0.12 + 0.88 * smoothstep(0.85, 1.12, in_disc));
    let mottling = smoothstep(3.0, 12.0, from_fovea_mm) * smoothstep(1.0, 1.15, in_disc);
    Vertex { exposure: vec2(picture, mottling), ..Vertex::new(retina::in_eye(place), Vec2::ZERO, colour) }
}

fn add_vessel(mesh: &mut Mesh, vessel: &[Vec3], width_share: f32, colour: Vec4) {
    let lifted = |point: &Vec3| retina::in_eye(point.truncate()) * (1.0 - VESSEL_LIFT_MM / RADIUS_MM);
    let points: Vec<Vec3> = vessel.iter().map(lifted).collect();
    mesh.add_ribbon(&points, |share| {
        let point = vessel[(share * (vessel.len() - 1) as f32).round() as usize];
        let dimming = 0.3 + 0.7 * smoothstep(EDGE_MM, 3.0, point.truncate().length());
        (width_share * point.z / 2.0, colour * Vec3::splat(dimming).extend(1.0))
    });
}

pub fn preload(scene: &mut Scene) {
    scene.preloaded_meshes.extend([WALL.clone(), VESSELS.clone()]);
    scene.preloaded_textures.push(projection::LANDSCAPE.clone());
}

pub fn draw(view: &View, interior: &Interior, painter: &mut Painter) {
    projection::request_object(painter);
    let stretch = interior.retina_stretch();
    let room_from_wall = view.room_from_eye * stretch;
    let mut material = Plane::at_retina(interior).material(painter);
    material.values.node_z = stretch.inverse().transform_point3(Vec3::Z * material.values.node_z).z;
    material.values.depth_scale = stretch.z_axis.z;
    let viewer = room_from_wall.inverse().transform_point3(painter.viewer);
    let wall = |material| Draw::new(material, &*WALL, room_from_wall).coloured(view.tint()).one_sided();
    let nearness = nearness(viewer);
    if RADIUS_MM - viewer.length() < CELLS_SHOW_MM {
        let mosaic = Mosaic { knots: RECEPTORS.map(knot), projection: material.values };
        painter.scene.add(wall(Material::Mosaic(mosaic, material.landscape.clone())).clipped(nearness));
    }
    painter.scene.add(wall(Material::Retina(material)).clipped(OVERLAP * Vec4::W - nearness));
    // Before a single wall the visitor may stand outside the eye, and must see through its near side.
    let far_side = (-viewer).extend(RADIUS_MM * RADIUS_MM);
    let vessels = Draw::new(Material::Ribbon(Ribbon::LINE), &*VESSELS, room_from_wall);
    painter.scene.add(vessels.coloured(view.tint()).clipped(far_side));
}

/// A plane whose value on the wall is 1 at the viewer, and 0 at [`CELLS_SHOW_MM`] from them.
fn nearness(viewer: Vec3) -> Vec4 {
    let reach_mm2 = CELLS_SHOW_MM * CELLS_SHOW_MM;
    (2.0 * viewer).extend(reach_mm2 - RADIUS_MM * RADIUS_MM - viewer.length_squared()) / reach_mm2
}

/// Rods have only the room that the cones leave them.
fn knot(receptors: Receptors) -> [f32; 4] {
    const FEWEST_PER_MM2: f32 = 1000.0;
    let spacing_mm = |per_mm2: f32| (2.0 / 3f32.sqrt() / per_mm2.max(FEWEST_PER_MM2)).sqrt();
    let Receptors { from_fovea_mm, cones_per_mm2, rods_per_mm2, cone_width_mm } = receptors;
    let free_share = (1.0 - cones_per_mm2 * PI / 4.0 * cone_width_mm.powi(2)).max(0.1);
    [from_fovea_mm, spacing_mm(cones_per_mm2), spacing_mm(rods_per_mm2 / free_share), cone_width_mm / 2.0]
}

/// It catches only a little of the light, so the retina keeps its picture.
pub fn draw_card(view: &View, interior: &Interior, painter: &mut Painter) {
    let eye_from_card = Affine3A::from_translation(Vec3::Z * view.card_mm);
    let paper = painter.scene.dynamic(|mesh| {
        for vertex in mesh.add_rectangle(CARD_MM) {
            vertex.position.z = view.card_mm;
            vertex.exposure = vec2(0.6, 0.0);
        }
    });
    let material = Material::Projection(Plane::new(interior, view.card_mm).material(painter));
    painter.scene.add(Draw::new(material, paper, view.room_from_eye).coloured(view.tint().with_w(0.94)));

    let is_lit = painter.exhibit.pointers.iter().flatten().any(|pointer| pointer.target == Some(CARD));
    let colour = view.tint() * rgb(if is_lit { ACCENT } else { 0xf4f0e6 });
    let picture = Rect::around(Vec2::ZERO, CARD_MM);
    let margin = painter.canvas(Material::Board, view.room_from_eye * eye_from_card, |canvas| {
        canvas.frame(picture, 0.0, picture.grown(CARD_MARGIN_MM), 0.12, colour);
    });
    painter.scene.add(Draw { one_sided: false, ..margin });
}

/// A glass floor, which stays put when the eye turns.
pub fn draw_platform(painter: &mut Painter) {
    let ahead = Affine3A::from_translation(Vec3::NEG_Z * 0.25) * Affine3A::from_rotation_x(TAU / 4.0);
    let floor = painter.exhibit.placement.room_from_floor() * ahead;
    let platform = painter.kept_canvas((), Material::Flat(Flat::FREE), floor, |canvas| {
        canvas.disc(Vec2::ZERO, PLATFORM_RADIUS_M, rgb(BOARD_RIM).with_w(0.55));
        for (share, width_m) in [(1.0, 0.02), (0.66, 0.004), (0.33, 0.004)] {
            canvas.ring(Vec2::ZERO, share * PLATFORM_RADIUS_M, width_m, rgb(0xb8e0ff).with_w(0.8));
        }
    });
    painter.scene.add(platform);
}
