//! The built-in head: the survey lofted into a bust, with lids and ears.

use glam::{Affine3A, Vec3, Vec4, vec2, vec3};

use super::survey::{AXIS_Z_MM, BASE_MM, SET_BACK_MM, Survey, TOP_MM};
use super::{Head, socket};
use crate::formats::gltf;
use crate::lids::{Globe, SCLERA_RADIUS_MM, Skin};
use crate::maths::smoothstep;
use crate::rig::{Pair, Side};
use crate::scene::mesh::{Mesh, Vertex};

/// Where the loft's spacing changes, and the spacing up to there: finest at nose and lips.
const COLUMNS_DEG: [(f32, f32); 5] = [(0.0, 0.0), (20.0, 1.0), (44.0, 1.5), (80.0, 3.0), (180.0, 6.25)];
const ROWS_MM: [(f32, f32); 7] =
    [(BASE_MM, 0.0), (-128.0, 5.0), (-88.0, 2.0), (-30.0, 1.0), (60.0, 2.0), (104.0, 4.0), (TOP_MM, 1.0)];
/// The part of the loft that the left eye's lids replace.
const SOCKET_DEG: [f32; 2] = [6.0, 42.5];
const SOCKET_MM: [f32; 2] = [-20.0, 22.0];

impl Head {
    /// The survey's eyes are 63 mm apart; for another spacing the whole head is scaled.
    pub fn built_in() -> Head {
        let ear = gltf::built_in(include_bytes!("../../../assets/props/ear.glb")).remove(0).mesh;
        Head::lofted(1.0, ear)
    }

    /// The same head for a crowd, or for a slow GPU.
    pub fn coarse() -> Head {
        let ear = gltf::built_in(include_bytes!("../../../assets/props/ear-far.glb")).remove(0).mesh;
        Head::lofted(2.9, ear)
    }

    /// The loft's spacing is multiplied by `coarseness`.
    fn lofted(coarseness: f32, mut ear: Mesh) -> Head {
        let mut half = left_half(&Survey::load(), coarseness);
        half.smooth_normals();
        for vertex in &mut half.vertices {
            vertex.colour = complexion(vertex.position).into();
        }
        let mut mesh = mirrored(half.transformed(Affine3A::from_scale(Vec3::splat(0.001))));

        for vertex in &mut ear.vertices {
            // The file's colour is its occlusion, and thin skin is redder where light gets into it.
            let openness = vertex.colour[0];
            let standoff = smoothstep(0.075, 0.085, vertex.position.x);
            let tint = complexion(vertex.position * 1000.0).lerp(Vec4::new(1.02, 0.86, 0.84, 1.0), standoff);
            vertex.colour =
                (tint * Vec4::new(openness.powf(0.35), openness.powf(0.6), openness.powf(0.65), 1.0)).into();
        }
        for mirror in [1.0, -1.0] {
            let placed = Affine3A::from_translation(Vec3::NEG_Z * SET_BACK_MM / 1000.0)
                * Affine3A::from_scale(vec3(mirror, 1.0, 1.0));
            mesh.append(&ear.clone().transformed(placed));
        }
        // A photograph is mapped by the rest positions, so that it moves with the skin.
        for vertex in &mut mesh.vertices {
            vertex.uv = vertex.position.truncate();
        }
        let globe = |side: Side| Globe {
            centre_m: (socket::CENTRE_MM * side.sign() as f32 / 1000.0).into(),
            radius_m: SCLERA_RADIUS_MM / 1000.0,
        };
        Head { mesh, artist: Skin::default(), textures: Vec::new(), globes: Pair::from_fn(globe) }
    }
}

fn spaced(bands: &[(f32, f32)], coarseness: f32) -> Vec<f32> {
    let mut values = vec![bands[0].0];
    for pair in bands.windows(2) {
        let (from, _) = pair[0];
        let (to, step) = pair[1];
        let count = ((to - from) / (step * coarseness)).round();
        for index in 1..=count as usize {
            values.push(from + index as f32 * ((to - from) / count));
        }
    }
    values
}

