//! Warp meshes. Positions run from -1 to 1 across a viewport, with y down; `uv` says where each
//! vertex samples the screen's picture, from its top left.

use anyhow::{Context, Result, bail, ensure};
use glam::{Vec2, Vec3, vec2};
use serde::{Deserialize, Serialize};

use crate::formats;
use crate::rig::Side;
use crate::scene::mesh::{Mesh, Vertex};

pub const LARGEST_MB: u64 = 256;
const MOST_NODES: usize = 16 << 20;
/// A warp with a node for every pixel is thinned to about this many each way.
const FINEST: usize = 256;

/// How SGCT reads each kind of file, which its contents do not say.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum WarpFormat {
    Bourke,
    /// Two halves, one for each eye, that say where a regular grid of the picture goes.
    SgctPfm,
    /// Where a regular grid of the viewport samples the picture.
    SgctTexturePfm,
    Obj,
    /// The same, with x running out to the viewport's aspect ratio.
    MirrorObj,
}

pub struct Warp {
    /// One, or one for each eye.
    meshes: Vec<Mesh>,
    /// Whether x is in the same units as y.
    is_in_heights: bool,
    /// See [`Tile::dims_encoded`](crate::scene::Tile::dims_encoded).
    pub dims_encoded: bool,
}

impl Warp {
    pub fn parse(bytes: &[u8], format: Option<WarpFormat>) -> Result<Warp> {
        let meshes = match format {
            None if bytes.starts_with(b"PF") => vec![Pfm::parse(bytes)?.mpcdi_mesh()?],
            None => vec![filling(bourke(formats::text(bytes)?)?)],
            Some(WarpFormat::Bourke) => vec![bourke(formats::text(bytes)?)?.0],
            Some(WarpFormat::SgctPfm) => Pfm::parse(bytes)?.eyes_meshes()?,
            Some(WarpFormat::SgctTexturePfm) => vec![Pfm::parse(bytes)?.texture_mesh()],
            Some(WarpFormat::Obj | WarpFormat::MirrorObj) => vec![obj(formats::text(bytes)?)?],
        };
        ensure!(meshes.iter().all(|mesh| !mesh.triangles.is_empty()), "none of its cells is drawn");
        Ok(Warp {
            meshes,
            is_in_heights: matches!(format, Some(WarpFormat::Bourke | WarpFormat::MirrorObj)),
            dims_encoded: format == Some(WarpFormat::Bourke),
        })
    }

    /// For a viewport of this width over height.
    pub fn mesh(&self, eye: Option<Side>, aspect: f32) -> Mesh {
        let index = if eye == Some(Side::Right) { self.meshes.len() - 1 } else { 0 };
        narrowed(self.meshes[index].clone(), if self.is_in_heights { aspect } else { 1.0 })
    }
}

fn narrowed(mut mesh: Mesh, aspect: f32) -> Mesh {
    mesh.vertices.iter_mut().for_each(|vertex| vertex.position.x /= aspect);
    mesh
}

/// The largest x is taken for the projector's aspect ratio.
fn filling((mesh, largest_x): (Mesh, f32)) -> Mesh {
    narrowed(mesh, largest_x.max(1.0))
}

/// `None` for a node that is not drawn, which files mark with values out of range.
fn node(position: Vec2, uv: Vec2, brightness: f32) -> Option<Vertex> {
    let drawn =
        position.is_finite() && (uv - 0.5).abs().cmplt(Vec2::splat(0.501)).all() && (0.0..100.0).contains(&brightness);
    drawn.then(|| Vertex::new(position.extend(0.0), uv, Vec3::splat(brightness).extend(1.0)))
}

fn sizes(columns: &str, rows: &str) -> Result<(usize, usize)> {
    let sizes = columns.parse::<usize>().ok().zip(rows.parse::<usize>().ok());
    sizes
        .filter(|&(columns, rows)| columns.min(rows) >= 2 && columns.saturating_mul(rows) <= MOST_NODES)
        .with_context(|| format!("its grid must be at least 2 by 2, with at most {MOST_NODES} nodes"))
}

