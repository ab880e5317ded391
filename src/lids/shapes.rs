//! The shapes that a lid can take, as fields over the skin, and how a pose blends them.

use glam::{FloatExt, Vec2, Vec3, vec2};

use super::opening::{Edge, Opening};
use super::relax::Values;
use super::spline::Spline;
use super::{SCLERA_RADIUS_MM, Strengths};
use crate::maths::{smoothstep, soft_positive};
use crate::rig::EyeState;
use crate::rig::lids::REST_OPENING_DEG;

/// Changes of elevation in degrees, except that `FLESH` and `SLIDE` are plain weights and `SEATING`
/// is a change of radius in millimetres.
pub type Fields = Values<FIELD_COUNT>;
pub const FIELD_COUNT: usize = 12;
pub const CLOSED: usize = 0;
pub const INTERMEDIATE: usize = 1;
pub const SURPRISED: usize = 2;
/// Both lids rise together, for the gaze and for other reasons.
pub const FOLLOW: usize = 3;
pub const LIFT: usize = 4;
/// Four fields: each lid's peak moves towards +X, and each lid grows fuller.
pub const ALMOND: usize = 5;
pub const FLESH: usize = 9;
/// The lower lid's slide towards the nose in a blink (Doane 1980).
pub const SLIDE: usize = 10;
/// Seats the margins on the sclera.
pub const SEATING: usize = 11;

/// The openness of the closed, intermediate, neutral and surprised shapes.
const KEYS: [f32; 4] = [0.0, 0.5, 1.0, 1.32];
const SURPRISE_DEG: f32 = 14.0;
const LOWER_SHARE: f32 = 0.1;
/// Shut lids overlap a little, so that no light gets between them.
const OVERLAP_DEG: f32 = 1.5;
/// Margins are seated this much too deep, so that a vertex that the splines fit poorly still touches the globe.
const SEATING_MM: f32 = 0.2;
/// The film between lid and globe.
pub const CLEARANCE_MM: f32 = 0.06;

/// Each gaze sector's direction, and what it adds to the four `ALMOND` fields, in degrees.
const SECTORS: [(f32, [f32; 4]); 6] = [
    (90.0, [0.0, 0.0, 1.5, 1.0]),
    (35.0, [7.0, 2.0, 0.8, 0.5]),
    (145.0, [-7.0, -2.0, 0.8, 0.5]),
    (-90.0, [0.0, 0.0, -1.0, -0.5]),
    (-35.0, [4.0, -4.0, -0.3, -0.3]),
    (-145.0, [-4.0, 4.0, -0.3, -0.3]),
];

/// Splines fitted to a face's own opening. Each pair is the upper lid's, then the lower lid's.
pub struct Outline {
    pub opening: Opening,
    pub elevation_deg: [Spline; 2],
    pub contact_deg: [Spline; 2],
    inner_radius_mm: [Spline; 2],
    pub thickness_mm: [Spline; 2],
    widest_deg: f32,
}

impl Outline {
    pub fn new(opening: Opening) -> Outline {
        let fit = |measure: fn(&Edge) -> f32| {
            [0, 1].map(|lid| Spline::fit(opening.slices.iter().map(|edges| measure(&edges[lid]))))
        };
        Outline {
            elevation_deg: fit(|edge| edge.elevation_deg),
            contact_deg: fit(|edge| edge.contact_deg),
            inner_radius_mm: fit(|edge| edge.inner_radius_mm),
            thickness_mm: fit(|edge| edge.outer_radius_mm - edge.inner_radius_mm),
            widest_deg: opening
                .slices
                .iter()
                .map(|[upper, lower]| upper.elevation_deg - lower.elevation_deg)
                .fold(0.0, f32::max),
            opening,
        }
    }

    pub fn inner_radius_mm(&self, lid: usize, along: f32) -> f32 {
        self.inner_radius_mm[lid].at(along)
    }

