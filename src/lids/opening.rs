//! Finds the opening between the lids: the directions from a globe's centre that no skin covers.

use glam::{FloatExt, Vec2, Vec3, Vec3Swizzles};

use super::{BindError, CORNEA_APEX_MM, Globe, SCLERA_RADIUS_MM, Skin, pose, spherical};
use crate::rig::Side;

/// Slices of azimuth, from -90° to 90°.
const SLICES: usize = 361;
const SLICE_DEG: f32 = 0.5;
/// Skin further from the centre is no lid: the nose would otherwise hide the inner corner.
const REACH_MM: f32 = 19.5;
const NARROWEST_OPEN_DEG: f32 = 8.0;
const WIDEST_DEG: f32 = 100.0;
/// The skin this near to the opening is the margin.
const MARGIN_DEG: f32 = 9.0;
/// Towards the nose, skin that lies this far under the lids' outsides is the floor of a shallow corner, and does not
/// end the opening.
const FLOOR_DEPTH_MM: f32 = 1.0;
/// Where a floor runs right across a socket, inside the eyeball, the lids are what stands above this.
const HIDDEN_FLOOR_MM: f32 = 12.2;

/// One lid's margin in one slice.
#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub elevation_deg: f32,
    /// The elevation at which the lid first comes down to its inner radius.
    pub contact_deg: f32,
    pub inner_radius_mm: f32,
    pub outer_radius_mm: f32,
}

#[derive(Clone, Debug)]
pub struct Opening {
    pub first_azimuth_deg: f32,
    /// The upper and lower edge of each slice, towards +X. They meet in the first and the last.
    pub slices: Vec<[Edge; 2]>,
}

/// Where a triangle crosses a slice: the elevation and radius of its lower and upper end.
type Crossing = [Vec2; 2];

impl Opening {
    pub fn find(skin: &Skin, side: Side, globe: Globe) -> Result<Opening, BindError> {
        let crossings = crossings(skin, globe);
        let middle = SLICES / 2;
        if crossings[middle].is_empty() {
            return Err(BindError::NoLids(side));
        }
        let gap_above = |floor_mm| match widest_gap(&crossings[middle], [12.0, -16.0], floor_mm) {
            Some([top, bottom]) if top - bottom > WIDEST_DEG => Err(BindError::NoLids(side)),
            Some([top, bottom]) if top - bottom >= NARROWEST_OPEN_DEG => Ok(([top, bottom], floor_mm)),
            _ => Err(BindError::Closed(side)),
        };
        let (gap, floor_mm) = gap_above(0.0).or_else(|error| gap_above(HIDDEN_FLOOR_MM).or(Err(error)))?;
        let [upper, lower] = edges(&crossings[middle], gap);
        let under_lids_mm = upper.outer_radius_mm.min(lower.outer_radius_mm) - FLOOR_DEPTH_MM;
        let inner_floor_mm = under_lids_mm.max(floor_mm);
        let floors_mm = if side == Side::Left { [inner_floor_mm, floor_mm] } else { [floor_mm, inner_floor_mm] };
        let mut slices = trace_to_corner(&crossings, (0..=middle).rev(), gap, floors_mm[0]);
        let first_azimuth_deg = -SLICE_DEG * (slices.len() - 1) as f32;
        slices.reverse();
        let other_half = trace_to_corner(&crossings, middle..SLICES, gap, floors_mm[1]);
        // Both halves start with the middle slice.
        slices.extend_from_slice(&other_half[1..]);
        Ok(Opening { first_azimuth_deg, slices })
    }

    pub fn width_deg(&self) -> f32 {
        SLICE_DEG * (self.slices.len() - 1) as f32
    }

    /// From 0 at one corner to 1 at the other; beyond them, outside that range.
    pub fn along(&self, azimuth_deg: f32) -> f32 {
        (azimuth_deg - self.first_azimuth_deg) / self.width_deg()
    }

    /// The upper and lower elevation as measured.
    pub fn elevations_deg(&self, along: f32) -> [f32; 2] {
        let place = along.clamp(0.0, 1.0) * (self.slices.len() - 1) as f32;
        let index = (place as usize).min(self.slices.len() - 2);
        [0, 1].map(|lid| {
            self.slices[index][lid].elevation_deg.lerp(self.slices[index + 1][lid].elevation_deg, place - index as f32)
        })
    }
}

/// Follows `gap` through `slices` until it closes, and ends with a slice in which the two edges meet.
fn trace_to_corner(
    crossings: &[Vec<Crossing>],
    slices: impl Iterator<Item = usize>,
    mut gap: [f32; 2],
    floor_mm: f32,
) -> Vec<[Edge; 2]> {
    let mut found = Vec::new();
    for slice in slices {
        match widest_gap(&crossings[slice], gap, floor_mm) {
            Some([top, bottom]) if top - bottom < WIDEST_DEG => gap = [top, bottom],
            _ => break,
        }
        found.push(edges(&crossings[slice], gap));
    }
    let [upper, lower] = found[found.len() - 1];
    let elevation_deg = upper.elevation_deg.midpoint(lower.elevation_deg);
    found.push([Edge { elevation_deg, ..upper }, Edge { elevation_deg, ..lower }]);
    found
}

