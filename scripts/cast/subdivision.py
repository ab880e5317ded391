"""One step of Catmull and Clark's subdivision, as a matrix that suits any values."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from shapes import Array


@dataclass(frozen=True)
class Subdivision:
    """The old vertices keep their numbers, and each quad becomes four in a row."""

    matrix: sparse.csr_array
    quads: Array


def edges_of(quads: Array) -> Array:
    return np.stack([quads, np.roll(quads, -1, axis=1)], axis=-1).reshape(-1, 2)


def incidence(members: Array, count: int) -> sparse.csr_array:
    """A row for each row of `members`, with a 1 in each column that it names."""
    rows = np.repeat(np.arange(len(members)), members.shape[1])
    ones = np.ones(members.size)
    return sparse.csr_array((ones, (rows, members.ravel())), (len(members), count))


def scaled(rows: Array, matrix: sparse.csr_array) -> sparse.csr_array:
    return sparse.diags_array(rows.astype(float)) @ matrix


def subdivide(quads: Array, vertex_count: int) -> Subdivision:
    sorted_ends = np.sort(edges_of(quads), axis=1)
    edges, quad_edges = np.unique(sorted_ends, axis=0, return_inverse=True)
    quad_edges = quad_edges.reshape(-1, 4)
    centres = incidence(quads, vertex_count) / 4
    middles = incidence(edges, vertex_count) / 2
    quads_by_edge = incidence(quad_edges, len(edges)).T
    is_open = quads_by_edge.sum(axis=1) == 1

    smooth_edges = middles / 2 + quads_by_edge @ centres / 4
    edge_points = scaled(is_open, middles) + scaled(~is_open, smooth_edges)

    own = sparse.eye_array(vertex_count)
    edges_by_vertex = 2 * middles.T
    valence = np.maximum(edges_by_vertex.sum(axis=1), 1)
    around = 4 * centres.T @ centres + 2 * edges_by_vertex @ middles
    inner = scaled(1 / valence**2, around) + scaled((valence - 3) / valence, own)
    outer = own / 2 + edges_by_vertex @ scaled(is_open, middles) / 4
    is_outer = edges_by_vertex @ is_open > 0
    vertex_points = scaled(is_outer, outer) + scaled(~is_outer, inner)

    after = vertex_count + quad_edges
    centre = vertex_count + len(edges) + np.indices(quads.shape)[0]
    corners = [quads, after, centre, np.roll(after, 1, axis=1)]
    matrix = sparse.vstack([vertex_points, edge_points, centres], format="csr")
    return Subdivision(matrix, np.stack(corners, axis=-1).reshape(-1, 4))


def subdivide_corners(values: Array) -> Array:
    """Spread values that belong to quads' corners, such as UVs, without smoothing."""
    after = (values + np.roll(values, -1, axis=1)) / 2
    centre = np.broadcast_to(values.mean(axis=1, keepdims=True), values.shape)
    corners = [values, after, centre, np.roll(after, 1, axis=1)]
    return np.stack(corners, axis=2).reshape(-1, *values.shape[1:])
