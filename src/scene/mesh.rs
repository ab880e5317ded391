//! Triangles as plain data, between the code that shapes them and the code that draws them.

use std::f32::consts::TAU;

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Vec2, Vec3, Vec4, vec2};

#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[cfg_attr(feature = "web", derive(serde::Serialize, serde::Deserialize))]
pub struct Vertex {
    pub position: Vec3,
    /// For a ribbon, its tangent.
    pub normal: Vec3,
    /// For a ribbon, its side (-1 or 1) and half width.
    pub uv: Vec2,
    /// Linear, with opacity.
    pub colour: [f32; 4],
    /// How much of the sky and of the key light it sees. A dome's tile keeps its place in the fisheye's circle here.
    pub exposure: Vec2,
}

impl Vertex {
    pub fn new(position: Vec3, uv: Vec2, colour: Vec4) -> Self {
        Vertex { position, normal: Vec3::Z, uv, colour: colour.into(), exposure: Vec2::ONE }
    }

    pub fn at(position: Vec3) -> Self {
        Vertex::new(position, Vec2::ZERO, Vec4::ONE)
    }
}

#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "web", derive(serde::Serialize, serde::Deserialize))]
pub struct Mesh {
    pub vertices: Vec<Vertex>,
    /// Anticlockwise from outside.
    pub triangles: Vec<[u32; 3]>,
}

impl Mesh {
    /// A sheet of `columns` by `rows` vertices, facing the side from which columns run right and rows up.
    pub fn grid(columns: usize, rows: usize, mut vertex: impl FnMut(usize, usize) -> Vertex) -> Mesh {
        let mut mesh =
            Mesh { vertices: Vec::with_capacity(columns * rows), triangles: Vec::with_capacity(2 * columns * rows) };
        for row in 0..rows {
            for column in 0..columns {
                mesh.vertices.push(vertex(column, row));
                if row > 0 && column > 0 {
                    let corner = (row * columns + column) as u32;
                    let across = columns as u32;
                    mesh.add_quad([corner - across - 1, corner - across, corner, corner - 1]);
                }
            }
        }
        mesh.smooth_normals();
        mesh
    }

    /// Turns a profile of (radius, z) about the Z axis. Where the profile runs towards +z, the surface
    /// faces outwards. `uv.x` is the turn; `vertex` is given each point's place in the profile.
    pub fn lathe(profile: &[Vec2], segments: usize, vertex: impl Fn(usize, Vertex) -> Vertex) -> Mesh {
        let around: Vec<Vec2> =
            (0..=segments).map(|step| Vec2::from_angle(TAU * (step % segments) as f32 / segments as f32)).collect();
        let mut mesh = Mesh::grid(segments + 1, profile.len(), |column, row| {
            let position = (around[column] * profile[row].x).extend(profile[row].y);
            vertex(row, Vertex::new(position, vec2(column as f32 / segments as f32, 0.0), Vec4::ONE))
        });
        for (ring, point) in mesh.vertices.chunks_mut(segments + 1).zip(profile) {
            let seam = (ring[0].normal + ring[segments].normal).normalize_or(Vec3::Z);
            ring[0].normal = seam;
            ring[segments].normal = seam;
            if point.x == 0.0 {
                let pole = Vec3::Z * ring[1].normal.z.signum();
                for vertex in ring {
                    vertex.normal = pole;
                }
            }
        }
        mesh
    }

    /// One segment of a lathe, folded flat, for the renderer to open and repeat.
    pub fn wedge(profile: &[Vec2], vertex: impl Fn(usize, Vertex) -> Vertex) -> Mesh {
        let in_plane = |point: Vec2| Vec3::new(point.x, 0.0, point.y);
        let mut mesh = Mesh::grid(2, profile.len(), |column, row| {
            vertex(row, Vertex::new(in_plane(profile[row]), vec2(column as f32, 0.0), Vec4::ONE))
        });
        for (row, pair) in mesh.vertices.chunks_mut(2).enumerate() {
            let outwards = -(profile[(row + 1).min(profile.len() - 1)] - profile[row.saturating_sub(1)]).perp();
            let normal = in_plane(outwards * vec2(f32::from(profile[row].x > 0.0), 1.0)).normalize_or(Vec3::Z);
            pair[0].normal = normal;
            pair[1].normal = normal;
        }
        mesh
    }

    /// An ellipsoid about the origin.
    pub fn ball(radii: Vec3, segments: usize) -> Mesh {
        let rings = segments / 2;
        let profile: Vec<Vec2> = (0..=rings)
            .map(|ring| Vec2::from_angle(TAU * (ring as f32 / rings as f32 - 0.5) / 2.0).max(vec2(0.0, -1.0)))
            .collect();
        Mesh::lathe(&profile, segments, |_, vertex| vertex).transformed(Affine3A::from_scale(radii))
    }

    /// A rectangle in the XY plane facing +Z, with `uv` from its top left.
    pub fn rectangle(half_size: Vec2) -> Mesh {
        Mesh::grid(2, 2, |column, row| {
            let corner = vec2(column as f32, row as f32);
            Vertex::new(((2.0 * corner - 1.0) * half_size).extend(0.0), vec2(corner.x, 1.0 - corner.y), Vec4::ONE)
        })
    }

    pub fn add_quad(&mut self, [a, b, c, d]: [u32; 4]) {
        self.triangles.extend([[a, b, c], [a, c, d]]);
    }

