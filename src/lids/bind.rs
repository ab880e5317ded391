//! Generates one eye's shapes and weights.

use glam::Vec3;

use super::graph::{self, Node};
use super::guard::prevent_flips;
use super::opening::Opening;
use super::pose::{self, Batch, BoundEye, MARGIN_POINTS, Point};
use super::relax::{Equation, Values, relax};
use super::shapes::{self, CLEARANCE_MM, Fields, Outline};
use super::{BindError, Globe, SCLERA_RADIUS_MM, Skin, Strengths, spherical};
use crate::maths::smoothstep;
use crate::rig::Side;

/// Along the skin from the margin: the stiff plates of the upper and lower lid, which the splines
/// drive, and the skin that they pull.
const ATTACHED_MM: [f32; 2] = [3.6, 2.2];
const PULLED_MM: f32 = 19.0;
/// The width of the creases that unfolding smooths away.
const FOLD_MM: f32 = 2.0;
/// A lid that is modelled as one sheet is given this thickness, or its stretched triangles would cut into the globe.
const THINNEST_MM: f32 = 0.6;

/// The skin round one eye, and where each node of it stands.
struct Patch {
    nodes: Vec<Node>,
    triangles: Vec<[usize; 3]>,
    places: Vec<Place>,
    outline: Outline,
}

#[derive(Clone, Copy)]
struct Place {
    /// Azimuth, elevation and radius.
    spherical: Vec3,
    along: f32,
    /// The upper (0) or the lower (1).
    lid: usize,
    distance_mm: f32,
    moves: bool,
}

pub fn bind(skin: &Skin, side: Side, globe: Globe) -> Result<BoundEye, BindError> {
    let patch = Patch::new(skin, side, globe)?;
    let (equations, mut fields) = patch.skinning_problem(skin, globe);
    relax(&equations, &mut fields);
    let seated_mm: Vec<f32> = (0..fields.len())
        .map(|index| seated_mm(patch.places[index].spherical.z, &fields[index]).max(patch.least_radius_mm(index)))
        .collect();
    let unfolded_mm = patch.unfolded_mm(&seated_mm);

    let point = |(index, place): (usize, &Place)| {
        let between_corners = smoothstep(-0.05, 0.25, place.along.min(1.0 - place.along));
        let on_outside = smoothstep(0.6, 1.6, seated_mm[index] - SCLERA_RADIUS_MM);
        let pressed = on_outside
            * smoothstep(0.0, 2.5, place.distance_mm)
            * smoothstep(9.0, 3.0, place.distance_mm)
            * between_corners;
        // A loose piece of skin is infinitely far from the margin.
        let ripple = (2.9 * place.distance_mm.min(PULLED_MM) + 1.2 * (11.0 * place.along).sin()).sin();
        Point {
            radial_mm: Vec3::new(unfolded_mm[index] - seated_mm[index], 0.4 * pressed, 0.07 * pressed * ripple),
            ..Point::new(patch.nodes[index].point.normalize_or(Vec3::Z), seated_mm[index], fields[index])
        }
    };
    let mut by_node: Vec<Point> = patch.places.iter().enumerate().map(point).collect();
    // The margins must still meet, so away from the corners their motion is not touched.
    let is_adjustable =
        |place: &Place| place.moves && (place.distance_mm > 0.0 || place.along.min(1.0 - place.along) < 0.1);
    let adjustable: Vec<bool> = patch.places.iter().map(is_adjustable).collect();
    prevent_flips(side, &mut by_node, &adjustable, &patch.triangles);

    let mut vertices = Vec::new();
    let mut points = Vec::new();
    let mut distances_mm = Vec::new();
    for (index, place) in patch.places.iter().enumerate() {
        if !place.moves {
            continue;
        }
        for &vertex in &patch.nodes[index].vertices {
            let weights = skin.weights.get(vertex as usize).copied().unwrap_or_default();
            vertices.push(vertex);
            points.push(weighted(by_node[index], weights));
            distances_mm.push(place.distance_mm);
        }
    }
    let markers = Batch::all([0, 1].map(|lid| markers(&patch.outline, lid)).as_flattened().as_flattened());
    Ok(BoundEye { side, globe, vertices, points: Batch::all(&points), distances_mm, markers })
}

