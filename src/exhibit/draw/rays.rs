//! Light on its way into the large eye.
//!
//! At this scale the object would be metres away and its image a speck. So the rays are traced from its true distance
//! but much further off the axis, and it is drawn close by.

use glam::{Affine3A, DVec2, DVec3, FloatExt, Quat, Vec3, Vec4, vec2, vec3};

use super::painter::Painter;
use super::retinal_image;
use crate::anatomy::eye::from_optics;
use crate::anatomy::eye::interior::Interior;
use crate::exhibit::object::ruler_share;
use crate::exhibit::readouts::is_sharp;
use crate::exhibit::state::Exhibit;
use crate::maths::smoothstep;
use crate::rig::Side;
use crate::rig::optics::{DISPERSION, Optics, Path, Surface};
use crate::scene::colour::rgb;
use crate::scene::material::{Ribbon, Solid};
use crate::scene::mesh::Mesh;
use crate::scene::{Draw, Material};

/// In front of the cornea: where the copy stands at its nearest and its furthest, and where it does behind glasses or a
/// pinhole.
const COPY_MM: [f64; 2] = [6.5, 10.5];
const AIDED_COPY_MM: f64 = 14.5;
const COPY_HALF_HEIGHT_MM: f64 = 1.7;
/// The copy stands so close that its image would outgrow it. So it is traced at this share of its angle, near and far.
const COPY_ANGLE: [f64; 2] = [0.52, 0.36];
const SPECTACLE_RADIUS_MM: f64 = 8.0;
const SPECTACLE_EXAGGERATION: f64 = 12.0;
/// The strongest glasses bend the drawn rays as a thin lens of this power would.
const DRAWN_POWER_PER_MM: f32 = 0.06;
const FADE_IN_MM: f64 = 11.5;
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
const SOURCES: [(f64, u32); 2] = [(1.0, 0xfff2a0), (-1.0, 0x70e8ff)];
const BLUE_GREEN_RED: [u32; 3] = [0x2040ff, 0x20e030, 0xff2018];

/// Where the object is drawn.
#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    /// A small copy stands close by, and the rays run from that.
    Copy,
    /// It is out of the picture, but its image grows as it comes near.
    Unseen,
    /// At this distance from the cornea, with the rays running all the way from it.
    Drawn { distance_mm: f32 },
}

impl Source {
    /// How far from the cornea it is drawn, and half its height.
    pub fn place_mm(self, exhibit: &Exhibit) -> (f64, f64) {
        let share = f64::from(ruler_share(exhibit.settings.object_m.length()));
        match self {
            Source::Unseen => (UNSEEN_MM[0].lerp(UNSEEN_MM[1], share), DRAWN_HALF_HEIGHT_MM),
            Source::Copy => {
                let subject = &exhibit.settings.subject;
                let is_aided = subject.glasses_d != 0.0 || subject.glasses_cylinder_d != 0.0 || subject.pinhole;
                (if is_aided { AIDED_COPY_MM } else { COPY_MM[0].lerp(COPY_MM[1], share) }, COPY_HALF_HEIGHT_MM)
            }
            Source::Drawn { distance_mm } => (distance_mm.into(), DRAWN_HALF_HEIGHT_MM),
        }
    }

    /// From 0 to 1: how far a copy has receded. It shrinks, and its rays part from it to come in parallel.
    fn remoteness(self, exhibit: &Exhibit) -> f32 {
        f32::from(self == Source::Copy) * smoothstep(0.4, 2.5, exhibit.settings.object_m.length() as f32)
    }

    /// A point of the object at its true distance in the optics' frame, from -1 at its foot to 1 at its top.
    pub fn point(self, exhibit: &Exhibit, up: f64) -> DVec3 {
        let (drawn_mm, half_height_mm) = self.place_mm(exhibit);
        let distance_mm = (1000.0 * exhibit.state.target_distance_m).clamp(30.0, 1e7);
        let of_copy = COPY_ANGLE[0].lerp(COPY_ANGLE[1], self.remoteness(exhibit).into());
        let share = if self == Source::Copy { of_copy } else { 1.0 };
        DVec3::new(0.0, up * share * half_height_mm * (distance_mm + PUPIL_MM) / (drawn_mm + PUPIL_MM), -distance_mm)
    }
}