/// Cells that touch a missing node are left out.
fn grid(columns: usize, rows: usize, node: impl Fn(usize, usize) -> Option<Vertex>) -> Mesh {
    let kept_columns = columns.min(FINEST);
    let kept_rows = rows.min(FINEST);
    let mut present = Vec::new();
    let mut mesh = Mesh::grid(kept_columns, kept_rows, |column, row| {
        let vertex = node(column * (columns - 1) / (kept_columns - 1), row * (rows - 1) / (kept_rows - 1));
        present.push(vertex.is_some());
        vertex.unwrap_or(Vertex::at(Vec3::ZERO))
    });
    let mut triangles = Vec::new();
    for cell in mesh.triangles.as_chunks::<2>().0 {
        if cell.as_flattened().iter().all(|&index| present[index as usize]) {
            triangles.extend_from_slice(cell);
        }
    }
    mesh.triangles = triangles;
    mesh
}

/// Paul Bourke's `.data`: `x y u v i` for each node, from the bottom row up. Also returns the largest x.
fn bourke(text: &str) -> Result<(Mesh, f32)> {
    let mut words = text.split_whitespace();
    let header = [words.next(), words.next(), words.next()];
    let [Some(kind @ ("1" | "2")), Some(columns), Some(rows)] = header else {
        bail!("it is neither a PFM file nor a Bourke mesh, which begins with 1 or 2 and the size of its grid");
    };
    let (columns, rows) = sizes(columns, rows)?;
    let mut numbers = Vec::new();
    for word in words.take(5 * columns * rows) {
        let number = word.parse::<f32>().ok().with_context(|| format!("`{word:.20}` is not a number"))?;
        numbers.push(number);
    }
    let nodes = numbers.as_chunks::<5>().0;
    ensure!(nodes.len() == columns * rows, "it ends after {} of its {} nodes", nodes.len(), columns * rows);
    // A polar mesh wraps round, so its first column is repeated at the end.
    let is_polar = kind == "1";
    let mesh = grid(columns + usize::from(is_polar), rows, |column, row| {
        let [x, y, u, v, brightness] = nodes[row * columns + column % columns];
        node(vec2(x, -y), vec2(u, 1.0 - v), brightness)
    });
    Ok((mesh, nodes.iter().map(|node| node[0].abs()).fold(0.0, f32::max)))
}

/// Wavefront's `.obj`, with y and v up.
fn obj(text: &str) -> Result<Mesh> {
    let options = tobj::LoadOptions { triangulate: true, ignore_points: true, ignore_lines: true, single_index: true };
    let no_materials = |_: &_| Ok(Default::default());
    let (models, _) =
        tobj::load_obj_buf(&mut text.as_bytes(), &options, no_materials).context("it is not an OBJ mesh")?;
    let mut mesh = Mesh::default();
    for tobj::Mesh { positions, texcoords, indices, .. } in models.into_iter().map(|model| model.mesh) {
        let [positions, uvs] = [positions.chunks(3), texcoords.chunks(2)].map(|chunks| chunks.map(Vec2::from_slice));
        ensure!(positions.len() == uvs.len(), "its faces must name a `vt` for each corner, as in `f 1/1 2/2 3/3`");
        let vertex = |(position, uv): (Vec2, Vec2)| node(position * vec2(1.0, -1.0), uv.with_y(1.0 - uv.y), 1.0);
        let nodes: Vec<Option<Vertex>> = positions.zip(uvs).map(vertex).collect();
        let mut triangles = indices.as_chunks::<3>().0.to_vec();
        triangles.retain(|corners| corners.iter().all(|&corner| nodes[corner as usize].is_some()));
        let vertices = nodes.into_iter().map(|node| node.unwrap_or(Vertex::at(Vec3::ZERO))).collect();
        mesh.append(&Mesh { vertices, triangles });
    }
    Ok(mesh)
}

/// A grid of three floats a node.
struct Pfm<'a> {
    columns: usize,
    rows: usize,
    floats: &'a [[u8; 4]],
    read: fn([u8; 4]) -> f32,
}