fn crossings(skin: &Skin, globe: Globe) -> Vec<Vec<Crossing>> {
    let mut slices: Vec<Vec<Crossing>> = vec![Vec::new(); SLICES];
    for triangle in &skin.triangles {
        let corners = triangle.map(|index| globe.local(skin.positions[index as usize]));
        let longest_mm = (0..3).map(|corner| corners[corner].distance(corners[(corner + 1) % 3])).fold(0.0, f32::max);
        if corners.iter().all(|corner| corner.length() > REACH_MM + longest_mm / 3.0 || corner.z < 0.0) {
            continue;
        }
        let corners = corners.map(spherical);
        let low = corners[0].min(corners[1]).min(corners[2]);
        let high = corners[0].max(corners[1]).max(corners[2]);
        if high.y - low.y > 150.0 {
            continue; // The triangle wraps round the hinge.
        }
        let slice_of = |azimuth_deg: f32| (azimuth_deg + 90.0) / SLICE_DEG;
        let first = slice_of(low.x) as usize;
        let last = slice_of(high.x) as usize;
        for (slice, found) in slices.iter_mut().enumerate().take(last + 1).skip(first) {
            let azimuth_deg = slice as f32 * SLICE_DEG - 90.0;
            let sides = [0, 1, 2].map(|corner| (corners[corner], corners[(corner + 1) % 3]));
            let mut ends = sides
                .into_iter()
                .filter(|(a, b)| (a.x > azimuth_deg) != (b.x > azimuth_deg))
                .map(|(a, b)| a.lerp(b, (azimuth_deg - a.x) / (b.x - a.x)).yz());
            if let (Some(one), Some(other)) = (ends.next(), ends.next()) {
                found.push(if one.x < other.x { [one, other] } else { [other, one] });
            }
        }
    }
    slices
}

/// The top and bottom of the uncovered range of elevations that overlaps `near` the most. Skin within
/// `floor_mm` of the centre covers nothing.
fn widest_gap(crossings: &[Crossing], near: [f32; 2], floor_mm: f32) -> Option<[f32; 2]> {
    let mut covered_to = -180.0f32;
    let mut covering: Vec<Crossing> = crossings.iter().filter_map(|&crossing| above(crossing, floor_mm)).collect();
    covering.sort_by(|a, b| a[0].x.total_cmp(&b[0].x));
    let gaps = covering.into_iter().chain([[Vec2::splat(180.0); 2]]).map(|[low, high]| {
        let gap = [low.x, covered_to];
        covered_to = covered_to.max(high.x);
        gap
    });
    // Near a corner the gap is thin and slants, so it need only pass close to the last one.
    let shared = |gap: &[f32; 2]| gap[0].min(near[0] + 2.0) - gap[1].max(near[1] - 2.0);
    gaps.filter(|gap| shared(gap) > 0.05).max_by(|a, b| shared(a).total_cmp(&shared(b)))
}

/// The part of a crossing that is further from the centre than `floor_mm`.
fn above([low, high]: Crossing, floor_mm: f32) -> Option<Crossing> {
    let at_floor = low.lerp(high, (floor_mm - low.y) / (high.y - low.y));
    (low.y.max(high.y) > floor_mm).then(|| [low, high].map(|end| if end.y > floor_mm { end } else { at_floor }))
}

fn edges(crossings: &[Crossing], [top, bottom]: [f32; 2]) -> [Edge; 2] {
    [edge(crossings, top, 1.0), edge(crossings, bottom, -1.0)]
}

fn edge(crossings: &[Crossing], elevation_deg: f32, away: f32) -> Edge {
    let ends = |within_deg: f32| {
        crossings.as_flattened().iter().filter(move |end| (0.0..within_deg).contains(&(away * (end.x - elevation_deg))))
    };
    let inner_radius_mm = ends(MARGIN_DEG).map(|end| end.y).fold(REACH_MM, f32::min);
    let outer_radius_mm =
        ends(2.0).map(|end| end.y).filter(|&radius| radius < inner_radius_mm + 6.0).fold(inner_radius_mm, f32::max);
    let contact_deg = ends(MARGIN_DEG)
        .filter(|end| end.y < inner_radius_mm + 0.4)
        .map(|end| away * end.x)
        .fold(away * elevation_deg + MARGIN_DEG, f32::min)
        * away;
    Edge { elevation_deg, contact_deg, inner_radius_mm, outer_radius_mm }
}

/// Moves the eyeball a little so that the lids frame its iris, and sizes it to touch their margins.
pub fn fit_globe(skin: &Skin, side: Side, eyeball: Globe) -> Result<Globe, BindError> {
    /// The middle of a natural opening lies just under the pupil.
    const MIDDLE_DEG: f32 = -2.0;
    let opening = Opening::find(skin, side, eyeball)?;
    let [upper, lower] = opening.elevations_deg(opening.along(0.0));
    let rise = (upper.midpoint(lower) - MIDDLE_DEG).to_radians().sin().clamp(-0.2, 0.2) * eyeball.radius_m;
    let globe = Globe { centre_m: (Vec3::from(eyeball.centre_m) + Vec3::Y * rise).into(), ..eyeball };

    let opening = Opening::find(skin, side, globe)?;
    let count = opening.slices.len();
    let mut scales: Vec<f32> = (count / 5..count - count / 5)
        .flat_map(|slice| {
            let azimuth_deg = opening.first_azimuth_deg + slice as f32 * SLICE_DEG;
            opening.slices[slice].map(|edge| {
                edge.inner_radius_mm / pose::surface_radius_mm(pose::direction(azimuth_deg, edge.elevation_deg))
            })
        })
        .collect();
    scales.sort_by(f32::total_cmp);
    let scale = scales[scales.len() / 2].clamp(0.6, CORNEA_APEX_MM / SCLERA_RADIUS_MM);
    Ok(Globe { radius_m: globe.radius_m * scale, ..globe })
}
