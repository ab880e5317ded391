//! The brain's shapes, and the paths' curves, in the head frame's millimetres.

use std::f32::consts::TAU;
use std::sync::{Arc, LazyLock};

use glam::{Affine3A, Mat3, Quat, Vec2, Vec3, Vec4, vec3};
use strum::VariantArray;

use super::paths::Path;
use crate::formats::fetched::late_asset;
use crate::formats::gltf;
use crate::rig::{Pair, Side};
use crate::scene::mesh::{Mesh, Vertex};

/// The template's eyes, which are further apart than ours, and its tilt.
const EYES_MM: Vec3 = vec3(0.0, 60.0, -38.0);
const TEMPLATE_SCALE: f32 = 31.5 / 33.0;
const NOSE_UP_DEG: f32 = 10.0;
/// Down the brainstem and the cord: forward, up and a radius.
const STEM_MM: [[f32; 3]; 9] = [
    [-16.0, 12.0, 0.5],
    [-18.0, 6.0, 9.0],
    [-24.0, -8.0, 15.0],
    [-27.0, -20.0, 13.0],
    [-28.0, -35.0, 17.0],
    [-37.0, -52.0, 10.5],
    [-45.0, -80.0, 7.5],
    [-51.0, -120.0, 7.5],
    [-56.0, -160.0, 7.5],
];
/// Glass is blended in the order of its triangles, and the brain is seen from about this way.
const TOWARDS_VIEWER: Vec3 = vec3(-0.35, 1.0, 0.1);
/// The sympathetic chain's neighbours, in the shortened neck, with their radii (set by eye).
pub const LUNG_MM: [[f32; 4]; 5] = [
    [32., -38., -161., 1.],
    [32., -38., -163., 10.],
    [33., -38., -170., 19.],
    [35., -38., -182., 26.],
    [38., -38., -198., 31.],
];
pub const CAROTID_MM: [[f32; 4]; 5] =
    [[26., -12., -175., 4.], [29., -9., -135., 4.], [28., -7., -95., 3.4], [26., -2., -66., 3.], [16., 2., -38., 2.6]];
const POINTS_A_STRETCH: usize = 8;

pub static BRAIN: LazyLock<Arc<Mesh>> = LazyLock::new(|| {
    let half = &gltf::built_in(late_asset!("props/brain.glb"))[0].mesh;
    let mut brain = Mesh::default();
    for side in Side::BOTH {
        brain.append(&half.clone().transformed(head_from_template(side) * Affine3A::from_scale(Vec3::splat(1000.0))));
    }
    let Mesh { vertices, triangles } = &mut brain;
    let nearness = |triangle: &[u32; 3]| vertices[triangle[0] as usize].position.dot(TOWARDS_VIEWER);
    triangles.sort_by(|a, b| nearness(a).total_cmp(&nearness(b)));
    brain.into()
});

pub static STEM: LazyLock<Arc<Mesh>> = LazyLock::new(|| {
    let knots = STEM_MM.map(|[y, z, radius]| in_head(vec3(0.0, y, z), Side::Right).extend(radius));
    tube(&smoothed(&knots), 20).into()
});

pub static LUNGS: LazyLock<Arc<Mesh>> = LazyLock::new(|| on_both_sides(&LUNG_MM));
pub static CAROTIDS: LazyLock<Arc<Mesh>> = LazyLock::new(|| on_both_sides(&CAROTID_MM));

/// Out of a globe, along its axis.
pub static GAZE_ARROW: LazyLock<Arc<Mesh>> = LazyLock::new(|| {
    let profile = [(0.5, 14.0), (0.5, 30.0), (2.4, 30.1), (0.0, 37.0)].map(Vec2::from);
    Mesh::lathe(&profile, 10, |_, vertex| vertex).into()
});

/// For each [`Path`].
pub static CURVES: LazyLock<Vec<Pair<Curve>>> =
    LazyLock::new(|| Path::VARIANTS.iter().map(|&path| Pair::from_fn(|side| Curve::new(path, side))).collect());

pub struct Curve {
    pub points: Vec<Vec3>,
    pub length_mm: f32,
    /// Up to its middle, where it is cut, and on from there.
    pub halves: [Arc<Mesh>; 2],
}

