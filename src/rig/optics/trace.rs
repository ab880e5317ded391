//! Exact rays through the eye.

use glam::{DVec2, DVec3};
use smallvec::SmallVec;

use super::{Optics, PINHOLE_MM, PUPIL_MAGNIFICATION, Ray, VERTEX_DISTANCE_M};

const PINHOLE_Z_MM: f64 = -1000.0 * VERTEX_DISTANCE_M;
/// Roughly where the cornea makes the pupil appear, which is only a first aim.
const ENTRANCE_PUPIL_MM: f64 = 3.0;

/// A ray's way from its source to the retina.
#[derive(Clone, Debug)]
pub struct Path {
    /// The source, each surface that bends it, and the retina.
    pub points: SmallVec<[DVec3; 8]>,
    /// As it leaves the lens.
    pub last: Ray,
}

impl Optics {
    /// Follows a ray, or gives nothing if the iris or a pinhole stops it.
    pub fn trace(&self, ray: Ray) -> Option<Path> {
        let mut points = SmallVec::<[DVec3; 8]>::new();
        let mut last = ray;
        let mut index = 1.0;
        points.push(ray.origin);
        for surface in self.glasses.iter().flatten().chain(&self.surfaces) {
            last = surface.refract(last, index)?;
            index = surface.index_after;
            points.push(last.origin);
        }
        let in_stop = if self.pinhole { ray.at_depth(PINHOLE_Z_MM) } else { points[points.len() - 2] };
        let (on_retina, _) = self.retina.meet(last)?;
        points.push(on_retina);
        let passes_stop = in_stop.truncate().length() <= self.stop_radius_mm() * (1.0 + 1e-6);
        passes_stop.then_some(Path { points, last })
    }

    /// The ray from `source` through a point of the stop, whose rim is the unit circle.
    pub fn trace_through(&self, source: DVec3, in_stop: DVec2) -> Option<Path> {
        let aimed = |entry: DVec3| Ray { origin: source, direction: (entry - source).normalize() };
        let goal = in_stop * self.stop_radius_mm();
        if self.pinhole {
            return self.trace(aimed(goal.extend(PINHOLE_Z_MM)));
        }
        // The way from the cornea to the pupil is nearly a uniform scaling, so this converges fast.
        let mut entry = (goal * PUPIL_MAGNIFICATION).extend(ENTRANCE_PUPIL_MM);
        for _ in 0..8 {
            let miss = goal - self.in_pupil(aimed(entry))?;
            entry += (miss * PUPIL_MAGNIFICATION).extend(0.0);
            if miss.length_squared() < 1e-12 {
                break;
            }
        }
        self.trace(aimed(entry))
    }

    fn stop_radius_mm(&self) -> f64 {
        if self.pinhole { PINHOLE_MM / 2.0 } else { self.pupil_radius_mm }
    }

    /// Where a ray crosses the surface that the iris lies on.
    fn in_pupil(&self, mut ray: Ray) -> Option<DVec2> {
        let mut index = 1.0;
        for surface in self.glasses.iter().flatten().chain(&self.surfaces[..2]) {
            ray = surface.refract(ray, index)?;
            index = surface.index_after;
        }
        let (point, _) = self.surfaces[2].meet(ray)?;
        Some(point.truncate())
    }
}

impl Path {
    /// Where this ray and another from the same source come closest, inside the eye or behind it.
    pub fn closest_approach(&self, other: &Path) -> DVec3 {
        let gap = |z: f64| (self.last.at_depth(z) - other.last.at_depth(z)).truncate();
        let closing = gap(0.0) - gap(1.0);
        self.last.at_depth(gap(0.0).dot(closing) / closing.length_squared())
    }
}
