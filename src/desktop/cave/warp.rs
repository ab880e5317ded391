//! Warp meshes. Positions run from -1 to 1 across a viewport, with y down; `uv` says where each
//! vertex samples the wall's picture, from its top left.

use anyhow::{Context, Result, bail, ensure};
use glam::{Vec2, Vec3, vec2};

use crate::formats;
use crate::scene::mesh::{Mesh, Vertex};

pub const LARGEST_MB: u64 = 256;
const MOST_NODES: usize = 16 << 20;
/// A warp with a node for every pixel is thinned to about this many each way.
const FINEST: usize = 256;

pub fn parse(bytes: &[u8]) -> Result<Mesh> {
    let mesh = if bytes.starts_with(b"PF") { pfm(bytes)? } else { bourke(formats::text(bytes)?)? };
    ensure!(!mesh.triangles.is_empty(), "none of its cells is drawn");
    Ok(mesh)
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

/// Paul Bourke's `.data`: `x y u v i` for each node, from the bottom row up.
fn bourke(text: &str) -> Result<Mesh> {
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
    // x runs out to the projector's aspect ratio, which the file does not state.
    let aspect = nodes.iter().map(|node| node[0].abs()).fold(1.0, f32::max);
    // A polar mesh wraps round, so its first column is repeated at the end.
    let is_polar = kind == "1";
    Ok(grid(columns + usize::from(is_polar), rows, |column, row| {
        let [x, y, u, v, brightness] = nodes[row * columns + column % columns];
        node(vec2(x / aspect, -y), vec2(u, 1.0 - v), brightness)
    }))
}

/// MPCDI's 2D warp. No field says whether it holds places to sample or, as SGCT's do, offsets of the
/// grid; places must span much of the picture, and offsets lie about zero.
fn pfm(bytes: &[u8]) -> Result<Mesh> {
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
    let read = if scale.starts_with('-') { f32::from_le_bytes } else { f32::from_be_bytes };
    let value = |column: usize, row: usize| {
        Vec3::from_array(std::array::from_fn(|part| read(floats[3 * (row * columns + column) + part])))
    };
    let values = || (0..rows * columns).map(|index| value(index % columns, index / columns));
    ensure!(
        values().all(|value| !value.z.is_normal() || value.z == 1.0),
        "it holds points of a surface in 3D, which are not supported; export a 2D warp"
    );
    let mut sum = Vec2::ZERO;
    let mut count = 0.0_f32;
    for pair in values().map(Vec3::truncate) {
        if pair.is_finite() {
            sum += pair;
            count += 1.0;
        }
    }
    let holds_offsets = (sum / count).max_element() < 0.2;
    Ok(grid(columns, rows, |column, row| {
        let share = vec2(column as f32 / (columns - 1) as f32, row as f32 / (rows - 1) as f32);
        let stored = value(column, row).truncate();
        if holds_offsets {
            // The first row is the top, and an offset's y is up.
            node(2.0 * (share + stored * vec2(1.0, -1.0)) - 1.0, share, 1.0)
        } else {
            node(2.0 * vec2(share.x, 1.0 - share.y) - 1.0, stored, 1.0)
        }
    }))
}
