//! Draws the pub's room, in its baked light.

use std::f32::consts::TAU;
use std::sync::{Arc, LazyLock};

use glam::{Affine3A, Vec2, Vec3, Vec4, vec2, vec4};

use super::crowd::CrowdView;
use super::crowd::plan::{Plan, TELEVISION_SIZE_M};
use super::light::{Chart, Lamp, Layout, MAP_SHARE};
use crate::anatomy::textures::decoded;
use crate::exhibit::draw::Painter;
use crate::exhibit::draw::projection::LANDSCAPE;
use crate::formats::fetched::late_asset;
use crate::formats::gltf::{self, Part};
use crate::input::Pose;
use crate::maths::smoothstep;
use crate::scene::colour::rgb;
use crate::scene::mesh::{Mesh, Vertex};
use crate::scene::texture::Texture;
use crate::scene::{Draw, Material, Scene};

const DOOR_TRAVEL_M: f32 = 0.92;
/// The light of whatever glows by itself, which its vertices mark by having no opacity.
const GLOW: f32 = 1.9;
const HALO: u32 = 0xffc070;

static PIECES: LazyLock<Pieces> = LazyLock::new(Pieces::read);
/// The small one and the large one.
static ROOMS: LazyLock<[Room; 2]> = LazyLock::new(|| [false, true].map(Room::new));

pub struct Pieces(Vec<Part>);

impl Pieces {
    pub fn read() -> Pieces {
        Pieces(gltf::built_in(late_asset!("pub/pub.glb")))
    }

    fn placed(&self, name: &str, pub_from_piece: Affine3A) -> Mesh {
        let part = self.0.iter().find(|part| part.name() == name).expect("the pub has every piece");
        part.mesh.clone().transformed(pub_from_piece)
    }

    fn atlas(&self) -> Option<Arc<Texture>> {
        self.0[0].material.albedo.clone()
    }
}

pub fn light_map(large: bool) -> Texture {
    decoded(if large { late_asset!("pub/light-large.webp") } else { late_asset!("pub/light-small.webp") }, true)
}

/// A room before it has its light.
pub struct Unlit {
    /// The floor, the ceiling and the walls. A vertex's exposure is its place in the light's picture, in texels.
    pub shell: Mesh,
    pub furniture: Mesh,
    #[cfg(test)]
    pub charts: [Chart; 6],
    pub layout: Layout,
}

impl Unlit {
    pub fn new(plan: &Plan, pieces: &Pieces) -> Unlit {
        let charts = Chart::all(plan);
        let [mut shell, mut furniture] = [Mesh::default(), Mesh::default()];
        for (name, pub_from_piece) in plan.furniture() {
            let mut mesh = pieces.placed(name, pub_from_piece);
            let normal = match name {
                "floor" | "rug" => Vec3::Y,
                "ceiling" => Vec3::NEG_Y,
                _ if name.starts_with("wall") || name == "doorway" => pub_from_piece.z_axis.into(),
                _ => Vec3::ZERO,
            };
            match charts.iter().find(|chart| chart.normal.dot(normal) > 0.9) {
                Some(chart) => {
                    mesh.vertices.iter_mut().for_each(|vertex| vertex.exposure = chart.place_of(vertex.position));
                    shell.append(&mesh);
                }
                None => furniture.append(&mesh),
            }
        }
        Unlit {
            layout: Layout::new(&charts, furniture.vertices.len()),
            shell,
            furniture,
            #[cfg(test)]
            charts,
        }
    }
}

pub struct Room {
    pub plan: Plan,
    pub lamps: Vec<Lamp>,
    mesh: Arc<Mesh>,
    door: Arc<Mesh>,
    light: Arc<Texture>,
}