    /// A strip that the renderer turns to face each view. `look` gives the half width and colour at
    /// a share of the way along.
    pub fn add_ribbon(&mut self, points: &[Vec3], look: impl Fn(f32) -> (f32, Vec4)) {
        let first = self.vertices.len() as u32;
        let last = points.len() - 1;
        for (index, &position) in points.iter().enumerate() {
            // Its length does not matter.
            let tangent = points[(index + 1).min(last)] - points[index.saturating_sub(1)];
            let (half_width, colour) = look(index as f32 / last as f32);
            let edge = |side| Vertex { normal: tangent, ..Vertex::new(position, vec2(side, half_width), colour) };
            self.vertices.extend_from_slice(&[edge(-1.0), edge(1.0)]);
        }
        for segment in 0..last as u32 {
            let start = first + 2 * segment;
            self.add_quad([start, start + 1, start + 3, start + 2]);
        }
    }

    pub fn append(&mut self, other: &Mesh) {
        let first = self.vertices.len() as u32;
        self.vertices.extend(&other.vertices);
        self.triangles.extend(other.triangles.iter().map(|&[a, b, c]| [first + a, first + b, first + c]));
    }

    pub fn transformed(mut self, transform: Affine3A) -> Mesh {
        let for_normals = transform.matrix3.inverse().transpose();
        for vertex in &mut self.vertices {
            vertex.position = transform.transform_point3(vertex.position);
            vertex.normal = (for_normals * vertex.normal).normalize_or_zero();
        }
        if transform.matrix3.determinant() < 0.0 {
            for triangle in &mut self.triangles {
                triangle.reverse();
            }
        }
        self
    }

    /// The mesh of some triangles alone, and the number here of each of its vertices.
    pub fn extract(&self, triangles: &[[u32; 3]]) -> (Mesh, Vec<u32>) {
        let mut mesh = Mesh::default();
        let mut sources = Vec::new();
        let mut numbers = vec![None; self.vertices.len()];
        for triangle in triangles {
            mesh.triangles.push(triangle.map(|index| {
                *numbers[index as usize].get_or_insert_with(|| {
                    sources.push(index);
                    sources.len() as u32 - 1
                })
            }));
        }
        mesh.vertices = sources.iter().map(|&index| self.vertices[index as usize]).collect();
        (mesh, sources)
    }

    /// Sets each normal to the mean of its triangles', weighted by area.
    pub fn smooth_normals(&mut self) {
        for vertex in &mut self.vertices {
            vertex.normal = Vec3::ZERO;
        }
        for &[a, b, c] in &self.triangles {
            let corner = |index: u32| self.vertices[index as usize].position;
            let normal = (corner(b) - corner(a)).cross(corner(c) - corner(a));
            for index in [a, b, c] {
                self.vertices[index as usize].normal += normal;
            }
        }
        for vertex in &mut self.vertices {
            vertex.normal = vertex.normal.normalize_or(Vec3::Z);
        }
    }

    /// The `uv` of a flat mesh at a point of its plane.
    pub fn uv_at(&self, point: Vec2) -> Option<Vec2> {
        self.looked_up(point, |vertex| [vertex.position.truncate(), vertex.uv])
    }

    /// The other way round.
    pub fn position_at(&self, uv: Vec2) -> Option<Vec2> {
        self.looked_up(uv, |vertex| [vertex.uv, vertex.position.truncate()])
    }

    /// `pair` gives a vertex's key and its value.
    fn looked_up(&self, key: Vec2, pair: fn(&Vertex) -> [Vec2; 2]) -> Option<Vec2> {
        self.triangles.iter().find_map(|triangle| {
            let [a, b, c] = triangle.map(|index| pair(&self.vertices[index as usize]));
            let edges = |part: usize| glam::Mat2::from_cols(b[part] - a[part], c[part] - a[part]);
            let shares = edges(0).inverse() * (key - a[0]);
            (shares.min_element() >= -1e-5 && shares.element_sum() <= 1.00001).then(|| a[1] + edges(1) * shares)
        })
    }

    /// Its triangles, in groups that share no vertex. A seam in the texture parts two groups.
    pub fn loose_pieces(&self) -> Vec<Vec<[u32; 3]>> {
        let mut users = vec![Vec::new(); self.vertices.len()];
        for (number, triangle) in self.triangles.iter().enumerate() {
            for &corner in triangle {
                users[corner as usize].push(number);
            }
        }
        let mut is_taken = vec![false; self.triangles.len()];
        let mut pieces = Vec::new();
        for first in 0..self.triangles.len() {
            let mut piece = Vec::new();
            let mut waiting = vec![first];
            while let Some(number) = waiting.pop() {
                if !std::mem::replace(&mut is_taken[number], true) {
                    piece.push(self.triangles[number]);
                    waiting
                        .extend(self.triangles[number].iter().flat_map(|&at| std::mem::take(&mut users[at as usize])));
                }
            }
            pieces.extend((!piece.is_empty()).then_some(piece));
        }
        pieces
    }

    /// The lowest and highest corner of the box round it.
    pub fn bounds(&self) -> (Vec3, Vec3) {
        self.vertices.iter().fold((Vec3::INFINITY, Vec3::NEG_INFINITY), |(low, high), vertex| {
            (low.min(vertex.position), high.max(vertex.position))
        })
    }
}
