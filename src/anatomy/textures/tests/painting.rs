//! Paints `assets/textures` from seeds, which is too slow for a start-up.

use fastrand::Rng;
use glam::{FloatExt, Vec2, Vec3, vec2, vec4};

use super::super::chart;
use super::noise::{cellular, cloudy, smooth};
use super::vessel_map::VesselMap;
use crate::maths::smoothstep;
use crate::scene::colour::rgb;
use crate::scene::texture::Texture;

const CHART_PIXELS: u32 = 768;

pub fn iris_tissue() -> Texture {
    Texture::bake(1024, 192, false, |point| {
        let share = point.y;
        // The collarette is a jagged ring about a third of the way out.
        let collarette =
            0.25 + 0.1 * smooth(point.with_y(0.0), [19, 1], 1) + 0.05 * smooth(point.with_y(0.0), [47, 1], 2);
        let outside = smoothstep(-0.03, 0.05, share - collarette);
        let ridge = smoothstep(0.085, 0.0, (share - collarette).abs());

        let wavy =
            point + Vec2::X * (0.011 * (smooth(point, [26, 5], 3) - 0.5) + 0.003 * (smooth(point, [70, 13], 4) - 0.5));
        let fibres =
            0.42 * smooth(wavy, [230, 3], 5) + 0.26 * smooth(wavy, [470, 6], 6) + 0.32 * smooth(wavy, [71, 3], 7);

        let (to_crypt, crypt_random) = cellular(wavy, [34, 4], 8);
        let crypt_zone = smoothstep(0.0, 0.07, share - collarette)
            * (smoothstep(0.7, 0.45, share) + 0.4 * smoothstep(0.75, 0.85, share));
        let crypt_size = 0.46 * crypt_zone * smoothstep(0.2, 0.8, crypt_random);
        let crypt = smoothstep(crypt_size, 0.45 * crypt_size - 1e-3, to_crypt);
        let crypt_rim = smoothstep(0.16, 0.0, (to_crypt - crypt_size - 0.06).abs()) * smoothstep(0.1, 0.3, crypt_size);

        let rings = (share + 0.05 * smooth(point, [11, 1], 9)) * 9.0;
        let furrow = smoothstep(0.14, 0.0, (rings.fract() - 0.5).abs())
            * smoothstep(0.55, 0.68, share)
            * smoothstep(0.42, 0.62, smooth(point, [9, 9], 10));
        let ruff = smoothstep(0.06, 0.03, share - 0.022 * smooth(point.with_y(0.0), [80, 1], 11));

        let body = (0.5 + 1.35 * (fibres - 0.5)) * 0.8.lerp(1.0, outside)
            + 0.13 * ridge
            + 0.17 * crypt_rim
            + 0.25 * (cloudy(point, [9, 3], 12) - 0.5);
        let pigment =
            0.62 * smoothstep(0.26, -0.04, share - collarette) + 0.1 * ridge + 0.75 * cloudy(wavy, [23, 3], 13) - 0.2;
        let height = 0.4 + 0.28 * ridge + 0.25 * (fibres - 0.5) - 0.28 * crypt - 0.12 * furrow;
        vec4(body * (1.0 - 0.72 * crypt) * (1.0 - 0.4 * furrow), pigment, height, ruff)
    })
}

pub fn sclera() -> Texture {
    let mut deep = VesselMap::new(CHART_PIXELS);
    let mut shallow = VesselMap::new(CHART_PIXELS);
    let rng = &mut Rng::with_seed(5);
    for trunk in 0..64 {
        let round = Vec2::from_angle(std::f32::consts::TAU * (trunk as f32 + rng.f32()) / 64.0);
        // Most run in from the two corners.
        let (layer, width_mm) =
            if trunk % 3 == 0 { (&mut deep, 0.34) } else { (&mut shallow, 0.05 + 0.1 * rng.f32() * round.x.abs()) };
        let start = (round * 11.8).extend(3.0 - 9.0 * rng.f32());
        grow(layer, VesselTip { at: start, heading: Vec3::Z, width_mm }, rng);
    }
    let [white, pink, blue, red] = [0xebe4dc, 0xe6c6bc, 0xa89cb4, 0xc0403c].map(rgb);
    Texture::bake(CHART_PIXELS, CHART_PIXELS, true, |point| {
        let flush =
            smoothstep(0.15, 0.33, point.distance(Vec2::splat(0.5))) * (0.25 + 0.6 * smooth(point, [22, 22], 1));
        let colour = white.lerp(pink, flush).lerp(blue, 0.2 * deep.at(point)).lerp(red, 0.62 * shallow.at(point));
        let ripple = smooth(point, [90, 90], 2);
        colour.with_w(ripple)
    })
}

pub fn pores() -> Texture {
    const SIZE: u32 = 256;
    let height = |point: Vec2| smoothstep(0.0, 0.42, cellular(point, [44, 44], 3).0) + 0.7 * smooth(point, [96, 64], 9);
    Texture::bake(SIZE, SIZE, false, |point| {
        let here = height(point);
        let slope = vec2(here - height(point + Vec2::X / SIZE as f32), here - height(point + Vec2::Y / SIZE as f32));
        (0.5 + 0.45 * slope).extend(cloudy(point, [9, 9], 20)).extend(cloudy(point, [36, 36], 30))
    })
}

#[derive(Clone, Copy)]
struct VesselTip {
    at: Vec3,
    heading: Vec3,
    width_mm: f32,
}

/// A branching walk forwards over the globe, which ends short of the limbus.
fn grow(map: &mut VesselMap, mut tip: VesselTip, rng: &mut Rng) {
    const STEP_MM: f32 = 0.06;
    let radius = tip.at.length();
    let mut curl = 0.0;
    while tip.at.z < 9.6 && tip.width_mm > 0.022 {
        let normal = tip.at / radius;
        curl = 0.9 * curl + 0.045 * (rng.f32() - 0.5);
        tip.heading = (tip.heading + normal.cross(tip.heading) * curl + 0.014 * Vec3::Z)
            .reject_from_normalized(normal)
            .normalize();
        tip.at = (tip.at + tip.heading * STEP_MM).normalize() * radius;
        tip.width_mm *= 0.9965;
        map.paint_disc(chart(tip.at), tip.width_mm / 2.0 / (4.0 * radius));
        if rng.f32() < 0.017 {
            let aside = normal.cross(tip.heading) * if rng.bool() { 0.9 } else { -0.9 };
            grow(
                map,
                VesselTip { heading: (tip.heading + aside).normalize(), width_mm: 0.6 * tip.width_mm, ..tip },
                rng,
            );
        }
    }
}