    /// The fields on the upper (0) or lower (1) lid. On the margin itself, where `exact` is 1, closing
    /// uses the measured gap and not the spline's, so that the lids meet on any mesh.
    pub fn fields(&self, lid: usize, along: f32, exact: f32) -> Fields {
        let from_corner = along.min(1.0 - along);
        let [top, bottom] = self.opening.elevations_deg(along);
        let smooth_gap = (self.elevation_deg[0].at(along) - self.elevation_deg[1].at(along)).max(0.0)
            * smoothstep(0.0, 0.03, from_corner);
        // A blunt corner that shut completely would fold its own triangles flat.
        let gap = smooth_gap.lerp(top - bottom, exact) * (0.85 + 0.15 * smoothstep(0.0, 0.03, from_corner));
        // Angles grow towards the hinge, so a shift that is even in millimetres would pinch the corners.
        let fullness = (smooth_gap / self.widest_deg).min(1.0).powf(0.65) * smoothstep(-0.02, 0.3, from_corner);
        let upper = lid == 0;

        let mut fields = Fields::zeros();
        if upper {
            fields[CLOSED] = -(1.0 - LOWER_SHARE) * gap - OVERLAP_DEG * smoothstep(0.02, 0.12, from_corner);
            fields[INTERMEDIATE] = -(1.0 - LOWER_SHARE) * gap * (0.48 + 0.05 * fullness);
            fields[SURPRISED] = SURPRISE_DEG * fullness;
        } else {
            fields[CLOSED] = LOWER_SHARE * gap;
            fields[INTERMEDIATE] = 0.3 * LOWER_SHARE * gap;
            fields[SLIDE] = fullness;
        }
        fields[FOLLOW] = fullness;
        fields[LIFT] = fullness;
        fields[FLESH] = 0.3 + 0.7 * fullness;
        fields[ALMOND + lid] = fullness * (2.0 * along - 1.0);
        fields[ALMOND + 2 + lid] = fullness * fullness;
        // A corner may stand off the globe, but never inside it.
        let standoff_mm = self.inner_radius_mm(lid, along) - SCLERA_RADIUS_MM + SEATING_MM;
        let allowed_mm = 8.0 * smoothstep(0.27, 0.08, from_corner);
        fields[SEATING] = -standoff_mm + standoff_mm.clamp(0.0, allowed_mm);
        fields
    }
}

/// How much of each field a pose takes.
pub struct Blend {
    pub elevation: Fields,
    pub azimuth: Fields,
    /// From 0, which is shut, through 1, which is neutral.
    pub openness: f32,
}

impl Blend {
    pub fn new(eye: &EyeState, outward: f32, gaze: Vec3, strengths: &Strengths) -> Blend {
        let follow = eye.lid_follow_deg.as_vec2() * strengths.progression;
        let lift = eye.lid_lift_deg.as_vec2();
        let open = 1.0 - eye.lid_closure as f32;
        // The lower lid's shift goes to both lids, and the rest to the gap between them. So the
        // lids cannot cross. A blink fades the gaze's share of both out.
        let widening = (follow.x + lift.x - follow.y - lift.y) / REST_OPENING_DEG as f32;
        let openness = open * (1.0 + widening - soft_positive(widening - KEYS[3] + 1.0, 0.15)).max(0.0);

        let mut elevation = Fields::zeros();
        let mut azimuth = Fields::zeros();
        for (field, key) in [(CLOSED, 0), (INTERMEDIATE, 1), (SURPRISED, 3)] {
            // One cubic through the four keys, so curvature is continuous.
            let others = (0..KEYS.len()).filter(|&other| other != key);
            elevation[field] = strengths.skinning
                * others.map(|other| (openness - KEYS[other]) / (KEYS[key] - KEYS[other])).product::<f32>();
        }
        // The lower lid can go only so far before it meets the cheek or rides off the globe.
        let followed = follow.y * open;
        let lifted = lift.y * (0.3 + 0.7 * open);
        let excess = soft_positive(followed + lifted - 15.0, 6.0) - soft_positive(-followed - lifted - 17.0, 6.0);
        elevation[FOLLOW] = followed;
        elevation[LIFT] = (lifted - excess) * strengths.skinning;

        // The line of sight alone is used, so the eye's twist moves nothing.
        let aside = vec2(gaze.x, gaze.y);
        for (direction_deg, shape) in SECTORS {
            let alignment = soft_positive(aside.dot(Vec2::from_angle(direction_deg.to_radians())) - 0.1, 0.1);
            for (field, degrees) in shape.into_iter().enumerate() {
                elevation[ALMOND + field] += degrees * 1.6 * alignment * openness.min(1.0) * strengths.almond;
            }
        }
        let flesh = aside * vec2(3.0, 1.0) * strengths.flesh;
        azimuth[FLESH] = flesh.x;
        elevation[FLESH] = flesh.y;
        azimuth[SLIDE] = -outward * 1.5 * (std::f32::consts::PI * open).sin() * strengths.skinning;
        Blend { elevation, azimuth, openness }
    }
}
