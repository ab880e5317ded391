//! Light on its way into the large eye.
//!
//! At this scale the object would be metres away and its image a speck. So the rays are traced from its true distance
//! but much further off the axis, and a screen draws it close by.

use glam::{Affine3A, DVec2, DVec3, FloatExt, Quat, Vec3, Vec4, vec2, vec3};
use smallvec::SmallVec;

use super::painter::Painter;
use super::retinal_image;
use crate::anatomy::eye::from_optics;
use crate::anatomy::eye::interior::Interior;
use crate::exhibit::object::ruler_share;
use crate::exhibit::readouts::is_sharp;
use crate::exhibit::state::Exhibit;
use crate::rig::Side;
use crate::rig::optics::{DISPERSION, Optics, Path, Surface};
use crate::scene::colour::rgb;
use crate::scene::material::{Ribbon, Solid};
use crate::scene::mesh::Mesh;
use crate::scene::{Draw, Material};

const SPECTACLE_RADIUS_MM: f64 = 8.0;
const SPECTACLE_EXAGGERATION: f64 = 12.0;
/// The strongest glasses bend the drawn rays as a thin lens of this power would.
const DRAWN_POWER_PER_MM: f32 = 0.06;
/// In front of the cornea, where rays from an unseen object fade in: with nothing there, and with glasses or a pinhole.
const FADE_IN_MM: [f64; 2] = [11.5, 17.5];
/// Behind the cornea, where the pupil seems to be.
const PUPIL_MM: f64 = 3.0;
/// Where an unseen object is taken to be drawn, at its nearest and its furthest.
const UNSEEN_MM: [f64; 2] = [14.0, 70.0];
const DRAWN_HALF_HEIGHT_MM: f64 = 3.6;
/// Where the rays cross the pupil, as shares of its radius.
const FAN: [f64; 3] = [-0.92, 0.0, 0.92];
const PULSE_SPACING_MM: f32 = 9.0;
const PULSE_MM_S: f64 = 9.0;
/// The object's top and its foot, and the colour of the rays from each.
pub const SOURCES: [(f64, u32); 2] = [(1.0, 0xfff2a0), (-1.0, 0x70e8ff)];
const BLUE_GREEN_RED: [u32; 3] = [0x2040ff, 0x20e030, 0xff2018];

/// Where the object is drawn.
#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    /// It is somewhere else, but its image grows as it comes near.
    Unseen,
    /// At this distance from the cornea, with the rays running all the way from it.
    Drawn { distance_mm: f32 },
}

impl Source {
    /// How far from the cornea it is drawn, or is taken to be.
    fn distance_mm(self, exhibit: &Exhibit) -> f64 {
        match self {
            Source::Unseen => UNSEEN_MM[0].lerp(UNSEEN_MM[1], ruler_share(exhibit.settings.object_m.length()).into()),
            Source::Drawn { distance_mm } => distance_mm.into(),
        }
    }

    /// A point of the object at its true distance in the optics' frame, from -1 at its foot to 1 at its top.
    pub fn point(self, exhibit: &Exhibit, up: f64) -> DVec3 {
        let true_mm = (1000.0 * exhibit.state.target_distance_m).clamp(30.0, 1e7);
        let height_mm = DRAWN_HALF_HEIGHT_MM * (true_mm + PUPIL_MM) / (self.distance_mm(exhibit) + PUPIL_MM);
        DVec3::new(0.0, up * height_mm, -true_mm)
    }
}

pub fn draw(painter: &mut Painter, interior: &Interior, source: Source) {
    if painter.exhibit.shows_butterfly() {
        retinal_image::draw(painter, interior, source, true);
    }
    beams(painter, &interior.optics, source);
    if let Some(surfaces) = interior.optics.glasses {
        spectacle_lens(painter, surfaces);
    }
    if interior.optics.pinhole {
        pinhole(painter);
    }
}

fn beams(painter: &mut Painter, optics: &Optics, source: Source) {
    let exhibit = painter.exhibit;
    let in_colours = exhibit.settings.viewing.colours;
    // Within the depth of focus the rays meet on the retina, to the width of their lines.
    let marks_focus = in_colours || exhibit.settings.subject.pinhole || !is_sharp(exhibit, Side::Right);
    let phase_mm = (exhibit.state.time_s * PULSE_MM_S % f64::from(PULSE_SPACING_MM)) as f32;
    let is_joined = source != Source::Unseen && exhibit.shows_butterfly();
    let entry_z = from_optics(DVec3::NEG_Z * FADE_IN_MM[usize::from(optics.glasses.is_some() || optics.pinhole)]).z;
    let glasses_d = exhibit.settings.subject.spectacles_d(crate::rig::Side::Right) as f32;
    let beams = painter.scene.dynamic(|mesh| {
        for (up, colour) in SOURCES {
            // A butterfly's top and foot are on its wings, to one side of its middle.
            let on_wing = DVec3::new(0.0, 0.72 * up, 0.55 + 0.15 * up) * DRAWN_HALF_HEIGHT_MM;
            let start = is_joined.then(|| from_optics(on_wing - DVec3::Z * source.distance_mm(exhibit)));
            let fan = Fan { source: source.point(exhibit, up), start, entry_z, glasses_d, phase_mm, marks_focus };
            if in_colours {
                for (light, colour) in DISPERSION.into_iter().zip(BLUE_GREEN_RED) {
                    fan.add(mesh, &optics.in_colour(light), rgb(colour));
                }
            } else {
                fan.add(mesh, optics, rgb(colour));
            }
        }
    });
    // They stand just in front of the cut face, so that it does not hide them.
    let before_cut = exhibit.room_from_eye() * Affine3A::from_translation(Vec3::NEG_X * 0.05);
    // The three colours add up to white until they part.
    let ribbon = if in_colours { Ribbon::LIGHT } else { Ribbon::LINE };
    painter.scene.add(Draw::new(Material::Ribbon(ribbon), beams, before_cut));
}