pub fn draw(painter: &mut Painter, interior: &Interior, source: Source) {
    if painter.exhibit.settings.object_shown && !painter.exhibit.object_is_finger {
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
    let beams = painter.scene.dynamic(|mesh| {
        for (up, colour) in SOURCES {
            let (distance_mm, half_height_mm) = source.place_mm(exhibit);
            let is_joined = source != Source::Unseen && exhibit.settings.object_shown && !exhibit.object_is_finger;
            // A butterfly's top and foot are on its wings, to one side of its middle.
            let on_wing = DVec3::new(0.0, 0.72 * up, 0.55 + 0.15 * up) * half_height_mm;
            let stretch = 1.0 + 30.0 * f64::from(source.remoteness(exhibit)).powi(2);
            let from_pupil = on_wing - DVec3::Z * (distance_mm + PUPIL_MM);
            let start = is_joined.then(|| from_optics(DVec3::Z * PUPIL_MM + stretch * from_pupil));
            let shown_from_z = from_optics(DVec3::Z * PUPIL_MM + from_pupil).z;
            let glasses_d = exhibit.settings.subject.glasses_d as f32;
            let fan = Fan { source: source.point(exhibit, up), start, shown_from_z, glasses_d, phase_mm, marks_focus };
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

pub fn draw_object(painter: &mut Painter, source: Source) {
    let exhibit = painter.exhibit;
    if source == Source::Unseen || !exhibit.settings.object_shown || exhibit.object_is_finger {
        return;
    }
    let object = &painter.assets.object;
    let (distance_mm, half_height_mm) = source.place_mm(exhibit);
    let (turn, glow) = if source == Source::Copy { (-1.95, 0.25) } else { (-1.7, 0.45) };
    let eye_from_copy = Affine3A::from_scale_rotation_translation(
        Vec3::splat((2.0 - source.remoteness(exhibit)) * half_height_mm as f32 / object.height),
        Quat::from_rotation_y(turn),
        from_optics(DVec3::NEG_Z * distance_mm),
    );
    super::object::add(painter, exhibit.room_from_eye() * eye_from_copy, glow);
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
    let plate = painter.scene.dynamic_copy(&Mesh::lathe(&[vec2(7.0, at_mm), vec2(0.5, at_mm)], 32, |_, vertex| vertex));
    let finish = Solid::dielectric(0.7, 0.5).glowing(0.1);
    painter.scene.add(Draw::new(finish, plate, painter.exhibit.room_from_eye()).coloured(rgb(0x566070)));
}

/// The rays from one point of the object.
struct Fan {
    /// In the optics' frame.
    source: DVec3,
    /// Where they are drawn from, if they do not fade in.
    start: Option<Vec3>,
    /// Any part that is further out is left off.
    shown_from_z: f32,
    glasses_d: f32,
    phase_mm: f32,
    marks_focus: bool,
}

impl Fan {
    fn add(&self, mesh: &mut Mesh, optics: &Optics, colour: Vec4) {
        let paths: Vec<Path> =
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
        let mut points: Vec<Vec3> = path.points.iter().copied().map(from_optics).collect();
        let entry_z = from_optics(DVec3::NEG_Z * FADE_IN_MM).z;
        let first_hit = points[1];
        let entry = first_hit + (points[0] - first_hit) * (entry_z - first_hit.z) / (points[0].z - first_hit.z);
        points[0] = self.start.unwrap_or(entry.lerp(first_hit, 0.25));
        if let Some(start) = self.start.filter(|_| has_glasses) {
            let at_glasses = through_glasses(start, points[1].midpoint(points[2]).z, points[3], self.glasses_d);
            points.splice(1..3, [at_glasses]);
        }
        points[0] = at_z(&points[..2], self.shown_from_z).filter(|_| self.start.is_some()).unwrap_or(points[0]);
        if self.start.is_none() {
            mesh.add_ribbon(&[entry, points[0]], |share| (0.04, colour.with_w(colour.w * share)));
        }
        mesh.add_ribbon(&points, |_| (0.04, colour));
        // Bright pulses run inwards, so that nobody takes the rays for sight leaving the eye.
        let first = (-(points[0].z - entry_z) / PULSE_SPACING_MM).floor() as i16 - 1;
        for pulse in first..5 {
            let z = entry_z - self.phase_mm - PULSE_SPACING_MM * f32::from(pulse);
            if let (Some(tail), Some(head)) = (at_z(&points, z + 1.1), at_z(&points, z)) {
                let taper = |share: f32| (0.17 * (1.0 - share) * smoothstep(0.0, 0.5, share) * 2.0, colour);
                mesh.add_ribbon(&[tail, tail.lerp(head, 0.45), head], taper);
            }
        }
    }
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
    if !exhibit.settings.object_shown || !is_round || is_sharp(exhibit, Side::Right) {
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
