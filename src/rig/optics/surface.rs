//! One refracting surface. Light travels towards +z, and lengths are millimetres.

use glam::{DVec2, DVec3};

/// A ray, with a unit direction.
#[derive(Clone, Copy, Debug)]
pub struct Ray {
    pub origin: DVec3,
    pub direction: DVec3,
}

impl Ray {
    pub fn at_depth(&self, z: f64) -> DVec3 {
        self.origin + self.direction * (z - self.origin.z) / self.direction.z
    }
}

/// A conic of revolution, or with `toricity` a biconic.
#[derive(Clone, Copy, Debug, Default)]
pub struct Surface {
    pub vertex_mm: f64,
    /// The mean of the two meridians, in 1/mm; positive with the centre of curvature behind.
    pub curvature: f64,
    pub asphericity: f64,
    /// Half the difference in curvature, by which the meridian along `flat_axis` is the flatter.
    pub toricity: f64,
    pub flat_axis: DVec2,
    pub index_after: f64,
}

impl Surface {
    pub fn conic(vertex_mm: f64, radius_mm: f64, asphericity: f64, index_after: f64) -> Self {
        Surface { vertex_mm, curvature: 1.0 / radius_mm, asphericity, toricity: 0.0, flat_axis: DVec2::X, index_after }
    }

    /// The surface's z at a distance from the axis, in the mean meridian.
    pub fn depth_mm(&self, radius_mm: f64) -> f64 {
        let round = Surface { toricity: 0.0, ..*self };
        round.depth_and_slope(DVec2::X * radius_mm).map_or(f64::NAN, |(depth, _)| depth)
    }

    /// Nothing where the point lies beyond the surface's rim.
    fn depth_and_slope(&self, point: DVec2) -> Option<(f64, DVec2)> {
        let local = DVec2::new(point.dot(self.flat_axis), self.flat_axis.perp_dot(point));
        let curvatures = DVec2::new(self.curvature - self.toricity, self.curvature + self.toricity);
        let bent = curvatures * local;
        let conic = 1.0 + self.asphericity;
        let square = 1.0 - conic * bent.length_squared();
        let root = if square > 0.0 { square.sqrt() } else { return None };
        let sag = bent.dot(local) / (1.0 + root);
        let slope = (2.0 * bent + sag * conic * curvatures * bent / root) / (1.0 + root);
        Some((self.vertex_mm + sag, self.flat_axis.rotate(slope)))
    }

    /// Where a ray meets the surface, and a normal there that faces the light.
    pub fn meet(&self, ray: Ray) -> Option<(DVec3, DVec3)> {
        let mut point = ray.at_depth(self.vertex_mm);
        // This is exact for a conic, and Newton's method below then only allows for toricity.
        let conic = 1.0 + self.asphericity;
        let way = ray.direction;
        let ahead = way.z - self.curvature * point.truncate().dot(way.truncate());
        let sag = self.curvature * point.truncate().length_squared();
        let square = ahead * ahead - sag * self.curvature * (way.truncate().length_squared() + conic * way.z * way.z);
        point += way * sag / (ahead + square.max(0.0).sqrt());
        for _ in 0..12 {
            let (depth, slope) = self.depth_and_slope(point.truncate())?;
            let against_light = slope.extend(-1.0);
            if (depth - point.z).abs() < 1e-12 {
                return Some((point, against_light));
            }
            point -= way * (depth - point.z) / against_light.dot(way);
        }
        None
    }

    /// The ray that leaves the surface, or nothing if it misses or is totally reflected.
    pub fn refract(&self, ray: Ray, index_before: f64) -> Option<Ray> {
        let (origin, against_light) = self.meet(ray)?;
        let direction = ray.direction.refract(against_light.normalize(), index_before / self.index_after);
        (direction != DVec3::ZERO).then_some(Ray { origin, direction })
    }
}
