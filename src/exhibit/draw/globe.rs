//! An eyeball, seen from outside.

use glam::{Affine3A, DQuat, Vec2, Vec3, Vec3Swizzles, Vec4};

use super::assets::Assets;
use super::looks::Looks;
use crate::anatomy::eye::IRIS_PLANE_MM;
use crate::anatomy::face::SPACING_MM;
use crate::exhibit::tools::retinoscope::STREAK_HALF_WIDTH_MM;
use crate::lids::{MARGIN_POINTS, Margin};
use crate::maths::smoothstep;
use crate::rig::optics::PUPIL_MAGNIFICATION;
use crate::rig::{Condition, Side};
use crate::scene::material::Eye;
use crate::scene::{Draw, Material};

/// An examiner dims the room, so that its lamps are not taken for their own light.
const OTHER_REFLECTIONS: f32 = 0.03;
/// So that a face's two irises differ.
const OTHER_IRIS_TURN: f32 = 0.37;

/// A whole eyeball, with the margins of any lids that shade it.
pub fn eyeball(
    assets: &Assets,
    looks: &Looks,
    side: Side,
    room_from_globe: Affine3A,
    lids: Option<&[Margin; 2]>,
) -> Draw {
    let eye = &looks.state.eyes[side];
    let traits = looks.id.traits();
    let mut values = Eye {
        rotation: DQuat::from_array(eye.rotation).as_quat().into(),
        margins: [[0.0; 8]; 2],
        streak: [0.0; 4],
        fixation_light: Vec4::W.into(),
        reflex_mm: Vec2::ZERO,
        reflex_brightness: 0.0,
        corners: Vec2::X,
        lid_shade: 0.0,
        pupil_radius_mm: (eye.pupil_mm / PUPIL_MAGNIFICATION / 2.0) as f32,
        iris_plane_mm: IRIS_PLANE_MM,
        iris_turn: traits.iris_turn + OTHER_IRIS_TURN * f32::from(side == Side::Right),
        iris_shade: traits.iris_shade,
        pupillary_zone: traits.pupillary_zone,
        arcus: smoothstep(0.7, 1.0, traits.age),
        cataract: looks.conditions[side].degree(Condition::Cataract) as f32,
        pupil_irregularity: looks.conditions[side].degree(Condition::ArgyllRobertson) as f32,
    };
    if let Some(reflex) = looks.reflex.filter(|reflex| reflex.side == side) {
        values.streak = [reflex.way.x, reflex.way.y, reflex.streak_mm, STREAK_HALF_WIDTH_MM];
        values.reflex_mm = Vec2::new(reflex.middle_mm, reflex.half_width_mm);
        values.reflex_brightness = reflex.brightness;
        values.fixation_light[3] = OTHER_REFLECTIONS;
    }
    if let Some(light_m) = looks.fixation_light_m {
        let to_light = (light_m - Vec3::X * (side.sign() * SPACING_MM / 2000.0) as f32).normalize_or(Vec3::Z);
        values.fixation_light =
            (DQuat::from_array(eye.rotation).as_quat().inverse() * to_light).extend(OTHER_REFLECTIONS).into();
    }
    if let Some(margins) = lids {
        values.corners = [0, MARGIN_POINTS - 1].map(|index| margins[0][index][0].normalize().x).into();
        values.margins = margins.each_ref().map(|margin| elevation_sines(margin, values.corners));
        values.lid_shade = looks.solidity;
    }
    let mesh = if !looks.has_fine_eyes() && lids.is_some() { &assets.coarse_globe } else { &assets.globe };
    let material =
        Material::Eye { values, iris: assets.textures.iris(looks.iris), sclera: assets.textures.sclera.clone() };
    Draw::new(material, mesh, room_from_globe).coloured(looks.sclera_tint()).one_sided()
}

/// At even steps of x from one corner to the other.
fn elevation_sines(margin: &Margin, corners: Vec2) -> [f32; 8] {
    let points = margin.map(|[inner, _]| inner.normalize());
    std::array::from_fn(|sample| {
        let x = corners[0] + (corners[1] - corners[0]) * sample as f32 / 7.0;
        let nearest = points.iter().min_by(|a, b| (a.x - x).abs().total_cmp(&(b.x - x).abs()));
        nearest.map_or(0.0, |point| point.yz().normalize().x)
    })
}
