//! The pub's light: its lamps, and the picture into which they and their shadows are baked.
//!
//! The picture has two rows of plain light, a chart of each of the room's six sides, and then a texel for each vertex of
//! the furniture.

use glam::{UVec2, Vec2, Vec3, uvec2, vec2, vec3};

use super::crowd::plan::Plan;
use crate::maths::smoothstep;

const TEXEL_M: f32 = 0.05;
const CEILING_M: f32 = 3.0;
pub const PLAIN_ROWS: u32 = 2;
/// The picture holds this share of the light, as `shaders/people.wgsl` knows.
pub const MAP_SHARE: f32 = 0.4;

#[derive(Clone, Copy)]
pub struct Lamp {
    pub position: Vec3,
    power: Vec3,
    /// How much of its light a shade keeps from the sides and from above.
    shading: f32,
    /// The radius of the glow in the air round it.
    pub halo_m: f32,
}

/// The pieces that give light, with each lamp in its piece's own frame.
const LAMPS: [(&str, Lamp); 7] = [
    ("lamp", lamp(vec3(0.0, 2.26, 0.0), vec3(2.7, 2.1, 1.4), 0.94, 0.5)),
    ("sconce", lamp(vec3(0.0, 1.98, 0.22), vec3(0.7, 0.48, 0.25), 0.0, 0.3)),
    ("cupboard", lamp(vec3(0.0, 2.1, 0.6), vec3(0.6, 0.44, 0.26), 0.3, 0.0)),
    ("jukebox", lamp(vec3(0.0, 1.0, 0.6), vec3(0.25, 0.1, 0.12), 0.0, 0.0)),
    ("television", lamp(vec3(0.0, 1.95, 0.6), vec3(0.1, 0.16, 0.28), 0.0, 0.0)),
    ("table", lamp(vec3(0.0, 1.15, 0.0), vec3(0.11, 0.065, 0.025), 0.0, 0.12)),
    ("low-table", lamp(vec3(0.0, 0.85, 0.0), vec3(0.11, 0.065, 0.025), 0.0, 0.12)),
];

const fn lamp(position: Vec3, power: Vec3, shading: f32, halo_m: f32) -> Lamp {
    Lamp { position, power, shading, halo_m }
}

impl Lamp {
    pub fn all(plan: &Plan) -> Vec<Lamp> {
        let placed = plan.furniture().into_iter().filter_map(|(name, pub_from_piece)| {
            let &(_, lamp) = LAMPS.iter().find(|(piece, _)| *piece == name)?;
            Some(Lamp { position: pub_from_piece.transform_point3(lamp.position), ..lamp })
        });
        placed.collect()
    }

    /// What falls on a surface at `point` that faces it.
    pub fn light_at(&self, point: Vec3) -> Vec3 {
        let way = point - self.position;
        let shaded = self.shading * smoothstep(0.97, 0.55, -way.normalize_or_zero().y);
        self.power * (1.0 - shaded) / (0.3 + way.length_squared())
    }
}

/// What multiplies the light on someone who stands there. They are never too dim for their eyes to be seen.
pub fn on_person(lamps: &[Lamp], place: Vec2) -> Vec3 {
    let light: Vec3 = lamps.iter().map(|lamp| lamp.light_at(vec3(place.x, 1.0, place.y))).sum();
    0.36 + 0.62 * light / (light.y + 0.7)
}

/// One side of the room, and its rows of the picture.
#[derive(Clone, Copy)]
pub struct Chart {
    pub normal: Vec3,
    corner: Vec3,
    /// Across the picture and down it.
    axes: [Vec3; 2],
    pub first_row: u32,
    pub size: UVec2,
}

impl Chart {
    /// The floor, the ceiling and the four walls.
    pub fn all(plan: &Plan) -> [Chart; 6] {
        let [low, high] = plan.bounds_m();
        let size_m = high - low;
        let mut next_row = PLAIN_ROWS;
        [
            (Vec3::Y, vec3(low.x, 0.0, low.y), [Vec3::X, Vec3::Z], size_m),
            (Vec3::NEG_Y, vec3(low.x, CEILING_M, low.y), [Vec3::X, Vec3::Z], size_m),
            (Vec3::Z, vec3(low.x, 0.0, low.y), [Vec3::X, Vec3::Y], vec2(size_m.x, CEILING_M)),
            (Vec3::NEG_Z, vec3(low.x, 0.0, high.y), [Vec3::X, Vec3::Y], vec2(size_m.x, CEILING_M)),
            (Vec3::X, vec3(low.x, 0.0, low.y), [Vec3::Z, Vec3::Y], vec2(size_m.y, CEILING_M)),
            (Vec3::NEG_X, vec3(high.x, 0.0, low.y), [Vec3::Z, Vec3::Y], vec2(size_m.y, CEILING_M)),
        ]
        .map(|(normal, corner, axes, size_m)| {
            let size = (size_m / TEXEL_M).round().as_uvec2();
            next_row += size.y;
            Chart { normal, corner, axes, first_row: next_row - size.y, size }
        })
    }

    /// The place in the picture, in texels, of a point on it or near it.
    pub fn place_of(&self, point: Vec3) -> Vec2 {
        let on_chart = Vec2::from(self.axes.map(|axis| axis.dot(point - self.corner) / TEXEL_M));
        on_chart.clamp(Vec2::splat(0.5), self.size.as_vec2() - 0.5) + Vec2::Y * self.first_row as f32
    }

    /// The point of the room that a texel of its own rows stands for.
    #[cfg(test)]
    pub fn point_at(&self, texel: UVec2) -> Vec3 {
        let on_chart = ((texel - uvec2(0, self.first_row)).min(self.size - 1).as_vec2() + 0.5) * TEXEL_M;
        self.corner + self.axes[0] * on_chart.x + self.axes[1] * on_chart.y
    }
}

/// Where the furniture's texels are.
#[derive(Clone, Copy)]
pub struct Layout {
    pub size: UVec2,
    pub first_vertex_row: u32,
}

impl Layout {
    pub fn new(charts: &[Chart; 6], furniture_vertices: usize) -> Layout {
        let width = charts[0].size.max_element();
        let first_vertex_row = charts[5].first_row + charts[5].size.y;
        Layout { size: uvec2(width, first_vertex_row + (furniture_vertices as u32).div_ceil(width)), first_vertex_row }
    }

    pub fn texel_of(&self, vertex: usize) -> UVec2 {
        uvec2(vertex as u32 % self.size.x, self.first_vertex_row + vertex as u32 / self.size.x)
    }
}