/// The object, at this distance from the cornea.
pub fn draw_object(painter: &mut Painter, distance_mm: f32) {
    let exhibit = painter.exhibit;
    if !exhibit.shows_butterfly() {
        return;
    }
    let eye_from_object = Affine3A::from_scale_rotation_translation(
        Vec3::splat(2.0 * DRAWN_HALF_HEIGHT_MM as f32 / painter.assets.object.height),
        Quat::from_rotation_y(-1.7),
        from_optics(DVec3::NEG_Z * f64::from(distance_mm)),
    );
    super::object::add(painter, exhibit.room_from_eye() * eye_from_object, 0.45);
}

/// In section, as the eye is. Its faces curve by only a fraction of a millimetre, so they are exaggerated.
fn spectacle_lens(painter: &mut Painter, [front, back]: [Surface; 2]) {
    let thickness_mm = |radius_mm: f64| back.depth_mm(radius_mm) - front.depth_mm(radius_mm);
    let thinnest_mm = thickness_mm(0.0).min(thickness_mm(SPECTACLE_RADIUS_MM));
    let middle_mm = from_optics(DVec3::Z * front.vertex_mm.midpoint(back.vertex_mm)).z;
    let edges = |step: i8| {
        let height_mm = SPECTACLE_RADIUS_MM * f64::from(step) / 8.0;
        let half_mm = 0.25 + 1.5 * (SPECTACLE_EXAGGERATION * (thickness_mm(height_mm) - thinnest_mm) / 3.0).tanh();
        [-half_mm, half_mm].map(|aside_mm| vec2(middle_mm + aside_mm as f32, height_mm as f32))
    };
    let outline = (-8..=8).map(|step| edges(step)[0]).chain((-8..=8).rev().map(|step| edges(step)[1]));
    let cut = painter.exhibit.room_from_eye() * Affine3A::from_rotation_y(-std::f32::consts::FRAC_PI_2);
    painter.add_flat(cut, |canvas| {
        canvas.band((-8..=8).map(edges), rgb(0xb0e0f0).with_w(0.22));
        canvas.line(outline.chain([edges(-8)[0]]), 0.14, rgb(0xd8f2fa));
    });
}

fn pinhole(painter: &mut Painter) {
    let at_mm = from_optics(DVec3::NEG_Z * 12.0).z;
    let plate = painter
        .assets
        .kept
        .get((), |mesh| _ = mesh.add_lathe(&[vec2(7.0, at_mm), vec2(0.5, at_mm)], 32, |_, vertex| vertex));
    let finish = Solid::dielectric(0.7, 0.5).glowing(0.1);
    painter.scene.add(Draw::new(finish, plate, painter.exhibit.room_from_eye()).coloured(rgb(0x566070)));
}

/// The rays from one point of the object.
struct Fan {
    /// In the optics' frame.
    source: DVec3,
    /// Where they are drawn from, if they do not fade in.
    start: Option<Vec3>,
    /// Where they fade in otherwise.
    entry_z: f32,
    glasses_d: f32,
    phase_mm: f32,
    marks_focus: bool,
}

impl Fan {
    fn add(&self, mesh: &mut Mesh, optics: &Optics, colour: Vec4) {
        let paths: SmallVec<[Path; FAN.len()]> =
            FAN.iter().filter_map(|&height| optics.trace_through(self.source, DVec2::Y * height)).collect();
        for path in &paths {
            self.add_ray(mesh, path, optics.glasses.is_some(), colour);
        }
        if let [upper, .., lower] = &paths[..]
            && self.marks_focus
        {
            add_focus(mesh, [upper, lower], colour);
        }
    }

