//! Whether the exhibit's parts can really be seen and read, through the room's warps and on its pixels.

use glam::Vec3;

use super::{Fit, Projector};
use crate::exhibit::placement::{PARTS, SEATED_PARTS};

/// Smaller words than these cannot be read (both set by eye).
const LEAST_PIXELS: f32 = 6.0;
const LEAST_DEG: f32 = 0.25;

#[derive(Default)]
pub struct Legibility {
    /// The height of the smallest words that are drawn, in pixels and in degrees.
    pub smallest: Option<[f32; 2]>,
    /// The parts that fall where no projector draws.
    pub unlit: Vec<&'static str>,
}

impl Legibility {
    pub fn of(fit: &Fit, projectors: &[Projector]) -> Legibility {
        let placement = fit.placement;
        let viewer = fit.viewpoint().head.position;
        let mut legibility = Legibility::default();
        for &(name, place_m, words_m) in if placement.seating.is_some() { &SEATED_PARTS } else { &PARTS } {
            let way = placement.room_from_visitor().transform_point3(place_m) - viewer;
            // A tenth of a letter seldom straddles two screens.
            let step = Vec3::Y.reject_from(way).normalize() * words_m / 10.0;
            let ends = [way, way + step].map(|way| fit.aim.in_room(way).normalize());
            let Some([foot, top]) = projectors.iter().find_map(|projector| projector.locate(ends)) else {
                legibility.unlit.push(name);
                continue;
            };
            let [pixels, degrees] =
                [foot.distance(top), ends[0].distance(ends[1]).to_degrees()].map(|tenth| 10.0 * tenth);
            let [least_pixels, least_deg] = legibility.smallest.unwrap_or([pixels, degrees]);
            legibility.smallest = Some([pixels.min(least_pixels), degrees.min(least_deg)]);
        }
        legibility
    }

    pub fn warnings(&self) -> Vec<String> {
        let unlit = |name| format!("{name} falls where no projector draws; check the warps and the blends");
        let mut warnings: Vec<String> = self.unlit.iter().map(unlit).collect();
        let [pixels, degrees] = self.smallest.unwrap_or([f32::MAX; 2]);
        if pixels < LEAST_PIXELS {
            warnings.push(format!(
                "the smallest words are {pixels:.1} pixels high, and cannot be read; they need {LEAST_PIXELS}"
            ));
        }
        if degrees < LEAST_DEG {
            warnings
                .push(format!("the smallest words are {degrees:.2}° high, and cannot be read from the viewer's place"));
        }
        warnings
    }
}