fn left_half(survey: &Survey, coarseness: f32) -> Mesh {
    let columns = spaced(&COLUMNS_DEG, coarseness);
    let mut rows = spaced(&ROWS_MM, coarseness);
    // A row at either end closes the base and the crown.
    rows.insert(0, BASE_MM);
    rows.push(TOP_MM + 0.1);
    let mut mesh = Mesh::grid(columns.len(), rows.len(), |column, row| {
        if row == 0 || row == rows.len() - 1 {
            Vertex::at(vec3(0.0, rows[row], AXIS_Z_MM - 4.0))
        } else {
            Vertex::at(survey.point(rows[row], columns[column]))
        }
    });

    let nearest = |values: &[f32], value: f32| values.partition_point(|&other| other < value - 0.01);
    let [inner, outer] = SOCKET_DEG.map(|azimuth| nearest(&columns, azimuth));
    let [bottom, top] = SOCKET_MM.map(|height| nearest(&rows, height));
    let in_socket = |&index: &u32| {
        (inner..=outer).contains(&(index as usize % columns.len()))
            && (bottom..=top).contains(&(index as usize / columns.len()))
    };
    mesh.triangles.retain(|triangle| !triangle.iter().all(in_socket));

    let start = nearest(&rows, -2.0);
    let across = nearest(&rows, 0.0);
    let rim: Vec<u32> = (start..top)
        .map(|row| (inner, row))
        .chain((inner..outer).map(|column| (column, top)))
        .chain((bottom + 1..=top).rev().map(|row| (outer, row)))
        .chain((inner + 1..=outer).rev().map(|column| (column, bottom)))
        .chain((bottom..start).map(|row| (inner, row)))
        .map(|(column, row)| (row * columns.len() + column) as u32)
        .collect();
    let rim_points: Vec<Vec3> = rim.iter().map(|&index| mesh.vertices[index as usize].position).collect();
    let spokes = socket::lids(survey, &rim_points, (top - start) + (outer - inner) + (top - across));

    let first = mesh.vertices.len();
    let rings = spokes[0].len();
    mesh.vertices.extend(spokes.iter().flatten().map(|&point| Vertex::at(point)));
    let index = |spoke: usize, ring: usize| {
        if ring == rings { rim[spoke % rim.len()] } else { (first + spoke % rim.len() * rings + ring) as u32 }
    };
    for spoke in 0..rim.len() {
        for ring in 0..rings {
            mesh.add_quad([
                index(spoke, ring),
                index(spoke + 1, ring),
                index(spoke + 1, ring + 1),
                index(spoke, ring + 1),
            ]);
        }
    }
    mesh
}

/// Both halves welded into one surface, without degenerate triangles or unused vertices.
fn mirrored(half: Mesh) -> Mesh {
    let mut whole = half.clone().transformed(Affine3A::from_scale(vec3(-1.0, 1.0, 1.0)));
    whole.append(&half);
    let mut mesh = Mesh::default();
    let mut by_position = std::collections::HashMap::new();
    for triangle in &whole.triangles {
        let [a, b, c] = triangle.map(|index| {
            let vertex = whole.vertices[index as usize];
            *by_position.entry((vertex.position * 1e6).round().as_ivec3()).or_insert_with(|| {
                mesh.vertices.push(vertex);
                mesh.vertices.len() as u32 - 1
            })
        });
        if a != b && b != c && c != a {
            mesh.triangles.push([a, b, c]);
        }
    }
    mesh.smooth_normals();
    mesh
}

/// How the skin's colour departs from its mean, at a point on the left half.
fn complexion(point: Vec3) -> Vec4 {
    let front = smoothstep(-35.0, -5.0, point.z);
    let patch = |x: f32, y: f32, width: f32, height: f32| {
        front * smoothstep(1.0, 0.0, vec2((point.x - x) / width, (point.y - y) / height).length())
    };

    let taper = (1.0 - (point.x / 24.0).powi(2)).max(0.0);
    let bow = 1.3 * (-(point.x / 3.5).powi(2)).exp();
    let lip_top = -72.0 + (8.6 * taper.powf(0.9) - bow);
    let lip_line = -72.0;
    let lips = front
        * smoothstep(1.2, -0.9, point.y - lip_top)
        * smoothstep(-1.2, 1.0, point.y - lip_line + 10.5 * taper.powf(0.7))
        * smoothstep(25.0, 21.5, point.x);

    let tints = [
        (patch(42.0, -34.0, 34.0, 30.0), vec3(1.02, 0.86, 0.86)),
        (patch(0.0, -34.0, 24.0, 22.0), vec3(1.02, 0.86, 0.85)),
        (patch(0.0, -104.0, 26.0, 18.0), vec3(1.0, 0.93, 0.92)),
        (patch(0.0, 50.0, 60.0, 40.0), vec3(1.02, 1.03, 1.0)),
        (patch(23.0, -7.0, 20.0, 13.0), vec3(0.86, 0.83, 0.88)),
        (patch(32.0, 7.0, 22.0, 11.0), vec3(0.92, 0.85, 0.86)),
        (
            front * smoothstep(1.5, 0.2, (point.y - lip_line - 0.3).abs()) * smoothstep(25.0, 20.0, point.x),
            vec3(0.5, 0.36, 0.38),
        ),
        (lips, vec3(0.8, 0.55, 0.6)),
    ];
    let mut tint = Vec3::ONE;
    for (amount, towards) in tints {
        tint *= Vec3::ONE.lerp(towards, amount);
    }
    tint.extend(1.0)
}
