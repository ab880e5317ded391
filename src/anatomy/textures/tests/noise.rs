//! Noise that repeats after a whole number of cells, for textures that wrap.

use glam::{FloatExt, IVec2, Vec2, ivec2, vec2};

/// From 0 to 1.
fn hash(cell: IVec2, period: IVec2, seed: u32) -> f32 {
    // Few cells need the division, which is slow.
    let within = cell.as_uvec2().cmplt(period.as_uvec2()).all();
    let wrapped = if within { cell } else { cell.rem_euclid(period) };
    let cell = wrapped.as_uvec2();
    let mut bits = cell.x.wrapping_mul(0x8da6_b343) ^ cell.y.wrapping_mul(0xd816_3841) ^ seed.wrapping_mul(0xcb1a_b31f);
    bits = (bits ^ (bits >> 15)).wrapping_mul(0x2c1b_3c6d);
    bits = (bits ^ (bits >> 12)).wrapping_mul(0x297a_2d39);
    (bits >> 8) as f32 / (1 << 24) as f32
}

/// Smooth values from 0 to 1, on `cells` across the unit square.
pub fn smooth(point: Vec2, cells: [i32; 2], seed: u32) -> f32 {
    let period = IVec2::from(cells);
    let scaled = point * period.as_vec2();
    let cell = scaled.floor().as_ivec2();
    let within = scaled - scaled.floor();
    let eased = within * within * (3.0 - 2.0 * within);
    let row = |y| hash(cell + ivec2(0, y), period, seed).lerp(hash(cell + ivec2(1, y), period, seed), eased.x);
    row(0).lerp(row(1), eased.y)
}

/// Three octaves of [`smooth`].
pub fn cloudy(point: Vec2, cells: [i32; 2], seed: u32) -> f32 {
    [(1, 0.52), (2, 0.3), (4, 0.18)]
        .iter()
        .map(|&(times, share)| share * smooth(point, cells.map(|count| count * times), seed + times as u32))
        .sum()
}

/// The distance in cells to the nearest of a scatter of points, and a number from 0 to 1 that is that point's own.
pub fn cellular(point: Vec2, cells: [i32; 2], seed: u32) -> (f32, f32) {
    let period = IVec2::from(cells);
    let scaled = point * period.as_vec2();
    let mut least = f32::INFINITY;
    let mut nearest = IVec2::ZERO;
    for corner in [ivec2(0, 0), ivec2(1, 0), ivec2(0, 1), ivec2(1, 1)] {
        let cell = (scaled - 0.5).floor().as_ivec2() + corner;
        let jitter = vec2(hash(cell, period, seed), hash(cell, period, seed + 1));
        let distance = scaled.distance_squared(cell.as_vec2() + 0.2 + 0.6 * jitter);
        if distance < least {
            least = distance;
            nearest = cell;
        }
    }
    (least.sqrt(), hash(nearest, period, seed + 2))
}