/// Lifts any lining that the modeller left inside the globe onto the globe's surface, keeping the
/// lining's layers in order.
fn seated_mm(radius_mm: f32, fields: &Fields) -> f32 {
    let contact_mm = SCLERA_RADIUS_MM + CLEARANCE_MM;
    let height_mm = radius_mm + fields[shapes::SEATING] - contact_mm;
    contact_mm + height_mm.midpoint(height_mm.hypot(0.25))
}

fn weighted(mut point: Point, weights: Strengths) -> Point {
    let Strengths { skinning, progression, almond, flesh, .. } = weights;
    let by_field =
        [skinning, skinning, skinning, progression, skinning, almond, almond, almond, almond, flesh, skinning, 1.0];
    point.fields.component_mul_assign(&Fields::from(by_field));
    point.radial_mm *= Vec3::new(weights.unfolding, weights.pressure, weights.wrinkles);
    Point { push: weights.push, ..point }
}

/// Points along a margin's inner and outer edge, which move as the skin there does.
fn markers(outline: &Outline, lid: usize) -> [[Point; 2]; MARGIN_POINTS] {
    std::array::from_fn(|index| {
        let along = index as f32 / (MARGIN_POINTS - 1) as f32;
        let azimuth_deg = outline.opening.first_azimuth_deg + along * outline.opening.width_deg();
        let fields = outline.fields(lid, along, 0.0);
        let inner_mm = seated_mm(outline.inner_radius_mm(lid, along), &fields);
        let outer_mm = inner_mm + outline.thickness_mm[lid].at(along).max(0.5);
        let edges = [(outline.contact_deg[lid], inner_mm), (outline.elevation_deg[lid], outer_mm)];
        edges.map(|(elevation_deg, radius_mm)| {
            Point::new(pose::direction(azimuth_deg, elevation_deg.at(along)), radius_mm, fields)
        })
    })
}

impl Patch {
    fn new(skin: &Skin, side: Side, globe: Globe) -> Result<Patch, BindError> {
        let outline = Outline::new(Opening::find(skin, side, globe)?);
        let (nodes, triangles) = graph::near(skin, globe);
        let mut on_margin = Vec::new();
        let mut places = Vec::new();
        for (index, node) in nodes.iter().enumerate() {
            let spherical = spherical(node.point);
            let along = outline.opening.along(spherical.x);
            let edges_deg = outline.opening.elevations_deg(along);
            let lid = usize::from(spherical.y < edges_deg[0].midpoint(edges_deg[1]));
            if (-0.01..1.01).contains(&along)
                && (spherical.y - edges_deg[lid]).abs() < 2.5
                && spherical.z < outline.inner_radius_mm(lid, along) + 6.0
            {
                on_margin.push(index);
            }
            places.push(Place { spherical, along, lid, distance_mm: 0.0, moves: false });
        }
        let midline_x = globe.local([0.0; 3]).x;
        let distances_mm = graph::distances_mm(&nodes, on_margin.into_iter());
        for ((place, distance_mm), node) in places.iter_mut().zip(distances_mm).zip(&nodes) {
            let touches_globe = place.spherical.z < SCLERA_RADIUS_MM + 1.5;
            let own_side = side.sign() as f32 * (node.point.x - midline_x) > 3.0;
            // The floor of a shallow socket stays where it is, under the lids or inside the globe.
            let [top_deg, bottom_deg] = outline.opening.elevations_deg(place.along);
            let is_floor = distance_mm > 0.0 && (bottom_deg..top_deg).contains(&place.spherical.y);
            place.distance_mm = distance_mm;
            place.moves = own_side && !is_floor && (distance_mm < PULLED_MM || touches_globe);
        }
        Ok(Patch { nodes, triangles, places, outline })
    }

    fn least_radius_mm(&self, index: usize) -> f32 {
        let node = &self.nodes[index];
        let faces_out = smoothstep(0.5, 0.8, node.area.normalize_or_zero().dot(node.point.normalize_or_zero()));
        SCLERA_RADIUS_MM + THINNEST_MM * faces_out * smoothstep(-0.5, 1.5, self.places[index].distance_mm)
    }

