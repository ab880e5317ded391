"""Small tools for arrays of points."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

Array = NDArray[Any]


def smoothstep(start: Any, end: Any, value: Any) -> Array:
    """Ease from 0 at `start` to 1 at `end`, whichever is the greater."""
    t = np.clip((value - start) / (end - start), 0.0, 1.0)
    return np.asarray(t * t * (3 - 2 * t))


def lerp(start: Any, end: Any, share: Any) -> Array:
    return np.asarray(start + (end - start) * share)


def length(vectors: Array) -> Array:
    return np.asarray(np.linalg.norm(vectors, axis=-1))


def unit(vectors: Array) -> Array:
    return vectors / np.maximum(length(vectors)[..., None], 1e-12)


def linear(colour: int) -> Array:
    """The linear light of `0xrrggbb`."""
    srgb = np.array(list(colour.to_bytes(3))) / 255
    return np.where(srgb < 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4)


def srgb_bytes(light: Array) -> Array:
    light = np.clip(light, 0.0, 1.0)
    srgb = np.where(
        light < 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055
    )
    return np.round(255 * srgb).astype(np.uint8)


def triangulated(quads: Array) -> Array:
    """Two triangles for each quad, in order. Corners may carry values."""
    return quads[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3, *quads.shape[2:])


def grid_quads(rows: int, columns: int, *, wraps: bool = False) -> Array:
    """A sheet that faces the side from which columns run right and rows up."""
    index = np.arange(rows * columns).reshape(rows, columns)
    if wraps:
        index = np.hstack([index, index[:, :1]])
    corners = [index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1]]
    return np.stack(corners, axis=-1).reshape(-1, 4)


def vertex_normals(positions: Array, triangles: Array) -> Array:
    first, second, third = positions[triangles].transpose(1, 0, 2)
    areas = np.cross(second - first, third - first)
    normals = np.zeros_like(positions)
    for corner in triangles.T:
        np.add.at(normals, corner, areas)
    return unit(normals)


def hollowness(
    positions: Array, triangles: Array, normals: Array, reach: float
) -> Array:
    """The mean slope up to the surface nearby: above 0 in creases, below on ridges."""
    a, b, c = positions[triangles].transpose(1, 0, 2)
    centres, areas = (a + b + c) / 3, length(np.cross(b - a, c - a))
    pairs = KDTree(positions).sparse_distance_matrix(
        KDTree(centres), reach, output_type="ndarray"
    )
    here, there, distances = pairs["i"], pairs["j"], pairs["v"]
    offsets = centres[there] - positions[here]
    slopes = np.sum(offsets * normals[here], axis=1) / (distances + 0.5)
    weights = areas[there] * smoothstep(reach, 0, distances)
    sums = np.bincount(here, weights * slopes, len(positions))
    return np.asarray(sums / (np.bincount(here, weights, len(positions)) + 1))
