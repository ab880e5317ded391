//! Lashes and brows. Every hair is one tapered ribbon, bent its own way.

use std::sync::LazyLock;

use fastrand::Rng;
use glam::{Affine3A, FloatExt, Vec2, Vec3, Vec3A, Vec4, vec2, vec3};

use super::front_view::{FrontView, Hit};
use crate::lids::{Globe, MARGIN_POINTS, Margin, SCLERA_RADIUS_MM};
use crate::maths::smoothstep;
use crate::rig::{Pair, Side};
use crate::scene::colour::rgb;
use crate::scene::mesh::{Mesh, Vertex};

/// Upper and lower: 90 to 160 lashes of 8 to 12 mm, and about 75 of 6 to 8 mm (recalled). Only what
/// stands clear of the skin is drawn.
const LASHES: [usize; 2] = [150, 64];
const LASH_MM: [f32; 2] = [7.6, 4.2];
const BROW_HAIRS: usize = 800;
const BROW_COLOUR: u32 = 0x2a1c14;
/// Along each ribbon.
pub const LASH_POINTS: usize = 5;
pub const BROW_POINTS: usize = 3;

/// A hair runs from its root along `straight`, and bends by `curl`.
pub struct Hair {
    pub root: Vec3A,
    straight: Vec3A,
    curl: Vec3A,
    half_width: f32,
    pub colour: Vec4,
}

impl Hair {
    /// A parabola with this many points, which [`Hair::bend`] makes into any hair.
    pub fn strand(points: usize) -> Mesh {
        let shares = (0..points).map(|point| point as f32 / (points - 1) as f32);
        let mut mesh = Mesh::default();
        let parabola: Vec<Vec3> = shares.map(|t| vec3(t, t * t, 0.0)).collect();
        mesh.add_ribbon(&parabola, |t| (1.0 - 0.82 * t, Vec4::ONE));
        mesh
    }

    /// The strand is flat, so the Z axis carries the width.
    pub fn bend(&self) -> Affine3A {
        Affine3A::from_cols(self.straight, self.curl, Vec3A::X * self.half_width, self.root)
    }

    /// Each hair as a ribbon of its own.
    pub fn ribbons(hairs: impl Iterator<Item = Hair>, points: usize) -> Mesh {
        let strand = Hair::strand(points);
        let mut mesh = Mesh::default();
        for hair in hairs {
            let first = mesh.vertices.len();
            let bend = hair.bend();
            mesh.append(&strand);
            for vertex in &mut mesh.vertices[first..] {
                vertex.position = bend.transform_point3(vertex.position);
                vertex.normal = bend.transform_vector3(vertex.normal);
                vertex.uv.y *= hair.half_width;
                vertex.colour = hair.colour.into();
            }
        }
        mesh
    }
}

fn random_signed(rng: &mut Rng) -> f32 {
    2.0 * rng.f32() - 1.0
}

/// Only one hair in so many is drawn. Those are thicker, to the same weight.
pub fn thinning(is_fine: bool) -> usize {
    if is_fine { 1 } else { 4 }
}

/// All of a lash that no pose changes.
struct Lash {
    lid: usize,
    /// Among the margin's points.
    place: f32,
    /// From the margin's edge, away from the opening.
    setback_mm: f32,
    length_mm: f32,
    half_width_mm: f32,
    /// For each unit outwards: towards +X, and away from the opening.
    sweep: f32,
    droop: f32,
}

/// The coarse ones, and the fine.
static PLANTED_LASHES: LazyLock<[Pair<Vec<Lash>>; 2]> =
    LazyLock::new(|| [false, true].map(|is_fine| Pair::from_fn(|side| plant_lashes(side, thinning(is_fine)))));

fn plant_lashes(side: Side, thinning: usize) -> Vec<Lash> {
    let rng = &mut Rng::with_seed(side as u64);
    let mut lashes = Vec::new();
    for (lid, count) in LASHES.map(|count| count / thinning).into_iter().enumerate() {
        for lash in 0..count {
            let share = (lash as f32 + rng.f32()) / count as f32;
            let from_inner_corner = [0.14, 0.22][lid].lerp(0.97, share);
            let towards_x = if side == Side::Left { from_inner_corner } else { 1.0 - from_inner_corner };
            // Neighbours lean together into clumps, and all sweep towards the temple.
            let clump = (0.5 - (share * [24.0, 15.0][lid]).fract()) * 0.2;
            lashes.push(Lash {
                lid,
                place: towards_x * (MARGIN_POINTS - 1) as f32,
                sweep: side.sign() as f32 * (0.3 * (share - 0.25) + clump + 0.07 * random_signed(rng)),
                length_mm: LASH_MM[lid]
                    * (0.35 + 0.65 * smoothstep(-0.1, 0.55, share))
                    * (1.0 - 0.3 * smoothstep(0.8, 1.0, share))
                    * (0.65 + 0.35 * rng.f32()),
                setback_mm: 0.1 + 0.5 * rng.f32(),
                droop: [-0.52, -0.05][lid] + 0.16 * random_signed(rng),
                half_width_mm: thinning as f32 * [0.062, 0.034][lid],
            });
        }
    }
    lashes
}

