//! The pub's room, with its lamps' light baked into its vertices.

use std::sync::{Arc, LazyLock};

use glam::{Affine3A, Vec2, Vec3, Vec4, vec2, vec3, vec4};

use super::Stage;
use super::pen::{ACCENT, Pen};
use crate::exhibit::panels::Rect;
use crate::exhibit::{Snapshot, Target};
use crate::lids::ramp;
use crate::mesh::{Mesh, rgb};
use crate::model::Part;
use crate::render::{Draw, Material, Scene};
use crate::tavern::Tableau;
use crate::tavern::plan::{self, Plan, TELEVISION_SIZE_M};
use crate::texture::Texture;

/// The pieces that give light: where from, in their own frame, and how much.
const LIGHTS: [(&str, Vec3, Vec3); 4] = [
    ("lamp", vec3(0.0, 2.25, 0.0), vec3(1.9, 1.4, 0.85)),
    ("sconce", vec3(0.0, 2.0, 0.35), vec3(0.7, 0.48, 0.25)),
    ("cupboard", vec3(0.0, 2.0, 0.8), vec3(0.55, 0.42, 0.28)),
    ("jukebox", vec3(0.0, 1.1, 0.7), vec3(0.5, 0.25, 0.3)),
];
const AMBIENT: Vec3 = vec3(0.15, 0.13, 0.125);
const DOOR_TRAVEL_M: f32 = 0.92;

pub static ROOMS: LazyLock<Rooms> = LazyLock::new(|| Rooms::new(&asset!("pub/pub")));

pub struct Rooms {
    /// The snug one and the large one.
    rooms: [(Plan, Arc<Mesh>); 2],
    door: Arc<Mesh>,
    can: Arc<Mesh>,
    atlas: Option<Arc<Texture>>,
}

impl Rooms {
    fn new(parts: &[Part]) -> Rooms {
        let piece =
            |name: &str| &parts.iter().find(|part| part.names[1] == name).expect("the pub has every piece").mesh;
        let room = |large| {
            let (plan, mut mesh) = (Plan::new(large), Mesh::default());
            let furniture = plan.furniture();
            furniture.iter().for_each(|&(name, placed)| mesh.append(&piece(name).clone().transformed(placed)));
            let light = |&(name, placed): &(&str, Affine3A)| {
                LIGHTS.iter().find(|light| light.0 == name).map(|light| (placed.transform_point3(light.1), light.2))
            };
            bake(&mut mesh, &Vec::from_iter(furniture.iter().filter_map(light)));
            (plan, Arc::new(mesh))
        };
        let mut door = piece("door").clone();
        bake(&mut door, &[(vec3(-0.6, 2.25, 1.5), LIGHTS[0].2)]);
        Rooms {
            rooms: [false, true].map(room),
            door: Arc::new(door),
            can: Arc::new(piece("can").clone()),
            atlas: parts[0].texture.clone(),
        }
    }

    pub fn can(&self, placed: Affine3A) -> Draw {
        Draw::new(Material::Solid, &self.can, placed)
            .textured(self.atlas.as_ref())
            .with(&[vec4(0.4, 0.0, 0.5, 0.15)])
            .one_sided()
    }

    fn baked(&self, mesh: &Arc<Mesh>, placed: Affine3A) -> Draw {
        Draw::new(Material::Baked, mesh, placed).textured(self.atlas.as_ref()).one_sided()
    }

    pub fn draws(&self) -> [Draw; 4] {
        let baked = |mesh| self.baked(mesh, Affine3A::IDENTITY);
        [baked(&self.rooms[0].1), baked(&self.rooms[1].1), baked(&self.door), self.can(Affine3A::IDENTITY)]
    }
}

