//! Bakes the pub's light by casting rays, and checks the stored light against that.
//! `assets/pub/README.md` says how to store it afresh.

use std::f32::consts::TAU;

use fastrand::Rng;
use glam::{UVec2, Vec2, Vec3, uvec2, vec3};
use image::{Rgba, RgbaImage};
use rapier3d::parry::math::Vector;
use rapier3d::parry::query::{Ray, RayCast};
use rapier3d::parry::shape::TriMesh;
use rayon::prelude::*;

use super::crowd::plan::{self, Plan};
use super::light::{Chart, Lamp, MAP_SHARE, PLAIN_ROWS};
use super::room::{Pieces, Unlit, light_map};
use crate::scene::colour::{from_srgb, to_srgb};

const LAMP_RADIUS_M: f32 = 0.11;
/// A lamp's own shade and fittings cast no shadow within this distance of it.
const FITTING_M: f32 = 0.3;
const SHADOW_RAYS: u32 = 12;
const BOUNCE_RAYS: u32 = 32;
/// Only what is this near keeps the bounced light off.
const OCCLUDING_M: f32 = 0.9;
/// The light that has bounced about the room, and the share of the lamps' own light that adds to it nearby.
const BOUNCED: Vec3 = vec3(0.034, 0.034, 0.044);
const BOUNCED_NEARBY: Vec3 = vec3(0.085, 0.075, 0.065);
/// A chart's light is taken this far off it, clear of the rug, the beams and the mouldings.
const CLEARANCES_M: [f32; 6] = [0.012, 0.135, 0.065, 0.065, 0.065, 0.065];

struct Baker {
    room: Unlit,
    lamps: Vec<Lamp>,
    solid: TriMesh,
}

/// Points that cover the unit disc evenly, turned by `start` turns.
fn spiral(count: u32, start: f32) -> impl Iterator<Item = Vec2> {
    let radius = move |index: u32| ((index as f32 + 0.5) / count as f32).sqrt();
    (0..count).map(move |index| radius(index) * Vec2::from_angle(TAU * (start + 0.381_966 * index as f32)))
}

impl Baker {
    fn new(large: bool) -> Baker {
        let plan = Plan::new(large);
        let room = Unlit::new(&plan, &Pieces::read());
        let mut all = room.furniture.clone();
        all.append(&room.shell);
        let points = all.vertices.iter().map(|vertex| Vector::from_array(vertex.position.into())).collect();
        Baker { solid: TriMesh::new(points, all.triangles).unwrap(), lamps: Lamp::all(&plan), room }
    }

    fn is_open(&self, from: Vec3, way: Vec3, length_m: f32) -> bool {
        let [origin, direction] = [from, way].map(|vector| Vector::from_array(vector.into()));
        length_m <= 0.0 || self.solid.cast_local_ray(&Ray::new(origin, direction), length_m, true).is_none()
    }

    fn light(&self, point: Vec3, normal: Vec3, start: f32) -> Vec3 {
        let mut light = Vec3::ZERO;
        let mut nearby = Vec3::ZERO;
        for lamp in &self.lamps {
            let whole = lamp.light_at(point);
            nearby += whole.min(Vec3::splat(2.0));
            let towards = (lamp.position - point).normalize();
            let falling = whole * normal.dot(towards).max(0.0);
            let (across, up) = towards.any_orthonormal_pair();
            // A faint lamp's shadow can be coarse.
            let rays = (falling.x * 300.0).min(SHADOW_RAYS as f32) as u32;
            let is_seen = |on_lamp: &Vec2| {
                let way = lamp.position + LAMP_RADIUS_M * (across * on_lamp.x + up * on_lamp.y) - point;
                self.is_open(point, way.normalize(), way.length() - FITTING_M)
            };
            light += falling
                * if rays == 0 { 0.6 } else { spiral(rays, start).filter(is_seen).count() as f32 / rays as f32 };
        }
        let (across, up) = normal.any_orthonormal_pair();
        let is_open = |on_disc: &Vec2| {
            let way = across * on_disc.x + up * on_disc.y + normal * (1.0 - on_disc.length_squared()).sqrt();
            self.is_open(point, way, OCCLUDING_M)
        };
        let openness = spiral(BOUNCE_RAYS, start).filter(is_open).count() as f32 / BOUNCE_RAYS as f32;
        light + (BOUNCED + BOUNCED_NEARBY * nearby) * (0.15 + 0.85 * openness)
    }

    fn texel(&self, texel: UVec2) -> Rgba<u8> {
        let Unlit { furniture, charts, layout, .. } = &self.room;
        let is_on = |(chart, _): &(&Chart, f32)| (chart.first_row..chart.first_row + chart.size.y).contains(&texel.y);
        let light = if texel.y < PLAIN_ROWS {
            Vec3::ONE
        } else if let Some((chart, clearance_m)) = charts.iter().zip(CLEARANCES_M).find(is_on) {
            let start = Rng::with_seed(u64::from(texel.x % 2 + 2 * (texel.y % 2))).f32();
            self.light(chart.point_at(texel) + clearance_m * chart.normal, chart.normal, start)
        } else {
            let index = (texel.y - layout.first_vertex_row) * layout.size.x + texel.x;
            let vertex = furniture.vertices[(index as usize).min(furniture.vertices.len() - 1)];
            // A corner is often buried in the next board, so its light is taken from well clear of it.
            self.light(
                (vertex.position + 0.05 * vertex.normal).max(Vec3::Y * 0.03 - vec3(99.0, 0.0, 99.0)),
                vertex.normal,
                0.0,
            )
        };
        Rgba(to_srgb((MAP_SHARE * light).min(Vec3::ONE).extend(1.0)))
    }
}

#[test]
fn the_stored_light_is_that_of_todays_rooms() {
    for (large, name) in [(false, "small"), (true, "large")] {
        let baker = Baker::new(large);
        let size = baker.room.layout.size;
        if std::env::var_os("OCULARIUM_REFRESH").is_some() {
            let texels =
                (0..size.x * size.y).into_par_iter().flat_map_iter(|at| baker.texel(uvec2(at % size.x, at / size.x)).0);
            let picture = RgbaImage::from_raw(size.x, size.y, texels.collect()).unwrap();
            picture.save(format!("{}/assets/pub/light-{name}.webp", env!("CARGO_MANIFEST_DIR"))).unwrap();
            continue;
        }
        let stored = light_map(large).image;
        assert_eq!(UVec2::from(stored.dimensions()), size, "bake the {name} room's light afresh");
        let mut rng = Rng::with_seed(1);
        let texels = (0..300).map(|_| uvec2(rng.u32(..size.x), rng.u32(..size.y)));
        let stale = texels.filter(|&texel| baker.texel(texel)[1].abs_diff(stored[texel.into()][1]) > 4).count();
        assert!(stale < 3, "bake the {name} room's light afresh: {stale} of 300 texels differ");
    }
}

#[test]
fn a_chair_shades_the_floor_under_it() {
    let plan = Plan::new(false);
    let [floor, ..] = Chart::all(&plan);
    let stored = light_map(false).image;
    let light_at = |place: Vec2| from_srgb(stored[floor.place_of(vec3(place.x, 0.0, place.y)).as_uvec2().into()].0).y;
    for seat in plan.seats() {
        let before_chair = plan::centre(seat.cell);
        let under_chair = before_chair - 0.39 * Vec2::from_angle(-seat.heading).rotate(Vec2::Y);
        let [shaded, open] = [under_chair, before_chair + Vec2::Y * 0.6].map(light_at);
        assert!(shaded < 0.75 * open, "{shaded} under the chair, and {open} before it");
    }
}