    fn add_ray(&self, mesh: &mut Mesh, path: &Path, has_glasses: bool, colour: Vec4) {
        let mut points: SmallVec<[Vec3; 8]> = path.points.iter().copied().map(from_optics).collect();
        let entry_z = self.entry_z;
        let first_hit = points[1];
        let entry = first_hit + (points[0] - first_hit) * (entry_z - first_hit.z) / (points[0].z - first_hit.z);
        points[0] = self.start.unwrap_or(entry.lerp(first_hit, 0.25));
        if let Some(start) = self.start.filter(|_| has_glasses) {
            let at_glasses = through_glasses(start, points[1].midpoint(points[2]).z, points[3], self.glasses_d);
            points.remove(2);
            points[1] = at_glasses;
        }
        if self.start.is_none() {
            mesh.add_ribbon(&[entry, points[0]], |share| (0.04, colour.with_w(colour.w * share)));
        }
        mesh.add_ribbon(&points, |_| (0.04, colour));
        // Bright pulses run inwards, so that nobody takes the rays for sight leaving the eye.
        let first = (-(points[0].z - entry_z) / PULSE_SPACING_MM).floor() as i16 - 1;
        for pulse in first..5 {
            let z = entry_z - self.phase_mm - PULSE_SPACING_MM * f32::from(pulse);
            if let (Some(tail), Some(head)) = (at_z(&points, z + 1.1), at_z(&points, z)) {
                add_pulse(mesh, [tail, head], 0.155, colour);
            }
        }
    }
}

pub fn add_pulse(mesh: &mut Mesh, [tail, head]: [Vec3; 2], half_width: f32, colour: Vec4) {
    mesh.add_ribbon(&[tail, tail.lerp(head, 0.45), head], |share| (half_width * 4.0 * share * (1.0 - share), colour));
}

/// Where a drawn ray crosses the glasses on its way to the cornea. The true place would do for an object at its true
/// distance. From the drawn one, every lens would then seem to gather the light.
fn through_glasses(start: Vec3, glasses_z: f32, on_cornea: Vec3, glasses_d: f32) -> Vec3 {
    let power_per_mm = DRAWN_POWER_PER_MM * (glasses_d / 3.0).tanh();
    let [before_mm, after_mm] = [(start.z - glasses_z).max(1.0), glasses_z - on_cornea.z];
    let weights = vec2(before_mm, after_mm).recip();
    let weighted = weights.x * start.truncate() + weights.y * on_cornea.truncate();
    (weighted / (weights.element_sum() - power_per_mm)).extend(glasses_z)
}

/// Where the rays from the object's middle meet, in the large eye's frame, if that is plainly off the retina.
pub fn missed_focus(exhibit: &Exhibit) -> Option<Vec3> {
    let subject = &exhibit.settings.subject;
    let is_round = subject.astigmatism_d == subject.glasses_cylinder_d && !subject.pinhole;
    let has_target = exhibit.settings.object_shown || exhibit.arrangement.drives_eyes;
    if !has_target || !is_round || is_sharp(exhibit, Side::Right) {
        return None;
    }
    let optics = exhibit.interior().optics;
    let [upper, lower] =
        [FAN[2], FAN[0]].map(|height| optics.trace_through(Source::Unseen.point(exhibit, 0.0), DVec2::Y * height));
    Some(from_optics(upper?.closest_approach(&lower?)))
}

fn add_focus(mesh: &mut Mesh, [upper, lower]: [&Path; 2], colour: Vec4) {
    let focus = upper.closest_approach(lower);
    if !(10.0..40.0).contains(&focus.z) {
        return;
    }
    // Rays that would meet behind the retina are carried on in dashes, to show where.
    for path in [upper, lower] {
        let landing = path.points[path.points.len() - 1];
        if landing.z < focus.z {
            let dashes = (landing.distance(focus) / 0.7).ceil();
            for dash in 0..dashes as u8 {
                let ends = [0.5, 1.0].map(|along| from_optics(landing.lerp(focus, (f64::from(dash) + along) / dashes)));
                mesh.add_ribbon(&ends, |_| (0.035, colour.with_w(0.7)));
            }
        }
    }
    let spot = [-1.0, -0.7, 0.0, 0.7, 1.0].map(|along| from_optics(focus) + vec3(-0.2, 0.0, 0.3 * along));
    mesh.add_ribbon(&spot, |share| (0.3 * (4.0 * share * (1.0 - share)).sqrt(), colour));
}

fn at_z(points: &[Vec3], z: f32) -> Option<Vec3> {
    let leg = points.windows(2).find(|leg| (leg[1].z..leg[0].z).contains(&z))?;
    Some(leg[0].lerp(leg[1], (leg[0].z - z) / (leg[0].z - leg[1].z)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn drawn_rays_bend_away_from_the_axis_at_minus_glasses_and_towards_it_at_plus() {
        let on_cornea = vec3(0.0, 1.4, 13.0);
        for (distance_mm, glasses_d) in [2.5, 10.0, 60.0].into_iter().flat_map(|mm| [-6.0, -3.0, 3.0].map(|d| (mm, d)))
        {
            let start = vec3(0.0, 2.6, 25.0 + distance_mm);
            let crossing = through_glasses(start, 25.0, on_cornea, glasses_d);
            let slope = |from: Vec3, to: Vec3| (to.y - from.y) / (from.z - to.z);
            let outward_bend = slope(crossing, on_cornea) - slope(start, crossing);
            assert!(outward_bend * glasses_d.signum() < -0.04, "{distance_mm} mm, {glasses_d} D: {outward_bend}");
        }
    }
}
