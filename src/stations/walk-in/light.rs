//! The cone of light from the middle of the object, as it is traced through the eye.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3, Vec2, Vec3};
use smallvec::SmallVec;

use super::View;
use crate::anatomy::eye::interior::Interior;
use crate::anatomy::eye::{from_optics, to_optics};
use crate::exhibit::Exhibit;
use crate::exhibit::draw::{Painter, projection};
use crate::maths::smoothstep;
use crate::scene::colour::rgb;
use crate::scene::material::Ribbon;
use crate::scene::mesh::Vertex;
use crate::scene::{Draw, Material};

const RAYS: usize = 20;
const STEPS: usize = 32;
const COLOUR: u32 = 0xfff0b8;
/// Brighter stretches run inwards, so that nobody takes the light for sight leaving the eye.
const PULSE_SPACING_MM: f32 = 5.0;
const PULSE_MM_S: f64 = 3.5;

fn source(exhibit: &Exhibit) -> DVec3 {
    if exhibit.settings.object_shown { to_optics(projection::object_in_eye(exhibit)) } else { DVec3::NEG_Z * 1e6 }
}

/// Where the middle of the object's picture is on the retina.
pub fn landing(exhibit: &Exhibit, interior: &Interior) -> Option<Vec3> {
    interior.optics.trace_through(source(exhibit), DVec2::ZERO)?.points.last().copied().map(from_optics)
}

/// Each ray round the pupil's rim, from there to the lens's back and on to the retina.
fn rays(exhibit: &Exhibit, interior: &Interior) -> Option<SmallVec<[[Vec3; 3]; RAYS + 1]>> {
    let ray = |index: usize| {
        let in_stop = 0.95 * DVec2::from_angle(TAU * index as f64 / RAYS as f64);
        Some(interior.optics.trace_through(source(exhibit), in_stop)?.points.last_chunk()?.map(from_optics))
    };
    (0..=RAYS).map(ray).collect()
}

pub fn draw(view: &View, interior: &Interior, painter: &mut Painter) {
    let exhibit = painter.exhibit;
    let Some(rays) = rays(exhibit, interior) else { return };
    // Close to the visitor's face it would only be in the way.
    let viewer = view.room_from_eye.inverse().transform_point3(painter.viewer);
    let brightness = |point: Vec3| view.light * view.light * smoothstep(2.0, 8.0, point.distance(viewer));
    let along = |&[pupil, lens, end]: &[Vec3; 3], step: usize| match step {
        0 => pupil,
        _ => lens.lerp(end, (step - 1) as f32 / (STEPS - 1) as f32),
    };
    let on_cone = |ray: usize, step: usize| {
        // The same light fills less and less room.
        let opacity = 0.07 + 0.14 * (step as f32 / STEPS as f32).powi(2);
        let point = along(&rays[ray], step);
        Vertex::new(point, Vec2::ZERO, rgb(COLOUR).with_w(opacity * brightness(point)))
    };
    let cone = painter.scene.dynamic(|mesh| _ = mesh.add_grid(RAYS + 1, STEPS + 1, on_cone));
    painter.scene.add(Draw::new(Material::Beam, cone, view.room_from_eye));

    let travel_mm = if exhibit.reduced_motion { 0.0 } else { exhibit.state.time_s * PULSE_MM_S };
    let phase = (travel_mm / f64::from(PULSE_SPACING_MM)).fract() as f32;
    let lines = painter.scene.dynamic(|mesh| {
        for (index, ray) in rays[1..].iter().enumerate().step_by(2) {
            let points: [Vec3; STEPS + 1] = std::array::from_fn(|step| along(ray, step));
            mesh.add_ribbon(&points, |share| {
                let point = points[(share * STEPS as f32).round() as usize];
                let behind_pulse = (point.z / PULSE_SPACING_MM + phase + 0.19 * index as f32).rem_euclid(1.0);
                let pulse = smoothstep(0.0, 0.12, behind_pulse) * smoothstep(0.6, 0.12, behind_pulse);
                (0.005 + 0.007 * pulse, rgb(COLOUR).with_w((0.08 + 0.5 * pulse) * brightness(point)))
            });
        }
    });
    painter.scene.add(Draw::new(Material::Ribbon(Ribbon::LIGHT), lines, view.room_from_eye));
}