/// In millimetres from the globe's centre, as the margins are.
pub fn lashes(side: Side, margins: &[Margin; 2], length_share: f32, is_fine: bool) -> impl Iterator<Item = Hair> {
    PLANTED_LASHES[usize::from(is_fine)][side].iter().map(move |lash| {
        let before = lash.place as usize;
        let [from, to] = [before, before + 1].map(|point| Vec3A::from(margins[lash.lid][point][1]));
        let root = from.lerp(to, lash.place - before as f32);
        let outwards = (root * Vec3A::new(0.6, 1.0, 1.0)).normalize();
        let away = root.cross(Vec3A::X).normalize() * [1.0, -1.0][lash.lid];
        let length = length_share * lash.length_mm;
        Hair {
            root: root + away * lash.setback_mm - outwards * 0.3,
            straight: length * (outwards + Vec3A::X * lash.sweep + away * lash.droop),
            curl: length * (away * [0.58, 0.42][lash.lid] - 0.2 * outwards),
            half_width: lash.half_width_mm,
            colour: Vec4::ONE,
        }
    })
}

/// A brow's hair, seen from in front.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "web", derive(serde::Serialize, serde::Deserialize))]
pub struct BrowSeed {
    pub root_m: Vec2,
    /// From root to tip.
    pub lie_m: Vec2,
    pub colour: Vec3,
}

/// A hair that rides on a triangle of the skin.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "web", derive(serde::Serialize, serde::Deserialize))]
pub struct BrowHair {
    pub(super) root: Hit,
    seed: BrowSeed,
}

/// The middle and half height of a brow, in millimetres from the globe's centre with +x towards the
/// temple. Its top is about 25 mm above the pupil (McKinney 1991, recalled).
fn brow_line(along: f32) -> (Vec2, f32) {
    let arch = 15.2 + 4.4 * smoothstep(-0.25, 0.66, along) - 6.5 * smoothstep(0.58, 1.3, along);
    (vec2((-20.5).lerp(23.5, along), arch), 3.7 * (1.0 - 0.62 * smoothstep(0.4, 1.05, along)))
}

/// How far inside a brow a point of the skin is, from 0 to 1.
pub fn under_brow(point_mm: Vec2) -> f32 {
    let along = (point_mm.x + 20.5) / 44.0;
    let (middle, half_height) = brow_line(along.clamp(0.0, 1.0));
    smoothstep(half_height + 1.5, 0.0, (point_mm.y - middle.y).abs())
        * smoothstep(-0.05, 0.2, along)
        * smoothstep(1.05, 0.7, along)
}

/// For a head that brings none.
pub fn usual_brow(side: Side, globe: Globe) -> Vec<BrowSeed> {
    let rng = &mut Rng::with_seed(7 + side as u64);
    let centre = Vec3::from(globe.centre_m);
    let to_metres = vec2(side.sign() as f32, 1.0) * globe.radius_m / SCLERA_RADIUS_MM;
    let mut seeds = Vec::new();
    for _ in 0..BROW_HAIRS {
        let along = rng.f32().powf(1.15) + 0.03 * random_signed(rng);
        let across = random_signed(rng).midpoint(random_signed(rng)) * 1.35;
        let (middle, half_height) = brow_line(along);
        let root_m = centre.truncate() + (middle + Vec2::Y * (across * half_height - 0.6)) * to_metres;
        // The first hairs stand upright; further out they lie along the brow, and meet at its middle.
        let angle_deg =
            80.0 - 62.0 * smoothstep(-0.02, 0.3, along) - 38.0 * smoothstep(0.45, 0.95, along) - 19.0 * across
                + 9.0 * random_signed(rng);
        let lie_m = Vec2::from_angle(angle_deg.to_radians())
            * (3.0 + 3.2 * rng.f32() * smoothstep(-0.2, 0.3, along))
            * to_metres;
        let colour = rgb(BROW_COLOUR).truncate() * (0.7 + 1.6 * rng.f32().powi(2));
        seeds.push(BrowSeed { root_m, lie_m, colour });
    }
    seeds
}

/// Roots each seed in the frontmost of the skin's `triangles` behind it.
pub fn plant_brows(mesh: &Mesh, triangles: &[[u32; 3]], seeds: &[BrowSeed]) -> Vec<BrowHair> {
    let forehead = FrontView::new(mesh, triangles, |point| point.z > -0.025 && (0.008..0.04).contains(&point.y));
    seeds.iter().filter_map(|&seed| Some(BrowHair { root: forehead.frontmost(seed.root_m)?, seed })).collect()
}

/// In metres, as the posed skin is.
pub fn brows<'a>(
    hairs: &[BrowHair],
    skin: impl Fn(usize) -> &'a Vertex,
    thinning: usize,
) -> impl Iterator<Item = Hair> {
    hairs.iter().step_by(thinning).map(move |hair| {
        let corners = hair.root.corners.map(|index| skin(index as usize));
        let root = hair.root.mix(corners.map(|corner| corner.position));
        let normal = hair.root.mix(corners.map(|corner| corner.normal)).normalize();
        let BrowSeed { lie_m, colour, .. } = hair.seed;
        let lie = lie_m.extend(-lie_m.dot(normal.truncate()) / normal.z.max(0.3)).normalize_or_zero() * lie_m.length();
        Hair {
            root: root.into(),
            straight: (lie + 0.00144 * normal).into(),
            curl: (vec3(0.0003 * lie_m.x.signum(), -0.0005, 0.0) - 0.0009 * normal).into(),
            half_width: thinning as f32 * 0.000_057,
            colour: colour.extend(0.9),
        }
    })
}