impl Pfm<'_> {
    fn parse(bytes: &[u8]) -> Result<Pfm<'_>> {
        let mut lines = bytes.splitn(4, |&byte| byte == b'\n');
        let header_lines: Vec<&[u8]> = lines.by_ref().take(3).collect();
        let header = String::from_utf8_lossy(&header_lines.join(&b' ')).into_owned();
        let header_words: Vec<&str> = header.split_whitespace().collect();
        let ["PF", columns, rows, scale] = header_words[..] else {
            bail!("its header is not `PF`, a width and height, and a scale, on three lines");
        };
        let (columns, rows) = sizes(columns, rows)?;
        let floats = lines.next().unwrap_or_default().as_chunks::<4>().0;
        ensure!(floats.len() >= 3 * columns * rows, "it ends before its {columns} by {rows} nodes do");
        Ok(Pfm {
            columns,
            rows,
            floats,
            read: if scale.starts_with('-') { f32::from_le_bytes } else { f32::from_be_bytes },
        })
    }

    fn value(&self, column: usize, row: usize) -> Vec3 {
        Vec3::from_array(std::array::from_fn(|part| (self.read)(self.floats[3 * (row * self.columns + column) + part])))
    }

    /// `node` is given each one's place in the grid, from 0 to 1, and its first two values.
    fn mesh(&self, node: impl Fn(Vec2, Vec2) -> Option<Vertex>) -> Mesh {
        let last = vec2(self.columns as f32, self.rows as f32) - 1.0;
        grid(self.columns, self.rows, |column, row| {
            node(vec2(column as f32, row as f32) / last, self.value(column, row).truncate())
        })
    }

    /// No field says whether it holds places to sample or offsets of the grid. Places must span much of the picture, and
    /// offsets lie about zero.
    fn mpcdi_mesh(&self) -> Result<Mesh> {
        let values =
            || (0..self.rows * self.columns).map(|index| self.value(index % self.columns, index / self.columns));
        ensure!(
            values().all(|value| !value.z.is_normal() || value.z == 1.0),
            "it holds points of a surface in 3D, which are not supported; export a 2D warp"
        );
        let finite = values().map(Vec3::truncate).filter(|pair| pair.is_finite());
        let sum: Vec3 = finite.map(|pair| pair.extend(1.0)).sum();
        Ok(if (sum.truncate() / sum.z).max_element() < 0.2 {
            // The first row is the top, and an offset's y is up.
            self.mesh(|share, offset| node(2.0 * (share + offset * vec2(1.0, -1.0)) - 1.0, share, 1.0))
        } else {
            self.mesh(|share, uv| node(2.0 * vec2(share.x, 1.0 - share.y) - 1.0, uv, 1.0))
        })
    }

    /// The first row is the top, and v is up.
    fn texture_mesh(&self) -> Mesh {
        self.mesh(|share, uv| node(2.0 * share - 1.0, uv.with_y(1.0 - uv.y), 1.0))
    }

    /// The first row is the top, and y is up. A node stands for the middle of a cell of the picture, so the mesh is
    /// carried on by half a cell to the picture's edges.
    fn eyes_meshes(&self) -> Result<Vec<Mesh>> {
        let columns = self.columns / 2;
        ensure!(columns >= 2, "it needs at least 2 columns for each eye");
        let cells = vec2(columns as f32, self.rows as f32);
        let half = |first_column: usize| {
            grid(columns + 2, self.rows + 2, |column, row| {
                let at = (vec2(column as f32, row as f32) - 1.0).clamp(Vec2::splat(-0.5), cells - 0.5);
                let corner = at.floor().clamp(Vec2::ZERO, cells - 2.0);
                let on_row = |row: usize| {
                    let column = first_column + corner.x as usize;
                    self.value(column, row).lerp(self.value(column + 1, row), at.x - corner.x).truncate()
                };
                let place = on_row(corner.y as usize).lerp(on_row(corner.y as usize + 1), at.y - corner.y);
                node((2.0 * place - 1.0) * vec2(1.0, -1.0), (at + 0.5) / cells, 1.0)
            })
        };
        Ok(vec![half(0), half(columns)])
    }
}