    /// The splines set the attached nodes, those outside stay at zero, and the rest are harmonic.
    fn skinning_problem(&self, skin: &Skin, globe: Globe) -> (Vec<Equation>, Vec<Fields>) {
        // Skin far from the globe lies on bone, so the loose skin of the lid takes up most of the stretch.
        let stiffness =
            |node: usize| 1.0 + ((self.places[node].spherical.z - SCLERA_RADIUS_MM - 2.0).max(0.0) / 2.2).powi(2);
        let mut equations = Vec::new();
        let mut fields = vec![Fields::zeros(); self.nodes.len()];
        for (index, (node, place)) in self.nodes.iter().zip(&self.places).enumerate() {
            let plate_mm = ATTACHED_MM[place.lid] * smoothstep(-0.05, 0.3, place.along.min(1.0 - place.along));
            if place.moves && place.distance_mm <= plate_mm {
                fields[index] = self.outline.fields(place.lid, place.along, smoothstep(3.0, 0.5, place.distance_mm));
                let vertex = node.vertices[0] as usize;
                for (field, shape) in [
                    (shapes::CLOSED, &skin.closed),
                    (shapes::INTERMEDIATE, &skin.intermediate),
                    (shapes::SURPRISED, &skin.surprised),
                ] {
                    if let Some(&displacement) = shape.get(vertex) {
                        let shaped = Vec3::from(skin.positions[vertex]) + Vec3::from(displacement);
                        fields[index][field] = spherical(globe.local(shaped.into())).y - place.spherical.y;
                    }
                }
            } else if place.moves && place.distance_mm < PULLED_MM {
                let links = node
                    .links
                    .iter()
                    .map(|&(other, weight)| (other, weight * (stiffness(index) * stiffness(other)).sqrt()))
                    .collect();
                equations.push(Equation { node: index, links, anchor: 0.0 });
            }
        }
        (equations, fields)
    }

    /// The radii with the fold relaxed, mostly along the blink's direction.
    fn unfolded_mm(&self, seated_mm: &[f32]) -> Vec<f32> {
        let share = |index: usize| {
            let place = self.places[index];
            let node = &self.nodes[index];
            let outer_upper_lid = place.lid == 0 && node.area.z > -0.5 * node.area.length();
            f32::from(outer_upper_lid)
                * smoothstep(0.8, 1.6, seated_mm[index] - SCLERA_RADIUS_MM)
                * smoothstep(1.5, 3.5, place.distance_mm)
                * smoothstep(15.0, 9.0, place.distance_mm)
                * smoothstep(-0.04, 0.1, place.along.min(1.0 - place.along))
        };
        let equation = |index: usize| {
            let node = &self.nodes[index];
            let along_blink = |&(other, weight): &(usize, f32)| {
                (other, weight * (1.1 - (self.nodes[other].point - node.point).normalize_or_zero().x.powi(2)))
            };
            Equation {
                node: index,
                links: node.links.iter().map(along_blink).collect(),
                anchor: node.area.length() / FOLD_MM.powi(2),
            }
        };
        let equations: Vec<Equation> =
            (0..self.nodes.len()).filter(|&index| share(index) > 0.0).map(equation).collect();
        let mut radii: Vec<Values<1>> = seated_mm.iter().map(|&radius| [radius].into()).collect();
        relax(&equations, &mut radii);
        (0..self.nodes.len())
            .map(|index| seated_mm[index] + share(index) * (radii[index][0] - seated_mm[index]))
            .collect()
    }
}

/// The skinning problem as posed, and each node's radius, for a test to solve in another way.
#[cfg(test)]
pub fn skinning_problem(skin: &Skin, side: Side, globe: Globe) -> (Vec<Equation>, Vec<Fields>, Vec<f32>) {
    let patch = Patch::new(skin, side, globe).unwrap();
    let (equations, fields) = patch.skinning_problem(skin, globe);
    (equations, fields, patch.places.iter().map(|place| place.spherical.z).collect())
}
