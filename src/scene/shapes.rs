//! Sheets, solids of revolution and rectangles. Each `add_` method returns the vertices that it has added, and
//! allocates nothing once the mesh has room, which suits a frame's own geometry.

use std::f32::consts::TAU;

use glam::{Affine3A, Vec2, Vec3, Vec4, vec2};
use smallvec::SmallVec;

use super::mesh::{Mesh, Vertex};

impl Mesh {
    /// A sheet of `columns` by `rows` vertices, facing the side from which columns run right and rows up.
    pub fn add_grid(
        &mut self,
        columns: usize,
        rows: usize,
        vertex: impl FnMut(usize, usize) -> Vertex,
    ) -> &mut [Vertex] {
        let (first_vertex, first_triangle) = (self.vertices.len(), self.triangles.len());
        self.add_grid_with_normals(columns, rows, vertex);
        self.smooth_normals_from(first_vertex, first_triangle);
        &mut self.vertices[first_vertex..]
    }

    /// The same, with the normals that `vertex` gives.
    fn add_grid_with_normals(
        &mut self,
        columns: usize,
        rows: usize,
        mut vertex: impl FnMut(usize, usize) -> Vertex,
    ) -> &mut [Vertex] {
        let first = self.vertices.len();
        let across = columns as u32;
        for row in 0..rows {
            for column in 0..columns {
                let corner = self.vertices.len() as u32;
                self.vertices.push(vertex(column, row));
                if row > 0 && column > 0 {
                    self.add_quad([corner - across - 1, corner - across, corner, corner - 1]);
                }
            }
        }
        &mut self.vertices[first..]
    }

    /// Turns a profile of (radius, z) about the Z axis. Where the profile runs towards +z, the surface
    /// faces outwards. `uv.x` is the turn; `vertex` is given each point's place in the profile.
    pub fn add_lathe(
        &mut self,
        profile: &[Vec2],
        segments: usize,
        vertex: impl Fn(usize, Vertex) -> Vertex,
    ) -> &mut [Vertex] {
        let around: SmallVec<[Vec2; 33]> =
            (0..=segments).map(|step| Vec2::from_angle(TAU * (step % segments) as f32 / segments as f32)).collect();
        let vertices = self.add_grid(segments + 1, profile.len(), |column, row| {
            let position = (around[column] * profile[row].x).extend(profile[row].y);
            vertex(row, Vertex::new(position, vec2(column as f32 / segments as f32, 0.0), Vec4::ONE))
        });
        for (ring, point) in vertices.chunks_mut(segments + 1).zip(profile) {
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
        vertices
    }

    /// One segment of a lathe, folded flat, for the renderer to open and repeat.
    pub fn add_wedge(&mut self, profile: &[Vec2], vertex: impl Fn(usize, Vertex) -> Vertex) -> &mut [Vertex] {
        let in_plane = |point: Vec2| Vec3::new(point.x, 0.0, point.y);
        let vertices = self.add_grid_with_normals(2, profile.len(), |column, row| {
            vertex(row, Vertex::new(in_plane(profile[row]), vec2(column as f32, 0.0), Vec4::ONE))
        });
        for (row, pair) in vertices.chunks_mut(2).enumerate() {
            let outwards = -(profile[(row + 1).min(profile.len() - 1)] - profile[row.saturating_sub(1)]).perp();
            let normal = in_plane(outwards * vec2(f32::from(profile[row].x > 0.0), 1.0)).normalize_or(Vec3::Z);
            pair[0].normal = normal;
            pair[1].normal = normal;
        }
        vertices
    }

    /// In the XY plane facing +Z, with `uv` from its top left.
    pub fn add_rectangle(&mut self, half_size: Vec2) -> &mut [Vertex] {
        self.add_grid_with_normals(2, 2, |column, row| {
            let corner = vec2(column as f32, row as f32);
            Vertex::new(((2.0 * corner - 1.0) * half_size).extend(0.0), vec2(corner.x, 1.0 - corner.y), Vec4::ONE)
        })
    }

    pub fn grid(columns: usize, rows: usize, vertex: impl FnMut(usize, usize) -> Vertex) -> Mesh {
        Mesh::built(|mesh| _ = mesh.add_grid(columns, rows, vertex))
    }

    pub fn lathe(profile: &[Vec2], segments: usize, vertex: impl Fn(usize, Vertex) -> Vertex) -> Mesh {
        Mesh::built(|mesh| _ = mesh.add_lathe(profile, segments, vertex))
    }

    pub fn rectangle(half_size: Vec2) -> Mesh {
        Mesh::built(|mesh| _ = mesh.add_rectangle(half_size))
    }

    /// An ellipsoid about the origin.
    pub fn ball(radii: Vec3, segments: usize) -> Mesh {
        let rings = segments / 2;
        let profile: Vec<Vec2> = (0..=rings)
            .map(|ring| Vec2::from_angle(TAU * (ring as f32 / rings as f32 - 0.5) / 2.0).max(vec2(0.0, -1.0)))
            .collect();
        Mesh::lathe(&profile, segments, |_, vertex| vertex).transformed(Affine3A::from_scale(radii))
    }
}
