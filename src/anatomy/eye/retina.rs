//! The back of a right eye. Places are millimetres over the retina from the fovea, with +X nasal and +Y up.

use std::f32::consts::PI;

use glam::{Vec2, Vec3, Vec3Swizzles, Vec4, vec2};

use super::interior::{DISC_MM, ORA_SERRATA};
use crate::maths::smoothstep;
use crate::rig::optics::RETINA_RADIUS_MM;
use crate::scene::colour::rgb;

pub const RADIUS_MM: f32 = RETINA_RADIUS_MM as f32;
pub const EDGE_MM: f32 = RADIUS_MM * (PI - ORA_SERRATA);
/// Across and up (Kolb and others, Webvision).
pub const DISC_SIZE_MM: Vec2 = vec2(1.75, 1.86);
/// The usual clinical sizes.
const MACULA_MM: f32 = 5.5;
pub const FOVEA_MM: f32 = 1.5;
pub const VEIN: u32 = 0x6c1420;
pub const ARTERY: u32 = 0xb82820;

/// The light-sensing cells at one distance from the fovea's centre.
#[derive(Clone, Copy)]
pub struct Receptors {
    pub from_fovea_mm: f32,
    pub cones_per_mm2: f32,
    pub rods_per_mm2: f32,
    pub cone_width_mm: f32,
}

/// On the temporal side. The cones' densities are from Curcio 1990's graph; the rods' and the widths are recalled.
pub const RECEPTORS: [Receptors; 7] = [
    receptors(0.0, 196.0, 0.0, 2.6),
    receptors(0.2, 79.0, 2.0, 3.7),
    receptors(0.5, 38.0, 35.0, 4.6),
    receptors(1.0, 20.0, 70.0, 5.4),
    receptors(2.0, 11.6, 110.0, 6.2),
    receptors(5.0, 5.7, 140.0, 7.2),
    receptors(10.0, 3.9, 100.0, 7.8),
];

const fn receptors(from_fovea_mm: f32, thousand_cones: f32, thousand_rods: f32, cone_um: f32) -> Receptors {
    Receptors {
        from_fovea_mm,
        cones_per_mm2: 1e3 * thousand_cones,
        rods_per_mm2: 1e3 * thousand_rods,
        cone_width_mm: cone_um / 1e3,
    }
}

impl Receptors {
    /// On the temple's side, away from the disc.
    pub fn place(self) -> Vec2 {
        Vec2::NEG_X * self.from_fovea_mm
    }
}

/// In the frame of an eye of normal length.
pub fn in_eye(place: Vec2) -> Vec3 {
    let (aside, behind) = (place.length() / RADIUS_MM).sin_cos();
    RADIUS_MM * (place.normalize_or_zero() * aside).extend(-behind)
}

pub fn disc_centre() -> Vec2 {
    DISC_MM.xy().normalize() * RADIUS_MM * DISC_MM.xy().length().atan2(-DISC_MM.z)
}

/// Its colour as an ophthalmoscope shows it, under the vessels. `in_disc` is 1 on the disc's rim, and `tessellation`
/// is how far the choroid's own vessels show through.
pub fn colour(from_fovea_mm: f32, in_disc: f32, tessellation: f32) -> Vec4 {
    let [orange, choroid, periphery, macula, fovea, rim, cup] =
        [0xdc7442, 0xc05634, 0xb85a3c, 0xa84824, 0x6c280f, 0xf4b078, 0xfff0c8].map(rgb);
    let outwards = smoothstep(2.0, 14.0, from_fovea_mm);
    orange
        .lerp(periphery, 0.7 * outwards)
        .lerp(choroid, 0.3 * outwards * tessellation)
        .lerp(macula, 0.8 * smoothstep(0.62 * MACULA_MM, 0.3, from_fovea_mm))
        .lerp(fovea, 0.9 * smoothstep(0.6 * FOVEA_MM, 0.1, from_fovea_mm))
        .lerp(rim, smoothstep(1.1, 0.88, in_disc))
        .lerp(cup, smoothstep(0.55, 0.2, in_disc))
}

/// The veins and the arteries of the fundus's texture, as points of a place and a width. A width of 0 ends a vessel.
pub fn vessels() -> [Vec<Vec3>; 2] {
    let files: [&[u8]; 2] =
        [include_bytes!("../../../assets/textures/veins.bin"), include_bytes!("../../../assets/textures/arteries.bin")];
    files.map(|bytes| {
        let micrometres: Vec<f32> = bytes.as_chunks().0.iter().map(|&pair| i16::from_le_bytes(pair).into()).collect();
        micrometres.as_chunks().0.iter().map(|&point| Vec3::from(point) / 1000.0).collect()
    })
}
