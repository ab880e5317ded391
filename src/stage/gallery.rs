//! The room: floor, walls, the stands, and the chart that the eyes look out at.

use std::f32::consts::{FRAC_PI_2, PI};
use std::sync::Arc;

use glam::{Affine3A, Vec2, Vec3, Vec4, vec2, vec3, vec4};

use super::Stage;
use super::pen::RECESS;
use crate::exhibit::Snapshot;
use crate::exhibit::panels::Rect;
use crate::mesh::{Mesh, Vertex, rgb};
use crate::render::{Draw, Material, Scene};

/// Just beyond the object's furthest place.
const HALL_RADIUS_M: f32 = 26.5;
/// At life size.
const CHART_M: f32 = 6.1;
const CHART_LINES: [(&str, f32); 6] =
    [("E", 29.0), ("F P", 19.0), ("T O Z", 14.5), ("L P E D", 11.5), ("P E C F D", 9.0), ("E D F C Z P", 7.0)];

#[derive(Clone)]
pub struct Gallery {
    floor: Arc<Mesh>,
    screen: Arc<Mesh>,
    wall: Arc<Mesh>,
    /// Of radius 1 and height 1, with softened edges.
    post: Arc<Mesh>,
}

fn upright(mesh: Mesh) -> Mesh {
    mesh.transformed(Affine3A::from_rotation_x(-FRAC_PI_2))
}

impl Gallery {
    pub fn new() -> Gallery {
        let plain = |_, vertex| vertex;
        let screen = Mesh::grid(41, 2, |column, row| {
            let round = Vec2::from_angle((column as f32 / 20.0 - 1.0) * 0.43 * PI) * 4.4;
            Vertex::at(vec3(round.y, 6.0 * row as f32, -round.x))
        });
        let floor = [HALL_RADIUS_M + 1.0, 4.0, 0.0].map(|radius| vec2(radius, 0.0));
        let post =
            [(0.0, 0.0), (1.0, 0.0), (1.0, 0.001), (1.0, 0.975), (0.99, 0.99), (0.96, 1.0), (0.95, 1.0), (0.0, 1.0)]
                .map(Vec2::from);
        Gallery {
            floor: Arc::new(upright(Mesh::lathe(&floor, 32, plain))),
            wall: Arc::new(upright(Mesh::lathe(
                &[vec2(0.0, 24.0), vec2(HALL_RADIUS_M, 16.0), vec2(HALL_RADIUS_M, 0.0)],
                56,
                plain,
            ))),
            screen: Arc::new(screen),
            post: Arc::new(upright(Mesh::lathe(&post, 24, plain))),
        }
    }
}

impl Stage {
    /// What both the visitor and the subject see of the room.
    pub(super) fn room(&self, snapshot: &Snapshot, scene: &mut Scene) -> Vec<Draw> {
        let room_from_floor = snapshot.placement.room_from_floor();
        let footprint = |top: Vec3, radius| {
            let foot = room_from_floor.inverse().transform_point3(top);
            vec4(foot.x, foot.z, radius, 0.0)
        };
        let stands = [
            footprint(snapshot.placement.room_from_mount().transform_point3(self.fine.face.base_m), 0.3),
            footprint(
                snapshot.room_from_eye().translation.into(),
                if snapshot.settings.viewing.shows_large_eye() { 0.16 } else { 1e-3 },
            ),
        ];
        let surfaces = [(&self.gallery.floor, 0.0), (&self.gallery.screen, 1.0), (&self.gallery.wall, 2.0)];
        let mut draws: Vec<Draw> = surfaces
            .into_iter()
            .map(|(mesh, kind)| {
                Draw::new(Material::Gallery, mesh, room_from_floor).with(&[Vec4::splat(kind), stands[0], stands[1]])
            })
            .collect();

        // In centimetres of life size, facing the head.
        let chart = snapshot.placement.room_from_mount()
            * Affine3A::from_translation(vec3(0.0, 0.15, CHART_M))
            * Affine3A::from_scale(vec3(-0.01, -0.01, 0.01));
        let behind = chart * Affine3A::from_translation(Vec3::Z * 3.0);
        draws.push(self.font.sketch(scene, Material::Board, behind, |pen| {
            pen.rounded(Rect::new(-32.0, -42.0, 64.0, 94.0), 3.0, rgb(0xc9c6bc))
        }));
        draws.push(self.font.sketch(scene, Material::Flat, chart, |pen| {
            let mut top = -41.0;
            for (letters, size) in CHART_LINES {
                pen.text(letters, vec2(0.0, top + size / 2.0), size, 0.5, rgb(RECESS));
                top += size;
            }
        }));
        draws
    }

    pub(super) fn furniture(&self, snapshot: &Snapshot, scene: &mut Scene) {
        let floor_m = snapshot.placement.room_from_floor().translation.y;
        let neck = snapshot.placement.room_from_mount().transform_point3(self.fine.face.base_m);
        self.post(snapshot, neck, 0.31, neck.y + 0.012, scene);
        let eye_stand = snapshot.placement.room_from_eye_stand().transform_point3(vec3(0.0, -0.62, -0.05));
        let under_panels = snapshot
            .panels
            .iter()
            .take(2)
            .map(|panel| panel.room_from_panel.transform_point3((panel.size * vec2(0.5, 0.7)).extend(4.0)));
        for top in under_panels.chain(snapshot.settings.viewing.shows_large_eye().then_some(eye_stand)) {
            self.post(snapshot, top, 0.022, top.y, scene);
            self.post(snapshot, top, 0.17, floor_m + 0.025, scene);
        }
    }

    /// From the floor under `place` up to `top_m`.
    pub(super) fn post(&self, snapshot: &Snapshot, place: Vec3, radius: f32, top_m: f32, scene: &mut Scene) {
        let floor_m = snapshot.placement.room_from_floor().translation.y;
        // Its normals are level or upright, so stretching it leaves them true.
        let stretched = Affine3A::from_translation(place.with_y(floor_m))
            * Affine3A::from_scale(vec3(radius, (top_m - floor_m).max(0.01), radius));
        scene.add(
            Draw::new(Material::Solid, &self.gallery.post, stretched)
                .coloured(rgb(0x2c323c))
                .with(&[vec4(0.55, 0.0, 0.3, 0.0)])
                .one_sided(),
        );
    }
}
