//! Triangles as plain data, between the code that shapes them and the code that draws them.

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Vec2, Vec3, Vec4, vec2};
use optimesh::simplifier::{SIMPLIFY_PRUNE, SimplifyTarget, VertexData, simplify};

use super::Bounds;

#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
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
    #[cfg_attr(feature = "web", serde(with = "as_bytes"))]
    pub vertices: Vec<Vertex>,
    /// Anticlockwise from outside.
    #[cfg_attr(feature = "web", serde(with = "as_bytes"))]
    pub triangles: Vec<[u32; 3]>,
}

impl Mesh {
    /// Of whatever `build` adds.
    pub fn built(build: impl FnOnce(&mut Mesh)) -> Mesh {
        let mut mesh = Mesh::default();
        build(&mut mesh);
        mesh
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.vertices[..]) + size_of_val(&self.triangles[..])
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

    /// Adds a copy that is moved, and not mirrored. Returns its vertices.
    pub fn append_at(&mut self, other: &Mesh, transform: Affine3A) -> &mut [Vertex] {
        let first = self.vertices.len();
        self.append(other);
        let added = &mut self.vertices[first..];
        transform_vertices(added, transform);
        added
    }

    pub fn transformed(mut self, transform: Affine3A) -> Mesh {
        transform_vertices(&mut self.vertices, transform);
        if transform.matrix3.determinant() < 0.0 {
            for triangle in &mut self.triangles {
                triangle.reverse();
            }
        }
        self
    }

    /// The mesh of some triangles alone, and the number here of each of its vertices.
    pub fn extract(&self, triangles: &[[u32; 3]]) -> (Mesh, Vec<u32>) {
        let mut numbers = Renumbering::new(self.vertices.len());
        let triangles = numbers.of_triangles(triangles);
        (Mesh { vertices: numbers.gather(&self.vertices), triangles }, numbers.sources)
    }

    /// Some triangles, thinned towards `count` for as long as their shape stays within `error`, a share of the mesh's size.
    pub fn simplified(&self, triangles: &[[u32; 3]], count: usize, error: f32) -> Mesh {
        let positions: Vec<f32> = self.vertices.iter().flat_map(|vertex| vertex.position.to_array()).collect();
        let vertices = VertexData { positions: &positions, count: self.vertices.len(), stride: size_of::<Vec3>() };
        let target = SimplifyTarget { target_index_count: 3 * count, target_error: error, options: SIMPLIFY_PRUNE };
        let mut kept = vec![0; 3 * triangles.len()];
        let (indices, _) = simplify(&mut kept, triangles.as_flattened(), &vertices, &target);
        self.extract(kept[..indices].as_chunks().0).0
    }

    /// Sets each normal to the mean of its triangles', weighted by area.
    pub fn smooth_normals(&mut self) {
        self.smooth_normals_from(0, 0);
    }

    /// The same, for what has been added from these on.
    pub(super) fn smooth_normals_from(&mut self, first_vertex: usize, first_triangle: usize) {
        for vertex in &mut self.vertices[first_vertex..] {
            vertex.normal = Vec3::ZERO;
        }
        for &[a, b, c] in &self.triangles[first_triangle..] {
            let corner = |index: u32| self.vertices[index as usize].position;
            let normal = (corner(b) - corner(a)).cross(corner(c) - corner(a));
            for index in [a, b, c] {
                self.vertices[index as usize].normal += normal;
            }
        }
        for vertex in &mut self.vertices[first_vertex..] {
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

    pub fn bounds(&self) -> Bounds {
        Bounds::of(&self.vertices)
    }
}

/// New numbers for some of a mesh's vertices, in the order that they are first met.
#[derive(Clone, Default)]
#[cfg_attr(feature = "web", derive(serde::Serialize, serde::Deserialize))]
pub struct Renumbering {
    /// Each one's old number.
    pub sources: Vec<u32>,
    numbers: Vec<Option<u32>>,
}

impl Renumbering {
    pub fn new(vertex_count: usize) -> Renumbering {
        Renumbering { sources: Vec::new(), numbers: vec![None; vertex_count] }
    }

    pub fn add(&mut self, index: u32) -> u32 {
        *self.numbers[index as usize].get_or_insert_with(|| {
            self.sources.push(index);
            self.sources.len() as u32 - 1
        })
    }

    pub fn of_triangles(&mut self, triangles: &[[u32; 3]]) -> Vec<[u32; 3]> {
        triangles.iter().map(|triangle| triangle.map(|index| self.add(index))).collect()
    }

    pub fn get(&self, index: usize) -> Option<u32> {
        self.numbers[index]
    }

    pub fn gather(&self, vertices: &[Vertex]) -> Vec<Vertex> {
        self.sources.iter().map(|&index| vertices[index as usize]).collect()
    }
}

pub fn transform_vertices(vertices: &mut [Vertex], transform: Affine3A) {
    let for_normals = transform.matrix3.inverse().transpose();
    for vertex in vertices {
        vertex.position = transform.transform_point3(vertex.position);
        vertex.normal = (for_normals * vertex.normal).normalize_or_zero();
    }
}

/// A page would stall while it read a face's meshes number by number.
#[cfg(feature = "web")]
mod as_bytes {
    use bytemuck::Pod;
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(values: &[impl Pod], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(bytemuck::cast_slice(values))
    }

    pub fn deserialize<'a, T: Pod, D: Deserializer<'a>>(deserializer: D) -> Result<Vec<T>, D::Error> {
        <&[u8]>::deserialize(deserializer).map(bytemuck::pod_collect_to_vec)
    }
}