/// A vertex with no alpha glows by itself.
fn bake(mesh: &mut Mesh, lights: &[(Vec3, Vec3)]) {
    for vertex in &mut mesh.vertices {
        let from_lamp = |&(position, power): &(Vec3, Vec3)| {
            let to_lamp = position - vertex.position;
            power * (0.2 + 0.8 * vertex.normal.dot(to_lamp.normalize_or_zero())).max(0.0)
                / (0.9 + to_lamp.length_squared())
        };
        let (light, colour) = (AMBIENT + lights.iter().map(from_lamp).sum::<Vec3>(), Vec4::from(vertex.colour));
        vertex.colour =
            (colour.truncate() * Vec3::splat(1.25).lerp(light / (1.0 + 0.3 * light), colour.w)).extend(1.0).into();
    }
}

impl Stage {
    pub(super) fn tavern(&self, snapshot: &Snapshot, tableau: &Tableau, scene: &mut Scene) {
        let ((plan, room), room_from_pub) =
            (&ROOMS.rooms[usize::from(tableau.large)], snapshot.placement.room_from_floor());
        let door = plan.door_m() + Vec3::X * DOOR_TRAVEL_M * ramp(0.0, 1.0, tableau.door_open);
        scene.add(ROOMS.baked(room, room_from_pub));
        scene.add(ROOMS.baked(&ROOMS.door, room_from_pub * Affine3A::from_translation(door)));

        let screen = room_from_pub
            * Affine3A::from_translation(plan.television_m())
            * Affine3A::from_scale(vec3(1.0, -1.0, -1.0));
        let picture = self.font.sketch(scene, Material::Flat, screen, |pen| programme(pen, tableau.television));
        scene.add(picture);

        // Just above the rug, with the pub's x and z as its own x and y.
        let floor = room_from_pub
            * Affine3A::from_translation(Vec3::Y * 0.012)
            * Affine3A::from_rotation_x(std::f32::consts::FRAC_PI_2);
        let marks = self.font.sketch(scene, Material::Flat, floor, |pen| {
            for figure in &tableau.figures {
                pen.glow(figure.posture.position, 0.42, Vec4::W * 0.6);
            }
            for pointer in snapshot.pointers.iter().flatten().filter(|pointer| pointer.target == Some(Target::Floor)) {
                let middle = plan::centre(plan::cell_at(floor.inverse().transform_point3(pointer.end).truncate()));
                pen.rounded(
                    Rect { corner: middle, size: Vec2::ZERO }.grown(0.45 * plan::CELL_M),
                    0.08,
                    rgb(ACCENT).with_w(0.3),
                );
            }
        });
        scene.add(marks);
    }
}

/// A boat that sails by day and by night.
fn programme(pen: &mut Pen, (clock_s, day): (f32, f32)) {
    let (screen, by_day) = (Rect { corner: -TELEVISION_SIZE_M / 2.0, size: TELEVISION_SIZE_M }, |night, noon| {
        rgb(night).lerp(rgb(noon), day)
    });
    pen.rounded(screen, 0.0, by_day(0x0c1230, 0xc4e6ff));
    pen.disc(screen.at(0.78, 0.24), 0.05 + 0.035 * day, by_day(0x9098b0, 0xfffbd0));
    pen.polygon([screen.at(0.02, 0.62), screen.at(0.2, 0.34), screen.at(0.42, 0.62)], by_day(0x0a1420, 0x6aa070));
    pen.rounded(
        Rect { corner: screen.at(0.0, 0.62), size: screen.size * vec2(1.0, 0.38) },
        0.0,
        by_day(0x060c20, 0x4aa8e0),
    );
    let phase = clock_s * std::f32::consts::TAU / 24.0;
    let boat = screen.at(0.5 + 0.32 * phase.sin(), 0.76 + 0.01 * (8.0 * phase).sin());
    pen.polygon(
        [(-0.12, 0.0), (0.12, 0.0), (0.08, 0.05), (-0.09, 0.05)].map(|corner| boat + Vec2::from(corner)),
        by_day(0x201018, 0xc8402c),
    );
    pen.polygon(
        [(0.0, -0.24), (0.11, -0.015), (-0.07, -0.015)].map(|corner| boat + Vec2::from(corner)),
        by_day(0x404868, 0xffffff),
    );
}
