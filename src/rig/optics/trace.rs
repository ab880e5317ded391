//! Exact rays through the eye.

use glam::{DVec2, DVec3};

use super::{Optics, PINHOLE_MM, Ray, VERTEX_DISTANCE_M};

/// A ray's way from its source to the retina.
#[derive(Clone, Debug)]
pub struct Path {
    /// The source, each surface that bends it, and the retina.
    pub points: Vec<DVec3>,
    /// As it leaves the lens.
    pub last: Ray,
}

impl Optics {
    /// Follows a ray, or gives nothing if the iris or a pinhole stops it.
    pub fn trace(&self, ray: Ray) -> Option<Path> {
        let path = self.trace_past_stops(ray)?;
        (self.across_stop(&path).length() <= 1.0 + 1e-6).then_some(path)
    }

    /// The ray from `source` through a point of the stop, whose rim is the unit circle.
    pub fn trace_through(&self, source: DVec3, in_stop: DVec2) -> Option<Path> {
        // The way from the cornea to the stop is nearly a uniform scaling, so this converges fast.
        let (mut entry, gain) = (DVec2::ZERO, self.stop_radius_mm() * 1.07);
        let ray = |entry: DVec2| {
            let depth = if self.pinhole { -1000.0 * VERTEX_DISTANCE_M } else { 3.0 };
            Ray { origin: source, direction: (entry.extend(depth) - source).normalize() }
        };
        for _ in 0..8 {
            let miss = in_stop - self.across_stop(&self.trace_past_stops(ray(entry))?);
            entry += miss * gain;
            if miss.length_squared() < 1e-12 {
                break;
            }
        }
        self.trace(ray(entry))
    }

    fn stop_radius_mm(&self) -> f64 {
        if self.pinhole { PINHOLE_MM / 2.0 } else { self.pupil_radius_mm }
    }

    /// Where a path crosses the stop, in radii of the stop.
    fn across_stop(&self, path: &Path) -> DVec2 {
        let point = match self.pinhole {
            true => Ray { origin: path.points[0], direction: path.points[1] - path.points[0] }
                .at_depth(-1000.0 * VERTEX_DISTANCE_M),
            false => path.points[path.points.len() - 3],
        };
        point.truncate() / self.stop_radius_mm()
    }

    fn trace_past_stops(&self, mut ray: Ray) -> Option<Path> {
        let (mut points, mut index) = (vec![ray.origin], 1.0);
        for surface in self.glasses.iter().flatten().chain(&self.surfaces) {
            ray = surface.refract(ray, index)?;
            index = surface.index_after;
            points.push(ray.origin);
        }
        points.push(self.retina.refract(ray, self.retina.index_after)?.origin);
        Some(Path { points, last: ray })
    }
}

impl Path {
    /// Where this ray and another from the same source come closest, inside the eye or behind it.
    pub fn meeting(&self, other: &Path) -> DVec3 {
        let gap = |z: f64| (self.last.at_depth(z) - other.last.at_depth(z)).truncate();
        let closing = gap(0.0) - gap(1.0);
        self.last.at_depth(gap(0.0).dot(closing) / closing.length_squared())
    }
}
