use glam::{Vec2, vec2};

use crate::maths::smoothstep;

/// How much of each texel of a square chart is vessel.
pub struct VesselMap {
    pixels: u32,
    covers: Vec<f32>,
}

impl VesselMap {
    pub fn new(pixels: u32) -> Self {
        VesselMap { pixels, covers: vec![0.0; (pixels * pixels) as usize] }
    }

    pub fn at(&self, point: Vec2) -> f32 {
        let texel = (point * self.pixels as f32).as_uvec2();
        self.covers[(texel.y * self.pixels + texel.x) as usize]
    }

    pub fn paint_disc(&mut self, centre: Vec2, radius: f32) {
        let centre = centre * self.pixels as f32;
        let radius = radius * self.pixels as f32;
        let low = (centre - radius - 1.0).as_uvec2();
        let high = (centre + radius + 1.0).as_uvec2().min(glam::UVec2::splat(self.pixels - 1));
        for y in low.y..=high.y {
            for x in low.x..=high.x {
                let cover =
                    smoothstep(radius + 0.8, 0.5 * radius - 0.2, centre.distance(vec2(x as f32, y as f32) + 0.5))
                        * (1.3 * radius).min(1.0);
                let texel = &mut self.covers[(y * self.pixels + x) as usize];
                *texel = texel.max(cover);
            }
        }
    }
}