impl Room {
    pub fn of(view: &CrowdView) -> &'static Room {
        &ROOMS[usize::from(view.large)]
    }

    fn new(large: bool) -> Room {
        let plan = Plan::new(large);
        let light = light_map(large);
        let Unlit { mut shell, mut furniture, layout, .. } = Unlit::new(&plan, &PIECES);
        let size = layout.size.as_vec2();
        let light_at = |place: Vec2| light.at(place / size).truncate() / MAP_SHARE;
        // These take the picture's plain rows, and have their light in their colour.
        let shade = |vertex: &mut Vertex, light: Vec3| {
            let colour = Vec4::from(vertex.colour);
            vertex.colour = (colour.truncate() * Vec3::splat(GLOW).lerp(light, colour.w)).extend(1.0).into();
            vertex.exposure = Vec2::ONE / size;
        };
        for vertex in &mut shell.vertices {
            if vertex.colour[3] == 0.0 {
                shade(vertex, Vec3::ZERO);
            } else {
                vertex.exposure /= size;
            }
        }
        for (index, vertex) in furniture.vertices.iter_mut().enumerate() {
            shade(vertex, light_at(layout.texel_of(index).as_vec2() + 0.5));
        }
        let [.., back_wall, _, _, _] = Chart::all(&plan);
        let mut door = PIECES.placed("door", Affine3A::from_translation(plan.door_m()));
        for vertex in &mut door.vertices {
            shade(vertex, light_at(back_wall.place_of(vertex.position.with_y(vertex.position.y.clamp(0.5, 1.9)))));
        }
        // The furniture is first, since it hides the rest.
        furniture.append(&shell);
        Room { lamps: Lamp::all(&plan), plan, mesh: furniture.into(), door: door.into(), light: light.into() }
    }
}

pub fn preload(scene: &mut Scene) {
    for room in &*ROOMS {
        scene.preloaded_meshes.extend([room.mesh.clone(), room.door.clone()]);
        scene.preloaded_textures.push(room.light.clone());
    }
    scene.preloaded_textures.extend(PIECES.atlas());
}

pub fn draw(view: &CrowdView, room_from_pub: Affine3A, painter: &mut Painter) {
    let room = Room::of(view);
    let opening = Affine3A::from_translation(Vec3::X * DOOR_TRAVEL_M * smoothstep(0.0, 1.0, view.door_open));
    painter.scene.lighting.warmth = 1.0;
    for (mesh, room_from_mesh) in [(&room.mesh, room_from_pub), (&room.door, room_from_pub * opening)] {
        let material = Material::Baked { albedo: PIECES.atlas(), light: Some(room.light.clone()) };
        painter.scene.add(Draw::new(material, mesh, room_from_mesh).one_sided());
    }
    let screen = painter.scene.dynamic(|mesh| add_programme(mesh, view.television));
    let material = Material::Picture { albedo: Some(LANDSCAPE.clone()) };
    painter.scene.add(Draw::new(
        material,
        screen,
        room_from_pub * Affine3A::from_translation(room.plan.television_m()),
    ));
}

/// A camera that pans over the meadow, by day and by night.
fn add_programme(mesh: &mut Mesh, (clock_s, daylight): (f32, f32)) {
    let middle = vec2(0.5 + 0.12 * (clock_s * TAU / 24.0).sin(), 0.47);
    for vertex in mesh.add_rectangle(TELEVISION_SIZE_M / 2.0) {
        vertex.uv = middle + vertex.position.truncate() * vec2(0.4, -0.4);
        vertex.colour = vec4(0.02, 0.035, 0.11, 1.0).lerp(vec4(1.25, 1.25, 1.25, 1.0), daylight).into();
    }
}

/// The air glows round each lamp.
pub fn draw_haloes(view: &CrowdView, room_from_pub: Affine3A, painter: &mut Painter) {
    const RINGS: [(f32, f32); 4] = [(0.0, 0.6), (0.35, 0.13), (0.65, 0.025), (1.0, 0.0)];
    static DISC: LazyLock<Mesh> = LazyLock::new(|| {
        let profile = RINGS.map(|(radius, _)| Vec2::X * radius);
        Mesh::lathe(&profile, 12, |ring, vertex| Vertex { colour: rgb(HALO).with_w(RINGS[ring].1).into(), ..vertex })
    });
    let viewer = room_from_pub.inverse().transform_point3(painter.viewer);
    let haloes = painter.scene.dynamic(|mesh| {
        for lamp in Room::of(view).lamps.iter().filter(|lamp| lamp.halo_m > 0.0) {
            let way = (viewer - lamp.position).normalize();
            let place = Pose::looking(lamp.position, way).affine();
            mesh.append_at(&DISC, place * Affine3A::from_scale(Vec3::splat(lamp.halo_m)));
        }
    });
    painter.scene.add(Draw::new(Material::Picture { albedo: None }, haloes, room_from_pub));
}