impl Curve {
    fn new(path: Path, side: Side) -> Curve {
        let anatomy = path.anatomy();
        let knots: Vec<Vec4> =
            anatomy.points_mm.iter().map(|&point| in_head(point.into(), side).extend(anatomy.radius_mm)).collect();
        let rings = smoothed(&knots);
        let points: Vec<Vec3> = rings.iter().map(|ring| ring.truncate()).collect();
        let middle = rings.len() / 2;
        Curve {
            length_mm: length_mm(&points),
            halves: [&rings[..=middle], &rings[middle..]].map(|half| tube(half, 10).into()),
            points,
        }
    }

    pub fn of(path: Path, side: Side) -> &'static Curve {
        &CURVES[path as usize][side]
    }

    pub fn middle(&self) -> Vec3 {
        self.points[self.points.len() / 2]
    }

    pub fn middle_mm(&self) -> f32 {
        length_mm(&self.points[..=self.points.len() / 2])
    }

    pub fn at(&self, mut along_mm: f32) -> Vec3 {
        for pair in self.points.windows(2) {
            if along_mm < pair[0].distance(pair[1]) {
                return pair[0].move_towards(pair[1], along_mm);
            }
            along_mm -= pair[0].distance(pair[1]);
        }
        self.points[self.points.len() - 1]
    }
}

fn length_mm(points: &[Vec3]) -> f32 {
    points.windows(2).map(|pair| pair[0].distance(pair[1])).sum()
}

/// From the template's right half.
fn head_from_template(side: Side) -> Affine3A {
    Affine3A::from_rotation_x(-NOSE_UP_DEG.to_radians())
        * Affine3A::from_mat3(TEMPLATE_SCALE * Mat3::from_cols(Vec3::X * side.sign() as f32, Vec3::Z, Vec3::Y))
        * Affine3A::from_translation(-EYES_MM)
}

pub fn in_head(mni_mm: Vec3, side: Side) -> Vec3 {
    head_from_template(side).transform_point3(mni_mm)
}

fn on_both_sides(knots_mm: &[[f32; 4]]) -> Arc<Mesh> {
    let mut mesh = Mesh::default();
    for side in Side::BOTH {
        let knot = |&[x, y, z, radius]: &[f32; 4]| in_head(vec3(x, y, z), side).extend(radius);
        mesh.append(&tube(&smoothed(&knots_mm.iter().map(knot).collect::<Vec<_>>()), 16));
    }
    mesh.into()
}

/// Round the Z axis.
pub fn add_ring(mesh: &mut Mesh, radius_mm: f32, z_mm: f32, thickness_mm: f32) {
    let place = |step: usize| (radius_mm * Vec2::from_angle(TAU * step as f32 / 24.0)).extend(z_mm);
    let rings: [Vec4; 26] = std::array::from_fn(|step| place(step).extend(thickness_mm / 2.0));
    add_tube(mesh, &rings, 6);
}

/// A Catmull-Rom curve through them.
fn smoothed(knots: &[Vec4]) -> Vec<Vec4> {
    let last = knots.len() - 1;
    let point = |step: usize| {
        let index = (step / POINTS_A_STRETCH).min(last - 1);
        let t = step as f32 / POINTS_A_STRETCH as f32 - index as f32;
        let [a, b, c, d] = [index.saturating_sub(1), index, index + 1, (index + 2).min(last)].map(|index| knots[index]);
        b + 0.5 * t * (c - a + t * (2.0 * a - 5.0 * b + 4.0 * c - d + t * (3.0 * (b - c) + d - a)))
    };
    (0..=last * POINTS_A_STRETCH).map(point).collect()
}

fn tube(rings: &[Vec4], sides: usize) -> Mesh {
    Mesh::built(|mesh| add_tube(mesh, rings, sides))
}

/// Each ring is a centre and a radius.
fn add_tube(mesh: &mut Mesh, rings: &[Vec4], sides: usize) {
    let mut across = Vec3::X;
    mesh.add_grid(sides + 1, rings.len(), |column, row| {
        let along = (rings[(row + 1).min(rings.len() - 1)] - rings[row.saturating_sub(1)]).truncate().normalize();
        across = across.reject_from_normalized(along).normalize_or(along.any_orthonormal_vector());
        let outward = Quat::from_axis_angle(along, TAU * column as f32 / sides as f32) * across;
        Vertex::at(rings[row].truncate() + rings[row].w * outward)
    });
}
